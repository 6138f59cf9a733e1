#include "interposer/track/objects.h"
#include "core/gl/bindings.h"
#include "core/api/call_size.h"
#include "interposer/common/routes.h"
#include "interposer/track/budget.h"
#include "interposer/track/outside_sources.h"
#include "interposer/common/quiet.h"
#include "interposer/common/session.h"

#include "interposer/track/attachments.h"
#include "interposer/track/deleted_buffers.h"
#include "interposer/track/types.h"
#include <stdio.h>
#include <string.h>

static void note_name(enum object_kind kind, GLuint name) {
    struct context *context = this_thread.context;
    GLuint *highest = object_is_shared(kind) ? context->group->highest_name : context->highest_name;
    if (name > highest[kind])
        highest[kind] = name;
}

static void after_gen(struct call *call) {
    const GLuint *names = call->args[1].p;
    enum object_kind kind = call_object_kind(call, 1);
    for (int64_t i = 0; names && i < call->args[0].i; i++) {
        note_name(kind, names[i]);
        if (kind == OBJECT_VERTEX_ARRAY)
            budget_put(BUDGET_OBJECTS, &this_thread.context->vertex_arrays, names[i],
                       this_thread.context->group->deletions + 1);
        else if (kind == OBJECT_BUFFER)
            deleted_buffers_note_name(names[i]);
    }
}

static void after_delete_vertex_arrays(struct call *call) {
    const GLuint *names = call->args[1].p;
    for (int64_t i = 0; names && i < call->args[0].i; i++)
        budget_put(BUDGET_OBJECTS, &this_thread.context->vertex_arrays, names[i], 0);
}

/* Views of a deleted texture keep its storage. */
static void forget_views_of(struct share_group *group, GLuint name) {
    tracker_put_owned(&group->views, name, NULL);
    for (struct map_entry *entry = NULL; (entry = map_next(&group->views, entry));) {
        struct texture_view *view = (void *)(uintptr_t)entry->value;
        if (view->origin == name)
            view->origin = 0;
    }
}

static void before_delete_images(struct call *call) {
    struct share_group *group = this_thread.context->group;
    const GLuint *names = call->args[1].p;
    enum object_kind kind = call_object_kind(call, 1);
    for (int64_t i = 0; names && i < call->args[0].i; i++) {
        attachments_orphan(kind, names[i]);
        outside_forget(kind, names[i]);
        if (kind == OBJECT_TEXTURE)
            forget_views_of(group, names[i]);
    }
    set_types_follow(types_of_thread(), call);
    if (kind == OBJECT_RENDERBUFFER)
        attachments_spare_kept(call);
}

static void before_delete_buffers(struct call *call) {
    struct share_group *group = this_thread.context->group;
    const GLuint *names = call->args[1].p;
    for (int64_t i = 0; names && group->outside.count && i < call->args[0].i; i++)
        outside_forget(OBJECT_BUFFER, names[i]);
    for (int64_t i = 0; names && i < call->args[0].i; i++) {
        map_put(&group->asked_access, names[i], 0);
        map_put(&group->packed_buffers, names[i], 0);
    }
    if (names)
        deleted_buffers_add(names, call->args[0].i);
}

static void after_delete_buffers(struct call *call) {
    if (call->args[1].p)
        deleted_buffers_reserve_names(call->args[1].p, call->args[0].i);
}

static void describe_storage(struct texture_view *view, GLuint origin) {
    struct bindings bindings;
    *view = (struct texture_view){.origin = origin, .storage_id = tracker_new_id()};
    quiet_begin();
    bindings_enter(&bindings);
    const struct texture_target *target = texture_bind(origin);
    if (target && image_describe_texture(&view->storage, target->target, origin, 0, 0))
        view->storage_levels = gl_texture_parameter(target->target, GL_TEXTURE_IMMUTABLE_LEVELS);
    bindings_leave(&bindings);
    quiet_end();
}

static void after_texture_view(struct call *call) {
    struct map *views = &this_thread.context->group->views;
    GLuint parent = (GLuint)call->args[2].u;
    const struct texture_view *relative = map_get_pointer(views, parent);
    for (struct map_entry *entry = NULL; !relative && (entry = map_next(views, entry));) {
        const struct texture_view *other = (void *)(uintptr_t)entry->value;
        relative = other->origin == parent ? other : NULL;
    }
    struct texture_view *view = tracker_allocate(sizeof *view);
    if (view && relative)
        *view = *relative;
    else if (view)
        describe_storage(view, parent);
    tracker_put_owned(views, call->args[0].u, view);
}

/* By the specification's rules, since asking for the error would cost more than the call. */
static bool was_pushed(struct context *context, const struct call *call) {
    if (!context->max_debug_depth) {
        context->max_debug_depth = gl_integer(GL_MAX_DEBUG_GROUP_STACK_DEPTH);
        context->max_debug_length = gl_integer(GL_MAX_DEBUG_MESSAGE_LENGTH);
    }
    size_t length = call->args[2].i >= 0 ? (size_t)call->args[2].i
                    : call->args[3].p    ? strlen(call->args[3].p)
                                         : 0;
    return (call->args[0].u == GL_DEBUG_SOURCE_APPLICATION ||
            call->args[0].u == GL_DEBUG_SOURCE_THIRD_PARTY) &&
           context->debug_group_count + 1 < context->max_debug_depth &&
           length < (size_t)context->max_debug_length;
}

static void after_push_group(struct call *call) {
    struct context *context = this_thread.context;
    if (!was_pushed(context, call))
        return;
    if (context->debug_group_count < MAX_DEBUG_GROUPS)
        snprintf(context->debug_groups[context->debug_group_count], sizeof context->debug_groups[0],
                 "%.*s", call->args[3].p ? (int)call_arg_size(call, 3) : 0,
                 call->args[3].p ? (const char *)call->args[3].p : "");
    context->debug_group_count++;
}

static void after_pop_group(struct call *call) {
    (void)call;
    if (this_thread.context->debug_group_count)
        this_thread.context->debug_group_count--;
}

/* A program that sees no binary format compiles from source, which a capture needs. */
static void hide_binary_formats(struct call *call) {
    if (call->args[0].u == GL_NUM_PROGRAM_BINARY_FORMATS && call->args[1].p &&
        !session.settings.keep_binaries)
        memset(call->args[1].p, 0, call->info->args[1].element_size);
}

/* The program has made room for no formats, so the driver must not write any. */
static void hide_binary_format_list(struct call *call) {
    static GLint64 discarded[256];
    if (call->args[0].u == GL_PROGRAM_BINARY_FORMATS && !session.settings.keep_binaries)
        call->args[1].p = discarded;
}

#define STATE_QUERY(id)                                                                            \
    { id, .before = hide_binary_format_list, .after = hide_binary_formats, .is_local = true }

/* Drawn as vertices, such a buffer looks like any mesh, and a redaction must know better. */
static void after_read_pixels(struct call *call) {
    GLuint buffer = (GLuint)gl_integer(GL_PIXEL_PACK_BUFFER_BINDING);
    (void)call;
    if (buffer)
        budget_put(BUDGET_OBJECTS, &this_thread.context->group->packed_buffers, buffer, true);
}

const struct hook object_hooks[] = {
    {CALL_glReadPixels, .after = after_read_pixels},
    {CALL_glReadnPixels, .after = after_read_pixels},
    {CALL_glGetTexImage, .after = after_read_pixels},
    {CALL_glGetTextureImage, .after = after_read_pixels},
    {CALL_glGetTextureSubImage, .after = after_read_pixels},
    {CALL_glGetCompressedTextureImage, .after = after_read_pixels},
    {CALL_glGetCompressedTextureSubImage, .after = after_read_pixels},
    {CALL_glGetnTexImage, .after = after_read_pixels},
    {CALL_glGetCompressedTexImage, .after = after_read_pixels},
    {CALL_glGetnCompressedTexImage, .after = after_read_pixels},
    {CALL_glGenBuffers, .after = after_gen},
    {CALL_glGenTextures, .after = after_gen},
    {CALL_glGenRenderbuffers, .after = after_gen},
    {CALL_glGenSamplers, .after = after_gen},
    {CALL_glGenFramebuffers, .after = after_gen},
    {CALL_glGenVertexArrays, .after = after_gen},
    {CALL_glDeleteVertexArrays, .after = after_delete_vertex_arrays},
    {CALL_glDeleteTextures, .before = before_delete_images},
    {CALL_glDeleteRenderbuffers, .before = before_delete_images},
    {CALL_glDeleteBuffers, .before = before_delete_buffers, .after = after_delete_buffers},
    {CALL_glTextureViewOES, .after = after_texture_view, .needs_success = true},
    {CALL_glPushDebugGroup, .after = after_push_group, .is_local = true},
    {CALL_glPopDebugGroup, .after = after_pop_group, .is_local = true},
    STATE_QUERY(CALL_glGetIntegerv),
    STATE_QUERY(CALL_glGetInteger64v),
    STATE_QUERY(CALL_glGetFloatv),
    STATE_QUERY(CALL_glGetDoublev),
    STATE_QUERY(CALL_glGetBooleanv),
    {0},
};
