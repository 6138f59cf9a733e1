#include "interposer/save/maps.h"
#include "core/base/hash.h"
#include "emit.h"
#include "interposer/common/quiet.h"
#include "interposer/common/stream.h"
#include "interposer/save/save.h"
#include "interposer/track/readable_maps.h"

#define PAGE 1024

struct mapping {
    const uint8_t *pointer;
    GLint64 offset, length;
    GLbitfield access;
    /* An ordinary map locks the buffer, so what it held before the range, or was given through a
     * map that cannot be read, is saved when the map ends. */
    bool contents_are_due;
    /* For a map that GL may read at any time: the hash of each page as last recorded. */
    size_t page_count;
    uint64_t pages[];
};

static struct map *mappings(void) {
    return &this_thread.context->group->mappings;
}

static GLuint bound_buffer(uint64_t target) {
    GLenum binding = gl_buffer_binding((GLenum)target);
    return binding ? (GLuint)gl_integer(binding) : 0;
}

static uint64_t page_hash(const struct mapping *mapping, size_t page) {
    size_t left = (size_t)mapping->length - page * PAGE;
    return hash_bytes(mapping->pointer + page * PAGE, left < PAGE ? left : PAGE, 0);
}

void maps_watch(GLenum target, bool was_open_before) {
    quiet_begin();
    struct buffer_state asked = readable_maps_asked(target);
    quiet_end();
    GLbitfield access = (GLbitfield)gl_buffer_parameter(target, GL_BUFFER_ACCESS_FLAGS);
    GLint64 length = asked.map_length;
    bool is_persistent = access & GL_MAP_PERSISTENT_BIT_EXT;
    bool is_readable = access & GL_MAP_READ_BIT;
    bool is_polled = is_persistent && is_readable && access & GL_MAP_WRITE_BIT &&
                     (access & GL_MAP_COHERENT_BIT_EXT || !(access & GL_MAP_FLUSH_EXPLICIT_BIT));
    size_t page_count = is_polled ? ((size_t)length + PAGE - 1) / PAGE : 0;
    void *pointer = NULL;
    gl.GetBufferPointerv(target, GL_BUFFER_MAP_POINTER, &pointer);
    struct mapping *mapping =
        pointer ? tracker_allocate(sizeof *mapping + page_count * sizeof(uint64_t)) : NULL;
    if (!mapping)
        return;
    *mapping = (struct mapping){pointer,
                                asked.map_offset,
                                length,
                                access,
                                (was_open_before || !is_readable) && !is_persistent,
                                page_count};
    /* What an invalidated range holds differs at replay, so all its pages count as written. */
    bool is_invalidated = !was_open_before && asked.access & (GL_MAP_INVALIDATE_RANGE_BIT |
                                                              GL_MAP_INVALIDATE_BUFFER_BIT);
    if (is_persistent && !is_readable)
        stream_object_notice(NOTICE_CONTENTS_LOST, OBJECT_BUFFER, bound_buffer(target));
    for (size_t page = 0; !is_invalidated && page < page_count; page++)
        mapping->pages[page] = page_hash(mapping, page);
    tracker_put_owned(mappings(), bound_buffer(target), mapping);
}

static void record_write(GLuint buffer, const struct mapping *mapping, GLint64 start,
                         GLint64 size) {
    enum {
        STEP = 64 << 20
    };
    if (~mapping->access & (GL_MAP_READ_BIT | GL_MAP_WRITE_BIT) || start < 0 ||
        size > mapping->length - start)
        return;
    for (GLint64 at = start; at < start + size; at += STEP)
        emit_jgfxMappedWrite(buffer, mapping->offset + at,
                             start + size - at < STEP ? start + size - at : STEP,
                             mapping->pointer + at);
}

static void record_changed_pages(GLuint buffer, struct mapping *mapping) {
    size_t first = 0;
    for (size_t page = 0; page <= mapping->page_count; page++) {
        uint64_t hash = page < mapping->page_count ? page_hash(mapping, page) : 0;
        if (page < mapping->page_count && hash != mapping->pages[page]) {
            mapping->pages[page] = hash;
            continue;
        }
        GLint64 end =
            (GLint64)page * PAGE < mapping->length ? (GLint64)page * PAGE : mapping->length;
        if (page > first)
            record_write(buffer, mapping, (GLint64)first * PAGE, end - (GLint64)first * PAGE);
        first = page + 1;
    }
}

void maps_poll(void) {
    for (struct map_entry *entry = NULL; (entry = map_next(mappings(), entry));)
        record_changed_pages((GLuint)entry->key, (void *)(uintptr_t)entry->value);
}

void maps_before_call(const struct call *call) {
    enum call_id id = call->info->canonical;
    if (!mappings()->count)
        return;
    if (call->info->flags & CALL_READS_BUFFERS || id == CALL_glUnmapBuffer)
        maps_poll();
    if (id != CALL_glUnmapBuffer && id != CALL_glFlushMappedBufferRange)
        return;
    GLuint buffer = bound_buffer(call->args[0].u);
    const struct mapping *mapping = map_get_pointer(mappings(), buffer);
    bool is_explicit = mapping && mapping->access & GL_MAP_FLUSH_EXPLICIT_BIT;
    if (is_explicit && id == CALL_glFlushMappedBufferRange)
        record_write(buffer, mapping, call->args[1].i, call->args[2].i);
    else if (mapping && !is_explicit && !mapping->page_count && id == CALL_glUnmapBuffer)
        record_write(buffer, mapping, 0, mapping->length);
}

void maps_after_call(const struct call *call) {
    switch (call->info->canonical) {
    case CALL_glMapBufferRange:
    case CALL_glMapBufferOES:
        maps_watch((GLenum)call->args[0].u, false);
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
