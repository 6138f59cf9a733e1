/* The numbers that calls carry for shaders and for fixed function, and what takes their place. */
#include "core/gl/block.h"
#include "replay/output/rewrite/redaction.h"
#include <fnmatch.h>

/* NVIDIA's count of texture units. */
#define MAX_UNITS 192

static bool is_named(const struct call_info *info, const char *pattern) {
    return fnmatch(pattern, info->name, FNM_EXTMATCH) == 0;
}

static int first_number(const struct call_info *info) {
    for (int i = 0; i < info->arg_count; i++) {
        const struct arg_info *arg = &info->args[i];
        bool is_choice = arg->shape == SHAPE_SCALAR &&
                         (arg->type == VALUE_ENUM || strcmp(arg->name, "index") == 0 ||
                          strcmp(arg->name, "program") == 0 || strcmp(arg->name, "count") == 0 ||
                          strcmp(arg->name, "normalized") == 0);
        if (!is_choice)
            return arg->type == VALUE_HANDLE ? -1 : i;
    }
    return -1;
}

/* A program can place each of a depth camera's points with a matrix, a raster position or a
 * rectangle. A projection with ones would be an error, and holds no picture. */
static int find_first(const struct call_info *info) {
    static const char *const patterns[] = {
        "gl@(Load|Mult)?(Transpose)Matrix[fdx]", "gl?(Matrix)@(Rotate|Scale|Translate)[fdx]?(EXT)",
        "gl@(Raster|Window)Pos[234]*", "glRect[dfis]?(v)", "glMaterialx?(v)",
        "gl?(Named)Program@(Env|Local)Parameter*",
        /* Vendors' forms, which are listed though they are not supported. */
        "gl@(Vertex?(Attrib?([IL]))|Normal|?(Secondary)Color|?(Multi)TexCoord)[1-4]*"};
    for (int i = 0; i + 1 < info->arg_count; i++) {
        /* A count, and more, can stand between a location and its array. */
        if (info->args[i].type == VALUE_LOCATION)
            return info->args[info->arg_count - 1].shape == SHAPE_SCALAR ? i + 1
                                                                         : info->arg_count - 1;
    }
    if (is_named(info, "glMap[12][fd]"))
        return info->arg_count - 1;
    bool has_values = info->flags & CALL_IN_BLOCK;
    for (size_t i = 0; i < COUNT_OF(patterns); i++)
        has_values |= is_named(info, patterns[i]);
    return has_values ? first_number(info) : -1;
}

int values_first(const struct call_info *info) {
    static int8_t known[CALL_COUNT]; /* 2 more than the answer */
    if (!known[info->canonical])
        known[info->canonical] = (int8_t)(find_first(&call_table[info->canonical]) + 2);
    return known[info->canonical] - 2;
}

bool values_are_fixed_function(const struct call_info *info) {
    return !strstr(info->name, "Uniform") && !strstr(info->name, "VertexAttrib");
}

static union value stand_in(union value value, const struct arg_info *arg, bool keeps_units,
                            bool *has_kept) {
    bool stays = keeps_units && arg->element_size == sizeof(GLint) && (uint32_t)value.u < MAX_UNITS;
    union value one = {0};
    if (arg->type == VALUE_FLOAT)
        one.f = 1;
    else if (arg->type == VALUE_DOUBLE)
        one.d = 1;
    else
        one.u = 1;
    *has_kept |= stays;
    return stays ? value : one;
}

/* Ones, since a shader may divide by a uniform or step by it. Samplers of two types on one unit
 * would make every draw fail. */
bool values_replace(struct call *call, bool keeps_units) {
    bool has_kept = false;
    keeps_units &= call_changes(call->info, PIECE_BIT(SAMPLER_UNITS));
    for (int i = values_first(call->info); i >= 0 && i < call->info->arg_count; i++) {
        const struct arg_info *arg = &call->info->args[i];
        size_t size = call->sizes[i] == NO_DATA ? 0 : call->sizes[i];
        if (arg->shape == SHAPE_SCALAR)
            call->args[i] = stand_in(call->args[i], arg, keeps_units, &has_kept);
        for (size_t at = 0; at < size; at += arg->element_size) {
            size_t length = size - at < arg->element_size ? size - at : arg->element_size;
            union value value = {0};
            memcpy(&value, (uint8_t *)call->args[i].p + at, length);
            value = stand_in(value, arg, keeps_units, &has_kept);
            memcpy((uint8_t *)call->args[i].p + at, &value, length);
        }
    }
    return has_kept;
}

/* Whatever follows damage goes altogether. */
void values_replace_in_block(struct call *block, struct bytes *room) {
    struct block_reader reader;
    struct block_writer writer = {.data = *room};
    block_restart(&writer);
    for (block_open(&reader, block); block_next(&reader);) {
        values_replace(&reader.item.call, false);
        block_add(&writer, &reader.item.call);
    }
    *room = writer.data;
    *block = block_call(&writer, (GLenum)block->args[0].u, (GLuint)block->args[4].u);
}
