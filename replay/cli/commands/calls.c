/* jgfx calls. */
#include "core/base/message.h"
#include "replay/cli/command.h"
#include <string.h>

#define BYTES_IN_LINE 32

struct listing {
    json_int_t frame, thread, context;
    size_t count;
    bool shows_times;
    double start_us; /* of the first timed call */
    json_t *threads;
    json_t *doubts; /* from a module's path to why its frames may lack names */
};

static void print_time(const json_t *time, double start, double unit, int decimals) {
    if (json_is_number(time))
        printf("%10.*f ", decimals, (json_number_value(time) - start) / unit);
    else
        printf("%10s ", "");
}

static void print_times(const json_t *call, struct listing *listing) {
    if (listing->start_us == 0)
        listing->start_us = json_number_value(json_object_get(call, "time_us"));
    print_time(json_object_get(call, "time_us"), listing->start_us, 1e3, 3);
    print_time(json_object_get(call, "cpu_us"), 0, 1, 1);
    print_time(json_object_get(call, "jgfx_us"), 0, 1, 1);
    print_time(json_object_get(call, "device_us"), 0, 1, 1);
}

static void print_thread(const json_t *call, const struct listing *listing) {
    show(call, "thread {thread}, context {context}");
    for (size_t i = 0; i < json_array_size(listing->threads); i++) {
        const json_t *thread = json_array_get(listing->threads, i);
        if (field_integer(thread, "thread") == field_integer(call, "thread"))
            show(thread, " (\"{name}\", id {tid})");
    }
    putchar('\n');
}

static void print_stack(const json_t *call) {
    const json_t *frame;
    FOR_EACH (frame, call, "stack") {
        printf("%20s", "");
        show(frame, field_text(frame, "function") ? "{function} at " : "at ");
        if (field_text(frame, "file")) {
            show(frame,
                 field_is_true(frame, "inlined") ? "{file}:{line} (inlined)\n" : "{file}:{line}\n");
        } else {
            show(frame, field_text(frame, "module") ? "{module}+" : "");
            printf("0x%llx\n", (unsigned long long)field_integer(frame, "offset"));
        }
    }
}

static void print_data(const json_t *call) {
    const json_t *piece;
    FOR_EACH (piece, call, "data") {
        const char *hex = field_or_empty(piece, "hex");
        size_t count = strlen(hex) / 2;
        if (!count)
            continue;
        printf("%20s", "");
        show(piece, "{name}, {bytes} bytes");
        if ((json_int_t)count < field_integer(piece, "bytes"))
            printf("; for all of them: jgfx data --call %lld --piece %zu",
                   (long long)field_integer(call, "call"), piece_index);
        for (size_t i = 0; i < count; i++)
            printf("%s%*s%.2s", i % BYTES_IN_LINE ? "" : "\n", i % BYTES_IN_LINE ? i % 4 == 0 : 22,
                   "", hex + 2 * i);
        putchar('\n');
    }
}

static void gather_doubts(const json_t *call, json_t *doubts) {
    const json_t *frame;
    FOR_EACH (frame, call, "stack") {
        if (field_text(frame, "module") && strcmp(field_text(frame, "symbols"), "found") != 0)
            json_object_set(doubts, field_text(frame, "module"), json_object_get(frame, "symbols"));
    }
}

static void show_doubts(json_t *doubts) {
    const char *module;
    const json_t *why;
    json_object_foreach(doubts, module, why) {
        if (strcmp(json_string_value(why), "unsupported") == 0) {
            message("this jgfx was built without JGFX_SYMBOLS, so stacks show addresses only.");
            return;
        }
        if (strcmp(json_string_value(why), "unverified") == 0)
            message("%s has no build id, so its names and lines are right only if the copy here is "
                    "the one that ran.",
                    module);
        else
            message("%s: %s. Put the device's file in a folder, and name that with --symbols.",
                    module,
                    strcmp(json_string_value(why), "missing") == 0
                        ? "no copy was found"
                        : "the copy here is from another build, so it was not used");
    }
}

static void print_call(const json_t *call, struct listing *listing) {
    if (!listing->count && listing->shows_times)
        printf("%7s %10s %10s %10s %10s\n", "call", "start ms", "cpu us", "jgfx us", "device us");
    if (!listing->count || field_integer(call, "frame") != listing->frame)
        show(call, "frame {frame}\n");
    if (!field_is_true(call, "restores") && (listing->count || listing->shows_times) &&
        (field_integer(call, "thread") != listing->thread ||
         field_integer(call, "context") != listing->context))
        print_thread(call, listing);
    printf("%7lld ", (long long)field_integer(call, "call"));
    if (listing->shows_times)
        print_times(call, listing);
    if (json_is_integer(json_object_get(call, "draw")))
        printf("draw %-4lld ", (long long)field_integer(call, "draw"));
    else
        printf("%-9s ", field_is_true(call, "restores") ? "(jgfx)" : "");
    show(call, field_text(call, "error")         ? "{text}  <- {error}\n"
               : field_is_true(call, "returned") ? "{text}\n"
                                                 : "{text}  <- never returned\n");
    print_data(call);
    print_stack(call);
    listing->frame = field_integer(call, "frame");
    listing->thread = field_integer(call, "thread");
    listing->context = field_integer(call, "context");
}

static void print_page(json_t *page, const json_t *request, struct listing *listing) {
    const json_t *call;
    json_decref(listing->threads);
    listing->threads = json_incref(json_object_get(page, "threads"));
    FOR_EACH (call, page, "calls") {
        if (field_is_true(request, "draws") && !json_is_integer(json_object_get(call, "draw")))
            continue;
        if (field_is_true(request, "json")) {
            fputs(listing->count ? ",\n" : "\n", stdout);
            show_json(call, 0);
        } else {
            print_call(call, listing);
        }
        gather_doubts(call, listing->doubts);
        listing->count++;
    }
}

static void print_end(struct workspace *workspace, const json_t *request, struct listing *listing) {
    const struct capture *capture = workspace->capture;
    json_t *end = json_pack("{s:o}", "notices", query_notices(workspace));
    if (field_is_true(request, "json")) {
        fputs("\n], \"threads\": ", stdout);
        show_json(listing->threads, 0);
        fputs(", \"notices\": ", stdout);
        show_json(json_object_get(end, "notices"), 0);
        puts("}");
    } else {
        show_notices(end);
    }
    json_decref(end);
    show_doubts(listing->doubts);
    if ((field_is_true(request, "stacks") || field_text(request, "symbols")) &&
        !capture->measures.stacks.count)
        message("%s holds no stacks. Capture with --stacks.", capture->path);
    if (listing->shows_times && !capture->measures.times.size)
        message("%s holds no times. Capture again with this jgfx.", capture->path);
}

/* Prints a page at a time, in JSON too, so that a million calls need no more memory than a few. */
static enum exit_code run_calls(struct workspace *workspace, json_t *request) {
    struct listing listing = {.shows_times = field_is_true(request, "times"),
                              .doubts = json_object()};
    json_t *page = command_ask(workspace, "calls", request);
    fputs(page && field_is_true(request, "json") ? "{\"calls\": [" : "", stdout);
    for (; page; page = command_ask(workspace, "calls", request)) {
        print_page(page, request, &listing);
        if (!json_is_integer(json_object_get(page, "next")) || ferror(stdout))
            break;
        json_object_set(request, "first", json_object_get(page, "next"));
        json_decref(page);
    }
    enum exit_code code = page ? EXIT_FINE : EXIT_TROUBLE;
    if (page)
        print_end(workspace, request, &listing);
    json_decref(page);
    json_decref(listing.threads);
    json_decref(listing.doubts);
    return code;
}

const struct command calls_command = {
    "calls",
    "Lists the calls, with their arguments and errors.",
    "jgfx calls gl_app-100-102.jgfx --frame 100 --draws",
    (const struct option_row[]){
        ONLY_FRAME_OPTION,
        {"--draws", NULL, "draws", "only draws, clears, blits and dispatches"},
        {"--all", NULL, "all", "also the calls that restore earlier state"},
        {"--data", NULL, "data", "the first bytes of the data that each carries; see jgfx data"},
        {"--times", NULL, "times", "when each call began, and what the driver and jgfx took"},
        {"--stacks", NULL, "stacks", "the stacks of draws and errors; needs --stacks at capture"},
        {"--symbols", "FOLDER", "symbols",
         "where copies of the device's programs and libraries are"},
        SEARCH_OPTION,
        ON_OPTION,
        JSON_OPTION,
        {0}},
    run_calls,
};
