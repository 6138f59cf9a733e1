#include "interposer/capture/options.h"
#include "core/base/message.h"
#include "core/base/options.h"
#include "version.h"
#include <ctype.h>
#include <strings.h>
#include <unistd.h>

#define MAX_SECONDS (30 * 24 * 3600)
#define MAX_SIZE 0x1p36
/* The default of --limit, in MiB, is a share of the machine's memory between these. */
#define LIMIT_SHARE 4
#define MIN_DEFAULT_LIMIT 256
#define MAX_DEFAULT_LIMIT 2048
#define DEFAULT_SPILL "4G"
#define DEFAULT_SPILL_BYTES 0x1p32

const char *const frame_end_names[FRAME_END_COUNT] = {"swap",       "finish", "flush",
                                                      "readpixels", "exit",   "mark"};

static const char usage[] =
    "Runs an OpenGL or OpenGL ES program, on EGL or GLX, and saves the chosen frames.\n\n"
    "usage: jgfx-capture PROGRAM [ARGUMENTS] --frames LIST [OPTIONS]\n"
    "       jgfx-capture --frames LIST [OPTIONS] -- PROGRAM [ARGUMENTS]\n"
    "       jgfx-capture PROGRAM [ARGUMENTS] --wait|--after SECONDS|--on-error [OPTIONS]\n"
    "       jgfx-capture --last N [OPTIONS] PROGRAM [ARGUMENTS]\n"
    "       jgfx-capture --frame-times [OPTIONS] PROGRAM [ARGUMENTS]\n"
    "       jgfx-capture --trigger PID\n\n";

static bool take_frames(void *data, const char *value, struct error *error) {
    return frame_list_add(value, &((struct options *)data)->settings.frames, error);
}

static bool take_frame_end(void *data, const char *value, struct error *error) {
    struct capture_settings *settings = &((struct options *)data)->settings;
    const char *name = strncasecmp(value, "gl", 2) == 0 ? value + 2 : value;
    settings->may_take_marks = false;
    for (settings->frame_end = 0; settings->frame_end < FRAME_END_COUNT; settings->frame_end++) {
        if (strcasecmp(name, frame_end_names[settings->frame_end]) == 0)
            return true;
    }
    return error_set(
        error, "--frame-end takes swap, finish, flush, readpixels, exit or mark, not '%s'.", value);
}

static bool take_process(void *data, const char *value, struct error *error) {
    struct capture_settings *settings = &((struct options *)data)->settings;
    snprintf(settings->process, sizeof settings->process, "%s", basename(value));
    return *settings->process ||
           error_set(error, "--process takes a program's name, not '%s'.", value);
}

static bool take_variable(void *data, const char *value, struct error *error) {
    bytes_append(&((struct options *)data)->remote.variables, (const void *)&value, sizeof value);
    return (*value != '=' && strchr(value, '=')) ||
           error_set(error, "--env takes NAME=VALUE, not '%s'.", value);
}

/* The list is optional, so the next word is one only if it cannot be the program. */
static bool is_extension(const char *word) {
    return strncasecmp(word, "GL_", 3) == 0 && strchr(word + 3, '_') &&
           isupper((unsigned char)word[3]);
}

/* Names may come in any case, with or without their GL_. */
static bool take_hidden_extensions(void *data, const char *value, struct error *error) {
    struct capture_settings *settings = &((struct options *)data)->settings;
    if (!value)
        return settings->hides_unrecorded = true;
    static const char separators[] = ",;: \t\r\n";
    char *list = settings->hidden_extensions;
    const char *at = value + strspn(value, separators);
    const char *problem = *at ? NULL : "it names no extension";
    for (size_t size; *at && !problem; at += size + strspn(at + size, separators)) {
        size_t used = strlen(list), room = sizeof settings->hidden_extensions - used;
        size = strcspn(at, separators);
        for (size_t i = 0; i < size; i++)
            problem = isalnum((unsigned char)at[i]) || at[i] == '_'
                          ? problem
                          : "a name has only letters, digits and _";
        if (strncasecmp(at, "EGL_", 4) == 0 || strncasecmp(at, "GLX_", 4) == 0)
            problem = "only GL's own extensions can be hidden";
        if ((size_t)snprintf(list + used, room, "%s%.*s ", strncasecmp(at, "GL_", 3) ? "GL_" : "",
                             (int)size, at) >= room)
            problem = "the list is too long";
    }
    return !problem || error_set(error,
                                 "cannot use --hide-extensions '%.80s': %s. Example: "
                                 "--hide-extensions=GL_NV_path_rendering,GL_NV_bindless_texture",
                                 value, problem);
}

static void choose_limit(struct options *options) {
    static char text[24];
    int64_t mebibytes = (int64_t)sysconf(_SC_PHYS_PAGES) * getpagesize() / LIMIT_SHARE >> 20;
    mebibytes = mebibytes < MIN_DEFAULT_LIMIT   ? MIN_DEFAULT_LIMIT
                : mebibytes > MAX_DEFAULT_LIMIT ? MAX_DEFAULT_LIMIT
                                                : mebibytes;
    snprintf(text, sizeof text, "%dM", (int)mebibytes);
    options->limit_text = text;
    options->settings.limit = (uint64_t)mebibytes << 20;
}

static bool check_triggers(struct options *options, struct error *error) {
    struct capture_settings *settings = &options->settings;
    const char *option = settings->last_frames ? "--last"
                         : settings->repeats   ? "--wait"
                         : options->has_timer  ? "--after"
                         : settings->on_error  ? "--on-error"
                                               : NULL;
    const char *needs_last = options->limit_text          ? "--limit"
                             : options->spill_text        ? "--spill"
                             : settings->slow_nanoseconds ? "--on-slow"
                                                          : NULL;
    if (!settings->last_frames && needs_last) {
        error_set(error,
                  "%s needs --last, as in --last 30. If it is the program's own option, put -- "
                  "before it.",
                  needs_last);
    } else if (!option && settings->frames_per_trigger) {
        error_set(error,
                  "--count needs --wait, --after or --on-error. If it is the program's own option, "
                  "put -- before it.");
    } else if (option && settings->frames.count) {
        error_set(error, "--frames and %s both choose the frames; use one of them.", option);
    } else if (option && settings->frame_end == FRAME_END_EXIT) {
        error_set(error, "with --frame-end exit the whole run is one frame, so none can follow %s.",
                  option);
    } else {
        settings->frames_after = settings->last_frames ? settings->frames_per_trigger : 0;
        if (!options->limit_text)
            choose_limit(options);
        options->has_spill = options->spill_text;
        options->spill_text = options->spill_text ? options->spill_text : DEFAULT_SPILL;
        if (option && !settings->frames_per_trigger)
            settings->frames_per_trigger = 1;
        return true;
    }
    return false;
}

static bool check_frame_times(struct options *options, struct error *error) {
    struct capture_settings *settings = &options->settings;
    const char *other = settings->frames.count                  ? "--frames"
                        : settings->last_frames                 ? "--last"
                        : settings->repeats                     ? "--wait"
                        : options->has_timer                    ? "--after"
                        : settings->on_error                    ? "--on-error"
                        : settings->slow_nanoseconds            ? "--on-slow"
                        : settings->exit_after                  ? "--exit"
                        : settings->gpu_times                   ? "--gpu-times"
                        : settings->stacks                      ? "--stacks"
                        : settings->cuda                        ? "--cuda"
                        : settings->reference_draws             ? "--reference-draws"
                        : settings->frame_end == FRAME_END_EXIT ? "--frame-end exit"
                                                                : NULL;
    /* No shader is saved, and a program without its cache would stutter where it otherwise does
     * not. */
    settings->keep_binaries = true;
    return !other ||
           error_set(error,
                     "--frame-times times a whole run and records no frame, so it cannot go with "
                     "%s. Any other capture has the times of the frames before it too.",
                     other);
}

static bool check_complete(struct options *options, int option_count, struct error *error) {
    struct capture_settings *settings = &options->settings;
    if (options->trigger_pid)
        return (option_count == 1 && !options->command[0]) ||
               error_set(error, "--trigger takes a process id and nothing else. To start a "
                                "program, use --wait.");
    if (options->remote.fetch) {
        if (options->remote.host && !options->command[0] && !options->remote.capture_words.size)
            return true;
        error_set(
            error,
            "--fetch goes with --on and --output only, as in: jgfx-capture --on jetson --fetch "
            "RUN");
        return false;
    }
    if ((settings->frame_times && !check_frame_times(options, error)) ||
        !check_triggers(options, error))
        return false;
    if (settings->frame_end == FRAME_END_EXIT && !settings->frames.count)
        frame_list_add("0", &settings->frames, NULL);
    if (!options->command[0])
        error_set(error, "name the program to run, as in: jgfx-capture ./gl_app --frames 100-102");
    else if (!settings->frames.count && !settings->frames_per_trigger && !settings->frame_times)
        error_set(error,
                  "choose the frames to save, as in: jgfx-capture %s --frames 100-102, or --wait",
                  options->command[0]);
    else if (settings->frame_end == FRAME_END_EXIT &&
             settings->frames.ranges[settings->frames.count - 1].last)
        error_set(error, "with --frame-end exit the whole run is frame 0; use --frames 0.");
    else
        return true;
    return false;
}

static int print_help(const struct option *shared, const struct option *local) {
    fputs(usage, stdout);
    for (; shared->row.flag; shared++)
        option_print_help(&shared->row, stdout);
    for (; local->row.flag; local++)
        option_print_help(&local->row, stdout);
    return puts("  --help, --version\n\nexample: jgfx-capture ./gl_app --frames 100-102") < 0;
}

static int refuse(const struct error *error) {
    message("%s", error->text);
    return 2;
}

/* Leaves the program and its arguments at the start of `words`. The `shared` options are those that
 * a jgfx-capture on another machine must be given too, so they are noted word for word. */
static int take_words(char **words, const struct option *shared, const struct option *local,
                      struct options *options, int *option_count) {
    char **command_end = options->command = words;
    struct error error;
    for (bool takes_options = true; *words; words++) {
        const struct option *for_both = takes_options ? option_find(shared, *words) : NULL,
                            *option =
                                for_both || !takes_options ? for_both : option_find(local, *words);
        char **first = words;
        if (option) {
            if (!option_take(option, &words, "jgfx-capture", options, &error))
                return refuse(&error);
            if (for_both)
                bytes_append(&options->remote.capture_words, (const void *)first,
                             (size_t)(words + 1 - first) * sizeof *first);
            ++*option_count;
        } else if (takes_options && strcmp(*words, "--") == 0) {
            takes_options = false;
        } else if (command_end > options->command || !takes_options || **words != '-') {
            *command_end++ = *words;
        } else if (strcmp(*words, "--help") == 0 || strcmp(*words, "-h") == 0) {
            return print_help(shared, local);
        } else if (strcmp(*words, "--version") == 0) {
            return puts("jgfx-capture " JGFX_VERSION_TEXT) < 0;
        } else {
            error_set(&error, "there is no option %s; see jgfx-capture --help.", *words);
            return refuse(&error);
        }
    }
    *command_end = NULL;
    return -1;
}

#define ROW(flag, value, help)                                                                     \
    { flag, value, NULL, help }

int options_parse(int argc, char **argv, struct options *options) {
    struct capture_settings *settings = &options->settings;
    struct remote_options *remote = &options->remote;
    double slow_seconds = 0, limit = 0, spill = DEFAULT_SPILL_BYTES;
    uint32_t trigger_pid = 0;
    const struct option shared[] = {
        {ROW("--frames", "LIST", "frames to save, counted from 0: 100-102, or 5,100-102"),
         .take = take_frames},
        {ROW("--wait", NULL, "save frames at each Enter, SIGUSR1 or --trigger, to numbered files"),
         .is_given = &settings->repeats},
        {ROW("--after", "SECONDS", "save the frames that follow this time"), 0, MAX_SECONDS,
         "a time of up to 30 days in seconds, such as 2.5", .is_given = &options->has_timer,
         .amount = &options->timer_seconds},
        {ROW("--on-error", NULL, "save the frames that follow the first GL error"),
         .is_given = &settings->on_error},
        {ROW("--count", "N", "how many frames each of those three saves (default: 1)"), 1,
         TRIGGER_MAX_FRAMES, .whole = &settings->frames_per_trigger},
        {ROW("--last", "N", "keep the last N frames, and save them at a crash or at any trigger"),
         1, TRIGGER_MAX_FRAMES, .whole = &settings->last_frames},
        {ROW("--on-slow", "MS", "with --last, a frame that takes longer than this is a trigger"),
         1e-6, MAX_SECONDS, "a time in milliseconds, such as 33.4", .amount = &slow_seconds},
        {ROW("--limit", "SIZE",
             "with --last, the most memory that frames take (default: 1/4 of all, up to 2G)"),
         0x1p12, MAX_SIZE, "a size from 4K to 64G, such as 256M", .text = &options->limit_text,
         .amount = &limit},
        {ROW("--spill", "SIZE",
             "with --last, the most disk that those past it take, or 0 (default: " DEFAULT_SPILL
             ")"),
         0, MAX_SIZE, "a size from 0 to 64G, such as 4G", .text = &options->spill_text,
         .amount = &spill},
        {ROW("--frame-times", NULL,
             "save only how long each frame of the run took, and the sensors"),
         .is_given = &settings->frame_times},
        {ROW("--trigger", "PID",
             "trigger a waiting jgfx-capture, by its process id or its program's"),
         1, INT32_MAX, .whole = &trigger_pid},
        {ROW("--exit", NULL, "end the program once the frames are saved"),
         .is_given = &settings->exit_after},
        {ROW("--no-reference", NULL, "leave out the device's own picture of each frame"),
         .is_given = &settings->no_reference},
        {ROW("--all-resources", NULL, "also save the objects that the frames do not use"),
         .is_given = &settings->all_resources},
        {ROW("--frame-end", "KIND",
             "what ends a frame: swap (default), finish, flush, readpixels, exit, mark"),
         .take = take_frame_end},
        {ROW("--surface", "N",
             "count only the swaps of the Nth surface that the program made, from 1"),
         1, INT32_MAX, .whole = &settings->surface},
        {ROW("--process", "NAME", "capture this process (default: the first to reach the frames)"),
         .take = take_process},
        {ROW("--keep-binaries", NULL, "let the program use its cache of program binaries"),
         .is_given = &settings->keep_binaries},
        {ROW("--hide-extensions", "[=NAMES]",
             "hide from the program the GL extensions that jgfx cannot record, or these"),
         .is_value = is_extension, .take = take_hidden_extensions},
        {ROW("--reread", NULL,
             "read what each draw uses again, for writers that jgfx cannot detect"),
         .is_given = &settings->reread},
        {ROW("--portable", NULL,
             "also store compressed textures decoded, for GPUs that lack their format"),
         .is_given = &settings->portable},
        {ROW("--reference-draws", NULL,
             "store the result of each draw, so that a check can name the first to differ"),
         .is_given = &settings->reference_draws},
        {ROW("--gpu-times", NULL, "time each draw in the running program"),
         .is_given = &settings->gpu_times},
        {ROW("--stacks", NULL,
             "store the call stack of each draw and GL error, and in long gaps between calls"),
         .is_given = &settings->stacks},
        {ROW("--cuda", NULL, "store CUDA's kernels and copies, by the machine's own CUPTI"),
         .is_given = &settings->cuda},
        {.row = {0}}};
    const struct option local[] = {
        {ROW("--output", "FILE",
             "where to save the frames (default: PROGRAM-LIST.jgfx, never over an older one)"),
         .text = &options->output},
        {ROW("--on", "HOST", "run the program on another machine, through ssh"),
         .text = &remote->host},
        {ROW("--fetch", "RUN", "with --on, bring back what a run saved after its link was lost"),
         .text = &remote->fetch},
        {ROW("--cwd", "FOLDER", "start the program in this folder"), .text = &remote->folder},
        {ROW("--env", "NAME=VALUE", "set a variable for the program"), .take = take_variable},
        {ROW("--display", "NAME", "the program's X or Wayland display, such as :0"),
         .text = &remote->display},
        {.row = {0}}};
    struct error error;
    int option_count = 0;
    settings->may_take_marks = true;
    int status = take_words(argv + (argc > 0), shared, local, options, &option_count);
    settings->slow_nanoseconds = (int64_t)(slow_seconds * 1e9);
    settings->limit = (uint64_t)limit;
    options->spill = (uint64_t)spill;
    options->trigger_pid = (pid_t)trigger_pid;
    return status >= 0 || check_complete(options, option_count, &error) ? status : refuse(&error);
}
