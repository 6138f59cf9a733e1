/* Seeks, and keeps the host's contexts and surfaces in step with the capture's. */
#include "replay/player.h"
#include "replay/execute.h"
#include "replay/external.h"
#include "replay/names.h"
#include "replay/portable/portable.h"
#include "replay/shader/relink.h"
#include "replay/shader/replacements.h"
#include <stdlib.h>

struct player *player_create(struct capture *capture) {
    const struct host *host = host_get();
    struct player *player = host ? calloc(1, sizeof *player) : NULL;
    if (player) {
        player->capture = capture;
        player->host = host;
        player->position = player->wanted_picture = player->picture.call = NO_CALL;
    }
    return player;
}

static void finish_group(const struct player *player, struct player_group *group) {
    for (struct map_entry *entry = NULL; (entry = map_next(&group->programs, entry));) {
        struct linked_program *program = (void *)(uintptr_t)entry->value;
        map_finish(&program->slots);
        free(program);
    }
    map_finish(&group->programs);
    map_finish(&group->source_calls);
    map_finish(&group->compiled_calls);
    names_finish(&group->names);
    external_finish(player, group);
    map_finish(&group->variants);
    eglDestroyContext(player->host->display, group->spare);
}

void player_reset(struct player *player) {
    EGLDisplay display = player->host->display;
    portable_reset(player);
    if (player->context)
        gl.Finish();
    eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    for (int i = 0; i < player->context_count; i++) {
        names_finish(&player->contexts[i].names);
        map_finish(&player->contexts[i].attached_layers);
        map_finish(&player->contexts[i].external_bindings);
        eglDestroyContext(display, player->contexts[i].handle);
    }
    for (int i = 0; i < player->group_count; i++)
        finish_group(player, &player->groups[i]);
    for (int i = 0; i < player->surface_count; i++)
        eglDestroySurface(display, player->surfaces[i].handle);
    for (int i = 0; i < MAX_VERTEX_ATTRIBUTES; i++)
        player->client_arrays[i].is_set = false;
    player->context_count = player->group_count = player->surface_count = 0;
    player->context = NULL;
    player->draw = player->read = NULL;
    player->is_restoring = player->has_moved_slots = player->has_lent_targets = false;
    player->position = player->picture.call = NO_CALL;
}

void player_destroy(struct player *player) {
    if (!player)
        return;
    player_reset(player);
    for (int i = 0; i < MAX_VERTEX_ATTRIBUTES; i++)
        bytes_finish(&player->client_arrays[i].data);
    decoded_call_finish(&player->decoded);
    bytes_finish(&player->scratch);
    bytes_finish(&player->attributes);
    relink_forget_repairs(player);
    bytes_finish(&player->picture.pixels);
    notices_finish(&player->notices);
    map_finish(&player->skipped_calls);
    replacements_finish(&player->replacements);
    free(player);
}

void player_seek(struct player *player, uint32_t end) {
    const struct frame *frame = capture_frame_of(player->capture, end - 1);
    if (!frame)
        return;
    if (player->position > end || player->position <= frame->range_start ||
        (player->has_lent_targets && !player->wrap_action)) {
        player_reset(player);
        player->position = frame->range_start;
    }
    for (; player->position < end; player->position++)
        execute_call(player);
    portable_settle(player);
}

void player_borrow_targets(struct player *player) {
    player->has_lent_targets = true;
}

const struct picture *player_frame_picture(struct player *player, const struct frame *frame) {
    if (frame->present_call == NO_CALL)
        return NULL;
    if (player->picture.call != frame->present_call) {
        if (player->position > frame->present_call)
            player_reset(player);
        player->wanted_picture = frame->present_call;
        player_seek(player, frame->present_call + 1);
        player->wanted_picture = NO_CALL;
    }
    return player->picture.call == frame->present_call ? &player->picture : NULL;
}

static bool bind_current(const struct player *player) {
    bool has_surfaces = player->context && player->draw && player->read;
    return eglMakeCurrent(player->host->display,
                          has_surfaces ? player->draw->handle : EGL_NO_SURFACE,
                          has_surfaces ? player->read->handle : EGL_NO_SURFACE,
                          player->context ? player->context->handle : EGL_NO_CONTEXT);
}

bool player_enter_spare(struct player *player, const struct player_surface *surface) {
    EGLSurface handle = surface ? surface->handle : EGL_NO_SURFACE;
    gl.Finish();
    return eglMakeCurrent(player->host->display, handle, handle, player->context->group->spare);
}

void player_leave_spare(struct player *player) {
    gl.Finish();
    gl_take_error();
    if (!bind_current(player))
        player->context = NULL;
}

static struct player_group *group_for(struct player *player, uint32_t id) {
    for (int i = 0; i < player->group_count; i++) {
        if (player->groups[i].id == id)
            return &player->groups[i];
    }
    EGLContext spare = player->group_count < PLAYER_MAX_CONTEXTS
                           ? host_create_context(player->host, EGL_NO_CONTEXT)
                           : NULL;
    if (!spare)
        return NULL;
    player->groups[player->group_count] = (struct player_group){.id = id, .spare = spare};
    return &player->groups[player->group_count++];
}

/* A context's first surface sets its viewport, so one that had a surface before must have had one
 * here too, or a later surface would overwrite the restored viewport. */
static void give_first_surface(struct player *player, EGLContext context) {
    bool is_exact;
    EGLSurface surface = host_create_surface(
        player->host, &(struct surface_format){8, 8, 8, .alpha = 8}, 1, 1, &is_exact);
    eglMakeCurrent(player->host->display, surface, surface, context);
    bind_current(player);
    eglDestroySurface(player->host->display, surface);
}

void player_add_context(struct player *player, uint32_t id, uint32_t group_id, bool had_surface) {
    struct player_group *group =
        player->context_count < PLAYER_MAX_CONTEXTS ? group_for(player, group_id) : NULL;
    EGLContext handle = group ? host_create_context(player->host, group->spare) : EGL_NO_CONTEXT;
    if (!handle) {
        player_notice(player, NOTICE_NOT_RESTORED, "context %u (the limit is %d)", id,
                      PLAYER_MAX_CONTEXTS);
        return;
    }
    player->contexts[player->context_count++] =
        (struct player_context){.id = id, .handle = handle, .group = group};
    if (player->context)
        gl.Finish();
    if (had_surface)
        give_first_surface(player, handle);
}

struct player_surface *player_find_surface(struct player *player, uint32_t id) {
    for (int i = 0; i < player->surface_count; i++) {
        if (player->surfaces[i].id == id)
            return &player->surfaces[i];
    }
    return NULL;
}

void player_set_surface(struct player *player, uint32_t id, int width, int height,
                        const struct surface_format *format) {
    struct player_surface *surface = player_find_surface(player, id);
    bool is_exact = false;
    bool fits = width >= 0 && height >= 0 && width <= PLAYER_MAX_SIDE &&
                height <= PLAYER_MAX_SIDE &&
                (surface || player->surface_count < PLAYER_MAX_SURFACES);
    EGLSurface handle =
        fits ? host_create_surface(player->host, format, width, height, &is_exact) : EGL_NO_SURFACE;
    if (!is_exact)
        player_notice(player, handle ? NOTICE_OTHER_SURFACE : NOTICE_NOT_RESTORED,
                      "surface %u (%dx%d, RGBA %d/%d/%d/%d%s, depth %d, stencil %d, %d samples)",
                      id, width, height, format->red, format->green, format->blue, format->alpha,
                      format->is_srgb ? " sRGB" : "", format->depth, format->stencil,
                      format->samples);
    if (!handle)
        return;
    EGLSurface old = surface ? surface->handle : EGL_NO_SURFACE;
    if (!surface)
        surface = &player->surfaces[player->surface_count++];
    *surface = (struct player_surface){id, handle, width, height};
    if (old) {
        bind_current(player);
        eglDestroySurface(player->host->display, old);
    }
}

void player_make_current(struct player *player, uint32_t context_id, uint32_t draw_id,
                         uint32_t read_id) {
    struct player_context *context = NULL;
    for (int i = 0; i < player->context_count; i++) {
        if (player->contexts[i].id == context_id)
            context = &player->contexts[i];
    }
    struct player_surface *draw = player_find_surface(player, draw_id),
                          *read = player_find_surface(player, read_id);
    /* A thread with no context, which can make only EGL calls, is no reason to let go of one. */
    if (!context_id || (context == player->context && draw == player->draw && read == player->read))
        return;
    /* Whatever fences the program used, the next context sees all that this one did. */
    if (player->context)
        gl.Finish();
    player->context = context;
    player->draw = draw;
    player->read = read;
    player->is_restoring = false;
    if (!bind_current(player) || !context) {
        player_notice(player, NOTICE_NOT_RESTORED, "context %u", context_id);
        player->context = NULL;
        bind_current(player);
    }
}
