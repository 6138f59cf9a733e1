/* "resources" and "buffer": the objects that exist at a point, and a buffer's bytes. */
#include "replay/query/resources.h"
#include "core/gl/buffer.h"
#include "core/api/pixel_codec.h"
#include "replay/player/external.h"
#include "replay/player/names.h"
#include "replay/player/portability.h"
#include "replay/query/describe.h"
#include "replay/query/unsaved.h"
#include "replay/glsl/repair.h"

#define MAX_LEVEL 16

/* Binds the buffer to GL_COPY_READ_BUFFER. */
static json_t *describe_buffer(struct player *player, GLuint name) {
    json_t *buffer = describe_object(player, OBJECT_BUFFER, name);
    gl.BindBuffer(GL_COPY_READ_BUFFER, name);
    struct buffer_state state = buffer_state_get(GL_COPY_READ_BUFFER);
    json_object_update_new(buffer, json_pack("{s:I,s:o}", "bytes", (json_int_t)state.size, "usage",
                                             describe_enum(state.usage)));
    return buffer;
}

/* Some formats are read back wider than they are stored. */
static size_t texel_bytes(const struct image *image) {
    switch (image->internal_format) {
    case GL_R3_G3_B2:
    case GL_RGBA2:
    case GL_LUMINANCE4_ALPHA4:
    case GL_LUMINANCE6_ALPHA2:
        return 1;
    case GL_RGB4:
    case GL_RGB5:
    case GL_LUMINANCE12_ALPHA4:
    case GL_RGB565:
    case GL_RGBA4:
    case GL_RGB5_A1:
    case GL_DEPTH_COMPONENT16:
        return 2;
    case GL_RGB10:
    case GL_DEPTH24_STENCIL8:
        return 4;
    default:
        return pixel_size(image->format, image->type);
    }
}

/* What the program's format needs. A driver may pad or compress. */
static json_int_t image_bytes(const struct player *player, const struct image *replayed) {
    struct image image = portable_program_image(player, replayed);
    const struct pixel_format *row = pixel_format_find(image.internal_format);
    size_t layer = row && row->block_size
                       ? pixel_format_compressed_size(row, image.width, image.height)
                       : texel_bytes(&image) * (size_t)image.width * (size_t)image.height;
    return (json_int_t)layer * image.layers * (image.samples ? image.samples : 1);
}

static json_t *with_bytes(json_t *object, json_int_t bytes) {
    json_object_set_new(object, "bytes", json_integer(bytes));
    return object;
}

/* A buffer texture's bytes are its buffer's. */
static json_int_t texture_bytes(struct player *player, GLenum target, GLuint name) {
    struct image image;
    json_int_t bytes = 0;
    external_find_pixels(player, &target, &name);
    for (int level = 0; target != GL_TEXTURE_BUFFER && level <= MAX_LEVEL; level++)
        bytes += image_describe_texture(&image, target, name, level, 0)
                     ? image_bytes(player, &image)
                     : 0;
    return bytes;
}

static json_t *describe_program(struct player *player, GLuint name) {
    const struct linked_program *linked = names_linked_program(player, name);
    json_t *program = describe_object(player, OBJECT_PROGRAM, name), *stages = json_array();
    for (int i = 0; linked && i < linked->running.count; i++)
        json_array_append_new(stages, describe_text(stage_name(linked->running.stages[i].stage)));
    json_object_set_new(program, "stages", stages);
    return program;
}

json_t *resources_describe(struct player *player, enum object_kind kind, GLuint name) {
    struct image image;
    const struct texture_target *target = kind == OBJECT_TEXTURE ? texture_bind(name) : NULL;
    if (target)
        return with_bytes(describe_texture(player, target, name),
                          texture_bytes(player, target->target, name));
    if (kind == OBJECT_RENDERBUFFER && gl.IsRenderbuffer(name) &&
        image_describe_renderbuffer(&image, name))
        return with_bytes(describe_known_image(player, describe_object(player, kind, name), &image),
                          image_bytes(player, &image));
    if (kind == OBJECT_PROGRAM)
        return describe_program(player, name);
    return kind == OBJECT_BUFFER && gl.IsBuffer(name) ? describe_buffer(player, name) : NULL;
}

json_t *resources_describe_named(struct player *player, enum object_kind kind, GLuint name) {
    struct bindings bindings;
    GLuint host_name = (GLuint)names_find(player, kind, name);
    bindings_enter(&bindings);
    json_t *description = host_name ? resources_describe(player, kind, host_name) : NULL;
    bindings_leave(&bindings);
    return description;
}

static int compare_keys(const void *a, const void *b) {
    uint64_t left = ((const struct map_entry *)a)->key, right = ((const struct map_entry *)b)->key;
    return (left > right) - (left < right);
}

static json_t *list_resources(struct player *player, enum object_kind kind) {
    const struct map *names = names_all(player, kind);
    struct bytes sorted = {0};
    json_t *list = json_array();
    for (struct map_entry *entry = NULL; (entry = map_next(names, entry));)
        bytes_append(&sorted, entry, entry->key >> 56 == kind ? sizeof *entry : 0);
    if (sorted.size)
        qsort(sorted.data, ARRAY_COUNT(struct map_entry, sorted), sizeof(struct map_entry),
              compare_keys);
    for (size_t i = 0; i < ARRAY_COUNT(struct map_entry, sorted); i++)
        json_array_append_new(
            list,
            resources_describe(player, kind, (GLuint)ARRAY_OF(struct map_entry, sorted)[i].value));
    bytes_finish(&sorted);
    /* OpenGL 1.0 had no other textures, and programs still use them. */
    bool lists_defaults = kind == OBJECT_TEXTURE && (gl_is_desktop() || gl_has_fixed_function());
    for (size_t i = 0; lists_defaults && i < texture_target_count(); i++) {
        const struct texture_target *target = &texture_targets[i];
        json_int_t bytes = target->target == GL_TEXTURE_EXTERNAL_OES
                               ? 0
                               : texture_bytes(player, target->target, 0);
        if (bytes)
            json_array_append_new(list, with_bytes(describe_texture(player, target, 0), bytes));
    }
    return list;
}

json_t *query_resources(struct workspace *workspace) {
    json_t *answer = query_seek(workspace);
    struct bindings bindings;
    if (!answer)
        return NULL;
    bindings_enter(&bindings);
    json_object_set_new(answer, "textures", list_resources(workspace->player, OBJECT_TEXTURE));
    json_object_set_new(answer, "renderbuffers",
                        list_resources(workspace->player, OBJECT_RENDERBUFFER));
    json_object_set_new(answer, "buffers", list_resources(workspace->player, OBJECT_BUFFER));
    bindings_leave(&bindings);
    json_object_set_new(answer, "notices", query_notices(workspace));
    return answer;
}

static bool read_buffer(struct workspace *workspace, GLuint name, json_t *answer) {
    json_object_update_new(answer, describe_buffer(workspace->player, name));
    int64_t total = gl_buffer_parameter(GL_COPY_READ_BUFFER, GL_BUFFER_SIZE),
            offset = query_number(workspace, "offset", 0);
    if (offset > total)
        return query_fail(workspace, "the buffer has %lld bytes, so offset %lld is past its end.",
                          (long long)total, (long long)offset);
    int64_t size = query_number(workspace, "size", total) < total - offset
                       ? query_number(workspace, "size", total)
                       : total - offset;
    json_object_update_new(answer,
                           json_pack("{s:I,s:I,s:o}", "offset", (json_int_t)offset, "size",
                                     (json_int_t)size, "notices", query_notices(workspace)));
    query_note_unsaved_bytes(workspace, answer, name, offset, size);
    return buffer_read(GL_COPY_READ_BUFFER, offset, (size_t)size, &workspace->payload) ||
           query_fail(workspace, "the program has that buffer mapped there; try another draw.");
}

json_t *query_buffer(struct workspace *workspace) {
    json_t *answer = query_seek(workspace);
    struct bindings bindings;
    GLuint name;
    bool was_read = answer && query_object(workspace, "buffer", OBJECT_BUFFER, &name);
    if (was_read) {
        bindings_enter(&bindings);
        was_read = read_buffer(workspace, name, answer);
        bindings_leave(&bindings);
    }
    if (was_read)
        return answer;
    json_decref(answer);
    return NULL;
}
