/* Desktop OpenGL's texture and window calls that replay cannot make as they were recorded. */
#pragma once
#include "core/api/call.h"

/* True for a question to a proxy texture, and for a texture that is read into the program's
 * memory. */
bool image_calls_is_idle(const struct call *call);
/* False if the pixel store describes other blocks than the call's compressed format has. */
bool image_calls_blocks_agree(const struct call *call);
/* A pbuffer has one colour buffer, and a window's front buffer is a surface of its own. So any
 * choice among the window's buffers becomes that one. False if there is then nothing to do. */
bool image_calls_choose_buffers(struct call *call);
