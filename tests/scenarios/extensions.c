// Functions beyond ES 3.2. Drivers also take some on an ES context by their desktop names.
#include "draw.h"

// Each of these three uses what frame 0 made with the call, and makes the call again in frame 6.
static void desktop_buffer_storage(int frame) {
    LOAD(PFNGLBUFFERSTORAGEEXTPROC, glBufferStorage);
    static GLuint buffers[2];
    if (frame == 0 || frame == 6) {
        glGenBuffers(1, &buffers[frame / 6]);
        glBindBuffer(GL_UNIFORM_BUFFER, buffers[frame / 6]);
        glBufferStorage(GL_UNIFORM_BUFFER, PALETTE_BYTES, noise(frame), 0);
    }
    for (int i = 0; i < 2 && buffers[i]; i++) {
        show_buffer(buffers[i], cell(frame + i));
    }
}

static void desktop_texture_view(int frame) {
    LOAD(PFNGLTEXTUREVIEWOESPROC, glTextureView);
    static GLuint texture, views[2];
    if (frame == 0) {
        texture = texture_create(GL_TEXTURE_2D);
        glTexStorage2D(GL_TEXTURE_2D, 2, GL_RGBA8, 8, 8);
    }
    if (frame == 0 || frame == 6) {
        glGenTextures(1, &views[frame / 6]);
        glTextureView(views[frame / 6], GL_TEXTURE_2D, texture, GL_RGBA8, frame / 6, 1, 0, 1);
    }
    // A view shows these writes only if it still shares the texture's storage.
    glBindTexture(GL_TEXTURE_2D, texture);
    for (int level = 0; level < 2; level++) {
        glTexSubImage2D(GL_TEXTURE_2D, level, 0, 0, 8 >> level, 8 >> level, GL_RGBA,
                        GL_UNSIGNED_BYTE, noise(frame + level));
    }
    for (int i = 0; i < 2 && views[i]; i++) {
        show_texture(views[i], cell(i));
    }
}

static void desktop_polygon_offset_clamp(int frame) {
    LOAD(PFNGLPOLYGONOFFSETCLAMPEXTPROC, glPolygonOffsetClamp);
    if (frame == 0 || frame == 6) {
        glPolygonOffsetClamp(0, 1 << 23, frame == 0 ? 0.11f : 0.21f);
    }
    glEnable(GL_DEPTH_TEST);
    glEnable(GL_POLYGON_OFFSET_FILL);
    paint(WHOLE, BLUE);
    glDisable(GL_POLYGON_OFFSET_FILL);
    // The cells step away, so the number that show measures the offset.
    for (int i = 0; i < 16; i++) {
        struct box box = cell(i);
        box.z = i * 0.05f;
        paint(box, frame_color(frame));
    }
}

// One slice is attached before the frames, and each frame moves on to the next and adds to it.
static void slices_attached_as_in_es2(int frame) {
    LOAD(PFNGLFRAMEBUFFERTEXTURE3DOESPROC, glFramebufferTexture3DOES);
    static GLuint texture, framebuffer, show_slices;
    if (frame == 0) {
        texture = texture_create(GL_TEXTURE_3D);
        glTexStorage3D(GL_TEXTURE_3D, 1, GL_RGBA8, SIZE, SIZE, 4);
        framebuffer = framebuffer_create();
        for (int slice = 0; slice < 4; slice++) {
            glFramebufferTexture3DOES(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_3D, texture,
                                      0, slice);
            glClear(GL_COLOR_BUFFER_BIT);
        }
        show_slices = quad_program(FRAGMENT("uniform highp sampler3D image;",
                                            "texture(image, vec3(uv, fract(uv.y * 8.0)))"));
    }
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    paint(bar(frame), frame_color(frame));
    glFramebufferTexture3DOES(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_3D, texture, 0,
                              (frame + 1) % 4);
    paint(cell(frame), WHITE);
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    quad_draw(show_slices, WHOLE);
}

static void viewport_array_once(int frame) {
    LOAD(PFNGLVIEWPORTINDEXEDFOESPROC, glViewportIndexedfOES);
    LOAD(PFNGLSCISSORINDEXEDOESPROC, glScissorIndexedOES);
    LOAD(PFNGLDEPTHRANGEINDEXEDFOESPROC, glDepthRangeIndexedfOES);
    LOAD(PFNGLENABLEIOESPROC, glEnableiOES);
    LOAD(PFNGLVIEWPORTARRAYVOESPROC, glViewportArrayvOES);
    static GLuint program;
    if (frame == 0) {
        program = glCreateProgram();
        program_attach(program, GL_VERTEX_SHADER, quad_vertex_source);
        program_attach(program, GL_GEOMETRY_SHADER,
                       "#version 320 es\n"
                       "#extension GL_OES_viewport_array : require\n"
                       "layout(triangles, invocations = 4) in;\n"
                       "layout(triangle_strip, max_vertices = 3) out;\n"
                       "void main() {\n"
                       "    for (int i = 0; i < 3; i++) {\n"
                       "        gl_ViewportIndex = gl_InvocationID;\n"
                       "        gl_Position = gl_in[i].gl_Position;\n"
                       "        EmitVertex();\n"
                       "    }\n"
                       "}\n");
        program_attach(program, GL_FRAGMENT_SHADER,
                       GLSL "out vec4 color;\n"
                            "void main() { color = vec4(gl_FragCoord.z, 0.8, 0.3, 1.0); }\n");
        program_link(program);
        for (int i = 0; i < 4; i++) {
            int x = i % 2 * 32, y = i / 2 * 32;
            glViewportIndexedfOES(i, x, y, 30 - i, 30);
            glScissorIndexedOES(i, x, y + 4, 32, 10 + i * 4);
            glDepthRangeIndexedfOES(i, i * 0.2f, i * 0.2f + 0.3f);
        }
        glViewportArrayvOES(1, 2, (GLfloat[]){32, 0, 29, 30, 0, 32, 28, 30});
        glEnableiOES(GL_SCISSOR_TEST, 1);
        glEnableiOES(GL_SCISSOR_TEST, 2);
    }
    quad_draw(program, (struct box){frame % 10 * 2, 0, 44, SIZE, 0});
}

const struct scenario extension_scenarios[] = {
    {"desktop_buffer_storage", .draw = desktop_buffer_storage},
    {"desktop_texture_view", .draw = desktop_texture_view},
    {"desktop_polygon_offset_clamp", .draw = desktop_polygon_offset_clamp},
    {"slices_attached_as_in_es2", .draw = slices_attached_as_in_es2},
    {"viewport_array_once", .draw = viewport_array_once},
    {0},
};
