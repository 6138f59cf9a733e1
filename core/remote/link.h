/* The packets between a command with --on and jgfx-agent, which it starts at the far end. All of
 * them share one ssh session, so that there is one login. Neither end ever blocks on the other. */
#pragma once
#include "core/base/bytes.h"
#include <poll.h>

/* Changes whenever a packet does. */
#define LINK_VERSION "2"
#define LINK_CHUNK 65536

/* The agent gives jgfx-capture a file's path in this variable. For each capture that it has closed
 * jgfx-capture adds SAVED_WHOLE or SAVED_CUT, the capture's name, and a NUL. */
#define SAVED_LIST_VARIABLE "JGFX_SAVED_LIST"
#define SAVED_WHOLE 'w'
#define SAVED_CUT 'c'

/* How the user's standard streams are set up, as letters. */
#define STREAMS_INPUT_IS_TERMINAL 'i'
#define STREAMS_OUTPUT_IS_TERMINAL 'o'
#define STREAMS_ARE_MERGED 'm'
#define STREAMS_ERRORS_ARE_TERMINAL 'e'
/* The variable that tells jgfx of that, since its own standard error may be a pipe. */
#define ERRORS_REACH_TERMINAL "JGFX_ERRORS_REACH_TERMINAL"

/* A packet holds bytes, or the words that are listed here. A job's words follow the name to put
 * before its messages and its streams' letters. */
enum packet_kind {
    PACKET_HELLO, /* LINK_VERSION, the agent's cache folder */

    PACKET_CAPTURE_JOB, /* the run's name, jgfx-capture's arguments */
    PACKET_FETCH_JOB,   /* the run's name */
    PACKET_REPLAY_JOB,  /* the count of captures, each one's key and name, the folder whose files go
                           back or "", jgfx's arguments */
    PACKET_STARTED,     /* the process's id */
    PACKET_SIGNAL,      /* its number */
    PACKET_EXIT,        /* the status */

    PACKET_INPUT, /* none at its end; the next waits for PACKET_INPUT_TAKEN */
    PACKET_INPUT_TAKEN,
    PACKET_OUTPUT,
    PACKET_OUTPUT_CLOSED, /* its reader has gone */
    PACKET_ERRORS,

    PACKET_FILE_WANTED, /* the index of a capture that the agent has no copy of */
    PACKET_FILE,        /* SAVED_WHOLE or SAVED_CUT and then the name, the size */
    PACKET_FILE_DATA,   /* none at its end */
    PACKET_FILE_KEPT,
    PACKET_FILE_REFUSED,
};

struct packet {
    enum packet_kind kind;
    const char *data;
    size_t size;
};

struct link {
    int in, out;
    struct bytes incoming, outgoing;
    size_t taken, sent; /* how much of each has been dealt with */
    bool is_down;       /* nothing more will come; what has come can still be read */
};

void link_init(struct link *link, int in, int out);
void link_finish(struct link *link);

void link_send(struct link *link, enum packet_kind kind, const void *data, size_t size);
/* `words` ends with NULL. */
void link_send_words(struct link *link, enum packet_kind kind, const char *const *words);
void link_send_number(struct link *link, enum packet_kind kind, long long number);
/* Sends a file's next bytes, if little is waiting. Returns how many, or -1 with errno set.
 * `is_done` is set once the end has been sent. */
long long link_send_file_data(struct link *link, int fd, bool *is_done);
/* The bytes that are waiting to leave. */
size_t link_backlog(const struct link *link);

/* Waits for the link or one of `others`, at most 4, and moves whatever bytes it can. */
void link_wait(struct link *link, struct pollfd *others, size_t count, int milliseconds);
/* False if no whole packet has come. Its data lasts until link_wait. */
bool link_receive(struct link *link, struct packet *packet);
/* Takes the packet's next word, or "" if there is none. */
const char *packet_word(struct packet *packet);

/* False, with errno set, unless all was written. */
bool write_all(int fd, const void *data, size_t size);
long long milliseconds_elapsed(void);
