#include "interposer/record/selection.h"
#include "core/gl/uses.h"
#include "core/gl/bindings.h"
#include "core/gl/borrowed_unit.h"
#include "emit.h"
#include "interposer/common/loader.h"
#include "interposer/common/quiet.h"
#include "interposer/common/session.h"
#include "interposer/save/save.h"

void selection_init(struct selection *selection, bool is_written, bool makes_objects) {
    selection->is_written = is_written;
    selection->makes_objects = makes_objects;
    selection->epoch = session.epoch;
    selection->target_count = selection->step_count = 0;
}

void selection_write(struct call *call) {
    save_named_objects(call);
    emit_call(call);
}

static bool take_step(const struct selection *selection, struct call step) {
    /* Another thread may have ended the range while the named call ran. */
    bool is_written =
        selection->is_written && session.is_recording && session.epoch == selection->epoch;
    api_function real = loader_real(step.info->id);
    if (!real)
        return false;
    if (is_written)
        save_named_objects(&step);
    gl_take_error();
    step.info->invoke(real, &step);
    bool worked = !gl_take_error();
    if (worked && is_written)
        emit_call(&step);
    return worked;
}

static bool change(struct selection *selection, struct call step, struct call back) {
    if (!take_step(selection, step))
        return false;
    selection->steps_back[selection->step_count++] = back;
    return true;
}

/* For a call whose last argument is what it selects, and whose first may be a target. */
static bool replace(struct selection *selection, enum call_id id, GLenum target, GLuint old,
                    GLuint wanted) {
    struct call step = {&call_table[id], .args = {{target}}}, back = step;
    step.args[step.info->arg_count - 1].u = wanted;
    back.args[step.info->arg_count - 1].u = old;
    return old == wanted || change(selection, step, back);
}

static bool choose(struct selection *selection, enum call_id id, GLenum state, GLuint wanted) {
    return replace(selection, id, 0, (GLuint)gl_integer(state), wanted);
}

static bool is_bindable(const struct selection *selection, GLboolean (*exists)(GLuint),
                        GLuint name) {
    return !name || selection->makes_objects || exists(name);
}

static bool bind_to(struct selection *selection, enum call_id id, GLenum target, GLuint name) {
    struct reference bound = {call_table[id].args[1].object, true, target, 0};
    return replace(selection, id, target, uses_name(bound), name);
}

static bool give_target(struct selection *selection, GLenum target) {
    selection->targets[selection->target_count++] = target;
    return target;
}

static bool bind_buffer(struct selection *selection, GLenum target, GLuint name) {
    return give_target(selection, target) && is_bindable(selection, gl.IsBuffer, name) &&
           bind_to(selection, CALL_glBindBuffer, target, name);
}

static bool bind_framebuffer(struct selection *selection, GLenum target, GLuint name) {
    return give_target(selection, target) && is_bindable(selection, gl.IsFramebuffer, name) &&
           bind_to(selection, CALL_glBindFramebuffer, target, name);
}

/* On the last unit, which a program seldom uses, so that no other texture has to be saved. */
static bool bind_texture(struct selection *selection, GLenum target, GLuint name) {
    const struct texture_target *row = texture_target_find(texture_target_of(target));
    if (!row)
        return !name; /* a proxy */
    GLenum last = GL_TEXTURE0 + borrowed_unit();
    return (GLuint)gl_integer(row->binding) == name ||
           (choose(selection, CALL_glActiveTexture, GL_ACTIVE_TEXTURE, last) &&
            bind_to(selection, CALL_glBindTexture, row->target, name));
}

GLenum selection_texture_target(GLuint texture) {
    struct bindings bindings;
    GLint target = 0;
    if (!gl.IsTexture(texture))
        return 0;
    gl.GetTextureParameteriv(texture, GL_TEXTURE_TARGET, &target);
    if (target)
        return (GLenum)target;
    /* A buffer texture has no parameters, not even that one. */
    bindings_enter(&bindings);
    const struct texture_target *row = texture_bind(texture);
    bindings_leave(&bindings);
    return row ? row->target : 0;
}

/* Only a paused one can be unbound, and binding a buffer to one also sets the plain binding. */
static bool bind_feedback(struct selection *selection, GLuint name) {
    const GLenum target = GL_TRANSFORM_FEEDBACK_BUFFER;
    selection->steps_back[selection->step_count++] =
        STEP(glBindBuffer, {target}, {(GLuint)gl_integer(gl_buffer_binding(target))});
    if (!give_target(selection, target) || !is_bindable(selection, gl.IsTransformFeedback, name))
        return false;
    if ((GLuint)gl_integer(GL_TRANSFORM_FEEDBACK_BINDING) != name && gl_feedback_is_recording())
        change(selection, STEP(glPauseTransformFeedback, {0}),
               STEP(glResumeTransformFeedback, {0}));
    return bind_to(selection, CALL_glBindTransformFeedback, GL_TRANSFORM_FEEDBACK, name);
}

static bool is_unit(GLenum name) {
    return name - GL_TEXTURE0 < (GLenum)gl_integer(GL_MAX_TEXTURE_COORDS);
}

static bool choose_matrix(struct selection *selection, GLenum mode) {
    if (!is_unit(mode))
        return choose(selection, CALL_glMatrixMode, GL_MATRIX_MODE, mode);
    return choose(selection, CALL_glActiveTexture, GL_ACTIVE_TEXTURE, mode) &&
           choose(selection, CALL_glMatrixMode, GL_MATRIX_MODE, GL_TEXTURE);
}

static bool bind_assembly_program(struct selection *selection, GLenum target, GLuint name) {
    GLint old = 0;
    gl.GetProgramivARB(target, GL_PROGRAM_BINDING_ARB, &old);
    return replace(selection, CALL_glBindProgramARB, target, (GLuint)old, name);
}

static bool select_one(struct selection *selection, enum selector selector,
                       const union value *args) {
    GLuint name = (GLuint)args[0].u;
    switch (selector) {
    case SELECT_BUFFER:
        return bind_buffer(selection, GL_COPY_WRITE_BUFFER, name);
    case SELECT_SOURCE_BUFFER:
        return bind_buffer(selection, GL_COPY_READ_BUFFER, name);
    case SELECT_ARRAY_BUFFER:
        return bind_buffer(selection, GL_ARRAY_BUFFER, name);
    case SELECT_TEXTURE:
        return give_target(selection, selection_texture_target(name)) &&
               bind_texture(selection, selection->targets[selection->target_count - 1], name);
    case SELECT_TEXTURE_OF_TARGET:
        return bind_texture(selection, (GLenum)args[1].u, name);
    case SELECT_RENDERBUFFER:
        return give_target(selection, GL_RENDERBUFFER) &&
               is_bindable(selection, gl.IsRenderbuffer, name) &&
               bind_to(selection, CALL_glBindRenderbuffer, GL_RENDERBUFFER, name);
    case SELECT_DRAW_FRAMEBUFFER:
        return bind_framebuffer(selection, GL_DRAW_FRAMEBUFFER, name);
    case SELECT_READ_FRAMEBUFFER:
        return bind_framebuffer(selection, GL_READ_FRAMEBUFFER, name);
    case SELECT_VERTEX_ARRAY:
        return give_target(selection, GL_ELEMENT_ARRAY_BUFFER) &&
               is_bindable(selection, gl.IsVertexArray, name) &&
               choose(selection, CALL_glBindVertexArray, GL_VERTEX_ARRAY_BINDING, name);
    case SELECT_FEEDBACK:
        return bind_feedback(selection, name);
    case SELECT_PIPELINE:
        /* Binding one would lose the choice of subroutines, and this makes it as well. */
        return gl.IsProgramPipeline(name) &&
               take_step(selection, STEP(glActiveShaderProgram, {name}, {0}));
    case SELECT_ASSEMBLY_PROGRAM:
        return bind_assembly_program(selection, (GLenum)args[1].u, name);
    case SELECT_UNIT:
        return choose(selection, CALL_glActiveTexture, GL_ACTIVE_TEXTURE, name);
    case SELECT_CLIENT_UNIT:
        return choose(selection, CALL_glClientActiveTexture, GL_CLIENT_ACTIVE_TEXTURE, name);
    case SELECT_CLIENT_ARRAY:
        return give_target(selection, is_unit(name) ? GL_TEXTURE_COORD_ARRAY : name) &&
               (!is_unit(name) ||
                choose(selection, CALL_glClientActiveTexture, GL_CLIENT_ACTIVE_TEXTURE, name));
    case SELECT_MATRIX:
        return choose_matrix(selection, name);
    default:
        return true;
    }
}

bool selection_add(struct selection *selection, enum selector selector, const union value *args) {
    quiet_begin();
    bool worked = select_one(selection, selector, args);
    quiet_end();
    return worked;
}

void selection_finish(struct selection *selection) {
    if (!selection->step_count)
        return;
    quiet_begin();
    while (selection->step_count)
        take_step(selection, selection->steps_back[--selection->step_count]);
    quiet_end();
}
