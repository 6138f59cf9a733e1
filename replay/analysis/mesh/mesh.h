/* A draw's vertices: before its vertex stage, after it, and as later stages make them. All come
 * from the driver, by transform feedback: the inputs through a shader that only hands them on. */
#pragma once
#include "core/gl/draw_input.h"
#include "replay/analysis/pixel/self_check.h"
#include "replay/query/query.h"
#include "replay/redraw/redraw.h"

#define MESH_MAX_NAME 256

/* How a column's values are got. */
enum means {
    BY_RELAY,  /* an attribute, or an expression of built-in state */
    BY_SHADER, /* an output of the draw's own */
    /* What the fixed stage or an ARB program makes, in GL's feedback mode. */
    BY_FEEDBACK_COLOR,
    BY_FEEDBACK_COORDINATE,
    BY_FEEDBACK_POSITION,
};

/* An input, one column of a matrix input, or an output. */
struct mesh_column {
    char name[MESH_MAX_NAME], type[8];
    enum value_type base;
    int components;
    enum means means;
    const char *expression;      /* as in struct relayed */
    bool is_double;              /* in the shader; its values here are floats */
    int location;                /* or one of the fixed arrays; -1 for an output */
    bool is_in_block;            /* calls between glBegin and glEnd give it */
    struct vertex_stream stream; /* of an input */
    int64_t held;                /* its buffer's size, or -1 */
    int word;                    /* where it lies in a recorded row, or -1 */
};

/* In place of an index. */
#define INDEX_RESTART INT64_MIN
#define INDEX_PAST_END (INT64_MIN + 1)

/* Those that glDrawArrays can reach. */
static inline bool index_is_drawable(int64_t index) {
    return index >= 0 && index < INT32_MAX;
}

/* Rows run through the vertices of one instance after another. */
struct mesh {
    struct workspace *workspace;
    const struct action *action;
    struct draw_command command;
    /* Its vertices are not picked from arrays, but recorded as the draw itself makes them. */
    bool is_in_order;
    bool is_generated; /* they are those that the geometry or tessellation stage makes */
    int64_t row_count;
    struct bytes columns; /* struct mesh_column: the inputs by location, then the outputs */
    struct self_check check;
    json_t *answer;

    /* From mesh_read_rows. */
    int64_t first, count;
    struct bytes indices; /* int64_t, with the base vertex, for at most one instance's rows */
    /* From mesh_record. */
    struct bytes words;
    int row_words;
};

/* Replays to the request's draw and calls `look` just before it runs. Gives the answer, to which
 * `look` has added, or NULL with the error set. */
json_t *mesh_visit(struct workspace *workspace, bool (*look)(struct mesh *mesh));
/* All but the answer. */
void mesh_finish(struct mesh *mesh);

/* columns.c */
void mesh_list_columns(struct mesh *mesh);
/* Finds out where its values come from. */
void mesh_add_input(struct mesh *mesh, struct mesh_column column);
json_t *mesh_describe_column(const struct mesh *mesh, const struct mesh_column *column);
/* Adds a sentence to the answer's "notes", which say what it does not show. */
void mesh_note(struct mesh *mesh, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* columns_fixed.c: the inputs that no shader declares, and the outputs of a stage that is none. */
void mesh_list_fixed_inputs(struct mesh *mesh);
void mesh_list_fixed_outputs(struct mesh *mesh);

/* feedback_mode.c. Leaves four floats in `recorded` for each of the `count` points that `how`
 * draws. */
bool mesh_feed_back(const struct action *action, struct redraw how, enum means means, size_t count,
                    struct bytes *recorded);

/* Whether its positions are those that get drawn. */
static inline bool mesh_is_final(const struct mesh *mesh) {
    return mesh->is_generated || !traits_have_middle_stages(&mesh->action->traits);
}

/* rows.c and record.c. These set the error when they fail. */
bool mesh_read_rows(struct mesh *mesh, int64_t first, int64_t count);
/* Records the columns whose `word` is not -1, and gives each its place. Outputs that the driver
 * will not record get a note and -1. */
bool mesh_record(struct mesh *mesh);

/* These count rows from the first that was read. */
int64_t mesh_index(const struct mesh *mesh, int64_t row);
bool mesh_reads_past_end(const struct mesh *mesh, const struct mesh_column *column, int64_t row);
/* NULL if the row has no defined value there. */
const uint32_t *mesh_value(const struct mesh *mesh, const struct mesh_column *column, int64_t row);

enum facing {
    FACING_FRONT,
    FACING_BACK,
    FACING_NO_AREA
};

/* Points into the bytes that "mesh_shape" gives as its payload. */
struct shape {
    float (*positions)[4];
    const uint32_t *corners;
    uint8_t *facings;
    size_t row_count, primitive_count;
    int corner_count; /* of each primitive */
};

/* These add to the mesh's check. The first is in raster_check.c. The second, in shape.c, is for
 * rows that have been recorded, and makes the whole draw's shape to hold them against. */
void mesh_check_shape(struct mesh *mesh, const struct shape *shape);
void mesh_check_rows(struct mesh *mesh);

json_t *query_mesh_shape(struct workspace *workspace);
json_t *query_buffers(struct workspace *workspace);
json_t *query_buffer_table(struct workspace *workspace);
