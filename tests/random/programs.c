// Programs, their uniforms and blocks, and compute dispatches.
#include <stdio.h>

#include "operations.h"

enum {
    // The largest offset alignment that a driver may ask for.
    BLOCK_ALIGNMENT = 256,
    STORAGE_BINDING = 1,
};

static void link_or_fail(GLuint program) {
    GLint linked = GL_FALSE;
    glLinkProgram(program);
    glGetProgramiv(program, GL_LINK_STATUS, &linked);
    if (!linked) {
        char log[1024] = "";
        glGetProgramInfoLog(program, sizeof(log), NULL, log);
        fail("a program does not link: %s", log);
    }
}

static void detach_shaders(GLuint program) {
    GLuint shaders[2];
    GLsizei count = 0;
    glGetAttachedShaders(program, LENGTH(shaders), &count, shaders);
    for (int i = 0; i < count; i++)
        glDetachShader(program, shaders[i]);
}

static void build(struct program *program, const struct material *material) {
    static const char *const captured[] = {"word"};
    detach_shaders(program->name);
    shaders_attach_graphics(program->name, material);
    // Mesa refuses glTransformFeedbackVaryings, on any program, while feedback is active.
    feedback_end();
    glTransformFeedbackVaryings(program->name, LENGTH(captured), captured, GL_INTERLEAVED_ATTRIBS);
    link_or_fail(program->name);
    if (random_chance(40))
        detach_shaders(program->name);
    // A link resets every uniform and block binding.
    *program = (struct program){.name = program->name,
                                .material = material,
                                .base_unit = UNIT_BASE,
                                .detail_unit = material->unit};
}

static struct program **pick_slot(void) {
    return &current->programs[random_below(LENGTH(current->programs))];
}

static struct program *pick_program(void) {
    struct program **slot = pick_slot();
    if (!*slot) {
        *slot = model_allocate(sizeof(**slot));
        (*slot)->name = glCreateProgram();
        build(*slot, material_pick());
    }
    return *slot;
}

void program_use(struct program *program) {
    feedback_pause();
    glUseProgram(program ? program->name : 0);
    current->program = program;
}

// Indexed bindings hold at least BLOCK_ALIGNMENT bytes.
static struct buffer *bind_indexed(GLenum target, int index) {
    struct buffer *buffer = buffer_pick(HOLDS_TAME_WORDS);
    if (random_chance(40)) {
        glBindBufferBase(target, index, buffer->name);
    } else {
        int offset = BLOCK_ALIGNMENT * random_below(4);
        glBindBufferRange(target, index, buffer->name, offset,
                          BLOCK_ALIGNMENT * random_between(1, 4));
    }
    return buffer;
}

static void use_program(void) {
    program_use(pick_program());
}

struct program *program_prepare(void) {
    if (!current->program)
        use_program();
    int binding = current->program->block_binding;
    if (!current->uniform_buffers[binding])
        current->uniform_buffers[binding] = bind_indexed(GL_UNIFORM_BUFFER, binding);
    buffer_make_usable(current->uniform_buffers[binding]);
    return current->program;
}

void program_change_uniforms(void) {
    if (!current->program)
        return;
    GLuint name = current->program->name;
    float values[8];
    random_floats(values, LENGTH(values));
    if (random_chance(50))
        glUniform1i(glGetUniformLocation(name, "phase"), random_below(100));
    else if (random_chance(50))
        glUniform4fv(glGetUniformLocation(name, "tints"), random_between(1, 2), values);
    else
        glUniformMatrix2fv(glGetUniformLocation(name, "turn"), 1, random_chance(50), values);
}

static void set_uniform_of_any_program(void) {
    GLuint name = pick_program()->name;
    float tint[4];
    random_floats(tint, 4);
    GLint location = glGetUniformLocation(name, random_chance(60) ? "tints[0]" : "tints[1]");
    glProgramUniform4f(name, location, tint[0], tint[1], tint[2], tint[3]);
}

static void set_sampler_uniforms(void) {
    struct program *program = pick_program();
    GLuint name = program->name;
    program->base_unit = UNIT_BASE + random_below(2);
    glProgramUniform1i(name, glGetUniformLocation(name, "base"), program->base_unit);
    if (program->material->unit == UNIT_DETAIL) {
        program->detail_unit = UNIT_DETAIL + random_below(2);
        glProgramUniform1i(name, glGetUniformLocation(name, "detail"), program->detail_unit);
    }
}

static void set_block_binding(void) {
    struct program *program = pick_program();
    program->block_binding = random_below(BLOCK_BINDING_COUNT);
    glUniformBlockBinding(program->name, glGetUniformBlockIndex(program->name, "Block"),
                          program->block_binding);
}

static void bind_uniform_buffer(void) {
    int binding = random_below(BLOCK_BINDING_COUNT);
    current->uniform_buffers[binding] = bind_indexed(GL_UNIFORM_BUFFER, binding);
}

static void log_uniform(void) {
    GLuint name = pick_program()->name;
    float tint[4] = {0};
    glGetUniformfv(name, glGetUniformLocation(name, "tints[0]"), tint);
    printf("  tint %.9g %.9g %.9g %.9g\n", tint[0], tint[1], tint[2], tint[3]);
}

static void relink_program(void) {
    struct program *program = *pick_slot();
    if (program)
        build(program, random_chance(50) ? program->material : material_pick());
}

// Only a link would make the new source count.
static void spoil_shader_source(void) {
    static const char *const source = "This is not what was linked.";
    GLuint shader;
    GLsizei count = 0;
    glGetAttachedShaders(pick_program()->name, 1, &count, &shader);
    if (count > 0)
        glShaderSource(shader, 1, &source, NULL);
}

// A program that is in use goes on drawing until another replaces it.
static void delete_program(void) {
    struct program **slot = pick_slot();
    if (!*slot || *slot == current->feedback.program)
        return;
    glDeleteProgram((*slot)->name);
    (*slot)->deleted = true;
    *slot = NULL;
}

static void bind_storage_buffer(void) {
    current->storage_buffer = bind_indexed(GL_SHADER_STORAGE_BUFFER, STORAGE_BINDING);
}

static void dispatch_compute(void) {
    if (!current->compute_program) {
        current->compute_program = glCreateProgram();
        shaders_attach_compute(current->compute_program);
        link_or_fail(current->compute_program);
    }
    if (!current->storage_buffer)
        bind_storage_buffer();
    buffer_make_usable(current->storage_buffer);
    feedback_pause();
    glUseProgram(current->compute_program);
    if (random_chance(50))
        glUniform1ui(glGetUniformLocation(current->compute_program, "salt"), random_word());
    glDispatchCompute(random_between(1, 4), 1, 1);
    glMemoryBarrier(GL_ALL_BARRIER_BITS);
    // The compute program stays in use until the next draw asks for another.
    current->program = NULL;
}

const struct operation program_operations[] = {
    OPERATION(12, use_program),
    OPERATION(14, program_change_uniforms),
    OPERATION(12, set_uniform_of_any_program),
    OPERATION(8, set_sampler_uniforms),
    OPERATION(6, set_block_binding),
    OPERATION(10, bind_uniform_buffer),
    OPERATION(3, log_uniform),
    OPERATION(2, relink_program),
    OPERATION(2, spoil_shader_source),
    OPERATION(2, delete_program),
    OPERATION(4, bind_storage_buffer),
    OPERATION(6, dispatch_compute),
    OPERATIONS_END,
};
