/* Fixed-function state: its entries, who set them, and what they mean. */
#pragma once
#include "core/gl/fixed_state.h"
#include "replay/analysis/state/state.h"

/* fixed_entries.c */
void fixed_read_entries(const struct origin_view *view, struct draw_state *state);
/* Whether it has a hand in what an action with these flags leaves in its targets. */
bool fixed_bears_on(const struct fixed_value *value, uint32_t flags);

/* fixed_words.c: a phrase that sums up a matrix, or the light, material or texture stage of which
 * this row stands for the whole. Nothing for any other. For a fixed_visitor. */
void fixed_explain(const struct fixed_value *value, struct bytes *text);

/* fixed_origins.c */
/* True if the effect needs no other following. `earlier` gets the call that had set the same. */
bool fixed_follow_effect(const struct origin_view *view, const struct effect *effect,
                         uint32_t *earlier);
/* A bit for each fixed-function array that an effect on "some array" changes; else 0. */
uint64_t fixed_arrays_changed(const struct origin_view *view, const struct effect *effect);
uint32_t fixed_setter_call(const struct origin_view *view, const struct fixed_value *value);
/* Of one of a texture unit's switches. */
uint32_t fixed_switch_setter(const struct origin_view *view, GLuint unit, GLenum name);
/* Of the bound ARB program's local parameter, or with EVERY_INDEX of its text. */
uint32_t fixed_assembly_setter(const struct origin_view *view, GLenum target, uint32_t index);
/* The pop that has undone `setter` since, if there is one; else `setter`. */
uint32_t fixed_unless_popped(const struct origin_view *view, uint32_t setter, GLbitfield bits);
uint32_t fixed_unless_row_popped(const struct origin_view *view, uint32_t setter,
                                 const struct state_row *row);
