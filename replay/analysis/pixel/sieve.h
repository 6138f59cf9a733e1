/* Rules out the draws that miss a pixel, without waiting for the GPU after each. */
#pragma once
#include "replay/redraw/redraw.h"

/* Set the first three, and zero the rest. */
struct sieve {
    struct player *player;
    struct shader_notes *notes;
    int x, y;             /* from the top left */
    struct map misses;    /* by call, the height of the image in which it missed */
    struct bytes pending; /* queries of the current context */
    int height;           /* of what is drawn to; 0 if that has to be found again */
};

/* Replays the calls from `first` up to `end`. */
void sieve_calls(struct sieve *sieve, uint32_t first, uint32_t end);
void sieve_finish(struct sieve *sieve);

/* Starts a query that tells whether any primitive lies on the pixel. 0 if the shader could hide
 * that. */
GLuint sieve_cover(const struct action *action, struct box pixel);
