#include "replay/pixel/survey.h"
#include "replay/activity.h"
#include "replay/pixel/subject.h"

/* Bounds the memory that unread queries take in the driver. */
#define MAX_PENDING 1024

struct pending_draw {
    uint32_t call;
    GLuint query;
    int height;
};

GLuint survey_cover(const struct trial *trial, struct program_notes *notes,
                    const struct program_traits *traits) {
    struct variant blank = {0};
    if (!traits->may_drop_fragments)
        return trial_run_counted(trial);
    if (!programs_begin_blank(notes, trial->player, &blank))
        return 0;
    GLuint query = trial_run_counted(trial);
    variant_end(&blank);
    return query;
}

static void survey_draw(void *data, uint32_t index, struct call *call, void (*run)(struct call *)) {
    struct survey *survey = data;
    struct trial trial = {survey->player, call, .run = run};
    const struct program_traits *traits = programs_traits(survey->notes, survey->player);
    if (!survey->height)
        survey->height = subject_drawn_height(survey->player);
    if (traits && survey->height > survey->y) {
        trial_begin(&trial, traits->stores);
        trial_limit_to_pixel(survey->x, survey->height - 1 - survey->y);
        struct pending_draw draw = {index, survey_cover(&trial, survey->notes, traits),
                                    survey->height};
        trial_end(&trial);
        if (draw.query)
            bytes_append(&survey->pending, &draw, sizeof draw);
    }
    run(call);
}

static void collect(struct survey *survey) {
    EACH_OF(const struct pending_draw, draw, survey->pending) {
        if (survey->player->context && !trial_take_result(draw->query))
            map_put(&survey->misses, draw->call, (uint64_t)draw->height);
    }
    bytes_resize(&survey->pending, 0);
}

void survey_calls(struct survey *survey, uint32_t first, uint32_t end) {
    const struct capture *capture = survey->player->capture;
    player_seek(survey->player, first);
    for (uint32_t index = first; index < end; index++) {
        const struct call_info *info = capture_signature(capture, index)->info;
        if (!info)
            continue;
        if (info->id == CALL_jgfxCurrent ||
            ARRAY_COUNT(struct pending_draw, survey->pending) >= MAX_PENDING)
            collect(survey);
        /* A stale height only makes the history look at the draw again. */
        if (info->id == CALL_jgfxCurrent || info->canonical == CALL_glBindFramebuffer ||
            info->flags & CALL_CLEAR)
            survey->height = 0;
        if (info->flags & CALL_DRAW && !capture_call(capture, index)->is_own) {
            activity_note_done(index - first, 2.0 * (end - first));
            player_wrap_call(survey->player, index, survey_draw, survey);
        }
    }
    collect(survey);
    player_seek(survey->player, end);
}

void survey_finish(struct survey *survey) {
    map_finish(&survey->misses);
    bytes_finish(&survey->pending);
}
