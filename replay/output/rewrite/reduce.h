/* Finds a small capture that still shows a problem. */
#pragma once
#include "replay/output/rewrite/graph.h"
#include "replay/output/rewrite/product.h"
#include "replay/output/rewrite/trials.h"

struct reduction {
    const struct graph *graph;
    struct trials *trials;
    struct product *product;
    /* What shows the problem: a question for `observe`, or else a shell command. */
    json_t *question;
    const char *command;
    json_t *original;          /* its sighting */
    const struct frame *frame; /* that shows it, or NULL if any may */
    uint32_t call;             /* likewise, or NO_CALL */
    struct selection best;     /* is always in the product's file */
    bool has_best;
    void (*on_progress)(const struct reduction *reduction); /* after each trial, once it has */
};

/* Stops early if interrupted. False if there is no result to trust. */
bool reduce(struct reduction *reduction, struct error *error);
