#include "replay/cli/commands/doctor_round_trip.h"
#include "core/gl/own_program.h"
#include "replay/player/host_profile.h"

#define SIDE 64

/* The texture and the program are made in frame 0, so a capture of a later one must save them. */
static void draw_frames(const struct host *host, EGLSurface surface) {
    static const GLubyte texels[] = {255, 0, 0, 255, 0, 255, 0, 255, 0, 0, 255, 255, 9, 9, 9, 255};
    GLuint texture;
    gl.UseProgram(own_program_create(&(struct own_program){
        .vertex = "#version 300 es\nout vec2 uv;\n"
                  "void main() { uv = vec2(gl_VertexID & 1, gl_VertexID / 2); gl_Position = "
                  "vec4(uv * 1.8 "
                  "- 0.9, 0, 1); }",
        .fragment = "#version 300 es\nprecision mediump float; in vec2 uv; out vec4 color;\n"
                    "uniform sampler2D image; void main() { color = texture(image, uv); }"}));
    gl.GenTextures(1, &texture);
    gl.BindTexture(GL_TEXTURE_2D, texture);
    gl.TexStorage2D(GL_TEXTURE_2D, 1, GL_RGBA8, 2, 2);
    gl.TexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 2, 2, GL_RGBA, GL_UNSIGNED_BYTE, texels);
    for (int frame = 0; frame < 3; frame++) {
        gl.Clear(GL_COLOR_BUFFER_BIT);
        gl.DrawArrays(GL_TRIANGLES, 0, 3);
        eglSwapBuffers(host->display, surface);
    }
}

json_t *round_trip_draw(void) {
    const struct host *host = host_get();
    bool is_exact;
    EGLContext context = host ? host_create_context(host, EGL_NO_CONTEXT) : NULL;
    EGLSurface surface =
        context ? host_create_surface(host, &(struct surface_format){8, 8, 8, .alpha = 8}, SIDE,
                                      SIDE, &is_exact)
                : NULL;
    if (!surface || !eglMakeCurrent(host->display, surface, surface, context))
        return NULL;
    draw_frames(host, surface);
    json_t *driver =
        json_pack("{s:s,s:s,s:i,s:i,s:s++}", "renderer", host->renderer, "version", host->version,
                  "es", gl_integer(GL_MAJOR_VERSION) * 10 + gl_integer(GL_MINOR_VERSION), "samples",
                  gl_integer(GL_MAX_SAMPLES), "extensions", " ",
                  (const char *)gl.GetString(GL_EXTENSIONS), " ");
    struct bytes unused = {0};
    json_object_set_new(driver, "core_profile",
                        json_integer(host_profile_version(host, PROFILE_CORE, &unused)));
    json_object_set_new(driver, "compatibility_profile",
                        json_integer(host_profile_version(host, PROFILE_COMPATIBILITY, &unused)));
    bytes_finish(&unused);
    return driver;
}
