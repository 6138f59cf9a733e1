/* Transform feedback needs a shader. What the fixed stage or an ARB program makes of a vertex is
 * told only by GL's old feedback mode, and only inside the view, so every vertex is moved to its
 * centre. */
#include "core/base/text.h"
#include "replay/analysis/mesh/mesh.h"
#include "replay/redraw/fixed_stages.h"

/* As GL_4D_COLOR_TEXTURE gives it. */
struct fed_point {
    float token, position[4], color[4], coordinate[4];
};

struct feeding {
    struct redraw how;
    struct bytes points;
    GLint value_count;
};

/* `statement` is one of the program's, without its semicolon. */
static void divert_position(const char *statement, size_t length, struct bytes *made) {
    static const char position[] = "result.position", output[] = "OUTPUT ";
    const char *found = memmem(statement, length, position, strlen(position)),
               *end = statement + length;
    bool is_alias = found && strncmp(statement, output, strlen(output)) == 0;
    statement += is_alias ? strlen(output) : 0;
    if (found)
        text_append(made, "%s%.*sjgfx_position", is_alias ? "ALIAS " : "", (int)(found - statement),
                    statement);
    statement = found ? found + strlen(position) : statement;
    text_append(made, "%.*s;", (int)(end - statement), statement);
}

/* The program's position goes to a temporary, and from there to a texture coordinate if it is
 * wanted.
 */
static void rewrite_program(bool wants_position, struct bytes *made) {
    static const char header[] = "!!ARBvp1.0";
    struct bytes text = {0};
    bool is_declared = false;
    arb_program_read(GL_VERTEX_PROGRAM_ARB, &text);
    text_append(made, "%s\n", header);
    for (const char *at = text_of(&text) + (text.size > strlen(header) ? strlen(header) : 0), *end;
         (end = strchr(at, ';')); at = end + 1) {
        at += strspn(at, " ");
        if (strncmp(at, "END ", 4) == 0)
            break;
        if (!is_declared && (is_declared = strncmp(at, "OPTION ", 7) != 0))
            text_append(made, "TEMP jgfx_position;");
        divert_position(at, (size_t)(end - at), made);
    }
    text_append(made, "%sMOV result.position, {0, 0, 0, 1};\nEND\n",
                wants_position ? "MOV result.texcoord[0], jgfx_position;" : "");
    bytes_finish(&text);
}

/* Gives a new program with the bound one's parameters, and leaves the bound one in place. */
static GLuint copy_program(GLuint own, bool wants_position) {
    const GLenum target = GL_VERTEX_PROGRAM_ARB;
    struct bytes text = {0};
    GLint count = 0;
    GLuint copy;
    rewrite_program(wants_position, &text);
    gl.GetProgramivARB(target, GL_MAX_PROGRAM_LOCAL_PARAMETERS_ARB, &count);
    gl.GenProgramsARB(1, &copy);
    gl.BindProgramARB(target, copy);
    gl.ProgramStringARB(target, GL_PROGRAM_FORMAT_ASCII_ARB, (GLsizei)text.size, text_of(&text));
    gl.BindProgramARB(target, own);
    for (GLuint i = 0; i < (GLuint)count; i++) {
        float value[4];
        gl.GetProgramLocalParameterfvARB(target, i, value);
        if (!value[0] && !value[1] && !value[2] && !value[3])
            continue;
        gl.BindProgramARB(target, copy);
        gl.ProgramLocalParameter4fvARB(target, i, value);
        gl.BindProgramARB(target, own);
    }
    bytes_finish(&text);
    return copy;
}

static void feed(void *data) {
    struct feeding *feeding = data;
    void *buffer = NULL;
    GLint size = gl_integer(GL_FEEDBACK_BUFFER_SIZE), type = gl_integer(GL_FEEDBACK_BUFFER_TYPE);
    gl.GetPointerv(GL_FEEDBACK_BUFFER_POINTER, &buffer);
    gl.FeedbackBuffer((GLsizei)ARRAY_COUNT(float, feeding->points), GL_4D_COLOR_TEXTURE,
                      ARRAY_OF(float, feeding->points));
    gl.RenderMode(GL_FEEDBACK);
    feeding->how.draw(feeding->how.data);
    feeding->value_count = gl.RenderMode(GL_RENDER);
    gl.FeedbackBuffer(size, (GLenum)type, buffer);
}

static void load_projection(const float matrix[16]) {
    GLenum mode = (GLenum)gl_integer(GL_MATRIX_MODE);
    gl.MatrixMode(GL_PROJECTION);
    gl.LoadMatrixf(matrix);
    gl.MatrixMode(mode);
}

static bool feed_from_centre(const struct action *action, struct feeding *feeding,
                             bool wants_position) {
    const struct redraw how = {RULES_FROM(0), .draw = feed, .data = feeding};
    bool has_run;
    if (fixed_stages_transform(action)) {
        float projection[16];
        gl.GetFloatv(GL_PROJECTION_MATRIX, projection);
        load_projection((float[16]){[15] = 1});
        has_run = redraw(action, &how);
        load_projection(projection);
        return has_run;
    }
    GLint own = 0;
    gl.GetProgramivARB(GL_VERTEX_PROGRAM_ARB, GL_PROGRAM_BINDING_ARB, &own);
    GLuint copy = copy_program((GLuint)own, wants_position);
    gl.BindProgramARB(GL_VERTEX_PROGRAM_ARB, copy);
    has_run = !gl_take_error() && redraw(action, &how);
    gl.BindProgramARB(GL_VERTEX_PROGRAM_ARB, (GLuint)own);
    gl.DeleteProgramsARB(1, &copy);
    return has_run;
}

bool mesh_feed_back(const struct action *action, struct redraw how, enum means means, size_t count,
                    struct bytes *recorded) {
    struct feeding feeding = {.how = how};
    gl_take_error();
    bool is_whole = count <= INT32_MAX / sizeof(struct fed_point) &&
                    bytes_resize(&feeding.points, count * sizeof(struct fed_point)) &&
                    feed_from_centre(action, &feeding, means == BY_FEEDBACK_POSITION) &&
                    feeding.value_count == (GLint)ARRAY_COUNT(float, feeding.points);
    for (size_t i = 0; is_whole && i < count; i++) {
        const struct fed_point *point = &ARRAY_OF(struct fed_point, feeding.points)[i];
        bytes_append(recorded, means == BY_FEEDBACK_COLOR ? point->color : point->coordinate,
                     sizeof point->color);
    }
    bytes_finish(&feeding.points);
    return is_whole;
}
