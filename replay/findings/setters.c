/* Remembers which call last set each piece of state, and notices calls that change nothing. */
#include "core/texture_target.h"
#include "replay/findings/audit.h"
#include "replay/names.h"
#include <string.h>

/* Fewer needless calls of one kind in a frame are not worth anyone's time. */
#define REDUNDANT_ENOUGH 10
#define MAX_UNIFORM_ELEMENTS 4096

/* Whose state it is. */
enum owner {
    CONTEXT,
    UNIT,
    TEXTURE,     /* the one bound to the first argument */
    BUFFER,      /* likewise */
    FRAMEBUFFER, /* likewise */
    DRAW_FRAMEBUFFER,
    VERTEX_ARRAY,
    NAMED, /* by the first argument */
};

struct setter_row {
    enum call_id setter; /* stands for `others` too */
    enum owner owner;
    int which;     /* the argument that tells which piece, or -1 */
    bool is_plain; /* the same arguments again change nothing */
    enum call_id others[8];
};

#define ANY (-1)
static const struct setter_row rows[] = {
    {CALL_glEnable, CONTEXT, 0, true, {CALL_glDisable, CALL_glEnablei, CALL_glDisablei}},
    {CALL_glViewport, CONTEXT, ANY, true, {CALL_glViewportIndexedfOES, CALL_glViewportArrayvOES}},
    {CALL_glScissor, CONTEXT, ANY, true, {CALL_glScissorIndexedOES, CALL_glScissorArrayvOES}},
    {CALL_glCullFace, CONTEXT, ANY, true, {0}},
    {CALL_glFrontFace, CONTEXT, ANY, true, {0}},
    {CALL_glDepthFunc, CONTEXT, ANY, true, {0}},
    {CALL_glDepthMask, CONTEXT, ANY, true, {0}},
    {CALL_glClearDepthf, CONTEXT, ANY, true, {0}},
    {CALL_glClearColor, CONTEXT, ANY, true, {0}},
    {CALL_glStencilFunc, CONTEXT, ANY, true, {CALL_glStencilFuncSeparate}},
    {CALL_glStencilOp, CONTEXT, ANY, true, {CALL_glStencilOpSeparate}},
    {CALL_glStencilMask, CONTEXT, ANY, true, {CALL_glStencilMaskSeparate}},
    {CALL_glColorMask, CONTEXT, ANY, true, {CALL_glColorMaski}},
    {CALL_glBlendFunc,
     CONTEXT,
     ANY,
     true,
     {CALL_glBlendFuncSeparate, CALL_glBlendFunci, CALL_glBlendFuncSeparatei}},
    {CALL_glBlendEquation,
     CONTEXT,
     ANY,
     true,
     {CALL_glBlendEquationSeparate, CALL_glBlendEquationi, CALL_glBlendEquationSeparatei}},
    {CALL_glUseProgram, CONTEXT, ANY, true, {0}},
    {CALL_glActiveTexture, CONTEXT, ANY, true, {0}},
    {CALL_glBindVertexArray, CONTEXT, ANY, true, {0}},
    {CALL_glBindFramebuffer, CONTEXT, ANY, true, {0}},
    {CALL_glBindSampler, CONTEXT, 0, true, {0}},
    /* `which` is the target << 32 | the index. */
    {CALL_glBindBufferBase, CONTEXT, 1, false, {CALL_glBindBufferRange}},
    {CALL_glBindTexture, UNIT, 0, true, {0}},
    {CALL_glTexParameteri,
     TEXTURE,
     1,
     true,
     {CALL_glTexParameterf, CALL_glTexParameteriv, CALL_glTexParameterfv}},
    {CALL_glTexImage2D,
     TEXTURE,
     ANY,
     false,
     {CALL_glTexImage3D, CALL_glTexStorage2D, CALL_glTexStorage3D, CALL_glCompressedTexImage2D,
      CALL_glCompressedTexImage3D, CALL_glCopyTexImage2D}},
    {CALL_glBufferData,
     BUFFER,
     ANY,
     false,
     {CALL_glBufferStorageEXT, CALL_glBufferSubData, CALL_glUnmapBuffer}},
    {CALL_glFramebufferTexture,
     FRAMEBUFFER,
     1,
     false,
     {CALL_glFramebufferTexture2D, CALL_glFramebufferTextureLayer, CALL_glFramebufferRenderbuffer}},
    {CALL_glDrawBuffers, DRAW_FRAMEBUFFER, ANY, true, {0}},
    {CALL_glVertexAttribPointer,
     VERTEX_ARRAY,
     0,
     false,
     {CALL_glVertexAttribIPointer, CALL_glVertexAttribFormat, CALL_glVertexAttribIFormat}},
    {CALL_glBindVertexBuffer, VERTEX_ARRAY, 0, false, {0}},
    {CALL_glEnableVertexAttribArray, VERTEX_ARRAY, 0, true, {CALL_glDisableVertexAttribArray}},
    {CALL_glSamplerParameteri,
     NAMED,
     1,
     true,
     {CALL_glSamplerParameterf, CALL_glSamplerParameteriv, CALL_glSamplerParameterfv}},
    {CALL_glShaderSource, NAMED, ANY, false, {0}},
    /* Stands for every call that sets a uniform, and `which` is the location. */
    {CALL_glProgramUniform1i, NAMED, 1, true, {0}},
};

static const struct setter_row *find_row(enum call_id id) {
    static const struct setter_row *by_id[CALL_COUNT];
    for (size_t i = 0, is_filled = by_id[CALL_glEnable] != NULL; !is_filled && i < COUNT_OF(rows);
         i++) {
        by_id[rows[i].setter] = &rows[i];
        for (const enum call_id *other = rows[i].others; *other; other++)
            by_id[*other] = &rows[i];
    }
    return by_id[id];
}

static uint64_t state_key(struct audit *audit, enum call_id setter, GLuint owner, uint64_t which) {
    enum owner kind = find_row(setter)->owner;
    bool is_shared = owner && (kind == TEXTURE || kind == BUFFER || kind == NAMED);
    return KEY("setter", is_shared ? audit->player->context->group->id : audit_context(audit),
               setter, owner, which);
}

uint32_t setter_of(struct audit *audit, enum call_id setter, GLuint owner, uint64_t which) {
    return (uint32_t)map_get(&audit->notes, state_key(audit, setter, owner, which));
}

GLuint texture_bound_to(uint64_t target) {
    bool is_face =
        target >= GL_TEXTURE_CUBE_MAP_POSITIVE_X && target <= GL_TEXTURE_CUBE_MAP_NEGATIVE_Z;
    const struct texture_target *row =
        texture_target_find(is_face ? GL_TEXTURE_CUBE_MAP : (GLenum)target);
    return row ? (GLuint)gl_integer(row->binding) : 0;
}

int call_location_index(const struct call *call) {
    for (int i = 0; i < 2 && i < call->info->arg_count; i++) {
        if (call->info->args[i].type == VALUE_LOCATION && !(call->info->flags & CALL_NOT_REPLAYED))
            return i;
    }
    return -1;
}

GLuint call_uniform_program(struct audit *audit, const struct call *call) {
    return call_location_index(call)
               ? (GLuint)names_find(audit->player, OBJECT_PROGRAM, call->args[0].u)
               : program_for_stage(GL_ACTIVE_PROGRAM);
}

static GLuint find_owner(struct audit *audit, const struct call *call, enum owner owner) {
    uint64_t first = call->args[0].u;
    switch (owner) {
    case UNIT:
        return (GLuint)gl_integer(GL_ACTIVE_TEXTURE) - GL_TEXTURE0;
    case TEXTURE:
        return texture_bound_to(first);
    case BUFFER:
        return (GLuint)gl_integer(gl_buffer_binding((GLenum)first));
    case FRAMEBUFFER:
    case DRAW_FRAMEBUFFER:
        return (GLuint)gl_integer(first == GL_READ_FRAMEBUFFER ? GL_READ_FRAMEBUFFER_BINDING
                                                               : GL_DRAW_FRAMEBUFFER_BINDING);
    case VERTEX_ARRAY:
        return (GLuint)gl_integer(GL_VERTEX_ARRAY_BINDING);
    case NAMED:
        return (GLuint)names_find(audit->player, call_object_kind(call, 0), first);
    default:
        return 0;
    }
}

static uint32_t hash_arguments(const struct call *call, uint64_t seed) {
    uint64_t hash = seed * CALL_COUNT + call->info->canonical;
    for (int i = 0; i < call->info->arg_count; i++) {
        const union value *arg = &call->args[i];
        if (call->sizes[i] == NO_DATA)
            hash = hash_bytes(
                arg, call->info->args[i].type == VALUE_FLOAT ? sizeof arg->f : sizeof *arg, hash);
        else if (arg->p)
            hash = hash_bytes(arg->p, call->sizes[i], hash);
    }
    return (uint32_t)hash;
}

/* Returns the call that had set the same already, or 0. */
static uint32_t record(struct audit *audit, uint64_t key, uint32_t arguments) {
    uint64_t before = map_get(&audit->notes, key);
    audit->is_out_of_memory |=
        !map_put(&audit->notes, key, (uint64_t)arguments << 32 | audit->call);
    return before >> 32 == arguments ? (uint32_t)before : 0;
}

static uint32_t record_uniform(struct audit *audit, const struct call *call, int index,
                               uint32_t arguments) {
    GLuint program = call_uniform_program(audit, call);
    int64_t first = (GLint)call->args[index].i, count = call_named_integer(call, "count", 1);
    uint32_t earlier = 0;
    for (int64_t i = 0; first >= 0 && i < count && i < MAX_UNIFORM_ELEMENTS; i++) {
        GLint location = (GLint)(first + i);
        if (audit->player->has_moved_slots)
            location = names_host_slot(audit->player, program, GL_UNIFORM, location);
        uint32_t same = record(
            audit, state_key(audit, CALL_glProgramUniform1i, program, (GLuint)location), arguments);
        earlier = !i || earlier ? same : 0;
    }
    return earlier;
}

static uint32_t record_state(struct audit *audit, const struct call *call,
                             const struct setter_row *row, uint32_t arguments) {
    uint64_t which = row->which == ANY ? 0 : (GLuint)call->args[row->which].u;
    GLuint owner = find_owner(audit, call, row->owner);
    if (row->setter == CALL_glBindBufferBase)
        which |= call->args[0].u << 32;
    if (row->owner == FRAMEBUFFER && which == GL_DEPTH_STENCIL_ATTACHMENT) {
        record(audit, state_key(audit, row->setter, owner, GL_DEPTH_ATTACHMENT), arguments);
        which = GL_STENCIL_ATTACHMENT;
    }
    uint32_t earlier = record(audit, state_key(audit, row->setter, owner, which), arguments);
    return row->is_plain ? earlier : 0;
}

static void after_call(struct audit *audit, const struct call *call) {
    enum call_id id = call->info->canonical;
    const struct setter_row *row = find_row(id);
    int location = call_location_index(call);
    /* Deleting unbinds, and linking resets uniforms, so the same call may be needed again. */
    if (call->info->flags & CALL_DELETES || id == CALL_glLinkProgram || id == CALL_glProgramBinary)
        audit_count(audit, KEY("resets", 0), 1);
    if (!row && location < 0)
        return;
    /* Bindings made to restore an object are undone afterwards. */
    if (audit->player->is_restoring && location < 0 && row->owner <= UNIT)
        return;
    uint32_t arguments = hash_arguments(call, map_get(&audit->notes, KEY("resets", 0)));
    uint32_t earlier = location >= 0 ? record_uniform(audit, call, location, arguments)
                                     : record_state(audit, call, row, arguments);
    if (earlier && !audit->is_explaining)
        report(audit,
               (struct report){FINDING_REDUNDANT_STATE, .variant = id, .blame = earlier,
                               .minimum = REDUNDANT_ENOUGH},
               "%s sets what is already set, which costs CPU time. Call it only when the value "
               "changes.",
               call->info->name);
}

const struct family setters_family = {.after_call = after_call, .walks_twice = true};
