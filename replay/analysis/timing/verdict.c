#include "replay/analysis/timing/verdict.h"
#include <math.h>

/* Rounds can agree by luck, so this share of the draw's time always counts as noise. */
#define LEAST_NOISE 0.05

struct verdict verdict_judge(const struct draw_timing times[SETUP_COUNT], bool has_textures) {
    struct verdict verdict = {0};
    double medians[SETUP_COUNT + 1] = {0}, spreads[SETUP_COUNT + 1] = {0};
    for (int i = 0; i < SETUP_COUNT; i++) {
        const struct draw_timing *time =
            &times[i == SETUP_TINY_TEXTURES && !has_textures ? SETUP_UNCHANGED : i];
        /* Less work that took longer has saved nothing. */
        medians[i] = i ? fmin(time->median, medians[i - 1]) : time->median;
        spreads[i] = time->high - time->low;
    }
    for (int i = 0; i < SETUP_COUNT; i++) {
        verdict.parts[i] = medians[i] - medians[i + 1];
        verdict.noises[i] = fmax(spreads[i] + spreads[i + 1], LEAST_NOISE * medians[0]);
        if (verdict.parts[i] > verdict.parts[verdict.largest])
            verdict.largest = (enum bound)i;
    }
    verdict.second = verdict.largest == BOUND_OVERHEAD ? BOUND_VERTICES : BOUND_OVERHEAD;
    for (int i = 0; i < SETUP_COUNT; i++) {
        if (i != (int)verdict.largest && verdict.parts[i] > verdict.parts[verdict.second])
            verdict.second = (enum bound)i;
    }
    double most = verdict.parts[verdict.largest], next = verdict.parts[verdict.second],
           noise = verdict.noises[verdict.largest];
    if (most > noise && most - next > noise)
        verdict.bound = verdict.largest;
    else if (most > noise && next > verdict.noises[verdict.second])
        verdict.bound = BOUND_MIXED;
    else
        verdict.bound = BOUND_WITHIN_NOISE;
    return verdict;
}
