#include "inspector/ui/renderer.h"
#include <GLES3/gl3.h>

static const char vertex_source[] =
    "#version 300 es\n"
    "uniform vec2 size;\n"
    "layout(location = 0) in vec4 position_and_texel;\n"
    "layout(location = 1) in vec4 color;\n"
    "out vec2 texel;\n"
    "out vec4 tint;\n"
    "void main() {\n"
    "    vec2 position = position_and_texel.xy / size * 2.0 - 1.0;\n"
    "    gl_Position = vec4(position.x, -position.y, 0.0, 1.0);\n"
    "    texel = position_and_texel.zw;\n"
    "    tint = color;\n"
    "}\n";

static const char fragment_source[] = "#version 300 es\n"
                                      "precision highp float;\n"
                                      "uniform highp sampler2D image;\n"
                                      "in vec2 texel;\n"
                                      "in vec4 tint;\n"
                                      "out vec4 color;\n"
                                      "void main() {\n"
                                      "    color = tint * texture(image, texel);\n"
                                      "}\n";

static struct {
    GLint size_location;
    int height;
    unsigned texture_changes;
} renderer;

void texture_init(struct texture *texture, int width, int height, const uint8_t *colors) {
    *texture = (struct texture){.channels = CHANNELS_RGBA, .is_smooth = true};
    glGenTextures(1, &texture->name);
    glBindTexture(GL_TEXTURE_2D, texture->name);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, width, height, 0, GL_RGBA, GL_UNSIGNED_BYTE, colors);
    if (glGetError() != GL_NO_ERROR)
        texture_finish(texture);
    renderer.texture_changes++;
}

void texture_finish(struct texture *texture) {
    if (texture->name)
        glDeleteTextures(1, &texture->name);
    texture->name = 0;
}

void texture_prepare(struct texture *texture, enum channels channels, float zoom) {
    static const GLint swizzles[CHANNELS_COUNT][4] = {
        [CHANNELS_RGB] = {GL_RED, GL_GREEN, GL_BLUE, GL_ONE},
        [CHANNELS_RGBA] = {GL_RED, GL_GREEN, GL_BLUE, GL_ALPHA},
        [CHANNELS_RED] = {GL_RED, GL_RED, GL_RED, GL_ONE},
        [CHANNELS_GREEN] = {GL_GREEN, GL_GREEN, GL_GREEN, GL_ONE},
        [CHANNELS_BLUE] = {GL_BLUE, GL_BLUE, GL_BLUE, GL_ONE},
        [CHANNELS_ALPHA] = {GL_ALPHA, GL_ALPHA, GL_ALPHA, GL_ONE},
    };
    bool is_smooth = zoom < 1, needs_mipmaps = zoom < 0.5f && !texture->has_mipmaps;
    if (channels == texture->channels && is_smooth == texture->is_smooth && !needs_mipmaps)
        return;
    glBindTexture(GL_TEXTURE_2D, texture->name);
    if (needs_mipmaps)
        glGenerateMipmap(GL_TEXTURE_2D);
    texture->has_mipmaps |= needs_mipmaps;
    texture->channels = channels;
    texture->is_smooth = is_smooth;
    for (int i = 0; i < 4; i++)
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_SWIZZLE_R + i, swizzles[channels][i]);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, is_smooth ? GL_LINEAR : GL_NEAREST);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER,
                    !is_smooth             ? GL_NEAREST
                    : texture->has_mipmaps ? GL_LINEAR_MIPMAP_NEAREST
                                           : GL_LINEAR);
    renderer.texture_changes++;
}

static void attach_shader(GLuint program, GLenum stage, const char *source) {
    GLuint shader = glCreateShader(stage);
    glShaderSource(shader, 1, &source, NULL);
    glCompileShader(shader);
    glAttachShader(program, shader);
    glDeleteShader(shader);
}

bool renderer_init(void) {
    GLuint program = glCreateProgram(), buffers[2];
    GLint is_linked = GL_FALSE;
    attach_shader(program, GL_VERTEX_SHADER, vertex_source);
    attach_shader(program, GL_FRAGMENT_SHADER, fragment_source);
    glLinkProgram(program);
    glGetProgramiv(program, GL_LINK_STATUS, &is_linked);
    if (!is_linked)
        return false;
    glUseProgram(program);
    renderer.size_location = glGetUniformLocation(program, "size");
    glGenBuffers(2, buffers);
    glBindBuffer(GL_ARRAY_BUFFER, buffers[0]);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, buffers[1]);
    glEnableVertexAttribArray(0);
    glEnableVertexAttribArray(1);
    glDisable(GL_DITHER);
    glEnable(GL_BLEND);
    glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE);
    return true;
}

unsigned renderer_texture_changes(void) {
    return renderer.texture_changes;
}

void renderer_begin(int width, int height, uint32_t background) {
    renderer.height = height;
    glViewport(0, 0, width, height);
    glUniform2f(renderer.size_location, (float)width, (float)height);
    glDisable(GL_SCISSOR_TEST);
    glClearColor((float)(background >> 24) / 255, (float)(background >> 16 & 255) / 255,
                 (float)(background >> 8 & 255) / 255, 1);
    glClear(GL_COLOR_BUFFER_BIT);
    glEnable(GL_SCISSOR_TEST);
}

void renderer_load(const struct vertex *vertices, size_t vertex_count, const uint16_t *indices,
                   size_t index_count) {
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(vertex_count * sizeof *vertices), vertices,
                 GL_STREAM_DRAW);
    glBufferData(GL_ELEMENT_ARRAY_BUFFER, (GLsizeiptr)(index_count * sizeof *indices), indices,
                 GL_STREAM_DRAW);
}

void renderer_draw(const struct batch *batch) {
    size_t start = batch->first_vertex * sizeof(struct vertex);
    if (batch->right <= batch->left || batch->bottom <= batch->top || !batch->index_count)
        return;
    glScissor((GLint)batch->left, renderer.height - (GLint)batch->bottom,
              (GLsizei)(batch->right - batch->left), (GLsizei)(batch->bottom - batch->top));
    /* ES 3.0 has no base vertex, so the attributes move instead. */
    glVertexAttribPointer(0, 4, GL_FLOAT, GL_FALSE, sizeof(struct vertex), (void *)start);
    glVertexAttribPointer(1, 4, GL_UNSIGNED_BYTE, GL_TRUE, sizeof(struct vertex),
                          (void *)(start + offsetof(struct vertex, color)));
    glBindTexture(GL_TEXTURE_2D, batch->texture);
    glDrawElements(GL_TRIANGLES, (GLsizei)batch->index_count, GL_UNSIGNED_SHORT,
                   (void *)(batch->first_index * sizeof(uint16_t)));
}
