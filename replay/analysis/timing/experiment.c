/* "experiment": times a draw with parts of its work taken away, to tell which part costs most. */
#include "replay/player/activity.h"
#include "replay/query/describe.h"
#include "replay/analysis/timing/dispatch_setups.h"
#include "replay/analysis/timing/queries.h"
#include "replay/analysis/timing/tiny_textures.h"
#include "replay/analysis/timing/verdict.h"
#include "replay/redraw/redraw.h"

/* Fewer give no spread to judge the noise by. */
#define FEWEST_ROUNDS 3

/* The words for one kind of action. */
struct vocabulary {
    const char *setups[SETUP_COUNT];
    struct {
        const char *name, *advice;
    } bounds[BOUND_WITHIN_NOISE + 1];
};

#define NO_CLEAR_BOUND                                                                             \
    [BOUND_MIXED] = {"mixed", NULL},                                                               \
    [BOUND_WITHIN_NOISE] = {"within_noise",                                                        \
                            "Try more rounds, or a machine that is doing nothing else."}

static const struct vocabulary of_draws = {
    {"unchanged", "tiny_textures", "one_pixel", "one_primitive"},
    {{"textures", "Try mipmaps, smaller textures or fewer lookups."},
     {"fragments", "Try a cheaper fragment shader, or fewer pixels."},
     {"vertices", "Try fewer vertices, or a cheaper vertex shader."},
     {"overhead", "It is tiny: try joining it with other draws."},
     NO_CLEAR_BOUND}};

static const struct vocabulary of_dispatches = {
    {"unchanged", "little_memory", "empty_shader", "one_group"},
    {{"memory", "Try fewer reads, reads that lie closer together, or a tile in shared memory."},
     {"computation", "Try less arithmetic, or fewer barriers and atomic operations."},
     {"invocations", "Try fewer invocations that each do more, or larger workgroups."},
     {"overhead", "It is tiny: try joining it with other dispatches."},
     NO_CLEAR_BOUND}};

struct experiment {
    uint32_t call;
    const struct vocabulary *words;
    struct error failure; /* holds the obstacle, if that is no fixed text */
    struct action action; /* while it is about to run */
    struct shader_notes notes;
    struct stopwatch stopwatch;
    bool uses_tiny_textures; /* in this replay */
    int replaced_textures;
    const char *obstacle; /* why the draw cannot be timed, or NULL */
    double samples[SETUP_COUNT][TIMING_MAX_ROUNDS];
};

static void take_sample(struct experiment *experiment, enum setup setup, struct call *call,
                        void (*run)(struct call *call)) {
    experiment->samples[setup][experiment->stopwatch.rounds] =
        stopwatch_time(&experiment->stopwatch, call, run);
}

static void limit_argument(struct call *call, const char *name, int64_t most) {
    int index = call_arg_index(call->info, name);
    if (index >= 0 && call->args[index].i > most)
        call->args[index].i = most;
}

static void run_nothing(struct call *call) {
    (void)call;
}

static void time_small_setups(void *data) {
    struct experiment *experiment = data;
    const struct action *action = &experiment->action;
    struct call smallest = *action->call;
    /* A block's count only tells its size, and the count of an indirect draw lies in a buffer. */
    bool can_shrink = smallest.info->id == CALL_glBeginEnd
                          ? call_named_integer(&smallest, "count", 0) <= 4
                          : call_arg_index(smallest.info, "count") >= 0;
    limit_argument(&smallest, "count",
                   smallest.args[0].u == GL_QUADS || smallest.args[0].u == GL_QUAD_STRIP ? 4 : 3);
    limit_argument(&smallest, "instancecount", 1);
    limit_argument(&smallest, "primcount", 1);
    /* The first run pays for what is loaded or cached once. */
    action->run(action->call);
    take_sample(experiment, SETUP_ONE_PRIMITIVE, &smallest, can_shrink ? action->run : run_nothing);
    take_sample(experiment, SETUP_ONE_PIXEL, action->call, action->run);
}

static void time_on_one_pixel(struct experiment *experiment, struct call *call,
                              void (*run)(struct call *call)) {
    struct action *action = &experiment->action;
    action_init(action, experiment->stopwatch.player, &experiment->notes, call, run);
    struct box area = box_intersect(action->rules.viewport, action->rules.scissors[0]);
    redraw(action, &(struct redraw){.box = &(struct box){area.x, area.y, 1, 1},
                                    .writes = true,
                                    .draw = time_small_setups,
                                    .data = experiment});
}

static void try_dispatch(struct experiment *experiment, struct call *call,
                         void (*run)(struct call *call)) {
    struct error *failure = &experiment->failure;
    double times[SETUP_COUNT] = {0};
    action_init(&experiment->action, experiment->stopwatch.player, &experiment->notes, call, run);
    experiment->obstacle = NULL;
    if (!dispatch_setups_time(&experiment->stopwatch, &experiment->action, times, failure)) {
        error_set(failure, "cannot be timed with changes: %s", failure->text);
        experiment->obstacle = failure->text;
    }
    for (int i = 0; i < SETUP_COUNT; i++)
        experiment->samples[i][experiment->stopwatch.rounds] = times[i];
}

/* A whole draw changes the depths that another would meet, so each gets a replay of its own. Both
 * come after the same runs, which leaves the caches alike; the later replay's samples are kept. */
static void try_action(void *data, uint32_t index, struct call *call,
                       void (*run)(struct call *call)) {
    struct experiment *experiment = data;
    if (index != experiment->call) {
        run(call);
        return;
    }
    if (call->info->flags & CALL_DISPATCH) {
        try_dispatch(experiment, call, run);
        return;
    }
    if (gl_feedback_is_recording()) {
        experiment->obstacle = "records transform feedback, so it cannot run several times over";
        return;
    }
    if (experiment->uses_tiny_textures)
        experiment->replaced_textures = tiny_textures_bind();
    time_on_one_pixel(experiment, call, run);
    take_sample(experiment, experiment->uses_tiny_textures ? SETUP_TINY_TEXTURES : SETUP_UNCHANGED,
                call, run);
    experiment->obstacle = gl_take_error() ? "raises a GL error on this driver" : NULL;
}

static void replay(struct experiment *experiment, struct player *player, bool uses_tiny_textures) {
    experiment->uses_tiny_textures = uses_tiny_textures;
    experiment->obstacle =
        "does not run: it failed on the device, is switched off, or cannot be replayed here";
    player_seek(player, experiment->call + 1);
    player_reset(player);
}

static void run_rounds(struct experiment *experiment, struct player *player, int rounds) {
    stopwatch_init(&experiment->stopwatch, player, &experiment->notes);
    player_wrap_actions(player, try_action, experiment);
    experiment->replaced_textures = experiment->words == &of_draws ? -1 : 0;
    while (experiment->stopwatch.rounds < rounds && !experiment->obstacle) {
        activity_note_done(experiment->stopwatch.rounds, rounds);
        if (experiment->replaced_textures)
            replay(experiment, player, true);
        if (!experiment->obstacle)
            replay(experiment, player, false);
        stopwatch_end_round(&experiment->stopwatch, rounds);
    }
    player_wrap_actions(player, NULL, NULL);
    shader_notes_finish(&experiment->notes);
}

static json_t *describe_conclusion(const struct vocabulary *words, const struct verdict *verdict,
                                   double whole) {
    const char *largest = words->bounds[verdict->largest].name;
    double share = 100 * verdict->parts[verdict->largest] / whole;
    if (verdict->bound == BOUND_WITHIN_NOISE)
        return json_string("The differences are within the noise.");
    if (verdict->bound == BOUND_MIXED)
        return json_sprintf("Bound by %s (%.0f%%) and %s (%.0f%%), too close to rank.", largest,
                            share, words->bounds[verdict->second].name,
                            100 * verdict->parts[verdict->second] / whole);
    return json_sprintf("Bound by %s: %.0f%% of its time.", largest, share);
}

static json_t *describe_outcome(struct experiment *experiment) {
    struct draw_timing times[SETUP_COUNT];
    json_t *setups = json_object(), *parts = json_object();
    const struct vocabulary *words = experiment->words;
    bool has_textures = experiment->replaced_textures > 0 || words == &of_dispatches;
    for (int i = 0; i < SETUP_COUNT; i++)
        times[i] = timing_summarize(experiment->samples[i], (size_t)experiment->stopwatch.rounds);
    struct verdict verdict = verdict_judge(times, has_textures);
    for (int i = 0; i < SETUP_COUNT; i++) {
        json_object_set_new(
            setups, words->setups[i],
            i == SETUP_TINY_TEXTURES && !has_textures
                ? json_null()
                : json_pack("{s:o,s:o}", "median_us", timing_describe_microseconds(times[i].median),
                            "spread_us",
                            timing_describe_microseconds(times[i].high - times[i].low)));
        json_object_set_new(parts, words->bounds[i].name,
                            timing_describe_microseconds(verdict.parts[i]));
    }
    return json_pack(
        "{s:s,s:o,s:s,s:o,s:o,s:i,s:o}", "bound", words->bounds[verdict.bound].name, "conclusion",
        describe_conclusion(words, &verdict, times[SETUP_UNCHANGED].median), "advice",
        words->bounds[verdict.bound == BOUND_MIXED ? verdict.largest : verdict.bound].advice,
        "parts_us", parts, "noise_us",
        timing_describe_microseconds(verdict.noises[verdict.largest]), "replaced_textures",
        experiment->replaced_textures, "setups", setups);
}

json_t *query_experiment(struct workspace *workspace) {
    struct capture *capture = workspace->capture;
    if (!query_has(workspace, "draw") && !query_has(workspace, "call"))
        return query_fail(workspace,
                          "name the draw to experiment on. jgfx profile lists the slowest.");
    const struct frame *frame = query_frame(workspace);
    struct experiment experiment = {.call = frame ? query_last_call(workspace, frame) : NO_CALL};
    int rounds = experiment.call == NO_CALL ? 0 : timing_requested_rounds(workspace, FEWEST_ROUNDS);
    if (!rounds)
        return NULL;
    const struct signature *signature = capture_signature(capture, experiment.call);
    if (!capture_draw_of(capture, experiment.call) ||
        !(signature->info->flags & (CALL_DRAW | CALL_DISPATCH)))
        return query_fail(
            workspace,
            "experiments need a draw with vertices or a dispatch, and this is %s. Choose another.",
            signature->name);
    if (!query_player(workspace))
        return NULL;
    uint32_t draw = (uint32_t)query_draw_until(capture, frame, experiment.call);
    experiment.words = signature->info->flags & CALL_DRAW ? &of_draws : &of_dispatches;
    run_rounds(&experiment, workspace->player, rounds);
    if (experiment.obstacle)
        return query_fail(workspace, "draw %u of frame %u %s. Choose another.", draw, frame->number,
                          experiment.obstacle);
    json_t *answer = describe_draw(capture, frame, draw);
    json_object_update_new(answer,
                           timing_describe_method(workspace->player, &experiment.stopwatch));
    json_object_update_new(answer, describe_outcome(&experiment));
    json_object_set_new(answer, "notices", query_notices(workspace));
    return answer;
}
