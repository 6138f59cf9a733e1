#include "replay/query/stacks.h"
#include "replay/file/capture_events.h"
#include "replay/query/describe.h"
#include "replay/symbols/find.h"
#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

/* Past these, frames are left out and files are not looked for. The recorder stays below both. */
#define MAX_FRAMES 256
#define MAX_MODULES 1024
/* Added to the number of a module event, since jgfxModule counts by itself. */
#define SAMPLED ((uint64_t)1 << 32)

struct module {
    json_t *path;
    struct found_symbols found;
    struct map places; /* from an address to its frames */
};

struct symbols {
    char *folder;
    struct bytes paths;
    struct map modules;           /* by number: struct module */
    struct bytes sampled_modules; /* struct module_event */
    bool has_sampled_modules;
};

void symbols_destroy(struct symbols *symbols) {
    if (!symbols)
        return;
    for (struct map_entry *entry = NULL; (entry = map_next(&symbols->modules, entry));) {
        struct module *module = (void *)(uintptr_t)entry->value;
        for (struct map_entry *place = NULL; (place = map_next(&module->places, place));)
            json_decref((json_t *)(uintptr_t)place->value);
        map_finish(&module->places);
        symbol_file_close(module->found.file);
        json_decref(module->path);
        free(module);
    }
    map_finish(&symbols->modules);
    bytes_finish(&symbols->paths);
    bytes_finish(&symbols->sampled_modules);
    free(symbols->folder);
    free(symbols);
}

bool symbols_use_folder(struct symbols **symbols, const char *folder) {
    folder = folder ? folder : "";
    if (*symbols && strcmp((*symbols)->folder, folder) == 0)
        return true;
    struct symbols *fresh = calloc(1, sizeof *fresh);
    bool is_ready = fresh && (fresh->folder = strdup(folder)) &&
                    (!*folder || symbols_list_folder(folder, &fresh->paths));
    int error = errno;
    symbols_destroy(is_ready ? *symbols : fresh);
    if (is_ready)
        *symbols = fresh;
    errno = error;
    return is_ready;
}

/* Empty if the argument has no data. */
static struct cursor data_of(const struct call *call, int index) {
    const uint8_t *data = call->sizes[index] == NO_DATA ? NULL : call->args[index].p;
    return (struct cursor){data, data ? data + call->sizes[index] : NULL, false};
}

static struct module *add_module(struct symbols *symbols, uint64_t number, const char *path,
                                 struct cursor build_id) {
    struct module *module = calloc(1, sizeof *module);
    if (!module || !map_put_pointer(&symbols->modules, number, module)) {
        free(module);
        return NULL;
    }
    module->path = describe_text(path);
    module->found = symbols_find(path, build_id, &symbols->paths);
    return module;
}

static struct module *add_sampled_module(struct symbols *symbols, const struct capture *capture,
                                         uint64_t number) {
    struct bytes *all = &symbols->sampled_modules;
    struct event event;
    for (struct event_walk walk = {.capture = capture};
         !symbols->has_sampled_modules && event_walk_next(&walk, &event);) {
        if (event.kind == EVENT_MODULE && ARRAY_COUNT(struct module_event, *all) < MAX_MODULES &&
            strlen(event.module.path) < PATH_MAX && cursor_left(&event.module.build_id) < PATH_MAX)
            bytes_append(all, &event.module, sizeof event.module);
    }
    symbols->has_sampled_modules = true;
    EACH_OF (const struct module_event, known, *all) {
        if (SAMPLED + known->number == number)
            return add_module(symbols, number, known->path, known->build_id);
    }
    return NULL;
}

static struct module *find_module(struct symbols *symbols, struct capture *capture,
                                  uint64_t number) {
    struct module *module = map_get_pointer(&symbols->modules, number);
    if (module || symbols->modules.count >= MAX_MODULES)
        return module;
    if (number >= SAMPLED)
        return add_sampled_module(symbols, capture, number);
    uint32_t source = (uint32_t)map_get(&capture->measures.modules, number);
    struct decoded_call decoded = {0};
    if (source && capture_decode(capture, source - 1, PATH_MAX, &decoded))
        module =
            add_module(symbols, number, call_text(&decoded.call, 1), data_of(&decoded.call, 3));
    decoded_call_finish(&decoded);
    return module;
}

struct address_frames {
    json_t *frames;
    const struct module *module;
    uint64_t offset;
};

static void add_frame(void *data, const struct source_place *place) {
    static const char *const matches[] = {[SYMBOLS_MISSING] = "missing",
                                          [SYMBOLS_OTHER_BUILD] = "other_build",
                                          [SYMBOLS_UNVERIFIED] = "unverified",
                                          [SYMBOLS_FOUND] = "found"};
    const struct address_frames *list = data;
    const struct module *module = list->module;
    json_array_append_new(
        list->frames,
        json_pack("{s:o,s:o,s:o,s:b,s:O,s:I,s:s}", "function", describe_text(place->function),
                  "file", describe_text(place->file), "line",
                  place->line ? json_integer(place->line) : json_null(), "inlined",
                  place->is_inlined, "module", module ? module->path : json_null(), "offset",
                  (json_int_t)(list->offset & INT64_MAX), "symbols",
                  !symbol_files_are_supported
                      ? "unsupported"
                      : matches[module ? module->found.match : SYMBOLS_MISSING]));
}

static void add_address(json_t *stack, struct module *module, uint64_t offset) {
    json_t *known = module ? map_get_pointer(&module->places, offset) : NULL;
    if (known) {
        json_array_extend(stack, known);
        return;
    }
    struct address_frames list = {json_array(), module, offset};
    /* A return address lies just past its call, perhaps on the next line. */
    if (module && module->found.file)
        symbol_file_resolve(module->found.file, offset - 1, add_frame, &list);
    else
        add_frame(&list, &(struct source_place){0});
    json_array_extend(stack, list.frames);
    if (!module || !map_put_pointer(&module->places, offset, list.frames))
        json_decref(list.frames);
}

static json_t *describe_places(struct symbols *symbols, struct capture *capture, struct cursor in,
                               uint64_t first_module) {
    json_t *stack = json_array();
    for (int i = 0; i < MAX_FRAMES && cursor_left(&in); i++) {
        uint64_t module = cursor_varint(&in), offset = cursor_varint(&in);
        if (!in.failed)
            add_address(stack, find_module(symbols, capture, first_module + module), offset);
    }
    return stack;
}

json_t *symbols_describe_sample(struct symbols *symbols, struct capture *capture,
                                struct cursor places) {
    return describe_places(symbols, capture, places, SAMPLED);
}

json_t *symbols_describe_stack(struct symbols *symbols, struct capture *capture, uint32_t call) {
    uint64_t number = map_get(&capture->measures.call_stacks, call);
    uint32_t source = number ? (uint32_t)map_get(&capture->measures.stacks, number) : 0;
    struct decoded_call decoded = {0};
    json_t *stack = json_null();
    /* A frame is two numbers of up to ten bytes. */
    if (source && capture_decode(capture, source - 1, MAX_FRAMES * 20, &decoded))
        stack = describe_places(symbols, capture, data_of(&decoded.call, 2), 0);
    decoded_call_finish(&decoded);
    return stack;
}
