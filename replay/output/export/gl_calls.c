/* A GL call as a statement, under the name that the most drivers know. */
#include "replay/output/export/export.h"
#include "replay/player/portability.h"

static const char *const generators[OBJECT_KIND_COUNT] = {
    [OBJECT_BUFFER] = "glGenBuffers",
    [OBJECT_TEXTURE] = "glGenTextures",
    [OBJECT_RENDERBUFFER] = "glGenRenderbuffers",
    [OBJECT_SAMPLER] = "glGenSamplers",
    [OBJECT_FRAMEBUFFER] = "glGenFramebuffers",
    [OBJECT_VERTEX_ARRAY] = "glGenVertexArrays",
    [OBJECT_FEEDBACK] = "glGenTransformFeedbacks",
    [OBJECT_PIPELINE] = "glGenProgramPipelines",
    [OBJECT_QUERY] = "glGenQueries",
};

static void generate(struct export *export, enum object_kind kind, GLuint name) {
    const char *variable = variables_create(export, kind, name)->name;
    outline_add(export, "%s(1, &%s);", generators[kind], variable ? variable : "");
}

/* A call for each name, since each has its own variable. */
static void write_name_list(struct export *export, const struct call *call) {
    enum object_kind kind = call_object_kind(call, 1);
    const GLuint *names = call->args[1].p;
    size_t count = call->sizes[1] == NO_DATA ? 0 : call->sizes[1] / sizeof *names;
    for (size_t i = 0; i < count && (int64_t)i < call->args[0].i; i++) {
        struct variable *variable = variables_find(export, kind, names[i]);
        if (call->info->flags & CALL_CREATES && names[i]) {
            generate(export, kind, names[i]);
        } else if (variable) {
            outline_add(export, "%s(1, &%s);", call->info->name, variable->name);
            variable->range = 0;
        }
    }
}

/* GL lets a program bind a name that it did not generate. False if a sync is from before the range,
 * and so has nothing left to wait for. */
static bool provide_objects(struct export *export, const struct call *call) {
    for (int i = 0; i < call->info->arg_count; i++) {
        enum object_kind kind = call_object_kind(call, i);
        if (kind == OBJECT_NONE || call->info->args[i].shape != SHAPE_SCALAR ||
            variables_find(export, kind, call->args[i].u))
            continue;
        if (kind == OBJECT_SYNC)
            return false;
        if (generators[kind] && (GLuint)call->args[i].u)
            generate(export, kind, (GLuint)call->args[i].u);
    }
    return true;
}

/* Rewrites or drops the calls whose recorded form would do harm. */
static bool adapt(struct export *export, struct call *call) {
    const struct stored_call *stored = capture_call(export->capture, export->position);
    const struct variable *variable;
    switch (call->info->id) {
    /* Saved state that comes later may name it, as the device still had it in use. */
    case CALL_glDeleteProgram:
    case CALL_glDeleteShader:
        variable = variables_find(export, call_object_kind(call, 0), call->args[0].u);
        if (variable && variable->is_restored && !stored->is_own)
            outline_add(export, "/* %s(%s); */", call->info->name, variable->name);
        return variable && !variable->is_restored;
    /* The wait ends as it did on the device, however fast the GPU is. */
    case CALL_glClientWaitSync:
        if (call->result.u == GL_TIMEOUT_EXPIRED) {
            call->args[2].u = 0;
        } else if (stored->outputs) {
            call->args[1].u = GL_SYNC_FLUSH_COMMANDS_BIT;
            call->args[2].u = 60000000000u;
        }
        return true;
    case CALL_glRenderbufferStorageMultisampleEXT:
        if (!implicit_is_on_device(export->capture))
            call->info = &call_table[CALL_glRenderbufferStorageMultisample];
        return true;
    default:
        return true;
    }
}

/* What later calls' locations and names depend on. */
static void follow(struct export *export, const struct call *call) {
    struct variable *first =
        call->info->arg_count && call_object_kind(call, 0) != OBJECT_NONE
            ? variables_find(export, call_object_kind(call, 0), call->args[0].u)
            : NULL;
    if (call->info->id == CALL_glUseProgram)
        export->context->program = first;
    else if (call->info->id == CALL_glBindProgramPipeline)
        export->context->pipeline = first;
    else if (call->info->id == CALL_glActiveShaderProgram && first)
        first->active_program = variables_find(export, OBJECT_PROGRAM, call->args[1].u);
    else if (call->info->id == CALL_glDeleteSync && first)
        first->range = 0;
}

static bool put_call(struct export *export, const struct call *call, bool is_own) {
    c_put(&export->line, is_own && call->info->id == CALL_glTransformFeedbackVaryings
                             ? "set_varyings"
                             : call->info->name);
    c_put(&export->line, "(");
    for (int i = 0; i < call->info->arg_count; i++) {
        c_put(&export->line, i ? ", " : "");
        if (!arguments_put(export, call, i))
            return false;
    }
    c_put(&export->line, ")");
    export->is_called[call->info->id] = true;
    return true;
}

static void write_failed_call(struct export *export, const struct call *call, GLenum error) {
    struct bytes *line = &export->line;
    c_put(line, "FAILED_ON_DEVICE(");
    arguments_put_enum(export, NULL, error);
    c_put(line, ", ");
    /* A driver that lacks an extension should not be asked for it on account of such a call. */
    if (!export_extension_of(call->info) && put_call(export, call, false)) {
        c_put(line, ");");
    } else {
        line->size = 0;
        text_append(line, "/* %s raised ", call->info->name);
        arguments_put_enum(export, NULL, error);
        c_put(line, " on the device. */");
    }
    outline_add_line(export);
}

void gl_calls_write(struct export *export, struct call *call) {
    const struct stored_call *stored = capture_call(export->capture, export->position);
    const struct draw *draw =
        call->info->flags & CALL_ACTION ? capture_draw_of(export->capture, export->position) : NULL;
    call->info = &call_table[call->info->canonical];
    export->call_count++;
    if (stored->error == RESULT_DISCARDED) {
        outline_add(export, "/* %s was discarded by a render condition. */", call->info->name);
        return;
    }
    if (stored->error) {
        write_failed_call(export, call, stored->error);
        return;
    }
    if (call->info->flags & (CALL_CREATES | CALL_DELETES) && call->info->arg_count == 2 &&
        call->info->args[1].shape == SHAPE_ARRAY) {
        write_name_list(export, call);
        return;
    }
    if (!adapt(export, call) || !provide_objects(export, call))
        return;
    if (call->info->result->object != OBJECT_NONE && call->result.u) {
        const char *made =
            variables_create(export, call->info->result->object, call->result.u)->name;
        text_append(&export->line, "%s = ", made ? made : "");
    }
    if (!put_call(export, call, stored->is_own)) {
        export_leave_out(export, "%s, whose arguments do not fit its data", call->info->name);
        return;
    }
    c_put(&export->line, ";");
    if (draw)
        text_append(&export->line, " /* draw %td */",
                    draw - ARRAY_OF(struct draw, export->capture->draws) -
                        export->frame->first_draw);
    if (!stored->outputs && !stored->is_own)
        c_put(&export->line, " /* This call never returned on the device. */");
    outline_add_line(export);
    follow(export, call);
}
