#include "inspector/panels/data.h"
#include "inspector/model/image.h"
#include "inspector/panels/layout_field.h"
#include "inspector/panels/source_view.h"
#include "inspector/panels/value_table.h"
#include <stdlib.h>

#define MAX_LISTED 256

struct data {
    long long call; /* that `piece` and `layer` were chosen for */
    int piece, layer;
    bool shows_bytes; /* in place of a picture or a text */
    struct layout_field layout;
    struct value_table table;
    struct viewer viewer;
    struct source_search search;
};

static bool digest_text(struct reply *reply) {
    reply->data = json_stringn_nocheck(reply->payload ? (const char *)reply->payload : "",
                                       reply->payload_size);
    reply->cost += reply->payload_size;
    return reply->data;
}

static void destroy_text(void *text) {
    json_decref(text);
}

static const struct digest text_digest = {digest_text, destroy_text};

static void follow_call(struct data *data, long long call) {
    if (call == data->call)
        return;
    data->call = call;
    data->piece = data->layer = 0;
    data->layout = (struct layout_field){0};
    viewer_fit(&data->viewer);
}

void data_open(struct desk *desk, int piece) {
    struct data *data = desk->panels[PANEL_data]->state;
    follow_call(data, inspector_selected_call(desk->inspector));
    data->piece = piece;
    panel_raise(desk->panels[PANEL_data]);
}

/* On the lane for slow questions, since finding a layout can replay the rest of the frame. */
static struct request request_for(const struct inspector *inspector, const char *query,
                                  const struct digest *digest) {
    struct request request = inspector_request_at(inspector, query, inspector->place, digest);
    request.lane = LANE_EXPLAINING;
    request.activity = "Reading the call's data";
    return request;
}

static struct request piece_request(const struct panel *panel, const char *query,
                                    const struct digest *digest) {
    const struct data *data = panel->state;
    struct request request = request_for(panel->inspector, query, digest);
    request_add(&request, "{s:i}", "piece", data->piece);
    return request;
}

static struct phrase describe_piece(const json_t *piece) {
    struct phrase text = phrase_format("%s, %s", field_or_empty(piece, "name"),
                                       phrase_count(field_integer(piece, "bytes"), "byte").text);
    if (field_integer(piece, "from_buffer"))
        phrase_append(&text, " from buffer %lld", field_integer(piece, "from_buffer"));
    if (field_integer(piece, "buffer"))
        phrase_append(&text, " to buffer %lld at %lld", field_integer(piece, "buffer"),
                      field_integer(piece, "buffer_offset"));
    if (field_integer(piece, "texture"))
        phrase_append(&text, " to texture %lld", field_integer(piece, "texture"));
    return text;
}

/* A menu holds the pieces around the chosen one, so each can be reached however many there are. */
static void draw_piece_choice(struct data *data, const json_t *pieces, struct rect line) {
    int total = (int)json_array_size(pieces),
        first = data->piece > MAX_LISTED / 2 ? data->piece - MAX_LISTED / 2 : 0,
        count = total - first < MAX_LISTED ? total - first : MAX_LISTED,
        chosen = data->piece - first;
    struct phrase *texts = calloc((size_t)count, sizeof *texts);
    const char *names[MAX_LISTED] = {""};
    if (!texts)
        return;
    for (int i = 0; i < count; i++) {
        texts[i] = describe_piece(json_array_get(pieces, (size_t)first + (size_t)i));
        names[i] = texts[i].text;
    }
    if (total == 1) {
        widget_label_or_tip(line, FONT_SMALL, COLOR_TEXT, names[0]);
    } else if (widget_choice(cut_left(&line, choice_width(names[chosen])), "piece", names, count,
                             &chosen, false)) {
        data->piece = first + chosen;
        data->layout = (struct layout_field){0};
    }
    free(texts);
}

static void draw_table(struct panel *panel) {
    struct data *data = panel->state;
    struct rect area = panel->body, line = rect_inset(cut_top(&area, 26), PADDING, 2);
    struct request request = piece_request(panel, "data_table", NULL);
    request_add(&request, "{s:s*}", "layout", *data->layout.entered ? data->layout.entered : NULL);
    const json_t *answer = value_table_draw_bytes(&data->table, panel->inspector, &request, area);
    if (json_object_get(answer, "layout_draw"))
        widget_label_right(&line, FONT_SMALL, COLOR_MUTED,
                           phrase_format("As %s in draw %lld",
                                         field_or_empty(json_object_get(answer, "layout"), "name"),
                                         field_integer(answer, "layout_draw"))
                               .text);
    layout_field_draw(&data->layout, line);
}

static void draw_picture(struct panel *panel, struct rect *tools) {
    struct inspector *inspector = panel->inspector;
    struct data *data = panel->state;
    struct rect area = panel->body,
                footer = rect_inset(cut_bottom(&area, ROW_HEIGHT + 4), PADDING, 0);
    struct request request = piece_request(panel, "data_image", &image_digest);
    request_add(&request, "{s:i}", "layer", data->layer);
    if (widget_button_right(tools, "flip", "Flip", inspector->flips_textures))
        inspector->flips_textures = !inspector->flips_textures;
    ui_fill(area, COLOR_WELL, 0);
    const struct reply *reply = panel_ask(inspector, &request, area);
    if (!reply || !image_view(reply->data, &data->viewer, area, inspector->flips_textures))
        return;
    widget_stepper(&footer, "layer", "Layer", &data->layer, 0,
                   (int)field_integer(reply->result, "layers") - 1);
    if (!image_draw_readout(reply->data, &data->viewer, footer))
        widget_label(footer, FONT_SMALL, COLOR_MUTED, phrase_image(reply->result).text);
}

static void draw_text(struct panel *panel) {
    struct data *data = panel->state;
    struct request request = piece_request(panel, "data", &text_digest);
    const struct reply *reply = panel_ask(panel->inspector, &request, panel->body);
    if (reply)
        source_view_draw(&(struct source_view){reply->data, .search = &data->search}, panel->body);
}

static void draw_piece(struct panel *panel, const json_t *pieces) {
    struct data *data = panel->state;
    const json_t *piece = json_array_get(pieces, (size_t)data->piece);
    struct rect tools = panel_toolbar(panel);
    bool is_text = field_is(piece, "kind", "text"),
         is_picture = field_is(piece, "kind", "pixels") || field_is(piece, "kind", "blocks");
    if (is_picture && widget_button_right(&tools, "bytes", "Bytes", data->shows_bytes))
        data->shows_bytes = !data->shows_bytes;
    if (is_text)
        draw_text(panel);
    else if (is_picture && !data->shows_bytes)
        draw_picture(panel, &tools);
    else
        draw_table(panel);
    draw_piece_choice(data, pieces, tools);
}

static void draw(struct panel *panel) {
    struct inspector *inspector = panel->inspector;
    struct data *data = panel->state;
    panel_draw_selection(panel);
    if (inspector->place.draw == NO_DRAW && inspector->call == NO_CALL) {
        widget_message(panel->body, COLOR_FAINT, "Select a call to see its data.");
        return;
    }
    struct request request = request_for(inspector, "data", NULL);
    request_add(&request, "{s:i}", "size", 0);
    const json_t *answer = reply_result(panel_ask(inspector, &request, panel->body)),
                 *pieces = json_object_get(answer, "data");
    if (!answer)
        return;
    follow_call(data, field_integer(answer, "call"));
    if ((size_t)data->piece < json_array_size(pieces))
        draw_piece(panel, pieces);
    else
        widget_message(panel->body, COLOR_FAINT,
                       phrase_format("This %s carries no data besides its arguments. C lists all "
                                     "calls, with the uploads among them.",
                                     field_or_empty(answer, "name"))
                           .text);
}

static void search(struct panel *panel, int key) {
    struct data *data = panel->state;
    source_search_take_key(&data->search, key);
}

static void finish(void *state) {
    struct data *data = state;
    value_table_finish(&data->table);
}

const struct panel_type data_panel = {
    "Data",           DOCK_MAIN,       KEY_SHIFT | 'v', draw, sizeof(struct data),
    .finish = finish, .search = search};
