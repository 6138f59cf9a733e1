#include "replay/analysis/pixel/marks.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* As the shader reads them. */
enum option {
    OPTION_CULL_FRONT = 1,
    OPTION_CULL_BACK = 2,
    OPTION_COUNT = 4,
    OPTION_CCW = 8,
    OPTION_PASSED = 16,  /* the driver has tested the fragment */
    OPTION_COMPARE = 32, /* against depths that follow the marks, by the function in the top bits */
    OPTION_FLOATS = 64,
};
#define FUNCTION_SHIFT 8

/* Asks: width, height, options and the depth buffer's steps; then the scissor box. */
static const char marking_code[] =
    "void jgfx_report(bool jgfx_discards) {\n"
    "    ivec2 jgfx_xy = ivec2(gl_FragCoord.xy), jgfx_in = jgfx_xy - jgfx_ask[1].xy;\n"
    "    if (jgfx_layer() > 0 || jgfx_xy.x >= jgfx_ask[0].x || jgfx_xy.y >= jgfx_ask[0].y) "
    "return;\n"
    "    int jgfx_at = jgfx_xy.y * jgfx_ask[0].x + jgfx_xy.x, jgfx_how = jgfx_ask[0].z;\n"
    "    uint jgfx_mark = (jgfx_how & (jgfx_is_front() ? 1 : 2)) != 0 ? 8u\n"
    "        : jgfx_in.x < 0 || jgfx_in.y < 0 || jgfx_in.x >= jgfx_ask[1].z ||\n"
    "          jgfx_in.y >= jgfx_ask[1].w ? 4u : jgfx_discards ? 2u : 1u;\n"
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
    "            vec2 jgfx_z = vec2(clamp(jgfx_depth(), 0.0, 1.0),\n"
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
    snprintf(marks->note, sizeof marks->note, "%s%s", text, detail);
}

/* Puts the depths after the marks, in the storage that is bound. */
static bool upload_depths(const struct marks *marks) {
    size_t count = pixel_count(marks), width = (size_t)marks->subject->width;
    GLuint *depths = marks->depths && marks->depths->size == count * 4 * sizeof *depths
                         ? calloc(count, sizeof *depths)
                         : NULL;
    if (!depths)
        return false;
    for (size_t i = 0; i < count; i++)
        depths[count - width - i / width * width + i % width] =
            ARRAY_OF(GLuint, *marks->depths)[4 * i];
    gl.BufferSubData(GL_SHADER_STORAGE_BUFFER, (GLintptr)(count * sizeof *depths),
                     (GLsizeiptr)(count * sizeof *depths), depths);
    free(depths);
    return true;
}

static bool mark(struct marks *marks, const struct trial *trial, GLint options, bool outlines) {
    const struct rules *rules = &trial->rules;
    GLenum primitive = rules_primitive(trial->call);
    struct box box =
        rules->is_on[RULE_SCISSOR] ? rules->scissor : (struct box){0, 0, INT32_MAX, INT32_MAX};
    struct reporting reporting = {marking_code,
                                  marks->view.draw_buffer,
                                  .tests_early = options & OPTION_PASSED,
                                  .tells_layer = marks->view.is_layered && !outlines,
                                  .outlines = outlines,
                                  .binding = trial_free_binding()};
    struct trial_storage storage;
    if (!programs_begin_reporting(&marks->notes, marks->player, &reporting)) {
        set_note(marks, "a draw's fragments cannot be shown: ", reporting.variant.log);
        return false;
    }
    options |= (rules_cull(rules, primitive, true) ? OPTION_CULL_FRONT : 0) |
               (rules_cull(rules, primitive, false) ? OPTION_CULL_BACK : 0) |
               (rules->front_face == GL_CCW ? OPTION_CCW : 0) |
               (reporting.output_type == VALUE_FLOAT ? OPTION_FLOATS : 0) |
               (GLint)(rules->depth_function & 7) << FUNCTION_SHIFT;
    bool is_marked = trial_storage_bind(&storage, reporting.binding, marks->buffer,
                                        pixel_count(marks) * (options & OPTION_COMPARE ? 2 : 1));
    if (is_marked) {
        marks->buffer = storage.buffer;
        marks->group = player_group_id(marks->player);
        programs_set_ask(&reporting,
                         (GLint[8]){marks->subject->width, marks->subject->height, options,
                                    (GLint)rules_depth_steps(&marks->view.planes[PLANE_DEPTH]),
                                    box.x, box.y, box.width, box.height});
        if ((is_marked = !(options & OPTION_COMPARE) || upload_depths(marks)))
            trial_run(trial);
        trial_storage_unbind(&storage);
    }
    if (gl_take_error() || !is_marked)
        set_note(marks, "a draw's fragments cannot be shown: ", "the driver refused to run it");
    variant_end(&reporting.variant);
    return is_marked;
}

static void mark_test(struct marks *marks, const struct trial *trial,
                      const struct program_traits *traits) {
    bool is_depth = marks->marking == MARKING_DEPTH;
    enum rule rule = is_depth ? RULE_DEPTH : RULE_STENCIL;
    if (!trial->rules.is_on[rule] ||
        !marks->view.planes[is_depth ? PLANE_DEPTH : PLANE_STENCIL].width) {
        set_note(marks, is_depth ? "this draw has no depth test" : "this draw has no stencil test",
                 ", so every fragment passes");
        mark(marks, trial, OPTION_PASSED, false);
    } else if (is_depth && traits->writes_depth) {
        /* A test before the shader would not see the depth that the shader gives. */
        mark(marks, trial, OPTION_COMPARE, false);
    } else if (mark(marks, trial, 0, false)) {
        trial_apply_rule(trial, rule);
        mark(marks, trial, OPTION_PASSED, false);
    }
}

static void mark_edges(struct marks *marks, const struct trial *trial,
                       const struct program_traits *traits) {
    bool has_triangles = rules_primitive(trial->call) == GL_TRIANGLES;
    GLfloat width = 1;
    if (has_triangles && traits->has_geometry_stage) {
        set_note(marks, "a geometry shader's triangles are shown filled", "");
        has_triangles = false;
    }
    gl.GetFloatv(GL_LINE_WIDTH, &width);
    gl.LineWidth(has_triangles ? 1 : width);
    mark(marks, trial, 0, has_triangles);
    gl.LineWidth(width);
}

static void mark_draw(void *data, uint32_t index, struct call *call, void (*run)(struct call *)) {
    struct marks *marks = data;
    struct trial trial = {marks->player, call, .run = run};
    const struct program_traits *traits = programs_traits(&marks->notes, marks->player);
    (void)index;
    if (!traits) {
        set_note(marks, "a draw has no program in use", "");
    } else if (gl.IsEnabled(GL_RASTERIZER_DISCARD)) {
        if (marks->marking != MARKING_COUNT)
            set_note(marks, "GL_RASTERIZER_DISCARD is on, so this draw has no fragments", "");
    } else {
        trial_begin(&trial, traits->stores);
        if (marks->marking == MARKING_DEPTH || marks->marking == MARKING_STENCIL)
            mark_test(marks, &trial, traits);
        else if (marks->marking == MARKING_EDGES)
            mark_edges(marks, &trial, traits);
        else
            mark(marks, &trial, marks->marking == MARKING_COUNT ? OPTION_COUNT : 0, false);
        trial_end(&trial);
    }
    run(call);
}

static void mark_clear(void *data, uint32_t index, struct call *call, void (*run)(struct call *)) {
    struct marks *marks = data;
    struct rules rules;
    const struct subject *subject = marks->subject;
    (void)index;
    rules_read(&rules);
    if (view_cleared_planes(&marks->view, call) & plane_bit(subject->plane) &&
        (!rules.is_on[RULE_SCISSOR] ||
         (box_holds(rules.scissor, 0, 0) &&
          box_holds(rules.scissor, subject->width - 1, subject->height - 1)))) {
        gl.DeleteBuffers(1, &marks->buffer);
        marks->buffer = 0;
    }
    gl_take_error();
    run(call);
}

void marks_play_call(struct marks *marks, uint32_t index) {
    struct player *player = marks->player;
    uint32_t flags = capture_signature(player_capture(player), index)->info->flags;
    player_seek(player, index);
    bool is_drawn = flags & (CALL_DRAW | CALL_CLEAR) && player_has_context(player) &&
                    subject_view_drawn(marks->subject, player, &marks->view);
    if (is_drawn && marks->buffer && marks->group != player_group_id(player)) {
        set_note(marks, "draws from contexts that share no objects are left out", "");
        is_drawn = false;
    }
    player_wrap_call(player, index,
                     !is_drawn           ? NULL
                     : flags & CALL_DRAW ? mark_draw
                                         : mark_clear,
                     marks);
}

bool marks_take(struct marks *marks, struct bytes *words) {
    program_notes_finish(&marks->notes);
    if (marks->buffer)
        return player_has_context(marks->player) &&
               player_group_id(marks->player) == marks->group &&
               trial_take_words(marks->buffer, pixel_count(marks), words);
    if (!bytes_resize(words, pixel_count(marks) * sizeof(GLuint)))
        return false;
    memset(words->data, 0, words->size);
    return true;
}
