/* The other ways in which desktop OpenGL makes a shader: with paths to include from, and from
 * SPIR-V. */
#include "core/format/record.h"
#include "interposer/track/programs.h"
#include <string.h>

/* A copy with one user and a tail, which starts `gap` bytes after the text. */
static struct source *with_tail(const struct source *model, size_t gap, const struct bytes *tail) {
    struct source *source =
        model && !tail->failed
            ? tracker_allocate(sizeof *source + (size_t)model->size + 1 + tail->size)
            : NULL;
    if (!source)
        return NULL;
    *source = (struct source){.users = 1,
                              .stage = model->stage,
                              .is_spirv = model->is_spirv,
                              .size = model->size,
                              .tail_size = (uint32_t)tail->size};
    memcpy(source->text, model->text, (size_t)model->size);
    if (tail->size)
        memcpy(source->text + model->size + gap, tail->data, tail->size);
    return source;
}

static void after_compile_with_paths(struct call *call) {
    struct source *plain = source_create((GLuint)call->args[0].u);
    struct bytes paths = {0};
    record_join_strings(&paths, call, 2);
    source_keep_for(call->args[0].u, with_tail(plain, 1, &paths));
    source_release(plain);
    bytes_finish(&paths);
}

static void after_shader_binary(struct call *call) {
    const GLuint *shaders = call->args[1].p;
    size_t size = (size_t)call->args[4].i;
    for (int64_t i = 0; call->args[2].u == GL_SHADER_BINARY_FORMAT_SPIR_V && i < call->args[0].i;
         i++) {
        struct source *source = tracker_allocate(sizeof *source + size + 1);
        if (!source)
            return;
        *source = (struct source){.users = 1,
                                  .stage = (GLenum)gl_shader_parameter(shaders[i], GL_SHADER_TYPE),
                                  .is_spirv = true,
                                  .size = (GLint)size};
        memcpy(source->text, call->args[3].p, size);
        source_keep_for(shaders[i], source);
    }
}

static void after_specialize(struct call *call) {
    const union value *args = call->args;
    struct bytes tail = {0};
    bytes_append(&tail, args[3].p, args[2].u * sizeof(GLuint));
    bytes_append(&tail, args[4].p, args[2].u * sizeof(GLuint));
    bytes_append(&tail, args[1].p, strlen(args[1].p) + 1);
    struct source *source =
        with_tail(map_get_pointer(&this_thread.context->group->shaders, args[0].u), 0, &tail);
    if (source)
        source->constant_count = (uint32_t)args[2].u;
    source_keep_for(args[0].u, source);
    bytes_finish(&tail);
}

const struct hook desktop_shader_hooks[] = {
    {CALL_glCompileShaderIncludeARB, .after = after_compile_with_paths, .needs_success = true},
    {CALL_glShaderBinary, .after = after_shader_binary, .needs_success = true},
    {CALL_glSpecializeShader, .after = after_specialize, .needs_success = true},
    {0},
};
