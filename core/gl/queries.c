#include "core/gl/queries.h"
#include "core/api/gl_feature.h"

/* Raises no error, and hides none from a caller who checks afterwards. */
static GLuint bound_buffer(void) {
    if (!gl_has_desktop_feature(44, "GL_ARB_query_buffer_object"))
        return 0;
    return (GLuint)gl_integer(GL_QUERY_BUFFER_BINDING);
}

static void read_result(GLuint query, GLuint *narrow, GLuint64 *wide) {
    GLuint buffer = bound_buffer();
    if (buffer)
        gl.BindBuffer(GL_QUERY_BUFFER, 0);
    if (narrow)
        gl.GetQueryObjectuiv(query, GL_QUERY_RESULT, narrow);
    else
        (gl_is_desktop() ? gl.GetQueryObjectui64v
                         : gl.GetQueryObjectui64vEXT)(query, GL_QUERY_RESULT, wide);
    if (buffer)
        gl.BindBuffer(GL_QUERY_BUFFER, buffer);
}

GLuint query_result(GLuint query) {
    GLuint result = 0;
    read_result(query, &result, NULL);
    return result;
}

GLuint64 query_wide_result(GLuint query) {
    GLuint64 result = 0;
    read_result(query, NULL, &result);
    return result;
}

struct query_destination query_destination_of(const struct call *call) {
    const union value *args = call->args;
    switch (call->info->canonical) {
    case CALL_glGetQueryObjectivEXT:
    case CALL_glGetQueryObjectuiv:
    case CALL_glGetQueryObjecti64vEXT:
    case CALL_glGetQueryObjectui64vEXT:
        return (struct query_destination){bound_buffer(), args[2].i,
                                          call->info->args[2].element_size};
    case CALL_glGetQueryBufferObjectiv:
    case CALL_glGetQueryBufferObjectuiv:
        return (struct query_destination){(GLuint)args[1].u, args[3].i, sizeof(GLuint)};
    case CALL_glGetQueryBufferObjecti64v:
    case CALL_glGetQueryBufferObjectui64v:
        return (struct query_destination){(GLuint)args[1].u, args[3].i, sizeof(GLuint64)};
    default:
        return (struct query_destination){0};
    }
}

void query_visit_desktop_open(void (*visit)(GLenum target, GLuint stream, GLuint query)) {
    static const struct {
        GLenum target;
        GLuint first_stream;
        bool has_streams;
    } rows[] = {
        {GL_PRIMITIVES_GENERATED, 1, true},
        {GL_TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN, 1, true},
        {GL_TRANSFORM_FEEDBACK_STREAM_OVERFLOW, 0, true},
        {.target = GL_TRANSFORM_FEEDBACK_OVERFLOW},
        {.target = GL_SAMPLES_PASSED},
        {.target = GL_VERTICES_SUBMITTED},
        {.target = GL_PRIMITIVES_SUBMITTED},
        {.target = GL_VERTEX_SHADER_INVOCATIONS},
        {.target = GL_TESS_CONTROL_SHADER_PATCHES},
        {.target = GL_TESS_EVALUATION_SHADER_INVOCATIONS},
        {.target = GL_GEOMETRY_SHADER_INVOCATIONS},
        {.target = GL_GEOMETRY_SHADER_PRIMITIVES_EMITTED},
        {.target = GL_FRAGMENT_SHADER_INVOCATIONS},
        {.target = GL_COMPUTE_SHADER_INVOCATIONS},
        {.target = GL_CLIPPING_INPUT_PRIMITIVES},
        {.target = GL_CLIPPING_OUTPUT_PRIMITIVES},
    };
    for (size_t i = 0; gl_is_desktop() && i < COUNT_OF(rows); i++) {
        GLuint count = rows[i].has_streams ? (GLuint)gl_integer(GL_MAX_VERTEX_STREAMS) : 1;
        for (GLuint stream = rows[i].first_stream; stream < count; stream++) {
            GLint query = 0;
            if (stream)
                gl.GetQueryIndexediv(rows[i].target, stream, GL_CURRENT_QUERY, &query);
            else
                gl.GetQueryiv(rows[i].target, GL_CURRENT_QUERY, &query);
            if (query)
                visit(rows[i].target, stream, (GLuint)query);
        }
    }
    gl_take_error();
}
