/* The context's plain state: the rows of the state table, and the render condition. */
#include "replay/analysis/state/fixed.h"

struct listing {
    const struct origin_view *view;
    struct draw_state *state;
};

static const char *stage_of(const struct state_row *row) {
    static const char *const stages[][2] = {{"Vertices", STAGE_VERTEX_INPUT},
                                            {"Viewport", STAGE_RASTERIZER},
                                            {"Clip distances", STAGE_RASTERIZER},
                                            {"Rasterizer", STAGE_RASTERIZER},
                                            {"Multisample", STAGE_RASTERIZER},
                                            {"Depth", STAGE_DEPTH_STENCIL},
                                            {"Stencil", STAGE_DEPTH_STENCIL},
                                            {"Alpha test", STAGE_DEPTH_STENCIL},
                                            {"Blend", STAGE_OUTPUT},
                                            {"Logic op", STAGE_OUTPUT},
                                            {"Clamping", STAGE_OUTPUT},
                                            {"Clear", STAGE_OUTPUT}};
    for (size_t i = 0; i < COUNT_OF(stages); i++) {
        if (strcmp(stages[i][0], row->group) == 0)
            return stages[i][1];
    }
    return STAGE_OTHER;
}

static uint32_t row_setter(const struct origin_view *view, const struct state_row *row,
                           GLuint index) {
    bool is_face =
        row->selector == GL_FRONT || row->selector == GL_BACK || row->selector == GL_FRONT_AND_BACK;
    uint32_t setter = origin_of_index(view, row->setter, is_face ? 0 : row->selector,
                                      is_face ? row->selector == GL_BACK : index);
    return fixed_unless_row_popped(view, setter, row);
}

/* `index` is negative for a name without one. */
static void add_entry(const struct listing *listing, struct state_entry entry, GLenum pname,
                      int index) {
    entry.name = index < 0
                     ? enum_name(NULL, pname)
                     : texts_keep(&listing->state->texts, "%s[%d]", enum_name(NULL, pname), index);
    bytes_append(&listing->state->entries, &entry, sizeof entry);
}

static struct atom atom_at(const struct state_row *row, const struct state_value *value,
                           int which) {
    const struct arg_info *arg = state_value_arg(value, which);
    union value number = value->call.args[value->first + which];
    if ((arg->type != VALUE_UINT && arg->type != VALUE_BITS) ||
        row->setter == CALL_glPrimitiveRestartIndex)
        return atom_of_argument(arg, number);
    bool is_wide = row->index_limit || row->setter == CALL_glLineStipple;
    return (struct atom){FORM_MASK, .value.u = number.u & (is_wide ? ~0u : 0xffu)};
}

static void add_row(const struct state_row *row, GLuint index, struct state_value *value,
                    void *data) {
    const struct listing *listing = data;
    if (state_repeats_first_buffer(row, value))
        return;
    struct state_entry entry = {
        .stage = stage_of(row),
        .group = row->group,
        .row = row,
        .is_initial = value->is_initial,
        .set_by = state_programs_call(listing->view, row_setter(listing->view, row, index))};
    int shown_index = row->index_limit                                                ? (int)index
                      : row->pnames[0] == GL_POLYGON_MODE && row->selector == GL_BACK ? 1
                                                                                      : -1;
    bool is_vector = value->count > 1 && !row->pnames[1];
    if (!value->count)
        entry.value = datum_of(VALUE_BOOL, value->call.info->id == row->setter);
    /* The clamp's call repeats the factor and the units. */
    for (int i = row->setter == CALL_glPolygonOffsetClampEXT ? 2 : 0; i < value->count; i++) {
        if (is_vector) {
            datum_append(&entry.value, atom_at(row, value, i));
            continue;
        }
        entry.value = datum_of_atom(atom_at(row, value, i));
        entry.is_initial = state_value_is_initial(row, value, i);
        add_entry(listing, entry, row->pnames[i], shown_index);
    }
    if (is_vector || !value->count)
        add_entry(listing, entry, row->pnames[0], shown_index);
    for (int i = 0; state_row_has_boxes(row) && i < value->call.args[1].i; i++) {
        entry.value = datum_of_components(VALUE_INT, (const uint32_t *)value->boxes[i], 4);
        entry.is_initial = false;
        add_entry(listing, entry, GL_WINDOW_RECTANGLE_EXT, i);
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

void state_read_entries(const struct origin_view *view, struct draw_state *state) {
    struct decoded_call decoded = {0};
    uint32_t opener = condition_opener(view);
    state_visit(add_row, &(struct listing){view, state});
    fixed_read_entries(view, state);
    if (opener && capture_decode(view->capture, opener, 0, &decoded)) {
        struct state_entry entry = {"Render condition", STAGE_RASTERIZER, "Rasterizer",
                                    .set_by = state_programs_call(view, opener)};
        datum_append(&entry.value, atom_of_component(VALUE_UINT, (GLuint)decoded.call.args[0].u));
        datum_append(&entry.value, (struct atom){VALUE_ENUM, .value = decoded.call.args[1]});
        bytes_append(&state->entries, &entry, sizeof entry);
    }
    decoded_call_finish(&decoded);
}
