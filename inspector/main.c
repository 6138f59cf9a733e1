/* jgfx-inspect's command line. */
#include "core/base/options.h"
#include "core/base/process.h"
#include "inspector/model/frame_times.h"
#include "inspector/client/login.h"
#include "core/base/message.h"
#include "inspector/shell/application.h"
#include "inspector/shell/shell.h"
#include "version.h"
#include <errno.h>
#include <limits.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

#define EXIT_TROUBLE 2
#define DEFAULT_PATIENCE 20

struct arguments {
    char file[PATH_MAX];  /* empty to ask for one */
    char other[PATH_MAX]; /* to compare it with; may be empty */
    const char *host;
    bool has_frame, has_draw;
    uint32_t frame, draw;
    double scale; /* 0 for the display's */
    double patience;
};

static _Noreturn void refuse(const char *problem) {
    message("%s%s", problem, strstr(problem, "--help") ? "" : " See jgfx-inspect --help.");
    exit(EXIT_TROUBLE);
}

static _Noreturn void print_help(const struct option *options) {
    puts("Usage: jgfx-inspect [OPTIONS] [FILE [OTHER]]\n"
         "Steps through the draws of a capture in a window, and compares it with OTHER.\n");
    for (; options->row.help; options++)
        option_print_help(&options->row, stdout);
    puts("  --help, --version\n\nKeys:");
    keys_print(stdout);
    puts("\nExample:\n  jgfx-inspect gl_app-100-102.jgfx --frame 101 --draw 12");
    exit(EXIT_SUCCESS);
}

static void add_file(struct arguments *arguments, const char *word) {
    if (*arguments->other)
        refuse("name one capture file, or two to compare.");
    /* The server must not take a name for an option. */
    snprintf(*arguments->file ? arguments->other : arguments->file, PATH_MAX, "%s%s",
             *word == '-' ? "./" : "", word);
}

static void parse_arguments(char **words, struct arguments *arguments) {
    bool wants_help = false, wants_version = false, takes_options = true;
    struct error error;
    const struct option options[] = {
        {{"--frame", "N", .help = "Open at this frame (default: the trigger's, or the first)"},
         .most = UINT32_MAX,
         .is_given = &arguments->has_frame,
         .whole = &arguments->frame},
        {{"--draw", "N", .help = "Open at this draw, counted from 0 (default: the frame's last)"},
         .most = INT_MAX,
         .is_given = &arguments->has_draw,
         .whole = &arguments->draw},
        {{"--on", "HOST", .help = "Replay on that machine's GPU, through ssh"},
         .text = &arguments->host},
        {{"--scale", "FACTOR",
          .help = "Size of text and controls, from 0.5 to 4 (default: the display's)"},
         0.5,
         4,
         "a number from 0.5 to 4",
         .amount = &arguments->scale},
        {{"--patience", "SECONDS",
          .help = "Time in one call after which the driver counts as hung (default: 20)"},
         1,
         86400,
         "a number from 1 to 86400",
         .amount = &arguments->patience},
        {{.flag = "--help"}, .is_given = &wants_help},
        {{.flag = "--version"}, .is_given = &wants_version},
        {.row = {0}}};
    for (; *words && !wants_help && !wants_version; words++) {
        const struct option *option = option_find_shortened(options, *words);
        if (!takes_options || **words != '-' || !(*words)[1])
            add_file(arguments, *words);
        else if (strcmp(*words, "--") == 0)
            takes_options = false;
        else if (strcmp(*words, "-h") == 0)
            wants_help = true;
        else if (!option)
            refuse(phrase_format("there is no option %s; see jgfx-inspect --help.", *words).text);
        else if (!option_take(option, &words, "jgfx-inspect", NULL, &error))
            refuse(error.text);
    }
    if (wants_help)
        print_help(options);
    if (wants_version)
        exit(puts("jgfx-inspect " JGFX_VERSION_TEXT) < 0 ? EXIT_TROUBLE : EXIT_SUCCESS);
    if (arguments->host && *arguments->host == '-')
        refuse("--on needs a machine's name.");
    if (!*arguments->file && (arguments->has_frame || arguments->has_draw))
        refuse("name one capture file, or two to compare.");
    if (*arguments->other && arguments->host)
        refuse("two captures are compared only on this machine, without --on.");
}

static bool find_server(char path[PATH_MAX]) {
    process_own_path(path);
    char *name = strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
    snprintf(name, PATH_MAX - (size_t)(name - path), "jgfx");
    if (access(path, X_OK) == 0)
        return true;
    message("cannot start %s: %s. It belongs beside jgfx-inspect.", path, strerror(errno));
    return false;
}

static bool go_to_place(struct inspector *inspector, const struct arguments *arguments) {
    if (!arguments->has_frame && !arguments->has_draw)
        return true;
    if (inspector_has_only_times(inspector)) {
        message("%s holds the times of frames and none of their calls, so it has none to open at.",
                inspector->path);
        return false;
    }
    int frame = !arguments->has_frame ? inspector->place.frame
                                      : inspector_find_frame(inspector, arguments->frame);
    if (frame < 0) {
        message("frame %u is not in %s, whose first is %lld and last is %lld.", arguments->frame,
                inspector->path, inspector->frames[0].number,
                inspector->frames[inspector->frame_count - 1].number);
        return false;
    }
    if (arguments->has_draw && (int)arguments->draw >= inspector->frames[frame].draw_count) {
        message("frame %lld has %s, counted from 0, and no draw %u.",
                inspector->frames[frame].number,
                phrase_count(inspector->frames[frame].draw_count, "draw").text, arguments->draw);
        return false;
    }
    inspector_select(inspector,
                     (struct place){frame, !arguments->has_draw ? INT_MAX : (int)arguments->draw});
    return true;
}

/* Before there is a window, so that a script learns of a bad file from the exit status. */
static struct inspector *open_first(const struct worker_options *options,
                                    const struct arguments *arguments) {
    struct inspector *inspector = inspector_create(options);
    const char *problem = inspector ? NULL : "There is not enough memory.";
    while (!problem && !(problem = inspector_continue_opening(inspector)) && !inspector->frames)
        store_wait(inspector->store, LANE_STEPPING);
    if (problem && !(inspector && store_was_explained(inspector->store, LANE_STEPPING)))
        message("cannot open %s. %s", options->file, problem);
    if (!problem && go_to_place(inspector, arguments))
        return inspector;
    inspector_destroy(inspector);
    return NULL;
}

static bool take_other(struct inspector *inspector, struct worker_options options,
                       const struct arguments *arguments) {
    struct error error;
    if (!inspector_compare_with_file(inspector, arguments->other,
                                     !arguments->has_frame && !arguments->has_draw, &error)) {
        message("cannot compare with %s. %s", arguments->other, error.text);
        return false;
    }
    options.file = arguments->other;
    struct inspector *other = open_first(&options, &(struct arguments){.host = NULL});
    bool can_be_opened = other;
    inspector_destroy(other);
    return can_be_opened;
}

int main(int argc, char **argv) {
    struct arguments arguments = {.patience = DEFAULT_PATIENCE};
    char server[PATH_MAX];
    parse_arguments(argv + (argc > 0), &arguments);
    signal(SIGPIPE, SIG_IGN);
    if (!find_server(server) || (arguments.host && !login_share()))
        return EXIT_TROUBLE;
    struct worker_options options = {server,      arguments.file, arguments.host,
                                     window_wake, STDERR_FILENO,  arguments.patience};

    struct inspector *inspector = *arguments.file ? open_first(&options, &arguments) : NULL;
    if (inspector && *arguments.other && !take_other(inspector, options, &arguments)) {
        inspector_destroy(inspector);
        return EXIT_TROUBLE;
    }
    bool has_run = (inspector || !*arguments.file) &&
                   application_run(inspector, &options, (float)arguments.scale);
    if (arguments.host)
        login_close(arguments.host);
    return has_run ? EXIT_SUCCESS : EXIT_TROUBLE;
}
