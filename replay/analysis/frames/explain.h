/* Frames as JSON, with a sentence for each slow one. Every view of a slow frame comes from here. */
#pragma once
#include "replay/analysis/frames/clocks.h"
#include "replay/analysis/frames/samples.h"
#include "replay/analysis/frames/suspects.h"
#include "replay/query/query.h"

struct explainer {
    struct frame_times times;
    struct samples samples;
    struct suspects suspects;
    struct map usual;               /* by signature: its calls' time in all ordinary frames */
    int64_t ordinary_count;         /* of those frames */
    struct clock_history clocks[2]; /* the GPU's and the memory's */
};

/* With the request's "symbols" and "slow_us", if it has them. NULL with the error set. It lasts
 * until the next one. */
struct explainer *explainer_get(struct workspace *workspace);
/* `symbols` must outlive it. False without memory; it needs finishing either way. */
bool explainer_init(struct explainer *explainer, struct capture *capture, struct symbols *symbols,
                    int64_t slow_limit);
void explainer_finish(struct explainer *explainer);

/* One of the "frames" of docs/queries.md. */
json_t *explain_frame(const struct explainer *explainer, const struct timed_frame *frame);
/* The slowest few as {"frame", "duration_us", "cause", "sentence", "call"}, by number. */
json_t *explain_slowest(const struct explainer *explainer, size_t most, bool only_chosen);
/* The same for the request's "frame" or "call", or else for all that the capture is of. */
json_t *explain_slow_in_request(struct workspace *workspace, const struct explainer *explainer,
                                size_t most);
/* The percentiles, and what counts as slow. */
json_t *explain_summary(const struct frame_times *times);

/* sentence.c. `described` is all else of explain_frame. Sets its "sentence" and "call". */
void sentence_add(const struct explainer *explainer, const struct timed_frame *frame,
                  json_t *described);
/* The one of ran, waited and blocked that grew most. */
enum part explain_program_part(const struct frame_times *times, const struct timed_frame *frame);
