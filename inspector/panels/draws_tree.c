/* The open frame as a tree of debug groups, passes and draws, and folding it. */
#include "inspector/panels/draws.h"
#include "inspector/client/bisect.h"
#include <math.h>

/* A row that no fold hides. */
struct line {
    int row, top;
    bool is_folded;
};

static const struct draw_list *current_list(const struct tree *tree) {
    return tree->shown.reply ? tree->shown.reply->data : NULL;
}

static struct phrase fold_key(const struct draw_row *row) {
    return phrase_format("%d %d %d", row->draw, row->last_draw, row->depth);
}

static void lay_out(struct tree *tree) {
    const struct draw_list *list = current_list(tree);
    int top = 0;
    free(tree->lines);
    tree->lines = list ? malloc(((size_t)list->row_count + 1) * sizeof *tree->lines) : NULL;
    tree->line_count = 0;
    if (!tree->lines)
        return;
    for (int i = 0; i < list->row_count;) {
        const struct draw_row *row = &list->rows[i];
        bool is_folded = row->kind != ROW_DRAW && tree->folds &&
                         json_object_get(tree->folds, fold_key(row).text);
        tree->lines[tree->line_count++] = (struct line){i++, top, is_folded};
        top += (int)(row->kind == ROW_DRAW ? DRAW_ROW : HEADING_ROW);
        while (is_folded && i < list->row_count && list->rows[i].depth > row->depth)
            i++;
    }
    tree->lines[tree->line_count].top = top;
}

static void toggle_fold(struct tree *tree, const struct draw_row *row) {
    tree->folds = tree->folds ? tree->folds : json_object();
    if (json_object_del(tree->folds, fold_key(row).text) != 0)
        json_object_set_new(tree->folds, fold_key(row).text, json_true());
    lay_out(tree);
}

static double top_of(const void *tree, int line) {
    return ((const struct tree *)tree)->lines[line].top;
}

static double draw_of(const void *tree, int line) {
    return current_list(tree)->rows[((const struct tree *)tree)->lines[line].row].draw;
}

/* The last line whose key is not above `value`, or the first. */
static int find_line(const struct tree *tree, bisect_key *key, double value) {
    return bisect(key, tree, 1, tree->line_count, floor(value) + 1) - 1;
}

/* Until the passes are known, or if they cannot be, the plain tree stands in. */
static struct reply *ask_for_tree(struct tree *tree, struct inspector *inspector) {
    struct request full = inspector_frame_request(inspector, "tree", &draw_list_digest);
    request_add(&full, "{s:s*}", "search", navigation_search(inspector));
    full.lane = navigation_lane(inspector, LANE_STEPPING);
    full.activity = "Listing the draws";
    struct request plain = full;
    request_add(&plain, "{s:b}", "plain", true);
    struct reply *stand_in = NULL;
    if (!tree->has_passes && !navigation_search(inspector) &&
        !(stand_in = store_ask(inspector->store, &plain)))
        return NULL;
    /* The picture comes first. */
    struct reply *reply = inspector->picture.is_loading && full.lane == LANE_STEPPING
                              ? store_peek(inspector->store, &full)
                              : store_ask(inspector->store, &full);
    tree->has_passes |= reply && reply->result;
    return (reply && reply->result) || !stand_in ? reply : stand_in;
}

static const char *explain_emptiness(const struct tree *tree, const struct frame *frame) {
    if (!tree->shown.reply || tree->shown.is_loading)
        return "Loading…";
    if (tree->shown.reply->error)
        return tree->shown.reply->error;
    return frame->draw_count ? "No draw matches; Enter tries other frames"
                             : "No draws, clears, blits or dispatches";
}

void tree_draw(struct tree *tree, struct inspector *inspector, struct rect area) {
    const struct frame *frame = inspector_frame(inspector);
    if (outline_keep(&tree->shown, ask_for_tree(tree, inspector), inspector->place))
        lay_out(tree);
    struct tree_view view = {inspector, current_list(tree),
                             tree->shown.is_loading ? NULL : frame_times(frame),
                             tree->shown.place.frame, tree->shown.is_loading};
    struct phrase count = phrase_count(frame->draw_count, "draw");
    if (view.list && !view.is_stale && view.list->draw_count != frame->draw_count)
        count = phrase_format("%d of %s", view.list->draw_count, count.text);
    struct contents contents = {.count = count.text, .problem = explain_emptiness(tree, frame)};
    if (tree->line_count) {
        contents.height = top_of(tree, tree->line_count);
        contents.selection = top_of(tree, find_line(tree, draw_of, inspector->place.draw));
    }
    outline_begin(&tree->outline, inspector, area, contents);
    ui_set_opacity(view.is_stale ? STALE_OPACITY : 1);
    for (int i = find_line(tree, top_of, tree->outline.scroller.offset - tree->outline.top);
         view.list && i < tree->line_count; i++) {
        const struct draw_row *row = &view.list->rows[tree->lines[i].row];
        struct rect line;
        struct touch touch;
        if (!scroller_row(&tree->outline.scroller, tree->outline.top + top_of(tree, i),
                          (float)(top_of(tree, i + 1) - top_of(tree, i)), &line, &touch))
            break;
        if (row->kind == ROW_DRAW) {
            tree_draw_row(&view, row, line, touch);
        } else if (tree_draw_heading(&view, row, tree->lines[i].is_folded, line, touch)) {
            toggle_fold(tree, row);
            /* Folding moves the selected row, which is no reason to scroll to it. */
            tree->outline.selection =
                tree->outline.top + top_of(tree, find_line(tree, draw_of, inspector->place.draw));
            break;
        }
    }
    ui_set_opacity(1);
    scroller_end();
}

void tree_finish(struct tree *tree) {
    reply_release(tree->shown.reply);
    free(tree->lines);
    json_decref(tree->folds);
}
