/* Puts patterns in place of secret data, and takes out paths and what the device showed. */
#include "core/api/pixel_codec.h"
#include "core/format/record.h"
#include "replay/output/rewrite/redaction.h"
#include "replay/output/rewrite/rewrite.h"
#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#define CHECK_SIDE 16

/* White and blue checks, or the far plane. Compressed blocks become zeros. */
static void fill_image(const struct call *call, uint8_t *data, size_t size) {
    GLenum format = (GLenum)call_named_integer(call, "format", GL_RGBA),
           type = (GLenum)call_named_integer(call, "type", 0);
    size_t pixel = pixel_size(format, type);
    size_t row = (size_t)(uint32_t)call_named_integer(call, "width", 1) * pixel;
    size_t rows = (size_t)(uint32_t)call_named_integer(call, "height", 1) *
                  (uint32_t)call_named_integer(call, "depth", 1);
    union texel texels[2] = {{.f = {1, 1, 1, 1}}, {.f = {0, 0, 1, 1}}};
    uint8_t colors[2 * sizeof(union texel)];
    memset(data, 0, size);
    if (!row || row > size)
        return;
    if (pixel_has_depth(format) || pixel_has_stencil(format)) {
        texels[0] = texels[1] = (union texel){.f = {1}};
    } else if (pixel_class(format, type) != TEXEL_FLOAT) {
        texels[0] = (union texel){.u = {1, 1, 1, 1}};
        texels[1] = (union texel){.u = {0, 0, 1, 1}};
    }
    pixel_pack(format, type, texels, 2, colors);
    /* The last row has no padding. Skipped pixels only make the checks lean. */
    size_t stride = rows > 1 && (size - row) / (rows - 1) > row ? (size - row) / (rows - 1) : row;
    for (size_t y = 0; y * stride < size; y++) {
        size_t length = size - y * stride < stride ? size - y * stride : stride;
        for (size_t x = 0; x < length / pixel; x++)
            memcpy(data + y * stride + x * pixel,
                   colors + (x / CHECK_SIDE + y / CHECK_SIDE) % 2 * pixel, pixel);
    }
}

/* Stripes for pixels. Anything else gets zeros, which are safe as indices and as counts. */
static void fill_buffer(const struct object *buffer, uint8_t *data, size_t size) {
    for (size_t i = 0; i < size; i++)
        data[i] = !buffer->is_pixel_buffer ? 0 : i / 64 % 2 ? 0x40 : 0xc0;
}

static int compare_touch(const void *call, const void *touch) {
    uint32_t left = *(const uint32_t *)call, right = ((const struct touch *)touch)->call;
    return (left > right) - (left < right);
}

/* 0 if the model could not tell, as for a call that failed. */
static uint32_t uploaded_object(const struct graph *graph, uint32_t call) {
    const struct touch *first = ARRAY_OF(struct touch, graph->touches),
                       *end = first + ARRAY_COUNT(struct touch, graph->touches);
    const struct touch *touch =
        first ? bsearch(&call, first, (size_t)(end - first), sizeof *first, compare_touch) : NULL;
    while (touch && touch > first && touch[-1].call == call)
        touch--;
    for (; touch && touch < end && touch->call == call; touch++) {
        if (touch->role == USE_UPLOADED)
            return touch->object;
    }
    return 0;
}

static bool carries_contents(const struct call_info *info) {
    return info->flags & CALL_TRANSFERS || info->id == CALL_jgfxRestoreImage ||
           info->id == CALL_jgfxDecodedImage || info->id == CALL_jgfxRestoreBuffer ||
           info->id == CALL_jgfxMappedWrite;
}

static void edit_contents(struct redaction *redaction, uint32_t index, struct call *call, int arg) {
    uint32_t number = uploaded_object(redaction->graph, index);
    const struct object *object = graph_object(redaction->graph, number);
    redaction->has_data[number] = true;
    redaction->tallies[TALLY_FAILED_DATA] += !number;
    if (object->kind && !redaction->secrets[number])
        return;
    if (object->kind == OBJECT_BUFFER)
        fill_buffer(object, call->args[arg].p, call->sizes[arg]);
    else
        fill_image(call, call->args[arg].p, call->sizes[arg]);
}

static bool is_in_path(char letter) {
    return isalnum((unsigned char)letter) || letter & 0x80 ||
           (letter && strchr("/._-+~@%", letter));
}

/* A name such as "scene/shadow/pass" is no path. */
static bool is_path(const char *word, size_t length) {
    size_t slashes = 0;
    for (size_t i = 0; i + 1 < length; i++)
        slashes += word[i] == '/' && word[i + 1] != '/';
    return (slashes >= 2 && strchr("/~", *word)) ||
           (slashes && memchr(word, '.', length - 1) && isalpha((unsigned char)word[length - 1]));
}

/* Crosses them out, which keeps every length right. In a shader a slash divides, so there only
 * comments and quotes are searched. */
static uint64_t hide_paths(char *text, size_t size, bool is_shader) {
    uint64_t count = 0;
    char until = '\0'; /* what ends the comment or the quotes */
    for (size_t at = 0; at < size;) {
        if (is_shader && !until) {
            bool is_comment = text[at] == '/' && (text[at + 1] == '/' || text[at + 1] == '*');
            until = (char)(is_comment        ? (text[at + 1] == '/' ? '\n' : '*')
                           : text[at] == '"' ? '\n'
                                             : '\0');
            at += is_comment ? 2 : 1;
            continue;
        }
        size_t length = 0;
        while (at + length < size && is_in_path(text[at + length]))
            length++;
        if (is_path(text + at, length)) {
            memset(text + at, 'x', length);
            count++;
        }
        if (!length && text[at] == until && (until != '*' || text[at + 1] == '/'))
            until = '\0';
        at += length ? length : 1;
    }
    return count;
}

static void edit_text(struct redaction *redaction, struct call *call, int arg) {
    enum call_id id = call->info->canonical;
    bool is_shader = id == CALL_glShaderSource || id == CALL_glCreateShaderProgramv;
    const char *name = call->info->args[arg].name;
    bool is_label = strcmp(name, "label") == 0 || strcmp(name, "message") == 0 ||
                    strcmp(name, "buf") == 0 || strcmp(name, "marker") == 0;
    redaction->tallies[TALLY_SHADERS] += is_shader;
    redaction->tallies[TALLY_LABELS] += is_label;
    if (is_label)
        redaction->tallies[TALLY_PATHS] += hide_paths(call->args[arg].p, call->sizes[arg], false);
    struct cursor strings = {call->args[arg].p, (uint8_t *)call->args[arg].p + call->sizes[arg],
                             false};
    GLint length;
    for (const char *text; is_shader && (text = record_next_string(&strings, &length));)
        redaction->tallies[TALLY_PATHS] += hide_paths((char *)text, (size_t)length, true);
}

static enum tally tally_of(const struct call *call) {
    switch (call->info->id) {
    case CALL_jgfxPresent:
        return call->sizes[5] != NO_DATA ? TALLY_REFERENCES : TALLY_COUNT;
    case CALL_jgfxDrawResult:
        return TALLY_DRAW_RESULTS;
    case CALL_jgfxReadResult:
        return TALLY_READS;
    case CALL_jgfxRestoreImage:
        return call->args[0].u == GL_FRAMEBUFFER_DEFAULT ? TALLY_WINDOWS : TALLY_COUNT;
    case CALL_jgfxCallStack:
        return TALLY_STACKS;
    case CALL_jgfxModule:
        return TALLY_PATHS;
    case CALL_jgfxClientArray:
        return TALLY_CLIENT_ARRAYS;
    case CALL_jgfxThread:
        return TALLY_THREADS;
    case CALL_jgfxDevice:
        return TALLY_DEVICE;
    default:
        return call->info->flags & CALL_PSEUDO ? TALLY_COUNT : TALLY_CALLS;
    }
}

bool redaction_edit(struct redaction *redaction, uint32_t index, struct call *call) {
    enum tally tally = tally_of(call);
    if (tally != TALLY_COUNT)
        redaction->tallies[tally]++;
    if ((tally > TALLY_REFERENCES && tally < TALLY_CALLS) || call->info->id == CALL_jgfxStack)
        return false;
    for (int i = 0; i < call->info->arg_count; i++) {
        const struct arg_info *arg = &call->info->args[i];
        if (call->sizes[i] == NO_DATA || !call->sizes[i])
            continue;
        if (arg->shape == SHAPE_STRING || arg->shape == SHAPE_STRINGS)
            edit_text(redaction, call, i);
        else if (carries_contents(call->info) && arg->shape != SHAPE_ONE_PIXEL)
            edit_contents(redaction, index, call, i);
    }
    return true;
}

/* A fact from a later jgfx may hold anything. */
bool redaction_keeps_fact(struct redaction *redaction, const struct fact *fact) {
    static const char *const harmless[] = {
        "jgfx",       "time",   "board",         "board_compatible", "l4t",
        "frame_end",  "sample", "trigger",       "trigger_error",    "trigger_frame",
        "trigger_us", "ending", "unwritten_call"};
    redaction->tallies[TALLY_SAMPLES] += strcmp(fact->key, "sample") == 0;
    for (size_t i = 0; i < COUNT_OF(harmless); i++) {
        if (strcmp(fact->key, harmless[i]) == 0)
            return true;
    }
    redaction->tallies[strcmp(fact->key, "argument") == 0 ? TALLY_ARGUMENTS
                       : strcmp(fact->key, "output") == 0 ? TALLY_OUTPUT
                                                          : TALLY_OTHER_FACTS]++;
    return false;
}

bool redaction_init(struct redaction *redaction, const struct graph *graph,
                    enum redact_scope scope) {
    size_t count = ARRAY_COUNT(struct object, graph->objects);
    *redaction =
        (struct redaction){graph, scope, calloc(count, 1), .has_data = calloc(count, sizeof(bool))};
    return redaction->secrets && redaction->has_data && secrets_find(redaction);
}

void redaction_finish(struct redaction *redaction) {
    free(redaction->secrets);
    free(redaction->has_data);
}

enum redact_scope redact_scope_named(const char *name) {
    return strcmp(name, "all") == 0 ? REDACT_ALL : REDACT_CAMERA;
}

json_t *redact_copy(struct capture *capture, enum redact_scope scope, const char *path) {
    struct graph graph;
    struct selection selection = {0};
    struct redaction redaction = {0};
    int error = ENOMEM;
    if (graph_build(&graph, capture) && selection_init(&selection, capture) &&
        redaction_init(&redaction, &graph, scope)) {
        memset(selection.calls, true, graph.call_count);
        memset(selection.frames, true, ARRAY_COUNT(struct frame, capture->frames));
        selection.redaction = &redaction;
        error = rewrite_to_scratch(&selection, path);
    }
    json_t *list = error ? NULL : redaction_describe(&redaction);
    redaction_finish(&redaction);
    selection_finish(&selection);
    graph_finish(&graph);
    errno = error ? error : ENOMEM;
    return list;
}
