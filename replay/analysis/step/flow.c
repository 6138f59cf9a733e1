#include "replay/analysis/step/flow.h"
#include "core/base/hash.h"

struct open_loop {
    uint32_t loop; /* 1 + its index in the plan */
    size_t index;  /* in the log */
    int64_t turn, turns;
    bool is_in_body;
};

static const char *const kind_names[] = {"statement", "enter", "leave",   "condition", "next",
                                         "return",    "jump",  "discard", "barrier"};

static json_t *list_of(const struct decoder *decoder, const char *name) {
    return json_object_get(decoder->decoded->log, name);
}

static size_t depth_of(const struct decoder *decoder) {
    return ARRAY_COUNT(struct frame_state, decoder->frames) - 1;
}

/* NULL unless more than `base` are open. */
static struct open_loop *innermost_loop(const struct decoder *decoder, size_t base) {
    size_t count = ARRAY_COUNT(struct open_loop, decoder->open_loops);
    return count > base ? &ARRAY_OF(struct open_loop, decoder->open_loops)[count - 1] : NULL;
}

static uint64_t mix(uint64_t hash, uint64_t number) {
    return hash_bytes(&number, sizeof number, hash);
}

static void close_loop(struct decoder *decoder) {
    const struct open_loop *open = innermost_loop(decoder, 0);
    json_object_update_new(json_array_get(list_of(decoder, "loops"), open->index),
                           json_pack("{s:I,s:I}", "turns", (json_int_t)open->turns, "last_step",
                                     (json_int_t)json_array_size(list_of(decoder, "steps")) - 1));
    decoder->open_loops.size -= sizeof *open;
}

static bool is_do(const struct loop *loop) {
    return token_is(loop->statement->span.first, "do");
}

static void open_loops(struct decoder *decoder, uint32_t number) {
    const struct open_loop *own = innermost_loop(decoder, decoder_frame(decoder)->loop_base);
    if (!number || (own && own->loop == number))
        return;
    const struct loop *loop = plan_loop(decoder->plan, number);
    struct span span = loop->statement->span;
    open_loops(decoder, loop->parent);
    const struct open_loop *outer = innermost_loop(decoder, 0);
    struct open_loop open = {number, json_array_size(list_of(decoder, "loops")),
                             .turns = is_do(loop)};
    json_array_append_new(
        list_of(decoder, "loops"),
        json_pack("{s:I,s:I,s:I,s:o}", "line",
                  span.first->line + (json_int_t)loop->unit->line_shift, "last_line",
                  span.last->line + (json_int_t)loop->unit->line_shift, "first_step",
                  (json_int_t)json_array_size(list_of(decoder, "steps")), "parent",
                  outer ? json_integer((json_int_t)outer->index) : json_null()));
    bytes_append(&decoder->open_loops, &open, sizeof open);
}

static bool is_within(const struct plan *plan, uint32_t inner, uint32_t outer) {
    while (inner && inner != outer)
        inner = plan_loop(plan, inner)->parent;
    return inner;
}

/* The innermost loop, if the point is a part of its head. */
static struct open_loop *loop_headed(const struct decoder *decoder, const struct point *point) {
    return point->statement->kind == STATEMENT_LOOP ? innermost_loop(decoder, 0) : NULL;
}

/* A turn begins with the part of the head that leads to it, so that it has its own counter. */
static void follow_loops(struct decoder *decoder, const struct point *point) {
    struct open_loop *open;
    while ((open = innermost_loop(decoder, decoder_frame(decoder)->loop_base)) &&
           !is_within(decoder->plan, point->loop, open->loop))
        close_loop(decoder);
    open_loops(decoder, point->loop);
    if ((open = loop_headed(decoder, point)) && open->is_in_body) {
        open->turn++;
        open->is_in_body = false;
    }
}

void flow_decide(struct decoder *decoder, bool is_true) {
    struct frame_state *frame = decoder_frame(decoder);
    struct open_loop *open = loop_headed(decoder, plan_point(decoder->plan, frame->point));
    frame->is_done = true;
    if (!open || !is_true)
        return;
    open->turns++;
    open->is_in_body = !is_do(plan_loop(decoder->plan, open->loop));
    open->turn += !open->is_in_body;
}

static void add_step(struct decoder *decoder, const char *kind) {
    struct frame_state *frame = decoder_frame(decoder);
    const struct point *point = plan_point(decoder->plan, frame->point);
    const struct open_loop *open = innermost_loop(decoder, 0);
    const struct token *shown =
        point->kind == POINT_ENTER ? point->statement->function->name : point->token;
    decoder->step = json_pack(
        "{s:I,s:s,s:o,s:I,s:I,s:[]}", "line", shown->line + (json_int_t)point->unit->line_shift,
        "kind", kind, "function", slots_describe_name(point->statement->function->name->text),
        "depth", (json_int_t)depth_of(decoder), "point",
        (json_int_t)point->unit->first_order + (point->token - point->unit->source->code),
        "writes");
    if (open) {
        json_object_set_new(decoder->step, "loop", json_integer((json_int_t)open->index));
        json_object_set_new(decoder->step, "turn", json_integer(open->turn));
    }
    if (json_array_append_new(list_of(decoder, "steps"), decoder->step) != 0)
        decoder->step = NULL;
    bytes_append(&decoder->decoded->moments, &frame->step_moment, sizeof frame->step_moment);
}

static bool push_frame(struct decoder *decoder, struct frame_state frame) {
    frame.leaves = json_object();
    frame.changed = json_object();
    frame.loop_base = ARRAY_COUNT(struct open_loop, decoder->open_loops);
    bytes_append(&decoder->frames, &frame, sizeof frame);
    return !decoder->frames.failed;
}

static void pop_frame(struct decoder *decoder, struct frame_state *frame) {
    *frame = *decoder_frame(decoder);
    while (innermost_loop(decoder, frame->loop_base))
        close_loop(decoder);
    decoder->frames.size -= sizeof *frame;
}

static void frame_finish(struct frame_state *frame) {
    json_decref(frame->leaves);
    json_decref(frame->changed);
    bytes_finish(&frame->calls);
}

bool flow_begin(struct decoder *decoder) {
    return push_frame(decoder, (struct frame_state){0});
}

static bool enter(struct decoder *decoder, const struct symbol *function) {
    struct frame_state *caller = decoder_frame(decoder);
    struct frame_state frame = {function, .moment = caller->step_moment};
    if (!caller->function) {
        caller->function = function;
        return true;
    }
    if (caller->calls.size && function_needs_arguments(function)) {
        caller->calls.size -= sizeof frame.call;
        memcpy((void *)&frame.call, caller->calls.data + caller->calls.size, sizeof frame.call);
    }
    return push_frame(decoder, frame);
}

bool flow_is_new_step(const struct decoder *decoder, const struct site *site) {
    const struct frame_state *frame = decoder_frame(decoder);
    return site->point &&
           (site->kind == SITE_MARK || site->point != frame->point || frame->is_done);
}

bool flow_begin_step(struct decoder *decoder, uint32_t number) {
    const struct point *point = plan_point(decoder->plan, number);
    if (point->kind == POINT_ENTER && !enter(decoder, point->statement->function))
        return false;
    struct frame_state *frame = decoder_frame(decoder);
    follow_loops(decoder, point);
    frame->point = number;
    frame->is_done = false;
    frame->calls.size = 0;
    frame->step_moment = mix(frame->moment, number);
    for (size_t i = frame->loop_base; i < ARRAY_COUNT(struct open_loop, decoder->open_loops); i++)
        frame->step_moment = mix(frame->step_moment,
                                 (uint64_t)ARRAY_OF(struct open_loop, decoder->open_loops)[i].turn);
    add_step(decoder, kind_names[point->kind]);
    return decoder->step && !decoder->open_loops.failed;
}

void flow_return(struct decoder *decoder) {
    struct frame_state returned;
    if (!depth_of(decoder))
        return;
    pop_frame(decoder, &returned);
    decoder_frame(decoder)->step_moment = mix(decoder_frame(decoder)->step_moment, 0);
    add_step(decoder, "resume");
    values_copy_out(decoder, &returned);
    frame_finish(&returned);
}

void flow_finish(struct decoder *decoder) {
    for (struct frame_state frame; decoder->frames.size; frame_finish(&frame))
        pop_frame(decoder, &frame);
    bytes_finish(&decoder->frames);
    bytes_finish(&decoder->open_loops);
}
