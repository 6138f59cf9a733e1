#include "replay/analysis/timing/tiny_textures.h"
#include "core/gl/bindings.h"
#include "core/base/map.h"
#include "core/gl/fixed_textures.h"
#include "core/gl/program_interface.h"
#include <stdio.h>
#include <string.h>

#define CUBE_FACES 6

struct samplers {
    GLuint program;
    struct map types, kept; /* by unit */
};

/* Other texels there would move the vertices. */
static bool is_read_before_fragments(GLuint program, const char *name) {
    static const GLenum stages[] = {
        GL_REFERENCED_BY_VERTEX_SHADER, GL_REFERENCED_BY_GEOMETRY_SHADER,
        GL_REFERENCED_BY_TESS_CONTROL_SHADER, GL_REFERENCED_BY_TESS_EVALUATION_SHADER};
    char array[PROGRAM_NAME_MAX];
    size_t length = strlen(name);
    const char *subscript = length && name[length - 1] == ']' ? strrchr(name, '[') : NULL;
    snprintf(array, sizeof array, "%.*s", (int)(subscript ? (size_t)(subscript - name) : length),
             name);
    GLuint index = gl.GetProgramResourceIndex(program, GL_UNIFORM, array);
    GLint is_read = 0;
    for (size_t i = 0; i < COUNT_OF(stages) && !is_read; i++)
        gl.GetProgramResourceiv(program, GL_UNIFORM, index, 1, &stages[i], 1, NULL, &is_read);
    gl_take_error();
    return is_read;
}

static void note_sampler(const struct program_resource *uniform, void *data) {
    struct samplers *samplers = data;
    const struct uniform_type *type = uniform_type_find(uniform->type);
    GLint unit = 0;
    if (!type || !type->texture_target || type->is_image)
        return;
    GLenum target = type->texture_target;
    program_read_uniform(samplers->program, uniform->slot, type, &unit);
    map_put_pointer(&samplers->types, (GLuint)unit, type);
    if (target == GL_TEXTURE_BUFFER || target == GL_TEXTURE_EXTERNAL_OES ||
        texture_target_find(target)->is_multisample ||
        is_read_before_fragments(samplers->program, uniform->name))
        map_put(&samplers->kept, (GLuint)unit, true);
}

/* `glsl` is the type of the sampler that is to read it. */
static GLuint create_texel(GLenum target, const char *glsl) {
    uint8_t white[CUBE_FACES * 4];
    struct bindings bindings;
    GLuint texture;
    GLenum stored = GL_RGBA8, format = GL_RGBA, type = GL_UNSIGNED_BYTE;
    bool is_shadow = strstr(glsl, "Shadow");
    if (is_shadow) {
        stored = GL_DEPTH_COMPONENT16;
        format = GL_DEPTH_COMPONENT;
        type = GL_UNSIGNED_SHORT;
    } else if (*glsl != 's') {
        stored = *glsl == 'u' ? GL_RGBA8UI : GL_RGBA8I;
        format = GL_RGBA_INTEGER;
        type = *glsl == 'u' ? GL_UNSIGNED_BYTE : GL_BYTE;
    }
    /* An integer may well be a count or an index. */
    memset(white, format == GL_RGBA_INTEGER ? 1 : 0xff, sizeof white);
    bindings_enter(&bindings);
    gl.GenTextures(1, &texture);
    gl.BindTexture(target, texture);
    if (target == GL_TEXTURE_1D) {
        gl.TexImage1D(target, 0, (GLint)stored, 1, 0, format, type, white);
    } else if (target != GL_TEXTURE_3D && target != GL_TEXTURE_2D_ARRAY &&
               target != GL_TEXTURE_CUBE_MAP_ARRAY) {
        for (int face = 0; face < (target == GL_TEXTURE_CUBE_MAP ? CUBE_FACES : 1); face++)
            gl.TexImage2D(texture_face_target(target, face), 0, (GLint)stored, 1, 1, 0, format,
                          type, white);
    } else {
        gl.TexImage3D(target, 0, (GLint)stored, 1, 1,
                      target == GL_TEXTURE_CUBE_MAP_ARRAY ? CUBE_FACES : 1, 0, format, type, white);
    }
    gl.TexParameteri(target, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    gl.TexParameteri(target, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    if (is_shadow)
        gl.TexParameteri(target, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
    bindings_leave(&bindings);
    return texture;
}

static void replace(GLuint unit, GLenum target, const char *glsl) {
    GLuint texture = create_texel(target, glsl);
    gl.ActiveTexture(GL_TEXTURE0 + unit);
    gl.BindTexture(target, texture);
    gl.BindSampler(unit, 0);
}

int tiny_textures_bind(void) {
    struct samplers samplers = {0};
    struct fixed_texture fixed[FIXED_MAX_TEXTURES];
    GLuint programs[PROGRAM_MAX_STAGES];
    int replaced = fixed_textures(fixed);
    for (int i = 0; i < replaced; i++)
        replace(fixed[i].unit, fixed[i].target, "sampler");
    for (int i = 0, count = programs_running(false, programs); i < count; i++)
        program_visit_uniforms(samplers.program = programs[i], note_sampler, &samplers);
    for (struct map_entry *entry = NULL; (entry = map_next(&samplers.types, entry));) {
        const struct uniform_type *type = (const void *)(uintptr_t)entry->value;
        if (map_get(&samplers.kept, entry->key))
            continue;
        replace((GLuint)entry->key, type->texture_target, type->glsl);
        replaced++;
    }
    map_finish(&samplers.types);
    map_finish(&samplers.kept);
    return replaced;
}
