/* The programs that a draw runs. */
#pragma once
#include "core/gl/texture_state.h"
#include "replay/player/player.h"
#include <jansson.h>

#define MAX_PROGRAMS 6

/* In the pipeline's order, and then the compute stage. */
extern const GLenum programs_stages[MAX_PROGRAMS];

/* The current program, or each program of the bound pipeline once, by the host's names. */
int programs_in_use(GLuint programs[MAX_PROGRAMS]);
/* A uniform's, a block's or an attribute's name as the program wrote it, before any repair. */
json_t *programs_describe_name(const char *name);
json_t *programs_describe_shaders(struct player *player, GLuint program);
/* False unless the uniform is a sampler or an image. One that a repair took from an external
 * texture is given as the program wrote it. */
bool programs_find_texture(struct player *player, GLuint program,
                           const struct program_resource *uniform, struct sampled_texture *texture);
/* Binds it and gives the target that it has here, or NULL. Needs bindings_enter. */
const struct texture_target *programs_bind_texture(const struct sampled_texture *texture);
/* The textures that no GLSL shader samples, under names such as "texture[1]". */
void programs_visit_fixed_textures(void (*visit)(const char *name,
                                                 const struct sampled_texture *texture, void *data),
                                   void *data);
