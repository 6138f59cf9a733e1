/* Writes a new capture from some of an old one's calls. */
#pragma once
#include "replay/file/capture.h"

struct redaction;

struct selection {
    struct capture *capture;
    /* By call. Those that lie in a dropped frame go to the start of the range's next kept frame, as
     * calls that restore state. Frames' bounds, the device and measures follow by themselves. */
    bool *calls;
    bool *frames; /* by place in the capture */
    /* By call, from the latest writing: 1 + its new index, or 0 if it went or only restores. */
    uint32_t *places;
    bool is_reduced;             /* so the device's pictures and times no longer hold */
    struct redaction *redaction; /* or NULL */
};

/* With nothing selected. False without memory; finish it either way. */
bool selection_init(struct selection *selection, struct capture *capture);
void selection_finish(struct selection *selection);
/* 0, or an errno. `size` may be NULL. */
int rewrite_to_fd(const struct selection *selection, int fd, uint64_t *size);
/* For a file of jgfx's own, which is written in place and removed on failure. */
int rewrite_to_scratch(const struct selection *selection, const char *path);
bool rewrite_has_notice(const struct capture *capture, enum notice notice);

struct writer;
/* facts.c */
void rewrite_facts(const struct selection *selection, struct writer *writer);

/* CALL_COUNT for a call that this jgfx does not know. */
static inline enum call_id capture_call_id(const struct capture *capture, uint32_t index) {
    const struct call_info *info = capture_signature(capture, index)->info;
    return info ? info->canonical : CALL_COUNT;
}

static inline uint32_t capture_call_flags(const struct capture *capture, uint32_t index) {
    const struct call_info *info = capture_signature(capture, index)->info;
    return info ? info->flags : 0;
}
