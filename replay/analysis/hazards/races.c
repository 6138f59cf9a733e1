/* Finds races and unwritten reads in a log of shared memory.
 *
 * Two uses are ordered only by a barrier between them, or by being of one invocation. So the log is
 * sorted by those alone, and the order in which the driver happened to run makes no difference. */
#include "core/base/hash.h"
#include "core/gl/dispatch.h"
#include "replay/analysis/hazards/checklist.h"
#include <stdio.h>
#include <stdlib.h>

/* Deeper parts of a variable count as the part that holds them. */
#define MAX_DEPTH 16
/* A shader with more different hazards than this has them for one reason. */
#define MAX_HAZARDS 32

enum manner {
    MANNER_READ,
    MANNER_GLANCE, /* a peek, or an atomic function that changed nothing */
    MANNER_ATOMIC,
    MANNER_WRITE,
    MANNER_OTHER_WRITE, /* of another value than the first write's */
    MANNER_COUNT
};

/* The first use in each manner since the last barrier. */
struct firsts {
    const struct touch *of[MANNER_COUNT];
};

/* A variable of one workgroup, or a part of one. */
struct cell {
    uint32_t barriers; /* that the next three are about */
    struct firsts whole, parts;
    const struct touch *last_write;
    bool is_written, has_written_part; /* ever */
};

struct search {
    const struct checklist *list;
    struct dispatch dispatch;
    struct map cell_numbers, told;
    struct bytes cells;
    struct bytes early_reads; /* struct early_read, since the last barrier */
    struct bytes *hazards;
    bool has_failed;
};

/* The cells from the variable down to the part that is used. */
struct path {
    uint64_t keys[MAX_DEPTH];
    int count;
};

struct early_read {
    const struct touch *touch;
    struct path path;
};

static const struct site *site_of(const struct search *search, const struct touch *touch) {
    return checklist_site(search->list, touch->site);
}

static struct deed deed_of(const struct search *search, const struct touch *touch) {
    const struct site *site = site_of(search, touch);
    struct deed deed = {site->expression, .writes = site->use.writes,
                        .is_atomic = site->use.is_atomic};
    uint32_t group = touch->group, local = touch->invocation;
    for (int axis = 0; axis < 3; axis++) {
        GLuint groups = search->dispatch.groups[axis], size = search->dispatch.local_size[axis];
        deed.who[axis] = (int32_t)(group % groups * size + local % size);
        group /= groups;
        local /= size;
    }
    return deed;
}

static void name_element(const struct site *site, const struct touch *touch, struct bytes *text) {
    const uint16_t *index = touch->indices;
    text_append(text, "%s", site->use.name->sign->text);
    for (const struct expression *part = site->use.name; part != site->use.whole;) {
        if ((part = part->parent)->kind == EXPRESSION_INDEX)
            text_append(text, "[%u]", *index++);
        else if (part->kind == EXPRESSION_FIELD)
            text_append(text, ".%s", part->sign->text);
    }
}

/* Once for each variable and pair of lines. */
static void tell(struct search *search, const struct touch *touch, const struct touch *other) {
    const struct site *site = site_of(search, touch);
    uint64_t line = site->use.name->sign->line,
             other_line = other ? site_of(search, other)->use.name->sign->line : 0;
    const uint64_t identity[] = {(uintptr_t)site->use.name->symbol, line + other_line,
                                 line * other_line};
    uint64_t key = hash_bytes(identity, sizeof identity, 0);
    struct bytes element = {0};
    if (search->told.count >= MAX_HAZARDS || map_get(&search->told, key))
        return;
    search->has_failed |= !map_put(&search->told, key, true);
    struct hazard hazard = {other ? HAZARD_RACE : HAZARD_UNWRITTEN, .deed = deed_of(search, touch)};
    if (other)
        hazard.other = deed_of(search, other);
    name_element(site, touch, &element);
    snprintf(hazard.element, sizeof hazard.element, "%s", text_of(&element));
    bytes_append(search->hazards, &hazard, sizeof hazard);
    bytes_finish(&element);
}

/* The pointer lasts until the next call. */
static struct cell *cell_at(struct search *search, uint64_t key, uint32_t barriers) {
    static struct cell spare;
    uint64_t number = map_get(&search->cell_numbers, key);
    if (!number) {
        bytes_append(&search->cells, &(struct cell){0}, sizeof(struct cell));
        number = ARRAY_COUNT(struct cell, search->cells);
        search->has_failed |= search->cells.failed || !map_put(&search->cell_numbers, key, number);
    }
    struct cell *cell =
        search->has_failed ? &spare : &ARRAY_OF(struct cell, search->cells)[number - 1];
    if (cell->barriers != barriers || search->has_failed)
        *cell = (struct cell){barriers, .is_written = cell->is_written,
                              .has_written_part = cell->has_written_part};
    return cell;
}

static bool is_others(const struct touch *earlier, const struct touch *touch) {
    return earlier && earlier->invocation != touch->invocation;
}

static bool write_alike(const struct search *search, const struct touch *a, const struct touch *b) {
    return site_of(search, a)->logs_value && site_of(search, b)->logs_value && a->value == b->value;
}

static enum manner manner_of(const struct search *search, const struct touch *touch) {
    const struct site *site = site_of(search, touch);
    if (site->use.is_atomic)
        return site->logs_value && !touch->value ? MANNER_GLANCE : MANNER_ATOMIC;
    return site->use.writes ? MANNER_WRITE : site->is_peek ? MANNER_GLANCE : MANNER_READ;
}

static bool conflict(enum manner a, enum manner b) {
    return a >= MANNER_WRITE || b >= MANNER_WRITE || (a == MANNER_READ && b == MANNER_ATOMIC) ||
           (a == MANNER_ATOMIC && b == MANNER_READ);
}

/* Invocations come one after the other, so if the first use is not another's, none is. A reader is
 * named first, since it is the one that gets a wrong value. */
static void compare(struct search *search, const struct firsts *firsts, const struct touch *touch) {
    enum manner manner = manner_of(search, touch);
    for (enum manner other = 0; other < MANNER_COUNT; other++) {
        const struct touch *first = firsts->of[other];
        if (!is_others(first, touch) || !conflict(manner, other) ||
            (manner == MANNER_WRITE && other == MANNER_WRITE && write_alike(search, first, touch)))
            continue;
        if (other == MANNER_READ)
            tell(search, first, touch);
        else
            tell(search, touch, first);
    }
}

static void remember(const struct search *search, struct firsts *firsts,
                     const struct touch *touch) {
    enum manner manner = manner_of(search, touch);
    if (manner == MANNER_WRITE && firsts->of[manner] &&
        !write_alike(search, firsts->of[manner], touch))
        manner = MANNER_OTHER_WRITE;
    if (!firsts->of[manner])
        firsts->of[manner] = touch;
}

static void follow_path(struct search *search, const struct path *path, const struct touch *touch) {
    const struct site *site = site_of(search, touch);
    bool is_written = false, is_own = false;
    for (int i = 0; i < path->count; i++) {
        const struct cell *cell = cell_at(search, path->keys[i], touch->barriers);
        is_written |= cell->is_written || (i == path->count - 1 && cell->has_written_part);
        is_own |= cell->last_write && !is_others(cell->last_write, touch);
    }
    if (site->use.reads && !is_written &&
        !expression_calls(site->use.whole->parent, "atomicExchange"))
        bytes_append(&search->early_reads, &(struct early_read){touch, *path},
                     sizeof(struct early_read));
    /* To read what one has written is safe, unless that write races. */
    for (int i = 0; i < path->count && (site->use.writes || !is_own); i++) {
        struct cell *cell = cell_at(search, path->keys[i], touch->barriers);
        bool is_last = i == path->count - 1;
        compare(search, &cell->whole, touch);
        if (is_last)
            compare(search, &cell->parts, touch);
        remember(search, is_last ? &cell->whole : &cell->parts, touch);
        *(is_last ? &cell->is_written : &cell->has_written_part) |= site->use.writes;
        if (is_last && site->use.writes && !site->use.is_atomic)
            cell->last_write = touch;
    }
}

static void extend(struct path *path, uint64_t step) {
    if (path->count < MAX_DEPTH) {
        path->keys[path->count] = hash_bytes(&step, sizeof step, path->keys[path->count - 1]);
        path->count++;
    }
}

static uint64_t component_named(char letter) {
    static const char letters[] = "xyzwrgbastpq";
    const char *found = strchr(letters, letter);
    return found ? (uint64_t)(found - letters) % 4 : 0;
}

static void follow_touch(struct search *search, const struct touch *touch) {
    const struct variable_use *use = &site_of(search, touch)->use;
    const uint16_t *index = touch->indices;
    const char *swizzle = NULL;
    struct path path = {{(uintptr_t)use->name->symbol}, 1};
    /* What follows a swizzle only narrows it, and is left out. */
    for (const struct expression *part = use->name; part != use->whole && !swizzle;) {
        if ((part = part->parent)->kind == EXPRESSION_INDEX && *index == INDEX_OUTSIDE)
            return;
        if (part->kind == EXPRESSION_INDEX)
            extend(&path, *index++);
        else if (part->kind == EXPRESSION_FIELD && part->symbol)
            extend(&path, (uintptr_t)part->symbol);
        else if (part->kind == EXPRESSION_FIELD)
            swizzle = part->sign->text;
    }
    if (!swizzle)
        follow_path(search, &path, touch);
    for (; swizzle && *swizzle; swizzle++) {
        struct path component = path;
        extend(&component, component_named(*swizzle));
        follow_path(search, &component, touch);
    }
}

/* A read that another invocation's write was meant to precede has been told as a race. */
static void judge_early_reads(struct search *search, bool is_whole) {
    EACH_OF (const struct early_read, read, search->early_reads) {
        bool races = false;
        for (int i = 0; i < read->path.count; i++) {
            const struct cell *cell = cell_at(search, read->path.keys[i], read->touch->barriers);
            races |=
                is_others(cell->whole.of[MANNER_WRITE], read->touch) ||
                is_others(cell->last_write, read->touch) ||
                (i == read->path.count - 1 && is_others(cell->parts.of[MANNER_WRITE], read->touch));
        }
        if (is_whole && !races)
            tell(search, read->touch, NULL);
    }
    search->has_failed |= search->early_reads.failed;
    bytes_resize(&search->early_reads, 0);
}

static int compare_touches(const void *left, const void *right) {
    const struct touch *a = *(const struct touch *const *)left,
                       *b = *(const struct touch *const *)right;
    if (a->group != b->group)
        return a->group < b->group ? -1 : 1;
    if (a->barriers != b->barriers)
        return a->barriers < b->barriers ? -1 : 1;
    return a->invocation != b->invocation ? a->invocation - b->invocation : (a > b) - (a < b);
}

bool races_find(const struct checklist *list, const struct touch *log, size_t count, bool is_whole,
                struct bytes *hazards) {
    struct search search = {list, .hazards = hazards};
    const struct touch **sorted = calloc(count + 1, sizeof(const struct touch *));
    size_t kept = 0;
    if (!sorted)
        return false;
    dispatch_read(list->action->call, &search.dispatch);
    /* A shader that writes out of bounds can reach the log. */
    for (size_t i = 0; i < count && dispatch_extent(&search.dispatch, 0) &&
                       dispatch_extent(&search.dispatch, 1) && dispatch_extent(&search.dispatch, 2);
         i++) {
        if (log[i].site < checklist_site_count(list) &&
            site_of(&search, &log[i])->kind == SITE_SHARED)
            sorted[kept++] = &log[i];
    }
    qsort(sorted, kept, sizeof(const struct touch *), compare_touches);
    for (size_t i = 0; i < kept && !search.has_failed; i++) {
        const struct touch *touch = sorted[i], *next = sorted[i + 1];
        follow_touch(&search, touch);
        if (!next || next->group != touch->group || next->barriers != touch->barriers)
            judge_early_reads(&search, is_whole);
        if (!next || next->group != touch->group) {
            map_finish(&search.cell_numbers);
            bytes_resize(&search.cells, 0);
        }
    }
    free(sorted);
    map_finish(&search.cell_numbers);
    map_finish(&search.told);
    bytes_finish(&search.cells);
    bytes_finish(&search.early_reads);
    return !search.has_failed;
}
