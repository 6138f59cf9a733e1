/* Tries three choices of earlier calls, and keeps the first that replays as the original does:
 * what the frames depend on if a dropped frame's first draw into an image covers it; what they
 * depend on if only a clear or a whole upload cuts an image's history; and everything in the
 * range. */
#include "replay/output/rewrite/trim.h"
#include <stdlib.h>
#include <string.h>

/* From the smallest result to the surest. */
enum method {
    METHOD_GUESS,
    METHOD_DEPENDENCIES,
    METHOD_EVERYTHING,
};

static enum wish wish_for(const struct capture *capture, uint32_t index, bool is_in_kept_frame) {
    const struct stored_call *call = capture_call(capture, index);
    enum call_id id = capture_call_id(capture, index);
    bool shows_result = id == CALL_jgfxPresent || id == CALL_jgfxReadResult;
    if (is_in_kept_frame)
        return !call->is_own || shows_result || id == CALL_jgfxMappedWrite ? WISH_KEEP
                                                                           : WISH_IF_NEEDED;
    return shows_result || call->error ? WISH_DROP : WISH_IF_NEEDED;
}

/* Nothing of a range past its last selected frame is needed. */
static void wish_for_frames(const struct selection *selection, uint8_t *wishes) {
    const struct capture *capture = selection->capture;
    uint32_t done = 0;
    memset(wishes, WISH_DROP, ARRAY_COUNT(struct stored_call, capture->calls));
    for (size_t i = 0; i < ARRAY_COUNT(struct frame, capture->frames); i++) {
        const struct frame *frame = &ARRAY_OF(struct frame, capture->frames)[i];
        if (!selection->frames[i])
            continue;
        for (done = done > frame->range_start ? done : frame->range_start; done < frame->end_call;
             done++)
            wishes[done] = (uint8_t)wish_for(capture, done, done >= frame->first_call);
    }
}

static json_t *ask_for_outputs(const struct selection *selection) {
    json_t *frames = json_array();
    for (size_t i = 0; i < ARRAY_COUNT(struct frame, selection->capture->frames); i++) {
        if (selection->frames[i])
            json_array_append_new(
                frames, json_integer(ARRAY_OF(struct frame, selection->capture->frames)[i].number));
    }
    return json_pack("{s:s,s:o}", "seeks", "outputs", "frames", frames);
}

static bool choose(const struct graph *graph, const uint8_t *wishes, enum method method,
                   bool *calls, struct error *error) {
    for (uint32_t i = 0; method == METHOD_EVERYTHING && i < graph->call_count; i++)
        calls[i] = wishes[i] != WISH_DROP;
    return method == METHOD_EVERYTHING ||
           graph_slice(graph, wishes, method == METHOD_GUESS, calls) ||
           error_set(error, "out of memory.");
}

/* Takes the doubt, which is NULL for none. */
static json_t *describe_choice(enum method method, json_t *doubt) {
    static const char *const names[] = {"guess", "dependencies", "everything"};
    return json_pack("{s:s,s:b,s:o?}", "method", names[method], "verified", !doubt, "doubt", doubt);
}

static json_t *prove(const struct graph *graph, const uint8_t *wishes, struct selection *selection,
                     struct trials *trials, const json_t *original, struct error *error) {
    for (enum method method = METHOD_GUESS; method <= METHOD_EVERYTHING; method++) {
        if (!choose(graph, wishes, method, selection->calls, error) ||
            !trials_write(trials, selection, error))
            return NULL;
        json_t *trial = trials_observe(trials, trials->path, ask_for_outputs(selection));
        bool agrees = sighting_agrees(trial, original);
        json_decref(trial);
        if (agrees || trials_interruption)
            return agrees ? describe_choice(method, NULL) : NULL;
    }
    return describe_choice(
        METHOD_EVERYTHING,
        json_string("two replays of the same calls differ here, so all earlier calls were kept"));
}

json_t *trim_choose(const struct graph *graph, struct selection *selection, struct trials *trials,
                    struct error *error) {
    uint8_t *wishes = malloc(graph->call_count);
    if (!wishes) {
        error_set(error, "out of memory.");
        return NULL;
    }
    wish_for_frames(selection, wishes);
    json_t *original = trials_observe(trials, graph->capture->path, ask_for_outputs(selection)),
           *choice = NULL;
    if (field_text(original, "sign"))
        choice = prove(graph, wishes, selection, trials, original, error);
    else if (!trials_interruption &&
             choose(graph, wishes, METHOD_DEPENDENCIES, selection->calls, error))
        choice = describe_choice(
            METHOD_DEPENDENCIES,
            field_text(original, "ending")
                ? json_sprintf("the original's replay ends with %s", field_text(original, "ending"))
                : json_sprintf("the original does not replay: %s",
                               field_text(original, "problem")));
    json_decref(original);
    free(wishes);
    return choice;
}
