#include "interposer/capture/options.h"
#include "core/base/message.h"
#include "core/base/frame_list.h"
#include "interposer/capture/trigger_options.h"
#include "version.h"
#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

const char *const frame_end_names[FRAME_END_COUNT] = {"swap",       "finish", "flush",
                                                      "readpixels", "exit",   "mark"};

static const char help[] =
    "Runs an EGL and OpenGL ES program and saves the chosen frames.\n\n"
    "usage: jgfx-capture PROGRAM [ARGUMENTS] --frames LIST [OPTIONS]\n"
    "       jgfx-capture --frames LIST [OPTIONS] -- PROGRAM [ARGUMENTS]\n"
    "       jgfx-capture PROGRAM [ARGUMENTS] --wait|--after SECONDS|--on-error [OPTIONS]\n"
    "       jgfx-capture --last N [OPTIONS] PROGRAM [ARGUMENTS]\n"
    "       jgfx-capture --trigger PID\n\n"
    "  --frames LIST     frames to save, counted from 0: 100-102, or 5,100-102\n"
    "  --wait            save frames at each Enter, SIGUSR1 or --trigger, to numbered files\n"
    "  --after SECONDS   save the frames that follow this time\n"
    "  --on-error        save the frames that follow the first GL error\n"
    "  --count N         how many frames each of those three saves (default: 1)\n"
    "  --last N          keep the last N frames, and save them at a crash or at any trigger\n"
    "  --on-slow MS      with --last, a frame that takes longer than this is a trigger\n"
    "  --limit SIZE      with --last, the most memory that kept frames take (default: 256M)\n"
    "  --spill SIZE      with --last, the most disk that those past it take, or 0 (default: 4G)\n"
    "  --trigger PID     trigger a waiting jgfx-capture, by its process id or its program's\n"
    "  --output FILE     where to save them (default: PROGRAM-LIST.jgfx, never over an older one)\n"
    "  --exit            end the program once they are saved\n"
    "  --no-reference    leave out the device's own picture of each frame\n"
    "  --all-resources   also save the objects that the frames do not use\n"
    "  --frame-end KIND  what ends a frame: swap (default), finish, flush, readpixels, exit, mark\n"
    "  --surface N       count only the swaps of the Nth surface that the program made, from 1\n"
    "  --process NAME    capture this process (default: the first to reach the frames)\n"
    "  --keep-binaries   let the program use its cache of program binaries\n"
    "  --hide-extensions[=LIST]  hide from the program the GL extensions that jgfx cannot record,\n"
    "                    or those of the list\n"
    "  --reread          read what each draw uses again, for writers that jgfx cannot detect\n"
    "  --portable        also store compressed textures decoded, for GPUs that lack their format\n"
    "  --reference-draws store the result of each draw, so that a check can name the first to "
    "differ\n"
    "  --gpu-times       time each draw in the running program\n"
    "  --stacks          store the call stack of each draw and each GL error\n"
    "  --on HOST         run the program on another machine, through ssh\n"
    "  --fetch RUN       with --on, bring back what a run saved after its link was lost\n"
    "  --cwd FOLDER      start the program in this folder\n"
    "  --env NAME=VALUE  set a variable for the program\n"
    "  --display NAME    the program's X or Wayland display, such as :0\n"
    "  --help, --version\n\n"
    "example: jgfx-capture ./gl_app --frames 100-102\n";

enum outcome {
    NOT_MINE,
    TAKEN,
    REFUSED
};

struct arguments {
    char **next, **end;
};

/* Matches "--name value" and "--name=value". Another option is never taken for the value. */
static bool take_value(struct arguments *arguments, const char *name, const char **value) {
    const char *word = *arguments->next;
    size_t length = strlen(name);
    if (strncmp(word, name, length) != 0 || (word[length] && word[length] != '='))
        return false;
    arguments->next++;
    bool has_next = arguments->next < arguments->end && strncmp(*arguments->next, "--", 2) != 0;
    *value = word[length] ? word + length + 1 : has_next ? *arguments->next++ : "";
    return true;
}

static bool take_switch(struct arguments *arguments, const char *name, bool *setting) {
    if (strcmp(*arguments->next, name) != 0)
        return false;
    arguments->next++;
    return *setting = true;
}

static enum outcome set_frames(struct arguments *arguments, const char *value,
                               struct frame_list *frames) {
    char text[8192];
    size_t used = (size_t)snprintf(text, sizeof text, "%s", value);
    while (used < sizeof text && arguments->next < arguments->end &&
           frame_list_continues(text, *arguments->next))
        used += (size_t)snprintf(text + used, sizeof text - used, "%s", *arguments->next++);
    const char *problem =
        used < sizeof text ? frame_list_add(text, frames) : "the list is too long";
    if (problem)
        message("cannot use --frames '%.80s': %s. Examples: 100-102, or 5,100-102.", text, problem);
    return problem ? REFUSED : TAKEN;
}

static enum outcome set_frame_end(const char *value, enum frame_end *frame_end) {
    const char *name = strncasecmp(value, "gl", 2) == 0 ? value + 2 : value;
    for (*frame_end = 0; *frame_end < FRAME_END_COUNT; ++*frame_end) {
        if (strcasecmp(name, frame_end_names[*frame_end]) == 0)
            return TAKEN;
    }
    message("--frame-end takes swap, finish, flush, readpixels, exit or mark, not '%s'.", value);
    return REFUSED;
}

static enum outcome set_surface(const char *value, uint32_t *surface) {
    char *end;
    long number = strtol(value, &end, 10);
    *surface = (uint32_t)number;
    if (number >= 1 && number <= INT32_MAX && !*end)
        return TAKEN;
    message("--surface takes a number from 1, not '%s'.", value);
    return REFUSED;
}

/* Names may come in any case, with or without their GL_. */
static enum outcome add_hidden_extensions(const char *value, struct capture_settings *settings) {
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
    if (problem)
        message("cannot use --hide-extensions '%.80s': %s. Example: "
                "--hide-extensions=GL_NV_path_rendering,GL_NV_bindless_texture",
                value, problem);
    return problem ? REFUSED : TAKEN;
}

static enum outcome need_text(const char *option, const char *value) {
    if (!*value)
        message("%s needs a name after it.", option);
    return *value ? TAKEN : REFUSED;
}

static enum outcome take_remote_option(struct arguments *arguments, struct remote_options *remote) {
    const char *value;
    if (take_value(arguments, "--on", &remote->host))
        return need_text("--on", remote->host);
    if (take_value(arguments, "--fetch", &remote->fetch))
        return need_text("--fetch", remote->fetch);
    if (take_value(arguments, "--cwd", &remote->folder))
        return need_text("--cwd", remote->folder);
    if (take_value(arguments, "--display", &remote->display))
        return need_text("--display", remote->display);
    if (!take_value(arguments, "--env", &value))
        return NOT_MINE;
    bytes_append(&remote->variables, (const void *)&value, sizeof value);
    if (*value != '=' && strchr(value, '='))
        return TAKEN;
    message("--env takes NAME=VALUE, not '%s'.", value);
    return REFUSED;
}

static enum outcome take_trigger_option(struct arguments *arguments, struct options *options) {
    struct capture_settings *settings = &options->settings;
    const char *value;
    bool is_fine;
    uint32_t pid;
    if (take_value(arguments, "--after", &value)) {
        is_fine = options->has_timer = trigger_options_seconds(value, &options->timer_seconds);
    } else if (take_value(arguments, "--count", &value)) {
        is_fine = trigger_options_number("--count", value, TRIGGER_MAX_FRAMES,
                                         &settings->frames_per_trigger);
    } else if (take_value(arguments, "--last", &value)) {
        is_fine =
            trigger_options_number("--last", value, TRIGGER_MAX_FRAMES, &settings->last_frames);
    } else if (take_value(arguments, "--on-slow", &value)) {
        is_fine = trigger_options_slow(value, &settings->slow_nanoseconds);
    } else if (take_value(arguments, "--limit", &options->limit_text)) {
        is_fine = trigger_options_limit(options);
    } else if (take_value(arguments, "--spill", &options->spill_text)) {
        is_fine = trigger_options_spill(options);
    } else if (take_value(arguments, "--trigger", &value)) {
        is_fine = trigger_options_number("--trigger", value, INT32_MAX, &pid);
        options->trigger_pid = (pid_t)pid;
    } else {
        return take_switch(arguments, "--wait", &settings->repeats) ||
                       take_switch(arguments, "--on-error", &settings->on_error)
                   ? TAKEN
                   : NOT_MINE;
    }
    return is_fine ? TAKEN : REFUSED;
}

static enum outcome take_option(struct arguments *arguments, struct options *options) {
    struct capture_settings *settings = &options->settings;
    const char *value;
    if (take_value(arguments, "--frames", &value))
        return set_frames(arguments, value, &settings->frames);

    if (take_value(arguments, "--frame-end", &value)) {
        settings->may_take_marks = false;
        return set_frame_end(value, &settings->frame_end);
    }
    /* Its list is optional, so the next word is one only if it cannot be the program. */
    bool has_list =
        arguments->next + 1 < arguments->end && strncasecmp(arguments->next[1], "GL_", 3) == 0 &&
        strchr(arguments->next[1] + 3, '_') && isupper((unsigned char)arguments->next[1][3]);
    if (!has_list && take_switch(arguments, "--hide-extensions", &settings->hides_unrecorded))
        return TAKEN;
    if (take_value(arguments, "--hide-extensions", &value))
        return add_hidden_extensions(value, settings);
    if (take_value(arguments, "--surface", &value))
        return set_surface(value, &settings->surface);
    if (take_value(arguments, "--process", &value)) {
        snprintf(settings->process, sizeof settings->process, "%s", basename(value));
        return need_text("--process", settings->process);
    }
    return take_switch(arguments, "--exit", &settings->exit_after) ||
                   take_switch(arguments, "--no-reference", &settings->no_reference) ||
                   take_switch(arguments, "--all-resources", &settings->all_resources) ||
                   take_switch(arguments, "--keep-binaries", &settings->keep_binaries) ||
                   take_switch(arguments, "--reread", &settings->reread) ||
                   take_switch(arguments, "--portable", &settings->portable) ||
                   take_switch(arguments, "--reference-draws", &settings->reference_draws) ||
                   take_switch(arguments, "--gpu-times", &settings->gpu_times) ||
                   take_switch(arguments, "--stacks", &settings->stacks)
               ? TAKEN
               : NOT_MINE;
}

/* Options that a jgfx-capture on another machine must be given too are noted word for word. */
static enum outcome take_any_option(struct arguments *arguments, struct options *options) {
    char **first = arguments->next;
    if (take_value(arguments, "--output", &options->output))
        return need_text("--output", options->output);
    enum outcome outcome = take_remote_option(arguments, &options->remote);
    if (outcome != NOT_MINE)
        return outcome;
    outcome = take_trigger_option(arguments, options);
    if (outcome == NOT_MINE)
        outcome = take_option(arguments, options);
    bytes_append(&options->remote.capture_words, (const void *)first,
                 (size_t)(arguments->next - first) * sizeof *first);
    return outcome;
}

static int check_complete(struct options *options) {
    struct capture_settings *settings = &options->settings;
    if (options->remote.fetch) {
        if (options->remote.host && !options->command[0] && !options->remote.capture_words.size)
            return -1;
        message("--fetch goes with --on and --output only, as in: jgfx-capture --on jetson --fetch "
                "RUN");
        return 2;
    }
    if (!trigger_options_check(options))
        return 2;
    if (settings->frame_end == FRAME_END_EXIT && !settings->frames.count)
        frame_list_parse("0", &settings->frames);
    if (!options->command[0])
        message("name the program to run, as in: jgfx-capture ./gl_app --frames 100-102");
    else if (!settings->frames.count && !settings->frames_per_trigger)
        message("choose the frames to save, as in: jgfx-capture %s --frames 100-102, or --wait",
                options->command[0]);
    else if (settings->frame_end == FRAME_END_EXIT &&
             settings->frames.ranges[settings->frames.count - 1].last)
        message("with --frame-end exit the whole run is frame 0; use --frames 0.");
    else
        return -1;
    return 2;
}

int options_parse(int argc, char **argv, struct options *options) {
    struct arguments arguments = {argv + 1, argv + argc};
    char **command_end = options->command = argv + 1;
    bool takes_options = true;
    int option_count = 0;
    options->settings.may_take_marks = true;
    while (arguments.next < arguments.end) {
        char *word = *arguments.next;
        bool has_program = command_end > options->command;
        enum outcome outcome = takes_options ? take_any_option(&arguments, options) : NOT_MINE;
        if (outcome == REFUSED)
            return 2;
        option_count += outcome == TAKEN;
        if (outcome == TAKEN)
            continue;
        arguments.next++;
        if (takes_options && strcmp(word, "--") == 0) {
            takes_options = false;
        } else if (has_program || !takes_options || word[0] != '-') {
            *command_end++ = word;
        } else if (strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0) {
            return fputs(help, stdout) < 0;
        } else if (strcmp(word, "--version") == 0) {
            return puts("jgfx-capture " JGFX_VERSION_TEXT) < 0;
        } else {
            message("there is no option %s; see jgfx-capture --help.", word);
            return 2;
        }
    }
    *command_end = NULL;
    if (!options->trigger_pid)
        return check_complete(options);
    if (option_count == 1 && !options->command[0])
        return -1;
    message("--trigger takes a process id and nothing else. To start a program, use --wait.");
    return 2;
}
