/* The replay that finds what each draw uses. It leaves the drawing out, since only bindings matter.
 */
#include "replay/analysis/usage/usage.h"
#include "core/gl/buffer.h"
#include "core/api/call_size.h"
#include "core/gl/program_interface.h"
#include "replay/player/activity.h"
#include "replay/player/external.h"
#include "replay/player/names.h"
#include "replay/query/describe.h"
#include "replay/analysis/usage/search.h"
#include <string.h>

struct walk {
    struct usage *usage;
    struct player *player;
    struct decoded_call decoded;
    struct bytes uses, scratch;
    struct map known_targets;
    uint32_t target;
    uint32_t next_call; /* the program's after a run of jgfx's own, so that a run is walked once */
    bool is_target_known;
    GLuint program; /* whose uniforms are being visited */
};

void draw_amounts(const struct call *call, int32_t *vertices, int32_t *instances) {
    *vertices = (int32_t)call_named_integer(call, "count", -1);
    *instances = (int32_t)call_named_integer(
        call, "instancecount", call_named_integer(call, "primcount", *vertices < 0 ? -1 : 1));
}

static void read_indirect_amounts(struct walk *walk, struct draw_usage *draw) {
    const struct call *call = &walk->decoded.call;
    int index = call_arg_index(call->info, "indirect");
    int32_t amounts[2];
    if (index < 0 || !(call->info->flags & CALL_DRAW) ||
        !gl_integer(GL_DRAW_INDIRECT_BUFFER_BINDING))
        return;
    gl.MemoryBarrier(GL_BUFFER_UPDATE_BARRIER_BIT);
    if (!buffer_read(GL_DRAW_INDIRECT_BUFFER, call->args[index].i, sizeof amounts, &walk->scratch))
        return;
    memcpy(amounts, walk->scratch.data, sizeof amounts);
    draw->vertices = amounts[0];
    draw->instances = amounts[1];
}

/* A sampler that was rewritten to sampler2D reads the unit's external texture all the same. */
static void follow_external_sampler(const struct program_resource *uniform, void *data) {
    struct walk *walk = data;
    GLint unit = 0;
    if (!external_is_rewritten(walk->player, walk->program, uniform))
        return;
    program_read_uniform(walk->program, uniform->slot, uniform_type_find(uniform->type), &unit);
    for (size_t i = 0; i < ARRAY_COUNT(struct use, walk->uses); i++) {
        struct use *use = &ARRAY_OF(struct use, walk->uses)[i];
        if (use->role == USE_SAMPLED && use->target == GL_TEXTURE_2D && use->unit == (GLuint)unit) {
            use->name = external_bound(walk->player, use->unit);
            use->target = GL_TEXTURE_EXTERNAL_OES;
            return;
        }
    }
}

static void add_use(struct walk *walk, uint32_t call, uint32_t resource, int role) {
    struct bytes *uses = &walk->usage->uses;
    for (size_t i = ARRAY_COUNT(struct resource_use, *uses); i--;) {
        const struct resource_use *use = &ARRAY_OF(struct resource_use, *uses)[i];
        if (use->call != call)
            break;
        if (use->resource == resource && use->role == role)
            return;
    }
    if (resource != NO_RESOURCE)
        bytes_append(uses, &(struct resource_use){call, resource, (uint8_t)role},
                     sizeof(struct resource_use));
}

/* Leaves the uses in walk->uses, and returns the last program that runs. */
static uint32_t collect_uses(struct walk *walk, uint32_t index) {
    struct player *player = walk->player;
    struct call call = walk->decoded.call;
    GLuint programs[PROGRAM_MAX_STAGES];
    uint32_t flags = call.info->flags, program = NO_RESOURCE;
    bool runs = !capture_call(player_capture(player), index)->error && !player_skips(player, index);
    for (int i = 0; i < call.info->arg_count; i++) {
        enum object_kind kind = call_object_kind(&call, i);
        if (kind && call.info->args[i].shape == SHAPE_SCALAR)
            call.args[i].u = names_find(player, kind, call.args[i].u);
    }
    uses_collect(&call, &walk->uses);
    if (call.info->id == CALL_jgfxMappedWrite)
        bytes_append(&walk->uses,
                     &(struct use){OBJECT_BUFFER, (GLuint)call.args[0].u, .role = USE_UPLOADED},
                     sizeof(struct use));
    int count = flags & (CALL_DRAW | CALL_RASTER | CALL_DISPATCH)
                    ? programs_running(flags & CALL_DISPATCH, programs)
                    : 0;
    for (int i = 0; i < count; i++) {
        program = usage_meet(walk->usage, player, OBJECT_PROGRAM, walk->program = programs[i]);
        add_use(walk, index, runs ? program : NO_RESOURCE, USE_PROGRAM);
        if (names_has_rewritten_samplers(player, programs[i]))
            program_visit_uniforms(programs[i], follow_external_sampler, walk);
    }
    for (size_t i = 0; runs && i < ARRAY_COUNT(struct use, walk->uses); i++) {
        const struct use *use = &ARRAY_OF(struct use, walk->uses)[i];
        add_use(walk, index, usage_meet(walk->usage, player, use->kind, use->name), use->role);
    }
    return program;
}

static json_t *find_label(struct walk *walk) {
    char label[256] = "";
    GLuint array = (GLuint)gl_integer(GL_VERTEX_ARRAY_BINDING);
    if (array)
        gl.GetObjectLabel(GL_VERTEX_ARRAY, array, sizeof label, NULL, label);
    for (size_t i = 0; !*label && i < ARRAY_COUNT(struct use, walk->uses); i++) {
        const struct use *use = &ARRAY_OF(struct use, walk->uses)[i];
        if (use->role == USE_VERTICES)
            gl.GetObjectLabel(GL_BUFFER, use->name, sizeof label, NULL, label);
    }
    if (*label && !json_object_get(walk->usage->labels, label))
        json_object_set_new_nocheck(walk->usage->labels, label, describe_text(label));
    return json_object_get(walk->usage->labels, label);
}

static void visit_draw(struct walk *walk, const struct frame *frame, uint32_t index,
                       bool is_readable) {
    struct usage *usage = walk->usage;
    struct draw_usage draw = {.program = NO_RESOURCE, .vertices = -1, .instances = -1};
    uint32_t flags = capture_signature(player_capture(walk->player), index)->info->flags;
    bool has_target = is_readable && !(flags & CALL_DISPATCH);
    if (is_readable)
        draw.program = collect_uses(walk, index);
    if (is_readable && flags & CALL_DRAW) {
        draw_amounts(&walk->decoded.call, &draw.vertices, &draw.instances);
        read_indirect_amounts(walk, &draw);
        draw.label = find_label(walk);
    }
    if (has_target && !walk->is_target_known)
        walk->target = usage_find_target(usage, walk->player, &walk->known_targets);
    walk->is_target_known |= has_target;
    draw.pass =
        usage_join_pass(usage, frame, (uint32_t)ARRAY_COUNT(struct draw_usage, usage->draws),
                        has_target ? walk->target : 0);
    bytes_append(&usage->draws, &draw, sizeof draw);
}

static bool names_objects(const struct call_info *info) {
    for (int i = 0; i < info->arg_count; i++) {
        if (info->args[i].object)
            return true;
    }
    return false;
}

/* Through a persistent map, no call of the program's stands for the write. */
static bool is_unannounced_write(struct walk *walk, const struct frame *frame, uint32_t index) {
    const struct capture *capture = player_capture(walk->player);
    if (capture_signature(capture, index)->info->id != CALL_jgfxMappedWrite)
        return false;
    index = walk->next_call > index ? walk->next_call : index;
    while (index + 1 < frame->end_call && capture_call(capture, index)->is_own)
        index++;
    walk->next_call = index;
    const struct call_info *next = capture_signature(capture, index)->info;
    return !next || (next->canonical != CALL_glUnmapBuffer &&
                     next->canonical != CALL_glFlushMappedBufferRange);
}

static void visit_call(struct walk *walk, const struct frame *frame, uint32_t index) {
    struct player *player = walk->player;
    const struct stored_call *stored = capture_call(player_capture(player), index);
    const struct call_info *info = capture_signature(player_capture(player), index)->info;
    bool is_readable =
        info && player_has_context(player) &&
        (info->flags & (CALL_ACTION | CALL_TRANSFERS) || names_objects(info)) &&
        capture_decode(player_capture(player), index,
                       info->flags & CALL_DELETES ? CALL_MAX_DATA : 0, &walk->decoded);
    bool runs = is_readable && !stored->error && !player_skips(player, index);
    if (info && info->flags & CALL_ACTION && !stored->is_own)
        visit_draw(walk, frame, index, is_readable);
    else if (runs && (stored->is_own ? is_unannounced_write(walk, frame, index)
                                     : info->flags & CALL_TRANSFERS))
        collect_uses(walk, index);
    else if (runs && info->flags & CALL_DELETES)
        usage_note_deleted(walk->usage, player, &walk->decoded.call);
    if (is_readable)
        gl_take_error();
    player_seek(player, index + 1);
    if (runs && player_has_context(player) && !(info->flags & (CALL_DELETES | CALL_NOT_REPLAYED)))
        usage_note_named(walk->usage, player, &walk->decoded.call);
    walk->is_target_known &= !call_may_change_target(info);
}

static void leave_out(void *data, uint32_t index, struct call *call,
                      void (*run)(struct call *call)) {
    (void)data, (void)index, (void)call, (void)run;
}

/* Their counts may come from what earlier draws and dispatches wrote. */
static bool has_indirect_draws(const struct capture *capture) {
    for (size_t i = 0; i < ARRAY_COUNT(struct signature, capture->signatures); i++) {
        const struct call_info *info = ARRAY_OF(struct signature, capture->signatures)[i].info;
        if (info && info->flags & CALL_DRAW && call_arg_index(info, "indirect") >= 0)
            return true;
    }
    return false;
}

static void walk_frames(struct walk *walk) {
    const struct capture *capture = player_capture(walk->player);
    const struct frame *frame = ARRAY_OF(struct frame, capture->frames),
                       *last = frame + ARRAY_COUNT(struct frame, capture->frames) - 1;
    for (; frame <= last; frame++) {
        for (uint32_t index = frame->first_call; index < frame->end_call; index++) {
            activity_note_done(index, last->end_call);
            visit_call(walk, frame, index);
        }
        if (frame == last || frame[1].range_start != frame->range_start) {
            usage_end_range(walk->usage, walk->player);
            map_finish(&walk->known_targets);
            player_reset(walk->player);
        }
    }
}

static void finish_usage(void *kept) {
    struct usage *usage = kept;
    for (uint32_t i = 0; i < ARRAY_COUNT(struct resource, usage->resources); i++)
        json_decref(usage_resource(usage, i)->description);
    bytes_finish(&usage->resources);
    bytes_finish(&usage->uses);
    bytes_finish(&usage->draws);
    bytes_finish(&usage->passes);
    json_decref(usage->targets);
    json_decref(usage->labels);
    map_finish(&usage->latest);
    map_finish(&usage->groups);
}

static const struct cache_kind usage_kind = {sizeof(struct usage), finish_usage};

const struct usage *usage_known(const struct workspace *workspace) {
    return workspace_cached(workspace, &usage_kind);
}

const struct usage *usage_get(struct workspace *workspace) {
    if (usage_known(workspace))
        return usage_known(workspace);
    struct player *player = query_player(workspace);
    struct usage *usage = player ? workspace_add_cache(workspace, &usage_kind) : NULL;
    if (!usage)
        return NULL;
    struct walk walk = {.usage = usage, .player = player};
    usage->targets = usage_first_targets();
    usage->labels = json_object();
    player_reset(player);
    /* What a replay without draws finds wrong, such as the pixels that it reads, is no news. */
    struct notices notices = player_set_notices_aside(player);
    player_wrap_actions(player, has_indirect_draws(workspace->capture) ? NULL : leave_out, NULL);
    walk_frames(&walk);
    player_wrap_actions(player, NULL, NULL);
    player_restore_notices(player, notices);
    decoded_call_finish(&walk.decoded);
    bytes_finish(&walk.uses);
    bytes_finish(&walk.scratch);
    if (usage->resources.failed || usage->uses.failed || usage->draws.failed ||
        usage->passes.failed)
        workspace_drop_cache(workspace, &usage_kind);
    return usage_known(workspace);
}
