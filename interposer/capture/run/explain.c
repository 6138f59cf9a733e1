#include "interposer/capture/run/explain.h"
#include "core/api/enum_names.h"
#include "core/base/message.h"
#include "core/base/clock.h"
#include "interposer/capture/run/bypass.h"
#include "interposer/capture/run/child.h"
#include "core/base/frame_list.h"

#define SECONDS_BETWEEN_LOOKS 0.5

static const struct {
    const char *cause, *advice;
} obstacles[OBSTACLE_COUNT] = {{"", ""},
#define OBSTACLE(name, cause, advice) {cause, advice},
                               OBSTACLE_LIST(OBSTACLE)
#undef OBSTACLE
};

void explain_obstacles(struct channel *channel) {
    static double next_look;
    static bool is_told[MAX_OBSTACLES];
    uint32_t seen = channel->sightings;
    double now = clock_now_seconds();
    if (!(seen & SAW_WINDOW_SYSTEM) && now >= next_look) {
        if (next_look > 0)
            bypass_look_for(channel);
        next_look = now + SECONDS_BETWEEN_LOOKS;
    }
    for (int i = 0; i < MAX_OBSTACLES; i++) {
        const struct obstacle_report *report = &channel->obstacles[i];
        enum obstacle obstacle = report->obstacle % OBSTACLE_COUNT;
        /* The helpers of a program that is being captured do not matter. */
        bool matters = !(seen & SAW_CONTEXT) || obstacle >= OBSTACLE_SEALED;
        if (obstacle && !is_told[i] && matters)
            message("%.*s %s, so its own drawing cannot be captured. %s", NAME_MAX, report->program,
                    obstacles[obstacle].cause, obstacles[obstacle].advice);
        is_told[i] |= obstacle != OBSTACLE_NONE;
    }
}

static void explain_too_few(const char *program, const struct capture_settings *settings,
                            uint32_t frames, const char *how) {
    uint64_t wanted = settings->frames.ranges[0].last - settings->frames.ranges[0].first + 1;
    struct frame_list suggestion = {{{frames > wanted ? frames - (uint32_t)wanted : 0, frames - 1}},
                                    1};
    char text[64];
    frame_list_format(&suggestion, ',', text, sizeof text);
    message("%s ended after %u frame%s%s, before frame %u; nothing was saved. Try --frames %s.",
            program, frames, frames == 1 ? "" : "s", how, settings->frames.ranges[0].first, text);
}

static void explain_no_trigger(const struct options *options, const struct channel *channel,
                               const char *how, bool was_triggered) {
    const char *program = options->command[0], *error = enum_name(NULL, channel->first_error);
    uint32_t frames = channel->ends_seen[channel->settings.frame_end];
    char ended[1024];
    snprintf(ended, sizeof ended, "%.800s ended after %u frame%s%s", program, frames,
             frames == 1 ? "" : "s", how);
    if (options->settings.last_frames && !*how && !was_triggered)
        message("%s, with no crash and no trigger; nothing was saved.", ended);
    else if (channel->first_error && error)
        message("%s, and none followed its %s; nothing was saved. Try --frames %u, which holds the "
                "error.",
                ended, error, channel->error_frame);
    else if (was_triggered)
        message("%s, and none followed the trigger; nothing was saved. Try --frames %u.", ended,
                frames - 1);
    else if (options->has_timer)
        message("%s, before %g s had passed; nothing was saved. Try a shorter --after.", ended,
                options->timer_seconds);
    else if (options->settings.on_error)
        message("%s, and no GL error was seen; nothing was saved.", ended);
    else
        message("%s, with no trigger; nothing was saved. Press Enter while it runs, or try "
                "--frames %u.",
                ended, frames - 1);
}

/* An end that comes often enough to reach the chosen frames, or else the commonest. */
static enum frame_end likely_frame_end(const struct channel *channel) {
    static const enum frame_end order[] = {FRAME_END_SWAP, FRAME_END_MARK, FRAME_END_FINISH,
                                           FRAME_END_READ_PIXELS, FRAME_END_FLUSH};
    const struct frame_list *frames = &channel->settings.frames;
    uint32_t last = frames->count ? frames->ranges[frames->count - 1].last : 1;
    enum frame_end best = FRAME_END_EXIT;
    for (size_t i = 0; i < sizeof order / sizeof order[0]; i++) {
        if (channel->ends_seen[order[i]] > last)
            return order[i];
        if (channel->ends_seen[order[i]] > channel->ends_seen[best])
            best = order[i];
    }
    return best;
}

/* `outcome` joins what the program never did to the advice. */
static void suggest_frame_end(const char *program, const struct channel *channel,
                              const char *outcome) {
    static const char *const verbs[FRAME_END_COUNT] = {"swapped",        "called glFinish",
                                                       "called glFlush", "called glReadPixels",
                                                       "exited cleanly", "called jgfx_frame_end"};
    enum frame_end chosen = channel->settings.frame_end, likely = likely_frame_end(channel);
    uint32_t count = channel->ends_seen[likely];
    if (likely == FRAME_END_EXIT)
        message("%s never %s%s. Try --frame-end exit --frames 0, which saves the whole run.",
                program, verbs[chosen], outcome);
    else
        message("%s never %s%s. It %s %u time%s: try --frame-end %s with frames up to %u.", program,
                verbs[chosen], outcome, verbs[likely], count, count == 1 ? "" : "s",
                frame_end_names[likely], count - 1);
}

void explain_endless_frame(const struct options *options, const struct channel *channel) {
    if (channel->settings.frame_end != FRAME_END_EXIT)
        suggest_frame_end(options->command[0], channel, ", so frame 0 never ended");
}

void explain_nothing_saved(const struct options *options, const struct channel *channel, int status,
                           bool was_triggered) {
    const struct capture_settings *settings = &options->settings;
    const char *program = options->command[0];
    uint32_t seen = channel->sightings, frames = channel->ends_seen[channel->settings.frame_end];
    enum obstacle obstacle = channel->obstacles[0].obstacle % OBSTACLE_COUNT;
    char ending[96], how[128] = "", outcome[160];
    child_describe_end(status, ending, sizeof ending);
    if (status)
        snprintf(how, sizeof how, " (it %s)", ending);
    snprintf(outcome, sizeof outcome, "%s; nothing was saved", how);
    if (seen & SAW_NO_MEMORY)
        message("%s ran out of memory for the capture; nothing was saved.", program);
    else if (frames && settings->frame_times)
        message(
            "%s ended after one frame%s, and a frame's time runs from the end of the one before; "
            "nothing was saved. Try --frames 0.",
            program, how);
    else if (frames && settings->frames_per_trigger)
        explain_no_trigger(options, channel, how, was_triggered);
    else if (frames)
        explain_too_few(program, settings, frames, how);
    else if (seen & SAW_OTHER_SURFACE)
        message(
            "%s swapped, but never surface %u; nothing was saved. Try another --surface, or none.",
            program, settings->surface);
    else if (seen & SAW_CONTEXT && status && likely_frame_end(channel) == FRAME_END_EXIT)
        message("%s %s in frame 0; nothing was saved. Try --frames 0, which saves that frame up to "
                "its last call.",
                program, ending);
    else if (seen & SAW_CONTEXT && seen & SAW_UNBOUND_SWAP && settings->frame_end == FRAME_END_SWAP)
        suggest_frame_end(program, channel, " a surface that was current; nothing was saved");
    else if (seen & SAW_CONTEXT)
        suggest_frame_end(program, channel, outcome);
    else if (seen & SAW_OTHER_PROCESS && !(seen & SAW_WINDOW_SYSTEM))
        message("no process named %s used EGL or GLX, but another did; nothing was saved. Check "
                "--process.",
                settings->process);
    else if (seen & SAW_WINDOW_SYSTEM)
        message("%s%s made no OpenGL context; nothing was saved.", program, how);
    else if (obstacle)
        message("%s%s has ended, and %.*s %s; nothing was saved.", program, how, NAME_MAX,
                channel->obstacles[0].program, obstacles[obstacle].cause);
    else
        message("%s%s never used EGL or GLX; nothing was saved. If another process draws for it, "
                "such as a "
                "service or an earlier instance, start that one with jgfx-capture.",
                program, how);
}
