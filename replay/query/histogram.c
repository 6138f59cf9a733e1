/* "histogram":true, on any query that gives pixels: how their values are spread, in their place. */
#include "core/protocol/pixels.h"
#include "replay/query/query.h"
#include <math.h>
#include <string.h>

#define BINS 128

struct channel {
    double lowest, highest, sum;
    json_int_t finite, nan, infinite, bins[BINS];
};

static json_t *describe_channel(char letter, const struct channel *channel) {
    json_t *bins = json_array();
    for (int bin = 0; bin < BINS; bin++)
        json_array_append_new(bins, json_integer(channel->bins[bin]));
    /* With no finite value these are not finite either, and come out as null. */
    return json_pack("{s:s#,s:o?,s:o?,s:o?,s:I,s:I,s:o}", "channel", &letter, 1, "lowest",
                     json_real(channel->lowest), "highest", json_real(channel->highest), "mean",
                     json_real(channel->sum / (double)channel->finite), "nan", channel->nan,
                     "infinite", channel->infinite, "bins", bins);
}

void query_add_histogram(json_t *answer, struct bytes *payload) {
    struct pixels pixels;
    if (!pixels_init(&pixels, answer, payload->data, payload->size))
        return;
    const char *letters = pixels.channels;
    bool is_bytes = pixels.encoding == ENCODING_RGBA8;
    size_t count = strlen(letters);
    struct channel channels[4];
    double from = is_bytes ? 0 : INFINITY, to = is_bytes ? 255 : -INFINITY;
    json_t *described = json_array();
    for (size_t nth = 0; nth < count; nth++) {
        struct channel *channel = &channels[nth];
        *channel = (struct channel){.lowest = INFINITY, .highest = -INFINITY};
        for (size_t pixel = 0; pixel < pixels_count(&pixels); pixel++) {
            double value = pixels_value(&pixels, pixel, letters[nth]);
            ++*(isnan(value)   ? &channel->nan
                : isinf(value) ? &channel->infinite
                               : &channel->finite);
            if (!isfinite(value))
                continue;
            channel->sum += value;
            channel->lowest = value < channel->lowest ? value : channel->lowest;
            channel->highest = value > channel->highest ? value : channel->highest;
        }
        from = fmin(from, channel->lowest);
        to = fmax(to, channel->highest);
    }
    if (!(from < to)) {
        from = fmin(0, from);
        to = fmax(1, to);
    }
    for (size_t nth = 0; nth < count; nth++) {
        for (size_t pixel = 0; pixel < pixels_count(&pixels); pixel++) {
            double share = (pixels_value(&pixels, pixel, letters[nth]) - from) / (to - from);
            if (isfinite(share))
                channels[nth].bins[share < 1 ? (int)(share * BINS) : BINS - 1]++;
        }
        json_array_append_new(described, describe_channel(letters[nth], &channels[nth]));
    }
    json_object_set_new(answer, "histogram",
                        json_pack("{s:f,s:f,s:o}", "from", from, "to", to, "channels", described));
    payload->size = 0;
}
