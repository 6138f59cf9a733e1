/* Ways to read a buffer as typed values: those that a draw gives it, and those that people type. */
#pragma once
#include "core/gl/block_member.h"
#include "core/gl/draw_input.h"
#include "replay/query/query.h"

/* One to four components. */
struct buffer_field {
    char name[128], type[24];
    GLenum format; /* a vertex attribute's type, or GL_BOOL */
    int components;
    bool is_normalized, is_hex;
    int64_t offset, stride; /* of its first row, and from one row to the next */
    int64_t step;           /* from one component to the next; 0 if they adjoin */
    GLuint divisor;
};

struct buffer_layout {
    char name[128];
    const char *kind;
    GLuint buffer;       /* the host's name */
    int64_t end;         /* of the bytes that it covers, unless the buffer ends before */
    int64_t most_rows;   /* 0 for as many as fit */
    bool is_record;      /* each field is a row, and not a column */
    bool is_cut;         /* it had more than LAYOUT_MAX_FIELDS */
    struct bytes fields; /* struct buffer_field */
    bool is_typed;
    struct {
        int64_t first, count;
    } drawn; /* the rows that the draw reads, where it reads vertices or instances */
    const struct bytes *memory; /* holds the bytes, in place of `buffer` */
    int64_t row_base;           /* the number that the first row goes by */
};

/* A uniform block of 64 KiB has at most this many. */
#define LAYOUT_MAX_FIELDS 16384

/* False once the layout is full. */
bool layout_add_field(struct buffer_layout *layout, const struct buffer_field *field);
/* The bytes from a field's first to its last. */
int64_t layout_field_size(const struct buffer_field *field);
/* Sets `type` to the word that people would type for the field. */
void layout_name_type(struct buffer_field *field);

/* layout_text.c. Reads a list such as "vec3 position, ubyte4n color" into fields that follow one
 * another from `offset`. A `stride` of 0 is their size. Sets the error when it fails. */
bool layout_parse(struct workspace *workspace, const char *text, int64_t offset, int64_t stride,
                  struct buffer_layout *layout);

/* layout_table.c. Both add a page of rows to the answer, and set the error when they fail. */
bool layout_add_table(struct workspace *workspace, const struct buffer_layout *layout,
                      json_t *answer);
/* `layout` has only its bytes' place and their end. With no `text`, the rows are hex. */
bool layout_add_typed_table(struct workspace *workspace, struct buffer_layout layout,
                            const char *text, json_t *answer);
/* Whether the request has an "offset", a "size" or a "stride", which only a typed layout takes. */
bool layout_is_moved(const struct workspace *workspace);
json_t *layout_describe(const struct buffer_layout *layout);

/* layout_draw.c. Appends a `struct buffer_layout` for each use that the state makes of a buffer.
 * `index` is the call that has just run, or NO_CALL. */
void buffer_layouts_of_call(struct player *player, uint32_t index, struct bytes *layouts);
void buffer_layouts_finish(struct bytes *layouts);
struct buffer_field layout_field_of(const struct vertex_stream *stream, const char *name);
/* Finds or adds one. NULL without memory. Earlier pointers die. */
struct buffer_layout *layout_for(struct bytes *layouts, GLuint buffer, const char *kind,
                                 const char *name);
/* A value of a GLSL type: one field, or one for each column of a matrix. False as above. */
bool layout_add_value(struct buffer_layout *layout, const char *name,
                      const struct block_member *member, int64_t offset, int64_t stride);

/* layout_blocks.c */
void layouts_add_blocks(struct player *player, GLuint program, struct bytes *layouts);
