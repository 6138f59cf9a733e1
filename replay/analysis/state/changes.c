/* What differs from the previous draw, in the pipeline's order. Where another object is bound, that
 * is the change, and the object's own state is listed only if a call has set it since. */
#include "core/gl/fixed_arrays.h"
#include "replay/analysis/state/fixed.h"
#include <stdarg.h>

struct contrast {
    const struct origin_view *view;
    const struct draw_state *before;
    struct draw_state *state;
    json_t *changes;
    const char *stage;
};

static const struct object_facts no_object;

static bool is_recent(const struct contrast *contrast, uint32_t setter) {
    return setter > contrast->before->call;
}

static uint32_t if_recent(const struct contrast *contrast, uint32_t setter) {
    return is_recent(contrast, setter) ? state_programs_call(contrast->view, setter) : 0;
}

/* Returns the change, or NULL if the two are the same or one is not known. */
__attribute__((format(printf, 6, 7))) static json_t *compare(const struct contrast *contrast,
                                                             const char *kind, struct datum old,
                                                             struct datum new, uint32_t setter,
                                                             const char *format, ...) {
    char name[PROGRAM_NAME_MAX];
    if (!datum_exists(&old) || !datum_exists(&new) || datum_equal(&old, &new))
        return NULL;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(name, sizeof name, format, arguments);
    va_end(arguments);
    setter = if_recent(contrast, setter);
    json_t *call = setter ? describe_call(contrast->view->capture, setter) : NULL,
           *change = json_pack("{s:s,s:s,s:o,s:o,s:o,s:o,s:O?}", "stage", contrast->stage, "kind",
                               kind, "name", describe_text(name), "old", datum_describe(&old),
                               "new", datum_describe(&new), "set_by", state_describe_setter(setter),
                               "set_by_text", json_object_get(call, "text"));
    json_decref(call);
    return json_array_append_new(contrast->changes, change) == 0 ? change : NULL;
}

static struct datum number(int64_t value) {
    return datum_of(VALUE_INT, value);
}

static void add_labels(json_t *change, const struct object_facts *old,
                       const struct object_facts *new) {
    if (change)
        json_object_update_new(change, json_pack("{s:o,s:o}", "old_label", describe_label(old),
                                                 "new_label", describe_label(new)));
}

#define COMPARE_OBJECTS(contrast, old, new, setter, ...)                                           \
    add_labels(compare(contrast, "binding", number((old)->name), number((new)->name), setter,      \
                       __VA_ARGS__),                                                               \
               old, new)

/* The item whose name is the first `length` bytes of `name`. Most keep their place. */
static const void *find_named(const struct bytes *list, size_t item_size, size_t place,
                              const char *name, size_t length) {
    for (size_t i = 0, count = list->size / item_size; i < count; i++) {
        const void *item = list->data + (place + i) % count * item_size;
        const char *other = *(const char *const *)item;
        if (strncmp(other, name, length) == 0 && !other[length])
            return item;
    }
    return NULL;
}

/* A refinement for one draw buffer or viewport is listed only while it differs from the first. */
static const struct state_entry *find_entry(const struct draw_state *state, size_t place,
                                            const char *name) {
    const size_t size = sizeof(struct state_entry);
    const struct state_entry *entry = find_named(&state->entries, size, place, name, strlen(name));
    return entry ? entry : find_named(&state->entries, size, 0, name, strcspn(name, "["));
}

static const char *matrix_meaning(const struct state_entry *matrix) {
    return matrix->meaning ? matrix->meaning : "the identity";
}

static void compare_entries(const struct contrast *contrast) {
    size_t place = 0;
    EACH_OF (const struct state_entry, new, contrast->state->entries) {
        const struct state_entry *old = strcmp(new->stage, contrast->stage) == 0
                                            ? find_entry(contrast->before, place, new->name)
                                            : NULL;
        json_t *change =
            old ? compare(contrast, "state", old->value, new->value, new->set_by, "%s", new->name)
                : NULL;
        if (change && new->words &&new->value.count == FIXED_MAX_VALUES)
            json_object_update_new(change,
                                   json_pack("{s:s,s:s}", "old_meaning", matrix_meaning(old),
                                             "new_meaning", matrix_meaning(new)));
        place++;
    }
    EACH_OF (const struct state_entry, old, contrast->before->entries) {
        const struct state_entry *new =
            strchr(old->name, '[') && strcmp(old->stage, contrast->stage) == 0
                ? find_entry(contrast->state, 0, old->name)
                : NULL;
        if (new &&strcmp(new->name, old->name) != 0)
            compare(contrast, "state", old->value, new->value, new->set_by, "%s", old->name);
    }
}

static void compare_attribute(const struct contrast *contrast, bool is_same_array,
                              const struct state_attribute *old,
                              const struct state_attribute *new) {
    GLuint array = contrast->state->vertices.array.name, location = new->location;
    char place[24];
    if (location < ARRAY_POSITION)
        snprintf(place, sizeof place, "%u", location);
    else
        snprintf(place, sizeof place, "%s", fixed_array_name(location));
    uint32_t setter =
        state_attribute_setter(contrast->view, array, location, CALL_glEnableVertexAttribArray);
    if (is_same_array || is_recent(contrast, setter))
        compare(contrast, "state", datum_of(VALUE_BOOL, old->is_enabled),
                datum_of(VALUE_BOOL, new->is_enabled), setter, "GL_VERTEX_ATTRIB_ARRAY_ENABLED[%s]",
                place);
    for (int i = 0; i < PART_COUNT; i++) {
        const struct attribute_part_row *part = &attribute_parts[i];
        if (datum_equal(&old->parts[i], &new->parts[i]))
            continue;
        setter = state_attribute_setter(contrast->view, array, location, part->setter);
        if (part->setter == CALL_glBindVertexBuffer && !is_recent(contrast, setter))
            setter = new->set_by;
        if (is_same_array || if_recent(contrast, setter))
            compare(contrast, "state", old->parts[i], new->parts[i], setter, "%s[%s]",
                    enum_name(NULL, part->pname), place);
    }
}

static void compare_vertices(const struct contrast *contrast) {
    const struct state_vertices *old = &contrast->before->vertices,
                                *new = &contrast->state->vertices;
    bool is_same_array = old->array.name == new->array.name;
    COMPARE_OBJECTS(contrast, &old->array, &new->array, new->set_by, "GL_VERTEX_ARRAY_BINDING");
    if (is_same_array || is_recent(contrast, new->element_buffer_set_by))
        compare(contrast, "binding", number(old->element_buffer), number(new->element_buffer),
                new->element_buffer_set_by, "GL_ELEMENT_ARRAY_BUFFER_BINDING");
    EACH_OF (const struct state_attribute, attribute, new->attributes) {
        EACH_OF (const struct state_attribute, earlier, old->attributes) {
            if (earlier->location == attribute->location) {
                compare_attribute(contrast, is_same_array, earlier, attribute);
                break;
            }
        }
    }
}

static const struct state_texture *find_texture(const struct draw_state *state,
                                                const struct state_texture *like) {
    EACH_OF (const struct state_texture, texture, state->textures) {
        if (texture->unit == like->unit && texture->type == like->type)
            return texture;
    }
    return NULL;
}

static void compare_texture(const struct contrast *contrast, const struct state_texture *new) {
    const struct state_texture *old = find_texture(contrast->before, new);
    struct origin_view then = *contrast->view;
    then.call = contrast->before->call;
    /* The previous draw need not have used this unit. */
    struct object_facts bound =
        old ? old->texture.object
            : (struct object_facts){.name = state_texture_binding(&then, new).value};
    bool is_image = new->type->is_image;
    if (is_recent(contrast, new->set_by))
        COMPARE_OBJECTS(contrast, &bound, &new->texture.object, new->set_by, "GL_%s_BINDING_%s[%u]",
                        is_image ? "IMAGE" : "TEXTURE",
                        is_image ? "NAME"
                                 : enum_name(NULL, new->texture.target) + strlen("GL_TEXTURE_"),
                        new->unit);
    struct origin sampler =
        origin_of_binding(contrast->view, CALL_glBindSampler, 0, new->unit, OBJECT_SAMPLER);
    compare(
        contrast, "binding",
        number(origin_of_binding(&then, CALL_glBindSampler, 0, new->unit, OBJECT_SAMPLER).value),
        number(sampler.value), sampler.call, "GL_SAMPLER_BINDING[%u]", new->unit);
    for (size_t i = 0; old && i < PARAMETER_ROW_COUNT; i++) {
        if (is_recent(contrast, new->parameters_set_by[i]))
            compare(contrast, "state", state_parameter(old, i), state_parameter(new, i),
                    new->parameters_set_by[i], "%s[%u]", enum_name(NULL, parameter_rows[i].pname),
                    new->unit);
    }
}

static const struct state_buffer *find_buffer(const struct draw_state *state,
                                              const struct state_buffer *like) {
    EACH_OF (const struct state_buffer, buffer, state->buffers) {
        if (buffer->target == like->target && buffer->index == like->index)
            return buffer;
    }
    return NULL;
}

static void compare_buffers(const struct contrast *contrast) {
    EACH_OF (const struct state_buffer, new, contrast->state->buffers) {
        const struct state_buffer *old = find_buffer(contrast->before, new);
        const char *target = enum_name(NULL, new->target);
        COMPARE_OBJECTS(contrast, old ? &old->object : &no_object, &new->object, new->set_by,
                        "%s_BINDING[%u]", target, new->index);
        if (!old)
            continue;
        compare(contrast, "state", number(old->start), number(new->start), new->set_by,
                "%s_START[%u]", target, new->index);
        compare(contrast, "state", number(old->size), number(new->size), new->set_by, "%s_SIZE[%u]",
                target, new->index);
    }
    EACH_OF (const struct state_buffer, old, contrast->before->buffers) {
        if (!find_buffer(contrast->state, old))
            COMPARE_OBJECTS(contrast, &old->object, &no_object, 0, "%s_BINDING[%u]",
                            enum_name(NULL, old->target), old->index);
    }
}

static const struct state_program *program_at(const struct draw_state *state, size_t index) {
    static const struct state_program none;
    return index < ARRAY_COUNT(struct state_program, state->programs)
               ? &ARRAY_OF(struct state_program, state->programs)[index]
               : &none;
}

static void compare_shaders(const struct contrast *contrast) {
    for (size_t i = 0; i < MAX_PROGRAMS; i++) {
        const struct state_program *new = program_at(contrast->state, i);
        COMPARE_OBJECTS(contrast, &program_at(contrast->before, i)->object, &new->object,
                        new->set_by, "GL_CURRENT_PROGRAM");
    }
    EACH_OF (const struct state_texture, texture, contrast->state->textures) {
        /* Two samplers may read one unit. */
        if (find_texture(contrast->state, texture) == texture)
            compare_texture(contrast, texture);
    }
    compare_buffers(contrast);
}

static void mark_uniform(const struct contrast *contrast, struct state_uniform *uniform,
                         struct datum old, uint32_t setter) {
    if (compare(contrast, "uniform", old, uniform->values, setter, "%s", uniform->name)) {
        uniform->old = old;
        uniform->set_by = if_recent(contrast, setter);
    }
}

static void compare_block(const struct contrast *contrast, const struct state_block *block) {
    const struct state_block *old = NULL;
    size_t place = 0;
    EACH_OF (const struct state_program, program, contrast->before->programs)
        old = old ? old
                  : find_named(&program->blocks, sizeof *old, 0, block->name, strlen(block->name));
    EACH_OF (struct state_uniform, member, block->members) {
        const struct state_uniform *earlier =
            old ? find_named(&old->members, sizeof *member, place++, member->name,
                             strlen(member->name))
                : NULL;
        if (earlier)
            mark_uniform(contrast, member, earlier->values, block->set_by);
    }
}

static void compare_uniforms(const struct contrast *contrast) {
    EACH_OF (const struct state_program, program, contrast->state->programs) {
        EACH_OF (struct state_uniform, uniform, program->uniforms) {
            if (is_recent(contrast, uniform->set_by))
                mark_uniform(contrast, uniform,
                             state_old_uniform(contrast->view, contrast->before->call,
                                               program->object.name, uniform),
                             uniform->set_by);
        }
        EACH_OF (const struct state_block, block, program->blocks)
            compare_block(contrast, block);
    }
}

static const struct state_attachment *find_attachment(const struct draw_state *state,
                                                      GLenum point) {
    EACH_OF (const struct state_attachment, attachment, state->framebuffer.attachments) {
        if (attachment->target.point == point)
            return attachment;
    }
    return NULL;
}

static struct datum name_attached(const struct contrast *contrast,
                                  const struct state_attachment *attachment) {
    if (!attachment)
        return (struct datum){.text = "GL_NONE"};
    const struct image *image = &attachment->target.image;
    return (struct datum){
        .text = texts_keep(&contrast->state->texts,
                           image->level || image->layer ? "%s %u, level %d, layer %d" : "%s %u",
                           targets_owner(&attachment->target), attachment->object.name,
                           image->level, image->layer)};
}

static void compare_attachment(const struct contrast *contrast, GLenum point) {
    const struct state_attachment *new = find_attachment(contrast->state, point);
    compare(contrast, "binding", name_attached(contrast, find_attachment(contrast->before, point)),
            name_attached(contrast, new), new ? new->set_by : 0, "%s", enum_name(NULL, point));
}

static void compare_framebuffers(const struct contrast *contrast) {
    const struct state_framebuffer *old = &contrast->before->framebuffer,
                                   *new = &contrast->state->framebuffer;
    COMPARE_OBJECTS(contrast, &old->object, &new->object, new->set_by,
                    "GL_DRAW_FRAMEBUFFER_BINDING");
    if (old->object.name != new->object.name)
        return;
    EACH_OF (const struct state_attachment, attachment, new->attachments)
        compare_attachment(contrast, attachment->target.point);
    EACH_OF (const struct state_attachment, attachment, old->attachments) {
        if (!find_attachment(contrast->state, attachment->target.point))
            compare_attachment(contrast, attachment->target.point);
    }
}

json_t *state_list_changes(const struct origin_view *view, const struct draw_state *before,
                           struct draw_state *state) {
    static const struct {
        const char *stage;
        void (*compare)(const struct contrast *contrast);
    } steps[] = {{STAGE_VERTEX_INPUT, compare_vertices},   {STAGE_VERTEX_INPUT, compare_entries},
                 {STAGE_FIXED_VERTICES, compare_entries},  {STAGE_PIXELS, compare_entries},
                 {STAGE_SHADERS, compare_shaders},         {STAGE_SHADERS, compare_uniforms},
                 {STAGE_FIXED_FRAGMENTS, compare_entries}, {STAGE_RASTERIZER, compare_entries},
                 {STAGE_DEPTH_STENCIL, compare_entries},   {STAGE_OUTPUT, compare_framebuffers},
                 {STAGE_OUTPUT, compare_entries},          {STAGE_OTHER, compare_entries}};
    json_t *changes = json_array();
    for (size_t i = 0; i < COUNT_OF(steps); i++)
        steps[i].compare(&(struct contrast){view, before, state, changes, steps[i].stage});
    return changes;
}
