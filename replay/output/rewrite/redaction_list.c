/* Says what a redaction removed, and what remains. */
#include "core/base/hash.h"
#include "replay/output/rewrite/contact_sheet.h"
#include "replay/output/rewrite/redaction.h"
#include <stdio.h>
#include <stdlib.h>

/* More than anyone checks by eye; the rest are counted. */
#define MAX_NAMED 24
#define FIXED_VALUES "fixed-function colours, positions, matrices and program parameters"

static const struct {
    const char *kind, *text;
} tallies[TALLY_COUNT] = {
    [TALLY_REFERENCES] = {"references", "the device's pictures of frames"},
    [TALLY_DRAW_RESULTS] = {"draw_results", "the device's pictures of draws"},
    [TALLY_READS] = {"read_hashes", "hashes of what glReadPixels read"},
    [TALLY_WINDOWS] = {"windows", "saved contents of windows"},
    [TALLY_FAILED_DATA] = {"failed_uploads",
                           "the data of uploads that failed or have no known target"},
    [TALLY_STACKS] = {"stacks", "call stacks"},
    [TALLY_SAMPLED_STACKS] = {"sampled_stacks", "stacks sampled between calls"},
    [TALLY_SPANS] = {"spans", "ranges, marks, CUDA kernels and other spans of the program's"},
    [TALLY_GIVEN_THREAD_NAMES] = {"nvtx_thread_names", "records of threads' names in NVTX"},
    [TALLY_PATHS] = {"paths", "paths of modules, and in labels and comments"},
    [TALLY_REMOVED_CLIENT_ARRAYS] = {"client_arrays", "vertices and indices in client arrays"},
    [TALLY_REMOVED_VALUES] = {"values", "values of uniforms and constant attributes"},
    [TALLY_REMOVED_FIXED_VALUES] = {"fixed_values", FIXED_VALUES},
    [TALLY_REMOVED_BLOCKS] = {"blocks", "vertices between glBegin and glEnd"},
    [TALLY_DRAWN_PIXELS] = {"drawn_pixels", "pixels of glDrawPixels, bitmaps and stipples"},
    [TALLY_ACCUMULATION] = {"accumulation", "saved contents of accumulation buffers"},
    [TALLY_SKIPPED_BYTES] = {"skipped_bytes", "what lies between the rows of kept uploads"},
    [TALLY_ARGUMENTS] = {"arguments", "words of the program's command"},
    [TALLY_OUTPUT] = {"output", "the program's output"},
    [TALLY_OTHER_FACTS] = {"other_facts", "facts that this jgfx does not know"},
    [TALLY_CALLS] = {"calls", "GL and EGL calls, with their other arguments, answers and times"},
    [TALLY_VALUES] = {"values", "values of uniforms and constant attributes"},
    [TALLY_FIXED_VALUES] = {"fixed_values", FIXED_VALUES},
    [TALLY_BLOCKS] = {"blocks", "vertices between glBegin and glEnd"},
    [TALLY_UNITS] = {"units", "integer uniforms below 192, which may name texture units"},
    [TALLY_SHADERS] = {"shaders", "shaders"},
    [TALLY_CLIENT_ARRAYS] = {"client_arrays", "vertices and indices in client arrays"},
    [TALLY_LABELS] = {"labels", "labels, debug groups and debug messages"},
    [TALLY_THREADS] = {"threads", "names and ids of threads"},
    [TALLY_DEVICE] = {"device", "the driver's names and limits, with the board and the date"},
    [TALLY_SAMPLES] = {"samples", "samples of clocks, loads and temperatures"},
};

static const struct {
    const char *kind, *text;
} secrets[SECRET_COUNT] = {
    [SECRET_OUTSIDE] = {"outside", "contents from outside GL"},
    [SECRET_UPLOADED] = {"uploaded", "textures that the frames upload"},
    [SECRET_PIXEL_BUFFER] = {"pixel_buffers", "pixel buffers"},
    [SECRET_DRAWN] = {"render_targets", "saved render targets"},
    [SECRET_TEXTURE] = {"textures", "textures from before the frames"},
    [SECRET_STORAGE] = {"storage_buffers", "storage and texture buffers"},
    [SECRET_UNIFORM_ARRAY] = {"uniform_arrays", "uniform buffers with room for a large array"},
    [SECRET_COPIED] = {"derived", "contents copied or computed from or to those"},
    [SECRET_UNUSED] = {"unused", "contents that no call reads"},
    [SECRET_GEOMETRY] = {"buffers", "vertices, indices and uniform blocks"},
};

static void name_object(FILE *text, const struct object *object) {
    fprintf(text, "%s %u", object_kind_name(object->kind), object->name);
    if (object->kind == OBJECT_BUFFER)
        fprintf(text, " (%llu bytes)", (unsigned long long)object->size);
    else if (object->width)
        fprintf(text, " (%dx%d)", object->width, object->height);
}

/* Those with one of the `fates`; with a kind of OBJECT_NONE, of every kind. */
static void add_objects(json_t *list, const struct redaction *redaction, unsigned fates,
                        enum object_kind kind, const char *code, const char *heading) {
    char *words = NULL;
    size_t size;
    json_t *objects = json_array();
    struct map seen = {0};
    FILE *text = open_memstream(&words, &size);
    for (uint32_t i = 1; text && i < ARRAY_COUNT(struct object, redaction->graph->objects); i++) {
        const struct object *object = graph_object(redaction->graph, i);
        /* One name may have served for the font and for the camera, which their sizes can tell. */
        uint64_t life[] = {object->kind, object->group,           object->name,
                           object->size, (uint64_t)object->width, (uint64_t)object->height};
        uint64_t key = hash_bytes(life, sizeof life, 0);
        size_t count = json_array_size(objects);
        if (!(redaction->fates[i] & fates) || !object->kind || (kind && object->kind != kind) ||
            map_get(&seen, key))
            continue;
        map_put(&seen, key, 1);
        json_array_append_new(objects,
                              json_pack("{s:s,s:I}", "kind", object_kind_name(object->kind), "name",
                                        (json_int_t)object->name));
        if (count < MAX_NAMED) {
            fputs(count ? ", " : "", text);
            name_object(text, object);
        }
    }
    if (text && json_array_size(objects) > MAX_NAMED)
        fprintf(text, " and %zu more", json_array_size(objects) - MAX_NAMED);
    if (text && fclose(text) == 0 && json_array_size(objects))
        json_array_append_new(list, json_pack("{s:s,s:I,s:o,s:O}", "kind", code, "count",
                                              (json_int_t)json_array_size(objects), "text",
                                              json_sprintf("%s: %s", heading, words), "objects",
                                              objects));
    json_decref(objects);
    map_finish(&seen);
    free(words);
}

json_t *redaction_describe(struct redaction *redaction, struct bytes *pixels, struct error *error) {
    const unsigned stays = 1u << SECRET_NONE | 1u << SECRET_SPARED;
    struct contact_sheet sheet;
    remnants_show(redaction, &sheet);
    json_t *shown = contact_sheet_finish(&sheet, pixels);
    if (!shown || redaction->is_out_of_memory) {
        json_decref(shown);
        error_set(error, "out of memory.");
        return NULL;
    }
    json_t *removed = json_array(), *remains = json_array();
    for (unsigned secret = SECRET_SPARED + 1; secret < SECRET_COUNT; secret++)
        add_objects(removed, redaction, 1u << secret, OBJECT_NONE, secrets[secret].kind,
                    secrets[secret].text);
    add_objects(remains, redaction, stays, OBJECT_TEXTURE, "textures", "pixels of textures");
    add_objects(remains, redaction, stays, OBJECT_RENDERBUFFER, "renderbuffers",
                "pixels of renderbuffers");
    add_objects(remains, redaction, stays, OBJECT_BUFFER, "buffers", "bytes of buffers");
    for (int tally = 0; tally < TALLY_COUNT; tally++) {
        unsigned long long count = redaction->tallies[tally];
        if (count)
            json_array_append_new(tally < TALLY_CALLS ? removed : remains,
                                  json_pack("{s:s,s:I,s:o}", "kind", tallies[tally].kind, "count",
                                            (json_int_t)count, "text",
                                            json_sprintf("%s (%llu)", tallies[tally].text, count)));
    }
    return json_pack("{s:s,s:o,s:o,s:o}", "scope", redact_scope_name(redaction->plan.scope),
                     "removed", removed, "remains", remains, "sheet", shown);
}
