#include "replay/player/portable/implicit_samples.h"
#include "replay/player/state/name_tables.h"
#include "replay/player/portability.h"
#include "replay/player/portable/portable.h"
#include <string.h>

static bool holds(const struct implicit_pass *pass, enum object_kind kind, GLuint name) {
    for (int i = 0; i < pass->count; i++) {
        if (object_kind_of(pass->attachments[i].image.target) == kind &&
            pass->attachments[i].image.name == name)
            return true;
    }
    return kind == OBJECT_FRAMEBUFFER && name == pass->framebuffer;
}

static bool ends_pass(struct player *player, const struct call *call) {
    const struct implicit_pass *pass = &player->context->portable.pass;
    enum call_id id = call->info->canonical;
    if (call->info->flags & (CALL_DRAW | CALL_CLEAR) || player->is_restoring)
        return false;
    if (call->info->flags & (CALL_USES_FRAMEBUFFER | CALL_DISPATCH) || id == CALL_glDrawBuffers ||
        id == CALL_glCopyImageSubData)
        return true;
    if (id == CALL_glBindFramebuffer)
        return call->args[0].u != GL_READ_FRAMEBUFFER && call->args[1].u != pass->framebuffer;
    struct use changed = portable_changed_object(call);
    return holds(pass, changed.kind, changed.name);
}

void implicit_forget(struct player *player, enum object_kind kind, GLuint name) {
    struct portable_context *context = &player->context->portable;
    if (context->pass.shadow && holds(&context->pass, kind, name))
        implicit_end_pass(player);
    if (kind == OBJECT_RENDERBUFFER)
        map_put(&player->context->group->portable.implicit_renderbuffers, name, 0);
}

bool implicit_is_on_device(const struct capture *capture) {
    const char *extensions = capture_device_fact(capture, "GL_EXTENSIONS");
    return !extensions || strstr(extensions, "_multisampled_render_to_texture");
}

static void adapt_storage(struct player *player, struct call *call) {
    struct portable_group *group = &player->context->group->portable;
    GLuint name = (GLuint)gl_integer(GL_RENDERBUFFER_BINDING), samples = 0;
    if (call->info->canonical == CALL_glRenderbufferStorageMultisampleEXT) {
        if (!implicit_is_on_device(player->capture)) {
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
    if (call->info->canonical == CALL_glFramebufferTexture2DMultisampleEXT &&
        !functions_find(call->info)) {
        samples = (GLuint)call->args[5].u;
        call->info = &call_table[CALL_glFramebufferTexture2D];
    }
    EACH_EFFECT (effect, call) {
        if (effect.piece == PIECE_ATTACHMENT && (samples || points->count))
            map_put(points, implicit_point_key(uses_name(effect.owner), effect.key), samples);
    }
}

void implicit_adapt(struct player *player, struct call *call) {
    if (player->context->portable.pass.shadow && ends_pass(player, call))
        implicit_end_pass(player);
    if (call_changes(call->info, PIECE_BIT(ATTACHMENT)))
        adapt_attachment(player, call);
    else if (call_changes(call->info, PIECE_BIT(STORAGE)) &&
             call_changes_kind(call->info, KIND_BIT(RENDERBUFFER)))
        adapt_storage(player, call);
}

void implicit_follow_pseudo_call(struct player *player, const struct call *call) {
    const struct implicit_pass *pass = &player->context->portable.pass;
    enum call_id id = call->info->id;
    if (!pass->shadow)
        return;
    enum object_kind kind = id == CALL_jgfxRestoreImage ? call_object_kind(call, 1) : OBJECT_NONE;
    if (id == CALL_jgfxPresent || id == CALL_jgfxFrameEnd ||
        (id == CALL_jgfxCurrent && call->args[1].u != player->context->id && call->args[1].u) ||
        (kind && holds(pass, kind, (GLuint)names_find(player, kind, call->args[1].u))))
        implicit_end_pass(player);
}
