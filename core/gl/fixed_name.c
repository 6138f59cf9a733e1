#include "core/gl/fixed_name.h"
#include <stdio.h>

struct fixed_name fixed_name_of(const struct fixed_value *value) {
    const struct fixed_row *row = value->row;
    bool is_generated = row->setter == CALL_glTexGeni || row->setter == CALL_glTexGenfv;
    const GLenum parts[] = {fixed_place_name(value), is_generated ? row->target : 0,
                            row->pnames[0] == GL_LIGHT0 ? 0 : row->pnames[0]};
    struct fixed_name name = {""};
    char *text = name.text;
    if (value->group->place == FIXED_BY_PARAMETER) {
        snprintf(text, sizeof name, "%s.env%u", enum_name(NULL, row->target), value->index);
    } else if (row->setter == CALL_glBindProgramARB) {
        snprintf(text, sizeof name, "%s.GL_PROGRAM_BINDING_ARB", enum_name(NULL, row->target));
    } else if (row->setter == CALL_glClipPlane) {
        /* The plane's own name is that of its switch. */
        snprintf(text, sizeof name, "GL_CLIP_PLANE%u.equation", value->index);
    } else {
        for (size_t i = 0; i < COUNT_OF(parts); i++) {
            size_t used = strlen(text);
            if (parts[i])
                snprintf(text + used, sizeof name - used, "%s%s", used ? "." : "",
                         enum_name(NULL, parts[i]));
        }
    }
    return name;
}
