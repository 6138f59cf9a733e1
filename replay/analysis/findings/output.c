#include "replay/analysis/findings/output.h"
#include <math.h>
#include <string.h>

/* 4096x4096: 256 MiB of floats. */
#define MAX_PIXELS (1 << 24)
#define DEPENDENCE_TESTS 8
/* For each switch, in a frame. */
#define SWITCH_TESTS 32
/* Of a colour's range, on average. */
#define VISIBLE_CHANGE 0.02

/* Floats make a pixel cost far more than elsewhere. */
#define FEW_PIXELS (FOOTPRINT_FEW_PIXELS / 16)
#define SCRATCH_SIZES 4

/* Each context keeps renderbuffers for colour and for depth, until the player is reset. The first
 * few sizes have their own, and the rest take turns in the last. */
static uint64_t scratch_key(struct audit *audit, bool is_color, uint64_t shape) {
    for (uint64_t slot = 1;; slot++) {
        uint64_t key = KEY("scratch", audit_context(audit), is_color, slot),
                 held = map_get(&audit->notes, KEY("shape", key));
        if (!held || held == shape || slot == SCRATCH_SIZES)
            return key;
    }
}

static void attach(struct audit *audit, GLenum point, GLenum format, const struct target *target) {
    uint64_t shape = KEY("shape", format, (uint64_t)target->width, (uint64_t)target->height),
             key = scratch_key(audit, format == GL_RGBA32F, shape);
    GLuint name = (GLuint)map_get(&audit->notes, key);
    if (!name) {
        gl.GenRenderbuffers(1, &name);
        map_put(&audit->notes, key, name);
    }
    gl.BindRenderbuffer(GL_RENDERBUFFER, name);
    if (map_get(&audit->notes, KEY("shape", key)) != shape)
        gl.RenderbufferStorage(GL_RENDERBUFFER, format, target->width, target->height);
    map_put(&audit->notes, KEY("shape", key), shape);
    gl.FramebufferRenderbuffer(GL_DRAW_FRAMEBUFFER, point, GL_RENDERBUFFER, name);
}

struct copying_boxes {
    const struct footprint *footprint;
    GLbitfield buffers;
};

static void blit_boxes(void *data) {
    const struct copying_boxes *copying = data;
    gl_await_stores();
    for (int i = 0; i < copying->footprint->count; i++) {
        struct box box = copying->footprint->boxes[i];
        GLint right = box.x + box.width, top = box.y + box.height;
        gl.BlitFramebuffer(box.x, box.y, right, top, box.x, box.y, right, top, copying->buffers,
                           GL_NEAREST);
    }
}

static bool copy_depth_stencil(struct audit *audit, const struct audited_draw *draw,
                               const struct target *target, const struct footprint *footprint) {
    const bool *is_on = draw->action.rules.is_on;
    const struct image *image = &target->depth_stencil;
    GLenum format = image->internal_format;
    if (!target->has_depth_stencil || !(is_on[RULE_DEPTH] || is_on[RULE_STENCIL]))
        return true;
    if (format == GL_DEPTH_COMPONENT || format == GL_DEPTH_STENCIL)
        format = format == GL_DEPTH_STENCIL         ? GL_DEPTH24_STENCIL8
                 : image->type == GL_UNSIGNED_SHORT ? GL_DEPTH_COMPONENT16
                                                    : GL_DEPTH_COMPONENT24;
    attach(audit, image_attachment(image), format, target);
    gl.BindFramebuffer(GL_READ_FRAMEBUFFER, draw->state.framebuffer);
    if (redraw(&draw->action, &(struct redraw){RULES_FROM(0), .writes = true, .draw = blit_boxes,
                                               .data = &(struct copying_boxes){
                                                   footprint, image_buffer_bits(image)}}))
        return true;
    gl.FramebufferRenderbuffer(GL_DRAW_FRAMEBUFFER, GL_DEPTH_STENCIL_ATTACHMENT, GL_RENDERBUFFER,
                               0);
    return false;
}

/* A framebuffer whose one colour image takes floats from this draw buffer. */
static GLuint make_framebuffer(struct audit *audit, const struct audited_draw *draw, int buffer,
                               const struct target *target, struct output *output) {
    GLenum buffers[PIPELINE_MAX_BUFFERS] = {GL_NONE};
    struct bindings bindings;
    GLuint framebuffer;
    buffers[buffer] = GL_COLOR_ATTACHMENT0 + (GLenum)buffer;
    bindings_enter(&bindings);
    gl.GenFramebuffers(1, &framebuffer);
    gl.BindFramebuffer(GL_DRAW_FRAMEBUFFER, framebuffer);
    attach(audit, buffers[buffer], GL_RGBA32F, target);
    gl.DrawBuffers(buffer + 1, buffers);
    output->has_hidden = !copy_depth_stencil(audit, draw, target, &output->footprint);
    bindings_leave(&bindings);
    return framebuffer;
}

static bool read_output(struct audit *audit, GLuint framebuffer, int buffer,
                        const struct footprint *footprint) {
    struct bindings bindings;
    bindings_enter(&bindings);
    gl.BindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer);
    gl.ReadBuffer(GL_COLOR_ATTACHMENT0 + (GLenum)buffer);
    union texel *texels = ARRAY_OF(union texel, audit->pixels);
    for (const struct box *box = footprint->boxes; box < footprint->boxes + footprint->count;
         box++) {
        gl.ReadPixels(box->x, box->y, box->width, box->height, GL_RGBA, GL_FLOAT, texels);
        texels += box_area(*box);
    }
    bool was_read = !gl_take_error();
    bindings_leave(&bindings);
    return was_read;
}

static bool render(struct audit *audit, struct audited_draw *draw, int buffer, bool clears,
                   struct output *output) {
    const struct action *action = &draw->action;
    GLenum attachment = draw->state.buffers[buffer].attachment;
    GLint type = attachment ? target_parameter(attachment, GL_FRAMEBUFFER_ATTACHMENT_COMPONENT_TYPE)
                            : GL_NONE;
    /* A shader that fetches would work on other colours there than it really does. */
    if (!type || type == GL_INT || type == GL_UNSIGNED_INT || !draw->has_colors ||
        action->traits.fetches || action->rules.is_on[RULE_RASTERIZER_DISCARD])
        return false;
    struct target target = target_describe(audit);
    struct box area = {0, 0, target.width, target.height};
    if (!action->traits.picks_viewport)
        area =
            box_intersect(box_intersect(area, action->rules.viewport), action->rules.scissors[0]);
    if (!box_area(area) || (int64_t)target.width * target.height > MAX_PIXELS)
        return false;
    *output = (struct output){.target_height = target.height};
    struct footprint *footprint = &output->footprint;
    footprint_add_action(footprint, action, area, FEW_PIXELS);
    for (int i = 0; i < footprint->count; i++)
        output->count += (size_t)box_area(footprint->boxes[i]);
    if (!(output->texels = bytes_resize(&audit->pixels, (output->count + 1) * sizeof(union texel))))
        return false;
    GLuint framebuffer = make_framebuffer(audit, draw, buffer, &target, output);
    struct call clear = {&call_table[CALL_glClearBufferfv],
                         .args = {{GL_COLOR}, {.i = buffer}, {.p = (void *)output_untouched.f}}};
    bool was_drawn = true;
    for (int i = 0; clears && i < footprint->count; i++)
        was_drawn &= redraw(action, &(struct redraw){RULES_FROM(0), &footprint->boxes[i],
                                                     .framebuffer = framebuffer, .call = &clear});
    was_drawn = was_drawn && redraw(action, &(struct redraw){.framebuffer = framebuffer}) &&
                read_output(audit, framebuffer, buffer, footprint);
    gl.DeleteFramebuffers(1, &framebuffer);
    return was_drawn;
}

bool output_render(struct audit *audit, struct audited_draw *draw, int buffer,
                   struct output *output) {
    return render(audit, draw, buffer, true, output);
}

bool output_render_roughly(struct audit *audit, struct audited_draw *draw, int buffer,
                           struct output *output) {
    return render(audit, draw, buffer, false, output);
}

static uint64_t hash_outputs(struct audit *audit, struct audited_draw *draw, bool *covers) {
    uint64_t hash = 0;
    struct output output;
    for (int buffer = 0; buffer < draw->state.buffer_count; buffer++) {
        if (!output_render(audit, draw, buffer, &output))
            continue;
        for (size_t i = 0; i < output.count && !*covers; i++)
            *covers = output_is_covered(&output.texels[i]);
        hash = hash_bytes(output.footprint.boxes,
                          (size_t)output.footprint.count * sizeof(struct box), hash);
        hash = hash_bytes(output.texels, output.count * sizeof *output.texels, hash);
    }
    return hash;
}

static bool try_other_texture(struct audit *audit, struct audited_draw *draw,
                              const struct sampling *sampling) {
    static const GLubyte color[4] = {201, 153, 97, 179};
    struct bindings bindings;
    bool covers = false;
    GLuint other;
    uint64_t before = hash_outputs(audit, draw, &covers);
    if (!covers)
        return true;
    bindings_enter(&bindings);
    gl.GenTextures(1, &other);
    gl.BindTexture(sampling->target, other);
    for (int face = 0; face < (sampling->target == GL_TEXTURE_2D ? 1 : 6); face++)
        gl.TexImage2D(texture_face_target(sampling->target, face), 0, GL_RGBA8, 1, 1, 0, GL_RGBA,
                      GL_UNSIGNED_BYTE, color);
    bindings_leave(&bindings);
    gl.BindTexture(sampling->target, other);
    uint64_t after = hash_outputs(audit, draw, &covers);
    gl.BindTexture(sampling->target, sampling->texture);
    gl.DeleteTextures(1, &other);
    return before != after;
}

bool output_needs_texture(struct audit *audit, struct audited_draw *draw,
                          const struct sampling *sampling) {
    if (!sampling->uniform)
        return true;
    const char *glsl = sampling->uniform->type->glsl;
    uint64_t key = KEY("dependence tests", audit_object(audit, OBJECT_PROGRAM, sampling->program),
                       sampling->unit, audit->frame->number);
    if ((strcmp(glsl, "sampler2D") != 0 && strcmp(glsl, "samplerCube") != 0) ||
        (sampling->texture && !gl.IsTexture(sampling->texture)) ||
        map_get(&audit->notes, KEY("needed", key)))
        return true;
    if (audit_count(audit, key, 1) >= DEPENDENCE_TESTS || !try_other_texture(audit, draw, sampling))
        return false;
    map_put(&audit->notes, KEY("needed", key), true);
    return true;
}

bool output_needs_attribute(struct audit *audit, struct audited_draw *draw, GLuint location) {
    uint64_t key = KEY("attribute tests", audit_object(audit, OBJECT_PROGRAM, draw->vertex->name),
                       location, audit->frame->number);
    bool covers = false;
    if (map_get(&audit->notes, KEY("needed", key)))
        return true;
    if (audit_count(audit, key, 1) >= DEPENDENCE_TESTS)
        return false;
    uint64_t before = hash_outputs(audit, draw, &covers);
    gl.VertexAttrib4f(location, 0.37f, 0.61f, 0.29f, 0.83f);
    bool is_needed = !covers || hash_outputs(audit, draw, &covers) != before;
    gl.VertexAttrib4f(location, 0, 0, 0, 1);
    map_put(&audit->notes, KEY("needed", key), is_needed);
    return is_needed;
}

/* Of the first draw buffer. False if the draw leaves no colour there. */
static bool find_mean(struct audit *audit, struct audited_draw *draw, double mean[4]) {
    const GLboolean *mask = draw->state.buffers[0].mask;
    struct output output;
    size_t covered = 0;
    if (!(mask[0] || mask[1] || mask[2]) || !output_render(audit, draw, 0, &output))
        return false;
    memset(mean, 0, 4 * sizeof *mean);
    for (size_t i = 0; i < output.count; i++) {
        if (!output_is_covered(&output.texels[i]))
            continue;
        covered++;
        for (int channel = 0; channel < 4; channel++)
            mean[channel] +=
                (fminf(output.texels[i].f[channel], 1) - mean[channel]) / (double)covered;
    }
    return covered;
}

bool output_changes_with(struct audit *audit, struct audited_draw *draw, GLenum name) {
    uint64_t key = KEY("switch tests", audit->frame->number, name);
    double means[2][4];
    if (audit_count(audit, key, 1) >= SWITCH_TESTS || !find_mean(audit, draw, means[0]))
        return false;
    bool is_on = gl.IsEnabled(name), differs = false;
    gl_set_enabled(name, !is_on);
    bool has_mean = find_mean(audit, draw, means[1]);
    gl_set_enabled(name, is_on);
    for (int channel = 0; has_mean && channel < 3 + draw->state.buffers[0].blends; channel++)
        differs |= fabs(means[0][channel] - means[1][channel]) > VISIBLE_CHANGE;
    return differs;
}
