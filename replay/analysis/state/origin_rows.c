#include "replay/analysis/state/origin_rows.h"
#include "core/gl/state_table.h"
#include <ctype.h>
#include <string.h>

#define ROW(setter, owner, kind, which, is_plain, ...)                                             \
    {                                                                                              \
        CALL_##setter, OWNER_##owner, OBJECT_##kind, which, is_plain, {                            \
            __VA_ARGS__                                                                            \
        }                                                                                          \
    }
#define PLAIN(setter, which, ...) ROW(setter, CONTEXT, NONE, which, true, __VA_ARGS__)

/* A row of core/gl/state_table.c that only one call sets needs none here. */
static const struct origin_row rows[] = {
    PLAIN(glEnable, 0, CALL_glDisable, CALL_glEnablei, CALL_glDisablei),
    PLAIN(glViewport, NO_ARGUMENT, CALL_glViewportIndexedfOES, CALL_glViewportIndexedfvOES,
          CALL_glViewportArrayvOES),
    PLAIN(glScissor, NO_ARGUMENT, CALL_glScissorIndexedOES, CALL_glScissorIndexedvOES,
          CALL_glScissorArrayvOES),
    PLAIN(glDepthRangef, NO_ARGUMENT, CALL_glDepthRangeIndexedfOES, CALL_glDepthRangeArrayfvOES),
    PLAIN(glPolygonOffset, NO_ARGUMENT, CALL_glPolygonOffsetClampEXT),
    PLAIN(glStencilFunc, NO_ARGUMENT, CALL_glStencilFuncSeparate),
    PLAIN(glStencilOp, NO_ARGUMENT, CALL_glStencilOpSeparate),
    PLAIN(glStencilMask, NO_ARGUMENT, CALL_glStencilMaskSeparate),
    PLAIN(glColorMask, NO_ARGUMENT, CALL_glColorMaski),
    PLAIN(glBlendFunc, NO_ARGUMENT, CALL_glBlendFuncSeparate, CALL_glBlendFunci,
          CALL_glBlendFuncSeparatei),
    PLAIN(glBlendEquation, NO_ARGUMENT, CALL_glBlendEquationSeparate, CALL_glBlendEquationi,
          CALL_glBlendEquationSeparatei),
    PLAIN(glUseProgram, NO_ARGUMENT, 0),
    PLAIN(glBindProgramPipeline, NO_ARGUMENT, 0),
    PLAIN(glActiveTexture, NO_ARGUMENT, 0),
    PLAIN(glBindVertexArray, NO_ARGUMENT, 0),
    PLAIN(glBindFramebuffer, 0, 0),
    PLAIN(glBindSampler, 0, 0),
    ROW(glBindImageTexture, CONTEXT, NONE, 0, false, 0),
    ROW(glBindBuffer, CONTEXT, NONE, 0, false, 0),
    /* `which` is the target << 32 | the index. */
    ROW(glBindBufferBase, CONTEXT, NONE, 1, false, CALL_glBindBufferRange),
    /* Stands for every call that sets a constant attribute. */
    ROW(glVertexAttrib4f, CONTEXT, NONE, 0, false, 0),
    ROW(glBindTexture, UNIT, NONE, 0, true, 0),
    ROW(glTexParameteri, BOUND, TEXTURE, 1, true, CALL_glTexParameterf, CALL_glTexParameteriv,
        CALL_glTexParameterfv, CALL_glTexParameterIiv, CALL_glTexParameterIuiv),
    ROW(glTexImage2D, BOUND, TEXTURE, NO_ARGUMENT, false, CALL_glTexImage3D, CALL_glTexStorage2D,
        CALL_glTexStorage3D, CALL_glCompressedTexImage2D, CALL_glCompressedTexImage3D,
        CALL_glCopyTexImage2D),
    ROW(glBufferData, BOUND, BUFFER, NO_ARGUMENT, false, CALL_glBufferStorageEXT,
        CALL_glBufferSubData, CALL_glUnmapBuffer, CALL_glFlushMappedBufferRange,
        CALL_glCopyBufferSubData),
    ROW(glFramebufferTexture, BOUND, FRAMEBUFFER, 1, false, CALL_glFramebufferTexture2D,
        CALL_glFramebufferTextureLayer, CALL_glFramebufferRenderbuffer,
        CALL_glFramebufferTexture2DMultisampleEXT, CALL_glFramebufferTextureMultiviewOVR),
    ROW(glDrawBuffers, BOUND, FRAMEBUFFER, NO_ARGUMENT, true, 0),
    ROW(glVertexAttribPointer, BOUND, VERTEX_ARRAY, 0, false, CALL_glVertexAttribIPointer,
        CALL_glVertexAttribFormat, CALL_glVertexAttribIFormat),
    /* With GL_ELEMENT_ARRAY_BUFFER for `which`, it stands for that glBindBuffer. */
    ROW(glBindVertexBuffer, BOUND, VERTEX_ARRAY, 0, false, 0),
    ROW(glVertexAttribBinding, BOUND, VERTEX_ARRAY, 0, false, 0),
    ROW(glVertexAttribDivisor, BOUND, VERTEX_ARRAY, 0, false, CALL_glVertexBindingDivisor),
    ROW(glEnableVertexAttribArray, BOUND, VERTEX_ARRAY, 0, true, CALL_glDisableVertexAttribArray),
    ROW(glSamplerParameteri, NAMED, SAMPLER, 1, true, CALL_glSamplerParameterf,
        CALL_glSamplerParameteriv, CALL_glSamplerParameterfv, CALL_glSamplerParameterIiv,
        CALL_glSamplerParameterIuiv),
    ROW(glShaderSource, NAMED, SHADER, NO_ARGUMENT, false, 0),
    ROW(glUseProgramStages, NAMED, PIPELINE, NO_ARGUMENT, false, 0),
    ROW(glActiveShaderProgram, NAMED, PIPELINE, NO_ARGUMENT, false, 0),
};

static bool sets_constant_attribute(const char *name) {
    size_t stem = strlen("glVertexAttrib");
    return strncmp(name, "glVertexAttrib", stem) == 0 &&
           isdigit((unsigned char)name[stem + (name[stem] == 'I')]);
}

static void fill(struct origin_row *by_id) {
    for (const struct state_row *row = state_rows; row < state_rows + state_row_count; row++)
        by_id[row->setter] = (struct origin_row){
            row->setter, .which = row->selector ? 0 : NO_ARGUMENT, .is_plain = true};
    for (const struct origin_row *row = rows; row < rows + COUNT_OF(rows); row++) {
        by_id[row->setter] = *row;
        for (const enum call_id *other = row->others; *other; other++)
            by_id[*other] = *row;
    }
    for (int id = 0; id < CALL_COUNT; id++) {
        if (sets_constant_attribute(call_table[id].name))
            by_id[id] = by_id[CALL_glVertexAttrib4f];
    }
}

const struct origin_row *origin_row_find(enum call_id id) {
    static struct origin_row by_id[CALL_COUNT];
    if (!by_id[CALL_glEnable].setter)
        fill(by_id);
    return by_id[id].setter ? &by_id[id] : NULL;
}

int origin_location_index(const struct call_info *info) {
    for (int i = 0; i < 2 && i < info->arg_count; i++) {
        if (info->args[i].type == VALUE_LOCATION && !(info->flags & CALL_NOT_REPLAYED))
            return i;
    }
    return NO_ARGUMENT;
}
