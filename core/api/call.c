#include "core/api/call.h"
#include "core/api/texture_target.h"
#include <stdlib.h>
#include <string.h>

static const struct {
    const char *name;
    GLenum identifier, label_extension_identifier;
} kinds[OBJECT_KIND_COUNT] = {
    [OBJECT_NONE] = {"object", GL_NONE, GL_NONE},
    [OBJECT_BUFFER] = {"buffer", GL_BUFFER, GL_BUFFER_OBJECT_EXT},
    [OBJECT_TEXTURE] = {"texture", GL_TEXTURE, GL_NONE},
    [OBJECT_RENDERBUFFER] = {"renderbuffer", GL_RENDERBUFFER, GL_NONE},
    [OBJECT_SAMPLER] = {"sampler", GL_SAMPLER, GL_NONE},
    [OBJECT_SHADER] = {"shader", GL_SHADER, GL_SHADER_OBJECT_EXT},
    [OBJECT_PROGRAM] = {"program", GL_PROGRAM, GL_PROGRAM_OBJECT_EXT},
    [OBJECT_SYNC] = {"sync", GL_SYNC_FENCE, GL_NONE},
    [OBJECT_FRAMEBUFFER] = {"framebuffer", GL_FRAMEBUFFER, GL_NONE},
    [OBJECT_VERTEX_ARRAY] = {"vertex array", GL_VERTEX_ARRAY, GL_VERTEX_ARRAY_OBJECT_EXT},
    [OBJECT_FEEDBACK] = {"transform feedback", GL_TRANSFORM_FEEDBACK, GL_NONE},
    [OBJECT_PIPELINE] = {"pipeline", GL_PROGRAM_PIPELINE, GL_PROGRAM_PIPELINE_OBJECT_EXT},
    [OBJECT_QUERY] = {"query", GL_QUERY, GL_QUERY_OBJECT_EXT},
};

static int compare_name(const void *name, const void *info) {
    return strcmp(name, ((const struct call_info *)info)->name);
}

const struct call_info *call_find(const char *name) {
    return bsearch(name, call_table, CALL_COUNT, sizeof call_table[0], compare_name);
}

int call_arg_index(const struct call_info *info, const char *name) {
    for (int i = 0; i < info->arg_count; i++) {
        if (strcmp(info->args[i].name, name) == 0)
            return i;
    }
    return -1;
}

int64_t call_named_integer(const struct call *call, const char *name, int64_t fallback) {
    int index = call_arg_index(call->info, name);
    return index < 0 ? fallback : call->args[index].i;
}

enum object_kind call_object_kind(const struct call *call, int index) {
    const struct arg_info *arg = &call->info->args[index];
    if (arg->object != OBJECT_BY_ENUM)
        return arg->object;
    enum object_kind kind = object_kind_of((GLenum)call->args[arg->second_index].u);
    return kind == OBJECT_SYNC ? OBJECT_NONE : kind;
}

GLenum object_identifier(enum object_kind kind) {
    return kinds[kind].identifier;
}

enum object_kind object_kind_of(GLenum identifier) {
    for (int kind = 0; kind < OBJECT_KIND_COUNT; kind++) {
        if (identifier == kinds[kind].identifier ||
            identifier == kinds[kind].label_extension_identifier)
            return kind;
    }
    return texture_target_find(identifier) ? OBJECT_TEXTURE : OBJECT_NONE;
}

const char *object_kind_name(enum object_kind kind) {
    return kinds[kind].name;
}
