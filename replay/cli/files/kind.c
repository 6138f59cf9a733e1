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
/* A program that is given such a file expects that format, and no other bytes. */
static const char formats[] =
    ".png .exr .npy .ply .npz .jpg .jpeg .bmp .gif .tga .tif .tiff .webp .avif .hdr .pfm .pgm .ppm "
    ".pnm .dds .ktx .ktx2 .svg .pdf .obj .stl .gltf .glb .pcd .csv .tsv .json .xml .mat .h5 .zip "
    ".gz .tar .tgz .7z .html .htm";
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

/* From "FILE[.png|.exr|.*]", it makes ".png or .exr". */
static struct bytes list_extensions(const struct option_row *row, bool is_raw) {
    struct bytes list = {0};
    for (const char *at = row->value; (at = strchr(at, '.')); at++) {
        if (at[1] != '*' && !(is_raw && strncmp(at, ".png", 4) == 0))
            text_append(&list, "%s%.*s", list.size ? " or " : "", (int)strcspn(at, "|]"), at);
    }
    return list;
}

static bool check_path(const struct option_row *row, const char *path, bool is_raw) {
    struct extension extension = extension_of(path);
    struct bytes choices = list_extensions(row, is_raw);
    struct error error;
    bool is_listed = !*extension.text || word_is_among(extension.text, text_of(&choices)),
         takes_any = is_raw || strstr(row->value, ".*"),
         is_fine = is_listed || (takes_any && !word_is_among(extension.text, formats));
    if (!is_fine)
        message("cannot write %s: %s%s makes no %s file here. End the name in %s.", path,
                is_raw ? "with --raw, " : "", row->flag, extension.text, text_of(&choices));
    else if (file_kind_of(path) == FILE_EXR && !(is_fine = exr_is_built_in(&error)))
        command_fail(&error);
    bytes_finish(&choices);
    return is_fine;
}

bool file_kinds_check(const struct command *command, const json_t *request) {
    for (const struct option_row *row = command->options; row->flag; row++) {
        if (row->value && strncmp(row->value, "FILE[", 5) == 0 && field_text(request, row->field) &&
            !check_path(row, field_text(request, row->field), field_is_true(request, "raw")))
            return false;
    }
    return true;
}
