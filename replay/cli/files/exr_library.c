#include "replay/cli/files/exr.h"
#include <openexr.h>

#define VALUE_BYTES 4

static const char letters[] = "rgbads";
static const char *const names[] = {"R", "G", "B", "A", "Z", "stencil"};

bool exr_is_built_in(struct error *error) {
    (void)error;
    return true;
}

static const char *name_of(char channel) {
    const char *letter = strchr(letters, channel);
    return letter ? names[letter - letters] : "Y";
}

/* Into memory, since the library goes back to fill in a table, which a pipe does not allow. */
static int64_t put_bytes(exr_const_context_t context, void *data, const void *buffer, uint64_t size,
                         uint64_t offset, exr_stream_error_func_ptr_t report) {
    struct bytes *file = data;
    (void)context, (void)report;
    if (offset + size > file->size && !bytes_extend(file, offset + size - file->size))
        return -1;
    memcpy(file->data + offset, buffer, size);
    return (int64_t)size;
}

static exr_result_t write_header(exr_context_t context, const struct exr_image *image) {
    static const exr_pixel_type_t types[] = {[EXR_AS_FLOAT] = EXR_PIXEL_FLOAT,
                                             [EXR_AS_HALF] = EXR_PIXEL_HALF,
                                             [EXR_AS_UINT] = EXR_PIXEL_UINT};
    int part;
    exr_result_t result = exr_add_part(context, "image", EXR_STORAGE_SCANLINE, &part);
    if (!result)
        result = exr_initialize_required_attr_simple(context, part, image->width, image->height,
                                                     EXR_COMPRESSION_ZIP);
    for (const char *channel = image->channels; !result && *channel; channel++)
        result = exr_add_channel(context, part, name_of(*channel), types[image->storage],
                                 EXR_PERCEPTUALLY_LOGARITHMIC, 1, 1);
    return result ? result : exr_write_header(context);
}

/* The library has sorted the channels by name. */
static void point_at_rows(exr_encode_pipeline_t *encoder, const struct exr_image *image, int top) {
    size_t pixel_bytes = strlen(image->channels) * VALUE_BYTES,
           row_bytes = pixel_bytes * (size_t)image->width;
    for (int i = 0; i < encoder->channel_count; i++) {
        exr_coding_channel_info_t *channel = &encoder->channels[i];
        size_t place = 0;
        while (strcmp(name_of(image->channels[place]), channel->channel_name) != 0)
            place++;
        channel->user_data_type = image->storage == EXR_AS_UINT ? EXR_PIXEL_UINT : EXR_PIXEL_FLOAT;
        channel->user_bytes_per_element = VALUE_BYTES;
        channel->user_pixel_stride = (int32_t)pixel_bytes;
        channel->user_line_stride = (int32_t)row_bytes;
        channel->encode_from_ptr =
            (const uint8_t *)image->values + (size_t)top * row_bytes + place * VALUE_BYTES;
    }
}

struct compressor {
    exr_result_t (*run)(exr_encode_pipeline_t *encoder);
};

/* Readers take a block of the full size as not compressed, but the library leaves it compressed if
 * that happens to come to the very same size. */
static exr_result_t compress_if_smaller(exr_encode_pipeline_t *encoder) {
    exr_result_t result = ((const struct compressor *)encoder->encoding_user_data)->run(encoder);
    if (!result && encoder->compressed_bytes == encoder->packed_bytes)
        memcpy(encoder->compressed_buffer, encoder->packed_buffer, encoder->packed_bytes);
    return result;
}

static exr_result_t write_rows(exr_context_t context, const struct exr_image *image, int top) {
    exr_chunk_info_t chunk;
    exr_encode_pipeline_t encoder = {0};
    exr_result_t result = exr_write_scanline_chunk_info(context, 0, top, &chunk);
    if (result || (result = exr_encoding_initialize(context, 0, &chunk, &encoder)))
        return result;
    point_at_rows(&encoder, image, top);
    result = exr_encoding_choose_default_routines(context, 0, &encoder);
    struct compressor compressor = {encoder.compress_fn};
    encoder.encoding_user_data = &compressor;
    encoder.compress_fn = compress_if_smaller;
    if (!result)
        result = exr_encoding_run(context, 0, &encoder);
    exr_encoding_destroy(context, &encoder);
    return result;
}

bool exr_make(const struct exr_image *image, struct bytes *file, struct error *error) {
    exr_context_initializer_t setup = EXR_DEFAULT_CONTEXT_INITIALIZER;
    exr_context_t context = NULL;
    int32_t rows = 1;
    setup.user_data = file;
    setup.write_fn = put_bytes;
    exr_result_t result = exr_start_write(&context, "memory", EXR_WRITE_FILE_DIRECTLY, &setup);
    if (!result)
        result = write_header(context, image);
    if (!result)
        result = exr_get_scanlines_per_chunk(context, 0, &rows);
    for (int top = 0; !result && top < image->height; top += rows)
        result = write_rows(context, image, top);
    exr_result_t ending = exr_finish(&context);
    return (!result && !ending) ||
           error_set(error, "%s.", exr_get_default_error_message(result ? result : ending));
}
