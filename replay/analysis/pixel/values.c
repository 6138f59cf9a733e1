#include "replay/analysis/pixel/values.h"
#include "core/gl/image_part.h"
#include "replay/query/describe.h"
#include <math.h>
#include <string.h>

static bool read_texel(struct image_reader *reader, struct image image, struct spot spot,
                       union texel *stored) {
    struct bytes pixels = {0};
    if (!image.row || spot.x >= image.width || spot.y < 0 || spot.y >= image.height)
        return false;
    image.sample = spot.sample < image.samples ? spot.sample : 0;
    bool was_read = image_read_part(reader, &image, spot.x, spot.y, 1, 1, &pixels);
    if (was_read)
        memcpy(stored, pixels.data, pixel_size(image.format, image.type));
    bytes_finish(&pixels);
    return was_read;
}

static void unpack_color(struct values *values, GLenum format, GLenum type) {
    pixel_unpack(format, type, &values->stored, 1, &values->color);
    values->color_format = format;
    values->color_type = type;
    values->color_class = pixel_class(format, type);
    values->is_in_bytes = values->color_class == TEXEL_FLOAT && type == GL_UNSIGNED_BYTE;
}

struct values values_as_subject(struct values values, const struct subject *subject) {
    if (subject->alias && subject->plane == PLANE_COLOR && values.has[PLANE_COLOR] &&
        pixel_size(values.color_format, values.color_type) ==
            pixel_size(subject->format, subject->type))
        unpack_color(&values, subject->format, subject->type);
    return values;
}

void values_read(struct values_reader *reader, struct player *player, const struct view *view,
                 struct spot spot, struct values *values) {
    const struct image *planes = view->planes, *color = &planes[PLANE_COLOR];
    union texel texels[PLANE_COUNT] = {0};
    bool is_window = false,
         is_packed = planes[PLANE_STENCIL].width &&
                     planes[PLANE_DEPTH].target == planes[PLANE_STENCIL].target &&
                     planes[PLANE_DEPTH].name == planes[PLANE_STENCIL].name;
    *values = (struct values){0};
    if (!player_has_context(player))
        return;
    if (reader->group != player_group_id(player))
        *reader = (struct values_reader){.group = player_group_id(player)};
    for (int i = 0; i < PLANE_COUNT; i++)
        is_window |= planes[i].target == GL_FRAMEBUFFER_DEFAULT;
    if (player_enter_spare(player, is_window ? player_draw_surface(player) : NULL)) {
        struct bindings bindings;
        bindings_enter(&bindings);
        for (int i = 0; i < PLANE_COUNT - is_packed; i++)
            values->has[i] = read_texel(&reader->planes[i], planes[i], spot, &texels[i]);
        bindings_leave(&bindings);
    }
    player_leave_spare(player);
    values->has[PLANE_STENCIL] |= is_packed && values->has[PLANE_DEPTH];
    values->stored = texels[PLANE_COLOR];
    for (int i = PLANE_DEPTH; i < PLANE_COUNT - is_packed; i++) {
        union texel stored = texels[i];
        if (values->has[i])
            pixel_unpack(planes[i].format, planes[i].type, &stored, 1, &texels[i]);
    }
    values->depth = texels[PLANE_DEPTH].f[0];
    values->stencil = texels[is_packed ? PLANE_DEPTH : PLANE_STENCIL].u[1];
    if (values->has[PLANE_COLOR])
        unpack_color(values, color->format, color->type);
}

void values_reader_finish(struct values_reader *reader, struct player *player) {
    for (int i = 0;
         i < PLANE_COUNT && player_has_context(player) && player_group_id(player) == reader->group;
         i++)
        image_reader_finish(&reader->planes[i]);
}

bool values_differ(const struct values *a, const struct values *b, enum plane plane) {
    if (!a->has[plane] || !b->has[plane])
        return false;
    return plane == PLANE_COLOR   ? memcmp(a->color.u, b->color.u, sizeof a->color.u) != 0
           : plane == PLANE_DEPTH ? a->depth != b->depth
                                  : a->stencil != b->stencil;
}

json_t *values_describe_color(const union texel *color, enum texel_class class) {
    json_t *list = json_array();
    for (int i = 0; i < 4; i++)
        json_array_append_new(list, class == TEXEL_FLOAT ? describe_float(color->f[i])
                                    : class == TEXEL_INT ? json_integer(color->i[i])
                                                         : json_integer(color->u[i]));
    return list;
}

json_t *values_describe(const struct values *values) {
    const float *color = values->color.f;
    return json_pack(
        "{s:o,s:o,s:o,s:o}", "color",
        values->has[PLANE_COLOR] ? values_describe_color(&values->color, values->color_class)
                                 : json_null(),
        "rgba8",
        values->is_in_bytes
            ? json_pack("[i,i,i,i]", (int)lroundf(color[0] * 255), (int)lroundf(color[1] * 255),
                        (int)lroundf(color[2] * 255), (int)lroundf(color[3] * 255))
            : json_null(),
        "depth", values->has[PLANE_DEPTH] ? describe_float(values->depth) : json_null(), "stencil",
        values->has[PLANE_STENCIL] ? json_integer(values->stencil) : json_null());
}
