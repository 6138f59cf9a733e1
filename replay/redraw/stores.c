#include "replay/redraw/stores.h"
#include "replay/glsl/expression_text.h"
#include "replay/glsl/variable_use.h"
#include "replay/redraw/instrument.h"
#include "replay/redraw/storage.h"
#include "replay/redraw/weave.h"

/* They take the image's unit, the line and the place. */
static const char declarations[] = "highp int jgfx_stores(highp int, highp int, highp int);\n"
                                   "highp ivec2 jgfx_stores(highp int, highp int, highp ivec2);\n"
                                   "highp ivec3 jgfx_stores(highp int, highp int, highp ivec3);\n";

/* Asks: the lowest texel with the unit, and the highest. */
static const char watching_code[] =
    "JGFX_STORAGE jgfx_block {\n"
    "    uint jgfx_count, jgfx_unknown_count, jgfx_line, jgfx_first, jgfx_last;\n"
    "    int jgfx_low[3], jgfx_high[3];\n"
    "};\n"
    "ivec3 jgfx_stores(int jgfx_unit, int jgfx_on, ivec3 jgfx_at) {\n"
    "    if (any(lessThan(jgfx_at, jgfx_ask[0].xyz)) ||\n"
    "        any(greaterThan(jgfx_at, jgfx_ask[1].xyz)) ||\n"
    "        (jgfx_unit >= 0 && jgfx_unit != jgfx_ask[0].w)) return jgfx_at;\n"
    "    if (jgfx_unit < 0) atomicAdd(jgfx_unknown_count, 1u); else atomicAdd(jgfx_count, 1u);\n"
    "    atomicMax(jgfx_line, uint(jgfx_on));\n"
    "    atomicMin(jgfx_first, jgfx_invocation());\n"
    "    atomicMax(jgfx_last, jgfx_invocation());\n"
    "    for (int jgfx_i = 0; jgfx_i < 3; jgfx_i++) {\n"
    "        atomicMin(jgfx_low[jgfx_i], jgfx_at[jgfx_i]);\n"
    "        atomicMax(jgfx_high[jgfx_i], jgfx_at[jgfx_i]);\n"
    "    }\n"
    "    return jgfx_at;\n"
    "}\n"
    "ivec2 jgfx_stores(int jgfx_unit, int jgfx_on, ivec2 jgfx_at) {\n"
    "    return jgfx_stores(jgfx_unit, jgfx_on, ivec3(jgfx_at, jgfx_ask[0].z)).xy;\n"
    "}\n"
    "int jgfx_stores(int jgfx_unit, int jgfx_on, int jgfx_at) {\n"
    "    return jgfx_stores(jgfx_unit, jgfx_on, ivec3(jgfx_at, 0, jgfx_ask[0].z)).x;\n"
    "}\n"
    "void jgfx_enter() {}\n"
    "void jgfx_leave(bool jgfx_discards) {}\n";

static const char compute_invocation[] =
    "uint jgfx_invocation() {\n"
    "    uvec3 jgfx_all = gl_NumWorkGroups * gl_WorkGroupSize, jgfx_id = gl_GlobalInvocationID;\n"
    "    return (jgfx_id.z * jgfx_all.y + jgfx_id.y) * jgfx_all.x + jgfx_id.x;\n"
    "}\n";

/* Appends GLSL for the image's unit, which is -1 if jgfx cannot tell. */
static void append_unit(GLuint program, const struct expression *image, struct bytes *code) {
    const struct expression *index =
        image->kind == EXPRESSION_INDEX ? expression_operand(image, 1) : NULL;
    const struct expression *name = index ? image->operands : image;
    GLint location = -1, unit = -1;
    if (name->kind == EXPRESSION_NAME && name->symbol && name->symbol->kind == SYMBOL_GLOBAL &&
        !image->has_effects)
        location = gl.GetUniformLocation(program, name->sign->text);
    if (location >= 0)
        gl.GetUniformiv(program, location, &unit);
    text_append(code, "%d", unit);
    if (unit >= 0 && index) {
        text_append(code, " + int(");
        expression_spell(code, index);
        text_append(code, ")");
    }
}

/* Passes the place of each store and atomic operation through jgfx_stores. */
static void weave_stores(const struct shaders *shaders, int stage, struct weave *weave) {
    EACH_EXPRESSION (call, shaders->syntaxes[stage]) {
        struct bytes opening = {0};
        if ((!expression_calls(call, "imageStore") && !expression_calls(call, "imageAtomic")) ||
            !expression_operand(call, 1))
            continue;
        text_append(&opening, "jgfx_stores(");
        append_unit(shaders->programs[shaders->owners[stage]], call->operands, &opening);
        text_append(&opening, ", %u,", call->sign->line);
        weave_around(weave, expression_operand(call, 1)->span, text_of(&opening), ")");
        bytes_finish(&opening);
    }
}

static bool run_watched(const struct action *action, const struct variant *variant,
                        const struct store_watch *watch, struct stores *stores) {
    const GLint *low = watch->low, *high = watch->high;
    const GLint ask[REDRAW_ASK_VECTORS][4] = {{low[0], low[1], low[2], (GLint)watch->unit},
                                              {high[0], high[1], high[2]}};
    struct bytes written = {0};
    struct redraw how = {.variant = variant,
                         .ask = ask,
                         .storage = storage_create(stores, sizeof *stores),
                         .call = watch->call};
    bool has_run = redraw(action, &how);
    has_run &= storage_take(how.storage, sizeof *stores, &written);
    if (has_run)
        memcpy(stores, written.data, sizeof *stores);
    bytes_finish(&written);
    return has_run;
}

bool stores_watch(const struct action *action, int stage, const struct store_watch *watch,
                  struct stores *stores, struct error *error) {
    GLenum kind = action->shaders->text.stages[stage].stage;
    struct weave weave = {0};
    struct bytes code = {0};
    struct variant variant;
    *stores = (struct stores){.first = UINT32_MAX, .low = {INT32_MAX, INT32_MAX, INT32_MAX}};
    weave_stores(action->shaders, stage, &weave);
    text_append(&code, "%s%s",
                kind == GL_COMPUTE_SHADER ? compute_invocation
                                          : "uint jgfx_invocation() { return 0u; }\n",
                watching_code);
    bool is_watched = weave_order(&weave) || error_set(error, "out of memory");
    if (is_watched && weave.insertions.size)
        is_watched =
            instrument_link(action,
                            &(struct instrument){
                                .stage = kind,
                                .code = text_of(&code),
                                .declarations = declarations,
                                .insertions = ARRAY_OF(struct insertion, weave.insertions),
                                .insertion_count = ARRAY_COUNT(struct insertion, weave.insertions),
                                .output = -1},
                            &variant, error) &&
            (run_watched(action, &variant, watch, stores) ||
             error_set(error, "the driver refused the changed shaders"));
    weave_finish(&weave);
    bytes_finish(&code);
    return is_watched;
}
