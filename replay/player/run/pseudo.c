/* Executes the pseudo-calls: what a capture holds besides GL calls. */
#include "core/gl/picture.h"
#include "replay/player/buffer_write.h"
#include "replay/player/portable/portable.h"
#include "replay/player/run/execute.h"
#include "replay/player/run/fixed_calls.h"
#include "replay/player/state/external_calls.h"
#include "replay/player/shaders/interface.h"
#include "replay/player/state/formats.h"

static void read_picture(struct player *player, const struct call *call) {
    struct picture *picture = &player->picture;
    struct bindings bindings;
    int width = (int)call->args[2].i, height = (int)call->args[3].i;
    /* A swap shows the draw surface, which need not be the one that the context reads from. */
    bool is_elsewhere = call->args[0].u && player->draw != player->read;
    if (width <= 0 || height <= 0 || width > PLAYER_MAX_SIDE || height > PLAYER_MAX_SIDE)
        return;
    picture->call = NO_CALL;
    if (!is_elsewhere || player_enter_spare(player, player->draw)) {
        bindings_enter(&bindings);
        if (picture_read(call->args[1].u, width, height, &picture->pixels))
            *picture = (struct picture){picture->pixels, width, height, player->position};
        bindings_leave(&bindings);
    }
    if (is_elsewhere)
        player_leave_spare(player);
}

static void write_buffer(struct player *player, const struct call *call) {
    GLuint previous = (GLuint)gl_integer(GL_COPY_WRITE_BUFFER_BINDING);
    GLintptr offset = call->args[1].i;
    gl.BindBuffer(GL_COPY_WRITE_BUFFER, (GLuint)names_find(player, OBJECT_BUFFER, call->args[0].u));
    bool was_written = call->sizes[3] != NO_DATA &&
                       (call->info->id == CALL_jgfxMappedWrite
                            ? buffer_write_mapped(offset, call->args[3].p, call->sizes[3],
                                                  &player->has_unfinished_work)
                            : buffer_write_copy(offset, call->args[3].p, call->sizes[3]));
    player->has_unfinished_work |= call->info->id == CALL_jgfxRestoreBuffer;
    gl.BindBuffer(GL_COPY_WRITE_BUFFER, previous);
    if (!was_written)
        player_notice(player, NOTICE_NOT_RESTORED, "the contents of buffer %u",
                      (GLuint)call->args[0].u);
}

static void keep_client_array(struct player *player, const struct call *call) {
    if (call->args[0].u >= VERTEX_ARRAY_COUNT || call->sizes[3] == NO_DATA)
        return;
    struct client_array *array = &player->client_arrays[call->args[0].u];
    bytes_resize(&array->data, 0);
    bytes_append(&array->data, call->args[3].p, call->sizes[3]);
    array->offset = (size_t)call->args[1].i;
    array->is_set = !array->data.failed;
}

static void execute_in_context(struct player *player, const struct call *call) {
    const union value *args = call->args;

    switch (call->info->id) {
    case CALL_jgfxObject:
        if (!player->is_restoring)
            bindings_enter(&player->bindings);
        player->is_restoring = true;
        break;
    case CALL_jgfxObjectEnd:
        if (player->is_restoring)
            bindings_leave(&player->bindings);
        player->is_restoring = false;
        break;
    case CALL_jgfxPresent:
        if (player->position == player->wanted_picture)
            read_picture(player, call);
        break;
    case CALL_jgfxRestoreImage:
        if (!(args[0].u == GL_TEXTURE_EXTERNAL_OES ? external_restore : restore_image)(player,
                                                                                       call))
            player_notice(player, NOTICE_NOT_RESTORED, "the contents of %s %u",
                          args[0].u == GL_FRAMEBUFFER_DEFAULT
                              ? "surface"
                              : object_kind_name(call_object_kind(call, 1)),
                          (GLuint)args[1].u);
        break;
    case CALL_jgfxRestoreBuffer:
    case CALL_jgfxMappedWrite:
        write_buffer(player, call);
        break;
    case CALL_jgfxRestoreAccumulation:
        if (!accumulation_restore(player, call))
            player_notice(player, NOTICE_NOT_RESTORED, "the accumulation buffer");
        break;
    case CALL_jgfxOutside:
        external_note_origin(player, call);
        break;
    case CALL_jgfxClientArray:
        keep_client_array(player, call);
        break;
    case CALL_jgfxLinked:
        interface_begin(player, (GLuint)args[0].u);
        break;
    case CALL_jgfxInterface:
        interface_add_resource(player, (GLuint)args[0].u, (GLenum)args[1].u, (GLint)args[2].i,
                               call_text(call, 3));
        break;
    case CALL_jgfxReadResult:
        player->counts.reads_compared++;
        if (args[0].u != player->context->read_hash && !player->has_lent_targets) {
            player->counts.reads_differing++;
            player_notice(player, NOTICE_READ_DIFFERS, "glReadPixels");
        }
        break;
    default:
        break;
    }
    if (player->context)
        gl_take_error();
}

void execute_pseudo_call(struct player *player, const struct call *call) {
    const union value *args = call->args;
    if ((call->info->id == CALL_jgfxContext || call->info->id == CALL_jgfxSurface) &&
        !player->history && player_is_cluttered(player))
        player_drop_finished(player, portable_finish_group);
    if (call->info->id == CALL_jgfxContext) {
        player_add_context(player, (uint32_t)args[0].u, (uint32_t)args[1].u, args[2].u);
    } else if (call->info->id == CALL_jgfxSurface) {
        struct surface_format format = formats_of_surface(call);
        player_set_surface(player, (uint32_t)args[0].u, (int)args[1].i, (int)args[2].i, &format);
    } else if (call->info->id == CALL_jgfxCurrent) {
        player_make_current(player, (uint32_t)args[1].u, (uint32_t)args[2].u, (uint32_t)args[3].u);
    } else if (player->context) {
        execute_in_context(player, call);
    }
}
