#include "replay/analysis/pixel/forecast.h"
#include "replay/analysis/pixel/equations.h"
#include <math.h>

/* A changed shader may be compiled to other instructions, and mediump has ten bits. */
#define SHADER_SLACK 1e-3f
/* A driver may round the colours and the factors to the image's own bits before it blends. */
#define BLEND_SLACK_STEPS 1.5f

/* Of a switch that a driver without the extension has no name for. */
static bool is_enabled(GLenum name, bool otherwise) {
    gl_take_error();
    bool is_on = gl.IsEnabled(name);
    return gl_take_error() ? otherwise : is_on;
}

void forecast_begin(struct forecast *forecast, const struct rules *rules, int buffer,
                    const struct values *before) {
    *forecast = (struct forecast){true, .values = *before};
    if (buffer < 0)
        return;
    GLenum point = (GLenum)gl_integer(GL_DRAW_BUFFER0 + (GLenum)buffer);
    for (GLenum i = 0; i < 4; i++)
        forecast->bits[i] = target_parameter(point, GL_FRAMEBUFFER_ATTACHMENT_RED_SIZE + i);
    forecast->component_type = target_parameter(point, GL_FRAMEBUFFER_ATTACHMENT_COMPONENT_TYPE);
    forecast->is_srgb =
        target_parameter(point, GL_FRAMEBUFFER_ATTACHMENT_COLOR_ENCODING) == GL_SRGB &&
        is_enabled(GL_FRAMEBUFFER_SRGB_EXT, true);
    forecast->sets_alpha_to_one =
        gl_integer(GL_SAMPLES) > 1 && is_enabled(GL_SAMPLE_ALPHA_TO_ONE_EXT, false);
    forecast->clamps =
        rules->profile == PROFILE_COMPATIBILITY && gl_integer(GL_CLAMP_FRAGMENT_COLOR) == GL_TRUE;
    if (forecast->component_type != GL_FLOAT && !forecast->is_srgb)
        forecast->logic_op = rules->logic_op;
    forecast->blends = rules->blends >> buffer & 1;
    forecast->blending = rules_blending(buffer);
    memcpy(forecast->mask, rules->color_masks[buffer], sizeof forecast->mask);
    gl.GetFloatv(GL_BLEND_COLOR, forecast->constant);
}

static float in_range(const struct forecast *forecast, int channel, float value) {
    if (forecast->component_type == GL_FLOAT)
        return forecast->bits[channel] < 16 && value < 0 ? 0 : value;
    return fminf(fmaxf(value, forecast->component_type == GL_SIGNED_NORMALIZED ? -1 : 0), 1);
}

static float decode(const struct forecast *forecast, int channel, float value) {
    return !forecast->is_srgb || channel == 3 ? value
           : value <= 0.04045f                ? value / 12.92f
                                              : powf((value + 0.055f) / 1.055f, 2.4f);
}

static float encode(const struct forecast *forecast, int channel, float value) {
    return !forecast->is_srgb || channel == 3 ? value
           : value < 0.0031308f               ? value * 12.92f
                                              : 1.055f * powf(value, 1 / 2.4f) - 0.055f;
}

/* The distance between the values that a channel can hold near this one. */
static float step_at(const struct forecast *forecast, int channel, float value) {
    int bits = forecast->bits[channel];
    if (forecast->component_type != GL_FLOAT)
        return 1 / (ldexpf(1, bits - (forecast->component_type == GL_SIGNED_NORMALIZED)) - 1);
    if (bits < 32 && fabsf(value) > 64000)
        return INFINITY;
    return ldexpf(fmaxf(fabsf(value), 0x1p-4f), bits == 32 ? -23 : bits == 16 ? -10 : 5 - bits);
}

/* What would be stored over the colour so far, once that is moved by `shift` of its slack. */
static union texel store_over(const struct forecast *forecast, struct blend_inputs inputs,
                              const float shift[2]) {
    union texel result;
    for (int i = 0; i < 4; i++) {
        float moved = forecast->values.color.f[i] +
                      (shift[i == 3] != 0 ? shift[i == 3] * forecast->slack[i] : 0);
        inputs.target[i] = decode(forecast, i, in_range(forecast, i, moved));
    }
    memcpy(result.f, inputs.source, sizeof result.f);
    if (forecast->blends)
        equations_blend(&forecast->blending, &inputs, result.f);
    for (int i = 0; i < 4; i++)
        result.f[i] = encode(forecast, i, in_range(forecast, i, result.f[i]));
    return result;
}

static void write_floats(struct forecast *forecast, const union texel *output, int components,
                         const union texel *second) {
    static const float shifts[][2] = {{0, 0}, {-1, -1}, {-1, 1}, {1, -1}, {1, 1}};
    bool is_float = forecast->component_type == GL_FLOAT, is_sound = true;
    struct blend_inputs inputs;
    union texel results[COUNT_OF(shifts)];
    for (int i = 0; i < 4; i++) {
        float given = forecast->clamps ? fminf(fmaxf(output->f[i], 0), 1) : output->f[i];
        inputs.source[i] = is_float ? given : in_range(forecast, i, given);
        inputs.second[i] = is_float ? second->f[i] : in_range(forecast, i, second->f[i]);
        inputs.constant[i] =
            is_float ? forecast->constant[i] : in_range(forecast, i, forecast->constant[i]);
        is_sound &= !isnan(output->f[i]) && isfinite(inputs.source[i]) &&
                    isfinite(forecast->values.color.f[i] + forecast->slack[i]);
    }
    inputs.source[3] = forecast->sets_alpha_to_one ? 1 : inputs.source[3];
    for (size_t i = 0; i < COUNT_OF(shifts); i++)
        results[i] = store_over(forecast, inputs, shifts[i]);
    for (int i = 0; i < 4; i++) {
        if (!forecast->mask[i] || !forecast->bits[i])
            continue;
        float value = results[0].f[i], step = step_at(forecast, i, value), slack = 0,
              size = fmaxf(fabsf(inputs.source[i]), fabsf(value));
        for (size_t each = 1; each < COUNT_OF(shifts); each++)
            slack = fmaxf(slack, fabsf(results[each].f[i] - value));
        /* One step is for rounding or dithering. */
        slack += step + SHADER_SLACK * size + (forecast->is_srgb ? step : 0);
        /* A window with fewer bits is read as bytes. */
        slack += forecast->values.is_in_bytes && forecast->bits[i] < 8 ? 1 / 255.0f : 0;
        if (forecast->blends)
            slack += BLEND_SLACK_STEPS *
                     (is_float ? step_at(forecast, i, size + fabsf(forecast->values.color.f[i]))
                               : fminf(step, 1 / 255.0f));
        bool is_defined =
            i < components && (is_float || !isnan(output->f[i])) && (is_sound || !forecast->blends);
        forecast->slack[i] = !is_defined ? INFINITY : isfinite(value) ? slack : 0;
        forecast->values.color.f[i] = is_float ? value : rintf(value / step) * step;
    }
}

/* The operations' low bits say what comes of a source and a target bit: 11, 10, 01 and 00. */
static uint32_t combine(GLenum operation, uint32_t source, uint32_t target) {
    return (operation & 1 ? source & target : 0) | (operation & 2 ? source & ~target : 0) |
           (operation & 4 ? ~source & target : 0) | (operation & 8 ? ~source & ~target : 0);
}

/* One step more or less changes any number of bits, so only a value near a step is foreseen. */
static void write_combined(struct forecast *forecast, const union texel *output, int components) {
    union texel *color = &forecast->values.color;
    bool is_normalized = forecast->component_type == GL_UNSIGNED_NORMALIZED;
    for (int i = 0; i < 4; i++) {
        if (!forecast->mask[i] || !forecast->bits[i])
            continue;
        uint32_t most = UINT32_MAX >> (32 - forecast->bits[i]);
        float steps = is_normalized ? in_range(forecast, i, output->f[i]) * (float)most : 0;
        bool is_sure = i < components && forecast->slack[i] < 0.5f / (float)most &&
                       (is_normalized ? fabsf(steps - rintf(steps)) < 0.4f
                                      : forecast->component_type == GL_UNSIGNED_INT);
        if (is_normalized)
            color->f[i] = (float)(combine(forecast->logic_op, (uint32_t)lrintf(steps),
                                          (uint32_t)lrintf(color->f[i] * (float)most)) &
                                  most) /
                          (float)most;
        else
            color->u[i] = combine(forecast->logic_op, output->u[i], color->u[i]) & most;
        forecast->slack[i] = !is_sure ? INFINITY : is_normalized ? 0.4f / (float)most : 0;
    }
}

void forecast_write(struct forecast *forecast, const union texel *output, int components,
                    const union texel *second) {
    enum texel_class class = forecast->values.color_class;
    if (forecast->logic_op) {
        write_combined(forecast, output, components);
        return;
    }
    if (class == TEXEL_FLOAT)
        write_floats(forecast, output, components, second);
    for (int i = 0; i < 4 && class != TEXEL_FLOAT; i++) {
        if (!forecast->mask[i] || !forecast->bits[i])
            continue;
        int64_t range = (int64_t)1 << forecast->bits[i],
                value = class == TEXEL_INT ? output->i[i] + range / 2 : output->u[i];
        forecast->values.color.u[i] = output->u[i];
        forecast->slack[i] = i < components && value >= 0 && value < range ? 0 : INFINITY;
    }
}

union texel forecast_fetch(const struct forecast *forecast) {
    union texel color = forecast->values.color;
    for (int i = 0; i < 4 && forecast->values.color_class == TEXEL_FLOAT; i++)
        color.f[i] = decode(forecast, i, color.f[i]);
    return color;
}

static double number_in(const struct values *values, int channel) {
    return values->color_class == TEXEL_FLOAT ? (double)values->color.f[channel]
           : values->color_class == TEXEL_INT ? (double)values->color.i[channel]
                                              : (double)values->color.u[channel];
}

void forecast_compare(const struct forecast *forecast, const struct values *after,
                      enum check_verdict verdict, struct self_check *check) {
    static const char *const names[] = {"red", "green", "blue", "alpha", "depth", "stencil"};
    const struct values *values = &forecast->values;
    for (int i = 0; i < 6; i++) {
        enum plane plane = i < 4 ? PLANE_COLOR : i == 4 ? PLANE_DEPTH : PLANE_STENCIL;
        double expected = i < 4    ? number_in(values, i)
                          : i == 4 ? (double)values->depth
                                   : values->stencil,
               real = i < 4    ? number_in(after, i)
                      : i == 4 ? (double)after->depth
                               : after->stencil,
               slack = i < 4    ? forecast->slack[i]
                       : i == 4 ? forecast->depth_slack
                                : 0;
        if (values->has[plane] && after->has[plane] && !isinf(slack) && expected != real &&
            !(fabs(expected - real) <= slack) && !(isnan(expected) && isnan(real)))
            self_check_add(check, verdict,
                           "the fragments, taken in order, give %s %.6g, but the draw left %.6g%s",
                           names[i], expected, real,
                           verdict == CHECK_FAILED
                               ? ""
                               : "; that is resolved from samples which cannot be read one by one");
    }
}
