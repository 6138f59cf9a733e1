/* The C variables that stand for objects, uniform locations and block indices. */
#include "core/base/hash.h"
#include "replay/output/export/export.h"
#include <errno.h>
#include <stdlib.h>

static void put(struct map *map, uint64_t key, uint64_t value) {
    if (!map_put(map, key, value))
        whole_folder_fail(ENOMEM);
}

static uint64_t key_of(uint64_t first, uint64_t second, uint64_t third) {
    return hash_bytes((uint64_t[]){first, second, third}, 3 * sizeof(uint64_t), 0);
}

void variables_make_unique(struct export *export, struct bytes *identifier) {
    size_t length = identifier->size;
    uint64_t stem = hash_bytes(identifier->data, length, 0), key = stem;
    uint64_t count = map_get(&export->identifiers, stem);
    while (map_get(&export->identifiers, key) && !identifier->failed) {
        identifier->size = length;
        text_append(identifier, "_%llu", (unsigned long long)++count);
        key = hash_bytes(identifier->data, identifier->size, 0);
    }
    put(&export->identifiers, stem, count);
    put(&export->identifiers, key, 1);
}

static struct variable *find_or_add(struct export *export, uint64_t key) {
    static struct variable dummy = {.name = "0"};
    struct variable *variable = map_get_pointer(&export->variables, key);
    if (variable)
        return variable;
    if ((variable = calloc(1, sizeof *variable)) &&
        map_put_pointer(&export->variables, key, variable)) {
        variable->key = key;
        return variable;
    }
    free(variable);
    whole_folder_fail(ENOMEM);
    return &dummy;
}

/* Takes the identifier. */
static void declare(struct export *export, struct variable *variable, const char *type,
                    struct bytes identifier) {
    variables_make_unique(export, &identifier);
    bytes_append(&identifier, "", 1);
    if (identifier.failed) {
        whole_folder_fail(ENOMEM);
        bytes_finish(&identifier);
        return;
    }
    variable->name = (char *)identifier.data;
    text_append(&export->header, "extern %s %s;\n", type, variable->name);
    text_append(&export->definitions, "%s %s;\n", type, variable->name);
}

static uint32_t owner_of(const struct context *context, enum object_kind kind) {
    return object_is_shared(kind) ? context->group : context->id;
}

struct variable *variables_object(struct export *export, enum object_kind kind, uint64_t name) {
    return find_or_add(export, key_of(kind, owner_of(export->context, kind), name));
}

struct variable *variables_create(struct export *export, enum object_kind kind, uint64_t name) {
    struct variable *variable = variables_object(export, kind, name);
    uint32_t owner = owner_of(export->context, kind);
    struct bytes identifier = {0};
    if (!variable->name) {
        const char *kind_name = object_kind_name(kind);
        bytes_append(&identifier, kind_name, strcspn(kind_name, " "));
        c_words(&identifier, kind_name + strcspn(kind_name, " "));
        text_append(&identifier, "_%u", kind == OBJECT_SYNC ? ++export->syncs : (GLuint)name);
        if (owner != owner_of(&export->first_context, kind))
            text_append(&identifier, object_is_shared(kind) ? "_group_%u" : "_context_%u", owner);
        /* Objects that have the name one after another share the variable. */
        if (variable->label && variable->times_labelled >= variable->times_made)
            c_words(&identifier, variable->label);
        declare(export, variable, kind == OBJECT_SYNC ? "GLsync" : "GLuint", identifier);
    }
    variable->range = export->range;
    variable->is_restored = capture_call(export->capture, export->position)->is_own;
    variable->link = 0;
    variable->is_spirv = false;
    variable->active_program = NULL;
    memset(variable->stage_programs, 0, sizeof variable->stage_programs);
    return variable;
}

struct variable *variables_find(struct export *export, enum object_kind kind, uint64_t name) {
    struct variable *variable =
        map_get_pointer(&export->variables, key_of(kind, owner_of(export->context, kind), name));
    return variable && variable->name && variable->range == export->range ? variable : NULL;
}

static void note_label(struct variable *variable, const char *label) {
    if (!variable->label)
        variable->label = strndup(label, 256);
    else if (strncmp(variable->label, label, 256) != 0)
        *variable->label = '\0';
    variable->times_labelled++;
}

void variables_note_call(struct export *export, const struct call *call) {
    const struct call_info *info = call->info;
    if (!(info->flags & CALL_CREATES)) {
        note_label(variables_object(export, call_object_kind(call, 1), call->args[1].u),
                   call_text(call, 3));
    } else if (info->result->object != OBJECT_NONE) {
        variables_object(export, info->result->object, call->result.u)->times_made++;
    } else if (call->sizes[1] != NO_DATA) {
        const GLuint *names = call->args[1].p;
        for (size_t i = 0; i < call->sizes[1] / sizeof *names; i++)
            variables_object(export, call_object_kind(call, 1), names[i])->times_made++;
    }
}

const char *variables_add_slot(struct export *export, const struct variable *program,
                               GLuint program_name, GLenum interface, GLint slot,
                               const char *name) {
    struct variable *variable =
        find_or_add(export, key_of(program->key, interface, hash_bytes(name, strlen(name), 0)));
    if (!variable->name) {
        struct bytes identifier = {0};
        const struct subroutine_stage *stage = subroutine_stage_find(interface);
        bool is_uniform = interface == (stage ? stage->uniforms : GL_UNIFORM);
        text_append(&identifier, "%s_%u",
                    is_uniform ? "uniform"
                    : stage    ? "subroutine"
                               : "block",
                    program_name);
        c_words(&identifier, name);
        declare(export, variable, is_uniform ? "GLint" : "GLuint", identifier);
    }
    put(&export->slots, key_of(program->link, interface, (GLuint)slot), (uintptr_t)variable->name);
    return variable->name ? variable->name : "0";
}

const char *variables_find_slot(const struct export *export, const struct variable *program,
                                GLenum interface, GLint slot) {
    return program ? map_get_pointer(&export->slots, key_of(program->link, interface, (GLuint)slot))
                   : NULL;
}

void variables_finish(struct export *export) {
    for (struct map_entry *entry = NULL; (entry = map_next(&export->variables, entry));) {
        struct variable *variable = (void *)(uintptr_t)entry->value;
        free(variable->name);
        free(variable->label);
        free(variable);
    }
    map_finish(&export->variables);
    map_finish(&export->slots);
    map_finish(&export->identifiers);
}
