/* One variable over the whole draw. */
#include "replay/analysis/probe/probe.h"
#include <stdlib.h>

/* 64 MiB, well within the 128 that every driver gives a storage block. */
#define MAX_RECORDS ((size_t)1 << 20)
#define MAX_PIXELS (1 << 25) /* 8K */

struct painting {
    int width, height;
    union texel *pixels;
    bool *has_value;
    const struct record **tops; /* for the band in hand */
    uint32_t type, most_runs;
    int64_t covered, reached;
    bool has_overlaps, has_strays;
};

static void paint(struct painting *painting, const struct record *record) {
    union texel *pixel =
        &painting->pixels[(size_t)(painting->height - 1 - record->y) * (size_t)painting->width +
                          record->x];
    painting->covered++;
    painting->most_runs = record->runs > painting->most_runs ? record->runs : painting->most_runs;
    if (!record->slot_count)
        return;
    painting->reached++;
    painting->type = record->type;
    *pixel = record->slots[0];
    painting->has_value[pixel - painting->pixels] = true;
}

static void paint_band(const struct probe *probe, struct painting *painting, struct box band) {
    size_t count = (size_t)band.width * (size_t)band.height;
    memset(painting->tops, 0, count * sizeof *painting->tops);
    for (size_t i = 0; i < recording_tally(&probe->recording)->records; i++) {
        const struct record *record = recording_at(&probe->recording, i), **top;
        /* A shader that writes out of bounds, or ends unseen, can leave anything in a record. */
        if (!box_holds(band, record->x, record->y)) {
            painting->has_strays = true;
            continue;
        }
        top = &painting->tops[(record->y - band.y) * band.width + record->x];
        painting->has_overlaps |= *top != NULL;
        if (!*top ||
            record_hides(&probe->action.rules, record, *top, record_compare(record, *top) > 0))
            *top = record;
    }
    for (size_t i = 0; i < count; i++) {
        if (painting->tops[i])
            paint(painting, painting->tops[i]);
    }
}

/* Every fragment gets a record, so the draw is run for as many rows at a time as have room. */
static bool paint_bands(struct probe *probe, struct painting *painting, int rows) {
    for (int y = 0; y < painting->height;) {
        struct box band = {0, y, painting->width,
                           rows < painting->height - y ? rows : painting->height - y};
        probe->recording.box = band;
        if (!probe_run(probe))
            return false;
        if (recording_tally(&probe->recording)->records <= probe->recording.room) {
            paint_band(probe, painting, band);
            y += band.height;
        } else if (probe->recording.room < MAX_RECORDS) {
            probe->recording.room = MAX_RECORDS;
        } else if (!(rows = band.height / 2)) {
            return query_fail(probe->workspace, "the draw has over a million fragments in one row "
                                                "of pixels. Probe single pixels instead.");
        }
    }
    return true;
}

/* The first pixel of each stretch that has values, and its length. */
static json_t *describe_spans(const struct painting *painting) {
    json_t *spans = json_array();
    size_t count = (size_t)painting->width * (size_t)painting->height;
    for (size_t start = 0, end; start < count; start = end + 1) {
        end = start;
        while (end < count && painting->has_value[end])
            end++;
        if (end > start) {
            json_array_append_new(spans, json_integer((json_int_t)start));
            json_array_append_new(spans, json_integer((json_int_t)(end - start)));
        }
    }
    return spans;
}

static void describe_painting(json_t *answer, const struct painting *painting) {
    static const char *const channels[] = {"r", "r", "rg", "rgb", "rgba"};
    struct type type = {(uint8_t)(painting->type / 8), painting->type % 8, .columns = 1};
    struct bytes name = {0};
    if (type.base >= TYPE_BOOL && type.base <= TYPE_FLOAT && type.rows <= 4)
        type_spell(&name, type);
    else
        type = type_named("float");
    json_object_update_new(
        answer,
        json_pack("{s:i,s:i,s:s,s:s,s:s?,s:I,s:I,s:I}", "width", painting->width, "height",
                  painting->height, "encoding",
                  type.base == TYPE_FLOAT ? "float32"
                  : type.base == TYPE_INT ? "int32"
                                          : "uint32",
                  "channels", channels[type.rows], "type", name.size ? text_of(&name) : NULL,
                  "covered_pixels", (json_int_t)painting->covered, "reached_pixels",
                  (json_int_t)painting->reached, "runs", (json_int_t)painting->most_runs));
    json_object_set_new(answer, "spans", describe_spans(painting));
    bytes_finish(&name);
}

bool probe_image(struct probe *probe) {
    int width = probe->width, height = probe->height;
    size_t count = (size_t)width * (size_t)height;
    if (!count || count > MAX_PIXELS)
        return query_fail(probe->workspace,
                          "jgfx makes no image of a %dx%d target. Probe single "
                          "pixels instead.",
                          width, height);
    int rows = count <= MAX_RECORDS ? height : (int)(MAX_RECORDS / (size_t)width);
    struct painting painting = {
        width, height, bytes_resize(&probe->workspace->payload, count * sizeof(union texel)),
        calloc(count, sizeof(bool)),
        .tops = malloc((size_t)width * (size_t)rows * sizeof *painting.tops)};
    bool is_done = painting.pixels && painting.has_value && painting.tops;
    probe->recording.lifted = RULES_FROM(RULE_ALPHA_TO_COVERAGE);
    probe->recording.slot_room = 1;
    probe->recording.room = 2 * count < MAX_RECORDS ? 2 * count : MAX_RECORDS;
    if (is_done)
        memset(painting.pixels, 0, count * sizeof(union texel));
    is_done = is_done && paint_bands(probe, &painting, rows);
    if (is_done)
        describe_painting(probe->answer, &painting);
    if (painting.has_overlaps && probe->action.traits.fetches)
        self_check_add(&probe->check, CHECK_FAILED,
                       "the shader fetches from the framebuffer, and where its fragments overlap, "
                       "the image shows them as if the earlier ones had written nothing");
    if (painting.has_strays)
        self_check_add(&probe->check, CHECK_FAILED,
                       "some fragments left no record that can be read");
    self_check_add(&probe->check, CHECK_UNCHECKED, "only the probe of one pixel is checked");
    free(painting.tops);
    free(painting.has_value);
    return is_done;
}
