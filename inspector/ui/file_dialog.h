/* Asks for a file to open or to write. */
#pragma once
#include "core/base/error.h"
#include <jansson.h>

struct file_question {
    const char *title;
    const char *new_name; /* the name to offer for a file to write; NULL to open a capture */
    const char *problem;  /* shown from the start; may be NULL */
    /* A failure keeps the dialog open. */
    bool (*take)(void *context, const char *path, struct error *error);
    void *context;
    const json_t *recent; /* an array of paths to offer; may be NULL */
    const char *verb; /* in place of "Save", where a file that exists is read and not replaced */
};

/* `new_name` and `problem` are copied. The rest must stay until the dialog has closed. */
void file_dialog_ask(const struct file_question *question);
bool file_dialog_is_open(void);
void file_dialog_close(void);
void file_dialog_draw(void);
