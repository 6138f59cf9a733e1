#include "interposer/capture/output.h"
#include "core/message.h"
#include "interposer/capture/frame_list.h"
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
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

bool output_open(struct output *output, const struct options *options) {
    *output = (struct output){.fd = -1, .is_created = true};
    if (options->output) {
        open_named(output, options->output);
    } else {
        char frames[96], stem[PATH_MAX];
        const char *name = options->settings.process[0] ? options->settings.process
                                                        : basename(options->command[0]);
        frame_list_format(&options->settings.frames, '_', frames, sizeof frames);
        snprintf(stem, sizeof stem, "%.128s-%s", name, frames);
        create_unused(output, stem);
    }
    if (output->fd < 0)
        message("cannot write %s: %s. Choose another place with --output.",
                options->output ? options->output : output->path, strerror(errno));
    return output->fd >= 0;
}

bool output_keep(struct output *output, bool may_replace) {
    if (close(output->fd) != 0)
        return false;
    if (may_replace && output->replaces[0] && rename(output->path, output->replaces) == 0)
        memcpy(output->path, output->replaces, sizeof output->path);
    return true;
}

void output_discard(struct output *output) {
    close(output->fd);
    if (output->is_created)
        unlink(output->path);
}
