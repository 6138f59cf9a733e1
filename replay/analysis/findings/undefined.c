/* Images that are read after being allocated or invalidated, with nothing written in between. */
#include "core/gl/uses.h"
#include "replay/player/external.h"
#include "replay/analysis/findings/audit.h"
#include "replay/player/names.h"

static uint64_t image_key(struct audit *audit, enum object_kind kind, GLuint name) {
    return KEY("undefined since", audit_object(audit, kind, name));
}

static void mark(struct audit *audit, enum object_kind kind, GLuint name, bool is_undefined) {
    uint64_t key = image_key(audit, kind, name);
    bool was_undefined = map_get(&audit->notes, key);
    map_put(&audit->notes, key, is_undefined ? audit->call : 0);
    audit_count(audit, KEY("undefined images", 0), (uint64_t)(is_undefined - was_undefined));
}

/* How a draw depends on what an attachment holds, or NULL. */
static const char *reading_of(const struct pipeline *state, GLenum point) {
    if (point == GL_DEPTH_ATTACHMENT)
        return gl_integer(GL_DEPTH_FUNC) == GL_ALWAYS ? NULL : "tests depth against";
    if (point == GL_STENCIL_ATTACHMENT)
        return gl_integer(GL_STENCIL_FUNC) == GL_ALWAYS ? NULL : "tests stencil against";
    int buffer = 0;
    while (buffer < state->buffer_count && state->buffers[buffer].attachment != point)
        buffer++;
    return buffer < state->buffer_count && state->buffers[buffer].blends &&
                   rules_blending(buffer).target != GL_ZERO
               ? "blends onto"
               : NULL;
}

static void follow_uses(struct audit *audit, const struct call *call,
                        const struct pipeline *state) {
    if (!map_get(&audit->notes, KEY("undefined images", 0)))
        return;
    uses_collect(call, &audit->scratch);
    for (size_t i = 0; i < ARRAY_COUNT(struct use, audit->scratch); i++) {
        struct use *use = &ARRAY_OF(struct use, audit->scratch)[i];
        if (call->info->flags & CALL_TRANSFERS && !call_reaches_bound(call->info, ~0u))
            use->name = (GLuint)names_find(audit->player, use->kind, use->name);
        uint32_t since = (uint32_t)map_get(&audit->notes, image_key(audit, use->kind, use->name));
        if (!since || external_origin(audit->player, use->kind, use->name))
            continue;
        const char *reading =
            use->role == USE_SAMPLED ? "samples"
            : use->role == USE_COPY_SOURCE && call->info->canonical != CALL_glGenerateMipmap
                ? "reads"
            : use->role == USE_DRAWN && state ? reading_of(state, use->unit)
                                              : NULL;
        if (reading)
            report(
                audit,
                (struct report){FINDING_UNDEFINED_CONTENTS, use->kind, use->name, .blame = since},
                "%s %s %s, which nothing has written since %s, so it holds whatever was in memory. "
                "Clear or fill it first.",
                call->info->name, reading, phrase_object(audit, use->kind, use->name).text,
                capture_signature(player_capture(audit->player), since)->name);
        if (use->role >= USE_IMAGE)
            mark(audit, use->kind, use->name, false);
    }
}

/* Contents are followed for a whole object, so only one with a single image can lose them. */
static void invalidate(struct audit *audit, GLenum target, GLenum point) {
    struct bindings bindings;
    struct image image, next;
    bindings_enter(&bindings);
    bool is_whole = image_describe_attachment(&image, target, point) && image.layers == 1 &&
                    !image.level &&
                    (image.target == GL_RENDERBUFFER ||
                     !image_describe_texture(&next, image.target, image.name, 1, 0)) &&
                    (image_attachment(&image) != GL_DEPTH_STENCIL_ATTACHMENT ||
                     point == GL_DEPTH_STENCIL_ATTACHMENT);
    bindings_leave(&bindings);
    if (is_whole)
        mark(audit, object_kind_of(image.target), image.name, true);
}

static bool has_pixels(const struct call *call) {
    return call->info->flags & CALL_USES_FRAMEBUFFER ||
           call->sizes[call->info->arg_count - 1] != NO_DATA ||
           gl_integer(GL_PIXEL_UNPACK_BUFFER_BINDING);
}

static void follow_effect(struct audit *audit, const struct effect *effect) {
    const struct call *call = effect->call;
    enum object_kind kind = effect->owner.kind;
    if (effect->verb == VERB_DISCARDS) {
        const GLenum *points = call->sizes[2] == NO_DATA ? NULL : call->args[2].p;
        bool is_whole = call_arg_index(call->info, "width") < 0;
        for (size_t i = 0; is_whole && points && i < call->sizes[2] / sizeof *points; i++)
            invalidate(audit, effect->owner.target, points[i]);
    } else if (effect->piece == PIECE_VIEW && effect->value.kind == OBJECT_TEXTURE) {
        /* It may now be written under another name. */
        mark(audit, kind, audit_host_name(audit, effect->value), false);
    } else if (kind != OBJECT_BUFFER &&
               (effect->piece == PIECE_STORAGE ||
                (effect->piece == PIECE_SIZE && !effect->index && !has_pixels(call)))) {
        mark(audit, kind, audit_host_name(audit, effect->owner), true);
    }
}

static void after_call(struct audit *audit, const struct call *call) {
    const struct call_info *info = call->info;
    /* What was saved from before the frames has contents. */
    if (capture_call(player_capture(audit->player), audit->call)->is_own)
        return;
    if (info->flags & (CALL_CLEAR | CALL_BLIT | CALL_RASTER | CALL_DISPATCH | CALL_TRANSFERS) &&
        (!call_changes(info, PIECE_BIT(SIZE)) || has_pixels(call)))
        follow_uses(audit, call, NULL);
    EACH_EFFECT (effect, call)
        follow_effect(audit, &effect);
}

static void before_draw(struct audit *audit, struct audited_draw *draw) {
    follow_uses(audit, draw->action.call, &draw->state);
}

const struct family undefined_family = {.after_call = after_call, .before_draw = before_draw};
