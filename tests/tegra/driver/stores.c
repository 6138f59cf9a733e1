/* What a shader stores reaches a map, a copy or a read of pixels only after the barrier for it.
 * Until then the map holds poison, and the copy or the read does nothing. */
#include "driver.h"

static bool has_bound_an_image;

static void note_store(enum note kind, GLenum binding, GLuint index) {
    GLint name = 0;
    mesa.glGetIntegeri_v(binding, index, &name);
    if (name)
        note_set(kind, name, ++group_current()->stores);
}

static void note_storage_blocks(GLuint program) {
    GLint count = 0, binding;
    mesa.glGetProgramInterfaceiv(program, GL_SHADER_STORAGE_BLOCK, GL_ACTIVE_RESOURCES, &count);
    for (GLint i = 0; i < count; i++) {
        mesa.glGetProgramResourceiv(program, GL_SHADER_STORAGE_BLOCK, i, 1,
                                    (GLenum[]){GL_BUFFER_BINDING}, 1, NULL, &binding);
        note_store(NOTE_BUFFER_STORE, GL_SHADER_STORAGE_BUFFER_BINDING, binding);
    }
}

static void note_images(GLuint program) {
    GLint count = 0, uniform[2], unit, access;
    mesa.glGetProgramInterfaceiv(program, GL_UNIFORM, GL_ACTIVE_RESOURCES, &count);
    for (GLint i = 0; i < count; i++) {
        mesa.glGetProgramResourceiv(program, GL_UNIFORM, i, 2, (GLenum[]){GL_TYPE, GL_LOCATION}, 2,
                                    NULL, uniform);
        if (uniform[0] < GL_IMAGE_2D || uniform[0] > GL_UNSIGNED_INT_IMAGE_CUBE_MAP_ARRAY)
            continue;
        mesa.glGetUniformiv(program, uniform[1], &unit);
        mesa.glGetIntegeri_v(GL_IMAGE_BINDING_ACCESS, unit, &access);
        if (access != GL_READ_ONLY)
            note_store(NOTE_TEXTURE_STORE, GL_IMAGE_BINDING_NAME, unit);
    }
}

void stores_note_run(void) {
    GLint program = gl_integer(GL_CURRENT_PROGRAM), is_linked = false;
    if (program)
        mesa.glGetProgramiv(program, GL_LINK_STATUS, &is_linked);
    if (!is_linked)
        return;
    driver_lock();
    note_storage_blocks(program);
    if (has_bound_an_image)
        note_images(program);
    driver_unlock();
}

void hook_glBindImageTexture(GLuint unit, GLuint texture, GLint level, GLboolean is_layered,
                             GLint layer, GLenum access, GLenum format) {
    has_bound_an_image = true;
    mesa.glBindImageTexture(unit, texture, level, is_layered, layer, access, format);
}

/* The note of a barrier's bit counts the stores that came before it. */
void hook_glMemoryBarrier(GLbitfield bits) {
    mesa.glMemoryBarrier(bits);
    for (GLbitfield bit = 1; bit && group_current(); bit <<= 1)
        if (bits & bit)
            note_set(NOTE_BARRIER, bit, group_current()->stores);
}

static bool have_reached(enum note kind, GLuint name, GLbitfield barrier) {
    return note_get(kind, name) <= note_get(NOTE_BARRIER, barrier);
}

bool stores_have_reached_buffer(GLuint buffer) {
    return have_reached(NOTE_BUFFER_STORE, buffer, GL_BUFFER_UPDATE_BARRIER_BIT);
}

static bool have_reached_read_buffer(void) {
    GLenum point = gl_integer(GL_READ_BUFFER);
    return !has_bound_an_image || !point ||
           have_reached(NOTE_TEXTURE_STORE, attached_name(GL_READ_FRAMEBUFFER, point, GL_TEXTURE),
                        GL_FRAMEBUFFER_BARRIER_BIT);
}

void hook_glCopyBufferSubData(GLenum from, GLenum to, GLintptr from_offset, GLintptr to_offset,
                              GLsizeiptr size) {
    if (stores_have_reached_buffer(bound_buffer(from)))
        mesa.glCopyBufferSubData(from, to, from_offset, to_offset, size);
    maps_follow_copy(bound_buffer(to));
}

void hook_glCopyImageSubData(GLuint from, GLenum from_target, GLint from_level, GLint from_x,
                             GLint from_y, GLint from_z, GLuint to, GLenum to_target,
                             GLint to_level, GLint to_x, GLint to_y, GLint to_z, GLsizei width,
                             GLsizei height, GLsizei depth) {
    if (from_target == GL_RENDERBUFFER ||
        have_reached(NOTE_TEXTURE_STORE, from, GL_TEXTURE_UPDATE_BARRIER_BIT))
        mesa.glCopyImageSubData(from, from_target, from_level, from_x, from_y, from_z, to,
                                to_target, to_level, to_x, to_y, to_z, width, height, depth);
}

void hook_glReadPixels(GLint x, GLint y, GLsizei width, GLsizei height, GLenum format, GLenum type,
                       void *pixels) {
    if (have_reached_read_buffer())
        mesa.glReadPixels(x, y, width, height, format, type, pixels);
}
