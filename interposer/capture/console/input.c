/* Under --wait each line of input is a trigger. The program gets all but the empty ones. */
#include "interposer/capture/console/parts.h"
#include "interposer/capture/trigger.h"
#include <errno.h>
#include <poll.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

struct lines {
    bool has_text; /* the line so far */
    bool is_after_return, is_return_kept;
    bool is_data; /* a NUL has come through a pipe, so this is not typing */
};

/* Removes the empty lines. Returns whether any line ended. */
static bool take_lines(struct lines *lines, char *text, size_t *size) {
    bool has_ended = false;
    size_t kept = 0;
    for (size_t i = 0; i < *size; i++) {
        bool is_end = text[i] == '\n' || text[i] == '\r';
        bool is_second_half = text[i] == '\n' && lines->is_after_return;
        bool keeps = !is_end || (is_second_half ? lines->is_return_kept : lines->has_text);
        has_ended |= is_end && !is_second_half;
        lines->is_after_return = text[i] == '\r';
        lines->is_return_kept = keeps;
        lines->has_text = !is_end;
        if (keeps)
            text[kept++] = text[i];
    }
    *size = kept;
    return has_ended;
}

/* Returns false when no more input can come. */
static bool pass_input(struct stand_in *input, struct lines *lines, pid_t capturer,
                       bool has_hung_up) {
    char text[16384];
    ssize_t count = read(STDIN_FILENO, text, sizeof text);
    if (count <= 0 && (has_hung_up || (!input->is_terminal && (!count || errno != EAGAIN))))
        return false;
    if (count < 0) {
        /* The job is in the background, and the typing is the shell's. */
        poll(NULL, 0, FOLLOW_MILLISECONDS);
    } else if (!count) {
        helper_write(input->relay_end, (const char *)&input->modes.c_cc[VEOF], 1);
    } else {
        size_t size = (size_t)count;
        lines->is_data |= !input->is_terminal && memchr(text, 0, size);
        if (!lines->is_data && take_lines(lines, text, &size))
            trigger_send(capturer, NULL);
        helper_write(input->relay_end, text, size);
    }
    return true;
}

/* jgfx-capture keeps the program's end open too, so this lasts until both have gone. */
static void relay(struct stand_in *input, pid_t capturer) {
    struct lines lines = {0};
    char echo[4096];
    for (;;) {
        struct pollfd ready[] = {{STDIN_FILENO, POLLIN, 0},
                                 {input->relay_end, input->is_terminal ? POLLIN : 0, 0}};
        poll(ready, 2, input->is_terminal ? FOLLOW_MILLISECONDS : -1);
        stand_in_follow(input);
        /* The real terminal has shown the typing already. */
        if (ready[1].revents & (POLLHUP | POLLERR) ||
            (ready[1].revents && read(input->relay_end, echo, sizeof echo) == 0))
            return;
        if (ready[0].revents &&
            !pass_input(input, &lines, capturer, ready[0].revents & (POLLHUP | POLLERR)))
            return;
    }
}

int input_start(void) {
    struct stand_in input;
    struct stat file;
    pid_t capturer = getpid();
    if (fstat(STDIN_FILENO, &file) != 0 ||
        !(isatty(STDIN_FILENO) || S_ISFIFO(file.st_mode) || S_ISSOCK(file.st_mode)) ||
        !stand_in_open(&input, STDIN_FILENO))
        return -1;
    int role = helper_fork("jgfx-input", (int[]){STDIN_FILENO, input.relay_end}, 2);
    if (role == 0) {
        relay(&input, capturer);
        _exit(0);
    }
    if (role < 0)
        stand_in_close(&input);
    else
        close(input.relay_end);
    return input.program_end;
}
