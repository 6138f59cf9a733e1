#include "replay/analysis/diff/frames.h"
#include "replay/analysis/diff/fingerprint.h"

#define MAX_LISTED 100

struct pictures {
    bool exist, differ;
    struct difference difference;
};

static struct pictures compare_pictures(struct diff *diff, bool wants_device) {
    struct piece pieces[SIDE_COUNT] = {0};
    struct pictures pictures = {0};
    for (int i = 0; i < SIDE_COUNT; i++) {
        struct side *side = &diff->sides[i];
        json_t *request = side_place(side->frame, NO_PARTNER);
        json_object_set_new(request, "device", json_boolean(wants_device));
        json_t *answer = side_ask(side, "picture", request);
        if (!answer)
            return pictures;
        json_decref(answer);
        pieces[i].data = side->workspace->payload;
        pieces[i].image = (struct image){.width = side->frame->width,
                                         .height = side->frame->height,
                                         .internal_format = GL_RGBA8,
                                         .format = GL_RGBA,
                                         .type = GL_UNSIGNED_BYTE};
    }
    pictures.exist = true;
    pictures.differ = pieces_compare(diff, &(struct content){.kind = CONTENT_TARGET}, pieces, NULL,
                                     &pictures.difference);
    pictures.difference.kind = NULL;
    return pictures;
}

static json_t *describe_pictures(const struct diff *diff, const struct pictures *pictures) {
    json_t *answer =
        pictures->exist ? json_pack("{s:b}", "differs", pictures->differ) : json_null();
    if (pictures->differ)
        json_object_update_new(answer, difference_describe(diff, &pictures->difference));
    return answer;
}

/* `first_changed` gets the first pair whose inputs are known to differ, if there is one. */
static json_t *count_rows(struct diff *diff, const struct bytes *rows, struct bytes *timed_rows,
                          size_t *first_changed) {
    const struct fingerprint *prints[SIDE_COUNT];
    json_t *sides[SIDE_COUNT];
    json_int_t pairs = 0, changed = 0;
    for (int i = 0; i < SIDE_COUNT; i++) {
        prints[i] = fingerprints_get(&diff->sides[i]);
        sides[i] = side_place(diff->sides[i].frame, NO_PARTNER);
        json_object_update_new(sides[i],
                               json_pack("{s:I,s:[]}", "draws",
                                         (json_int_t)diff->sides[i].frame->draw_count, "unpaired"));
    }
    for (size_t i = 0; i < ARRAY_COUNT(struct row, *rows); i++) {
        struct row row = ARRAY_OF(struct row, *rows)[i];
        struct timed_row timed = {row, true,
                                  prints[row_side(row)][row.items[row_side(row)]].pixels};
        json_t *unpaired = json_object_get(sides[row_side(row)], "unpaired");
        if (row_is_pair(row)) {
            const struct fingerprint *a = &prints[SIDE_A][row.items[SIDE_A]],
                                     *b = &prints[SIDE_B][row.items[SIDE_B]];
            timed.has_changed_inputs = a->inputs != b->inputs;
            pairs++;
            if (timed.has_changed_inputs && !a->is_partial && !b->is_partial && !changed++)
                *first_changed = i;
        } else if (json_array_size(unpaired) < MAX_LISTED) {
            json_array_append_new(unpaired, json_integer(row.items[row_side(row)]));
        }
        for (int side = 0; side < SIDE_COUNT; side++)
            timed.row.items[side] +=
                row.items[side] == NO_PARTNER ? 0 : (int32_t)diff->sides[side].frame->first_draw;
        bytes_append(timed_rows, &timed, sizeof timed);
    }
    diff->has_failed |= timed_rows->failed;
    return json_pack("{s:o,s:o,s:I,s:I}", "a", sides[SIDE_A], "b", sides[SIDE_B], "pairs", pairs,
                     "pairs_with_changed_inputs", changed);
}

json_t *frames_compare(struct diff *diff, struct frames_outcome *outcome) {
    struct bytes rows = {0};
    struct pair *found = &outcome->first_difference;
    size_t first_changed = SIZE_MAX;
    bool is_sampled = false, searches = !pair_exists(found);
    if (!fingerprints_align(diff, &rows)) {
        bytes_finish(&rows);
        return NULL;
    }
    json_t *entry = count_rows(diff, &rows, &outcome->timed_rows, &first_changed);
    if (searches)
        *found = search_pairs(diff, &rows, &is_sampled);
    struct pictures replayed = compare_pictures(diff, false), device = compare_pictures(diff, true);
    if (!pair_exists(found) && (replayed.differ || !replayed.exist))
        *found = search_last_draws(diff, &rows);
    if (!pair_exists(found) && !pair_exists(&outcome->harmless) && first_changed != SIZE_MAX)
        outcome->harmless = pair_compare(diff, ARRAY_OF(struct row, rows), first_changed);
    outcome->differs |= pair_exists(found) || replayed.differ || device.differ;
    json_object_update_new(entry, json_pack("{s:b,s:o,s:o}", "sampled", is_sampled, "picture",
                                            describe_pictures(diff, &replayed), "device_picture",
                                            describe_pictures(diff, &device)));
    bytes_finish(&rows);
    return entry;
}
