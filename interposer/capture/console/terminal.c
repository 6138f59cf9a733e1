#include "interposer/capture/console/parts.h"
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

static void copy_size(const struct stand_in *stand_in) {
    struct winsize size;
    if (ioctl(stand_in->real, TIOCGWINSZ, &size) == 0)
        ioctl(stand_in->relay_end, TIOCSWINSZ, &size);
}

/* It never becomes a controlling terminal, so Ctrl-C, job control and /dev/tty stay with the real
 * one. */
static bool open_terminal(struct stand_in *stand_in) {
    const int flags = O_RDWR | O_NOCTTY | O_CLOEXEC;
    char name[64];
    int master = stand_in->relay_end = posix_openpt(flags);
    if (master < 0 || grantpt(master) != 0 || unlockpt(master) != 0 ||
        ptsname_r(master, name, sizeof name) != 0 ||
        (stand_in->program_end = open(name, flags)) < 0)
        return false;
    copy_size(stand_in);
    return tcsetattr(master, TCSANOW, &stand_in->modes) == 0 &&
           tcgetattr(master, &stand_in->modes) == 0;
}

static bool open_pipe(struct stand_in *stand_in) {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return false;
    stand_in->program_end = ends[stand_in->real != STDIN_FILENO];
    stand_in->relay_end = ends[stand_in->real == STDIN_FILENO];
    return true;
}

bool stand_in_open(struct stand_in *stand_in, int real) {
    *stand_in = (struct stand_in){.real = real, .relay_end = -1, .program_end = -1};
    stand_in->is_terminal = tcgetattr(real, &stand_in->modes) == 0;
    if ((stand_in->is_terminal ? open_terminal(stand_in) : open_pipe(stand_in)) &&
        fcntl(stand_in->relay_end, F_SETFL, O_NONBLOCK) == 0)
        return true;
    stand_in_close(stand_in);
    return false;
}

void stand_in_close(struct stand_in *stand_in) {
    if (stand_in->relay_end >= 0)
        close(stand_in->relay_end);
    if (stand_in->program_end >= 0)
        close(stand_in->program_end);
    stand_in->relay_end = stand_in->program_end = -1;
}

static bool are_same(const struct termios *a, const struct termios *b) {
    return a->c_iflag == b->c_iflag && a->c_oflag == b->c_oflag && a->c_lflag == b->c_lflag &&
           memcmp(a->c_cc, b->c_cc, sizeof a->c_cc) == 0;
}

void stand_in_follow(struct stand_in *stand_in) {
    struct termios modes, real_modes;
    if (!stand_in->is_terminal || tcgetattr(stand_in->relay_end, &modes) != 0)
        return;
    copy_size(stand_in);
    /* While the job is in the background, the real modes are the shell's. */
    pid_t foreground = tcgetpgrp(stand_in->real);
    bool is_ours = foreground <= 0 || foreground == getpgrp();
    if (is_ours && !are_same(&modes, &stand_in->modes)) {
        tcsetattr(stand_in->real, TCSADRAIN, &modes);
    } else if (is_ours && stand_in->real == STDIN_FILENO &&
               tcgetattr(STDIN_FILENO, &real_modes) == 0 && !are_same(&modes, &real_modes)) {
        /* Curses sets the keyboard's modes through standard output. */
        tcsetattr(stand_in->relay_end, TCSANOW, &real_modes);
        modes = real_modes;
    }
    stand_in->modes = modes;
}
