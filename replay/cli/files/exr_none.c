/* Stands in for exr_library.c. */
#include "replay/cli/files/exr.h"

bool exr_is_built_in(struct error *error) {
    return error_set(error,
                     "this jgfx was built without OpenEXR. Write a .npy file, or run jgfx on "
                     "the PC; with --on it replays on this machine.");
}

bool exr_make(const struct exr_image *image, struct bytes *file, struct error *error) {
    (void)image, (void)file;
    return exr_is_built_in(error);
}
