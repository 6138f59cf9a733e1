/* usage: fuzz_seed records|chunks CAPTURE > SEED. Unpacks a capture, to start a corpus from. */
#include "core/format/record.h"
#include "tests/fuzz/sample.h"

/* Pieces are pointed at the one data chunk that the fuzz targets supply. */
static void copy_records(struct cursor in, struct bytes *out) {
    while (cursor_left(&in) && !in.failed) {
        const uint8_t *start = in.at;
        uint64_t length = cursor_varint(&in);
        struct cursor body = {.at = cursor_take(&in, length)};
        body.end = in.at;
        if (!body.at || cursor_varint(&body) != RECORD_PIECE) {
            bytes_append(out, start, (size_t)(in.at - start));
            continue;
        }
        cursor_varint(&body);
        cursor_varint(&body);
        uint64_t size = cursor_varint(&body);
        struct bytes piece = {0};
        bytes_append(&piece, (uint8_t[]){RECORD_PIECE, 0, 0}, 3);
        bytes_append_varint(&piece, size < SAMPLE_DATA_SIZE ? size : SAMPLE_DATA_SIZE);
        bytes_append_varint(out, piece.size);
        bytes_append(out, piece.data, piece.size);
        bytes_finish(&piece);
    }
}

static void copy_chunk(enum chunk_type type, const struct bytes *chunk, struct bytes *out) {
    for (size_t i = 0; i < COUNT_OF(sample_chunk_types); i++) {
        if (sample_chunk_types[i] != type)
            continue;
        bytes_append_varint(out, i);
        bytes_append_varint(out, chunk->size);
        bytes_append(out, chunk->data, chunk->size);
    }
}

int main(int argc, char **argv) {
    struct capture *capture = argc == 3 ? capture_open(argv[2], NULL) : NULL;
    struct chunk_header header;
    struct bytes chunk = {0}, out = {0};
    if (!capture)
        return 1;
    for (uint64_t at = CONTAINER_HEADER_SIZE;
         container_read_chunk_header(capture->fd, at, capture->file_size, &header) == CONTAINER_OK;
         at += sizeof header + header.stored_size) {
        if (!bytes_resize(&chunk, header.size) ||
            container_read_chunk(capture->fd, at, &header, chunk.data) != CONTAINER_OK)
            break;
        if (strcmp(argv[1], "chunks") == 0)
            copy_chunk(header.type, &chunk, &out);
        else if (header.type == CHUNK_CALLS)
            copy_records((struct cursor){chunk.data, chunk.data + chunk.size, false}, &out);
    }
    bool was_written = fwrite(out.data, 1, out.size, stdout) == out.size;
    bytes_finish(&chunk);
    bytes_finish(&out);
    capture_destroy(capture);
    return !was_written;
}
