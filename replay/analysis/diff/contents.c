#include "replay/analysis/diff/contents.h"
#include "core/api/call_size.h"
#include "core/base/hash.h"
#include "core/gl/block.h"
#include "core/gl/draw_input.h"
#include "core/gl/fixed_arrays.h"
#include "replay/player/external.h"
#include "replay/player/portability.h"
#include "replay/glsl/repair.h"
#include "replay/query/programs.h"
#include <stdio.h>

#define MAX_LEVELS 16

struct listing {
    struct player *player;
    const struct call *call;
    struct bytes *list;
    GLuint program;
    struct draw_extent extent;
    bool knows_extent;
};

static void add(const struct listing *listing, struct content content, const char *name) {
    snprintf(content.name, sizeof content.name, "%.127s", name);
    repair_restore_name(content.name);
    bytes_append(listing->list, &content, sizeof content);
}

static void add_elements(const struct listing *listing, struct content content, const char *name) {
    if (!content.memory) {
        int64_t size = buffer_size(content.host_name);
        size_t left = size > 0 && (size_t)size > content.offset ? (size_t)size - content.offset : 0,
               fitting = 0;
        if (left >= content.element_size)
            fitting = content.stride ? (left - content.element_size) / content.stride + 1 : 1;
        content.count = content.count < fitting ? content.count : fitting;
        content.object = OBJECT_BUFFER;
    }
    add(listing, content, name);
}

static void add_range(const struct listing *listing, enum content_kind kind, const char *name,
                      struct indexed_buffer range, bool is_read, bool is_written) {
    add_elements(listing,
                 (struct content){kind, .is_read = is_read, .is_written = is_written,
                                  .host_name = range.name, .offset = (size_t)range.start,
                                  .count = range.size > 0 ? (size_t)range.size : SIZE_MAX,
                                  .stride = 1, .element_size = 1},
                 name);
}

/* Finds the levels that sampling can reach. The texture is bound. */
static int read_parameters(const struct listing *listing, struct content *content, GLenum target,
                           GLuint sampler) {
    struct parameters parameters =
        parameters_get(player_set_types(listing->player), target, sampler);
    GLint filter = parameters_find(&parameters, GL_TEXTURE_MIN_FILTER),
          base = parameters_find(&parameters, GL_TEXTURE_BASE_LEVEL),
          last = parameters_find(&parameters, GL_TEXTURE_MAX_LEVEL);
    for (size_t i = 0; i < PARAMETER_ROW_COUNT; i++) {
        if (parameters.has[i])
            content->settings = hash_bytes(&parameters.values[i], sizeof(float), content->settings);
    }
    base = base < MAX_LEVELS ? base : MAX_LEVELS;
    last = last < MAX_LEVELS ? last : MAX_LEVELS;
    content->levels =
        filter != GL_NEAREST && filter != GL_LINEAR && last > base ? last - base + 1 : 1;
    return base;
}

static void add_bound_texture(const struct listing *listing, const struct sampled_texture *texture,
                              GLenum target, const char *name) {
    bool is_image = texture->type->is_image;
    GLuint stored = texture->name;
    struct content content = {CONTENT_TEXTURE,          .is_read = true,     .is_written = is_image,
                              .object = OBJECT_TEXTURE, .host_name = stored, .levels = 1,
                              .has_all_layers = true};
    if (target == GL_TEXTURE_BUFFER) {
        add_range(listing, CONTENT_BUFFER, name, texture_storage_get(target).buffer, true,
                  is_image);
        return;
    }
    int level = is_image ? texture->image.level
                         : read_parameters(listing, &content, target, texture->sampler);
    external_find_pixels(listing->player, &target, &stored);
    if (!image_describe_texture(&content.image, target, stored, level, 0))
        content.image = (struct image){0};
    add(listing, content, name);
}

static void add_sampled(const char *name, const struct sampled_texture *texture, void *listing) {
    struct bindings bindings;
    bindings_enter(&bindings);
    const struct texture_target *target = programs_bind_texture(texture);
    if (target)
        add_bound_texture(listing, texture, target->target, name);
    bindings_leave(&bindings);
}

static void add_texture(const struct program_resource *uniform, void *data) {
    const struct listing *listing = data;
    struct sampled_texture texture;
    if (programs_find_texture(listing->player, listing->program, uniform, &texture))
        add_sampled(uniform->name, &texture, data);
}

static void add_blocks(const struct listing *listing, GLenum interface, GLenum target) {
    GLint count = 0;
    gl.GetProgramInterfaceiv(listing->program, interface, GL_ACTIVE_RESOURCES, &count);
    for (GLuint i = 0; i < (GLuint)count; i++) {
        struct program_block block = program_block_get(listing->program, interface, i);
        char name[128];
        snprintf(name, sizeof name, "atomic counters %u", block.binding);
        if (interface != GL_ATOMIC_COUNTER_BUFFER)
            gl.GetProgramResourceName(listing->program, interface, i, sizeof name, NULL, name);
        struct indexed_buffer range =
            portable_program_binding(listing->player, target, block.binding);
        if (interface != GL_SHADER_STORAGE_BLOCK)
            range.size = block.size;
        add_range(listing, interface == GL_UNIFORM_BLOCK ? CONTENT_BLOCK : CONTENT_BUFFER, name,
                  range, true, interface != GL_UNIFORM_BLOCK);
    }
}

static void add_array(const struct listing *listing, GLuint index, const char *name) {
    struct vertex_stream stream = vertex_stream_get(index);
    struct vertex_attribute attribute = stream.format;
    const struct draw_extent *extent = &listing->extent;
    struct content content = {CONTENT_VERTICES,
                              .is_read = true,
                              .host_name = attribute.buffer,
                              .count = SIZE_MAX,
                              .element_size = (size_t)stream.size,
                              .type = attribute.type};
    const GLint format[] = {attribute.size, (GLint)attribute.type, attribute.is_normalized,
                            attribute.is_integer, attribute.divisor};
    content.settings = hash_bytes(format, sizeof format, 0);
    if (listing->knows_extent) {
        int64_t first = attribute.divisor ? extent->base_instance : extent->first_vertex,
                last = attribute.divisor
                           ? first + (extent->instances - 1) / (GLuint)attribute.divisor
                           : extent->last_vertex;
        content.first_element = first;
        content.count = extent->is_empty || first < 0 ? 0 : (size_t)(last - first + 1);
    }
    if (attribute.buffer) {
        content.stride = (size_t)stream.stride;
        content.offset = (size_t)stream.offset + (size_t)content.first_element * content.stride;
    } else {
        const struct bytes *array = player_client_array(listing->player, index);
        content.stride = attribute.stride > 0 ? (size_t)attribute.stride : content.element_size;
        if (array && content.count && array->size >= content.element_size &&
            content.count - 1 <= (array->size - content.element_size) / content.stride)
            content.memory = array->data;
    }
    add_elements(listing, content, name);
}

static void add_attribute(const struct program_resource *input, void *data) {
    const struct uniform_type *type = uniform_type_find(input->type);
    int columns = type ? uniform_type_columns(type) : 1;
    for (int i = 0; i < columns && input->slot + i < MAX_VERTEX_ATTRIBUTES; i++) {
        char name[128];
        snprintf(name, sizeof name, columns > 1 ? "%.100s[%d]" : "%.100s", input->name, i);
        if (gl_attribute_parameter((GLuint)(input->slot + i), GL_VERTEX_ATTRIB_ARRAY_ENABLED))
            add_array(data, (GLuint)(input->slot + i), name);
    }
}

static void add_indices(const struct listing *listing) {
    const struct call *call = listing->call;
    GLenum type = (GLenum)call_named_integer(call, "type", 0);
    int index = call_arg_index(call->info, "indices");
    size_t size = type == GL_UNSIGNED_BYTE ? 1 : type == GL_UNSIGNED_SHORT ? 2 : 4;
    struct content content = {CONTENT_VERTICES,
                              .is_read = true,
                              .count = SIZE_MAX,
                              .stride = size,
                              .element_size = size,
                              .type = type,
                              .host_name = (GLuint)gl_integer(GL_ELEMENT_ARRAY_BUFFER_BINDING)};
    if (index >= 0 && content.host_name) {
        content.offset = call->args[index].u;
        content.count = (size_t)call_named_integer(call, "count", 0);
    } else if (index >= 0 && call->sizes[index] != NO_DATA) {
        content.memory = call->args[index].p;
        content.count = call->sizes[index] / size;
    }
    if (type)
        add_elements(listing, content, "the indices");
}

/* draw_extent_of trusts the call to hold its indices. */
static bool find_extent(struct listing *listing) {
    const struct call *call = listing->call;
    int index = call_arg_index(call->info, "indices");
    if (call_arg_index(call->info, "indirect") >= 0 ||
        (index >= 0 && !call_arg_is_offset(call, index) &&
         (call->sizes[index] == NO_DATA || call->sizes[index] < call_arg_size(call, index))))
        return false;
    return draw_extent_of(call, &listing->extent);
}

static void add_vertices(struct listing *listing) {
    if (!call_reaches_bound(listing->call->info, KIND_BIT(VERTEX_ARRAY)))
        return;
    GLuint program = program_for_stage(GL_VERTEX_SHADER);
    listing->knows_extent = find_extent(listing);
    add_indices(listing);
    if (program)
        program_visit_attributes(program, add_attribute, listing);
    EACH_ARRAY (index, fixed_arrays_enabled())
        add_array(listing, index, fixed_array_name(index));
}

static void note_given(const struct block_vertex *vertex, void *arrays) {
    *(uint64_t *)arrays |= vertex->given;
}

struct gathering {
    uint64_t arrays;
    struct bytes *values;
};

static void gather_vertex(const struct block_vertex *vertex, void *data) {
    const struct gathering *gathering = data;
    EACH_ARRAY (index, gathering->arrays) {
        for (int i = 0; i < 4; i++)
            bytes_append(&gathering->values[index], &(GLfloat){(GLfloat)vertex->values[index][i]},
                         sizeof(GLfloat));
    }
}

static void add_data(const struct listing *listing, int index, const char *name) {
    const struct call *call = listing->call;
    if (call->sizes[index] != NO_DATA && call->sizes[index])
        add(listing,
            (struct content){CONTENT_BUFFER, .is_read = true, .memory = call->args[index].p,
                             .count = call->sizes[index], .stride = 1, .element_size = 1},
            name);
}

static bool sets_materials(const struct call *block) {
    struct block_reader reader;
    for (block_open(&reader, block); block_next(&reader);) {
        if (reader.gives == GIVES_MATERIAL)
            return true;
    }
    return false;
}

/* As if its vertices were in arrays, whichever calls gave them. */
static void add_block(const struct listing *listing, struct bytes *values) {
    struct gathering gathering = {0, values};
    if (!block_visit_vertices(listing->call, note_given, &gathering.arrays) ||
        sets_materials(listing->call))
        add_data(listing, call_arg_index(listing->call->info, "calls"), "the block's calls");
    /* Attribute 0 is the position. */
    gathering.arrays &= ~(uint64_t)1;
    EACH_ARRAY (index, gathering.arrays)
        bytes_resize(&values[index], 0);
    block_visit_vertices(listing->call, gather_vertex, &gathering);
    EACH_ARRAY (index, gathering.arrays) {
        const size_t size = 4 * sizeof(GLfloat);
        char name[32];
        snprintf(name, sizeof name, "attribute %u", index);
        listing->list->failed |= values[index].failed;
        add(listing,
            (struct content){CONTENT_VERTICES, .is_read = true, .memory = values[index].data,
                             .count = values[index].size / size, .stride = size,
                             .element_size = size, .type = GL_FLOAT},
            index < ARRAY_POSITION ? name : fixed_array_name(index));
    }
}

/* Those of glDrawPixels and glBitmap. */
static void add_pixels(const struct listing *listing) {
    const struct call *call = listing->call;
    int last = call->info->arg_count - 1;
    if (call->info->args[last].shape != SHAPE_PIXELS)
        return;
    if (!call_arg_is_offset(call, last))
        add_data(listing, last, "the pixels");
    else if (call_arg_size(call, last))
        add_range(listing, CONTENT_BUFFER, "the pixels",
                  (struct indexed_buffer){(GLuint)gl_integer(GL_PIXEL_UNPACK_BUFFER_BINDING),
                                          call->args[last].i, (GLint64)call_arg_size(call, last)},
                  true, false);
}

static void add_feedback(const struct listing *listing) {
    if (!gl_feedback_is_recording())
        return;
    for (GLint i = 0; i < gl_integer(GL_MAX_TRANSFORM_FEEDBACK_SEPARATE_ATTRIBS); i++) {
        struct indexed_buffer range = indexed_buffer_get(GL_TRANSFORM_FEEDBACK_BUFFER, (GLuint)i);
        char name[32];
        snprintf(name, sizeof name, "feedback %d", i);
        if (range.name)
            add_range(listing, CONTENT_BUFFER, name, range, false, true);
    }
}

static void add_programs(struct listing *listing, bool is_dispatch) {
    GLuint programs[PROGRAM_MAX_STAGES];
    int indirect = call_arg_index(listing->call->info, "indirect");
    for (int i = 0, count = programs_running(is_dispatch, programs); i < count; i++) {
        program_visit_uniforms(listing->program = programs[i], add_texture, listing);
        add_blocks(listing, GL_UNIFORM_BLOCK, GL_UNIFORM_BUFFER);
        add_blocks(listing, GL_SHADER_STORAGE_BLOCK, GL_SHADER_STORAGE_BUFFER);
        add_blocks(listing, GL_ATOMIC_COUNTER_BUFFER, GL_ATOMIC_COUNTER_BUFFER);
    }
    if (indirect < 0)
        return;
    GLenum binding =
        is_dispatch ? GL_DISPATCH_INDIRECT_BUFFER_BINDING : GL_DRAW_INDIRECT_BUFFER_BINDING;
    int words = is_dispatch ? 3 : call_arg_index(listing->call->info, "type") < 0 ? 4 : 5;
    add_range(listing, CONTENT_BUFFER, "the indirect command",
              (struct indexed_buffer){(GLuint)gl_integer(binding), listing->call->args[indirect].i,
                                      (GLint64)words * 4},
              true, false);
}

static bool list_contents(struct side *side, int32_t draw, bool is_before, struct bytes *list) {
    struct listing listing = {side->player, &side->decoded.call, .list = list};
    bytes_resize(list, 0);
    if (!(is_before ? side_seek_before : side_seek_after)(side, draw) ||
        !capture_decode(side->capture, side_call(side, draw), CALL_MAX_DATA, &side->decoded))
        return false;
    uint32_t flags = listing.call->info->flags;
    if (flags & (CALL_DRAW | CALL_DISPATCH))
        add_programs(&listing, flags & CALL_DISPATCH);
    if (flags & (CALL_DRAW | CALL_RASTER))
        programs_visit_fixed_textures(add_sampled, &listing);
    if (flags & CALL_DRAW && is_before)
        add_vertices(&listing);
    if (listing.call->info->id == CALL_glBeginEnd && is_before)
        add_block(&listing, side->block_values);
    if (flags & CALL_RASTER && is_before)
        add_pixels(&listing);
    if (flags & CALL_DRAW)
        add_feedback(&listing);
    if (!(flags & CALL_DISPATCH))
        contents_add_targets(side->player, listing.call, list);
    gl_take_error();
    side->diff->has_failed |= list->failed;
    return true;
}

bool contents_before(struct side *side, int32_t draw, struct bytes *list) {
    return list_contents(side, draw, true, list);
}

void contents_after(struct side *side, int32_t draw, struct bytes *list) {
    list_contents(side, draw, false, list);
}

const struct content *contents_find(const struct bytes *list, const struct content *like) {
    EACH_OF (const struct content, content, *list) {
        if (content->kind == like->kind && strcmp(content->name, like->name) == 0)
            return content;
    }
    return NULL;
}
