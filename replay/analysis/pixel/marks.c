#include "replay/analysis/pixel/marks.h"
#include "replay/redraw/instrument.h"
#include "replay/redraw/storage.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* As the shader reads them. */
enum option {
    OPTION_CULL_FRONT = 1,
    OPTION_CULL_BACK = 2,
    OPTION_COUNT = 4,
    OPTION_OUTSIDE = 8,  /* the scissor is lifted, so any fragment may be one that it stops */
    OPTION_PASSED = 16,  /* the driver has tested the fragment */
    OPTION_COMPARE = 32, /* against depths that follow the marks, by the function in the top bits */
    OPTION_FLOATS = 64,
};
#define FUNCTION_SHIFT 8
#define SCISSORS (RULE_BIT(RULE_SCISSOR) | RULE_BIT(RULE_WINDOW_RECTANGLES))

/* Asks: width, height, options and the depth buffer's steps; then the layer. */
static const char marking_code[] =
    "JGFX_STORAGE jgfx_block { uint jgfx_words[]; };\n"
    "void jgfx_enter() {}\n"
    "void jgfx_leave(bool jgfx_discards) {\n"
    "    ivec2 jgfx_xy = ivec2(gl_FragCoord.xy);\n"
    "    if ((jgfx_layer() >= 0 && jgfx_layer() != jgfx_ask[1].x) ||\n"
    "        jgfx_xy.x >= jgfx_ask[0].x || jgfx_xy.y >= jgfx_ask[0].y) return;\n"
    "    int jgfx_at = jgfx_xy.y * jgfx_ask[0].x + jgfx_xy.x, jgfx_how = jgfx_ask[0].z;\n"
    "    uint jgfx_mark = (jgfx_how & (jgfx_is_front() ? 1 : 2)) != 0 ? 8u\n"
    "        : (jgfx_how & 8) != 0 ? 4u : jgfx_discards ? 2u : 1u;\n"
    "    if ((jgfx_how & 4) != 0) {\n"
    "        if (jgfx_mark == 1u) atomicAdd(jgfx_words[jgfx_at], 1u);\n"
    "        return;\n"
    "    }\n"
    "    if (jgfx_mark == 1u) {\n"
    "        uvec4 jgfx_size = jgfx_output() & ((jgfx_how & 64) != 0 ? 0x7fffffffu : 0u);\n"
    "        if (any(greaterThan(jgfx_size, uvec4(0x7f800000u)))) jgfx_mark |= 16u;\n"
    "        if (any(equal(jgfx_size, uvec4(0x7f800000u)))) jgfx_mark |= 32u;\n"
    "        if ((jgfx_how & 16) != 0) jgfx_mark |= 64u;\n"
    "        if ((jgfx_how & 32) != 0) {\n"
    "            vec2 jgfx_z = vec2(clamp(jgfx_depth(gl_FragCoord.z), 0.0, 1.0),\n"
    "                uintBitsToFloat(jgfx_words[jgfx_at + jgfx_ask[0].x * jgfx_ask[0].y]));\n"
    "            if (jgfx_ask[0].w > 0) jgfx_z = roundEven(jgfx_z * float(jgfx_ask[0].w));\n"
    "            int jgfx_order = jgfx_z.x < jgfx_z.y ? 1 : jgfx_z.x == jgfx_z.y ? 2 : 4;\n"
    "            if ((jgfx_how >> 8 & jgfx_order) != 0) jgfx_mark |= 64u;\n"
    "        }\n"
    "    }\n"
    "    atomicOr(jgfx_words[jgfx_at], jgfx_mark);\n"
    "}\n";

static size_t pixel_count(const struct marks *marks) {
    return (size_t)marks->subject->width * (size_t)marks->subject->height;
}

static void set_note(struct marks *marks, const char *text, const char *detail) {
    snprintf(marks->note, sizeof marks->note, "%s%.500s", text, detail);
}

/* With the depths after the marks. */
static GLuint create_with_depths(const struct marks *marks) {
    size_t count = pixel_count(marks), width = (size_t)marks->subject->width;
    GLuint *words = marks->depths && marks->depths->size == count * 4 * sizeof *words
                        ? calloc(2 * count, sizeof *words)
                        : NULL;
    for (size_t i = 0; words && i < count; i++)
        words[2 * count - width - i / width * width + i % width] =
            ARRAY_OF(GLuint, *marks->depths)[4 * i];
    GLuint buffer = words ? storage_create(words, 2 * count * sizeof *words) : 0;
    free(words);
    return buffer;
}

/* On the desktop, GL draws the edges, and those of quads and polygons as they are. */
static struct redraw redraw_for(const struct marks *marks, const struct action *action) {
    bool has_edges =
             marks->marking == MARKING_EDGES && rules_primitive(action->call) == GL_TRIANGLES,
         is_desktop = action->rules.profile != PROFILE_ES;
    return (struct redraw){
        RULES_FROM(has_edges && is_desktop ? RULE_POLYGON_MODE : RULE_RASTERIZER_DISCARD),
        .settings = {{CALL_glLineWidth, {1}}, {CALL_glPolygonModeNV, {GL_FRONT_AND_BACK, GL_LINE}}},
        .setting_count = has_edges ? 1 + is_desktop : 0};
}

static bool link_marking(const struct marks *marks, const struct action *action, GLint options,
                         struct variant *variant, struct error *error) {
    bool outlines = marks->marking == MARKING_EDGES &&
                    rules_primitive(action->call) == GL_TRIANGLES &&
                    action->rules.profile == PROFILE_ES && !action->traits.has_geometry_stage &&
                    !action->traits.has_views;
    return instrument_link(action,
                           &(struct instrument){outlines ? ENDING_OUTLINES : ENDING_OWN,
                                                .stage = GL_FRAGMENT_SHADER, .code = marking_code,
                                                .output = marks->view.draw_buffer,
                                                .tests_early = options & OPTION_PASSED,
                                                .tells_layer = marks->view.is_layered},
                           variant, error);
}

/* `kept` is the rules that the driver applies. Culling is the shader's, which can mark it. */
static bool mark(struct marks *marks, const struct action *action, GLint options, unsigned kept) {
    const struct rules *rules = &action->rules;
    GLenum primitive = rules_primitive(action->call);
    struct variant variant;
    struct error error;
    if (!link_marking(marks, action, options, &variant, &error)) {
        set_note(marks, "a draw's fragments cannot be shown: ", error.text);
        return false;
    }
    options |= (rules_cull(rules, primitive, true) ? OPTION_CULL_FRONT : 0) |
               (rules_cull(rules, primitive, false) ? OPTION_CULL_BACK : 0) |
               (variant.output_type == VALUE_FLOAT ? OPTION_FLOATS : 0) |
               (GLint)(rules->depth_function & 7) << FUNCTION_SHIFT;
    const GLint ask[REDRAW_ASK_VECTORS][4] = {
        {marks->subject->width, marks->subject->height, options,
         (GLint)rules_depth_steps(&marks->view.planes[PLANE_DEPTH])},
        {marks->view.layer}};
    if (!marks->buffer)
        marks->buffer = options & OPTION_COMPARE
                            ? create_with_depths(marks)
                            : storage_create(NULL, pixel_count(marks) * sizeof(GLuint));
    marks->group = player_group_id(marks->player);
    struct redraw how = redraw_for(marks, action);
    how.lifted &= ~kept;
    how.variant = &variant;
    how.ask = ask;
    how.storage = marks->buffer;
    bool is_marked = marks->buffer && redraw(action, &how);
    if (!is_marked)
        set_note(marks, "a draw's fragments cannot be shown: ", "the driver refused to run it");
    return is_marked;
}

static void mark_test(struct marks *marks, const struct action *action) {
    bool is_depth = marks->marking == MARKING_DEPTH;
    enum rule rule = is_depth ? RULE_DEPTH : RULE_STENCIL;
    if (call_gives_depths(action->call)) {
        set_note(marks, "a draw's fragments cannot be shown: ", "their depth comes from an image");
    } else if (!action->rules.is_on[rule] ||
               !(is_depth ? target_has_depth() : target_has_stencil())) {
        set_note(marks, is_depth ? "this draw has no depth test" : "this draw has no stencil test",
                 ", so every fragment passes");
        mark(marks, action, OPTION_PASSED, SCISSORS);
    } else if (is_depth && action->traits.writes_depth && action->fragment_stage != STAGE_SHADER) {
        set_note(marks,
                 "a draw's fragments cannot be shown: ", "their depth comes from an ARB program");
    } else if (is_depth && action->traits.writes_depth) {
        /* A test before the shader would not see the depth that the shader gives. */
        mark(marks, action, OPTION_COMPARE, SCISSORS);
    } else if (mark(marks, action, 0, SCISSORS)) {
        mark(marks, action, OPTION_PASSED, SCISSORS | RULE_BIT(rule));
    }
}

static void mark_fate(struct marks *marks, const struct action *action) {
    const bool *is_on = action->rules.is_on;
    if (marks->marking == MARKING_EDGES && rules_primitive(action->call) == GL_TRIANGLES &&
        action->rules.profile == PROFILE_ES) {
        if (action->traits.has_geometry_stage)
            set_note(marks, "a geometry shader's triangles are shown filled", "");
        else if (action->traits.has_views)
            set_note(marks, "with several views, triangles are shown filled", "");
        else if (action->traits.writes_cull_distance)
            set_note(marks, "triangles that gl_CullDistance removes are shown too", "");
    }
    if (mark(marks, action, 0, SCISSORS) && (is_on[RULE_SCISSOR] || is_on[RULE_WINDOW_RECTANGLES]))
        mark(marks, action, OPTION_OUTSIDE, 0);
}

static void mark_fragments(struct marks *marks, const struct action *action) {
    bool is_test = marks->marking == MARKING_DEPTH || marks->marking == MARKING_STENCIL,
         has_unseen_drops =
             action->rules.is_on[RULE_ALPHA_TEST] ||
             (action->fragment_stage != STAGE_SHADER && action->traits.may_drop_fragments),
         needs_canvas = action->rules.profile != PROFILE_ES && !is_test &&
                        (call_gives_depths(action->call) ||
                         (has_unseen_drops && marks->marking == MARKING_COUNT) ||
                         !link_marking(marks, action, 0, &(struct variant){0}, NULL)),
         is_whole = true;
    if (needs_canvas)
        is_whole = marks_add_from_canvas(marks, action, redraw_for(marks, action));
    else if (is_test)
        mark_test(marks, action);
    else if (marks->marking == MARKING_COUNT)
        mark(marks, action, OPTION_COUNT, SCISSORS);
    else
        mark_fate(marks, action);
    if (!needs_canvas && has_unseen_drops && marks->buffer)
        is_whole = marks_find_drops(marks, action, redraw_for(marks, action));
    if (!is_whole)
        set_note(marks, "a draw's fragments may be wrong: ",
                 "the driver will not draw it into an image of jgfx's own");
    else if (marks->wants_outputs && (needs_canvas || action->fragment_stage != STAGE_SHADER))
        set_note(marks, "only what the image holds is marked, ",
                 "since the draw has no fragment shader that jgfx can add to");
}

static void mark_draw(void *data, uint32_t index, struct call *call, void (*run)(struct call *)) {
    struct marks *marks = data;
    struct action action;
    (void)index;
    action_init(&action, marks->player, &marks->notes, call, run);
    if (action.traits.fetches)
        set_note(marks, "the shader fetches from the framebuffer; where its fragments overlap, ",
                 "each is shaded as if the earlier ones had written nothing");
    if (!action.shaders) {
        set_note(marks, "a draw has no program in use", "");
    } else if (!call_makes_fragments(call)) {
        if (marks->marking != MARKING_COUNT)
            set_note(marks, "this call writes pixels without fragments", "");
    } else if (action.rules.is_on[RULE_RASTERIZER_DISCARD]) {
        if (marks->marking != MARKING_COUNT)
            set_note(marks, "GL_RASTERIZER_DISCARD is on, so this draw has no fragments", "");
    } else {
        mark_fragments(marks, &action);
    }
    run(call);
}

static void mark_clear(void *data, uint32_t index, struct call *call, void (*run)(struct call *)) {
    struct marks *marks = data;
    struct rules rules;
    const struct subject *subject = marks->subject;
    (void)index;
    rules_read(&rules, false);
    if (view_cleared_planes(&marks->view, call) & plane_bit(subject->plane) &&
        !rules.is_on[RULE_WINDOW_RECTANGLES] && box_holds(rules.scissors[0], 0, 0) &&
        box_holds(rules.scissors[0], subject->width - 1, subject->height - 1)) {
        gl.DeleteBuffers(1, &marks->buffer);
        marks->buffer = 0;
        bytes_finish(&marks->canvas_words);
    }
    gl_take_error();
    run(call);
}

void marks_play_call(struct marks *marks, uint32_t index) {
    struct player *player = marks->player;
    uint32_t flags = capture_signature(player_capture(player), index)->info->flags;
    player_walk(player, index);
    bool is_drawn = flags & (CALL_RASTERIZES | CALL_CLEAR) && player_has_context(player) &&
                    subject_view_drawn(marks->subject, player, &marks->view);
    if (is_drawn && marks->buffer && marks->group != player_group_id(player)) {
        set_note(marks, "draws from contexts that share no objects are left out", "");
        is_drawn = false;
    }
    player_wrap_call(player, index,
                     !is_drawn                 ? NULL
                     : flags & CALL_RASTERIZES ? mark_draw
                                               : mark_clear,
                     marks);
}

static bool take_shaded(struct marks *marks, struct bytes *words) {
    if (marks->buffer)
        return player_has_context(marks->player) &&
               player_group_id(marks->player) == marks->group &&
               storage_take(marks->buffer, pixel_count(marks) * sizeof(GLuint), words);
    if (!bytes_resize(words, pixel_count(marks) * sizeof(GLuint)))
        return false;
    memset(words->data, 0, words->size);
    return true;
}

bool marks_take(struct marks *marks, struct bytes *words) {
    bool is_taken = take_shaded(marks, words);
    for (size_t i = 0; is_taken && i < ARRAY_COUNT(GLuint, marks->canvas_words); i++) {
        GLuint *word = &ARRAY_OF(GLuint, *words)[i],
               added = ARRAY_OF(GLuint, marks->canvas_words)[i];
        if (!marks->has_unseen_drops)
            *word += added;
        else if (added && *word & MARK_DRAWN)
            *word = (*word & ~(GLuint)(MARK_DRAWN | MARK_PASSED)) | MARK_DISCARDED;
    }
    marks_drop_canvas(marks);
    shader_notes_finish(&marks->notes);
    bytes_finish(&marks->canvas_words);
    return is_taken;
}
