/* jgfxRestoreImage. */
#include "replay/player/run/execute.h"
#include "replay/player/image_write.h"
#include "replay/player/state/name_tables.h"
#include "replay/player/portable/samples.h"

bool restore_image(struct player *player, const struct call *call) {
    const union value *args = call->args;
    struct image image = {.target = (GLenum)args[0].u,
                          .level = (int)args[2].i,
                          .layer = (int)args[3].i,
                          .sample = (int)args[4].i,
                          .internal_format = (GLenum)args[5].u,
                          .width = (int)args[6].i,
                          .height = (int)args[7].i,
                          .format = (GLenum)args[8].u,
                          .type = (GLenum)args[9].u,
                          .row = pixel_format_find((GLenum)args[5].u)};
    if (!image_write_fits(&image, call->sizes[11]))
        return false;
    const struct player_surface *surface = NULL;
    if (image.target == GL_FRAMEBUFFER_DEFAULT &&
        !(surface = player_find_surface(player, (uint32_t)args[1].u)))
        return false;
    image.name = surface ? 0 : (GLuint)names_find(player, call_object_kind(call, 1), args[1].u);
    bool is_direct = image_write_is_direct(&image), was_restored = false;
    if (is_direct || player_enter_spare(player, surface)) {
        struct bindings bindings;
        bindings_enter(&bindings);
        GLbitfield samples =
            is_direct ? ~0u : samples_mask(player, &image, image_write_sample_count(&image));
        was_restored = image_write(&image, samples, args[11].p, call->sizes[11]);
        bindings_leave(&bindings);
    }
    if (!is_direct)
        player_leave_spare(player);
    return was_restored;
}
