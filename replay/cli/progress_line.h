/* The line with which a slow command shows a terminal how far it has come. It tells what `activity`
 * holds, so a command that replays needs to do nothing for it. */
#pragma once
#include "core/protocol/server.h"

/* Does nothing unless standard error is a terminal. From here on, whatever goes through `stdout` or
 * `stderr` takes the line away first. With `awaits_news` there is no line until some work is done,
 * since ssh may be asking for a password. */
void progress_line_begin(const char *command, bool awaits_news);
bool progress_line_is_on(void);
/* Words that take the place of `activity`'s. */
void progress_line_say(const char *text);
/* How many calls the capture has. */
void progress_line_expect(size_t calls);
/* A server's `on_progress`, for a command whose replay runs in another process. */
void progress_line_follow(void *unused, const struct server_progress *progress);
