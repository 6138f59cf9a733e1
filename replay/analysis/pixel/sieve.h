/* Rules out the draws that miss a pixel, without waiting for the GPU after each. */
#pragma once
#include "replay/redraw/redraw.h"

/* Listing a draw's fragments has the driver compile its shaders anew, which takes far longer than
 * its replay. So it is done for this many of the programs on a pixel. */
#define MAX_LISTED_PROGRAMS 100

/* Set the first three, and zero the rest. */
struct sieve {
    struct player *player;
    struct shader_notes *notes;
    int x, y;             /* from the top left */
    struct map misses;    /* by call, the height of the image in which it missed */
    struct bytes pending; /* queries of the current context */
    int height;           /* of what is drawn to; 0 if that has to be found again */
    struct bytes hits;    /* the other draws */
    struct map uses;      /* by shaders, how many draws had them */
    struct map unlisted;  /* by call, those that sieve_choose_listed left out */
};

/* Replays the calls from `first` up to `end`. */
void sieve_calls(struct sieve *sieve, uint32_t first, uint32_t end);
/* Prefers the programs of the last draws up to `place`, and then of the first after it. */
void sieve_choose_listed(struct sieve *sieve, uint32_t place);
void sieve_finish(struct sieve *sieve);

/* Starts a query that tells whether any primitive lies on the pixel. 0 if the shader could hide
 * that. A blank fragment shader stands in where it must, or where that is preferred. */
GLuint sieve_cover(const struct action *action, struct box pixel, bool prefers_blank);
