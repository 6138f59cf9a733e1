/* What differs from the previous draw, in the pipeline's order. Where another object is bound, that
 * is the change, and the object's own state is listed only if a call has set it since. */
#include "replay/query/describe.h"
#include "replay/analysis/state/state.h"
#include <string.h>

struct comparison {
    const struct origin_view *view;
    uint32_t previous;
    const json_t *before;
    json_t *state, *changes;
    const char *stage;
};

/* Takes the references. Returns the change, or NULL if the two are the same or one is not known. */
static json_t *compare(const struct comparison *comparison, const char *kind, json_t *name,
                       json_t *old, json_t *new, uint32_t setter) {
    json_t *change = NULL, *call = NULL;
    if (old && new && !json_equal(old, new)) {
        json_t *set_by =
            state_describe_setter(comparison->view, setter > comparison->previous ? setter : 0);
        call = json_is_null(set_by) ? NULL : describe_call(comparison->view->capture, setter);
        change = json_pack("{s:s,s:s,s:O,s:O,s:O,s:o,s:O?}", "stage", comparison->stage, "kind",
                           kind, "name", name, "old", old, "new", new, "set_by", set_by,
                           "set_by_text", json_object_get(call, "text"));
        json_array_append_new(comparison->changes, change);
    }
    json_decref(call);
    json_decref(name);
    json_decref(old);
    json_decref(new);
    return change;
}

static json_t *take(const json_t *object, const char *field) {
    return json_incref(json_object_get(object, field));
}

static bool agree(const json_t *a, const json_t *b, const char *field) {
    return !field || json_equal(json_object_get(a, field), json_object_get(b, field));
}

/* The item of `object[list]` that agrees with `like` in one field or two. Most keep their place. */
static const json_t *find_like(const json_t *object, const char *list, size_t place,
                               const json_t *like, const char *field, const char *second) {
    const json_t *items = json_object_get(object, list);
    for (size_t i = 0, count = json_array_size(items); i < count; i++) {
        const json_t *item = json_array_get(items, (place + i) % count);
        if (agree(item, like, field) && agree(item, like, second))
            return item;
    }
    return NULL;
}

/* Either object may be NULL, for none. */
static void compare_objects(const struct comparison *comparison, json_t *name, const json_t *old,
                            const json_t *new) {
    json_t *change = compare(comparison, "binding", name, json_integer(state_number(old, "name")),
                             json_integer(state_number(new, "name")), state_number(new, "set_by"));
    if (change)
        json_object_update_new(change,
                               json_pack("{s:O?,s:O?}", "old_label", json_object_get(old, "label"),
                                         "new_label", json_object_get(new, "label")));
}

/* A refinement for one draw buffer or viewport is listed only while it differs from the first. */
static const json_t *find_entry(const json_t *state, size_t place, const json_t *like) {
    const json_t *entry = find_like(state, "state", place, like, "name", NULL);
    const char *name = state_text(like, "name");
    if (entry)
        return entry;
    json_t *first = json_pack("{s:s%}", "name", name, strcspn(name, "["));
    entry = find_like(state, "state", 0, first, "name", NULL);
    json_decref(first);
    return entry;
}

static void compare_entries(const struct comparison *comparison) {
    const json_t *entry;
    FOR_EACH (entry, comparison->state, "state") {
        if (strcmp(state_text(entry, "stage"), comparison->stage) == 0)
            compare(comparison, "state", take(entry, "name"),
                    take(find_entry(comparison->before, entry_index, entry), "value"),
                    take(entry, "value"), state_number(entry, "set_by"));
    }
    FOR_EACH (entry, comparison->before, "state") {
        const json_t *now = strchr(state_text(entry, "name"), '[') &&
                                    strcmp(state_text(entry, "stage"), comparison->stage) == 0
                                ? find_entry(comparison->state, entry_index, entry)
                                : NULL;
        if (now && !agree(now, entry, "name"))
            compare(comparison, "state", take(entry, "name"), take(entry, "value"),
                    take(now, "value"), state_number(now, "set_by"));
    }
}

static void compare_attribute(const struct comparison *comparison, GLuint array, bool is_same_array,
                              const json_t *old, const json_t *new) {
    static const struct {
        const char *field, *name;
        enum call_id setter;
    } parts[] = {
        {"values", "GL_CURRENT_VERTEX_ATTRIB", CALL_glVertexAttrib4f},
        {"buffer", "GL_VERTEX_BINDING_BUFFER", CALL_glBindVertexBuffer},
        {"offset", "GL_VERTEX_BINDING_OFFSET", CALL_glBindVertexBuffer},
        {"stride", "GL_VERTEX_BINDING_STRIDE", CALL_glBindVertexBuffer},
        {"size", "GL_VERTEX_ATTRIB_ARRAY_SIZE", CALL_glVertexAttribPointer},
        {"type", "GL_VERTEX_ATTRIB_ARRAY_TYPE", CALL_glVertexAttribPointer},
        {"normalized", "GL_VERTEX_ATTRIB_ARRAY_NORMALIZED", CALL_glVertexAttribPointer},
        {"integer", "GL_VERTEX_ATTRIB_ARRAY_INTEGER", CALL_glVertexAttribPointer},
        {"divisor", "GL_VERTEX_ATTRIB_ARRAY_DIVISOR", CALL_glVertexBindingDivisor},
    };
    GLuint location = state_number(new, "location");
    uint32_t setter =
        state_attribute_setter(comparison->view, array, location, CALL_glEnableVertexAttribArray);
    if (is_same_array || setter > comparison->previous)
        compare(comparison, "state", json_sprintf("GL_VERTEX_ATTRIB_ARRAY_ENABLED[%u]", location),
                json_string(json_object_get(old, "values") ? "GL_FALSE" : "GL_TRUE"),
                json_string(json_object_get(new, "values") ? "GL_FALSE" : "GL_TRUE"), setter);
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        if (agree(old, new, parts[i].field))
            continue;
        setter = state_attribute_setter(comparison->view, array, location, parts[i].setter);
        if (parts[i].setter == CALL_glBindVertexBuffer && setter <= comparison->previous)
            setter = state_number(new, "set_by");
        if (is_same_array || (setter > comparison->previous &&
                              !capture_call(comparison->view->capture, setter)->is_own))
            compare(comparison, "state", json_sprintf("%s[%u]", parts[i].name, location),
                    take(old, parts[i].field), take(new, parts[i].field), setter);
    }
}

static void compare_vertices(const struct comparison *comparison) {
    const json_t *old = json_object_get(comparison->before, "vertices"),
                 *new = json_object_get(comparison->state, "vertices"), *attribute;
    uint32_t setter = state_number(new, "element_buffer_set_by");
    compare_objects(comparison, json_string("GL_VERTEX_ARRAY_BINDING"), old, new);
    if (agree(old, new, "name") || setter > comparison->previous)
        compare(comparison, "binding", json_string("GL_ELEMENT_ARRAY_BUFFER_BINDING"),
                take(old, "element_buffer"), take(new, "element_buffer"), setter);
    FOR_EACH (attribute, new, "attributes") {
        const json_t *earlier =
            find_like(old, "attributes", attribute_index, attribute, "location", NULL);
        if (earlier)
            compare_attribute(comparison, state_number(new, "name"), agree(old, new, "name"),
                              earlier, attribute);
    }
}

static void compare_texture(const struct comparison *comparison, size_t place,
                            const json_t *texture) {
    struct origin_view then = *comparison->view;
    const json_t *same = find_like(comparison->before, "textures", place, texture, "unit", "type"),
                 *parameter;
    GLuint unit = state_number(texture, "unit");
    then.call = comparison->previous;
    /* The previous draw need not have used this unit. */
    json_t *old =
        same ? json_incref((json_t *)same)
             : json_pack("{s:I}", "name", (json_int_t)state_texture_binding(&then, texture).value);
    if (state_number(texture, "set_by") > then.call)
        compare_objects(comparison,
                        strstr(state_text(texture, "type"), "image")
                            ? json_sprintf("GL_IMAGE_BINDING_NAME[%u]", unit)
                            : json_sprintf("GL_TEXTURE_BINDING_%s[%u]",
                                           state_text(texture, "target") + strlen("GL_TEXTURE_"),
                                           unit),
                        old, texture);
    json_decref(old);
    struct origin sampler =
        origin_of_binding(comparison->view, CALL_glBindSampler, 0, unit, OBJECT_SAMPLER);
    compare(
        comparison, "binding", json_sprintf("GL_SAMPLER_BINDING[%u]", unit),
        json_integer(origin_of_binding(&then, CALL_glBindSampler, 0, unit, OBJECT_SAMPLER).value),
        json_integer(sampler.value), sampler.call);
    FOR_EACH (parameter, texture, "parameters") {
        if (state_number(parameter, "set_by") > then.call)
            compare(comparison, "state",
                    json_sprintf("%s[%u]", state_text(parameter, "name"), unit),
                    take(find_like(same, "parameters", parameter_index, parameter, "name", NULL),
                         "value"),
                    take(parameter, "value"), state_number(parameter, "set_by"));
    }
}

static void compare_buffer(const struct comparison *comparison, const json_t *old,
                           const json_t *new) {
    const char *target = state_text(new, "target");
    GLuint index = state_number(new, "index"), setter = state_number(new, "set_by");
    compare_objects(comparison, json_sprintf("%s_BINDING[%u]", target, index), old, new);
    compare(comparison, "state", json_sprintf("%s_START[%u]", target, index), take(old, "offset"),
            take(new, "offset"), setter);
    compare(comparison, "state", json_sprintf("%s_SIZE[%u]", target, index), take(old, "size"),
            take(new, "size"), setter);
}

static void compare_shaders(const struct comparison *comparison) {
    const json_t *old = json_object_get(comparison->before, "programs"),
                 *new = json_object_get(comparison->state, "programs"), *item;
    for (size_t i = 0; i < json_array_size(old) || i < json_array_size(new); i++)
        compare_objects(comparison, json_string("GL_CURRENT_PROGRAM"), json_array_get(old, i),
                        json_array_get(new, i));
    FOR_EACH (item, comparison->state, "textures") {
        /* Two samplers may read one unit. */
        if (find_like(comparison->state, "textures", 0, item, "unit", "type") == item)
            compare_texture(comparison, item_index, item);
    }
    FOR_EACH (item, comparison->state, "buffers") {
        compare_buffer(
            comparison,
            find_like(comparison->before, "buffers", item_index, item, "target", "index"), item);
    }
    FOR_EACH (item, comparison->before, "buffers") {
        if (!find_like(comparison->state, "buffers", item_index, item, "target", "index"))
            compare_objects(comparison,
                            json_sprintf("%s_BINDING[%u]", state_text(item, "target"),
                                         state_number(item, "index")),
                            item, NULL);
    }
}

static void mark_uniform(const struct comparison *comparison, json_t *uniform, json_t *old,
                         uint32_t setter) {
    const json_t *change =
        compare(comparison, "uniform", take(uniform, "name"), old, take(uniform, "values"), setter);
    if (change)
        json_object_update_new(uniform, json_pack("{s:o,s:o}", "old", take(change, "old"), "set_by",
                                                  take(change, "set_by")));
}

static void compare_block(const struct comparison *comparison, const json_t *block) {
    const json_t *old = NULL, *program;
    json_t *member;
    FOR_EACH (program, comparison->before, "programs") {
        old = old ? old : find_like(program, "blocks", 0, block, "name", NULL);
    }
    FOR_EACH (member, block, "members") {
        mark_uniform(comparison, member,
                     take(find_like(old, "members", member_index, member, "name", NULL), "values"),
                     state_number(block, "set_by"));
    }
}

static void compare_uniforms(const struct comparison *comparison) {
    json_t *program, *item;
    FOR_EACH (program, comparison->state, "programs") {
        FOR_EACH (item, program, "uniforms") {
            if (state_number(item, "set_by") > comparison->previous)
                mark_uniform(comparison, item,
                             state_old_uniform(comparison->view, comparison->previous,
                                               state_number(program, "name"), item),
                             state_number(item, "set_by"));
        }
        FOR_EACH (item, program, "blocks") {
            compare_block(comparison, item);
        }
    }
}

static json_t *describe_attached(const json_t *attachment) {
    GLuint level = state_number(attachment, "level"), layer = state_number(attachment, "layer");
    if (!attachment)
        return json_string("GL_NONE");
    return json_sprintf(level || layer ? "%s %u, level %u, layer %u" : "%s %u",
                        state_text(attachment, "object"), state_number(attachment, "name"), level,
                        layer);
}

static json_t *attachment_name(const json_t *attachment) {
    const char *name = state_text(attachment, "attachment");
    return name[0] == 'c'
               ? json_sprintf("GL_COLOR_ATTACHMENT%s", name + strlen("color"))
               : json_string(name[0] == 'd' ? "GL_DEPTH_ATTACHMENT" : "GL_STENCIL_ATTACHMENT");
}

static void compare_framebuffers(const struct comparison *comparison) {
    const json_t *old = json_object_get(comparison->before, "framebuffer"),
                 *new = json_object_get(comparison->state, "framebuffer"), *item;
    compare_objects(comparison, json_string("GL_DRAW_FRAMEBUFFER_BINDING"), old, new);
    if (!agree(old, new, "name"))
        return;
    FOR_EACH (item, new, "attachments") {
        compare(
            comparison, "binding", attachment_name(item),
            describe_attached(find_like(old, "attachments", item_index, item, "attachment", NULL)),
            describe_attached(item), state_number(item, "set_by"));
    }
    FOR_EACH (item, old, "attachments") {
        if (!find_like(new, "attachments", item_index, item, "attachment", NULL))
            compare(comparison, "binding", attachment_name(item), describe_attached(item),
                    describe_attached(NULL), 0);
    }
}

json_t *state_list_changes(const struct origin_view *view, uint32_t previous, const json_t *before,
                           json_t *state) {
    static const struct {
        const char *stage;
        void (*compare)(const struct comparison *comparison);
    } steps[] = {{STAGE_VERTEX_INPUT, compare_vertices}, {STAGE_VERTEX_INPUT, compare_entries},
                 {STAGE_SHADERS, compare_shaders},       {STAGE_SHADERS, compare_uniforms},
                 {STAGE_RASTERIZER, compare_entries},    {STAGE_DEPTH_STENCIL, compare_entries},
                 {STAGE_OUTPUT, compare_framebuffers},   {STAGE_OUTPUT, compare_entries},
                 {STAGE_OTHER, compare_entries}};
    json_t *changes = json_array();
    for (size_t i = 0; i < COUNT_OF(steps); i++)
        steps[i].compare(
            &(struct comparison){view, previous, before, state, changes, steps[i].stage});
    return changes;
}
