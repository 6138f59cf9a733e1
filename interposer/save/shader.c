/* Saves shaders, and the strings that they include. */
#include "core/format/record.h"
#include "interposer/save/objects.h"
#include "interposer/track/named_strings.h"
#include "interposer/track/programs.h"
#include <string.h>

#define MAX_INCLUDE_PATHS 256

/* Gives replay the strings as they were after `count` changes. */
static void emit_strings(uint32_t count) {
    struct string_changes *changes = named_strings_changes();
    if (!changes)
        return;
    uint32_t had = changes->saved_epoch == session.epoch ? changes->saved_count : 0,
             end = had > count ? had : count;
    for (uint32_t i = had < count ? had : count; i < end; i++) {
        const struct named_string *change = ARRAY_OF(struct named_string *, changes->list)[i];
        if (named_strings_find(change, end) != change)
            continue;
        const struct named_string *wanted = named_strings_find(change, count),
                                  *old = named_strings_find(change, had);
        if (wanted && !wanted->is_deleted)
            emit_glNamedStringARB(GL_SHADER_INCLUDE_ARB, wanted->name_size, wanted->data,
                                  wanted->text_size, wanted->data + wanted->name_size);
        else if (old && !old->is_deleted)
            emit_glDeleteNamedStringARB(old->name_size, old->data);
    }
    changes->saved_epoch = session.epoch;
    changes->saved_count = count;
}

void save_named_strings(void) {
    emit_strings(named_strings_count());
}

static void emit_text(GLuint shader, const struct source *source) {
    const char *text = source->text;
    emit_glShaderSource(shader, 1, &text, (GLint[]){source->size});
}

static void emit_spirv(GLuint shader, const struct source *source) {
    const GLuint *constants = (const GLuint *)(source->text + source->size);
    GLuint count = source->constant_count;
    emit_glShaderBinary(1, &shader, GL_SHADER_BINARY_FORMAT_SPIR_V, source->text, source->size);
    if (source->tail_size)
        emit_glSpecializeShader(shader, (const char *)(constants + 2 * (size_t)count), count,
                                constants, constants + count);
}

static void emit_compile_with_paths(GLuint shader, const struct source *source) {
    const uint8_t *tail = (const uint8_t *)source->text + source->size + 1;
    struct cursor joined = {tail, tail + source->tail_size, false};
    const char *paths[MAX_INCLUDE_PATHS];
    GLsizei count = 0;
    while (count < MAX_INCLUDE_PATHS && (paths[count] = record_next_string(&joined, &(GLint){0})))
        count++;
    emit_glCompileShaderIncludeARB(shader, count, paths, NULL);
}

void save_compile(GLuint shader, const struct source *source) {
    if (source->is_spirv) {
        emit_spirv(shader, source);
        return;
    }
    emit_text(shader, source);
    if (source->string_count)
        emit_strings(source->string_count);
    if (source->tail_size)
        emit_compile_with_paths(shader, source);
    else
        emit_glCompileShader(shader);
    save_named_strings();
}

void save_shader(GLuint name) {
    struct bindings bindings;
    const struct source *compiled = map_get_pointer(&this_thread.context->group->shaders, name);
    struct source *current = source_create(name);
    save_begin(&bindings, OBJECT_SHADER, name);
    emit_glCreateShader((GLenum)gl_shader_parameter(name, GL_SHADER_TYPE), name);
    if (compiled)
        save_compile(name, compiled);
    if (current && (!compiled || strcmp(compiled->text, current->text) != 0))
        emit_text(name, current);
    source_release(current);
    save_label(OBJECT_SHADER, name);
    save_end(&bindings);
}
