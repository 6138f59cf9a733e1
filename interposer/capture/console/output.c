/* Passes the program's output on, and keeps its end. */
#include "interposer/capture/console/console.h"
#include "interposer/capture/console/parts.h"
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdatomic.h>
#include <stdint.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#define KEPT_SIZE 16384
#define READ_SIZE 65536
/* Much more than is kept, so that the relay does not overtake a copy. */
#define TAIL_SIZE (8 * READ_SIZE)
/* Enough to empty a pipe or a terminal, though the program may keep filling it. */
#define READS_TO_CATCH_UP 64

/* Shared with the relay. */
static struct tail {
    _Atomic uint64_t written;
    char bytes[TAIL_SIZE];
} * tail;

/* The relay sends back each byte from this socket once it has passed on all earlier output. */
static int control = -1;

static void keep(const char *data, size_t size) {
    size_t start = tail->written % TAIL_SIZE,
           run = size < TAIL_SIZE - start ? size : TAIL_SIZE - start;
    memcpy(tail->bytes + start, data, run);
    memcpy(tail->bytes, data + run, size - run);
    tail->written += size;
}

/* Undoes the pseudo-terminal's "\r\n" for "\n", which the real terminal will do again. `text` has
 * room for two more bytes. */
static size_t undo_returns(const struct stand_in *output, char *text, size_t size) {
    if (!output->is_terminal || (output->modes.c_oflag & (OPOST | ONLCR)) != (OPOST | ONLCR))
        return size;
    for (int more = 0;
         more < 2 && text[size - 1] == '\r' && read(output->relay_end, text + size, 1) == 1; more++)
        size++;
    size_t kept = 0;
    for (size_t i = 0; i < size; i++) {
        if (text[i] != '\r' || i + 1 == size || text[i + 1] != '\n')
            text[kept++] = text[i];
    }
    return kept;
}

/* The program's next write then fails, as it would have on the real stream. */
static void close_output(struct stand_in *output) {
    close(output->relay_end);
    close(output->real);
    output->relay_end = output->real = -1;
}

/* Returns whether there was anything to pass. */
static bool pass_output(struct stand_in *output) {
    static char text[READ_SIZE + 2];
    if (output->relay_end < 0)
        return false;
    ssize_t count = read(output->relay_end, text, READ_SIZE);
    bool has_ended = !count || (count < 0 && errno != EAGAIN);
    stand_in_follow(output);
    if (count > 0) {
        size_t size = undo_returns(output, text, (size_t)count);
        keep(text, size);
        /* A full disk loses output, but does not end a program. */
        has_ended =
            !helper_write(output->real, text, size) && (errno == EPIPE || output->is_terminal);
    }
    if (has_ended)
        close_output(output);
    return count > 0;
}

static void answer(struct stand_in outputs[2]) {
    char question;
    bool is_asked = read(control, &question, 1) == 1;
    for (int i = 0; is_asked && i < 2; i++) {
        for (int reads = 0; reads < READS_TO_CATCH_UP && pass_output(&outputs[i]); reads++) {
        }
    }
    if (!is_asked || write(control, &question, 1) != 1)
        control = -1;
}

static void relay(struct stand_in outputs[2]) {
    bool has_terminal = outputs[0].is_terminal || outputs[1].is_terminal;
    while (outputs[0].relay_end >= 0 || outputs[1].relay_end >= 0) {
        struct pollfd ready[] = {{outputs[0].relay_end, POLLIN, 0},
                                 {outputs[1].relay_end, POLLIN, 0},
                                 {outputs[0].real, 0, 0},
                                 {outputs[1].real, 0, 0},
                                 {control, POLLIN, 0}};
        poll(ready, 5, has_terminal ? FOLLOW_MILLISECONDS : -1);
        for (int i = 0; i < 2; i++) {
            pass_output(&outputs[i]);
            if (ready[2 + i].revents && outputs[i].relay_end >= 0)
                close_output(&outputs[i]);
        }
        if (ready[4].revents)
            answer(outputs);
    }
}

/* Holds the place of a closed stream until the program starts, so that no other file takes it. */
static bool is_open(int fd) {
    if (fcntl(fd, F_GETFD) >= 0)
        return true;
    open("/dev/null", O_RDWR | O_CLOEXEC);
    return false;
}

static bool go_to_one_place(void) {
    struct stat out, error;
    return fstat(STDOUT_FILENO, &out) == 0 && fstat(STDERR_FILENO, &error) == 0 &&
           out.st_dev == error.st_dev && out.st_ino == error.st_ino;
}

static bool start_relay(struct stand_in outputs[2]) {
    int ends[2];
    struct tail *shared =
        mmap(NULL, sizeof *tail, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (shared == MAP_FAILED || socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return false;
    tail = shared;
    const int kept[] = {outputs[0].real, outputs[0].relay_end, outputs[1].real,
                        outputs[1].relay_end, ends[1]};
    int role = helper_fork("jgfx-output", kept, 5);
    control = ends[role == 0];
    if (role == 0) {
        relay(outputs);
        _exit(0);
    }
    close(ends[1]);
    return role > 0;
}

void console_start(int streams[3], bool takes_lines) {
    bool was_open[3];
    struct stand_in outputs[2];
    for (int fd = 0; fd < 3; fd++)
        was_open[fd] = is_open(fd);
    /* One stand-in for both keeps their order. */
    bool is_shared = was_open[1] && was_open[2] && go_to_one_place();
    for (int i = 0; i < 2; i++) {
        if (!was_open[i + 1] || (i && is_shared) || !stand_in_open(&outputs[i], i + 1))
            outputs[i] = (struct stand_in){.real = -1, .relay_end = -1, .program_end = -1};
    }
    bool is_relayed = start_relay(outputs);
    for (int i = 0; i < 2; i++) {
        if (!is_relayed)
            stand_in_close(&outputs[i]);
        else if (outputs[i].relay_end >= 0)
            close(outputs[i].relay_end);
    }
    streams[0] = takes_lines ? input_start() : -1;
    streams[1] = outputs[0].program_end;
    streams[2] = outputs[!is_shared].program_end;
}

void console_hand_over(const int streams[3]) {
    if (streams[1] >= 0)
        close(streams[1]);
    if (streams[2] >= 0 && streams[2] != streams[1])
        close(streams[2]);
}

void console_catch_up(bool (*gives_up)(void)) {
    enum {
        WAIT_MILLISECONDS = 500
    };
    static char question;
    static bool is_unanswered;
    char reply;
    struct pollfd ready = {control, POLLIN, 0};
    if (is_unanswered && !gives_up && poll(&ready, 1, 0) <= 0)
        return;
    question++;
    is_unanswered = send(control, &question, 1, MSG_DONTWAIT | MSG_NOSIGNAL) == 1;
    while (is_unanswered) {
        int count = poll(&ready, 1, WAIT_MILLISECONDS);
        if (count > 0)
            is_unanswered = read(control, &reply, 1) == 1 && reply != question;
        else if (!count && (!gives_up || gives_up()))
            return;
    }
}

const char *console_last_output(void) {
    static char text[KEPT_SIZE + 1];
    console_catch_up(NULL);
    uint64_t end = tail ? tail->written : 0;
    size_t size = end < KEPT_SIZE ? (size_t)end : KEPT_SIZE;
    for (size_t i = 0; i < size; i++) {
        char byte = tail->bytes[(end - size + i) % TAIL_SIZE];
        /* A fact ends at a NUL. This byte is not UTF-8, so it is shown as a replacement. */
        text[i] = byte ? byte : (char)0xff;
    }
    text[size] = '\0';
    const char *line_end = end > size ? memchr(text, '\n', size / 2) : NULL;
    return line_end ? line_end + 1 : text;
}
