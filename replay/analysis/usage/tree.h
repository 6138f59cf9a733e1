/* The rows in the payload of "tree". tree.c describes them. */
#pragma once
#include <stdint.h>

enum tree_kind {
    TREE_DRAW,
    TREE_GROUP,
    TREE_PASS
};

/* A field that does not apply is -1. From `name` on, each is an index into the answer's "texts". */
struct tree_row {
    int32_t kind, depth, draw, last_draw, call, pass, vertices, instances;
    int32_t name, label, program, texture, target, error;
};
