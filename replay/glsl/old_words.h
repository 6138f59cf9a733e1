/* The words of early GLSL that later versions have replaced. */
#pragma once
#include "replay/glsl/source.h"

/* What stands for it later, or NULL. The built-in colour outputs have no one successor. */
const char *old_word_successor(const struct token *word, GLenum stage);
