/* What the files of this folder share. */
#pragma once
#include "core/gl/fixed_state.h"
#include "core/gl/program_interface.h"
#include "core/gl/state_table.h"
#include "replay/player/overrides.h"

/* One override, being applied at one draw. */
struct setting {
    struct player *player;
    const struct override *override;
    GLuint program;     /* the host's; for what belongs to one */
    struct error error; /* stays empty if the draw merely lacks the name */
};

/* Puts one thing back. */
struct undo {
    void (*run)(const struct undo *undo);
    union {
        struct state_value state;
        struct fixed_value fixed;
        struct {
            GLuint program;
            GLint location;
            const struct uniform_type *type;
            uint64_t values[UNIFORM_MAX_WORDS / 2];
        } uniform;
        struct {
            GLuint buffer;
            GLint64 offset;
            size_t size;
            uint64_t bits;
        } component;
        struct {
            GLuint unit;
            struct call call;
        } parameter;
    };
};

/* Call this before the change. False without memory. */
bool setting_keep_undo(struct setting *setting, const struct undo *undo);
void setting_note_name(struct setting *setting, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
void setting_invoke(struct call call);
/* For after the change: false, with the error set, if the driver refused it. */
bool setting_was_taken(struct setting *setting);

/* Each gives whether it set anything. */
bool setting_apply_state(struct setting *setting);
bool setting_apply_fixed(struct setting *setting);
bool setting_apply_uniform(struct setting *setting);
/* Takes names such as picture.GL_TEXTURE_MIN_FILTER. A `program` of 0 is fixed function. */
bool setting_apply_parameter(struct setting *setting);

struct uniform {
    GLuint index;
    GLint element;
    const struct uniform_type *type;
    char name[PROGRAM_NAME_MAX]; /* the driver's, with the element's subscript */
};

/* In the setting's program. The name is as that wrote it. */
bool setting_find_uniform(const struct setting *setting, const char *name, size_t length,
                          struct uniform *uniform);

/* words.c */

#define SETTING_MAX_WORDS 16

struct words {
    char items[SETTING_MAX_WORDS][64];
    int count;
};

/* Splits the value into `count` words. It may give only `period` of them, which then repeat. */
bool setting_split(struct setting *setting, int count, int period, struct words *words);
/* An integer must fit 32 bits unless `is_wide`. `group` may be NULL. */
bool setting_parse(struct setting *setting, const char *word, enum value_type type,
                   const struct enum_group *group, bool is_wide, union value *value);
/* In any case, and with or without a vendor's ending such as _EXT. */
bool setting_is_named(const char *typed, size_t length, const char *name);
/* The length of a name without its last subscript. `index` is -1 if it has none. */
size_t setting_split_index(const char *name, long *index);
