// Vectors and column-major matrices, in GL's conventions.
#ifndef GL_APP_MATRIX_H
#define GL_APP_MATRIX_H

#define TAU 6.28318531f

struct vec3 {
    float x, y, z;
};

struct mat4 {
    float m[16];
};

struct vec3 vec3_add_scaled(struct vec3 a, struct vec3 b, float scale);
struct vec3 vec3_sub(struct vec3 a, struct vec3 b);
struct vec3 vec3_cross(struct vec3 a, struct vec3 b);
struct vec3 vec3_normalize(struct vec3 v);

struct mat4 mat4_multiply(struct mat4 a, struct mat4 b);
// Scales, tilts about x, turns about y, then moves.
struct mat4 mat4_place(struct vec3 position, float scale, float tilt, float turn);
struct mat4 mat4_look_at(struct vec3 eye, struct vec3 target);
struct mat4 mat4_perspective(float vertical_angle, float aspect, float near, float far);
struct mat4 mat4_orthographic(float half_width, float half_height, float half_depth);

#endif
