/* Overrides the rows of the state table. */
#include "replay/player/overrides/setting.h"

/* Names for all of a row's values at once. They may be given for colour and alpha alike. */
static const struct whole_row {
    const char *name;
    GLenum first;
} whole_rows[] = {{"GL_BLEND_FUNC", GL_BLEND_SRC_RGB},
                  {"GL_BLEND_EQUATION", GL_BLEND_EQUATION_RGB}};

struct sought {
    const char *name;
    size_t length;
    long index;
};

/* Which of a row's values a name stands for. */
struct part {
    const struct state_row *row;
    GLuint index;
    int which; /* or ALL_VALUES */
    bool is_halved;
    struct state_value value;
};

#define ALL_VALUES (-1)

struct gathering {
    struct sought sought;
    struct bytes parts;
};

static struct sought seek(const char *name) {
    struct sought sought = {.name = name};
    sought.length = setting_split_index(name, &sought.index);
    return sought;
}

static bool find_part(const struct state_row *row, struct sought sought, struct part *part) {
    *part = (struct part){row, .which = ALL_VALUES};
    for (size_t i = 0; i < COUNT_OF(whole_rows); i++) {
        part->is_halved = row->pnames[0] == whole_rows[i].first &&
                          setting_is_named(sought.name, sought.length, whole_rows[i].name);
        if (part->is_halved)
            return true;
    }
    for (int i = 0; i < 4 && row->pnames[i]; i++) {
        part->which = row->pnames[1] ? i : ALL_VALUES;
        if (setting_is_named(sought.name, sought.length, enum_name(NULL, row->pnames[i])))
            return true;
    }
    return false;
}

static bool is_back_mode(const struct state_row *row) {
    return row->pnames[0] == GL_POLYGON_MODE && row->selector == GL_BACK;
}

/* A name with no index takes in every draw buffer or viewport, since its setter does. */
static void gather(const struct state_row *row, GLuint index, struct state_value *value,
                   void *data) {
    struct gathering *gathering = data;
    long wanted = gathering->sought.index;
    struct part part;
    if (!find_part(row, gathering->sought, &part) ||
        (wanted >= 0 && (row->index_limit ? wanted != index : wanted != 1 || !is_back_mode(row))))
        return;
    part.index = index;
    part.value = *value;
    bytes_append(&gathering->parts, &part, sizeof part);
}

static void gather_all(struct gathering *gathering) {
    for (const struct state_row *row = state_rows; row < state_rows + state_row_count; row++) {
        struct part part;
        if (!find_part(row, gathering->sought, &part))
            continue;
        /* Only that reads these as they were set, whatever the target and the active face. */
        if (strcmp(row->group, "Stencil") == 0) {
            state_visit(gather, gathering);
            return;
        }
        GLuint count = row->index_limit ? (GLuint)gl_integer(row->index_limit) : 1;
        for (GLuint index = 0; index < count && state_read(row, index, &part.value); index++)
            gather(row, index, &part.value, gathering);
    }
}

static void put_back(const struct undo *undo) {
    setting_invoke(state_value_setter(&undo->state));
}

static bool parse_switch(struct setting *setting, struct part *part) {
    static const enum call_id setters[2][2] = {{CALL_glDisable, CALL_glEnable},
                                               {CALL_glDisablei, CALL_glEnablei}};
    struct words words;
    union value is_on;
    if (!setting_split(setting, 1, 1, &words) ||
        !setting_parse(setting, words.items[0], VALUE_BOOL, NULL, false, &is_on))
        return false;
    part->value.call.info = &call_table[setters[part->row->index_limit != 0][is_on.u]];
    return true;
}

static bool parse_part(struct setting *setting, struct part *part) {
    struct state_value *value = &part->value;
    int count = part->which == ALL_VALUES ? value->count : 1,
        first = part->which == ALL_VALUES ? 0 : part->which;
    struct words words;
    /* These say how much memory the driver reads. */
    if (strcmp(part->row->group, "Pixel store") == 0 || state_row_has_boxes(part->row))
        return error_set(&setting->error, "%s cannot be edited.", setting->override->name);
    if (!value->count)
        return parse_switch(setting, part);
    if (!setting_split(setting, count, part->is_halved ? count / 2 : 1, &words))
        return false;
    for (int i = first; i < first + count; i++) {
        const struct arg_info *arg = state_value_arg(value, i);
        union value *number = &value->call.args[value->first + i];
        if (!setting_parse(setting, words.items[i - first], arg->type, arg->group, false, number))
            return false;
        if (part->row->vector_length)
            value->vector[i] = number->f;
    }
    return true;
}

static void note_names(struct setting *setting, const struct part *part) {
    const struct state_row *row = part->row;
    for (int i = 0; i < 4 && row->pnames[i]; i++) {
        if (part->which == ALL_VALUES || part->which == i)
            setting_note_name(setting, row->index_limit || is_back_mode(row) ? "%s[%u]" : "%s",
                              enum_name(NULL, row->pnames[i]), is_back_mode(row) ? 1 : part->index);
    }
}

bool setting_apply_state(struct setting *setting) {
    struct gathering gathering = {.sought = seek(setting->override->name)};
    gather_all(&gathering);
    struct part *parts = ARRAY_OF(struct part, gathering.parts);
    size_t count = ARRAY_COUNT(struct part, gathering.parts);
    bool is_set = count;
    /* Undoing runs backwards, and a row must come back before those that refine it. */
    for (size_t i = count; is_set && i--;)
        is_set = setting_keep_undo(setting, &(struct undo){put_back, .state = parts[i].value}) &&
                 parse_part(setting, &parts[i]);
    for (size_t i = 0; is_set && i < count; i++)
        setting_invoke(state_value_setter(&parts[i].value));
    is_set = is_set && setting_was_taken(setting);
    for (size_t i = 0; is_set && i < count; i++)
        note_names(setting, &parts[i]);
    bytes_finish(&gathering.parts);
    return is_set;
}
