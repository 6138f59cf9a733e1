// GLSL for lighting.c.
#ifndef GL_APP_LIGHTING_SHADERS_H
#define GL_APP_LIGHTING_SHADERS_H

#include "program.h"

#define FRAME_BLOCK                                                                                \
    "layout(std140) uniform Frame {\n"                                                             \
    "    mat4 view, projection, world_to_shadow;\n"                                                \
    "    vec3 eye, to_sun;\n"                                                                      \
    "};\n"

#define PLACEMENT                                                                                  \
    "layout(location = 0) in vec3 position;\n"                                                     \
    "uniform mat4 model;\n"                                                                        \
    "uniform float copy_angle;\n"                                                                  \
    "vec3 to_world(vec4 local) {\n"                                                                \
    "    float angle = copy_angle * float(gl_InstanceID);\n"                                       \
    "    vec3 p = (model * local).xyz;\n"                                                          \
    "    p.xz = mat2(cos(angle), sin(angle), -sin(angle), cos(angle)) * p.xz;\n"                   \
    "    return p;\n"                                                                              \
    "}\n"

#define SKY_COLOR                                                                                  \
    "vec3 sky_color(vec3 ray) {\n"                                                                 \
    "    float low = 1.0 - clamp(ray.y, 0.0, 1.0);\n"                                              \
    "    low *= low;\n"                                                                            \
    "    float band = low * low, rim = band * band * band;\n"                                      \
    "    float sunward = 0.5 + 0.5 * dot(ray, to_sun);\n"                                          \
    "    sunward *= sunward;\n"                                                                    \
    "    return vec3(0.004, 0.012, 0.04) + vec3(0.0, 0.025, 0.085) * low +\n"                      \
    "           vec3(0.32, 0.05, 0.08) * band * sunward +\n"                                       \
    "           vec3(1.3, 0.42, 0.08) * rim * (sunward + 0.04);\n"                                 \
    "}\n"

static const char shadow_vertex[] = GLSL_HEADER FRAME_BLOCK PLACEMENT
    "void main() {\n"
    "    gl_Position = world_to_shadow * vec4(to_world(vec4(position, 1.0)), 1.0);\n"
    "}\n";

static const char shadow_fragment[] = GLSL_HEADER "void main() {}\n";

static const char object_vertex[] = GLSL_HEADER FRAME_BLOCK PLACEMENT
    "layout(location = 1) in vec3 normal;\n"
    "layout(location = 2) in vec2 texcoord;\n"
    "out vec3 world, world_normal, shadow_coord;\n"
    "out vec2 uv;\n"
    "void main() {\n"
    "    world = to_world(vec4(position, 1.0));\n"
    "    world_normal = normalize(to_world(vec4(normal, 0.0)));\n"
    "    uv = texcoord;\n"
    "    // Stepping off the surface keeps it from shadowing itself.\n"
    "    vec4 lifted = vec4(world + 0.05 * world_normal, 1.0);\n"
    "    shadow_coord = (world_to_shadow * lifted).xyz * 0.5 + 0.5;\n"
    "    gl_Position = projection * (view * vec4(world, 1.0));\n"
    "}\n";

static const char surface_fragment[] = GLSL_HEADER FRAME_BLOCK SKY_COLOR
    "uniform sampler2D pattern;\n"
    "uniform highp sampler2DShadow shadow_map;\n"
    "uniform vec3 tint;\n"
    "uniform float metal;\n"
    "in vec3 world, world_normal, shadow_coord;\n"
    "in vec2 uv;\n"
    "out vec4 color;\n"
    "const vec3 SUN = vec3(2.1, 1.2, 0.62);\n"
    "const vec3 CORE = vec3(0.08, 0.7, 1.2), CORE_POSITION = vec3(0.0, 2.35, 0.0);\n"
    "float lobe(float cosine, float sharpness) {\n"
    "    float falloff = 1.0 / (1.0 + sharpness * (1.0 - cosine));\n"
    "    return falloff * falloff;\n"
    "}\n"
    "void main() {\n"
    "    vec3 albedo = texture(pattern, uv).rgb;\n"
    "    albedo *= albedo * tint;\n"
    "    vec3 n = normalize(world_normal), ray = world - eye;\n"
    "    float range = length(ray);\n"
    "    ray /= range;\n"
    "    vec3 bounce = reflect(ray, n), to_core = CORE_POSITION - world;\n"
    "    float nearness = inversesqrt(dot(to_core, to_core));\n"
    "    to_core *= nearness;\n"
    "    float lit = texture(shadow_map, vec3(shadow_coord.xy, min(shadow_coord.z, 0.999)));\n"
    "\n"
    "    vec3 diffuse = SUN * lit * max(dot(n, to_sun), 0.0) +\n"
    "                   CORE * 2.0 * nearness * nearness * max(dot(n, to_core), 0.0) +\n"
    "                   vec3(0.06, 0.09, 0.19) * (1.0 + 0.5 * n.y);\n"
    "    vec3 mirrored = mix(vec3(0.07, 0.06, 0.07), 1.6 * sky_color(bounce),\n"
    "                        smoothstep(-0.15, 0.0, bounce.y)) +\n"
    "                    SUN * lit * 9.0 * lobe(dot(bounce, to_sun), 45.0) +\n"
    "                    CORE * 3.0 * lobe(dot(bounce, to_core), 60.0) +\n"
    "                    vec3(1.5, 1.6, 1.9) * lobe(dot(bounce, vec3(0.48, 0.64, 0.6)), 5.0);\n"
    "    float grazing = clamp(1.0 + dot(ray, n), 0.0, 1.0);\n"
    "    grazing *= grazing;\n"
    "    vec3 fresnel = mix(mix(vec3(0.06), albedo, metal), vec3(0.55), grazing * grazing);\n"
    "    vec3 shaded = albedo * diffuse * (1.0 - 0.8 * metal) + mirrored * fresnel;\n"
    "    float haze = smoothstep(9.0, 48.0, range);\n"
    "    float reflectance = (0.16 + 0.4 * grazing) * (1.0 - haze);\n"
    "    color = vec4(mix(shaded, sky_color(ray), haze), reflectance);\n"
    "}\n";

static const char lamp_fragment[] = GLSL_HEADER "uniform vec3 tint;\n"
                                                "out vec4 color;\n"
                                                "void main() {\n"
                                                "    color = vec4(tint, 1.0);\n"
                                                "}\n";

static const char sky_vertex[] = GLSL_HEADER FRAME_BLOCK
    "out vec3 direction;\n"
    "void main() {\n"
    "    vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 4.0 - 1.0;\n"
    "    vec2 focal = vec2(projection[0][0], projection[1][1]);\n"
    "    direction = vec3(corner / focal, -1.0) * mat3(view);\n"
    "    gl_Position = vec4(corner, 0.99999, 1.0);\n"
    "}\n";

static const char sky_fragment[] = GLSL_HEADER FRAME_BLOCK SKY_COLOR
    "in vec3 direction;\n"
    "out vec4 color;\n"
    "float stars(vec3 ray) {\n"
    "    vec2 grid = ray.xy * 70.0;\n"
    "    uvec2 cell = uvec2(grid + 100.0);\n"
    "    uint hash = cell.x * 7919u + cell.y * 104729u;\n"
    "    hash = (hash * hash ^ hash >> 7) * 2654435761u;\n"
    "    vec3 random = vec3(uvec3(hash >> 8, hash >> 16, hash >> 24) & 255u) / 255.0;\n"
    "    vec2 away = fract(grid) - 0.2 - 0.6 * random.xy;\n"
    "    return max(1.0 - 60.0 * dot(away, away), 0.0) * max(random.z - 0.86, 0.0) * 26.0;\n"
    "}\n"
    "void main() {\n"
    "    vec3 ray = normalize(direction);\n"
    "    color = vec4(sky_color(ray) + stars(ray) * max(ray.y - 0.08, 0.0), 1.0);\n"
    "}\n";

#endif
