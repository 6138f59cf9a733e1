/* Words for the messages of findings. */
#include "replay/analysis/findings/audit.h"
#include "replay/player/names.h"
#include "replay/query/describe.h"
#include <stdarg.h>

struct phrase phrase(const char *format, ...) {
    struct phrase words;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(words.text, sizeof words.text, format, arguments);
    va_end(arguments);
    return words;
}

struct phrase phrase_object(struct audit *audit, enum object_kind kind, GLuint name) {
    char label[96] = "";
    if (!name && kind == OBJECT_FRAMEBUFFER)
        return phrase("the window");
    if (name)
        gl.GetObjectLabel(object_identifier(kind), name, sizeof label, NULL, label);
    GLuint shown = names_in_capture(audit->player, kind, name);
    return *label ? phrase("%s %u \"%s\"", object_kind_name(kind), shown, label)
                  : phrase("%s %u", object_kind_name(kind), shown);
}

struct phrase phrase_enum(GLenum value) {
    const char *name = enum_name(NULL, value);
    return name ? phrase("%s", name) : phrase("0x%04x", value);
}
