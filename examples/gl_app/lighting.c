#include "lighting.h"

#include "annotate.h"
#include "lighting_shaders.h"

#include <stddef.h>

enum {
    SHADOW_MAP_SIZE = 1024,
    SHADOW_MAP_UNIT = 1
};

// The std140 layout of FRAME_BLOCK.
struct frame_uniforms {
    struct mat4 view, projection, world_to_shadow;
    _Alignas(16) struct vec3 eye;
    _Alignas(16) struct vec3 to_sun;
};

static bool object_program_init(struct object_program *program, const char *label,
                                const char *vertex_source, const char *fragment_source) {
    program->name = program_create(label, vertex_source, fragment_source);
    if (!program->name) {
        return false;
    }
    program->model = glGetUniformLocation(program->name, "model");
    program->copy_angle = glGetUniformLocation(program->name, "copy_angle");
    program->tint = glGetUniformLocation(program->name, "tint");
    program->metal = glGetUniformLocation(program->name, "metal");
    return true;
}

bool lighting_init(struct lighting *lighting, int width, int height) {
    if (!target_init(&lighting->shadow_map, "shadow map", GL_DEPTH_COMPONENT16, SHADOW_MAP_SIZE,
                     SHADOW_MAP_SIZE)) {
        return false;
    }
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
    if (!target_init(&lighting->hdr, "HDR scene", GL_RGBA16F, width, height)) {
        return false;
    }
    target_add_depth(&lighting->hdr, "scene depth");

    lighting->sky_program = program_create("sky", sky_vertex, sky_fragment);
    if (!lighting->sky_program ||
        !object_program_init(&lighting->shadow, "shadow caster", shadow_vertex, shadow_fragment) ||
        !object_program_init(&lighting->surface, "lit surface", object_vertex, surface_fragment) ||
        !object_program_init(&lighting->lamp, "lamp", object_vertex, lamp_fragment)) {
        return false;
    }
    glUseProgram(lighting->surface.name);
    glUniform1i(glGetUniformLocation(lighting->surface.name, "shadow_map"), SHADOW_MAP_UNIT);

    glGenBuffers(1, &lighting->frame_uniforms);
    glBindBufferBase(GL_UNIFORM_BUFFER, 0, lighting->frame_uniforms);
    glBufferData(GL_UNIFORM_BUFFER, sizeof(struct frame_uniforms), NULL, GL_DYNAMIC_DRAW);
    annotate_label(GL_BUFFER_KHR, lighting->frame_uniforms, "frame uniforms");
    return true;
}

static void upload_frame_uniforms(const struct lighting *lighting, const struct scene *scene,
                                  bool upside_down) {
    float aspect = (float)lighting->hdr.width / lighting->hdr.height;
    struct frame_uniforms uniforms = {
        .view = mat4_look_at(scene->eye, scene->focus),
        .projection = mat4_perspective(0.76f, aspect, 1.5f, 100),
        .world_to_shadow = mat4_multiply(mat4_orthographic(11.8f, 8.8f, 14),
                                         mat4_look_at(scene->to_sun, (struct vec3){0, 0, 0})),
        .eye = scene->eye,
        .to_sun = scene->to_sun,
    };
    if (upside_down) {
        const struct mat4 flip = {{[0] = 1, [5] = -1, [10] = 1, [15] = 1}};
        uniforms.view = mat4_multiply(uniforms.view, flip);
        uniforms.eye.y = -uniforms.eye.y;
    }
    glBindBuffer(GL_UNIFORM_BUFFER, lighting->frame_uniforms);
    glBufferSubData(GL_UNIFORM_BUFFER, 0, sizeof uniforms, &uniforms);
}

static void draw_object(const struct object_program *program, const struct scene *scene,
                        const struct object *object) {
    glUniformMatrix4fv(program->model, 1, GL_FALSE, object->model.m);
    glUniform1f(program->copy_angle, TAU / object->copies);
    mesh_draw(&scene->meshes[object->shape], object->copies);
}

static void draw_shadow_map(const struct lighting *lighting, const struct scene *scene) {
    annotate_push("Shadow map");
    target_bind(&lighting->shadow_map);
    glClear(GL_DEPTH_BUFFER_BIT);
    glUseProgram(lighting->shadow.name);
    for (int i = 0; i < scene->object_count; i++) {
        const struct object *object = &scene->objects[i];
        if (object->material->glow == 0) {
            draw_object(&lighting->shadow, scene, object);
        }
    }
    annotate_pop();
}

static void draw_surface(const struct lighting *lighting, const struct scene *scene,
                         const struct object *object) {
    const struct material *material = object->material;
    glBindTexture(GL_TEXTURE_2D, scene->textures[material->pattern]);
    glUniform3f(lighting->surface.tint, material->tint.x, material->tint.y, material->tint.z);
    glUniform1f(lighting->surface.metal, material->metal);
    draw_object(&lighting->surface, scene, object);
}

static void draw_surfaces(const struct lighting *lighting, const struct scene *scene) {
    glUseProgram(lighting->surface.name);
    for (int i = 0; i < scene->object_count; i++) {
        if (scene->objects[i].material->glow == 0) {
            draw_surface(lighting, scene, &scene->objects[i]);
        }
    }
}

static void draw_reflections(const struct lighting *lighting, const struct scene *scene) {
    annotate_push("Reflections");
    upload_frame_uniforms(lighting, scene, true);
    glFrontFace(GL_CW);
    draw_surfaces(lighting, scene);
    glFrontFace(GL_CCW);
    annotate_pop();
}

// The floor's alpha says how much of the upside-down scene beneath it shows through.
static void draw_floor(const struct lighting *lighting, const struct scene *scene) {
    annotate_push("Floor");
    glUseProgram(lighting->surface.name);
    glEnable(GL_BLEND);
    glBlendFunc(GL_ONE, GL_SRC_ALPHA);
    draw_surface(lighting, scene, &scene->floor);
    glDisable(GL_BLEND);
    annotate_pop();
}

static void draw_lamps(const struct lighting *lighting, const struct scene *scene) {
    annotate_push("Lamps");
    glUseProgram(lighting->lamp.name);
    for (int i = 0; i < scene->object_count; i++) {
        struct vec3 tint = scene->objects[i].material->tint;
        float glow = scene->objects[i].material->glow;
        if (glow > 0) {
            glUniform3f(lighting->lamp.tint, tint.x * glow, tint.y * glow, tint.z * glow);
            draw_object(&lighting->lamp, scene, &scene->objects[i]);
        }
    }
    annotate_pop();
}

static void draw_sky(const struct lighting *lighting) {
    annotate_push("Sky");
    glUseProgram(lighting->sky_program);
    glBindVertexArray(0);
    glDrawArrays(GL_TRIANGLES, 0, 3);
    annotate_pop();
}

void lighting_draw(const struct lighting *lighting, const struct scene *scene) {
    upload_frame_uniforms(lighting, scene, false);
    glEnable(GL_DEPTH_TEST);
    glEnable(GL_CULL_FACE);
    draw_shadow_map(lighting, scene);

    annotate_push("HDR scene");
    target_bind(&lighting->hdr);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    glActiveTexture(GL_TEXTURE0 + SHADOW_MAP_UNIT);
    glBindTexture(GL_TEXTURE_2D, lighting->shadow_map.texture);
    glActiveTexture(GL_TEXTURE0);
    annotate_push("Objects");
    draw_surfaces(lighting, scene);
    annotate_pop();
    draw_reflections(lighting, scene);
    upload_frame_uniforms(lighting, scene, false);
    draw_floor(lighting, scene);
    draw_lamps(lighting, scene);
    draw_sky(lighting);
    annotate_pop();
}
