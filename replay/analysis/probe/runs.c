/* Runs the changed shaders, and again with more room if the first guess was too small. */
#include "replay/analysis/probe/probe.h"

bool probe_run(struct probe *probe) {
    int64_t turn = query_number(probe->workspace, "turn", 0);
    probe->recording.turn = turn < INT32_MAX ? (int)turn : INT32_MAX;
    return recording_run(&probe->recording, &probe->action) ||
           query_fail(probe->workspace, "this driver would not run the draw with logging in it.");
}

bool probe_list(struct probe *probe) {
    struct recording *recording = &probe->recording;
    recording->slot_room = 0;
    recording->room = 256;
    while (probe_run(probe)) {
        size_t count = recording_tally(recording)->records;
        if (count <= recording->room)
            return true;
        if (count > PROBE_MAX_SLOTS / 8)
            return query_fail(probe->workspace,
                              "the shader runs %zu times there, which is more "
                              "than jgfx can choose among.",
                              count);
        recording->room = 2 * count;
    }
    return false;
}

static size_t least(size_t a, size_t b) {
    return a < b ? a : b;
}

bool probe_run_whole(struct probe *probe, size_t count) {
    struct recording *recording = &probe->recording;
    size_t most = least(probe->most_slots, PROBE_MAX_SLOTS / count);
    recording->room = count;
    recording->slot_room = least(least(probe->first_slots, PROBE_MAX_SLOTS / 8 / count), most);
    while (probe_run(probe)) {
        size_t needed = 0;
        for (size_t i = 0; i < least(recording_tally(recording)->records, count); i++) {
            if (recording_at(recording, i)->slot_count > needed)
                needed = recording_at(recording, i)->slot_count;
        }
        if (needed <= recording->slot_room || (recording->slot_room == most && probe->may_cut))
            return true;
        if (needed > most && !probe->may_cut)
            return query_fail(probe->workspace, "there are too many values there to list. Name one "
                                                "variable or element.");
        /* With some to spare, since a shader that races can take another path next time. */
        recording->slot_room = least(needed + needed / 4, most);
    }
    return false;
}

const struct record *probe_run_chosen(struct probe *probe) {
    const struct likeness *chosen = &probe->chosen;
    const struct record *found = NULL;
    if (!probe_run_whole(probe, chosen->siblings))
        return NULL;
    size_t count = least(recording_tally(&probe->recording)->records, chosen->siblings);
    for (size_t i = 0, rank = 0; i < count && rank <= chosen->rank; i++) {
        const struct record *record = recording_at(&probe->recording, i);
        bool is_alike =
            count == 1 || (record->samples == chosen->samples && record->layer == chosen->layer &&
                           probe_is_near(record->depth, chosen->depth));
        found = is_alike ? record : found;
        rank += is_alike;
    }
    if (!found)
        query_fail(probe->workspace, "the draw does not run that invocation every time.");
    return found;
}
