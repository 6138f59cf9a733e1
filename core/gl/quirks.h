/* Every way in which a driver is known to depart from the specification, or to be slow or lucky,
 * and that jgfx allows for. The code that does so names the quirk.
 *
 * Most workarounds are legal on any driver, so they are always made: a driver that nobody has tried
 * may have the same fault. The others ask `quirk_is_present`, and their rows say how to tell. */
#pragma once
#include <stdbool.h>

enum quirk {
    /* Told by the driver's name, in quirks.c. */

    /* Mesa accumulates in 16-bit integers, and drops the fractions. It converts the colours of a
     * window that can hold sRGB, even with GL_FRAMEBUFFER_SRGB off. Replay does the same. */
    QUIRK_ACCUMULATES_IN_SHORTS,
    /* Mesa draws the bitmaps that are in no list as a batch, and textures them by their place in
     * it if the latest draw gave each vertex coordinates. See also QUIRK_BITMAPS_HELD_BACK. */
    QUIRK_BITMAP_TEXTURED_BY_BATCH,
    /* Where it converts pixels for a cube map's faces, Mesa ignores GL_UNPACK_SKIP_IMAGES. */
    QUIRK_CUBE_SKIPS_NO_IMAGES,
    /* Once the base level has moved, even back again, Mesa 22 samples a depth image as luminance
     * until it is specified anew. */
    QUIRK_DEPTH_SPOILED_BY_BASE_LEVEL,
    /* Under GL_COMPILE_AND_EXECUTE, Mesa runs an array draw as a block, which leaves its values. */
    QUIRK_EXECUTED_ARRAYS_ARE_BLOCKS,
    /* Under GL_COMPILE_AND_EXECUTE, Mesa 22 only compiles glColorMaski. */
    QUIRK_EXECUTES_NO_COLOR_MASK,
    /* llvmpipe divides a fixed-point attribute by 65535, not 65536. */
    QUIRK_FIXED_SCALED_UP,
    /* With no depth or stencil, llvmpipe takes a quicker way that rounds otherwise, but not until
     * it has finished a context's first drawing. */
    QUIRK_FIRST_SCENE_ROUNDS_OTHERWISE,
    /* Mesa's software rasterizers copy all of a pbuffer at each flush that follows a use of it,
     * unless a framebuffer object is bound for drawing. */
    QUIRK_FLUSH_COPIES_SURFACE,
    /* Zink's EXT_multisampled_render_to_texture crashes when a pass begins without a clear. */
    QUIRK_IMPLICIT_SAMPLES_CRASH,
    /* Mesa 22 takes a list's pixel map for an offset, and fails, if an unpack buffer is bound. */
    QUIRK_LISTED_MAP_READS_BUFFER,
    /* Under a shader, Mesa draws a whole batch of blocks with the materials from before it. */
    QUIRK_MATERIALS_WAIT_FOR_BATCH,
    /* Mesa's raster calls take the current values instead of the raster position's, and not those
     * that were set since it last had to gather them, as any query makes it do. */
    QUIRK_RASTER_READS_CURRENT_VALUES,
    /* Under primitive restart, llvmpipe gives each draw of glMultiDrawElements gl_DrawID 0. */
    QUIRK_RESTART_LOSES_DRAW_ID,
    /* llvmpipe samples the very memory that it draws to. Other drivers promise nothing there. */
    QUIRK_SAMPLES_ITS_TARGET,
    /* Mesa's software rasterizers report a small part of a draw's time, or another draw's. */
    QUIRK_TIMERS_MISLEAD,
    /* Mesa 22 applies the pixel transfer of the latest pixel call to the value that clears a
     * texture or a buffer, and to the texel that it makes, once, for all incomplete textures. */
    QUIRK_TRANSFER_LEAKS,
    /* Under a pixel transfer, Mesa's texture uploads skip no pixels, rows or images. */
    QUIRK_TRANSFER_SKIPS_NOTHING,

    /* Allowed for on every driver. */

    /* ANGLE counts a texture's base level twice. */
    QUIRK_BASE_LEVEL_COUNTED_TWICE,
    /* Mesa holds small bitmaps back, and draws them under the state of the last of them. */
    QUIRK_BITMAPS_HELD_BACK,
    /* For a blit, llvmpipe compiles a shader, which is a quarter of the time to open a capture. */
    QUIRK_BLIT_COMPILES,
    /* On a desktop surface with one buffer, Mesa's glClearBuffer does nothing under GL_BACK. */
    QUIRK_CLEAR_BUFFER_MISSES_BACK,
    /* Mesa 22 reads glClearBufferData's value under the pixel store, and so past its end. */
    QUIRK_CLEAR_VALUE_UNPACKED,
    /* llvmpipe clips by all the distances that a shader writes, enabled or not. */
    QUIRK_CLIPS_BY_EVERY_DISTANCE,
    /* Under GL_COMPILE_AND_EXECUTE, Mesa may run only the start of a block until another kind of
     * call is compiled. Meanwhile it refuses every query. */
    QUIRK_COMPILED_BLOCK_LEFT_OPEN,
    /* Mesa 22 remembers that a copy found one level, and glGenerateMipmap then fills no others. */
    QUIRK_COMPLETENESS_REMEMBERED,
    /* Deleting a buffer, ANGLE takes an earlier one of the same name out of the bound array. */
    QUIRK_DELETES_BY_NAME,
    /* Mesa 22.3's textureSize gives an external texture's height as 0. */
    QUIRK_EXTERNAL_HEIGHT_ZERO,
    /* Mesa gathers blocks into batches, whose vertices hold each value at the greatest size that
     * any call has given it. What a block draws can depend on that, if it gives only some vertices
     * a value. */
    QUIRK_BLOCKS_DEPEND_ON_EARLIER_CALLS,
    /* Mesa's glArrayElement, which its lists use too, does not swap the channels of GL_BGRA. */
    QUIRK_ELEMENT_IGNORES_BGRA,
    /* Nor does it heed an attribute's divisor. */
    QUIRK_ELEMENT_IGNORES_DIVISOR,
    /* Mesa keeps one transform feedback mode for the whole context. */
    QUIRK_FEEDBACK_MODE_SHARED,
    /* Mesa's separate attribute formats cannot put a fixed-point attribute back. */
    QUIRK_FIXED_FORMAT_LOST,
    /* Mesa gives a whole texture the format of the level that it last sampled or made room for, and
     * judges framebuffers by that. */
    QUIRK_FORMAT_OF_LATEST_LEVEL,
    /* Mesa 22 inverts an affine matrix onto the last row of the inverse that was there before. */
    QUIRK_INVERSE_KEEPS_LAST_ROW,
    /* Mesa reports layer 0 for an attachment of a cube map array or a multisample array. */
    QUIRK_LAYER_MISREPORTED,
    /* Mesa 22 reads the bits of a list's glClearIndex value as an integer. */
    QUIRK_LISTED_INDEX_MISREAD,
    /* Mesa clamps an immutable texture's last level when it is set, so it cannot go back. */
    QUIRK_MAX_LEVEL_CLAMPED,
    /* ANGLE copies no multisampled renderbuffer to a texture, but it does resolve one. */
    QUIRK_NO_MULTISAMPLED_COPY,
    /* Mesa crashes if it is told to choose no subroutines. */
    QUIRK_NO_SUBROUTINES_CRASH,
    /* A colour that Mesa's glPopAttrib brings back does not reach the material that follows it. */
    QUIRK_POP_LEAVES_MATERIAL,
    /* Mesa 22 samples a texture with the swizzle and levels that it had before a glPopAttrib. */
    QUIRK_POP_LEAVES_TEXTURE,
    /* Mesa 22's glPopAttrib fails to bring back a current value that was set since its last batch
     * of blocks ended, unless a query has asked for one. */
    QUIRK_POP_MISSES_LOOSE_VALUES,
    /* Once a texture has been bound past unit 31, Mesa's glPushAttrib overwrites what it saves. */
    QUIRK_PUSH_OVERRUN_BY_HIGH_UNITS,
    /* If its scene fills up just as a query ends, llvmpipe gives the result while it still has work
     * for that query, and crashes if the query is deleted before that is done. */
    QUIRK_QUERY_IN_USE_AFTER_RESULT,
    /* With several samples, llvmpipe's scissor lets some of the neighbouring pixels' through. */
    QUIRK_SCISSOR_LEAKS_SAMPLES,
    /* Mesa lays a new stipple pattern out for the first framebuffer that is drawn to, for good. */
    QUIRK_STIPPLE_KEEPS_FIRST_TARGET,
    /* Mesa crashes if a renderbuffer gets new storage after a context that drew to it is gone. */
    QUIRK_STORAGE_NEEDS_OLD_CONTEXT,
    /* Mesa's glGetTexImage gives zeros for a level that it left behind in the texture's earlier
     * storage, because its size did not fit the base level's. */
    QUIRK_STRAY_LEVEL_READS_EMPTY,
    /* In Mesa, the contexts that share objects also share each target's texture 0. */
    QUIRK_TEXTURE_0_SHARED,
    /* Mesa 22 records gl_Position for a built-in varying that no fragment shader reads. */
    QUIRK_UNREAD_BUILT_INS_DROPPED,
    /* Mesa sets no program's varyings in a context whose feedback is active, even if paused. */
    QUIRK_VARYINGS_REFUSED_IN_FEEDBACK,
    /* Mesa keeps a window upside down, and turns depths over with a shader that rounds them. */
    QUIRK_WINDOW_DEPTH_ROUNDED,
    /* In Mesa's software GLX, the first use of a window after a swap asks Xlib for its size. That
     * waits for XLockDisplay, and is an X error if the window is gone. Reading any framebuffer
     * counts as a use while the window is bound for drawing. */
    QUIRK_WINDOW_USE_LOCKS_DISPLAY,
};

/* Of the current context's driver. False for a quirk that is not told by name. */
bool quirk_is_present(enum quirk quirk);
