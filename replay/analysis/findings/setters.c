/* Finds the call that set a piece of state, and notices calls that change nothing. */
#include "core/gl/block.h"
#include "core/gl/uses.h"
#include "replay/analysis/findings/audit.h"
#include "replay/analysis/state/fixed.h"
#include "replay/player/names.h"
#include "replay/glsl/repair.h"
#include <string.h>

/* Fewer needless calls of one kind in a frame are not worth anyone's time. */
#define REDUNDANT_ENOUGH 10
/* Holds the largest array of uniforms. */
#define MAX_DATA_COMPARED ((size_t)256 << 10)

static struct origin_view view_now(struct audit *audit) {
    struct origin_view view = origins_at(&audit->origins, audit->player, audit->call);
    audit->is_out_of_memory |= audit->origins.is_out_of_memory;
    return view;
}

uint32_t setter_of(struct audit *audit, enum call_id setter, GLuint owner, uint64_t which) {
    enum object_kind kind = origin_owner_kind(setter);
    struct origin_view view = view_now(audit);
    return origin_find(&view, setter, kind ? names_in_capture(audit->player, kind, owner) : owner,
                       which)
        .call;
}

uint32_t setter_of_unit_switch(struct audit *audit, GLuint unit, GLenum name) {
    struct origin_view view = view_now(audit);
    return fixed_switch_setter(&view, unit, name);
}

static uint64_t given_key(const struct audit *audit, GLuint array) {
    return KEY("given", audit_context(audit), array);
}

bool audit_was_just_given(const struct audit *audit, GLuint array) {
    return map_get(&audit->notes, given_key(audit, array)) > audit->last_draw;
}

static void count_call(struct call *call, void *count) {
    (void)call;
    ++*(uint32_t *)count;
}

void audit_note_draw(struct audit *audit, const struct call *draw) {
    audit->last_draw = audit->call;
    /* What a block leaves current follows it as calls of their own. */
    if (draw->info->id == CALL_glBeginEnd)
        block_visit_last_setters(draw, count_call, &audit->last_draw);
}

uint32_t setter_of_uniform(struct audit *audit, GLuint program, const char *name) {
    struct origin_view view = view_now(audit);
    struct phrase written = phrase("%s", name);
    repair_restore_name(written.text);
    return origin_of_uniform(&view, names_in_capture(audit->player, OBJECT_PROGRAM, program),
                             written.text)
        .call;
}

GLuint audit_host_name(struct audit *audit, struct reference object) {
    return object.is_bound ? uses_name(object)
                           : (GLuint)names_find(audit->player, object.kind, object.name);
}

GLuint texture_bound_to(uint64_t target) {
    return uses_name((struct reference){OBJECT_TEXTURE, true, (GLenum)target, 0});
}

static bool are_same(const struct call *a, const struct call *b) {
    bool is_same = a->info->canonical == b->info->canonical;
    for (int i = 0; is_same && i < a->info->arg_count; i++) {
        if (a->sizes[i] != b->sizes[i])
            is_same = false;
        else if (a->sizes[i] != NO_DATA)
            is_same = a->args[i].p && b->args[i].p &&
                      memcmp(a->args[i].p, b->args[i].p, a->sizes[i]) == 0;
        else if (a->info->args[i].type == VALUE_FLOAT)
            is_same = a->args[i].f == b->args[i].f;
        else
            is_same = a->args[i].u == b->args[i].u;
    }
    return is_same;
}

/* Buffers and arrays are bound again as part of using them, and uploads bring new data. */
static bool is_worth_telling(const struct call_info *info) {
    return call_changes(info, PIECE_BIT(STATE) | PIECE_BIT(PIXEL_STORE) | PIECE_BIT(ACTIVE_UNIT) |
                                  PIECE_BIT(BINDING) | PIECE_BIT(TEXTURE_BINDING) |
                                  PIECE_BIT(SAMPLER_BINDING) | PIECE_BIT(PARAMETER) |
                                  PIECE_BIT(DRAW_BUFFERS) | PIECE_BIT(ENABLED) |
                                  PIECE_BIT(UNIFORM)) &&
           !call_changes_kind(info, KIND_BIT(BUFFER));
}

static void after_call(struct audit *audit, const struct call *call) {
    /* Deleting unbinds, linking resets uniforms and a pop goes back, so the same call may be needed
     * again. */
    if (call->info->flags & CALL_DELETES ||
        call_changes(call->info, PIECE_BIT(EXECUTABLE) | PIECE_BIT(ATTRIBUTE_STACK)))
        map_put(&audit->notes, KEY("reset", 0), audit->call);
    uint32_t earlier = view_now(audit).origins->replaced;
    /* A draw leaves the current values undefined, so giving them again is no waste. */
    if (call->info->flags & (CALL_IN_BLOCK | CALL_RASTER)) {
        if (call->info->flags & CALL_IN_BLOCK &&
            !capture_call(player_capture(audit->player), audit->call)->is_own)
            map_put(&audit->notes, given_key(audit, vertex_call_gives(call)), audit->call);
        return;
    }
    if (audit->is_wanted && is_worth_telling(call->info) &&
        earlier > map_get(&audit->notes, KEY("reset", 0)) &&
        !capture_call(player_capture(audit->player), earlier)->is_own &&
        capture_decode(player_capture(audit->player), earlier, MAX_DATA_COMPARED,
                       &audit->origins.decoded) &&
        are_same(call, &audit->origins.decoded.call))
        report(audit,
               (struct report){FINDING_REDUNDANT_STATE, .variant = call->info->canonical,
                               .blame = earlier, .minimum = REDUNDANT_ENOUGH},
               "%s sets what is already set, which costs CPU time. Call it only when the value "
               "changes.",
               call->info->name);
}

const struct family setters_family = {.after_call = after_call};
