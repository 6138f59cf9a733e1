/* The code with which a shader writes its record. */
#include "replay/redraw/records.h"

/* jgfx_at is the record's last slot before its values, and 0 in a run that has no record. They come
 * first, since on the desktop a global's initializer can call a function that logs. */
static const char counters[] = "highp int jgfx_at = 0, jgfx_runs = 0, jgfx_type = 0;\n"
                               "highp uint jgfx_used = 0u, jgfx_room = 0u;\n";

static const char recorder[] =
    "JGFX_STORAGE jgfx_block {\n"
    "    uint jgfx_records, jgfx_first_vertex, jgfx_last_vertex, jgfx_last_instance,\n"
    "        jgfx_last_primitive;\n"
    "    uvec4 jgfx_slots[];\n"
    "};\n"
    "void jgfx_begin() {\n"
    "    uint jgfx_index = atomicAdd(jgfx_records, 1u);\n"
    "    if (jgfx_index >= uint(jgfx_ask[0].z)) return;\n"
    "    jgfx_at = int(jgfx_index) * (jgfx_ask[0].y + 3) + 2;\n"
    "    jgfx_room = uint(jgfx_ask[0].y);\n"
    "    jgfx_used = 0u;\n"
    "}\n"
    "bool jgfx_reach() { return jgfx_at != 0 && jgfx_runs++ == jgfx_ask[0].x; }\n"
    "void jgfx_store(uvec4 jgfx_value) {\n"
    "    if (++jgfx_used <= jgfx_room) jgfx_slots[uint(jgfx_at) + jgfx_used] = jgfx_value;\n"
    "}\n"
    "void jgfx_end(int jgfx_flags, int jgfx_covered) {\n"
    "    jgfx_slots[jgfx_at - 1] = uvec4(jgfx_flags | jgfx_type << 8, jgfx_runs, jgfx_used,\n"
    "                                    jgfx_covered);\n"
    "}\n";

/* The box is tested here too, for QUIRK_SCISSOR_LEAKS_SAMPLES. */
static const char fragment_ends[] =
    "float jgfx_z;\n"
    "void jgfx_enter() {\n"
    "    ivec2 jgfx_in = jgfx_pixel(jgfx_ask[5].w) - jgfx_ask[1].xy;\n"
    "    vec2 jgfx_slope = vec2(dFdx(gl_FragCoord.z), dFdy(gl_FragCoord.z));\n"
    "    jgfx_z = gl_FragCoord.z;\n"
    "    if (jgfx_ask[3].y != 0)\n"
    "        jgfx_z += dot(jgfx_slope, intBitsToFloat(jgfx_ask[3].zw) - fract(gl_FragCoord.xy));\n"
    "    if (jgfx_ask[3].x != 0) jgfx_set_output(uvec4(jgfx_ask[4]));\n"
    "    if (jgfx_in.x >= 0 && jgfx_in.y >= 0 && jgfx_in.x < jgfx_ask[1].z &&\n"
    "        jgfx_in.y < jgfx_ask[1].w && (jgfx_ask[5].x == 0 ||\n"
    "        ivec2(jgfx_instance(), jgfx_primitive()) == jgfx_ask[5].yz)) jgfx_begin();\n"
    "    jgfx_entered();\n"
    "}\n"
    "void jgfx_leave(bool jgfx_discards) {\n"
    "    ivec3 jgfx_who = ivec3(jgfx_instance(), jgfx_primitive(),\n"
    "                           floatBitsToInt(jgfx_depth(jgfx_z)));\n"
    "    if (jgfx_ask[2].x != 0 && (jgfx_at == 0 || jgfx_who != jgfx_ask[2].yzw ||\n"
    "                               jgfx_layer() + 2 != jgfx_ask[2].x)) discard;\n"
    "    if (jgfx_at == 0) return;\n"
    "    jgfx_leaving(jgfx_discards);\n"
    "    if (jgfx_ask[0].x < 0) jgfx_store(jgfx_second_output());\n"
    "    ivec2 jgfx_on = jgfx_pixel(jgfx_ask[5].w);\n"
    "    jgfx_slots[jgfx_at - 2] = uvec4(jgfx_on.x | jgfx_on.y << 16, jgfx_who.zxy);\n"
    "    jgfx_slots[jgfx_at] = jgfx_output();\n"
    "    jgfx_end(int(jgfx_is_front()) | int(jgfx_discards) << 1 |\n"
    "             int((jgfx_samples() & jgfx_sample_mask() & jgfx_ask[0].w) != 0) << 2 |\n"
    "             (jgfx_viewport() < 0 ? 0 : jgfx_viewport() & 15) << 4 | jgfx_layer() << 16,\n"
    "             jgfx_samples());\n"
    "}\n";

static const struct {
    GLenum stage;
    const char *id, *primitive;
} identities[] = {
    {GL_VERTEX_SHADER, "gl_VertexID, 0, 0", "0"},
    {GL_TESS_CONTROL_SHADER, "gl_InvocationID, 0, 0", "gl_PrimitiveID"},
    {GL_TESS_EVALUATION_SHADER, "floatBitsToInt(gl_TessCoord)", "gl_PrimitiveID"},
    {GL_GEOMETRY_SHADER, "gl_InvocationID, 0, 0", "gl_PrimitiveIDIn"},
    {GL_COMPUTE_SHADER, "gl_GlobalInvocationID", NULL},
};

static void write_ends(GLenum stage, struct bytes *code) {
    size_t i = 0;
    while (i + 1 < COUNT_OF(identities) && identities[i].stage != stage)
        i++;
    text_append(code, "ivec3 jgfx_id() { return ivec3(%s); }\nvoid jgfx_enter() {\n",
                identities[i].id);
    if (identities[i].primitive)
        text_append(code,
                    "    ivec2 jgfx_of = ivec2(jgfx_instance(), %s);\n"
                    "    atomicMax(jgfx_first_vertex, ~uint(jgfx_id().x));\n"
                    "    atomicMax(jgfx_last_vertex, uint(jgfx_id().x));\n"
                    "    atomicMax(jgfx_last_instance, uint(jgfx_of.x));\n"
                    "    atomicMax(jgfx_last_primitive, uint(jgfx_of.y));\n"
                    "    if (jgfx_of == jgfx_ask[5].yz &&\n"
                    "        (jgfx_ask[1].w != 0 || jgfx_id() == jgfx_ask[1].xyz)) jgfx_begin();\n",
                    identities[i].primitive);
    else
        text_append(code, "    if ((jgfx_ask[1].w != 0 ? ivec3(gl_WorkGroupID) : jgfx_id()) ==\n"
                          "        jgfx_ask[1].xyz) jgfx_begin();\n");
    text_append(code, "    jgfx_entered();\n"
                      "}\n"
                      "void jgfx_leave(bool jgfx_discards) {\n"
                      "    if (jgfx_at == 0) return;\n"
                      "    jgfx_leaving(false);\n"
                      "    jgfx_slots[jgfx_at] = uvec4(jgfx_id(), 0);\n"
                      "    jgfx_end(0, 0);\n"
                      "}\n");
}

/* An expression is worked out by every fragment, as its derivatives need. */
static void write_logger(struct type type, struct bytes *declarations, struct bytes *code) {
    static const char *const paddings[] = {"", ", 0, 0, 0", ", 0, 0", ", 0", ""};
    struct bytes spelled = {0};
    text_append(&spelled, type.base == TYPE_BOOL ? "" : "highp ");
    type_spell(&spelled, type);
    const char *name = text_of(&spelled);
    text_append(declarations, "void jgfx_put(%s); void jgfx_show(%s);\n", name, name);
    text_append(code, "void jgfx_put(%s jgfx_v) {\n", name);
    if (type.base == TYPE_DOUBLE)
        text_append(code,
                    "dvec4 jgfx_d = dvec4(jgfx_v%s);\n"
                    "jgfx_store(uvec4(unpackDouble2x32(jgfx_d.x), unpackDouble2x32(jgfx_d.y)));\n"
                    "jgfx_store(uvec4(unpackDouble2x32(jgfx_d.z), unpackDouble2x32(jgfx_d.w)));\n",
                    paddings[type.rows]);
    else
        text_append(code, "jgfx_store(uvec4(%s(jgfx_v)%s));\n",
                    type.base == TYPE_FLOAT ? "floatBitsToUint" : "", paddings[type.rows]);
    text_append(code, "}\nvoid jgfx_show(%s jgfx_v) {\n", name);
    /* With room for only one slot, doubles go as floats. */
    if (type.base == TYPE_DOUBLE)
        text_append(code, "if (jgfx_room == 1u) jgfx_show(%s%.0d(jgfx_v)); else ",
                    type.rows > 1 ? "vec" : "float", type.rows > 1 ? type.rows : 0);
    text_append(code, "if (jgfx_reach()) { jgfx_put(jgfx_v); jgfx_type = %d; }\n}\n",
                8 * type.base + type.rows);
    bytes_finish(&spelled);
}

static void write_logging(enum base_type last, struct bytes *declarations, struct bytes *code) {
    text_append(declarations, "bool jgfx_reach(); highp int jgfx_length(highp int, highp int);\n"
                              "void jgfx_store(highp uvec4);\n");
    text_append(code, "int jgfx_length(int jgfx_n, int jgfx_most) {\n"
                      "    jgfx_store(uvec4(jgfx_n));\n"
                      "    return jgfx_n < jgfx_most ? jgfx_n : jgfx_most;\n"
                      "}\n");
    for (unsigned base = TYPE_BOOL; base <= last; base++) {
        for (uint8_t rows = 1; rows <= 4; rows++)
            write_logger((struct type){(uint8_t)base, rows, .columns = 1}, declarations, code);
    }
}

bool recording_link(struct recording *recording, const struct action *action,
                    struct instrument instrument, struct error *error) {
    struct bytes declarations = {0}, code = {0};
    text_append(&declarations, "%s", counters);
    text_append(&code, "%s", recorder);
    /* Insertions come from shaders that have been parsed. */
    if (instrument.insertion_count)
        write_logging(source_is_es(action->shaders->sources) ? TYPE_FLOAT : TYPE_DOUBLE,
                      &declarations, &code);
    text_append(&declarations, "%s", instrument.declarations ? instrument.declarations : "");
    text_append(&code, "%s",
                instrument.code
                    ? instrument.code
                    : "void jgfx_entered() {}\nvoid jgfx_leaving(bool jgfx_discards) {}\n");
    if (instrument.stage == GL_FRAGMENT_SHADER)
        text_append(&code, "%s", fragment_ends);
    else
        write_ends(instrument.stage, &code);
    instrument.code = text_of(&code);
    instrument.declarations = text_of(&declarations);
    bool is_linked = instrument_link(action, &instrument, &recording->variant, error);
    bytes_finish(&declarations);
    bytes_finish(&code);
    return is_linked;
}
