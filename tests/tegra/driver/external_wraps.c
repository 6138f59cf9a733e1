/* EXT_EGL_image_external_wrap_modes, by a sampler object that is bound for the time of a draw. */
#include "driver.h"

enum {
    UNITS = 8
};

static bool is_in_use;
static _Thread_local GLuint samplers[UNITS];

static bool is_wrap(GLenum target, GLenum name) {
    return target == GL_TEXTURE_EXTERNAL_OES &&
           (name == GL_TEXTURE_WRAP_S || name == GL_TEXTURE_WRAP_T);
}

static enum note note_for(GLenum name) {
    return name == GL_TEXTURE_WRAP_S ? NOTE_WRAP_S : NOTE_WRAP_T;
}

void hook_glTexParameteri(GLenum target, GLenum name, GLint value) {
    if (!is_wrap(target, name) || (value != GL_CLAMP_TO_EDGE && value != GL_CLAMP_TO_BORDER &&
                                   value != GL_REPEAT && value != GL_MIRRORED_REPEAT)) {
        mesa.glTexParameteri(target, name, value);
        return;
    }
    is_in_use |= value != GL_CLAMP_TO_EDGE;
    note_set(note_for(name), bound_texture(target), value == GL_CLAMP_TO_EDGE ? 0 : value);
}

void hook_glGetTexParameteriv(GLenum target, GLenum name, GLint *value) {
    mesa.glGetTexParameteriv(target, name, value);
    if (is_wrap(target, name) && note_get(note_for(name), bound_texture(target)))
        *value = (GLint)note_get(note_for(name), bound_texture(target));
}

static GLuint sampler_like_texture(void) {
    static const GLenum names[] = {GL_TEXTURE_WRAP_S, GL_TEXTURE_WRAP_T, GL_TEXTURE_MIN_FILTER,
                                   GL_TEXTURE_MAG_FILTER};
    GLuint sampler;
    GLfloat border[4];
    mesa.glGenSamplers(1, &sampler);
    for (int i = 0; i < COUNT(names); i++) {
        GLint value;
        hook_glGetTexParameteriv(GL_TEXTURE_EXTERNAL_OES, names[i], &value);
        mesa.glSamplerParameteri(sampler, names[i], value);
    }
    mesa.glGetTexParameterfv(GL_TEXTURE_EXTERNAL_OES, GL_TEXTURE_BORDER_COLOR, border);
    mesa.glSamplerParameterfv(sampler, GL_TEXTURE_BORDER_COLOR, border);
    return sampler;
}

void wraps_draw_begin(void) {
    if (!is_in_use)
        return;
    GLenum active = gl_integer(GL_ACTIVE_TEXTURE);
    for (GLuint unit = 0; unit < UNITS; unit++) {
        mesa.glActiveTexture(GL_TEXTURE0 + unit);
        GLuint texture = bound_texture(GL_TEXTURE_EXTERNAL_OES);
        if (!gl_integer(GL_SAMPLER_BINDING) &&
            (note_get(NOTE_WRAP_S, texture) || note_get(NOTE_WRAP_T, texture)))
            mesa.glBindSampler(unit, samplers[unit] = sampler_like_texture());
    }
    mesa.glActiveTexture(active);
}

void wraps_draw_end(void) {
    if (is_in_use)
        mesa.glDeleteSamplers(UNITS, samplers);
    memset(samplers, 0, sizeof samplers);
}
