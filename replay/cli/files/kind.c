#include "replay/cli/files/kind.h"
#include "core/base/message.h"
#include "core/base/text.h"
#include "replay/cli/files/exr.h"
#include <ctype.h>

/* What follows the dot in a name from mktemp is longer. */
#define MAX_LETTERS 5

static const char *const extensions[] = {
    [FILE_PLAIN] = "",   [FILE_PNG] = ".png", [FILE_EXR] = ".exr",
    [FILE_NPY] = ".npy", [FILE_PLY] = ".ply", [FILE_RAW] = ".raw"};
/* A program that is given such a file expects more than bare bytes. */
static const char formats[] =
    ".png .exr .npy .ply .npz .jpg .jpeg .bmp .gif .tga .tif .tiff .webp .avif .hdr .pfm .pgm .ppm "
    ".pnm .dds .ktx .ktx2 .svg .pdf .obj .stl .gltf .glb .pcd .csv .tsv .json .xml .mat .h5 .zip "
    ".gz";
/* Scripts write to a.png.tmp, and rename it when it is whole. */
static const char drafts[] = ".tmp .temp .part .new";

struct extension {
    char text[1 + MAX_LETTERS + 1]; /* in lower case, with its dot; empty if there is none */
};

static struct extension extension_before(const char *name, size_t length) {
    struct extension extension = {"."};
    const char *dot = memrchr(name, '.', length);
    size_t count = dot ? (size_t)(name + length - dot) - 1 : 0;
    bool has_letter = false;
    for (size_t i = 1; i <= count; i++) {
        if (i > MAX_LETTERS || !isalnum((unsigned char)dot[i]))
            return (struct extension){""};
        has_letter |= isalpha((unsigned char)dot[i]) != 0;
        extension.text[i] = (char)tolower((unsigned char)dot[i]);
    }
    return !has_letter                             ? (struct extension){""}
           : word_is_among(extension.text, drafts) ? extension_before(name, (size_t)(dot - name))
                                                   : extension;
}

static struct extension extension_of(const char *path) {
    const char *name = basename(path);
    size_t length = strlen(name);
    while (length && isspace((unsigned char)name[length - 1]))
        length--;
    return extension_before(name, length);
}

enum file_kind file_kind_of(const char *path) {
    enum file_kind kind = FILE_PLAIN;
    while (kind < FILE_OTHER && strcmp(extensions[kind], extension_of(path).text) != 0)
        kind++;
    return kind;
}

static bool check_path(const struct option_row *row, const char *path, bool is_raw) {
    enum file_kind kind = file_kind_of(path);
    struct extension extension = extension_of(path);
    bool is_listed = kind != FILE_OTHER && strstr(row->value, extensions[kind]),
         takes_bytes = is_raw || strstr(row->value, ".*");
    struct bytes choices = {0};
    struct error error;
    if (is_listed && kind == FILE_EXR && !exr_is_built_in(&error)) {
        command_fail(&error);
        return false;
    }
    if ((is_listed && !(is_raw && kind == FILE_PNG)) ||
        (takes_bytes && !word_is_among(extension.text, formats)))
        return true;
    for (enum file_kind other = FILE_PNG; other < FILE_OTHER; other++) {
        if ((strstr(row->value, extensions[other]) && !(is_raw && other == FILE_PNG)) ||
            (takes_bytes && other == FILE_RAW))
            text_append(&choices, "%s%s", choices.size ? " or " : "", extensions[other]);
    }
    message("cannot write %s: %s%s makes no %s file here. End the name in %s.", path,
            is_raw ? "with --raw, " : "", row->flag, extension.text, text_of(&choices));
    bytes_finish(&choices);
    return false;
}

bool file_kinds_check(const struct command *command, const json_t *request) {
    for (const struct option_row *row = command->options; row->flag; row++) {
        if (row->value && strncmp(row->value, "FILE[", 5) == 0 && field_text(request, row->field) &&
            !check_path(row, field_text(request, row->field), field_is_true(request, "raw")))
            return false;
    }
    return true;
}
