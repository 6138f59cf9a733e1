// Direct state access and multi-bind, on objects that are bound nowhere.
#include "draw.h"

#include <string.h>

static GLuint created_texture(GLenum target, int seed) {
    GLuint texture;
    glCreateTextures(target, 1, &texture);
    glObjectLabel(GL_TEXTURE, texture, -1, "created");
    glTextureParameteri(texture, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTextureStorage2D(texture, 1, GL_RGBA8, 8, 8);
    if (target == GL_TEXTURE_2D) {
        glTextureSubImage2D(texture, 0, 0, 0, 8, 8, GL_RGBA, GL_UNSIGNED_BYTE, noise(seed));
    }
    return texture;
}

static GLuint created_buffer(int seed, GLbitfield flags) {
    GLuint buffer;
    glCreateBuffers(1, &buffer);
    glNamedBufferStorage(buffer, PALETTE_BYTES, noise(seed), flags);
    return buffer;
}

static void named_buffers(int frame) {
    const GLbitfield persistent = GL_MAP_WRITE_BIT | GL_MAP_PERSISTENT_BIT | GL_MAP_COHERENT_BIT;
    static GLuint buffers[3], bystander;
    static GLubyte *map;
    if (frame == 0) {
        buffers[0] = created_buffer(1, GL_DYNAMIC_STORAGE_BIT);
        buffers[1] = created_buffer(2, persistent);
        map = glMapNamedBufferRange(buffers[1], 0, PALETTE_BYTES, persistent);
        glCreateBuffers(1, &buffers[2]);
        glNamedBufferData(buffers[2], PALETTE_BYTES, noise(3), GL_DYNAMIC_DRAW);
        bystander = buffer_create(GL_COPY_WRITE_BUFFER, PALETTE_BYTES, noise(4));
    }
    require(map != NULL, "a persistent map");
    GLint flags;
    glGetNamedBufferParameteriv(buffers[1], GL_BUFFER_STORAGE_FLAGS, &flags);
    observe("storage flags", flags);
    glFinish();
    memcpy(map + frame * 16, noise(frame), 16);
    glNamedBufferSubData(buffers[0], frame * 8, 8, noise(frame + 1));
    glClearNamedBufferSubData(buffers[0], GL_RGBA8, 128 + frame * 8, 8, GL_RGBA, GL_UNSIGNED_BYTE,
                              noise(frame + 2));
    glCopyNamedBufferSubData(buffers[1], buffers[2], frame * 16, 0, 16);
    memcpy((GLubyte *)glMapNamedBuffer(buffers[2], frame % 2 ? GL_READ_WRITE : GL_WRITE_ONLY) + 32 +
               frame * 4,
           noise(frame + 3), 4);
    glUnmapNamedBuffer(buffers[2]);
    observe_bytes("read", glMapNamedBuffer(buffers[2], GL_READ_ONLY), PALETTE_BYTES);
    glUnmapNamedBuffer(buffers[2]);
    // It must still be bound.
    glBufferSubData(GL_COPY_WRITE_BUFFER, frame * 4, 4, noise(frame + 4));
    for (int i = 0; i < 3; i++) {
        show_buffer(buffers[i], cell(i));
    }
    show_buffer(bystander, cell(3));
    glNamedBufferSubData(12345, 0, 4, noise(0));
    expect_error(GL_INVALID_OPERATION);
    observe("made by the error", glIsBuffer(12345));
}

static void named_cube_faces(int frame) {
    static GLuint cube, framebuffer, program;
    if (frame == 0) {
        cube = created_texture(GL_TEXTURE_CUBE_MAP, 0);
        glTextureSubImage3D(cube, 0, 0, 0, 0, 8, 8, 6, GL_RGBA, GL_UNSIGNED_BYTE, noise(1));
        glCreateFramebuffers(1, &framebuffer);
        program = quad_program(
            FRAGMENT("layout(binding = 2) uniform samplerCube cube;",
                     "texture(cube, vec3(cos(uv.x * 6.3), uv.y * 6 - 3, sin(uv.x * 6.3)))"));
    }
    glPixelStorei(GL_UNPACK_SKIP_IMAGES, 1);
    glTextureSubImage3D(cube, 0, frame % 6, 2, 1, 2, 3, 4, GL_RGBA, GL_UNSIGNED_BYTE, noise(frame));
    glNamedFramebufferTextureLayer(framebuffer, GL_COLOR_ATTACHMENT0, cube, 0, frame % 2 * 5);
    glClearNamedFramebufferfv(framebuffer, GL_COLOR, 0, (float[]){frame * 0.1f, 0.5f, 0, 1});
    glCopyTextureSubImage3D(cube, 0, 0, 6, 4, 0, 0, 1 + frame % 8, 2);
    glBindTextureUnit(2, cube);
    quad_draw(program, WHOLE);
    glBindTextureUnit(2, 0);
    quad_draw(program, cell(0));
}

static void named_buffer_textures(int frame) {
    static GLuint program, buffers[2];
    GLuint texture;
    if (frame == 0) {
        program = quad_program(FRAGMENT("layout(binding = 1) uniform samplerBuffer row;",
                                        "texelFetch(row, int(uv.x * 64))"));
        buffers[0] = created_buffer(1, 0);
        buffers[1] = created_buffer(2, 0);
    }
    glCreateTextures(GL_TEXTURE_BUFFER, 1, &texture);
    glTextureBuffer(texture, GL_RGBA8, buffers[frame % 2]);
    glBindTextureUnit(1, texture);
    quad_draw(program, WHOLE);
    glDeleteTextures(1, &texture);
}

// The matrices and arrays are not the selected ones.
static void named_fixed_function(int frame) {
    static GLuint array, buffer, texture;
    if (frame == 0) {
        texture = noise_texture(8, 1);
        glBindTexture(GL_TEXTURE_2D, 0);
        buffer = buffer_create(GL_COPY_READ_BUFFER, 24, (float[]){0, 0, 1, 0, 0, 1});
        glGenVertexArrays(1, &array);
        glVertexArrayVertexOffsetEXT(array, buffer, 2, GL_FLOAT, 0, 0);
        glVertexArrayMultiTexCoordOffsetEXT(array, buffer, GL_TEXTURE1, 2, GL_FLOAT, 0, 0);
        glEnableVertexArrayEXT(array, GL_VERTEX_ARRAY);
        glEnableVertexArrayEXT(array, GL_TEXTURE1);
        glBindMultiTextureEXT(GL_TEXTURE1, GL_TEXTURE_2D, texture);
        glEnableIndexedEXT(GL_TEXTURE_2D, 1);
        glBindVertexArray(array);
    }
    glMatrixPushEXT(GL_PROJECTION);
    glMatrixOrthoEXT(GL_PROJECTION, -0.1, 1 + frame * 0.1, -0.1, 1, -1, 1);
    glMatrixRotatefEXT(GL_TEXTURE1, 10, 0, 0, 1);
    glMultiTexEnviEXT(GL_TEXTURE1, GL_TEXTURE_ENV, GL_TEXTURE_ENV_MODE,
                      frame % 2 ? GL_ADD : GL_MODULATE);
    glColor3f(0.5f, 0.2f, 0.7f);
    glScalef(0.99f, 1, 1);
    glDrawArrays(GL_TRIANGLES, 0, 3);
    glDisableClientStateiEXT(GL_TEXTURE_COORD_ARRAY, 1);
    glDisableIndexedEXT(GL_TEXTURE_2D, 1);
    glMatrixTranslatefEXT(GL_PROJECTION, 0.5f, 0.5f, 0);
    glDrawArrays(GL_TRIANGLES, 0, 3);
    glEnableIndexedEXT(GL_TEXTURE_2D, 1);
    glEnableClientStateIndexedEXT(GL_TEXTURE_COORD_ARRAY, 1);
    glMatrixPopEXT(GL_PROJECTION);
}

static void named_framebuffers(int frame) {
    static GLuint framebuffer, texture, depth;
    if (frame == 0) {
        glCreateFramebuffers(1, &framebuffer);
        glCreateRenderbuffers(1, &depth);
        glNamedRenderbufferStorage(depth, GL_DEPTH24_STENCIL8, 8, 8);
        texture = created_texture(GL_TEXTURE_2D, 1);
        glNamedFramebufferTexture(framebuffer, GL_COLOR_ATTACHMENT1, texture, 0);
        glNamedFramebufferRenderbuffer(framebuffer, GL_DEPTH_STENCIL_ATTACHMENT, GL_RENDERBUFFER,
                                       depth);
        glNamedFramebufferDrawBuffers(framebuffer, 1, (GLenum[]){GL_COLOR_ATTACHMENT1});
        glNamedFramebufferReadBuffer(framebuffer, GL_COLOR_ATTACHMENT1);
        // The framebuffer alone keeps it.
        glDeleteTextures(1, &texture);
    }
    glClearNamedFramebufferfi(framebuffer, GL_DEPTH_STENCIL, 0, 0.5f, 0);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glClearNamedFramebufferfv(0, GL_DEPTH, 0, (float[]){0});
    glEnable(GL_DEPTH_TEST);
    paint((struct box){(float)frame, 0, 1, 4, frame % 2 - 0.5f}, frame_color(frame));
    glDisable(GL_DEPTH_TEST);
    glBlitNamedFramebuffer(framebuffer, 0, 0, 0, 8, 8, 8, 8, 56, 56, GL_COLOR_BUFFER_BIT,
                           GL_NEAREST);
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
}

static void named_vertex_arrays(int frame) {
    static GLuint arrays[2], buffers[3], program;
    if (frame == 0) {
        program = mesh_program();
        glCreateVertexArrays(2, arrays);
        glCreateBuffers(3, buffers);
        glNamedBufferStorage(buffers[0], 24, (float[]){4, 4, 60, 8, 30, 60}, 0);
        glNamedBufferStorage(buffers[1], 256, noise(1), 0);
        glNamedBufferStorage(buffers[2], 3, (GLubyte[]){2, 0, 1}, 0);
    }
    GLuint array = arrays[frame % 2];
    glVertexArrayVertexBuffers(array, 2, 2, buffers, (GLintptr[]){0, frame * 4}, (GLsizei[]){8, 4});
    glVertexArrayAttribFormat(array, 0, 2, GL_FLOAT, GL_FALSE, 0);
    glVertexArrayAttribFormat(array, 1, GL_BGRA, GL_UNSIGNED_BYTE, GL_TRUE, 4);
    for (GLuint i = 0; i < 2; i++) {
        glVertexArrayAttribBinding(array, i, 2 + i);
        glEnableVertexArrayAttrib(array, i);
    }
    glVertexArrayElementBuffer(array, buffers[2]);
    glBindVertexArray(arrays[frame ? (frame + 1) % 2 : 0]);
    glUseProgram(program);
    glDrawElements(GL_TRIANGLES, 3, GL_UNSIGNED_BYTE, NULL);
}

static void many_bindings_at_once(int frame) {
    static GLuint textures[3], buffers[2], samplers[2], program;
    if (frame == 0) {
        for (int i = 0; i < 3; i++) {
            textures[i] = created_texture(GL_TEXTURE_2D, i);
        }
        buffers[0] = created_buffer(5, 0);
        buffers[1] = created_buffer(6, 0);
        glCreateSamplers(2, samplers);
        glSamplerParameteri(samplers[1], GL_TEXTURE_MAG_FILTER, GL_NEAREST);
        program = quad_program(
            FRAGMENT("layout(binding = 1) uniform sampler2D a[2];\n"
                     "layout(binding = 1, rgba8) uniform readonly image2D b;\n"
                     "layout(binding = 3, std140) uniform C { uvec4 c; };",
                     "(texture(a[0], uv) + texture(a[1], uv) + imageLoad(b, ivec2(uv * 8)) + "
                     "unpackUnorm4x8(c.x)) / 4"));
    }
    glBindTextures(1, 2, textures + frame % 2);
    glBindSamplers(1, 2, (GLuint[]){samplers[frame % 2], samplers[1]});
    glBindImageTextures(0, 2, (GLuint[]){0, textures[frame % 3]});
    glBindBuffersBase(GL_UNIFORM_BUFFER, 2, 2, (GLuint[]){0, buffers[frame % 2]});
    quad_draw(program, cell(0));
    // The others are bound all the same.
    glBindTextures(1, 2, (GLuint[]){12345, textures[0]});
    expect_error(GL_INVALID_OPERATION);
    glBindBuffersRange(GL_UNIFORM_BUFFER, 3, 1, buffers, (GLintptr[]){0}, (GLsizeiptr[]){16});
    quad_draw(program, cell(1));
    glBindTextures(2, 1, NULL);
    glBindSamplers(1, 2, NULL);
    quad_draw(program, cell(2));
    observe_integer("plain binding", GL_UNIFORM_BUFFER_BINDING);
}

// Its names need not have been bound, or even generated.
static void older_named_calls(int frame) {
    const GLuint texture = 40, buffer = 41, framebuffer = 42;
    if (frame == 0) {
        glTextureImage2DEXT(texture, GL_TEXTURE_2D, 0, GL_RGBA8, 8, 8, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                            noise(1));
        glTextureParameteriEXT(texture, GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
        glNamedBufferDataEXT(buffer, PALETTE_BYTES, noise(2), GL_DYNAMIC_DRAW);
        glNamedFramebufferTexture2DEXT(framebuffer, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture,
                                       0);
    }
    glNamedBufferSubDataEXT(buffer, frame * 8, 8, noise(frame));
    glBindMultiTextureEXT(GL_TEXTURE3, GL_TEXTURE_2D, texture);
    glMultiTexSubImage2DEXT(GL_TEXTURE3, GL_TEXTURE_2D, 0, frame % 8, 0, 1, 4, GL_RGBA,
                            GL_UNSIGNED_BYTE, noise(frame));
    glMultiTexParameteriEXT(GL_TEXTURE3, GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER,
                            frame % 2 ? GL_NEAREST : GL_LINEAR);
    show_texture(texture, cell(0));
    show_buffer(buffer, cell(1));
    glBindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer);
    glBlitFramebuffer(0, 0, 8, 8, 32, 32, 48, 48, GL_COLOR_BUFFER_BIT, GL_NEAREST);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, 0);
}

static const struct scenario scenarios[] = {
    {"named_buffers", .draw = named_buffers},
    {"named_cube_faces", .draw = named_cube_faces},
    {"named_buffer_textures", .draw = named_buffer_textures},
    {"named_fixed_function", .draw = named_fixed_function, .context = CONTEXT_COMPATIBILITY},
    {"named_framebuffers", .draw = named_framebuffers},
    {"named_vertex_arrays", .draw = named_vertex_arrays},
    {"many_bindings_at_once", .draw = many_bindings_at_once},
    {"older_named_calls", .draw = older_named_calls, .context = CONTEXT_COMPATIBILITY},
    {0},
};
DESKTOP_THEME(scenarios)
