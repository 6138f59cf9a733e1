#include "interposer/track/programs.h"
#include "interposer/track/named_strings.h"
#include "core/base/hash.h"
#include "core/format/record.h"
#include "interposer/common/routes.h"
#include "interposer/common/quiet.h"
#include "interposer/common/session.h"
#include <stdlib.h>
#include <string.h>

static struct map sources; /* by hash */

struct source *source_create(GLuint shader) {
    GLint room = gl_shader_parameter(shader, GL_SHADER_SOURCE_LENGTH);
    struct source *source = room > 0 ? tracker_allocate(sizeof *source + (size_t)room) : NULL;
    if (source) {
        source->users = 1;
        source->stage = (GLenum)gl_shader_parameter(shader, GL_SHADER_TYPE);
        gl.GetShaderSource(shader, room, &source->size, source->text);
    }
    return source;
}

static size_t source_size(const struct source *source) {
    return sizeof *source + (size_t)source->size + 1 + source->tail_size;
}

void source_release(struct source *source) {
    if (!source || --source->users)
        return;
    if (source->hash) {
        budget_give_back(BUDGET_PROGRAMS, source_size(source));
        budget_put(BUDGET_PROGRAMS, &sources, source->hash, 0);
    }
    free(source);
}

static void link_finish(struct link *link) {
    for (int i = 0; i < link->source_count; i++)
        source_release(link->sources[i]);
    bytes_finish(&link->binary);
    program_snapshot_finish(&link->snapshot);
    *link = (struct link){0};
}

static void program_destroy(struct tracked_program *program) {
    if (!program)
        return;
    budget_give_back(BUDGET_PROGRAMS, program->counted_size);
    link_finish(&program->latest);
    link_finish(&program->last_good);
    for (struct name_binding *binding = program->bindings, *next; binding; binding = next) {
        next = binding->next;
        free(binding);
    }
    bytes_finish(&program->varyings);
    free(program);
}

void programs_finish(struct share_group *group) {
    for (struct map_entry *entry = NULL; (entry = map_next(&group->programs, entry));)
        program_destroy((void *)(uintptr_t)entry->value);
    for (struct map_entry *entry = NULL; (entry = map_next(&group->shaders, entry));)
        source_release((void *)(uintptr_t)entry->value);
    named_strings_finish(group);
    budget_finish_map(BUDGET_PROGRAMS, &group->programs);
    budget_finish_map(BUDGET_PROGRAMS, &group->shaders);
}

static struct tracked_program *find_program(uint64_t name) {
    return map_get_pointer(&this_thread.context->group->programs, name);
}

static void set_source(uint64_t shader, struct source *source) {
    struct map *shaders = &this_thread.context->group->shaders;
    struct source *old = map_get_pointer(shaders, shader);
    source_release(budget_put(BUDGET_PROGRAMS, shaders, shader, (uintptr_t)source) ? old : source);
}

/* Shaders and programs draw on one pool of names. */
static void forget_name(uint64_t name) {
    set_source(name, NULL);
    program_destroy(find_program(name));
    map_put(&this_thread.context->group->programs, name, 0);
}

/* An object deleted while in use lives on, and is forgotten by a later sweep. */
static bool is_gone(uint64_t name) {
    return !gl.IsShader((GLuint)name) && !gl.IsProgram((GLuint)name);
}

static void sweep_names(struct map *map) {
    for (size_t slot = 0; slot < map->capacity; slot++) {
        while (slot < map->capacity && map->entries[slot].value && is_gone(map->entries[slot].key))
            forget_name(map->entries[slot].key);
    }
}

static void sweep(struct share_group *group) {
    sweep_names(&group->shaders);
    sweep_names(&group->programs);
    group->names_after_sweep = group->shaders.count + group->programs.count;
    group->may_have_gone_names = false;
}

/* Only what is alive may keep others out. */
static bool take_room(size_t size) {
    if (this_thread.context->group->may_have_gone_names && !budget_has_room(BUDGET_PROGRAMS, size))
        sweep(this_thread.context->group);
    return budget_take(BUDGET_PROGRAMS, size);
}

/* Takes over the use of `source`, and gives one of an equal source; NULL if there is no room. */
static struct source *keep_source(struct source *source) {
    if (!source)
        return NULL;
    if (!source->is_spirv && named_strings_count() && strstr(source->text, "include"))
        source->string_count = named_strings_count();
    uint64_t hash = hash_bytes(source->text, source_size(source) - sizeof *source,
                               (uint64_t)source->string_count << 32 | source->stage) |
                    1;
    struct source *kept = map_get_pointer(&sources, hash);
    if (kept) {
        kept->users++;
    } else if (take_room(source_size(source))) {
        source->hash = hash;
        if (budget_put(BUDGET_PROGRAMS, &sources, hash, (uintptr_t)source))
            return source;
    }
    source_release(source);
    return kept;
}

static size_t link_size(const struct link *link) {
    return link->binary.capacity + link->snapshot.entries.capacity +
           link->snapshot.members.capacity + link->snapshot.names.capacity;
}

/* After each change. A program that is forgotten is saved with a notice that it has no source. */
static void count_program(uint64_t name) {
    struct tracked_program *program = find_program(name);
    if (!program)
        return;
    size_t size = sizeof *program + link_size(&program->latest) + link_size(&program->last_good) +
                  program->varyings.capacity;
    for (const struct name_binding *binding = program->bindings; binding; binding = binding->next)
        size += sizeof *binding + strlen(binding->name) + 1;
    budget_give_back(BUDGET_PROGRAMS, program->counted_size);
    program->counted_size = 0;
    if (take_room(size))
        program->counted_size = size;
    else
        forget_name(name);
}

static void after_create_shader(struct call *call) {
    forget_name(call->result.u);
}

static void after_create_program(struct call *call) {
    forget_name(call->result.u);
    struct tracked_program *program = call->result.u ? tracker_allocate(sizeof *program) : NULL;
    if (!budget_put(BUDGET_PROGRAMS, &this_thread.context->group->programs, call->result.u,
                    (uintptr_t)program))
        free(program);
    count_program(call->result.u);
}

static void after_create_shader_program(struct call *call) {
    after_create_program(call);
    struct tracked_program *program = find_program(call->result.u);
    const char *const *strings = call->args[2].p;
    size_t size = 0;
    for (int64_t i = 0; program && i < call->args[1].i; i++)
        size += strlen(strings[i]);
    struct source *source = program ? tracker_allocate(sizeof *source + size + 1) : NULL;
    if (!source)
        return;
    *source = (struct source){.users = 1, .stage = (GLenum)call->args[0].u, .size = (GLint)size};
    char *end = source->text;
    for (int64_t i = 0; i < call->args[1].i; i++)
        end = stpcpy(end, strings[i]);
    source = keep_source(source);
    program->latest =
        (struct link){.sources = {source}, .source_count = source != NULL, .is_separable = true};
    program->wants_separable = true;
}

void source_keep_for(uint64_t shader, struct source *source) {
    set_source(shader, keep_source(source));
}

static void after_compile(struct call *call) {
    if (gl.IsShader((GLuint)call->args[0].u))
        source_keep_for(call->args[0].u, source_create((GLuint)call->args[0].u));
}

/* A program that is in use outlives a link that fails. */
static void before_link(struct call *call) {
    struct tracked_program *program = find_program(call->args[0].u);
    GLuint name = (GLuint)call->args[0].u;
    if (!program || (GLuint)gl_integer(GL_CURRENT_PROGRAM) != name ||
        !gl_program_parameter(name, GL_LINK_STATUS))
        return;
    /* Copied, not moved: a call that raises an error leaves the latest link in place. */
    link_finish(&program->last_good);
    program->last_good = program->latest;
    program->last_good.binary = (struct bytes){0};
    quiet_begin();
    program_snapshot_take(&program->last_good.snapshot, name);
    quiet_end();
    bytes_append(&program->last_good.binary, program->latest.binary.data,
                 program->latest.binary.size);
    for (int i = 0; i < program->latest.source_count; i++)
        program->latest.sources[i]->users++;
    count_program(name);
}

static void drop_bindings(struct tracked_program *program, const struct name_binding *newer,
                          bool linked) {
    for (struct name_binding **link = &program->bindings, *old; (old = *link) && old != newer;) {
        if (old->is_linked == linked && old->is_output == newer->is_output &&
            strcmp(old->name, newer->name) == 0) {
            *link = old->next;
            free(old);
        } else {
            link = &old->next;
        }
    }
}

static void after_link(struct call *call) {
    struct tracked_program *program = find_program(call->args[0].u);
    GLuint name = (GLuint)call->args[0].u, shaders[MAX_SHADERS];
    GLsizei count = 0;
    if (!program)
        return;
    link_finish(&program->latest);
    gl.GetAttachedShaders(name, MAX_SHADERS, &count, shaders);
    for (GLsizei i = 0; i < count; i++) {
        struct source *source = map_get_pointer(&this_thread.context->group->shaders, shaders[i]);
        if (source) {
            source->users++;
            program->latest.sources[program->latest.source_count++] = source;
        }
    }
    /* Half a program would fail to link at replay, with no word of why. */
    if (program->latest.source_count < gl_program_parameter(name, GL_ATTACHED_SHADERS))
        link_finish(&program->latest);
    program->latest.is_separable = program->wants_separable;
    for (struct name_binding *binding = program->bindings; binding; binding = binding->next) {
        if (!binding->is_linked)
            drop_bindings(program, binding, true);
        binding->is_linked = true;
    }
    count_program(name);
}

static void after_program_binary(struct call *call) {
    struct tracked_program *program = find_program(call->args[0].u);
    if (!program)
        return;
    link_finish(&program->latest);
    program->latest.binary_format = (GLenum)call->args[1].u;
    bytes_append(&program->latest.binary, call->args[2].p, (size_t)call->args[3].i);
    count_program(call->args[0].u);
}

static void after_program_parameter(struct call *call) {
    struct tracked_program *program = find_program(call->args[0].u);
    if (program && call->args[1].u == GL_PROGRAM_SEPARABLE)
        program->wants_separable = call->args[2].i;
}

static void after_bind_name(struct call *call) {
    struct tracked_program *program = find_program(call->args[0].u);
    const char *name = call->args[call->info->arg_count - 1].p;
    struct name_binding *binding =
        program && name ? tracker_allocate(sizeof *binding + strlen(name) + 1) : NULL;
    if (!binding)
        return;
    binding->is_output = call->info->canonical != CALL_glBindAttribLocation;
    binding->location = (GLuint)call->args[1].u;
    binding->index = call->info->arg_count == 4 ? (GLuint)call->args[2].u : 0;
    memcpy(binding->name, name, strlen(name) + 1);
    drop_bindings(program, binding, false);
    struct name_binding **last = &program->bindings;
    while (*last)
        last = &(*last)->next;
    *last = binding;
    count_program(call->args[0].u);
}

static void after_varyings(struct call *call) {
    struct tracked_program *program = find_program(call->args[0].u);
    if (!program)
        return;
    program->varyings.size = 0;
    program->varying_mode = (GLenum)call->args[3].u;
    record_join_strings(&program->varyings, call, 2);
    count_program(call->args[0].u);
}

static void after_delete(struct call *call) {
    struct share_group *group = this_thread.context->group;
    if (is_gone(call->args[0].u))
        forget_name(call->args[0].u);
    group->may_have_gone_names = true;
    /* Sweeping when the maps have doubled keeps the cost for each deletion constant. */
    if (group->shaders.count + group->programs.count > 2 * group->names_after_sweep + 64)
        sweep(group);
}

const struct hook program_hooks[] = {
    {CALL_glCreateShader, .after = after_create_shader},
    {CALL_glCreateProgram, .after = after_create_program},
    {CALL_glCreateShaderProgramv, .after = after_create_shader_program},
    {CALL_glCompileShader, .after = after_compile},
    {CALL_glLinkProgram, .before = before_link, .after = after_link, .needs_success = true},
    {CALL_glProgramBinary, .before = before_link, .after = after_program_binary,
     .needs_success = true},
    {CALL_glProgramParameteri, .after = after_program_parameter, .needs_success = true},
    {CALL_glBindAttribLocation, .after = after_bind_name, .needs_success = true},
    {CALL_glBindFragDataLocationEXT, .after = after_bind_name, .needs_success = true},
    {CALL_glBindFragDataLocationIndexedEXT, .after = after_bind_name, .needs_success = true},
    {CALL_glTransformFeedbackVaryings, .after = after_varyings, .needs_success = true},
    {CALL_glDeleteShader, .after = after_delete},
    {CALL_glDeleteProgram, .after = after_delete},
    {CALL_glDeleteObjectARB, .after = after_delete},
    {0},
};
