#include "replay/player/shaders/relink.h"
#include "core/base/hash.h"
#include "core/format/record.h"
#include "replay/player/state/name_tables.h"
#include "replay/player/shaders/initial_values.h"
#include "replay/glsl/link.h"
#include "replay/player/replacements.h"
#include "replay/glsl/source.h"
#include <stdio.h>
#include <stdlib.h>

/* So that one program leaves room in the list of notices for the others. */
#define MAX_CHANGES_NOTED 100

struct target {
    struct player *player;
    GLuint program;
    const struct linked_program *linked;
};

bool relink_append_source(struct player *player, uint32_t call, struct bytes *source) {
    struct decoded_call decoded = {0};
    /* glShaderSource and glCreateShaderProgramv both take the strings third. */
    bool is_found = call != NO_CALL && capture_decode(player->capture, call, SIZE_MAX, &decoded) &&
                    decoded.call.sizes[2] != NO_DATA;
    if (is_found) {
        const uint8_t *joined = decoded.call.args[2].p;
        struct cursor in = {joined, joined + decoded.call.sizes[2], false};
        GLint length;
        for (const char *text; (text = record_next_string(&in, &length));)
            bytes_append(source, text, strnlen(text, (size_t)length));
    }
    decoded_call_finish(&decoded);
    return is_found;
}

static bool read_program(const struct target *target, struct program_text *program) {
    const struct link_inputs *inputs = &target->linked->attempted;
    bool is_whole = inputs->count > 0;
    *program = (struct program_text){.count = inputs->count};
    for (int i = 0; i < inputs->count; i++) {
        struct stage_text *stage = &program->stages[i];
        stage->stage = inputs->stages[i].stage;
        is_whole &=
            relink_append_source(target->player, inputs->stages[i].source_call, &stage->text) &&
            !stage->text.failed;
    }
    return is_whole;
}

/* In the spare context, for QUIRK_VARYINGS_REFUSED_IN_FEEDBACK. */
static void set_varyings(const struct target *target, const struct repair *repair) {
    struct decoded_call decoded = {0};
    struct bytes texts = {0}, names = {0};
    GLint length;
    if (target->linked->varyings_call &&
        capture_decode(target->player->capture, target->linked->varyings_call - 1, SIZE_MAX,
                       &decoded) &&
        decoded.call.sizes[2] != NO_DATA) {
        const uint8_t *joined = decoded.call.args[2].p;
        struct cursor in = {joined, joined + decoded.call.sizes[2], false};
        for (const char *name; (name = record_next_string(&in, &length));) {
            repair_rename(repair, name, &texts);
            bytes_append(&texts, "", 1);
        }
        for (size_t at = 0; !texts.failed && at < texts.size;
             at += strlen((char *)texts.data + at) + 1)
            bytes_append(&names, &(uint8_t *){texts.data + at}, sizeof(char *));
        bool needs_spare = gl_integer(GL_TRANSFORM_FEEDBACK_ACTIVE);
        if (!needs_spare || player_enter_spare(target->player, NULL))
            gl.TransformFeedbackVaryings(target->program, (GLsizei)(names.size / sizeof(char *)),
                                         (const char **)names.data, (GLenum)decoded.call.args[3].u);
        if (needs_spare)
            player_leave_spare(target->player);
    }
    bytes_finish(&texts);
    bytes_finish(&names);
    decoded_call_finish(&decoded);
}

static bool link_repair(void *data, const struct repair *repair) {
    const struct target *target = data;
    if (repair->renamed.count)
        set_varyings(target, repair);
    bool links = link_text(target->program, &repair->fixed);
    if (repair->renamed.count)
        set_varyings(target, NULL);
    return links;
}

void relink_again(struct player *player, GLuint program, const struct linked_program *linked) {
    struct target target = {player, program, linked};
    struct program_text original = {0};
    if (linked->repair)
        link_repair(&target, linked->repair);
    else if (gl_program_parameter(program, GL_ATTACHED_SHADERS))
        gl.LinkProgram(program);
    else if (read_program(&target, &original))
        link_text(program, &original);
    program_text_finish(&original);
    /* Saved state gives each uniform that is not 0, and must start from zeros. */
    if (linked->repair && !player->is_restoring &&
        !initial_values_set(player, program, linked->repair))
        player_notice(player, NOTICE_NOT_RESTORED, "the initial values of program %u's uniforms",
                      names_in_capture(player, OBJECT_PROGRAM, program));
}

static uint64_t hash_program(const struct program_text *program, uint64_t hash) {
    for (int i = 0; i < program->count; i++)
        hash = hash_bytes(program->stages[i].text.data, program->stages[i].text.size,
                          hash + program->stages[i].stage);
    return hash;
}

/* A repair serves every program with these shaders and varyings. A failure holds only for its own
 * call, since it may come from the program's bindings, and is kept as a repair with no stages. */
static const struct repair *find_repair(struct target *target, const struct program_text *original,
                                        const struct repair_host *host) {
    struct map *repairs = &target->player->repairs;
    uint64_t key = hash_program(
        original, (uint64_t)target->linked->varyings_call << 32 |
                      (GLuint)gl_program_parameter(target->program, GL_PROGRAM_SEPARABLE) << 31);
    struct repair *repair = map_get_pointer(repairs, target->player->position);
    if (repair || (repair = map_get_pointer(repairs, key)) || !(repair = malloc(sizeof *repair)))
        return repair;
    if (repair_search(repair, original, host) && link_repair(target, repair)) {
        initial_values_work_out(target->player, target->program, repair);
    } else {
        repair_finish(repair);
        key = target->player->position;
    }
    if (map_put_pointer(repairs, key, repair))
        return repair;
    repair_finish(repair);
    free(repair);
    return NULL;
}

void relink_forget_repairs(struct player *player) {
    for (struct map_entry *entry = NULL; (entry = map_next(&player->repairs, entry));) {
        struct repair *repair = (void *)(uintptr_t)entry->value;
        repair_finish(repair);
        free(repair);
    }
    map_finish(&player->repairs);
}

static void note_changes(struct player *player, GLuint name, const struct repair *repair) {
    size_t count = repair->changes.size / sizeof(struct change);
    for (size_t i = 0; i < count && i < MAX_CHANGES_NOTED; i++) {
        const struct change *change = (const struct change *)repair->changes.data + i;
        char more[40] = "";
        if (change->places > 1)
            snprintf(more, sizeof more, " (and %u more place%s)", change->places - 1,
                     change->places > 2 ? "s" : "");
        player_notice(player, NOTICE_SHADER_FIXED, "program %u, %s shader, line %u%s: %s,", name,
                      stage_name(repair->fixed.stages[change->stage].stage), change->line, more,
                      change->what);
    }
    if (count > MAX_CHANGES_NOTED)
        player_notice(player, NOTICE_SHADER_FIXED, "program %u: %zu more changes were made,", name,
                      count - MAX_CHANGES_NOTED);
}

void relink_after_device(struct player *player, GLuint program, struct linked_program *linked) {
    struct target target = {player, program, linked};
    struct repair_host host = link_host(link_repair, &target);
    struct program_text original;
    const struct repair *repair = NULL;
    GLuint name = names_in_capture(player, OBJECT_PROGRAM, program);
    char log[256] = "";
    bool links = gl_program_parameter(program, GL_LINK_STATUS);
    if (!links)
        link_read_log(program, log, sizeof log);
    /* The repairs know only OpenGL ES. */
    if (read_program(&target, &original) && !gl_is_desktop() &&
        (!links || repair_is_forced(&original, &host))) {
        repair = find_repair(&target, &original, &host);
        linked->repair = repair && repair->fixed.count ? repair : NULL;
        relink_again(player, program, linked);
        if (links && !linked->repair)
            player_notice(player, NOTICE_NOT_RESTORED, "the external samplers of program %u", name);
    }
    program_text_finish(&original);
    if (!gl_program_parameter(program, GL_LINK_STATUS)) {
        const char *refusal = repair ? repair->refusal : NULL;
        linked->repair = NULL;
        player_notice(player, NOTICE_LINK_FAILED, "program %u does not link here%s%s: %s", name,
                      refusal ? ", and " : "", refusal ? refusal : "", log);
        return;
    }
    linked->running = linked->attempted;
    bool was_edited;
    const struct repair *edited = replacements_try(player, program, &host, &was_edited);
    if (edited)
        linked->repair = edited;
    if (was_edited)
        relink_again(player, program, linked);
    if (linked->repair)
        note_changes(player, name, linked->repair);
}
