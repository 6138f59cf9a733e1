/* Finds whether a shader stores to the pixel through an image uniform. The pixel cannot tell: the
 * shader may store what is already there. */
#include "core/gl/uses.h"
#include "replay/analysis/pixel/event.h"
#include "replay/player/names.h"
#include "replay/redraw/storage.h"
#include <stdlib.h>

enum {
    STORED = 1,
    STORED_TO_SOME_IMAGE = 2
};

/* Asks: the pixel, its layer or -1, and the image unit. */
static const char declarations[] = "highp int jgfx_stores(highp int, highp int);\n"
                                   "highp ivec2 jgfx_stores(highp int, highp ivec2);\n"
                                   "highp ivec3 jgfx_stores(highp int, highp ivec3);\n";
static const char watching_code[] =
    "JGFX_STORAGE jgfx_block { uint jgfx_seen; };\n"
    "ivec3 jgfx_stores(int jgfx_unit, ivec3 jgfx_at) {\n"
    "    if (jgfx_at.xy == jgfx_ask[0].xy && (jgfx_ask[0].z < 0 || jgfx_at.z == jgfx_ask[0].z) &&\n"
    "        (jgfx_unit < 0 || jgfx_unit == jgfx_ask[0].w))\n"
    "        atomicOr(jgfx_seen, jgfx_unit < 0 ? 2u : 1u);\n"
    "    return jgfx_at;\n"
    "}\n"
    "ivec2 jgfx_stores(int jgfx_unit, ivec2 jgfx_at) {\n"
    "    return jgfx_stores(jgfx_unit, ivec3(jgfx_at, jgfx_ask[0].z)).xy;\n"
    "}\n"
    "int jgfx_stores(int jgfx_unit, int jgfx_at) { return jgfx_at; }\n"
    "void jgfx_enter() {}\n"
    "void jgfx_leave(bool jgfx_discards) {}\n";

/* Whether the use is of the subject. Gives the layer that the shader would name, or -1. */
static bool reaches_subject(const struct event *event, const struct use *use, GLint *layer) {
    int level;
    if (use->role != USE_IMAGE ||
        !subject_locate(event->subject, event->player, OBJECT_TEXTURE,
                        names_in_capture(event->player, OBJECT_TEXTURE, use->name), &level,
                        layer) ||
        gl_indexed_integer(GL_IMAGE_BINDING_ACCESS, use->unit) == GL_READ_ONLY ||
        gl_indexed_integer(GL_IMAGE_BINDING_LEVEL, use->unit) != level)
        return false;
    if (gl_indexed_integer(GL_IMAGE_BINDING_LAYERED, use->unit))
        return true;
    bool is_chosen = event->view.planes[PLANE_COLOR].layers == 1 ||
                     gl_indexed_integer(GL_IMAGE_BINDING_LAYER, use->unit) == *layer;
    *layer = -1;
    return is_chosen;
}

bool event_may_store(const struct event *event, const struct call *call) {
    struct bytes uses = {0};
    bool may = false;
    uses_collect(call, &uses);
    EACH_OF (const struct use, use, uses)
        may |= reaches_subject(event, use, &(GLint){0});
    bytes_finish(&uses);
    return may;
}

/* The comma or bracket after an argument. */
static const struct token *argument_end(const struct token *at) {
    for (int depth = 0; at->kind != TOKEN_END && (depth || !token_is_among(at, ", )")); at++)
        depth += token_is_among(at, "( [") - token_is_among(at, ") ]");
    return at;
}

/* Appends GLSL for the unit of the image that the tokens name, which is -1 if jgfx cannot tell. */
static void append_unit(const struct shaders *shaders, int stage, const struct token *name,
                        const struct token *end, struct bytes *code) {
    GLuint program = shaders->programs[shaders->owners[stage]];
    GLint location = gl.GetUniformLocation(program, name->text), unit = -1;
    const struct token *index_end = token_is(name + 1, "[") ? name + 2 : NULL;
    while (index_end && index_end < end && !token_is(index_end, "]"))
        index_end++;
    EACH_SYMBOL (symbol, shaders->syntaxes[stage]) {
        if (symbol->kind == SYMBOL_PARAMETER && token_is(symbol->name, name->text))
            location = -1;
    }
    if (location >= 0 && (index_end ? index_end : name) + 1 == end)
        gl.GetUniformiv(program, location, &unit);
    text_append(code, "%d", unit);
    if (unit >= 0 && index_end) {
        text_append(code, " + int(");
        source_spell(code, name + 2, index_end);
        text_append(code, ")");
    }
}

static int compare_places(const void *left, const void *right) {
    const struct insertion *a = left, *b = right;
    return (a->before > b->before) - (a->before < b->before);
}

/* Passes the place of each store and atomic operation through jgfx_stores. */
static bool link_watching(const struct action *action, int stage, struct variant *variant,
                          struct error *error) {
    const struct shaders *shaders = action->shaders;
    struct bytes insertions = {0}, texts = {0};
    for (const struct token *at = shaders->sources[stage].code; at->kind != TOKEN_END; at++) {
        if ((!token_is(at, "imageStore") && strncmp(at->text, "imageAtomic", 11) != 0) ||
            !token_is(at + 1, "(") || !token_is(argument_end(at + 2), ","))
            continue;
        const struct token *place = argument_end(at + 2) + 1;
        struct bytes code = {0};
        text_append(&code, "jgfx_stores(");
        append_unit(shaders, stage, at + 2, place - 1, &code);
        text_append(&code, ",");
        bytes_append(&texts, &code, sizeof code);
        bytes_append(&insertions,
                     (struct insertion[]){{place, .code = text_of(&code)},
                                          {argument_end(place), .code = ")"}},
                     2 * sizeof(struct insertion));
    }
    size_t count = ARRAY_COUNT(struct insertion, insertions);
    if (count)
        qsort(insertions.data, count, sizeof(struct insertion), compare_places);
    bool is_linked =
        count &&
        instrument_link(action,
                        &(struct instrument){.stage = shaders->sources[stage].stage,
                                             .code = watching_code,
                                             .declarations = declarations,
                                             .insertions = ARRAY_OF(struct insertion, insertions),
                                             .insertion_count = count,
                                             .output = -1},
                        variant, error);
    EACH_OF (struct bytes, code, texts)
        bytes_finish(code);
    bytes_finish(&texts);
    bytes_finish(&insertions);
    return is_linked;
}

static GLuint watch_stage(const struct event *event, const struct action *action, int stage,
                          const struct bytes *uses, struct error *error) {
    struct variant variant;
    GLuint seen = 0;
    bool has_other_images = false;
    if (!link_watching(action, stage, &variant, error))
        return 0;
    EACH_OF (const struct use, use, *uses) {
        GLint ask[REDRAW_ASK_VECTORS][4] = {{event->spot.x, event->spot.y, 0, (GLint)use->unit}};
        struct bytes word = {0};
        if (!reaches_subject(event, use, &ask[0][2])) {
            has_other_images |=
                use->role == USE_IMAGE &&
                gl_indexed_integer(GL_IMAGE_BINDING_ACCESS, use->unit) != GL_READ_ONLY;
            continue;
        }
        struct redraw how = {.variant = &variant,
                             .ask = (const GLint(*)[4])ask,
                             .storage = storage_create(NULL, sizeof seen)};
        bool has_run = redraw(action, &how);
        if (storage_take(how.storage, sizeof seen, &word) && has_run)
            seen |= *ARRAY_OF(GLuint, word);
        else
            error_set(error, "the driver refused the changed shaders");
        bytes_finish(&word);
    }
    return seen && !has_other_images ? STORED : seen;
}

void event_store(void *data, uint32_t index, struct call *call, void (*run)(struct call *)) {
    struct event *event = data;
    struct action action;
    struct bytes uses = {0};
    struct error error = {0};
    GLuint seen = 0;
    (void)index;
    action_init(&action, event->player, event->notes, call, run);
    uses_collect(call, &uses);
    if (!action.shaders || !shaders_parse(action.shaders))
        error_set(&error, "the capture has no source for it that jgfx can read");
    else
        for (int i = 0; i < action.shaders->text.count; i++)
            seen |= watch_stage(event, &action, i, &uses, &error);
    event->outcome = OUTCOME_WRITTEN;
    if (seen & STORED)
        event->fields = verdict_store();
    else if (seen || error_is_set(&error))
        self_check_add(&event->check, CHECK_UNCHECKED,
                       "a shader may have stored the value that was already there: %s",
                       seen ? "it stores at this pixel of an image that a function is given"
                            : error.text);
    bytes_finish(&uses);
    run(call);
}
