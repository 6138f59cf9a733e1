/* What checks need to know of each program, and shaders that do not build. */
#include "replay/analysis/findings/audit.h"
#include "replay/player/names.h"
#include "replay/glsl/link.h"

static void add_variable(struct bytes *list, const struct program_resource *resource) {
    struct variable variable = {.location = resource->slot,
                                .type = uniform_type_find(resource->type)};
    snprintf(variable.name, sizeof variable.name, "%.*s", (int)sizeof variable.name - 1,
             resource->name);
    if (variable.type)
        bytes_append(list, &variable, sizeof variable);
}

static void add_uniform(const struct program_resource *uniform, void *data) {
    struct program_facts *facts = data;
    const struct uniform_type *type = uniform_type_find(uniform->type);
    if (type && !type->is_image && type->texture_target)
        add_variable(&facts->samplers, uniform);
}

static void add_attribute(const struct program_resource *attribute, void *data) {
    add_variable(&((struct program_facts *)data)->attributes, attribute);
}

static GLint count_resources(GLuint program, GLenum interface) {
    GLint count = 0;
    gl.GetProgramInterfaceiv(program, interface, GL_ACTIVE_RESOURCES, &count);
    return count;
}

static void destroy_facts(struct program_facts *facts) {
    if (!facts)
        return;
    bytes_finish(&facts->samplers);
    bytes_finish(&facts->attributes);

    free(facts);
}

struct program_facts *program_facts(struct audit *audit, GLuint program) {
    uint64_t key = audit_object(audit, OBJECT_PROGRAM, program);
    struct program_facts *facts = map_get_pointer(&audit->programs, key);
    if (facts)
        return facts;
    if (!(facts = calloc(1, sizeof *facts)) || !map_put_pointer(&audit->programs, key, facts)) {
        free(facts);
        audit->is_out_of_memory = true;
        return NULL;
    }
    facts->name = program;
    facts->is_linked = gl_program_parameter(program, GL_LINK_STATUS);
    facts->has_outputs = count_resources(program, GL_PROGRAM_OUTPUT);
    program_visit_uniforms(program, add_uniform, facts);
    program_visit_attributes(program, add_attribute, facts);
    return facts;
}

void programs_forget(struct audit *audit) {
    for (struct map_entry *entry = NULL; (entry = map_next(&audit->programs, entry));)
        destroy_facts((void *)(uintptr_t)entry->value);
    map_finish(&audit->programs);
}

/* A link that succeeded on the device is followed by a record of it. */
static bool linked_on_device(const struct capture *capture, uint32_t link) {
    for (uint32_t call = link + 1; call < ARRAY_COUNT(struct stored_call, capture->calls); call++) {
        const struct call_info *info = capture_signature(capture, call)->info;
        if (info && info->id == CALL_jgfxLinked)
            return true;
        if (!capture_call(capture, call)->is_own &&
            capture_call(capture, call)->thread == capture_call(capture, link)->thread)
            return false;
    }
    return true;
}

static void report_failure(struct audit *audit, GLuint program) {
    char log[256] = "";
    GLuint shaders[PROGRAM_MAX_STAGES];
    GLsizei count = 0;
    uint32_t blame = audit->call;
    link_read_log(program, log, sizeof log);
    gl.GetAttachedShaders(program, COUNT_OF(shaders), &count, shaders);
    for (GLsizei i = 0; i < count; i++) {
        if (!gl_shader_parameter(shaders[i], GL_COMPILE_STATUS))
            blame = setter_of(audit, CALL_glShaderSource, shaders[i], 0);
    }
    report(audit, (struct report){FINDING_SHADER_FAILED, OBJECT_PROGRAM, program, .blame = blame},
           "%s did not link on the device. Mend its shaders, and check GL_LINK_STATUS.%s",
           phrase_object(audit, OBJECT_PROGRAM, program).text,
           *log ? phrase(" The replaying driver says: \"%s\".", log).text : "");
}

static void after_call(struct audit *audit, const struct call *call) {
    if (call->info->canonical != CALL_glLinkProgram &&
        call->info->canonical != CALL_glProgramBinary)
        return;
    GLuint program = (GLuint)names_find(audit->player, OBJECT_PROGRAM, call->args[0].u);
    uint64_t key = audit_object(audit, OBJECT_PROGRAM, program);
    destroy_facts(map_get_pointer(&audit->programs, key));
    map_put(&audit->programs, key, 0);
    if (call->info->canonical == CALL_glLinkProgram && !audit->is_explaining && program &&
        !capture_call(player_capture(audit->player), audit->call)->is_own &&
        !linked_on_device(player_capture(audit->player), audit->call))
        report_failure(audit, program);
}

const struct family programs_family = {.after_call = after_call, .walks_twice = true};
