/* Which draws of two frames belong together. */
#include "replay/analysis/diff/align.h"
#include "replay/analysis/diff/fingerprint.h"

static uint64_t key_of(const void *data, int side, int32_t index, int level) {
    const struct fingerprint *print = ((const struct fingerprint *const *)data)[side] + index;
    const uint64_t *facets = print->facets;
    uint64_t shape = facets[FACET_CALL] + facets[FACET_PROGRAM] + facets[FACET_TARGET];
    return level == 0 ? print->inputs
           : level == 1
               ? shape + facets[FACET_GROUPS] + facets[FACET_VERTICES] + facets[FACET_TEXTURES]
               : shape;
}

/* It halves with every three points of distance, so that one good pair outweighs many poor ones. */
static int score_of(const void *data, int32_t index_a, int32_t index_b) {
    static const int weights[FACET_COUNT] = {
        [FACET_CALL] = 8,     [FACET_GROUPS] = 8,   [FACET_TARGET] = 12,
        [FACET_PROGRAM] = 12, [FACET_VERTICES] = 8, [FACET_STATE] = 3,
        [FACET_UNIFORMS] = 4, [FACET_TEXTURES] = 4, [FACET_BUFFERS] = 3};
    const struct fingerprint *const *prints = data;
    const struct fingerprint *a = prints[SIDE_A] + index_a, *b = prints[SIDE_B] + index_b;
    if (a->kind != b->kind || (a->facets[FACET_TARGET] != b->facets[FACET_TARGET] &&
                               a->facets[FACET_PROGRAM] != b->facets[FACET_PROGRAM]))
        return 0;
    int apart = __builtin_popcountll(a->sketch ^ b->sketch),
        next_apart = __builtin_popcountll(a->next_sketch ^ b->next_sketch);
    int distance = (apart < 12 ? apart : 12) + (next_apart > 0) + (next_apart > 2);
    for (int facet = 0; facet < FACET_COUNT; facet++)
        distance += a->facets[facet] == b->facets[facet] ? 0 : weights[facet];
    return 1 + ((6 - distance % 3) << 18 >> distance / 3);
}

bool fingerprints_align(struct diff *diff, struct bytes *rows) {
    const struct fingerprint *prints[SIDE_COUNT];
    struct alignment alignment = {.key = key_of, .score = score_of, .data = prints};
    for (int i = 0; i < SIDE_COUNT; i++) {
        if (!(prints[i] = fingerprints_get(&diff->sides[i])))
            return false;
        alignment.counts[i] = (int32_t)diff->sides[i].frame->draw_count;
    }
    diff->has_failed |= !align(&alignment, rows);
    return !diff->has_failed;
}
