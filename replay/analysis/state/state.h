/* What the "state" query adds to GL's own answers: who set each piece, and what has changed. */
#pragma once
#include "core/gl/state_table.h"
#include "core/protocol/fields.h"
#include "replay/analysis/state/origins.h"
#include "replay/query/query.h"
#include <jansson.h>

#define STAGE_VERTEX_INPUT "Vertex input"
#define STAGE_SHADERS "Shaders"
#define STAGE_RASTERIZER "Rasterizer"
#define STAGE_DEPTH_STENCIL "Depth and stencil"
#define STAGE_OUTPUT "Output"
#define STAGE_OTHER "Other"

/* describe.c: the current context's state, without `set_by` on its objects and uniforms. */
json_t *state_describe(struct player *player, const struct origin_view *view);

/* annotate.c */
const char *state_stage_of(const struct state_row *row);
/* The call, or null unless it is one of the program's. */
json_t *state_describe_setter(const struct origin_view *view, uint32_t call);
uint32_t state_row_setter(const struct origin_view *view, const struct state_row *row,
                          GLuint index);
/* What binds one of the state's `textures`, and the texture that it bound. */
struct origin state_texture_binding(const struct origin_view *view, const json_t *texture);
/* The latest of the calls that bear on one part of an attribute, which `setter` stands for. */
uint32_t state_attribute_setter(const struct origin_view *view, GLuint array, GLuint location,
                                enum call_id setter);
/* Gives `set_by` to the state's objects, bindings and uniforms. */
void state_annotate(const struct origin_view *view, json_t *state);

/* changes.c: lists how `state` differs from `before`, the state just after the call `previous`, and
 * gives `old` to its uniforms that differ. */
json_t *state_list_changes(const struct origin_view *view, uint32_t previous, const json_t *before,
                           json_t *state);

/* uniform_values.c: what a uniform held before the calls after `previous`. NULL if that is what it
 * holds now, or is not known. */
json_t *state_old_uniform(const struct origin_view *view, uint32_t previous, GLuint program,
                          const json_t *uniform);

static inline GLuint state_number(const json_t *object, const char *field) {
    return (GLuint)field_integer(object, field);
}

static inline const char *state_text(const json_t *object, const char *field) {
    const char *text = field_text(object, field);
    return text ? text : "";
}

/* Drops what "state" keeps from one question to the next. */
void state_forget(struct workspace *workspace);

/* extension_state.c. These append to the list of plain state. */
struct state_value;
void state_add_boxes(const struct origin_view *view, const struct state_row *row,
                     const struct state_value *value, json_t *list);
void state_add_condition(const struct origin_view *view, json_t *list);
