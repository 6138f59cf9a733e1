/* "tree": a frame's debug groups, render passes and draws, as rows of numbers.
 *
 * The payload has "rows" rows of "row_bytes" each, which a later version may lengthen. A row begins
 * with 14 little-endian int32, -1 where one does not apply: kind (0 draw, 1 group, 2 pass), depth,
 * draw, last draw, call, pass, vertices, instances, and then indices into "texts": name, label,
 * program, texture, target, error. A group that is exactly one pass has one row for both. With
 * "plain" there are no passes, programs or labels. */
#include "replay/analysis/usage/tree.h"
#include "replay/player/activity.h"
#include "replay/query/describe.h"
#include "replay/analysis/usage/search.h"
#include "replay/analysis/usage/usage.h"
#include <string.h>

#define MAX_DEPTH 260
#define NO_PASS UINT32_MAX

/* A group, a pass, or both where they hold the same draws. */
struct heading {
    uint32_t group, pass;
};

struct builder {
    struct workspace *workspace;
    const struct frame *frame;
    const struct usage *usage; /* may be NULL */
    json_t *texts, *indices;
    struct decoded_call decoded;
    struct heading open[MAX_DEPTH];
    size_t open_rows[MAX_DEPTH];
    int depth;
    /* The latest pass, and the innermost group that holds all of it. */
    uint32_t pass, holder;
    bool fills_holder;
};

static const struct tree_row blank = {0, 0, 0, 0, 0, -1, -1, -1, -1, -1, -1, -1, -1, -1};

static int32_t intern(struct builder *builder, const char *text) {
    const json_t *known = text ? json_object_get(builder->indices, text) : NULL;
    if (!text || known)
        return text ? (int32_t)json_integer_value(known) : -1;
    int32_t index = (int32_t)json_array_size(builder->texts);
    json_array_append_new(builder->texts, describe_text(text));
    json_object_set_new_nocheck(builder->indices, text, json_integer(index));
    return index;
}

static int32_t intern_resource(struct builder *builder, uint32_t index) {
    char name[48];
    if (index == NO_RESOURCE)
        return -1;
    const struct resource *resource = usage_resource(builder->usage, index);
    const char *label = usage_label(builder->usage, index);
    snprintf(name, sizeof name, "%s %u", object_kind_name(resource->kind), resource->name);
    return intern(builder, label ? label : name);
}

static const struct debug_group *group_at(const struct builder *builder, uint32_t index) {
    return &ARRAY_OF(struct debug_group, builder->workspace->capture->groups)[index];
}

static const struct draw *draw_at(const struct builder *builder, uint32_t index) {
    return &ARRAY_OF(struct draw, builder->workspace->capture->draws)[index];
}

/* A group comes after its parent. */
static uint32_t common_group(const struct builder *builder, uint32_t a, uint32_t b) {
    while (a != b) {
        if (a > b)
            a = group_at(builder, a)->parent;
        else
            b = group_at(builder, b)->parent;
    }
    return a;
}

static bool holder_has(const struct builder *builder, uint32_t draw) {
    return draw - builder->frame->first_draw < builder->frame->draw_count &&
           common_group(builder, builder->holder, draw_at(builder, draw)->group) == builder->holder;
}

static void enter_pass(struct builder *builder, uint32_t index) {
    const struct pass *pass = usage_pass(builder->usage, index);
    builder->pass = index;
    builder->holder = draw_at(builder, pass->first_draw)->group;
    for (uint32_t draw = pass->first_draw; draw <= pass->last_draw; draw++)
        builder->holder = common_group(builder, builder->holder, draw_at(builder, draw)->group);
    builder->fills_holder = builder->holder && !holder_has(builder, pass->first_draw - 1) &&
                            !holder_has(builder, pass->last_draw + 1);
}

/* Innermost first. Returns how many. */
static int list_headings(const struct builder *builder, uint32_t group, struct heading *headings) {
    for (int count = 0;; group = group_at(builder, group)->parent) {
        bool holds_pass = builder->usage && group == builder->holder;
        if (holds_pass)
            headings[count++] = (struct heading){builder->fills_holder ? group : 0, builder->pass};
        if (!group)
            return count;
        if (!holds_pass || !builder->fills_holder)
            headings[count++] = (struct heading){group, NO_PASS};
    }
}

static void open_heading(struct builder *builder, struct heading heading, struct tree_row row) {
    struct bytes *rows = &builder->workspace->payload;
    row.kind = heading.group ? TREE_GROUP : TREE_PASS;
    row.depth = builder->depth;
    row.name = intern(builder, group_at(builder, heading.group)->name);
    if (builder->usage && heading.pass != NO_PASS) {
        const struct pass *pass = usage_pass(builder->usage, heading.pass);
        const json_t *target = json_array_get(builder->usage->targets, pass->target);
        row.pass = (int32_t)pass->number;
        row.target = intern(builder, field_text(target, "text"));
    }
    builder->open[builder->depth] = heading;
    builder->open_rows[builder->depth++] = ARRAY_COUNT(struct tree_row, *rows);
    bytes_append(rows, &row, sizeof row);
}

static void add_details(struct builder *builder, uint32_t index, struct tree_row *row) {
    const struct usage *usage = builder->usage;
    const struct draw_usage *draw = usage_draw(usage, index);
    const struct resource_use *end, *use = usage_uses_of(usage, (uint32_t)row->call, &end);
    while (use < end && ((use->role != USE_SAMPLED && use->role != USE_COPY_SOURCE) ||
                         usage_resource(usage, use->resource)->kind == OBJECT_BUFFER))
        use++;
    row->pass = (int32_t)usage_pass(usage, draw->pass)->number;
    row->vertices = draw->vertices;
    row->instances = draw->instances;
    row->label = intern(builder, json_string_value(draw->label));
    row->program = intern_resource(builder, draw->program);
    row->texture = intern_resource(builder, use < end ? use->resource : NO_RESOURCE);
}

/* A list's blocks are many, and their primitives are what tells them apart. */
static int32_t intern_name(struct builder *builder, uint32_t call) {
    struct capture *capture = builder->workspace->capture;
    const struct signature *signature = capture_signature(capture, call);
    const struct call *block = &builder->decoded.call;
    char text[64];
    const char *mode = signature->info == &call_table[CALL_glBeginEnd] &&
                               capture_decode(capture, call, 0, &builder->decoded)
                           ? enum_name(block->info->args[0].group, (GLenum)block->args[0].u)
                           : NULL;
    if (mode)
        snprintf(text, sizeof text, "glBegin(%s)", mode);
    return intern(builder, mode ? text : signature->name);
}

static void add_draw(struct builder *builder, uint32_t index) {
    struct capture *capture = builder->workspace->capture;
    struct bytes *rows = &builder->workspace->payload;
    uint32_t call = draw_at(builder, index)->call;
    struct heading headings[MAX_DEPTH];
    struct tree_row row = blank;
    row.draw = row.last_draw = (int32_t)(index - builder->frame->first_draw);
    row.call = (int32_t)call;
    if (builder->usage && usage_draw(builder->usage, index)->pass != builder->pass)
        enter_pass(builder, usage_draw(builder->usage, index)->pass);
    int count = list_headings(builder, draw_at(builder, index)->group, headings), shared = 0;
    while (shared < count && shared < builder->depth &&
           memcmp(&builder->open[shared], &headings[count - 1 - shared], sizeof *headings) == 0)
        shared++;
    for (builder->depth = shared; builder->depth < count;)
        open_heading(builder, headings[count - 1 - builder->depth], row);
    for (int i = 0; i < count && !rows->failed; i++)
        ARRAY_OF(struct tree_row, *rows)[builder->open_rows[i]].last_draw = row.draw;
    row.depth = count;
    row.name = intern_name(builder, call);
    if (capture_gl_error(capture, call)) {
        json_t *error = describe_enum(capture_call(capture, call)->error);
        row.error = intern(builder, json_string_value(error));
        json_decref(error);
    }
    if (builder->usage)
        add_details(builder, index, &row);
    else if (capture_decode(capture, call, 0, &builder->decoded))
        draw_amounts(&builder->decoded.call, &row.vertices, &row.instances);
    bytes_append(rows, &row, sizeof row);
}

json_t *query_tree(struct workspace *workspace) {
    struct builder builder = {workspace, query_frame(workspace), .pass = NO_PASS};
    const struct frame *frame = builder.frame;
    bool is_plain = query_is_true(workspace, "plain");
    json_int_t matches = 0;
    if (!frame || !search_begin(workspace) ||
        (!is_plain && !(builder.usage = usage_get(workspace))))
        return NULL;
    builder.texts = json_array();
    builder.indices = json_object();
    for (uint32_t draw = 0; draw < frame->draw_count; draw++) {
        activity_note_done(draw, frame->draw_count);
        if (!search_matches(workspace, draw_at(&builder, frame->first_draw + draw)->call))
            continue;
        add_draw(&builder, frame->first_draw + draw);
        matches++;
    }
    json_decref(builder.indices);
    decoded_call_finish(&builder.decoded);
    if (workspace->payload.failed) {
        json_decref(builder.texts);
        return NULL;
    }
    return json_pack("{s:I,s:I,s:I,s:i,s:o}", "frame", (json_int_t)frame->number, "draws", matches,
                     "rows", (json_int_t)ARRAY_COUNT(struct tree_row, workspace->payload),
                     "row_bytes", (int)sizeof(struct tree_row), "texts", builder.texts);
}
