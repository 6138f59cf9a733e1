/* The GLSL that logs events, and the events that belong to no statement. */
#include "replay/analysis/step/plan.h"

/* Each takes a driver some milliseconds to compile. */
#define MAX_VARIABLE_STATEMENTS 256
#define MAX_INPUT_STATEMENTS 512

uint32_t plan_add_site(struct plan *plan, struct site site) {
    size_t index = ARRAY_COUNT(struct site, plan->sites);
    bytes_append(&plan->sites, &site, sizeof site);
    plan->sites.failed |= index >> EVENT_SITE_BITS != 0;
    return (uint32_t)index;
}

static void surround(struct plan *plan, struct span span, struct site site, const char *format) {
    struct bytes opening = {0};
    text_append(&opening, format, plan_add_site(plan, site));
    weave_around(&plan->weave, span, text_of(&opening), ")");
    bytes_finish(&opening);
}

/* The brackets keep a comma operator from parting the arguments. */
void plan_note(struct plan *plan, struct span span, struct site site) {
    weave_around(&plan->weave, span, "(", ")");
    surround(plan, span, site, "jgfx_note(%u,");
}

void plan_mark(struct plan *plan, struct span span, struct site site) {
    surround(plan, span, site, "(jgfx_mark(%u),");
}

void plan_log(struct plan *plan, struct site site, const char *glsl, int *budget,
              struct bytes *code) {
    struct variable logged = site.variable;
    struct bytes parts = {0};
    int left = budget ? *budget : MAX_VARIABLE_STATEMENTS;
    logged.name = glsl;
    if (!slots_write(&logged, site_most_elements(&site), &left, &parts)) {
        bytes_append(&plan->unlisted, site.variable.name, strlen(site.variable.name) + 1);
        site.kind = site.kind == SITE_WRITE ? SITE_FORGET : site.kind;
        site.variable.type = (struct type){0};
        text_append(code, "jgfx_mark(%u);\n", plan_add_site(plan, site));
    } else if (type_is_numeric(logged.type)) {
        text_append(code, "jgfx_note(%u, %s);\n", plan_add_site(plan, site), glsl);
    } else {
        text_append(code, "jgfx_mark(%u);\n%s", plan_add_site(plan, site), text_of(&parts));
    }
    if (budget && left >= 0)
        *budget = left;
    bytes_finish(&parts);
}

static void add_note(struct plan *plan, struct type type) {
    static const char *const paddings[] = {"", ", 0, 0", ", 0", ""};
    struct bytes spelled = {0};
    bool is_small = type.columns == 1 && type.rows < 4 && type.base != TYPE_DOUBLE;
    text_append(&spelled, type.base == TYPE_BOOL ? "" : "highp ");
    type_spell(&spelled, type);
    const char *name = text_of(&spelled);
    text_append(&plan->declarations, "%s jgfx_note(highp int, %s);\n", name, name);
    text_append(&plan->code,
                "%s jgfx_note(int jgfx_site, %s jgfx_v) {\njgfx_store(uvec4(jgfx_site | %d", name,
                name, (type.base | type.rows << 4 | type.columns << 8) << EVENT_SITE_BITS);
    if (is_small)
        text_append(&plan->code, ", %s(jgfx_v)%s", type.base == TYPE_FLOAT ? "floatBitsToUint" : "",
                    paddings[type.rows]);
    text_append(&plan->code, "));\n");
    for (int i = 0; !is_small && i < type.columns; i++)
        text_append(&plan->code,
                    type.columns > 1 ? "jgfx_put(jgfx_v[%d]);\n" : "jgfx_put(jgfx_v);\n", i);
    text_append(&plan->code, "return jgfx_v;\n}\n");
    bytes_finish(&spelled);
}

static void add_notes(struct plan *plan) {
    unsigned last = source_is_es(plan->units->source) ? TYPE_FLOAT : TYPE_DOUBLE;
    text_append(&plan->declarations, "highp int jgfx_mark(highp int);\n");
    text_append(&plan->code,
                "int jgfx_mark(int jgfx_site) { jgfx_store(uvec4(jgfx_site)); return 0; }\n");
    for (unsigned base = TYPE_BOOL; base <= last; base++) {
        uint8_t most_columns = base < TYPE_FLOAT ? 1 : 4;
        for (uint8_t columns = 1; columns <= most_columns; columns++) {
            for (uint8_t rows = columns > 1 ? 2 : 1; rows <= 4; rows++)
                add_note(plan, (struct type){(uint8_t)base, rows, .columns = columns});
        }
    }
}

static bool is_of_kind(const struct variable *variable, enum site_kind kind) {
    if (variable->type.base < TYPE_STRUCT)
        return false;
    if (kind != SITE_INPUT)
        return strcmp(variable->scope, kind == SITE_OUTPUT ? "output" : "shared") == 0;
    return word_is_among(variable->scope, "input constant uniform") ||
           (strcmp(variable->scope, "global") == 0 && variable->symbol->equals);
}

/* Defines a function at the end of each shader, where it sees all of that one's globals, and
 * appends calls of them to the code. Returns how many variables they log. */
static size_t add_listing(struct plan *plan, enum site_kind kind, const struct map *active) {
    int budget = MAX_INPUT_STATEMENTS;
    size_t count = 0;
    for (int i = 0; i < plan->unit_count; i++) {
        const struct source *source = plan->units[i].source;
        struct bytes variables = {0}, code = {0};
        scope_list(source, plan->units[i].syntax, source->code + source->code_count, active,
                   &variables);
        text_append(&plan->declarations, "void jgfx_list_%u_%d();\n", kind, i);
        text_append(&plan->code, "jgfx_list_%u_%d();\n", kind, i);
        text_append(&code, "void jgfx_list_%u_%d() {\n", kind, i);
        EACH_OF (const struct variable, variable, variables) {
            if (!is_of_kind(variable, kind))
                continue;
            plan_log(plan, (struct site){kind, .variable = *variable}, variable->name, &budget,
                     &code);
            count++;
        }
        text_append(&code, "}\n");
        weave_at_end(&plan->weave, source, text_of(&code));
        plan->code.failed |= code.failed || variables.failed;
        bytes_finish(&variables);
        bytes_finish(&code);
    }
    return count;
}

void plan_add_functions(struct plan *plan, const struct map *active) {
    struct bytes *code = &plan->code;
    add_notes(plan);
    text_append(&plan->declarations,
                "void jgfx_outputs(); void jgfx_shared(); bool jgfx_always();\n");
    text_append(code, "bool jgfx_always() { return jgfx_ask[0].y >= 0; }\n");
    text_append(code, "void jgfx_entered() {\nif (jgfx_room == 0u) return;\n");
    if (!plan->logs_only_outputs)
        add_listing(plan, SITE_INPUT, active);
    text_append(code, "}\nvoid jgfx_outputs() {\nif (jgfx_room == 0u) return;\njgfx_mark(%u);\n",
                plan_add_site(plan, (struct site){.kind = SITE_OUTPUTS}));
    plan->output_count = add_listing(plan, SITE_OUTPUT, active);
    /* A geometry shader's outputs count only as it emits them. */
    text_append(code, "}\nvoid jgfx_leaving(bool jgfx_discards) { %s }\n",
                plan->stage == GL_GEOMETRY_SHADER ? "" : "if (!jgfx_discards) jgfx_outputs();");
    /* The logs of a whole workgroup do without. */
    text_append(code,
                "uint jgfx_listed = 0u;\n"
                "void jgfx_shared() {\n"
                "if (jgfx_room == 0u || jgfx_ask[1].w != 0 || jgfx_listed >= %du) return;\n"
                "jgfx_listed -= jgfx_used;\n",
                SHARED_MAX_SLOTS);
    plan->has_shared_memory = add_listing(plan, SITE_SHARED, active);
    text_append(code, "jgfx_listed += jgfx_used;\n}\n");
}
