/* Fuzzes the reader of reports. Bytes that start as a zip does are the whole file. A change inside
 * an entry would fail its checksum, so any others become the author's marks in a sound zip. */
#include "replay/file/archive.h"
#include "tests/fuzz/sample.h"
#include <fcntl.h>
#include <unistd.h>

static bool open_with_marks(struct workspace *workspace, const uint8_t *data, size_t size) {
    struct archive_entry entries[] = {{ARCHIVE_CAPTURE, open(SAMPLE_CAPTURE, O_RDONLY), true},
                                      {ARCHIVE_MARKS, archive_scratch_file(), true}};
    FILE *out = fdopen(dup(sample_empty_file()), "w+");
    if (!out || write(entries[1].fd, data, size) != (ssize_t)size ||
        !archive_write(out, entries, COUNT_OF(entries), NULL) || fclose(out) != 0)
        abort();
    close(entries[0].fd);
    close(entries[1].fd);
    return sample_open(workspace);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    struct workspace workspace = {0};
    bool is_zip = size >= 2 && memcmp(data, "PK", 2) == 0;
    if ((is_zip ? sample_open_file : open_with_marks)(&workspace, data, size))
        sample_read(&workspace);
    workspace_finish(&workspace);
    return 0;
}
