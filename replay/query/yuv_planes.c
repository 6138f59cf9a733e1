/* Finds the textures that make up a video frame. */
#include "core/api/pixel_codec.h"
#include "replay/player/external.h"
#include "replay/player/names.h"
#include "replay/query/image.h"
#include "replay/query/programs.h"
#include "replay/query/yuv.h"
#include <ctype.h>
#include <strings.h>

#define MAX_SAMPLED 64

/* In the order of `2 * is_planar + has_v_first`. */
static const struct yuv_layout layouts[] = {
    {"nv12", false, false}, {"nv21", false, true}, {"i420", true, false}, {"yv12", true, true}};

/* The textures of a draw, by their units. */
struct sampled {
    struct player *player;
    GLuint program;
    struct plane planes[MAX_SAMPLED];
    int count;
};

static int index_of(const struct sampled *sampled, GLuint name) {
    int index = sampled->count - 1;
    while (index >= 0 && sampled->planes[index].name != name)
        index--;
    return index;
}

static void add_texture(const char *uniform, const struct sampled_texture *texture, void *data) {
    struct sampled *sampled = data;
    if (!texture->name || sampled->count == MAX_SAMPLED || index_of(sampled, texture->name) >= 0)
        return;
    struct plane *plane = &sampled->planes[sampled->count++];
    for (; plane > sampled->planes && plane[-1].unit > texture->unit; plane--)
        *plane = plane[-1];
    *plane = (struct plane){texture->name, .unit = texture->unit};
    snprintf(plane->uniform, sizeof plane->uniform, "%.63s", uniform);
}

static void add_uniform(const struct program_resource *uniform, void *data) {
    const struct sampled *sampled = data;
    struct sampled_texture texture;
    if (programs_find_texture(sampled->player, sampled->program, uniform, &texture))
        add_texture(uniform->name, &texture, data);
}

/* An image from outside GL is known only by what sampling gave, so a camera's plane is stored with
 * four channels. Those that it lacks are 0, or in a grey one copies of red. */
static int count_used_channels(struct player *player, const struct image *image) {
    struct bytes pixels = {0};
    bool is_grey = true, has_green = false, has_blue = false,
         is_opaque = image->type == GL_UNSIGNED_BYTE && query_read_image(player, image, &pixels);
    for (size_t at = 0; is_opaque && (is_grey || !has_blue) && at + 4 <= pixels.size; at += 4) {
        const uint8_t *pixel = pixels.data + at;
        is_grey &= pixel[0] == pixel[1] && pixel[0] == pixel[2];
        has_green |= pixel[1] != 0;
        has_blue |= pixel[2] != 0;
        is_opaque = pixel[3] == 255;
    }
    bytes_finish(&pixels);
    return !is_opaque ? 0 : is_grey ? 1 : has_blue ? 0 : 1 + has_green;
}

static void describe_plane(struct workspace *workspace, struct plane *plane) {
    int64_t layer = query_number(workspace, "layer", 0);
    struct bindings bindings;
    GLuint name = plane->name;
    bindings_enter(&bindings);
    const struct texture_target *target = texture_bind(name);
    GLenum stored_as = target ? target->target : GL_NONE;
    external_find_pixels(workspace->player, &stored_as, &name);
    const struct image *image = &plane->image;
    bool has_image = target && stored_as != GL_TEXTURE_BUFFER && layer < INT32_MAX &&
                     image_describe_texture(&plane->image, stored_as, name, 0, (int)layer) &&
                     image_buffer_bits(image) == GL_COLOR_BUFFER_BIT && !image->samples &&
                     (image->type == GL_UNSIGNED_BYTE || image->type == GL_UNSIGNED_SHORT);
    bindings_leave(&bindings);
    plane->stored_channels = has_image ? (int)pixel_size(image->format, GL_UNSIGNED_BYTE) : 0;
    plane->channels = plane->stored_channels <= 2 ? plane->stored_channels : 0;
    if (has_image && image->format == GL_RGBA &&
        external_origin(workspace->player, OBJECT_TEXTURE, plane->name))
        plane->channels = count_used_channels(workspace->player, image);
}

static void list_sampled(struct sampled *sampled) {
    GLuint programs[MAX_PROGRAMS];
    sampled->count = 0;
    if (!player_has_context(sampled->player))
        return;
    for (int i = 0, count = programs_in_use(programs); i < count; i++)
        program_visit_uniforms(sampled->program = programs[i], add_uniform, sampled);
    programs_visit_fixed_textures(add_texture, sampled);
    gl_take_error();
}

static bool is_whole(int side, int luma_side) {
    return 10LL * side >= 9LL * luma_side && 10LL * side <= 11LL * luma_side;
}

enum fit {
    FIT_NONE,
    FIT_FULL_SIZE,
    FIT_SUBSAMPLED
};

/* U and V can also take turns along the rows of a texture with one channel. */
static bool is_interleaved(const struct plane *plane, const struct plane *luma) {
    return plane->channels == 2 || (is_whole(plane->image.width, luma->image.width) &&
                                    yuv_is_halved(plane->image.height, luma->image.height));
}

/* How well it would serve as a colour plane. `layout` may be NULL. */
static enum fit fit_of(const struct plane *plane, const struct plane *luma,
                       const struct yuv_layout *layout) {
    bool is_narrow = yuv_is_halved(plane->image.width, luma->image.width),
         is_low = yuv_is_halved(plane->image.height, luma->image.height);
    if (!plane->channels || luma->channels != 1 || plane->name == luma->name ||
        (layout && (layout->is_planar ? plane->channels != 1 : !is_interleaved(plane, luma))) ||
        !(is_narrow || is_whole(plane->image.width, luma->image.width)) ||
        !(is_low || is_whole(plane->image.height, luma->image.height)))
        return FIT_NONE;
    return is_narrow || is_low ? FIT_SUBSAMPLED : FIT_FULL_SIZE;
}

/* A draw can show several videos, whose planes then lie on neighbouring units. This goes round
 * them from a plane's own. */
static const struct plane *neighbour(const struct sampled *sampled, const struct plane *plane,
                                     int distance) {
    return &sampled->planes[(index_of(sampled, plane->name) + sampled->count + distance) %
                            sampled->count];
}

static struct plane largest_luma(const struct sampled *sampled) {
    struct plane largest = {0};
    for (const struct plane *plane = sampled->planes; plane < sampled->planes + sampled->count;
         plane++) {
        if (plane->channels == 1 && (int64_t)plane->image.width * plane->image.height >
                                        (int64_t)largest.image.width * largest.image.height)
            largest = *plane;
    }
    return largest;
}

static struct plane luma_for(const struct sampled *sampled, struct plane named) {
    for (int i = 1; i < sampled->count; i++) {
        if (fit_of(&named, neighbour(sampled, &named, -i), NULL) == FIT_SUBSAMPLED)
            return *neighbour(sampled, &named, -i);
    }
    return named;
}

static struct plane chroma_for(const struct sampled *sampled, const struct video_frame *frame) {
    struct plane best = {0};
    enum fit best_fit = FIT_NONE;
    for (int i = 1; i < sampled->count; i++) {
        const struct plane *plane = neighbour(sampled, frame->planes, i);
        enum fit fit = fit_of(plane, frame->planes, frame->layout);
        if (fit > best_fit && plane->name != frame->planes[2].name) {
            best = *plane;
            best_fit = fit;
        }
    }
    return best;
}

static struct plane twin_for(const struct sampled *sampled, const struct video_frame *frame) {
    const struct plane *first = &frame->planes[1];
    for (int i = 1; i <= sampled->count; i++) {
        const struct plane *plane = neighbour(sampled, first, i);
        if (plane->name != first->name && plane->name != frame->planes->name &&
            plane->channels == 1 && plane->image.width == first->image.width &&
            plane->image.height == first->image.height)
            return *plane;
    }
    return (struct plane){0};
}

/* As in Vtex and Utex, or planeCr and planeCb. */
static bool are_named_v_then_u(const char *first, const char *second) {
    for (; *first && *first == *second; second++)
        first++;
    int a = tolower((unsigned char)*first), b = tolower((unsigned char)*second);
    return (a == 'v' && b == 'u') || (a == 'r' && b == 'b');
}

static void describe_sampled(struct workspace *workspace, struct sampled *sampled) {
    for (int i = 0; i < sampled->count; i++) {
        if (sampled->planes[i].name)
            describe_plane(workspace, &sampled->planes[i]);
    }
}

/* Whether the request's texture is among them, or if it names none, any video's planes. */
static bool has_wanted(struct workspace *workspace, struct sampled *sampled) {
    uint64_t wanted = (uint64_t)query_number(workspace, "texture", 0);
    if (wanted)
        return index_of(sampled, (GLuint)names_find(sampled->player, OBJECT_TEXTURE, wanted)) >= 0;
    describe_sampled(workspace, sampled);
    struct video_frame frame = {.planes = {largest_luma(sampled)}};
    return chroma_for(sampled, &frame).name;
}

/* Takes those of the frame's first draw that has what is wanted. Going back can give objects other
 * names on the host, so the program's names bridge that. */
static void list_where_sampled(struct workspace *workspace, struct sampled *sampled) {
    const struct frame *frame = query_frame(workspace);
    const struct draw *draws = ARRAY_OF(struct draw, workspace->capture->draws);
    struct player *player = workspace->player;
    uint32_t place = player_position(player), group = player_group_id(player);
    bool is_found = false;
    for (uint32_t i = 0; !is_found && i < frame->draw_count; i++) {
        player_walk(player, draws[frame->first_draw + i].call + 1);
        list_sampled(sampled);
        is_found =
            sampled->count && player_group_id(player) == group && has_wanted(workspace, sampled);
    }
    sampled->count = is_found ? sampled->count : 0;
    for (int i = 0; i < sampled->count; i++)
        sampled->planes[i].name = names_in_capture(player, OBJECT_TEXTURE, sampled->planes[i].name);
    player_seek(player, place);
    for (int i = 0; i < sampled->count; i++)
        sampled->planes[i].name =
            (GLuint)names_find(player, OBJECT_TEXTURE, sampled->planes[i].name);
}

static bool take_named(struct workspace *workspace, const char *field, struct plane *plane) {
    if (!query_has(workspace, field))
        return true;
    if (!query_object(workspace, field, OBJECT_TEXTURE, &plane->name))
        return false;
    describe_plane(workspace, plane);
    return plane->channels ||
           query_fail(workspace,
                      "texture %lld is no plane of a video: that has one or two channels of 8 or "
                      "16 bits.",
                      (long long)query_number(workspace, field, 0));
}

static bool take_layout(struct workspace *workspace, struct video_frame *frame) {
    const char *name = query_text(workspace, "yuv");
    for (size_t i = 0; i < COUNT_OF(layouts); i++) {
        if (strcasecmp(name, layouts[i].name) == 0)
            frame->layout = &layouts[i];
    }
    return frame->layout || strcasecmp(name, "auto") == 0 ||
           query_fail(workspace,
                      "there is no layout '%.40s'. Choose auto, nv12, nv21, i420 or yv12.", name);
}

static bool check_stacked(struct workspace *workspace, struct video_frame *frame) {
    const struct image *image = &frame->planes->image;
    frame->layout = frame->layout ? frame->layout : layouts;
    frame->planes[2] = frame->layout->is_planar ? frame->planes[0] : (struct plane){0};
    return (image->width % 2 == 0 && image->height % 3 == 0) ||
           query_fail(workspace,
                      "a texture that holds all planes has an even width and one and a half times "
                      "the picture's rows, and this one is %dx%d.",
                      image->width, image->height);
}

static bool complete(struct workspace *workspace, const struct sampled *sampled,
                     struct video_frame *frame) {
    struct plane *planes = frame->planes;
    if (planes[0].channels != 1)
        return query_fail(workspace, "nothing that is sampled there is a Y plane, which has one "
                                     "channel. Name that plane's texture, or a draw of the video.");
    if (planes[1].name == planes[0].name)
        return check_stacked(workspace, frame);
    if (!planes[1].name && !(planes[1] = chroma_for(sampled, frame)).name)
        return query_fail(workspace,
                          "no texture that is sampled with this one suits as its colour plane%s%s. "
                          "Name one as plane 1, or this one if it holds all planes.",
                          frame->layout ? " in " : "", frame->layout ? frame->layout->name : "");
    bool is_planar = frame->layout ? frame->layout->is_planar
                                   : planes[2].name || !is_interleaved(&planes[1], planes);
    if (!is_planar)
        planes[2] = (struct plane){0};
    else if (!planes[2].name && !(planes[2] = twin_for(sampled, frame)).name)
        return query_fail(workspace, "only one colour plane was found. Name the other as plane 2.");
    if (!frame->layout)
        frame->layout =
            &layouts[2 * is_planar + are_named_v_then_u(planes[1].uniform, planes[2].uniform)];
    for (int i = 1; i <= 1 + is_planar; i++) {
        if (!fit_of(&planes[i], planes, frame->layout))
            return query_fail(workspace,
                              "plane %d is %dx%d with %s, which does not suit a Y plane of %dx%d "
                              "in %s.",
                              i, planes[i].image.width, planes[i].image.height,
                              planes[i].channels == 1 ? "one channel" : "two channels",
                              planes->image.width, planes->image.height, frame->layout->name);
    }
    return true;
}

bool yuv_find_planes(struct workspace *workspace, struct video_frame *frame) {
    struct sampled sampled = {.player = workspace->player};
    struct plane *planes = frame->planes;
    *frame = (struct video_frame){0};
    if (!take_layout(workspace, frame) || !take_named(workspace, "texture", planes))
        return false;
    list_sampled(&sampled);
    if (planes->name ? index_of(&sampled, planes->name) < 0
                     : !query_has(workspace, "draw") && !has_wanted(workspace, &sampled))
        list_where_sampled(workspace, &sampled);
    if (!take_named(workspace, "texture", planes) || !take_named(workspace, "plane1", planes + 1) ||
        !take_named(workspace, "plane2", planes + 2))
        return false;
    describe_sampled(workspace, &sampled);
    if (!planes->name)
        *planes = largest_luma(&sampled);
    else if (planes[1].name != planes->name)
        *planes = luma_for(&sampled, *planes);
    return complete(workspace, &sampled, frame);
}
