#include "replay/analysis/hazards/checklist.h"
#include "core/base/hash.h"
#include "replay/redraw/instrument.h"
#include <stdarg.h>
#include <stdio.h>

_Static_assert(sizeof(struct results) == 8 && sizeof(struct slot) == 48, "as the shader has them");

/* An invocation keeps only its first fault and its first NaN, without branching, and writes them
 * as it ends. That keeps the code at each site small. */
static const char declarations[] = "bool jgfx_is_muted(highp int);\n"
                                   "void jgfx_fault(bool, highp int, highp ivec3, highp ivec3);\n"
                                   "void jgfx_check_outputs();\n";
static const char common_code[] =
    "JGFX_STORAGE jgfx_block { uint jgfx_words[]; };\n"
    "int jgfx_site = 0, jgfx_first_nan = 0, jgfx_origin = 0, jgfx_outlet = 0;\n"
    "ivec3 jgfx_place = ivec3(0), jgfx_extent = ivec3(0);\n"
    "bool jgfx_is_muted(int jgfx_s) {\n"
    "    return any(equal(jgfx_ask[1], ivec4(jgfx_s))) || any(equal(jgfx_ask[2], ivec4(jgfx_s)));\n"
    "}\n"
    "void jgfx_fault(bool jgfx_is, int jgfx_s, ivec3 jgfx_at, ivec3 jgfx_size) {\n"
    "    jgfx_is = jgfx_is && jgfx_site == 0 && !jgfx_is_muted(jgfx_s);\n"
    "    jgfx_site = jgfx_is ? jgfx_s : jgfx_site;\n"
    "    jgfx_place = jgfx_is ? jgfx_at : jgfx_place;\n"
    "    jgfx_extent = jgfx_is ? jgfx_size : jgfx_extent;\n"
    "}\n"
    "void jgfx_tell(int jgfx_s, ivec3 jgfx_at) {\n"
    "    int jgfx_w = 2 + 12 * jgfx_s;\n"
    "    ivec4 jgfx_id = jgfx_who();\n"
    "    atomicAdd(jgfx_words[jgfx_w], 1u);\n"
    "    if (atomicMax(jgfx_words[jgfx_w + 1], ~uint(jgfx_id.w)) > ~uint(jgfx_id.w)) return;\n"
    "    if (atomicExchange(jgfx_words[jgfx_w + 2], 1u) != 0u) return;\n"
    "    for (int jgfx_i = 0; jgfx_i < 3; jgfx_i++) {\n"
    "        jgfx_words[jgfx_w + 3 + jgfx_i] = uint(jgfx_id[jgfx_i]);\n"
    "        jgfx_words[jgfx_w + 6 + jgfx_i] = uint(jgfx_at[jgfx_i]);\n"
    "        jgfx_words[jgfx_w + 9 + jgfx_i] = uint(jgfx_extent[jgfx_i]);\n"
    "    }\n"
    "}\n"
    "void jgfx_enter() {}\n"
    "void jgfx_leave(bool jgfx_discards) {\n"
    "    if (!jgfx_discards) jgfx_check_outputs();\n"
    "    if (jgfx_ask[0].w != 0) atomicAdd(jgfx_words[0], 1u);\n"
    "    if (jgfx_site != 0) jgfx_tell(jgfx_site, jgfx_place);\n"
    "    if (jgfx_outlet != 0)\n"
    "        jgfx_tell(jgfx_origin != 0 ? jgfx_origin : jgfx_outlet, ivec3(jgfx_outlet));\n"
    "}\n";

/* The three numbers of a deed, and a key that orders the invocations. */
static const char *identity_in(GLenum stage) {
    switch (stage) {
    case GL_COMPUTE_SHADER:
        return "gl_GlobalInvocationID, (gl_GlobalInvocationID.z * gl_NumWorkGroups.y * "
               "gl_WorkGroupSize.y + gl_GlobalInvocationID.y) * gl_NumWorkGroups.x * "
               "gl_WorkGroupSize.x + gl_GlobalInvocationID.x";
    case GL_FRAGMENT_SHADER:
        return "jgfx_pixel(jgfx_ask[3].x), 0, int(gl_FragCoord.y) << 16 | int(gl_FragCoord.x)";
    case GL_VERTEX_SHADER:
        return "gl_VertexID, gl_InstanceID, 0, (gl_InstanceID << 16) + gl_VertexID";
    case GL_GEOMETRY_SHADER:
        return "gl_PrimitiveIDIn, gl_InvocationID, 0, gl_PrimitiveIDIn * 128 + gl_InvocationID";
    case GL_TESS_CONTROL_SHADER:
        return "gl_PrimitiveID, gl_InvocationID, 0, gl_PrimitiveID * 128 + gl_InvocationID";
    default:
        return "gl_PrimitiveID, 0, 0, gl_PrimitiveID";
    }
}

void checklist_init(struct checklist *list, const struct action *action, int stage) {
    *list = (struct checklist){action, &action->shaders->sources[stage],
                               &action->shaders->syntaxes[stage], .stage = stage};
    expressions_find_running(list->syntax, &list->running);
    checklist_add(list, (struct site){0});
    text_append(&list->declarations, "%s", declarations);
    text_append(&list->code, "ivec4 jgfx_who() { return ivec4(%s); }\n%s",
                identity_in(list->source->stage), common_code);
}

void checklist_finish(struct checklist *list) {
    bytes_finish(&list->running);
    bytes_finish(&list->sites);
    bytes_finish(&list->declarations);
    bytes_finish(&list->code);
    weave_finish(&list->weave);
    map_finish(&list->defined);
}

int checklist_add(struct checklist *list, struct site site) {
    bytes_append(&list->sites, &site, sizeof site);
    return (int)checklist_site_count(list) - 1;
}

bool checklist_runs(const struct checklist *list, const struct expression *expression) {
    return !list->running.failed &&
           ARRAY_OF(bool, list->running)[expression - list->syntax->expressions];
}

void checklist_wrap(struct checklist *list, const struct expression *expression,
                    const char *opening, const char *closing, ...) {
    char text[2048];
    va_list arguments;
    va_start(arguments, closing);
    int length = vsnprintf(text, sizeof text, closing, arguments);
    va_end(arguments);
    /* No real shader needs more, and the site then simply never reports. */
    if (length < (int)sizeof text)
        weave_around(&list->weave, expression->span, opening, text);
}

void checklist_define(struct checklist *list, struct type type, const char *name,
                      const char *parameters, const char *body) {
    const uint8_t shape[] = {type.base, type.rows, type.columns};
    uint64_t key = hash_bytes(name, strlen(name), hash_bytes(shape, sizeof shape, 0));
    struct bytes whole = {0}, column = {0}, head = {0};
    if (map_get(&list->defined, key) || !map_put(&list->defined, key, true))
        return;
    text_append(&whole, type.base == TYPE_BOOL ? "" : "highp ");
    type_spell(&whole, type);
    type_spell(&column, (struct type){type.base, type.rows, .columns = 1});
    text_append(&head, "%s %s(%s jgfx_v, %s)", text_of(&whole), name, text_of(&whole), parameters);
    text_append(&list->declarations, "%s;\n", text_of(&head));
    text_append(&list->code, "%s {\nuvec4 jgfx_bits; bvec4 jgfx_mends = bvec4(false);\n",
                text_of(&head));
    for (int i = 0; i < type.columns; i++) {
        static const char *const paddings[] = {"", ", 0, 0, 0", ", 0, 0", ", 0", ""};
        char part[24];
        snprintf(part, sizeof part, type.columns > 1 ? "jgfx_v[%d]" : "jgfx_v", i);
        text_append(&list->code, "jgfx_bits = uvec4(%s(%s)%s);\n%s\n",
                    type.base == TYPE_FLOAT ? "floatBitsToUint" : "", part, paddings[type.rows],
                    body);
        /* Any number will do that is unlikely to make another NaN. */
        if (strstr(body, "jgfx_mends"))
            text_append(&list->code,
                        "%s = %s(mix(uintBitsToFloat(jgfx_bits), vec4(0.37), jgfx_mends));\n", part,
                        text_of(&column));
    }
    text_append(&list->code, "return jgfx_v;\n}\n");
    bytes_finish(&whole);
    bytes_finish(&column);
    bytes_finish(&head);
}

bool checklist_link(struct checklist *list, struct variant *variant, struct error *error) {
    const struct shader_traits *traits = &list->action->traits;
    if (!weave_order(&list->weave) || list->running.failed || list->sites.failed ||
        list->declarations.failed || list->code.failed)
        return error_set(error, "out of memory");
    if (checklist_site_count(list) > MAX_SITES)
        return error_set(error, "it has more than %d places to check", MAX_SITES);
    /* What a hidden fragment computes does no harm, unless it stores. */
    return instrument_link(
        list->action,
        &(struct instrument){.stage = list->source->stage,
                             .code = text_of(&list->code),
                             .declarations = text_of(&list->declarations),
                             .insertions = ARRAY_OF(struct insertion, list->weave.insertions),
                             .insertion_count =
                                 ARRAY_COUNT(struct insertion, list->weave.insertions),
                             .output = -1,
                             .tests_early = list->source->stage == GL_FRAGMENT_SHADER &&
                                            !traits->writes_depth && !traits->stores},
        variant, error);
}
