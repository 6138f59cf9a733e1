#include "matrix.h"

#include <math.h>

static float dot(struct vec3 a, struct vec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

struct vec3 vec3_add_scaled(struct vec3 a, struct vec3 b, float scale) {
    return (struct vec3){a.x + b.x * scale, a.y + b.y * scale, a.z + b.z * scale};
}

struct vec3 vec3_sub(struct vec3 a, struct vec3 b) {
    return vec3_add_scaled(a, b, -1);
}

struct vec3 vec3_cross(struct vec3 a, struct vec3 b) {
    return (struct vec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

struct vec3 vec3_normalize(struct vec3 v) {
    float length = sqrtf(dot(v, v));
    if (length == 0) {
        return (struct vec3){0, 1, 0};
    }
    return (struct vec3){v.x / length, v.y / length, v.z / length};
}

struct mat4 mat4_multiply(struct mat4 a, struct mat4 b) {
    struct mat4 product = {{0}};
    for (int i = 0; i < 16; i++) {
        for (int k = 0; k < 4; k++) {
            product.m[i] += a.m[k * 4 + i % 4] * b.m[i / 4 * 4 + k];
        }
    }
    return product;
}

struct mat4 mat4_place(struct vec3 position, float scale, float tilt, float turn) {
    float c = cosf(tilt) * scale, s = sinf(tilt) * scale;
    struct mat4 tilted = {{scale, 0, 0, 0, 0, c, s, 0, 0, -s, c, 0, 0, 0, 0, 1}};
    c = cosf(turn);
    s = sinf(turn);
    struct mat4 moved = {
        {c, 0, -s, 0, 0, 1, 0, 0, s, 0, c, 0, position.x, position.y, position.z, 1}};
    return mat4_multiply(moved, tilted);
}

struct mat4 mat4_look_at(struct vec3 eye, struct vec3 target) {
    struct vec3 back = vec3_normalize(vec3_sub(eye, target));
    struct vec3 right = vec3_normalize(vec3_cross((struct vec3){0, 1, 0}, back));
    struct vec3 up = vec3_cross(back, right);
    return (struct mat4){{right.x, up.x, back.x, 0, right.y, up.y, back.y, 0, right.z, up.z, back.z,
                          0, -dot(right, eye), -dot(up, eye), -dot(back, eye), 1}};
}

struct mat4 mat4_perspective(float vertical_angle, float aspect, float near, float far) {
    float focal = 1 / tanf(vertical_angle / 2);
    return (struct mat4){{[0] = focal / aspect,
                          [5] = focal,
                          [10] = (far + near) / (near - far),
                          [11] = -1,
                          [14] = 2 * far * near / (near - far)}};
}

struct mat4 mat4_orthographic(float half_width, float half_height, float half_depth) {
    return (struct mat4){
        {[0] = 1 / half_width, [5] = 1 / half_height, [10] = -1 / half_depth, [15] = 1}};
}
