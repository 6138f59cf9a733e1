/* Turns the data that a redaction left into images. They come from the bytes that were written, and
 * not from a replay, which would miss whatever is overwritten or never bound. */
#include "core/base/hash.h"
#include "core/gl/block.h"
#include "core/gl/image.h"
#include "replay/output/rewrite/contact_sheet.h"
#include "replay/output/rewrite/redaction.h"
#include "replay/player/host.h"
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* Fewer bytes than 8x8 pixels take are no picture. */
#define MIN_BYTES 256
/* A buffer that is filled again and again gets a new image after this much. */
#define MAX_JOINED ((size_t)4 << 20)
#define MAX_ROW 4096
#define ROW_SAMPLES 256
#define MAX_STRIP_ROWS 8

static bool is_image(const struct remnant *remnant) {
    return remnant->kind == OBJECT_TEXTURE || remnant->kind == OBJECT_RENDERBUFFER;
}

static bool is_block(const struct remnant *remnant) {
    return !remnant->kind && remnant->name == REMNANT_BLOCKS;
}

/* Rows of bits, which desktop OpenGL takes, cannot be shown as pixels. */
static bool has_whole_pixels(const struct remnant *remnant, const struct call *call) {
    return remnant->layout.total && call_named_integer(call, "type", 0) != GL_BITMAP;
}

/* Without GL_UNPACK_ROW_LENGTH, a camera's padded picture is sent a row at a time. */
uint64_t remnant_strip(const struct remnant *remnant, const struct call *call) {
    int64_t width = call_named_integer(call, "width", 0),
            height = call_named_integer(call, "height", 0);
    int64_t shape[] = {remnant->kind, remnant->name, width, call_named_integer(call, "format", 0),
                       call_named_integer(call, "type", 0)};
    return is_image(remnant) && has_whole_pixels(remnant, call) && height && remnant->layers == 1 &&
                   height <= MAX_STRIP_ROWS && width >= 4 * height
               ? hash_bytes(shape, sizeof shape, 0) | 1
               : 0;
}

static bool continues(const struct remnant *remnant, const struct remnant *previous) {
    return remnant->strip && remnant->strip == previous->strip;
}

static uint64_t owner_order(const struct remnant *remnant) {
    return (uint64_t)!is_image(remnant) << 63 | (uint64_t)remnant->kind << 32 | remnant->name;
}

static int compare_remnants(const void *a, const void *b) {
    const struct remnant *left = a, *right = b;
    if (owner_order(left) != owner_order(right))
        return owner_order(left) < owner_order(right) ? -1 : 1;
    return (left->call > right->call) - (left->call < right->call);
}

/* A picture's rows resemble their neighbours. Among equals, the squarest shape wins. */
static size_t guess_row(const uint8_t *data, size_t pixels) {
    double square = sqrt((double)pixels), least = INFINITY;
    size_t best = (size_t)ceil(square),
           samples = pixels / 2 < ROW_SAMPLES ? pixels / 2 : ROW_SAMPLES;
    for (size_t row = (size_t)fmax(4, square / 6);
         row <= MAX_ROW && row <= pixels / 4 && (double)row <= square * 6; row++) {
        double cost = (double)samples;
        for (size_t i = 0; i < samples * 4; i++) {
            size_t at = i / 4 * (pixels - row) / samples * 4 + i % 4;
            cost += abs(data[at] - data[at + row * 4]);
        }
        cost *= 1 + fabs(log((double)row / square)) / 8;
        if (cost < least)
            least = cost, best = row;
    }
    return best ? best : 1;
}

/* Fills the last row up with zeros. */
static void show_bytes(struct contact_sheet *sheet, struct bytes *data, const char *name,
                       const char *remark) {
    char detail[128];
    size_t size = data->size, row = 4 * guess_row(data->data, size / 4);
    size_t rows = (size + row - 1) / row;
    uint8_t *rest = bytes_extend(data, rows * row - size);
    if (!rest)
        return;
    memset(rest, 0, rows * row - size);
    snprintf(detail, sizeof detail, "%zu bytes%s, shown as RGBA", size, remark);
    contact_sheet_add(sheet,
                      &(struct sheet_image){data->data, row, (int)(row / 4), (int)rows, GL_RGBA,
                                            GL_UNSIGNED_BYTE},
                      name, detail);
}

static bool read_decoded(GLenum format, const void *blocks, size_t size, struct sheet_image *image,
                         struct bytes *pixels) {
    struct image_reader reader = {0};
    struct image copy;
    GLuint name;
    gl.GenTextures(1, &name);
    gl.BindTexture(GL_TEXTURE_2D, name);
    gl.PixelStorei(GL_PACK_ALIGNMENT, 1);
    gl.CompressedTexImage2D(GL_TEXTURE_2D, 0, format, image->width, image->height, 0, (GLsizei)size,
                            blocks);
    bool was_read = !gl_take_error() && image_describe_texture(&copy, GL_TEXTURE_2D, name, 0, 0) &&
                    image_read(&reader, &copy, pixels);
    image_reader_finish(&reader);
    gl.DeleteTextures(1, &name);
    if (was_read)
        *image = (struct sheet_image){pixels->data, pixels->size / (size_t)image->height,
                                      image->width, image->height,
                                      copy.format,  copy.type};
    return was_read;
}

/* Only a driver knows every compressed format. A replay's context may be current meanwhile. */
static bool decode(GLenum format, const void *blocks, size_t size, struct sheet_image *image,
                   struct bytes *pixels) {
    const struct pixel_format *row = pixel_format_find(format);
    if (!row || !row->block_size || image->width <= 0 || image->height <= 0 ||
        pixel_format_compressed_size(row, image->width, image->height) != size)
        return false;
    const struct host *host = host_get();
    EGLContext context = host ? host_create_context(host, EGL_NO_CONTEXT) : NULL;
    if (!context)
        return false;
    EGLContext old = eglGetCurrentContext();
    EGLSurface draw = eglGetCurrentSurface(EGL_DRAW), read = eglGetCurrentSurface(EGL_READ);
    bool was_read = host_make_current(host, EGL_NO_SURFACE, EGL_NO_SURFACE, context) &&
                    read_decoded(format, blocks, size, image, pixels);
    host_make_current(host, draw, read, old);
    eglDestroyContext(host->display, context);
    return was_read;
}

/* False if it is no image that jgfx can read. */
static bool show_layers(struct contact_sheet *sheet, const struct remnant *remnant,
                        const struct call *call, const char *name, struct bytes *room) {
    const uint8_t *data = call->args[remnant->arg].p;
    GLenum format = (GLenum)call_named_integer(call, "format", GL_RGBA);
    size_t size = remnant->layers ? call->sizes[remnant->arg] / remnant->layers : 0;
    for (uint32_t layer = 0; layer < remnant->layers; layer++) {
        struct sheet_image image = {data + remnant->layout.first +
                                        layer * remnant->layout.image_stride,
                                    remnant->layout.row_stride,
                                    (int)call_named_integer(call, "width", 0),
                                    (int)call_named_integer(call, "height", 1),
                                    format,
                                    (GLenum)call_named_integer(call, "type", 0)};
        if (!has_whole_pixels(remnant, call) &&
            !decode((GLenum)call_named_integer(call, "internalformat", format), data + layer * size,
                    size, &image, room))
            return false;
        char detail[96];
        int64_t first = call_named_integer(call, "layer", call_named_integer(call, "zoffset", 0));
        snprintf(detail, sizeof detail, "%dx%d, level %lld, layer %lld", image.width, image.height,
                 (long long)call_named_integer(call, "level", 0), (long long)first + layer);
        contact_sheet_add(sheet, &image, name, detail);
    }
    return remnant->layers;
}

/* Shows the rows that have been gathered once there are no more to come. */
static void show_strip(struct contact_sheet *sheet, const struct remnant *remnant,
                       const struct call *call, const char *name, struct bytes *rows,
                       bool is_last) {
    const struct pixel_layout *layout = &remnant->layout;
    const uint8_t *data = (const uint8_t *)call->args[remnant->arg].p + layout->first;
    for (int64_t y = 0; y < call_named_integer(call, "height", 0); y++)
        bytes_append(rows, data + (size_t)y * layout->row_stride, layout->row_size);
    if (rows->failed || (!is_last && rows->size < MAX_JOINED))
        return;
    char detail[64];
    struct sheet_image image = {rows->data,
                                layout->row_size,
                                (int)call_named_integer(call, "width", 0),
                                (int)(rows->size / layout->row_size),
                                (GLenum)call_named_integer(call, "format", GL_RGBA),
                                (GLenum)call_named_integer(call, "type", 0)};
    snprintf(detail, sizeof detail, "%dx%d, joined from rows", image.width, image.height);
    contact_sheet_add(sheet, &image, name, detail);
    rows->size = 0;
}

static void name_owner(const struct remnant *remnant, char name[32]) {
    if (!remnant->kind && remnant->name == REMNANT_INDICES)
        snprintf(name, 32, "client indices");
    else if (is_block(remnant))
        snprintf(name, 32, "vertex colours");
    else
        snprintf(name, 32, "%s %u",
                 remnant->kind ? object_kind_name(remnant->kind) : "client array", remnant->name);
}

static void add_color(const struct block_vertex *vertex, void *pixels) {
    for (int i = 0; vertex->given >> ARRAY_COLOR & 1 && i < 4; i++)
        bytes_append(pixels,
                     &(uint8_t){(uint8_t)lrint(fmin(1, fmax(0, vertex->values[ARRAY_COLOR][i])) *
                                               UINT8_MAX)},
                     1);
}

/* Bytes usually bring a second image, of what would be their alpha. */
static size_t count_images(const struct bytes *remnants) {
    size_t count = 0;
    const struct remnant *previous = &(struct remnant){0};
    EACH_OF (const struct remnant, remnant, *remnants) {
        if (!continues(remnant, previous))
            count += is_image(remnant) ? remnant->layers
                                       : 2 * (owner_order(remnant) != owner_order(previous));
        previous = remnant;
    }
    return count;
}

void remnants_show(struct redaction *redaction, struct contact_sheet *sheet) {
    struct remnant *remnants = ARRAY_OF(struct remnant, redaction->remnants);
    size_t count = ARRAY_COUNT(struct remnant, redaction->remnants);
    struct decoded_call decoded = {0};
    struct bytes joined = {0}, room = {0};
    if (count)
        qsort(remnants, count, sizeof *remnants, compare_remnants);
    contact_sheet_init(sheet, count_images(&redaction->remnants));
    for (size_t i = 0; i < count; i++) {
        const struct remnant *remnant = &remnants[i];
        struct call *call = &decoded.call;
        char name[32];
        name_owner(remnant, name);
        if (!capture_decode(redaction->graph->capture, remnant->call, SIZE_MAX, &decoded)) {
            sheet->left_out++;
            continue;
        }
        bool goes_on = i + 1 < count && continues(remnant + 1, remnant);
        if (goes_on || (i && continues(remnant, remnant - 1))) {
            show_strip(sheet, remnant, call, name, &joined, !goes_on);
            continue;
        }
        if (is_image(remnant) && show_layers(sheet, remnant, call, name, &room))
            continue;
        /* A picture may come a row at a time. */
        if (is_block(remnant))
            block_visit_vertices(call, add_color, &joined);
        else
            bytes_append(&joined, call->args[remnant->arg].p, call->sizes[remnant->arg]);
        if (!is_image(remnant) && i + 1 < count && joined.size < MAX_JOINED &&
            owner_order(remnant + 1) == owner_order(remnant))
            continue;
        if (!joined.failed && (is_image(remnant) || joined.size >= MIN_BYTES))
            show_bytes(sheet, &joined, name,
                       is_image(remnant) ? " that cannot be decoded here" : "");
        joined.size = 0;
    }
    redaction->is_out_of_memory |= joined.failed;
    decoded_call_finish(&decoded);
    bytes_finish(&joined);
    bytes_finish(&room);
}
