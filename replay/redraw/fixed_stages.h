/* The stages that a compatibility profile runs where a draw has no shader, and their inputs. */
#pragma once
#include "core/gl/vertex_calls.h"
#include "replay/redraw/redraw.h"

/* Sets the action's kinds of stage, and adds what its ARB fragment program does to its traits. */
void fixed_stages_read(struct action *action);
/* Whether the draw's vertices go where ftransform() puts them. */
bool fixed_stages_transform(const struct action *action);
/* Whether glTexGen makes any of a unit's coordinates. */
bool fixed_generates_coordinates(int unit);
/* The normal that lighting works with now, in GLSL. */
const char *fixed_eye_normal(void);

/* Leaves the text of the bound GL_VERTEX_PROGRAM_ARB or GL_FRAGMENT_PROGRAM_ARB in `text`, without
 * comments, and with a space only between two words. */
void arb_program_read(GLenum target, struct bytes *text);
/* A bit for each index that follows `name` in such a text. Without one, that is 0. */
uint32_t arb_program_units(const struct bytes *text, const char *name);

struct fixed_input {
    const char *name;
    GLuint array;
    int components;
};

#define FIXED_INPUT_COUNT (5 + ARRAY_TEXCOORD_COUNT)
extern const struct fixed_input fixed_inputs[FIXED_INPUT_COUNT];

/* These have a bit for each array. The first is of those that the vertex stage reads. The second is
 * of those that are enabled, or whose values a block gives, with GIVES_MATERIAL and
 * GIVES_EVALUATED.
 */
uint64_t fixed_inputs_read(const struct action *action);
uint64_t draw_inputs_given(const struct call *draw);
