/* How the stand-in's CUDA is ordered against its GL. libEGL.so.1 exports this as tegra_cuda_door.
 */
#pragma once

struct cuda_door {
    /* GL's own, which is recursive. */
    void (*lock)(void);
    void (*unlock)(void);
    /* From now on `callback` runs, under the lock, before each GL call that touches contents. */
    void (*watch_gl_work)(void (*callback)(void));
};
