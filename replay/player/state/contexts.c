/* Keeps the host's contexts and surfaces in step with the capture's. */
#include "core/gl/quirks.h"
#include "replay/player/finish.h"
#include "replay/player/state/external_calls.h"
#include "replay/player/state/formats.h"
#include "replay/player/state/name_tables.h"
#include <stdlib.h>

static void destroy_program(struct linked_program *program) {
    if (program)
        map_finish(&program->slots);
    free(program);
}

void player_delete_program_object(struct player *player, enum object_kind kind, GLuint host_name) {
    struct player_group *group = player->context->group;
    (kind == OBJECT_PROGRAM ? gl.DeleteProgram : gl.DeleteShader)(host_name);
    destroy_program(map_get_pointer(&group->programs, host_name));
    map_put(&group->programs, host_name, 0);
    map_put(&group->source_calls, host_name, 0);
    map_put(&group->compiled_calls, host_name, 0);
}

static void finish_group(const struct player *player, struct player_group *group) {
    for (struct map_entry *entry = NULL; (entry = map_next(&group->programs, entry));)
        destroy_program((void *)(uintptr_t)entry->value);
    map_finish(&group->programs);
    map_finish(&group->source_calls);
    map_finish(&group->compiled_calls);
    names_finish(&group->names);
    external_finish(player, group);
    map_finish(&group->variants);
    map_finish(&group->lists);
    map_finish(&group->set_types);
    eglDestroyContext(player->host->display, group->spare);
}

void player_drop_client_arrays(struct player *player) {
    for (int i = 0; i < VERTEX_ARRAY_COUNT; i++)
        player->client_arrays[i].is_set = false;
}

static void finish_context(struct player_context *context) {
    names_finish(&context->names);
    map_finish(&context->attached_layers);
    map_finish(&context->set_types);
    map_finish(&context->external_bindings);
    map_finish(&context->portable.remainders);
    map_finish(&context->portable.implicit_samples);
}

void player_keep_only(struct player *player, int context_count, int surface_count) {
    while (player->context_count > context_count) {
        struct player_context *context = &player->contexts[--player->context_count];
        finish_context(context);
        if (player->retired_count < PLAYER_MAX_RETIRED)
            player->retired[player->retired_count++] = context->handle;
        else
            eglDestroyContext(player->host->display, context->handle);
    }
    while (player->surface_count > surface_count)
        eglDestroySurface(player->host->display, player->surfaces[--player->surface_count].handle);
    player_drop_client_arrays(player);
    player->is_restoring = player->has_lent_targets = false;
}

void player_drop_contexts(struct player *player) {
    player_keep_only(player, 0, 0);
    while (player->retired_count)
        eglDestroyContext(player->host->display, player->retired[--player->retired_count]);
    while (player->group_count)
        finish_group(player, &player->groups[--player->group_count]);
}

static bool is_done_with(const struct player *player, enum numbered kind, uint32_t id) {
    return capture_is_done_with(player->capture, kind, id, player->position);
}

static bool is_finished_context(const struct player *player, const struct player_context *context) {
    return context != player->context && is_done_with(player, NUMBERED_CONTEXT, context->id);
}

static bool is_finished_surface(const struct player *player, const struct player_surface *surface) {
    return surface != player->draw && surface != player->read &&
           is_done_with(player, NUMBERED_SURFACE, surface->id);
}

bool player_is_cluttered(const struct player *player) {
    bool is_full = player->context_count == PLAYER_MAX_CONTEXTS ||
                   player->group_count == PLAYER_MAX_CONTEXTS ||
                   player->surface_count == PLAYER_MAX_SURFACES;
    int finished = 0;
    for (int i = 0; i < player->context_count; i++)
        finished += is_finished_context(player, &player->contexts[i]);
    for (int i = 0; i < player->surface_count; i++)
        finished += is_finished_surface(player, &player->surfaces[i]);
    return is_full || finished >= PLAYER_MAX_FINISHED;
}

static void drop_finished_contexts(struct player *player) {
    for (int i = player->context_count - 1; i >= 0; i--) {
        struct player_context *context = &player->contexts[i];
        if (!is_finished_context(player, context))
            continue;
        finish_context(context);
        eglDestroyContext(player->host->display, context->handle);
        const struct player_context *last = &player->contexts[--player->context_count];
        *context = *last;
        player->context = player->context == last ? context : player->context;
    }
}

static void drop_finished_surfaces(struct player *player) {
    for (int i = player->surface_count - 1; i >= 0; i--) {
        struct player_surface *surface = &player->surfaces[i];
        if (!is_finished_surface(player, surface))
            continue;
        eglDestroySurface(player->host->display, surface->handle);
        const struct player_surface *last = &player->surfaces[--player->surface_count];
        *surface = *last;
        player->draw = player->draw == last ? surface : player->draw;
        player->read = player->read == last ? surface : player->read;
    }
}

/* NULL if it has none. */
static struct player_context *context_in(struct player *player, const struct player_group *group) {
    for (int i = 0; i < player->context_count; i++) {
        if (player->contexts[i].group == group)
            return &player->contexts[i];
    }
    return NULL;
}

void player_drop_finished(struct player *player, void (*forget)(struct portable_group *group)) {
    drop_finished_contexts(player);
    drop_finished_surfaces(player);
    for (int i = player->group_count - 1; i >= 0; i--) {
        struct player_group *group = &player->groups[i];
        if (context_in(player, group) || !is_done_with(player, NUMBERED_SHARE_GROUP, group->id))
            continue;
        forget(&group->portable);
        finish_group(player, group);
        const struct player_group *last = &player->groups[--player->group_count];
        *group = *last;
        for (struct player_context *context; (context = context_in(player, last));)
            context->group = group;
    }
}

static bool bind_current(const struct player *player) {
    bool has_surfaces = player->context && player->draw && player->read;
    return host_make_current(player->host, has_surfaces ? player->draw->handle : EGL_NO_SURFACE,
                             has_surfaces ? player->read->handle : EGL_NO_SURFACE,
                             player->context ? player->context->handle : EGL_NO_CONTEXT);
}

bool player_switch(struct player *player, struct player_context *context,
                   struct player_surface *draw, struct player_surface *read) {
    if (context && context == player->context && draw == player->draw && read == player->read)
        return true;
    /* Whatever fences the program used, the next context sees all that this one did. */
    if (player->context)
        gl.Finish();
    player->visited = NULL;
    player->window_cover = 0;
    player->context = context;
    player->draw = draw;
    player->read = read;
    player->is_restoring = false;
    if (bind_current(player))
        return true;
    player->context = NULL;
    bind_current(player);
    return false;
}

bool player_enter_group(struct player *player, const struct player_group *group,
                        const struct player_surface *surface) {
    EGLSurface handle = surface ? surface->handle : EGL_NO_SURFACE;
    if (player->context && !player->visited)
        player->window_cover = finish_hide_window();
    if (player->context)
        gl.Finish();
    player->visited = &player->groups[group - player->groups];
    if (!host_enter_spare(player->host, group->spare, handle))
        return false;
    gl.DeleteFramebuffers(1, &group->window_cover);
    player->visited->window_cover = 0;
    return true;
}

bool player_enter_spare(struct player *player, const struct player_surface *surface) {
    return player_enter_group(player, player->context->group, surface);
}

void player_leave_spare(struct player *player) {
    if (player->visited && eglGetCurrentContext() == player->visited->spare)
        player->visited->window_cover = finish_hide_window();
    gl.Finish();
    gl_take_error();
    if (!bind_current(player))
        player->context = NULL;
    else if (player->window_cover)
        gl.DeleteFramebuffers(1, &player->window_cover);
    player->visited = NULL;
    player->window_cover = 0;
}

static struct player_group *group_for(struct player *player, uint32_t id,
                                      const struct surface_format *format,
                                      struct context_kind kind) {
    for (int i = 0; i < player->group_count; i++) {
        if (player->groups[i].id == id)
            return &player->groups[i];
    }
    EGLContext spare = player->group_count < PLAYER_MAX_CONTEXTS
                           ? host_create_context_for(player->host, EGL_NO_CONTEXT, format, kind)
                           : NULL;
    if (!spare)
        return NULL;
    player->groups[player->group_count] = (struct player_group){.id = id, .spare = spare};
    return &player->groups[player->group_count++];
}

/* A context from before the range has most likely drawn. A masked clear counts as a draw. */
static void pass_first_scene(const struct player *player, const struct surface_format *format) {
    const struct frame *frame = capture_frame_of(player->capture, player->position);
    if (format->depth || format->stencil || player->context_count > 1 || !frame || !frame->number ||
        !quirk_is_present(QUIRK_FIRST_SCENE_ROUNDS_OTHERWISE))
        return;
    gl.ColorMask(GL_TRUE, GL_FALSE, GL_TRUE, GL_TRUE);
    gl.Clear(GL_COLOR_BUFFER_BIT);
    gl.ColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
    gl.Finish();
}

void player_add_context(struct player *player, uint32_t id, uint32_t group_id, bool had_surface) {
    struct surface_format format = formats_for_context(player, id);
    struct context_kind kind = capture_context_kind(player->capture, id);
    struct player_group *group = player->context_count < PLAYER_MAX_CONTEXTS
                                     ? group_for(player, group_id, &format, kind)
                                     : NULL;
    EGLContext handle =
        group ? host_create_context_for(player->host, group->spare, &format, kind) : EGL_NO_CONTEXT;
    if (!handle && kind.profile != PROFILE_ES && player->context_count < PLAYER_MAX_CONTEXTS) {
        player_notice(player, NOTICE_MISSING_PROFILE, "%s, version %d.%d,",
                      profile_name(kind.profile), kind.version / 10, kind.version % 10);
        return;
    }
    if (!handle) {
        player_notice(player, NOTICE_NOT_RESTORED, "context %u (the limit is %d)", id,
                      PLAYER_MAX_CONTEXTS);
        return;
    }
    player->contexts[player->context_count++] =
        (struct player_context){.id = id, .handle = handle, .group = group};
    if (player->context)
        gl.Finish();
    /* A context's first surface sets its viewport, so one that had a surface before must have had
     * one here too, or a later surface would overwrite the restored viewport. */
    if (had_surface) {
        host_give_first_surface(player->host, handle);
        pass_first_scene(player, &format);
        bind_current(player);
    }
}

struct player_surface *player_find_surface(struct player *player, uint32_t id) {
    for (int i = 0; i < player->surface_count; i++) {
        if (player->surfaces[i].id == id)
            return &player->surfaces[i];
    }
    return NULL;
}

/* A new surface holds whatever was in its memory, which no two replays would agree on. */
static void clear_surface(struct player *player, const struct player_surface *surface) {
    if (!player->group_count)
        return;
    if (player_enter_group(player, player->groups, surface)) {
        gl.BindFramebuffer(GL_FRAMEBUFFER, 0);
        gl.Clear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
    }
    player_leave_spare(player);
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
    clear_surface(player, surface);
    if (old)
        eglDestroySurface(player->host->display, old);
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
    if (context_id && (!player_switch(player, context, draw, read) || !context))
        player_notice(player, NOTICE_NOT_RESTORED, "context %u", context_id);
}

void player_visit_groups(struct player *player, void (*visit)(struct player *player, void *data),
                         void *data) {
    for (int group = 0; group < player->group_count; group++) {
        struct player_context *context = context_in(player, &player->groups[group]);
        if (context && player_switch(player, context, NULL, NULL))
            visit(player, data);
    }
}
