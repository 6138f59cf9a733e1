#include "replay/player/portable/lacking.h"
#include "core/gl/quirks.h"
#include "replay/player/portability.h"
#include <string.h>

static bool lacks(enum call_id id) {
    return !functions_find(&call_table[id]);
}

bool lacking_stand_in_for(const struct call *call) {
    const union value *args = call->args;
    enum call_id id = call->info->canonical;
    switch (id) {
    case CALL_glWindowRectanglesEXT:
        return lacks(id) && args[0].u == GL_EXCLUSIVE_EXT && !args[1].i;
    case CALL_glPolygonModeNV:
        return lacks(id) && args[1].u == GL_FILL_NV;
    /* These act only in the other polygon modes, which have their notice. */
    case CALL_glEnable:
    case CALL_glDisable:
        return lacks(CALL_glPolygonModeNV) &&
               (args[0].u == GL_POLYGON_OFFSET_LINE_NV || args[0].u == GL_POLYGON_OFFSET_POINT_NV);
    /* Where waiting is not enough, the notice follows. */
    case CALL_glTextureBarrierNV:
        if (!lacks(id))
            return false;
        gl.Finish();
        return quirk_is_present(QUIRK_SAMPLES_ITS_TARGET);
    default:
        return false;
    }
}
