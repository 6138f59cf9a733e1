/* Claims eight samples, and stores four. */
#include "driver.h"

static bool is_beyond_mesa(GLsizei samples) {
    return samples > MESA_MAX_SAMPLES && samples <= MAX_SAMPLES;
}

static GLsizei note_samples(enum note kind, GLenum binding, GLsizei samples) {
    note_set(kind, gl_integer(binding), is_beyond_mesa(samples));
    return is_beyond_mesa(samples) ? MESA_MAX_SAMPLES : samples;
}

void hook_glRenderbufferStorageMultisample(GLenum target, GLsizei samples, GLenum format,
                                           GLsizei width, GLsizei height) {
    note_set(NOTE_IMPLICIT_OF_RENDERBUFFER, gl_integer(GL_RENDERBUFFER_BINDING), 0);
    samples = note_samples(NOTE_RENDERBUFFER_SAMPLES, GL_RENDERBUFFER_BINDING, samples);
    mesa.glRenderbufferStorageMultisample(target, samples, format, width, height);
    if (target == GL_RENDERBUFFER && width > 0 && height > 0)
        undefined_spoil_renderbuffer();
}

void hook_glRenderbufferStorage(GLenum target, GLenum format, GLsizei width, GLsizei height) {
    hook_glRenderbufferStorageMultisample(target, 0, format, width, height);
}

void hook_glTexStorage2DMultisample(GLenum target, GLsizei samples, GLenum format, GLsizei width,
                                    GLsizei height, GLboolean is_fixed) {
    samples = note_samples(NOTE_TEXTURE_SAMPLES, GL_TEXTURE_BINDING_2D_MULTISAMPLE, samples);
    mesa.glTexStorage2DMultisample(target, samples, format, width, height, is_fixed);
}

void hook_glGetRenderbufferParameteriv(GLenum target, GLenum name, GLint *value) {
    mesa.glGetRenderbufferParameteriv(target, name, value);
    if (name == GL_RENDERBUFFER_SAMPLES &&
        note_get(NOTE_RENDERBUFFER_SAMPLES, gl_integer(GL_RENDERBUFFER_BINDING)))
        *value = MAX_SAMPLES;
}

void hook_glGetTexLevelParameteriv(GLenum target, GLint level, GLenum name, GLint *value) {
    mesa.glGetTexLevelParameteriv(target, level, name, value);
    if (target == GL_TEXTURE_2D_MULTISAMPLE && name == GL_TEXTURE_SAMPLES &&
        note_get(NOTE_TEXTURE_SAMPLES, gl_integer(GL_TEXTURE_BINDING_2D_MULTISAMPLE)))
        *value = MAX_SAMPLES;
}

void hook_glGetInternalformativ(GLenum target, GLenum format, GLenum name, GLsizei capacity,
                                GLint *values) {
    GLint counts[16] = {MAX_SAMPLES};
    bool is_ours = (name == GL_SAMPLES || name == GL_NUM_SAMPLE_COUNTS) && capacity > 0 &&
                   target != GL_TEXTURE_2D_MULTISAMPLE_ARRAY;
    if (is_ours)
        mesa.glGetInternalformativ(target, format, GL_SAMPLES, COUNT(counts) - 1, counts + 1);
    mesa.glGetInternalformativ(target, format, name, capacity, values);
    if (counts[1] != MESA_MAX_SAMPLES)
        return;
    if (name == GL_NUM_SAMPLE_COUNTS)
        ++*values;
    for (int i = 0; name == GL_SAMPLES && i < capacity && i < COUNT(counts) && counts[i]; i++)
        values[i] = counts[i];
}

/* 0 unless the bound framebuffer object has an object of this type there. */
GLuint attached_name(GLenum target, GLenum attachment, GLenum type) {
    GLint found = GL_NONE, name = 0;
    if (gl_integer(target == GL_READ_FRAMEBUFFER ? GL_READ_FRAMEBUFFER_BINDING
                                                 : GL_DRAW_FRAMEBUFFER_BINDING))
        mesa.glGetFramebufferAttachmentParameteriv(target, attachment,
                                                   GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE, &found);
    if ((GLenum)found == type)
        mesa.glGetFramebufferAttachmentParameteriv(target, attachment,
                                                   GL_FRAMEBUFFER_ATTACHMENT_OBJECT_NAME, &name);
    return name;
}

bool framebuffer_has_max_samples(void) {
    return note_get(NOTE_RENDERBUFFER_SAMPLES,
                    attached_name(GL_DRAW_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER)) ||
           note_get(NOTE_TEXTURE_SAMPLES,
                    attached_name(GL_DRAW_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE));
}
