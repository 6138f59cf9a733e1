/* The rows of the fixed-function table, and the ARB programs that are switched on. */
#include "core/base/text.h"
#include "core/gl/fixed_name.h"
#include "core/gl/fixed_restore.h"
#include "core/gl/fixed_textures.h"
#include "replay/analysis/state/fixed.h"

static const struct {
    const char *name;
    uint32_t actions;
} stages[] = {
    [FIXED_FOR_VERTICES] = {STAGE_FIXED_VERTICES, CALL_DRAW},
    [FIXED_FOR_FRAGMENTS] = {STAGE_FIXED_FRAGMENTS, CALL_DRAW | CALL_RASTER},
    [FIXED_FOR_STENCIL] = {STAGE_DEPTH_STENCIL, CALL_DRAW},
    [FIXED_FOR_PIXELS] = {STAGE_PIXELS, CALL_RASTER},
    [FIXED_FOR_CLEARS] = {STAGE_OUTPUT, CALL_CLEAR},
    [FIXED_FOR_CALLS] = {STAGE_OTHER, 0},
};

struct listing {
    const struct origin_view *view;
    struct draw_state *state;
    uint32_t flags; /* of the call */
    bool has_program;
    struct state_entry parent; /* the ARB program whose local parameters are being listed */
    struct bytes text;
};

bool fixed_bears_on(const struct fixed_value *value, uint32_t flags) {
    return value->is_in_effect && flags & stages[value->group->stage].actions;
}

static const char *group_of(const struct listing *listing, const struct fixed_value *value) {
    const struct fixed_group *group = value->group;
    if (group->place == FIXED_BY_FACE)
        return value->index ? "Back material" : "Front material";
    bool is_numbered = fixed_place_name(value) && group->place != FIXED_BACK_STENCIL;
    return is_numbered ? texts_keep(&listing->state->texts, "%s %u", group->title, value->index)
                       : group->title;
}

static struct datum datum_of_value(const struct fixed_value *value) {
    const struct fixed_row *row = value->row;
    struct datum list = {0};
    for (int i = 0; i < row->count; i++) {
        /* An enum can share a row with numbers. */
        struct atom atom = {.form = !i && row->setter == CALL_glStencilFunc ? VALUE_ENUM
                                                                            : (int)row->type};
        if (row->type == VALUE_FLOAT)
            atom.value.f = (float)value->numbers[i];
        else
            atom.value.i = (int64_t)value->numbers[i];
        datum_append(&list, atom);
    }
    list.is_list = row->count > 1;
    return list;
}

static void add_local(struct call *call, size_t size, void *data) {
    struct listing *listing = data;
    struct bytes *texts = &listing->state->texts;
    GLenum target = (GLenum)call->args[0].u;
    GLuint index = (GLuint)call->args[1].u;
    struct state_entry entry = {
        texts_keep(texts, "%s.local%u", enum_name(NULL, target), index),
        listing->parent.stage,
        listing->parent.group,
        .value = datum_of_components(VALUE_FLOAT, call->args[2].p, (int)(size / sizeof(GLfloat))),
        .set_by =
            state_programs_call(listing->view, fixed_assembly_setter(listing->view, target, index)),
        .words = texts_keep(texts, "program.local[%u]", index),
        .is_input = listing->parent.is_input,
        .is_in_effect = listing->parent.is_in_effect};
    bytes_append(&listing->state->entries, &entry, sizeof entry);
}

static void add_assembly(struct listing *listing, struct state_entry entry, GLenum target) {
    assembly_read(target, &listing->text);
    entry.source = texts_keep(&listing->state->texts, "%s", text_of(&listing->text));
    entry.set_by =
        later_call(entry.set_by,
                   state_programs_call(listing->view,
                                       fixed_assembly_setter(listing->view, target, EVERY_INDEX)));
    bytes_append(&listing->state->entries, &entry, sizeof entry);
    listing->parent = entry;
    fixed_restore_locals(&(struct fixed_output){add_local, listing, true}, target, INT32_MAX);
}

static void add_value(const struct fixed_value *value, void *data) {
    struct listing *listing = data;
    const struct fixed_row *row = value->row;
    struct bytes *texts = &listing->state->texts;
    bool is_parameter = value->group->place == FIXED_BY_PARAMETER;
    if (is_parameter && value->is_initial)
        return;
    /* A switch that is on in vain is worth seeing. */
    bool is_on = row->setter == CALL_glEnable && value->numbers[0] != 0;
    bool is_reached =
        !(listing->flags & CALL_ACTION) || listing->flags & stages[value->group->stage].actions;
    struct state_entry entry = {
        texts_keep(texts, "%s", fixed_name_of(value).text),
        stages[value->group->stage].name,
        group_of(listing, value),
        .value = datum_of_value(value),
        .is_initial = value->is_initial,
        .set_by = state_programs_call(listing->view, fixed_setter_call(listing->view, value)),
        .words = is_parameter ? texts_keep(texts, "%s[%u]", row->words, value->index) : row->words,
        .is_input = fixed_bears_on(value, listing->flags),
        .is_in_effect = is_reached && (value->is_in_effect || is_on)};
    bytes_resize(&listing->text, 0);
    /* The next draw's changes tell of a matrix in words, whatever this call is. */
    if (entry.is_in_effect || (row->setter == CALL_glLoadMatrixf && !entry.is_initial))
        fixed_explain(value, &listing->text);
    if (listing->text.size)
        entry.meaning = texts_keep(texts, "%s", text_of(&listing->text));
    entry.is_idle = value->group->place && entry.is_initial && !entry.set_by && !entry.meaning &&
                    (!entry.is_in_effect || row->setter == CALL_glEnable || listing->has_program);
    if (row->setter == CALL_glBindProgramARB && gl.IsEnabled(row->target))
        add_assembly(listing, entry, row->target);
    else
        bytes_append(&listing->state->entries, &entry, sizeof entry);
}

void fixed_read_entries(const struct origin_view *view, struct draw_state *state) {
    const struct call_info *info = capture_signature(view->capture, view->call)->info;
    struct listing listing = {view, state, .flags = info ? info->flags : 0,
                              .has_program = gl_integer(GL_CURRENT_PROGRAM)};
    fixed_visit(FIXED_ALL, add_value, &listing);
    state->texts.failed |= listing.text.failed;
    bytes_finish(&listing.text);
}
