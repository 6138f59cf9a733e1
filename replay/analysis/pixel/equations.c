#include "replay/analysis/pixel/equations.h"
#include <math.h>

static float factor(GLenum name, const struct blend_inputs *in, int channel) {
    /* Each, and one minus it. */
    const struct {
        GLenum plain, inverse;
        float value;
    } factors[] = {
        {GL_ZERO, GL_ONE, 0},
        {GL_SRC_COLOR, GL_ONE_MINUS_SRC_COLOR, in->source[channel]},
        {GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, in->source[3]},
        {GL_DST_COLOR, GL_ONE_MINUS_DST_COLOR, in->target[channel]},
        {GL_DST_ALPHA, GL_ONE_MINUS_DST_ALPHA, in->target[3]},
        {GL_CONSTANT_COLOR, GL_ONE_MINUS_CONSTANT_COLOR, in->constant[channel]},
        {GL_CONSTANT_ALPHA, GL_ONE_MINUS_CONSTANT_ALPHA, in->constant[3]},
        {GL_SRC1_COLOR_EXT, GL_ONE_MINUS_SRC1_COLOR_EXT, in->second[channel]},
        {GL_SRC1_ALPHA_EXT, GL_ONE_MINUS_SRC1_ALPHA_EXT, in->second[3]},
    };
    for (size_t i = 0; i < COUNT_OF(factors); i++) {
        if (name == factors[i].plain || name == factors[i].inverse)
            return name == factors[i].plain ? factors[i].value : 1 - factors[i].value;
    }
    return channel == 3 ? 1 : fminf(in->source[3], 1 - in->target[3]); /* GL_SRC_ALPHA_SATURATE */
}

static float mix_channel(GLenum equation, float s, float d) {
    switch (equation) {
    case GL_MULTIPLY:
        return s * d;
    case GL_SCREEN:
        return s + d - s * d;
    case GL_OVERLAY:
    case GL_HARDLIGHT:
        return (equation == GL_OVERLAY ? d : s) <= 0.5f ? 2 * s * d : 1 - 2 * (1 - s) * (1 - d);
    case GL_DARKEN:
        return fminf(s, d);
    case GL_LIGHTEN:
        return fmaxf(s, d);
    case GL_COLORDODGE:
        return d <= 0 ? 0 : s < 1 ? fminf(1, d / (1 - s)) : 1;
    case GL_COLORBURN:
        return d >= 1 ? 1 : s > 0 ? 1 - fminf(1, (1 - d) / s) : 0;
    case GL_SOFTLIGHT:
        return s <= 0.5f    ? d - (1 - 2 * s) * d * (1 - d)
               : d <= 0.25f ? d + (2 * s - 1) * d * ((16 * d - 12) * d + 3)
                            : d + (2 * s - 1) * (sqrtf(d) - d);
    case GL_DIFFERENCE:
        return fabsf(d - s);
    default:
        return s + d - 2 * s * d; /* GL_EXCLUSION */
    }
}

static float lowest(const float *c) {
    return fminf(fminf(c[0], c[1]), c[2]);
}

static float highest(const float *c) {
    return fmaxf(fmaxf(c[0], c[1]), c[2]);
}

static float luminosity(const float *c) {
    return 0.30f * c[0] + 0.59f * c[1] + 0.11f * c[2];
}

/* The colour with the hue of one, the saturation of another and the luminosity of a third. */
static void mix_hsl(const float *hue, const float *saturation, const float *light, float mixed[3]) {
    float spread = highest(hue) - lowest(hue), wanted = luminosity(light);
    for (int i = 0; i < 3; i++)
        mixed[i] = spread > 0 ? (hue[i] - lowest(hue)) *
                                    (highest(saturation) - lowest(saturation)) / spread
                              : 0;
    float shift = wanted - luminosity(mixed), low = lowest(mixed) + shift,
          high = highest(mixed) + shift;
    for (int i = 0; i < 3; i++) {
        float offset = mixed[i] + shift - wanted;
        offset *= low < 0 ? wanted / (wanted - low) : 1;
        offset *= high > 1 ? (1 - wanted) / (high - wanted) : 1;
        mixed[i] = wanted + offset;
    }
}

/* These take both colours as premultiplied. */
static void blend_advanced(GLenum equation, const struct blend_inputs *in, float result[4]) {
    float s[3], d[3], mixed[3], source_alpha = in->source[3], target_alpha = in->target[3],
                                both = source_alpha * target_alpha;
    for (int i = 0; i < 3; i++) {
        s[i] = source_alpha != 0 ? in->source[i] / source_alpha : 0;
        d[i] = target_alpha != 0 ? in->target[i] / target_alpha : 0;
        mixed[i] = mix_channel(equation, s[i], d[i]);
    }
    if (equation >= GL_HSL_HUE)
        mix_hsl(equation == GL_HSL_HUE || equation == GL_HSL_COLOR ? s : d,
                equation == GL_HSL_SATURATION || equation == GL_HSL_COLOR ? s : d,
                equation == GL_HSL_LUMINOSITY ? s : d, mixed);
    for (int i = 0; i < 3; i++)
        result[i] = mixed[i] * both + s[i] * (source_alpha - both) + d[i] * (target_alpha - both);
    result[3] = source_alpha + target_alpha - both;
}

void equations_blend(const struct blending *blending, const struct blend_inputs *inputs,
                     float result[4]) {
    if (blending->equation >= GL_MULTIPLY) {
        blend_advanced(blending->equation, inputs, result);
        return;
    }
    for (int i = 0; i < 4; i++) {
        GLenum equation = i < 3 ? blending->equation : blending->alpha_equation;
        float source = inputs->source[i], target = inputs->target[i],
              s = source * factor(i < 3 ? blending->source : blending->alpha_source, inputs, i),
              d = target * factor(i < 3 ? blending->target : blending->alpha_target, inputs, i);
        result[i] = equation == GL_MIN             ? fminf(source, target)
                    : equation == GL_MAX           ? fmaxf(source, target)
                    : equation == GL_FUNC_ADD      ? s + d
                    : equation == GL_FUNC_SUBTRACT ? s - d
                                                   : d - s;
    }
}
