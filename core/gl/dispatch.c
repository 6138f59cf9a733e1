#include "core/gl/dispatch.h"
#include "core/gl/draw_input.h"
#include "core/gl/program_interface.h"

static bool read_groups(const struct call *call, GLuint groups[3]) {
    struct bytes stored = {0};
    if (call_arg_index(call->info, "indirect") < 0) {
        for (int axis = 0; axis < 3; axis++)
            groups[axis] = (GLuint)call->args[axis].u;
        return true;
    }
    bool was_read =
        buffer_peek(GL_DISPATCH_INDIRECT_BUFFER, call->args[0].i, 3 * sizeof *groups, &stored);
    if (was_read)
        memcpy(groups, stored.data, 3 * sizeof *groups);
    bytes_finish(&stored);
    return was_read;
}

bool dispatch_read(const struct call *call, struct dispatch *dispatch) {
    GLuint program = program_for_stage(GL_COMPUTE_SHADER);
    *dispatch = (struct dispatch){0};
    if (program)
        gl.GetProgramiv(program, GL_COMPUTE_WORK_GROUP_SIZE, (GLint *)dispatch->local_size);
    bool is_read = dispatch->local_size[0] && read_groups(call, dispatch->groups);
    gl_take_error();
    return is_read;
}

struct call dispatch_call(const struct dispatch *dispatch) {
    struct call call = {.info = &call_table[CALL_glDispatchCompute]};
    for (int axis = 0; axis < 3; axis++)
        call.args[axis].u = dispatch->groups[axis];
    return call;
}
