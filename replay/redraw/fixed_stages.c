#include "replay/redraw/fixed_stages.h"
#include "core/base/text.h"
#include "core/gl/block.h"
#include "core/gl/fixed_arrays.h"
#include "core/gl/fixed_textures.h"
#include <ctype.h>
#include <stdlib.h>

#define BIT(index) ((uint64_t)1 << (index))
#define UNIT(number)                                                                               \
    { "texture coordinate " #number, ARRAY_TEXCOORD0 + (number), 4 }

const struct fixed_input fixed_inputs[] = {{"position", ARRAY_POSITION, 4},
                                           {"normal", ARRAY_NORMAL, 3},
                                           {"color", ARRAY_COLOR, 4},
                                           {"secondary color", ARRAY_SECONDARY_COLOR, 4},
                                           {"fog coordinate", ARRAY_FOG, 1},
                                           UNIT(0),
                                           UNIT(1),
                                           UNIT(2),
                                           UNIT(3),
                                           UNIT(4),
                                           UNIT(5),
                                           UNIT(6),
                                           UNIT(7)};

static bool is_in_word(uint8_t letter) {
    return isalnum(letter) || letter == '_' || letter == '$';
}

void arb_program_read(GLenum target, struct bytes *text) {
    size_t kept = 0;
    bool is_comment = false, is_apart = false;
    assembly_read(target, text);
    for (size_t i = 0; i < text->size; i++) {
        uint8_t letter = text->data[i];
        is_comment = letter == '#' || (is_comment && letter != '\n' && letter != '\r');
        if (is_comment || isspace(letter)) {
            is_apart = true;
            continue;
        }
        if (is_apart && kept && is_in_word(letter) && is_in_word(text->data[kept - 1]))
            text->data[kept++] = ' ';
        text->data[kept++] = letter;
        is_apart = false;
    }
    if (text->data)
        text->data[text->size = kept] = '\0';
}

uint32_t arb_program_units(const struct bytes *text, const char *name) {
    uint32_t units = 0;
    for (const char *at = text_of(text); (at = strstr(at, name));) {
        at += strlen(name);
        units |= 1u << (*at == '[' ? strtoul(at + 1, NULL, 10) & 31 : 0);
    }
    return units;
}

static enum stage_kind kind_of(const struct shaders *shaders, GLenum stage, GLenum arb_target) {
    if (!shaders->traits.has_source || shaders_stage(shaders, stage) >= 0)
        return STAGE_SHADER;
    return gl.IsEnabled(arb_target) ? STAGE_ARB_PROGRAM : STAGE_FIXED;
}

void fixed_stages_read(struct action *action) {
    action->vertex_stage = kind_of(action->shaders, GL_VERTEX_SHADER, GL_VERTEX_PROGRAM_ARB);
    action->fragment_stage = kind_of(action->shaders, GL_FRAGMENT_SHADER, GL_FRAGMENT_PROGRAM_ARB);
    if (action->fragment_stage == STAGE_ARB_PROGRAM) {
        struct bytes text = {0};
        arb_program_read(GL_FRAGMENT_PROGRAM_ARB, &text);
        action->traits.may_drop_fragments = strstr(text_of(&text), "KIL");
        action->traits.writes_depth = strstr(text_of(&text), "result.depth");
        bytes_finish(&text);
    }
    gl_take_error();
}

bool fixed_stages_transform(const struct action *action) {
    struct bytes text = {0};
    if (action->vertex_stage != STAGE_ARB_PROGRAM)
        return action->vertex_stage == STAGE_FIXED;
    arb_program_read(GL_VERTEX_PROGRAM_ARB, &text);
    bool is_invariant = strstr(text_of(&text), "ARB_position_invariant");
    bytes_finish(&text);
    return is_invariant;
}

bool fixed_generates_coordinates(int unit) {
    GLenum active = (GLenum)gl_integer(GL_ACTIVE_TEXTURE);
    bool generates = false;
    gl.ActiveTexture(GL_TEXTURE0 + (GLenum)unit);
    for (GLenum name = GL_TEXTURE_GEN_S; name <= GL_TEXTURE_GEN_Q; name++)
        generates |= gl.IsEnabled(name);
    gl.ActiveTexture(active);
    return generates;
}

const char *fixed_eye_normal(void) {
    return gl.IsEnabled(GL_NORMALIZE)        ? "normalize(gl_NormalMatrix * gl_Normal)"
           : gl.IsEnabled(GL_RESCALE_NORMAL) ? "gl_NormalScale * (gl_NormalMatrix * gl_Normal)"
                                             : "gl_NormalMatrix * gl_Normal";
}

static uint64_t read_by_shader(void) {
    GLuint program = program_for_stage(GL_VERTEX_SHADER);
    uint64_t read = 0;
    for (GLint i = 0, count = gl_program_parameter(program, GL_ACTIVE_ATTRIBUTES); i < count; i++) {
        char name[32] = "";
        gl.GetActiveAttrib(program, (GLuint)i, sizeof name, NULL, &(GLint){0}, &(GLenum){0}, name);
        for (const struct fixed_input *input = fixed_inputs;
             input < fixed_inputs + FIXED_INPUT_COUNT; input++)
            read |= strcmp(name, fixed_array_name(input->array)) == 0 ? BIT(input->array) : 0;
    }
    return read;
}

static uint64_t read_by_arb_program(const struct action *action) {
    static const char *const names[] = {"vertex.position", "vertex.normal", "vertex.color",
                                        "vertex.color.secondary", "vertex.fogcoord"};
    struct bytes text = {0};
    arb_program_read(GL_VERTEX_PROGRAM_ARB, &text);
    uint64_t read = (uint64_t)arb_program_units(&text, "vertex.texcoord") << ARRAY_TEXCOORD0 |
                    (fixed_stages_transform(action) ? BIT(ARRAY_POSITION) : 0);
    for (size_t i = 0; i < COUNT_OF(names); i++)
        read |= strstr(text_of(&text), names[i]) ? BIT(fixed_inputs[i].array) : 0;
    bytes_finish(&text);
    return read;
}

/* What a later shader or program takes is not known, so whatever the draw gives counts then. */
static uint64_t read_by_fixed_stage(const struct action *action) {
    struct fixed_texture textures[FIXED_MAX_TEXTURES];
    uint64_t given = draw_inputs_given(action->call),
             read = BIT(ARRAY_POSITION) | BIT(ARRAY_COLOR) |
                    (gl.IsEnabled(GL_LIGHTING) ? BIT(ARRAY_NORMAL) : 0) |
                    (gl.IsEnabled(GL_COLOR_SUM) ? BIT(ARRAY_SECONDARY_COLOR) : 0) |
                    (gl.IsEnabled(GL_FOG) ? given & BIT(ARRAY_FOG) : 0) |
                    (action->fragment_stage != STAGE_FIXED ? given : 0);
    for (int i = 0, count = fixed_textures(textures); i < count; i++) {
        GLuint unit = textures[i].unit;
        if (unit < ARRAY_TEXCOORD_COUNT)
            read |= fixed_generates_coordinates((int)unit)
                        ? given & (BIT(ARRAY_NORMAL) | BIT(ARRAY_TEXCOORD0 + unit))
                        : BIT(ARRAY_TEXCOORD0 + unit);
    }
    return read;
}

uint64_t fixed_inputs_read(const struct action *action) {
    return action->vertex_stage == STAGE_SHADER  ? read_by_shader()
           : action->vertex_stage == STAGE_FIXED ? read_by_fixed_stage(action)
                                                 : read_by_arb_program(action);
}

uint64_t draw_inputs_given(const struct call *draw) {
    struct block_reader reader;
    uint64_t given = 0;
    if (draw->info->id != CALL_glBeginEnd)
        return vertex_enabled_attributes();
    for (block_open(&reader, draw); block_next(&reader);)
        given |= BIT(reader.gives == GIVES_MESH ? GIVES_EVALUATED : reader.gives);
    return given | BIT(0) | BIT(ARRAY_POSITION);
}
