/* Whether the texture that a sampler reads is complete. */
#pragma once
#include "replay/analysis/findings/audit.h"

/* A sampler uniform and what it reads. Its unit is the active one. */
struct sampling {
    const struct variable *uniform; /* NULL for a stage that is no shader */
    GLuint program, unit, texture, sampler;
    GLenum target;
    GLint first_level, last_level; /* that it can read; set by completeness_check */
    GLenum format;                 /* likewise: a transfer format, or 0 if unknown */
    GLenum internal_format, type;
};

/* From the sampler object, if there is one. */
GLint sampling_parameter(const struct sampling *sampling, GLenum pname);
uint32_t sampling_setter(struct audit *audit, const struct sampling *sampling, GLenum pname);

struct flaw {
    struct phrase cause, remedy;
    uint32_t blame;
    bool is_mild; /* some drivers let it pass, or the texture is a placeholder */
};

/* samplers.c: reports a complete texture that the draw also writes. */
void samplers_check_loops(struct audit *audit, struct audited_draw *draw,
                          const struct sampling *sampling);

/* False, with the flaw, if the texture is incomplete. */
bool completeness_check(struct audit *audit, struct sampling *sampling, struct flaw *flaw);
