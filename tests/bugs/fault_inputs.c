/* Wrong calls, textures, vertices and uniforms, and waste. */
#include "fault.h"

static void bad_enum(void) {
    glEnable(GL_TEXTURE_2D);
    glEnable(GL_TEXTURE_2D);
}

static void bad_query(void) {
    GLint value;
    glGetIntegerv(GL_TEXTURE_2D, &value);
}

static void bad_shader(void) {
    GLuint program = glCreateProgram(), shader = glCreateShader(GL_COMPUTE_SHADER);
    glShaderSource(shader, 1, &(const char *){GLSL "void main() { mistake; }"}, NULL);
    glCompileShader(shader);
    glAttachShader(program, shader);
    glLinkProgram(program);
}

static void default_filter(void) {
    glBindTexture(GL_TEXTURE_2D, 7);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, 2, 1, 0, GL_RGBA, GL_UNSIGNED_BYTE, "abcdefgh");
    glObjectLabel(GL_TEXTURE, 7, -1, "%s\x1b[2J");
    glUseProgram(textured);
    draw();
}

static void missing_face(void) {
    use_shader(FRAGMENT("uniform samplerCube sky;", "color = texture(sky, place.xyx);"));
    glBindTexture(GL_TEXTURE_CUBE_MAP, 7);
    for (GLenum face = 0; face < 5; face++)
        glTexImage2D(GL_TEXTURE_CUBE_MAP_POSITIVE_X + face, 0, GL_RGBA, 1, 1, 0, GL_RGBA,
                     GL_UNSIGNED_BYTE, "abcd");
    draw();
}

static void filtered_integers(void) {
    use_shader(FRAGMENT("uniform highp usampler2D ids;", "color = vec4(texture(ids, place));"));
    make_texture(GL_R8UI);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_LINEAR);
    draw();
}

static void integers_as_floats(void) {
    make_texture(GL_R8UI);
    glUseProgram(textured);
    draw();
}

static void shadow_without_comparison(void) {
    use_shader(
        FRAGMENT("uniform highp sampler2DShadow map;", "color = vec4(texture(map, place.xyx));"));
    make_texture(GL_DEPTH_COMPONENT16);
    draw();
}

static void two_types_on_a_unit(void) {
    use_shader(FRAGMENT("uniform sampler2D ground; uniform samplerCube sky;",
                        "color = texture(ground, place) + texture(sky, place.xyx);"));
    draw();
}

static void other_unit(void) {
    make_white();
    glUseProgram(textured);
    glUniform1i(uniform("picture"), 3);
    draw();
}

static void unit_not_set(void) {
    use_shader(FRAGMENT("uniform sampler2D base, detail;",
                        "color = texture(base, place) * texture(detail, place);"));
    make_white();
    glActiveTexture(GL_TEXTURE1);
    make_white();
    draw();
}

static void feedback_loop(void) {
    make_framebuffer(GL_COLOR_ATTACHMENT0, GL_RGBA8);
    draw();
    glUseProgram(textured);
    draw();
}

static void too_many_indices(void) {
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, 7);
    glBufferData(GL_ELEMENT_ARRAY_BUFFER, 6, (GLushort[]){0, 1, 2}, GL_STATIC_DRAW);
    glDrawElements(GL_TRIANGLES, 6, GL_UNSIGNED_SHORT, NULL);
}

static void index_too_high(void) {
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, 7);
    glBufferData(GL_ELEMENT_ARRAY_BUFFER, 6, (GLushort[]){0, 1, 4}, GL_STATIC_DRAW);
    glDrawElements(GL_TRIANGLES, 3, GL_UNSIGNED_SHORT, NULL);
}

static void stride_in_floats(void) {
    glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 2, NULL);
    draw();
}

static void integer_pointer(void) {
    glVertexAttribIPointer(0, 2, GL_INT, 0, NULL);
    draw();
}

static void not_enabled(void) {
    glDisableVertexAttribArray(0);
    draw();
}

static void short_block(void) {
    use_shader(FRAGMENT("layout(std140) uniform Look { vec4 tints[2]; };", "color = tints[1];"));
    glBindBufferBase(GL_UNIFORM_BUFFER, 0, 7);
    glBufferData(GL_UNIFORM_BUFFER, 16, (GLfloat[4]){0}, GL_STATIC_DRAW);
    draw();
}

static void nan_in_block(void) {
    use_shader(FRAGMENT("layout(std140) uniform Look { vec4 tint; float glow; };",
                        "color = tint * glow;"));
    glBindBufferBase(GL_UNIFORM_BUFFER, 0, 7);
    glBufferData(GL_UNIFORM_BUFFER, 32, (GLfloat[8]){1, 1, 1, 1, NAN}, GL_STATIC_DRAW);
    draw();
}

static void infinite_uniform(void) {
    glUniform4fv(uniform("paint"), 1, (GLfloat[]){0, INFINITY, 0, 1});
    draw();
}

static void finish(void) {
    glFinish();
}

static void read_back(void) {
    GLubyte pixel[4];
    glReadPixels(0, 0, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, pixel);
}

static void map_in_use(void) {
    glMapBufferRange(GL_ARRAY_BUFFER, 0, 8, GL_MAP_WRITE_BIT);
    glUnmapBuffer(GL_ARRAY_BUFFER);
}

static void early_query(void) {
    GLuint query, passed;
    glGenQueries(1, &query);
    glBeginQuery(GL_ANY_SAMPLES_PASSED, query);
    draw();
    glEndQuery(GL_ANY_SAMPLES_PASSED);
    glGetQueryObjectuiv(query, GL_QUERY_RESULT, &passed);
}

static void same_program(void) {
    for (int i = 0; i < 12; i++)
        glUseProgram(plain);
}

const struct fault input_faults[] = {FAULT(bad_enum),
                                     FAULT(bad_query),
                                     FAULT(bad_shader),
                                     FAULT(default_filter),
                                     FAULT(missing_face),
                                     FAULT(filtered_integers),
                                     FAULT(integers_as_floats),
                                     FAULT(shadow_without_comparison),
                                     FAULT(two_types_on_a_unit),
                                     FAULT(unit_not_set),
                                     FAULT(other_unit),
                                     FAULT(feedback_loop),
                                     FAULT(too_many_indices),
                                     FAULT(index_too_high),
                                     FAULT(stride_in_floats),
                                     FAULT(integer_pointer),
                                     FAULT(not_enabled),
                                     FAULT(short_block),
                                     FAULT(nan_in_block),
                                     FAULT(infinite_uniform),
                                     FAULT(finish),
                                     FAULT(read_back),
                                     FAULT(map_in_use),
                                     FAULT(early_query),
                                     FAULT(same_program),
                                     {0}};
