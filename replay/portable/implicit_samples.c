#include "replay/portable/implicit_samples.h"
#include "replay/execute.h"
#include "replay/names.h"
#include "replay/portable/functions.h"
#include "replay/portable/portable.h"
#include "replay/portable/samples.h"
#include <string.h>

static GLenum point_at(int index) {
    return index == 0 ? GL_DEPTH_ATTACHMENT : index == 1 ? GL_STENCIL_ATTACHMENT : GL_COLOR_ATTACHMENT0 + (GLenum)index - 2;
}

static uint64_t point_key(GLuint framebuffer, GLenum point) {
    return (uint64_t)framebuffer << 32 | point;
}

static void report(struct player *player, GLuint framebuffer) {
    player_notice(player, NOTICE_NOT_RESTORED, "the multisampling of framebuffer %u", names_in_capture(player, OBJECT_FRAMEBUFFER, framebuffer));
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

static void end_pass(struct player *player) {
    struct implicit_pass *pass = &player->context->portable.pass;
    implicit_resolve(player);
    gl.DeleteFramebuffers(1, &pass->shadow);
    for (int i = 0; i < pass->count; i++)
        gl.DeleteRenderbuffers(1, &pass->attachments[i].shadow.name);
    *pass = (struct implicit_pass){0};
}

/* A texture may have an unsized format, which a renderbuffer may not. */
static GLenum sized_format(const struct image *image) {
    static const GLenum rows[][3] = {
        {GL_RGBA, GL_UNSIGNED_BYTE, GL_RGBA8}, {GL_RGBA, GL_UNSIGNED_SHORT_4_4_4_4, GL_RGBA4},
        {GL_RGBA, GL_UNSIGNED_SHORT_5_5_5_1, GL_RGB5_A1}, {GL_RGBA, GL_HALF_FLOAT_OES, GL_RGBA16F},
        {GL_RGB, GL_UNSIGNED_BYTE, GL_RGB8}, {GL_RGB, GL_UNSIGNED_SHORT_5_6_5, GL_RGB565},
        {GL_RG, GL_UNSIGNED_BYTE, GL_RG8}, {GL_RED, GL_UNSIGNED_BYTE, GL_R8},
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
        GLint type = gl_attachment_parameter(GL_DRAW_FRAMEBUFFER, point_at(i), GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE);
        if (type == GL_TEXTURE)
            samples = map_get(&player->context->portable.implicit_samples, point_key(framebuffer, point_at(i)));
        else if (type == GL_RENDERBUFFER)
            samples = map_get(renderbuffers, (GLuint)gl_attachment_parameter(GL_DRAW_FRAMEBUFFER, point_at(i), GL_FRAMEBUFFER_ATTACHMENT_OBJECT_NAME));
    }
    gl_take_error();
    return (GLint)samples;
}

/* Lists the images, and lowers `samples` to what all of their formats allow. */
static bool list_attachments(struct implicit_pass *pass, GLint *samples) {
    for (int i = 0; i < IMPLICIT_MAX_POINTS; i++) {
        struct image *image = &pass->attachments[pass->count].image;
        if (!gl_attachment_parameter(GL_DRAW_FRAMEBUFFER, point_at(i), GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE))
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
        gl.RenderbufferStorageMultisample(GL_RENDERBUFFER, samples, sized_format(image), image->width, image->height);
        gl.FramebufferRenderbuffer(GL_DRAW_FRAMEBUFFER, pass->attachments[i].point, GL_RENDERBUFFER, name);
        image_describe_renderbuffer(&pass->attachments[i].shadow, name);
    }
    return gl.CheckFramebufferStatus(GL_DRAW_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE;
}

static bool fill_shadow(struct player *player, const struct implicit_pass *pass) {
    struct bindings bindings;
    bool was_filled = player_enter_spare(player, NULL);
    bindings_enter(&bindings);
    for (int i = 0; was_filled && i < pass->count; i++)
        was_filled = restore_spread(&pass->attachments[i].image, &pass->attachments[i].shadow);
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
        end_pass(player);
}

void implicit_begin_draw(struct player *player) {
    struct portable_context *context = &player->context->portable;
    if (!context->implicit_samples.count && !player->context->group->portable.implicit_renderbuffers.count)
        return;
    GLuint framebuffer = (GLuint)gl_integer(GL_DRAW_FRAMEBUFFER_BINDING);
    if (context->pass.framebuffer != framebuffer || !context->pass.shadow) {
        end_pass(player);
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

static bool holds(const struct implicit_pass *pass, enum object_kind kind, GLuint name) {
    for (int i = 0; i < pass->count; i++) {
        if (object_kind_of(pass->attachments[i].image.target) == kind && pass->attachments[i].image.name == name)
            return true;
    }
    return kind == OBJECT_FRAMEBUFFER && name == pass->framebuffer;
}

static bool ends_pass(struct player *player, const struct call *call) {
    const struct implicit_pass *pass = &player->context->portable.pass;
    enum call_id id = call->info->canonical;
    if (call->info->flags & (CALL_DRAW | CALL_CLEAR) || player->is_restoring)
        return false;
    if (call->info->flags & (CALL_USES_FRAMEBUFFER | CALL_DISPATCH) || id == CALL_glDrawBuffers || id == CALL_glCopyImageSubData)
        return true;
    if (id == CALL_glBindFramebuffer)
        return call->args[0].u != GL_READ_FRAMEBUFFER && call->args[1].u != pass->framebuffer;
    struct use changed = portable_changed_object(player, call);
    return holds(pass, changed.kind, changed.name);
}

void implicit_forget(struct player *player, enum object_kind kind, GLuint name) {
    struct portable_context *context = &player->context->portable;
    if (context->pass.shadow && holds(&context->pass, kind, name))
        end_pass(player);
    if (kind == OBJECT_RENDERBUFFER)
        map_put(&player->context->group->portable.implicit_renderbuffers, name, 0);
}

/* Without the extension, a driver takes this name for the core call. */
static bool device_has_extension(const struct capture *capture) {
    for (size_t i = 0; i < ARRAY_COUNT(struct fact, capture->device); i++) {
        const struct fact *fact = &ARRAY_OF(struct fact, capture->device)[i];
        if (strcmp(fact->key, "GL_EXTENSIONS") == 0)
            return strstr(fact->value, "_multisampled_render_to_texture");
    }
    return true;
}

static void adapt_storage(struct player *player, struct call *call) {
    struct portable_group *group = &player->context->group->portable;
    GLuint name = (GLuint)gl_integer(GL_RENDERBUFFER_BINDING), samples = 0;
    if (call->info->canonical == CALL_glRenderbufferStorageMultisampleEXT) {
        if (!device_has_extension(player->capture)) {
            call->info = &call_table[CALL_glRenderbufferStorageMultisample];
        } else if (!functions_find(call->info)) {
            samples = (GLuint)call->args[1].u;
            call->info = &call_table[CALL_glRenderbufferStorage];
            memmove(&call->args[1], &call->args[2], 3 * sizeof call->args[0]);
        }
    }
    map_put(&group->implicit_renderbuffers, name, samples);
    map_put(&group->samples, object_key(OBJECT_RENDERBUFFER, name), samples);
}

static void adapt_attachment(struct player *player, struct call *call) {
    struct map *points = &player->context->portable.implicit_samples;
    GLuint samples = 0;
    if (call->info->canonical == CALL_glFramebufferTexture2DMultisampleEXT && !functions_find(call->info)) {
        samples = (GLuint)call->args[5].u;
        call->info = &call_table[CALL_glFramebufferTexture2D];
    }
    if (!samples && !points->count)
        return;
    GLuint framebuffer = portable_bound_object((GLenum)call->args[0].u).name;
    bool is_both = call->args[1].u == GL_DEPTH_STENCIL_ATTACHMENT;
    map_put(points, point_key(framebuffer, is_both ? GL_DEPTH_ATTACHMENT : (GLenum)call->args[1].u), samples);
    if (is_both)
        map_put(points, point_key(framebuffer, GL_STENCIL_ATTACHMENT), samples);
}

void implicit_adapt(struct player *player, struct call *call) {
    if (player->context->portable.pass.shadow && ends_pass(player, call))
        end_pass(player);
    switch (call->info->canonical) {
    case CALL_glRenderbufferStorage:
    case CALL_glRenderbufferStorageMultisample:
    case CALL_glRenderbufferStorageMultisampleEXT:
        adapt_storage(player, call);
        break;
    case CALL_glFramebufferTexture:
    case CALL_glFramebufferTexture2D:
    case CALL_glFramebufferTextureLayer:
    case CALL_glFramebufferTexture2DMultisampleEXT:
        adapt_attachment(player, call);
        break;
    default:
        break;
    }
}

void implicit_follow_pseudo_call(struct player *player, const struct call *call) {
    const struct implicit_pass *pass = &player->context->portable.pass;
    enum call_id id = call->info->id;
    if (!pass->shadow)
        return;
    enum object_kind kind = id == CALL_jgfxRestoreImage ? call_object_kind(call, 1) : OBJECT_NONE;
    if (id == CALL_jgfxPresent || id == CALL_jgfxFrameEnd || (id == CALL_jgfxCurrent && call->args[1].u != player->context->id && call->args[1].u) ||
        (kind && holds(pass, kind, (GLuint)names_find(player, kind, call->args[1].u))))
        end_pass(player);
}
