#include "replay/analysis/step/texels.h"
#include "core/gl/bindings.h"
#include "core/protocol/step_values.h"
#include "replay/glsl/fix.h"
#include "replay/player/names.h"
#include "replay/query/programs.h"
#include <math.h>

struct bound_texture {
    uint64_t uniform; /* the hash of its name */
    GLuint name;      /* the capture's */
    GLenum target;    /* as the shader sees it */
    int level, layer; /* the base level; an image's layer, or -1 if the shader picks that */
    int size[3];      /* of that level */
    int last_level;
    float lod_bias, min_lod, max_lod; /* all 0 unless the filter takes mipmaps */
    GLint wraps[3];
};

struct finding {
    struct player *player;
    GLuint program;
    struct bytes textures;
};

static float find_float(const struct parameters *parameters, GLenum pname) {
    for (size_t i = 0; i < PARAMETER_ROW_COUNT; i++) {
        if (parameter_rows[i].pname == pname && parameters->has[i])
            return parameters->values[i].f;
    }
    return 0;
}

static void note_levels(struct bound_texture *texture, const struct parameters *parameters,
                        GLenum target, GLuint name) {
    GLint filter = parameters_find(parameters, GL_TEXTURE_MIN_FILTER),
          max_level = parameters_find(parameters, GL_TEXTURE_MAX_LEVEL);
    struct image further;
    while (texture->last_level < 16 && texture->last_level < max_level &&
           image_describe_texture(&further, target, name, texture->last_level + 1, 0))
        texture->last_level++;
    if (filter == GL_NEAREST || filter == GL_LINEAR)
        return;
    texture->lod_bias = find_float(parameters, GL_TEXTURE_LOD_BIAS);
    texture->min_lod = find_float(parameters, GL_TEXTURE_MIN_LOD);
    texture->max_lod = find_float(parameters, GL_TEXTURE_MAX_LOD);
}

static void note_uniform(const struct program_resource *uniform, void *data) {
    static const GLenum wraps[] = {GL_TEXTURE_WRAP_S, GL_TEXTURE_WRAP_T, GL_TEXTURE_WRAP_R};
    struct finding *finding = data;
    struct program_resource written = *uniform;
    struct sampled_texture sampled;
    struct image image;
    if (!programs_find_texture(finding->player, finding->program, uniform, &sampled) ||
        !sampled.name)
        return;
    const struct texture_target *target = programs_bind_texture(&sampled);
    bool is_image = sampled.type->is_image;
    repair_restore_name(written.name);
    struct bound_texture texture = {
        fix_hash(written.name), names_in_capture(finding->player, OBJECT_TEXTURE, sampled.name),
        sampled.type->texture_target,
        .layer = is_image && !sampled.image.is_layered ? sampled.image.layer : -1};
    if (target && target->target != GL_TEXTURE_BUFFER) {
        struct parameters parameters =
            parameters_get(player_set_types(finding->player), target->target, sampled.sampler);
        texture.last_level = texture.level =
            is_image ? sampled.image.level : parameters_find(&parameters, GL_TEXTURE_BASE_LEVEL);
        for (int i = 0; i < 3; i++)
            texture.wraps[i] = parameters_find(&parameters, wraps[i]);
        if (image_describe_texture(&image, target->target, sampled.name, texture.level, 0))
            memcpy(texture.size, (int[]){image.width, image.height, image.layers},
                   sizeof texture.size);
        if (!is_image)
            note_levels(&texture, &parameters, target->target, sampled.name);
    }
    bytes_append(&finding->textures, &texture, sizeof texture);
}

/* -1 for one on the border. */
static double wrap(double texel, int size, GLint mode) {
    double period = mode == GL_MIRRORED_REPEAT ? 2.0 * size : size,
           within = texel - period * floor(texel / period);
    if (mode == GL_REPEAT || mode == GL_MIRRORED_REPEAT)
        return within < size ? within : period - 1 - within;
    if (mode == GL_MIRROR_CLAMP_TO_EDGE || mode == GL_MIRROR_CLAMP_EXT ||
        mode == GL_MIRROR_CLAMP_TO_BORDER_EXT)
        texel = texel < 0 ? -1 - texel : texel;
    if (mode == GL_CLAMP_TO_BORDER || mode == GL_MIRROR_CLAMP_TO_BORDER_EXT)
        return texel >= 0 && texel < size ? texel : -1;
    return fmin(fmax(texel, 0), size - 1);
}

/* Turns a direction into a place on a face, as the specification's table does. */
static void project_on_cube(double at[4]) {
    double x = at[0], y = at[1], z = at[2];
    int axis = fabs(z) >= fabs(x) && fabs(z) >= fabs(y) ? 2 : fabs(y) >= fabs(x);
    int face = 2 * axis + (at[axis] < 0);
    double major = fabs(at[axis]), s[] = {-z, z, x, x, x, -x}, t[] = {-y, -y, z, -z, -y, -y};
    at[0] = (s[face] / major + 1) / 2;
    at[1] = (t[face] / major + 1) / 2;
    at[2] = face + 6 * floor(at[3] + 0.5);
}

/* The sides that shrink from level to level. */
static int count_axes(GLenum target) {
    return target == GL_TEXTURE_1D || target == GL_TEXTURE_1D_ARRAY ? 1
           : target == GL_TEXTURE_3D                                ? 3
                                                                    : 2;
}

/* From the base level, and before it is held to the levels that there are. */
static double find_lod(const struct bound_texture *texture, const json_t *read, bool is_exact) {
    const json_t *named = json_object_get(read, "lod");
    if (texture->target == GL_TEXTURE_2D_MULTISAMPLE ||
        texture->target == GL_TEXTURE_2D_MULTISAMPLE_ARRAY)
        return 0;
    if (is_exact || !named)
        return step_number(named);
    double biased = step_number(named) + texture->lod_bias;
    return floor(fmin(fmax(biased, texture->min_lod), texture->max_lod) + 0.5);
}

/* The texel under a coordinate; a filter also takes those around it. */
static void find_sampled(const struct bound_texture *texture, const int size[3], const json_t *read,
                         double at[4]) {
    const json_t *offset = json_object_get(read, "offset");
    size_t count = json_array_size(json_object_get(read, "coordinate"));
    GLenum target = texture->target;
    bool is_cube = target == GL_TEXTURE_CUBE_MAP || target == GL_TEXTURE_CUBE_MAP_ARRAY;
    int axes = count_axes(target);
    for (size_t i = 0; strstr(field_or_empty(read, "function"), "Proj") && i + 1 < count; i++)
        at[i] /= at[count - 1];
    if (target == GL_TEXTURE_CUBE_MAP)
        at[3] = 0;
    if (is_cube)
        project_on_cube(at);
    for (int i = 0; i < 3; i++) {
        double scale = target == GL_TEXTURE_RECTANGLE ? 1 : size[i];
        at[i] =
            i < axes
                ? wrap(floor(at[i] * scale) + json_number_value(json_array_get(offset, (size_t)i)),
                       size[i], is_cube ? GL_CLAMP_TO_EDGE : texture->wraps[i])
                : wrap(floor(at[i] + 0.5), size[i], GL_CLAMP_TO_EDGE);
    }
}

static void locate(const struct bound_texture *texture, json_t *read) {
    const char *function = field_or_empty(read, "function");
    const json_t *value;
    bool is_exact = strstr(function, "Fetch") || strncmp(function, "image", 5) == 0;
    double at[4] = {0}, lod = find_lod(texture, read, is_exact),
           most = texture->last_level - texture->level;
    int shift = (int)fmin(fmax(lod, 0), most), size[3];
    bool is_inside = texture->size[0] && (!is_exact || shift == lod);
    json_object_set_new(read, "texture", json_integer(texture->name));
    for (int i = 0; i < 3; i++) {
        int shrunk = texture->size[i] >> shift;
        size[i] = i >= count_axes(texture->target) ? texture->size[i] : shrunk ? shrunk : 1;
    }
    FOR_EACH (value, read, "coordinate") {
        is_inside &= isfinite(at[value_index % 4] = step_number(value));
        if (is_exact)
            at[value_index % 4] +=
                json_number_value(json_array_get(json_object_get(read, "offset"), value_index));
    }
    if (texture->target == GL_TEXTURE_1D_ARRAY) {
        at[2] = at[1];
        at[1] = 0;
    }
    if (is_inside && !is_exact)
        find_sampled(texture, size, read, at);
    if (texture->layer >= 0 && size[2] > 1)
        at[2] = texture->layer;
    for (int i = 0; i < 3; i++)
        is_inside &= at[i] >= 0 && at[i] < size[i];
    if (is_inside)
        json_object_update_new(read, json_pack("{s:i,s:i,s:i,s:i}", "level", texture->level + shift,
                                               "layer", (int)at[2], "x", (int)at[0], "y",
                                               size[1] - 1 - (int)at[1]));
    else if (texture->size[0])
        json_object_set_new(read, "is_outside", json_true());
}

static void locate_all(const struct finding *finding, const json_t *step, const char *list) {
    json_t *read;
    FOR_EACH (read, step, list) {
        uint64_t uniform =
            json_object_get(read, "coordinate") ? fix_hash(field_or_empty(read, "name")) : 0;
        EACH_OF (const struct bound_texture, texture, finding->textures) {
            if (texture->uniform == uniform && !json_object_get(read, "texture"))
                locate(texture, read);
        }
    }
}

void texels_locate(const struct action *action, GLenum stage, GLuint variant, json_t *log) {
    struct finding finding = {action->player, .program = program_for_stage(stage)};
    struct bindings bindings;
    const json_t *step;
    bindings_enter(&bindings);
    program_visit_uniforms(finding.program, note_uniform, &finding);
    /* The logging can revive a sampler that the compiler had dropped. */
    program_visit_uniforms(finding.program = variant, note_uniform, &finding);
    bindings_leave(&bindings);
    FOR_EACH (step, log, "steps") {
        locate_all(&finding, step, "reads");
        locate_all(&finding, step, "writes");
    }
    bytes_finish(&finding.textures);
}
