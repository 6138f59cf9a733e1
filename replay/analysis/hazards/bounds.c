/* Weaves in the checks of indices and texel coordinates. */
#include "replay/analysis/hazards/checklist.h"
#include "replay/glsl/expression_text.h"
#include "replay/redraw/accesses.h"

static const char declarations[] =
    "highp int jgfx_index(highp int, highp int, highp int);\n"
    "highp int jgfx_texel(highp int, highp int, highp ivec3, highp ivec3, highp int);\n"
    "highp ivec2 jgfx_texel(highp ivec2, highp int, highp ivec3, highp ivec3, highp int);\n"
    "highp ivec3 jgfx_texel(highp ivec3, highp int, highp ivec3, highp ivec3, highp int);\n";

/* A size of 0 at level 0 means that nothing is bound, which other findings tell. */
static const char code[] =
    "int jgfx_index(int jgfx_i, int jgfx_s, int jgfx_n) {\n"
    "    jgfx_fault(jgfx_i < 0 || jgfx_i >= jgfx_n, jgfx_s, ivec3(jgfx_i), ivec3(jgfx_n));\n"
    "    return jgfx_i;\n"
    "}\n"
    "ivec3 jgfx_texel(ivec3 jgfx_p, int jgfx_s, ivec3 jgfx_n, ivec3 jgfx_shift, int jgfx_level) {\n"
    "    ivec3 jgfx_at = jgfx_p + jgfx_shift, jgfx_past = ivec3(greaterThanEqual(jgfx_at, "
    "jgfx_n));\n"
    "    bool jgfx_is_low = any(lessThan(jgfx_at, ivec3(0)));\n"
    "    jgfx_fault((jgfx_is_low || jgfx_past != ivec3(0)) && (jgfx_n.x > 0 || jgfx_level != 0),\n"
    "               jgfx_s + int(!jgfx_is_low && jgfx_past * jgfx_overhang(jgfx_at) == "
    "jgfx_past),\n"
    "               jgfx_at, jgfx_n);\n"
    "    return jgfx_p;\n"
    "}\n"
    "ivec2 jgfx_texel(ivec2 jgfx_p, int jgfx_s, ivec3 jgfx_n, ivec3 jgfx_shift, int jgfx_level) {\n"
    "    return jgfx_texel(ivec3(jgfx_p, 0), jgfx_s, jgfx_n, jgfx_shift, jgfx_level).xy;\n"
    "}\n"
    "int jgfx_texel(int jgfx_p, int jgfx_s, ivec3 jgfx_n, ivec3 jgfx_shift, int jgfx_level) {\n"
    "    return jgfx_texel(ivec3(jgfx_p, 0, 0), jgfx_s, jgfx_n, jgfx_shift, jgfx_level).x;\n"
    "}\n";

/* 1 on each axis where the texel is the invocation's own in a last workgroup. It may have 1, 2 or 4
 * along the axis. */
static const char compute_overhang[] =
    "ivec3 jgfx_overhang(ivec3 jgfx_at) {\n"
    "    ivec3 jgfx_id = ivec3(gl_GlobalInvocationID);\n"
    "    return ivec3(equal(gl_WorkGroupID + 1u, gl_NumWorkGroups)) *\n"
    "        ivec3(notEqual(gl_LocalInvocationID, uvec3(0))) * (ivec3(equal(jgfx_at, jgfx_id)) |\n"
    "        ivec3(equal(jgfx_at / 2, jgfx_id)) | ivec3(equal(jgfx_at / 4, jgfx_id)));\n"
    "}\n";

static bool is_block(struct type type) {
    return type.structure && type.structure->kind == SYMBOL_BLOCK;
}

/* Elements of an array are alike, so the first stands for all. Blocks have buffers of their own. */
static bool spell_like(struct bytes *text, const struct expression *array, int depth) {
    if (array->kind == EXPRESSION_NAME) {
        expression_spell(text, array);
        return true;
    }
    if (depth > MAX_SPELLED_TOKENS || !expression_selects(array) ||
        !spell_like(text, array->operands, depth + 1))
        return false;
    if (array->kind == EXPRESSION_FIELD)
        text_append(text, ".%s", array->sign->text);
    if (array->kind != EXPRESSION_INDEX)
        return true;
    const struct expression *index = expression_operand(array, 1);
    text_append(text, "[");
    if (is_block(array->type) && index && expression_can_repeat(index, MAX_SPELLED_TOKENS))
        expression_spell(text, index);
    else
        text_append(text, "0");
    text_append(text, "]");
    return true;
}

static bool has_empty_brackets(const struct symbol *symbol) {
    const struct declaration *declaration = &symbol->declaration;
    return (token_is(symbol->name + 1, "[") && token_is(symbol->name + 2, "]")) ||
           (token_is(declaration->type_end - 1, "]") && token_is(declaration->type_end - 2, "["));
}

bool bounds_spell_length(const struct expression *element, struct bytes *text) {
    const struct expression *array = element->operands, *root = expression_root(array);
    struct type type = array->type;
    if (!type.dimensions || type.length > 0) {
        text_append(text, "%d",
                    type.dimensions    ? type.length
                    : type.columns > 1 ? type.columns
                                       : type.rows);
        return type.dimensions || type.base >= TYPE_BOOL;
    }
    /* Outside a buffer, an array that states no length gets it from the indices or the linker. */
    if (!root || !root->symbol ||
        (array->symbol && has_empty_brackets(array->symbol) && !array->symbol->equals &&
         strcmp(expression_storage(root), "buffer") != 0) ||
        !spell_like(text, array, 0))
        return false;
    text_append(text, ".length()");
    return true;
}

/* How many elements of a storage block's array the buffer holds, if fewer than it states; or -1. */
static int64_t elements_held(const struct bytes *accesses, const struct expression *array) {
    int64_t most = -1;
    EACH_OF (const struct access, access, *accesses) {
        if (access->symbol != array->symbol || !access->stride || has_empty_brackets(array->symbol))
            continue;
        /* The last element needs no padding. */
        int64_t held = (access->bound_end - access->start + access->stride - 1) / access->stride;
        most = held > most ? held : most < 0 ? 0 : most;
    }
    return most < array->type.length ? most : -1;
}

static void weave_index(struct checklist *list, const struct expression *element,
                        const struct bytes *accesses) {
    const struct expression *array = element->operands, *index = expression_operand(element, 1),
                            *root = expression_root(element);
    const char *storage = root ? expression_storage(root) : "";
    struct bytes length = {0};
    /* The compiler checks constants, and some indices must stay as they are written. */
    if (!index || (!index->is_variable && strcmp(storage, "buffer") != 0) ||
        array->type.base == TYPE_OPAQUE || is_block(array->type) ||
        (list->source->stage == GL_TESS_CONTROL_SHADER && array->type.dimensions &&
         token_is(index->sign, "gl_InvocationID")))
        return;
    int64_t held = elements_held(accesses, array);
    if (held >= 0)
        text_append(&length, "%d", (int)held);
    if (held >= 0 || bounds_spell_length(element, &length))
        checklist_wrap(list, index, "jgfx_index(int(", "), %d, %s)",
                       checklist_add(list, (struct site){SITE_INDEX, .expression = element}),
                       text_of(&length));
    bytes_finish(&length);
}

/* Appends an ivec3 for the texels that the coordinate may name. */
static void spell_size(struct bytes *text, const struct expression *image,
                       const struct expression *level) {
    const char *type = image->type.name;
    bool is_array = strstr(type, "Array"), is_cube = strstr(type, "Cube");
    int rows =
        strstr(type, "3D") ? 3 : 2 + is_array - (strstr(type, "1D") || strstr(type, "Buffer"));
    text_append(text, "ivec3(%s(", strstr(type, "image") ? "imageSize" : "textureSize");
    expression_spell(text, image);
    if (level) {
        text_append(text, ",");
        expression_spell(text, level);
    }
    text_append(text, ")%s)%s",
                rows == 1   ? ", 1, 1"
                : rows == 2 ? ", 1"
                            : "",
                is_cube ? " * ivec3(1, 1, 6)" : "");
}

static void weave_texel(struct checklist *list, const struct expression *call) {
    const struct expression *image = call->operands, *place = expression_operand(call, 1);
    if (!place || !image->type.name || !expression_can_repeat(image, MAX_SPELLED_TOKENS) ||
        type_is_external(image->type))
        return;
    const char *type = image->type.name;
    bool has_levels = !strstr(type, "image") && !strstr(type, "MS") && !strstr(type, "Rect") &&
                      !strstr(type, "Buffer");
    const struct expression *level = has_levels ? place->next : NULL,
                            *offset = expression_calls(call, "texelFetchOffset")
                                          ? expression_operand(call, 2 + has_levels)
                                          : NULL;
    struct bytes rest = {0};
    if (has_levels && (!level || !expression_can_repeat(level, MAX_SPELLED_TOKENS)))
        return;
    spell_size(&rest, image, level);
    text_append(&rest, ", ivec3(");
    if (offset)
        expression_spell(&rest, offset);
    text_append(&rest, "%s), ",
                !offset                  ? "0"
                : offset->type.rows == 1 ? ", 0, 0"
                : offset->type.rows == 2 ? ", 0"
                                         : "");
    if (level)
        expression_spell(&rest, level);
    checklist_wrap(list, place, "jgfx_texel(", ", %d, %s%s)",
                   checklist_add(list, (struct site){SITE_TEXEL, .expression = call}),
                   text_of(&rest), level ? "" : "0");
    checklist_add(list, (struct site){SITE_OVERHANG, .expression = call});
    bytes_finish(&rest);
}

void bounds_weave(struct checklist *list) {
    struct bytes accesses = {0};
    accesses_collect(list->action->shaders, &accesses);
    text_append(&list->declarations, "%s", declarations);
    text_append(&list->code, "%s%s",
                list->source->stage == GL_COMPUTE_SHADER
                    ? compute_overhang
                    : "ivec3 jgfx_overhang(ivec3 jgfx_at) { return ivec3(0); }\n",
                code);
    EACH_EXPRESSION (each, *list->syntax) {
        if (!checklist_runs(list, each))
            continue;
        if (each->kind == EXPRESSION_INDEX)
            weave_index(list, each, &accesses);
        else if (expression_calls(each, "texelFetch") || expression_calls(each, "imageLoad") ||
                 expression_calls(each, "imageStore") || expression_calls(each, "imageAtomic"))
            weave_texel(list, each);
    }
    bytes_finish(&accesses);
}
