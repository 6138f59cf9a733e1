/* Reads the pieces of a context's own state. */
#include "core/gl/texture_state.h"
#include "core/gl/subroutines.h"
#include "replay/player/portable/offsets.h"
#include "replay/player/rewind/setters.h"
#include <string.h>

#define MAX_DEBUG_DEPTH 64

static int64_t bound(GLenum binding) {
    return (GLuint)gl_integer(binding);
}

static void add_row(const struct state_row *row, GLuint index, struct state_value *value,
                    void *list) {
    (void)index;
    struct call call = state_value_setter(value);
    setters_add_call(list, &call,
                     state_row_has_boxes(row) || row->vector_length ? sizeof value->boxes : 0);
}

static void read_constants(const struct player *player, struct bytes *list) {
    for (GLuint index = 0, count = (GLuint)vertex_attribute_count(); index < count; index++) {
        struct typed_values constant = vertex_constant_get(player_set_types(player), index);
        struct setter *setter =
            setters_add(list, vertex_constant_setter(&constant), (int64_t[]){index}, 1);
        if (setter)
            memcpy(setter->data, constant.d, sizeof constant.d);
    }
}

/* Replay reads no query's result and no group's name, so these need only be open. */
static void read_scopes(struct bytes *list) {
    for (size_t i = 0; i < QUERY_TARGET_COUNT; i++) {
        GLuint query = query_open_on(all_query_targets[i]);
        SET(list, glEndQuery, all_query_targets[i], query);
        SET(list, glBeginQuery, all_query_targets[i], query);
    }
    for (GLint level = 1, depth = gl_integer(GL_DEBUG_GROUP_STACK_DEPTH); level < MAX_DEBUG_DEPTH;
         level++) {
        if (level < depth)
            SET(list, glPushDebugGroup, GL_DEBUG_SOURCE_APPLICATION, 0, -1, 0,
                level + 1 == MAX_DEBUG_DEPTH ? depth : 0);
        else
            SET(list, glPopDebugGroup, 0);
    }
}

static void read_unit(GLuint unit, struct bytes *list) {
    GLenum active = (GLenum)gl_integer(GL_ACTIVE_TEXTURE);
    gl.ActiveTexture(GL_TEXTURE0 + unit);
    setters_mark_selector(SET(list, glActiveTexture, GL_TEXTURE0 + unit));
    for (size_t i = 0; i < TEXTURE_TARGET_COUNT; i++)
        SET(list, glBindTexture, texture_targets[i].target, bound(texture_targets[i].binding));
    SET(list, glBindSampler, unit, bound(GL_SAMPLER_BINDING));
    gl.ActiveTexture(active);
}

static void read_image_unit(GLuint unit, struct bytes *list) {
    struct image_unit image = image_unit_get(unit);
    SET(list, glBindImageTexture, unit, image.name, image.level, image.is_layered, image.layer,
        image.access, image.format);
}

static void read_indexed_buffer(const struct player *player, GLenum target, GLuint index,
                                struct bytes *list) {
    struct indexed_buffer buffer = indexed_buffer_get(target, index);
    if (buffer.size > 0)
        SET(list, glBindBufferRange, target, index, buffer.name, buffer.start, buffer.size,
            offsets_remainder(player, target, index));
    else
        SET(list, glBindBufferBase, target, index, buffer.name);
}

/* More locations than a setter holds end the history. */
static void read_subroutines(struct bytes *list) {
    struct subroutine_choices choices;
    subroutines_get(&choices);
    for (size_t i = 0; gl_is_desktop() && i < SUBROUTINE_STAGE_COUNT; i++) {
        const struct bytes *indices = &choices.indices[i];
        struct setter *setter = SET(list, glUniformSubroutinesuiv, subroutine_stages[i].stage, 0);
        if (!setter || !indices->size)
            continue;
        if (indices->size > sizeof setter->data) {
            list->failed = true;
            break;
        }
        setter->args[1].u = ARRAY_COUNT(GLuint, *indices);
        memcpy(setter->data, indices->data, indices->size);
    }
    subroutines_finish(&choices);
}

static void read_bindings(struct bytes *list) {
    SET(list, glActiveTexture, bound(GL_ACTIVE_TEXTURE));
    SET(list, glUseProgram, bound(GL_CURRENT_PROGRAM));
    SET(list, glBindProgramPipeline, bound(GL_PROGRAM_PIPELINE_BINDING));
    read_subroutines(list);
    SET(list, glBindVertexArray, bound(GL_VERTEX_ARRAY_BINDING));
    SET(list, glBindFramebuffer, GL_DRAW_FRAMEBUFFER, bound(GL_DRAW_FRAMEBUFFER_BINDING));
    SET(list, glBindFramebuffer, GL_READ_FRAMEBUFFER, bound(GL_READ_FRAMEBUFFER_BINDING));
    SET(list, glBindRenderbuffer, GL_RENDERBUFFER, bound(GL_RENDERBUFFER_BINDING));
    SET(list, glBindTransformFeedback, GL_TRANSFORM_FEEDBACK, bound(GL_TRANSFORM_FEEDBACK_BINDING));
    for (size_t i = 0; i < BUFFER_TARGET_COUNT; i++)
        SET(list, glBindBuffer, buffer_targets[i], bound(gl_buffer_binding(buffer_targets[i])));
}

void pieces_read_context(const struct player *player, const struct piece_place *place,
                         struct bytes *list) {
    switch (place->piece) {
    case SAVED_PLAIN:
        state_visit(add_row, list);
        break;
    case SAVED_CONSTANTS:
        read_constants(player, list);
        break;
    case SAVED_SCOPES:
        read_scopes(list);
        break;
    case SAVED_UNIT:
        read_unit(place->index, list);
        break;
    case SAVED_IMAGE_UNIT:
        read_image_unit(place->index, list);
        break;
    case SAVED_FEEDBACK:
        read_indexed_buffer(player, GL_TRANSFORM_FEEDBACK_BUFFER, place->index, list);
        break;
    case SAVED_INDEXED_BUFFER:
        read_indexed_buffer(player, indexed_targets[place->index % INDEXED_TARGET_COUNT].target,
                            place->index / INDEXED_TARGET_COUNT, list);
        break;
    default:
        read_bindings(list);
    }
}
