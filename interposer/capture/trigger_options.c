#include "interposer/capture/trigger_options.h"
#include "core/gl.h"
#include "core/message.h"
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define BLANKS " \t\r\n"
#define DIGITS "0123456789"
#define MAX_SECONDS (30 * 24 * 3600)

bool trigger_options_number(const char *option, const char *text, uint32_t most, uint32_t *number) {
    char *end;
    long long value = strtoll(text, &end, 10);
    *number = (uint32_t)value;
    if (value >= 1 && value <= most && !end[strspn(end, BLANKS)])
        return true;
    message("%s takes a whole number from 1 to %u, not '%s'.", option, most, text);
    return false;
}

/* 0 if the text is no unit. */
static double seconds_in_unit(const char *text) {
    static const struct {
        const char *name;
        double seconds;
    } units[] = {{"", 1},      {"s", 1},  {"sec", 1},  {"second", 1}, {"seconds", 1},
                 {"ms", 1e-3}, {"m", 60}, {"min", 60}, {"h", 3600}};
    text += strspn(text, BLANKS);
    size_t length = strcspn(text, BLANKS);
    for (size_t i = 0; i < COUNT_OF(units) && !text[length + strspn(text + length, BLANKS)]; i++) {
        if (strlen(units[i].name) == length && strncasecmp(text, units[i].name, length) == 0)
            return units[i].seconds;
    }
    return 0;
}

bool trigger_options_seconds(const char *text, double *seconds) {
    char number[64];
    const char *start = text + strspn(text, BLANKS);
    size_t whole = strspn(start, DIGITS);
    bool has_point = start[whole] == '.' || start[whole] == ',';
    size_t decimals = has_point ? strspn(start + whole + 1, DIGITS) : 0;
    size_t length = whole + has_point + decimals;
    if (start[whole] == ',' && decimals == 3 && whole && *start != '0') {
        message("the comma in --after '%s' may mark thousands or decimals. Leave it out, or write "
                "a point.",
                text);
        return false;
    }
    snprintf(number, sizeof number, "%.*s.%.*s", (int)whole, start, (int)decimals,
             start + whole + has_point);
    double unit = seconds_in_unit(start + length);
    *seconds = strtod(number, NULL) * unit;
    if (whole + decimals && unit > 0 && *seconds <= MAX_SECONDS)
        return true;
    message("--after takes a time of up to 30 days in seconds, such as 2.5, not '%s'.", text);
    return false;
}

bool trigger_options_check(struct options *options) {
    struct capture_settings *settings = &options->settings;
    const char *option = settings->repeats    ? "--wait"
                         : options->has_timer ? "--after"
                         : settings->on_error ? "--on-error"
                                              : NULL;
    if (!option && settings->frames_per_trigger) {
        message("--count needs --wait, --after or --on-error. If it is the program's own option, "
                "put -- before it.");
    } else if (option && settings->frames.count) {
        message("--frames and %s both choose the frames; use one of them.", option);
    } else if (option && settings->frame_end == FRAME_END_EXIT) {
        message("with --frame-end exit the whole run is one frame, so none can follow %s.", option);
    } else {
        if (option && !settings->frames_per_trigger)
            settings->frames_per_trigger = 1;
        return true;
    }
    return false;
}
