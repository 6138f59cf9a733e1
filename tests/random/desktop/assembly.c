// ARB programs. Each target has two. Mesa 22 can crash if program 0 gets a text.
#include <string.h>

#include "desktop.h"

#define VERTEX(body)                                                                               \
    "!!ARBvp1.0\nOPTION ARB_position_invariant; TEMP t;\n" body                                    \
    "FRC result.color, t; FRC result.color.back, t; MOV result.color.secondary, 0.1;\n"            \
    "MOV result.color.back.secondary, 0.2; MOV result.fogcoord, t.x; MOV result.pointsize, 3;\n"   \
    "MOV result.texcoord[0], t; MOV result.texcoord[1], t; MOV result.texcoord[2], t;\nEND\n"
#define FRAGMENT(body) "!!ARBfp1.0\nTEMP t;\n" body "FRC result.color, t;\nEND\n"

static const struct kind {
    GLenum target;
    GLuint first_name;
    const char *texts[2];
} kinds[] = {
    {GL_VERTEX_PROGRAM_ARB,
     1,
     {VERTEX("ADD t, vertex.position, program.env[1]; ADD t, t, program.local[2];\n"),
      VERTEX("ADD t, vertex.color, state.matrix.program[1].row[0]; ADD t, t, program.local[1];\n"
             "ADD t, t, vertex.attrib[6]; ADD t, t, state.light[7].diffuse;\n")}},
    {GL_FRAGMENT_PROGRAM_ARB,
     3,
     {FRAGMENT("ADD t, fragment.color, program.env[2]; ADD t, t, program.local[1];\n"),
      FRAGMENT("TEX t, fragment.color, texture[1], 2D; ADD t, t, program.local[2];\n"
               "ADD t, t, program.env[1];\n")}},
};

static const struct kind *pick_kind(void) {
    return &kinds[random_below(LENGTH(kinds))];
}

static void load(const struct kind *kind) {
    const char *text = kind->texts[random_below(LENGTH(kind->texts))];
    glProgramStringARB(kind->target, GL_PROGRAM_FORMAT_ASCII_ARB, strlen(text), text);
}

void assembly_init(void) {
    for (int i = 0; i < LENGTH(kinds); i++) {
        for (int slot = 0; slot < 2; slot++) {
            glBindProgramARB(kinds[i].target, kinds[i].first_name + slot);
            load(&kinds[i]);
        }
    }
}

static void replace_assembly(void) {
    const struct kind *kind = pick_kind();
    GLuint name = kind->first_name + random_below(2);
    glDeleteProgramsARB(1, &name);
    glBindProgramARB(kind->target, name);
    load(kind);
}

const struct operation assembly_operations[] = {
    OPERATION(1, replace_assembly),
    OPERATIONS_END,
};

static void toggle_assembly(void) {
    GLenum target = pick_kind()->target;
    (random_chance(30) ? glEnable : glDisable)(target);
}

static void bind_assembly(void) {
    const struct kind *kind = pick_kind();
    glBindProgramARB(kind->target, kind->first_name + random_below(2));
    if (random_chance(20))
        load(kind);
}

static void set_assembly_parameter(void) {
    GLenum target = pick_kind()->target;
    GLuint index = random_between(1, 2);
    const GLfloat *values = random_vector(0, 1);
    (random_chance(50) ? glProgramEnvParameter4fvARB : glProgramLocalParameter4fvARB)(target, index,
                                                                                      values);
}

const struct operation assembly_settings[] = {
    OPERATION(6, toggle_assembly),
    OPERATION(4, bind_assembly),
    OPERATION(8, set_assembly_parameter),
    OPERATIONS_END,
};
