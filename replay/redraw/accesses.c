#include "replay/redraw/accesses.h"
#include "core/base/hash.h"
#include "core/gl/block_member.h"
#include "core/gl/draw_input.h"
#include "replay/glsl/variable_use.h"
#include <stdio.h>

/* No buffer is this large, and sums stay in range. */
#define FAR_END (INT64_MAX >> 8)
/* More than any driver has units or bindings. */
#define MAX_ELEMENTS 256

/* Where a member of a storage block lies in the block. */
struct extent {
    int64_t start, end, stride;
};

struct collecting {
    struct bytes *accesses;
    struct map numbers; /* 1 + the index of each access */
    int stage;
    GLuint program;
    struct bytes extents;
    struct map extent_numbers; /* 1 + the index, by the hash of "Block.member" or "member" */
    bool functions_read, functions_write; /* any image or counter that they are given */
};

static struct extent extent_of(const struct block_member *member, bool is_plain_array) {
    const struct uniform_type *type = uniform_type_find((GLenum)member->type);
    int64_t size = member->matrix_stride ? 4LL * member->matrix_stride
                   : type                ? 4LL * type->components
                                         : 32;
    if (member->matrix_stride && type && !member->is_row_major)
        size = (int64_t)uniform_type_columns(type) * member->matrix_stride;
    size += (member->array_size - 1LL) * member->array_stride +
            (member->outer_size - 1LL) * member->outer_stride;
    return (struct extent){
        member->offset, member->array_size && member->outer_size ? member->offset + size : FAR_END,
        is_plain_array ? member->array_stride : member->outer_stride};
}

static struct extent *find_extent(const struct collecting *collecting, uint64_t key) {
    uint64_t number = map_get(&collecting->extent_numbers, key);
    struct extent *extents = ARRAY_OF(struct extent, collecting->extents);
    return number && extents ? &extents[number - 1] : NULL;
}

static void add_extent(struct collecting *collecting, const char *name, size_t length,
                       struct extent extent) {
    uint64_t key = hash_bytes(name, length, 0);
    struct extent *known = find_extent(collecting, key);
    if (known) {
        known->start = extent.start < known->start ? extent.start : known->start;
        known->end = extent.end > known->end ? extent.end : known->end;
        return;
    }
    bytes_append(&collecting->extents, &extent, sizeof extent);
    if (!collecting->extents.failed)
        map_put(&collecting->extent_numbers, key, ARRAY_COUNT(struct extent, collecting->extents));
}

/* GL lists each leaf of a struct. Whether its name begins with the block's cannot be told from the
 * name alone, so it goes under both its first word and its first two. */
static void read_extents(struct collecting *collecting) {
    char name[PROGRAM_NAME_MAX];
    struct block_member member;
    GLint count = block_member_count(collecting->program, GL_BUFFER_VARIABLE);
    for (GLuint i = 0; i < (GLuint)count; i++) {
        if (!block_member_get(collecting->program, GL_BUFFER_VARIABLE, i, &member, name))
            continue;
        size_t length = strcspn(name, ".[");
        for (int words = 1; words <= 2; words++) {
            struct extent extent = extent_of(&member, strcmp(name + length, "[0]") == 0);
            extent.stride *= name[length] == '[';
            add_extent(collecting, name, length, extent);
            if (name[length] != '.')
                break;
            length += 1 + strcspn(name + length + 1, ".[");
        }
    }
}

static void add(struct collecting *collecting, struct access access,
                const struct variable_use *use) {
    const uint64_t identity[] = {(uintptr_t)access.symbol, access.unit, (uint64_t)access.start,
                                 (uint64_t)access.end};
    uint64_t key = hash_bytes(identity, sizeof identity, 0),
             number = map_get(&collecting->numbers, key);
    if (!access.name)
        return;
    if (!number) {
        const struct symbol *owner = access.symbol->owner ? access.symbol->owner : access.symbol;
        access.stage = collecting->stage;
        access.is_atomic = true;
        access.is_coherent = qualifier_find(&owner->declaration, "coherent volatile") ||
                             qualifier_find(&access.symbol->declaration, "coherent volatile");
        bytes_append(collecting->accesses, &access, sizeof access);
        number = ARRAY_COUNT(struct access, *collecting->accesses);
        if (collecting->accesses->failed || !map_put(&collecting->numbers, key, number))
            return;
    }
    struct access *known = &ARRAY_OF(struct access, *collecting->accesses)[number - 1];
    known->read_line = use->reads && !known->read_line ? use->name->sign->line : known->read_line;
    known->write_line =
        use->writes && !known->write_line ? use->name->sign->line : known->write_line;
    known->is_atomic &= use->is_atomic;
}

static struct access in_buffer(enum use_role role, GLuint binding, const struct symbol *symbol,
                               struct extent extent) {
    struct indexed_buffer bound = indexed_buffer_get(
        role == USE_STORAGE ? GL_SHADER_STORAGE_BUFFER : GL_ATOMIC_COUNTER_BUFFER, binding);
    int64_t start = bound.start & FAR_END, end = bound.name ? buffer_size(bound.name) : 0;
    if (bound.size && bound.size < end - start)
        end = start + bound.size;
    return (struct access){role,
                           binding,
                           bound.name,
                           start + extent.start,
                           start + extent.end < end ? start + extent.end : end,
                           end,
                           extent.stride,
                           .symbol = symbol};
}

/* The index that follows it, if that is a number; else -1. */
static int32_t constant_index(const struct expression *array) {
    const struct expression *parent = array->parent,
                            *index = parent && parent->kind == EXPRESSION_INDEX &&
                                             parent->operands == array
                                         ? array->next
                                         : NULL;
    return index && index->has_number && index->number >= 0 ? index->number : -1;
}

/* Spells the nth element that the name may stand for. False past the last. */
static bool spell_element(const struct expression *name, const char *word, int nth,
                          char text[PROGRAM_NAME_MAX]) {
    int32_t index = constant_index(name);
    snprintf(text, PROGRAM_NAME_MAX, name->type.dimensions ? "%s[%d]" : "%s", word,
             index < 0 ? nth : index);
    return nth < (name->type.dimensions && index < 0 ? MAX_ELEMENTS : 1);
}

static void add_member(struct collecting *collecting, const struct variable_use *use) {
    const struct expression *member = use->name;
    char name[PROGRAM_NAME_MAX];
    while (member != use->whole && !(member->symbol && member->symbol->owner))
        member = member->parent;
    if (!member->symbol || !member->symbol->owner)
        return;
    const char *block = member->symbol->owner->name->text;
    bool has_instance = member != use->name;
    snprintf(name, sizeof name, "%s%s%s", has_instance ? block : "", has_instance ? "." : "",
             member->symbol->name->text);
    const struct extent *known = find_extent(collecting, hash_bytes(name, strlen(name), 0));
    if (!known)
        return;
    struct extent extent = *known;
    if (extent.stride && constant_index(member) >= 0) {
        extent.start += constant_index(member) * extent.stride;
        extent = (struct extent){extent.start, extent.start + extent.stride, 0};
    }
    for (int i = 0;
         spell_element(has_instance ? use->name : &(struct expression){0}, block, i, name); i++) {
        GLuint index =
            gl.GetProgramResourceIndex(collecting->program, GL_SHADER_STORAGE_BLOCK, name);
        if (index == GL_INVALID_INDEX)
            break;
        GLuint binding =
            program_block_get(collecting->program, GL_SHADER_STORAGE_BLOCK, index).binding;
        add(collecting, in_buffer(USE_STORAGE, binding, member->symbol, extent), use);
    }
}

static void add_image(struct collecting *collecting, const struct variable_use *use) {
    char name[PROGRAM_NAME_MAX];
    for (int i = 0; spell_element(use->name, use->name->sign->text, i, name); i++) {
        GLint location = gl.GetUniformLocation(collecting->program, name), unit = 0;
        if (location < 0)
            break;
        gl.GetUniformiv(collecting->program, location, &unit);
        add(collecting,
            (struct access){USE_IMAGE, (GLuint)unit, image_unit_get((GLuint)unit).name,
                            .symbol = use->name->symbol},
            use);
    }
}

static void add_counter(struct collecting *collecting, const struct variable_use *use) {
    static const GLenum wanted[] = {GL_ATOMIC_COUNTER_BUFFER_INDEX, GL_OFFSET, GL_ARRAY_SIZE};
    GLint values[COUNT_OF(wanted)] = {-1};
    GLuint program = collecting->program;
    gl.GetProgramResourceiv(program, GL_UNIFORM,
                            gl.GetProgramResourceIndex(program, GL_UNIFORM, use->name->sign->text),
                            COUNT_OF(wanted), wanted, COUNT_OF(wanted), NULL, values);
    if (values[0] >= 0)
        add(collecting,
            in_buffer(
                USE_COUNTERS,
                program_block_get(program, GL_ATOMIC_COUNTER_BUFFER, (GLuint)values[0]).binding,
                use->name->symbol, (struct extent){values[1], values[1] + 4LL * values[2], 0}),
            use);
}

static void add_use(struct collecting *collecting, struct variable_use use) {
    const struct symbol *symbol = use.name->symbol;
    const char *type = symbol->type.name ? symbol->type.name : "";
    bool is_image = strstr(type, "image"), is_counter = strcmp(type, "atomic_uint") == 0;
    if ((is_image || is_counter) && symbol->kind == SYMBOL_PARAMETER) {
        collecting->functions_read |= use.reads;
        collecting->functions_write |= use.writes;
        return;
    }
    if ((is_image || is_counter) && use.is_passed) {
        use.reads =
            collecting->functions_read && !qualifier_find(&symbol->declaration, "writeonly");
        use.writes =
            collecting->functions_write && !qualifier_find(&symbol->declaration, "readonly");
        use.is_atomic = is_counter;
    }
    if (!use.reads && !use.writes)
        return;
    if (is_image)
        add_image(collecting, &use);
    else if (is_counter)
        add_counter(collecting, &use);
    else if (strcmp(expression_storage(use.name), "buffer") == 0)
        add_member(collecting, &use);
}

void accesses_collect(struct shaders *shaders, struct bytes *accesses) {
    bytes_resize(accesses, 0);
    for (int stage = 0; shaders && stage < shaders->text.count && shaders_parse(shaders); stage++) {
        struct collecting collecting = {accesses, .stage = stage,
                                        .program = shaders->programs[shaders->owners[stage]]};
        struct variable_use use;
        read_extents(&collecting);
        EACH_EXPRESSION (name, shaders->syntaxes[stage]) {
            if (name->symbol && variable_use_of(name, &use))
                add_use(&collecting, use);
        }
        map_finish(&collecting.numbers);
        map_finish(&collecting.extent_numbers);
        bytes_finish(&collecting.extents);
    }
    gl_take_error();
}
