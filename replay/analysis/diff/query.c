/* "diff" and "diff_image". docs/queries.md describes them. */
#include "core/protocol/fields.h"
#include "replay/analysis/diff/fingerprint.h"
#include "replay/analysis/diff/frames.h"
#include "replay/analysis/diff/pair.h"
#include "replay/player/names.h"
#include "replay/query/describe.h"
#include "replay/analysis/timing/measure.h"

static const char *const frame_fields[SIDE_COUNT] = {"frame", "other_frame"},
                         *const draw_fields[SIDE_COUNT] = {"draw", "other_draw"};

static struct workspace *owner_of(const struct diff *diff) {
    return diff->sides[SIDE_A].workspace;
}

static const struct frame *frame_at(const struct side *side, size_t index) {
    return index < ARRAY_COUNT(struct frame, side->capture->frames)
               ? &ARRAY_OF(struct frame, side->capture->frames)[index]
               : NULL;
}

static bool pairs_by_number(const struct diff *diff) {
    const struct frame *frame;
    for (size_t i = 0; (frame = frame_at(&diff->sides[SIDE_A], i)); i++) {
        if (capture_find_frame(diff->sides[SIDE_B].capture, frame->number))
            return true;
    }
    return false;
}

/* For a frame of `side`. NULL if it has none. */
static const struct frame *partner_of(const struct diff *diff, int side, const struct frame *frame,
                                      bool by_number) {
    const struct side *other = &diff->sides[!side];
    return by_number ? capture_find_frame(other->capture, frame->number)
                     : frame_at(other, (size_t)(frame - frame_at(&diff->sides[side], 0)));
}

/* Sets both sides' frames, and gives the draws that the request names. */
static bool take_places(struct diff *diff, struct row *row) {
    struct workspace *workspace = owner_of(diff);
    bool by_number = pairs_by_number(diff);
    int leader = !query_has(workspace, "frame") && query_has(workspace, "other_frame");
    for (int turn = 0; turn < SIDE_COUNT; turn++) {
        int i = turn ? !leader : leader;
        struct side *side = &diff->sides[i];
        const struct frame *frame = frame_at(side, 0);
        if (turn)
            frame = partner_of(diff, leader, diff->sides[leader].frame, by_number);
        while (!turn && !partner_of(diff, i, frame, by_number))
            frame++;
        /* With one capture, a second frame is compared with the first. */
        if (turn && i == SIDE_A && !diff->other_path)
            frame = frame_at(side, 0);
        int64_t number =
                    query_number(workspace, frame_fields[i], frame ? (int64_t)frame->number : -1),
                draw = query_number(workspace, draw_fields[i], NO_PARTNER);
        if (number < 0)
            return query_fail(workspace, "%s has no frame to go with frame %u; name one.",
                              side->capture->path, diff->sides[leader].frame->number);
        json_t *place = side_ask(side, "locate",
                                 json_pack("{s:I,s:o*}", "frame", (json_int_t)number, "draw",
                                           draw < 0 ? NULL : json_integer(draw)));
        if (!place)
            return false;
        json_decref(place);
        side->frame = capture_find_frame(side->capture, number);
        row->items[i] = (int32_t)draw;
    }
    return true;
}

/* NULL, with the error set, on failure. */
static struct diff *begin_at_places(struct workspace *workspace, struct row *row) {
    struct diff *diff = diff_begin(workspace);
    if (!diff || take_places(diff, row))
        return diff;
    diff_end(diff, NULL);
    return NULL;
}

static json_t *compare_draws(struct diff *diff, struct row row) {
    struct bytes rows = {0};
    struct pair pair = {0};
    if (row_is_pair(row)) {
        pair = pair_compare(diff, &row, 0);
    } else if (fingerprints_align(diff, &rows)) {
        size_t index = 0;
        while (ARRAY_OF(struct row, rows)[index].items[row_side(row)] != row.items[row_side(row)])
            index++;
        pair = pair_compare(diff, ARRAY_OF(struct row, rows), index);
    }
    json_t *answer = json_pack("{s:b,s:o}", "differs",
                               !row_is_pair(pair.row) || pair.outputs.size || pair.inputs.size,
                               "pair", pair_describe(diff, &pair));
    pair_finish(&pair);
    bytes_finish(&rows);
    return answer;
}

static json_t *list_unpaired_frames(const struct diff *diff, int side, bool by_number) {
    json_t *numbers = json_array();
    const struct frame *frame;
    for (size_t i = 0; (frame = frame_at(&diff->sides[side], i)); i++) {
        if (!partner_of(diff, side, frame, by_number))
            json_array_append_new(numbers, json_integer(frame->number));
    }
    return numbers;
}

static json_t *compare_frames(struct diff *diff, int rounds) {
    struct side *a = &diff->sides[SIDE_A], *b = &diff->sides[SIDE_B];
    struct frames_outcome outcome = {0};
    bool by_number = pairs_by_number(diff),
         is_one = query_has(a->workspace, "frame") || query_has(a->workspace, "other_frame");
    json_t *frames = json_array();
    if (is_one)
        json_array_append_new(frames, frames_compare(diff, &outcome));
    for (size_t i = 0; !is_one && !diff->has_failed && (a->frame = frame_at(a, i)); i++) {
        if ((b->frame = partner_of(diff, SIDE_A, a->frame, by_number)))
            json_array_append_new(frames, frames_compare(diff, &outcome));
    }
    if (pair_exists(&outcome.first_difference) || !outcome.harmless.inputs.size)
        pair_finish(&outcome.harmless);
    json_t *first = pair_describe(diff, &outcome.first_difference),
           *harmless = pair_describe(diff, &outcome.harmless);
    json_t *answer = json_pack(
        "{s:b,s:o,s:o,s:o,s:{s:o,s:o},s:o}", "differs", outcome.differs, "first_difference", first,
        "harmless_difference", harmless, "frames", frames, "unpaired_frames", "a",
        is_one ? json_array() : list_unpaired_frames(diff, SIDE_A, by_number), "b",
        is_one ? json_array() : list_unpaired_frames(diff, SIDE_B, by_number), "timing",
        times_compare(diff, &outcome.timed_rows, rounds));
    pair_finish(&outcome.first_difference);
    pair_finish(&outcome.harmless);
    bytes_finish(&outcome.timed_rows);
    return answer;
}

static json_t *query_diff(struct workspace *workspace) {
    int64_t rounds = query_number(workspace, "rounds", -1);
    if (rounds > TIMING_MAX_ROUNDS)
        return query_fail(workspace, "the rounds go from 0 to %d.", TIMING_MAX_ROUNDS);
    if (query_has(workspace, "call"))
        return query_fail(workspace, "\"diff\" compares draws; name a draw, not a call.");
    struct row row = {0};
    struct diff *diff = begin_at_places(workspace, &row);
    if (!diff)
        return NULL;
    json_t *result = row.items[row_side(row)] == NO_PARTNER ? compare_frames(diff, (int)rounds)
                                                            : compare_draws(diff, row);
    json_t *answer =
        json_pack("{s:{s:o,s:o},s:i}", "files", "a", describe_text(workspace->capture->path), "b",
                  describe_text(diff->other.capture->path), "tolerance", diff->tolerance);
    json_object_update_new(answer, result);
    json_object_update_new(answer, json_pack("{s:I,s:o,s:o}", "unread", (json_int_t)diff->unread,
                                             "notices", query_notices(workspace), "other_notices",
                                             query_notices(&diff->other)));
    bytes_resize(&workspace->payload, 0);
    return diff_end(diff, answer);
}

/* The request's "output", or else the first image that the draw writes, or else any target. */
static bool find_output(struct side *side, int32_t draw, struct content *output) {
    const char *wanted = field_or_empty(owner_of(side->diff)->request, "output");
    struct bytes list = {0};
    int best = 0;
    contents_after(side, draw, &list);
    EACH_OF (const struct content, content, list) {
        bool is_output =
            content_has_images(content) && (content->is_written || content->kind == CONTENT_TARGET);
        int rank = !is_output ? 0
                   : *wanted  ? strcmp(content->name, wanted) == 0
                              : 1 + content->is_written;
        if (rank > best) {
            best = rank;
            *output = *content;
        }
    }
    bytes_finish(&list);
    if (!best)
        query_fail(owner_of(side->diff), "draw %d writes no such image.", draw);
    return best;
}

static json_t *show_side(struct side *side, int32_t draw) {
    struct workspace *owner = owner_of(side->diff);
    struct content output = {0};
    if (!find_output(side, draw, &output))
        return NULL;
    json_t *request = side_place(side->frame, draw);
    json_object_update_new(
        request, output.kind == CONTENT_TARGET
                     ? json_pack("{s:s}", "attachment", output.name)
                     : json_pack("{s:I,s:i}", "texture",
                                 (json_int_t)names_in_capture(side->player, OBJECT_TEXTURE,
                                                              output.host_name),
                                 "level", output.image.level));
    json_t *answer = side_ask(side, "image", request);
    struct bytes pixels = side->workspace->payload;
    side->workspace->payload = owner->payload;
    owner->payload = pixels;
    json_object_del(answer, "notices");
    return answer;
}

static json_t *show_difference(struct diff *diff, struct row row) {
    struct workspace *workspace = owner_of(diff);
    struct content outputs[SIDE_COUNT];
    struct piece pieces[SIDE_COUNT] = {0};
    json_t *answer = NULL;
    bool was_read = true;
    for (int i = 0; i < SIDE_COUNT && was_read; i++)
        was_read = find_output(&diff->sides[i], row.items[i], &outputs[i]) &&
                   (content_read(&diff->sides[i], &outputs[i], &pieces[i]) ||
                    query_fail(workspace, "this driver cannot read that image."));
    bytes_resize(&workspace->payload, 0);
    if (was_read)
        pieces_compare(diff, outputs, pieces, &workspace->payload, &(struct difference){0});
    if (was_read)
        answer = workspace->payload.size
                     ? json_pack("{s:i,s:i,s:s,s:s}", "width", pieces->image.width, "height",
                                 pieces->image.height, "encoding", "rgba8", "channels", "rgb")
                     : query_fail(workspace, "the two images differ in size or type.");
    bytes_finish(&pieces[SIDE_A].data);
    bytes_finish(&pieces[SIDE_B].data);
    return answer;
}

static json_t *query_diff_image(struct workspace *workspace) {
    const char *shown = field_or_empty(workspace->request, "show");
    bool is_difference = strcmp(shown, "difference") == 0;
    int side = strcmp(shown, "b") == 0 ? SIDE_B : SIDE_A;
    if (!is_difference && strcmp(shown, side_field(side)) != 0)
        return query_fail(workspace, "\"show\" must be \"a\", \"b\" or \"difference\".");
    struct row row = {0};
    struct diff *diff = begin_at_places(workspace, &row);
    if (!diff)
        return NULL;
    if (is_difference ? !row_is_pair(row) : row.items[side] == NO_PARTNER)
        return diff_end(diff,
                        query_fail(workspace, "name a draw for each side that is to be shown."));
    return diff_end(diff, is_difference ? show_difference(diff, row)
                                        : show_side(&diff->sides[side], row.items[side]));
}

static const struct query queries[] = {
    {"diff", query_diff, "other_frame other_draw tolerance rounds", .texts = "other"},
    {"diff_image", query_diff_image, "other_frame other_draw tolerance",
     .texts = "other show output"},
    {0},
};

const struct feature diff_feature = {.queries = queries};
