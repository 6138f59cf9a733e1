#include "interposer/capture/trigger_options.h"
#include "core/api/gl.h"
#include "core/base/message.h"
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define BLANKS " \t\r\n"
#define DIGITS "0123456789"
#define MAX_SECONDS (30 * 24 * 3600)
#define DEFAULT_LIMIT "256M"
#define DEFAULT_SPILL "4G"

bool trigger_options_number(const char *option, const char *text, uint32_t most, uint32_t *number) {
    char *end;
    long long value = strtoll(text, &end, 10);
    *number = (uint32_t)value;
    if (value >= 1 && value <= most && !end[strspn(end, BLANKS)])
        return true;
    message("%s takes a whole number from 1 to %u, not '%s'.", option, most, text);
    return false;
}

struct unit {
    const char *name;
    double size;
};

/* 0 if the text is none of the units, whose table ends with an empty row. */
static double size_of_unit(const char *text, const struct unit *units) {
    text += strspn(text, BLANKS);
    size_t length = strcspn(text, BLANKS);
    for (; units->name && !text[length + strspn(text + length, BLANKS)]; units++) {
        if (strlen(units->name) == length && strncasecmp(text, units->name, length) == 0)
            return units->size;
    }
    return 0;
}

struct quantity {
    const char *option, *wants;
    const struct unit *units;
    double plain_unit, least, most;
};

static bool read_quantity(const struct quantity *quantity, const char *text, double *value) {
    char number[64];
    const char *start = text + strspn(text, BLANKS);
    size_t whole = strspn(start, DIGITS);
    bool has_point = start[whole] == '.' || start[whole] == ',';
    size_t decimals = has_point ? strspn(start + whole + 1, DIGITS) : 0;
    const char *rest = start + whole + has_point + decimals;
    if (start[whole] == ',' && decimals == 3 && whole && *start != '0') {
        message("the comma in %s '%s' may mark thousands or decimals. Leave it out, or write "
                "a point.",
                quantity->option, text);
        return false;
    }
    snprintf(number, sizeof number, "%.*s.%.*s", (int)whole, start, (int)decimals,
             start + whole + has_point);
    double unit =
        rest[strspn(rest, BLANKS)] ? size_of_unit(rest, quantity->units) : quantity->plain_unit;
    *value = strtod(number, NULL) * unit;
    if (whole + decimals && unit > 0 && *value >= quantity->least && *value <= quantity->most)
        return true;
    message("%s takes %s, not '%s'.", quantity->option, quantity->wants, text);
    return false;
}

static const struct unit times[] = {{"s", 1},       {"sec", 1},   {"second", 1},
                                    {"seconds", 1}, {"ms", 1e-3}, {"m", 60},
                                    {"min", 60},    {"h", 3600},  {0}};

bool trigger_options_seconds(const char *text, double *seconds) {
    return read_quantity(&(struct quantity){"--after",
                                            "a time of up to 30 days in seconds, such as 2.5",
                                            times, 1, 0, MAX_SECONDS},
                         text, seconds);
}

bool trigger_options_slow(const char *text, int64_t *nanoseconds) {
    double seconds = 0;
    bool is_fine =
        read_quantity(&(struct quantity){"--on-slow", "a time in milliseconds, such as 33.4", times,
                                         1e-3, 1e-6, MAX_SECONDS},
                      text, &seconds);
    *nanoseconds = is_fine ? (int64_t)(seconds * 1e9) : 0;
    return is_fine;
}

static bool read_size(const char *option, const char *wants, double least, const char *text,
                      uint64_t *bytes) {
    static const struct unit sizes[] = {{"b", 1},
                                        {"k", 0x1p10},
                                        {"kib", 0x1p10},
                                        {"kb", 1e3},
                                        {"m", 0x1p20},
                                        {"mib", 0x1p20},
                                        {"mb", 1e6},
                                        {"g", 0x1p30},
                                        {"gib", 0x1p30},
                                        {"gb", 1e9},
                                        {0}};
    double size = 0;
    bool is_fine =
        read_quantity(&(struct quantity){option, wants, sizes, 1, least, 0x1p36}, text, &size);
    *bytes = is_fine ? (uint64_t)size : 0;
    return is_fine;
}

bool trigger_options_limit(struct options *options) {
    return read_size("--limit", "a size from 4K to 64G, such as 256M", 0x1p12, options->limit_text,
                     &options->settings.limit);
}

bool trigger_options_spill(struct options *options) {
    return read_size("--spill", "a size from 0 to 64G, such as 4G", 0, options->spill_text,
                     &options->spill);
}

bool trigger_options_check(struct options *options) {
    struct capture_settings *settings = &options->settings;
    const char *option = settings->last_frames ? "--last"
                         : settings->repeats   ? "--wait"
                         : options->has_timer  ? "--after"
                         : settings->on_error  ? "--on-error"
                                               : NULL;
    const char *needs_last = options->limit_text          ? "--limit"
                             : options->spill_text        ? "--spill"
                             : settings->slow_nanoseconds ? "--on-slow"
                                                          : NULL;
    if (!settings->last_frames && needs_last) {
        message("%s needs --last, as in --last 30. If it is the program's own option, put -- "
                "before it.",
                needs_last);
    } else if (!option && settings->frames_per_trigger) {
        message("--count needs --wait, --after or --on-error. If it is the program's own option, "
                "put -- before it.");
    } else if (option && settings->frames.count) {
        message("--frames and %s both choose the frames; use one of them.", option);
    } else if (option && settings->frame_end == FRAME_END_EXIT) {
        message("with --frame-end exit the whole run is one frame, so none can follow %s.", option);
    } else {
        settings->frames_after = settings->last_frames ? settings->frames_per_trigger : 0;
        options->limit_text = options->limit_text ? options->limit_text : DEFAULT_LIMIT;
        options->spill_text = options->spill_text ? options->spill_text : DEFAULT_SPILL;
        if (option && !settings->frames_per_trigger)
            settings->frames_per_trigger = 1;
        return trigger_options_limit(options) && trigger_options_spill(options);
    }
    return false;
}
