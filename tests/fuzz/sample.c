#include "tests/fuzz/sample.h"
#include "replay/cli/features.h"
#include <sys/mman.h>
#include <unistd.h>

static int fd;

int sample_empty_file(void) {
    if (!fd)
        fd = memfd_create("sample", 0);
    if (ftruncate(fd, 0) != 0 || lseek(fd, 0, SEEK_SET) != 0)
        abort();
    return fd;
}

bool sample_open(struct workspace *workspace) {
    static char path[64];
    snprintf(path, sizeof path, "/proc/self/fd/%d", fd);
    *workspace = (struct workspace){0};
    features_register();
    return (workspace->capture = capture_open(path, &workspace->error));
}

bool sample_open_file(struct workspace *workspace, const uint8_t *data, size_t size) {
    return write(sample_empty_file(), data, size) == (ssize_t)size && sample_open(workspace);
}

bool sample_open_records(struct workspace *workspace, const uint8_t *data, size_t size) {
    static const uint8_t pieces[SAMPLE_DATA_SIZE] = {1, 2, 3};
    static struct bytes scratch;
    return container_write_header(sample_empty_file()) &&
           container_write_chunk(fd, CHUNK_DATA, pieces, sizeof pieces, &scratch) &&
           container_write_chunk(fd, CHUNK_CALLS, data, size, &scratch) && sample_open(workspace);
}

bool sample_open_chunks(struct workspace *workspace, const uint8_t *data, size_t size) {
    static struct bytes scratch;
    struct cursor in = {data, data + size, false};
    bool is_written = container_write_header(sample_empty_file());
    while (is_written && cursor_left(&in) >= 2) {
        enum chunk_type type =
            sample_chunk_types[cursor_varint(&in) % COUNT_OF(sample_chunk_types)];
        uint64_t length = cursor_varint(&in);
        length = length < cursor_left(&in) ? length : cursor_left(&in);
        const uint8_t *contents = cursor_take(&in, length);
        if (in.failed)
            break;
        is_written = container_write_chunk(fd, type, contents, length, &scratch);
    }
    return is_written && sample_open(workspace);
}

void sample_read(struct workspace *workspace) {
    static const char *const names[] = {"info", "draws", "calls", "picture", "frames", "timeline"};
    json_t *request = json_pack("{s:b,s:b,s:i}", "all", true, "device", true, "count", 300);
    struct decoded_call decoded = {0};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        json_decref(query_run(workspace, names[i], request));
    for (uint32_t i = 0; i < ARRAY_COUNT(struct stored_call, workspace->capture->calls) && i < 300;
         i++)
        capture_decode(workspace->capture, i, (size_t)64 << 20, &decoded);
    decoded_call_finish(&decoded);
    json_decref(request);
}
