/* The target's unwind tables (.eh_frame), as far as they tell how to find a function's caller. */
#pragma once
#include <stdbool.h>
#include <stdint.h>

/* Where a register of the caller's is. */
struct saved_register {
    enum {
        SAVED_UNCHANGED,
        SAVED_ON_STACK, /* at `offset` from the frame's address */
        SAVED_NOWHERE,  /* for the return address: this is the outermost function */
        SAVED_ELSEWHERE,
    } where;
    int64_t offset;
};

/* A frame's address is its caller's stack pointer. It lies at `offset` from a register. */
struct frame_rule {
    uint64_t function;
    enum {
        BASE_OTHER,
        BASE_STACK_POINTER,
        BASE_FRAME_POINTER
    } base;
    int64_t offset;
    struct saved_register frame_pointer, return_address;
};

/* False if no table covers the instruction. */
bool tables_find_rule(uint64_t pc, struct frame_rule *rule);
