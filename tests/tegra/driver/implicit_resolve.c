/* EXT_multisampled_render_to_texture, for level 0 of 2D textures of 8 bits a channel.
 *
 * A hidden renderbuffer is attached in the texture's place and resolved after every draw. It keeps
 * its samples until something else changes the texture. */
#include "driver.h"

struct implicit {
    struct gl_object texture; /* hidden, if the renderbuffer is the program's */
    GLuint renderbuffer;
    GLenum format;
    GLint samples;
    bool is_programs_texture;
    uint8_t *resolved; /* the texture after the last resolve */
};

static struct implicit *attached(GLenum target) {
    return note_pointer(NOTE_IMPLICIT_OF_RENDERBUFFER,
                        attached_name(target, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER));
}

static GLuint bind_new_framebuffer(GLenum target) {
    GLuint framebuffer;
    mesa.glGenFramebuffers(1, &framebuffer);
    mesa.glBindFramebuffer(target, framebuffer);
    return framebuffer;
}

static GLuint bind_samples(GLenum target, const struct implicit *implicit) {
    GLuint framebuffer = bind_new_framebuffer(target);
    mesa.glFramebufferRenderbuffer(target, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER,
                                   implicit->renderbuffer);
    return framebuffer;
}

static GLuint bind_texture(GLenum target, const struct implicit *implicit) {
    GLuint framebuffer = bind_new_framebuffer(target);
    mesa.glFramebufferTexture2D(target, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, implicit->texture.name,
                                0);
    return framebuffer;
}

static void resolve(void *data) {
    const struct implicit *implicit = data;
    int width = implicit->texture.width, height = implicit->texture.height;
    GLuint framebuffers[] = {bind_samples(GL_READ_FRAMEBUFFER, implicit),
                             bind_texture(GL_DRAW_FRAMEBUFFER, implicit)};
    mesa.glBlitFramebuffer(0, 0, width, height, 0, 0, width, height, GL_COLOR_BUFFER_BIT,
                           GL_NEAREST);
    mesa.glDeleteFramebuffers(2, framebuffers);
}

static void attach_shader(GLuint program, GLenum stage, const char *source) {
    GLuint shader = mesa.glCreateShader(stage);
    mesa.glShaderSource(shader, 1, &source, NULL);
    mesa.glCompileShader(shader);
    mesa.glAttachShader(program, shader);
    mesa.glDeleteShader(shader);
}

/* ES cannot blit into samples. */
static void spread_over_samples(void *data) {
    const struct implicit *implicit = data;
    GLuint program = mesa.glCreateProgram(), sampler;
    attach_shader(program, GL_VERTEX_SHADER,
                  "#version 300 es\n"
                  "void main() {"
                  "    gl_Position = vec4(gl_VertexID % 2 * 4 - 1, gl_VertexID / 2 * 4 - 1, 0, 1);"
                  "}");
    attach_shader(program, GL_FRAGMENT_SHADER,
                  "#version 300 es\n"
                  "uniform highp sampler2D image; out highp vec4 color;"
                  "void main() { color = texelFetch(image, ivec2(gl_FragCoord.xy), 0); }");
    mesa.glLinkProgram(program);
    mesa.glUseProgram(program);
    mesa.glGenSamplers(1, &sampler);
    mesa.glSamplerParameteri(sampler, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    mesa.glBindSampler(0, sampler);
    mesa.glBindTexture(GL_TEXTURE_2D, implicit->texture.name);
    GLuint framebuffer = bind_samples(GL_DRAW_FRAMEBUFFER, implicit);
    mesa.glViewport(0, 0, implicit->texture.width, implicit->texture.height);
    mesa.glDrawArrays(GL_TRIANGLES, 0, 3);
    mesa.glDeleteFramebuffers(1, &framebuffer);
    mesa.glBindTexture(GL_TEXTURE_2D, 0);
    mesa.glDeleteSamplers(1, &sampler);
    mesa.glUseProgram(0);
    mesa.glDeleteProgram(program);
}

/* NULL too if the program has deleted the texture. */
static struct implicit *drawn_texture(void) {
    struct implicit *implicit = attached(GL_DRAW_FRAMEBUFFER);
    return implicit && note_pointer(NOTE_IMPLICIT_OF_TEXTURE, implicit->texture.name) == implicit
               ? implicit
               : NULL;
}

void implicit_draw_begin(void) {
    driver_lock();
    struct implicit *implicit = drawn_texture();
    if (implicit) {
        uint8_t *texels = allocate(implicit->texture.size);
        object_read(&implicit->texture, texels);
        if (!implicit->resolved || memcmp(texels, implicit->resolved, implicit->texture.size) != 0)
            group_run(implicit->texture.group, spread_over_samples, implicit);
        free(implicit->resolved);
        implicit->resolved = texels;
    }
    driver_unlock();
}

void implicit_draw_end(void) {
    driver_lock();
    struct implicit *implicit = drawn_texture();
    if (implicit) {
        group_run(implicit->texture.group, resolve, implicit);
        object_read(&implicit->texture, implicit->resolved);
    }
    driver_unlock();
}

GLuint implicit_read_begin(void) {
    driver_lock();
    struct implicit *implicit = attached(GL_READ_FRAMEBUFFER);
    GLuint replaced = implicit ? gl_integer(GL_READ_FRAMEBUFFER_BINDING) : 0;
    if (implicit && !implicit->is_programs_texture)
        group_run(implicit->texture.group, resolve, implicit);
    if (implicit)
        bind_texture(GL_READ_FRAMEBUFFER, implicit);
    driver_unlock();
    return replaced;
}

void implicit_read_end(GLuint replaced) {
    if (!replaced)
        return;
    GLuint own = gl_integer(GL_READ_FRAMEBUFFER_BINDING);
    mesa.glBindFramebuffer(GL_READ_FRAMEBUFFER, replaced);
    mesa.glDeleteFramebuffers(1, &own);
}

static void create_renderbuffer(void *data) {
    struct implicit *implicit = data;
    mesa.glGenRenderbuffers(1, &implicit->renderbuffer);
    mesa.glBindRenderbuffer(GL_RENDERBUFFER, implicit->renderbuffer);
    mesa.glRenderbufferStorageMultisample(GL_RENDERBUFFER, MESA_MAX_SAMPLES, implicit->format,
                                          implicit->texture.width, implicit->texture.height);
    mesa.glBindRenderbuffer(GL_RENDERBUFFER, 0);
}

static void create_texture(void *data) {
    struct implicit *implicit = data;
    mesa.glGenTextures(1, &implicit->texture.name);
    mesa.glBindTexture(GL_TEXTURE_2D, implicit->texture.name);
    mesa.glTexStorage2D(GL_TEXTURE_2D, 1, implicit->format, implicit->texture.width,
                        implicit->texture.height);
    mesa.glBindTexture(GL_TEXTURE_2D, 0);
}

static struct implicit *implicit_for(const struct gl_object *texture) {
    static const GLenum formats[] = {GL_R8, GL_RG8, GL_RGB8, GL_RGBA8};
    struct implicit *implicit = note_pointer(NOTE_IMPLICIT_OF_TEXTURE, texture->name);
    if (implicit && implicit->texture.size == texture->size &&
        implicit->texture.width == texture->width && implicit->texture.height == texture->height)
        return implicit;
    implicit = allocate(sizeof *implicit);
    *implicit = (struct implicit){
        .texture = *texture, .format = formats[texture->channels - 1], .is_programs_texture = true};
    group_run(texture->group, create_renderbuffer, implicit);
    note_set(NOTE_IMPLICIT_OF_TEXTURE, texture->name, (uintptr_t)implicit);
    note_set(NOTE_IMPLICIT_OF_RENDERBUFFER, implicit->renderbuffer, (uintptr_t)implicit);
    return implicit;
}

void hook_glFramebufferTexture2DMultisampleEXT(GLenum target, GLenum attachment,
                                               GLenum texture_target, GLuint name, GLint level,
                                               GLsizei samples) {
    struct gl_object texture;
    if (attachment != GL_COLOR_ATTACHMENT0) {
        gl_raise(GL_INVALID_ENUM);
    } else if (samples < 0 || samples > MAX_SAMPLES || level != 0) {
        gl_raise(GL_INVALID_VALUE);
    } else if (!samples || !name) {
        mesa.glFramebufferTexture2D(target, attachment, texture_target, name, level);
    } else if (texture_target != GL_TEXTURE_2D || !object_describe(&texture, GL_TEXTURE_2D, name)) {
        gl_raise(GL_INVALID_OPERATION);
    } else {
        struct implicit *implicit = implicit_for(&texture);
        implicit->samples = samples > MESA_MAX_SAMPLES ? MAX_SAMPLES : MESA_MAX_SAMPLES;
        note_set(NOTE_RENDERBUFFER_SAMPLES, implicit->renderbuffer, samples > MESA_MAX_SAMPLES);
        mesa.glFramebufferRenderbuffer(target, attachment, GL_RENDERBUFFER, implicit->renderbuffer);
    }
}

void hook_glRenderbufferStorageMultisampleEXT(GLenum target, GLsizei samples, GLenum format,
                                              GLsizei width, GLsizei height) {
    hook_glRenderbufferStorageMultisample(target, samples, format, width, height);
    GLuint name = gl_integer(GL_RENDERBUFFER_BINDING);
    struct gl_object texture;
    if (!samples || !object_describe(&texture, GL_RENDERBUFFER, name))
        return;
    struct implicit *implicit = allocate(sizeof *implicit);
    *implicit = (struct implicit){.texture = texture, .renderbuffer = name, .format = format};
    group_run(texture.group, create_texture, implicit);
    note_set(NOTE_IMPLICIT_OF_RENDERBUFFER, name, (uintptr_t)implicit);
}

void hook_glGetFramebufferAttachmentParameteriv(GLenum target, GLenum attachment, GLenum name,
                                                GLint *value) {
    bool is_valid =
        target == GL_FRAMEBUFFER || target == GL_DRAW_FRAMEBUFFER || target == GL_READ_FRAMEBUFFER;
    const struct implicit *implicit =
        is_valid && attachment == GL_COLOR_ATTACHMENT0 ? attached(target) : NULL;
    bool is_texture = implicit && implicit->is_programs_texture;
    if (name == GL_FRAMEBUFFER_ATTACHMENT_TEXTURE_SAMPLES_EXT) {
        /* It is valid where the level is. */
        GLint level = is_texture ? 0 : -1;
        if (!is_texture)
            mesa.glGetFramebufferAttachmentParameteriv(
                target, attachment, GL_FRAMEBUFFER_ATTACHMENT_TEXTURE_LEVEL, &level);
        if (level >= 0)
            *value = is_texture ? implicit->samples : 0;
    } else if (is_texture && name == GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE) {
        *value = GL_TEXTURE;
    } else if (is_texture && name == GL_FRAMEBUFFER_ATTACHMENT_OBJECT_NAME) {
        *value = (GLint)implicit->texture.name;
    } else if (is_texture && (name == GL_FRAMEBUFFER_ATTACHMENT_TEXTURE_LEVEL ||
                              name == GL_FRAMEBUFFER_ATTACHMENT_TEXTURE_CUBE_MAP_FACE ||
                              name == GL_FRAMEBUFFER_ATTACHMENT_TEXTURE_LAYER ||
                              name == GL_FRAMEBUFFER_ATTACHMENT_LAYERED)) {
        *value = 0;
    } else {
        mesa.glGetFramebufferAttachmentParameteriv(target, attachment, name, value);
    }
}
