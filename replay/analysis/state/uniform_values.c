/* A uniform's earlier value comes from the call that gave it, since the previous draw may have run
 * another program, and this one may not have been restored by then. */
#include "replay/analysis/state/state.h"

#define MAX_ARRAY_BYTES ((size_t)256 << 10)

/* A bool can be given as a float, and -0 is false. */
static struct atom atom_of_given(const struct uniform_type *type, enum value_type given,
                                 uint32_t bits) {
    return atom_of_component(type->base,
                             type->base == VALUE_BOOL && given == VALUE_FLOAT ? bits << 1 : bits);
}

/* Matrices come out column by column. No value if the call does not hold that many. */
static struct datum read_values(const struct origin_view *view, struct origin origin,
                                const struct uniform_type *type) {
    struct decoded_call *decoded = &view->origins->decoded;
    struct datum values = {0};
    size_t count = (size_t)type->components;
    if (!capture_decode(view->capture, origin.call, MAX_ARRAY_BYTES, decoded))
        return values;
    const struct call *call = &decoded->call;
    int first = call_arg_index(call->info, "location") + 1, last = call->info->arg_count - 1;
    bool is_array = call->info->args[last].shape != SHAPE_SCALAR;
    size_t columns =
               call_named_integer(call, "transpose", 0) ? (size_t)uniform_type_columns(type) : 1,
           rows = count / columns;
    if (is_array ? !call->args[last].p || call->sizes[last] == NO_DATA ||
                       call->sizes[last] < (origin.value + 1) * count * sizeof(uint32_t)
                 : first + (int)count != last + 1)
        return values;
    for (size_t i = 0; i < count; i++) {
        uint32_t bits = is_array ? ((const uint32_t *)call->args[last]
                                        .p)[origin.value * count + i % rows * columns + i / rows]
                                 : (uint32_t)call->args[first + (int)i].u;
        datum_append(&values, atom_of_given(type, call->info->args[last].type, bits));
    }
    return values;
}

struct datum state_old_uniform(const struct origin_view *view, uint32_t previous, GLuint program,
                               const struct state_uniform *uniform) {
    const struct uniform_type *type = uniform_type_find(uniform->type);
    const char *name = uniform->name;
    struct origin_view earlier = *view;
    struct origin now = origin_of_uniform(view, program, name), then = now;
    while (then.call > previous && !capture_call(view->capture, then.call)->is_own) {
        earlier.call = then.call - 1;
        then = origin_of_uniform(&earlier, program, name);
    }
    /* A sampler starts at the unit that its shader names. */
    if (!type || then.call == now.call || (!then.call && type->texture_target))
        return (struct datum){0};
    struct datum values = read_values(view, now, type),
                 old = then.call
                           ? read_values(view, then, type)
                           : datum_of_components(type->base, (uint32_t[16]){0}, type->components);
    return datum_exists(&values) && !datum_equal(&old, &values) ? old : (struct datum){0};
}
