/* Translates a capture into C. No call is executed, so one that crashes this driver is exported
 * too, and nothing of this driver gets into the program. The pseudo-calls become calls of
 * support/support.h. */
#pragma once
#include "core/gl/list_calls.h"
#include "replay/file/unpack_follower.h"
#include "replay/file/list_runs.h"
#include "replay/output/export/c_text.h"
#include "replay/output/export/whole_folder.h"
#include "core/gl/subroutines.h"
#include <jansson.h>

/* What a C variable stands for: an object, a uniform's location or a block's index. */
struct variable {
    char *name; /* NULL until it is declared */
    uint64_t key;
    uint32_t range; /* that in which the object exists, or 0 */
    bool is_restored;
    bool is_spirv; /* a shader's or a program's, whose locations are its own */
    char *label;
    uint32_t times_made, times_labelled;
    uint32_t link;                   /* a program's latest, of all the links so far */
    struct variable *active_program; /* a pipeline's, like the next */
    struct variable *stage_programs[SUBROUTINE_STAGE_COUNT];
};

struct context {
    uint32_t id, group;
    struct variable *program, *pipeline;
    struct context_kind kind;
    /* It has had these at some time. */
    bool has_es1_arrays, has_parameter_buffer, has_framebuffer;
};

/* One whose statements are still coming. */
struct function {
    enum function_kind {
        FUNCTION_FRAME,
        FUNCTION_GROUP,
        FUNCTION_STATE,
        FUNCTION_OBJECT
    } kind;
    uint32_t group;
    struct bytes name, comment, body;
    struct bytes parts; /* calls of those that a long body has been moved into */
    int statements;
};

#define MAX_GROUP_FUNCTIONS 8
#define MAX_CONTEXTS 256

struct export {
    struct capture *capture;
    const struct frame *frame;
    uint32_t position, range, links, syncs;
    GLuint draw_id; /* of the next call */
    struct decoded_call decoded;
    struct unpack_follower unpacking;
    struct bytes line; /* the statement being written */
    json_t *left_out;  /* its keys say what the program lacks */
    uint64_t call_count;

    struct bytes list_runs;
    struct list_calls listed; /* since the latest glNewList that was written */
    bool is_list_open;

    struct context contexts[MAX_CONTEXTS], *context, first_context;
    int context_count;
    uint64_t current[3]; /* the context and surfaces, as last written */

    struct map variables, slots, identifiers;
    struct map enums; /* an extension's, by the name's address, to 1 + its value */
    bool is_called[CALL_COUNT], is_called_on_desktop[CALL_COUNT];
    const struct call_info *desktop_names[CALL_COUNT]; /* by canonical call, once chosen */
    struct bytes header, definitions, prototypes;      /* of objects.h and objects.c */

    struct function functions[MAX_GROUP_FUNCTIONS + 3];
    struct map parts; /* by the hash of a body, to 1 + the place of its name in `part_names` */
    struct bytes part_names;
    int depth, file_count;
    FILE *code, *data;
    uint64_t code_size, data_size;
    struct map stored_data; /* by hash, to 1 + its offset */
};

/* export.c */

/* Into the open whole_folder. Returns the summary. */
json_t *export_write(struct capture *capture);
/* Notes what the program lacks, for the summary, main.c and the place where it would have been. */
void export_leave_out(struct export *export, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* ES 1 counts, since it runs on a compatibility context. */
static inline bool export_is_on_desktop(const struct export *export) {
    return export->context->kind.profile != PROFILE_ES;
}

/* entry_points.c. These go by the current context. */

/* The call under the name that the most drivers know, or NULL if the API has none for it. */
const struct call_info *entry_points_choose(struct export *export, const struct call_info *info);
/* Whether every driver of the context's version has a call that was chosen so. */
bool entry_points_is_core(const struct export *export, const struct call_info *chosen);
/* Chooses, and notes that the program makes the call. */
const char *entry_points_use(struct export *export, const struct call_info *info);
/* Declares those that are not linked, and appends the statements that look them up. */
void entry_points_declare(struct export *export, struct bytes *lookups);

/* outline.c: statements into functions, and functions into files. */

/* Takes `name`. `comment` is users' text, or NULL. */
void outline_open(struct export *export, enum function_kind kind, struct bytes name,
                  const char *comment);
/* Ends the functions of that kind and later ones. Each one's caller gets a call of it. */
void outline_close(struct export *export, enum function_kind kind);
void outline_enter_group(struct export *export, uint32_t group);
/* Enters a function for saved state that is no object's. */
void outline_enter_state(struct export *export);
/* Adds export->line to the innermost function, and empties it. */
void outline_add_line(struct export *export);
void outline_add(struct export *export, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
/* Writes the text to a file of the export, and frees it. */
void outline_write_file(const char *name, struct bytes *text);

/* variables.c. Objects are the current context's, by the capture's names. */

/* Adds a number to the identifier if it has been used before. */
void variables_make_unique(struct export *export, struct bytes *identifier);
/* Never NULL: without memory the export is lost, and this gives a dummy. */
struct variable *variables_object(struct export *export, enum object_kind kind, uint64_t name);
/* Declares it if need be, and marks it as existing. */
struct variable *variables_create(struct export *export, enum object_kind kind, uint64_t name);
/* NULL if it does not exist at this point. */
struct variable *variables_find(struct export *export, enum object_kind kind, uint64_t name);
/* For the first pass, which finds the labels that variables are named after. */
void variables_note_call(struct export *export, const struct call *call);
/* `slot` is the device's number in the program interface. */
const char *variables_add_slot(struct export *export, const struct variable *program,
                               GLuint program_name, GLenum interface, GLint slot, const char *name);
const char *variables_find_slot(const struct export *export, const struct variable *program,
                                GLenum interface, GLint slot);
void variables_finish(struct export *export);

/* arguments.c. These append to export->line. */

/* False if the capture lacks data that the driver would read. Objects must have been created. */
bool arguments_put(struct export *export, const struct call *call, int index);
void arguments_put_enum(struct export *export, const struct enum_group *group, uint32_t value);
void arguments_put_data(struct export *export, const void *data, size_t size);

/* gl_calls.c */

void gl_calls_write(struct export *export, struct call *call);
/* Appends the call to export->line, as an expression. False if it cannot be made. */
bool gl_calls_put(struct export *export, const struct call *call);
/* Ends export->line as the statement for the capture's current call, and adds it. */
void gl_calls_end_line(struct export *export);

/* desktop_calls.c. False if the call is to be written as it is. */
bool desktop_calls_write(struct export *export, struct call *call);

/* runs.c */

/* Before a GL call is written. False if it is to be left out. */
bool runs_begin_call(struct export *export, const struct call *call);
/* Whether the block being written stands for an array draw in a list. */
bool runs_block_leaves_no_values(struct export *export);
/* After any call. */
void runs_end_call(struct export *export);

/* pseudo_calls.c */

void pseudo_calls_write(struct export *export, const struct call *call);
/* Keeps export->context in step. */
void pseudo_calls_follow_context(struct export *export, const struct call *call);
