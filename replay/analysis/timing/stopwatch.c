/* Timer queries are used if they pass a check in two of three attempts: they must give a long
 * draw 70 to 110% of the wall time, and a one-pixel draw after it at most 10%.
 *
 * Each action first runs once untimed: a draw into an empty scissor box, a dispatch with one
 * work group on copies of its storage, and a clear or a blit as it is. */
#include "replay/analysis/timing/stopwatch.h"
#include "core/gl/queries.h"
#include "core/base/clock.h"
#include "core/gl/own_program.h"
#include "replay/player/finish.h"
#include "replay/redraw/redraw.h"
#include <stdio.h>

static double microseconds_now(void) {
    return (double)clock_now_ns() / 1e3;
}

static double query_microseconds(GLuint query) {
    return (double)query_wide_result(query) / 1e3;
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
        ATTEMPTS = 3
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
    for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
        double wall = run_calibration(location, turns, queried);
        if (queried[0] >= 0.7 * wall && queried[0] <= 1.1 * wall && queried[1] <= 0.1 * wall)
            continue;
        failures++;
        snprintf(reason, size,
                 "timer queries failed a check: they gave %.1f and %.1f ms for a long and a tiny "
                 "draw that took %.1f ms together",
                 queried[0] / 1e3, queried[1] / 1e3, wall / 1e3);
    }
    return failures * 2 < ATTEMPTS;
}

void stopwatch_init(struct stopwatch *stopwatch, struct player *player,
                    struct shader_notes *notes) {
    const struct host *host = player_host(player);
    player_reset(player);
    EGLContext context = host_create_context(host, EGL_NO_CONTEXT);
    *stopwatch = (struct stopwatch){.method = TIMING_CPU_CLOCK,
                                    .reason = "the driver lacks EXT_disjoint_timer_query"};
    if (host_make_current(host, EGL_NO_SURFACE, EGL_NO_SURFACE, context) &&
        gl_has_extension("GL_EXT_disjoint_timer_query") &&
        queries_are_sane(stopwatch->reason, sizeof stopwatch->reason))
        *stopwatch = (struct stopwatch){.method = TIMING_QUERIES};
    eglMakeCurrent(host->display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    eglDestroyContext(host->display, context);
    stopwatch->player = player;
    stopwatch->notes = notes;
}

/* Drivers finish compiling a shader at its first use, also one of their own that does a clear or a
 * blit, and every round starts with new contexts. Running once before keeps that out of the time.
 */
static void warm_up(struct stopwatch *stopwatch, struct call *call,
                    void (*run)(struct call *call)) {
    struct action action;
    struct call smallest = *call;
    /* Twice gives what once does, and with no pixels a driver may not get as far as its shader. */
    if (call->info->flags & (CALL_CLEAR | CALL_BLIT)) {
        run(call);
        return;
    }
    action_init(&action, stopwatch->player, stopwatch->notes, call, run);
    for (int i = 0; call->info->canonical == CALL_glDispatchCompute && i < 3; i++)
        smallest.args[i].u = call->args[i].u != 0;
    redraw(&action,
           &(struct redraw){.box = call->info->flags & CALL_RASTERIZES ? &(struct box){0} : NULL,
                            .writes = true,
                            .call = &smallest});
}

/* Reading the flag clears it. The desktop's timers have none. */
static bool take_disjoint(void) {
    return !gl_is_desktop() && gl_integer(GL_GPU_DISJOINT_EXT);
}

double stopwatch_time(struct stopwatch *stopwatch, struct call *call,
                      void (*run)(struct call *call)) {
    warm_up(stopwatch, call, run);
    finish_drawing();
    if (stopwatch->method == TIMING_CPU_CLOCK) {
        double start = microseconds_now();
        run(call);
        finish_drawing();
        return microseconds_now() - start;
    }
    GLuint query;
    take_disjoint();
    gl.GenQueries(1, &query);
    gl.BeginQuery(GL_TIME_ELAPSED_EXT, query);
    run(call);
    gl.EndQuery(GL_TIME_ELAPSED_EXT);
    double time = query_microseconds(query);
    stopwatch->is_disjoint |= take_disjoint();
    gl.DeleteQueries(1, &query);
    return time;
}

void stopwatch_end_round(struct stopwatch *stopwatch, int wanted_rounds) {
    stopwatch->rounds += !stopwatch->is_disjoint;
    stopwatch->discarded_rounds += stopwatch->is_disjoint;
    if (stopwatch->is_disjoint && stopwatch->discarded_rounds > 2 * wanted_rounds) {
        stopwatch->method = TIMING_CPU_CLOCK;
        stopwatch->rounds = 0;
        snprintf(stopwatch->reason, sizeof stopwatch->reason,
                 "most rounds of timer queries were disjoint, as when the GPU changes its clock");
    }
    stopwatch->is_disjoint = false;
}
