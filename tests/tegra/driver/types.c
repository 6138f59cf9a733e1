/* A query of another type than a constant attribute or a border colour was set as is undefined.
 * Mesa gives the bits as they are, and this driver converts the numbers. */
#include "driver.h"

union values {
    GLfloat f[4];
    GLint i[4];
    GLuint u[4];
};

/* The types that each context keeps: of its constants by index, and of its textures 0 by target. */
static struct map own_types;

static uint64_t own_key(GLuint which) {
    return (uintptr_t)mesa.eglGetCurrentContext() ^ (uint64_t)which << 48;
}

void types_forget_context(EGLContext context) {
    for (struct map_entry *entry = NULL; (entry = map_next(&own_types, entry));) {
        if (!((entry->key ^ (uintptr_t)context) << 16)) {
            map_put(&own_types, entry->key, FLOAT);
            entry = NULL;
        }
    }
}

static void convert(void *data, enum type from, enum type to) {
    union values *values = data;
    for (int i = 0; from != to && i < 4; i++) {
        double number = from == FLOAT ? values->f[i]
                        : from == INT ? (double)values->i[i]
                                      : (double)values->u[i];
        if (to == FLOAT)
            values->f[i] = (GLfloat)number;
        else if (to == INT)
            values->i[i] = number > INT32_MAX ? INT32_MAX : number > INT32_MIN ? number : INT32_MIN;
        else
            values->u[i] = number > UINT32_MAX ? UINT32_MAX : number > 0 ? number : 0;
    }
}

void types_note_constant(GLuint index, enum type type) {
    driver_lock();
    map_put(&own_types, own_key(index), type);
    driver_unlock();
}

void types_convert_constant(GLuint index, GLenum state, void *values, enum type type) {
    driver_lock();
    if (state == GL_CURRENT_VERTEX_ATTRIB && index < (GLuint)gl_integer(GL_MAX_VERTEX_ATTRIBS))
        convert(values, map_get(&own_types, own_key(index)), type);
    driver_unlock();
}

void types_note_border(bool is_sampler, GLuint owner, GLenum state, enum type type) {
    if (state != GL_TEXTURE_BORDER_COLOR)
        return;
    GLuint name = is_sampler ? owner : bound_texture(owner);
    driver_lock();
    if (name)
        note_set(is_sampler ? NOTE_SAMPLER_BORDER : NOTE_TEXTURE_BORDER, name, type);
    else
        map_put(&own_types, own_key(owner), type);
    driver_unlock();
}

void types_convert_border(bool is_sampler, GLuint owner, GLenum state, void *values,
                          enum type type) {
    if (state != GL_TEXTURE_BORDER_COLOR)
        return;
    GLuint name = is_sampler ? owner : bound_texture(owner);
    driver_lock();
    convert(values,
            name ? note_get(is_sampler ? NOTE_SAMPLER_BORDER : NOTE_TEXTURE_BORDER, name)
                 : map_get(&own_types, own_key(owner)),
            type);
    driver_unlock();
}

void hook_glDeleteSamplers(GLsizei count, const GLuint *names) {
    for (int i = 0; i < count; i++)
        note_set(NOTE_SAMPLER_BORDER, names[i], FLOAT);
    mesa.glDeleteSamplers(count, names);
}
