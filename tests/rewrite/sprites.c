/* Four frames of many tiny draws over 64 textures, one of which is wrong.
 *
 * usage: sprites DRAWS WRONG [error]
 *
 * Draw 0 clears. Draw WRONG paints pixels 8-15 by 8-15 from the top left of the 256x256 window with
 * its texture's red alone; no other comes near. With "error", a glUniform4f after it is given the
 * location of a sampler. */
#include "setup.h"
#include <stdint.h>
#include <stdlib.h>

#define SIDE 256
#define TEXTURES 64
#define TEXTURE_SIDE 16

static const char vertex_source[] =
    GLSL "layout(location = 0) in vec2 corner; uniform mat4 place; out vec2 uv;\n"
         "void main() { uv = corner; gl_Position = place * vec4(corner, 0, 1); }\n";
static const char fragment_source[] =
    GLSL "in vec2 uv; out vec4 color; uniform sampler2D picture; uniform vec4 tint;\n"
         "void main() { color = texture(picture, uv) * tint; }\n";

static GLuint textures[TEXTURES];

static void set_up(void) {
    static const float corners[] = {0, 0, 1, 0, 0, 1, 1, 1};
    uint32_t texels[TEXTURE_SIDE * TEXTURE_SIDE], noise = 1;
    GLuint buffer;
    glUseProgram(program_create("sprite", vertex_source, fragment_source));
    glGenBuffers(1, &buffer);
    glBindBuffer(GL_ARRAY_BUFFER, buffer);
    glBufferData(GL_ARRAY_BUFFER, sizeof corners, corners, GL_STATIC_DRAW);
    glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, NULL);
    glEnableVertexAttribArray(0);
    glGenTextures(TEXTURES, textures);
    for (int i = 0; i < TEXTURES; i++) {
        for (size_t texel = 0; texel < COUNT_OF(texels); texel++)
            texels[texel] = (noise = noise * 1664525 + 1013904223) >> 8;
        glBindTexture(GL_TEXTURE_2D, textures[i]);
        glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, TEXTURE_SIDE, TEXTURE_SIDE, 0, GL_RGBA,
                     GL_UNSIGNED_BYTE, texels);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    }
}

/* In pixels from the bottom left. */
static void draw_sprite(GLint place, int x, int y, int side) {
    float scale = 2.0f * (float)side / SIDE;
    glUniformMatrix4fv(place, 1, GL_FALSE,
                       (float[16]){scale, [5] = scale, [10] = 1, [12] = 2.0f * (float)x / SIDE - 1,
                                   2.0f * (float)y / SIDE - 1, 0, 1});
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
}

int main(int argc, char **argv) {
    if (argc < 3)
        return EXIT_FAILURE;
    int draws = (int)strtol(argv[1], NULL, 10), wrong = (int)strtol(argv[2], NULL, 10);
    window_open(SIDE, SIDE);
    set_up();
    GLint place = uniform("place"), tint = uniform("tint"), picture = uniform("picture");
    for (int frame = 0; frame < 4; frame++) {
        glClear(GL_COLOR_BUFFER_BIT);
        for (int i = 1; i <= draws; i++) {
            glBindTexture(GL_TEXTURE_2D, textures[i / 16 % TEXTURES]);
            glUniform4f(tint, 1, i == wrong ? 0 : 1, i == wrong ? 0 : (float)(i % 7) / 6, 1);
            if (i == wrong)
                draw_sprite(place, 8, SIDE - 16, 8);
            else
                draw_sprite(place, (i * 37 + frame) % 251, i * 91 % 223, 3);
            if (i == wrong && argc > 3)
                glUniform4f(picture, 1, 2, 3, 4);
        }
        window_swap();
    }
    return 0;
}
