/* The strings that shaders #include. GL cannot list them, and a shader must be compiled again with
 * those of its time, so each share group's changes are kept in order. */
#pragma once
#include "interposer/common/routes.h"
#include "interposer/track/tracker.h"

struct named_string {
    bool is_deleted;
    GLint name_size, text_size;
    char data[]; /* the name, and then the text */
};

struct string_changes {
    struct bytes list; /* struct named_string * */
    /* How many of them the range being recorded has got. */
    uint32_t saved_epoch, saved_count;
};

/* The current context's; NULL if it has made none. */
struct string_changes *named_strings_changes(void);
uint32_t named_strings_count(void);
/* The latest of the first `count` changes that has this one's name, or NULL. */
const struct named_string *named_strings_find(const struct named_string *like, uint32_t count);
void named_strings_finish(const struct share_group *group);

extern const struct hook named_string_hooks[];
