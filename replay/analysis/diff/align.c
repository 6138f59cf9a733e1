/* Short stretches get the best pairing by score. Long ones are first cut at items that surely
 * belong together, as in patience diff. */
#include "replay/analysis/diff/align.h"
#include <stdlib.h>

#define WINDOW 256
/* Each cut may leave nearly all in one part, so their depth bounds the time. */
#define MAX_DEPTH 8
#define MIN_CUT_SHARE 8

struct stretch {
    int32_t first[2], end[2];
};

struct work {
    const struct alignment *alignment;
    struct bytes *rows;
    int32_t (*best)[WINDOW + 1]; /* the greatest score from two items on */
};

struct keyed {
    uint64_t key;
    int32_t side, index;
};

static int32_t length_of(const struct stretch *stretch, int side) {
    return stretch->end[side] - stretch->first[side];
}

static void take(struct work *work, struct stretch *stretch, bool takes_a, bool takes_b) {
    struct row row = {
        {takes_a ? stretch->first[0]++ : NO_PARTNER, takes_b ? stretch->first[1]++ : NO_PARTNER}};
    bytes_append(work->rows, &row, sizeof row);
}

static int32_t larger(int32_t a, int32_t b) {
    return a > b ? a : b;
}

static int32_t smaller(int32_t a, int32_t b) {
    return a < b ? a : b;
}

/* Where the stretch goes on past the window, only the first half of the result is kept. */
static void pair_window(struct work *work, struct stretch *stretch) {
    const struct alignment *alignment = work->alignment;
    int32_t(*best)[WINDOW + 1] = work->best;
    int32_t first_a = stretch->first[0], first_b = stretch->first[1];
    int32_t count_a = smaller(WINDOW, length_of(stretch, 0)),
            count_b = smaller(WINDOW, length_of(stretch, 1));
    bool is_whole = length_of(stretch, 0) <= WINDOW && length_of(stretch, 1) <= WINDOW;
    for (int32_t a = count_a; a >= 0; a--) {
        for (int32_t b = count_b; b >= 0; b--)
            best[a][b] =
                a == count_a || b == count_b
                    ? 0
                    : larger(larger(best[a + 1][b], best[a][b + 1]),
                             best[a + 1][b + 1] +
                                 alignment->score(alignment->data, first_a + a, first_b + b));
    }
    for (int32_t a = 0, b = 0;
         a < count_a && b < count_b && (is_whole || larger(a, b) < WINDOW / 2);
         a = stretch->first[0] - first_a, b = stretch->first[1] - first_b) {
        int score = alignment->score(alignment->data, first_a + a, first_b + b);
        bool pairs = score && best[a][b] == best[a + 1][b + 1] + score,
             drops_a = best[a + 1][b] != best[a][b + 1]
                           ? best[a + 1][b] > best[a][b + 1]
                           : length_of(stretch, 0) >= length_of(stretch, 1);
        take(work, stretch, pairs || drops_a, pairs || !drops_a);
    }
}

static int compare_keyed(const void *left, const void *right) {
    const struct keyed *a = left, *b = right;
    if (a->key != b->key)
        return a->key < b->key ? -1 : 1;
    return a->side != b->side ? a->side - b->side : a->index - b->index;
}

/* Items of one key pair off in order, if both sides have as many or `is_strict` is false.
 * `partners` gets, for each of side 0, its partner or NO_PARTNER. */
static bool find_partners(const struct work *work, const struct stretch *stretch, int level,
                          bool is_strict, int32_t *partners) {
    size_t count = 0;
    struct keyed *items =
        malloc(((size_t)length_of(stretch, 0) + (size_t)length_of(stretch, 1)) * sizeof *items);
    if (!items)
        return false;
    for (int side = 0; side < 2; side++) {
        for (int32_t i = stretch->first[side]; i < stretch->end[side]; i++)
            items[count++] = (struct keyed){
                work->alignment->key(work->alignment->data, side, i, level), side, i};
    }
    qsort(items, count, sizeof *items, compare_keyed);
    for (size_t first = 0, end = 0; first < count; first = end) {
        size_t on_a = 0;
        for (; end < count && items[end].key == items[first].key; end++)
            on_a += items[end].side == 0;
        size_t on_b = end - first - on_a;
        for (size_t i = 0; i < on_a; i++)
            partners[items[first + i].index - stretch->first[0]] =
                i < on_b && (!is_strict || on_a == on_b) ? items[first + on_a + i].index
                                                         : NO_PARTNER;
    }
    free(items);
    return true;
}

/* Leaves the longest run of rising partners, and returns its length. */
static int32_t keep_rising(int32_t *partners, int32_t count, int32_t *ends, int32_t *before) {
    int32_t length = 0;
    for (int32_t i = 0; i < count; i++) {
        int32_t low = 0, high = length;
        if (partners[i] == NO_PARTNER)
            continue;
        while (low < high) {
            int32_t middle = low + (high - low) / 2;
            if (partners[ends[middle]] < partners[i])
                low = middle + 1;
            else
                high = middle;
        }
        before[i] = low ? ends[low - 1] : -1;
        ends[low] = i;
        length += low == length;
    }
    for (int32_t i = count, kept = length ? ends[length - 1] : -1; i--;) {
        if (i == kept)
            kept = before[i];
        else
            partners[i] = NO_PARTNER;
    }
    return length;
}

static void pair_stretch(struct work *work, struct stretch stretch, int depth);

/* Pairs all up to the last cut, if it finds any. */
static bool cut(struct work *work, struct stretch *stretch, int depth) {
    int32_t count = length_of(stretch, 0), first = stretch->first[0], found = 0;
    int32_t *partners = calloc((size_t)count, 3 * sizeof *partners);
    /* A window cannot see across a long insertion. */
    int tries = ALIGN_LEVELS * (abs(count - length_of(stretch, 1)) > WINDOW / 4 ? 2 : 1);
    for (int i = 0; partners && !found && i < tries; i++) {
        if (find_partners(work, stretch, i % ALIGN_LEVELS, i < ALIGN_LEVELS, partners))
            found = keep_rising(partners, count, partners + count, partners + 2 * (size_t)count);
        /* A few may be alike by chance, as in an animation that repeats. */
        found = found * MIN_CUT_SHARE < smaller(count, length_of(stretch, 1)) ? 0 : found;
    }
    for (int32_t i = 0; found && i < count; i++) {
        if (partners[i] == NO_PARTNER)
            continue;
        pair_stretch(
            work,
            (struct stretch){{stretch->first[0], stretch->first[1]}, {first + i, partners[i]}},
            depth + 1);
        stretch->first[0] = first + i;
        stretch->first[1] = partners[i];
        take(work, stretch, true, true);
    }
    free(partners);
    return found;
}

static void pair_stretch(struct work *work, struct stretch stretch, int depth) {
    while (length_of(&stretch, 0) && length_of(&stretch, 1)) {
        if (larger(length_of(&stretch, 0), length_of(&stretch, 1)) > WINDOW && depth < MAX_DEPTH) {
            depth = cut(work, &stretch, depth) ? depth + 1 : MAX_DEPTH;
        } else {
            pair_window(work, &stretch);
        }
    }
    while (length_of(&stretch, 0) || length_of(&stretch, 1))
        take(work, &stretch, length_of(&stretch, 0), length_of(&stretch, 1));
}

bool align(const struct alignment *alignment, struct bytes *rows) {
    struct work work = {alignment, rows, malloc((WINDOW + 1) * sizeof *work.best)};
    bool has_room = work.best;
    bytes_resize(rows, 0);
    if (has_room)
        pair_stretch(&work, (struct stretch){{0, 0}, {alignment->counts[0], alignment->counts[1]}},
                     0);
    free(work.best);
    return has_room && !rows->failed;
}
