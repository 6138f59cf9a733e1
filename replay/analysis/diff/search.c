/* Finds the first pair of draws whose outputs differ, with few readings of pixels. */
#include "replay/player/activity.h"
#include "replay/analysis/diff/fingerprint.h"
#include "replay/analysis/diff/pair.h"

/* For one frame. Beyond it, only every so many suspects are read until one differs. */
#define MAX_PIXELS_READ ((uint64_t)128 << 20)
/* What a reading costs besides its pixels. */
#define LEAST_PIXELS 32768

struct search {
    struct diff *diff;
    const struct row *rows;
    size_t count;
    const struct fingerprint *prints[SIDE_COUNT];
};

static struct search begin(struct diff *diff, const struct bytes *rows) {
    return (struct search){
        diff,
        ARRAY_OF(struct row, *rows),
        ARRAY_COUNT(struct row, *rows),
        {fingerprints_get(&diff->sides[SIDE_A]), fingerprints_get(&diff->sides[SIDE_B])}};
}

static const struct fingerprint *print_of(const struct search *search, size_t index, int side) {
    return &search->prints[side][search->rows[index].items[side]];
}

static uint64_t target_key(const struct search *search, size_t index, int side) {
    return (uint64_t)print_of(search, index, side)->target << 1 | (uint64_t)side;
}

static uint64_t cost_of(const struct search *search, size_t index) {
    uint32_t pixels = print_of(search, index, row_side(search->rows[index]))->pixels;
    return pixels > LEAST_PIXELS ? pixels : LEAST_PIXELS;
}

enum suspicion {
    NOT_SUSPECT,
    SUSPECT,       /* its inputs differ, or a draw without a partner has been at its target */
    LAST_ON_TARGET /* always read, which catches what the fingerprints miss */
};

/* Returns what reading all the suspects would cost. */
static uint64_t find_suspects(const struct search *search, uint8_t *suspicions) {
    struct map touched = {0}, later = {0};
    uint64_t cost = 0;
    for (size_t i = 0; i < search->count; i++) {
        if (!row_is_pair(search->rows[i])) {
            map_put(&touched, target_key(search, i, row_side(search->rows[i])), true);
            continue;
        }
        bool is_suspect =
            print_of(search, i, SIDE_A)->inputs != print_of(search, i, SIDE_B)->inputs;
        for (int side = 0; side < SIDE_COUNT; side++) {
            is_suspect |= print_of(search, i, side)->is_partial ||
                          map_get(&touched, target_key(search, i, side));
            map_put(&touched, target_key(search, i, side), false);
        }
        suspicions[i] = is_suspect ? SUSPECT : NOT_SUSPECT;
        cost += is_suspect ? cost_of(search, i) : 0;
    }
    for (size_t i = search->count; i--;) {
        if (row_is_pair(search->rows[i]) && !map_get(&later, target_key(search, i, SIDE_A))) {
            suspicions[i] = LAST_ON_TARGET;
            map_put(&later, target_key(search, i, SIDE_A), true);
        }
    }
    map_finish(&touched);
    map_finish(&later);
    return cost;
}

/* The count of rows if none differs. */
static size_t read_suspects(const struct search *search, bool *is_sampled) {
    uint8_t *suspicions = calloc(search->count + 1, 1);
    size_t found = search->count, unread_from = 0, suspects = 0, passed_over = 0;
    search->diff->has_failed |= !suspicions;
    uint64_t step = suspicions ? 1 + find_suspects(search, suspicions) / MAX_PIXELS_READ : 0;
    for (size_t i = 0; step && i < found; i++) {
        if (suspicions[i] == NOT_SUSPECT)
            continue;
        activity_note_done((double)i, (double)search->count);
        if (suspicions[i] == SUSPECT && suspects++ % step) {
            passed_over++;
        } else if (pair_outputs_differ(search->diff, search->rows[i])) {
            found = i;
        } else {
            *is_sampled |= passed_over > 0;
            unread_from = i + 1;
        }
    }
    for (size_t i = unread_from; step && i < found; i++) {
        if (suspicions[i] == SUSPECT && pair_outputs_differ(search->diff, search->rows[i]))
            found = i;
    }
    free(suspicions);
    return found;
}

/* The first draw without a partner that changes one of the targets, among those that come before
 * `end` and after the last pair on them. Else `end`. */
static size_t blame_unpaired(const struct search *search, size_t end, const uint64_t *targets) {
    size_t first = end;
    uint64_t cost = 0;
    while (first && !(row_is_pair(search->rows[first - 1]) &&
                      target_key(search, first - 1, SIDE_A) == targets[SIDE_A]))
        first--;
    for (size_t i = first; i < end && cost < MAX_PIXELS_READ; i++) {
        int side = row_side(search->rows[i]);
        if (row_is_pair(search->rows[i]) || target_key(search, i, side) != targets[side])
            continue;
        if (pair_outputs_differ(search->diff, search->rows[i]))
            return i;
        cost += cost_of(search, i);
    }
    return end;
}

/* The attachment differed before the pair at `end`. Bisects the earlier pairs on its target. */
static size_t blame_earlier(const struct search *search, size_t end, const char *attachment) {
    struct bytes list = {0};
    for (size_t i = 0; i <= end; i++) {
        if (row_is_pair(search->rows[i]) &&
            target_key(search, i, SIDE_A) == target_key(search, end, SIDE_A))
            bytes_append(&list, &i, sizeof i);
    }
    const size_t *pairs = ARRAY_OF(size_t, list);
    size_t low = 0, high = list.failed ? 0 : ARRAY_COUNT(size_t, list) - 1, found = end;
    /* The pair just before comes first: most often a draw without a partner lies between. */
    for (size_t middle = high - 1; low < high; middle = low + (high - low) / 2) {
        if (pair_attachment_differs(search->diff, search->rows[pairs[middle]], attachment))
            found = pairs[high = middle];
        else
            low = middle + 1;
    }
    bytes_finish(&list);
    size_t unpaired = blame_unpaired(
        search, found,
        (uint64_t[]){target_key(search, found, SIDE_A), target_key(search, found, SIDE_B)});
    return unpaired < found || pair_outputs_differ(search->diff, search->rows[found]) ? unpaired
                                                                                      : end;
}

/* The name of an output that differed before the draws ran, or NULL. */
static const char *inherited_output(const struct pair *pair) {
    EACH_OF (const struct difference, output, pair->outputs) {
        EACH_OF (const struct difference, input, pair->inputs) {
            if (difference_is_of(input, "target") && strcmp(input->name, output->name) == 0)
                return input->name;
        }
    }
    return NULL;
}

static struct pair pair_at(const struct search *search, size_t index) {
    return index < search->count ? pair_compare(search->diff, search->rows, index)
                                 : (struct pair){0};
}

struct pair search_pairs(struct diff *diff, const struct bytes *rows, bool *is_sampled) {
    struct search search = begin(diff, rows);
    size_t found = read_suspects(&search, is_sampled);
    struct pair pair = pair_at(&search, found);
    const char *attachment = inherited_output(&pair);
    size_t earlier = attachment ? blame_earlier(&search, found, attachment) : found;
    if (earlier == found)
        return pair;
    pair_finish(&pair);
    return pair_at(&search, earlier);
}

struct pair search_last_draws(struct diff *diff, const struct bytes *rows) {
    struct search search = begin(diff, rows);
    uint64_t targets[SIDE_COUNT] = {0};
    /* The picture is where each side draws last. */
    for (size_t i = 0; i < search.count * SIDE_COUNT; i++) {
        size_t index = i / SIDE_COUNT;
        int side = (int)(i % SIDE_COUNT);
        if (search.rows[index].items[side] != NO_PARTNER && print_of(&search, index, side)->pixels)
            targets[side] = target_key(&search, index, side);
    }
    return pair_at(&search, blame_unpaired(&search, search.count, targets));
}
