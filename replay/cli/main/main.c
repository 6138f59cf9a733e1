/* jgfx: reads the command line and hands it to a subcommand. */
#include "core/base/message.h"
#include "core/base/same_file.h"
#include "core/base/text.h"
#include "replay/cli/edit_options.h"
#include "replay/cli/features.h"
#include "replay/cli/files/kind.h"
#include "replay/cli/forwarding.h"
#include "replay/cli/progress_line.h"
#include "replay/cli/remote/run.h"
#include "version.h"
#include <errno.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

static const struct command *const commands[] = {
#define COMMAND(name) &name##_command,
#include "replay/cli/command_list.h"
#undef COMMAND
};

static void print_overview(FILE *out) {
    fputs("Replays and examines a capture from jgfx-capture.\n\nusage: jgfx COMMAND FILE "
          "[OPTIONS]\n\n",
          out);
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        fprintf(out, "  %-10s %s\n", commands[i]->name, commands[i]->summary);
    fputs("\njgfx COMMAND --help gives its options.\n\nexample: jgfx replay gl_app-100-102.jgfx "
          "--check\n",
          out);
}

static bool takes_many_files(const struct command *command) {
    return command->options->flag && *command->options->flag != '-';
}

static bool takes_no_file(const struct command *command) {
    return command->options->flag && !*command->options->flag;
}

static void print_help(const struct command *command) {
    printf("%s\n\nusage: jgfx %s%s%s [OPTIONS]\n\n", command->summary, command->name,
           takes_no_file(command) ? "" : " ",
           takes_many_files(command) ? command->options->flag : "FILE");
    for (const struct option_row *option = command->options + takes_no_file(command); option->flag;
         option++)
        option_print_help(option, stdout);
    printf("%sexample: %s\n", command->options->flag ? "\n" : "", command->example);
}

static bool open_with(struct capture *(*opener)(const char *, struct error *),
                      struct workspace *workspace, const char *path, const json_t *request) {
    const char *output = field_text(request, "output");
    if (output && is_same_file(output, path)) {
        message("%s is the capture itself; choose another --output.", output);
        return false;
    }
    if (!(workspace->capture = opener(path, &workspace->error)))
        message("%s", workspace->error.text);
    else
        progress_line_expect(ARRAY_COUNT(struct stored_call, workspace->capture->calls));
    return workspace->capture;
}

bool command_open(struct workspace *workspace, const char *path, const json_t *request) {
    return open_with(capture_open, workspace, path, request);
}

static enum exit_code check_output(enum exit_code code) {
    if (fflush(stdout) == 0 && !ferror(stdout))
        return code;
    message("cannot write the output: %s.", strerror(errno));
    clearerr(stdout);
    return EXIT_TROUBLE;
}

enum exit_code command_run_on(const struct command *command, const char *path, json_t *request) {
    struct workspace workspace = {0};
    const char *host = field_text(request, "on");
    if (host && !remote_forwards(command, request))
        return remote_run(command, path, request);
    bool needs_calls = !word_is_among(command->name, "info frames telemetry trace serve");
    if (!open_with(needs_calls ? capture_open : capture_open_for_times, &workspace, path, request))
        return EXIT_TROUBLE;
    enum exit_code code = EXIT_TROUBLE;
    if (host && !forwarding_begin(&workspace, path, host))
        command_fail(&workspace.error);
    else if (field_text(request, "host") || edit_options_apply(&workspace, request))
        code = command->run(&workspace, request);
    workspace_finish(&workspace);
    return check_output(code);
}

static void add_to_request(const struct option_row *row, const struct option_value *value,
                           json_t *request) {
    /* Paths are bytes, and need not be UTF-8. */
    json_t *item = value->is_whole ? json_integer(value->whole)
                   : value->text   ? json_string_nocheck(value->text)
                                   : json_true();
    if (!row->value || !strstr(row->value, "...")) {
        json_object_set_new(request, row->field, item);
        return;
    }
    if (!json_object_get(request, row->field))
        json_object_set_new(request, row->field, json_array());
    json_array_append_new(json_object_get(request, row->field), item);
}

static bool take_option(const struct command *command, char ***words, json_t *request) {
    const struct option_row *row = command->options;
    struct option_value value;
    struct error error;
    char program[64];
    snprintf(program, sizeof program, "jgfx %s", command->name);
    while (row->flag && !option_is_named(row, **words))
        row++;
    if (!row->flag) {
        message("%s has no option %s; see %s --help.", command->name, **words, program);
        return false;
    }
    bool is_read = option_read(&(struct option){.row = *row}, words, program, &value, &error);
    if (is_read)
        add_to_request(row, &value, request);
    else
        command_fail(&error);
    bytes_finish(&value.storage);
    return is_read;
}

/* A command that runs at the far end shows its own, and so does a server's client. */
static void begin_progress(const struct command *command, const json_t *request) {
    bool is_remote = field_text(request, "on");
    if (!word_is_among(command->name, "serve dap") &&
        (!is_remote || remote_forwards(command, request)))
        progress_line_begin(command->name, is_remote || field_text(request, "host"));
}

static enum exit_code run_command(const struct command *command, char **words, json_t *request) {
    const char *path = NULL;
    if (takes_many_files(command))
        json_object_set_new(request, "files", json_array());
    for (bool takes_options = true; *words; words++) {
        if (takes_options && (strcmp(*words, "--help") == 0 || strcmp(*words, "-h") == 0)) {
            print_help(command);
            return EXIT_FINE;
        }
        if (takes_options && strcmp(*words, "--") == 0) {
            takes_options = false;
        } else if (takes_options && **words == '-') {
            if (!take_option(command, &words, request))
                return EXIT_TROUBLE;
        } else if (takes_no_file(command)) {
            message("%s takes no file; see jgfx %s --help.", command->name, command->name);
            return EXIT_TROUBLE;
        } else if (takes_many_files(command)) {
            json_array_append_new(json_object_get(request, "files"),
                                  json_string_nocheck(path = *words));
        } else if (path) {
            message("%s takes one file, and was given '%s' and '%s'.", command->name, path, *words);
            return EXIT_TROUBLE;
        } else {
            path = *words;
        }
    }
    if (path && !(file_kinds_check(command, request) && edit_options_gather(request)))
        return EXIT_TROUBLE;
    begin_progress(command, request);
    if (path || takes_no_file(command))
        return takes_many_files(command) ? check_output(command->run(NULL, request))
                                         : command_run_on(command, path, request);
    message("name a capture, as in: %s", command->example);
    return EXIT_TROUBLE;
}

int main(int argc, char **argv) {
    features_register();
    setvbuf(stderr, NULL, _IOLBF, 0);
    if (argc < 2 || strcmp(argv[1], "--help") == 0 || strcmp(argv[1], "-h") == 0 ||
        strcmp(argv[1], "help") == 0) {
        print_overview(argc < 2 ? stderr : stdout);
        return argc < 2 ? EXIT_TROUBLE : EXIT_FINE;
    }
    if (strcmp(argv[1], "--version") == 0)
        return puts("jgfx " JGFX_VERSION_TEXT) < 0 ? EXIT_TROUBLE : EXIT_FINE;
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        if (strcasecmp(argv[1], commands[i]->name) == 0) {
            json_t *request = json_object();
            enum exit_code code = run_command(commands[i], argv + 2, request);
            json_decref(request);
            return (int)code;
        }
    }
    message("there is no command '%s'; see jgfx --help.", argv[1]);
    return EXIT_TROUBLE;
}
