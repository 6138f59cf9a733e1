#include "interposer/track/attachments.h"
#include "core/gl/bindings.h"
#include "core/gl/uses.h"
#include "interposer/common/routes.h"
#include "interposer/common/quiet.h"

static _Atomic size_t kept_count;

bool attachments_keep_any(void) {
    return kept_count;
}

void attachments_forget_group(struct share_group *group) {
    kept_count -= group->kept_renderbuffers.count;
    budget_finish_map(BUDGET_OBJECTS, &group->kept_renderbuffers);
    budget_finish_map(BUDGET_OBJECTS, &group->implicit_renderbuffers);
}

static struct map *kept(void) {
    return &this_thread.context->group->kept_renderbuffers;
}

static void release_kept(GLuint name) {
    if (!map_get(kept(), name))
        return;
    map_put(kept(), name, 0);
    kept_count--;
    gl.DeleteRenderbuffers(1, &name);
}

static bool is_attached(uint32_t orphan_id) {
    for (struct context *context = tracked_contexts; context; context = context->next) {
        for (struct map_entry *entry = NULL; (entry = map_next(&context->attachments, entry));) {
            if (((const struct attachment *)(uintptr_t)entry->value)->orphan_id == orphan_id)
                return true;
        }
    }
    return false;
}

/* `attachment` may be NULL. */
static void set_attachment(GLuint framebuffer, GLenum point, struct attachment *attachment) {
    struct map *attachments = &this_thread.context->attachments;
    const struct attachment *old = map_get_pointer(attachments, attachment_key(framebuffer, point));
    GLuint name = old ? old->name : 0;
    uint32_t orphan_id = old ? old->orphan_id : 0;
    tracker_put_owned(attachments, attachment_key(framebuffer, point), attachment);
    if (orphan_id && map_get(kept(), name) == orphan_id && !is_attached(orphan_id))
        release_kept(name);
}

static void after_attach(struct call *call) {
    EACH_EFFECT (effect, call) {
        if (effect.piece != PIECE_ATTACHMENT)
            continue;
        struct attachment *attachment =
            effect.value.name ? tracker_allocate(sizeof *attachment) : NULL;
        if (attachment)
            *attachment =
                (struct attachment){.kind = effect.value.kind,
                                    .name = (GLuint)effect.value.name,
                                    .layer = effect.index == EVERY_INDEX ? 0 : (GLint)effect.index,
                                    .views = (GLsizei)call_named_integer(call, "numViews", 0),
                                    .samples = (GLsizei)call_named_integer(call, "samples", 0)};
        set_attachment(uses_name(effect.owner), effect.key, attachment);
    }
}

/* The colour points, then depth and stencil; 0 past the last. */
static GLenum point_at(GLenum index) {
    return index < 32    ? GL_COLOR_ATTACHMENT0 + index
           : index == 32 ? GL_DEPTH_ATTACHMENT
           : index == 33 ? GL_STENCIL_ATTACHMENT
                         : 0;
}

static void after_delete_framebuffers(struct call *call) {
    const GLuint *names = call->args[1].p;
    for (int64_t i = 0; names && i < call->args[0].i; i++) {
        for (GLenum index = 0; point_at(index); index++)
            set_attachment(names[i], point_at(index), NULL);
    }
}

static void describe_orphan(struct attachment *attachment) {
    struct bindings bindings;
    quiet_begin();
    bindings_enter(&bindings);
    const struct texture_target *target =
        attachment->kind == OBJECT_TEXTURE ? texture_bind(attachment->name) : NULL;
    if (target)
        image_describe_texture(&attachment->image, target->target, attachment->name, 0, 0);
    else if (attachment->kind == OBJECT_RENDERBUFFER && gl.IsRenderbuffer(attachment->name))
        image_describe_renderbuffer(&attachment->image, attachment->name);
    bindings_leave(&bindings);
    quiet_end();
}

/* Does to the bindings what the deletion would have done, and keeps the rest if it is held. */
static void keep(const struct attachment *orphan) {
    const GLenum targets[][2] = {{GL_DRAW_FRAMEBUFFER, GL_DRAW_FRAMEBUFFER_BINDING},
                                 {GL_READ_FRAMEBUFFER, GL_READ_FRAMEBUFFER_BINDING}};
    for (size_t i = 0; i < COUNT_OF(targets); i++) {
        GLuint framebuffer = (GLuint)gl_integer(targets[i][1]);
        for (GLenum index = 0; point_at(index); index++) {
            const struct attachment *held = map_get_pointer(
                &this_thread.context->attachments, attachment_key(framebuffer, point_at(index)));
            if (held && held->orphan_id == orphan->orphan_id) {
                gl.FramebufferRenderbuffer(targets[i][0], point_at(index), GL_RENDERBUFFER, 0);
                set_attachment(framebuffer, point_at(index), NULL);
            }
        }
    }
    if (!is_attached(orphan->orphan_id))
        return;
    if ((GLuint)gl_integer(GL_RENDERBUFFER_BINDING) == orphan->name)
        gl.BindRenderbuffer(GL_RENDERBUFFER, 0);
    kept_count += budget_put(BUDGET_OBJECTS, kept(), orphan->name, orphan->orphan_id);
}

void attachments_orphan(enum object_kind kind, GLuint name) {
    struct attachment orphan = {.kind = kind,
                                .name = name,
                                .had_implicit_samples = kind == OBJECT_RENDERBUFFER &&
                                                        attachments_has_implicit_samples(name)};
    if (orphan.had_implicit_samples)
        map_put(&this_thread.context->group->implicit_renderbuffers, name, 0);
    for (struct context *context = tracked_contexts; context; context = context->next) {
        if (context->group != this_thread.context->group)
            continue;
        for (struct map_entry *entry = NULL; (entry = map_next(&context->attachments, entry));) {
            struct attachment *attachment = (void *)(uintptr_t)entry->value;
            if (attachment->kind != kind || attachment->name != name || attachment->orphan_id)
                continue;
            if (!orphan.orphan_id) {
                orphan.orphan_id = tracker_new_id();
                describe_orphan(&orphan);
            }
            orphan.layer = attachment->layer;
            orphan.samples = attachment->samples;
            orphan.views = attachment->views;
            *attachment = orphan;
        }
    }
    if (kind == OBJECT_RENDERBUFFER && orphan.image.samples && !orphan.had_implicit_samples)
        keep(&orphan);
}

/* Those that only a destroyed context's framebuffers held. */
static void release_unattached(void) {
    struct map *names = kept();
    for (size_t slot = 0; slot < names->capacity; slot++) {
        while (names->entries[slot].value && !is_attached((uint32_t)names->entries[slot].value))
            release_kept((GLuint)names->entries[slot].key);
    }
}

void attachments_spare_kept(struct call *call) {
    const GLuint *names = call->args[1].p;
    struct share_group *group = this_thread.context->group;
    if (group->has_lost_framebuffers)
        release_unattached();
    group->has_lost_framebuffers = false;
    if (!kept()->count || !names || call->args[0].i <= 0)
        return;
    for (int64_t i = 0; i < call->args[0].i; i++) {
        if (!map_get(kept(), names[i]))
            gl.DeleteRenderbuffers(1, &names[i]);
    }
    call->args[0].i = 0;
}

/* The program takes the name to be free, and is making a new renderbuffer with it. */
static void before_bind_renderbuffer(struct call *call) {
    release_kept((GLuint)call->args[1].u);
}

static void after_is_renderbuffer(struct call *call) {
    if (map_get(kept(), call->args[0].u))
        call->result.u = GL_FALSE;
}

bool attachments_has_implicit_samples(GLuint renderbuffer) {
    return map_get(&this_thread.context->group->implicit_renderbuffers, renderbuffer);
}

/* Without the extension, a driver takes the extension's name for the core call. */
static void after_multisampled_storage(struct call *call) {
    budget_put(BUDGET_OBJECTS, &this_thread.context->group->implicit_renderbuffers,
               (GLuint)gl_integer(GL_RENDERBUFFER_BINDING),
               call->info->canonical == CALL_glRenderbufferStorageMultisampleEXT &&
                   call->args[1].i &&
                   (gl_has_extension("GL_EXT_multisampled_render_to_texture") ||
                    gl_has_extension("GL_IMG_multisampled_render_to_texture")));
}

const struct hook attachment_hooks[] = {
    {.pieces = PIECE_BIT(ATTACHMENT), .after = after_attach, .needs_success = true},
    {CALL_glRenderbufferStorageMultisample, .after = after_multisampled_storage,
     .needs_success = true},
    {CALL_glRenderbufferStorageMultisampleEXT, .after = after_multisampled_storage,
     .needs_success = true},
    {CALL_glDeleteFramebuffers, .after = after_delete_framebuffers},
    {CALL_glBindRenderbuffer, .before = before_bind_renderbuffer},
    {CALL_glIsRenderbuffer, .after = after_is_renderbuffer},
    {0},
};
