#include "core/gl/quirks.h"
#include "core/api/gl.h"
#include <fnmatch.h>
#include <stddef.h>

static const struct {
    enum quirk quirk;
    GLenum string;
    const char *pattern;
} signs[] = {
    {QUIRK_ACCUMULATES_IN_SHORTS, GL_VERSION, "*Mesa*"},
    {QUIRK_BITMAP_TEXTURED_BY_BATCH, GL_VERSION, "*Mesa*"},
    {QUIRK_BLOCKS_DEPEND_ON_EARLIER_CALLS, GL_VERSION, "*Mesa*"},
    {QUIRK_CUBE_SKIPS_NO_IMAGES, GL_VERSION, "*Mesa*"},
    {QUIRK_DEPTH_SPOILED_BY_BASE_LEVEL, GL_VERSION, "*Mesa 22.*"},
    {QUIRK_ELEMENT_IGNORES_BGRA, GL_VERSION, "*Mesa*"},
    {QUIRK_ELEMENT_IGNORES_DIVISOR, GL_VERSION, "*Mesa*"},
    {QUIRK_EXECUTED_ARRAYS_ARE_BLOCKS, GL_VERSION, "*Mesa*"},
    {QUIRK_EXECUTES_NO_COLOR_MASK, GL_VERSION, "*Mesa 22.*"},
    {QUIRK_FIRST_SCENE_ROUNDS_OTHERWISE, GL_RENDERER, "llvmpipe*"},
    {QUIRK_FIXED_SCALED_UP, GL_RENDERER, "llvmpipe*"},
    {QUIRK_FLUSH_COPIES_SURFACE, GL_RENDERER, "*llvmpipe*"},
    {QUIRK_FLUSH_COPIES_SURFACE, GL_RENDERER, "*softpipe*"},
    {QUIRK_IMPLICIT_SAMPLES_CRASH, GL_RENDERER, "*zink*"},
    {QUIRK_LISTED_MAP_READS_BUFFER, GL_VERSION, "*Mesa 22.*"},
    {QUIRK_MATERIALS_WAIT_FOR_BATCH, GL_VERSION, "*Mesa*"},
    {QUIRK_RASTER_READS_CURRENT_VALUES, GL_VERSION, "*Mesa*"},
    {QUIRK_RESTART_LOSES_DRAW_ID, GL_RENDERER, "llvmpipe*"},
    {QUIRK_SAMPLES_ITS_TARGET, GL_RENDERER, "llvmpipe*"},
    {QUIRK_TIMERS_MISLEAD, GL_RENDERER, "*llvmpipe*"},
    {QUIRK_TIMERS_MISLEAD, GL_RENDERER, "*softpipe*"},
    {QUIRK_TRANSFER_LEAKS, GL_VERSION, "*Mesa 22.*"},
    {QUIRK_TRANSFER_SKIPS_NOTHING, GL_VERSION, "*Mesa*"},
};

bool quirk_is_present(enum quirk quirk) {
    for (size_t i = 0; i < COUNT_OF(signs); i++) {
        const char *text =
            signs[i].quirk == quirk ? (const char *)gl.GetString(signs[i].string) : NULL;
        if (text && fnmatch(signs[i].pattern, text, 0) == 0)
            return true;
    }
    return false;
}
