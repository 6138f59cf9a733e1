#include "replay/analysis/diff/settings.h"
#include "core/base/hash.h"
#include "core/base/text.h"
#include "replay/analysis/diff/fingerprint.h"
#include "replay/analysis/state/model.h"
#include "replay/player/names.h"
#include "replay/player/replacements.h"

enum rule {
    ALWAYS,
    IF_SHARED, /* where one side lacks it, another entry says why */
    IF_LAYOUT,
};

struct setting {
    enum rule rule;
    const char *kind, *name;
    struct datum value;
    uint32_t set_by;
};

struct listing {
    struct side *side;
    struct settings *settings;
};

#define KEEP(listing, ...) texts_keep(&(listing)->side->diff->texts, __VA_ARGS__)
/* The last arguments format the name. */
#define PUT(listing, rule, kind, value, set_by, ...)                                               \
    put(listing, (struct setting){rule, kind, KEEP(listing, __VA_ARGS__), value, set_by})

static uint64_t key_of(const char *kind, const char *name) {
    return hash_bytes(name, strlen(name), hash_bytes(kind, strlen(kind), 0));
}

static struct setting *find(const struct settings *settings, const char *kind, const char *name) {
    uint64_t place = map_get(&settings->places, key_of(kind, name));
    return place ? &ARRAY_OF(struct setting, settings->list)[place - 1] : NULL;
}

/* The programs of a pipeline can share names. The last one counts. */
static void put(const struct listing *listing, struct setting setting) {
    struct settings *settings = listing->settings;
    struct setting *place = find(settings, setting.kind, setting.name);
    if (!place && (!(place = bytes_extend(&settings->list, sizeof setting)) ||
                   !map_put(&settings->places, key_of(setting.kind, setting.name),
                            ARRAY_COUNT(struct setting, settings->list))))
        listing->side->diff->has_failed = true;
    if (place)
        *place = setting;
}

static struct datum text(const char *words) {
    return (struct datum){.text = words};
}

/* No value for data, such as indices, which is compared among the contents. */
static struct datum argument_at(const struct call *call, int index) {
    const struct arg_info *arg = &call->info->args[index];
    union value value = call->args[index];
    struct datum list = {0};
    if (arg->shape == SHAPE_SCALAR)
        return datum_of_atom(atom_of_argument(arg, value));
    if (call->sizes[index] == NO_DATA) {
        bool is_offset = value.u <= UINT32_MAX && (value.u || fingerprint_skips_argument(arg));
        return datum_of(is_offset ? VALUE_INT : VALUE_HANDLE, value.i);
    }
    for (size_t i = 0;
         value.p && !fingerprint_skips_argument(arg) && i < call->sizes[index] / sizeof(GLint); i++)
        datum_append(&list, atom_of_component(arg->type, ((const uint32_t *)value.p)[i]));
    return list;
}

static void put_call(const struct listing *listing, uint32_t index) {
    struct side *side = listing->side;
    const struct call *call = &side->decoded.call;
    GLenum error = capture_gl_error(side->capture, index);
    if (!capture_decode(side->capture, index, 4 * sizeof(GLint), &side->decoded))
        return;
    struct datum outcome = player_skips(side->player, index)           ? text("switched off")
                           : error                                     ? datum_of(VALUE_ENUM, error)
                           : capture_call(side->capture, index)->error ? text("discarded")
                                                                       : text("runs");
    PUT(listing, ALWAYS, "call", text(call_table[call->info->canonical].name), 0, "the function");
    PUT(listing, ALWAYS, "call", outcome, 0, "the outcome");
    for (int i = 0; i < call->info->arg_count; i++) {
        const struct arg_info *arg = &call->info->args[i];
        struct datum value = argument_at(call, i);
        if (datum_exists(&value))
            PUT(listing, fingerprint_skips_argument(arg) ? IF_LAYOUT : IF_SHARED, "call", value, 0,
                "%s", arg->name);
    }
}

static void put_shaders(const struct listing *listing, const struct state_program *program) {
    struct player *player = listing->side->player;
    const struct linked_program *linked = names_linked_program(player, program->host_name);
    for (size_t order = 0; linked && order < MAX_PROGRAMS; order++) {
        for (int i = 0; i < linked->running.count; i++) {
            const struct linked_stage *stage = &linked->running.stages[i];
            struct bytes source = {0};
            if (stage->stage == programs_stages[order] &&
                fingerprint_append_source(player, program->host_name, stage, &source))
                PUT(listing, ALWAYS, "shader",
                    text(KEEP(listing, "%.*s", (int)source.size, text_of(&source))),
                    program->set_by, "%s", stage_name(stage->stage));
            bytes_finish(&source);
        }
    }
}

static void put_program(const struct listing *listing, const struct state_program *program) {
    put_shaders(listing, program);
    EACH_OF (const struct state_uniform, uniform, program->uniforms) {
        const struct uniform_type *type = uniform_type_find(uniform->type);
        if (!type || !type->texture_target)
            PUT(listing, IF_SHARED, "uniform", uniform->values, uniform->set_by, "%s",
                uniform->name);
    }
    EACH_OF (const struct state_block, block, program->blocks) {
        size_t length = strlen(block->name);
        PUT(listing, IF_SHARED, "buffer", text(block->buffer ? "bound" : "no buffer"),
            block->set_by, "%s", block->name);
        EACH_OF (const struct state_uniform, member, block->members) {
            bool has_block =
                strncmp(member->name, block->name, length) == 0 && member->name[length] == '.';
            PUT(listing, IF_SHARED, "buffer", member->values, block->set_by, "%s.%s", block->name,
                member->name + (has_block ? length + 1 : 0));
        }
    }
}

static void put_texture(const struct listing *listing, const struct state_texture *texture) {
    const struct texture_facts *facts = &texture->texture;
    const char *name = texture->name;
    uint32_t set_by = texture->set_by;
    /* Its pixels are compared elsewhere; this tells who bound it. */
    PUT(listing, IF_SHARED, "texture", text(NULL), set_by, "%s", name);
    if (!facts->levels)
        return;
    PUT(listing, IF_SHARED, "texture", datum_of(VALUE_ENUM, facts->image.internal_format), set_by,
        "%s format", name);
    PUT(listing, IF_SHARED, "texture", datum_of(VALUE_INT, facts->levels), set_by, "%s levels",
        name);
    PUT(listing, IF_SHARED, "texture", datum_of(VALUE_INT, facts->image.layers), set_by,
        "%s layers", name);
    for (size_t i = 0; i < PARAMETER_ROW_COUNT; i++) {
        if (texture->parameters.has[i])
            PUT(listing, IF_SHARED, "texture", state_parameter(texture, i),
                texture->parameters_set_by[i], "%s %s", name,
                enum_name(NULL, parameter_rows[i].pname));
    }
}

static void put_attribute(const struct listing *listing, const struct state_attribute *attribute) {
    static const enum attribute_part parts[] = {PART_SIZE,    PART_TYPE,    PART_NORMALIZED,
                                                PART_INTEGER, PART_DIVISOR, PART_STRIDE,
                                                PART_OFFSET};
    PUT(listing, IF_SHARED, "vertices",
        attribute->is_enabled ? text("an array") : attribute->parts[PART_VALUES], attribute->set_by,
        "%s", attribute->name);
    for (size_t i = 0; attribute->is_enabled && i < COUNT_OF(parts); i++)
        PUT(listing, parts[i] == PART_STRIDE || parts[i] == PART_OFFSET ? IF_LAYOUT : IF_SHARED,
            "vertices", attribute->parts[parts[i]], attribute->set_by, "%s %s", attribute->name,
            attribute_parts[parts[i]].field);
}

static void put_framebuffer(const struct listing *listing,
                            const struct state_framebuffer *framebuffer) {
    PUT(listing, ALWAYS, "target", datum_of(VALUE_ENUM, framebuffer->status), framebuffer->set_by,
        "the status");
    EACH_OF (const struct state_attachment, attachment, framebuffer->attachments) {
        const struct image *image = &attachment->target.image;
        const char *format = enum_name(NULL, image->internal_format);
        PUT(listing, ALWAYS, "target",
            text(KEEP(listing, image->samples ? "%dx%d %s, %d samples" : "%dx%d %s", image->width,
                      image->height, format ? format : "", image->samples)),
            attachment->set_by, "%s format", attachment->target.attachment);
    }
}

void settings_read(struct side *side, int32_t draw, struct settings *settings) {
    const struct listing listing = {side, settings};
    uint32_t call = side_call(side, draw),
             flags = capture_signature(side->capture, call)->info->flags;
    struct draw_state state = {0};
    if (!side_seek_after(side, draw))
        return;
    side->diff->has_failed |= !state_take(side->workspace, call, &state);
    put_call(&listing, call);
    EACH_OF (const struct state_entry, entry, state.entries) {
        if (entry->row && fingerprint_has_state(entry->row, flags))
            PUT(&listing, strchr(entry->name, '[') ? ALWAYS : IF_SHARED, "state", entry->value,
                entry->set_by, "%s", entry->name);
        else if (entry->is_input && entry->source)
            PUT(&listing, ALWAYS, "shader", text(KEEP(&listing, "%s", entry->source)),
                entry->set_by, "%s", entry->group);
        else if (entry->is_input && !strstr(entry->name, "_BINDING_"))
            PUT(&listing, strstr(entry->name, "_ARB.") ? ALWAYS : IF_SHARED, "state", entry->value,
                entry->set_by, "%s", entry->name);
    }
    if (flags & (CALL_DRAW | CALL_DISPATCH | CALL_RASTER)) {
        EACH_OF (const struct state_program, program, state.programs)
            put_program(&listing, program);
        EACH_OF (const struct state_texture, texture, state.textures)
            put_texture(&listing, texture);
        EACH_OF (const struct state_attribute, attribute, state.vertices.attributes)
            put_attribute(&listing, attribute);
    }
    if (!(flags & CALL_DISPATCH))
        put_framebuffer(&listing, &state.framebuffer);
    state_finish(&state);
}

static void compare_one(struct diff *diff, const struct setting *a, const struct setting *b,
                        bool wants_layout, struct bytes *inputs) {
    static const struct setting none;
    const struct setting *any = a ? a : b;
    if ((any->rule != ALWAYS && (!a || !b)) || (any->rule == IF_LAYOUT) != wants_layout)
        return;
    struct difference difference = {any->kind, any->name,
                                    .values = {(a ? a : &none)->value, (b ? b : &none)->value}};
    struct datum *values = difference.values;
    if (datum_equal(&values[SIDE_A], &values[SIDE_B]))
        return;
    if (difference_is_of(&difference, "shader")) {
        values[SIDE_A] = values[SIDE_B] = none.value;
        if (!shader_lines_compare(diff, a ? a->value.text : "", b ? b->value.text : "",
                                  &difference))
            return;
    }
    bytes_append(inputs, &difference, sizeof difference);
}

void settings_compare(struct diff *diff, const struct settings settings[SIDE_COUNT],
                      bool wants_layout, struct bytes *inputs) {
    EACH_OF (const struct setting, a, settings[SIDE_A].list)
        compare_one(diff, a, find(&settings[SIDE_B], a->kind, a->name), wants_layout, inputs);
    EACH_OF (const struct setting, b, settings[SIDE_B].list) {
        if (!find(&settings[SIDE_A], b->kind, b->name))
            compare_one(diff, NULL, b, wants_layout, inputs);
    }
}

uint32_t settings_setter(const struct settings *settings, const struct difference *difference) {
    const struct setting *setting = find(settings, difference->kind, difference->name);
    return setting && setting->set_by ? setting->set_by : NO_CALL;
}

void settings_finish(struct settings *settings) {
    bytes_finish(&settings->list);
    map_finish(&settings->places);
}
