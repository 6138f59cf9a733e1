#include "replay/analysis/findings/completeness.h"
#include "core/api/pixel_codec.h"
#include <string.h>

struct level {
    GLint width, height, depth, format;
};

GLint sampling_parameter(const struct sampling *sampling, GLenum pname) {
    GLint value = 0;
    if (!sampling->sampler)
        return gl_texture_parameter(sampling->target, pname);
    gl.GetSamplerParameteriv(sampling->sampler, pname, &value);
    return value;
}

uint32_t sampling_setter(struct audit *audit, const struct sampling *sampling, GLenum pname) {
    uint32_t call = sampling->sampler
                        ? setter_of(audit, CALL_glSamplerParameteri, sampling->sampler, pname)
                        : setter_of(audit, CALL_glTexParameteri, sampling->texture, pname);
    if (call)
        return call;
    /* Left at its initial value, which suits whatever was uploaded no better. */
    return sampling->sampler ? setter_of(audit, CALL_glBindSampler, 0, sampling->unit)
                             : setter_of(audit, CALL_glTexImage2D, sampling->texture, 0);
}

static struct level read_level(GLenum target, int face, GLint level) {
    GLenum image = texture_face_target(target, face);
    /* Levels halve without their borders. */
    GLint border =
              gl_has_fixed_function() ? 2 * gl_level_parameter(image, level, GL_TEXTURE_BORDER) : 0,
          height = gl_level_parameter(image, level, GL_TEXTURE_HEIGHT);
    return (struct level){
        gl_level_parameter(image, level, GL_TEXTURE_WIDTH) - border,
        height - (target == GL_TEXTURE_1D || target == GL_TEXTURE_1D_ARRAY ? 0 : border),
        gl_level_parameter(image, level, GL_TEXTURE_DEPTH) - (target == GL_TEXTURE_3D ? border : 0),
        gl_level_parameter(image, level, GL_TEXTURE_INTERNAL_FORMAT)};
}

static GLint halve(GLint size) {
    return size > 1 ? size / 2 : 1;
}

/* An unsized format and the sized one that it stands for go together. */
static bool formats_agree(GLint a, GLint b) {
    const struct pixel_format *left = pixel_format_find((GLenum)a),
                              *right = pixel_format_find((GLenum)b);
    return a == b || !left || !right ||
           (left->format == right->format && (left->flags | right->flags) & FORMAT_UNSIZED);
}

static bool check_level(const struct sampling *sampling, GLint number, struct level wanted,
                        struct flaw *flaw) {
    bool is_cube = sampling->target == GL_TEXTURE_CUBE_MAP;
    for (int face = 0; face < (is_cube ? 6 : 1); face++) {
        struct level found = read_level(sampling->target, face, number);
        if (found.width == wanted.width && found.height == wanted.height &&
            found.depth == wanted.depth && formats_agree(found.format, wanted.format))
            continue;
        struct phrase image =
            is_cube ? phrase("level %d of %s", number,
                             phrase_enum(texture_face_target(sampling->target, face)).text)
                    : phrase("level %d", number);
        if (found.width)
            flaw->cause = phrase("%s is %dx%d %s, and should be %dx%d %s", image.text, found.width,
                                 found.height, phrase_enum((GLenum)found.format).text, wanted.width,
                                 wanted.height, phrase_enum((GLenum)wanted.format).text);
        else if (number == sampling->first_level + 1 && !face)
            flaw->cause = phrase("its filter wants mipmaps, it has level %d only", number - 1);
        else
            flaw->cause = phrase("%s%s is missing",
                                 number > sampling->first_level ? "its filter wants mipmaps, " : "",
                                 image.text);
        flaw->remedy =
            phrase(number == sampling->first_level
                       ? "Give all six faces the same size and format"
                       : "Call glGenerateMipmap, or set GL_TEXTURE_MIN_FILTER to GL_LINEAR");
        return false;
    }
    return true;
}

static bool device_lacks(const struct capture *capture, const char *extension) {
    const char *extensions = capture_device_fact(capture, "GL_EXTENSIONS");
    return extensions && !strstr(extensions, extension);
}

static bool check_filters(struct audit *audit, const struct sampling *sampling, GLint filter,
                          struct flaw *flaw) {
    bool minifies = filter != GL_NEAREST && filter != GL_NEAREST_MIPMAP_NEAREST;
    if (!sampling->format ||
        (!minifies && sampling_parameter(sampling, GL_TEXTURE_MAG_FILTER) == GL_NEAREST))
        return true;
    bool is_depth = pixel_has_depth(sampling->format);
    bool is_unfilterable =
        gl_is_desktop() ? !is_depth && pixel_class(sampling->format, sampling->type) != TEXEL_FLOAT
        : is_depth
            ? sampling->format != sampling->internal_format &&
                  !sampling_parameter(sampling, GL_TEXTURE_COMPARE_MODE)
            : pixel_class(sampling->format, sampling->type) != TEXEL_FLOAT ||
                  (sampling->type == GL_FLOAT &&
                   !pixel_format_find(sampling->internal_format)->block_size &&
                   device_lacks(player_capture(audit->player), "GL_OES_texture_float_linear"));
    if (!is_unfilterable)
        return true;
    *flaw = (struct flaw){
        phrase("it has a linear filter, which %s does not allow",
               phrase_enum(sampling->internal_format).text),
        phrase("Set both its filters to GL_NEAREST"),
        sampling_setter(audit, sampling, minifies ? GL_TEXTURE_MIN_FILTER : GL_TEXTURE_MAG_FILTER),
        is_depth};
    return false;
}

static bool check_levels(struct audit *audit, struct sampling *sampling, struct level level,
                         GLint limit, struct flaw *flaw) {
    bool is_deep = sampling->target == GL_TEXTURE_3D,
         is_tall = sampling->target != GL_TEXTURE_1D_ARRAY;
    for (GLint number = sampling->first_level; check_level(sampling, number, level, flaw);
         number++) {
        sampling->last_level = number;
        if (number >= limit ||
            (level.width == 1 && (!is_tall || level.height == 1) && (!is_deep || level.depth == 1)))
            return true;
        level = (struct level){halve(level.width), is_tall ? halve(level.height) : level.height,
                               is_deep ? halve(level.depth) : level.depth, level.format};
    }
    flaw->is_mild = false;
    flaw->blame = sampling->last_level == sampling->first_level
                      ? sampling_setter(audit, sampling, GL_TEXTURE_MIN_FILTER)
                      : setter_of(audit, CALL_glTexImage2D, sampling->texture, 0);
    return false;
}

bool completeness_check(struct audit *audit, struct sampling *sampling, struct flaw *flaw) {
    GLenum target = sampling->target;
    GLint stored = gl_texture_parameter(target, GL_TEXTURE_IMMUTABLE_LEVELS);
    GLint base = gl_texture_parameter(target, GL_TEXTURE_BASE_LEVEL),
          limit = gl_texture_parameter(target, GL_TEXTURE_MAX_LEVEL);
    if (stored) {
        base = base < stored ? base : stored - 1;
        limit = limit < base ? base : limit < stored ? limit : stored - 1;
    }
    struct level level = read_level(target, 0, base);
    const struct pixel_format *row = pixel_format_find((GLenum)level.format);
    sampling->first_level = base;
    sampling->last_level = -1;
    if (level.width <= 0 || level.height <= 0) {
        *flaw = (struct flaw){
            phrase("it has no image at level %d, its base level", base),
            phrase("Upload one before the draw"),
            base ? setter_of(audit, CALL_glTexParameteri, sampling->texture, GL_TEXTURE_BASE_LEVEL)
                 : setter_of(audit, CALL_glBindTexture, sampling->unit, target),
            false};
        return false;
    }
    sampling->internal_format = (GLenum)level.format;
    sampling->format = row ? row->format : 0;
    sampling->type = row ? row->type : 0;
    if (texture_target_find(target)->is_multisample) {
        sampling->last_level = 0;
        return true;
    }
    GLint filter = sampling_parameter(sampling, GL_TEXTURE_MIN_FILTER);
    return check_filters(audit, sampling, filter, flaw) &&
           check_levels(audit, sampling, level,
                        filter == GL_NEAREST || filter == GL_LINEAR ? base : limit, flaw);
}
