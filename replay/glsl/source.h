/* A shader's text as a compiler sees it: its directives, and its code with macros expanded and
 * untaken branches left out. Edits are given by tokens, and made by `source_apply_edits`. */
#pragma once
#include "core/api/gl.h"
#include "replay/glsl/edits.h"
#include "replay/glsl/tokens.h"

/* Far above real shaders. Past these a shader is not read. */
#define SOURCE_MAX_BYTES ((size_t)4 << 20)
#define SOURCE_MAX_TOKENS ((size_t)1 << 20)
#define SOURCE_MAX_TOKEN_BYTES 2048
#define SOURCE_MAX_NESTING 200

struct directive {
    const struct token *name, *end; /* the name follows the '#'; `end` is on the next line */
    bool is_active;                 /* not in an untaken branch */
    bool follows_code;
    bool is_true; /* of a condition */
};

/* A word that an #if evaluates though it is no macro. */
struct undefined_word {
    struct token word;
    struct directive directive;
};

struct source {
    GLenum stage;
    struct bytes text;
    bool is_for_desktop; /* where a shader that states no version is of GLSL 1.10 */
    struct token_list tokens;
    struct bytes directives;      /* struct directive */
    struct bytes undefined_words; /* struct undefined_word */
    struct token *code;           /* followed by a TOKEN_END */
    size_t code_count;
    struct bytes pasted;                /* the words that ## made */
    int version;                        /* 100 or 110 if it states none */
    char version_text[16];              /* what __VERSION__ gives */
    struct directive version_directive; /* its name is NULL if there is none */
    struct edits edits;
    struct edits expansions; /* of the macro uses that an edit would have to reach into */
    const struct token *expanded_first, *expanded_last; /* the latest of those */
};

/* Reads `text`, given the driver's extension string. False past a limit or without memory. */
bool source_read(struct source *source, const char *extensions);
/* Drops all but the stage, the text and what it is for. */
void source_forget(struct source *source);
bool source_is_es(const struct source *source);
/* The first token of the code that is among `words`, or NULL. */
const struct token *source_find(const struct source *source, const char *words);

/* These take tokens of `code`, or of a directive. */
void source_insert_before(struct source *source, const struct token *token, const char *text);
void source_insert_after(struct source *source, const struct token *token, const char *text);
void source_replace(struct source *source, const struct token *first, const struct token *last,
                    const char *text);
/* Asks for the macro use that made a token to be written out. */
void source_expand_use(struct source *source, const struct token *token);
/* Appends the tokens from `first` up to `end`, on one line. */
void source_spell(struct bytes *text, const struct token *first, const struct token *end);
/* Makes the edits, after which the source must be read again. If there are `expansions`, it makes
 * those instead, and the edits can then be given anew. False without memory. */
bool source_apply_edits(struct source *source);
