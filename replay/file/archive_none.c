/* Stands in for the zip reader in a build without libzip. */
#include "replay/file/archive.h"

bool archive_unpack(struct capture *capture, struct error *error) {
    return error_set(error,
                     "%s is a zip, and this jgfx was built without libzip. Unpack it and open "
                     "its " ARCHIVE_CAPTURE ".",
                     capture->path);
}
