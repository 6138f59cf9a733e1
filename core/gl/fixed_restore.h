/* Reads the current context's fixed-function state, and gives the calls that would restore it. */
#pragma once
#include "core/gl/fixed_state.h"

struct fixed_output {
    /* If `size` is not 0, the call's last argument points to that many bytes. */
    void (*put)(struct call *call, size_t size, void *data);
    void *data;
    bool is_fresh; /* the calls will run where all is at its initial value */
};

/* All of the table but FIXED_PARAMETERS. With `has_stacks`, the calls also push what lies below
 * each matrix, onto stacks that must have nothing pushed. */
void fixed_restore_rows(const struct fixed_output *output, bool has_stacks);
void fixed_restore_parameters(const struct fixed_output *output);
/* Pops all that has been pushed onto the matrix stacks. */
void fixed_empty_stacks(void);

/* The polygon stipple and the pixel maps. Pixel transfers must be plain, both here and where the
 * calls run. Both of these give false without memory. */
bool fixed_restore_tables(const struct fixed_output *output);
bool fixed_restore_evaluators(const struct fixed_output *output);
/* The first `limit` local parameters of the ARB program that is bound to `target`. */
void fixed_restore_locals(const struct fixed_output *output, GLenum target, GLint limit);

#define FIXED_PUT(output, function, ...)                                                           \
    (output)->put(&(struct call){.info = &call_table[CALL_##function], .args = {__VA_ARGS__}}, 0,  \
                  (output)->data)
