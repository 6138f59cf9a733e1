#include "replay/analysis/diff/contents.h"
#include "core/api/call_size.h"
#include "core/base/hash.h"
#include "core/gl/program_interface.h"
#include "core/gl/state_table.h"
#include "replay/player/external.h"
#include "replay/player/portability.h"
#include "replay/glsl/repair.h"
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

/* The bytes from `offset` on that a buffer really has. */
static size_t bytes_left(GLuint buffer, size_t offset) {
    GLuint previous = (GLuint)gl_integer(GL_COPY_READ_BUFFER_BINDING);
    if (!gl.IsBuffer(buffer))
        return 0;
    gl.BindBuffer(GL_COPY_READ_BUFFER, buffer);
    size_t size = (size_t)gl_buffer_parameter(GL_COPY_READ_BUFFER, GL_BUFFER_SIZE);
    gl.BindBuffer(GL_COPY_READ_BUFFER, previous);
    return size > offset ? size - offset : 0;
}

static void add_elements(const struct listing *listing, struct content content, const char *name) {
    if (!content.memory) {
        size_t left = bytes_left(content.host_name, content.offset), fitting = 0;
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
static int read_parameters(struct content *content, GLenum target, GLuint sampler) {
    int base = 0, last = MAX_LEVELS;
    bool has_mipmaps = true;
    for (size_t i = 0; i < PARAMETER_ROW_COUNT; i++) {
        const struct parameter_row *row = &parameter_rows[i];
        union value value = {0};
        if (!parameter_read(row, target, row->is_sampler_state ? sampler : 0, &value))
            continue;
        content->settings = hash_bytes(&value, sizeof(float), content->settings);
        if (row->pname == GL_TEXTURE_MIN_FILTER)
            has_mipmaps = value.u != GL_NEAREST && value.u != GL_LINEAR;
        else if (row->pname == GL_TEXTURE_BASE_LEVEL)
            base = value.i < MAX_LEVELS ? (int)value.i : MAX_LEVELS;
        else if (row->pname == GL_TEXTURE_MAX_LEVEL && value.i < last)
            last = (int)value.i;
    }
    content->levels = has_mipmaps && last > base ? last - base + 1 : 1;
    return base;
}

static void add_bound_texture(const struct listing *listing, struct content content, GLenum target,
                              GLuint sampler, GLuint unit, const char *name) {
    GLuint stored = content.host_name;
    if (target == GL_TEXTURE_BUFFER) {
        add_range(listing, CONTENT_BUFFER, name,
                  (struct indexed_buffer){
                      (GLuint)gl_level_parameter(target, 0, GL_TEXTURE_BUFFER_DATA_STORE_BINDING),
                      gl_level_parameter(target, 0, GL_TEXTURE_BUFFER_OFFSET),
                      gl_level_parameter(target, 0, GL_TEXTURE_BUFFER_SIZE)},
                  true, content.is_written);
        return;
    }
    int level = content.is_written ? gl_indexed_integer(GL_IMAGE_BINDING_LEVEL, unit)
                                   : read_parameters(&content, target, sampler);
    external_find_pixels(listing->player, &target, &stored);
    if (!image_describe_texture(&content.image, target, stored, level, 0))
        content.image = (struct image){0};
    add(listing, content, name);
}

static void add_texture(const struct program_resource *uniform, void *data) {
    const struct listing *listing = data;
    const struct uniform_type *type = uniform_type_find(uniform->type);
    struct bindings bindings;
    GLuint unit = 0;
    if (!type || !type->texture_target)
        return;
    if (external_is_rewritten(listing->player, listing->program, uniform))
        type = uniform_type_find(GL_SAMPLER_EXTERNAL_OES);
    const struct texture_target *target = texture_target_find(type->texture_target);
    program_read_uniform(listing->program, uniform->slot, type, &unit);
    GLenum active = (GLenum)gl_integer(GL_ACTIVE_TEXTURE);
    gl.ActiveTexture(GL_TEXTURE0 + unit);
    GLuint sampler = (GLuint)gl_integer(GL_SAMPLER_BINDING),
           name = type->is_image ? (GLuint)gl_indexed_integer(GL_IMAGE_BINDING_NAME, unit)
                  : target->target == GL_TEXTURE_EXTERNAL_OES
                      ? external_bound(listing->player, unit)
                      : (GLuint)gl_integer(target->binding);
    gl.ActiveTexture(active);
    struct content content = {
        CONTENT_TEXTURE,   .is_read = true, .is_written = type->is_image, .object = OBJECT_TEXTURE,
        .host_name = name, .levels = 1,     .has_all_layers = true};
    bindings_enter(&bindings);
    if (name)
        target = texture_bind(name);
    else
        gl.BindTexture(target->target, 0);
    if (target)
        add_bound_texture(listing, content, target->target, sampler, unit, uniform->name);
    bindings_leave(&bindings);
}

static void add_blocks(const struct listing *listing, GLenum interface, GLenum target) {
    GLint count = 0;
    gl.GetProgramInterfaceiv(listing->program, interface, GL_ACTIVE_RESOURCES, &count);
    for (GLuint i = 0; i < (GLuint)count; i++) {
        GLint values[2] = {0};
        char name[128];
        gl.GetProgramResourceiv(listing->program, interface, i, 2,
                                (GLenum[]){GL_BUFFER_BINDING, GL_BUFFER_DATA_SIZE}, 2, NULL,
                                values);
        snprintf(name, sizeof name, "atomic counters %d", values[0]);
        if (interface != GL_ATOMIC_COUNTER_BUFFER)
            gl.GetProgramResourceName(listing->program, interface, i, sizeof name, NULL, name);
        struct indexed_buffer range =
            portable_program_binding(listing->player, target, (GLuint)values[0]);
        if (interface != GL_SHADER_STORAGE_BLOCK)
            range.size = values[1];
        add_range(listing, interface == GL_UNIFORM_BLOCK ? CONTENT_BLOCK : CONTENT_BUFFER, name,
                  range, true, interface != GL_UNIFORM_BLOCK);
    }
}

static void add_array(const struct listing *listing, GLuint index, const char *name) {
    struct vertex_attribute attribute = vertex_attribute_get(index);
    const struct draw_extent *extent = &listing->extent;
    GLuint binding = (GLuint)gl_attribute_parameter(index, GL_VERTEX_ATTRIB_BINDING);
    struct content content = {CONTENT_VERTICES,
                              .is_read = true,
                              .host_name = attribute.buffer,
                              .count = SIZE_MAX,
                              .element_size = vertex_attribute_size(&attribute),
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
        content.stride = (size_t)gl_indexed_integer(GL_VERTEX_BINDING_STRIDE, binding);
        content.offset = (size_t)gl_indexed_integer64(GL_VERTEX_BINDING_OFFSET, binding) +
                         (size_t)gl_attribute_parameter(index, GL_VERTEX_ATTRIB_RELATIVE_OFFSET) +
                         (size_t)content.first_element * content.stride;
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
    int columns = type && type->glsl[0] == 'm' ? type->glsl[3] - '0' : 1;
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
    GLuint program = program_for_stage(GL_VERTEX_SHADER);
    listing->knows_extent = find_extent(listing);
    add_indices(listing);
    if (program)
        program_visit_attributes(program, add_attribute, listing);
}

static void add_feedback(const struct listing *listing) {
    if (!gl_integer(GL_TRANSFORM_FEEDBACK_ACTIVE) || gl_integer(GL_TRANSFORM_FEEDBACK_PAUSED))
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
    if (flags & CALL_DRAW && is_before)
        add_vertices(&listing);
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
    CONTENTS_EACH (content, *list) {
        if (content->kind == like->kind && strcmp(content->name, like->name) == 0)
            return content;
    }
    return NULL;
}
