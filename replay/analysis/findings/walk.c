/* Replays the frames call by call, and shows each call to every family of findings. */
#include "replay/player/activity.h"
#include "replay/analysis/findings/audit.h"
#include "replay/analysis/findings/findings.h"
#include <string.h>

/* Holds the largest array of uniforms. */
#define MAX_DATA_SEEN ((size_t)256 << 10)

/* In the order in which they see a call. */
static const struct family *const families[] = {
    &programs_family,     &errors_family,   &framebuffers_family, &stalls_family,
    &vertex_range_family, &vertices_family, &samplers_family,     &uniforms_family,
    &undefined_family,    &masks_family,    &colors_family,       &depth_stencil_family,
    &setters_family,      &barriers_family, &coverage_family,     &shaders_family,
    &desktop_family,      &stacks_family,   &lighting_family,     &texturing_family};

uint64_t audit_object(const struct audit *audit, enum object_kind kind, GLuint name) {
    return KEY("object",
               object_is_shared(kind) && name ? player_group_id(audit->player)
                                              : player_context_id(audit->player),
               kind, name);
}

uint64_t audit_count(struct audit *audit, uint64_t key, uint64_t amount) {
    uint64_t before = map_get(&audit->notes, key);
    audit->is_out_of_memory |= !map_put(&audit->notes, key, before + amount);
    return before;
}

bool audit_frames_end_at(const struct audit *audit, const char *kind) {
    const char *end = capture_fact(player_capture(audit->player), "frame_end");
    return strcmp(end ? end : "swap", kind) == 0;
}

static bool takes_part(const struct audit *audit, const struct family *family) {
    return !audit->is_explaining || family->walks_twice;
}

static bool has_query(GLenum target) {
    GLint query = 0;
    gl.GetQueryiv(target, GL_CURRENT_QUERY, &query);
    return query;
}

static void describe_draw_state(struct audit *audit, struct audited_draw *draw) {
    GLuint programs[PROGRAM_MAX_STAGES], vertex = program_for_stage(GL_VERTEX_SHADER),
                                         fragment = program_for_stage(GL_FRAGMENT_SHADER);
    const struct action *action = &draw->action;
    pipeline_read(&draw->state, &action->rules);
    for (int i = 0, count = programs_running(false, programs); i < count; i++) {
        struct program_facts *program = program_facts(audit, programs[i]);
        if (!program)
            continue;
        draw->programs[draw->program_count++] = program;
        draw->vertex =
            programs[i] == vertex && action->vertex_stage == STAGE_SHADER ? program : draw->vertex;
        draw->fragment = programs[i] == fragment && action->fragment_stage == STAGE_SHADER
                             ? program
                             : draw->fragment;
    }
    draw->can_run = draw->vertex || action->vertex_stage != STAGE_SHADER;
    draw->has_colors =
        draw->fragment ? draw->fragment->has_outputs : action->fragment_stage != STAGE_SHADER;
    draw->has_side_effects = action->traits.stores || gl_feedback_is_recording();
    draw->is_measured = has_query(GL_ANY_SAMPLES_PASSED) ||
                        has_query(GL_ANY_SAMPLES_PASSED_CONSERVATIVE) ||
                        has_query(GL_PRIMITIVES_GENERATED) || desktop_is_measuring(audit);
}

static void audit_dispatch(struct audit *audit, const struct action *action) {
    for (size_t i = 0; i < COUNT_OF(families); i++) {
        if (families[i]->before_dispatch && takes_part(audit, families[i]))
            families[i]->before_dispatch(audit, action);
    }
    action->run(action->call);
}

static void audit_raster(struct audit *audit, struct audited_draw *draw) {
    draw->count = -1;
    for (size_t i = 0; i < COUNT_OF(families) && call_makes_fragments(draw->action.call); i++) {
        if (families[i]->before_raster && takes_part(audit, families[i]))
            families[i]->before_raster(audit, draw);
    }
    gl_take_error();
    draw->action.run(draw->action.call);
}

static void audit_draw(struct audit *audit, struct audited_draw *draw) {
    for (size_t i = 0; i < COUNT_OF(families); i++) {
        if (families[i]->before_draw && takes_part(audit, families[i]))
            families[i]->before_draw(audit, draw);
    }
    audit->draw_count += audit->is_wanted && !audit->is_explaining;
    empty_run_draw(audit, draw);
    audit_note_draw(audit, draw->action.call);
}

static void audit_action(void *data, uint32_t index, struct call *call,
                         void (*run)(struct call *call)) {
    struct audit *audit = data;
    if (!(call->info->flags & (CALL_RASTERIZES | CALL_DISPATCH)) || index != audit->call ||
        capture_call(player_capture(audit->player), index)->is_own) {
        run(call);
        return;
    }
    struct audited_draw draw = {0};
    action_init(&draw.action, audit->player, &audit->shaders, call, run);
    if (call->info->flags & CALL_DISPATCH) {
        audit_dispatch(audit, &draw.action);
        return;
    }
    describe_draw_state(audit, &draw);
    (call->info->flags & CALL_DRAW ? audit_draw : audit_raster)(audit, &draw);
    depth_stencil_note_draw(audit, &draw);
}

static void show_call(struct audit *audit, const struct call *call, bool has_run) {
    for (size_t i = 0; player_has_context(audit->player) && i < COUNT_OF(families); i++) {
        void (*see)(struct audit *, const struct call *) =
            has_run ? families[i]->after_call : families[i]->before_call;
        if (see && takes_part(audit, families[i]))
            see(audit, call);
    }
    if (player_has_context(audit->player))
        gl_take_error();
}

static void walk_frame(struct audit *audit, struct decoded_call *decoded) {
    struct capture *capture = player_capture(audit->player);
    for (audit->call = audit->frame->first_call; audit->call < audit->frame->end_call;
         audit->call++) {
        const struct call_info *info = capture_signature(capture, audit->call)->info;
        activity_note_done(audit->calls_walked++, audit->calls_to_walk);
        if (info && info->id == CALL_jgfxCurrent)
            empty_collect_results(audit);
        bool is_seen =
            info && !(info->flags & CALL_PSEUDO) &&
            capture_decode(capture, audit->call,
                           info->flags & (CALL_TRANSFERS | CALL_DRAW) ? 0 : MAX_DATA_SEEN, decoded);
        if (is_seen)
            show_call(audit, &decoded->call, false);
        player_seek(audit->player, audit->call + 1);
        if (is_seen && !capture_call(capture, audit->call)->error)
            show_call(audit, &decoded->call, true);
    }
    empty_collect_results(audit);
    for (size_t i = 0; i < COUNT_OF(families); i++) {
        if (families[i]->after_frame && takes_part(audit, families[i]))
            families[i]->after_frame(audit);
    }
}

static void forget_contexts(struct audit *audit) {
    player_reset(audit->player);
    map_finish(&audit->notes);
    audit->last_draw = 0;
    bytes_finish(&audit->shader_writes);
    programs_forget(audit);
    shader_notes_finish(&audit->shaders);
}

static void walk(struct audit *audit, const struct frame *first, const struct frame *end) {
    const struct frame *start = first;
    struct decoded_call decoded = {0};
    /* The call to blame may lie in an earlier frame of the range. */
    while (start > ARRAY_OF(struct frame, player_capture(audit->player)->frames) &&
           start[-1].range_start == first->range_start)
        start--;
    audit->calls_to_walk = 2.0 * (end[-1].end_call - start->first_call);
    for (audit->frame = start; audit->frame < end; audit->frame++) {
        if (audit->frame == start || audit->frame[-1].range_start != audit->frame->range_start)
            forget_contexts(audit);
        audit->is_wanted = audit->frame >= first;
        player_wrap_actions(audit->player, audit_action, audit);
        walk_frame(audit, &decoded);
        player_wrap_actions(audit->player, NULL, NULL);
    }
    forget_contexts(audit);
    decoded_call_finish(&decoded);
}

json_t *findings_collect(struct player *player, const struct frame *first, size_t count,
                         bool checks_shaders) {
    struct audit audit = {
        .player = player, .checks_shaders = checks_shaders, .shader_gaps = json_array()};
    walk(&audit, first, first + count);
    audit.is_explaining = true;
    if (audit.draws_to_explain)
        walk(&audit, first, first + count);
    errors_ask_driver(&audit);
    json_t *answer = audit.is_out_of_memory ? NULL : report_describe(&audit);
    if (checks_shaders)
        json_object_set_new(answer, "shaders",
                            json_pack("{s:I,s:I,s:O}", "checked", (json_int_t)audit.shaders_checked,
                                      "skipped", (json_int_t)audit.shaders_skipped, "gaps",
                                      audit.shader_gaps));
    json_decref(audit.shader_gaps);
    report_finish(&audit);
    map_finish(&audit.first_walk);
    origins_finish(&audit.origins);
    bytes_finish(&audit.queries);
    bytes_finish(&audit.scratch);
    bytes_finish(&audit.pixels);
    return answer;
}
