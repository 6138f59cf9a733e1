/* Asks for a file to open or to write. */
#ifndef INSPECTOR_FILE_DIALOG_H
#define INSPECTOR_FILE_DIALOG_H

#include "inspector/inspector.h"

struct file_question {
    const char *title;
    const char *new_name; /* the name to offer for a file to write; NULL to open a capture */
    const char *problem;  /* shown from the start; may be NULL */
    /* Returns what went wrong, which keeps the dialog open, or NULL. `inspector` may be NULL. */
    const char *(*take)(struct inspector *inspector, const char *path);
    const char *verb; /* in place of "Save", where a file that exists is read and not replaced */
};

/* `title` must stay; the other texts are copied. */
void file_dialog_ask(const struct file_question *question);
bool file_dialog_is_open(void);
void file_dialog_close(void);
void file_dialog_draw(struct inspector *inspector);

#endif
