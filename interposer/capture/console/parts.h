/* What the relays of input and output share. */
#pragma once
#include <stdbool.h>
#include <stddef.h>
#include <termios.h>

/* Like fork, for a process that is not jgfx-capture's child, ignores the terminal's signals and
 * holds only the `kept` descriptors. Returns 0 in it, 1 in the caller, or -1. */
int helper_fork(const char *name, const int *kept, size_t count);
/* Waits for room as long as it takes. False, with errno set, on failure. */
bool helper_write(int fd, const char *data, size_t size);

/* A pipe or pseudo-terminal that stands in for one of jgfx-capture's streams. */
struct stand_in {
    int real, relay_end, program_end;
    bool is_terminal;
    struct termios modes; /* the pseudo-terminal's, as last seen */
};

/* A terminal gets a pseudo-terminal like it; all else a pipe,
 * which for `real` 0 the program reads. */
bool stand_in_open(struct stand_in *stand_in, int real);
void stand_in_close(struct stand_in *stand_in);
/* Passes the window's size in, and modes that the program has set out. Does nothing for a pipe. */
void stand_in_follow(struct stand_in *stand_in);
/* How often that is needed, as a timeout for poll. */
#define FOLLOW_MILLISECONDS 100

/* Returns the program's standard input, or -1 to leave it. */
int input_start(void);
