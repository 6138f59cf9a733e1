#include "interposer/save/mapping.h"
#include "core/base/hash.h"
#include "emit.h"
#include "interposer/track/tracker.h"

/* A page this short goes into its call's own record. Maps past 32 MiB get longer ones. */
#define MIN_PAGE 256
#define MAX_PAGES ((size_t)128 << 10)
/* A page's entry has these, and above them the hash of what replay holds. */
#define PAGE_IS_HELD 1u
#define PAGE_IS_BUSY 2u

struct mapping *mapping_create(const struct mapping *like, bool has_pages) {
    size_t length = has_pages ? (size_t)like->length : 0, size = MIN_PAGE;
    while (
        length / size > MAX_PAGES ||
        (length > size && !budget_has_room(BUDGET_OBJECTS, 4 * sizeof(uint64_t) * (length / size))))
        size *= 2;
    size_t count = (length + size - 1) / size;
    struct mapping *mapping = tracker_allocate(sizeof *mapping + count * sizeof(uint64_t));
    if (mapping) {
        *mapping = *like;
        mapping->page_size = size;
        mapping->page_count = count;
    }
    return mapping;
}

static GLint64 page_start(const struct mapping *mapping, size_t page) {
    return page < mapping->page_count ? (GLint64)(page * mapping->page_size) : mapping->length;
}

static size_t page_after(const struct mapping *mapping, GLint64 end) {
    return ((size_t)end + mapping->page_size - 1) / mapping->page_size;
}

/* What the page's entry would be if replay held it as it is now. */
static uint64_t entry_now(const struct mapping *mapping, size_t page) {
    GLint64 start = page_start(mapping, page);
    uint64_t hash = mapping->is_hashed
                        ? hash_bytes(mapping->pointer + start,
                                     (size_t)(page_start(mapping, page + 1) - start), 0)
                        : 0;
    return hash << 2 | (mapping->pages[page] & PAGE_IS_BUSY) | PAGE_IS_HELD;
}

void mapping_learn(struct mapping *mapping) {
    for (size_t page = 0; page < mapping->page_count; page++)
        mapping->pages[page] = entry_now(mapping, page);
}

static void emit_write(struct mapping *mapping, GLint64 start, GLint64 size, void *data) {
    enum {
        STEP = 64 << 20
    };
    (void)data;
    for (GLint64 at = start; at < start + size; at += STEP)
        emit_jgfxMappedWrite(mapping->buffer, mapping->offset + at,
                             start + size - at < STEP ? start + size - at : STEP,
                             mapping->pointer + at);
}

void mapping_record(struct mapping *mapping, GLint64 start, GLint64 size) {
    if (~mapping->access & (GL_MAP_READ_BIT | GL_MAP_WRITE_BIT) || start < 0 ||
        size > mapping->length - start)
        return;
    emit_write(mapping, start, size, NULL);
    for (size_t page = page_after(mapping, start);
         !mapping->is_hashed && page < mapping->page_count &&
         page_start(mapping, page + 1) <= start + size;
         page++)
        mapping->pages[page] |= PAGE_IS_HELD;
}

void mapping_take_changes(struct mapping *mapping, GLint64 start, GLint64 size, run_visitor visit,
                          void *data) {
    size_t first = (size_t)start / mapping->page_size, end = page_after(mapping, start + size);
    for (size_t page = first; page <= end; page++) {
        uint64_t entry = page < end ? entry_now(mapping, page) : 0;
        if (page < end && entry != mapping->pages[page]) {
            mapping->pages[page] = entry;
            continue;
        }
        if (page > first)
            visit(mapping, page_start(mapping, first),
                  page_start(mapping, page) - page_start(mapping, first), data);
        first = page + 1;
    }
}

void mapping_await_gpu(const struct mapping *mapping) {
    if (!(mapping->access & GL_MAP_COHERENT_BIT_EXT))
        gl.MemoryBarrier(GL_CLIENT_MAPPED_BUFFER_BARRIER_BIT_EXT);
    gl.Finish();
}

static bool has_busy_page(const struct mapping *mapping, size_t first, size_t end,
                          bool must_differ) {
    for (size_t page = first > mapping->first_busy ? first : mapping->first_busy;
         page < end && page < mapping->end_busy; page++) {
        if (mapping->pages[page] & PAGE_IS_BUSY &&
            (!must_differ || entry_now(mapping, page) != mapping->pages[page]))
            return true;
    }
    return false;
}

bool mapping_is_busy(const struct mapping *mapping, GLint64 start, GLint64 size) {
    return has_busy_page(mapping, (size_t)start / mapping->page_size,
                         page_after(mapping, start + size), false);
}

/* Records the changes in those of the pages that are busy, or else in those that are not. */
static void update_pages(struct mapping *mapping, size_t first, size_t end, bool is_busy) {
    for (size_t page = first; page <= end; page++) {
        if (page < end && (bool)(mapping->pages[page] & PAGE_IS_BUSY) == is_busy)
            continue;
        if (page > first)
            mapping_take_changes(mapping, page_start(mapping, first),
                                 page_start(mapping, page) - page_start(mapping, first), emit_write,
                                 NULL);
        first = page + 1;
    }
}

/* The GPU may be halfway through a page, and replay would get that half in place of the whole. */
static void settle_busy_pages(struct mapping *mapping) {
    mapping_await_gpu(mapping);
    update_pages(mapping, mapping->first_busy, mapping->end_busy, true);
    if (mapping->writer != this_thread.context->id)
        return;
    for (size_t page = mapping->first_busy; page < mapping->end_busy; page++)
        mapping->pages[page] &= ~(uint64_t)PAGE_IS_BUSY;
    mapping->first_busy = mapping->end_busy = 0;
}

void mapping_update_busy(struct mapping *mapping) {
    if (mapping->is_hashed && has_busy_page(mapping, 0, mapping->page_count, true))
        settle_busy_pages(mapping);
}

static void mark_busy(struct mapping *mapping, size_t first, size_t end) {
    bool is_first = !mapping->end_busy;
    mapping->writer =
        is_first || mapping->writer == this_thread.context->id ? this_thread.context->id : 0;
    mapping->first_busy = is_first || first < mapping->first_busy ? first : mapping->first_busy;
    mapping->end_busy = end > mapping->end_busy ? end : mapping->end_busy;
    for (size_t page = first; page < end; page++)
        mapping->pages[page] |= PAGE_IS_BUSY;
}

void mapping_update(struct mapping *mapping, GLint64 start, GLint64 size, bool is_written) {
    size_t first = (size_t)start / mapping->page_size, end = page_after(mapping, start + size);
    if (mapping->is_hashed && has_busy_page(mapping, first, end, true))
        settle_busy_pages(mapping);
    /* A busy page is passed over, since it may have begun to change since it was looked at. */
    update_pages(mapping, first, end, false);
    if (is_written)
        mark_busy(mapping, first, end);
}

void mapping_note_picture(struct mapping *mapping, GLint64 start, GLint64 size) {
    for (size_t i = 0; i < MAX_PICTURES; i++) {
        if (mapping->pictures[i].start == start && mapping->pictures[i].size == size)
            return;
    }
    mapping->pictures[mapping->picture_count++ % MAX_PICTURES] =
        (struct picture_bytes){start, size};
}

void mapping_update_pictures(struct mapping *mapping) {
    for (size_t i = 0; mapping->is_hashed && i < MAX_PICTURES; i++) {
        struct picture_bytes picture = mapping->pictures[i];
        bool has_changed = false;
        for (GLint64 half = 0; picture.size && half <= 2; half++) {
            size_t page =
                (size_t)(picture.start + (picture.size - 1) * half / 2) / mapping->page_size;
            has_changed |= entry_now(mapping, page) != mapping->pages[page];
        }
        if (has_changed)
            mapping_update(mapping, picture.start, picture.size, false);
    }
}
