/* Rewrites the declaration of one name, and leaves the others that share it as they were. */
#pragma once
#include "replay/glsl/syntax.h"

/* Appends the qualifiers in order, less those among `dropped` and with `added` unless it is "". */
void declaration_spell_qualifiers(struct bytes *text, const struct declaration *declaration,
                                  const char *dropped, const char *added);
/* Appends the type, or its name if the declaration defines it. */
void declaration_spell_type(struct bytes *text, const struct symbol *symbol);
/* Changes the qualifiers as above. Names of one declaration must come in their order. */
void declaration_restate(struct source *source, const struct symbol *symbol, const char *dropped,
                         const char *added);
/* Ends the declaration after the symbol with `ending`, and begins a new one for any names left. */
void declaration_end(struct source *source, const struct symbol *symbol, const char *ending,
                     const char *dropped);
/* Writes the length into `[]`, which an initializer that is going away gave. */
void declaration_state_length(struct source *source, const struct symbol *symbol);
