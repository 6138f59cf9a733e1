#include "interposer/capture/output.h"
#include "core/base/message.h"
#include "core/base/frame_list.h"
#include "core/remote/link.h"
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

/* What --output named as this run began; all zeros if nothing. */
static struct stat first_seen;

static void look_once(const char *path) {
    static bool has_looked;
    if (!has_looked && stat(path, &first_seen) != 0)
        first_seen = (struct stat){0};
    has_looked = true;
}

static bool is_as_first_seen(const struct stat *file) {
    return file->st_dev == first_seen.st_dev && file->st_ino == first_seen.st_ino &&
           file->st_size == first_seen.st_size &&
           file->st_mtim.tv_sec == first_seen.st_mtim.tv_sec &&
           file->st_mtim.tv_nsec == first_seen.st_mtim.tv_nsec;
}

/* Tells other runs, until this one ends, that the file is taken. */
static void claim(const char *path) {
    static int fd = -1;
    if (fd >= 0)
        close(fd);
    if ((fd = open(path, O_RDONLY | O_CLOEXEC)) >= 0)
        flock(fd, LOCK_SH | LOCK_NB);
}

static size_t stem_length(const char *path) {
    size_t length = strnlen(path, PATH_MAX);
    return length >= 5 && strcasecmp(path + length - 5, ".jgfx") == 0 ? length - 5 : length;
}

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
    look_once(path);
    if ((output->fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666)) >= 0) {
        claim(path);
        return;
    }
    if (stat(path, &older) != 0) {
        /* A link to a file that is not there yet. */
        output->fd = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0666);
    } else if (!S_ISREG(older.st_mode)) {
        output->fd = open(path, O_WRONLY | O_CLOEXEC);
        output->is_created = false;
    } else if (access(path, W_OK) == 0 && realpath(path, output->replaces)) {
        snprintf(stem, sizeof stem, "%s.new", output->replaces);
        create_unused(output, stem);
    }
    if (output->fd >= 0 && output->is_created)
        claim(output->path);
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
    size_t length = options->output ? stem_length(stem) : strnlen(stem, 128);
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
    struct output probe = {.fd = -1, .is_created = true};
    struct stat older;
    const char *path = options->output;
    if (path)
        look_once(path);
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
    create_numbered(&probe, options, 0, ".test");
    int error = probe.fd >= 0 && write(probe.fd, "", 1) == 1 ? 0 : errno;
    if (probe.fd >= 0)
        output_discard(&probe);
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
        snprintf(stem, sizeof stem, "%.128s-%s", program_name(options),
                 options->settings.frame_times ? "times" : frames);
        create_unused(output, stem);
    }
    return output->fd >= 0 ||
           refuse(options->output && !is_next ? options->output : output->path, strerror(errno));
}

bool output_open_spare(struct output *output, const struct options *options, const char *folder) {
    *output = (struct output){.is_created = true};
    snprintf(output->path, sizeof output->path, "%s/%.128s-last-XXXXXX.jgfx", folder,
             program_name(options));
    return (output->fd = mkostemps(output->path, sizeof ".jgfx" - 1, O_CLOEXEC)) >= 0;
}

const char *output_folder(const struct options *options, char room[PATH_MAX]) {
    const char *slash = options->output ? strrchr(options->output, '/') : NULL;
    if (!slash)
        return ".";
    snprintf(room, PATH_MAX, "%.*s", (int)(slash - options->output) + (slash == options->output),
             options->output);
    return room;
}

const char *output_spare_folder(int index) {
    const char *chosen = getenv("TMPDIR");
    /* Whoever sets TMPDIR has said where such files may go. */
    if (chosen && *chosen)
        return index ? NULL : chosen;
    return index == 0 ? "/var/tmp" : index == 1 ? "/dev/shm" : NULL;
}

static void move_to(struct output *output, const char *path) {
    if (rename(output->path, path) == 0)
        snprintf(output->path, sizeof output->path, "%s", path);
}

static void step_aside(struct output *output) {
    struct output other = {.fd = -1};
    char stem[PATH_MAX];
    snprintf(stem, sizeof stem, "%.*s", (int)stem_length(output->replaces), output->replaces);
    create_unused(&other, stem);
    if (other.fd >= 0) {
        close(other.fd);
        move_to(output, other.path);
    }
    if (strcmp(output->path, output->replaces) != 0)
        message("another capture has taken %s meanwhile, so this one is %s.", output->replaces,
                output->path);
    output->replaces[0] = '\0';
}

/* The lock also keeps two runs from both finding the older file in place. */
static void replace_older(struct output *output) {
    struct stat now;
    int fd = open(output->replaces, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    bool is_claimed = fd >= 0 && flock(fd, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
    if (!is_claimed && (stat(output->replaces, &now) != 0 || is_as_first_seen(&now)))
        move_to(output, output->replaces);
    else
        step_aside(output);
    if (fd >= 0)
        close(fd);
}

/* At the far end of --on, says that a capture can be sent. One that cannot be listed is still sent,
 * when the run has ended. */
static void tell_agent(const char *path, bool is_whole) {
    const char *list = getenv(SAVED_LIST_VARIABLE);
    char entry[NAME_MAX + 2];
    int fd = list ? open(list, O_WRONLY | O_APPEND | O_CLOEXEC) : -1;
    if (fd < 0)
        return;
    snprintf(entry, sizeof entry, "%c%s", is_whole ? SAVED_WHOLE : SAVED_CUT, path);
    if (!strchr(path, '/'))
        write_all(fd, entry, strlen(entry) + 1);
    close(fd);
}

bool output_keep(struct output *output, bool may_replace) {
    if (close(output->fd) != 0)
        return false;
    if (may_replace && output->replaces[0])
        replace_older(output);
    tell_agent(output->path, may_replace);
    return true;
}

void output_discard(struct output *output) {
    close(output->fd);
    if (output->is_created)
        unlink(output->path);
}
