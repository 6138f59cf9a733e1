/* Overrides uniforms, and the members of uniform blocks. */
#include "core/base/text.h"
#include "replay/glsl/repair.h"
#include "replay/player/buffer_write.h"
#include "replay/player/names.h"
#include "replay/player/overrides/setting.h"
#include "replay/player/portability.h"
#include <stdio.h>

bool setting_find_uniform(const struct setting *setting, const char *name, size_t length,
                          struct uniform *uniform) {
    const struct linked_program *linked = names_linked_program(setting->player, setting->program);
    struct bytes renamed = {0};
    char *text = uniform->name;
    long element;
    GLint count = 0, size = 0;
    GLenum type = 0;
    snprintf(text, sizeof uniform->name - 16, "%.*s", (int)length, name);
    bool is_element = text[setting_split_index(text, &element)];
    text[setting_split_index(text, &element)] = '\0';
    repair_rename(linked ? linked->repair : NULL, text, &renamed);
    text_append(&renamed, is_element ? "[0]" : "");
    uniform->index = block_member_index(setting->program, GL_UNIFORM, text_of(&renamed));
    bytes_finish(&renamed);
    if (uniform->index == GL_INVALID_INDEX)
        return false;
    gl.GetActiveUniform(setting->program, uniform->index, sizeof uniform->name - 16, &size, &count,
                        &type, text);
    uniform->element = is_element ? (GLint)element : 0;
    uniform->type = uniform_type_find_even_wide(type);
    if (uniform->element && size > 3)
        snprintf(text + size - 3, 16, "[%d]", uniform->element);
    return uniform->type && uniform->element < count;
}

/* Matrices go column by column. */
static bool parse_components(struct setting *setting, const struct uniform_type *type,
                             uint64_t values[UNIFORM_MAX_WORDS / 2]) {
    size_t size = type->is_wide ? 8 : 4;
    struct words words;
    union value number;
    if (!setting_split(setting, type->components,
                       uniform_type_columns(type) > 1 ? type->components : 1, &words))
        return false;
    for (int i = 0; i < type->components; i++) {
        if (!setting_parse(setting, words.items[i], type->base, NULL, type->is_wide, &number))
            return false;
        memcpy((char *)values + (size_t)i * size, &number, size);
    }
    return true;
}

static void put_uniform(const struct undo *undo) {
    struct call call = {
        &call_table[undo->uniform.type->setter],
        .args = {{.u = undo->uniform.program}, {.i = undo->uniform.location}, {.i = 1}}};
    call.args[call.info->arg_count - 1].p = (void *)undo->uniform.values;
    setting_invoke(call);
}

static bool set_uniform(struct setting *setting, const struct uniform *uniform) {
    const struct uniform_type *type = uniform->type;
    GLint location = gl.GetUniformLocation(setting->program, uniform->name);
    struct undo undo = {put_uniform, .uniform = {setting->program, location, .type = type}};
    if (location < 0 || !uniform_type_is_settable(type) ||
        !functions_find(&call_table[type->setter]))
        return error_set(&setting->error, "this driver cannot set %s.", setting->override->name);
    program_read_uniform(setting->program, location, type, undo.uniform.values);
    if (!setting_keep_undo(setting, &undo) || !parse_components(setting, type, undo.uniform.values))
        return false;
    put_uniform(&undo);
    return setting_was_taken(setting);
}

static void put_component(const struct undo *undo) {
    GLuint previous = (GLuint)gl_integer(GL_COPY_WRITE_BUFFER_BINDING);
    gl.BindBuffer(GL_COPY_WRITE_BUFFER, undo->component.buffer);
    buffer_write_copy(undo->component.offset, &undo->component.bits, undo->component.size);
    gl.BindBuffer(GL_COPY_WRITE_BUFFER, previous);
}

static bool set_component(struct setting *setting, struct undo change) {
    GLuint previous = (GLuint)gl_integer(GL_COPY_READ_BUFFER_BINDING);
    struct undo undo = change;
    struct bytes old = {0};
    gl.BindBuffer(GL_COPY_READ_BUFFER, undo.component.buffer);
    bool was_read =
        buffer_read(GL_COPY_READ_BUFFER, undo.component.offset, undo.component.size, &old);
    gl.BindBuffer(GL_COPY_READ_BUFFER, previous);
    if (was_read)
        memcpy(&undo.component.bits, old.data, old.size);
    bytes_finish(&old);
    if (!was_read)
        return error_set(&setting->error, "the buffer that is bound for %s does not reach it.",
                         setting->override->name);
    if (!setting_keep_undo(setting, &undo))
        return false;
    put_component(&change);
    return true;
}

/* The buffer is laid out as the device had it. */
static struct block_member on_device(const struct setting *setting, struct block_member host) {
    uint64_t key = layouts_block_key(setting->program, GL_UNIFORM, (GLuint)host.block);
    const struct program_layout *layout = layouts_find(setting->player, setting->program, key);
    for (size_t i = 0; layout && i < ARRAY_COUNT(struct member_pair, layout->members); i++) {
        const struct member_pair *pair = &ARRAY_OF(struct member_pair, layout->members)[i];
        if (pair->block == key && pair->host.offset == host.offset)
            return pair->device;
    }
    return host;
}

static bool set_member(struct setting *setting, const struct uniform *uniform,
                       struct block_member member, GLuint block) {
    const struct uniform_type *type = uniform->type;
    int columns = uniform_type_columns(type), rows = type->components / columns;
    struct indexed_buffer bound = portable_program_binding(
        setting->player, GL_UNIFORM_BUFFER,
        program_block_get(setting->program, GL_UNIFORM_BLOCK, block).binding);
    struct undo change = {put_component, .component = {bound.name, .size = type->is_wide ? 8 : 4}};
    size_t size = change.component.size;
    uint64_t values[UNIFORM_MAX_WORDS / 2];
    bool is_set = parse_components(setting, type, values), is_turned;
    member = on_device(setting, member);
    is_turned = columns > 1 && member.is_row_major;
    for (int i = 0; is_set && i < type->components; i++) {
        GLint64 major = is_turned ? i % rows : i / rows, minor = is_turned ? i / rows : i % rows;
        change.component.offset = bound.start + member.offset +
                                  (GLint64)uniform->element * member.array_stride +
                                  major * member.matrix_stride + minor * (GLint64)size;
        memcpy(&change.component.bits, (char *)values + (size_t)i * size, size);
        is_set = set_component(setting, change);
    }
    return is_set;
}

/* A member may have its block in front: Lights.color, or Lights[1].color in an array of blocks. */
static bool find_in_block(const struct setting *setting, struct uniform *uniform, GLuint *block) {
    const char *name = setting->override->name, *dot = strchr(name, '.');
    char text[PROGRAM_NAME_MAX];
    if (!dot)
        return false;
    snprintf(text, sizeof text, "%.*s", (int)(dot - name), name);
    if ((*block = gl.GetUniformBlockIndex(setting->program, text)) == GL_INVALID_INDEX)
        return false;
    snprintf(text, sizeof text, "%.*s%s", (int)strcspn(name, "[."), name, dot);
    return setting_find_uniform(setting, text, strlen(text), uniform) ||
           setting_find_uniform(setting, dot + 1, strlen(dot + 1), uniform);
}

bool setting_apply_uniform(struct setting *setting) {
    const char *name = setting->override->name;
    struct uniform uniform;
    struct block_member member;
    char block_name[PROGRAM_NAME_MAX] = "";
    GLuint block = GL_INVALID_INDEX;
    if (!setting_find_uniform(setting, name, strlen(name), &uniform) &&
        !find_in_block(setting, &uniform, &block))
        return false;
    bool is_member =
        block_member_get(setting->program, GL_UNIFORM, uniform.index, &member, block_name);
    if (!is_member && block != GL_INVALID_INDEX)
        return false;
    block = block == GL_INVALID_INDEX ? (GLuint)member.block : block;
    if (is_member ? !set_member(setting, &uniform, member, block) : !set_uniform(setting, &uniform))
        return false;
    if (is_member)
        gl.GetActiveUniformBlockName(setting->program, block, sizeof block_name, NULL, block_name);
    repair_restore_name(block_name);
    repair_restore_name(uniform.name);
    const char *dot = strchr(uniform.name, '.');
    bool is_in_array = strchr(block_name, '[') && dot;
    setting_note_name(setting, "%s%s", is_in_array ? block_name : "",
                      is_in_array ? dot : uniform.name);
    return true;
}
