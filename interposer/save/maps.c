#include "interposer/save/maps.h"
#include "interposer/save/buffer_copies.h"
#include "interposer/save/late_writes.h"
#include "interposer/save/objects.h"
#include "interposer/track/readable_maps.h"

/* A shorter map costs little to save and to hash whole. */
#define LARGE_MAP ((GLint64)256 << 10)

static struct map *mappings(void) {
    return &this_thread.context->group->mappings;
}

#define EACH_MAPPING(entry)                                                                        \
    for (struct map_entry *entry = NULL; ((entry) = map_next(mappings(), entry));) /* NOLINT */

static GLuint bound_buffer(uint64_t target) {
    GLenum binding = gl_buffer_binding((GLenum)target);
    return binding ? (GLuint)gl_integer(binding) : 0;
}

/* True if replay is taken to hold none of it. */
static bool watch(GLenum target, bool was_open_before) {
    quiet_begin();
    struct buffer_state asked = readable_maps_asked(target);
    quiet_end();
    GLbitfield access = (GLbitfield)gl_buffer_parameter(target, GL_BUFFER_ACCESS_FLAGS);
    GLuint buffer = bound_buffer(target);
    bool is_persistent = access & GL_MAP_PERSISTENT_BIT_EXT, is_readable = access & GL_MAP_READ_BIT;
    bool has_pages = is_persistent && is_readable && access & GL_MAP_WRITE_BIT;
    void *pointer = NULL;
    gl.GetBufferPointerv(target, GL_BUFFER_MAP_POINTER, &pointer);
    const struct mapping like = {
        buffer,
        pointer,
        asked.map_offset,
        asked.map_length,
        access,
        .contents_are_due = (was_open_before || !is_readable) && !is_persistent,
        .is_hashed = has_pages &&
                     (access & GL_MAP_COHERENT_BIT_EXT || !(access & GL_MAP_FLUSH_EXPLICIT_BIT))};
    struct mapping *mapping = pointer ? mapping_create(&like, has_pages) : NULL;
    if (!mapping)
        return false;
    if (is_persistent && !is_readable)
        stream_object_notice(NOTICE_CONTENTS_LOST, OBJECT_BUFFER, buffer);
    /* What an invalidated range holds differs at replay. */
    bool is_unknown =
        has_pages &&
        (was_open_before
             ? like.length >= LARGE_MAP && !session.settings.all_resources &&
                   !this_thread.context->is_old
             : asked.access & (GL_MAP_INVALIDATE_RANGE_BIT | GL_MAP_INVALIDATE_BUFFER_BIT));
    if (!is_unknown)
        mapping_learn(mapping);
    else if (was_open_before)
        mapping_await_gpu(mapping);
    tracker_put_owned(mappings(), buffer, mapping);
    return is_unknown && map_get(mappings(), buffer);
}

bool maps_watch_earlier(GLenum target) {
    return watch(target, true);
}

static struct mapping *persistent_mapping(GLuint buffer) {
    struct mapping *mapping = map_get_pointer(mappings(), buffer);
    return mapping && mapping->page_count ? mapping : NULL;
}

void maps_reach(GLuint buffer, int64_t offset, int64_t size, bool is_written) {
    struct mapping *mapping = persistent_mapping(buffer);
    int64_t left = maps_bytes_from(buffer, offset);
    if (!left || size <= 0 || offset < 0)
        return;
    int64_t before = offset < mapping->offset ? mapping->offset - offset : 0;
    int64_t start = mapping->length - left, length = size - before < left ? size - before : left;
    if (length <= 0 || (!is_written && late_writes_take(mapping, start, length)))
        return;
    if (is_written && mapping->cost.hashed_bytes)
        late_writes_settle();
    mapping_update(mapping, start, length, is_written);
}

void maps_reach_picture(GLuint buffer, int64_t offset, int64_t size) {
    struct mapping *mapping = persistent_mapping(buffer);
    if (!maps_peek(buffer, offset, size) || mapping->cost.hashed_bytes) {
        maps_reach(buffer, offset, size, false);
        return;
    }
    mapping_update(mapping, offset - mapping->offset, size, false);
    mapping_note_picture(mapping, offset - mapping->offset, size);
}

int64_t maps_bytes_from(GLuint buffer, int64_t offset) {
    const struct mapping *mapping = persistent_mapping(buffer);
    if (!mapping || offset >= mapping->offset + mapping->length)
        return 0;
    return offset > mapping->offset ? mapping->offset + mapping->length - offset : mapping->length;
}

const void *maps_peek(GLuint buffer, int64_t offset, int64_t size) {
    const struct mapping *mapping = persistent_mapping(buffer);
    return mapping && offset >= mapping->offset && size > 0 &&
                   size <= maps_bytes_from(buffer, offset) &&
                   !mapping_is_busy(mapping, offset - mapping->offset, size)
               ? mapping->pointer + (offset - mapping->offset)
               : NULL;
}

void maps_reach_all(void) {
    if (!mappings()->count)
        return;
    quiet_begin();
    EACH_MAPPING(entry)
    maps_reach((GLuint)entry->key, 0, TO_THE_END, true);
    quiet_end();
}

/* Once its map has ended, nothing looks at what a call reads of a buffer. */
static void before_end(GLuint buffer) {
    struct mapping *mapping = persistent_mapping(buffer);
    if (!mapping)
        return;
    quiet_begin();
    mapping_update(mapping, 0, mapping->length, false);
    quiet_end();
}

static void before_map_call(const struct call *call) {
    GLuint buffer = bound_buffer(call->args[0].u);
    struct mapping *mapping = map_get_pointer(mappings(), buffer);
    bool is_explicit = mapping && mapping->access & GL_MAP_FLUSH_EXPLICIT_BIT;
    if (call->info->canonical == CALL_glFlushMappedBufferRange) {
        if (is_explicit && !mapping->is_hashed)
            mapping_record(mapping, call->args[1].i, call->args[2].i);
    } else if (mapping && !is_explicit && !mapping->page_count) {
        mapping_record(mapping, 0, mapping->length);
    } else {
        before_end(buffer);
    }
}

void maps_before_call(const struct call *call) {
    enum call_id id = call->info->canonical;
    if (!mappings()->count)
        return;
    if (id == CALL_glUnmapBuffer || id == CALL_glFlushMappedBufferRange) {
        before_map_call(call);
    } else if (id == CALL_glDeleteBuffers) {
        /* A vertex array or a texture may go on using it. */
        for (int64_t i = 0; call->args[1].p && i < call->args[0].i; i++)
            before_end(((const GLuint *)call->args[1].p)[i]);
    } else if (call->info->flags & CALL_READS_BUFFERS) {
        EACH_MAPPING(entry) {
            if (persistent_mapping((GLuint)entry->key)) {
                maps_reach_for(call);
                break;
            }
        }
    }
}

void maps_after_call(const struct call *call) {
    buffer_copies_follow(call);
    switch (call->info->canonical) {
    case CALL_glMapBufferRange:
    case CALL_glMapBufferOES:
        watch((GLenum)call->args[0].u, false);
        break;
    case CALL_glUnmapBuffer:
    case CALL_glBufferData:
    case CALL_glBufferStorageEXT: {
        GLuint buffer = mappings()->count ? bound_buffer(call->args[0].u) : 0;
        const struct mapping *mapping = map_get_pointer(mappings(), buffer);
        if (mapping && mapping->contents_are_due && call->info->canonical == CALL_glUnmapBuffer)
            save_buffer_contents((GLenum)call->args[0].u, buffer);
        tracker_put_owned(mappings(), buffer, NULL);
        break;
    }
    case CALL_glDeleteBuffers:
        for (int64_t i = 0; call->args[1].p && i < call->args[0].i; i++)
            tracker_put_owned(mappings(), ((const GLuint *)call->args[1].p)[i], NULL);
        break;
    default:
        break;
    }
}

void maps_before_any_call(const struct call *call, bool ends_frame) {
    if (ends_frame || late_writes_end_at(call))
        late_writes_settle();
}

/* What the GPU wrote to a map must be seen before the program overwrites it, or writing the old
 * value back would look like no change. */
void maps_after_any_call(const struct call *call, bool ends_frame) {
    if (!this_thread.context || !(ends_frame || call->info->flags & CALL_WAITS ||
                                  call->info->canonical == CALL_glGetSynciv))
        return;
    EACH_MAPPING(entry) {
        struct mapping *mapping = persistent_mapping((GLuint)entry->key);
        if (!mapping || (!mapping->end_busy && !(ends_frame && mapping->picture_count)))
            continue;
        late_writes_settle();
        quiet_begin();
        mapping_update_busy(mapping);
        if (ends_frame)
            mapping_update_pictures(mapping);
        quiet_end();
    }
}
