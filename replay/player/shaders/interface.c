#include "replay/player/shaders/interface.h"
#include "core/gl/subroutines.h"
#include "core/gl/program_interface.h"
#include "core/base/text.h"
#include "replay/player/shaders/relink.h"
#include "replay/player/slots.h"
#include <string.h>

void interface_begin(struct player *player, GLuint name) {
    GLuint host_name = (GLuint)names_find(player, OBJECT_PROGRAM, name);
    struct linked_program *program = host_name ? names_add_program(player, host_name) : NULL;
    bytes_resize(&player->attributes, 0);
    if (!program) {
        player_notice(player, NOTICE_LINK_FAILED, "program %u does not exist here", name);
        return;
    }
    map_finish(&program->slots);
    relink_after_device(player, host_name, program);
}

static uint64_t slot_key(GLenum interface, GLint slot) {
    return (uint64_t)interface << 32 | (GLuint)slot;
}

/* Attributes are moved to the device's locations, so that vertex arrays need no mapping. */
static void place_attribute(struct player *player, GLuint program, GLint location,
                            const char *name) {
    GLint found = gl.GetAttribLocation(program, name);
    /* An array's other elements follow its first. */
    if (strchr(name, '[') && strcmp(strchr(name, '['), "[0]") != 0)
        return;
    bytes_append_varint(&player->attributes, (GLuint)location);
    bytes_append(&player->attributes, name, strcspn(name, "["));
    bytes_append(&player->attributes, "", 1);
    /* Bindings outlast the link and could clash with the program's own, so none is made in vain. */
    if (found < 0 || found == location || player->attributes.failed)
        return;
    struct cursor placed = {player->attributes.data,
                            player->attributes.data + player->attributes.size, false};
    while (cursor_left(&placed)) {
        GLuint index = (GLuint)cursor_varint(&placed);
        gl.BindAttribLocation(program, index,
                              cursor_take(&placed, strlen((const char *)placed.at) + 1));
    }
    relink_again(player, program, names_linked_program(player, program));
    if (gl.GetAttribLocation(program, name) != location)
        player_notice(player, NOTICE_NOT_RESTORED, "the location of attribute %s", name);
}

/* Likewise, so that draw buffers need none. */
static void place_output(struct player *player, GLuint program, GLint location, const char *name) {
    if (!slots_bind_output(program, location, name))
        return;
    relink_again(player, program, names_linked_program(player, program));
    if (gl.GetFragDataLocation(program, name) != location)
        player_notice(player, NOTICE_NOT_RESTORED, "the location of output %s", name);
}

/* Its locations are its own, and drivers need not keep its names. */
static bool is_spirv(const struct linked_program *program) {
    return program->running.count && program->running.stages[0].source_call == NO_CALL &&
           gl_is_desktop();
}

void interface_add_resource(struct player *player, GLuint name, GLenum interface, GLint slot,
                            const char *resource) {
    GLuint host_name = (GLuint)names_find(player, OBJECT_PROGRAM, name);
    struct linked_program *program = names_linked_program(player, host_name);
    if (!program || !gl_program_parameter(host_name, GL_LINK_STATUS))
        return;
    struct bytes renamed = {0};
    repair_rename(program->repair, resource, &renamed);
    resource = text_of(&renamed);
    if (is_spirv(program) && interface == GL_UNIFORM) {
        map_put(&program->slots, slot_key(interface, slot), (uint64_t)((int64_t)slot + 2));
    } else if (interface == GL_PROGRAM_INPUT) {
        place_attribute(player, host_name, slot, resource);
    } else if (interface == GL_PROGRAM_OUTPUT) {
        place_output(player, host_name, slot, resource);
    } else {
        GLint found = slots_find(host_name, interface, resource);
        map_put(&program->slots, slot_key(interface, slot), (uint64_t)((int64_t)found + 2));
        player->has_moved_slots |= found != slot;
    }
    bytes_finish(&renamed);
}

GLint interface_host_slot(struct player *player, GLuint name, GLenum interface, GLint slot) {
    const struct linked_program *program = names_linked_program(player, name);
    uint64_t found = program ? map_get(&program->slots, slot_key(interface, slot)) : 0;
    return found ? (GLint)((int64_t)found - 2) : -1;
}

void interface_map_subroutines(struct player *player, struct call *call, struct bytes *room) {
    const struct subroutine_stage *stage = subroutine_stage_find((GLenum)call->args[0].u);
    const GLuint *given = call->args[2].p;
    struct subroutine_choices now;
    if (!player->has_moved_slots || !stage || !subroutines_get(&now))
        return;
    GLuint program = program_for_stage(stage->stage);
    const struct bytes *chosen = &now.indices[stage - subroutine_stages];
    bytes_resize(room, 0);
    bytes_append(room, chosen->data, chosen->size);
    size_t count = ARRAY_COUNT(GLuint, *room);
    for (GLint i = 0; i < call->args[1].i; i++) {
        GLint location = interface_host_slot(player, program, stage->uniforms, i),
              index = interface_host_slot(player, program, stage->functions, (GLint)given[i]);
        if (location >= 0 && (size_t)location < count && index >= 0)
            ARRAY_OF(GLuint, *room)[location] = (GLuint)index;
    }
    call->args[1].u = count;
    call->args[2].p = room->data;
    subroutines_finish(&now);
}
