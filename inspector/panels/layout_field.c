#include "inspector/panels/layout_field.h"
#include <string.h>

bool layout_field_draw(struct layout_field *field, struct rect line) {
    enum ui_edit edit = ui_text_field("layout", line, field->typed, sizeof field->typed,
                                      "Another layout: vec3 position, ubyte4n color");
    if (edit == UI_ENTERED || !*field->typed)
        memcpy(field->entered, field->typed, sizeof field->entered);
    if (ui_is_hovered(line) && !*field->typed && ui_typing() == UI_TYPING_NOTHING)
        ui_tooltip("Type fields with commas between them, and press Enter.\n"
                   "Types: GLSL's, or float, half, fixed, int, uint, short, ushort, byte, ubyte "
                   "and hex, with a count up to 4 and n for normalized. "
                   "skip 4 passes over 4 bytes.");
    return edit == UI_ENTERED;
}
