/* jgfx resources. */
#include "core/base/message.h"
#include "replay/cli/command.h"
#include <string.h>
#include <strings.h>

static void print_item(const json_t *item) {
    if (json_object_get(item, "bytes"))
        printf("%11lld", (long long)field_integer(item, "bytes"));
    else
        printf("%11s", "");
    printf(" %6lld %6lld  ", (long long)field_integer(item, "reads"),
           (long long)field_integer(item, "writes"));
    show_named(field_text(item, "kind"), item);
    show(item, field_integer(item, "width") ? "  {width}x{height}" : "");
    show(item, field_integer(item, "layers") > 1 ? "x{layers}" : "");
    show(item, field_integer(item, "width") ? " {format}" : "");
    show(item, field_integer(item, "levels") > 1 ? ", {levels} levels" : "");
    show(item, field_integer(item, "samples") > 1 ? ", {samples} samples" : "");
    show(item, field_text(item, "usage") ? "  {usage}" : "");
    show(item, json_object_get(item, "stages") ? "  {stages}" : "");
    show(item, field_text(item, "origin") ? ", from {origin}" : "");
    show(item, field_text(item, "fourcc") ? " {fourcc}" : "");
    puts(field_is_true(item, "deleted") ? ", deleted in this frame" : "");
}

static void print_inventory(json_t *answer) {
    const json_t *item;
    const char *kind, *separator = "";
    json_t *totals = json_object_get(answer, "totals");
    json_int_t bytes = 0;
    show(answer, "frame {frame}\n");
    printf("%11s %6s %6s\n", "bytes", "reads", "writes");
    FOR_EACH (item, answer, "resources")
        print_item(item);
    json_object_foreach(totals, kind, item) bytes += field_integer(item, "bytes");
    printf("%11lld in all: ", (long long)bytes);
    json_object_foreach(totals, kind, item) {
        printf("%s%lld %s%s", separator, (long long)field_integer(item, "count"), kind,
               field_integer(item, "count") == 1 ? "" : "s");
        show(item, field_integer(item, "bytes") ? " ({bytes})" : "");
        separator = ", ";
    }
    putchar('\n');
}

static void print_uses(json_t *answer) {
    const json_t *object = json_object_get(answer, "object"), *use;
    show_named(field_text(object, "kind"), object);
    show(answer, field_integer(answer, "total") ? "\n" : " is not used in frame {frame}\n");
    FOR_EACH (use, answer, "uses") {
        printf("  %-6s ", !field_is_true(use, "writes") ? "read"
                          : field_is_true(use, "reads") ? "both"
                                                        : "write");
        show_located(use);
    }
    if (json_is_integer(json_object_get(answer, "next")))
        show(answer, "  of {total}; --first {next} gives the next ones\n");
}

static const char *order;

static int compare_items(const void *a, const void *b) {
    const json_t *left = *(json_t *const *)a, *right = *(json_t *const *)b;
    int by_kind = strcmp(field_text(right, "kind"), field_text(left, "kind"));
    json_int_t difference =
        strcmp(order, "name") == 0 ? 0 : field_integer(right, order) - field_integer(left, order);
    if (!difference)
        difference = by_kind ? by_kind : field_integer(left, "name") - field_integer(right, "name");
    if (!difference)
        difference = field_integer(left, "resource") - field_integer(right, "resource");
    return (difference > 0) - (difference < 0);
}

static void sort_items(json_t *answer) {
    struct bytes items = {0};
    json_t *sorted = json_array(), *item;
    FOR_EACH (item, answer, "resources")
        bytes_append(&items, &item, sizeof(json_t *));
    if (items.size)
        qsort(items.data, ARRAY_COUNT(json_t *, items), sizeof(json_t *), compare_items);
    for (size_t i = 0; i < ARRAY_COUNT(json_t *, items); i++)
        json_array_append(sorted, ARRAY_OF(json_t *, items)[i]);
    json_object_set_new(answer, "resources", sorted);
    bytes_finish(&items);
}

static enum exit_code run_resources(struct workspace *workspace, json_t *request) {
    static const char *const orders[] = {"bytes", "name", "reads", "writes"};
    const char *wanted = field_text(request, "sort");
    if (command_names_object(request))
        return command_show(request, command_ask(workspace, "uses", request), print_uses);
    for (size_t i = 0; !order && i < COUNT_OF(orders); i++)
        order = !wanted || strcasecmp(wanted, orders[i]) == 0 ? orders[i] : NULL;
    if (!order) {
        message("--sort takes bytes, name, reads or writes, not '%s'.", wanted);
        return EXIT_TROUBLE;
    }
    json_t *answer = command_ask(workspace, "inventory", request);
    if (answer)
        sort_items(answer);
    return command_show(request, answer, print_inventory);
}

const struct command resources_command = {
    "resources",
    "Lists a frame's objects with their sizes, or what reads and writes one.",
    "jgfx resources gl_app-100-102.jgfx --texture 4",
    (const struct option_row[]){
        FRAME_OPTION,
        {"--sort", "KEY", "sort", "bytes (default), name, reads or writes"},
        OBJECT_OPTIONS("the uses of this"),
        {"--first", "N", "first", "leave out so many uses; 1,000 are listed at a time"},
        ON_OPTION,
        JSON_OPTION,
        {0}},
    run_resources,
};
