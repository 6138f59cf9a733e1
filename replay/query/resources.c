/* "resources" and "buffer": the objects that exist at a point, and a buffer's bytes. */
#include "core/buffer.h"
#include "replay/names.h"
#include "replay/query/describe.h"
#include "replay/query/query.h"

/* Binds the buffer to GL_COPY_READ_BUFFER. */
static json_t *describe_buffer(struct player *player, GLuint name) {
    json_t *buffer = describe_object(player, OBJECT_BUFFER, name);
    gl.BindBuffer(GL_COPY_READ_BUFFER, name);
    json_object_update_new(
        buffer,
        json_pack(
            "{s:I,s:o}", "bytes",
            (json_int_t)gl_buffer_parameter(GL_COPY_READ_BUFFER, GL_BUFFER_SIZE), "usage",
            describe_enum((GLenum)gl_buffer_parameter(GL_COPY_READ_BUFFER, GL_BUFFER_USAGE))));
    return buffer;
}

/* NULL for a name that has not been bound yet. */
static json_t *describe_resource(struct player *player, enum object_kind kind, GLuint name) {
    struct image image;
    const struct texture_target *target = kind == OBJECT_TEXTURE ? texture_bind(name) : NULL;
    if (target)
        return describe_texture(player, target, name);
    if (kind == OBJECT_RENDERBUFFER && gl.IsRenderbuffer(name) &&
        image_describe_renderbuffer(&image, name))
        return describe_known_image(player, describe_object(player, kind, name), &image);
    return kind == OBJECT_BUFFER && gl.IsBuffer(name) ? describe_buffer(player, name) : NULL;
}

static int compare_keys(const void *a, const void *b) {
    uint64_t left = ((const struct map_entry *)a)->key, right = ((const struct map_entry *)b)->key;
    return (left > right) - (left < right);
}

static json_t *list_resources(struct player *player, enum object_kind kind) {
    const struct map *names = &names_table(player, kind)->to_host;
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
            describe_resource(player, kind, (GLuint)ARRAY_OF(struct map_entry, sorted)[i].value));
    bytes_finish(&sorted);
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
