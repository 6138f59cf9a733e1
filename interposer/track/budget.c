#include "interposer/track/budget.h"
#include "interposer/common/session.h"
#include "interposer/common/stream.h"
#include <stdio.h>

#define MIB ((size_t)1 << 20)
#define TOTAL (23 * MIB)
/* What the other tables must leave to the range. */
#define RANGE_SHARE (5 * MIB)
/* An empty map gives its room back if it has grown this large. */
#define LARGE_MAP 1024

static struct {
    const char *contents;
    size_t bound, used;
    bool has_lost;
} budgets[BUDGET_COUNT] = {
    [BUDGET_PROGRAMS] = {.contents = "shader source and link inputs", .bound = 12 * MIB},
    [BUDGET_OBJECTS] = {.contents = "attachments, deleted names and other objects",
                        .bound = 8 * MIB},
    [BUDGET_CONTENTS] = {.contents = "deleted buffers' contents", .bound = 4 * MIB},
    [BUDGET_RANGE] = {.bound = TOTAL},
    [BUDGET_LISTS] = {.contents = "display lists", .bound = LISTS_BOUND},
};

bool budget_has_room(enum budget budget, size_t size) {
    size_t lasting = 0, range = budgets[BUDGET_RANGE].used;
    for (int i = 0; i < BUDGET_RANGE; i++)
        lasting += budgets[i].used;
    bool is_within_own = size <= budgets[budget].bound - budgets[budget].used;
    if (budget == BUDGET_LISTS)
        return is_within_own;
    return is_within_own && lasting + range + size <= TOTAL &&
           (budget == BUDGET_RANGE || lasting + size <= TOTAL - RANGE_SHARE);
}

static void report_loss(enum budget budget) {
    char subject[128];
    snprintf(subject, sizeof subject, "the table of %s (up to %zu MiB)", budgets[budget].contents,
             budgets[budget].bound / MIB);
    stream_notice(NOTICE_TABLE_FULL, subject);
}

void budget_note_loss(enum budget budget) {
    /* An object that the range has forgotten would be saved over what the calls made of it. */
    if (budget == BUDGET_RANGE) {
        session_abandon(SAW_NO_MEMORY);
        return;
    }
    budgets[budget].has_lost = true;
    if (session.is_recording)
        report_loss(budget);
}

bool budget_take(enum budget budget, size_t size) {
    bool has_room = budget_has_room(budget, size);
    if (has_room)
        budgets[budget].used += size;
    else
        budget_note_loss(budget);
    return has_room;
}

void budget_give_back(enum budget budget, size_t size) {
    budgets[budget].used -= size < budgets[budget].used ? size : budgets[budget].used;
}

bool budget_put(enum budget budget, struct map *map, uint64_t key, uint64_t value) {
    size_t growth = value ? map_growth(map, key) : 0;
    if (growth && !budget_take(budget, growth))
        return false;
    if (!map_put(map, key, value)) {
        budget_give_back(budget, growth);
        session_abandon(SAW_NO_MEMORY);
        return false;
    }
    if (!map->count && map->capacity >= LARGE_MAP)
        budget_finish_map(budget, map);
    return true;
}

void budget_finish_map(enum budget budget, struct map *map) {
    budget_give_back(budget, map->capacity * sizeof *map->entries);
    map_finish(map);
}

void budget_begin_range(void) {
    for (enum budget budget = 0; budget < BUDGET_COUNT; budget++) {
        if (budgets[budget].has_lost)
            report_loss(budget);
    }
}

bool budget_range_is_heavy(void) {
    return budgets[BUDGET_RANGE].used > RANGE_SHARE / 4;
}
