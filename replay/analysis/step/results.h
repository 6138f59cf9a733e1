/* What a whole draw or dispatch leaves, so that a run with logging can be held against a plain one:
 * the storage that its shaders can write, and its picture on a framebuffer of jgfx's. */
#pragma once
#include "replay/analysis/probe/probe.h"

struct results {
    const struct action *action;
    struct redraw how; /* runs all of the action, and fills `latest` */
    struct bytes uses;
    struct image picture; /* its name is 0 if there is none */
    GLuint framebuffer;
    struct image_reader reader;
    struct bytes latest; /* struct content, of results.c */
    bool has_failed;     /* GL refused the latest run */
};

/* It must not move afterwards. */
void results_init(struct results *results, const struct probe *probe);
/* Runs the action as it is, and tells the check if it leaves something else than the latest run. */
void results_check(struct results *results, struct self_check *check);
void results_finish(struct results *results);
