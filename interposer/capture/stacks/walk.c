#include "interposer/capture/stacks/walk.h"
#include "interposer/capture/stacks/tables.h"
#include "interposer/capture/stacks/target.h"

#define MAX_FRAMES 64
/* How far up the stack a lost frame pointer is looked for, and how many finds are tried. */
#define MAX_SEARCH (256 << 10)
#define MAX_TRIALS 32
/* Above it, a return address may hold a signature. */
#define ADDRESS_MASK (((uint64_t)1 << 48) - 1)

/* What a frame pointer points at, on x86-64 and aarch64 alike. */
struct frame_record {
    uint64_t caller, return_address;
};

struct walk {
    struct registers at;
    int count;
    uint64_t frames[MAX_FRAMES]; /* each just past its instruction, as a return address is */
};

enum step {
    STEP_TAKEN,
    STEP_AT_END,
    STEP_NEEDS_FRAME_POINTER,
    STEP_FAILED,
};

/* Whether a call ends at `address`. `callee` is 0 if that is indirect. */
static bool follows_call(uint64_t address, uint64_t *callee) {
    uint8_t before[8];
    int32_t word;
    *callee = 0;
    if (!target_code_at(address - 1) ||
        !target_read(address - sizeof before, before, sizeof before))
        return false;
    memcpy(&word, before + 4, sizeof word);
#if defined(__x86_64__)
    if (before[3] == 0xe8 && target_code_at(address + (uint64_t)word))
        return (*callee = address + (uint64_t)word);
    for (int at = 1; at < 7; at++) {
        if (before[at] == 0xff && (before[at + 1] & 0x38) == 0x10)
            return true;
    }
    return false;
#else
    if ((uint32_t)word >> 26 == 0x25)
        return (*callee = address - 4 + (uint64_t)((int32_t)((uint32_t)word << 6) >> 4));
    return ((uint32_t)word & 0xfefff000) == 0xd63f0000;
#endif
}

static enum step arrive(struct walk *walk, struct registers caller) {
    uint64_t callee;
    caller.pc &= ADDRESS_MASK;
    if (walk->count == MAX_FRAMES)
        return STEP_AT_END;
    if (!follows_call(caller.pc, &callee))
        return STEP_FAILED;
    walk->at = caller;
    walk->frames[walk->count++] = caller.pc;
    return STEP_TAKEN;
}

static enum step step_by_record(struct walk *walk) {
    struct frame_record record;
    uint64_t address = walk->at.frame_pointer;
    if (!address)
        return walk->at.stack_pointer ? STEP_NEEDS_FRAME_POINTER : STEP_AT_END;
    if (address < walk->at.stack_pointer || !target_read(address, &record, sizeof record))
        return STEP_FAILED;
    struct registers caller = {record.return_address, .frame_pointer = record.caller};
    /* On aarch64 a record may lie anywhere in its frame. */
#if defined(__x86_64__)
    caller.stack_pointer = address + sizeof record;
#endif
    return arrive(walk, caller);
}

static bool recover(struct saved_register saved, uint64_t frame, uint64_t *value) {
    if (saved.where == SAVED_ON_STACK)
        return target_read(frame + (uint64_t)saved.offset, value, sizeof *value);
    *value = saved.where == SAVED_UNCHANGED ? *value : 0;
    return true;
}

/* Sets `function` to the start of the present one, or to 0 if a frame record would not be its. */
static enum step step(struct walk *walk, uint64_t *function) {
    struct frame_rule rule;
    struct registers caller = {walk->at.link, .frame_pointer = walk->at.frame_pointer};
    *function = 0;
    if (!tables_find_rule(walk->frames[walk->count - 1] - 1, &rule))
        return step_by_record(walk);
    if (rule.return_address.where == SAVED_NOWHERE)
        return STEP_AT_END;
    uint64_t base = rule.base == BASE_STACK_POINTER   ? walk->at.stack_pointer
                    : rule.base == BASE_FRAME_POINTER ? walk->at.frame_pointer
                                                      : 0;
    bool has_record = rule.return_address.where == SAVED_ON_STACK;
    *function = has_record ? rule.function : 0;
    if (!base || (!has_record && !caller.pc))
        return step_by_record(walk);
    caller.stack_pointer = base + (uint64_t)rule.offset;
    return caller.stack_pointer >= walk->at.stack_pointer &&
                   recover(rule.return_address, caller.stack_pointer, &caller.pc) &&
                   recover(rule.frame_pointer, caller.stack_pointer, &caller.frame_pointer)
               ? arrive(walk, caller)
               : STEP_FAILED;
}

static enum step walk_on(struct walk *walk, uint64_t *function) {
    enum step last;
    while ((last = step(walk, function)) == STEP_TAKEN) {
    }
    return last;
}

static bool is_function(uint64_t address) {
    struct frame_rule rule;
    return address && tables_find_rule(address, &rule) && rule.function == address;
}

/* How much of the stack the function takes for its variables, or less. */
static uint64_t room_for_variables(uint64_t function) {
#if defined(__x86_64__)
    uint8_t start[32];
    int32_t size;
    const uint8_t *sub = function && target_read(function, start, sizeof start)
                             ? memmem(start, sizeof start - sizeof size, "\x48\x81\xec", 3)
                             : NULL;
    if (sub && memcpy(&size, sub + 3, sizeof size) && size > 0)
        return (uint64_t)size;
#endif
    (void)function;
    return 0;
}

/* A stack is littered with the records of calls that have returned. One is taken if its call is to
 * `function`; or, unless `must_be_sure`, if it is not to another and leads to the stack's end. */
static bool search_for_record(struct walk *walk, uint64_t function, bool must_be_sure) {
    struct frame_record record;
    uint64_t start = walk->at.stack_pointer + room_for_variables(function), callee, unused;
    int trials = 0;
    for (uint64_t at = start;
         at < start + MAX_SEARCH && trials < MAX_TRIALS && target_read(at, &record, sizeof record);
         at += sizeof at) {
        if (!follows_call(record.return_address & ADDRESS_MASK, &callee) ||
            (function && callee != function && (must_be_sure || is_function(callee))))
            continue;
        struct walk trial = *walk;
        trial.at.frame_pointer = at;
        /* Only the call tells of a function whose callee kept the return address in a register. */
        if (!function && is_function(callee) && trial.count < MAX_FRAMES)
            trial.frames[trial.count++] = callee + 1;
        trials++;
        if (step_by_record(&trial) == STEP_TAKEN &&
            (walk_on(&trial, &unused) == STEP_AT_END || must_be_sure)) {
            *walk = trial;
            return true;
        }
    }
    return false;
}

void walk_stack(struct registers registers, struct bytes *places) {
    struct walk walk = {registers, 1, {registers.pc + 1}};
    uint64_t function;
    if (walk_on(&walk, &function) == STEP_NEEDS_FRAME_POINTER &&
        !(function && search_for_record(&walk, function, true)))
        search_for_record(&walk, function, false);
    for (int i = 0; i < walk.count; i++) {
        const struct code *code = target_code_at(walk.frames[i] - 1);
        uint32_t module = code ? target_module(code) : 0;
        bytes_append_varint(places, module);
        bytes_append_varint(places, walk.frames[i] - (module ? code->bias : 0));
    }
}
