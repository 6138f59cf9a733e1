#include "replay/redraw/footprint.h"
#include "core/gl/draw_input.h"
#include "replay/redraw/fixed_stages.h"
#include "replay/redraw/instrument.h"
#include "replay/redraw/relay.h"
#include <math.h>

/* For snapping to the rasterizer's grid, smoothing, and QUIRK_SCISSOR_LEAKS_SAMPLES. */
#define SLACK 2
/* One more box costs about as much as reading this many pixels. */
#define JOINED_WASTE 4096
/* And recording a vertex as much as this many. */
#define PIXELS_PER_VERTEX 16
#define MAX_VERTICES (1 << 20)
/* For a draw that does not tell how many it makes. */
#define GUESSED_VERTICES (1 << 14)

static struct box box_around(struct box a, struct box b) {
    GLint x = a.x < b.x ? a.x : b.x, y = a.y < b.y ? a.y : b.y,
          right = a.x + a.width > b.x + b.width ? a.x + a.width : b.x + b.width,
          top = a.y + a.height > b.y + b.height ? a.y + a.height : b.y + b.height;
    return (struct box){x, y, right - x, top - y};
}

/* The box that a new one has to be joined with, or is best joined with; or -1. */
static int find_partner(const struct footprint *footprint, struct box box) {
    int64_t least = footprint->count == FOOTPRINT_BOXES ? INT64_MAX : JOINED_WASTE;
    int partner = -1;
    for (int i = 0; i < footprint->count; i++) {
        struct box other = footprint->boxes[i];
        int64_t waste = box_area(box_around(box, other)) - box_area(box) - box_area(other);
        if (box_area(box_intersect(box, other)))
            return i;
        if (waste < least)
            least = waste, partner = i;
    }
    return partner;
}

void footprint_add(struct footprint *footprint, struct box box) {
    box = box_intersect(box, FOOTPRINT_LIMIT);
    if (!box_area(box))
        return;
    for (int partner; (partner = find_partner(footprint, box)) >= 0;) {
        box = box_around(box, footprint->boxes[partner]);
        if (box_area(box) == box_area(footprint->boxes[partner]))
            return;
        footprint->boxes[partner] = footprint->boxes[--footprint->count];
    }
    footprint->boxes[footprint->count++] = box;
}

/* Window coordinates, which may be far outside. */
struct outline {
    double low[2], high[2];
};

static struct box box_of_outline(struct outline outline, double margin) {
    GLint low[2], high[2];
    for (int i = 0; i < 2; i++) {
        low[i] = (GLint)fmin(fmax(outline.low[i] - margin - SLACK, 0), FOOTPRINT_LIMIT.width);
        high[i] = (GLint)fmin(fmax(outline.high[i] + margin + SLACK + 1, 0), FOOTPRINT_LIMIT.width);
    }
    return (struct box){low[0], low[1], high[0] - low[0], high[1] - low[1]};
}

static struct box widen(struct box box, double margin) {
    return box_of_outline(
        (struct outline){{box.x, box.y}, {(double)box.x + box.width, (double)box.y + box.height}},
        margin);
}

static float state_float(GLenum name, int index) {
    GLfloat values[4] = {0};
    gl.GetFloatv(name, values);
    return values[index];
}

static bool has_polygon_mode(const struct action *action, GLenum mode) {
    return action->rules.polygon_modes[0] == mode || action->rules.polygon_modes[1] == mode;
}

static bool has_shaded_point_size(const struct action *action) {
    return action->rules.profile == PROFILE_ES || gl.IsEnabled(GL_PROGRAM_POINT_SIZE);
}

static float largest_point(const struct action *action) {
    bool fades = profile_has_fixed_function(action->rules.profile) &&
                 (state_float(GL_POINT_DISTANCE_ATTENUATION, 0) != 1 ||
                  state_float(GL_POINT_DISTANCE_ATTENUATION, 1) != 0 ||
                  state_float(GL_POINT_DISTANCE_ATTENUATION, 2) != 0 ||
                  state_float(GL_POINT_SIZE_MIN, 0) > 1);
    float size =
        fades || has_shaded_point_size(action)
            ? fmaxf(state_float(GL_ALIASED_POINT_SIZE_RANGE, 1),
                    state_float(GL_POINT_SIZE_RANGE, 1))
            : fmaxf(state_float(GL_POINT_SIZE, 0), state_float(GL_POINT_FADE_THRESHOLD_SIZE, 0));
    gl_take_error();
    return size;
}

/* How far its fragments can lie from its vertices' outline, even past the viewport. */
static double reach(const struct action *action, GLenum primitive) {
    bool is_polygon = primitive == GL_TRIANGLES,
         has_points = primitive == GL_POINTS || (is_polygon && has_polygon_mode(action, GL_POINT)),
         has_lines = primitive == GL_LINES || (is_polygon && has_polygon_mode(action, GL_LINE));
    return fmax(has_points ? largest_point(action) / 2 : 0,
                has_lines ? state_float(GL_LINE_WIDTH, 0) : 0);
}

/* A bitmap or an image lies at the raster position. Its size is the same in all the calls. */
static struct box raster_box(const struct call *call) {
    GLfloat position[4] = {0};
    bool is_bitmap = call->info->canonical == CALL_glBitmap;
    if (!is_bitmap && call->info->canonical != CALL_glDrawPixels &&
        call->info->canonical != CALL_glCopyPixels)
        return FOOTPRINT_LIMIT;
    gl.GetFloatv(GL_CURRENT_RASTER_POSITION, position);
    struct outline outline;
    for (int i = 0; i < 2; i++) {
        double start = position[i] - (is_bitmap ? call->args[2 + i].f : 0),
               end = start + (double)call_named_integer(call, i ? "height" : "width", 0) *
                                 (is_bitmap ? 1 : state_float(i ? GL_ZOOM_Y : GL_ZOOM_X, 0));
        if (!isfinite(end))
            return FOOTPRINT_LIMIT;
        outline.low[i] = fmin(start, end);
        outline.high[i] = fmax(start, end);
    }
    return box_of_outline(outline, 0);
}

struct box footprint_of_viewport(const struct action *action) {
    const struct call *call = action->call;
    if (call->info->flags & CALL_BLIT)
        return widen(box_between(call->args + 4), 0);
    if (call->info->flags & CALL_RASTER)
        return raster_box(call);
    if (!(call->info->flags & CALL_DRAW) || !action->traits.has_source ||
        action->traits.picks_viewport)
        return FOOTPRINT_LIMIT;
    return widen(action->rules.viewport, reach(action, rules_primitive(call)));
}

/* What the last stage before the rasterizer gives, as whole primitives. */
struct recorded {
    struct bytes vertices;
    GLenum primitive;
    size_t floats; /* of each vertex: its position, and perhaps its point size */
};

static bool link_positions(const struct action *action, struct recorded *recorded,
                           struct variant *variant) {
    static const char *const varyings[] = {"gl_Position", "gl_PointSize"};
    struct instrument blank = {ENDING_BLANK, varyings, .varying_count = 2};
    recorded->floats = 4;
    if (action->vertex_stage != STAGE_SHADER)
        return !traits_have_middle_stages(&action->traits) && fixed_stages_transform(action) &&
               relay_link(action, &(struct relayed){"vec4", .expression = "ftransform()"}, 1,
                          variant, NULL);
    if (recorded->primitive == GL_POINTS && has_shaded_point_size(action) &&
        !traits_have_middle_stages(&action->traits) && shaders_parse(action->shaders) &&
        source_find(&action->shaders->sources[shaders_main(action->shaders, GL_VERTEX_SHADER)],
                    "gl_PointSize"))
        recorded->floats++;
    blank.varying_count = (int)recorded->floats - 3;
    return instrument_link(action, &blank, variant, NULL);
}

/* Strips and fans make the most: a whole primitive for each vertex. */
static int64_t room_needed(const struct action *action, GLenum primitive) {
    struct draw_command command;
    if (!draw_command_read(action->call, &command) || command.count > MAX_VERTICES ||
        command.instances > MAX_VERTICES || command.instances < 0)
        return INT64_MAX;
    bool is_list = command.mode == primitive;
    int64_t vertices =
        command.count * command.instances * (is_list ? 1 : primitive_corners(primitive));
    bool can_tell = command.count >= 0 && !traits_have_middle_stages(&action->traits) &&
                    draw_takes_points(action->call);
    return (can_tell || vertices > GUESSED_VERTICES ? vertices : GUESSED_VERTICES) + 3;
}

static bool record(const struct action *action, int64_t pixels, struct recorded *recorded) {
    struct variant variant;
    /* A shader that stores may put its vertices elsewhere each time. */
    if (!(action->call->info->flags & CALL_DRAW) || !action->shaders ||
        action->traits.stores_per_vertex || action->traits.has_views ||
        action->traits.picks_viewport)
        return false;
    recorded->primitive = rules_primitive(action->call);
    int64_t room = room_needed(action, recorded->primitive);
    if (room > MAX_VERTICES ||
        (room > pixels / PIXELS_PER_VERTEX && room != GUESSED_VERTICES + 3) ||
        !link_positions(action, recorded, &variant))
        return false;
    size_t size = recorded->floats * sizeof(float);
    return redraw(action, &(struct redraw){.variant = &variant,
                                           .vertices = &recorded->vertices,
                                           .vertex_size = size,
                                           .vertex_room = (size_t)room,
                                           .primitive = recorded->primitive}) &&
           recorded->vertices.size && recorded->vertices.size / size + 3 <= (size_t)room;
}

/* Of a primitive's corners, from -1 to 1 across the viewport. False if nothing of it is drawn. */
static bool project(const float *vertex, const struct recorded *recorded, struct outline *outline) {
    int corners = primitive_corners(recorded->primitive), behind = 0;
    bool is_bounded = true;
    *outline = (struct outline){{INFINITY, INFINITY}, {-INFINITY, -INFINITY}};
    for (int corner = 0; corner < corners; corner++, vertex += recorded->floats) {
        behind += vertex[3] < 0;
        for (int i = 0; i < 2; i++) {
            double at = (double)vertex[i] / vertex[3];
            is_bounded &= vertex[3] > 0 && isfinite(at);
            outline->low[i] = at < outline->low[i] ? at : outline->low[i];
            outline->high[i] = at > outline->high[i] ? at : outline->high[i];
        }
    }
    if (!is_bounded)
        *outline = (struct outline){{-1, -1}, {1, 1}};
    return behind < corners;
}

static void add_primitives(struct footprint *footprint, const struct action *action,
                           const struct recorded *recorded, struct box within) {
    struct box viewport = action->rules.viewport;
    double margin = reach(action, recorded->primitive),
           half[2] = {viewport.width / 2.0, viewport.height / 2.0},
           middle[2] = {viewport.x + half[0], viewport.y + half[1]};
    bool is_turned = gl_integer(GL_CLIP_ORIGIN_EXT) == GL_UPPER_LEFT_EXT;
    size_t floats = recorded->floats * (size_t)primitive_corners(recorded->primitive);
    for (size_t at = 0; at + floats <= ARRAY_COUNT(float, recorded->vertices); at += floats) {
        const float *first = ARRAY_OF(float, recorded->vertices) + at;
        struct outline outline;
        if (!project(first, recorded, &outline))
            continue;
        if (is_turned)
            outline = (struct outline){{outline.low[0], -outline.high[1]},
                                       {outline.high[0], -outline.low[1]}};
        for (int i = 0; i < 2; i++) {
            outline.low[i] = middle[i] + outline.low[i] * half[i];
            outline.high[i] = middle[i] + outline.high[i] * half[i];
        }
        bool has_size = recorded->floats > 4 && first[4] > 0;
        footprint_add(
            footprint,
            box_intersect(box_of_outline(outline, has_size ? first[4] / 2 : margin), within));
    }
}

/* Its rows then lie otherwise in its images than GL counts them. */
static bool is_framebuffer_turned(void) {
    GLint is_turned = 0;
    if (gl_integer(GL_DRAW_FRAMEBUFFER_BINDING))
        gl.GetFramebufferParameteriv(GL_DRAW_FRAMEBUFFER, GL_FRAMEBUFFER_FLIP_Y_MESA, &is_turned);
    gl_take_error();
    return is_turned;
}

void footprint_add_action(struct footprint *footprint, const struct action *action,
                          struct box within, int64_t few_pixels) {
    struct recorded recorded = {0};
    if (is_framebuffer_turned()) {
        footprint_add(footprint, within);
        return;
    }
    within = box_intersect(within, footprint_of_viewport(action));
    if (action->traits.has_source ? !action->traits.picks_viewport
                                  : !(action->call->info->flags & CALL_DRAW))
        within = box_intersect(within, widen(action->rules.scissors[0], 0));
    if (box_area(within) > few_pixels && record(action, box_area(within), &recorded))
        add_primitives(footprint, action, &recorded, within);
    else
        footprint_add(footprint, within);
    bytes_finish(&recorded.vertices);
    gl_take_error();
}
