/* Uniforms that are NaN or infinite, and blocks without enough buffer behind them. */
#include "core/gl/buffer.h"
#include "replay/analysis/findings/audit.h"
#include "replay/player/names.h"
#include <math.h>
#include <string.h>

struct search {
    struct audit *audit;
    GLuint program;
    struct phrase first;
    uint32_t blame;
};

static void found(struct search *search, const char *name, float value, uint32_t blame) {
    if (!*search->first.text) {
        search->first = phrase("%s", name);
        search->blame = blame;
    }
    report(search->audit,
           (struct report){FINDING_NAN_UNIFORM, OBJECT_PROGRAM, search->program,
                           hash_bytes(name, strcspn(name, "["), 0), .blame = blame},
           "uniform \"%s\" of %s holds %s, which spoils whatever is computed from it. Look for a "
           "division by zero or an unset variable where the program works it out.",
           name, phrase_object(search->audit, OBJECT_PROGRAM, search->program).text,
           isnan(value) ? "NaN" : "infinity");
}

static void search_uniform(const struct program_resource *uniform, void *data) {
    struct search *search = data;
    const struct uniform_type *type = uniform_type_find(uniform->type);
    float values[16];
    if (!type || type->base != VALUE_FLOAT)
        return;
    program_read_uniform(search->program, uniform->slot, type, values);
    for (int i = 0; i < type->components; i++) {
        if (!isfinite(values[i])) {
            found(search, uniform->name, values[i],
                  setter_of_uniform(search->audit, search->program, uniform->name));
            return;
        }
    }
}

static GLint block_parameter(GLuint program, GLint block, GLenum pname) {
    GLint value = 0;
    gl.GetActiveUniformBlockiv(program, (GLuint)block, pname, &value);
    return value;
}

static bool read_block(struct audit *audit, struct indexed_buffer bound, GLint size) {
    GLuint previous = (GLuint)gl_integer(GL_COPY_READ_BUFFER_BINDING);
    if (!gl.IsBuffer(bound.name))
        return false;
    gl.BindBuffer(GL_COPY_READ_BUFFER, bound.name);
    bool was_read = buffer_read(GL_COPY_READ_BUFFER, bound.start, (size_t)size, &audit->scratch);
    gl.BindBuffer(GL_COPY_READ_BUFFER, previous);
    return was_read;
}

/* Only the first element of an array, since programs leave the unused ones unset. */
static void search_member(struct search *search, GLuint index, GLint block, GLuint buffer) {
    static const GLenum wanted[] = {GL_BLOCK_INDEX, GL_TYPE, GL_OFFSET, GL_MATRIX_STRIDE,
                                    GL_IS_ROW_MAJOR};
    GLint member[COUNT_OF(wanted)] = {-1};
    const struct bytes *contents = &search->audit->scratch;
    gl.GetProgramResourceiv(search->program, GL_UNIFORM, index, COUNT_OF(wanted), wanted,
                            COUNT_OF(member), NULL, member);
    const struct uniform_type *type = uniform_type_find((GLenum)member[1]);
    if (member[0] != block || !type || type->base != VALUE_FLOAT)
        return;
    int columns = uniform_type_columns(type);
    int run = member[4] && columns > 1 ? columns : type->components / columns;
    for (int i = 0; i < type->components; i++) {
        size_t at = (size_t)member[2] + (size_t)(i / run) * (size_t)member[3] +
                    (size_t)(i % run) * sizeof(float);
        float value = 0;
        char name[128] = "";
        if (at + sizeof value <= contents->size)
            memcpy(&value, contents->data + at, sizeof value);
        if (isfinite(value))
            continue;
        gl.GetProgramResourceName(search->program, GL_UNIFORM, index, sizeof name, NULL, name);
        found(search, name, value, setter_of(search->audit, CALL_glBufferData, buffer, 0));
        return;
    }
}

static void search_block(const struct program_resource *block, void *data) {
    struct search *search = data;
    struct indexed_buffer bound =
        indexed_buffer_get(GL_UNIFORM_BUFFER, (GLuint)block_parameter(search->program, block->slot,
                                                                      GL_UNIFORM_BLOCK_BINDING));
    if (!read_block(search->audit, bound,
                    block_parameter(search->program, block->slot, GL_UNIFORM_BLOCK_DATA_SIZE)))
        return;
    for (GLint i = 0, count = gl_program_parameter(search->program, GL_ACTIVE_UNIFORMS); i < count;
         i++)
        search_member(search, (GLuint)i, block->slot, bound.name);
}

static uint64_t suspect_key(struct audit *audit, GLuint program) {
    return KEY("was given NaN", audit_object(audit, OBJECT_PROGRAM, program));
}

struct phrase uniforms_find_nan(struct audit *audit, struct audited_draw *draw, uint32_t *blame) {
    struct search search = {.audit = audit};
    bool is_wanted = audit->is_wanted;
    for (int i = 0; i < draw->program_count; i++) {
        search.program = draw->programs[i]->name;
        /* before_draw reports these. */
        audit->is_wanted = false;
        program_visit_uniforms(search.program, search_uniform, &search);
        audit->is_wanted = is_wanted;
        program_visit_blocks(search.program, search_block, &search);
    }
    *blame = search.blame;
    return search.first;
}

static void check_block(const struct program_resource *block, void *data) {
    const struct search *search = data;
    GLuint binding =
        (GLuint)block_parameter(search->program, block->slot, GL_UNIFORM_BLOCK_BINDING);
    GLint needed = block_parameter(search->program, block->slot, GL_UNIFORM_BLOCK_DATA_SIZE);
    struct indexed_buffer bound = indexed_buffer_get(GL_UNIFORM_BUFFER, binding);
    int64_t size = bound.name ? buffer_size(bound.name) : 0,
            held = size > bound.start ? size - bound.start : 0;
    held = bound.size && bound.size < held ? bound.size : held;
    /* Drivers round a block's size up to a whole vec4. */
    if (size < 0 || (held && held > needed - 16))
        return;
    report(search->audit,
           (struct report){FINDING_BLOCK_PAST_END, OBJECT_PROGRAM, search->program, binding,
                           .blame = setter_of(search->audit, CALL_glBindBufferBase, 0,
                                              (uint64_t)GL_UNIFORM_BUFFER << 32 | binding)},
           "uniform block \"%s\" takes %d bytes, but binding %u has %s, so its values are "
           "undefined. Bind a large enough range there with glBindBufferRange.",
           block->name, needed, binding,
           bound.name ? phrase("only %lld bytes of %s", (long long)held,
                               phrase_object(search->audit, OBJECT_BUFFER, bound.name).text)
                            .text
                      : "no buffer");
}

static void before_draw(struct audit *audit, struct audited_draw *draw) {
    for (int i = 0; audit->is_wanted && i < draw->program_count; i++) {
        struct search search = {audit, .program = draw->programs[i]->name};
        program_visit_blocks(search.program, check_block, &search);
        if (!map_get(&audit->notes, suspect_key(audit, search.program)))
            continue;
        program_visit_uniforms(search.program, search_uniform, &search);
        map_put(&audit->notes, suspect_key(audit, search.program), *search.first.text != '\0');
    }
}

/* Reading every uniform at every draw would be slow, so only programs that were given such a value
 * are read. */
static void after_call(struct audit *audit, const struct call *call) {
    bool is_finite = true;
    int location =
        call_changes(call->info, PIECE_BIT(UNIFORM)) ? call_arg_index(call->info, "location") : -1;
    if (location < 0)
        return;
    for (int i = 0; i < call->info->arg_count; i++) {
        if (call->info->args[i].type != VALUE_FLOAT)
            continue;
        if (call->info->args[i].shape == SHAPE_SCALAR)
            is_finite &= isfinite(call->args[i].f) != 0;
        for (size_t at = 0;
             call->sizes[i] != NO_DATA && call->args[i].p && at < call->sizes[i] / sizeof(float);
             at++)
            is_finite &= isfinite(((const float *)call->args[i].p)[at]) != 0;
    }
    if (!is_finite)
        map_put(&audit->notes,
                suspect_key(audit, location ? (GLuint)names_find(audit->player, OBJECT_PROGRAM,
                                                                 call->args[0].u)
                                            : program_for_stage(GL_ACTIVE_PROGRAM)),
                true);
}

const struct family uniforms_family = {.after_call = after_call, .before_draw = before_draw};
