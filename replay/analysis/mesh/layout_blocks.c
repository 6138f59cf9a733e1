/* The layouts of uniform and storage blocks. */
#include "core/gl/program_interface.h"
#include "replay/analysis/mesh/layout.h"
#include "replay/player/portability.h"
#include <string.h>

/* In a storage block, a longer array is a table of its own. */
#define LONGEST_LISTED_ARRAY 16

struct block {
    char name[128];
    const char *kind;
    struct indexed_buffer bound;
};

static bool is_long(GLint count) {
    return count <= 0 || count > LONGEST_LISTED_ARRAY;
}

/* `name` ends in [0] if the member is an array,
 * and has an earlier [0] if it lies in an outer one. */
static void add_member(const struct block *block, char *name, struct block_member member,
                       bool is_storage, struct bytes *layouts) {
    char title[256], element[256];
    size_t length = strlen(name), stem = strcspn(name, "[");
    int64_t start = block->bound.start + (GLuint)member.offset,
            end = block->bound.size > 0 ? block->bound.start + block->bound.size : INT64_MAX;
    bool is_array = length > 3 && strcmp(name + length - 3, "[0]") == 0;
    if (is_array)
        name[length - 3] = '\0';
    /* A plain array stands in for the outer one. */
    if (is_array && stem == length - 3) {
        member.outer_size = member.array_size;
        member.outer_stride = member.array_stride;
        is_array = false;
    }
    const char *rest = !member.outer_stride || !name[stem] ? "" : name + stem + 3;
    bool is_table = is_storage && member.outer_stride && is_long(member.outer_size);
    snprintf(title, sizeof title, is_table ? "%s.%.*s" : "%s", block->name,
             (int)(stem < 100 ? stem : 100), name);
    struct buffer_layout *layout = layout_for(layouts, block->bound.name, block->kind, title);
    if (!layout)
        return;
    int64_t outer_stride = (GLuint)member.outer_stride;
    layout->is_record = !is_table;
    layout->end = end;
    if (is_table && member.outer_size > 0)
        layout->most_rows = member.outer_size;

    for (int outer = 0; outer < (is_table || !outer_stride ? 1 : member.outer_size); outer++) {
        for (int i = 0; i < (is_array ? member.array_size : 1); i++) {
            int used = !outer_stride ? snprintf(element, sizeof element, "%.200s", name)
                       : !is_table   ? snprintf(element, sizeof element, "%.*s[%d]%.100s",
                                                (int)(stem < 100 ? stem : 100), name, outer, rest)
                                     : snprintf(element, sizeof element, "%.200s",
                                              *rest == '.' ? rest + 1
                                                : *rest      ? rest
                                                             : name);
            if (is_array)
                snprintf(element + used, sizeof element - (size_t)used, "[%d]", i);
            if (!layout_add_value(layout, element, &member,
                                  start + outer * outer_stride +
                                      (int64_t)i * (GLuint)member.array_stride,
                                  outer_stride))
                return;
        }
    }
}

/* The buffer has the device's layout, which for a `shared` block may not be this driver's. */
static struct block_member as_on_device(const struct program_layout *layout, uint64_t key,
                                        struct block_member member) {
    for (size_t i = 0; layout && i < ARRAY_COUNT(struct member_pair, layout->members); i++) {
        struct member_pair pair = ARRAY_OF(struct member_pair, layout->members)[i];
        pair.device.type = member.type;
        if (pair.block == key && pair.host.offset == member.offset)
            return pair.device;
    }
    return member;
}

static void add_block(struct player *player, GLuint program, GLenum interface, GLuint index,
                      struct bytes *layouts) {
    bool is_storage = interface == GL_BUFFER_VARIABLE;
    struct block block = {.kind = is_storage ? "storage_block" : "uniform_block"};
    char name[PROGRAM_NAME_MAX];
    GLint binding = 0;
    if (is_storage) {
        gl.GetProgramResourceName(program, GL_SHADER_STORAGE_BLOCK, index, sizeof block.name, NULL,
                                  block.name);
        gl.GetProgramResourceiv(program, GL_SHADER_STORAGE_BLOCK, index, 1,
                                &(GLenum){GL_BUFFER_BINDING}, 1, NULL, &binding);
    } else {
        gl.GetActiveUniformBlockName(program, index, sizeof block.name, NULL, block.name);
        gl.GetActiveUniformBlockiv(program, index, GL_UNIFORM_BLOCK_BINDING, &binding);
    }
    block.bound = portable_program_binding(
        player, is_storage ? GL_SHADER_STORAGE_BUFFER : GL_UNIFORM_BUFFER, (GLuint)binding);
    uint64_t key = layouts_block_key(program, interface, index);
    size_t stem = strcspn(block.name, "[");
    for (GLint i = 0, count = block_member_count(program, interface); block.bound.name && i < count;
         i++) {
        struct block_member member;
        /* The blocks of an array share the members of its first. */
        if (!block_member_get(program, interface, (GLuint)i, &member, name) ||
            layouts_block_key(program, interface, (GLuint)member.block) != key)
            continue;
        bool has_prefix = strncmp(name, block.name, stem) == 0 && name[stem] == '.';
        add_member(&block, name + (has_prefix ? stem + 1 : 0),
                   as_on_device(layouts_find(player, program, key), key, member), is_storage,
                   layouts);
    }
}

void layouts_add_blocks(struct player *player, GLuint program, struct bytes *layouts) {
    GLint storage = 0;
    for (GLint block = 0; block < gl_program_parameter(program, GL_ACTIVE_UNIFORM_BLOCKS); block++)
        add_block(player, program, GL_UNIFORM, (GLuint)block, layouts);
    gl.GetProgramInterfaceiv(program, GL_SHADER_STORAGE_BLOCK, GL_ACTIVE_RESOURCES, &storage);
    for (GLint block = 0; block < storage; block++)
        add_block(player, program, GL_BUFFER_VARIABLE, (GLuint)block, layouts);
}
