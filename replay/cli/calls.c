/* jgfx calls. */
#include "replay/cli/command.h"

struct listing {
    json_int_t frame, thread, context;
    size_t count;
};

static void print_call(const json_t *call, struct listing *listing) {
    if (!listing->count || field_integer(call, "frame") != listing->frame)
        show(call, "frame {frame}\n");
    if (listing->count && !field_is_true(call, "restores") &&
        (field_integer(call, "thread") != listing->thread ||
         field_integer(call, "context") != listing->context))
        show(call, "thread {thread}, context {context}\n");
    printf("%7lld ", (long long)field_integer(call, "call"));
    if (json_is_integer(json_object_get(call, "draw")))
        printf("draw %-4lld ", (long long)field_integer(call, "draw"));
    else
        printf("%-9s ", field_is_true(call, "restores") ? "(jgfx)" : "");
    show(call, field_text(call, "error")         ? "{text}  <- {error}\n"
               : field_is_true(call, "returned") ? "{text}\n"
                                                 : "{text}  <- never returned\n");
    listing->frame = field_integer(call, "frame");
    listing->thread = field_integer(call, "thread");
    listing->context = field_integer(call, "context");
}

/* Prints a page at a time, in JSON too, so that a million calls need no more memory than a few. */
static enum exit_code run_calls(struct workspace *workspace, json_t *request) {
    bool as_json = field_is_true(request, "json");
    struct listing listing = {0};
    for (bool has_more = true, is_first = true; has_more; is_first = false) {
        const json_t *call;
        json_t *page = command_ask(workspace, "calls", request);
        if (!page)
            return EXIT_TROUBLE;
        fputs(as_json && is_first ? "{\"calls\": [" : "", stdout);
        FOR_EACH(call, page, "calls") {
            if (field_is_true(request, "draws") && !json_is_integer(json_object_get(call, "draw")))
                continue;
            if (as_json) {
                fputs(listing.count ? ",\n" : "\n", stdout);
                show_json(call, 0);
            } else {
                print_call(call, &listing);
            }
            listing.count++;
        }
        has_more = json_is_integer(json_object_get(page, "next")) && !ferror(stdout);
        json_object_set(request, "first", json_object_get(page, "next"));
        json_decref(page);
    }
    json_t *end = json_pack("{s:o}", "notices", query_notices(workspace));
    if (as_json) {
        fputs("\n], \"notices\": ", stdout);
        show_json(json_object_get(end, "notices"), 0);
        puts("}");
    } else {
        show_notices(end);
    }
    json_decref(end);
    return EXIT_FINE;
}

const struct command calls_command = {
    "calls",
    "Lists the calls, with their arguments and errors.",
    "jgfx calls gl_app-100-102.jgfx --frame 100 --draws",
    (const struct option_row[]){
        ONLY_FRAME_OPTION,
        {"--draws", NULL, "draws", "only draws, clears, blits and dispatches"},
        {"--all", NULL, "all", "also the calls that restore earlier state"},
        JSON_OPTION,
        {0}},
    run_calls,
};
