/* "buffers" and "buffer_table": a buffer's contents as typed columns. */
#include "core/gl/draw_input.h"
#include "replay/analysis/mesh/layout.h"
#include "replay/analysis/mesh/mesh.h"
#include "replay/player/names.h"
#include "replay/query/describe.h"
#include "replay/query/unsaved.h"

/* The player must be at the request's place. */
static void list_layouts(struct workspace *workspace, struct bytes *layouts) {
    bool has_call = query_has(workspace, "draw") || query_has(workspace, "call");
    buffer_layouts_of_call(workspace->player,
                           has_call ? player_position(workspace->player) - 1 : NO_CALL, layouts);
}

json_t *query_buffers(struct workspace *workspace) {
    json_t *answer = query_resources(workspace), *buffer;
    struct bytes layouts = {0};
    size_t index;
    if (!answer)
        return NULL;
    json_object_del(answer, "textures");
    json_object_del(answer, "renderbuffers");
    list_layouts(workspace, &layouts);
    json_array_foreach(json_object_get(answer, "buffers"), index, buffer) {
        uint64_t name =
            names_find(workspace->player, OBJECT_BUFFER, (uint64_t)field_integer(buffer, "name"));
        json_t *list = json_array();
        EACH_OF (struct buffer_layout, layout, layouts) {
            if (layout->buffer == name)
                json_array_append_new(list, layout_describe(layout));
        }
        json_object_set_new(buffer, "layouts", list);
    }
    buffer_layouts_finish(&layouts);
    return answer;
}

static bool add_chosen_table(struct workspace *workspace, GLuint buffer, struct bytes *layouts,
                             json_t *answer) {
    const char *text = query_text(workspace, "layout");
    bool wants_draw = text && strcasecmp(text, "draw") == 0, is_moved = layout_is_moved(workspace);
    int64_t held = buffer_size(buffer);
    held = held < 0 ? 0 : held;
    json_object_update_new(answer, describe_object(workspace->player, OBJECT_BUFFER, buffer));
    json_object_set_new(answer, "bytes", json_integer(held));
    EACH_OF (struct buffer_layout, layout, *layouts) {
        if (layout->buffer != buffer ||
            (text ? !wants_draw && strcmp(text, layout->name) != 0 : is_moved))
            continue;
        if (is_moved)
            return query_fail(workspace, "the draw's layout has its own offset, size and stride. "
                                         "Choose rows with first and count, or type a layout.");
        layout->end = layout->end < held ? layout->end : held;
        return layout_add_table(workspace, layout, answer);
    }
    if (wants_draw)
        return query_fail(
            workspace,
            "that buffer has no layout there. Name a draw that uses it, or type a layout.");
    return layout_add_typed_table(workspace, (struct buffer_layout){.buffer = buffer, .end = held},
                                  text, answer);
}

json_t *query_buffer_table(struct workspace *workspace) {
    json_t *answer = query_seek(workspace);
    struct bytes layouts = {0};
    GLuint buffer;
    bool is_fine = answer && query_object(workspace, "buffer", OBJECT_BUFFER, &buffer);
    if (is_fine) {
        list_layouts(workspace, &layouts);
        is_fine = add_chosen_table(workspace, buffer, &layouts, answer);
    }
    buffer_layouts_finish(&layouts);
    if (is_fine) {
        query_note_unsaved_bytes(workspace, answer, buffer, 0, field_integer(answer, "bytes"));
        return answer;
    }
    json_decref(answer);
    return NULL;
}
