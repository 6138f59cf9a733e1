#include "inspector/client/login.h"
#include "inspector/layout.h"
#include "inspector/ui/window.h"
#include <getopt.h>
#include <limits.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

#define EXIT_TROUBLE 2

static const char help[] =
    "Usage: jgfx-inspect [--on HOST] [--scale N] FILE\n"
    "Steps through the draws of a capture in a window.\n"
    "\n"
    "  --on HOST   Replay on that machine's GPU, through ssh\n"
"  --scale N   Size of text and controls, from 0.5 to 4 (default: the display's)\n"
    "  --help      Show this text\n"
    "  --version   Show the version\n"
    "\n"
    "Keys:\n"
    "  Up, Down             The previous or next draw\n"
    "  Page Up, Page Down   The previous or next frame\n"
    "  Home, End            The frame's first or last draw\n"
    "  A                    The next attachment\n"
    "  D                    The device's own picture, or back\n"
    "  F, 1                 Fit the picture, or show it pixel for pixel\n"
    "  N                    The notices, or back\n"
    "  Escape               Back to the render target\n"
    "  Ctrl+Q               Quit\n"
    "\n"
    "Example:\n"
    "  jgfx-inspect gl_app-100-102.jgfx\n";

struct arguments {
    char file[PATH_MAX];
const char *host; /* NULL to replay here */
    float scale; /* 0 for the display's */
};

static _Noreturn void refuse(const char *problem) {
    fprintf(stderr, "jgfx-inspect: %s. Try jgfx-inspect --help.\n", problem);
    exit(EXIT_TROUBLE);
}

static void parse_arguments(int argc, char **argv, struct arguments *arguments) {
    static const struct option options[] = {{"help", no_argument, NULL, 'h'},
                                            {"version", no_argument, NULL, 'v'},
                                            {"on", required_argument, NULL, 'o'},
{"scale", required_argument, NULL, 's'},
                                            {0}};
    char *end;
    for (int option; (option = getopt_long(argc, argv, ":h", options, NULL)) != -1;) {
        switch (option) {
        case 'h':
            fputs(help, stdout);
            exit(EXIT_SUCCESS);
        case 'v':
            puts("jgfx-inspect " JGFX_VERSION);
            exit(EXIT_SUCCESS);
        case 'o':
 if (!*optarg || *optarg == '-')
   refuse("--on needs a machine's name");
 arguments->host = optarg;
 break;
case 's':
            arguments->scale = strtof(optarg, &end);
            if (*end || !(arguments->scale >= 0.5f && arguments->scale <= 4))
                refuse("--scale takes a number from 0.5 to 4");
            break;
        case ':':
            refuse(optopt == 'o' ? "--on needs a machine's name" : "--scale needs a number");
        default:
            refuse(optopt ? phrase_format("there is no option -%c", optopt).text
                          : phrase_format("there is no option %s", argv[optind - 1]).text);
        }
    }
    if (argc - optind != 1)
        refuse("name one capture file");
    /* The server must not take the name for an option. */
    snprintf(arguments->file, sizeof arguments->file, "%s%s", *argv[optind] == '-' ? "./" : "",
             argv[optind]);
}

static void find_server(char path[PATH_MAX]) {
    ssize_t length = readlink("/proc/self/exe", path, PATH_MAX - sizeof "jgfx");
    char *slash = length > 0 ? memrchr(path, '/', (size_t)length) : NULL;
    memcpy(slash ? slash + 1 : path, "jgfx", sizeof "jgfx");
}

static void run(struct inspector *inspector, struct window *window) {
    for (;;) {
        /* Every key moves the selection, but only the last place is fetched and drawn. */
        for (int key; (key = window_next_key(window));)
            layout_handle_key(inspector, key);
        if (window_is_closed(window))
            return;
        window_begin(window);
        inspector_begin(inspector);
        layout_draw(inspector);
        inspector_end(inspector);
        window_end(window);
    }
}

static int inspect(const struct arguments *arguments) {
    struct inspector inspector;
    char server[PATH_MAX];
    find_server(server);
    if (!inspector_init(&inspector, &(struct worker_options){server, arguments->file, arguments->host, window_wake}))
        return EXIT_TROUBLE;
    struct phrase title = phrase_format("%s", inspector.file_name);
    if (arguments->host)
        phrase_append(&title, ", replayed on %s", arguments->host);
    phrase_append(&title, " - jgfx");
    struct window *window = window_create(title.text, arguments->scale);
    if (window)
        run(&inspector, window);
/* First, because its images are textures of the window's context. */
    inspector_finish(&inspector);
    int status = window ? EXIT_SUCCESS : EXIT_TROUBLE;
    window_destroy(window);
    return status;
}

int main(int argc, char **argv) {
    struct arguments arguments = {0};
    parse_arguments(argc, argv, &arguments);
    signal(SIGPIPE, SIG_IGN);
    if (arguments.host && !login_share())
        return EXIT_TROUBLE;
    int status = inspect(&arguments);
    if (arguments.host)
        login_close(arguments.host);
    return status;
}
