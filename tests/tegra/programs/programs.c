#include "programs.h"

const struct program programs[] = {
    {"nveglrenderer", run_nveglrenderer, .has_own_thread = true},
    {"argus_preview", run_argus_preview, .has_own_thread = true},
    {"argus_images", run_argus_images, .has_own_thread = true},
    {"sink_nvmm", run_sink_nvmm, .has_own_thread = true},
    {"sink_image", run_sink_image, .has_own_thread = true, .is_portable = true},
    {"sink_planes", run_sink_planes, .has_own_thread = true, .is_portable = true},
    {"stream_output", run_stream_output, .is_portable = false},
    {"stream_texture", run_stream_texture, .is_portable = true},
    {"stream_planes", run_stream_planes, .is_portable = false},
    {"gbm_double", run_gbm_double, .is_portable = false},
    {"gbm_triple", run_gbm_triple, .is_portable = false},
    {"dma_buf_formats", run_dma_buf_formats, .is_portable = false},
    {"dma_buf_renderbuffer", run_dma_buf_renderbuffer, .is_portable = false},
    {"memory_objects", run_memory_objects, .is_portable = false},
    {"hidden_writer", run_hidden_writer, .is_portable = false},
    {"render_to_texture", run_render_to_texture, .is_portable = true},
    {"eight_samples", run_eight_samples, .is_portable = true},
    {"describe", run_describe, .is_portable = true},
    {0},
};
