/* The program's standard streams. They pass through processes of their own, which outlive
 * jgfx-capture, so that killing it does not harm the program. */
#pragma once
#include <stdbool.h>

/* Gives the descriptors that the program is to have as 0, 1 and 2, or -1 to keep one as it is.
 * With `takes_lines`, each line of input is a trigger. Call it before any thread starts. */
void console_start(int streams[3], bool takes_lines);
/* The program has its copies. */
void console_hand_over(const int streams[3]);
/* The end of what the program has written so far. It lasts until the next call. */
const char *console_last_output(void);
/* Waits until all output so far has been delivered. A reader that has stopped holds it up for a
 * moment, or if there is a `gives_up`, until that says so. */
void console_catch_up(bool (*gives_up)(void));
