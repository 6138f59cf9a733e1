// Every kind of texture, and the parameters that change what sampling it gives.
#include "draw.h"

static void upload_level(GLenum target, int level, int size, int seed) {
    glTexImage2D(target, level, GL_RGBA8, size, size, 0, GL_RGBA, GL_UNSIGNED_BYTE, noise(seed));
}

static GLuint mipmapped_texture(int seed) {
    GLuint texture = texture_create(GL_TEXTURE_2D);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST_MIPMAP_NEAREST);
    for (int level = 0; level < 5; level++) {
        upload_level(GL_TEXTURE_2D, level, 16 >> level, seed + level);
    }
    return texture;
}

// Slides with the frame, so that no two frames look alike.
static struct box sliding(int frame) {
    return (struct box){frame % 10, 0, 48, SIZE, 0};
}

static void sampler_objects(int frame) {
    static GLuint program, samplers[2];
    if (frame == 0) {
        program = quad_program(FRAGMENT("layout(binding = 4) uniform sampler2D image;",
                                        "texture(image, uv * 2.0 - 0.5)"));
        glActiveTexture(GL_TEXTURE4);
        mipmapped_texture(1);
        glActiveTexture(GL_TEXTURE1);
        glGenSamplers(2, samplers);
        glSamplerParameteri(samplers[0], GL_TEXTURE_WRAP_S, GL_MIRRORED_REPEAT);
        glSamplerParameterf(samplers[0], GL_TEXTURE_MIN_LOD, 1.5f);
        glSamplerParameteri(samplers[1], GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
        glSamplerParameteri(samplers[1], GL_TEXTURE_MIN_FILTER, GL_LINEAR);
        glBindSampler(4, samplers[0]);
    }
    quad_draw(program, (struct box){0, 0, 30, SIZE, 0});
    glBindSampler(4, samplers[1]);
    quad_draw(program, (struct box){32, frame % 10, 32, 48, 0});
    glBindSampler(4, samplers[0]);
}

static void texture_swizzle(int frame) {
    static GLuint texture;
    if (frame == 0) {
        texture = noise_texture(4, 1);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_SWIZZLE_R, GL_ALPHA);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_SWIZZLE_G, GL_RED);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_SWIZZLE_B, GL_ONE);
    } else if (frame == RANGE_LAST) {
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_SWIZZLE_B, GL_GREEN); // hidden until now
    }
    show_texture(texture, sliding(frame));
}

static void base_and_max_level(int frame) {
    static GLuint texture;
    if (frame == 0) {
        texture = mipmapped_texture(1);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_BASE_LEVEL, 1);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAX_LEVEL, 2);
    } else if (frame == 6) {
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_BASE_LEVEL, 0);
    } else if (frame == 7) {
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAX_LEVEL, 4);
    }
    for (int size = 32; size >= 1; size /= 2) {
        show_texture(texture, (struct box){SIZE - 2 * size, 8, size, size, 0});
    }
}

// All sample black in frame 5. Frame 6 completes them, and shows what they held all along.
static void incomplete_textures(int frame) {
    static GLuint no_mipmaps, wrong_size, no_base;
    if (frame == 0) {
        no_mipmaps = noise_texture(4, 1);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
        wrong_size = mipmapped_texture(2);
        upload_level(GL_TEXTURE_2D, 2, 7, 9);
        no_base = texture_create(GL_TEXTURE_2D);
        upload_level(GL_TEXTURE_2D, 3, 2, 3);
    } else if (frame == 6) {
        glBindTexture(GL_TEXTURE_2D, no_mipmaps);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
        glBindTexture(GL_TEXTURE_2D, wrong_size);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_BASE_LEVEL, 2);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAX_LEVEL, 2);
        glBindTexture(GL_TEXTURE_2D, no_base);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_BASE_LEVEL, 3);
    }
    paint(WHOLE, BLUE);
    show_texture(no_mipmaps, cell(frame));
    show_texture(wrong_size, cell(frame + 2));
    show_texture(no_base, cell(frame + 4));
}

static void incomplete_cube_map(int frame) {
    static GLuint program;
    if (frame == 0) {
        program = quad_program(
            FRAGMENT("uniform samplerCube image;", "texture(image, vec3(uv * 6.0 - 3.0, 1.0))"));
        texture_create(GL_TEXTURE_CUBE_MAP);
        for (int face = 0; face < 5; face++) {
            upload_level(GL_TEXTURE_CUBE_MAP_POSITIVE_X + face, 0, 2, face);
        }
    } else if (frame == 6) {
        upload_level(GL_TEXTURE_CUBE_MAP_NEGATIVE_Z, 0, 2, 5);
    }
    quad_draw(program, sliding(frame));
}

static void border_color(int frame) {
    static GLuint program;
    if (frame == 0) {
        program =
            quad_program(FRAGMENT("layout(binding = 0) uniform sampler2D real;\n"
                                  "layout(binding = 1) uniform highp usampler2D whole;",
                                  "uv.y < 0.5 ? textureLod(real, uv * 3.0 - 1.0, 0.0)\n"
                                  "    : vec4(textureLod(whole, uv * 3.0 - 1.0, 0.0)) / 255.0"));
        noise_texture(4, 1);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_BORDER);
        glTexParameterfv(GL_TEXTURE_2D, GL_TEXTURE_BORDER_COLOR, (GLfloat[]){1, 0.5f, 0.1f, 1});
        glActiveTexture(GL_TEXTURE1);
        texture_create(GL_TEXTURE_2D);
        glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8UI, 4, 4, 0, GL_RGBA_INTEGER, GL_UNSIGNED_BYTE,
                     noise(2));
        GLuint sampler;
        glGenSamplers(1, &sampler);
        glSamplerParameteri(sampler, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
        glSamplerParameteri(sampler, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
        glSamplerParameteri(sampler, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_BORDER);
        glSamplerParameterIuiv(sampler, GL_TEXTURE_BORDER_COLOR, (GLuint[]){30, 200, 150, 255});
        glBindSampler(1, sampler);
    }
    quad_draw(program, sliding(frame));
}

static void shadow_comparison(int frame) {
    static GLuint program;
    if (frame == 0) {
        program = quad_program(FRAGMENT("uniform highp sampler2DShadow image;",
                                        "vec4(texture(image, vec3(uv, fract(uv.x * 4.0))))"));
        texture_create(GL_TEXTURE_2D);
        glTexImage2D(GL_TEXTURE_2D, 0, GL_DEPTH_COMPONENT16, 4, 4, 0, GL_DEPTH_COMPONENT,
                     GL_UNSIGNED_SHORT, noise(1));
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_COMPARE_FUNC, GL_GREATER);
    }
    quad_draw(program, sliding(frame));
}

static void texture_object_zero(int frame) {
    static GLuint named;
    if (frame == 0) {
        upload_level(GL_TEXTURE_2D, 0, 4, 1);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
        named = noise_texture(4, 2);
    }
    show_texture(0, sliding(frame));
    show_texture(named, cell(3));
}

static void buffer_textures(int frame) {
    static GLuint program;
    if (frame == 0) {
        program =
            quad_program(FRAGMENT("layout(binding = 0) uniform highp samplerBuffer whole;\n"
                                  "layout(binding = 1) uniform highp samplerBuffer part;",
                                  "uv.y < 0.5 ? texelFetch(whole, int(uv.x * 16.0))\n"
                                  "    : texelFetch(part, int(uv.x * float(textureSize(part))))"));
        GLuint textures[2];
        glGenTextures(2, textures);
        GLuint unbound = buffer_create(GL_TEXTURE_BUFFER, 512, noise(1));
        glBindTexture(GL_TEXTURE_BUFFER, textures[0]);
        glTexBuffer(GL_TEXTURE_BUFFER, GL_RGBA8, buffer_create(GL_TEXTURE_BUFFER, 64, noise(2)));
        glActiveTexture(GL_TEXTURE1);
        glBindTexture(GL_TEXTURE_BUFFER, textures[1]);
        glTexBufferRange(GL_TEXTURE_BUFFER, GL_RG8, unbound, 256, 12);
    }
    glBufferSubData(GL_TEXTURE_BUFFER, frame % 16 * 4, 4, noise(frame + 10));
    quad_draw(program, WHOLE);
}

// Writes go through one name and are seen through the others. The first owner is deleted.
static void texture_views(int frame) {
    LOAD(PFNGLTEXTUREVIEWOESPROC, glTextureViewOES);
    static GLuint original, views[3];
    if (frame == 0) {
        GLuint owner = texture_create(GL_TEXTURE_2D_ARRAY);
        glTexStorage3D(GL_TEXTURE_2D_ARRAY, 2, GL_RGBA8, 8, 8, 3);
        glTexSubImage3D(GL_TEXTURE_2D_ARRAY, 1, 0, 0, 0, 4, 4, 3, GL_RGBA, GL_UNSIGNED_BYTE,
                        noise(1));
        original = texture_create(GL_TEXTURE_2D);
        glTexStorage2D(GL_TEXTURE_2D, 1, GL_RGBA8, 4, 4);
        glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 4, 4, GL_RGBA, GL_UNSIGNED_BYTE, noise(2));
        glGenTextures(3, views);
        glTextureViewOES(views[0], GL_TEXTURE_2D, owner, GL_RGBA8, 1, 1, 2, 1);
        glTextureViewOES(views[1], GL_TEXTURE_2D, views[0], GL_SRGB8_ALPHA8, 0, 1, 0, 1);
        glTextureViewOES(views[2], GL_TEXTURE_2D, original, GL_RGB10_A2, 0, 1, 0, 1);
        glDeleteTextures(1, &owner);
    }
    const GLuint written[] = {views[0], original};
    for (int i = 0; i < COUNT(written); i++) {
        glBindTexture(GL_TEXTURE_2D, written[i]);
        glTexSubImage2D(GL_TEXTURE_2D, 0, frame % 4, frame / 4 % 4, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE,
                        noise(frame + 10));
    }
    show_texture(views[1], (struct box){0, 0, 30, SIZE, 0});
    show_texture(views[2], (struct box){34, 0, 30, SIZE, 0});
}

// All four are bound to unit 0 as well as to their own, since a unit holds one of each target.
static void cube_array_and_3d_textures(int frame) {
    static const GLenum targets[] = {GL_TEXTURE_CUBE_MAP, GL_TEXTURE_2D_ARRAY, GL_TEXTURE_3D,
                                     GL_TEXTURE_CUBE_MAP_ARRAY};
    static GLuint program;
    if (frame == 0) {
        program = quad_program(FRAGMENT(
            "layout(binding = 1) uniform samplerCube cube;\n"
            "layout(binding = 2) uniform highp sampler2DArray array;\n"
            "layout(binding = 3) uniform highp sampler3D volume;\n"
            "layout(binding = 4) uniform highp samplerCubeArray cubes;\n"
            "vec4 look(int row, float slice, vec2 p) {\n"
            "    float lod = float(row % 2), side = slice < 3.0 ? 1.0 : -1.0;\n"
            "    vec3 ray = vec3(side, p * 1.8 - 0.9);\n"
            "    ray = vec3[](ray, ray.yxz, ray.yzx)[int(slice) % 3];\n"
            "    if (row < 2) return textureLod(cube, ray, lod);\n"
            "    if (row < 4) return textureLod(array, vec3(p, slice * 2.0), lod);\n"
            "    if (row < 6) return textureLod(volume, vec3(p, slice / 6.0 + 0.01), lod);\n"
            "    return textureLod(cubes, vec4(ray, 1.0), lod);\n"
            "}",
            "look(int(uv.y * 8.0), floor(uv.x * 6.0), fract(uv * vec2(6.0, 8.0)))"));
    }
    for (int i = 0; i < COUNT(targets) && frame == 0; i++) {
        glActiveTexture(GL_TEXTURE0);
        GLuint texture = texture_create(targets[i]);
        glActiveTexture(GL_TEXTURE1 + i);
        glBindTexture(targets[i], texture);
        glTexParameteri(targets[i], GL_TEXTURE_MIN_FILTER, GL_NEAREST_MIPMAP_NEAREST);
        glTexParameteri(targets[i], GL_TEXTURE_MAX_LEVEL, 1);
        for (int level = 0; level < 2; level++) {
            int size = 4 >> level, depth = targets[i] == GL_TEXTURE_3D ? 12 >> level : 12;
            if (targets[i] != GL_TEXTURE_CUBE_MAP) {
                glTexImage3D(targets[i], level, GL_RGBA8, size, size, depth, 0, GL_RGBA,
                             GL_UNSIGNED_BYTE, noise(20 + i * 2 + level));
                continue;
            }
            for (int face = 0; face < 6; face++) {
                upload_level(GL_TEXTURE_CUBE_MAP_POSITIVE_X + face, level, size, face * 2 + level);
            }
        }
    }
    quad_draw(program, sliding(frame));
}

// Neither format can be read with glReadPixels. Sampling them level by level, as a debugger then
// must, takes other parameters than the program's.
static void readback_keeps_parameters(int frame) {
    enum {
        LEVELS = 3
    };
    static GLuint program, textures[2];
    if (frame == 0) {
        program = quad_program(
            FRAGMENT("uniform highp sampler2D image;", "textureLod(image, uv, floor(uv.y * 3.0))"));
        textures[0] = texture_create(GL_TEXTURE_2D);
        for (int level = 0; level < LEVELS; level++) {
            glTexImage2D(GL_TEXTURE_2D, level, GL_DEPTH_COMPONENT16, 8 >> level, 8 >> level, 0,
                         GL_DEPTH_COMPONENT, GL_UNSIGNED_SHORT, noise(level));
        }
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST_MIPMAP_NEAREST);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAX_LEVEL, LEVELS - 1);
        // This one keeps the first GL_TEXTURE_MAX_LEVEL, 1000, which a driver may clamp once set.
        textures[1] = texture_create(GL_TEXTURE_2D);
        glTexStorage2D(GL_TEXTURE_2D, LEVELS, GL_RGB9_E5, 8, 8);
        for (int level = 0; level < LEVELS; level++) {
            GLfloat colors[8 * 8 * 3];
            const GLubyte *bytes = noise(level + LEVELS);
            for (int i = 0; i < COUNT(colors); i++) {
                colors[i] = bytes[i] / 255.0f;
            }
            glTexSubImage2D(GL_TEXTURE_2D, level, 0, 0, 8 >> level, 8 >> level, GL_RGB, GL_FLOAT,
                            colors);
        }
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST_MIPMAP_NEAREST);
    }
    for (int i = 0; i < COUNT(textures); i++) {
        GLint base = -1, max = -1;
        glBindTexture(GL_TEXTURE_2D, textures[i]);
        quad_draw(program, (struct box){i * 32 + frame % 10, 0, 22, SIZE, 0});
        glGetTexParameteriv(GL_TEXTURE_2D, GL_TEXTURE_BASE_LEVEL, &base);
        glGetTexParameteriv(GL_TEXTURE_2D, GL_TEXTURE_MAX_LEVEL, &max);
        observe("base level", base);
        observe("max level", max);
    }
}

const struct scenario texture_scenarios[] = {
    {"sampler_objects", .draw = sampler_objects},
    {"texture_swizzle", .draw = texture_swizzle},
    {"base_and_max_level", .draw = base_and_max_level},
    {"incomplete_textures", .draw = incomplete_textures},
    {"incomplete_cube_map", .draw = incomplete_cube_map},
    {"border_color", .draw = border_color},
    {"shadow_comparison", .draw = shadow_comparison},
    {"texture_object_zero", .draw = texture_object_zero},
    {"buffer_textures", .draw = buffer_textures},
    {"texture_views", .draw = texture_views},
    {"cube_array_and_3d_textures", .draw = cube_array_and_3d_textures},
    {"readback_keeps_parameters", .draw = readback_keeps_parameters},
    {0},
};
