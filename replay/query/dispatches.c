#include "replay/query/dispatches.h"
#include "replay/player/names.h"
#include "replay/query/programs.h"
#include "replay/redraw/accesses.h"

static bool is_after_dispatch(struct player *player) {
    uint32_t next = player_position(player);
    const struct call_info *info =
        next && next != NO_CALL ? capture_signature(player_capture(player), next - 1)->info : NULL;
    return info && info->flags & CALL_DISPATCH && player_has_context(player);
}

/* False for a texture that shows a buffer, and so has no picture. */
static bool locate(const struct access *access, struct written_image *image) {
    struct image_unit unit = image_unit_get(access->unit);
    struct bindings bindings;
    bindings_enter(&bindings);
    const struct texture_target *target = texture_bind(unit.name);
    bindings_leave(&bindings);
    if (!target || target->target == GL_TEXTURE_BUFFER)
        return false;
    bool has_layers = target->is_layered || target->target == GL_TEXTURE_CUBE_MAP;
    *image = (struct written_image){unit.name, unit.level,
                                    .layer = has_layers && !unit.is_layered ? unit.layer : 0};
    snprintf(image->uniform, sizeof image->uniform, "%s", access->symbol->name->text);
    return true;
}

bool dispatches_find_image(struct player *player, struct written_image *image) {
    struct shader_notes notes = {0};
    struct bytes accesses = {0};
    bool is_found = false;
    if (is_after_dispatch(player))
        accesses_collect(shaders_find(&notes, player, true), &accesses);
    EACH_OF (const struct access, access, accesses)
        is_found =
            is_found || (access->role == USE_IMAGE && access->write_line && locate(access, image));
    bytes_finish(&accesses);
    shader_notes_finish(&notes);
    return is_found;
}

static json_t *describe_triple(int64_t x, int64_t y, int64_t z) {
    return json_pack("[I,I,I]", (json_int_t)x, (json_int_t)y, (json_int_t)z);
}

json_t *dispatches_describe_invocation(const struct dispatch *dispatch, uint32_t number) {
    int64_t width = dispatch_extent(dispatch, 0), height = dispatch_extent(dispatch, 1);
    return width && height
               ? describe_triple(number % width, number / width % height, number / width / height)
               : json_null();
}

static json_t *describe_written_image(struct player *player) {
    struct written_image image;
    if (!dispatches_find_image(player, &image))
        return json_null();
    return json_pack("{s:o,s:I,s:i,s:i}", "uniform", programs_describe_name(image.uniform),
                     "texture", (json_int_t)names_in_capture(player, OBJECT_TEXTURE, image.texture),
                     "level", image.level, "layer", image.layer);
}

json_t *dispatches_describe(struct player *player) {
    struct decoded_call decoded = {0};
    struct dispatch dispatch;
    bool is_read =
        is_after_dispatch(player) &&
        capture_decode(player_capture(player), player_position(player) - 1, 0, &decoded) &&
        dispatch_read(&decoded.call, &dispatch);
    decoded_call_finish(&decoded);
    if (!is_read)
        return json_null();
    const GLuint *groups = dispatch.groups, *size = dispatch.local_size;
    int64_t total = 1;
    for (int axis = 0; axis < 3; axis++) {
        if (__builtin_mul_overflow(total, dispatch_extent(&dispatch, axis), &total))
            total = INT64_MAX;
    }
    return json_pack("{s:o,s:o,s:o,s:I,s:o}", "groups",
                     describe_triple(groups[0], groups[1], groups[2]), "local_size",
                     describe_triple(size[0], size[1], size[2]), "global_size",
                     describe_triple(dispatch_extent(&dispatch, 0), dispatch_extent(&dispatch, 1),
                                     dispatch_extent(&dispatch, 2)),
                     "invocations", (json_int_t)total, "image", describe_written_image(player));
}
