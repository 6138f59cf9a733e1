/* The variables that a shader has without declaring them. */
#include "replay/glsl/builtins.h"

enum flow {
    FLOW_NONE, /* a constant, or a member of a built-in struct */
    FLOW_IN,
    FLOW_OUT,
    FLOW_UNIFORM,
    FLOW_TO_FRAGMENT,   /* the fragment stage reads what the earlier ones write */
    FLOW_FROM_CONTROL,  /* only that stage writes it */
    FLOW_FROM_GEOMETRY, /* likewise */
};

static const struct variable_row {
    enum flow flow;
    uint8_t dimensions;
    const char *type, *names;
} rows[] = {
    {FLOW_IN, 0, "vec4",
     "gl_FragCoord gl_Vertex gl_Color gl_SecondaryColor gl_MultiTexCoord0 gl_MultiTexCoord1 "
     "gl_MultiTexCoord2 gl_MultiTexCoord3 gl_MultiTexCoord4 gl_MultiTexCoord5 gl_MultiTexCoord6 "
     "gl_MultiTexCoord7"},
    {FLOW_IN, 0, "vec3", "gl_TessCoord gl_Normal"},
    {FLOW_IN, 0, "vec2", "gl_PointCoord gl_SamplePosition"},
    {FLOW_IN, 0, "float", "gl_FogCoord"},
    {FLOW_IN, 0, "int",
     "gl_VertexID gl_InstanceID gl_InstanceIDARB gl_PrimitiveIDIn gl_InvocationID gl_SampleID "
     "gl_PatchVerticesIn gl_BaseVertex gl_BaseInstance gl_DrawID gl_BaseVertexARB "
     "gl_BaseInstanceARB gl_DrawIDARB"},
    {FLOW_IN, 1, "int", "gl_SampleMaskIn"},
    {FLOW_IN, 0, "uint", "gl_LocalInvocationIndex"},
    {FLOW_IN, 0, "uvec3",
     "gl_GlobalInvocationID gl_LocalInvocationID gl_WorkGroupID gl_NumWorkGroups gl_WorkGroupSize"},
    {FLOW_IN, 0, "bool", "gl_FrontFacing gl_HelperInvocation"},
    {FLOW_OUT, 0, "vec4",
     "gl_Position gl_FragColor gl_ClipVertex gl_FrontColor gl_BackColor gl_FrontSecondaryColor "
     "gl_BackSecondaryColor"},
    {FLOW_OUT, 1, "vec4", "gl_FragData"},
    {FLOW_OUT, 0, "float", "gl_PointSize gl_FragDepth gl_FragDepthEXT"},
    {FLOW_OUT, 1, "int", "gl_SampleMask"},
    {FLOW_TO_FRAGMENT, 1, "vec4", "gl_TexCoord"},
    {FLOW_TO_FRAGMENT, 0, "float", "gl_FogFragCoord"},
    {FLOW_TO_FRAGMENT, 1, "float", "gl_ClipDistance gl_CullDistance"},
    {FLOW_TO_FRAGMENT, 0, "int", "gl_Layer gl_ViewportIndex"},
    {FLOW_FROM_CONTROL, 1, "float", "gl_TessLevelOuter gl_TessLevelInner"},
    {FLOW_FROM_GEOMETRY, 0, "int", "gl_PrimitiveID"},
    {FLOW_UNIFORM, 0, "mat4",
     "gl_ModelViewMatrix gl_ProjectionMatrix gl_ModelViewProjectionMatrix "
     "gl_ModelViewMatrixInverse gl_ProjectionMatrixInverse gl_ModelViewProjectionMatrixInverse "
     "gl_ModelViewMatrixTranspose gl_ProjectionMatrixTranspose "
     "gl_ModelViewProjectionMatrixTranspose gl_ModelViewMatrixInverseTranspose "
     "gl_ProjectionMatrixInverseTranspose gl_ModelViewProjectionMatrixInverseTranspose"},
    {FLOW_UNIFORM, 1, "mat4", "gl_TextureMatrix"},
    {FLOW_UNIFORM, 0, "mat3", "gl_NormalMatrix"},
    {FLOW_UNIFORM, 0, "float", "gl_NormalScale"},
    {FLOW_UNIFORM, 1, "vec4", "gl_ClipPlane gl_TextureEnvColor"},
    {FLOW_NONE, 1, "vec4", "gl_LastFragData"},
    {FLOW_NONE, 0, "vec4", "ambient diffuse specular emission position halfVector sceneColor"},
    {FLOW_NONE, 0, "float", "near far diff shininess"},
    {FLOW_NONE, 0, "bool", "true false"},
};

static const struct variable_row *find_row(const char *name) {
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        if (word_is_among(name, rows[i].names))
            return &rows[i];
    }
    return NULL;
}

struct type builtin_variable_type(const char *name) {
    const struct variable_row *row = find_row(name);
    struct type type = type_named(row ? row->type : strncmp(name, "gl_Max", 6) == 0 ? "int" : "");
    type.dimensions = row ? row->dimensions : 0;
    return type;
}

const char *builtin_variable_scope(const char *name, GLenum stage) {
    const struct variable_row *row = find_row(name);
    if (!row || row->flow == FLOW_NONE)
        return NULL;
    bool is_output = row->flow == FLOW_OUT ||
                     (row->flow == FLOW_TO_FRAGMENT && stage != GL_FRAGMENT_SHADER) ||
                     (row->flow == FLOW_FROM_CONTROL && stage == GL_TESS_CONTROL_SHADER) ||
                     (row->flow == FLOW_FROM_GEOMETRY && stage == GL_GEOMETRY_SHADER);
    return is_output ? "output" : row->flow == FLOW_UNIFORM ? "uniform" : "input";
}
