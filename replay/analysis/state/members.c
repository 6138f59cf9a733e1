/* Decodes a uniform block's buffer by the names and types of its members. */
#include "replay/analysis/state/state.h"
#include "replay/player/portability.h"

struct member {
    const struct uniform_type *type;
    GLint offset, array_stride, matrix_stride, is_row_major;
};

static GLint member_parameter(GLuint program, GLuint index, GLenum pname) {
    GLint value = 0;
    gl.GetActiveUniformsiv(program, 1, &index, pname, &value);
    return value;
}

/* Matrices come out column by column, however they are stored. */
static struct datum read_values(const struct member *member, GLint element,
                                const struct bytes *contents) {
    const struct uniform_type *type = member->type;
    int columns = uniform_type_columns(type), rows = type->components / columns;
    int size = type->is_wide ? 8 : 4;
    struct datum values = {.is_list = true};
    for (int i = 0; i < type->components; i++) {
        int major = member->is_row_major ? i % rows : i / rows,
            minor = member->is_row_major ? i / rows : i % rows;
        size_t at = (size_t)member->offset + (size_t)element * (size_t)member->array_stride +
                    (size_t)(columns > 1 ? major * member->matrix_stride + minor * size : i * size);
        uint64_t bits = 0;
        if (at + (size_t)size > contents->size)
            break;
        memcpy(&bits, contents->data + at, (size_t)size);
        datum_append(&values, type->is_wide ? atom_of_wide(type->base, bits)
                                            : atom_of_component(type->base, (uint32_t)bits));
    }
    return values;
}

static void add_member(struct draw_state *state, struct state_block *block, GLuint program,
                       GLuint index, const struct bytes *contents) {
    char name[PROGRAM_NAME_MAX];
    GLint length = 0, count = 0;
    GLenum type = 0;
    gl.GetActiveUniform(program, index, sizeof name - 16, &length, &count, &type, name);
    struct member member = {uniform_type_find_even_wide(type),
                            member_parameter(program, index, GL_UNIFORM_OFFSET),
                            member_parameter(program, index, GL_UNIFORM_ARRAY_STRIDE),
                            member_parameter(program, index, GL_UNIFORM_MATRIX_STRIDE),
                            member_parameter(program, index, GL_UNIFORM_IS_ROW_MAJOR)};
    if (length > 3 && strcmp(name + length - 3, "[0]") == 0)
        length -= 3;
    for (GLint element = 0; member.type && element < count; element++) {
        if (element)
            snprintf(name + length, 16, "[%d]", element);
        struct state_uniform uniform = {state_keep_name(state, name), type,
                                        .values = read_values(&member, element, contents)};
        bytes_append(&block->members, &uniform, sizeof uniform);
    }
}

/* The blocks of an array share their members, which GL lists under the first. */
static GLuint first_of_array(GLuint program, GLuint block) {
    char name[PROGRAM_NAME_MAX] = "";
    gl.GetActiveUniformBlockName(program, block, sizeof name, NULL, name);
    char *subscript = strchr(name, '[');
    if (!subscript)
        return block;
    size_t length = (size_t)(subscript + 1 - name);
    for (GLuint other = 0; other < block; other++) {
        char other_name[PROGRAM_NAME_MAX] = "";
        gl.GetActiveUniformBlockName(program, other, sizeof other_name, NULL, other_name);
        if (strncmp(name, other_name, length) == 0)
            return other;
    }
    return block;
}

void state_read_members(const struct player *player, GLuint program, GLuint index,
                        struct indexed_buffer bound, struct draw_state *state,
                        struct state_block *block) {
    struct bytes contents = {0};
    GLint size = block->layout.size;
    if (!gl.IsBuffer(bound.name))
        return;
    gl.BindBuffer(GL_COPY_READ_BUFFER, bound.name);
    GLint64 available = gl_buffer_parameter(GL_COPY_READ_BUFFER, GL_BUFFER_SIZE) - bound.start;
    uint64_t key = layouts_block_key(program, GL_UNIFORM, index);
    const struct program_layout *layout = layouts_find(player, program, key);
    GLint64 wanted = layout ? LAYOUTS_MAX_UNIFORM_BYTES : size;
    if (available > 0 &&
        buffer_read(GL_COPY_READ_BUFFER, bound.start,
                    (size_t)(wanted < available ? wanted : available), &contents)) {
        if (layout)
            layouts_to_host(layout, key, size, &contents);
        GLuint first = first_of_array(program, index);
        for (GLuint i = 0; i < (GLuint)gl_program_parameter(program, GL_ACTIVE_UNIFORMS); i++) {
            GLuint owner = (GLuint)member_parameter(program, i, GL_UNIFORM_BLOCK_INDEX);
            if (owner == index || owner == first)
                add_member(state, block, program, i, &contents);
        }
    }
    bytes_finish(&contents);
}
