/* Weaves in the checks for NaN: in what leaves an invocation, and in each value on the way. */
#include "core/base/hash.h"
#include "replay/analysis/hazards/checklist.h"
#include "replay/glsl/builtins.h"
#include "replay/glsl/expression_text.h"

/* By its bits, since a compiler may take isnan to be false. */
#define NANS "greaterThan(jgfx_bits & 0x7fffffffu, uvec4(0x7f800000u))"

static const char output_body[] =
    "jgfx_origin = jgfx_outlet == 0 && any(" NANS ") ? jgfx_first_nan : jgfx_origin;\n"
    "jgfx_outlet = jgfx_outlet == 0 && any(" NANS ") ? jgfx_s : jgfx_outlet;";
static const char value_body[] =
    "jgfx_mends = jgfx_is_muted(jgfx_s) ? " NANS " : bvec4(false);\n"
    "jgfx_first_nan = jgfx_first_nan == 0 && !jgfx_is_muted(jgfx_s) && any(" NANS ")\n"
    "    ? jgfx_s : jgfx_first_nan;";

static bool is_float(const struct expression *expression) {
    return expression->type.base == TYPE_FLOAT && !expression->type.dimensions;
}

static int add_output(struct checklist *list, struct type type, const struct expression *shown) {
    checklist_define(list, type, "jgfx_put_out", "highp int jgfx_s", output_body);
    return checklist_add(list, (struct site){SITE_OUTPUT, .expression = shown});
}

static bool is_stage_output(const struct checklist *list, const struct expression *name) {
    GLenum stage = list->source->stage;
    const char *scope = builtin_variable_scope(name->sign->text, stage);
    if (!name->symbol)
        return scope && strcmp(scope, "output") == 0;
    return name->symbol->kind != SYMBOL_PARAMETER &&
           word_is_among(expression_storage(name),
                         stage == GL_FRAGMENT_SHADER ? "out inout" : "out varying");
}

/* Whether it names the same thing at the end of the shader. */
static bool has_fixed_place(const struct variable_use *use) {
    for (const struct expression *part = use->whole; part != use->name; part = part->operands) {
        const struct expression *index = expression_operand(part, 1);
        if (index && index->kind != EXPRESSION_LITERAL)
            return false;
    }
    return true;
}

/* A shader may mend or discard what it has put in an output, so that is looked at last of all. */
static void add_final_check(struct checklist *list, const struct variable_use *use,
                            struct bytes *checks) {
    struct bytes place = {0};
    expression_spell(&place, use->whole);
    uint64_t key = hash_bytes(place.data, place.size, 0), site = map_get(&list->defined, key);
    if (site) {
        ARRAY_OF(struct site, list->sites)[site].expression = use->whole;
    } else if ((site = (uint64_t)add_output(list, use->whole->type, use->whole)) &&
               !list->sites.failed) {
        map_put(&list->defined, key, site);
        text_append(checks, "jgfx_put_out(%s, %d);\n", text_of(&place), (int)site);
    }
    bytes_finish(&place);
}

static void watch_output(struct checklist *list, const struct expression *value,
                         const struct expression *shown) {
    if (value && is_float(value))
        checklist_wrap(list, value, "jgfx_put_out(", ", %d)", add_output(list, value->type, shown));
}

/* The floats among the members of a struct that is assigned. */
static void watch_members(struct checklist *list, const struct expression *assignment) {
    const struct expression *target = assignment->operands, *value = target->next;
    struct bytes opening = {0};
    if (value && value->kind == EXPRESSION_CONSTRUCTOR) {
        for (value = value->operands; value; value = value->next)
            watch_output(list, value, target);
        return;
    }
    if (!value || !expression_can_repeat(value, MAX_SPELLED_TOKENS))
        return;
    text_append(&opening, "(");
    for (const struct symbol *member = target->type.structure->children; member;
         member = member->next) {
        if (member->type.base != TYPE_FLOAT || member->type.dimensions)
            continue;
        text_append(&opening, "jgfx_put_out((");
        expression_spell(&opening, value);
        text_append(&opening, ").%s, %d), ", member->name->text,
                    add_output(list, member->type, target));
    }
    weave_around(&list->weave, assignment->span, text_of(&opening), ")");
    bytes_finish(&opening);
}

static void watch_write(struct checklist *list, const struct variable_use *use,
                        struct bytes *final_checks) {
    GLenum stage = list->source->stage;
    const struct expression *whole = use->whole;
    bool is_output = is_stage_output(list, use->name);
    if (is_output && stage != GL_GEOMETRY_SHADER && stage != GL_TESS_CONTROL_SHADER &&
        is_float(whole) && has_fixed_place(use))
        add_final_check(list, use, final_checks);
    else if (whole->parent->kind != EXPRESSION_ASSIGNMENT ||
             (!is_output && !word_is_among(expression_storage(use->name), "buffer shared")))
        return;
    else if (whole->type.structure && !whole->type.dimensions)
        watch_members(list, whole->parent);
    else
        watch_output(list, whole->parent, whole);
}

void nans_weave_outputs(struct checklist *list) {
    struct bytes checks = {0};
    struct variable_use use;
    text_append(&checks, "void jgfx_check_outputs() {\n");
    EACH_EXPRESSION (each, *list->syntax) {
        const struct expression *last = each->operands;
        if (!checklist_runs(list, each))
            continue;
        /* What is packed is on its way out as an integer. */
        if (expression_calls(each, "imageStore") || expression_calls(each, "pack")) {
            while (last && last->next)
                last = last->next;
            watch_output(list, last, each);
        } else if (variable_use_of(each, &use) && use.writes) {
            watch_write(list, &use, &checks);
        }
    }
    text_append(&checks, "}\n");
    weave_at_end(&list->weave, list->source, text_of(&checks));
    bytes_finish(&checks);
}

static void watch_value(struct checklist *list, enum site_kind kind, const struct expression *value,
                        const char *opening) {
    checklist_define(list, value->type, "jgfx_made", "highp int jgfx_s", value_body);
    checklist_wrap(list, value, opening, ", %d)",
                   checklist_add(list, (struct site){kind, .expression = value}));
}

/* `a /= b` becomes `a = jgfx_made(a /= b)`, so that `a` can be mended. */
static void watch_update(struct checklist *list, const struct expression *update) {
    struct bytes opening = {0};
    if (expression_can_repeat(update->operands, MAX_SPELLED_TOKENS)) {
        expression_spell(&opening, update->operands);
        text_append(&opening, " = ");
    }
    text_append(&opening, "jgfx_made(");
    watch_value(list, SITE_OPERATION, update, text_of(&opening));
    bytes_finish(&opening);
}

static bool comes_from_outside(const struct checklist *list, const struct variable_use *use) {
    const struct symbol *symbol = use->name->symbol;
    if (!use->reads || use->writes || !is_float(use->whole) ||
        expression_calls(use->whole->parent, "interpolateAt") || is_stage_output(list, use->name))
        return false;
    return !symbol || (symbol->kind != SYMBOL_PARAMETER && *expression_storage(use->name));
}

/* Every value that could be the first NaN is watched, so the operands of that one were numbers. */
void nans_weave_operations(struct checklist *list) {
    struct variable_use use;
    EACH_EXPRESSION (each, *list->syntax) {
        if (!checklist_runs(list, each))
            continue;
        if (each->is_variable && variable_use_of(each, &use) && comes_from_outside(list, &use))
            watch_value(list, SITE_INPUT, use.whole, "jgfx_made(");
        if (!is_float(each) || each->kind == EXPRESSION_LITERAL)
            continue;
        if (!each->is_variable) {
            /* A constant that is NaN is meant to be. */
            if (each->parent && each->parent->is_variable && !expression_selects(each->parent))
                watch_value(list, SITE_INPUT, each, "jgfx_made(");
        } else if (expression_calls(each, "")) {
            const char *name = each->sign->text;
            bool is_input = builtin_reads_texel(name) || strstr(name, "BitsToFloat") ||
                            strncmp(name, "unpack", 6) == 0 || strncmp(name, "dFd", 3) == 0 ||
                            strncmp(name, "fwidth", 6) == 0 || strncmp(name, "interp", 6) == 0;
            watch_value(list, is_input ? SITE_INPUT : SITE_OPERATION, each, "jgfx_made(");
        } else if (each->kind == EXPRESSION_BINARY) {
            watch_value(list, SITE_OPERATION, each, "jgfx_made(");
        } else if (each->kind == EXPRESSION_ASSIGNMENT && !token_is(each->sign, "=")) {
            watch_update(list, each);
        }
    }
}
