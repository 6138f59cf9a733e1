/* Gives a block to the driver. */
#include "core/gl/block.h"
#include "core/gl/fixed_arrays.h"

static bool make(struct call *call, function_finder find) {
    api_function function = find(call->info);
    if (function)
        call->info->invoke(function, call);
    return function;
}

static void give_corner(const struct block_vertex *vertex, void *data) {
    (void)data;
    gl.Vertex4dv(vertex->values[ARRAY_POSITION]);
}

bool block_play(const struct call *block, function_finder find) {
    GLenum mode = (GLenum)block->args[0].u;
    struct block_reader reader;
    struct call *call = &reader.item.call;
    block_open(&reader, block);
    bool has_next = block_next(&reader), is_whole = true;
    /* A driver splits these into triangles in its own way, so they are made as they were. */
    if (has_next && reader.gives == GIVES_MESH && mode == GL_POINTS)
        call->args[0].u = GL_POINT;
    if (has_next &&
        (reader.gives == GIVES_MESH || (reader.gives == GIVES_RECTANGLE && mode == GL_POLYGON)))
        return make(call, find);
    gl.Begin(mode);
    if (has_next && reader.gives == GIVES_RECTANGLE) {
        block_visit_vertices(block, give_corner, NULL);
    } else {
        for (; has_next; has_next = block_next(&reader))
            is_whole &= make(call, find);
    }
    gl.End();
    return is_whole;
}

static const GLenum faces[] = {GL_FRONT, GL_BACK};
static const GLenum material_names[] = {GL_AMBIENT,  GL_DIFFUSE,   GL_SPECULAR,
                                        GL_EMISSION, GL_SHININESS, GL_COLOR_INDEXES};

struct kept_values {
    uint64_t arrays;
    bool has_materials;
    struct kept_value {
        enum call_id setter;
        union {
            GLfloat f[4];
            GLint i[4];
            GLuint u[4];
            GLdouble d[4];
            GLboolean flag;
        };
    } values[VERTEX_ARRAY_COUNT];
    GLfloat materials[COUNT_OF(faces)][COUNT_OF(material_names)][4];
};

/* GL does not tell a constant's type. The one that the block gives it is the one that is used. */
static void keep_constant(const struct call *call, GLuint index, struct kept_value *kept) {
    char kind = call->info->name[strlen("glVertexAttrib")];
    if (kind == 'L') {
        kept->setter = CALL_glVertexAttribL4dv;
        gl.GetVertexAttribLdv(index, GL_CURRENT_VERTEX_ATTRIB, kept->d);
    } else if (kind == 'I' && call->info->args[1].type == VALUE_UINT) {
        kept->setter = CALL_glVertexAttribI4uiv;
        gl.GetVertexAttribIuiv(index, GL_CURRENT_VERTEX_ATTRIB, kept->u);
    } else if (kind == 'I') {
        kept->setter = CALL_glVertexAttribI4iv;
        gl.GetVertexAttribIiv(index, GL_CURRENT_VERTEX_ATTRIB, kept->i);
    } else {
        kept->setter = CALL_glVertexAttrib4fv;
        gl.GetVertexAttribfv(index, GL_CURRENT_VERTEX_ATTRIB, kept->f);
    }
}

static void keep_current(GLuint array, struct kept_value *kept) {
    static const struct {
        GLenum pname;
        enum call_id setter;
    } currents[] = {
        [ARRAY_NORMAL] = {GL_CURRENT_NORMAL, CALL_glNormal3fv},
        [ARRAY_COLOR] = {GL_CURRENT_COLOR, CALL_glColor4fv},
        [ARRAY_SECONDARY_COLOR] = {GL_CURRENT_SECONDARY_COLOR, CALL_glSecondaryColor3fv},
        [ARRAY_FOG] = {GL_CURRENT_FOG_COORD, CALL_glFogCoordfv},
        [ARRAY_COLOR_INDEX] = {GL_CURRENT_INDEX, CALL_glIndexfv},
    };
    if (array == ARRAY_EDGE_FLAG) {
        kept->setter = CALL_glEdgeFlagv;
        gl.GetBooleanv(GL_EDGE_FLAG, &kept->flag);
    } else if (array >= ARRAY_TEXCOORD0) {
        GLenum active = (GLenum)gl_integer(GL_ACTIVE_TEXTURE);
        kept->setter = CALL_glMultiTexCoord4fv;
        gl.ActiveTexture(GL_TEXTURE0 + array - ARRAY_TEXCOORD0);
        gl.GetFloatv(GL_CURRENT_TEXTURE_COORDS, kept->f);
        gl.ActiveTexture(active);
    } else {
        kept->setter = currents[array].setter;
        gl.GetFloatv(currents[array].pname, kept->f);
    }
}

static void keep(struct call *call, void *data) {
    struct kept_values *kept = data;
    GLuint gives = vertex_call_gives(call);
    if (gives < ARRAY_POSITION)
        keep_constant(call, gives, &kept->values[gives]);
    else if (gives < VERTEX_ARRAY_COUNT)
        keep_current(gives, &kept->values[gives]);
    kept->arrays |= (uint64_t)(gives < VERTEX_ARRAY_COUNT) << gives;
    kept->has_materials |= gives == GIVES_MATERIAL;
}

static void each_material(struct kept_values *kept, bool restores) {
    for (size_t face = 0; kept->has_materials && face < COUNT_OF(faces); face++) {
        for (size_t i = 0; i < COUNT_OF(material_names); i++) {
            if (restores)
                gl.Materialfv(faces[face], material_names[i], kept->materials[face][i]);
            else
                gl.GetMaterialfv(faces[face], material_names[i], kept->materials[face][i]);
        }
    }
}

/* A driver takes another way with a list's vertices, and may split its polygons differently. */
static bool play_in_list(const struct call *block, function_finder find) {
    gl.NewList(BLOCK_LIST, GL_COMPILE);
    bool is_whole = block_play(block, find);
    gl.EndList();
    gl.CallList(BLOCK_LIST);
    return is_whole;
}

bool block_draw(const struct call *block, function_finder find) {
    return (block->args[4].u ? play_in_list : block_play)(block, find);
}

void block_keep_values(struct bytes *out) {
    struct kept_values kept = {
        fixed_arrays_offered() & ~((uint64_t)1 << ARRAY_POSITION | (uint64_t)1 << ARRAY_POINT_SIZE),
        .has_materials = true};
    EACH_ARRAY (array, kept.arrays)
        keep_current(array, &kept.values[array]);
    each_material(&kept, false);
    bytes_append(out, &kept, sizeof kept);
}

void block_restore_values(const void *values, function_finder find) {
    struct kept_values kept = *(const struct kept_values *)values;
    each_material(&kept, true);
    EACH_ARRAY (array, kept.arrays) {
        struct call call = {
            &call_table[kept.values[array].setter],
            .args = {{array < ARRAY_POSITION ? array : GL_TEXTURE0 + array - ARRAY_TEXCOORD0}}};
        call.args[call.info->arg_count - 1].p = kept.values[array].f;
        make(&call, find);
    }
}

void block_run_and_undo(struct call *block, void (*run)(struct call *call), function_finder find) {
    struct kept_values kept = {0};
    block_visit_last_setters(block, keep, &kept);
    each_material(&kept, false);
    run(block);
    block_restore_values(&kept, find);
}
