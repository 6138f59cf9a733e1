/* Opens a capture and reads its chunks. */
#include "replay/file/capture.h"
#include "core/format/record.h"
#include "replay/file/capture_events.h"
#include "replay/file/capture_index.h"
#include "replay/file/archive.h"
#include "replay/file/data_cache.h"
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Data is followed by this many zeros, so that strings end and short parameter arrays are safe. */
#define PADDING 64

static const char *describe_status(enum container_status status) {
    switch (status) {
    case CONTAINER_EMPTY:
        return "is empty";
    case CONTAINER_FOREIGN:
        return "is not a jgfx capture";
    case CONTAINER_CUT:
        return "is cut short";
    case CONTAINER_TOO_BIG:
        return "is past jgfx's limits (16 MiB in a chunk, 1 GiB of calls, 20 million calls or "
               "events)";
    case CONTAINER_UNREADABLE:
        return "cannot be read";
    default:
        return "is damaged";
    }
}

static void take_facts(struct capture *capture, const char *text, size_t size) {
    for (const char *end = text + size; text < end;) {
        struct fact fact = {text, text + strlen(text) + 1};
        if (fact.value >= end)
            return;
        bytes_append(&capture->facts, &fact, sizeof fact);
        text = fact.value + strlen(fact.value) + 1;
    }
}

static enum container_status take_times(struct capture *capture, uint64_t offset,
                                        const struct chunk_header *header) {
    uint8_t *contents = malloc((size_t)header->size + 1);
    enum container_status status = contents
                                       ? container_read_chunk(capture->fd, offset, header, contents)
                                       : CONTAINER_UNREADABLE;
    if (status == CONTAINER_OK &&
        !measures_take_times(capture, (struct cursor){contents, contents + header->size, false}))
        status = CONTAINER_DAMAGED;
    free(contents);
    return status;
}

static void begin_segment(struct capture *capture, struct indexer *indexer) {
    indexer->first_data_chunk = ARRAY_COUNT(struct data_chunk, capture->data_chunks);
    capture->measures.last_timed = ARRAY_COUNT(struct stored_call, capture->calls);
    capture->measures.last_end = 0;
}

static enum container_status take_chunk(struct capture *capture, struct indexer *indexer,
                                        uint64_t offset, const struct chunk_header *header) {
    if (header->type == CHUNK_DATA)
        bytes_append(&capture->data_chunks, &(struct data_chunk){offset, *header},
                     sizeof(struct data_chunk));
    if (header->type == CHUNK_SEGMENT)
        begin_segment(capture, indexer);
    /* A later version may add kinds of chunk that this one can do without. */
    if (header->type != CHUNK_CALLS && header->type != CHUNK_META && header->type != CHUNK_TIMES &&
        header->type != CHUNK_EVENTS)
        return CONTAINER_OK;
    if ((indexer->bytes_held += header->size) > CAPTURE_MAX_CALL_BYTES)
        return CONTAINER_TOO_BIG;
    if (header->type == CHUNK_TIMES)
        return take_times(capture, offset, header);
    uint8_t *contents = calloc(1, (size_t)header->size + 1);
    if (!capture_keep(capture, contents))
        return CONTAINER_UNREADABLE;
    enum container_status status = container_read_chunk(capture->fd, offset, header, contents);
    if (status == CONTAINER_OK && header->type == CHUNK_META)
        take_facts(capture, (const char *)contents, header->size);
    else if (status == CONTAINER_OK && header->type == CHUNK_EVENTS)
        status =
            events_take_chunk(capture, (struct cursor){contents, contents + header->size, false},
                              &indexer->event_count);
    else if (status == CONTAINER_OK)
        status = indexer_take_records(indexer, contents, header->size);
    return status;
}

static enum container_status read_chunks(struct capture *capture) {
    struct indexer indexer;
    struct chunk_header header;
    enum container_status status;
    uint64_t offset = CONTAINER_HEADER_SIZE;
    indexer_init(&indexer, capture);
    while ((status = container_read_chunk_header(capture->fd, offset, capture->file_size,
                                                 &header)) == CONTAINER_OK &&
           (status = take_chunk(capture, &indexer, offset, &header)) == CONTAINER_OK)
        offset += sizeof header + header.stored_size;
    indexer_finish(&indexer);
    /* The writer's last act is to say whether the capture is complete. */
    if (status == CONTAINER_END && !capture_fact(capture, "complete"))
        status = CONTAINER_CUT;
    if (status != CONTAINER_END)
        notices_add(&capture->notices, NOTICE_DAMAGED_FILE, NO_CALL, "the file %s at byte %llu,",
                    describe_status(status), (unsigned long long)offset);
    return status;
}

static bool is_zip(int fd) {
    char start[4];
    return pread(fd, start, sizeof start, 0) == sizeof start && memcmp(start, "PK", 2) == 0 &&
           start[2] < ' ' && start[3] == start[2] + 1;
}

static bool load(struct capture *capture, struct error *error) {
    struct stat file;
    if ((capture->fd = open(capture->path, O_RDONLY | O_CLOEXEC | O_NONBLOCK)) < 0 ||
        fstat(capture->fd, &file) != 0)
        return error_set(error, "cannot open %s: %s.", capture->path, strerror(errno));
    if (!S_ISREG(file.st_mode))
        return error_set(error, "%s is %s, not a capture file.", capture->path,
                         S_ISDIR(file.st_mode) ? "a folder" : "a pipe or a device");
    capture->file_size = (uint64_t)file.st_size;
    if (is_zip(capture->fd) && !archive_unpack(capture, error))
        return false;
    enum container_status status = container_read_header(capture->fd, &capture->version);
    if (status == CONTAINER_OK)
        status = read_chunks(capture);
    bool has_content =
        capture->frames.size || (capture->events.size && capture_fact(capture, "frame_times"));
    if (status == CONTAINER_NEWER)
        error_set(error,
                  "%s has format version %u, and this jgfx reads up to %d. Use a newer jgfx.",
                  capture->path, capture->version, CONTAINER_VERSION);
    else if (status == CONTAINER_END && !has_content)
        error_set(error, "%s holds no frames.", capture->path);
    else if (status == CONTAINER_TOO_BIG || !has_content)
        error_set(error, "%s %s.", capture->path, describe_status(status));
    else
        return true;
    return false;
}

struct capture *capture_open_for_times(const char *path, struct error *error) {
    struct capture *capture = calloc(1, sizeof *capture);
    error_set(error, "out of memory.");
    if (!capture)
        return NULL;
    capture->path = path;
    if (load(capture, error))
        return capture;
    capture_destroy(capture);
    return NULL;
}

struct capture *capture_open(const char *path, struct error *error) {
    struct capture *capture = capture_open_for_times(path, error);
    if (!capture || capture_has_calls(capture, error))
        return capture;
    capture_destroy(capture);
    return NULL;
}

bool capture_keep(struct capture *capture, void *block) {
    bytes_append(&capture->blocks, (const void *)&block, sizeof block);
    if (capture->blocks.failed)
        free(block);
    return block && !capture->blocks.failed;
}

void capture_destroy(struct capture *capture) {
    if (!capture)
        return;
    for (size_t i = 0; i < ARRAY_COUNT(void *, capture->blocks); i++)
        free(ARRAY_OF(void *, capture->blocks)[i]);
    struct bytes *arrays[] = {&capture->signatures, &capture->calls,  &capture->pieces,
                              &capture->frames,     &capture->draws,  &capture->groups,
                              &capture->facts,      &capture->device, &capture->data_chunks,
                              &capture->blocks,     &capture->events};
    for (size_t i = 0; i < COUNT_OF(arrays); i++)
        bytes_finish(arrays[i]);
    data_cache_destroy(capture->data_cache);
    measures_finish(&capture->measures);
    notices_finish(&capture->notices);
    if (capture->fd >= 0)
        close(capture->fd);
    free(capture);
}

static const char *find_fact(const struct bytes *facts, const char *key) {
    EACH_OF (const struct fact, fact, *facts) {
        if (strcmp(fact->key, key) == 0)
            return fact->value;
    }
    return NULL;
}

const char *capture_fact(const struct capture *capture, const char *key) {
    return find_fact(&capture->facts, key);
}

const char *capture_device_fact(const struct capture *capture, const char *key) {
    return find_fact(&capture->device, key);
}

static int compare_number(const void *number, const void *frame) {
    int64_t difference = *(const int64_t *)number - ((const struct frame *)frame)->number;
    return (difference > 0) - (difference < 0);
}

const struct frame *capture_find_frame(const struct capture *capture, int64_t number) {
    return number < 0 || !capture->frames.size
               ? NULL
               : bsearch(&number, capture->frames.data, ARRAY_COUNT(struct frame, capture->frames),
                         sizeof(struct frame), compare_number);
}

static int compare_call(const void *call, const void *item) {
    const struct frame *frame = item;
    return *(const uint32_t *)call < frame->first_call ? -1
                                                       : *(const uint32_t *)call >= frame->end_call;
}

const struct frame *capture_frame_of(const struct capture *capture, uint32_t call) {
    return bsearch(&call, capture->frames.data, ARRAY_COUNT(struct frame, capture->frames),
                   sizeof(struct frame), compare_call);
}

static int compare_draw_call(const void *call, const void *draw) {
    uint32_t wanted = *(const uint32_t *)call, found = ((const struct draw *)draw)->call;
    return (wanted > found) - (wanted < found);
}

struct draw *capture_draw_of(const struct capture *capture, uint32_t call) {
    return capture->draws.size
               ? bsearch(&call, capture->draws.data, ARRAY_COUNT(struct draw, capture->draws),
                         sizeof(struct draw), compare_draw_call)
               : NULL;
}

/* Passes over `size` bytes of pieces, and copies them if `out` is set. */
static bool take_pieces(struct capture *capture, uint32_t *next, uint32_t end, size_t size,
                        uint8_t *out) {
    while (size && *next < end) {
        struct stored_piece piece = ARRAY_OF(struct stored_piece, capture->pieces)[(*next)++];
        const struct bytes *chunk =
            out && piece.size <= size ? data_cache_get(capture, piece.chunk) : NULL;
        if (piece.size > size || (out && !chunk))
            return false;
        if (out)
            out = mempcpy(out, chunk->data + piece.offset, piece.size);
        size -= piece.size;
    }
    return !size;
}

static uint8_t *padded(struct bytes *storage, size_t size) {
    uint8_t *room = bytes_resize(storage, size + PADDING);
    if (room)
        memset(room + size, 0, PADDING);
    return room;
}

static bool copy_inline(union value *value, size_t size, struct bytes *storage) {
    uint8_t *room = padded(storage, size);
    value->p = room ? memcpy(room, value->p, size) : NULL;
    return room;
}

bool capture_decode(struct capture *capture, uint32_t index, size_t data_limit,
                    struct decoded_call *decoded) {
    const struct stored_call *stored = capture_call(capture, index);
    struct call *call = &decoded->call;
    struct cursor inputs = {stored->inputs, stored->inputs + stored->input_size, false};
    if (!(call->info = capture_signature(capture, index)->info) ||
        !record_get_inputs(&inputs, call))
        return false;
    if (stored->outputs &&
        !record_get_outputs(
            &(struct cursor){stored->outputs, stored->outputs + stored->output_size, false}, call))
        return false;
    uint32_t piece = stored->first_piece;
    /* What jgfx wrote late has its pieces among those of later calls. */
    uint32_t end = index + 1 < ARRAY_COUNT(struct stored_call, capture->calls) && !stored->is_own
                       ? stored[1].first_piece
                       : (uint32_t)ARRAY_COUNT(struct stored_piece, capture->pieces);
    for (int i = 0; i < call->info->arg_count; i++) {
        size_t size = call->sizes[i];
        if (size == NO_DATA)
            continue;
        if (call->args[i].p) {
            if (!copy_inline(&call->args[i], size, &decoded->storage[i]))
                return false;
            continue;
        }
        /* Checked before memory is taken for it. */
        uint32_t first = piece;
        if (!take_pieces(capture, &piece, end, size, NULL))
            return false;
        if (size <= data_limit && (!(call->args[i].p = padded(&decoded->storage[i], size)) ||
                                   !take_pieces(capture, &first, end, size, call->args[i].p)))
            return false;
    }
    return call->result_size == NO_DATA ||
           copy_inline(&call->result, call->result_size, &decoded->storage[CALL_MAX_ARGS]);
}

void decoded_call_finish(struct decoded_call *decoded) {
    for (size_t i = 0; i < COUNT_OF(decoded->storage); i++)
        bytes_finish(&decoded->storage[i]);
}

const char *call_text(const struct call *call, int index) {
    return call->sizes[index] != NO_DATA && call->args[index].p ? call->args[index].p : "";
}
