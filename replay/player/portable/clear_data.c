#include "replay/player/portable/clear_data.h"
#include "core/api/gl.h"
#include "replay/player/portability.h"

bool clear_data_make(struct call *call) {
    static const GLenum names[] = {GL_UNPACK_SKIP_PIXELS, GL_UNPACK_SKIP_ROWS,
                                   GL_UNPACK_SKIP_IMAGES, GL_UNPACK_SWAP_BYTES};
    enum call_id id = call->info->canonical;
    GLint values[COUNT_OF(names)];
    if ((id != CALL_glClearBufferData && id != CALL_glClearBufferSubData) || !gl_is_desktop() ||
        !functions_find(call->info))
        return false;
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        values[i] = gl_integer(names[i]);
        gl.PixelStorei(names[i], 0);
    }
    call->info->invoke(functions_find(call->info), call);
    for (size_t i = 0; i < COUNT_OF(names); i++)
        gl.PixelStorei(names[i], values[i]);
    return true;
}
