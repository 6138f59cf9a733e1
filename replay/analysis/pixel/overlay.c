/* "overlay": a picture to lay over a draw's render target, and its legend. */
#include "replay/player/activity.h"
#include "replay/analysis/pixel/marks.h"
#include "replay/analysis/pixel/queries.h"
#include "replay/query/describe.h"
#include <math.h>
#include <string.h>
#include <strings.h>

/* 4096x4096. With depths, the marks then fill the largest storage block that GL promises. */
#define MAX_PIXELS (1 << 24)
#define MAX_SHADES 8

/* Marks that no fragment sets. */
enum {
    MARK_STORED_NAN = 1 << 8,
    MARK_STORED_INFINITE = 1 << 9,
    MARK_VIEWPORT = 1 << 10,
    MARK_SCISSOR_BOX = 1 << 11,
    MARK_OUTSIDE = 1 << 12,
};

/* A pixel takes the first shade whose mark it has, or whose count it has reached. */
struct shade {
    const char *key, *label;
    uint32_t color; /* 0xRRGGBBAA */
    uint32_t needs;
};

static const struct shade coverage_shades[] = {{"drawn", "Covered", 0xff3df0c0, MARK_DRAWN},
                                               {"discard", "Discarded", 0xffd23fa0, MARK_DISCARDED},
                                               {"scissor", "Scissored", 0x35d0ffa0, MARK_SCISSORED},
                                               {"culling", "Culled", 0xff7a2fa0, MARK_CULLED},
                                               {0}};
static const struct shade edge_shades[] = {{"drawn", "Edges", 0xc8ff3dff, MARK_DRAWN},
                                           {"discard", "Discarded", 0xffd23fa0, MARK_DISCARDED},
                                           {"scissor", "Scissored", 0x35d0ffa0, MARK_SCISSORED},
                                           {"culling", "Culled", 0xff7a2f70, MARK_CULLED},
                                           {0}};
static const struct shade test_shades[] = {
    {"pass", "Passes", 0x2fe06ac0, MARK_PASSED}, {"fail", "Fails", 0xff3b3bc0, MARK_DRAWN}, {0}};
static const struct shade count_shades[] = {
    {"16", "16 or more", 0xffffffe6, 16}, {"8", "8 to 15", 0xff3b3be6, 8},
    {"5", "5 to 7", 0xff9a2fe6, 5},       {"4", "4 fragments", 0xffe53fe6, 4},
    {"3", "3 fragments", 0x4fdc5ae6, 3},  {"2", "2 fragments", 0x2fb8d8e6, 2},
    {"1", "1 fragment", 0x2a48b8e6, 1},   {0}};
static const struct shade nan_shades[] = {
    {"nan", "NaN output", 0xff2bd6ff, MARK_NAN},
    {"infinite", "Infinite output", 0x2ff3ffff, MARK_INFINITE},
    {"stored_nan", "NaN in the image", 0xff3b3bff, MARK_STORED_NAN},
    {"stored_infinite", "Infinity in the image", 0x3b6bffff, MARK_STORED_INFINITE},
    {0}};
static const struct shade box_shades[] = {{"scissor", "Scissor box", 0xffd23fff, MARK_SCISSOR_BOX},
                                          {"viewport", "Viewport", 0x35d0ffff, MARK_VIEWPORT},
                                          {"outside", "Outside either", 0x401018b0, MARK_OUTSIDE},
                                          {0}};

static const struct kind {
    const char *name;
    const struct shade *shades;
    enum marking marking;
    bool takes_pass;
} kinds[] = {
    {"coverage", coverage_shades, MARKING_FATE, false},
    {"wireframe", edge_shades, MARKING_EDGES, false},
    {"depth", test_shades, MARKING_DEPTH, false},
    {"stencil", test_shades, MARKING_STENCIL, false},
    {"overdraw", count_shades, MARKING_COUNT, false},
    {"pass_overdraw", count_shades, MARKING_COUNT, true},
    {"nan", nan_shades, MARKING_FATE, false},
    {"viewport", box_shades, MARKING_FATE, false},
};

static const struct kind *find_kind(struct workspace *workspace) {
    const char *name = query_text(workspace, "kind");
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        if (!name || strcasecmp(name, kinds[i].name) == 0)
            return &kinds[i];
    }
    query_fail(workspace,
               "there is no overlay \"%.40s\". Choose coverage, wireframe, depth, stencil, "
               "overdraw, pass_overdraw, nan or viewport.",
               name);
    return NULL;
}

/* Leaves an attachment's pixels after the call in the payload. False unless they are floats. */
static bool read_floats(struct workspace *workspace, uint32_t call, const char *attachment) {
    json_t *own = workspace->request,
           *request = json_pack("{s:I,s:s}", "call", (json_int_t)call, "attachment", attachment),
           *image = request ? query_run(workspace, "image", request) : NULL;
    bool has_floats = image && strcmp(field_text(image, "encoding"), "float32") == 0;
    json_decref(image);
    json_decref(request);
    workspace->request = own;
    return has_floats;
}

/* The index among the marks of a payload's pixel. */
static size_t flip(const struct subject *subject, size_t pixel) {
    size_t width = (size_t)subject->width;
    return ((size_t)subject->height - 1 - pixel / width) * width + pixel % width;
}

static void mark_stored(const struct subject *subject, const struct bytes *floats,
                        struct bytes *words) {
    for (size_t i = 0; i < ARRAY_COUNT(float, *floats) && i / 4 < ARRAY_COUNT(GLuint, *words);
         i++) {
        float value = ARRAY_OF(float, *floats)[i];
        if (!isfinite(value))
            ARRAY_OF(GLuint, *words)
        [flip(subject, i / 4)] |= isnan(value) ? MARK_STORED_NAN : MARK_STORED_INFINITE;
    }
}

static bool is_on_border(struct box box, int x, int y, int thickness) {
    return box_holds(box, x, y) && !(box_holds(box, x - thickness, y - thickness) &&
                                     box_holds(box, x + thickness, y + thickness));
}

static void mark_boxes(struct marks *marks, struct bytes *words) {
    const struct subject *subject = marks->subject;
    struct rules rules;
    rules_read(&rules, false);
    struct box viewport = rules.viewport, scissor = rules.scissors[0];
    bool is_scissored = rules.is_on[RULE_SCISSOR];
    /* Thick enough to be seen when the image is shrunk to fit a window. */
    int thickness = 1 + subject->width / 400;
    for (int y = 0; y < subject->height; y++) {
        GLuint *row = ARRAY_OF(GLuint, *words) + (size_t)y * (size_t)subject->width;
        for (int x = 0; x < subject->width; x++)
            row[x] = is_scissored && is_on_border(scissor, x, y, thickness)    ? MARK_SCISSOR_BOX
                     : is_on_border(viewport, x, y, thickness)                 ? MARK_VIEWPORT
                     : !box_holds(viewport, x, y) || !box_holds(scissor, x, y) ? MARK_OUTSIDE
                                                                               : 0;
    }
    char text[96] = "the scissor test is off";
    if (is_scissored)
        snprintf(text, sizeof text, "the scissor box is %d, %d, %d × %d", scissor.x, scissor.y,
                 scissor.width, scissor.height);
    snprintf(marks->note, sizeof marks->note,
             "the viewport is %d, %d, %d × %d from the bottom left; %s", viewport.x, viewport.y,
             viewport.width, viewport.height, text);
}

static json_t *paint(const struct kind *kind, const struct subject *subject,
                     const struct bytes *words, uint8_t *pixels) {
    json_int_t counts[MAX_SHADES] = {0};
    json_t *legend = json_array();
    for (size_t i = 0; i < ARRAY_COUNT(GLuint, *words); i++) {
        GLuint word = ARRAY_OF(GLuint, *words)[flip(subject, i)];
        const struct shade *shade = kind->shades;
        while (shade->key &&
               !(kind->marking == MARKING_COUNT ? word >= shade->needs : word & shade->needs))
            shade++;
        counts[shade - kind->shades]++;
        for (size_t channel = 0; channel < 4; channel++)
            pixels[4 * i + channel] = (uint8_t)(shade->color >> (24 - 8 * channel));
    }
    for (const struct shade *shade = kind->shades; shade->key; shade++)
        json_array_append_new(legend, json_pack("{s:s,s:s,s:o,s:I}", "key", shade->key, "label",
                                                shade->label, "color",
                                                json_sprintf("#%06x", shade->color >> 8), "pixels",
                                                counts[shade - kind->shades]));
    return legend;
}

static bool make_marks(struct workspace *workspace, const struct kind *kind,
                       const struct frame *frame, uint32_t last, struct marks *marks,
                       struct bytes *words) {
    const struct draw *draws = ARRAY_OF(struct draw, workspace->capture->draws) + frame->first_draw;
    uint32_t call = draws[last].call;
    if (kind->marking == MARKING_DEPTH && read_floats(workspace, call - 1, "depth"))
        marks->depths = &workspace->payload;
    for (uint32_t i = kind->takes_pass ? 0 : last; i <= last && kind->shades != box_shades; i++) {
        activity_note_done(i, last + 1);
        marks_play_call(marks, draws[i].call);
    }
    if (!marks_take(marks, words) || !player_has_context(workspace->player))
        return query_fail(workspace, "this driver cannot make that overlay.");
    if (kind->shades == box_shades)
        mark_boxes(marks, words);
    else if (!kind->takes_pass &&
             !(capture_signature(workspace->capture, call)->info->flags & CALL_RASTERIZES))
        snprintf(marks->note, sizeof marks->note, "a call of %s has no fragments",
                 capture_signature(workspace->capture, call)->info->name);
    else if (player_skips(workspace->player, call) || capture_call(workspace->capture, call)->error)
        snprintf(marks->note, sizeof marks->note, "this draw %s",
                 capture_gl_error(workspace->capture, call) ? "failed with a GL error"
                 : capture_call(workspace->capture, call)->error
                     ? "was discarded by a render condition"
                     : "is switched off");
    return true;
}

/* The last draw that is not after the request's place, or -1 with the error set. */
static int64_t find_draw(struct workspace *workspace) {
    json_t *place = query_locate(workspace), *draw = json_object_get(place, "draw");
    int64_t number = json_is_integer(draw) ? json_integer_value(draw) : -1;
    if (place && number < 0)
        query_fail(workspace, "an overlay is about a draw, and the frame has none up to there.");
    json_decref(place);
    return number;
}

json_t *query_overlay(struct workspace *workspace) {
    const struct kind *kind = find_kind(workspace);
    const struct frame *frame = kind ? query_frame(workspace) : NULL;
    int64_t draw = frame ? find_draw(workspace) : -1;
    if (draw < 0 || !query_player(workspace))
        return NULL;
    uint32_t call = ARRAY_OF(struct draw, workspace->capture->draws)[frame->first_draw + draw].call;
    struct subject subject = {0};
    struct marks marks = {workspace->player, &subject, .marking = kind->marking,
                          .wants_outputs = kind->shades == nan_shades};
    struct bytes words = {0};
    json_t *answer =
        json_pack("{s:I,s:I,s:s,s:s,s:s}", "frame", (json_int_t)frame->number, "draw",
                  (json_int_t)draw, "kind", kind->name, "encoding", "rgba8", "channels", "rgba");
    player_seek(workspace->player, call);
    bool is_made = subject_find(workspace, frame, false, &subject, answer);
    if (is_made && (int64_t)subject.width * subject.height > MAX_PIXELS)
        is_made = query_fail(workspace, "overlays go up to %d pixels, and this image is %dx%d.",
                             MAX_PIXELS, subject.width, subject.height);
    is_made = is_made && make_marks(workspace, kind, frame, (uint32_t)draw, &marks, &words);
    if (is_made && kind->shades == nan_shades &&
        read_floats(workspace, call, field_text(answer, "attachment")))
        mark_stored(&subject, &workspace->payload, &words);
    if (is_made && (is_made = bytes_resize(&workspace->payload, words.size)))
        json_object_update_new(answer,
                               json_pack("{s:o,s:o,s:o}", "legend",
                                         paint(kind, &subject, &words, workspace->payload.data),
                                         "note", describe_text(*marks.note ? marks.note : NULL),
                                         "notices", query_notices(workspace)));
    bytes_finish(&words);
    subject_finish(&subject);
    if (is_made)
        return answer;
    json_decref(answer);
    return NULL;
}
