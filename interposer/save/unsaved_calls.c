/* Tells which of the unsaved images each call needs, and which it replaces. A call replaces
 * nothing if a test, a mask or a smaller attachment can keep it from some pixels. A draw never
 * does, since its shader may discard. A shader needs every layer of the levels it can sample. */
#include "core/api/effects.h"
#include "core/gl/fixed_textures.h"
#include "core/gl/texture_state.h"
#include "interposer/save/objects.h"
#include "interposer/save/program_reaches.h"
#include "interposer/save/unsaved_list.h"
#include "interposer/track/attachments.h"

static void save_sampled(GLuint name, GLenum target, GLuint unit) {
    if (!unsaved_sampled_buffers(name))
        return;
    struct image_span span = image_span_sampled(name, target, unit);
    span.buffers = unsaved_sampled_buffers(name);
    unsaved_settle(&span);
}

static void save_for_program(GLuint program) {
    const struct program_reach *reach = program_reach_get(program);
    if (!reach)
        unsaved_save_all();
    for (size_t i = 0; reach && session.is_recording && i < reach->texture_count; i++) {
        const struct uniform_type *type = reach->textures[i].type;
        struct sampled_texture texture =
            sampled_texture_get(program, reach->textures[i].location, type);
        struct image_span span = image_span_of_all(OBJECT_TEXTURE, texture.name);
        span.first_level = span.last_level = texture.image.level;
        if (type->is_image)
            unsaved_settle(&span);
        else
            save_sampled(texture.name, type->texture_target, texture.unit);
    }
}

static void save_for_shaders(bool is_dispatch) {
    GLuint programs[PROGRAM_MAX_STAGES];
    struct fixed_texture fixed[FIXED_MAX_TEXTURES];
    for (int i = 0, count = programs_running(is_dispatch, programs); i < count; i++)
        save_for_program(programs[i]);
    if (!is_dispatch && profile_has_fixed_function(this_thread.context->kind.profile)) {
        /* Nothing tells which textures such a program reads. */
        if (gl.IsEnabled(GL_VERTEX_PROGRAM_ARB))
            unsaved_save_all();
        for (int i = 0, count = fixed_textures(fixed); i < count; i++)
            save_sampled(fixed[i].name, fixed[i].target, fixed[i].unit);
    }
    unsaved_count_draw();
}

static bool is_wanted(void *data, enum object_kind kind, GLuint name) {
    (void)data;
    return map_get(&this_thread.context->group->unsaved, object_key(kind, name));
}

static void visit(void *is_after, const struct image_span *span) {
    if (span->is_replaced == *(bool *)is_after)
        unsaved_settle(span);
}

static int attached_layer(void *data, GLuint framebuffer, GLenum point) {
    const struct attachment *held =
        map_get_pointer(&this_thread.context->attachments, attachment_key(framebuffer, point));
    (void)data;
    return held && !held->orphan_id && !held->samples ? held->layer : -1;
}

static void follow_call(const struct call *call, bool is_after) {
    const struct surface *window = this_thread.read;
    image_reach_call(&(struct image_reach){is_wanted, visit, attached_layer, &is_after,
                                           window ? window->width : 0, window ? window->height : 0,
                                           this_thread.context->condition.query != 0},
                     call);
}

/* A framebuffer, or a binding in another context, can go on using one that has lost its name. */
static void before_deleting(const struct call *call) {
    const GLuint *names = call->info->arg_count == 2 ? call->args[1].p : NULL;
    enum object_kind kind = names ? call_object_kind(call, 1) : OBJECT_NONE;
    for (int64_t i = 0;
         (kind == OBJECT_TEXTURE || kind == OBJECT_RENDERBUFFER) && i < call->args[0].i; i++) {
        if (is_wanted(NULL, kind, names[i]))
            unsaved_settle_whole(kind, names[i], IMAGE_ALL_BUFFERS,
                                 this_thread.context->group->users == 1 &&
                                     !unsaved_is_attached(kind, names[i]));
    }
}

static bool may_reach_images(const struct call_info *info) {
    return this_thread.context->group->unsaved.count &&
           (info->flags & (CALL_ACTION | CALL_MULTI_DRAW | CALL_TRANSFERS | CALL_USES_FRAMEBUFFER |
                           CALL_DELETES) ||
            call_changes(info, PIECE_BIT(IMAGES) | PIECE_BIT(STORAGE) | PIECE_BIT(IMPORT) |
                                   PIECE_BIT(VIEW) | PIECE_BIT(PARAMETER)));
}

void unsaved_before_call(const struct call *call) {
    if (!may_reach_images(call->info))
        return;
    quiet_begin();
    if (this_thread.context->is_old)
        unsaved_save_all();
    else if (call->info->flags & CALL_DELETES)
        before_deleting(call);
    else
        follow_call(call, false);
    if (call_changes(call->info, PIECE_BIT(RESOURCES)) && unsaved_may_be_sampled())
        save_for_shaders(call->info->flags & CALL_DISPATCH);
    quiet_end();
}

void unsaved_after_call(const struct call *call) {
    if (!may_reach_images(call->info) || call_changes(call->info, PIECE_BIT(RESOURCES)))
        return;
    quiet_begin();
    follow_call(call, true);
    quiet_end();
}
