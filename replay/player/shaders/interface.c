#include "replay/player/shaders/interface.h"
#include "core/base/text.h"
#include "replay/player/shaders/relink.h"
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
    bytes_append_varint(&player->attributes, (GLuint)location);
    bytes_append(&player->attributes, name, strlen(name) + 1);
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

void interface_add_resource(struct player *player, GLuint name, GLenum interface, GLint slot,
                            const char *resource) {
    GLuint host_name = (GLuint)names_find(player, OBJECT_PROGRAM, name);
    struct linked_program *program = names_linked_program(player, host_name);
    if (!program || !gl_program_parameter(host_name, GL_LINK_STATUS))
        return;
    struct bytes renamed = {0};
    repair_rename(program->repair, resource, &renamed);
    resource = text_of(&renamed);
    if (interface == GL_PROGRAM_INPUT) {
        place_attribute(player, host_name, slot, resource);
    } else {
        GLint found = interface == GL_UNIFORM ? gl.GetUniformLocation(host_name, resource)
                                              : (GLint)gl.GetUniformBlockIndex(host_name, resource);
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
