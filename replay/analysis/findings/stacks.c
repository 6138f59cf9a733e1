/* Pushes and pops of matrices and attributes that do not match. */
#include "replay/analysis/findings/audit.h"

/* A program may keep a level or two for good, or over one swap. */
#define SUSPECT_LEVELS 3

static const struct stack {
    const char *name;
    enum call_id push, pop;
    GLenum matrix_mode, depth, limit;
} stacks[] = {
    {"modelview matrix", CALL_glPushMatrix, CALL_glPopMatrix, GL_MODELVIEW,
     GL_MODELVIEW_STACK_DEPTH, GL_MAX_MODELVIEW_STACK_DEPTH},
    {"projection matrix", CALL_glPushMatrix, CALL_glPopMatrix, GL_PROJECTION,
     GL_PROJECTION_STACK_DEPTH, GL_MAX_PROJECTION_STACK_DEPTH},
    {"texture matrix", CALL_glPushMatrix, CALL_glPopMatrix, GL_TEXTURE, GL_TEXTURE_STACK_DEPTH,
     GL_MAX_TEXTURE_STACK_DEPTH},
    {"attribute", CALL_glPushAttrib, CALL_glPopAttrib, 0, GL_ATTRIB_STACK_DEPTH,
     GL_MAX_ATTRIB_STACK_DEPTH},
    {"client attribute", CALL_glPushClientAttrib, CALL_glPopClientAttrib, 0,
     GL_CLIENT_ATTRIB_STACK_DEPTH, GL_MAX_CLIENT_ATTRIB_STACK_DEPTH},
};

/* What one frame has done to one stack of one context. */
struct stack_use {
    uint64_t key;
    const struct stack *stack;
    int first_levels, levels; /* pushes that no pop has matched, before the frame and now */
};

static const struct stack *find_stack(const struct call *call) {
    for (const struct stack *stack = stacks; stack < stacks + COUNT_OF(stacks); stack++) {
        if ((call->info->canonical == stack->push || call->info->canonical == stack->pop) &&
            (!stack->matrix_mode || (GLenum)gl_integer(GL_MATRIX_MODE) == stack->matrix_mode))
            return stack;
    }
    return NULL;
}

static struct report about(const struct stack *stack, enum finding_code code, uint32_t blame) {
    return (struct report){code, .variant = (uint64_t)(stack - stacks), .blame = blame};
}

static struct phrase phrase_remedy(const struct stack *stack) {
    return phrase("Match each %s with one %s%s", call_table[stack->push].name,
                  call_table[stack->pop].name,
                  stack->matrix_mode ? " under the same glMatrixMode" : "");
}

static void report_error(struct audit *audit, const struct stack *stack, GLenum error) {
    if (error == GL_STACK_OVERFLOW)
        report(
            audit, about(stack, FINDING_STACK_OVERFLOW, audit->call),
            "the %s stack is full, with %d entries, so this push keeps nothing and its pop brings "
            "back older state. %s; some were probably left open in earlier frames.",
            stack->name, gl_integer(stack->depth), phrase_remedy(stack).text);
    else if (error == GL_STACK_UNDERFLOW)
        report(audit, about(stack, FINDING_STACK_UNDERFLOW, audit->call),
               "the %s stack has nothing to pop, so the state stays as it is. %s.", stack->name,
               phrase_remedy(stack).text);
}

static void note_change(struct audit *audit, const struct stack *stack, int change) {
    uint64_t unit = stack->matrix_mode == GL_TEXTURE ? (uint64_t)gl_integer(GL_ACTIVE_TEXTURE) : 0,
             key = KEY("stack", audit_context(audit), (uint64_t)(stack - stacks), unit);
    int levels = gl_integer(stack->depth) - (stack->matrix_mode != 0);
    if (change > 0)
        map_put(&audit->notes, KEY("pushed", key, (uint64_t)levels), audit->call);
    EACH_OF (struct stack_use, use, audit->stack_uses) {
        if (use->key == key) {
            use->levels = levels + change;
            return;
        }
    }
    bytes_append(&audit->stack_uses, &(struct stack_use){key, stack, levels, levels + change},
                 sizeof(struct stack_use));
}

static void before_call(struct audit *audit, const struct call *call) {
    const struct stored_call *stored = capture_call(player_capture(audit->player), audit->call);
    const struct stack *stack = stored->is_own ? NULL : find_stack(call);
    if (stack && stored->error)
        report_error(audit, stack, stored->error);
    else if (stack)
        note_change(audit, stack, call->info->canonical == stack->push ? 1 : -1);
}

static void report_leak(struct audit *audit, const struct stack_use *use) {
    uint32_t end = audit->call;
    audit->call =
        (uint32_t)map_get(&audit->notes, KEY("pushed", use->key, (uint64_t)use->first_levels));
    report(
        audit, about(use->stack, FINDING_STACK_LEAK, audit->call),
        "this push is not popped in its frame, and earlier ones were not either: the pushes left "
        "open on the %s stack go from %d to %d. It will overflow. %s.",
        use->stack->name, use->first_levels, use->levels, phrase_remedy(use->stack).text);
    audit->call = end;
}

static void after_frame(struct audit *audit) {
    EACH_OF (const struct stack_use, use, audit->stack_uses) {
        uint64_t key = KEY("stack grew", use->key);
        bool grew = use->levels > use->first_levels;
        if (grew && (map_get(&audit->notes, key) || use->first_levels >= SUSPECT_LEVELS))
            report_leak(audit, use);
        map_put(&audit->notes, key, grew);
    }
    bytes_finish(&audit->stack_uses);
}

const struct family stacks_family = {.before_call = before_call, .after_frame = after_frame};
