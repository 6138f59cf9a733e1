#include "replay/player/portable/affected.h"
#include "core/gl/program_interface.h"
#include "core/gl/uses.h"
#include "replay/player/state/name_tables.h"
#include "replay/player/portable/damage.h"
#include "replay/player/portable/portable.h"
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void blame_host_object(struct player *player, enum object_kind kind, GLuint name) {
    if (name || kind == OBJECT_TEXTURE)
        damage_blame(player, kind, names_in_capture(player, kind, name));
}

static void blame_framebuffer(struct player *player, GLenum binding,
                              const struct player_surface *surface) {
    GLuint framebuffer = (GLuint)gl_integer(binding);
    blame_host_object(player, OBJECT_FRAMEBUFFER, framebuffer);
    if (!framebuffer && surface)
        damage_blame(player, DAMAGE_SURFACE, surface->id);
}

/* The call has run before, and all that it affects has been counted. */
static bool is_repeat(const struct player *player) {
    return player->position < player->portable.followed_until;
}

static GLuint failed_program(const struct player *player) {
    return (GLuint)map_get(&player->portable.failed_programs, player->context->id);
}

static void blame_programs(struct player *player, bool is_compute) {
    GLuint programs[PORTABLE_MAX_PROGRAMS];
    for (int i = 0, count = portable_programs(is_compute, programs); i < count; i++)
        blame_host_object(player, OBJECT_PROGRAM, programs[i]);
    if (failed_program(player))
        damage_blame(player, OBJECT_PROGRAM, failed_program(player));
    else if (!gl_integer(GL_CURRENT_PROGRAM))
        blame_host_object(player, OBJECT_PIPELINE, (GLuint)gl_integer(GL_PROGRAM_PIPELINE_BINDING));
}

static void blame_inputs(struct player *player, const struct call *draw) {
    uint32_t flags = draw->info->flags;
    damage_blame(player, DAMAGE_LATER_DRAWS, 0);
    damage_blame(player, DAMAGE_NEXT_DRAW, 0);
    map_put(&player->portable.damage, damage_key(player, DAMAGE_NEXT_DRAW, 0), 0);
    if (flags & (CALL_DRAW | CALL_DISPATCH))
        blame_programs(player, flags & CALL_DISPATCH);
    if (flags & CALL_DRAW)
        blame_host_object(player, OBJECT_VERTEX_ARRAY, (GLuint)gl_integer(GL_VERTEX_ARRAY_BINDING));
    if (flags & CALL_USES_FRAMEBUFFER)
        blame_framebuffer(player, GL_DRAW_FRAMEBUFFER_BINDING, player->draw);
    if (flags & CALL_BLIT)
        blame_framebuffer(player, GL_READ_FRAMEBUFFER_BINDING, player->read);
    uses_collect(draw, &player->portable.uses);
    for (size_t i = 0; i < ARRAY_COUNT(struct use, player->portable.uses); i++) {
        const struct use *use = &ARRAY_OF(struct use, player->portable.uses)[i];
        blame_host_object(player, use->kind, use->name);
        if (use->kind == OBJECT_TEXTURE && use->role == USE_SAMPLED) {
            GLenum active = (GLenum)gl_integer(GL_ACTIVE_TEXTURE);
            gl.ActiveTexture(GL_TEXTURE0 + use->unit);
            blame_host_object(player, OBJECT_SAMPLER, (GLuint)gl_integer(GL_SAMPLER_BINDING));
            gl.ActiveTexture(active);
        }
    }
    gl_take_error();
}

/* 0 if the message names no object. */
static uint64_t key_in(const struct player *player, const char *message) {
    for (const char *at = message; *at; at++) {
        for (int kind = 0; kind < OBJECT_KIND_COUNT && (at == message || at[-1] == ' '); kind++) {
            const char *word = kind == DAMAGE_SURFACE ? "surface" : object_kind_name(kind);
            size_t length = strlen(word);
            if (strncmp(at, word, length) == 0 && at[length] == ' ' &&
                isdigit((uint8_t)at[length + 1]))
                return damage_key(player, kind, strtoul(at + length, NULL, 10));
        }
    }
    return 0;
}

static bool has_code(const struct stored_notice *notice, enum notice code) {
    return strcmp(notice->code, notice_code(code)) == 0;
}

static uint64_t subject_of(const struct player *player, const struct stored_notice *notice) {
    uint64_t key = player->is_restoring && player->portable.restored
                       ? player->portable.restored
                       : key_in(player, notice->message);
    if (key)
        return key;
    if (has_code(notice, NOTICE_CONTENTS_LOST))
        return damage_key(player, DAMAGE_NEXT_DRAW, 0);
    /* There is no telling when state that a call failed to set stops mattering. */
    bool is_left_out =
        has_code(notice, NOTICE_UNSUPPORTED_CALL) || has_code(notice, NOTICE_UNSUPPORTED_EARLIER) ||
        has_code(notice, NOTICE_UNKNOWN_CALL) || has_code(notice, NOTICE_BAD_CALL) ||
        has_code(notice, NOTICE_REPLAY_ERROR) || has_code(notice, NOTICE_MISSING_CALL);
    return is_left_out ? damage_key(player, DAMAGE_LATER_DRAWS, 0) : 0;
}

static bool changes_no_pixel(const struct call_info *info) {
    if (info && info->flags & (CALL_CREATES | CALL_DELETES) && info->arg_count)
        return info->args[info->arg_count - 1].object == OBJECT_QUERY;
    return info && call_changes(info, PIECE_BIT(LABEL) | PIECE_BIT(DEBUG_GROUP) | PIECE_BIT(QUERY));
}

static void take_raised(struct player *player, struct notices *notices,
                        const struct call_info *info) {
    for (uint32_t i = 0; i < notices->raised_count && !changes_no_pixel(info); i++) {
        uint32_t index = notices->raised[i];
        uint64_t key = subject_of(player, &ARRAY_OF(struct stored_notice, notices->list)[index]);
        if (info && info->flags & CALL_ACTION)
            damage_count_draw(player, notices, index);
        else if (key)
            damage_add(player, key, notices, index);
    }
}

void affected_begin_call(struct player *player) {
    player->notices.raised_count = player->capture->notices.raised_count = 0;
}

void affected_end_call(struct player *player, const struct call_info *info) {
    struct notices *captured = &player->capture->notices;
    if (is_repeat(player))
        return;
    player->portable.followed_until = player->position + 1;
    if (!info || info->flags & CALL_UNSUPPORTED)
        notices_add(captured, info ? NOTICE_UNSUPPORTED_CALL : NOTICE_UNKNOWN_CALL,
                    player->position, "%s",
                    capture_signature(player->capture, player->position)->name);
    take_raised(player, captured, info);
    take_raised(player, &player->notices, info);
}

void affected_follow_pseudo_call(struct player *player, const struct call *call) {
    if (is_repeat(player))
        return;
    /* The capture's list has it already. Raising it again tells which one it is. */
    if (call->info->id == CALL_jgfxNotice)
        notices_add_coded(&player->capture->notices, call_text(call, 0), call_text(call, 1),
                          player->position);
    else if (call->info->id == CALL_jgfxObject)
        player->portable.restored =
            call->args[1].u
                ? damage_key(player, object_kind_of((GLenum)call->args[0].u), call->args[1].u)
                : 0;
}

static void follow_link(struct player *player, uint64_t key, GLuint program) {
    GLuint shaders[PORTABLE_MAX_PROGRAMS];
    GLsizei count = 0;
    if (!player->is_restoring)
        map_put(&player->portable.damage, key, 0);
    gl.GetAttachedShaders(program, COUNT_OF(shaders), &count, shaders);
    for (GLsizei i = 0; i < count; i++)
        damage_inherit(
            player, key,
            damage_key(player, OBJECT_SHADER, names_in_capture(player, OBJECT_SHADER, shaders[i])));
}

/* A new object may take the name. */
static void forget_deleted(struct player *player, const struct call *call) {
    const GLuint *names = call->info->arg_count == 2 ? call->args[1].p : NULL;
    for (int64_t i = 0; names && i < call->args[0].i; i++) {
        enum object_kind kind = call_object_kind(call, 1);
        if (names[i])
            map_put(&player->portable.damage,
                    damage_key(player, kind, names_in_capture(player, kind, names[i])), 0);
    }
}

static bool is_unlinked(struct player *player, uint64_t name, uint64_t host_name) {
    return host_name &&
           map_get(&player->portable.damage, damage_key(player, OBJECT_PROGRAM, name)) &&
           !gl_program_parameter((GLuint)host_name, GL_LINK_STATUS);
}

static bool admit(struct player *player, const struct call *recorded, const struct call *call) {
    enum call_id id = call->info->canonical;
    if (id == CALL_glUseProgram)
        map_put(&player->portable.failed_programs, player->context->id,
                is_unlinked(player, recorded->args[0].u, call->args[0].u) ? recorded->args[0].u
                                                                          : 0);
    if (!player->portable.damage.count)
        return true;
    bool has_failed = failed_program(player);
    if (call->info->flags & CALL_ACTION) {
        blame_inputs(player, call);
        return !has_failed || !(call->info->flags & (CALL_DRAW | CALL_DISPATCH));
    }
    switch (id) {
    case CALL_glUseProgram:

        return !has_failed;
    case CALL_glUseProgramStages:
        damage_inherit(player, damage_key(player, OBJECT_PIPELINE, recorded->args[0].u),
                       damage_key(player, OBJECT_PROGRAM, recorded->args[2].u));
        return true;
    case CALL_glLinkProgram:
        follow_link(player, damage_key(player, OBJECT_PROGRAM, recorded->args[0].u),
                    (GLuint)call->args[0].u);
        return true;
    default:
        break;
    }
    if (call->info->flags & CALL_DELETES)
        forget_deleted(player, call);
    if (!call_changes(call->info, PIECE_BIT(UNIFORM) | PIECE_BIT(BLOCK_BINDING)))
        return true;
    return call_reaches_bound(call->info, KIND_BIT(PROGRAM))
               ? !has_failed
               : !is_unlinked(player, recorded->args[0].u, call->args[0].u);
}

bool affected_admit_call(struct player *player, const struct call *recorded,
                         const struct call *call) {
    struct map *left_out = &player->portable.left_out;
    if (is_repeat(player) ? !map_get(left_out, player->position) : admit(player, recorded, call))
        return true;
    map_put(left_out, player->position, true);
    /* The program before it must not draw in its place. */
    if (call->info->canonical == CALL_glUseProgram)
        gl.UseProgram(0);
    return false;
}

void affected_report(struct player *player, const struct call *call, enum notice notice,
                     const char *detail) {
    struct use changed = portable_changed_object(call);
    GLuint name = changed.kind ? names_in_capture(player, changed.kind, changed.name) : 0;
    char object[64] = "";
    if (name)
        snprintf(object, sizeof object, "%s %u: ", object_kind_name(changed.kind), name);
    player_notice(player, notice, "%s%s%s", object, call->info->name, detail);
}
