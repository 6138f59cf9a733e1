/* jgfx draws. */
#include "replay/cli/command.h"
#include "replay/analysis/usage/tree.h"

static void print_text(const json_t *tree, const char *before, int32_t index, const char *after) {
    if (index < 0)
        return;
    fputs(before, stdout);
    show_value(json_array_get(json_object_get(tree, "texts"), (size_t)index));
    fputs(after, stdout);
}

static void print_row(const json_t *tree, const struct tree_row *row) {
    if (row->kind != TREE_DRAW) {
        printf("%*s", 8 + 2 * row->depth, "");
        print_text(tree, "", row->name, row->pass < 0 ? "" : "  ");
        if (row->pass >= 0)
            printf("[pass %d: ", row->pass);
        print_text(tree, "", row->target, "]");
        putchar('\n');
        return;
    }
    printf("%6d  %*s", row->draw, 2 * row->depth, "");
    print_text(tree, "", row->name, "");
    print_text(tree, " \"", row->label, "\"");
    if (row->vertices >= 0)
        printf("  %d %s", row->vertices, row->vertices == 1 ? "vertex" : "vertices");
    if (row->vertices >= 0 && row->instances != 1)
        printf(" x %d", row->instances);
    print_text(tree, "  with ", row->program, "");
    print_text(tree, "  from ", row->texture, "");
    print_text(tree, "  <- ", row->error, "");
    putchar('\n');
}

static bool print_tree(struct workspace *workspace, json_t *request, const struct frame *frame) {
    json_t *tree = command_ask(workspace, "tree", request);
    if (!tree)
        return false;
    show(tree, field_text(request, "search") ? "frame {frame}: {draws} of " : "frame {frame}: ");
    printf("%u draw%s\n", frame->draw_count, frame->draw_count == 1 ? "" : "s");
    for (size_t i = 0; i < ARRAY_COUNT(struct tree_row, workspace->payload); i++)
        print_row(tree, &ARRAY_OF(struct tree_row, workspace->payload)[i]);
    json_decref(tree);
    return true;
}

/* A page at a time, so that memory does not grow with the draws. */
static bool print_json(struct workspace *workspace, json_t *request, json_t *passes,
                       size_t *count) {
    json_object_del(request, "first");
    for (json_t *page, *item; (page = command_ask(workspace, "survey", request));) {
        FOR_EACH (item, page, "draws") {
            fputs((*count)++ ? ",\n" : "{\"draws\": [\n", stdout);
            show_json(item, 0);
        }
        FOR_EACH (item, page, "passes") {
            if (!json_equal(item, json_array_get(passes, json_array_size(passes) - 1)))
                json_array_append(passes, item);
        }
        bool is_last = !json_is_integer(json_object_get(page, "next")) || ferror(stdout);
        json_object_set(request, "first", json_object_get(page, "next"));
        json_decref(page);
        if (is_last)
            return true;
    }
    return false;
}

static enum exit_code run_draws(struct workspace *workspace, json_t *request) {
    json_t *place = command_ask(workspace, "locate", request);
    if (!place)
        return EXIT_TROUBLE;
    const struct frame *frame =
        capture_find_frame(workspace->capture, field_integer(place, "frame"));
    size_t frames = json_object_get(request, "frame")
                        ? 1
                        : ARRAY_COUNT(struct frame, workspace->capture->frames),
           count = 0;
    json_t *passes = json_array();
    bool is_json = field_is_true(request, "json"), is_fine = true;
    for (; is_fine && frames--; frame++) {
        json_object_set_new(request, "frame", json_integer(frame->number));
        is_fine = is_json ? print_json(workspace, request, passes, &count)
                          : print_tree(workspace, request, frame);
    }
    json_t *end = json_pack("{s:o}", "notices", query_notices(workspace));
    if (is_fine && is_json) {
        fputs(count ? "\n], \"passes\": " : "{\"draws\": [], \"passes\": ", stdout);
        show_json(passes, 0);
        fputs(", \"notices\": ", stdout);
        show_json(json_object_get(end, "notices"), 0);
        puts("}");
    } else if (is_fine) {
        show_notices(end);
    }
    json_decref(end);
    json_decref(passes);
    json_decref(place);
    return is_fine ? EXIT_FINE : EXIT_TROUBLE;
}

const struct command draws_command = {
    "draws",
    "Shows debug groups, render passes and draws as a tree.",
    "jgfx draws gl_app-100-102.jgfx --frame 100 --search shadow",
    (const struct option_row[]){ONLY_FRAME_OPTION, SEARCH_OPTION, ON_OPTION, JSON_OPTION, {0}},
    run_draws,
};
