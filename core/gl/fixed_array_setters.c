/* The calls that set the fixed-function arrays. */
#include "core/gl/fixed_array_row.h"

static struct call pointer_call(GLuint index, const struct vertex_attribute *format,
                                const void *pointer) {
    const struct fixed_array_row *row = fixed_array_row(index);
    struct call call = {.info = &call_table[row->setter]};
    union value *arg = call.args;
    if (row->size)
        arg++->i = format->size;
    if (row->type)
        arg++->u = format->type;
    arg++->i = format->stride;
    arg->p = (void *)pointer;
    return call;
}

static struct call plain_call(enum call_id id, uint64_t first, uint64_t second) {
    return (struct call){&call_table[id], .args = {{first}, {second}}};
}

void fixed_arrays_visit_setters(void (*visit)(struct fixed_setter *setter, void *data),
                                void *data) {
    EACH_ARRAY (index, fixed_arrays_offered()) {
        const struct fixed_array_row *row = fixed_array_row(index);
        struct vertex_attribute array = fixed_array_get(index);
        bool is_initial = !array.buffer && !array.pointer && !array.stride &&
                          array.size == row->initial_size && (!row->type || array.type == GL_FLOAT);
        struct fixed_setter setters[] = {
            {plain_call(CALL_glClientActiveTexture, GL_TEXTURE0 + index - ARRAY_TEXCOORD0, 0), true,
             is_initial && !array.is_enabled, 0},
            {plain_call(CALL_glBindBuffer, GL_ARRAY_BUFFER, array.buffer), true, is_initial, 0},
            {pointer_call(index, &array, array.pointer), false, is_initial, array.buffer},
            {plain_call(array.is_enabled ? CALL_glEnableClientState : CALL_glDisableClientState,
                        row->is_enabled, 0),
             false, !array.is_enabled, 0},
        };
        for (size_t i = index < ARRAY_TEXCOORD0; i < COUNT_OF(setters); i++)
            visit(&setters[i], data);
    }
}
