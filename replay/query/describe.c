#include "replay/query/describe.h"
#include "core/api/pixel_codec.h"
#include "replay/player/external.h"
#include "replay/player/names.h"
#include "replay/player/portability.h"
#include <math.h>
#include <string.h>
#include <unistr.h>

json_t *describe_bytes_as_text(const char *text, size_t size) {
    struct bytes valid = {0};
    for (size_t at = 0; at < size;) {
        ucs4_t character;
        uint8_t encoded[4];
        at += (size_t)u8_mbtouc(&character, (const uint8_t *)text + at, size - at);
        bytes_append(&valid, encoded, (size_t)u8_uctomb(encoded, character, sizeof encoded));
    }
    json_t *string = json_stringn_nocheck(valid.data ? (const char *)valid.data : "", valid.size);
    bytes_finish(&valid);
    return string;
}

json_t *describe_text(const char *text) {
    return text ? describe_bytes_as_text(text, strlen(text)) : json_null();
}

json_t *describe_names(const struct bytes *names) {
    json_t *list = json_array();
    for (size_t at = 0; !names->failed && at < names->size;
         at += strlen((const char *)names->data + at) + 1)
        json_array_append_new(list, describe_text((const char *)names->data + at));
    return list;
}

static json_t *name_or_number(const char *name, uint32_t value) {
    return name ? json_string(name) : json_sprintf(value < 10 ? "%u" : "0x%04x", value);
}

json_t *describe_enum(GLenum value) {
    return name_or_number(enum_name(NULL, value), value);
}

json_t *describe_float(float value) {
    char text[32];
    if (!isfinite(value))
        return json_string(isnan(value) ? "nan" : value < 0 ? "-inf" : "inf");
    for (int digits = 6; digits <= 9; digits++) {
        snprintf(text, sizeof text, "%.*g", digits, value);
        if (strtof(text, NULL) == value)
            break;
    }
    return json_real(strtod(text, NULL));
}

json_t *describe_count(int64_t number) {
    return number < 0 ? json_null() : json_integer(number);
}

json_t *describe_component(enum value_type base, uint32_t bits) {
    union texel value = {.u = {bits}};
    if (base == VALUE_FLOAT)
        return describe_float(value.f[0]);
    if (base == VALUE_BOOL)
        return json_boolean(bits);
    return json_integer(base == VALUE_UINT ? (json_int_t)bits : value.i[0]);
}

static json_t *describe_bits(const struct enum_group *group, uint32_t bits) {
    char text[1024] = "";
    size_t used = 0;
    const char *whole = enum_group_find(group, bits);
    if (whole || !bits)
        return name_or_number(whole, bits);
    for (uint32_t bit = 1u << 31; bit && used < sizeof text - 128; bit >>= 1) {
        const char *name = bits & bit ? enum_group_find(group, bit) : NULL;
        if (name) {
            used +=
                (size_t)snprintf(text + used, sizeof text - used, "%s%s", used ? " | " : "", name);
            bits &= ~bit;
        }
    }
    if (bits)
        snprintf(text + used, sizeof text - used, "%s0x%x", used ? " | " : "", bits);
    return json_string(text);
}

const char *describe_enum_name(const struct call_info *info, const struct arg_info *arg,
                               uint32_t value) {
    uint32_t flags = info ? info->flags : 0;
    return flags & CALL_EGL   ? enum_name_egl(value)
           : flags & CALL_GLX ? enum_name_glx(value)
                              : enum_name(arg->group, value);
}

json_t *describe_value(const struct call_info *info, const struct arg_info *arg,
                       union value value) {
    bool is_egl = info && info->flags & CALL_EGL;
    uint32_t word = (uint32_t)value.u;
    switch (arg->type) {
    case VALUE_ENUM:
        return name_or_number(describe_enum_name(info, arg, word), word);
    case VALUE_MAYBE_ENUM:
        /* Levels and sizes that a texture parameter takes are small;
         * 1000 is the usual "no limit". */
        return word > 0x100 && word != 1000 && enum_name(NULL, word) ? describe_enum(word)
                                                                     : json_integer(value.i);
    case VALUE_BITS:
        return describe_bits(arg->group, word);
    case VALUE_BOOL:
        if (info && info->flags & CALL_GLX)
            return json_string(word ? "True" : "False");
        return json_string(is_egl ? (word ? "EGL_TRUE" : "EGL_FALSE")
                           : word ? "GL_TRUE"
                                  : "GL_FALSE");
    case VALUE_FLOAT:
        return describe_float(value.f);
    case VALUE_DOUBLE:
        /* A float that was given as a double is shown as short as any other. */
        return isfinite(value.d) && value.d != (float)value.d ? json_real(value.d)
                                                              : describe_float((float)value.d);
    case VALUE_HANDLE:
        return value.u ? json_sprintf("0x%llx", (unsigned long long)value.u) : json_null();
    case VALUE_UINT:
        return value.i < 0 ? json_sprintf("0x%llx", (unsigned long long)value.u)
                           : json_integer(value.i);
    default:
        return json_integer(value.i);
    }
}

void describe_append(struct bytes *text, const json_t *value) {
    char number[40] = "NULL";
    if (json_is_array(value)) {
        bytes_append(text, "{", 1);
        for (size_t i = 0; i < json_array_size(value); i++) {
            bytes_append(text, ", ", i ? 2 : 0);
            describe_append(text, json_array_get(value, i));
        }
        bytes_append(text, "}", 1);
        return;
    }
    if (json_is_integer(value))
        snprintf(number, sizeof number, "%lld", (long long)json_integer_value(value));
    else if (json_is_real(value))
        snprintf(number, sizeof number, "%.9g", json_real_value(value));
    else if (json_is_boolean(value))
        snprintf(number, sizeof number, "%s", json_is_true(value) ? "true" : "false");
    const char *word = json_is_string(value) ? json_string_value(value) : number;
    bytes_append(text, word, strlen(word));
}

struct object_facts object_facts_get(struct player *player, enum object_kind kind,
                                     GLuint host_name) {
    struct object_facts object = {.name = names_in_capture(player, kind, host_name)};
    const struct outside_origin *origin = external_origin(player, kind, host_name);
    if (host_name)
        gl.GetObjectLabel(object_identifier(kind), host_name, sizeof object.label, NULL,
                          object.label);
    if (origin)
        object.origin = *origin;
    return object;
}

json_t *describe_label(const struct object_facts *object) {
    return describe_text(*object->label ? object->label : NULL);
}

json_t *describe_object_facts(const struct object_facts *object) {
    const struct outside_origin *origin = &object->origin;
    json_t *answer =
        json_pack("{s:I,s:o}", "name", (json_int_t)object->name, "label", describe_label(object));
    if (*origin->source)
        json_object_update_new(
            answer,
            json_pack("{s:o,s:o}", "origin", describe_text(origin->source), "fourcc",
                      origin->fourcc ? describe_bytes_as_text((const char *)&origin->fourcc, 4)
                                     : json_null()));
    return answer;
}

json_t *describe_object(struct player *player, enum object_kind kind, GLuint host_name) {
    struct object_facts object = object_facts_get(player, kind, host_name);
    return describe_object_facts(&object);
}

json_t *describe_image(json_t *into, const struct image *image) {
    json_object_update_new(into, json_pack("{s:i,s:i,s:i,s:i,s:o}", "width", image->width, "height",
                                           image->height, "layers", image->layers, "samples",
                                           image->samples, "format",
                                           describe_enum(image->internal_format)));
    return into;
}

json_t *describe_known_image(const struct player *player, json_t *into, const struct image *image) {
    /* An image from the device needs no player. */
    struct image known = player ? portable_program_image(player, image) : *image;
    return describe_image(into, &known);
}

struct texture_facts texture_facts_get(struct player *player, const struct texture_target *target,
                                       GLuint host_name) {
    struct texture_facts texture = {object_facts_get(player, OBJECT_TEXTURE, host_name),
                                    .target = target->target};
    struct image first = {0}, other;
    GLenum stored_as = target->target;
    if (external_find_pixels(player, &stored_as, &host_name))
        texture.target = GL_TEXTURE_EXTERNAL_OES;
    for (int level = 16; level >= 0; level--) {
        if (image_describe_texture(&other, stored_as, host_name, level, 0)) {
            first = other;
            texture.levels = texture.levels ? texture.levels : level + 1;
        }
    }
    texture.image = portable_program_image(player, &first);
    return texture;
}

json_t *describe_texture_facts(const struct texture_facts *texture) {
    json_t *answer = describe_object_facts(&texture->object);
    json_object_update_new(answer, json_pack("{s:o,s:i,s:i}", "target",
                                             describe_enum(texture->target), "first_level",
                                             texture->image.level, "levels", texture->levels));
    return describe_image(answer, &texture->image);
}

json_t *describe_texture(struct player *player, const struct texture_target *target,
                         GLuint host_name) {
    struct texture_facts texture = texture_facts_get(player, target, host_name);
    return describe_texture_facts(&texture);
}
