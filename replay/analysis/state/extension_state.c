/* State that is no row of the state table: each window rectangle, and the render condition. */
#include "core/gl/state_table.h"
#include "replay/analysis/state/state.h"
#include "replay/query/describe.h"

static void add_entry(const struct origin_view *view, json_t *list, const char *group, json_t *name,
                      json_t *value, uint32_t setter) {
    json_array_append_new(list, json_pack("{s:s,s:s,s:o,s:o,s:b,s:o}", "stage", STAGE_RASTERIZER,
                                          "group", group, "name", name, "value", value, "initial",
                                          false, "set_by", state_describe_setter(view, setter)));
}

void state_add_boxes(const struct origin_view *view, const struct state_row *row,
                     const struct state_value *value, json_t *list) {
    for (int i = 0; state_row_has_boxes(row) && i < value->call.args[1].i; i++) {
        const GLint *box = value->boxes[i];
        add_entry(view, list, row->group, json_sprintf("GL_WINDOW_RECTANGLE_EXT[%d]", i),
                  json_pack("[iiii]", box[0], box[1], box[2], box[3]),
                  state_row_setter(view, row, 0));
    }
}

static bool has_conditions(const struct capture *capture) {
    for (size_t i = 0; i < ARRAY_COUNT(struct signature, capture->signatures); i++) {
        const struct call_info *info = ARRAY_OF(struct signature, capture->signatures)[i].info;
        if (info && info->canonical == CALL_glBeginConditionalRenderNV)
            return true;
    }
    return false;
}

/* Replay opens no condition, so only the calls can tell. 0 if none is open. */
static uint32_t condition_opener(const struct origin_view *view) {
    for (uint32_t index = has_conditions(view->capture) ? view->call : 0; index; index--) {
        const struct stored_call *stored = capture_call(view->capture, index);
        const struct call_info *info = capture_signature(view->capture, index)->info;
        enum call_id id = info ? info->canonical : CALL_COUNT;
        bool counts = stored->context == view->context && !stored->error;
        if (id == CALL_jgfxRange || (counts && id == CALL_glEndConditionalRenderNV))
            break;
        if (counts && id == CALL_glBeginConditionalRenderNV)
            return index;
    }
    return 0;
}

void state_add_condition(const struct origin_view *view, json_t *list) {
    struct decoded_call decoded = {0};
    uint32_t opener = condition_opener(view);
    if (opener && capture_decode(view->capture, opener, 0, &decoded))
        add_entry(view, list, "Rasterizer", json_string("Render condition"),
                  json_pack("[Io]", (json_int_t)(GLuint)decoded.call.args[0].u,
                            describe_enum((GLenum)decoded.call.args[1].u)),
                  opener);
    decoded_call_finish(&decoded);
}
