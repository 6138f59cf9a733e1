/* The scenes that scripts/benchmark-cost.py times. docs/performance.md says what each stands for.
 */
#pragma once

struct workload {
    const char *name;
    int width, height; /* of its window */
    void (*prepare)(void);
    void (*draw)(int frame);
};

/* Ends with a row that has no name. */
extern const struct workload workloads[];
