/* A call's arguments as C expressions. */
#include "core/api/call_size.h"
#include "core/api/effects.h"
#include "core/base/hash.h"
#include "core/format/record.h"
#include "replay/output/export/export.h"
#include "replay/player/call_forms.h"
#include <math.h>

/* Longer arrays go to data.bin. */
#define MAX_ELEMENTS 64
#define DATA_ALIGNMENT 16
#define INDENT "        "

void arguments_put_data(struct export *export, const void *data, size_t size) {
    uint64_t hash = hash_bytes(data, size, size), place = map_get(&export->stored_data, hash);
    if (!place) {
        size_t padding = -size % DATA_ALIGNMENT;
        map_put(&export->stored_data, hash, place = export->data_size + 1);
        whole_folder_write(export->data, data, size);
        whole_folder_write(export->data, (char[DATA_ALIGNMENT]){0}, padding);
        export->data_size += size + padding;
    }
    text_append(&export->line, "data(%llu, %zu)", (unsigned long long)place - 1, size);
}

/* The receiver's headers may be too old for an extension's names, so objects.h has them too.
 * Nor do they have those of desktop OpenGL. */
static void put_name(struct export *export, const char *name, uint32_t value) {
    static const char vendors[] =
        "_AMD_ANGLE_APPLE_ARM_DMP_EXT_FJ_IMG_INTEL_KHR_MESA_NV_NVX_OES_OVR_QCOM_VIV_";
    const char *suffix = strrchr(name, '_'), *found = strstr(vendors, suffix);
    if ((found && found[strlen(suffix)] == '_') || export_is_on_desktop(export))
        map_put(&export->enums, (uintptr_t)name, (uint64_t)value + 1);
    c_put(&export->line, name);
}

void arguments_put_enum(struct export *export, const struct enum_group *group, uint32_t value) {
    const char *name = enum_name(group, value);
    if (name)
        put_name(export, name, value);
    else
        text_append(&export->line, value < 10 ? "%u" : "0x%x", value);
}

static void put_bits(struct export *export, const struct enum_group *group, uint32_t bits) {
    const char *whole = enum_group_find(group, bits), *separator = "";
    for (uint32_t bit = 1u << 31; bit && !whole; bit >>= 1) {
        const char *name = bits & bit ? enum_group_find(group, bit) : NULL;
        if (name) {
            c_put(&export->line, separator);
            put_name(export, name, bit);
            separator = " | ";
            bits &= ~bit;
        }
    }
    if (whole)
        put_name(export, whole, bits);
    else if (bits || !*separator)
        text_append(&export->line, "%s%#x", separator, bits);
}

static bool takes_number(const struct call *call) {
    GLenum name = (GLenum)call_named_integer(call, "pname", 0);
    if (!call_changes(call->info, PIECE_BIT(PARAMETER)))
        return !call_forms_takes_choice(call);
    /* The other parameters of textures and samplers take enums. */
    return !name || name == GL_TEXTURE_BASE_LEVEL || name == GL_TEXTURE_MAX_LEVEL ||
           name == GL_TEXTURE_MIN_LOD || name == GL_TEXTURE_MAX_LOD ||
           name == GL_TEXTURE_BORDER_COLOR || name == GL_TEXTURE_MAX_ANISOTROPY_EXT;
}

static bool is_nan(const struct arg_info *arg, union value value) {
    return arg->type == VALUE_FLOAT ? isnan(value.f) : arg->type == VALUE_DOUBLE && isnan(value.d);
}

static void put_number(struct export *export, const struct call *call, const struct arg_info *arg,
                       union value value) {
    struct bytes *line = &export->line;
    bool is_wide = arg->element_size == sizeof(uint64_t);
    uint64_t word = is_wide ? value.u : value.u & ((1ull << 8 * arg->element_size) - 1);
    uint64_t sign = 1ull << (8 * arg->element_size - 1);
    if (is_nan(arg, value))
        text_append(line, "%s_from_bits(0x%llx)", is_wide ? "double" : "float",
                    (unsigned long long)word);
    else if (arg->type == VALUE_DOUBLE)
        c_double(line, value.d);
    else if (arg->type == VALUE_FLOAT && value.f >= GL_NEVER && value.f <= UINT16_MAX &&
             value.f == floorf(value.f) && !takes_number(call))
        arguments_put_enum(export, NULL, (uint32_t)value.f);
    else if (arg->type == VALUE_FLOAT)
        c_float(line, value.f);
    else if (arg->type == VALUE_ENUM || (arg->type == VALUE_MAYBE_ENUM && !takes_number(call)))
        arguments_put_enum(export, arg->group, (uint32_t)word);
    else if (arg->type == VALUE_BITS)
        put_bits(export, arg->group, (uint32_t)word);
    else if (arg->type == VALUE_BOOL)
        c_put(line, word ? "GL_TRUE" : "GL_FALSE");
    else if (arg->type == VALUE_HANDLE)
        c_put(line, "NULL");
    else if (arg->type == VALUE_UINT || arg->type == VALUE_BLOCK_INDEX)
        text_append(line, word < INT32_MAX ? "%llu" : "0x%llx", (unsigned long long)word);
    else if (is_wide && value.i == INT64_MIN)
        c_put(line, "INT64_MIN");
    else
        text_append(line, "%lld", (long long)((word ^ sign) - sign));
}

static void put_object(struct export *export, enum object_kind kind, uint64_t name) {
    const struct variable *variable = variables_find(export, kind, name);
    c_put(&export->line, variable ? variable->name : "0");
}

static void put_scalar(struct export *export, const struct call *call, int index) {
    const struct arg_info *arg = &call->info->args[index];
    union value value = call->args[index];
    const char *slot = NULL;
    if (arg->type == VALUE_LOCATION || arg->type == VALUE_BLOCK_INDEX) {
        const struct context *context = export->context;
        const struct variable *program =
            index ? variables_find(export, OBJECT_PROGRAM, call->args[0].u)
            : context->program || !context->pipeline ? context->program
                                                     : context->pipeline->active_program;
        slot = variables_find_slot(export, program, call_forms_interface_of(call, index),
                                   (GLint)value.i);
    }
    if (slot)
        c_put(&export->line, slot);
    else if (call_object_kind(call, index) != OBJECT_NONE)
        put_object(export, call_object_kind(call, index), value.u);
    else if (call->info->canonical == CALL_glActiveTexture && value.u > GL_TEXTURE31 &&
             value.u <= UINT16_MAX)
        text_append(&export->line, "GL_TEXTURE0 + %u", (GLenum)value.u - GL_TEXTURE0);
    else
        put_number(export, call, arg, value);
}

static union value element_of(const struct call *call, int index, size_t at) {
    size_t size = call->info->args[index].element_size;
    union value value = {0};
    memcpy(&value, (const uint8_t *)call->args[index].p + at * size, size);
    return value;
}

/* A constant cannot give a NaN its bits. */
static bool can_be_listed(const struct call *call, int index, size_t count) {
    const struct arg_info *arg = &call->info->args[index];
    if (arg->type == VALUE_BYTES || arg->shape == SHAPE_PIXELS || count > MAX_ELEMENTS)
        return false;
    for (size_t i = 0; i < count; i++) {
        if (is_nan(arg, element_of(call, index, i)))
            return false;
    }
    return true;
}

static void open_list(struct bytes *line, const struct arg_info *arg) {
    if (arg->element_size == sizeof(GLint))
        c_put(line, arg->type == VALUE_FLOAT ? "FLOATS("
                    : arg->type == VALUE_INT ? "INTS("
                                             : "UINTS(");
    else if (arg->type == VALUE_DOUBLE)
        c_put(line, "DOUBLES(");
    else
        text_append(line, "ARRAY(%s, ", c_number_type(arg));
}

static void put_array(struct export *export, const struct call *call, int index, size_t size) {
    const struct arg_info *arg = &call->info->args[index];
    enum object_kind kind = call_object_kind(call, index);
    size_t count = size / arg->element_size;
    if (!count || (kind == OBJECT_NONE && !can_be_listed(call, index, count))) {
        arguments_put_data(export, call->args[index].p, size);
        return;
    }
    if (kind != OBJECT_NONE)
        c_put(&export->line, "(const GLuint[]){");
    else
        open_list(&export->line, arg);
    for (size_t i = 0; i < count; i++) {
        c_put(&export->line, !i ? "" : i % 16 ? ", " : ",\n" INDENT);
        if (kind != OBJECT_NONE)
            put_object(export, kind, element_of(call, index, i).u);
        else
            put_number(export, call, arg, element_of(call, index, i));
    }
    c_put(&export->line, kind != OBJECT_NONE ? "}" : ")");
}

static struct cursor strings_of(const struct call *call, int index) {
    const uint8_t *joined =
        call->sizes[index] == NO_DATA ? (const uint8_t *)"" : call->args[index].p;
    return (struct cursor){
        joined, joined + (call->sizes[index] == NO_DATA ? 0 : call->sizes[index]), false};
}

static bool put_strings(struct export *export, const struct call *call, int index) {
    int64_t count = call->args[call->info->args[index].count_index].i;
    struct cursor in = strings_of(call, index);
    GLint length;
    c_put(&export->line, count > 0 ? "STRINGS(" : "NULL");
    for (int64_t i = 0; i < count; i++) {
        const char *text = record_next_string(&in, &length);
        if (!text)
            return false;
        c_put(&export->line, "\n" INDENT);
        c_string(&export->line, text, (size_t)length, INDENT);
        c_put(&export->line, i + 1 < count ? "," : ")");
    }
    return true;
}

/* Of glShaderSource's strings. Only one with a NUL in it needs them. */
static void put_lengths(struct export *export, const struct call *call) {
    struct cursor in = strings_of(call, 2);
    size_t start = export->line.size;
    bool has_nul = false;
    GLint length;
    const char *text;
    for (int64_t i = 0; i < call->args[1].i && (text = record_next_string(&in, &length)); i++) {
        has_nul |= memchr(text, 0, (size_t)length) != NULL;
        text_append(&export->line, i ? ", %d" : "INTS(%d", length);
    }
    if (!has_nul)
        export->line.size = start;
    c_put(&export->line, has_nul ? ")" : "NULL");
}

/* No buffer is that large, so more is an address, which meant something only on the device. */
static uint32_t offset_of(union value pointer) {
    return pointer.u > UINT32_MAX ? 0 : (uint32_t)pointer.u;
}

static bool put_pointer(struct export *export, const struct call *call, int index) {
    const struct arg_info *arg = &call->info->args[index];
    union value pointer = call->args[index];
    if (arg->shape == SHAPE_PACK_POINTER && call->info->flags & CALL_USES_FRAMEBUFFER) {
        c_put(&export->line, "read_target(");
        for (int i = 2; i < 6; i++) {
            put_scalar(export, call, i);
            c_put(&export->line, ", ");
        }
        text_append(&export->line, "%u)", offset_of(pointer));
        return true;
    }
    if (offset_of(pointer))
        text_append(&export->line, "OFFSET(%u)", offset_of(pointer));
    else
        c_put(&export->line, pointer.u ? "NULL /* a client array */" : "NULL");
    if (arg->shape >= SHAPE_PIXELS)
        return arg->shape == SHAPE_OFFSET || pointer.u <= UINT32_MAX;
    return !pointer.u && (arg->type == VALUE_BYTES ||
                          (arg->shape == SHAPE_STRING ? strcmp(arg->name, "label") == 0
                                                      : !call_arg_size(call, index)));
}

bool arguments_put(struct export *export, const struct call *call, int index) {
    const struct arg_info *arg = &call->info->args[index];
    size_t size = call->sizes[index];
    if (call->info->canonical == CALL_glShaderSource && index == 3) {
        put_lengths(export, call);
        return true;
    }
    if (arg->shape == SHAPE_SCALAR) {
        put_scalar(export, call, index);
        return true;
    }
    if (arg->is_output)
        return false;
    if (arg->shape == SHAPE_STRINGS)
        return put_strings(export, call, index);
    if (size == NO_DATA || arg->shape == SHAPE_PACK_POINTER || arg->shape == SHAPE_OFFSET)
        return size == NO_DATA && put_pointer(export, call, index);
    /* How far pixels reach depends on the context's state, which only the running program has. */
    if (arg->shape != SHAPE_PIXELS && call_arg_size(call, index) > size)
        return false;
    if (arg->shape == SHAPE_STRING)
        c_string(&export->line, call->args[index].p, size,
                 strcmp(arg->name, "string") == 0 ? INDENT : NULL);
    else
        put_array(export, call, index, size);
    return true;
}
