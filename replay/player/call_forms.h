/* What replay and exported programs both make of the calls of desktop OpenGL and ES 1 that cannot
 * be made as they were recorded. Nothing here needs a context. */
#pragma once
#include "core/gl/draw_id.h"
#include "replay/file/capture.h"

/* Backs the array of a call that has been given its desktop form. */
union es1_room {
    GLfloat floats[16];
    GLdouble doubles[16];
};

/* Whether it is a call of ES 1 that desktop OpenGL has only with other types. */
bool call_forms_has_desktop_form(const struct call *call);
void call_forms_to_desktop(struct call *call, union es1_room *room);
bool call_forms_is_es1_pointer(const struct call *call);
/* As es1_arrays.h describes. False if the array's own type will do. */
bool call_forms_disguise_type(struct call *call);
/* Whether the call's pname is fixed-function state that holds an enum or a switch. */
bool call_forms_takes_choice(const struct call *call);

/* Gives a call on a query the form that OpenGL ES has, or is false to drop it. */
bool call_forms_keep_query(struct call *call, bool is_desktop);
/* False if the call can be made as it is, under a jgfxDrawId of `id`. */
bool call_forms_number_draw(const struct call *call, GLuint id, struct numbered_draw *draw);
/* The program interface of a location or a block's index. */
GLenum call_forms_interface_of(const struct call *call, int index);
/* Whether the call gives an image to a proxy texture, which only asks a question. */
bool call_forms_is_proxy(const struct call *call);
/* Whether it lies in a block or a list, of whose calls one failed on the device. */
bool call_forms_expects_error(const struct capture *capture, uint32_t index);
/* Many programs clear an accumulation buffer that they never use. */
bool call_forms_accumulates(const struct capture *capture);
