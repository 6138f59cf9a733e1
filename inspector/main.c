/* jgfx-inspect's command line. */
#include "inspector/client/login.h"
#include "core/base/message.h"

#include "inspector/shell/application.h"
#include "inspector/shell/shell.h"
#include "version.h"
#include <errno.h>
#include <getopt.h>
#include <limits.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

#define EXIT_TROUBLE 2
#define DEFAULT_PATIENCE 20

static const char help[] =
    "Usage: jgfx-inspect [OPTIONS] [FILE [OTHER]]\n"
    "Steps through the draws of a capture in a window, and compares it with OTHER.\n"
    "\n"
    "  --frame N      Open at this frame (default: the first)\n"
    "  --draw N       Open at this draw, counted from 0 (default: the frame's last)\n"
    "  --on HOST      Replay on that machine's GPU, through ssh\n"
    "  --scale N      Size of text and controls, from 0.5 to 4 (default: the display's)\n"
    "  --patience N   Seconds in one call after which the driver counts as hung (default: 20)\n"
    "  --help, --version\n"
    "\n"
    "Keys:\n";

struct arguments {
    char file[PATH_MAX];  /* empty to ask for one */
    char other[PATH_MAX]; /* to compare it with; may be empty */
    const char *host;
    double frame, draw; /* negative if not given */
    double scale;       /* 0 for the display's */
    double patience;
};

static _Noreturn void refuse(const char *problem) {
    message("%s. Try jgfx-inspect --help.", problem);
    exit(EXIT_TROUBLE);
}

static double parse_number(const char *option, double least, double most, bool is_whole) {
    struct phrase text = phrase_format("%s", optarg);
    char *end, *comma = is_whole ? NULL : strchr(text.text, ',');
    if (comma)
        *comma = '.';
    double number = strtod(text.text, &end);
    if (end == text.text || end[strspn(end, " \t\r")] || !(number >= least && number <= most) ||
        (is_whole && number != (double)(long long)number))
        refuse(phrase_format("%s takes a %snumber from %.10g to %.10g", option,
                             is_whole ? "whole " : "", least, most)
                   .text);
    return number;
}

static void take_option(int option, const char *word, struct arguments *arguments) {
    switch (option) {
    case 'h':
        fputs(help, stdout);
        keys_print(stdout);
        puts("\nExample:\n  jgfx-inspect gl_app-100-102.jgfx --frame 101 --draw 12");
        exit(EXIT_SUCCESS);
    case 'v':
        puts("jgfx-inspect " JGFX_VERSION_TEXT);
        exit(EXIT_SUCCESS);
    case 'f':
        arguments->frame = parse_number("--frame", 0, UINT32_MAX, true);
        break;
    case 'd':
        arguments->draw = parse_number("--draw", 0, INT_MAX, true);
        break;
    case 's':
        arguments->scale = parse_number("--scale", 0.5, 4, false);
        break;
    case 'p':
        arguments->patience = parse_number("--patience", 1, 86400, false);
        break;
    case 'o':
        if (!*optarg || *optarg == '-')
            refuse("--on needs a machine's name");
        arguments->host = optarg;
        break;
    case ':':
        refuse(phrase_format("%s needs a value", word).text);
    default:
        refuse(optopt ? phrase_format("there is no option -%c", optopt).text
                      : phrase_format("there is no option %s", word).text);
    }
}

static void parse_arguments(int argc, char **argv, struct arguments *arguments) {
    static const struct option options[] = {
        {"help", no_argument, NULL, 'h'},           {"version", no_argument, NULL, 'v'},
        {"frame", required_argument, NULL, 'f'},    {"draw", required_argument, NULL, 'd'},
        {"on", required_argument, NULL, 'o'},       {"scale", required_argument, NULL, 's'},
        {"patience", required_argument, NULL, 'p'}, {0}};
    for (int option; (option = getopt_long(argc, argv, ":h", options, NULL)) != -1;)
        take_option(option, argv[optind - 1], arguments);
    if (argc - optind > 2 || (argc == optind && (arguments->frame >= 0 || arguments->draw >= 0)))
        refuse("name one capture file, or two to compare");
    if (argc - optind == 2 && arguments->host)
        refuse("two captures are compared only on this machine, without --on");
    /* The server must not take a name for an option. */
    for (int i = optind; i < argc; i++)
        snprintf(i == optind ? arguments->file : arguments->other, PATH_MAX, "%s%s",
                 *argv[i] == '-' ? "./" : "", argv[i]);
}

static bool find_server(char path[PATH_MAX]) {
    ssize_t length = readlink("/proc/self/exe", path, PATH_MAX - sizeof "jgfx");
    char *slash = length > 0 ? memrchr(path, '/', (size_t)length) : NULL;
    memcpy(slash ? slash + 1 : path, "jgfx", sizeof "jgfx");
    if (access(path, X_OK) == 0)
        return true;
    message("cannot start %s: %s. It belongs beside jgfx-inspect.", path, strerror(errno));
    return false;
}

static bool go_to_place(struct inspector *inspector, const struct arguments *arguments) {
    if (arguments->frame < 0 && arguments->draw < 0)
        return true;
    int frame =
        arguments->frame < 0 ? 0 : inspector_find_frame(inspector, (long long)arguments->frame);
    if (frame < 0) {
        message("frame %.0f is not in %s, whose first is %lld and last is %lld.", arguments->frame,
                inspector->path, inspector->frames[0].number,
                inspector->frames[inspector->frame_count - 1].number);
        return false;
    }
    if (arguments->draw >= inspector->frames[frame].draw_count) {
        message("frame %lld has %s, counted from 0, and no draw %.0f.",
                inspector->frames[frame].number,
                phrase_count(inspector->frames[frame].draw_count, "draw").text, arguments->draw);
        return false;
    }
    inspector_select(inspector,
                     (struct place){frame, arguments->draw < 0 ? INT_MAX : (int)arguments->draw});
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
                                     arguments->frame < 0 && arguments->draw < 0, &error)) {
        message("cannot compare with %s. %s", arguments->other, error.text);
        return false;
    }
    options.file = arguments->other;
    struct inspector *other = open_first(&options, &(struct arguments){.frame = -1, .draw = -1});
    bool can_be_opened = other;
    inspector_destroy(other);
    return can_be_opened;
}

int main(int argc, char **argv) {
    struct arguments arguments = {.frame = -1, .draw = -1, .patience = DEFAULT_PATIENCE};
    char server[PATH_MAX];
    parse_arguments(argc, argv, &arguments);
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
