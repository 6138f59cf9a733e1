/* ES 1 cannot tell a texture's size, or read a buffer. An ES 3 context that shares them can. */
#include "interposer/save/fixed.h"
#include "interposer/save/objects.h"
#include "interposer/window_system/window_system.h"

struct saving {
    void (*save)(GLuint name);
    GLuint name;
};

static bool save_there(void *data) {
    const struct saving *saving = data;
    saving->save(saving->name);
    gl.Finish();
    return true;
}

/* Only ES 1 knows of this parameter. */
static void save_automatic_mipmaps(GLuint name) {
    struct bindings bindings;
    bindings_enter(&bindings);
    const struct texture_target *target = texture_bind(name);
    if (target && gl_texture_parameter(target->target, GL_GENERATE_MIPMAP)) {
        emit_jgfxObject(GL_TEXTURE, name);
        emit_glBindTexture(target->target, name);
        emit_glTexParameteri(target->target, GL_GENERATE_MIPMAP, GL_TRUE);
        emit_jgfxObjectEnd();
    }
    bindings_leave(&bindings);
}

/* An update of no pixels fails unless there is an image of its format. */
static bool has_image(GLenum target) {
    static const GLenum formats[] = {GL_RGBA,      GL_RGB,   GL_LUMINANCE_ALPHA,
                                     GL_LUMINANCE, GL_ALPHA, GL_BGRA_EXT};
    bool is_found = false;
    for (size_t i = 0; i < COUNT_OF(formats) && !is_found; i++) {
        gl.TexSubImage2D(target, 0, 0, 0, 0, 0, formats[i], GL_UNSIGNED_BYTE, "");
        is_found = !gl_take_error();
    }
    return is_found;
}

void save_es1_default_textures(void) {
    struct bindings bindings;
    if (this_thread.context->kind.profile != PROFILE_ES1)
        return;
    bindings_enter(&bindings);
    gl.BindTexture(GL_TEXTURE_2D, 0);
    gl.BindTexture(GL_TEXTURE_CUBE_MAP, 0);
    gl_take_error();
    if (has_image(GL_TEXTURE_2D) || has_image(GL_TEXTURE_CUBE_MAP_POSITIVE_X))
        stream_notice(NOTICE_CONTENTS_LOST, "texture 0 of an OpenGL ES 1 context");
    bindings_leave(&bindings);
}

bool save_outside_es1(enum object_kind kind, GLuint name, void (*save)(GLuint name)) {
    const struct context *context = this_thread.context;
    if (!object_is_shared(kind) || gl_context_kind().profile != PROFILE_ES1)
        return false;
    gl.Finish();
    if (context->is_destroyed || (this_thread.draw && this_thread.draw->is_destroyed) ||
        !context->native.system->run_in_spare_context(save_there, &(struct saving){save, name}))
        stream_object_notice(NOTICE_CONTENTS_LOST, kind, name);
    else if (kind == OBJECT_TEXTURE)
        save_automatic_mipmaps(name);
    return true;
}
