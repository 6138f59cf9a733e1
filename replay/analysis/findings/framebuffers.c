/* Describes the draw framebuffer, and says why one is incomplete. */
#include "core/api/pixel_codec.h"
#include "core/gl/attachment.h"
#include "replay/analysis/findings/audit.h"
#include "replay/query/targets.h"

uint64_t target_identity(struct audit *audit, GLenum attachment) {
    if (!gl_integer(GL_DRAW_FRAMEBUFFER_BINDING))
        return KEY("window",
                   player_draw_surface(audit->player) ? player_draw_surface(audit->player)->id : 0,
                   attachment);
    GLenum type = (GLenum)target_parameter(attachment, GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE);
    GLuint name =
        type ? (GLuint)target_parameter(attachment, GL_FRAMEBUFFER_ATTACHMENT_OBJECT_NAME) : 0;
    return KEY("image", audit_object(audit, object_kind_of(type), name), attachment);
}

struct target target_describe(struct audit *audit) {
    struct render_target images[MAX_RENDER_TARGETS];
    struct target target = {0};
    struct bindings bindings;
    bindings_enter(&bindings);
    for (int i = 0, count = targets_list(audit->player, images); i < count; i++) {
        const struct image *image = &images[i].image;
        target.width = i && target.width < image->width ? target.width : image->width;
        target.height = i && target.height < image->height ? target.height : image->height;
        if (images[i].attachment[0] != 'c' && !target.has_depth_stencil) {
            target.has_depth_stencil = true;
            target.depth_stencil = *image;
        }
    }
    bindings_leave(&bindings);
    return target;
}

/* Tries the image alone at the same point. */
static bool is_renderable(const struct image *image, GLenum point) {
    GLuint previous = (GLuint)gl_integer(GL_READ_FRAMEBUFFER_BINDING), framebuffer;
    GLenum natural = image_attachment(image);
    gl.GenFramebuffers(1, &framebuffer);
    gl.BindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer);
    image_attach(image, GL_READ_FRAMEBUFFER);
    bool is_complete = gl.CheckFramebufferStatus(GL_READ_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE;
    gl.BindFramebuffer(GL_READ_FRAMEBUFFER, previous);
    gl.DeleteFramebuffers(1, &framebuffer);
    return is_complete && (point < GL_DEPTH_ATTACHMENT
                               ? natural == GL_COLOR_ATTACHMENT0
                               : natural == point || natural == GL_DEPTH_STENCIL_ATTACHMENT);
}

/* Returns the attachment at fault, or 0. */
static GLenum find_fault(struct audit *audit, GLenum target, struct phrase *fault) {
    int samples = -1;
    for (GLenum i = 0, colors = (GLenum)gl_integer(GL_MAX_COLOR_ATTACHMENTS); i < colors + 2; i++) {
        GLenum point = i < colors    ? GL_COLOR_ATTACHMENT0 + i
                       : i == colors ? GL_DEPTH_ATTACHMENT
                                     : GL_STENCIL_ATTACHMENT;
        struct attachment_state held = attachment_get(target, point);
        struct image image;
        if (!held.type)
            continue;
        struct phrase what = phrase_object(audit, object_kind_of(held.type), held.name);
        struct phrase where = phrase_enum(point);
        if (!image_describe_attachment(&image, target, point)) {
            *fault = phrase("%s at %s has no storage at that level or layer. Allocate it first",
                            what.text, where.text);
        } else if (!is_renderable(&image, point)) {
            *fault = phrase("%s is %s, which cannot be drawn to at %s. Choose another format",
                            what.text, phrase_enum(image.internal_format).text, where.text);
        } else if (samples >= 0 && samples != image.samples) {
            *fault =
                phrase("%s at %s has %d samples and the others have %d. Give all the same number",
                       what.text, where.text, image.samples, samples);
        } else {
            samples = image.samples;
            continue;
        }
        return point;
    }
    *fault = phrase(samples < 0 ? "nothing is attached. Attach an image first"
                                : "its attachments do not go together. Use one image for depth and "
                                  "stencil, and layers in all or none");
    return 0;
}

static void check_complete(struct audit *audit, GLenum target, GLenum binding) {
    GLuint framebuffer = (GLuint)gl_integer(binding);
    GLenum status = gl.CheckFramebufferStatus(target), point = 0;
    struct phrase fault = phrase("the context has no surface. Bind a framebuffer object");
    struct bindings bindings;
    if (status == GL_FRAMEBUFFER_COMPLETE)
        return;
    bindings_enter(&bindings);
    if (framebuffer)
        point = find_fault(audit, target, &fault);
    bindings_leave(&bindings);
    report(audit,
           (struct report){FINDING_INCOMPLETE_FRAMEBUFFER, OBJECT_FRAMEBUFFER, framebuffer, status,
                           point ? setter_of(audit, CALL_glFramebufferTexture, framebuffer, point)
                                 : setter_of(audit, CALL_glBindFramebuffer, 0, target),
                           .is_mild = false},
           "%s is incomplete (%s), so nothing is drawn to it or read from it: %s.",
           phrase_object(audit, OBJECT_FRAMEBUFFER, framebuffer).text, phrase_enum(status).text,
           fault.text);
}

static void before_call(struct audit *audit, const struct call *call) {
    uint32_t flags = call->info->flags;
    if (capture_call(player_capture(audit->player), audit->call)->error !=
        GL_INVALID_FRAMEBUFFER_OPERATION)
        return;
    if (flags & (CALL_ACTION | CALL_MULTI_DRAW))
        check_complete(audit, GL_DRAW_FRAMEBUFFER, GL_DRAW_FRAMEBUFFER_BINDING);
    if (flags & (CALL_BLIT | CALL_TRANSFERS))
        check_complete(audit, GL_READ_FRAMEBUFFER, GL_READ_FRAMEBUFFER_BINDING);
}

const struct family framebuffers_family = {.before_call = before_call};
