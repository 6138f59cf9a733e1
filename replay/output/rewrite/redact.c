/* Decides, for each call and fact that is written, what of it may stay. */
#include "core/base/hash.h"
#include "core/format/record.h"
#include "replay/output/rewrite/redaction.h"
#include "replay/output/rewrite/rewrite.h"
#include <stdlib.h>

static void note_remnant(struct redaction *redaction, const struct call *call,
                         struct remnant remnant) {
    uint64_t shape[] = {remnant.kind, remnant.name, remnant.layout.row_size,
                        (uint64_t)call_named_integer(call, "type", 0)};
    uint64_t hash = hash_bytes(call->args[remnant.arg].p, call->sizes[remnant.arg],
                               hash_bytes(shape, sizeof shape, 0));
    if (map_get(&redaction->seen, hash))
        return;
    remnant.layers = (uint32_t)call_named_integer(call, "depth", 1);
    remnant.strip = remnant_strip(&remnant, call);
    bytes_append(&redaction->remnants, &remnant, sizeof remnant);
    redaction->is_out_of_memory |=
        !map_put(&redaction->seen, hash, 1) || redaction->remnants.failed;
}

/* Data goes unless it is known whose it is, and that it may stay. */
static void edit_contents(struct redaction *redaction, uint32_t index, struct call *call, int arg) {
    uint32_t owner = redaction->owners[index];
    const struct object *object = graph_object(redaction->graph, owner);
    enum secret secret = redaction->secrets[index];
    struct pixel_layout layout = pattern_layout(redaction, index, call, arg);
    redaction->fates[owner] |= (uint16_t)(1u << secret);
    redaction->tallies[TALLY_FAILED_DATA] += !object->kind;
    if (object->kind && !secret_goes(secret)) {
        redaction->tallies[TALLY_SKIPPED_BYTES] += pattern_clear_gaps(call, arg, layout);
        note_remnant(redaction, call,
                     (struct remnant){index, 1, arg, object->kind, object->name, layout, 0});
    } else if (object->kind == OBJECT_BUFFER) {
        pattern_fill_buffer(call, arg, secret == SECRET_PIXEL_BUFFER && object->is_pixel_buffer);
    } else {
        pattern_fill_image(call, arg, layout);
    }
}

static void edit_client_data(struct redaction *redaction, uint32_t index, struct call *call,
                             int arg) {
    bool is_indices = call->info->args[arg].shape == SHAPE_INDICES,
         goes = redaction->plan.scope == REDACT_EVERYTHING;
    redaction->tallies[goes ? TALLY_REMOVED_CLIENT_ARRAYS : TALLY_CLIENT_ARRAYS] += is_indices;
    if (goes)
        pattern_fill_buffer(call, arg, false);
    else
        note_remnant(
            redaction, call,
            (struct remnant){index, .arg = arg,
                             .name = is_indices ? REMNANT_INDICES : (GLuint)call->args[0].u});
}

static void edit_block(struct redaction *redaction, uint32_t index, struct call *call, int arg) {
    bool goes = redaction->plan.scope == REDACT_EVERYTHING;
    redaction->tallies[goes ? TALLY_REMOVED_BLOCKS : TALLY_BLOCKS]++;
    if (goes)
        values_replace_in_block(call, &redaction->block);
    else
        note_remnant(redaction, call, (struct remnant){index, .arg = arg, .name = REMNANT_BLOCKS});
    redaction->is_out_of_memory |= redaction->block.failed;
}

/* These belong to no object, so nothing can vouch for them. */
static void edit_loose_pixels(struct redaction *redaction, uint32_t index, struct call *call,
                              int arg) {
    redaction->tallies[call->info->flags & CALL_PSEUDO ? TALLY_ACCUMULATION : TALLY_DRAWN_PIXELS]++;
    pattern_fill_image(call, arg, pattern_layout(redaction, index, call, arg));
}

/* What the driver answered can repeat a label or a shader. */
static void edit_text(struct redaction *redaction, struct call *call, int index) {
    const struct arg_info *arg = &call->info->args[index];
    enum call_id id = call->info->canonical;
    bool is_shader = id == CALL_glShaderSource || id == CALL_glCreateShaderProgramv;
    bool is_label = strcmp(arg->name, "label") == 0 || strcmp(arg->name, "message") == 0 ||
                    strcmp(arg->name, "buf") == 0 || strcmp(arg->name, "marker") == 0;
    bool is_whole_shader = (id == CALL_glProgramStringARB || id == CALL_glNamedStringARB) &&
                           strcmp(arg->name, "string") == 0;
    uint8_t *data = call->args[index].p;
    redaction->tallies[TALLY_SHADERS] += is_shader || is_whole_shader;
    /* An ARB program has slashes only in its comments. */
    if (is_whole_shader)
        redaction->tallies[TALLY_PATHS] +=
            paths_hide((char *)data, call->sizes[index], id == CALL_glNamedStringARB);
    redaction->tallies[TALLY_LABELS] += is_label;
    if (is_label || arg->is_output)
        redaction->tallies[TALLY_PATHS] += paths_hide((char *)data, call->sizes[index], false);
    struct cursor strings = {data, data + call->sizes[index], false};
    GLint length;
    for (const char *text; is_shader && (text = record_next_string(&strings, &length));)
        redaction->tallies[TALLY_PATHS] += paths_hide((char *)text, (size_t)length, true);
}

static void edit_argument(struct redaction *redaction, uint32_t index, struct call *call, int i) {
    const struct arg_info *arg = &call->info->args[i];
    enum call_id id = call->info->canonical;
    if (arg->shape == SHAPE_STRING || arg->shape == SHAPE_STRINGS)
        edit_text(redaction, call, i);
    else if (id == CALL_glProgramBinary || id == CALL_glShaderBinary)
        redaction->tallies[TALLY_SHADERS] += arg->type == VALUE_BYTES;
    else if (arg->shape == SHAPE_INDICES || id == CALL_jgfxClientArray)
        edit_client_data(redaction, index, call, i);
    else if (id == CALL_glBeginEnd)
        edit_block(redaction, index, call, i);
    else if (id == CALL_glDrawPixels || id == CALL_glBitmap || id == CALL_glPolygonStipple ||
             id == CALL_jgfxRestoreAccumulation)
        edit_loose_pixels(redaction, index, call, i);
    else if (arg->type == VALUE_BYTES && arg->shape != SHAPE_ONE_PIXEL && id != CALL_glCallLists)
        edit_contents(redaction, index, call, i);
}

static enum tally tally_of(const struct redaction *redaction, const struct call *call) {
    switch (call->info->id) {
    case CALL_jgfxPresent:
        return call->sizes[5] != NO_DATA ? TALLY_REFERENCES : TALLY_COUNT;
    case CALL_jgfxDrawResult:
        return TALLY_DRAW_RESULTS;
    case CALL_jgfxReadResult:
        return TALLY_READS;
    case CALL_jgfxRestoreImage:
        return call->args[0].u == GL_FRAMEBUFFER_DEFAULT ? TALLY_WINDOWS : TALLY_COUNT;
    case CALL_jgfxCallStack:
        return TALLY_STACKS;
    case CALL_jgfxModule:
        return TALLY_PATHS;
    case CALL_jgfxClientArray:
        return redaction->plan.scope == REDACT_EVERYTHING ? TALLY_REMOVED_CLIENT_ARRAYS
                                                          : TALLY_CLIENT_ARRAYS;
    case CALL_jgfxThread:
        return TALLY_THREADS;
    case CALL_jgfxDevice:
        return TALLY_DEVICE;
    default:
        return call->info->flags & CALL_PSEUDO ? TALLY_COUNT : TALLY_CALLS;
    }
}

static void edit_values(struct redaction *redaction, struct call *call, enum secret secret) {
    bool is_fixed = values_are_fixed_function(call->info);
    if (!secret_goes(secret)) {
        redaction->tallies[is_fixed ? TALLY_FIXED_VALUES : TALLY_VALUES]++;
        return;
    }
    redaction->tallies[is_fixed ? TALLY_REMOVED_FIXED_VALUES : TALLY_REMOVED_VALUES]++;
    redaction->tallies[TALLY_UNITS] += values_replace(call, secret != SECRET_UNIFORM_ARRAY);
}

bool redaction_edit(struct redaction *redaction, uint32_t index, struct call *call) {
    enum tally tally = tally_of(redaction, call);
    if (tally != TALLY_COUNT)
        redaction->tallies[tally]++;
    if ((tally > TALLY_REFERENCES && tally < TALLY_CALLS) || call->info->id == CALL_jgfxStack)
        return false;
    /* The writer takes the reference out of it. */
    if (call->info->id == CALL_jgfxPresent)
        return true;
    redaction->is_out_of_memory |=
        !unpack_follower_take(&redaction->unpacking, redaction->graph->capture, index, call);
    if (values_first(call->info) >= 0)
        edit_values(redaction, call, redaction->secrets[index]);
    for (int i = 0; i < call->info->arg_count; i++) {
        if (call->sizes[i] != NO_DATA && call->sizes[i])
            edit_argument(redaction, index, call, i);
    }
    return true;
}

/* A fact from a later jgfx may hold anything. */
bool redaction_keeps_fact(struct redaction *redaction, const struct fact *fact) {
    static const char *const harmless[] = {
        "jgfx",       "time",         "board",          "board_compatible", "l4t",
        "frame_end",  "sample",       "trigger",        "trigger_error",    "trigger_frame",
        "trigger_us", "ending",       "unwritten_call", "slow_us",          "frames_after",
        "sampling",   "track_problem"};
    redaction->tallies[TALLY_SAMPLES] += strcmp(fact->key, "sample") == 0;
    for (size_t i = 0; i < COUNT_OF(harmless); i++) {
        if (strcmp(fact->key, harmless[i]) == 0)
            return true;
    }
    redaction->tallies[strcmp(fact->key, "argument") == 0 ? TALLY_ARGUMENTS
                       : strcmp(fact->key, "output") == 0 ? TALLY_OUTPUT
                                                          : TALLY_OTHER_FACTS]++;
    return false;
}

bool redaction_init(struct redaction *redaction, const struct graph *graph, const json_t *request,
                    struct error *error) {
    *redaction = (struct redaction){
        graph, .owners = calloc(graph->call_count, sizeof *redaction->owners),
        .secrets = calloc(graph->call_count, sizeof *redaction->secrets),
        .fates = calloc(ARRAY_COUNT(struct object, graph->objects), sizeof *redaction->fates)};
    if (!redaction->owners || !redaction->secrets || !redaction->fates)
        return error_set(error, "out of memory.");
    return redact_plan_read(&redaction->plan, request, error) && secrets_find(redaction, error);
}

void redaction_finish(struct redaction *redaction) {
    redact_plan_finish(&redaction->plan);
    free(redaction->owners);
    free(redaction->secrets);
    free(redaction->fates);
    bytes_finish(&redaction->remnants);
    bytes_finish(&redaction->block);
    map_finish(&redaction->seen);
    unpack_follower_finish(&redaction->unpacking);
}

json_t *redact_copy(struct capture *capture, const json_t *request, const char *path,
                    struct bytes *sheet, struct error *error) {
    struct graph graph;
    struct selection selection = {0};
    struct redaction redaction = {0};
    json_t *list = NULL;
    if (!graph_build(&graph, capture) || !selection_init(&selection, capture)) {
        error_set(error, "out of memory.");
    } else if (redaction_init(&redaction, &graph, request, error)) {
        memset(selection.calls, true, graph.call_count);
        memset(selection.frames, true, ARRAY_COUNT(struct frame, capture->frames));
        selection.redaction = &redaction;
        int cause = rewrite_to_scratch(&selection, path);
        if (cause)
            error_set(error, "cannot write the redacted copy in $TMPDIR: %s.", strerror(cause));
        else
            list = redaction_describe(&redaction, sheet, error);
    }
    redaction_finish(&redaction);
    selection_finish(&selection);
    graph_finish(&graph);
    return list;
}
