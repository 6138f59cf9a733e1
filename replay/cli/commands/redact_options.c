#include "replay/cli/commands/redact_options.h"
#include "core/base/same_file.h"
#include "core/base/whole_file.h"
#include "replay/cli/png.h"
#include "replay/query/describe.h"
#include <limits.h>
#include <sys/stat.h>

static void choose_sheet(json_t *request, const char *output) {
    const char *name = basename(output), *dot = strrchr(name, '.');
    char path[PATH_MAX + 16];
    struct stat status;
    /* Nothing belongs beside /dev/null. */
    if (stat(output, &status) == 0 && !S_ISREG(status.st_mode))
        return;
    snprintf(path, sizeof path, "%.*s-remains.png",
             (int)(dot && dot > name ? (size_t)(dot - output) : strlen(output)), output);
    json_object_set_new(request, "sheet_path", json_string_nocheck(path));
}

static bool spares(const char *sheet, const char *other, struct error *error) {
    return (!is_same_file(sheet, other) && strcmp(sheet, other) != 0) ||
           error_set(error, "the contact sheet would replace %s; choose another --sheet.", other);
}

bool redact_options_check(json_t *request, const char *capture, const char *output,
                          struct error *error) {
    bool has_path = field_text(request, "sheet_path");
    if (!field_text(request, "redact"))
        return (!has_path && !json_object_get(request, "keep")) ||
               error_set(error, "%s goes with --redact; without that, every image stays.",
                         has_path ? "--sheet" : "--keep");
    if (!has_path)
        choose_sheet(request, output);
    const char *sheet = field_text(request, "sheet_path");
    if (!sheet)
        return true;
    FILE *file = spares(sheet, capture, error) && spares(sheet, output, error)
                     ? whole_file_open(sheet, error)
                     : NULL;
    if (file)
        whole_file_discard(file);
    return file;
}

bool redact_options_write_sheet(const json_t *request, json_t *answer, const struct bytes *pixels,
                                struct error *error) {
    json_t *sheet = json_object_get(json_object_get(answer, "redaction"), "sheet");
    const char *path = field_text(request, "sheet_path");
    if (!sheet || !path)
        return true;
    json_object_set_new(sheet, "path", describe_text(path));
    /* Only now can two spellings of a new file's name be told to be one. */
    return spares(path, field_text(answer, "output"), error) &&
           (png_write_answer(path, sheet, pixels, (struct png_options){.is_opaque = true}) ||
            error_set(error, "%s was written, but not its contact sheet.",
                      field_text(answer, "output")));
}

void redact_options_print(const json_t *answer) {
    const json_t *redaction = json_object_get(answer, "redaction"), *item;
    const json_t *sheet = json_object_get(redaction, "sheet");
    size_t count = json_array_size(json_object_get(sheet, "images"));
    FOR_EACH (item, redaction, "removed")
        show(item, item_index ? "  {text}\n" : "\nremoved\n  {text}\n");
    FOR_EACH (item, redaction, "remains")
        show(item, item_index ? "  {text}\n" : "\nremains\n  {text}\n");
    if (!field_text(sheet, "path"))
        return;
    if (!count) {
        show(sheet, "\nNo image remains, so {path} is empty.\n");
        return;
    }
    show(sheet, "\nBefore you send it, look at {path}");
    printf(": it shows the %zu image%s.\n", count, count == 1 ? " that remains" : "s that remain");
    if (field_integer(sheet, "not_shown"))
        show(sheet,
             "{not_shown} more remain that it has no room for. Keep less, or fewer frames.\n");
}
