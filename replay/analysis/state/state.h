/* What the files of this folder share. */
#pragma once
#include "replay/analysis/state/model.h"
#include "replay/analysis/state/origins.h"

#define STAGE_VERTEX_INPUT "Vertex input"
#define STAGE_FIXED_VERTICES "Transform and lighting"
#define STAGE_PIXELS "Pixels"
#define STAGE_SHADERS "Shaders"
#define STAGE_FIXED_FRAGMENTS "Texturing and fog"
#define STAGE_RASTERIZER "Rasterizer"
#define STAGE_DEPTH_STENCIL "Depth and stencil"
#define STAGE_OUTPUT "Output"
#define STAGE_OTHER "Other"

/* entries.c: the plain state, with its setters. */
void state_read_entries(const struct origin_view *view, struct draw_state *state);

/* read.c: all the rest, without setters. False without memory. */
bool state_read_objects(struct player *player, struct draw_state *state);
/* Keeps a uniform's, a block's or an attribute's name as the program wrote it. */
const char *state_keep_name(struct draw_state *state, const char *name);

/* members.c: none if the buffer cannot be read. Needs bindings_enter. */
void state_read_members(const struct player *player, GLuint program, GLuint index,
                        struct indexed_buffer bound, struct draw_state *state,
                        struct state_block *block);

/* annotate.c */
/* The call if it is one of the program's, else 0. */
uint32_t state_programs_call(const struct origin_view *view, uint32_t call);
/* What binds one of the state's textures, and the texture that it bound. */
struct origin state_texture_binding(const struct origin_view *view,
                                    const struct state_texture *texture);
/* The latest of the calls that bear on one part of an attribute, which `setter` stands for. */
uint32_t state_attribute_setter(const struct origin_view *view, GLuint array, GLuint location,
                                enum call_id setter);
/* Gives `set_by` to the state's objects, bindings and uniforms. */
void state_annotate(const struct origin_view *view, struct draw_state *state);

/* changes.c: lists how `state` differs from `before`, and gives `old` to its uniforms that do. */
json_t *state_list_changes(const struct origin_view *view, const struct draw_state *before,
                           struct draw_state *state);

/* uniform_values.c: what a uniform held before the calls after `previous`. No value if that is what
 * it holds now, or is not known. */
struct datum state_old_uniform(const struct origin_view *view, uint32_t previous, GLuint program,
                               const struct state_uniform *uniform);

/* describe.c. The player must be where the state was read. */
json_t *state_describe(struct player *player, const struct draw_state *state);

/* edited.c: gives "edited" to the items of an answer that an edit has set, in place of a setter. */
void state_mark_edited(const struct draw_state *state, json_t *answer);

static inline json_t *state_describe_setter(uint32_t call) {
    return call ? json_integer(call) : json_null();
}
