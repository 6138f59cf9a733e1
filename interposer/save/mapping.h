/* One open map of a buffer, and which of its bytes replay holds. */
#pragma once
#include "core/api/call.h"

#define MAX_PICTURES 8

struct mapping {
    GLuint buffer;
    const uint8_t *pointer;
    GLint64 offset, length;
    GLbitfield access;
    /* An ordinary map locks the buffer, so what it held before the range, or was given through a
     * map that cannot be read, is saved when the map ends. */
    bool contents_are_due;

    /* The rest is for a persistent map, which GL may read at any time. */
    bool is_hashed; /* else the program tells what it writes, by flushing */
    /* The pages that GL may be writing lie between these, and `writer` is the context that does,
     * or 0 for several. */
    size_t first_busy, end_busy;
    uint32_t writer;
    struct {
        size_t hashed_bytes; /* for large reads, between the program's latest waits */
        uint64_t moment;
    } cost;
    struct picture_bytes {
        GLint64 start, size;
    } pictures[MAX_PICTURES]; /* what the latest uploads read */
    size_t picture_count;
    size_t page_size, page_count;
    uint64_t pages[];
};

/* A mapping in memory that free() ends, or NULL. Replay is taken to hold none of its pages. */
struct mapping *mapping_create(const struct mapping *like, bool has_pages);
/* Takes replay to hold all that the map does now. */
void mapping_learn(struct mapping *mapping);
/* These take offsets in the map, and need a context of its group. */
void mapping_record(struct mapping *mapping, GLint64 start, GLint64 size);
/* Records the pages there that replay lacks. `is_written` says that GL may then change them. */
void mapping_update(struct mapping *mapping, GLint64 start, GLint64 size, bool is_written);
void mapping_update_busy(struct mapping *mapping);
void mapping_note_picture(struct mapping *mapping, GLint64 start, GLint64 size);
/* Records those of the pictures whose first, middle or last page has changed. */
void mapping_update_pictures(struct mapping *mapping);
bool mapping_is_busy(const struct mapping *mapping, GLint64 start, GLint64 size);
/* Waits until the map shows all that this context has written to it. */
void mapping_await_gpu(const struct mapping *mapping);

/* Gives each run of bytes there that replay lacks, and then takes it to hold them. */
typedef void (*run_visitor)(struct mapping *mapping, GLint64 start, GLint64 size, void *data);
void mapping_take_changes(struct mapping *mapping, GLint64 start, GLint64 size, run_visitor visit,
                          void *data);
