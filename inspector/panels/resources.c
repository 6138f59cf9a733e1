/* The frame's textures, renderbuffers, buffers and programs, and the calls that use the chosen one.
 */
#include "inspector/panels/resources.h"

#include <string.h>

#define COUNT_WIDTH 48.0f
#define BYTES_WIDTH 64.0f
/* Below this there is no room for the format. */
#define WIDE 300.0f

static const struct column {
    const char *title, *field;
    float width;
} columns[] = {{"Writes", "writes", COUNT_WIDTH},
               {"Reads", "reads", COUNT_WIDTH},
               {"Size", "bytes", BYTES_WIDTH}};

struct table {
    struct reply *reply;
    const json_t **items; /* sorted */
    int count;
    const char *order; /* a field, largest first; NULL for kind and name */
    long long chosen;  /* tells apart the objects that had the followed one's name */
    struct scroller scroller;
    struct uses uses;
};

static int compare_items(const void *a, const void *b, void *context) {
    const struct table *table = context;
    const json_t *left = *(const json_t *const *)a, *right = *(const json_t *const *)b;
    long long difference =
        table->order ? field_integer(right, table->order) - field_integer(left, table->order) : 0;
    if (!difference)
        difference = strcmp(field_or_empty(right, "kind"), field_or_empty(left, "kind"));
    if (!difference)
        difference = field_integer(left, "name") - field_integer(right, "name");
    if (!difference)
        difference = field_integer(left, "resource") - field_integer(right, "resource");
    return (difference > 0) - (difference < 0);
}

static void sort_by(struct table *table, const char *order) {
    table->order = order;
    if (table->count)
        qsort_r(table->items, (size_t)table->count, sizeof(json_t *), compare_items, table);
}

static void take_inventory(struct table *table, struct reply *reply) {
    const json_t *items = json_object_get(reply_result(reply), "resources");
    reply_replace(&table->reply, reply);
    free(table->items);
    table->items = reply ? calloc(json_array_size(items) + 1, sizeof(json_t *)) : NULL;
    table->count = table->items ? (int)json_array_size(items) : 0;
    for (int i = 0; i < table->count; i++)
        table->items[i] = json_array_get(items, (size_t)i);
    sort_by(table, table->order);
}

static struct phrase describe_bytes(long long bytes) {
    const char *unit = "KMG";
    double size = (double)bytes / 1024;
    for (; size >= 999.5 && unit[1]; unit++)
        size /= 1024;
    return bytes < 1024 ? phrase_format("%lld B", bytes)
                        : phrase_format("%.*f %ciB", size < 99.95, size, *unit);
}

static struct phrase describe_contents(const json_t *item) {
    struct phrase text =
        field_integer(item, "width")        ? phrase_image(item)
        : field_is(item, "kind", "buffer")  ? phrase_format("%s", field_or_empty(item, "usage"))
        : field_is(item, "kind", "program") ? phrase_value(json_object_get(item, "stages"))
                                            : phrase_format("no image");
    if (field_integer(item, "levels") > 1)
        phrase_append(&text, ", %lld levels", field_integer(item, "levels"));
    return field_is_true(item, "deleted") ? phrase_format("deleted; %s", text.text) : text;
}

static const json_t *find_chosen(struct table *table, struct inspector *inspector) {
    const json_t *chosen = NULL;
    for (int i = 0; *inspector->navigation.followed.kind && i < table->count; i++) {
        const json_t *item = table->items[i];
        if (field_integer(item, "name") == inspector->navigation.followed.name &&
            field_is(item, "kind", inspector->navigation.followed.kind) &&
            (!chosen || field_integer(item, "resource") == table->chosen))
            chosen = item;
    }
    return chosen;
}

static void draw_titles(struct table *table, struct rect line) {
    const char *kind;
    const json_t *total;
    long long bytes = 0;
    cut_left(&line, PADDING);
    cut_right(&line, PADDING + GAP);
    for (size_t i = 0; i < COUNT_OF(columns); i++) {
        struct rect cell = cut_right(&line, columns[i].width);
        struct touch touch = ui_touch("sort", (int)i, cell);
        bool is_order = table->order && strcmp(table->order, columns[i].field) == 0;
        if (touch.is_clicked)
            sort_by(table, columns[i].field);
        widget_label_right(&cell, FONT_SMALL,
                           is_order           ? COLOR_ACCENT
                           : touch.is_hovered ? COLOR_TEXT
                                              : COLOR_FAINT,
                           columns[i].title);
    }
    json_object_foreach(json_object_get(table->reply->result, "totals"), kind, total) {
        bytes += field_integer(total, "bytes");
    }
    if (ui_touch("sort", -1, line).is_clicked)
        sort_by(table, NULL);
    widget_label(line, FONT_SMALL, table->order ? COLOR_FAINT : COLOR_ACCENT,
                 phrase_format("%s, %s in all", phrase_count(table->count, "object").text,
                               describe_bytes(bytes).text)
                     .text);
}

static void draw_item(struct table *table, struct inspector *inspector, const json_t *item,
                      bool is_chosen, struct rect line, struct touch touch) {
    struct phrase name = phrase_object(field_or_empty(item, "kind"), item),
                  contents = describe_contents(item);
    if (is_chosen)
        ui_fill(line, COLOR_SELECTION, 4);
    widget_offer_copy(line, phrase_format("%s: %s, %s", name.text, contents.text,
                                          phrase_count(field_integer(item, "bytes"), "byte").text)
                                .text);
    line = rect_inset(line, GAP, 0);
    for (size_t i = 0; i < COUNT_OF(columns); i++) {
        struct rect cell = cut_right(&line, columns[i].width);
        long long value = field_integer(item, columns[i].field);
        if (value)
            widget_label_right(&cell, FONT_SMALL, COLOR_MUTED,
                               columns[i].width == BYTES_WIDTH ? describe_bytes(value).text
                                                               : phrase_format("%lld", value).text);
    }
    bool is_whole = line.width >= WIDE && widget_label(cut_right(&line, line.width * 0.52f),
                                                       FONT_SMALL, COLOR_FAINT, contents.text);
    is_whole &= widget_label(line, FONT_TEXT,
                             field_is_true(item, "deleted") ? COLOR_FAINT : COLOR_TEXT, name.text);
    if (touch.is_hovered && !is_whole && !is_chosen)
        ui_tooltip(phrase_format("%s\n%s", name.text, contents.text).text);
    if (touch.is_clicked) {
        navigation_follow(inspector, is_chosen ? "" : field_or_empty(item, "kind"),
                          field_integer(item, "name"));
        table->chosen = field_integer(item, "resource");
    }
}

static void draw(struct panel *panel) {
    struct inspector *inspector = panel->inspector;
    struct table *table = panel->state;
    struct request request = inspector_frame_request(inspector, "inventory", NULL);
    struct rect area = panel->body, line;
    struct touch touch;
    request.lane = navigation_lane(inspector, LANE_STEPPING);
    request.activity = "Listing the resources";
    struct reply *reply = panel_ask(inspector, &request, area);
    if (!reply)
        return;
    if (reply != table->reply)
        take_inventory(table, reply);
    const json_t *chosen = find_chosen(table, inspector);
    if (chosen)
        uses_draw(&table->uses, inspector, chosen, cut_right(&area, area.width * 0.44f));
    draw_titles(table, cut_top(&area, ROW_HEIGHT));
    /* With a bar or without, the columns stay under their titles. */
    double height = table->count * (double)ROW_HEIGHT;
    cut_right(&area, height > area.height ? 0 : GAP);
    scroller_begin(&table->scroller, "resources", area, height);
    for (int i = scroller_first_row(&table->scroller, 0, ROW_HEIGHT);
         i < table->count &&
         scroller_row(&table->scroller, i * (double)ROW_HEIGHT, ROW_HEIGHT, &line, &touch);
         i++)
        draw_item(table, inspector, table->items[i], table->items[i] == chosen, line, touch);
    scroller_end();
}

static void init(void *state) {
    ((struct table *)state)->order = "bytes";
}

static void finish(void *state) {
    take_inventory(state, NULL);
}

const struct panel_type resources_panel = {
    "Resources", DOCK_BOTTOM, 'r', draw, sizeof(struct table), .init = init, .finish = finish};
