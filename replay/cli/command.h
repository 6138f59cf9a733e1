/* The subcommands of jgfx. Each is a thin shell over the queries. */
#pragma once
#include "core/base/options.h"
#include "replay/cli/show.h"
#include "replay/query/query.h"

enum exit_code {
    EXIT_FINE,
    EXIT_DIFFERENCE,
    EXIT_TROUBLE
};

struct command {
    const char *name, *summary, *example;
    const struct option_row *options; /* ends with an empty row */
    /* `request` holds the options that were given. */
    enum exit_code (*run)(struct workspace *workspace, json_t *request);
};

#define COMMAND(name) extern const struct command name##_command;
#include "replay/cli/command_list.h"
#undef COMMAND

/* As the first row, for a command that is run with no capture and no workspace. */
#define NO_FILE                                                                                    \
    { .flag = "" }
#define FRAME_OPTION                                                                               \
    { "--frame", "N", "frame", "the frame (default: the first)" }
#define ONLY_FRAME_OPTION                                                                          \
    { "--frame", "N", "frame", "only this frame" }
#define DRAW_OPTION                                                                                \
    { "--draw", "N", "draw", "just after this draw, counted from 0 (default: the frame's end)" }
#define CALL_OPTION                                                                                \
    { "--call", "N", "call", "just after this call instead, as jgfx calls numbers them" }
#define SEARCH_OPTION                                                                              \
    { "--search", "WORDS", "search", "only what has them in its text, groups, program or labels" }
#define OBJECT_OPTIONS(help)                                                                       \
    {"--texture", "N", "texture", help " texture"},                                                \
        {"--renderbuffer", "N", "renderbuffer", help " renderbuffer"},                             \
        {"--buffer", "N", "buffer", help " buffer"}, {                                             \
        "--program", "N", "program", help " program"                                               \
    }
#define ON_OPTION                                                                                  \
    { "--on", "HOST", "on", "replay on this machine's GPU, through ssh" }
/* For a command that sees to --on itself. Its edits are then left to the far end. */
#define OWN_ON_OPTION(help)                                                                        \
    { "--on", "HOST", "host", help }
/* So that a script can give --on to every command. */
#define IDLE_ON_OPTION                                                                             \
    { "--on", "HOST", "idle_on", "has no effect, since this command replays nothing" }
/* As a command's first row, lets it take any number of files, which `usage` names. Its `run` then
 * gets no workspace, and their paths as the list "files". */
#define FILES_OPTION(usage, help)                                                                  \
    { usage, NULL, "files", help }
#define JSON_OPTION                                                                                \
    { "--json", NULL, "json", "print JSON" }

/* Says why if it fails, as it does when --output names this same file. */
bool command_open(struct workspace *workspace, const char *path, const json_t *request);
/* Opens one capture, here or under --on, and runs the command on it. */
enum exit_code command_run_on(const struct command *command, const char *path, json_t *request);
/* Prints the error, and returns EXIT_TROUBLE. */
enum exit_code command_fail(const struct error *error);
/* As query_run, here or where --on says. */
json_t *command_query(struct workspace *workspace, const char *query, json_t *request);
/* The same, and says why if it fails. */
json_t *command_ask(struct workspace *workspace, const char *query, json_t *request);
/* Prints the answer as JSON if that was asked for, else with `print` and then its notices.
 * Takes the reference; NULL gives EXIT_TROUBLE. */
enum exit_code command_show(json_t *request, json_t *answer, void (*print)(json_t *answer));
/* Whether one of OBJECT_OPTIONS was given. */
bool command_names_object(const json_t *request);
/* A list of one to `most` whole numbers, up to three, with anything that people put around and
 * between them. NULL if the text is something else. */
json_t *command_read_coordinates(const char *text, size_t most);
/* False, and says why, if a list of numbers has one such as 1,000. */
bool command_check_commas(const char *flag, const char *text);
/* Both put the value of --at into "x" and "y". The second says why if it fails. */
bool command_read_pixel(const char *text, json_t *request, struct error *error);
bool command_parse_pixel(const char *text, json_t *request);
/* The file appears whole or not at all. Says why if it fails. */
bool command_write_file(const char *path, const struct bytes *contents);
