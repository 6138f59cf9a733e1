#include "replay/cli/show.h"
#include "core/base/message.h"
#include "replay/query/describe.h"
#include <stdlib.h>
#include <string.h>

void show_json(const json_t *value, size_t flags) {
    /* ASCII only, so that no control character in a user's text reaches a terminal. */
    json_dumpf(value, stdout,
               flags | JSON_ENSURE_ASCII | JSON_ENCODE_ANY | JSON_REAL_PRECISION(15));
}

void show_value(const json_t *value) {
    struct bytes text = {0};
    describe_append(&text, value);
    message_put_text(stdout, (const char *)text.data, text.size, false);
    bytes_finish(&text);
}

void show_field(const json_t *object, const char *field) {
    show_value(json_object_get(object, field));
}

void show(const json_t *object, const char *format) {
    while (*format) {
        size_t plain = strcspn(format, "{");
        fwrite(format, 1, plain, stdout);
        if (!*(format += plain))
            return;
        char field[64];
        size_t length = strcspn(++format, "}");
        snprintf(field, sizeof field, "%.*s", (int)length, format);
        show_field(object, field);
        format += length + 1;
    }
}

void show_named(const char *kind, const json_t *object) {
    fputs(kind, stdout);
    show(object, field_text(object, "label") ? " {name} \"{label}\"" : " {name}");
}

/* " It affects frame 5, draws 1-3, 7; frame 6, draw 2; and 40 more.", or "". */
static void list_draws(const json_t *notice, FILE *out) {
    enum {
        MAX_RUNS = 6
    };
    const json_t *draws = json_object_get(notice, "draws");
    size_t count = json_array_size(draws), at = 0;
    long long previous_frame = -1;
    if (!count)
        return;
    for (int run = 0; run < MAX_RUNS && at < count; run++) {
        long long frame = field_integer(json_array_get(draws, at), "frame"),
                  first = field_integer(json_array_get(draws, at), "draw"), last = first;
        const json_t *next;
        while ((next = json_array_get(draws, ++at)) && field_integer(next, "frame") == frame &&
               field_integer(next, "draw") == last + 1)
            last++;
        bool is_alone = last == first && (!next || field_integer(next, "frame") != frame);
        if (frame == previous_frame)
            fputs(", ", out);
        else
            fprintf(out, "%s frame %lld, draw%s ", run ? ";" : " It affects", frame,
                    is_alone ? "" : "s");
        fprintf(out, "%lld", first);
        if (last > first)
            fprintf(out, "-%lld", last);
        previous_frame = frame;
    }
    if (field_integer(notice, "draw_count") > (int64_t)at)
        fprintf(out, "; and %lld more",
                (long long)field_integer(notice, "draw_count") - (long long)at);
    fputc('.', out);
}

void show_notices(const json_t *answer) {
    const json_t *notice;

    fflush(stdout);
    FOR_EACH (notice, answer, "notices") {
        char *draws;
        size_t size;
        FILE *out = open_memstream(&draws, &size);
        if (!out)
            return;
        list_draws(notice, out);
        fclose(out);
        if (json_is_integer(json_object_get(notice, "frame")))
            message("frame %lld: %s.%s", (long long)field_integer(notice, "frame"),
                    field_text(notice, "message"), draws);
        else
            message("%s.%s", field_text(notice, "message"), draws);
        free(draws);
    }
}

void show_located(const json_t *call) {
    show(call, field_is_true(call, "is_draw") ? "frame {frame}, draw {draw}, call {call}: {text}"
                                              : "frame {frame}, call {call}: {text}");
    show(call, field_text(call, "role") ? "  ({role})" : "");
    show(call, field_text(call, "error")         ? "  <- {error}\n"
               : field_is_true(call, "returned") ? "\n"
                                                 : "  <- never returned\n");
}
