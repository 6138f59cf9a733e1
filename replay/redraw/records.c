#include "replay/redraw/records.h"
#include "replay/redraw/storage.h"
#include <stdlib.h>

/* As the shader reads jgfx_ask. */
union ask {
    struct {
        GLint turn, slot_room, room, samples;
        struct box box; /* or the vertex and the instance */
        GLint only_one, only_instance, only_primitive;
        float only_depth;
        GLint has_under, has_position;
        float position[2];
        union texel under;
    };
    GLint vectors[REDRAW_ASK_VECTORS][4];
};
_Static_assert(sizeof(struct record) == 3 * sizeof(union texel), "the shader writes three slots");

/* jgfx_at is the record's last slot before its values, and 0 in a run that has no record. */
static const char recorder[] =
    "JGFX_STORAGE jgfx_block {\n"
    "    uint jgfx_records, jgfx_first_vertex, jgfx_last_vertex, jgfx_last_instance;\n"
    "    uvec4 jgfx_slots[];\n"
    "};\n"
    "int jgfx_at = 0, jgfx_runs = 0, jgfx_used = 0, jgfx_type = 0;\n"
    "void jgfx_begin() {\n"
    "    uint jgfx_index = atomicAdd(jgfx_records, 1u);\n"
    "    if (jgfx_index < uint(jgfx_ask[0].z)) jgfx_at = int(jgfx_index) * (jgfx_ask[0].y + 3) + "
    "2;\n"
    "}\n"
    "bool jgfx_reach() { return jgfx_at != 0 && jgfx_runs++ == jgfx_ask[0].x; }\n"
    "void jgfx_store(uvec4 jgfx_value) {\n"
    "    if (jgfx_at != 0 && ++jgfx_used <= jgfx_ask[0].y) jgfx_slots[jgfx_at + jgfx_used] = "
    "jgfx_value;\n"
    "}\n"
    "void jgfx_end(int jgfx_flags, int jgfx_covered) {\n"
    "    jgfx_slots[jgfx_at - 1] = uvec4(jgfx_flags | jgfx_type << 8, jgfx_runs, jgfx_used,\n"
    "                                    jgfx_covered);\n"
    "}\n";

/* The box is tested here too, for QUIRK_SCISSOR_LEAKS_SAMPLES. */
static const char fragment_ends[] =
    "float jgfx_z;\n"
    "void jgfx_enter() {\n"
    "    ivec2 jgfx_in = ivec2(gl_FragCoord.xy) - jgfx_ask[1].xy;\n"
    "    vec2 jgfx_slope = vec2(dFdx(gl_FragCoord.z), dFdy(gl_FragCoord.z));\n"
    "    jgfx_z = gl_FragCoord.z;\n"
    "    if (jgfx_ask[3].y != 0)\n"
    "        jgfx_z += dot(jgfx_slope, intBitsToFloat(jgfx_ask[3].zw) - fract(gl_FragCoord.xy));\n"
    "    if (jgfx_ask[3].x != 0) jgfx_set_output(uvec4(jgfx_ask[4]));\n"
    "    if (jgfx_in.x >= 0 && jgfx_in.y >= 0 && jgfx_in.x < jgfx_ask[1].z &&\n"
    "        jgfx_in.y < jgfx_ask[1].w) jgfx_begin();\n"
    "}\n"
    "void jgfx_leave(bool jgfx_discards) {\n"
    "    ivec3 jgfx_who = ivec3(jgfx_instance(), jgfx_primitive(),\n"
    "                           floatBitsToInt(jgfx_depth(jgfx_z)));\n"
    "    if (jgfx_ask[2].x != 0 && (jgfx_at == 0 || jgfx_who != jgfx_ask[2].yzw ||\n"
    "                               jgfx_layer() + 2 != jgfx_ask[2].x)) discard;\n"
    "    if (jgfx_at == 0) return;\n"
    "    if (jgfx_ask[0].x < 0) jgfx_store(jgfx_second_output());\n"
    "    jgfx_slots[jgfx_at - 2] =\n"
    "        uvec4(int(gl_FragCoord.x) | int(gl_FragCoord.y) << 16, jgfx_who.zxy);\n"
    "    jgfx_slots[jgfx_at] = jgfx_output();\n"
    "    jgfx_end(int(jgfx_is_front()) | int(jgfx_discards) << 1 |\n"
    "             int((jgfx_samples() & jgfx_sample_mask() & jgfx_ask[0].w) != 0) << 2 |\n"
    "             (jgfx_viewport() < 0 ? 0 : jgfx_viewport() & 15) << 4 | jgfx_layer() << 16,\n"
    "             jgfx_samples());\n"
    "}\n";

static const char vertex_ends[] =
    "void jgfx_enter() {\n"
    "    atomicMax(jgfx_first_vertex, ~uint(gl_VertexID));\n"
    "    atomicMax(jgfx_last_vertex, uint(gl_VertexID));\n"
    "    atomicMax(jgfx_last_instance, uint(gl_InstanceID));\n"
    "    if (ivec2(gl_VertexID, gl_InstanceID) == jgfx_ask[1].xy) jgfx_begin();\n"
    "}\n"
    "void jgfx_leave(bool jgfx_discards) { if (jgfx_at != 0) jgfx_end(0, 0); }\n";

/* An expression is worked out by every fragment, as its derivatives need. */
static void write_logging(struct bytes *declarations, struct bytes *code) {
    static const char *const paddings[] = {"", ", 0, 0, 0", ", 0, 0", ", 0", ""};
    text_append(declarations, "bool jgfx_reach(); highp int jgfx_length(highp int);\n");
    text_append(code,
                "int jgfx_length(int jgfx_n) { jgfx_store(uvec4(jgfx_n)); return jgfx_n < %d ? "
                "jgfx_n : %d; }\n",
                RECORD_MAX_ELEMENTS, RECORD_MAX_ELEMENTS);
    for (int base = TYPE_BOOL; base <= TYPE_FLOAT; base++) {
        for (int rows = 1; rows <= 4; rows++) {
            struct bytes type = {0};
            text_append(&type, base == TYPE_BOOL ? "" : "highp ");
            type_spell(&type, (struct type){(uint8_t)base, (uint8_t)rows, .columns = 1});
            const char *name = text_of(&type);
            text_append(declarations, "void jgfx_put(%s); void jgfx_show(%s);\n", name, name);
            text_append(code,
                        "void jgfx_put(%s jgfx_v) { jgfx_store(uvec4(%s(jgfx_v)%s)); }\n"
                        "void jgfx_show(%s jgfx_v) { if (jgfx_reach()) { jgfx_put(jgfx_v); "
                        "jgfx_type = %d; } }\n",
                        name, base == TYPE_FLOAT ? "floatBitsToUint" : "", paddings[rows], name,
                        8 * base + rows);
            bytes_finish(&type);
        }
    }
}

bool recording_link(struct recording *recording, const struct action *action,
                    struct instrument instrument, struct error *error) {
    struct bytes declarations = {0}, code = {0};
    text_append(&code, "%s%s", recorder,
                instrument.stage == GL_VERTEX_SHADER ? vertex_ends : fragment_ends);
    if (instrument.insertion_count)
        write_logging(&declarations, &code);
    instrument.code = text_of(&code);
    instrument.declarations = text_of(&declarations);
    bool is_linked = instrument_link(action, &instrument, &recording->variant, error);
    bytes_finish(&declarations);
    bytes_finish(&code);
    return is_linked;
}

static size_t record_size(const struct recording *recording) {
    return sizeof(struct record) + recording->slot_room * sizeof(union texel);
}

static bool run(const struct recording *recording, const struct action *action,
                const struct record *only, struct redraw how, struct bytes *results) {
    size_t size = sizeof(struct tally) + recording->room * record_size(recording);
    bool has_fragments = recording->box.width;
    union ask ask = {{recording->turn, (GLint)recording->slot_room, (GLint)recording->room,
                      (GLint)recording->samples,
                      has_fragments ? recording->box
                                    : (struct box){recording->vertex, recording->instance, 0, 0},
                      .has_under = recording->under != NULL,
                      .has_position = recording->position != NULL}};
    if (recording->position)
        memcpy(ask.position, recording->position, sizeof ask.position);
    if (recording->under)
        ask.under = *recording->under;
    if (only) {
        ask.only_one = only->layer + 2;
        ask.only_instance = only->instance;
        ask.only_primitive = only->primitive;
        ask.only_depth = only->depth;
    }
    how.box = &recording->box;
    how.variant = &recording->variant;
    how.ask = (const GLint(*)[4])ask.vectors;
    if (!(how.storage = storage_create(NULL, size)))
        return false;
    bool has_run = only ? redraw_passes(action, how) : redraw(action, &how);
    return storage_take(how.storage, only ? sizeof(struct tally) : size, results) && has_run;
}

bool recording_run(struct recording *recording, const struct action *action) {
    return run(recording, action, NULL, (struct redraw){.lifted = recording->lifted},
               &recording->results);
}

bool recording_passes(const struct recording *recording, const struct action *action,
                      const struct record *only, struct redraw how) {
    struct bytes tally = {0};
    bool passes = run(recording, action, only, how, &tally);
    bytes_finish(&tally);
    return passes;
}

const struct tally *recording_tally(const struct recording *recording) {
    return (const struct tally *)recording->results.data;
}

struct record *recording_at(const struct recording *recording, size_t index) {
    return (struct record *)(recording->results.data + sizeof(struct tally) +
                             index * record_size(recording));
}

/* Without numbers, the order in which they came is the best guess. */
int record_compare(const struct record *a, const struct record *b) {
    if (a->instance != b->instance)
        return a->instance < b->instance ? -1 : 1;
    if (a->primitive != b->primitive)
        return a->primitive < b->primitive ? -1 : 1;
    return (a > b) - (a < b);
}

static int compare_pointers(const void *left, const void *right) {
    return record_compare(*(const struct record *const *)left,
                          *(const struct record *const *)right);
}

void recording_sort(const struct recording *recording, struct bytes *records) {
    bytes_resize(records, 0);
    for (size_t i = 0; i < recording_tally(recording)->records && i < recording->room; i++)
        bytes_append(records, &(struct record *){recording_at(recording, i)},
                     sizeof(struct record *));
    if (records->size)
        qsort(records->data, ARRAY_COUNT(struct record *, *records), sizeof(struct record *),
              compare_pointers);
}
