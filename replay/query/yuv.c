/* Joins the planes of a video frame into one colour picture. */
#include "replay/query/yuv.h"
#include "replay/query/describe.h"
#include "replay/query/image.h"
#include "replay/query/unsaved.h"
#include <ctype.h>
#include <math.h>

/* The shares of red and blue in Y. */
static const struct matrix {
    const char *name;
    float red, blue;
} matrices[] = {
    {"bt601", 0.299f, 0.114f}, {"bt709", 0.2126f, 0.0722f}, {"bt2020", 0.2627f, 0.0593f}};

/* Where Y, U or V lies. Offsets count samples. */
struct samples {
    const uint8_t *data;
    bool is_wide;
    size_t first, step, stride;
    int width, height;
    int shift_x, shift_y;
};

/* Takes "BT.709", "rec709" and "709" too. */
static const struct matrix *find_matrix(struct workspace *workspace) {
    const char *name = query_text(workspace, "matrix"), *digits = name ? name : "601";
    while (*digits && !isdigit((unsigned char)*digits))
        digits++;
    for (size_t i = 0; i < COUNT_OF(matrices); i++) {
        if (strcmp(digits, matrices[i].name + strlen("bt")) == 0)
            return &matrices[i];
    }
    query_fail(workspace, "there is no matrix '%.40s'. Choose bt601, bt709 or bt2020.", name);
    return NULL;
}

static struct samples samples_of(const struct plane *plane, const struct bytes *pixels) {
    const struct image *image = &plane->image;
    return (struct samples){pixels->data,
                            image->type == GL_UNSIGNED_SHORT,
                            .step = (size_t)plane->stored_channels,
                            .stride = (size_t)plane->stored_channels * (size_t)image->width,
                            .width = image->width,
                            .height = image->height};
}

/* Fills in Y, and then the other two in the layout's order. */
static void locate(const struct video_frame *frame, const struct bytes pixels[3],
                   struct samples parts[3]) {
    bool is_planar = frame->layout->is_planar;
    parts[0] = samples_of(&frame->planes[0], &pixels[0]);
    if (frame->planes[1].name == frame->planes[0].name) {
        int height = parts[0].height = parts[0].height / 3 * 2;
        parts[1] = parts[0];
        parts[1].first = parts[0].stride * (size_t)height;
        parts[1].height = height / 2;
        parts[1].width /= is_planar ? 2 : 1;
        parts[1].stride = (size_t)parts[1].width * parts[1].step;
        parts[2] = parts[1];
        parts[2].first += parts[1].stride * (size_t)parts[1].height;
    } else {
        parts[1] = samples_of(&frame->planes[1], &pixels[1]);
        parts[2] = samples_of(&frame->planes[2], &pixels[2]);
    }
    if (!is_planar) {
        /* With one channel, U and V are neighbouring pixels. */
        bool is_paired = frame->planes[1].channels == 2;
        size_t distance = is_paired ? 1 : parts[1].step;
        parts[1].step *= is_paired ? 1 : 2;
        parts[1].width /= is_paired ? 1 : 2;
        parts[2] = parts[1];
        parts[2].first += distance;
    }
    for (int i = 1; i < 3; i++) {
        parts[i].shift_x = yuv_is_halved(parts[i].width, parts[0].width);
        parts[i].shift_y = yuv_is_halved(parts[i].height, parts[0].height);
    }
}

/* On the scale of 8 bits. A plane that was rounded down repeats its last sample. */
static float sample_at(const struct samples *samples, int x, int y) {
    x = x >> samples->shift_x < samples->width ? x >> samples->shift_x : samples->width - 1;
    y = y >> samples->shift_y < samples->height ? y >> samples->shift_y : samples->height - 1;
    size_t at = samples->first + (size_t)y * samples->stride + (size_t)x * samples->step;
    return samples->is_wide ? (float)((const uint16_t *)samples->data)[at] / 256
                            : (float)samples->data[at];
}

static uint8_t to_byte(float value) {
    return value <= 0 ? 0 : value >= 255 ? 255 : (uint8_t)lrintf(value);
}

static void convert(const struct samples *luma, const struct samples *u, const struct samples *v,
                    const struct matrix *matrix, bool is_full, uint8_t *out) {
    float black = is_full ? 0 : 16, luma_gain = is_full ? 1 : 255 / 219.0f,
          gain = is_full ? 2 : 2 * 255 / 224.0f, green = 1 - matrix->red - matrix->blue;
    for (int y = luma->height; y--;) {
        for (int x = 0; x < luma->width; x++) {
            float grey = (sample_at(luma, x, y) - black) * luma_gain,
                  red = (sample_at(v, x, y) - 128) * gain * (1 - matrix->red),
                  blue = (sample_at(u, x, y) - 128) * gain * (1 - matrix->blue);
            *out++ = to_byte(grey + red);
            *out++ = to_byte(grey - (red * matrix->red + blue * matrix->blue) / green);
            *out++ = to_byte(grey + blue);
            *out++ = 255;
        }
    }
}

static void describe_frame(struct workspace *workspace, const struct video_frame *frame,
                           const struct matrix *matrix, json_t *answer) {
    struct bindings bindings;
    json_t *planes = json_array();
    bindings_enter(&bindings);
    for (const struct plane *plane = frame->planes; plane < frame->planes + 3 && plane->name;
         plane++)
        json_array_append_new(
            planes, describe_texture(workspace->player, texture_bind(plane->name), plane->name));
    bindings_leave(&bindings);
    json_object_update(answer, json_array_get(planes, 0));
    json_object_update_new(
        answer, json_pack("{s:i,s:i,s:i,s:s,s:s,s:{s:s,s:s,s:b,s:o},s:o}", "level", 0, "layer",
                          frame->planes->image.layer, "sample", 0, "encoding", "rgba8", "channels",
                          "rgb", "yuv", "layout", frame->layout->name, "matrix", matrix->name,
                          "full_range", query_is_true(workspace, "full_range"), "planes", planes,
                          "notices", query_notices(workspace)));
}

static bool join(struct workspace *workspace, const struct video_frame *frame,
                 const struct matrix *matrix, json_t *answer) {
    struct bytes pixels[3] = {0};
    struct samples parts[3];
    bool is_fine = true;
    for (int i = 0; is_fine && i < 3 && frame->planes[i].name; i++) {
        if (!i || frame->planes[i].name != frame->planes->name)
            is_fine = query_read_image(workspace->player, &frame->planes[i].image, &pixels[i]) ||
                      query_fail(workspace, "this driver cannot read plane %d.", i);
    }
    locate(frame, pixels, parts);
    if (is_fine && !parts[1].width)
        query_fail(workspace, "plane 1 is too narrow to hold both U and V.");
    is_fine = is_fine && parts[1].width && parts[0].data && parts[1].data && parts[2].data &&
              bytes_resize(&workspace->payload, (size_t)parts->width * (size_t)parts->height * 4);
    if (is_fine) {
        int v = frame->layout->has_v_first ? 1 : 2;
        convert(parts, &parts[3 - v], &parts[v], matrix, query_is_true(workspace, "full_range"),
                workspace->payload.data);
        describe_frame(workspace, frame, matrix, answer);
        json_object_set_new(answer, "height", json_integer(parts->height));
        for (int i = 0; i < 3 && frame->planes[i].name && !field_is_true(answer, "unsaved"); i++)
            query_note_unsaved_image(workspace, answer, &frame->planes[i].image);
    }
    for (int i = 0; i < 3; i++)
        bytes_finish(&pixels[i]);
    return is_fine;
}

json_t *query_yuv_image(struct workspace *workspace) {
    if (query_has(workspace, "renderbuffer") || query_has(workspace, "attachment") ||
        query_number(workspace, "level", 0) || query_is_true(workspace, "device") ||
        query_is_true(workspace, "difference"))
        return query_fail(workspace, "the planes of a video are level 0 of the replay's textures, "
                                     "so yuv goes with no other kind of image.");
    const struct matrix *matrix = find_matrix(workspace);
    json_t *answer = matrix ? query_seek(workspace) : NULL;
    struct video_frame frame;
    if (answer && yuv_find_planes(workspace, &frame) && join(workspace, &frame, matrix, answer))
        return answer;
    json_decref(answer);
    return NULL;
}
