/* The programs of tegra-gl. */
#pragma once
#include "harness.h"

void run_nveglrenderer(void);
void run_argus_preview(void);
void run_argus_images(void);
void run_sink_nvmm(void);
void run_sink_image(void);
void run_sink_planes(void);
void run_stream_output(void);
void run_stream_texture(void);
void run_stream_planes(void);
void run_gbm_double(void);
void run_gbm_triple(void);
void run_dma_buf_formats(void);
void run_dma_buf_renderbuffer(void);
void run_memory_objects(void);
void run_hidden_writer(void);
void run_render_to_texture(void);
void run_eight_samples(void);
void run_describe(void);
