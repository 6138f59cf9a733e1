#include "replay/player/rewind/setters.h"
#include "replay/player/portability.h"
#include <string.h>

/* One setter can overwrite what another had right, so they run until nothing differs. */
#define MAX_PASSES 4

struct setter *setters_add(struct bytes *list, enum call_id id, const int64_t *args, size_t count) {
    struct setter *setter = bytes_extend(list, sizeof *setter);
    if (setter)
        *setter = (struct setter){.id = id};
    for (size_t i = 0; setter && i < count; i++)
        setter->args[i].i = args[i];
    return setter;
}

void setters_add_call(struct bytes *list, const struct call *call, size_t size) {
    size_t numbers = (size_t)call->info->arg_count - (size != 0);
    struct setter *setter = setters_add(list, call->info->id, NULL, 0);
    if (setter)
        memcpy(setter->args, call->args, numbers * sizeof *call->args);
    if (setter && size)
        memcpy(setter->data, call->args[numbers].p, size);
}

void setters_mark_selector(struct setter *setter) {
    if (setter)
        setter->is_selector = true;
}

static GLuint host_name(const struct piece_place *place) {
    return place->owner->kind == TRACKED_CONTEXT ? 0 : place->owner->host;
}

/* True if the piece belongs to an object that had to be bound. */
static bool bind_owner(const struct piece_place *place, struct bindings *bindings) {
    enum saved_piece piece = place->piece;
    if (piece != SAVED_TEXTURE && piece != SAVED_VERTEX_ARRAY && piece != SAVED_FRAMEBUFFER &&
        piece != SAVED_FEEDBACK)
        return false;
    bindings_enter(bindings);
    if (piece == SAVED_TEXTURE)
        gl.BindTexture(place->index, host_name(place));
    else if (piece == SAVED_VERTEX_ARRAY)
        gl.BindVertexArray(host_name(place));
    else if (piece == SAVED_FRAMEBUFFER)
        gl.BindFramebuffer(GL_FRAMEBUFFER, host_name(place));
    else if ((GLuint)bindings->feedback != host_name(place))
        gl.BindTransformFeedback(GL_TRANSFORM_FEEDBACK, host_name(place));
    return true;
}

static void read_bound(struct player *player, const struct piece_place *place, struct bytes *list) {
    if (place->piece < SAVED_PLAIN)
        pieces_read_object(player, place, list);
    else if (place->piece == SAVED_FIXED)
        pieces_read_fixed(place, list);
    else
        pieces_read_context(player, place, list);
    gl_take_error();
}

void setters_read(struct player *player, const struct piece_place *place, struct bytes *list) {
    struct bindings bindings;
    bool was_bound = bind_owner(place, &bindings);
    read_bound(player, place, list);
    if (was_bound)
        bindings_leave(&bindings);
}

static void run(struct player *player, const struct piece_place *place,
                const struct setter *setter) {
    struct call call = {.info = &call_table[setter->id]};
    int last = call.info->arg_count - 1;
    memcpy(call.args, setter->args, sizeof setter->args);
    if (last >= 0 && call.info->args[last].shape != SHAPE_SCALAR &&
        call.info->args[last].shape != SHAPE_OFFSET)
        call.args[last].p = (void *)setter->data;
    api_function function = functions_find(call.info);
    /* A stage with no subroutines only holds its place; see QUIRK_NO_SUBROUTINES_CRASH. */
    if (function && (setter->id != CALL_glUniformSubroutinesuiv || call.args[1].u))
        call.info->invoke(function, &call);
    set_types_follow(player_set_types(player), &call);
    if (setter->id == CALL_glFramebufferTextureLayer || setter->id == CALL_glFramebufferTexture)
        map_put(&player->context->attached_layers,
                (uint64_t)host_name(place) << 32 | call.args[1].u, call.args[4].u);
    if (setter->id == CALL_glBindBufferRange || setter->id == CALL_glBindBufferBase)
        map_put(&player->context->portable.remainders, call.args[0].u << 32 | call.args[1].u,
                call.args[5].u);
}

bool setters_apply(struct player *player, const struct piece_place *place,
                   const struct setter *wanted, size_t count) {
    struct bindings bindings;
    struct bytes found = {0};
    bool was_bound = bind_owner(place, &bindings), matches = false;
    bool is_fixed = place->piece == SAVED_FIXED;
    GLenum client_unit = place->piece == SAVED_VERTEX_ARRAY && gl_has_fixed_function()
                             ? (GLenum)gl_integer(GL_CLIENT_ACTIVE_TEXTURE)
                             : 0;
    for (int pass = 0; pass < MAX_PASSES; pass++) {
        bytes_resize(&found, 0);
        read_bound(player, place, &found);
        bool is_as_long = found.size == count * sizeof *wanted;
        if (found.failed || (!is_as_long && !is_fixed) ||
            (matches = is_as_long && (!count || memcmp(found.data, wanted, found.size) == 0)))
            break;
        GLuint assembly = is_fixed ? pieces_begin_fixed(place) : 0;
        for (size_t i = 0; i < count; i++) {
            if (is_fixed || wanted[i].is_selector ||
                memcmp(found.data + i * sizeof *wanted, (const void *)&wanted[i], sizeof *wanted) !=
                    0)
                run(player, place, &wanted[i]);
        }
        if (is_fixed)
            pieces_end_fixed(place, assembly);
    }
    if (client_unit)
        gl.ClientActiveTexture(client_unit);
    if (was_bound)
        bindings_leave(&bindings);
    bytes_finish(&found);
    gl_take_error();
    return matches;
}
