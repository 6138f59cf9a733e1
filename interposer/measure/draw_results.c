#include "interposer/measure/draw_results.h"
#include "core/gl/bindings.h"
#include "core/gl/draw_result.h"
#include "emit.h"
#include "interposer/common/quiet.h"
#include "interposer/save/save.h"
#include "interposer/common/session.h"
#include "interposer/common/stream.h"
#include "interposer/track/attachments.h"

static bool is_clear_buffer(const struct call *call) {
    return call->info->flags & CALL_CLEAR && call->info->canonical != CALL_glClear;
}

/* Other buffers may hold nothing defined yet, and would differ at replay for no reason. */
static GLbitfield written_buffers(const struct call *call) {
    if (call->info->flags & CALL_BLIT)
        return (GLbitfield)call->args[8].u;
    if (call->info->flags & CALL_DISPATCH || gl.IsEnabled(GL_RASTERIZER_DISCARD))
        return 0;
    if (is_clear_buffer(call))
        return call->args[0].u == GL_COLOR     ? GL_COLOR_BUFFER_BIT
               : call->args[0].u == GL_STENCIL ? GL_STENCIL_BUFFER_BIT
                                               : GL_DEPTH_BUFFER_BIT;
    if (call->info->flags & CALL_CLEAR)
        return (GLbitfield)call->args[0].u;
    return GL_COLOR_BUFFER_BIT | (gl.IsEnabled(GL_DEPTH_TEST) ? GL_DEPTH_BUFFER_BIT : 0) |
           (gl.IsEnabled(GL_STENCIL_TEST) ? GL_STENCIL_BUFFER_BIT : 0);
}

static bool writes_draw_buffer(const struct call *call, GLint index) {
    GLboolean mask[4] = {0};
    if (gl_integer(GL_DRAW_BUFFER0 + (GLenum)index) == GL_NONE ||
        (is_clear_buffer(call) && call->args[1].i != index))
        return false;
    /* A driver without a mask for each buffer refuses the second question. */
    gl.GetBooleanv(GL_COLOR_WRITEMASK, mask);
    gl.GetBooleani_v(GL_COLOR_WRITEMASK, (GLuint)index, mask);
    return call->info->flags & CALL_BLIT || mask[0] || mask[1] || mask[2] || mask[3];
}

static GLint attachment_parameter(GLenum point, GLenum pname) {
    return gl_attachment_parameter(GL_DRAW_FRAMEBUFFER, point, pname);
}

static bool describe_point(GLenum point, struct image *image) {
    GLuint framebuffer = (GLuint)gl_integer(GL_DRAW_FRAMEBUFFER_BINDING);
    const struct surface *window = this_thread.draw;
    if (!framebuffer)
        return window &&
               image_describe_window(image, point == GL_COLOR_ATTACHMENT0 ? GL_BACK : GL_DEPTH,
                                     window->width, window->height) &&
               (point != GL_DEPTH_ATTACHMENT || window->depth) &&
               (point != GL_STENCIL_ATTACHMENT || window->stencil);
    const struct attachment *held =
        map_get_pointer(&this_thread.context->attachments, attachment_key(framebuffer, point));
    if (!held || !held->orphan_id)
        return image_describe_attachment(image, GL_DRAW_FRAMEBUFFER, point);
    GLint level = attachment_parameter(point, GL_FRAMEBUFFER_ATTACHMENT_TEXTURE_LEVEL);
    *image = held->image;
    image->width = image->width >> level ? image->width >> level : 1;
    image->height = image->height >> level ? image->height >> level : 1;
    return true;
}

/* Reading an EXT_multisampled_render_to_texture target resolves it and drops its samples, which
 * would change what the program's next draws give. */
static bool may_read(void) {
    for (GLenum i = 0; i < (GLenum)gl_integer(GL_MAX_COLOR_ATTACHMENTS) + 1; i++) {
        if (attachment_parameter(i ? GL_COLOR_ATTACHMENT0 + i - 1 : GL_DEPTH_ATTACHMENT,
                                 GL_FRAMEBUFFER_ATTACHMENT_TEXTURE_SAMPLES_EXT) > 0)
            return false;
    }
    return true;
}

/* False if nothing is attached there. */
static bool record_point(GLenum point, uint64_t number) {
    struct image attached, result;
    struct image_reader reader = {0};
    struct bytes pixels = {0};
    if (!describe_point(point, &attached))
        return false;
    bool was_read = draw_result_describe(&result, attached.internal_format, attached.type,
                                         attached.width, attached.height) &&
                    (!gl_integer(GL_SAMPLES) || may_read()) &&
                    draw_result_read(&reader, point, &result, &pixels);
    emit_jgfxDrawResult(stream_distance(number), point, result.internal_format, result.type,
                        result.width, result.height, was_read ? (GLsizeiptr)pixels.size : 0,
                        was_read ? pixels.data : NULL);
    image_reader_finish(&reader);
    bytes_finish(&pixels);
    return true;
}

static void record_buffers(const struct call *call, GLbitfield buffers, uint64_t number) {
    bool has_color = false;
    GLint count = buffers & GL_COLOR_BUFFER_BIT ? gl_integer(GL_MAX_DRAW_BUFFERS) : 0;
    for (GLint i = 0; i < count; i++)
        has_color |=
            writes_draw_buffer(call, i) && record_point(GL_COLOR_ATTACHMENT0 + (GLenum)i, number);
    if (has_color || (buffers & GL_DEPTH_BUFFER_BIT && record_point(GL_DEPTH_ATTACHMENT, number)))
        return;
    if (buffers & GL_STENCIL_BUFFER_BIT)
        record_point(GL_STENCIL_ATTACHMENT, number);
}

void draw_results_record(const struct call *call, uint64_t number) {
    quiet_begin();
    GLbitfield buffers = written_buffers(call);
    if (buffers) {
        struct bindings bindings;
        bool is_window = !gl_integer(GL_DRAW_FRAMEBUFFER_BINDING);
        bindings_enter(&bindings);
        if (is_window)
            save_read_from_draw_surface(true);
        record_buffers(call, buffers, number);
        if (is_window)
            save_read_from_draw_surface(false);
        bindings_leave(&bindings);
    }
    quiet_end();
}
