/* A GL call as a statement, under the name that the most drivers know. */
#include "replay/output/export/export.h"
#include "replay/player/call_forms.h"
#include "replay/player/portability.h"

static const enum call_id generators[OBJECT_KIND_COUNT] = {
    [OBJECT_BUFFER] = CALL_glGenBuffers,
    [OBJECT_TEXTURE] = CALL_glGenTextures,
    [OBJECT_RENDERBUFFER] = CALL_glGenRenderbuffers,
    [OBJECT_SAMPLER] = CALL_glGenSamplers,
    [OBJECT_FRAMEBUFFER] = CALL_glGenFramebuffers,
    [OBJECT_VERTEX_ARRAY] = CALL_glGenVertexArrays,
    [OBJECT_FEEDBACK] = CALL_glGenTransformFeedbacks,
    [OBJECT_PIPELINE] = CALL_glGenProgramPipelines,
    [OBJECT_QUERY] = CALL_glGenQueries,
};

static void generate(struct export *export, enum object_kind kind, GLuint name) {
    const char *variable = variables_create(export, kind, name)->name;
    outline_add(export, "%s(1, &%s);", entry_points_use(export, &call_table[generators[kind]]),
                variable ? variable : "");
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
            outline_add(export, "%s(1, &%s);", entry_points_use(export, call->info),
                        variable->name);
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
    switch (call->info->canonical) {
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
        return !export_is_on_desktop(export) ||
               (call_forms_keep_query(call, true) && !call_forms_is_proxy(call));
    }
}

static void follow_stages(struct variable *pipeline, GLbitfield stages, struct variable *program) {
    /* In the order of subroutine_stages. */
    static const GLbitfield bits[SUBROUTINE_STAGE_COUNT] = {
        GL_VERTEX_SHADER_BIT,   GL_TESS_CONTROL_SHADER_BIT, GL_TESS_EVALUATION_SHADER_BIT,
        GL_GEOMETRY_SHADER_BIT, GL_FRAGMENT_SHADER_BIT,     GL_COMPUTE_SHADER_BIT};
    for (size_t i = 0; i < COUNT_OF(bits); i++) {
        if (stages & bits[i])
            pipeline->stage_programs[i] = program;
    }
}

/* What later calls' locations and names depend on. */
static void follow(struct export *export, const struct call *call) {
    struct variable *first =
        call->info->arg_count && call_object_kind(call, 0) != OBJECT_NONE
            ? variables_find(export, call_object_kind(call, 0), call->args[0].u)
            : NULL;
    enum call_id id = call->info->canonical;
    struct variable *second =
        call->info->arg_count > 1 && call_object_kind(call, 1) != OBJECT_NONE
            ? variables_find(export, call_object_kind(call, 1), call->args[1].u)
            : NULL;
    export->context->has_framebuffer |= id == CALL_glBindFramebuffer && second;
    export->context->has_parameter_buffer |=
        id == CALL_glBindBuffer && call->args[0].u == GL_PARAMETER_BUFFER && second;
    if (id == CALL_glUseProgram)
        export->context->program = first;
    else if (id == CALL_glBindProgramPipeline)
        export->context->pipeline = first;
    else if (id == CALL_glActiveShaderProgram && first)
        first->active_program = second;
    else if (id == CALL_glUseProgramStages && first)
        follow_stages(first, (GLbitfield)call->args[1].u,
                      variables_find(export, OBJECT_PROGRAM, call->args[2].u));
    else if ((id == CALL_glSpecializeShader || id == CALL_glAttachShader) && first)
        first->is_spirv = id == CALL_glSpecializeShader || (second && second->is_spirv);
    else if (id == CALL_glDeleteSync && first)
        first->range = 0;
}

bool gl_calls_put(struct export *export, const struct call *call) {
    const struct call_info *chosen = entry_points_choose(export, call->info);
    if (!chosen)
        return false;
    c_put(&export->line, capture_call(export->capture, export->position)->is_own &&
                                 call->info->canonical == CALL_glTransformFeedbackVaryings
                             ? "set_varyings"
                             : chosen->name);
    c_put(&export->line, "(");
    for (int i = 0; i < call->info->arg_count; i++) {
        c_put(&export->line, i ? ", " : "");
        if (!arguments_put(export, call, i))
            return false;
    }
    c_put(&export->line, ")");
    entry_points_use(export, call->info);
    return true;
}

void gl_calls_end_line(struct export *export) {
    const struct stored_call *stored = capture_call(export->capture, export->position);
    const struct draw *draw =
        capture_signature(export->capture, export->position)->info->flags & CALL_ACTION
            ? capture_draw_of(export->capture, export->position)
            : NULL;
    c_put(&export->line, ";");
    if (draw)
        text_append(&export->line, " /* draw %td */",
                    draw - ARRAY_OF(struct draw, export->capture->draws) -
                        export->frame->first_draw);
    if (!stored->outputs && !stored->is_own)
        c_put(&export->line, " /* This call never returned on the device. */");
    outline_add_line(export);
}

static void write_failed_call(struct export *export, const struct call *call, GLenum error) {
    const struct call_info *chosen = entry_points_choose(export, call->info);
    struct bytes *line = &export->line;
    c_put(line, "FAILED_ON_DEVICE(");
    arguments_put_enum(export, NULL, error);
    c_put(line, ", ");
    /* A driver that lacks an extension should not be asked for it on account of such a call. */
    if (chosen && entry_points_is_core(export, chosen) && gl_calls_put(export, call)) {
        c_put(line, ");");
    } else {
        line->size = 0;
        text_append(line, "/* %s raised ", call->info->name);
        arguments_put_enum(export, NULL, error);
        c_put(line, " on the device. */");
    }
    outline_add_line(export);
}

static void write_plain_call(struct export *export, const struct call *call) {
    if (call->info->result->object != OBJECT_NONE && call->result.u) {
        const char *made =
            variables_create(export, call->info->result->object, call->result.u)->name;
        text_append(&export->line, "%s = ", made ? made : "");
    }
    if (!gl_calls_put(export, call)) {
        export_leave_out(export,
                         entry_points_choose(export, call->info)
                             ? "%s, whose arguments do not fit its data"
                             : "%s, which desktop OpenGL lacks",
                         call->info->name);
        return;
    }
    gl_calls_end_line(export);
    follow(export, call);
}

/* A pop takes effect though the draw buffer that it brings back may not suit the framebuffer. */
static bool may_fail(const struct export *export, const struct call *call) {
    return (call->info->id == CALL_glPopAttrib && export->context->has_framebuffer) ||
           call_forms_expects_error(export->capture, export->position);
}

static bool is_prepared_draw(const struct export *export, const struct call *call) {
    const struct context *context = export->context;
    return call->info->flags & CALL_DRAW &&
           (context->has_es1_arrays ||
            (context->has_parameter_buffer && call_arg_index(call->info, "indirect") >= 0));
}

static void write_surrounded(struct export *export, struct call *call) {
    bool is_lenient = may_fail(export, call), is_prepared = is_prepared_draw(export, call);
    if (is_lenient)
        outline_add(export, "allow_errors();");
    if (is_prepared)
        outline_add(export, "begin_draw();");
    if (!export_is_on_desktop(export) || !desktop_calls_write(export, call))
        write_plain_call(export, call);
    if (is_prepared)
        outline_add(export, "end_draw();");
    if (is_lenient)
        outline_add(export, "forbid_errors();");
}

static void write_by_outcome(struct export *export, struct call *call) {
    const struct stored_call *stored = capture_call(export->capture, export->position);
    union es1_room room;
    export->call_count++;
    if (export_is_on_desktop(export) && call_forms_has_desktop_form(call))
        call_forms_to_desktop(call, &room);
    if (stored->error == RESULT_DISCARDED)
        outline_add(export, "/* %s was discarded by a render condition. */", call->info->name);
    else if (stored->error)
        write_failed_call(export, call, stored->error);
    else if (call->info->flags & (CALL_CREATES | CALL_DELETES) && call->info->arg_count == 2 &&
             call->info->args[1].shape == SHAPE_ARRAY && call_object_kind(call, 1) != OBJECT_NONE)
        write_name_list(export, call);
    else if (adapt(export, call) && provide_objects(export, call))
        write_surrounded(export, call);
}

void gl_calls_write(struct export *export, struct call *call) {
    bool is_tight =
        unpack_follower_is_tight(&export->unpacking, export->capture, export->position, call);
    if (is_tight)
        outline_add(export, "begin_tight_pixels();");
    write_by_outcome(export, call);
    if (is_tight)
        outline_add(export, "end_tight_pixels();");
}
