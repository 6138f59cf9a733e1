#include "replay/player/replacements.h"
#include "core/base/hash.h"
#include "core/gl/program_interface.h"
#include "replay/player/state/name_tables.h"
#include "replay/player/shaders/initial_values.h"
#include "replay/glsl/link.h"
#include "replay/player/shaders/relink.h"
#include "replay/glsl/source.h"
#include <stdlib.h>

#define MAX_LOG 16384

static bool append_own_source(struct player *player, GLuint program, GLenum stage,
                              struct bytes *source) {
    const struct linked_program *linked = names_linked_program(player, program);
    for (int i = 0; linked && i < linked->running.count; i++) {
        if (linked->running.stages[i].stage == stage)
            return relink_append_source(player, linked->running.stages[i].source_call, source);
    }
    return false;
}

/* By its text, so that it holds in each range and after each link of the same source. 0 if the
 * stage has none. */
static uint64_t shader_key(struct player *player, GLuint program, GLenum stage) {
    struct bytes source = {0};
    uint64_t key = 0;
    const uint32_t owner[] = {player->context->group->id,
                              names_in_capture(player, OBJECT_PROGRAM, program), stage};
    if (append_own_source(player, program, stage, &source))
        key = hash_bytes(source.data, source.size, hash_bytes(owner, sizeof owner, 0)) | 1;
    bytes_finish(&source);
    return key;
}

bool replacement_init(struct replacement *replacement, struct player *player, GLenum stage,
                      const char *text, size_t size) {
    GLuint program = program_for_stage(stage);
    size_t mark = size >= 3 && memcmp(text, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
    *replacement =
        (struct replacement){shader_key(player, program, stage), stage,
                             .program = names_in_capture(player, OBJECT_PROGRAM, program)};
    if (replacement->key)
        bytes_append(&replacement->text, text + mark, size - mark);
    return replacement->key;
}

static struct replacement *find(struct player *player, GLuint program, GLenum stage) {
    struct replacement *found = NULL;
    GLuint name = names_in_capture(player, OBJECT_PROGRAM, program);
    EACH_OF (struct replacement, replacement, player->replacements) {
        if (replacement->program == name && replacement->stage == stage &&
            replacement->key == shader_key(player, program, stage))
            found = replacement;
    }
    return found;
}

const struct replacement *replacement_find(struct player *player, GLuint program, GLenum stage) {
    return find(player, program, stage);
}

bool replacement_append_source(struct player *player, GLenum stage, struct bytes *source) {
    const struct replacement *replacement = find(player, program_for_stage(stage), stage);
    if (!replacement || !replacement->is_applied)
        return append_own_source(player, program_for_stage(stage), stage, source);
    bytes_append(source, replacement->text.data, replacement->text.size);
    return true;
}

void replacements_finish(struct bytes *replacements) {
    EACH_OF (struct replacement, replacement, *replacements) {
        bytes_finish(&replacement->text);
        bytes_finish(&replacement->compile_log);
        bytes_finish(&replacement->link_log);
        bytes_finish(&replacement->unset);
    }
    bytes_finish(replacements);
}

/* So that the driver counts lines as an editor does. */
static void blank_line_directives(struct bytes *text, GLenum stage, const char *extensions) {
    struct source source = {stage, *text, .is_for_desktop = gl_is_desktop()};
    if (text->data && source_read(&source, extensions)) {
        EACH_OF (const struct directive, directive, source.directives) {
            for (const struct token *at = directive->name - 1;
                 token_is(directive->name, "line") && at < directive->end; at++)
                memset(text->data + at->start, ' ', at->end - at->start);
        }
    }
    source_forget(&source);
}

static void read_compile_log(struct replacement *replacement, const char *extensions) {
    struct bytes text = {0};
    char log[MAX_LOG] = "";
    GLuint shader = gl.CreateShader(replacement->stage);
    bytes_append(&text, replacement->text.data, replacement->text.size);
    blank_line_directives(&text, replacement->stage, extensions);
    gl.ShaderSource(shader, 1, &(const char *){text_of(&text)}, &(GLint){(GLint)text.size});
    gl.CompileShader(shader);
    if (!gl_shader_parameter(shader, GL_COMPILE_STATUS)) {
        gl.GetShaderInfoLog(shader, sizeof log, NULL, log);
        text_append(&replacement->compile_log, "%s", *log ? log : "it does not compile");
    }
    gl.DeleteShader(shader);
    bytes_finish(&text);
}

/* Only a program that needed fixes gets any:
 * elsewhere the driver's complaint is news to the user. */
static void link_edited(struct player *player, GLuint program, const struct repair_host *host,
                        struct program_text *text, struct repair *repair) {
    bool needed_fixes = names_linked_program(player, program)->repair;
    *repair = (struct repair){.fixed = *text};
    if (host->links(host->data, repair) && !repair_is_forced(text, host)) {
        *text = (struct program_text){0};
        return;
    }
    *repair = (struct repair){0};
    if (needed_fixes && repair_search(repair, text, host) && host->links(host->data, repair))
        initial_values_work_out(player, program, repair);
    else
        repair_finish(repair);
}

static void note_outcome(struct replacement *const *chosen, int count, GLuint program,
                         const struct repair_host *host, const struct map *inputs, bool links) {
    char log[MAX_LOG] = "";
    bool compiles = true;
    for (int i = 0; i < count; i++) {
        chosen[i]->compile_log.size = chosen[i]->link_log.size = chosen[i]->unset.size = 0;
        if (links)
            link_list_new_inputs(program, inputs, &chosen[i]->unset);
        else
            read_compile_log(chosen[i], host->extensions);
        compiles &= !chosen[i]->compile_log.size;
    }
    gl.GetProgramInfoLog(program, sizeof log, NULL, log);
    for (int i = 0; i < count && !links; i++) {
        if (!chosen[i]->compile_log.size)
            text_append(&chosen[i]->link_log, "%s",
                        !compiles ? "another edited shader of the program does not compile"
                        : *log    ? log
                                  : "the program does not link");
    }
}

const struct repair *replacements_try(struct player *player, GLuint program,
                                      const struct repair_host *host, bool *was_tried) {
    const struct link_inputs *stages = &names_linked_program(player, program)->running;
    struct replacement *by_stage[REPAIR_MAX_STAGES], *chosen[REPAIR_MAX_STAGES];
    int count = 0;
    for (int i = 0; i < stages->count; i++) {
        /* Of a stage that is made of several shaders, the first is the one that is shown. */
        bool is_first = true;
        for (int earlier = 0; earlier < i; earlier++)
            is_first &= stages->stages[earlier].stage != stages->stages[i].stage;
        if ((by_stage[i] = is_first ? find(player, program, stages->stages[i].stage) : NULL))
            chosen[count++] = by_stage[i];
    }
    if (!(*was_tried = count))
        return NULL;
    /* The repairs of the program's own shaders have smaller keys, or hashes. */
    uint64_t key = (uint64_t)1 << 32 | player->position;
    struct repair *repair = map_get_pointer(&player->repairs, key);
    if (!repair && (repair = calloc(1, sizeof *repair))) {
        struct program_text text = {.count = stages->count};
        struct map inputs = {0};
        for (int i = 0; i < stages->count; i++) {
            text.stages[i].stage = stages->stages[i].stage;
            if (by_stage[i])
                bytes_append(&text.stages[i].text, by_stage[i]->text.data, by_stage[i]->text.size);
            else
                relink_append_source(player, stages->stages[i].source_call, &text.stages[i].text);
        }
        link_note_inputs(program, &inputs);
        link_edited(player, program, host, &text, repair);
        note_outcome(chosen, count, program, host, &inputs, repair->fixed.count);
        map_finish(&inputs);
        program_text_finish(&text);
        if (!map_put_pointer(&player->repairs, key, repair)) {
            repair_finish(repair);
            free(repair);
            repair = NULL;
        }
    }
    for (int i = 0; i < count; i++)
        chosen[i]->is_applied = repair && repair->fixed.count;
    return chosen[0]->is_applied ? repair : NULL;
}
