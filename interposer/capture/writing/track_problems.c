#include "interposer/capture/writing/track_problems.h"
#include "core/base/message.h"
#include <stdio.h>

void track_problems_tell(const struct channel *channel) {
    static _Atomic bool is_told[SOURCE_COUNT];
    for (int source = 0; source < SOURCE_COUNT; source++) {
        const struct track_problem *problem = &channel->track_problems[source];
        if (!problem->is_set || atomic_exchange(&is_told[source], true))
            continue;
        message("%.*s", TRACK_PROBLEM_SIZE, problem->sentence);
    }
}

static void add_and_tell(struct writer *writer, const char *sentence) {
    writer_add_fact(writer, "track_problem", sentence);
    message("%s", sentence);
}

void track_problems_describe(const struct channel *channel, struct writer *writer) {
    char sentence[TRACK_PROBLEM_SIZE];
    track_problems_tell(channel);
    for (int source = 0; source < SOURCE_COUNT; source++) {
        if (!channel->track_problems[source].is_set)
            continue;
        snprintf(sentence, sizeof sentence, "%.*s", TRACK_PROBLEM_SIZE - 1,
                 channel->track_problems[source].sentence);
        writer_add_fact(writer, "track_problem", sentence);
    }
    if (channel->settings.cuda && !channel->has_cuda_spans &&
        !channel->track_problems[SOURCE_CUDA].is_set)
        add_and_tell(writer, "CUPTI reported no kernel or copy in these frames. It sees only the "
                             "process that draws, and on some boards only as root.");
    uint32_t lost = channel->lost_spans;
    snprintf(sentence, sizeof sentence,
             "%u ranges or CUDA records were lost in this run: too many were open, nested or "
             "waiting at once.",
             lost);
    if (lost)
        add_and_tell(writer, sentence);
}
