/* Reads options as people type them, for every program. Words come as `argv` does, ending with
 * NULL. A value follows "=" or is the next word, but another option is never taken for one. */
#pragma once
#include "core/base/bytes.h"
#include "core/base/error.h"
#include <stdio.h>

struct option_row {
    const char *flag;
    /* What the help calls its value, which is also the value's type:
     *   NULL                  none: the option is a switch
     *   N, PID                a whole number
     *   SECONDS, MS, SIZE     an amount, with or without a unit; FACTOR has none
     *   [a|b]                 one of these in any case, or "a" if it is left out
     *   [=NAMES]              text that may be left out
     *   LIST, X,Y, X,Y,W,H, OBJECT...   text, with the words that the shell split off it
     * and anything else is text. With "..." in it, the option may be repeated. */
    const char *value;
    const char *field; /* where it goes in a request, for an option of jgfx */
    const char *help;
};

/* A row, with its limits and the variables that it sets. A table ends with an empty one. */
struct option {
    struct option_row row;
    double least, most;             /* of a number or an amount; a `most` of 0 is no limit */
    const char *wants;              /* those limits in words, for an amount */
    bool (*is_value)(const char *); /* whether the next word belongs to a [=NAMES] */

    bool *is_given;
    const char **text;
    uint32_t *whole;
    double *amount; /* in seconds or bytes */
    bool (*take)(void *data, const char *text, struct error *error);
};

struct option_value {
    const char *text; /* NULL for a switch, or if it was left out */
    bool is_whole;
    long long whole;
    double amount;
    struct bytes storage; /* finish this, even after a failure */
};

/* Whether the word gives this option. */
bool option_is_named(const struct option_row *row, const char *word);
/* Reads the option at `*words`, and moves on to its last word. `program` is the command whose
 * --help a message points to. */
bool option_read(const struct option *option, char ***words, const char *program,
                 struct option_value *value, struct error *error);
/* The same, into the option's variables. */
bool option_take(const struct option *option, char ***words, const char *program, void *data,
                 struct error *error);
/* NULL if the word gives none of them. */
const struct option *option_find(const struct option *options, const char *word);
/* The only one whose flag starts as the word's does, or NULL. */
const struct option *option_find_shortened(const struct option *options, const char *word);
void option_print_help(const struct option_row *row, FILE *out);
