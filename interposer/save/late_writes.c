#include "interposer/save/late_writes.h"
#include "core/api/effects.h"
#include "core/format/record.h"
#include "emit.h"
#include "interposer/common/session.h"
#include "interposer/common/stream.h"

#define LARGE_READ ((GLint64)64 << 10)
/* Until a map's large reads have cost this much between two waits, each is recorded at once. */
#define PATIENCE ((size_t)8 << 20)
#define MAX_LENGTH ((GLint64)1 << 30)
#define MAX_MAPS 16
/* The places that are kept in the capture for one map's changes. */
#define MAX_RUNS 4

struct run {
    GLint64 start, end;
};

static struct late_map {
    struct mapping *mapping;
    struct run read;
    uint64_t places[MAX_RUNS]; /* the calls' numbers */
    struct run runs[MAX_RUNS + 1];
    int run_count;
} maps[MAX_MAPS];
static int map_count;
static uint32_t maps_epoch;
static uint64_t moment;

static bool is_worth_it(struct mapping *mapping, GLint64 size) {
    if (size < LARGE_READ || !mapping->is_hashed || mapping->end_busy ||
        mapping->length > MAX_LENGTH)
        return false;
    if (mapping->cost.moment != moment && mapping->cost.hashed_bytes <= PATIENCE)
        mapping->cost.hashed_bytes = 0;
    mapping->cost.moment = moment;
    if (mapping->cost.hashed_bytes > PATIENCE)
        return true;
    /* One read alone gains nothing by waiting. */
    mapping->cost.hashed_bytes += (size_t)size < PATIENCE ? (size_t)size : PATIENCE;
    return mapping->cost.hashed_bytes > PATIENCE;
}

bool late_writes_take(struct mapping *mapping, GLint64 start, GLint64 size) {
    map_count = maps_epoch == session.epoch ? map_count : 0;
    maps_epoch = session.epoch;
    for (struct late_map *late = maps; late < maps + map_count; late++) {
        if (late->mapping == mapping) {
            late->read.start = start < late->read.start ? start : late->read.start;
            late->read.end = start + size > late->read.end ? start + size : late->read.end;
            return true;
        }
    }
    if (map_count == MAX_MAPS || !is_worth_it(mapping, size))
        return false;
    struct late_map *late = &maps[map_count++];
    *late = (struct late_map){mapping, .read = {start, start + size}};
    for (int i = 0; i < MAX_RUNS; i++) {
        emit_jgfxNotice(notice_code(NOTICE_CONTENTS_LOST), LATE_MAP_SUBJECT);
        late->places[i] = stream_latest_call();
    }
    return true;
}

/* When there are too many, the two that lie closest become one. */
static void add_run(struct mapping *mapping, GLint64 start, GLint64 size, void *data) {
    struct late_map *late = data;
    struct run *runs = late->runs;
    int closest = 0;
    (void)mapping;
    runs[late->run_count] = (struct run){start, start + size};
    if (late->run_count < MAX_RUNS) {
        late->run_count++;
        return;
    }
    for (int i = 1; i < MAX_RUNS; i++) {
        if (runs[i + 1].start - runs[i].end < runs[closest + 1].start - runs[closest].end)
            closest = i;
    }
    runs[closest].end = runs[closest + 1].end;
    for (int i = closest + 1; i < MAX_RUNS; i++)
        runs[i] = runs[i + 1];
}

void late_writes_settle(void) {
    for (struct late_map *late = maps; maps_epoch == session.epoch && late < maps + map_count;
         late++) {
        struct mapping *mapping = late->mapping;
        mapping_take_changes(mapping, late->read.start, late->read.end - late->read.start, add_run,
                             late);
        for (int i = 0; i < MAX_RUNS; i++) {
            struct run run = late->runs[i];
            struct call write = {
                &call_table[i < late->run_count ? CALL_jgfxMappedWrite : CALL_jgfxMark],
                .args = {{mapping->buffer},
                         {.i = mapping->offset + run.start},
                         {.i = run.end - run.start},
                         {.p = (void *)(mapping->pointer + run.start)}}};
            stream_emit_late(late->places[i], &write);
        }
    }
    map_count = 0;
    moment++;
}

/* Whatever can tell the program that a draw is done, or end a map. */
bool late_writes_end_at(const struct call *call) {
    enum call_id id = call->info->canonical;
    int last = call->info->arg_count - 1;
    return call->info->flags & (CALL_PUBLISHES | CALL_WAITS | CALL_WINDOW_SYSTEM | CALL_DELETES |
                                CALL_UNSUPPORTED) ||
           id == CALL_glGetSynciv || id == CALL_glGetBufferSubData || id == CALL_glBufferData ||
           (call_changes(call->info, PIECE_BIT(MAPPING)) && id != CALL_glFlushMappedBufferRange) ||
           (last >= 0 && call->info->args[last].shape == SHAPE_PACK_POINTER);
}
