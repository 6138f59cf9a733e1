#include "replay/redraw/records.h"
#include "replay/redraw/storage.h"
#include <stdlib.h>

/* As the shader reads jgfx_ask. */
union ask {
    struct {
        GLint turn, slot_room, room, samples;
        struct box box; /* or the invocation's id, and whether it is a group */
        GLint only_one, only_instance, only_primitive;
        float only_depth;
        GLint has_under, has_position;
        float position[2];
        union texel under;
        GLint picks_fragments, instance, primitive, height;
    };
    GLint vectors[REDRAW_ASK_VECTORS][4];
};
_Static_assert(sizeof(struct record) == 3 * sizeof(union texel), "the shader writes three slots");

static size_t record_size(const struct recording *recording) {
    return sizeof(struct record) + recording->slot_room * sizeof(union texel);
}

static bool run(const struct recording *recording, const struct action *action,
                const struct record *only, struct redraw how, struct bytes *results) {
    size_t size = sizeof(struct tally) + recording->room * record_size(recording);
    const struct invocation *chosen = &recording->invocation;
    bool has_fragments = recording->box.width;
    union ask ask = {
        {recording->turn, (GLint)recording->slot_room, (GLint)recording->room,
         (GLint)recording->samples,
         has_fragments
             ? recording->box
             : (struct box){chosen->id[0], chosen->id[1], chosen->id[2], chosen->is_group},
         .has_under = recording->under != NULL, .has_position = recording->position != NULL,
         .picks_fragments = recording->picks_fragments, chosen->instance, chosen->primitive,
         recording->height}};
    if (recording->position)
        memcpy(ask.position, recording->position, sizeof ask.position);
    if (recording->under)
        ask.under = *recording->under;
    if (only) {
        ask.only_one = only->layer + 2;
        ask.only_instance = only->instance;
        ask.only_primitive = only->primitive;
        ask.only_depth = only->depth;
    }
    how.box = recording->how ? how.box : &recording->box;
    how.variant = &recording->variant;
    how.ask = (const GLint(*)[4])ask.vectors;
    if (!(how.storage = storage_create(NULL, size)))
        return false;
    bool has_run = only ? redraw_passes(action, how) : redraw(action, &how);
    return storage_take(how.storage, only ? sizeof(struct tally) : size, results) && has_run;
}

bool recording_run(struct recording *recording, const struct action *action) {
    return run(recording, action, NULL,
               recording->how ? *recording->how : (struct redraw){.lifted = recording->lifted},
               &recording->results);
}

bool recording_passes(const struct recording *recording, const struct action *action,
                      const struct record *only, struct redraw how) {
    struct bytes tally = {0};
    bool passes = run(recording, action, only, how, &tally);
    bytes_finish(&tally);
    return passes;
}

const struct tally *recording_tally(const struct recording *recording) {
    return (const struct tally *)recording->results.data;
}

struct record *recording_at(const struct recording *recording, size_t index) {
    return (struct record *)(recording->results.data + sizeof(struct tally) +
                             index * record_size(recording));
}

/* Without numbers, the order in which they came is the best guess. */
int record_compare(const struct record *a, const struct record *b) {
    if (a->instance != b->instance)
        return a->instance < b->instance ? -1 : 1;
    if (a->primitive != b->primitive)
        return a->primitive < b->primitive ? -1 : 1;
    return (a > b) - (a < b);
}

static int compare_pointers(const void *left, const void *right) {
    return record_compare(*(const struct record *const *)left,
                          *(const struct record *const *)right);
}

void recording_sort(const struct recording *recording, struct bytes *records) {
    bytes_resize(records, 0);
    for (size_t i = 0; i < recording_tally(recording)->records && i < recording->room; i++)
        bytes_append(records, &(struct record *){recording_at(recording, i)},
                     sizeof(struct record *));
    if (records->size)
        qsort(records->data, ARRAY_COUNT(struct record *, *records), sizeof(struct record *),
              compare_pointers);
}
