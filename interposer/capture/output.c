#include "interposer/capture/output.h"
#include "core/base/message.h"
#include "core/base/frame_list.h"
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

/* Creates STEM.jgfx, or else STEM-2.jgfx and so on. */
static void create_unused(struct output *output, const char *stem) {
    for (int attempt = 1; attempt < 100000; attempt++) {
        int length = attempt == 1
                         ? snprintf(output->path, sizeof output->path, "%s.jgfx", stem)
                         : snprintf(output->path, sizeof output->path, "%s-%d.jgfx", stem, attempt);
        errno = ENAMETOOLONG;
        if (length < (int)sizeof output->path)
            output->fd = open(output->path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        if (output->fd >= 0 || errno != EEXIST)
            return;
    }
}

static void open_named(struct output *output, const char *path) {
    struct stat older;
    char stem[PATH_MAX + 16];
    snprintf(output->path, sizeof output->path, "%s", path);
    if (stat(path, &older) != 0) {
        output->fd = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0666);
    } else if (!S_ISREG(older.st_mode)) {
        output->fd = open(path, O_WRONLY | O_CLOEXEC);
        output->is_created = false;
    } else if (access(path, W_OK) == 0 && realpath(path, output->replaces)) {
        snprintf(stem, sizeof stem, "%s.new", output->replaces);
        create_unused(output, stem);
    }
}

static const char *program_name(const struct options *options) {
    return options->settings.process[0] ? options->settings.process : basename(options->command[0]);
}

static bool is_numbered(const struct options *options) {
    return options->settings.repeats || (options->settings.frames_per_trigger && !options->output);
}

/* Creates STEM-N and the extension, with the first unused N after `number`, and returns that N. */
static unsigned create_numbered(struct output *output, const struct options *options,
                                unsigned number, const char *extension) {
    const char *stem = options->output ? options->output : program_name(options);
    size_t length = strnlen(stem, options->output ? PATH_MAX : 128);
    if (options->output && length >= 5 && strcasecmp(stem + length - 5, ".jgfx") == 0)
        length -= 5;
    do {
        errno = ENAMETOOLONG;
        if (snprintf(output->path, sizeof output->path, "%.*s%s-%u%s", (int)length, stem,
                     options->output                 ? ""
                     : options->settings.last_frames ? "-last"
                                                     : "-trigger",
                     ++number, extension) < (int)sizeof output->path)
            output->fd = open(output->path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    } while (output->fd < 0 && errno == EEXIST);
    return number;
}

static bool refuse(const char *path, const char *cause) {
    message("cannot write %s: %s. Choose another place with --output.", path, cause);
    return false;
}

bool output_check(const struct options *options) {
    struct output trial = {.fd = -1, .is_created = true};
    struct stat older;
    const char *path = options->output;
    if (path && stat(path, &older) == 0) {
        if (S_ISDIR(older.st_mode))
            return refuse(path, strerror(EISDIR));
        if (!S_ISREG(older.st_mode) && is_numbered(options))
            return refuse(path, "--wait makes numbered files, and this is a pipe or a device");
        if (!is_numbered(options) && access(path, W_OK) != 0)
            return refuse(path, strerror(errno));
        if (!S_ISREG(older.st_mode))
            return true;
    }
    /* Under another extension, so that whoever watches for captures does not take it for one. */
    create_numbered(&trial, options, 0, ".test");
    int error = trial.fd >= 0 && write(trial.fd, "", 1) == 1 ? 0 : errno;
    if (trial.fd >= 0)
        output_discard(&trial);
    return !error || refuse(path ? path : "to this folder", strerror(error));
}

bool output_open(struct output *output, const struct options *options) {
    *output = (struct output){.fd = -1, .is_created = true, .number = output->number};
    /* Under --last a later file must not replace the first. */
    bool is_next = is_numbered(options) || (options->settings.last_frames && output->number);
    if (is_next) {
        output->number = create_numbered(output, options, output->number, ".jgfx");
    } else if (options->output) {
        open_named(output, options->output);
        output->number = 1;
    } else {
        char frames[96], stem[PATH_MAX];
        frame_list_format(&options->settings.frames, '_', frames, sizeof frames);
        snprintf(stem, sizeof stem, "%.128s-%s", program_name(options), frames);
        create_unused(output, stem);
    }
    return output->fd >= 0 ||
           refuse(options->output && !is_next ? options->output : output->path, strerror(errno));
}

bool output_keep(struct output *output, bool may_replace) {
    if (close(output->fd) != 0)
        return false;
    if (may_replace && output->replaces[0] && rename(output->path, output->replaces) == 0)
        memcpy(output->path, output->replaces, sizeof output->path);
    remote_note_saved(output->path, may_replace);
    return true;
}

void output_discard(struct output *output) {
    close(output->fd);
    if (output->is_created)
        unlink(output->path);
}
