#include "core/gl/fixed_textures.h"
#include "core/api/texture_target.h"
#include "core/gl/program_interface.h"
#include <stdlib.h>
#include <string.h>

/* Of those that are enabled, the first wins. */
static const struct {
    GLenum target;
    const char *word; /* in an ARB program */
} targets[] = {
    {GL_TEXTURE_CUBE_MAP, "CUBE"}, {GL_TEXTURE_3D, "3D"}, {GL_TEXTURE_RECTANGLE, "RECT"},
    {GL_TEXTURE_2D, "2D"},         {GL_TEXTURE_1D, "1D"},
};

static size_t enabled_row(void) {
    size_t row = 0;
    while (row < COUNT_OF(targets) && !gl.IsEnabled(targets[row].target))
        row++;
    return row;
}

GLenum fixed_enabled_target(void) {
    size_t row = enabled_row();
    return row < COUNT_OF(targets) ? targets[row].target : 0;
}

void assembly_read(GLenum target, struct bytes *text) {
    GLint length = 0;
    gl.GetProgramivARB(target, GL_PROGRAM_LENGTH_ARB, &length);
    if (!bytes_resize(text, (size_t)length + 1))
        return;
    gl.GetProgramStringARB(target, GL_PROGRAM_STRING_ARB, text->data);
    text->data[--text->size] = '\0';
}

/* An instruction that samples ends as in "texture[2], SHADOW2D". */
static void find_sampled(const char *text, size_t rows[FIXED_MAX_TEXTURES]) {
    static const char *const spaces = " \t\r\n";
    for (const char *at = text; *at; at += *at == '#' ? strcspn(at, "\n") : 1) {
        if (strncmp(at, "texture", strlen("texture")) != 0)
            continue;
        const char *rest = at + strlen("texture");
        rest += strspn(rest, spaces);
        unsigned long unit = *rest == '[' ? strtoul(rest + 1, NULL, 10) : 0;
        rest += strspn(rest, "[]0123456789 \t\r\n");
        if (*rest++ != ',' || unit >= FIXED_MAX_TEXTURES)
            continue;
        rest += strspn(rest, spaces);
        rest += strncmp(rest, "SHADOW", strlen("SHADOW")) == 0 ? strlen("SHADOW") : 0;
        for (size_t row = 0; row < COUNT_OF(targets); row++) {
            if (strncmp(rest, targets[row].word, strlen(targets[row].word)) == 0)
                rows[unit] = row;
        }
    }
}

/* GL does not tell a program's stages once its shaders are detached, but it does tell whether the
 * fragment stage uses a uniform. One that uses none counts as missing, which errs towards more. */
static bool has_fragment_shader(void) {
    GLuint program = program_for_stage(GL_FRAGMENT_SHADER), shaders[32];
    GLint count = 0, is_used = 0;
    if (program)
        gl.GetAttachedShaders(program, COUNT_OF(shaders), &count, shaders);
    for (GLint i = 0; i < count && !is_used; i++)
        is_used = gl_shader_parameter(shaders[i], GL_SHADER_TYPE) == GL_FRAGMENT_SHADER;
    count = program && !is_used ? gl_program_parameter(program, GL_ACTIVE_UNIFORMS) : 0;
    for (GLint i = 0; i < count && !is_used; i++)
        gl.GetProgramResourceiv(program, GL_UNIFORM, (GLuint)i, 1,
                                (GLenum[]){GL_REFERENCED_BY_FRAGMENT_SHADER}, 1, NULL, &is_used);
    gl_take_error();
    return is_used;
}

int fixed_textures(struct fixed_texture textures[FIXED_MAX_TEXTURES]) {
    if (!gl_has_fixed_function() || has_fragment_shader())
        return 0;
    size_t rows[FIXED_MAX_TEXTURES];
    struct bytes text = {0};
    for (int unit = 0; unit < FIXED_MAX_TEXTURES; unit++)
        rows[unit] = COUNT_OF(targets);
    if (gl.IsEnabled(GL_FRAGMENT_PROGRAM_ARB))
        assembly_read(GL_FRAGMENT_PROGRAM_ARB, &text);
    if (text.size)
        find_sampled((const char *)text.data, rows);
    GLuint stages = text.size ? 0 : (GLuint)gl_integer(GL_MAX_TEXTURE_UNITS);
    GLenum active = (GLenum)gl_integer(GL_ACTIVE_TEXTURE);
    int count = 0;
    for (GLuint unit = 0; unit < FIXED_MAX_TEXTURES; unit++) {
        if (unit >= stages && rows[unit] == COUNT_OF(targets))
            continue;
        gl.ActiveTexture(GL_TEXTURE0 + unit);
        size_t row = unit < stages ? enabled_row() : rows[unit];
        if (row == COUNT_OF(targets))
            continue;
        GLenum target = targets[row].target;
        GLuint name = (GLuint)gl_integer(texture_target_find(target)->binding);
        textures[count++] =
            (struct fixed_texture){unit, name, target, (GLuint)gl_integer(GL_SAMPLER_BINDING)};
    }
    gl.ActiveTexture(active);
    bytes_finish(&text);
    gl_take_error();
    return count;
}
