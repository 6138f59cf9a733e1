/* What the video players share. */
#pragma once
#include "harness.h"
#include "tests/tegra/nvbuf/nvbufsurface.h"

NvBufSurface *video_buffer(NvBufSurfaceColorFormat format);
/* Writes a picture as a hardware decoder does. */
void video_decode(NvBufSurface *buffer, int seed);
EGLImage video_map_image(NvBufSurface *buffer);

/* nveglglessink draws an indexed quad from buffers, here into tile 0. */
void sink_prepare_quad(void);
void sink_draw_quad(void);
