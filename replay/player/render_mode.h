#pragma once

/* Before glRenderMode. Nothing reads what selection and feedback write, so all that they get is a
 * little room to overflow. */
void render_mode_give_buffers(void);
