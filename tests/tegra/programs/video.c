#include "video.h"

NvBufSurface *video_buffer(NvBufSurfaceColorFormat format) {
    NvBufSurface *buffer;
    require(NvBufSurfaceCreate(&buffer, 1, &(NvBufSurfaceCreateParams){WIDTH, HEIGHT, format}) ==
            0);
    return buffer;
}

void video_decode(NvBufSurface *buffer, int seed) {
    const NvBufSurfaceParams *params = buffer->surfaceList;
    void *const *planes = params->mappedAddr.addr;
    if (params->colorFormat == NVBUF_COLOR_FORMAT_NV12)
        picture_fill_nv12(planes[0], planes[1], params->pitch, seed);
    else
        picture_fill(planes[0], params->pitch, 4, seed);
}

EGLImage video_map_image(NvBufSurface *buffer) {
    require(NvBufSurfaceMapEglImage(buffer, 0) == 0);
    return buffer->surfaceList->mappedAddr.eglImage;
}

void sink_prepare_quad(void) {
    static const GLfloat corners[] = {1,  1, 0, 1, 0, 1,  -1, 0, 1, 1,
                                      -1, 1, 0, 0, 0, -1, -1, 0, 0, 1};
    static const GLushort indices[] = {0, 1, 2, 3};
    make_buffer(GL_ARRAY_BUFFER, sizeof corners, corners);
    make_buffer(GL_ELEMENT_ARRAY_BUFFER, sizeof indices, indices);
}

void sink_draw_quad(void) {
    clear_window();
    choose_tile(0);
    glEnableVertexAttribArray(0);
    glEnableVertexAttribArray(1);
    glVertexAttribPointer(0, 3, GL_FLOAT, GL_FALSE, 5 * sizeof(GLfloat), NULL);
    glVertexAttribPointer(1, 2, GL_FLOAT, GL_FALSE, 5 * sizeof(GLfloat),
                          (void *)(3 * sizeof(GLfloat)));
    glDrawElements(GL_TRIANGLE_STRIP, 4, GL_UNSIGNED_SHORT, NULL);
    glDisableVertexAttribArray(0);
    glDisableVertexAttribArray(1);
}
