#include "texture.h"

#include "annotate.h"
#include "matrix.h"

#include <math.h>
#include <stdint.h>

enum {
    SIZE = 256
};

static float lattice(int x, int y, int period) {
    uint32_t hash = (uint32_t)(x % period) * 2654435761u ^ (uint32_t)(y % period + 7) * 40503u;
    hash = (hash ^ hash >> 15) * 2246822519u;
    return (float)(hash >> 16) / 65535;
}

static float blend(float a, float b, float t) {
    return a + (b - a) * t * t * (3 - 2 * t);
}

static float turbulence(float u, float v) {
    float sum = 0;
    for (int period = 4; period <= 64; period *= 2) {
        int x = (int)(u * period), y = (int)(v * period);
        float s = u * period - x, t = v * period - y;
        float below = blend(lattice(x, y, period), lattice(x + 1, y, period), s);
        float above = blend(lattice(x, y + 1, period), lattice(x + 1, y + 1, period), s);
        sum += blend(below, above, t) * 2 / period;
    }
    return sum;
}

static struct vec3 marble(float u, float v) {
    float vein = powf(1 - fabsf(sinf((u + 2 * v + 1.6f * turbulence(u, v)) * TAU)), 4);
    return (struct vec3){0.93f - 0.3f * vein, 0.9f - 0.3f * vein, 0.87f - 0.26f * vein};
}

static struct vec3 tiles(float u, float v) {
    float across = fabsf(fmodf(u * 2, 1) - 0.5f), down = fabsf(fmodf(v * 2, 1) - 0.5f);
    if (fmaxf(across, down) > 0.488f || across + down > 0.9f) {
        return (struct vec3){1, 0.76f, 0.42f};
    }
    float grain = marble(u, v).x * (0.8f + 0.4f * turbulence(v, u));
    float shade = grain * ((u < 0.5f) == (v < 0.5f) ? 0.62f : 0.36f);
    return (struct vec3){shade * 0.9f, shade * 0.98f, shade * 1.08f};
}

static struct vec3 brushed(float u, float v) {
    float shade = 0.88f + 0.12f * turbulence(u * 8, v);
    return (struct vec3){shade, shade, shade};
}

static const struct {
    const char *name;
    struct vec3 (*color)(float u, float v);
} patterns[TEXTURE_PATTERN_COUNT] = {
    [TEXTURE_TILES] = {"floor tiles", tiles},
    [TEXTURE_MARBLE] = {"marble", marble},
    [TEXTURE_BRUSHED] = {"brushed metal", brushed},
};

GLuint texture_create(enum texture_pattern pattern) {
    static GLubyte texels[SIZE][SIZE][4];
    for (int y = 0; y < SIZE; y++) {
        for (int x = 0; x < SIZE; x++) {
            struct vec3 color = patterns[pattern].color((x + 0.5f) / SIZE, (y + 0.5f) / SIZE);
            texels[y][x][0] = (GLubyte)(color.x * 255);
            texels[y][x][1] = (GLubyte)(color.y * 255);
            texels[y][x][2] = (GLubyte)(color.z * 255);
            texels[y][x][3] = 255;
        }
    }
    GLuint texture;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, SIZE, SIZE, 0, GL_RGBA, GL_UNSIGNED_BYTE, texels);
    glGenerateMipmap(GL_TEXTURE_2D);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_NEAREST);
    annotate_label(GL_TEXTURE, texture, patterns[pattern].name);
    return texture;
}
