#include "replay/timing.h"
#include "core/own_program.h"
#include "replay/activity.h"
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static double microseconds_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e6 + (double)now.tv_nsec / 1e3;
}

static double query_microseconds(GLuint query) {
    GLuint64 nanoseconds = 0;
    gl.GetQueryObjectui64vEXT(query, GL_QUERY_RESULT, &nanoseconds);
    return (double)nanoseconds / 1e3;
}

/* Times a long draw and a one-pixel draw after it. Returns the wall time of both. */
static double run_calibration(GLint turns_location, GLint turns, double queried[2]) {
    GLuint queries[2];
    gl.GenQueries(2, queries);
    gl.Finish();
    double start = microseconds_now();
    for (int i = 0; i < 2; i++) {
        gl.Viewport(0, 0, i ? 1 : 512, i ? 1 : 512);
        gl.Uniform1i(turns_location, i ? 1 : turns);
        gl.BeginQuery(GL_TIME_ELAPSED_EXT, queries[i]);
        gl.DrawArrays(GL_TRIANGLES, 0, 3);
        gl.EndQuery(GL_TIME_ELAPSED_EXT);
    }
    gl.Finish();
    double wall = microseconds_now() - start;
    for (int i = 0; i < 2; i++)
        queried[i] = query_microseconds(queries[i]);
    gl.DeleteQueries(2, queries);
    return wall;
}

/* A capture's own draws may be too short to judge by, so this uses one long enough that the cost
 * of waiting for it does not count. */
static bool queries_are_sane(char *reason, size_t size) {
    enum {
        LONG_ENOUGH = 20000,
        TRIALS = 3
    };
    GLuint target, framebuffer;
    GLuint program = own_program_create(&(struct own_program){
        .vertex = OWN_COVER_SHADER,
        .fragment = "#version 310 es\nprecision highp float; uniform int turns; out vec4 color;\n"
                    "void main() { color = gl_FragCoord; for (int i = 0; i < turns; i++) color = "
                    "sin(color.yzwx + 1.0); }"});
    gl.GenRenderbuffers(1, &target);
    gl.BindRenderbuffer(GL_RENDERBUFFER, target);
    gl.RenderbufferStorage(GL_RENDERBUFFER, GL_RGBA8, 512, 512);
    gl.GenFramebuffers(1, &framebuffer);
    gl.BindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    gl.FramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, target);
    gl.UseProgram(program);
    GLint location = gl.GetUniformLocation(program, "turns"), turns = 1;
    double queried[2];
    run_calibration(location, turns, queried);
    while (run_calibration(location, turns, queried) < LONG_ENOUGH && turns < 32768)
        turns *= 2;
    int failures = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        double wall = run_calibration(location, turns, queried);
        if (queried[0] >= 0.7 * wall && queried[0] <= 1.1 * wall && queried[1] <= 0.1 * wall)
            continue;
        failures++;
        snprintf(reason, size,
                 "timer queries failed a check: they gave %.1f and %.1f ms for a long and a tiny "
                 "draw that took %.1f ms together",
                 queried[0] / 1e3, queried[1] / 1e3, wall / 1e3);
    }
    return failures * 2 < TRIALS;
}

static void choose_method(const struct host *host, struct timings *timings) {
    EGLContext context = host_create_context(host, EGL_NO_CONTEXT);
    timings->method = TIMING_CPU_CLOCK;
    snprintf(timings->reason, sizeof timings->reason, "the driver lacks EXT_disjoint_timer_query");
    if (eglMakeCurrent(host->display, EGL_NO_SURFACE, EGL_NO_SURFACE, context) &&
        gl_has_extension("GL_EXT_disjoint_timer_query") &&
        queries_are_sane(timings->reason, sizeof timings->reason)) {
        timings->method = TIMING_QUERIES;
        timings->reason[0] = '\0';
    }
    eglMakeCurrent(host->display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    eglDestroyContext(host->display, context);
}

struct round {
    const struct capture *capture;
    enum timing_method method;
    double *times; /* one for each draw */
    size_t next_draw;
    bool is_disjoint;
};

/* Drivers finish compiling a shader at its first draw, and every round starts with new shaders.
 * Drawing once into an empty scissor box keeps that out of the time. */
static void warm_up(struct call *call, void (*run)(struct call *call)) {
    GLint box[4];
    if (gl_integer(GL_TRANSFORM_FEEDBACK_ACTIVE))
        return;
    bool was_scissored = gl.IsEnabled(GL_SCISSOR_TEST);
    gl.GetIntegerv(GL_SCISSOR_BOX, box);
    gl.Enable(GL_SCISSOR_TEST);
    gl.Scissor(0, 0, 0, 0);
    run(call);
    gl.Scissor(box[0], box[1], box[2], box[3]);
    if (!was_scissored)
        gl.Disable(GL_SCISSOR_TEST);
}

static void time_action(void *data, uint32_t index, struct call *call,
                        void (*run)(struct call *call)) {
    struct round *round = data;
    const struct draw *draws = ARRAY_OF(struct draw, round->capture->draws);
    size_t count = ARRAY_COUNT(struct draw, round->capture->draws);
    while (round->next_draw < count && draws[round->next_draw].call < index)
        round->next_draw++;
    if (round->next_draw == count || draws[round->next_draw].call != index) {
        run(call);
        return;
    }
    if (call->info->flags & (CALL_DRAW | CALL_BLIT))
        warm_up(call, run);
    gl.Finish();
    if (round->method == TIMING_CPU_CLOCK) {
        double start = microseconds_now();
        run(call);
        gl.Finish();
        round->times[round->next_draw] = microseconds_now() - start;
        return;
    }
    GLuint query;
    gl_integer(GL_GPU_DISJOINT_EXT); /* reading the flag clears it */
    gl.GenQueries(1, &query);
    gl.BeginQuery(GL_TIME_ELAPSED_EXT, query);
    run(call);
    gl.EndQuery(GL_TIME_ELAPSED_EXT);
    round->times[round->next_draw] = query_microseconds(query);
    round->is_disjoint |= gl_integer(GL_GPU_DISJOINT_EXT) != 0;
    gl.DeleteQueries(1, &query);
}

static void run_round(struct player *player, struct round *round) {
    const struct capture *capture = player->capture;
    player_reset(player);
    player->wrap_action = time_action;
    player->wrap_data = round;
    for (size_t i = 0; i < ARRAY_COUNT(struct frame, capture->frames); i++)
        player_seek(player, ARRAY_OF(struct frame, capture->frames)[i].end_call);
    player->wrap_action = NULL;
    player_reset(player);
}

static int compare_times(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double quantile(const double *sorted, size_t count, double fraction) {
    double place = fraction * (double)(count - 1);
    size_t below = (size_t)place, above = below + 1 < count ? below + 1 : below;
    return sorted[below] + (sorted[above] - sorted[below]) * (place - (double)below);
}

struct draw_timing timing_summarize(double *samples, size_t count) {
    qsort(samples, count, sizeof *samples, compare_times);
    return (struct draw_timing){quantile(samples, count, 0.5), quantile(samples, count, 0.25),
                                quantile(samples, count, 0.75)};
}

bool timing_measure(struct player *player, int rounds, struct timings *timings) {
    size_t count = ARRAY_COUNT(struct draw, player->capture->draws);
    double *times = calloc(count * (size_t)rounds + 1, sizeof *times), samples[TIMING_MAX_ROUNDS];
    *timings = (struct timings){.draws = times ? calloc(count + 1, sizeof *timings->draws) : NULL};
    if (!times || !timings->draws) {
        free(times);
        return false;
    }
    player_reset(player);
    choose_method(player->host, timings);
    while (timings->rounds < rounds) {
        struct round round = {player->capture, timings->method,
                              times + (size_t)timings->rounds * count, 0, false};
        activity_note_done(timings->rounds, rounds);
        run_round(player, &round);
        timings->rounds += !round.is_disjoint;
        timings->discarded_rounds += round.is_disjoint;
        if (round.is_disjoint && timings->discarded_rounds > 2 * rounds) {
            timings->method = TIMING_CPU_CLOCK;
            timings->rounds = 0;
            snprintf(
                timings->reason, sizeof timings->reason,
                "most rounds of timer queries were disjoint, as when the GPU changes its clock");
        }
    }
    for (size_t draw = 0; draw < count; draw++) {
        for (int round = 0; round < rounds; round++)
            samples[round] = times[(size_t)round * count + draw];
        timings->draws[draw] = timing_summarize(samples, (size_t)rounds);
    }
    free(times);
    return true;
}
