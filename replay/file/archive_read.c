/* Finds the capture in a zip by its contents. No entry's name is ever used as a path. */
#include "replay/file/archive.h"
#include "replay/file/capture_index.h"
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <zip.h>

#define MAX_ENTRIES 10000
#define MAX_EXPANDED ((uint64_t)8 << 30)
/* Captures and pictures are compressed already, and the rest shrinks about thirty times. */
#define MAX_RATIO 200
#define ALWAYS_ALLOWED ((uint64_t)64 << 20)
#define MAX_MARKS (1 << 20)

struct unpacking {
    struct capture *capture;
    zip_t *zip;
    const char *found; /* the capture's entry */
    int copy;
    struct error *error;
};

__attribute__((format(printf, 2, 3))) static bool refuse(struct unpacking *unpacking,
                                                         const char *format, ...) {
    char cause[768];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    error_set(unpacking->error, "%s %s", unpacking->capture->path, cause);
    return false;
}

static bool refuse_entry(struct unpacking *unpacking, const char *name, zip_error_t *error) {
    if (zip_error_code_zip(error) == ZIP_ER_NOPASSWD ||
        zip_error_code_zip(error) == ZIP_ER_COMPNOTSUPP)
        return refuse(unpacking, "cannot be opened (%.200s: %s). Unpack it, and open the capture.",
                      name, zip_error_strerror(error));
    return refuse(unpacking, "is a damaged zip (%.200s: %s). Ask for it to be sent again.", name,
                  zip_error_strerror(error));
}

int archive_scratch_file(void) {
    char path[PATH_MAX];
    const char *folder = getenv("TMPDIR");
    snprintf(path, sizeof path, "%s/jgfx-XXXXXX", folder && *folder ? folder : "/tmp");
    int fd = mkostemp(path, O_CLOEXEC);
    if (fd >= 0)
        unlink(path);
    return fd;
}

/* By the rules of Windows too, since the receiver may unpack it there. */
static bool leaves_folder(const char *name) {
    if (*name == '/' || *name == '\\' || (*name && name[1] == ':'))
        return true;
    for (size_t length; *name; name += length + (name[length] != '\0')) {
        if ((length = strcspn(name, "/\\")) == 2 && strncmp(name, "..", 2) == 0)
            return true;
    }
    return false;
}

static bool check_directory(struct unpacking *unpacking) {
    uint64_t count = (uint64_t)zip_get_num_entries(unpacking->zip, 0),
             limit = ALWAYS_ALLOWED + MAX_RATIO * unpacking->capture->file_size,
             left = limit < MAX_EXPANDED ? limit : MAX_EXPANDED;
    if (count > MAX_ENTRIES)
        return refuse(unpacking, "has more than %d entries. Unpack it, and open the capture.",
                      MAX_ENTRIES);
    for (uint64_t i = 0; i < count; i++) {
        zip_stat_t entry;
        if (zip_stat_index(unpacking->zip, i, 0, &entry) != 0)
            return refuse_entry(unpacking, "its directory", zip_get_error(unpacking->zip));
        if (leaves_folder(entry.name))
            return refuse(unpacking,
                          "has an entry whose path leaves the folder, '%.200s'. jgfx writes no "
                          "such zip; do not unpack it.",
                          entry.name);
        if (entry.size > left)
            return refuse(unpacking,
                          "expands past the limit at '%.200s' (64 MiB plus %d times the zip's "
                          "size, and at most 8 GiB). If you trust it, unpack it and open the "
                          "capture.",
                          entry.name, MAX_RATIO);
        left -= entry.size;
    }
    return true;
}

static bool cannot_copy(struct unpacking *unpacking) {
    return refuse(unpacking, "cannot be unpacked: %s. Set TMPDIR to a folder with room for it.",
                  strerror(errno));
}

static bool begin_copy(struct unpacking *unpacking, const char *name) {
    if (unpacking->found)
        return refuse(unpacking,
                      "holds more than one capture, '%.200s' and '%.200s'. Unpack it, and open "
                      "one of them.",
                      unpacking->found, name);
    unpacking->found = name;
    return (unpacking->copy = archive_scratch_file()) >= 0 || cannot_copy(unpacking);
}

static bool copy(struct unpacking *unpacking, const char *data, size_t size) {
    for (ssize_t written; size; data += written, size -= (size_t)written) {
        if ((written = write(unpacking->copy, data, size)) < 0)
            return cannot_copy(unpacking);
    }
    return true;
}

/* Reads to the end, where libzip checks the sum. Keeps the entry in `text`, or else copies it if
 * it is a capture. */
static bool read_entry(struct unpacking *unpacking, uint64_t index, struct bytes *text) {
    char block[1 << 16];
    zip_stat_t entry;
    zip_stat_index(unpacking->zip, index, 0, &entry);
    zip_file_t *file = zip_fopen_index(unpacking->zip, index, 0);
    if (!file)
        return refuse_entry(unpacking, entry.name, zip_get_error(unpacking->zip));
    bool is_fine = true, is_capture = false;
    uint64_t done = 0;
    for (zip_int64_t size; is_fine && (size = zip_fread(file, block, sizeof block));) {
        if (size < 0)
            is_fine = refuse_entry(unpacking, entry.name, zip_file_get_error(file));
        else if ((done += (uint64_t)size) > entry.size)
            is_fine = refuse(unpacking, "is a damaged zip: '%.200s' expands past its stated size.",
                             entry.name);
        else if (text)
            bytes_append(text, block, (size_t)size);
        else if (done == (uint64_t)size && (is_capture = container_has_magic(block, (size_t)size)))
            is_fine = begin_copy(unpacking, entry.name);
        is_fine = is_fine && (!is_capture || copy(unpacking, block, (size_t)size));
    }
    zip_fclose(file);
    return is_fine;
}

/* They lie beside the capture, wherever zipping it again has put that. */
static bool read_marks(struct unpacking *unpacking) {
    char name[PATH_MAX];
    struct bytes text = {0};
    zip_stat_t entry;
    const char *slash = strrchr(unpacking->found, '/');
    snprintf(name, sizeof name, "%.*s" ARCHIVE_MARKS,
             slash ? (int)(slash + 1 - unpacking->found) : 0, unpacking->found);
    if (zip_stat(unpacking->zip, name, ZIP_FL_NOCASE, &entry) != 0)
        return true;
    if (entry.size > MAX_MARKS)
        return refuse(unpacking, "has a " ARCHIVE_MARKS " that expands past the limit of 1 MiB.");
    bool was_read = read_entry(unpacking, entry.index, &text);
    bytes_append(&text, "", 1);
    if (!was_read || text.failed) {
        bytes_finish(&text);
        return false;
    }
    unpacking->capture->report = (const char *)text.data;
    return capture_keep(unpacking->capture, text.data);
}

static bool open_zip(struct unpacking *unpacking) {
    int code = ZIP_ER_OPEN, fd = fcntl(unpacking->capture->fd, F_DUPFD_CLOEXEC, 0);
    zip_error_t error;
    if (fd >= 0 && (unpacking->zip = zip_fdopen(fd, 0, &code)))
        return true;
    if (fd >= 0)
        close(fd);
    if (code == ZIP_ER_NOZIP)
        return refuse(unpacking, "is a zip that is cut short or damaged. Ask for it to be sent "
                                 "again.");
    zip_error_init_with_code(&error, code);
    refuse_entry(unpacking, "its directory", &error);
    zip_error_fini(&error);
    return false;
}

bool archive_unpack(struct capture *capture, struct error *error) {
    struct unpacking unpacking = {capture, .copy = -1, .error = error};
    bool is_fine = open_zip(&unpacking) && check_directory(&unpacking);
    for (zip_int64_t i = 0; is_fine && i < zip_get_num_entries(unpacking.zip, 0); i++)
        is_fine = read_entry(&unpacking, (uint64_t)i, NULL);
    if (is_fine && !unpacking.found)
        refuse(&unpacking, "is a zip that holds no jgfx capture.");
    is_fine = is_fine && unpacking.found && read_marks(&unpacking);
    if (unpacking.zip)
        zip_discard(unpacking.zip);
    close(capture->fd);
    capture->fd = unpacking.copy;
    capture->file_size = is_fine ? (uint64_t)lseek(capture->fd, 0, SEEK_END) : 0;
    return is_fine;
}
