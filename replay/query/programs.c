/* Programs in the "state" query, and the "shader" query. */
#include "replay/query/programs.h"
#include "core/buffer.h"
#include "core/program_interface.h"
#include "core/record.h"
#include "replay/names.h"
#include "replay/query/blocks.h"
#include "replay/query/describe.h"
#include "replay/query/query.h"
#include <string.h>
#include <strings.h>

static const struct {
    GLenum stage;
    const char *name;
} stages[MAX_PROGRAMS] = {
    {GL_VERTEX_SHADER, "vertex"},
    {GL_TESS_CONTROL_SHADER, "control"},
    {GL_TESS_EVALUATION_SHADER, "evaluation"},
    {GL_GEOMETRY_SHADER, "geometry"},
    {GL_FRAGMENT_SHADER, "fragment"},
    {GL_COMPUTE_SHADER, "compute"},
};

int programs_in_use(GLuint programs[MAX_PROGRAMS]) {
    int count = 0;
    for (size_t i = 0; i < MAX_PROGRAMS; i++) {
        GLuint program = program_for_stage(stages[i].stage);
        int known = 0;
        while (known < count && programs[known] != program)
            known++;
        if (program && known == count)
            programs[count++] = program;
    }
    return count;
}

/* Appends the source from the capture, byte for byte. False if the program lacks the stage. */
static bool append_source(struct player *player, GLuint name, GLenum stage, struct bytes *source) {
    const struct linked_program *program = names_linked_program(player, name);
    struct decoded_call decoded = {0};
    bool is_found = false;
    for (int i = 0; program && i < program->stage_count && !is_found; i++) {
        /* glShaderSource and glCreateShaderProgramv both take the strings third. */
        is_found =
            program->stages[i].stage == stage && program->stages[i].source_call != NO_CALL &&
            capture_decode(player->capture, program->stages[i].source_call, SIZE_MAX, &decoded) &&
            decoded.call.sizes[2] != NO_DATA;
    }
    if (is_found) {
        const uint8_t *joined = decoded.call.args[2].p;
        struct cursor in = {joined, joined + decoded.call.sizes[2], false};
        GLint length;
        for (const char *text; (text = record_next_string(&in, &length));)
            bytes_append(source, text, strnlen(text, (size_t)length));
    }
    decoded_call_finish(&decoded);
    return is_found;
}

static json_t *describe_shaders(struct player *player, GLuint program) {
    json_t *shaders = json_array();
    struct bytes source = {0};
    for (size_t i = 0; i < MAX_PROGRAMS; i++, source.size = 0) {
        if (append_source(player, program, stages[i].stage, &source))
            json_array_append_new(
                shaders, json_pack("{s:s,s:o}", "stage", stages[i].name, "source",
                                   describe_bytes_as_text((const char *)source.data, source.size)));
    }
    bytes_finish(&source);
    return shaders;
}

struct listing {
    struct player *player;
    GLuint program;
    json_t *list;
};

static void add_uniform(const struct program_resource *uniform, void *data) {
    const struct listing *listing = data;
    const struct uniform_type *type = uniform_type_find(uniform->type);
    union {
        GLfloat f[16];
        GLint i[16];
        GLuint u[16];
    } values = {0};
    json_t *list = json_array();
    if (type)
        program_read_uniform(listing->program, uniform->slot, type, &values);
    for (int i = 0; type && i < type->components; i++) {
        json_array_append_new(
            list,
            type->base == VALUE_FLOAT ? describe_float(values.f[i])
            : type->base == VALUE_BOOL
                ? json_boolean(values.i[i])
                : json_integer(type->base == VALUE_UINT ? (json_int_t)values.u[i] : values.i[i]));
    }
    json_array_append_new(listing->list,
                          json_pack("{s:o,s:o,s:o}", "name", describe_text(uniform->name), "type",
                                    type ? json_string(type->glsl) : describe_enum(uniform->type),
                                    "values", list));
}

static void add_block(const struct program_resource *block, void *data) {
    const struct listing *listing = data;
    GLint binding = 0, size = 0;
    gl.GetActiveUniformBlockiv(listing->program, (GLuint)block->slot, GL_UNIFORM_BLOCK_BINDING,
                               &binding);
    gl.GetActiveUniformBlockiv(listing->program, (GLuint)block->slot, GL_UNIFORM_BLOCK_DATA_SIZE,
                               &size);
    struct indexed_buffer bound = indexed_buffer_get(GL_UNIFORM_BUFFER, (GLuint)binding);
    json_array_append_new(
        listing->list,
        json_pack("{s:o,s:i,s:i,s:I,s:I,s:o}", "name", describe_text(block->name), "binding",
                  binding, "bytes", size, "buffer",
                  (json_int_t)names_in_capture(listing->player, OBJECT_BUFFER, bound.name),
                  "offset", (json_int_t)bound.start, "members",
                  blocks_describe_members(listing->program, (GLuint)block->slot, bound, size)));
}

json_t *programs_describe(struct player *player, GLuint program) {
    struct listing uniforms = {player, program, json_array()},
                   blocks = {player, program, json_array()};
    program_visit_uniforms(program, add_uniform, &uniforms);
    program_visit_blocks(program, add_block, &blocks);
    json_t *answer = describe_object(player, OBJECT_PROGRAM, program);
    json_object_update_new(answer,
                           json_pack("{s:o,s:o,s:o}", "shaders", describe_shaders(player, program),
                                     "uniforms", uniforms.list, "blocks", blocks.list));
    return answer;
}

json_t *query_shader(struct workspace *workspace) {
    const char *wanted = json_string_value(json_object_get(workspace->request, "stage"));
    json_t *answer = query_seek(workspace);
    for (size_t i = 0; answer && wanted && i < MAX_PROGRAMS; i++) {
        if (strcasecmp(wanted, stages[i].name) == 0 &&
            append_source(workspace->player, program_for_stage(stages[i].stage), stages[i].stage,
                          &workspace->payload)) {
            json_object_update_new(
                answer, json_pack("{s:s,s:o,s:o}", "stage", stages[i].name, "source",
                                  describe_bytes_as_text((const char *)workspace->payload.data,
                                                         workspace->payload.size),
                                  "notices", query_notices(workspace)));
            return answer;
        }
    }
    if (!answer)
        return NULL;
    json_decref(answer);
    return query_fail(workspace,
                      "no %s shader is in use there. The stages are vertex, control, evaluation, "
                      "geometry, fragment and compute.",
                      wanted ? wanted : "such");
}
