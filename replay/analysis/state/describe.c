/* A draw's state as JSON. */
#include "replay/analysis/state/state.h"

/* Gives the item "set_by", and appends it. */
static void add(json_t *list, json_t *item, uint32_t set_by) {
    json_object_set_new(item, "set_by", state_describe_setter(set_by));
    json_array_append_new(list, item);
}

static json_t *merged(json_t *object, json_t *more) {
    json_object_update_new(object, more);
    return object;
}

static json_t *describe_entries(const struct draw_state *state) {
    json_t *list = json_array();
    EACH_OF (const struct state_entry, entry, state->entries) {
        if (entry->is_idle)
            continue;
        json_t *item = json_pack("{s:s,s:s,s:s,s:o,s:b}", "stage", entry->stage, "group",
                                 entry->group, "name", entry->name, "value",
                                 datum_describe(&entry->value), "initial", entry->is_initial);
        if (entry->words)
            merged(item, json_pack("{s:s,s:b,s:s*,s:o*}", "words", entry->words, "in_effect",
                                   entry->is_in_effect, "meaning", entry->meaning, "source",
                                   entry->source ? describe_text(entry->source) : NULL));
        add(list, item, entry->set_by);
    }
    return list;
}

static json_t *describe_vertices(const struct state_vertices *vertices) {
    json_t *list = json_array();
    EACH_OF (const struct state_attribute, attribute, vertices->attributes) {
        json_t *item = json_pack("{s:o,s:i,s:s}", "name", describe_text(attribute->name),
                                 "location", (int)attribute->location, "source",
                                 !attribute->is_enabled  ? "constant"
                                 : attribute->has_buffer ? "buffer"
                                                         : "client");
        for (int i = 0; i < PART_COUNT; i++)
            json_object_set_new(item, attribute_parts[i].field,
                                datum_describe(&attribute->parts[i]));
        add(list, item, attribute->set_by);
    }
    return merged(describe_object_facts(&vertices->array),
                  json_pack("{s:I,s:o,s:o,s:o}", "element_buffer",
                            (json_int_t)vertices->element_buffer, "attributes", list, "set_by",
                            state_describe_setter(vertices->set_by), "element_buffer_set_by",
                            state_describe_setter(vertices->element_buffer_set_by)));
}

static json_t *describe_buffers(const struct draw_state *state) {
    json_t *list = json_array();
    EACH_OF (const struct state_buffer, buffer, state->buffers)
        add(list,
            merged(describe_object_facts(&buffer->object),
                   json_pack("{s:o,s:i,s:I,s:I}", "target", describe_enum(buffer->target), "index",
                             (int)buffer->index, "offset", (json_int_t)buffer->start, "size",
                             (json_int_t)buffer->size)),
            buffer->set_by);
    return list;
}

static json_t *describe_framebuffer(const struct state_framebuffer *framebuffer) {
    json_t *list = json_array();
    EACH_OF (const struct state_attachment, attachment, framebuffer->attachments)
        add(list, targets_describe_known(&attachment->target, &attachment->object),
            attachment->set_by);
    return merged(describe_object_facts(&framebuffer->object),
                  json_pack("{s:o,s:o,s:o}", "status", describe_enum(framebuffer->status),
                            "attachments", list, "set_by",
                            state_describe_setter(framebuffer->set_by)));
}

static json_t *describe_uniforms(const struct bytes *uniforms, bool are_members) {
    json_t *list = json_array();
    EACH_OF (const struct state_uniform, uniform, *uniforms) {
        const struct uniform_type *type = uniform_type_find(uniform->type);
        json_array_append_new(
            list, json_pack("{s:o,s:o,s:o,s:o*,s:o*}", "name", describe_text(uniform->name), "type",
                            type ? json_string(type->glsl) : describe_enum(uniform->type), "values",
                            datum_describe(&uniform->values), "set_by",
                            are_members && !datum_exists(&uniform->old)
                                ? NULL
                                : state_describe_setter(uniform->set_by),
                            "old", datum_describe(&uniform->old)));
    }
    return list;
}

static json_t *describe_programs(struct player *player, const struct draw_state *state) {
    json_t *list = json_array();
    EACH_OF (const struct state_program, program, state->programs) {
        json_t *blocks = json_array();
        EACH_OF (const struct state_block, block, program->blocks)
            add(blocks,
                json_pack("{s:o,s:i,s:i,s:I,s:I,s:o}", "name", describe_text(block->name),
                          "binding", (int)block->layout.binding, "bytes", block->layout.size,
                          "buffer", (json_int_t)block->buffer, "offset", (json_int_t)block->start,
                          "members", describe_uniforms(&block->members, true)),
                block->set_by);
        add(list,
            merged(describe_object_facts(&program->object),
                   json_pack("{s:o,s:o,s:o}", "shaders",
                             programs_describe_shaders(player, program->host_name), "uniforms",
                             describe_uniforms(&program->uniforms, false), "blocks", blocks)),
            program->set_by);
    }
    return list;
}

static json_t *describe_parameters(const struct state_texture *texture) {
    json_t *list = json_array();
    for (size_t i = 0; i < PARAMETER_ROW_COUNT; i++) {
        struct datum value = state_parameter(texture, i);
        if (datum_exists(&value))
            add(list,
                json_pack("{s:o,s:o,s:b}", "name", describe_enum(parameter_rows[i].pname), "value",
                          datum_describe(&value), "initial",
                          parameter_is_initial(&parameter_rows[i], texture->parameters.values[i])),
                texture->parameters_set_by[i]);
    }
    return list;
}

static json_t *describe_textures(const struct draw_state *state) {
    json_t *list = json_array();
    EACH_OF (const struct state_texture, texture, state->textures) {
        const struct image_unit *unit = &texture->image_unit;
        json_t *item =
            merged(json_pack("{s:o,s:s,s:i,s:I}", "uniform", describe_text(texture->name), "type",
                             texture->type->glsl, "unit", (int)texture->unit, "sampler",
                             (json_int_t)texture->sampler),
                   describe_texture_facts(&texture->texture));
        /* An image unit holds one level, and one of its layers or all. GL ignores the layer where
         * there are none. */
        bool has_all = unit->is_layered || texture->texture.image.layers <= 1;
        if (texture->type->is_image)
            merged(item, json_pack("{s:i,s:o}", "bound_level", unit->level, "bound_layer",
                                   describe_count(has_all ? -1 : unit->layer)));
        json_object_set_new(item, "parameters", describe_parameters(texture));
        add(list, item, texture->set_by);
    }
    return list;
}

json_t *state_describe(struct player *player, const struct draw_state *state) {
    return json_pack("{s:o,s:o,s:o,s:o,s:o,s:o}", "state", describe_entries(state), "vertices",
                     describe_vertices(&state->vertices), "buffers", describe_buffers(state),
                     "framebuffer", describe_framebuffer(&state->framebuffer), "programs",
                     describe_programs(player, state), "textures", describe_textures(state));
}
