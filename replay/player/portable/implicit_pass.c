/* Fills, binds and resolves the shadow of a framebuffer with implicit samples. */
#include "replay/player/state/state.h"
#include "replay/player/image_write.h"
#include "replay/player/state/name_tables.h"
#include "replay/player/portable/implicit_samples.h"
#include "replay/player/portable/samples.h"

static GLenum point_at(int index) {
    return index == 0   ? GL_DEPTH_ATTACHMENT
           : index == 1 ? GL_STENCIL_ATTACHMENT
                        : GL_COLOR_ATTACHMENT0 + (GLenum)index - 2;
}

static void report(struct player *player, GLuint framebuffer) {
    player_notice(player, NOTICE_NOT_RESTORED, "the multisampling of framebuffer %u",
                  names_in_capture(player, OBJECT_FRAMEBUFFER, framebuffer));
}

void implicit_resolve(struct player *player) {
    struct implicit_pass *pass = &player->context->portable.pass;
    struct bindings bindings;
    if (!pass->is_unresolved)
        return;
    pass->is_unresolved = false;
    bindings_enter(&bindings);
    for (int i = 0; i < pass->count; i++) {
        const struct image *image = &pass->attachments[i].image;
        GLuint framebuffers[2];
        gl.GenFramebuffers(2, framebuffers);
        gl.BindFramebuffer(GL_READ_FRAMEBUFFER, framebuffers[0]);
        image_attach(&pass->attachments[i].shadow, GL_READ_FRAMEBUFFER);
        gl.BindFramebuffer(GL_DRAW_FRAMEBUFFER, framebuffers[1]);
        image_attach(image, GL_DRAW_FRAMEBUFFER);
        if (!image_blit(image))
            report(player, pass->framebuffer);
        gl.DeleteFramebuffers(2, framebuffers);
    }
    bindings_leave(&bindings);
}

void implicit_end_pass(struct player *player) {
    struct implicit_pass *pass = &player->context->portable.pass;
    implicit_resolve(player);
    gl.DeleteFramebuffers(1, &pass->shadow);
    for (int i = 0; i < pass->count; i++)
        gl.DeleteRenderbuffers(1, &pass->attachments[i].shadow.name);
    *pass = (struct implicit_pass){0};
}

/* A texture may have an unsized format, which a renderbuffer may not. */
static GLenum sized_format(const struct image *image) {
    static const GLenum rows[][3] = {{GL_RGBA, GL_UNSIGNED_BYTE, GL_RGBA8},
                                     {GL_RGBA, GL_UNSIGNED_SHORT_4_4_4_4, GL_RGBA4},
                                     {GL_RGBA, GL_UNSIGNED_SHORT_5_5_5_1, GL_RGB5_A1},
                                     {GL_RGBA, GL_HALF_FLOAT_OES, GL_RGBA16F},
                                     {GL_RGB, GL_UNSIGNED_BYTE, GL_RGB8},
                                     {GL_RGB, GL_UNSIGNED_SHORT_5_6_5, GL_RGB565},
                                     {GL_RG, GL_UNSIGNED_BYTE, GL_RG8},
                                     {GL_RED, GL_UNSIGNED_BYTE, GL_R8},
                                     {GL_SRGB_ALPHA_EXT, GL_UNSIGNED_BYTE, GL_SRGB8_ALPHA8},
                                     {GL_DEPTH_COMPONENT, GL_UNSIGNED_SHORT, GL_DEPTH_COMPONENT16},
                                     {GL_DEPTH_COMPONENT, GL_UNSIGNED_INT, GL_DEPTH_COMPONENT24},
                                     {GL_DEPTH_STENCIL, GL_UNSIGNED_INT_24_8, GL_DEPTH24_STENCIL8}};
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        if (rows[i][0] == image->internal_format && rows[i][1] == image->type)
            return rows[i][2];
    }
    return image->internal_format;
}

static GLint wanted_samples(const struct player *player, GLuint framebuffer) {
    const struct map *renderbuffers = &player->context->group->portable.implicit_renderbuffers;
    uint64_t samples = 0;
    for (int i = 0; i < IMPLICIT_MAX_POINTS && !samples; i++) {
        GLint type = gl_attachment_parameter(GL_DRAW_FRAMEBUFFER, point_at(i),
                                             GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE);
        if (type == GL_TEXTURE)
            samples = map_get(&player->context->portable.implicit_samples,
                              implicit_point_key(framebuffer, point_at(i)));
        else if (type == GL_RENDERBUFFER)
            samples =
                map_get(renderbuffers,
                        (GLuint)gl_attachment_parameter(GL_DRAW_FRAMEBUFFER, point_at(i),
                                                        GL_FRAMEBUFFER_ATTACHMENT_OBJECT_NAME));
    }
    gl_take_error();
    return (GLint)samples;
}

/* Lists the images, and lowers `samples` to what all of their formats allow. */
static bool list_attachments(struct implicit_pass *pass, GLint *samples) {
    for (int i = 0; i < IMPLICIT_MAX_POINTS; i++) {
        struct image *image = &pass->attachments[pass->count].image;
        if (!gl_attachment_parameter(GL_DRAW_FRAMEBUFFER, point_at(i),
                                     GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE))
            continue;
        if (!image_describe_attachment(image, GL_DRAW_FRAMEBUFFER, point_at(i)) || !image->row)
            return false;
        const struct image *depth = &pass->attachments[0].image;
        if (i == 1 && pass->count && depth->name == image->name && depth->target == image->target) {
            pass->attachments[0].point = GL_DEPTH_STENCIL_ATTACHMENT;
            continue;
        }
        GLint most = samples_limit(GL_RENDERBUFFER, sized_format(image));
        *samples = most < *samples ? most : *samples;
        pass->attachments[pass->count++].point = point_at(i);
    }
    return true;
}

static bool make_shadow(struct implicit_pass *pass, GLint samples) {
    GLenum buffers[IMPLICIT_MAX_POINTS - 2];
    GLsizei count = 0;
    for (; count < (GLsizei)COUNT_OF(buffers) && count < gl_integer(GL_MAX_DRAW_BUFFERS); count++)
        buffers[count] = (GLenum)gl_integer(GL_DRAW_BUFFER0 + (GLenum)count);
    gl.GenFramebuffers(1, &pass->shadow);
    gl.BindFramebuffer(GL_DRAW_FRAMEBUFFER, pass->shadow);
    gl.DrawBuffers(count, buffers);
    for (int i = 0; i < pass->count; i++) {
        const struct image *image = &pass->attachments[i].image;
        GLuint name;
        gl.GenRenderbuffers(1, &name);
        gl.BindRenderbuffer(GL_RENDERBUFFER, name);
        gl.RenderbufferStorageMultisample(GL_RENDERBUFFER, samples, sized_format(image),
                                          image->width, image->height);
        gl.FramebufferRenderbuffer(GL_DRAW_FRAMEBUFFER, pass->attachments[i].point, GL_RENDERBUFFER,
                                   name);
        image_describe_renderbuffer(&pass->attachments[i].shadow, name);
    }
    return gl.CheckFramebufferStatus(GL_DRAW_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE;
}

static bool fill_shadow(struct player *player, const struct implicit_pass *pass) {
    struct bindings bindings;
    bool was_filled = player_enter_spare(player, NULL);
    bindings_enter(&bindings);
    for (int i = 0; was_filled && i < pass->count; i++)
        was_filled = image_write_spread(&pass->attachments[i].image, &pass->attachments[i].shadow);
    bindings_leave(&bindings);
    player_leave_spare(player);
    return was_filled;
}

static void begin_pass(struct player *player, GLuint framebuffer) {
    struct implicit_pass *pass = &player->context->portable.pass;
    struct bindings bindings;
    GLint wanted = wanted_samples(player, framebuffer), samples = wanted;
    if (!wanted)
        return;
    pass->framebuffer = framebuffer;
    bindings_enter(&bindings);
    bool is_sound = list_attachments(pass, &samples) && (samples < 2 || make_shadow(pass, samples));
    bindings_leave(&bindings);
    samples_report(player, OBJECT_FRAMEBUFFER, framebuffer, wanted, samples);
    if (is_sound && (samples < 2 || fill_shadow(player, pass)))
        return;
    report(player, framebuffer);
    if (player->context)
        implicit_end_pass(player);
}

void implicit_begin_draw(struct player *player) {
    struct portable_context *context = &player->context->portable;
    if (!context->implicit_samples.count &&
        !player->context->group->portable.implicit_renderbuffers.count)
        return;
    GLuint framebuffer = (GLuint)gl_integer(GL_DRAW_FRAMEBUFFER_BINDING);
    if (context->pass.framebuffer != framebuffer || !context->pass.shadow) {
        implicit_end_pass(player);
        if (framebuffer)
            begin_pass(player, framebuffer);
    }
    if (context->pass.shadow) {
        gl.BindFramebuffer(GL_DRAW_FRAMEBUFFER, context->pass.shadow);
        context->pass.is_unresolved = true;
    }
    gl_take_error();
}

void implicit_end_draw(struct player *player) {
    const struct implicit_pass *pass = &player->context->portable.pass;
    if (pass->shadow && (GLuint)gl_integer(GL_DRAW_FRAMEBUFFER_BINDING) == pass->shadow)
        gl.BindFramebuffer(GL_DRAW_FRAMEBUFFER, pass->framebuffer);
}
