/* Works out which vertices a draw reads, and finds indices past their buffer's end. */
#include "core/api/call_size.h"
#include "replay/analysis/findings/audit.h"
#include "replay/redraw/relay.h"
#include <string.h>

static void scan_indices(struct audited_draw *draw, const struct draw_command *command,
                         const uint8_t *indices) {
    size_t size = index_type_size(command->index_type);
    int64_t restart = draw_restart_index(command), base = command->base_vertex;
    int64_t least = INT64_MAX, most = -1;
    for (int64_t i = 0; i < draw->count; i++) {
        int64_t index = 0;
        memcpy(&index, indices + (size_t)i * size, size);
        least = index != restart && index < least ? index : least;
        most = index != restart && index > most ? index : most;
    }
    if ((draw->has_range = most >= 0)) {
        draw->first_vertex = least + base;
        draw->last_vertex = most + base;
    }
}

static void read_indices(struct audit *audit, struct audited_draw *draw,
                         const struct draw_command *command) {
    GLenum type = command->index_type;
    GLuint buffer = command->index_buffer;
    union value where = command->indices;
    int64_t size = (int64_t)index_type_size(type), needed = draw->count * size;
    int64_t held = buffer ? gl_buffer_parameter(GL_ELEMENT_ARRAY_BUFFER, GL_BUFFER_SIZE) : 0;
    if (buffer && (where.i < 0 || where.i > held - needed)) {
        report(
            audit,
            (struct report){FINDING_INDICES_PAST_END, OBJECT_BUFFER, buffer, .blame = audit->call},
            "the draw reads %lld indices of type %s (%lld bytes) from byte %lld of %s, which has "
            "only %lld bytes. Check the count, the type and the offset.",
            (long long)draw->count, phrase_enum(type).text, (long long)needed, (long long)where.i,
            phrase_object(audit, OBJECT_BUFFER, buffer).text, (long long)held);
        return;
    }
    if (size && !buffer && where.p)
        scan_indices(draw, command, where.p);
    else if (size && buffer &&
             buffer_peek(GL_ELEMENT_ARRAY_BUFFER, where.i, needed, &audit->scratch))
        scan_indices(draw, command, audit->scratch.data);
}

static void before_draw(struct audit *audit, struct audited_draw *draw) {
    struct draw_command command;
    draw_command_read(draw->action.call, &command);
    draw->count = draw_takes_points(draw->action.call) ? command.count : -1;
    draw->instances = command.instances;
    draw->base_instance = command.base_instance;
    if (draw->count <= 0 || draw->instances <= 0 || audit->is_explaining || !audit->is_wanted ||
        draw->action.call->info->id == CALL_glBeginEnd)
        return;
    if (command.index_type) {
        read_indices(audit, draw, &command);
        return;
    }
    draw->has_range = true;
    draw->first_vertex = command.first;
    draw->last_vertex = draw->first_vertex + draw->count - 1;
}

const struct family vertex_range_family = {.before_draw = before_draw, .walks_twice = true};
