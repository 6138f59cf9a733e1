/* Writes the shaders that record their variables. */
#include "replay/analysis/probe/probe.h"
#include "replay/query/describe.h"
#include "replay/glsl/link.h"
#include "replay/player/replacements.h"
#include "replay/redraw/respell.h"

#define MAX_EXPRESSION_BYTES 1024

/* jgfx_ask is the turn, the slots in a record and the room for records; then a vertex and an
 * instance. jgfx_at is 0 in a run that has no record. */
static const char recorder[] =
    "precision highp float;\nprecision highp int;\n"
    "layout(std430, binding = %u) coherent buffer jgfx_block {\n"
    "    uint jgfx_records, jgfx_first_vertex, jgfx_last_vertex, jgfx_last_instance;\n"
    "    uvec4 jgfx_slots[];\n"
    "};\n"
    "uniform ivec4 jgfx_ask[2];\n"
    "int jgfx_at = 0, jgfx_runs = 0, jgfx_used = 0;\n"
    "void jgfx_begin(uvec4 jgfx_head, uint jgfx_flags) {\n"
    "    uint jgfx_index = atomicAdd(jgfx_records, 1u);\n"
    "    if (jgfx_index >= uint(jgfx_ask[0].z)) return;\n"
    "    jgfx_at = int(jgfx_index) * (jgfx_ask[0].y + 2) + 1;\n"
    "    jgfx_slots[jgfx_at - 1] = jgfx_head;\n"
    "    jgfx_slots[jgfx_at].x = jgfx_flags;\n"
    "}\n"
    "void jgfx_discard() { if (jgfx_at != 0) jgfx_slots[jgfx_at].x |= 2u; }\n"
    "bool jgfx_reach() {\n"
    "    if (jgfx_at == 0) return false;\n"
    "    jgfx_slots[jgfx_at].y = uint(++jgfx_runs);\n"
    "    return jgfx_runs - 1 == jgfx_ask[0].x;\n"
    "}\n"
    "void jgfx_store(uvec4 jgfx_value) {\n"
    "    jgfx_used++;\n"
    "    jgfx_slots[jgfx_at + (jgfx_used < jgfx_ask[0].y ? jgfx_used : jgfx_ask[0].y)] = "
    "jgfx_value;\n"
    "}\n"
    "int jgfx_length(int jgfx_n) { jgfx_store(uvec4(jgfx_n)); return jgfx_n < %d ? jgfx_n : %d; }\n"
    "void jgfx_end(int jgfx_type) { jgfx_slots[jgfx_at].zw = uvec2(jgfx_used, jgfx_type); }\n";

static const char fragment_main[] =
    "void main() {\n"
    "    jgfx_begin(uvec4(uint(gl_FragCoord.x) | uint(gl_FragCoord.y) << 16,\n"
    "                     floatBitsToUint(gl_FragCoord.z), %s, %s), uint(gl_FrontFacing));\n"
    "    jgfx_main();\n"
    "}\n";

static const char vertex_main[] =
    "void main() {\n"
    "    atomicMax(jgfx_first_vertex, ~uint(gl_VertexID));\n"
    "    atomicMax(jgfx_last_vertex, uint(gl_VertexID));\n"
    "    atomicMax(jgfx_last_instance, uint(gl_InstanceID));\n"
    "    if (ivec2(gl_VertexID, gl_InstanceID) == jgfx_ask[1].xy) jgfx_begin(uvec4(0), 0u);\n"
    "    jgfx_main();\n"
    "}\n";

/* An expression is worked out by every fragment, as its derivatives need. */
static void write_overloads(struct bytes *declarations, struct bytes *definitions) {
    static const char *const paddings[] = {"", ", 0, 0, 0", ", 0, 0", ", 0", ""};
    text_append(declarations, "bool jgfx_reach(); void jgfx_discard(); void jgfx_end(highp int);\n"
                              "highp int jgfx_length(highp int);\n");
    for (int base = TYPE_BOOL; base <= TYPE_FLOAT; base++) {
        for (int rows = 1; rows <= 4; rows++) {
            struct bytes type = {0};
            text_append(&type, base == TYPE_BOOL ? "" : "highp ");
            type_spell(&type, (struct type){(uint8_t)base, (uint8_t)rows, .columns = 1});
            const char *name = text_of(&type);
            text_append(declarations, "void jgfx_put(%s); void jgfx_show(%s);\n", name, name);
            text_append(definitions,
                        "void jgfx_put(%s jgfx_v) { jgfx_store(uvec4(%s(jgfx_v)%s)); }\n"
                        "void jgfx_show(%s jgfx_v) { if (jgfx_reach()) { jgfx_put(jgfx_v); "
                        "jgfx_end(%d); } }\n",
                        name, base == TYPE_FLOAT ? "floatBitsToUint" : "", paddings[rows], name,
                        8 * base + rows);
            bytes_finish(&type);
        }
    }
}

static void add_text(struct bytes *code, const char *text) {
    bytes_append(code, &(struct token){text, .kind = TOKEN_SYMBOL}, sizeof(struct token));
}

/* The shader's code with `statement` at the stop, or else a call that shows `expression`. */
static void insert_probe(const struct source *source, const struct stop *stop,
                         const char *statement, const struct token_list *expression,
                         struct bytes *code) {
    struct span braced = stop->needs_braces ? stop->statement->span : (struct span){0};
    for (const struct token *at = source->code; at <= source->code + source->code_count; at++) {
        if (at == braced.first)
            add_text(code, "{");
        if (at == stop->next && expression->count) {
            add_text(code, "jgfx_show(");
            bytes_append(code, expression->at, expression->count * sizeof *at);
            add_text(code, ");");
        } else if (at == stop->next) {
            add_text(code, statement);
        }
        if (braced.last && at == braced.last + 1)
            add_text(code, "}");
        bytes_append(code, at, sizeof *at);
    }
}

static bool tells_instance(const struct probe *probe) {
    return probe->stage == GL_FRAGMENT_SHADER && !probe->traits.has_middle_stages;
}

static void write_ending(const struct probe *probe, int version, struct bytes *text) {
    text_append(text, recorder, probe->binding, SLOTS_MAX_ELEMENTS, SLOTS_MAX_ELEMENTS);
    if (tells_instance(probe))
        text_append(text, "flat in int jgfx_instance;\n");
    if (probe->stage == GL_VERTEX_SHADER)
        text_append(text, "%s", vertex_main);
    else
        text_append(text, fragment_main, tells_instance(probe) ? "jgfx_instance" : "-1",
                    version >= 320 && probe->traits.numbers_primitives ? "gl_PrimitiveID" : "-1");
}

static bool write_probed_stage(struct probe *probe, const struct source *source,
                               const struct stop *stop, int version, struct bytes *text) {
    struct bytes statement = {0}, code = {0}, declarations = {0}, definitions = {0};
    struct token_list expression = {0};
    text_append(&statement, "if (jgfx_reach()) {\n");
    bool is_written = slots_write(&probe->variables, &probe->text, &statement);
    text_append(&statement, "jgfx_end(0); }\n");
    if (!is_written)
        query_fail(probe->workspace, "too many variables are in scope there. Name one of them.");
    if (probe->expression)
        is_written &= tokens_read(&expression, probe->expression, strlen(probe->expression));
    insert_probe(source, stop, text_of(&statement), &expression, &code);
    write_overloads(&declarations, &definitions);
    if ((is_written &= !code.failed)) {
        struct source probed = *source;
        probed.code = (struct token *)code.data;
        respell(&probed, &probe->text,
                &(struct respelling){version, text_of(&declarations), "jgfx_main",
                                     "{ jgfx_discard(); discard; }"},
                text);
        write_ending(probe, version, text);
        text_append(text, "%s", text_of(&definitions));
    }
    tokens_finish(&expression);
    bytes_finish(&statement);
    bytes_finish(&code);
    bytes_finish(&declarations);
    bytes_finish(&definitions);
    return is_written;
}

static void write_other_stage(const struct probe *probe, const struct source *source, int version,
                              struct bytes *text) {
    bool passes_instance = tells_instance(probe);
    respell(source, &probe->text,
            &(struct respelling){version, "", passes_instance ? "jgfx_main" : NULL, NULL}, text);
    if (passes_instance)
        text_append(text, "flat out highp int jgfx_instance;\n"
                          "void main() { jgfx_instance = gl_InstanceID; jgfx_main(); }\n");
}

static int64_t count_lines(const struct bytes *text) {
    int64_t count = 1;
    for (size_t i = 0; i < text->size; i++)
        count += text->data[i] == '\n';
    return count;
}

static json_t *describe_line(const struct bytes *text, int64_t line) {
    const char *at = text_of(text), *end = at + text->size, *next;
    for (; (next = memchr(at, '\n', (size_t)(end - at))) && line > 1; line--)
        at = next + 1;
    end = next ? next : end;
    while (at < end && (*at == ' ' || *at == '\t'))
        at++;
    return describe_bytes_as_text(at, (size_t)(end - at) - (end > at && end[-1] == '\r'));
}

/* Lines are those of the source as it was written. A fix may have added some above the code. */
static bool choose_stop(struct probe *probe, const struct source *source, struct stop *stop) {
    static const char *const moments[] = {"before", "after", "entering", "leaving"};
    struct bytes written = {0};
    replacement_append_source(probe->workspace->player, probe->stage, &written);
    int64_t lines = count_lines(&written), added = count_lines(&source->text) - lines,
            line = query_number(probe->workspace, "line", -1);
    bool is_found =
        line < 0 ? stop_at_end(&probe->syntax, stop)
                 : line <= lines && stop_find(&probe->syntax, (uint32_t)(line + added), stop);
    if (is_found) {
        line = line < 0 ? stop->next->line - added : line;
        char *function = strdup(stop->statement->function->name->text);
        if (function)
            repair_restore_name(function);
        json_object_update_new(
            probe->answer, json_pack("{s:I,s:o,s:s,s:o}", "line", (json_int_t)line, "text",
                                     describe_line(&written, line), "moment", moments[stop->moment],
                                     "function", describe_text(function)));
        free(function);
    } else {
        uint32_t next = line > lines ? 0 : stop_next_line(&probe->syntax, (uint32_t)(line + added));
        query_fail(probe->workspace,
                   next ? "no code runs on line %lld of the %s shader. Try line %lld."
                        : "no code runs on line %lld of the %s shader, or after it.",
                   (long long)line, stage_name(probe->stage), (long long)(next - added));
    }
    bytes_finish(&written);
    return is_found;
}

/* A name gives that variable with all its parts. Anything else is left to the compiler. */
static bool choose_variables(struct probe *probe, const struct source *source,
                             const struct stop *stop) {
    const char *wanted = query_text(probe->workspace, "variable");
    scope_list(source, &probe->syntax, stop->viewpoint, &probe->inputs, &probe->variables);
    if (!wanted)
        return !probe->variables.failed;
    if (strlen(wanted) > MAX_EXPRESSION_BYTES || !wanted[strspn(wanted, " \t\r\n")] ||
        strpbrk(wanted, ";{}#") || strstr(wanted, "//") || strstr(wanted, "/*"))
        return query_fail(probe->workspace, "the variable must be a name or a short expression, "
                                            "such as color.rgb or dot(n, l).");
    EACH_OF (const struct variable, variable, probe->variables) {
        if (!probe->is_image && variable->type.base >= TYPE_STRUCT &&
            strcmp(variable->name, wanted) == 0) {
            memmove(probe->variables.data, variable, probe->variables.size = sizeof *variable);
            return true;
        }
    }
    probe->variables.size = 0;
    probe->expression = wanted;
    return true;
}

bool probe_instrument(struct probe *probe) {
    struct repair_host host = link_host(NULL, NULL);
    const struct source *probed = NULL;
    struct stop stop;
    if (!variant_read(probe->workspace->player, false, &probe->original))
        return query_fail(probe->workspace, "the capture has no source for that draw's shaders.");
    for (int i = 0; i < probe->original.count; i++) {
        struct source *source = &probe->sources[i];
        struct syntax other = {0}, *syntax = probe->original.stages[i].stage == probe->stage
                                                 ? &probe->syntax
                                                 : &other;
        *source = (struct source){probe->original.stages[i].stage,
                                  .text = probe->original.stages[i].text};
        bool is_read = source_read(source, host.extensions) && syntax_read(syntax, source);
        respell_find_names(syntax, &probe->text);
        syntax_finish(&other);
        if (!is_read)
            return query_fail(probe->workspace,
                              "the %s shader is too large or too deeply nested to probe.",
                              stage_name(source->stage));
        probed = source->stage == probe->stage ? source : probed;
    }
    if (!probed)
        return query_fail(probe->workspace, "that draw has no %s shader.",
                          stage_name(probe->stage));
    if (!choose_stop(probe, probed, &stop) || !choose_variables(probe, probed, &stop))
        return false;
    for (int i = 0; i < probe->original.count; i++) {
        struct stage_text *stage = &probe->text.fixed.stages[probe->text.fixed.count++];
        stage->stage = probe->sources[i].stage;
        if (stage->stage != probe->stage)
            write_other_stage(probe, &probe->sources[i], host.version, &stage->text);
        else if (!write_probed_stage(probe, probed, &stop, host.version, &stage->text))
            return false;
        if (stage->text.failed)
            return false;
    }
    return true;
}
