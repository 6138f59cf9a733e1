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
    const char *type;
    uint8_t dimensions;
    const char *names;
} rows[] = {
    {FLOW_IN, "vec4", 0,
     "gl_FragCoord gl_Vertex gl_Color gl_SecondaryColor gl_MultiTexCoord0 gl_MultiTexCoord1 "
     "gl_MultiTexCoord2 gl_MultiTexCoord3 gl_MultiTexCoord4 gl_MultiTexCoord5 gl_MultiTexCoord6 "
     "gl_MultiTexCoord7"},
    {FLOW_IN, "vec3", 0, "gl_TessCoord gl_Normal"},
    {FLOW_IN, "vec2", 0, "gl_PointCoord gl_SamplePosition"},
    {FLOW_IN, "float", 0, "gl_FogCoord"},
    {FLOW_IN, "int", 0,
     "gl_VertexID gl_InstanceID gl_InstanceIDARB gl_PrimitiveIDIn gl_InvocationID gl_SampleID "
     "gl_PatchVerticesIn gl_BaseVertex gl_BaseInstance gl_DrawID gl_BaseVertexARB "
     "gl_BaseInstanceARB gl_DrawIDARB"},
    {FLOW_IN, "int", 1, "gl_SampleMaskIn"},
    {FLOW_IN, "uint", 0, "gl_LocalInvocationIndex"},
    {FLOW_IN, "uvec3", 0,
     "gl_GlobalInvocationID gl_LocalInvocationID gl_WorkGroupID gl_NumWorkGroups gl_WorkGroupSize"},
    {FLOW_IN, "bool", 0, "gl_FrontFacing gl_HelperInvocation"},
    {FLOW_OUT, "vec4", 0,
     "gl_Position gl_FragColor gl_ClipVertex gl_FrontColor gl_BackColor gl_FrontSecondaryColor "
     "gl_BackSecondaryColor"},
    {FLOW_OUT, "vec4", 1, "gl_FragData"},
    {FLOW_OUT, "float", 0, "gl_PointSize gl_FragDepth gl_FragDepthEXT"},
    {FLOW_OUT, "int", 1, "gl_SampleMask"},
    {FLOW_TO_FRAGMENT, "vec4", 1, "gl_TexCoord"},
    {FLOW_TO_FRAGMENT, "float", 0, "gl_FogFragCoord"},
    {FLOW_TO_FRAGMENT, "float", 1, "gl_ClipDistance gl_CullDistance"},
    {FLOW_TO_FRAGMENT, "int", 0, "gl_Layer gl_ViewportIndex"},
    {FLOW_FROM_CONTROL, "float", 1, "gl_TessLevelOuter gl_TessLevelInner"},
    {FLOW_FROM_GEOMETRY, "int", 0, "gl_PrimitiveID"},
    {FLOW_UNIFORM, "mat4", 0,
     "gl_ModelViewMatrix gl_ProjectionMatrix gl_ModelViewProjectionMatrix "
     "gl_ModelViewMatrixInverse gl_ProjectionMatrixInverse gl_ModelViewProjectionMatrixInverse "
     "gl_ModelViewMatrixTranspose gl_ProjectionMatrixTranspose "
     "gl_ModelViewProjectionMatrixTranspose gl_ModelViewMatrixInverseTranspose "
     "gl_ProjectionMatrixInverseTranspose gl_ModelViewProjectionMatrixInverseTranspose"},
    {FLOW_UNIFORM, "mat4", 1, "gl_TextureMatrix"},
    {FLOW_UNIFORM, "mat3", 0, "gl_NormalMatrix"},
    {FLOW_UNIFORM, "float", 0, "gl_NormalScale"},
    {FLOW_UNIFORM, "vec4", 1, "gl_ClipPlane gl_TextureEnvColor"},
    {FLOW_NONE, "vec4", 1, "gl_LastFragData"},
    {FLOW_NONE, "vec4", 0, "ambient diffuse specular emission position halfVector sceneColor"},
    {FLOW_NONE, "float", 0, "near far diff shininess"},
    {FLOW_NONE, "bool", 0, "true false"},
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
