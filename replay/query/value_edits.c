#include "replay/query/value_edits.h"
#include "core/base/text.h"
#include "replay/query/describe.h"
#include <stdlib.h>

/* Each is looked at for every draw. */
#define MAX_OVERRIDES 1024

static bool take_number(const json_t *item, const char *field, int64_t *number) {
    const json_t *value = json_object_get(item, field);
    *number = value ? json_integer_value(value) : OVERRIDE_ANY;
    return !value || (json_is_integer(value) && *number >= 0);
}

static bool read_item(struct workspace *workspace, const json_t *item, size_t index,
                      struct override *override) {
    const json_t *value = json_object_get(item, "value");
    if (!*field_or_empty(item, "name") || !value || !take_number(item, "frame", &override->frame) ||
        !take_number(item, "draw", &override->first_draw) ||
        !take_number(item, "last", &override->last_draw) ||
        !take_number(item, "program", &override->program))
        return query_fail(workspace,
                          "item %zu of \"set\" needs a \"name\" and a \"value\". Its \"frame\", "
                          "\"draw\", \"last\" and \"program\" must be whole numbers, 0 or more.",
                          index);
    if (override->last_draw < override->first_draw)
        override->last_draw = override->first_draw;
    override->name = strdup(field_text(item, "name"));
    override->value = json_is_string(value) ? strdup(json_string_value(value))
                                            : json_dumps(value, JSON_ENCODE_ANY);
    return override->name && override->value;
}

bool value_edits_read(struct workspace *workspace, struct bytes *overrides) {
    const json_t *items = json_object_get(workspace->request, "set"), *item;
    if (items && (!json_is_array(items) || json_array_size(items) > MAX_OVERRIDES))
        return query_fail(workspace, "\"set\" must be a list of up to %d items.", MAX_OVERRIDES);
    FOR_EACH (item, workspace->request, "set") {
        struct override *override = bytes_extend(overrides, sizeof *override);
        if (!override)
            return false;
        *override = (struct override){0};
        if (!read_item(workspace, item, item_index, override))
            return false;
    }
    return true;
}

/* A uniform of the same name may have another type in a later program. */
static bool is_settled(const struct override *override) {
    return override->was_applied ||
           (error_is_set(&override->error) && override_is_state(override->name));
}

static void explain_absence(struct override *override, bool has_draws) {
    struct bytes place = {0};
    if (override->first_draw == OVERRIDE_ANY)
        text_append(&place, "draw");
    else
        text_append(&place,
                    override->last_draw > override->first_draw ? "draw from %lld to %lld"
                                                               : "draw %lld",
                    (long long) override->first_draw, (long long) override->last_draw);
    if (override->frame != OVERRIDE_ANY)
        text_append(&place, " of frame %lld", (long long) override->frame);
    if (has_draws)
        error_set(&override->error,
                  "no %s has %s named %s. jgfx state --all lists the names that a draw has.",
                  text_of(&place),
                  override_is_state(override->name) ? "state" : "a uniform in use that is",
                  override->name);
    else
        error_set(&override->error, "there is no %s to set %s in.", text_of(&place),
                  override->name);
    bytes_finish(&place);
}

static json_t *describe_outcome(const struct capture *capture, struct override *override) {
    bool has_draws = false;
    EACH_OF (const struct draw, draw, capture->draws) {
        if (override->was_applied || (has_draws = override_covers(override, capture, draw->call)))
            break;
    }
    if (!override->was_applied && !error_is_set(&override->error))
        explain_absence(override, has_draws);
    return json_pack("{s:o,s:b,s:o}", "name", describe_text(override->name), "applied",
                     override->was_applied, "error",
                     describe_text(override->was_applied ? NULL : override->error.text));
}

json_t *value_edits_try(struct player *player, struct bytes overrides) {
    const struct capture *capture = player_capture(player);
    json_t *outcomes = json_array();
    EACH_OF (const struct draw, draw, capture->draws) {
        bool is_wanted = false;
        EACH_OF (const struct override, override, overrides)
            is_wanted |= !is_settled(override) && override_covers(override, capture, draw->call);
        if (!is_wanted)
            continue;
        player_seek(player, draw->call + 1);
        /* For a draw that is switched off, or that failed. */
        overrides_enter(player, draw->call);
        overrides_leave(player);
    }
    EACH_OF (struct override, override, overrides)
        json_array_append_new(outcomes, describe_outcome(capture, override));
    return outcomes;
}
