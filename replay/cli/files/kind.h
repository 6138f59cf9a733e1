/* What a path's extension asks for. */
#pragma once
#include "replay/cli/command.h"

enum file_kind {
    FILE_PLAIN, /* no extension, so whatever the command usually writes */
    FILE_PNG,
    FILE_EXR,
    FILE_NPY,
    FILE_PLY,
    FILE_RAW,
    FILE_OTHER
};

enum file_kind file_kind_of(const char *path);
/* Checks each path whose option names its extensions, as in "FILE[.png|.exr]". With ".*" among
 * them, or under --raw, any name that promises no other format will do. Says why if it fails. */
bool file_kinds_check(const struct command *command, const json_t *request);
