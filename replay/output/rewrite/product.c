#include "replay/output/rewrite/product.h"
#include "replay/query/describe.h"
#include "core/base/whole_file.h"
#include <string.h>
#include <sys/stat.h>

bool product_init(struct product *product, const struct capture *capture, const json_t *request,
                  const char *word, struct error *error) {
    const char *given = field_text(request, "output"), *name = basename(capture->path),
               *dot = strrchr(name, '.');
    int stem = (int)strnlen(name, 200);
    struct stat status;
    if (dot && dot > name && dot - name < stem)
        stem = (int)(dot - name);
    if (given && strlen(given) >= sizeof product->path)
        return error_set(error, "the path after --output is too long.");
    if (given)
        snprintf(product->path, sizeof product->path, "%s", given);
    else
        snprintf(product->path, sizeof product->path, "%.*s-%s.jgfx", stem, name, word);
    for (int number = 2; !given && lstat(product->path, &status) == 0; number++)
        snprintf(product->path, sizeof product->path, "%.*s-%s-%d.jgfx", stem, name, word, number);
    if (stat(product->path, &status) == 0 && !S_ISREG(status.st_mode))
        return error_set(error, "%s is %s; --output takes the name of a file.", product->path,
                         S_ISDIR(status.st_mode) ? "a folder" : "a pipe or a device");
    FILE *file = whole_file_open(product->path, error);
    if (file)
        whole_file_discard(file);
    return file;
}

bool product_write(struct product *product, const struct selection *selection,
                   struct error *error) {
    FILE *file = whole_file_open(product->path, error);
    if (!file)
        return false;
    int number = rewrite_to_fd(selection, fileno(file), &product->size);
    if (!number)
        return whole_file_keep(file, error);
    whole_file_discard(file);
    return error_set(error, "cannot write %s: %s.", product->path, strerror(number));
}

/* Calls that restore state count too: they are part of what a replay has to do. */
static json_t *describe_amounts(const struct capture *capture, const bool *calls, uint64_t size) {
    json_int_t count = 0, draws = 0;
    for (uint32_t i = 0; i < ARRAY_COUNT(struct stored_call, capture->calls); i++) {
        uint32_t flags = capture_call_flags(capture, i);
        count += (!calls || calls[i]) && !(flags & CALL_PSEUDO);
        draws += (!calls || calls[i]) && flags & CALL_ACTION;
    }
    return json_pack("{s:I,s:I,s:I}", "bytes", (json_int_t)size, "calls", count, "draws", draws);
}

json_t *product_describe(const struct product *product, const struct selection *selection) {
    const struct capture *capture = selection->capture;
    json_t *frames = json_array();
    for (size_t i = 0; i < ARRAY_COUNT(struct frame, capture->frames); i++) {
        if (selection->frames[i])
            json_array_append_new(frames,
                                  json_integer(ARRAY_OF(struct frame, capture->frames)[i].number));
    }
    return json_pack("{s:o,s:o,s:o,s:o,s:b}", "output", describe_text(product->path), "frames",
                     frames, "before", describe_amounts(capture, NULL, capture->file_size), "after",
                     describe_amounts(capture, selection->calls, product->size), "damaged",
                     rewrite_has_notice(capture, NOTICE_DAMAGED_FILE));
}
