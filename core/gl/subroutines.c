#include "core/gl/subroutines.h"

#define STAGE(name)                                                                                \
    { GL_##name##_SHADER, GL_##name##_SUBROUTINE, GL_##name##_SUBROUTINE_UNIFORM }

const struct subroutine_stage subroutine_stages[SUBROUTINE_STAGE_COUNT] = {
    STAGE(VERTEX),   STAGE(TESS_CONTROL), STAGE(TESS_EVALUATION),
    STAGE(GEOMETRY), STAGE(FRAGMENT),     STAGE(COMPUTE)};

const struct subroutine_stage *subroutine_stage_find(GLenum name) {
    for (size_t i = 0; i < SUBROUTINE_STAGE_COUNT; i++) {
        const struct subroutine_stage *row = &subroutine_stages[i];
        if (name == row->stage || name == row->functions || name == row->uniforms)
            return row;
    }
    return NULL;
}

bool subroutines_get(struct subroutine_choices *choices) {
    bool has_any = false;
    *choices = (struct subroutine_choices){0};
    if (!gl_is_desktop())
        return false;
    GLint current = gl_integer(GL_CURRENT_PROGRAM),
          pipeline = current ? 0 : gl_integer(GL_PROGRAM_PIPELINE_BINDING);
    for (size_t i = 0; i < SUBROUTINE_STAGE_COUNT; i++) {
        GLenum stage = subroutine_stages[i].stage;
        GLint program = current, count = 0;
        if (pipeline)
            gl.GetProgramPipelineiv((GLuint)pipeline, stage, &program);
        if (program)
            gl.GetProgramStageiv((GLuint)program, stage, GL_ACTIVE_SUBROUTINE_UNIFORM_LOCATIONS,
                                 &count);
        for (GLint location = 0; location < count; location++) {
            GLuint index = 0;
            gl.GetUniformSubroutineuiv(stage, location, &index);
            bytes_append(&choices->indices[i], &index, sizeof index);
        }
        has_any |= count > 0;
    }
    gl_take_error();
    return has_any;
}

void subroutines_set(const struct subroutine_choices *choices) {
    for (size_t i = 0; i < SUBROUTINE_STAGE_COUNT; i++) {
        const struct bytes *indices = &choices->indices[i];
        if (indices->size)
            gl.UniformSubroutinesuiv(subroutine_stages[i].stage,
                                     (GLsizei)ARRAY_COUNT(GLuint, *indices),
                                     ARRAY_OF(GLuint, *indices));
    }
}

void subroutines_finish(struct subroutine_choices *choices) {
    for (size_t i = 0; i < SUBROUTINE_STAGE_COUNT; i++)
        bytes_finish(&choices->indices[i]);
}
