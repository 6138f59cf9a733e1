/* Tells which bytes of which buffers a call can read or write. */
#include "core/api/upload.h"
#include "core/gl/draw_input.h"
#include "core/gl/texture_state.h"
#include "core/gl/uses.h"
#include "interposer/save/buffer_copies.h"
#include "interposer/save/maps.h"
#include "interposer/save/objects.h"
#include "interposer/save/program_reaches.h"

/* Hashing this many bytes takes about as long as looking at one index. */
#define BYTES_PER_INDEX 16
#define MAX_ROW_GAP 256

static GLuint bound_to(GLenum target) {
    return (GLuint)gl_integer(gl_buffer_binding(target));
}

static void reach_range(struct indexed_buffer range, int64_t most, bool is_written) {
    maps_reach(range.name, range.start, range.size && range.size < most ? range.size : most,
               is_written);
}

/* NULL if they cannot be read. */
static const void *read_bound(GLenum target, int64_t offset, int64_t size) {
    GLuint buffer = bound_to(target);
    const void *mapped = maps_peek(buffer, offset, size);
    return mapped ? mapped : buffer_copies_read(target, offset, size);
}

/* The enabled arrays that lie in persistent maps. */
struct arrays {
    struct vertex_stream streams[VERTEX_ARRAY_COUNT];
    int count;
    int64_t vertex_bytes; /* the most that those with no divisor could read */
};

static bool find_arrays(struct arrays *arrays) {
    uint64_t enabled = vertex_enabled_attributes();
    arrays->count = 0;
    arrays->vertex_bytes = 0;
    gl_take_error();
    EACH_ARRAY (index, enabled) {
        if (index < ARRAY_POSITION &&
            !maps_bytes_from(
                (GLuint)gl_attribute_parameter(index, GL_VERTEX_ATTRIB_ARRAY_BUFFER_BINDING), 0))
            continue;
        const struct vertex_stream *stream = &arrays->streams[arrays->count];
        arrays->streams[arrays->count++] = vertex_stream_get(index);
        if (!stream->format.divisor)
            arrays->vertex_bytes += maps_bytes_from(stream->format.buffer, stream->offset);
    }
    return !gl_take_error();
}

/* Those of no known count reach from `first` to the end. */
static void reach_elements(const struct vertex_stream *stream, int64_t first, int64_t count) {
    if (first < 0 || !stream->stride)
        first = 0;
    maps_reach(stream->format.buffer, stream->offset + first * stream->stride,
               !stream->stride ? stream->size
               : count < 0     ? TO_THE_END
                               : (count - 1) * stream->stride + stream->size,
               false);
}

static void reach_whole_arrays(const struct arrays *arrays) {
    for (int i = 0; i < arrays->count; i++)
        reach_elements(&arrays->streams[i], 0, -1);
}

/* `client_indices` says that a pointer to indices can be followed. */
static void reach_command(const struct arrays *arrays, const struct draw_command *command,
                          bool client_indices) {
    int64_t first = command->first, count = command->count;
    int64_t index_bytes = command->count * (int64_t)index_type_size(command->index_type);
    if (command->count <= 0 || command->instances <= 0 || (command->index_type && !index_bytes))
        return;
    if (command->index_type) {
        maps_reach(command->index_buffer, command->indices.i, index_bytes, false);
        const void *indices = arrays->vertex_bytes <= BYTES_PER_INDEX * command->count ? NULL
                              : command->index_buffer ? read_bound(GL_ELEMENT_ARRAY_BUFFER,
                                                                   command->indices.i, index_bytes)
                              : client_indices        ? command->indices.p
                                                      : NULL;
        struct draw_extent extent = {0};
        if (indices)
            draw_extent_scan(indices, (size_t)command->count, command->index_type, &extent);
        if (extent.is_empty)
            return;
        first = indices ? extent.first_vertex + command->base_vertex : 0;
        count = indices ? extent.last_vertex - extent.first_vertex + 1 : -1;
    }
    for (const struct vertex_stream *stream = arrays->streams;
         stream < arrays->streams + arrays->count; stream++) {
        if (stream->format.divisor)
            reach_elements(stream, command->base_instance,
                           (command->instances - 1) / (GLuint)stream->format.divisor + 1);
        else
            reach_elements(stream, first, count);
    }
}

/* False if there is no telling what it reads. */
static bool reach_draw(const struct arrays *arrays, const struct call *draw, bool is_of_multi) {
    struct draw_command command;
    int indirect = call_arg_index(draw->info, "indirect");
    if (indirect < 0) {
        draw_command_read(draw, &command);
        reach_command(arrays, &command, !is_of_multi);
        return true;
    }
    int64_t offset = draw->args[indirect].i,
            size = call_arg_index(draw->info, "type") < 0 ? 16 : 20;
    maps_reach(bound_to(GL_DRAW_INDIRECT_BUFFER), offset, size, false);
    if (!arrays->count && !maps_bytes_from(bound_to(GL_ELEMENT_ARRAY_BUFFER), 0))
        return !is_of_multi || offset < buffer_size(bound_to(GL_DRAW_INDIRECT_BUFFER));
    if (!draw_command_read_from(draw, read_bound(GL_DRAW_INDIRECT_BUFFER, offset, size), &command))
        return false;
    reach_command(arrays, &command, false);
    return true;
}

static bool reach_multi_draw(const struct arrays *arrays, const struct call *multi) {
    struct call draw;
    GLuint most = UINT32_MAX;
    /* GL has not looked at the arguments yet. */
    for (int i = 0; i < multi->info->arg_count; i++) {
        bool is_array = multi->info->args[i].shape == SHAPE_ARRAY ||
                        strcmp(multi->info->args[i].name, "indices") == 0;
        if (is_array && !multi->args[i].p)
            return true;
    }
    const void *count = call_arg_index(multi->info, "maxdrawcount") < 0
                            ? NULL
                            : read_bound(GL_PARAMETER_BUFFER,
                                         call_named_integer(multi, "drawcount", 0), sizeof most);
    if (count)
        memcpy(&most, count, sizeof most);
    for (GLuint i = 0; i < most && draw_split_multi(multi, i, &draw); i++) {
        if (!reach_draw(arrays, &draw, true))
            return false;
    }
    return true;
}

static void reach_vertices(const struct call *call) {
    struct arrays arrays;
    if (!find_arrays(&arrays)) {
        maps_reach_all();
    } else if (call_arg_index(call->info, "id") >= 0) {
        /* Feedback gives the count. */
        reach_whole_arrays(&arrays);
    } else if (!(call->info->flags & CALL_MULTI_DRAW ? reach_multi_draw(&arrays, call)
                                                     : reach_draw(&arrays, call, false))) {
        reach_whole_arrays(&arrays);
        if (call_arg_index(call->info, "type") >= 0)
            maps_reach(bound_to(GL_ELEMENT_ARRAY_BUFFER), 0, TO_THE_END, false);
    }
}

static void reach_texels(GLuint program, struct texture_uniform uniform) {
    struct sampled_texture texture = sampled_texture_get(program, uniform.location, uniform.type);
    GLenum active = (GLenum)gl_integer(GL_ACTIVE_TEXTURE);
    struct indexed_buffer range = {0};
    struct bindings bindings;
    if (!texture.name || !uniform.type->is_image) {
        gl.ActiveTexture(GL_TEXTURE0 + texture.unit);
        range = texture_storage_get(GL_TEXTURE_BUFFER).buffer;
        gl.ActiveTexture(active);
    } else if (gl.IsTexture(texture.name)) {
        bindings_enter(&bindings);
        gl.BindTexture(GL_TEXTURE_BUFFER, texture.name);
        range = texture_storage_get(GL_TEXTURE_BUFFER).buffer;
        bindings_leave(&bindings);
    } else {
        maps_reach_all();
    }
    reach_range(range, TO_THE_END, uniform.type->is_image && texture.image.access != GL_READ_ONLY);
}

static void reach_program(GLuint program) {
    static const GLenum interfaces[BLOCK_KIND_COUNT][2] = {
        {GL_UNIFORM_BLOCK, GL_UNIFORM_BUFFER},
        {GL_SHADER_STORAGE_BLOCK, GL_SHADER_STORAGE_BUFFER},
        {GL_ATOMIC_COUNTER_BUFFER, GL_ATOMIC_COUNTER_BUFFER}};
    const struct program_reach *reach = program_reach_get(program);
    if (!reach) {
        maps_reach_all();
        return;
    }
    for (int kind = 0; kind < BLOCK_KIND_COUNT; kind++) {
        for (GLuint i = 0; i < (GLuint)reach->block_counts[kind]; i++) {
            struct program_block block = program_block_get(program, interfaces[kind][0], i);
            bool is_read_only = kind == BLOCK_UNIFORM || (kind == BLOCK_STORAGE && i < 64 &&
                                                          reach->read_only_blocks >> i & 1);
            /* A storage block can end in an array of any length. */
            reach_range(indexed_buffer_get(interfaces[kind][1], block.binding),
                        kind == BLOCK_STORAGE || block.size <= 0 ? TO_THE_END : block.size,
                        !is_read_only);
        }
    }
    for (size_t i = 0; i < reach->texture_count; i++) {
        if (reach->textures[i].type->texture_target == GL_TEXTURE_BUFFER)
            reach_texels(program, reach->textures[i]);
    }
}

static void reach_programs(bool is_dispatch) {
    GLuint programs[PROGRAM_MAX_STAGES];
    for (int i = 0, count = programs_running(is_dispatch, programs); i < count; i++)
        reach_program(programs[i]);
}

static void reach_outputs(void) {
    GLint count =
        gl_feedback_is_recording() ? gl_integer(GL_MAX_TRANSFORM_FEEDBACK_SEPARATE_ATTRIBS) : 0;
    for (GLuint i = 0; i < (GLuint)count; i++)
        reach_range(indexed_buffer_get(GL_TRANSFORM_FEEDBACK_BUFFER, i), TO_THE_END, true);
}

static void reach_unpacked(GLuint buffer, const struct call *call) {
    int last = call->info->arg_count - 1;
    int64_t offset = call->args[last].i;
    struct pixel_layout layout =
        upload_argument(call->info) == last ? upload_layout(call, last) : (struct pixel_layout){0};
    /* GL refuses one that reaches past the buffer. */
    if (offset < 0 || (layout.total && offset + (int64_t)layout.total > buffer_size(buffer)))
        return;
    if (layout.row_stride <= layout.row_size + MAX_ROW_GAP && layout.images <= 1) {
        maps_reach_picture(buffer, offset + (int64_t)layout.first,
                           (int64_t)(call_arg_size(call, last) - layout.first));
        return;
    }
    for (size_t image = 0; image < layout.images; image++) {
        int64_t start = offset + (int64_t)(layout.first + image * layout.image_stride);
        bool is_dense = layout.row_stride <= layout.row_size + MAX_ROW_GAP;
        size_t size =
            is_dense ? (layout.rows - 1) * layout.row_stride + layout.row_size : layout.row_size;
        for (size_t row = 0; row < (is_dense ? 1 : layout.rows); row++)
            maps_reach(buffer, start + (int64_t)(row * layout.row_stride), (int64_t)size, false);
    }
}

static void reach_contents(const struct effect *effect) {
    const struct call *call = effect->call;
    GLuint buffer = uses_name(effect->owner);
    GLenum target = effect->owner.target;
    int last = call->info->arg_count - 1;
    enum arg_shape shape = call->info->args[last].shape;
    if (!maps_bytes_from(buffer, 0))
        return;
    if (call->info->flags & CALL_DISPATCH) {
        maps_reach(buffer, call->args[0].i, 3 * sizeof(GLuint), false);
    } else if (target == GL_PIXEL_UNPACK_BUFFER &&
               (shape == SHAPE_PIXELS || shape == SHAPE_UNPACK_BYTES)) {
        reach_unpacked(buffer, call);
    } else if (shape == SHAPE_PACK_POINTER) {
        /* Only glReadPixels has its size in its arguments. */
        maps_reach(buffer, call->args[last].i,
                   call->info->flags & CALL_USES_FRAMEBUFFER ? (int64_t)call_arg_size(call, last)
                                                             : TO_THE_END,
                   true);
    } else if (effect->verb == VERB_READS) {
        maps_reach(buffer, call_named_integer(call, "readOffset", 0),
                   call_named_integer(call, "size", TO_THE_END), false);
    } else if (effect->index == EVERY_INDEX) {
        maps_reach(buffer, 0, TO_THE_END, true);
    } else {
        maps_reach(buffer, (int64_t)effect->index, (int64_t)effect->count, true);
    }
}

void maps_reach_for(const struct call *call) {
    bool is_draw = call->info->flags & (CALL_DRAW | CALL_MULTI_DRAW);
    if (this_thread.context->is_old) {
        maps_reach_all();
        return;
    }
    quiet_begin();
    EACH_EFFECT (effect, call) {
        if (effect.piece == PIECE_VERTICES)
            reach_vertices(call);
        else if (effect.piece == PIECE_RESOURCES)
            reach_programs(call->info->flags & CALL_DISPATCH);
        else if (effect.piece == PIECE_OUTPUTS)
            reach_outputs();
        else if (effect.piece == PIECE_CONTENTS && effect.owner.kind == OBJECT_BUFFER && !is_draw)
            reach_contents(&effect);
    }
    quiet_end();
}
