/* All that GL tells of the state that a draw runs with. */
#include "core/gl/buffer.h"
#include "core/gl/program_interface.h"
#include "core/gl/state_table.h"
#include "replay/player/external.h"
#include "replay/player/names.h"
#include "replay/player/portability.h"
#include "replay/query/describe.h"
#include "replay/query/programs.h"
#include "replay/query/targets.h"
#include "replay/analysis/state/state.h"

struct entries {
    const struct origin_view *view;
    json_t *list;
};

static void add_entry(const struct entries *list, const struct state_row *row, GLenum pname,
                      GLuint index, json_t *value, bool is_initial) {
    const char *name = enum_name(NULL, pname);
    json_array_append_new(
        list->list,
        json_pack("{s:s,s:s,s:o,s:o,s:b,s:o}", "stage", state_stage_of(row), "group", row->group,
                  "name",
                  row->index_limit ? json_sprintf("%s[%u]", name, index) : json_string(name),
                  "value", value, "initial", is_initial, "set_by",
                  state_describe_setter(list->view, state_row_setter(list->view, row, index))));
}

static void add_row(const struct entries *list, const struct state_row *row, GLuint index,
                    const struct state_value *value) {
    const struct call *call = &value->call;
    if (!value->count) {
        bool is_on = call->info->id == CALL_glEnable || call->info->id == CALL_glEnablei;
        add_entry(list, row, row->pnames[0], index, json_string(is_on ? "GL_TRUE" : "GL_FALSE"),
                  value->is_initial);
        return;
    }
    bool is_vector = value->count > 1 && !row->pnames[1];
    json_t *vector = is_vector ? json_array() : NULL;
    /* The clamp's call repeats the factor and the units. */
    for (int i = row->setter == CALL_glPolygonOffsetClampEXT ? 2 : 0; i < value->count; i++) {
        const struct arg_info *arg = &call->info->args[value->first + i];
        union value number = call->args[value->first + i];
        bool is_mask = arg->type == VALUE_UINT || arg->type == VALUE_BITS;
        json_t *item =
            is_mask ? json_sprintf("0x%x", (GLuint)number.u & (row->index_limit ? ~0u : 0xffu))
                    : describe_value(call->info, arg, number);
        if (is_vector)
            json_array_append_new(vector, item);
        else
            add_entry(list, row, row->pnames[i], index, item,
                      state_value_is_initial(row, value, i));
    }
    if (is_vector)
        add_entry(list, row, row->pnames[0], index, vector, value->is_initial);
}

static void add_state(const struct state_row *row, GLuint index, struct state_value *value,
                      void *list) {
    if (!state_repeats_first_buffer(row, value))
        add_row(list, row, index, value);
    state_add_boxes(((struct entries *)list)->view, row, value, ((struct entries *)list)->list);
}

static json_t *describe_plain_state(const struct origin_view *view) {
    struct entries entries = {view, json_array()};
    state_visit(add_state, &entries);
    state_add_condition(view, entries.list);
    return entries.list;
}

struct listing {
    struct player *player;
    GLuint program;
    json_t *list;
};

/* The sampler object's state, where one is bound, takes the place of the texture's. */
static json_t *describe_parameters(GLenum target, GLuint sampler) {
    json_t *parameters = json_array();
    for (const struct parameter_row *row = parameter_rows;
         row < parameter_rows + PARAMETER_ROW_COUNT; row++) {
        union value value;
        if (!parameter_read(row, target, row->is_sampler_state ? sampler : 0, &value))
            continue;
        json_t *item = row->type == VALUE_FLOAT  ? describe_float(value.f)
                       : row->type == VALUE_ENUM ? describe_enum((GLenum)value.u)
                                                 : json_integer(value.i);
        json_array_append_new(parameters,
                              json_pack("{s:o,s:o,s:b}", "name", describe_enum(row->pname), "value",
                                        item, "initial", parameter_is_initial(row, value)));
    }
    return parameters;
}

/* An image unit holds one level, and one of its layers or all. GL ignores the layer where there are
 * none. */
static void add_image_binding(json_t *texture, GLuint unit) {
    json_object_set_new(texture, "bound_level",
                        json_integer(gl_indexed_integer(GL_IMAGE_BINDING_LEVEL, unit)));
    json_object_set_new(texture, "bound_layer",
                        gl_indexed_integer(GL_IMAGE_BINDING_LAYERED, unit) ||
                                json_integer_value(json_object_get(texture, "layers")) <= 1
                            ? json_null()
                            : json_integer(gl_indexed_integer(GL_IMAGE_BINDING_LAYER, unit)));
}

static void add_texture(const struct program_resource *uniform, void *data) {
    const struct listing *listing = data;
    const struct uniform_type *type = uniform_type_find(uniform->type);
    struct bindings bindings;
    GLint unit = 0;
    if (!type || !type->texture_target)
        return;
    if (external_is_rewritten(listing->player, listing->program, uniform))
        type = uniform_type_find(GL_SAMPLER_EXTERNAL_OES);
    const struct texture_target *target = texture_target_find(type->texture_target);
    program_read_uniform(listing->program, uniform->slot, type, &unit);
    GLenum active = (GLenum)gl_integer(GL_ACTIVE_TEXTURE);
    gl.ActiveTexture(GL_TEXTURE0 + (GLenum)unit);
    GLuint name = (GLuint)(type->is_image ? gl_indexed_integer(GL_IMAGE_BINDING_NAME, (GLuint)unit)
                                          : gl_integer(target->binding));
    if (target->target == GL_TEXTURE_EXTERNAL_OES)
        name = external_bound(listing->player, (GLuint)unit);
    GLuint sampler = type->is_image ? 0 : (GLuint)gl_integer(GL_SAMPLER_BINDING);
    gl.ActiveTexture(active);
    bindings_enter(&bindings);
    if (name)
        target = texture_bind(name);
    if (target) {
        json_t *texture =
            json_pack("{s:o,s:s,s:i,s:I}", "uniform", programs_describe_name(uniform->name), "type",
                      type->glsl, "unit", unit, "sampler",
                      (json_int_t)names_in_capture(listing->player, OBJECT_SAMPLER, sampler));
        json_object_update_new(texture, describe_texture(listing->player, target, name));
        if (type->is_image)
            add_image_binding(texture, (GLuint)unit);
        json_object_set_new(texture, "parameters", describe_parameters(target->target, sampler));
        json_array_append_new(listing->list, texture);
    }
    bindings_leave(&bindings);
}

static void add_attribute(const struct program_resource *input, void *data) {
    const struct listing *listing = data;
    GLuint index = (GLuint)input->slot,
           binding = (GLuint)gl_attribute_parameter(index, GL_VERTEX_ATTRIB_BINDING);
    struct vertex_attribute attribute = vertex_attribute_get(index);
    json_t *entry = json_pack("{s:o,s:i,s:s}", "name", programs_describe_name(input->name),
                              "location", input->slot, "source",
                              !attribute.is_enabled ? "constant"
                              : attribute.buffer    ? "buffer"
                                                    : "client");
    if (attribute.is_enabled) {
        GLint64 offset = gl_indexed_integer64(GL_VERTEX_BINDING_OFFSET, binding) +
                         gl_attribute_parameter(index, GL_VERTEX_ATTRIB_RELATIVE_OFFSET);
        json_object_update_new(
            entry, json_pack("{s:I,s:i,s:o,s:b,s:b,s:i,s:I,s:i}", "buffer",
                             (json_int_t)names_in_capture(listing->player, OBJECT_BUFFER,
                                                          attribute.buffer),
                             "size", attribute.size, "type", describe_enum(attribute.type),
                             "normalized", attribute.is_normalized, "integer", attribute.is_integer,
                             "stride", gl_indexed_integer(GL_VERTEX_BINDING_STRIDE, binding),
                             "offset", (json_int_t)offset, "divisor", attribute.divisor));
    } else {
        struct typed_values constant =
            vertex_constant_get(player_set_types(listing->player), index);
        json_t *values = json_array();
        for (int i = 0; i < 4; i++)
            json_array_append_new(values,
                                  constant.type == VALUE_FLOAT ? describe_float(constant.f[i])
                                  : constant.type == VALUE_INT ? json_integer(constant.i[i])
                                                               : json_integer(constant.u[i]));
        json_object_set_new(entry, "values", values);
    }
    json_array_append_new(listing->list, entry);
}

static json_t *describe_vertices(struct player *player) {
    struct listing attributes = {player, program_for_stage(GL_VERTEX_SHADER), json_array()};
    json_t *vertices =
        describe_object(player, OBJECT_VERTEX_ARRAY, (GLuint)gl_integer(GL_VERTEX_ARRAY_BINDING));
    if (attributes.program)
        program_visit_attributes(attributes.program, add_attribute, &attributes);
    json_object_update_new(
        vertices,
        json_pack("{s:I,s:o}", "element_buffer",
                  (json_int_t)names_in_capture(player, OBJECT_BUFFER,
                                               (GLuint)gl_integer(GL_ELEMENT_ARRAY_BUFFER_BINDING)),
                  "attributes", attributes.list));
    return vertices;
}

static json_t *describe_indexed_buffers(struct player *player) {
    json_t *list = json_array();
    for (const struct indexed_target *row = indexed_targets;
         row < indexed_targets + INDEXED_TARGET_COUNT; row++) {
        for (GLuint index = 0, count = (GLuint)gl_integer(row->limit); index < count; index++) {
            struct indexed_buffer bound = portable_program_binding(player, row->target, index);
            if (!bound.name)
                continue;
            json_t *entry = describe_object(player, OBJECT_BUFFER, bound.name);
            json_object_update_new(entry, json_pack("{s:o,s:i,s:I,s:I}", "target",
                                                    describe_enum(row->target), "index", (int)index,
                                                    "offset", (json_int_t)bound.start, "size",
                                                    (json_int_t)bound.size));
            json_array_append_new(list, entry);
        }
    }
    return list;
}

static json_t *describe_framebuffer(struct player *player) {
    struct render_target targets[MAX_RENDER_TARGETS];
    json_t *framebuffer = describe_object(player, OBJECT_FRAMEBUFFER,
                                          (GLuint)gl_integer(GL_DRAW_FRAMEBUFFER_BINDING));
    json_t *attachments = json_array();
    for (int i = 0, count = targets_list(player, targets); i < count; i++)
        json_array_append_new(attachments, targets_describe(player, &targets[i]));
    json_object_update_new(framebuffer,
                           json_pack("{s:o,s:o}", "status",
                                     describe_enum(gl.CheckFramebufferStatus(GL_DRAW_FRAMEBUFFER)),
                                     "attachments", attachments));
    return framebuffer;
}

json_t *state_describe(struct player *player, const struct origin_view *view) {
    struct bindings bindings;
    GLuint programs[MAX_PROGRAMS];
    int program_count = programs_in_use(programs);
    json_t *state = json_object(), *described = json_array(), *textures = json_array();
    json_object_set_new(state, "state", describe_plain_state(view));
    json_object_set_new(state, "vertices", describe_vertices(player));
    json_object_set_new(state, "buffers", describe_indexed_buffers(player));
    for (int i = 0; i < program_count; i++)
        program_visit_uniforms(programs[i], add_texture,
                               &(struct listing){player, programs[i], textures});
    bindings_enter(&bindings);
    for (int i = 0; i < program_count; i++)
        json_array_append_new(described, programs_describe(player, programs[i]));
    json_object_set_new(state, "framebuffer", describe_framebuffer(player));
    bindings_leave(&bindings);
    json_object_update_new(state,
                           json_pack("{s:o,s:o}", "programs", described, "textures", textures));
    gl_take_error();
    return state;
}
