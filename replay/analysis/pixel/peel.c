/* Takes a draw's fragments off the pixel one by one, where no shader can be made to report them.
 * The stencil of a canvas counts them as they come, and lets only the chosen one be written. */
#include "replay/analysis/pixel/event.h"
#include "replay/redraw/canvas.h"
#include <math.h>

/* A back face inverts the count, which must then stay above every count of front faces. */
#define MAX_LAYERS 127
/* As a record's mask has. */
#define MAX_SAMPLES 32
/* Between the depths that a fragment has on two framebuffers, and at two places in its pixel. */
#define SAME_DEPTH 1e-5f
#define NEAR_DEPTH 1e-2f

struct layer {
    union texel color;
    float depth;
    GLuint stencil;
};

static void read_layer(const struct canvas *canvas, struct box pixel, struct layer *layer) {
    struct bindings bindings;
    bindings_enter(&bindings);
    gl.BindFramebuffer(GL_READ_FRAMEBUFFER, canvas->framebuffer);
    gl.ReadPixels(pixel.x, pixel.y, 1, 1, GL_RGBA, GL_FLOAT, layer->color.f);
    gl.ReadPixels(pixel.x, pixel.y, 1, 1, GL_DEPTH_COMPONENT, GL_FLOAT, &layer->depth);
    gl.ReadPixels(pixel.x, pixel.y, 1, 1, GL_STENCIL_INDEX, GL_UNSIGNED_INT, &layer->stencil);
    bindings_leave(&bindings);
}

/* Fixed stages may clamp between their steps only where the target is not of floats. */
static struct setting clamping_as_on_target(const struct event *event) {
    GLint clamps = gl_integer(GL_CLAMP_FRAGMENT_COLOR);
    GLenum type = event->view.planes[PLANE_COLOR].type;
    if (clamps == GL_FIXED_ONLY)
        clamps = type != GL_FLOAT && type != GL_HALF_FLOAT;
    return (struct setting){CALL_glClampColor, {GL_CLAMP_FRAGMENT_COLOR, clamps}};
}

static bool draw_layer(const struct event *event, const struct action *action, struct redraw how,
                       GLint number) {
    struct redraw clear = how;
    const struct setting settings[] = {
        {CALL_glStencilFuncSeparate, {GL_FRONT_AND_BACK, GL_EQUAL, number, 0xff}},
        {CALL_glStencilOpSeparate, {GL_FRONT, GL_INCR, GL_INCR, GL_INCR}},
        {CALL_glStencilOpSeparate, {GL_BACK, GL_INCR, GL_INCR, GL_INVERT}},
        {CALL_glEnable, {GL_DEPTH_TEST}},
        {CALL_glDepthFunc, {GL_ALWAYS}},
        {CALL_glDepthMask, {GL_TRUE}},
        clamping_as_on_target(event)};
    memcpy(how.settings, settings, sizeof settings);
    how.setting_count = COUNT_OF(settings) - (action->fragment_stage == STAGE_SHADER);
    clear.call = &(struct call){&call_table[CALL_glClearBufferiv],
                                .args = {{GL_STENCIL}, {0}, {.p = &(GLint){0}}}};
    return redraw(action, &clear) && redraw(action, &how);
}

static bool take_layers(const struct event *event, const struct action *action,
                        struct bytes *layers, struct error *error) {
    const struct image *target = &event->view.planes[event->subject->plane];
    struct canvas canvas;
    if (event->view.is_layered || action->traits.fetches ||
        (event->before.has[PLANE_COLOR] && event->before.color_class != TEXEL_FLOAT))
        return error_set(error, "for this kind of target, that takes a shader with its source");
    canvas_init(&canvas, target->width, target->height);
    canvas_imitate_target(&canvas);
    canvas_add_colors(&canvas, event->view.draw_buffer < 0 ? 0 : event->view.draw_buffer);
    struct redraw how = {RULES_FROM(RULE_RASTERIZER_DISCARD), &event->recording.box,
                         .framebuffer = canvas.framebuffer, .marks = {0xff, 0xff}};
    int64_t count = redraw_count(action, how, GL_SAMPLES_PASSED);
    bool is_taken = count >= 0 && count <= MAX_LAYERS;
    for (GLint i = 0; is_taken && i < count; i++) {
        struct layer *layer = bytes_extend(layers, sizeof *layer);
        if ((is_taken = layer && draw_layer(event, action, how, i)))
            read_layer(&canvas, event->recording.box, layer);
    }
    canvas_finish(&canvas);
    if (count > MAX_LAYERS)
        return error_set(error, "there are %lld, and without a fragment shader the limit is %d",
                         (long long)count, MAX_LAYERS);
    return is_taken ||
           error_set(error, "the driver will not draw them into an image of jgfx's own");
}

static void note_outputs(struct event *event) {
    event->recording.variant.output_type = VALUE_FLOAT;
    event->recording.variant.output_components = 4;
}

static float distance_between(const struct record *fragment, const struct layer *layer) {
    return fabsf(fminf(fmaxf(fragment->depth, 0), 1) - layer->depth);
}

static void give_color(struct record *fragment, const struct layer *layer) {
    fragment->output = layer->color;
    fragment->flags &= (uint8_t)~RECORD_LACKS_OUTPUT;
}

/* Where the fragment stands that has this layer's depth and no colour yet, or `count`. */
static size_t find_fragment(struct record *const *fragments, size_t count,
                            const struct layer *layer) {
    size_t best = count;
    float least = NEAR_DEPTH;
    for (size_t i = 0; i < count && least > SAME_DEPTH; i++) {
        if (fragments[i]->flags & RECORD_LACKS_OUTPUT &&
            distance_between(fragments[i], layer) < least) {
            least = distance_between(fragments[i], layer);
            best = i;
        }
    }
    return best;
}

static void share_out(struct event *event, const struct bytes *layers) {
    struct record **fragments = ARRAY_OF(struct record *, event->fragments);
    size_t count = ARRAY_COUNT(struct record *, event->fragments), placed = 0;
    EACH_OF (const struct layer, layer, *layers) {
        size_t at = find_fragment(fragments, count, layer);
        if (at == count)
            continue;
        struct record *fragment = fragments[at];
        give_color(fragment, layer);
        /* The layers have GL's order, also where a driver numbers a long block's parts anew. */
        if (ARRAY_COUNT(struct layer, *layers) == count) {
            memmove(fragments + placed + 1, fragments + placed,
                    (at - placed) * sizeof(struct record *));
            fragments[placed++] = fragment;
        }
    }
}

/* Moves the picture so that a sample lies on the pixel's centre. A line is widened, since with one
 * sample it is thinner along a diagonal. */
static void take_layers_at(const struct event *event, const struct action *action, GLuint sample,
                           struct bytes *layers) {
    float viewport[4], position[2], width;
    gl.GetFloati_v(GL_VIEWPORT, 0, viewport);
    gl.GetFloatv(GL_LINE_WIDTH, &width);
    gl.GetMultisamplefv(GL_SAMPLE_POSITION, sample, position);
    gl.ViewportIndexedf(0, viewport[0] + 0.5f - position[0], viewport[1] + 0.5f - position[1],
                        viewport[2], viewport[3]);
    gl.LineWidth(ceilf(width * 1.5f));
    if (!take_layers(event, action, layers, NULL))
        bytes_resize(layers, 0);
    gl.LineWidth(width);
    gl.ViewportIndexedfv(0, viewport);
}

static void find_color_at_sample(const struct event *event, const struct action *action,
                                 struct record *fragment, struct bytes layers[MAX_SAMPLES]) {
    GLuint sample = (GLuint)__builtin_ctz(fragment->samples);
    float least = NEAR_DEPTH;
    if (!layers[sample].size)
        take_layers_at(event, action, sample, &layers[sample]);
    EACH_OF (const struct layer, layer, layers[sample]) {
        if (distance_between(fragment, layer) < least) {
            least = distance_between(fragment, layer);
            give_color(fragment, layer);
        }
    }
}

bool peel_colors(struct event *event, const struct action *action, struct error *error) {
    struct bytes layers = {0}, by_sample[MAX_SAMPLES] = {0};
    bool is_taken = !event->fragments.size || take_layers(event, action, &layers, error);
    EACH_OF (struct record *, fragment, event->fragments)
        (*fragment)->flags |= RECORD_LACKS_OUTPUT;
    if (is_taken)
        share_out(event, &layers);
    /* GL shades at the centre, so the colour at a sample is near enough only for a resolved pixel.
     */
    EACH_OF (struct record *, fragment, event->fragments) {
        if (is_taken && event->recording.samples == ~0u && (*fragment)->samples &&
            (*fragment)->flags & RECORD_LACKS_OUTPUT)
            find_color_at_sample(event, action, *fragment, by_sample);
    }
    note_outputs(event);
    bytes_finish(&layers);
    for (int i = 0; i < MAX_SAMPLES; i++)
        bytes_finish(&by_sample[i]);
    return is_taken;
}

/* A canvas has one sample, and need not break ties at edges as a window does. */
static bool target_has_as_many(const struct event *event, const struct action *action,
                               size_t count) {
    uint32_t samples = event->recording.samples;
    struct redraw how = redraw_under(&action->rules, 0, samples);
    how.box = &event->recording.box;
    return redraw_count(action, how, GL_SAMPLES_PASSED) ==
           (int64_t)count * (samples == ~0u ? gl_integer(GL_SAMPLES) : 1);
}

bool peel_fragments(struct event *event, const struct action *action, struct error *error) {
    struct recording *recording = &event->recording;
    struct bytes layers = {0};
    bool is_taken = take_layers(event, action, &layers, error);
    size_t count = ARRAY_COUNT(struct layer, layers),
           size = sizeof(struct tally) + count * (sizeof(struct record) + sizeof(union texel));
    if (is_taken && !target_has_as_many(event, action, count))
        is_taken = error_set(error, "the pixel lies on an edge, and no shader can report them");
    if (is_taken && (is_taken = bytes_resize(&recording->results, size))) {
        memset(recording->results.data, 0, size);
        ARRAY_OF(struct tally, recording->results)->records = (uint32_t)count;
        for (size_t i = 0; i < count; i++) {
            const struct layer *layer = &ARRAY_OF(struct layer, layers)[i];
            *recording_at(recording, i) = (struct record){
                (uint16_t)event->spot.x,
                (uint16_t)event->spot.y,
                layer->depth,
                .instance = -1,
                .primitive = -1,
                .flags = RECORD_KEEPS_SAMPLE | (layer->stencil <= MAX_LAYERS ? RECORD_FRONT : 0),
                .layer = -1,
                .samples = ~0u,
                .output = layer->color};
        }
        recording->variant = (struct variant){0};
        recording_sort(recording, &event->fragments);
        note_outputs(event);
    }
    bytes_finish(&layers);
    return is_taken;
}
