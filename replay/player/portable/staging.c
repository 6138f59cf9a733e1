#include "replay/player/portable/staging.h"
#include "core/gl/program_interface.h"
#include "replay/player/state/name_tables.h"
#include "replay/player/portable/layouts.h"
#include "replay/player/portable/offsets.h"
#include "replay/player/portable/portable.h"
#include <string.h>

struct staged_range {
    GLenum target; /* 0 for a buffer texture, whose copy lasts */
    GLuint index, copy;
    struct indexed_buffer bound, range; /* the host's binding, and the program's bytes */
    const struct program_layout *layout;
    uint64_t block;
    struct bytes before; /* if shaders may write it: the range as it was */
};

struct copy_bindings {
    GLuint read, write;
};

static struct copy_bindings bind_for_copy(GLuint from, GLuint to) {
    struct copy_bindings saved = {(GLuint)gl_integer(GL_COPY_READ_BUFFER_BINDING),
                                  (GLuint)gl_integer(GL_COPY_WRITE_BUFFER_BINDING)};
    gl.MemoryBarrier(GL_BUFFER_UPDATE_BARRIER_BIT);
    gl_take_error();
    gl.BindBuffer(GL_COPY_READ_BUFFER, from);
    gl.BindBuffer(GL_COPY_WRITE_BUFFER, to);
    return saved;
}

static bool end_copy(struct copy_bindings saved) {
    gl.BindBuffer(GL_COPY_READ_BUFFER, saved.read);
    gl.BindBuffer(GL_COPY_WRITE_BUFFER, saved.write);
    return !gl_take_error();
}

/* How much of the range the bound source has: a binding may reach past a buffer's end. */
static GLint64 available(GLint64 offset, GLint64 size) {
    GLint64 left = gl_buffer_parameter(GL_COPY_READ_BUFFER, GL_BUFFER_SIZE) - offset;
    return left < 0 ? 0 : size && size < left ? size : left;
}

bool staging_copy_range(GLuint buffer, GLint64 offset, GLint64 size, GLuint *copy) {
    bool is_new = !*copy;
    if (is_new)
        gl.GenBuffers(1, copy);
    struct copy_bindings saved = bind_for_copy(buffer, *copy);
    size = available(offset, size);
    if (is_new)
        gl.BufferData(GL_COPY_WRITE_BUFFER, size, NULL, GL_DYNAMIC_COPY);
    gl.CopyBufferSubData(GL_COPY_READ_BUFFER, GL_COPY_WRITE_BUFFER, offset, 0, size);
    return end_copy(saved);
}

static bool read_range(struct indexed_buffer range, struct bytes *data) {
    struct copy_bindings saved = bind_for_copy(range.name, 0);
    bool was_read = buffer_read(GL_COPY_READ_BUFFER, range.start,
                                (size_t)available(range.start, range.size), data);
    return end_copy(saved) && was_read;
}

/* Makes a buffer of `data`, and copies it into `range` if that names one. */
static bool write_range(const struct bytes *data, GLuint *made, struct indexed_buffer range) {
    gl.GenBuffers(1, made);
    struct copy_bindings saved = bind_for_copy(*made, range.name);
    gl.BufferData(GL_COPY_READ_BUFFER, (GLsizeiptr)data->size, data->data, GL_DYNAMIC_COPY);
    if (range.name)
        gl.CopyBufferSubData(GL_COPY_READ_BUFFER, GL_COPY_WRITE_BUFFER, 0, range.start,
                             (GLsizeiptr)data->size);
    return end_copy(saved);
}

static void report(struct player *player, GLuint buffer) {
    player_notice(player, NOTICE_NOT_RESTORED, "the offset or the layout of buffer %u",
                  names_in_capture(player, OBJECT_BUFFER, buffer));
}

static bool fill_block(struct staged_range *staged, GLint block_size) {
    struct indexed_buffer range = staged->range;
    struct bytes contents = {0};
    if (staged->target == GL_SHADER_STORAGE_BUFFER && !read_range(range, &staged->before))
        return false;
    if (!staged->layout)
        return staging_copy_range(range.name, range.start, range.size, &staged->copy);
    if (staged->target == GL_UNIFORM_BUFFER &&
        (!range.size || range.size > LAYOUTS_MAX_UNIFORM_BYTES))
        range.size = LAYOUTS_MAX_UNIFORM_BYTES;
    bool was_filled = read_range(range, &contents) &&
                      layouts_to_host(staged->layout, staged->block, block_size, &contents) &&
                      write_range(&contents, &staged->copy, (struct indexed_buffer){0});
    bytes_finish(&contents);
    return was_filled;
}

static void stage_block(struct player *player, GLuint program, GLenum target, GLuint block) {
    bool is_uniform = target == GL_UNIFORM_BUFFER;
    struct program_block declared =
        program_block_get(program, is_uniform ? GL_UNIFORM_BLOCK : GL_SHADER_STORAGE_BLOCK, block);
    struct staged_range staged = {
        target, declared.binding,
        .block = layouts_block_key(program, is_uniform ? GL_UNIFORM : GL_BUFFER_VARIABLE, block)};
    staged.layout = layouts_find(player, program, staged.block);
    for (size_t i = 0; i < ARRAY_COUNT(struct staged_range, player->portable.staged); i++) {
        const struct staged_range *other =
            &ARRAY_OF(struct staged_range, player->portable.staged)[i];
        if (other->target != target || other->index != staged.index)
            continue;
        /* One binding cannot have two layouts. */
        if (other->block != staged.block && (other->layout || staged.layout))
            report(player, other->range.name);
        return;
    }
    if (!staged.layout && !offsets_remainder(player, target, staged.index))
        return;
    staged.bound = indexed_buffer_get(target, staged.index);
    staged.range = portable_program_binding(player, target, staged.index);
    if (!staged.range.name)
        return;
    if (!gl.IsBuffer(staged.range.name) || !fill_block(&staged, declared.size)) {
        report(player, staged.range.name);
        bytes_finish(&staged.before);
    }
    indexed_buffer_bind_alone(target, staged.index, (struct indexed_buffer){.name = staged.copy});
    bytes_append(&player->portable.staged, &staged, sizeof staged);
}

static void stage_textures(struct player *player, const struct call *call) {
    uses_collect(call, &player->portable.uses);
    for (size_t i = 0; i < ARRAY_COUNT(struct use, player->portable.uses); i++) {
        const struct use *use = &ARRAY_OF(struct use, player->portable.uses)[i];
        struct moved_texture_buffer *moved =
            map_get_pointer(&player->context->group->portable.texture_buffers, use->name);
        if (use->kind != OBJECT_TEXTURE || !moved || !moved->buffer)
            continue;
        struct staged_range staged = {.copy = moved->copy,
                                      .range = {moved->buffer, moved->offset, moved->size}};
        if (!staging_copy_range(moved->buffer, moved->offset, moved->size, &moved->copy))
            report(player, moved->buffer);
        else if (use->role == USE_IMAGE && read_range(staged.range, &staged.before))
            bytes_append(&player->portable.staged, &staged, sizeof staged);
    }
}

static bool has_other_layout(const struct player *player, GLuint program) {
    const struct program_layout *layout =
        map_get_pointer(&player->context->group->portable.layouts, program);
    return layout && layout->differing.count;
}

void staging_begin(struct player *player, const struct call *call) {
    const struct portable_group *group = &player->context->group->portable;
    bool has_remainders = player->context->portable.remainders.count;
    GLuint programs[PORTABLE_MAX_PROGRAMS];
    if (group->texture_buffers.count)
        stage_textures(player, call);
    if (!has_remainders && !group->layouts.count)
        return;
    for (int i = 0, count = portable_programs(call->info->flags & CALL_DISPATCH, programs);
         i < count; i++) {
        if (!has_remainders && !has_other_layout(player, programs[i]))
            continue;
        GLint uniform = gl_program_parameter(programs[i], GL_ACTIVE_UNIFORM_BLOCKS), storage = 0;
        gl.GetProgramInterfaceiv(programs[i], GL_SHADER_STORAGE_BLOCK, GL_ACTIVE_RESOURCES,
                                 &storage);
        for (GLint block = 0; block < uniform; block++)
            stage_block(player, programs[i], GL_UNIFORM_BUFFER, (GLuint)block);
        for (GLint block = 0; block < storage; block++)
            stage_block(player, programs[i], GL_SHADER_STORAGE_BUFFER, (GLuint)block);
    }
    gl_take_error();
}

/* Only the bytes that changed go back, since another binding may have written the others. */
static bool merge(const struct staged_range *staged, const struct bytes *after) {
    struct bytes current = {0};
    GLuint made = 0;
    bool was_merged = read_range(staged->range, &current) && current.size == after->size;
    for (size_t i = 0; was_merged && i < after->size; i++) {
        if (after->data[i] != staged->before.data[i])
            current.data[i] = after->data[i];
    }
    was_merged = was_merged && write_range(&current, &made, staged->range);
    gl.DeleteBuffers(1, &made);
    bytes_finish(&current);
    return was_merged;
}

static bool carry_back(const struct staged_range *staged) {
    struct bytes host = {0}, converted = {0};
    const struct bytes *after = staged->layout ? &converted : &host;
    bool is_sound = read_range((struct indexed_buffer){.name = staged->copy}, &host);
    if (is_sound && staged->layout) {
        bytes_append(&converted, staged->before.data, staged->before.size);
        is_sound = layouts_convert(staged->layout, staged->block, &converted, &host, false);
    }
    is_sound = is_sound && after->size == staged->before.size &&
               (memcmp(after->data, staged->before.data, after->size) == 0 || merge(staged, after));
    bytes_finish(&host);
    bytes_finish(&converted);
    return is_sound;
}

void staging_end(struct player *player) {
    for (size_t i = 0; i < ARRAY_COUNT(struct staged_range, player->portable.staged); i++) {
        struct staged_range *staged = &ARRAY_OF(struct staged_range, player->portable.staged)[i];
        if (staged->before.size && !carry_back(staged))
            report(player, staged->range.name);
        bytes_finish(&staged->before);
        if (!staged->target)
            continue;
        /* Binding the name of a deleted buffer would make a new one. */
        indexed_buffer_bind_alone(staged->target, staged->index,
                                  gl.IsBuffer(staged->bound.name) ? staged->bound
                                                                  : (struct indexed_buffer){0});
        gl.DeleteBuffers(1, &staged->copy);
    }
    player->portable.staged.size = 0;
}
