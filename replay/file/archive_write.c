/* Writes a zip to an open file. Given a path, libzip would leave its own draft when interrupted. */
#include "replay/file/archive.h"
#include <errno.h>
#include <string.h>
#include <unistd.h>
#include <zip.h>

/* libzip's own choice, 9, takes several times as long to save a hundredth. */
#define DEFLATE_LEVEL 4

struct sink {
    FILE *file;
    zip_error_t error;
};

static zip_int64_t check(struct sink *sink, bool is_fine, zip_int64_t result) {
    if (!is_fine)
        zip_error_set(&sink->error, ZIP_ER_WRITE, errno);
    return is_fine ? result : -1;
}

static zip_int64_t serve_sink(void *state, void *data, zip_uint64_t size,
                              zip_source_cmd_t command) {
    struct sink *sink = state;
    const zip_source_args_seek_t *seek = data;
    switch (command) {
    case ZIP_SOURCE_SUPPORTS:
        return ZIP_SOURCE_SUPPORTS_WRITABLE;
    case ZIP_SOURCE_WRITE:
        return check(sink, fwrite(data, 1, size, sink->file) == size, (zip_int64_t)size);
    case ZIP_SOURCE_SEEK_WRITE:
        return check(sink, fseeko(sink->file, seek->offset, seek->whence) == 0, 0);
    case ZIP_SOURCE_TELL_WRITE:
        return check(sink, ftello(sink->file) >= 0, ftello(sink->file));
    case ZIP_SOURCE_ERROR:
        return zip_error_to_data(&sink->error, data, size);
    default:
        return 0;
    }
}

static bool add_entry(zip_t *zip, const struct archive_entry *entry) {
    FILE *file = lseek(entry->fd, 0, SEEK_SET) == 0 ? fdopen(dup(entry->fd), "r") : NULL;
    zip_source_t *source = file ? zip_source_filep(zip, file, 0, -1) : NULL;
    zip_int64_t index = source ? zip_file_add(zip, entry->name, source, 0) : -1;
    if (!source && file)
        fclose(file);
    if (index < 0)
        zip_source_free(source);
    return index >= 0 &&
           zip_set_file_compression(zip, (zip_uint64_t)index,
                                    entry->is_compressed ? ZIP_CM_STORE : ZIP_CM_DEFLATE,
                                    entry->is_compressed ? 0 : DEFLATE_LEVEL) == 0 &&
           zip_file_set_external_attributes(zip, (zip_uint64_t)index, 0, ZIP_OPSYS_UNIX,
                                            0100644u << 16) == 0;
}

bool archive_write(FILE *out, const struct archive_entry *entries, size_t count,
                   struct error *error) {
    struct sink sink = {.file = out};
    zip_source_t *source = zip_source_function_create(serve_sink, &sink, &sink.error);
    zip_t *zip =
        source ? zip_open_from_source(source, ZIP_CREATE | ZIP_TRUNCATE, &sink.error) : NULL;
    bool is_fine = zip;
    for (size_t i = 0; is_fine && i < count; i++)
        is_fine = add_entry(zip, &entries[i]);
    if (is_fine && zip_close(zip) == 0)
        return true;
    error_set(error, "cannot write the zip: %s.",
              zip ? zip_strerror(zip) : zip_error_strerror(&sink.error));
    zip_error_fini(&sink.error);
    if (zip)
        zip_discard(zip);
    else
        zip_source_free(source);
    return false;
}
