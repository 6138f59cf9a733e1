/* What running the shaders with checks shows, if that was asked for. */
#include "replay/analysis/findings/audit.h"
#include "replay/analysis/hazards/hazards.h"
#include "replay/glsl/expression_text.h"
#include "replay/glsl/variable_use.h"
#include "replay/query/describe.h"

/* Each check repeats an action at least once for each stage. In a frame that is done for the first
 * action of each program, and for others while this lasts. */
#define ACTIONS_PER_FRAME 256

struct checked_stage {
    struct audit *audit;
    const struct shaders *shaders;
    int index;
    GLenum stage;
    GLuint program;
    int target_height;
};

static struct phrase quote(const struct expression *expression) {
    struct bytes text = {0};
    expression_quote(&text, expression);
    struct phrase quoted = phrase("`%.200s`", text_of(&text));
    bytes_finish(&text);
    return quoted;
}

static struct phrase phrase_invocation(const struct checked_stage *checked, const int32_t who[3]) {
    switch (checked->stage) {
    case GL_COMPUTE_SHADER:
        return phrase("invocation %d,%d,%d", who[0], who[1], who[2]);
    case GL_FRAGMENT_SHADER:
        return phrase("pixel %d,%d", who[0], checked->target_height - 1 - who[1]);
    case GL_VERTEX_SHADER:
        return who[1] ? phrase("vertex %d of instance %d", who[0], who[1])
                      : phrase("vertex %d", who[0]);
    default:
        return phrase("primitive %d", who[0]);
    }
}

/* The fields that choose it in a "step" request. */
static json_t *describe_invocation(const struct checked_stage *checked, const int32_t who[3]) {
    switch (checked->stage) {
    case GL_COMPUTE_SHADER:
        return json_pack("{s:[i,i,i]}", "invocation", who[0], who[1], who[2]);
    case GL_FRAGMENT_SHADER:
        return json_pack("{s:i,s:i}", "x", who[0], "y", checked->target_height - 1 - who[1]);
    case GL_VERTEX_SHADER:
        return json_pack("{s:i,s:i}", "vertex", who[0], "instance", who[1]);
    default:
        return json_pack("{s:i,s:i}", "primitive", who[0], "vertex", who[1]);
    }
}

static struct phrase phrase_others(const struct hazard *hazard) {
    return hazard->count > 1
               ? phrase(" So %s %u more.", hazard->count == 2 ? "does" : "do", hazard->count - 1)
               : phrase("%s", "");
}

static struct phrase phrase_numbers(const int32_t numbers[3], int count, char separator) {
    return count == 1 ? phrase("%d", numbers[0])
           : count == 2
               ? phrase("%d%c%d", numbers[0], separator, numbers[1])
               : phrase("%d%c%d%c%d", numbers[0], separator, numbers[1], separator, numbers[2]);
}

static void explain_index(struct bytes *text, const struct hazard *hazard, const char *who) {
    const struct expression *element = hazard->deed.expression, *root = expression_root(element);
    bool is_in_buffer = root && strcmp(expression_storage(root), "buffer") == 0;
    text_append(text, "in %s, %s uses index %d, but %s has %d elements%s.%s %s",
                quote(element).text, who, hazard->at[0], quote(element->operands).text,
                hazard->size[0], is_in_buffer ? " in the buffer that is bound" : "",
                phrase_others(hazard).text,
                is_in_buffer ? "Keep the index in range, or bind a larger buffer."
                             : "Keep the index in range.");
}

static void explain_texel(struct bytes *text, const struct hazard *hazard, const char *who) {
    const struct expression *call = hazard->deed.expression;
    int rows = call->operands->next->type.rows ? call->operands->next->type.rows : 3;
    text_append(text, "%s gives %s the texel %s, but %s ", who, call->sign->text,
                phrase_numbers(hazard->at, rows, ',').text, quote(call->operands).text);
    if (hazard->size[0] > 0)
        text_append(text, "is %s.", phrase_numbers(hazard->size, rows, 'x').text);
    else
        text_append(text, "lacks that level.");
    text_append(text, "%s %s", phrase_others(hazard).text,
                hazard->kind == HAZARD_OVERHANG
                    ? "They are of the last workgroups, which stick out. Let them skip this."
                : expression_calls(call, "texelFetch")
                    ? "What they get differs between GPUs. Clamp the coordinate."
                : expression_calls(call, "imageLoad") ? "They get black. Clamp the coordinate."
                                                      : "GL drops such a store.");
}

static const char *verb_of(const struct deed *deed) {
    return deed->is_atomic ? "updates" : deed->writes ? "writes" : "reads";
}

static void explain_race(struct bytes *text, const struct checked_stage *checked,
                         const struct hazard *hazard, const char *who) {
    const struct deed *deed = &hazard->deed, *other = &hazard->other;
    text_append(text,
                "%s %s shared %s, and %s %s it on line %u, with no barrier() between. Which comes "
                "first is luck. %s",
                who, verb_of(deed), hazard->element, phrase_invocation(checked, other->who).text,
                verb_of(other), other->expression->span.first->line,
                deed->expression == other->expression
                    ? "Use an atomic function, or give each invocation an element of its own."
                    : "Put a barrier() between the two.");
}

static void explain(struct bytes *text, const struct checked_stage *checked,
                    const struct hazard *hazard) {
    struct phrase who = phrase_invocation(checked, hazard->deed.who);
    if (hazard->kind == HAZARD_INDEX)
        explain_index(text, hazard, who.text);
    else if (hazard->kind == HAZARD_RACE)
        explain_race(text, checked, hazard, who.text);
    else if (hazard->kind == HAZARD_UNWRITTEN)
        text_append(text,
                    "%s reads shared %s, which nothing has written, so it holds whatever was in "
                    "memory. Set it first, and then call barrier().",
                    who.text, hazard->element);
    else if (hazard->kind == HAZARD_NAN)
        text_append(text,
                    "%s makes a NaN of numbers for %s, and it goes out on line %u. That happens in "
                    "%u of %u invocations. Guard the operands.",
                    quote(hazard->deed.expression).text, who.text,
                    hazard->other.expression->span.first->line, hazard->count, hazard->total);
    else
        explain_texel(text, hazard, who.text);
}

/* A few NaNs on their way to a target go no further. */
static bool is_mild(const struct checked_stage *checked, const struct hazard *hazard) {
    if (hazard->kind == HAZARD_NAN)
        return checked->stage != GL_COMPUTE_SHADER && hazard->count < hazard->total / 4;
    return hazard->kind == HAZARD_TEXEL;
}

static void report_hazard(const struct checked_stage *checked, const struct hazard *hazard) {
    static const enum finding_code codes[] = {
        [HAZARD_INDEX] = FINDING_OUT_OF_BOUNDS,        [HAZARD_TEXEL] = FINDING_OUT_OF_BOUNDS,
        [HAZARD_OVERHANG] = FINDING_OUT_OF_BOUNDS,     [HAZARD_RACE] = FINDING_SHARED_RACE,
        [HAZARD_UNWRITTEN] = FINDING_UNWRITTEN_SHARED, [HAZARD_NAN] = FINDING_NAN_ORIGIN};
    const struct expression *expression = hazard->deed.expression,
                            *other = hazard->other.expression;
    uint32_t line = expression->sign->line,
             other_line = hazard->kind == HAZARD_RACE ? other->sign->line : 0;
    struct bytes text = {0};
    explain(&text, checked, hazard);
    uint32_t number = report(checked->audit,
                             (struct report){codes[hazard->kind], OBJECT_PROGRAM, checked->program,
                                             KEY("hazard", hazard->kind, checked->stage,
                                                 line + other_line, (uint64_t)line * other_line),
                                             .is_mild = is_mild(checked, hazard),
                                             .is_only_waste = hazard->kind == HAZARD_OVERHANG},
                             "line %u of the %s shader of %s: %s", line, stage_name(checked->stage),
                             phrase_object(checked->audit, OBJECT_PROGRAM, checked->program).text,
                             text_of(&text));
    report_locate(
        checked->audit, number,
        &(struct shader_place){checked->audit->call, checked->shaders, checked->index, line},
        describe_invocation(checked, hazard->deed.who));
    bytes_finish(&text);
}

/* Once for each shader. It is about jgfx, and so is no finding. */
static void note_gap(struct audit *audit, GLuint program, const char *shader, const char *why) {
    if (audit_count(audit,
                    KEY("gap", audit_object(audit, OBJECT_PROGRAM, program),
                        hash_bytes(shader, strlen(shader), 0)),
                    1))
        return;
    struct bytes text = {0};
    text_append(&text, "the %s of %s: %s", shader,
                phrase_object(audit, OBJECT_PROGRAM, program).text, why);
    json_array_append_new(audit->shader_gaps,
                          json_pack("{s:I,s:o}", "call", (json_int_t)audit->call, "message",
                                    describe_text(text_of(&text))));
    bytes_finish(&text);
}

static bool is_affordable(struct audit *audit, const struct shaders *shaders) {
    return !audit_count(audit, KEY("shaders checked", audit->frame->number, (uintptr_t)shaders),
                        1) ||
           audit_count(audit, KEY("actions checked", audit->frame->number), 1) < ACTIONS_PER_FRAME;
}

static void check_action(struct audit *audit, const struct action *action) {
    struct shaders *shaders = action->shaders;
    if (!audit->checks_shaders || !audit->is_wanted || !shaders)
        return;
    if (!is_affordable(audit, shaders)) {
        audit->shaders_skipped++;
        return;
    }
    if (!shaders_parse(shaders)) {
        note_gap(audit, shaders->programs[0], "shaders", shaders_why_unread(shaders));
        return;
    }
    audit->shaders_checked++;
    for (int i = 0; i < shaders->text.count; i++) {
        struct checked_stage checked = {audit, shaders, i, shaders->text.stages[i].stage,
                                        .program = shaders->programs[shaders->owners[i]]};
        struct bytes hazards = {0};
        struct error error = {0};
        if (checked.stage == GL_FRAGMENT_SHADER)
            checked.target_height = target_describe(audit).height;
        if (!hazards_find(action, i, checked.target_height, &hazards, &error))
            note_gap(audit, checked.program, phrase("%s shader", stage_name(checked.stage)).text,
                     error.text);
        EACH_OF (const struct hazard, hazard, hazards)
            report_hazard(&checked, hazard);
        audit->is_out_of_memory |= hazards.failed;
        bytes_finish(&hazards);
    }
}

static void before_draw(struct audit *audit, struct audited_draw *draw) {
    if (draw->count && draw->instances)
        check_action(audit, &draw->action);
}

const struct family shaders_family = {.before_draw = before_draw, .before_dispatch = check_action};
