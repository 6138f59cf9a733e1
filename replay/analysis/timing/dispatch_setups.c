/* Smaller textures would not do here as they do for a draw: most compute shaders ask for an image's
 * size, and end at once outside it. So the shader is changed to stay in a corner. */
#include "replay/analysis/timing/dispatch_setups.h"
#include "core/gl/dispatch.h"
#include "replay/glsl/builtins.h"
#include "replay/glsl/main_function.h"
#include "replay/glsl/variable_use.h"
#include "replay/redraw/instrument.h"
#include "replay/redraw/weave.h"
#include <string.h>

/* Indices and texel coordinates keep these bits. */
#define CORNER_MASK 7

/* Asks: the bits that reads keep, the bits that stores get, and whether to end at once. A store at
 * -1 is dropped, so that invocations do not fight over one texel. */
static const char declarations[] = "highp ivec4 jgfx_corner();\n";
static const char code[] = "ivec4 jgfx_corner() { return jgfx_ask[0]; }\n"
                           "void jgfx_enter() {}\n"
                           "void jgfx_leave(bool jgfx_discards) {}\n";

struct trial {
    struct stopwatch *stopwatch;
    const struct action *action;
    struct call call;
    double time;
};

static void confine_texel(struct weave *weave, const struct expression *call) {
    const struct expression *place = expression_operand(call, 1);
    if (!place)
        return;
    if (expression_calls(call, "imageStore"))
        weave_around(weave, place->span, "((", ") | jgfx_corner().y)");
    else if (expression_calls(call, "imageLoad") || expression_calls(call, "texelFetch"))
        weave_around(weave, place->span, "((", ") & jgfx_corner().x)");
    else if (builtin_reads_texel(call->sign->text) && !strstr(call->sign->text, "Proj"))
        weave_around(weave, place->span, "((", ") * 0.001)");
}

/* The first index of an array in a storage block. */
static void confine_element(struct weave *weave, const struct variable_use *use) {
    for (const struct expression *part = use->name; part != use->whole; part = part->parent) {
        if (part->symbol && part->symbol->owner && part->type.dimensions && part->next &&
            part->parent->kind == EXPRESSION_INDEX) {
            weave_around(weave, part->next->span, "int(", ") & jgfx_corner().x");
            return;
        }
    }
}

static bool link_confined(const struct action *action, struct variant *variant,
                          struct error *error) {
    const struct shaders *shaders = action->shaders;
    struct weave weave = {0};
    struct variable_use use;
    for (int i = 0; i < shaders->text.count; i++) {
        EACH_EXPRESSION (each, shaders->syntaxes[i]) {
            if (expression_calls(each, ""))
                confine_texel(&weave, each);
            else if (variable_use_of(each, &use) && use.reads && !use.writes &&
                     strcmp(expression_storage(each), "buffer") == 0)
                confine_element(&weave, &use);
        }
        const struct statement *body = main_body(&shaders->syntaxes[i]);
        if (body)
            weave_around(&weave, (struct span){body->span.first, body->span.first}, NULL,
                         "if (jgfx_corner().z != 0) return;");
    }
    bool is_linked =
        (weave_order(&weave) || error_set(error, "out of memory")) &&
        instrument_link(
            action,
            &(struct instrument){.stage = GL_COMPUTE_SHADER,
                                 .code = code,
                                 .declarations = declarations,
                                 .insertions = ARRAY_OF(struct insertion, weave.insertions),
                                 .insertion_count = ARRAY_COUNT(struct insertion, weave.insertions),
                                 .output = -1},
            variant, error);
    weave_finish(&weave);
    return is_linked;
}

static void time_trial(void *data) {
    struct trial *trial = data;
    trial->time = stopwatch_time(trial->stopwatch, &trial->call, trial->action->run);
}

bool dispatch_setups_time(struct stopwatch *stopwatch, const struct action *action,
                          double times[SETUP_COUNT], struct error *error) {
    struct variant variant;
    struct dispatch dispatch;
    if (!action->shaders || !dispatch_read(action->call, &dispatch))
        return error_set(error, "no compute shader is in use");
    if (!shaders_parse(action->shaders))
        return error_set(error, "%s", shaders_why_unread(action->shaders));
    if (!link_confined(action, &variant, error))
        return false;
    for (int setup = 0; setup < SETUP_COUNT; setup++) {
        const GLint ask[REDRAW_ASK_VECTORS][4] = {{CORNER_MASK, -1, setup > 1}};
        for (int axis = 0; setup == SETUP_COUNT - 1 && axis < 3; axis++)
            dispatch.groups[axis] = dispatch.groups[axis] != 0;
        struct trial trial = {stopwatch, action, .call = dispatch_call(&dispatch)};
        if (!redraw(action, &(struct redraw){.variant = setup ? &variant : NULL,
                                             .ask = ask,
                                             .draw = time_trial,
                                             .data = &trial}))
            return error_set(error, "it raises a GL error on this driver");
        times[setup] = trial.time;
    }
    return true;
}
