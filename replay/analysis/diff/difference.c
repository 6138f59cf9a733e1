#include "replay/analysis/diff/difference.h"
#include "core/base/text.h"
#include "replay/query/describe.h"

static void add_value(json_t *entry, struct bytes *message, const struct difference *difference,
                      int side) {
    json_t *value = datum_describe(&difference->values[side]);
    if (value)
        describe_append(message, json_array_size(value) == 1 ? json_array_get(value, 0) : value);
    text_append(message, "%s in %s", value ? "" : "none", side == SIDE_A ? "A, " : "B");
    json_object_set_new(entry, side_field(side), value ? value : json_null());
}

static void add_lines(json_t *entry, struct bytes *message, const struct difference *difference) {
    const int *counts = difference->lone_lines;
    json_t *lines = json_array();
    EACH_OF (const struct listed_line, line, difference->lines)
        json_array_append_new(lines,
                              json_pack("{s:s,s:i,s:o}", "side", side_field(line->side), "line",
                                        line->number, "text", describe_text(line->text)));
    json_object_set_new(entry, "lines", lines);
    text_append(message, "%d line%s only in A, %d only in B", counts[SIDE_A],
                counts[SIDE_A] == 1 ? "" : "s", counts[SIDE_B]);
}

static void add_what_differs(json_t *entry, struct bytes *message,
                             const struct difference *difference) {
    const struct comparison *pixels = &difference->pixels;
    bool has_values =
        datum_exists(&difference->values[SIDE_A]) || datum_exists(&difference->values[SIDE_B]);
    if (pixels->over_tolerance) {
        json_object_del(compare_describe(entry, pixels), "verdict");
        text_append(message, "%zu of %zu pixels differ, by up to %d of 255", pixels->over_tolerance,
                    pixels->pixels, pixels->largest);
    } else if (difference->differing_elements) {
        json_object_update_new(
            entry, json_pack("{s:I,s:I,s:I}", "elements", (json_int_t)difference->elements,
                             "differing_elements", (json_int_t)difference->differing_elements,
                             "first_element", (json_int_t)difference->first_element));
        text_append(message, "%zu of %zu %s differ, the first at %lld%s",
                    difference->differing_elements, difference->elements,
                    has_values ? "elements" : "bytes", (long long)difference->first_element,
                    has_values ? ": " : "");
    } else if (difference->lines.size) {
        add_lines(entry, message, difference);
    }
    for (int side = 0; has_values && side < SIDE_COUNT; side++)
        add_value(entry, message, difference, side);
}

static void add_place(json_t *entry, struct bytes *message, const struct difference *difference) {
    json_object_update_new(entry, json_pack("{s:i,s:i,s:i}", "level", difference->level, "layer",
                                            difference->layer, "sample", difference->sample));
    if (difference->level || difference->layer)
        text_append(message, " (level %d, layer %d)", difference->level, difference->layer);
    if (difference->sample)
        text_append(message, " (sample %d)", difference->sample);
    if (difference->is_input && difference_is_of(difference, "target"))
        text_append(message, ", before the draw");
}

static json_t *describe_calls(const struct diff *diff, const uint32_t calls[SIDE_COUNT]) {
    return json_pack("{s:o,s:o}", "a", side_describe_call(&diff->sides[SIDE_A], calls[SIDE_A]), "b",
                     side_describe_call(&diff->sides[SIDE_B], calls[SIDE_B]));
}

static json_t *describe_resources(const struct diff *diff, const uint32_t resources[SIDE_COUNT]) {
    json_t *objects = json_object();
    for (int i = 0; i < SIDE_COUNT; i++)
        json_object_set_new(
            objects, side_field(i),
            resources[i] == NO_RESOURCE
                ? json_null()
                : usage_describe(usage_known(diff->sides[i].workspace), resources[i]));
    return objects;
}

json_t *difference_describe(const struct diff *diff, const struct difference *difference) {
    struct bytes message = {0};
    json_t *entry = difference->kind ? json_pack("{s:s,s:o}", "kind", difference->kind, "name",
                                                 describe_text(difference->name))
                                     : json_object();
    add_what_differs(entry, &message, difference);
    if (difference->kind && difference->is_in_image)
        add_place(entry, &message, difference);
    json_object_set_new(entry, "message", describe_text(text_of(&message)));
    bytes_finish(&message);
    if (difference->has_contents)
        json_object_update_new(
            entry, json_pack("{s:o,s:o}", "object", describe_resources(diff, difference->resources),
                             "written_by", describe_calls(diff, difference->writers)));
    if (difference->is_input)
        json_object_set_new(entry, "set_by", describe_calls(diff, difference->setters));
    return entry;
}

json_t *differences_describe(const struct diff *diff, const struct bytes *list) {
    json_t *entries = json_array();
    EACH_OF (const struct difference, difference, *list)
        json_array_append_new(entries, difference_describe(diff, difference));
    return entries;
}

void differences_finish(struct bytes *list) {
    EACH_OF (struct difference, difference, *list)
        bytes_finish(&difference->lines);
    bytes_finish(list);
}
