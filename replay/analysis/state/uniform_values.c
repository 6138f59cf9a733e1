/* A uniform's earlier value comes from the call that gave it, since the previous draw may have run
 * another program, and this one may not have been restored by then. */
#include "replay/query/describe.h"
#include "replay/analysis/state/state.h"
#include <string.h>

#define MAX_ARRAY_BYTES ((size_t)256 << 10)

static json_t *describe_given(const char *glsl, enum value_type given, uint32_t bits) {
    float real;
    memcpy(&real, &bits, sizeof real);
    if (glsl[0] == 'b')
        return json_boolean(given == VALUE_FLOAT ? real != 0 : bits != 0);
    return describe_component(given, bits);
}

/* Matrices come out column by column. NULL if the call does not hold that many. */
static json_t *read_values(const struct origin_view *view, struct origin origin, const char *glsl,
                           size_t count) {
    struct decoded_call *decoded = &view->origins->decoded;
    if (!capture_decode(view->capture, origin.call, MAX_ARRAY_BYTES, decoded))
        return NULL;
    const struct call *call = &decoded->call;
    int first = call_arg_index(call->info, "location") + 1, last = call->info->arg_count - 1;
    bool is_array = call->info->args[last].shape != SHAPE_SCALAR;
    size_t columns = glsl[0] == 'm' && call_named_integer(call, "transpose", 0)
                         ? (size_t)(glsl[3] - '0')
                         : 1,
           rows = count / columns;
    if (is_array ? !call->args[last].p || call->sizes[last] == NO_DATA ||
                       call->sizes[last] < (origin.value + 1) * count * sizeof(uint32_t)
                 : first + (int)count != last + 1)
        return NULL;
    json_t *values = json_array();
    for (size_t i = 0; i < count; i++) {
        uint32_t bits = is_array ? ((const uint32_t *)call->args[last]
                                        .p)[origin.value * count + i % rows * columns + i / rows]
                                 : (uint32_t)call->args[first + (int)i].u;
        json_array_append_new(values, describe_given(glsl, call->info->args[last].type, bits));
    }
    return values;
}

static json_t *zeros_like(const json_t *values, const char *glsl) {
    json_t *zeros = json_array();
    for (size_t i = 0; i < json_array_size(values); i++)
        json_array_append_new(
            zeros,
            describe_given(
                glsl, json_is_integer(json_array_get(values, i)) ? VALUE_INT : VALUE_FLOAT, 0));
    return zeros;
}

json_t *state_old_uniform(const struct origin_view *view, uint32_t previous, GLuint program,
                          const json_t *uniform) {
    const char *name = state_text(uniform, "name"), *glsl = state_text(uniform, "type");
    size_t count = json_array_size(json_object_get(uniform, "values"));
    struct origin_view earlier = *view;
    struct origin now = origin_of_uniform(view, program, name), then = now;
    while (then.call > previous && !capture_call(view->capture, then.call)->is_own) {
        earlier.call = then.call - 1;
        then = origin_of_uniform(&earlier, program, name);
    }
    /* A sampler starts at the unit that its shader names. */
    if (then.call == now.call || (!then.call && strstr(glsl, "sampler")))
        return NULL;
    json_t *values = read_values(view, now, glsl, count),
           *old = then.call ? read_values(view, then, glsl, count) : zeros_like(values, glsl);
    bool differs = values && !json_equal(old, values);
    json_decref(values);
    if (!differs)
        json_decref(old);
    return differs ? old : NULL;
}
