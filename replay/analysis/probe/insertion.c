/* Chooses the point and the variables, and links shaders that log them there. */
#include "replay/analysis/probe/probe.h"
#include "replay/analysis/probe/stop.h"
#include "replay/glsl/lines.h"
#include "replay/query/describe.h"
#include "replay/glsl/link.h"
#include "replay/player/replacements.h"

#define MAX_EXPRESSION_BYTES 1024
/* About what a driver compiles in a few seconds. */
#define MAX_STATEMENTS 4096

static json_t *describe_line(const struct bytes *text, int64_t number) {
    struct cursor line = lines_find(text, number);
    while (cursor_left(&line) && (*line.at == ' ' || *line.at == '\t'))
        line.at++;
    return describe_bytes_as_text((const char *)line.at, cursor_left(&line));
}

/* Lines are those of the source as it was written. A fix may have added some above the code. */
static bool choose_stop(struct probe *probe, const struct source *source,
                        const struct syntax *syntax, struct stop *stop) {
    static const char *const moments[] = {"before", "after", "entering", "leaving"};
    struct bytes written = {0};
    replacement_append_source(probe->workspace->player, probe->stage, &written);
    int64_t lines = lines_count_breaks(&written) + 1,
            added = lines_count_breaks(&source->text) + 1 - lines,
            line = query_number(probe->workspace, "line", -1);
    bool is_found = line < 0 ? stop_at_end(syntax, stop)
                             : line <= lines && stop_find(syntax, (uint32_t)(line + added), stop);
    if (is_found) {
        line = line < 0 ? stop->next->line - added : line;
        json_object_update_new(
            probe->answer,
            json_pack("{s:I,s:o,s:s,s:o}", "line", (json_int_t)line, "text",
                      describe_line(&written, line), "moment", moments[stop->moment], "function",
                      slots_describe_name(stop->statement->function->name->text)));
    } else if (line < 0) {
        query_fail(probe->workspace,
                   "only the first %s shader can be probed, and main is in another. Name a line of "
                   "the first, or step through them all.",
                   stage_name(probe->stage));
    } else {
        uint32_t next = line > lines ? 0 : stop_next_line(syntax, (uint32_t)(line + added));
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
                             const struct syntax *syntax, const struct stop *stop) {
    const char *wanted = query_text(probe->workspace, "variable");
    struct map inputs = {0};
    link_note_inputs(program_for_stage(probe->stage), &inputs);
    scope_list(source, syntax, stop->viewpoint, &inputs, &probe->variables);
    map_finish(&inputs);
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

static bool fail_to_link(struct probe *probe, const char *log) {
    const char *reason = strstr(log, "error: ") ? strstr(log, "error: ") + 7 : log;
    if (!probe->expression)
        return query_fail(probe->workspace,
                          "the shader does not link with a probe in it: %s. Try "
                          "naming one variable.",
                          reason);
    return query_fail(probe->workspace, "%s is not a scalar or a vector in scope on that line%s%s.",
                      probe->expression, strstr(reason, "jgfx_") ? "" : ": ",
                      strstr(reason, "jgfx_") ? "" : reason);
}

static bool link_statement(struct probe *probe, const struct stop *stop, const char *statement) {
    struct span braced = stop->statement->span;
    const struct insertion insertions[] = {{braced.first, .code = "{"},
                                           {stop->next, .code = statement},
                                           {braced.last + 1, .code = "}"}};
    struct error error;
    return recording_link(&probe->recording, &probe->action,
                          probe_instrument(probe, insertions + !stop->needs_braces,
                                           stop->needs_braces ? 3 : 1),
                          &error) ||
           fail_to_link(probe, error.text);
}

static bool write_variables(const struct probe *probe, struct bytes *code) {
    int budget = MAX_STATEMENTS;
    text_append(code, "if (jgfx_reach()) {\n");
    EACH_OF (const struct variable, variable, probe->variables) {
        if (!slots_write(variable, SLOTS_MAX_ELEMENTS, &budget, code))
            return false;
    }
    text_append(code, "}\n");
    return true;
}

bool probe_link(struct probe *probe) {
    struct shaders *shaders = probe->action.shaders;
    struct bytes statement = {0};
    struct stop stop;
    int index = probe_parse(probe);
    if (index < 0)
        return false;
    const struct source *source = &shaders->sources[index];
    if (!choose_stop(probe, source, &shaders->syntaxes[index], &stop) ||
        !choose_variables(probe, source, &shaders->syntaxes[index], &stop))
        return false;
    if (probe->expression)
        text_append(&statement, "jgfx_show(%s);", probe->expression);
    bool is_linked = (probe->expression || write_variables(probe, &statement) ||
                      query_fail(probe->workspace,
                                 "too many variables are in scope there. Name one of them.")) &&
                     link_statement(probe, &stop, text_of(&statement));
    bytes_finish(&statement);
    return is_linked;
}

bool probe_describe(struct probe *probe, const struct record *record) {
    json_t *list = json_array(), *leaf;
    struct slot_reader reader = {record->slots, record->slots + record->slot_count, json_array()};
    struct type type = {(uint8_t)(record->type / 8), record->type % 8, .columns = 1};
    if (probe->expression && type.base >= TYPE_BOOL && type.base <= TYPE_DOUBLE && type.rows <= 4)
        bytes_append(&probe->variables,
                     &(struct variable){probe->expression, .scope = "expression", .type = type},
                     sizeof(struct variable));
    EACH_OF (const struct variable, variable, probe->variables) {
        size_t next = json_array_size(list);
        slots_read(&reader, variable, SLOTS_MAX_ELEMENTS, list);
        while ((leaf = json_array_get(list, next++)))
            json_object_set_new(leaf, "scope", json_string(variable->scope));
    }
    json_object_update_new(probe->answer,
                           json_pack("{s:I,s:o,s:o}", "runs", (json_int_t)record->runs, "variables",
                                     list, "shortened", reader.shortened));
    if (probe->stage != GL_FRAGMENT_SHADER)
        self_check_add(&probe->check, CHECK_UNCHECKED, "only the probe of one pixel is checked");
    return true;
}
