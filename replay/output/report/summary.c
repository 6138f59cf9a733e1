/* The summary to paste into a tracker. */
#include "core/remote/quote.h"
#include "replay/file/archive.h"
#include "replay/output/report/markdown.h"
#include "replay/output/report/report.h"
#include <string.h>

#define MAX_ITEMS 15
#define MAX_SLOWEST 5
#define OUTPUT_LINES 20
#define OUTPUT_BYTES 4000

static void put_place(FILE *out, const json_t *place) {
    bool is_draw = json_is_integer(json_object_get(place, "draw")) &&
                   !json_is_false(json_object_get(place, "is_draw"));
    markdown_put(out, place, is_draw ? "frame {frame}, draw {draw}" : "frame {frame}, call {call}");
}

static void put_rest(FILE *out, const json_t *object, const char *list) {
    size_t count = json_array_size(json_object_get(object, list));
    if (count > MAX_ITEMS)
        fprintf(out, "- %zu more are in " ARCHIVE_PAGE ".\n", count - MAX_ITEMS);
}

static void put_command(FILE *out, const json_t *info) {
    struct bytes line = {0};
    const json_t *word;
    FOR_EACH (word, info, "command")
        quote_append(&line, "", json_string_value(word));
    json_t *row = json_pack("{s:s?}", "command", (const char *)line.data);
    if (line.data)
        markdown_put(out, row, "| Command | {|command} |\n");
    json_decref(row);
    bytes_finish(&line);
}

static void put_replay(FILE *out, const json_t *facts) {
    const json_t *frame, *check = json_object_get(facts, "check");
    size_t compared = 0, failed = 0;
    if (!json_object_get(facts, "steps"))
        return;
    FOR_EACH (frame, check, "frames") {
        compared += !field_is_true(frame, "passes") || json_object_get(frame, "pixels");
        failed += !field_is_true(frame, "passes");
    }
    markdown_put(out, json_object_get(facts, "steps"), "| Replayed on | {|renderer}: ");
    if (failed)
        fprintf(out, "differs from the device in %zu of %zu frames compared |\n", failed, compared);
    else if (compared)
        fprintf(out, "matches the device in %zu of %zu frames compared |\n", compared, compared);
    else
        fputs("not compared with the device |\n", out);
}

static void put_trigger(FILE *out, const json_t *trigger) {
    static const char *const texts[][2] = {
        {"user", "| Trigger | The user |\n"},
        {"timer", "| Trigger | The timer |\n"},
        {"gl_error", "| Trigger | {|error}, seen in frame {frame} |\n"},
        {"slow", "| Trigger | Frame {frame} was slow |\n"},
        {"program", "| Trigger | The program |\n"}};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        if (field_is(trigger, "kind", texts[i][0]))
            markdown_put(out, trigger, texts[i][1]);
    }
}

static void put_slow_frames(FILE *out, const json_t *times) {
    const json_t *frame;
    FOR_EACH (frame, times, "slow")
        markdown_put(out, frame,
                     frame_index ? "- {sentence}\n" : "\n### Slow frames\n\n- {sentence}\n");
}

/* A list of the slowest draws would then accuse some that are not to blame. */
static bool is_slow_for_other_reasons(const json_t *info) {
    const json_t *frame, *trigger = json_object_get(info, "trigger");
    FOR_EACH (frame, json_object_get(info, "frame_times"), "slow") {
        if (field_is(frame, "cause", "gpu") || field_is(frame, "cause", "swap"))
            return false;
    }
    return field_is(trigger, "kind", "slow") &&
           json_array_size(json_object_get(json_object_get(info, "frame_times"), "slow"));
}

static void put_run(FILE *out, const json_t *facts) {
    const json_t *info = json_object_get(facts, "info"), *board = json_object_get(info, "board"),
                 *device = json_object_get(info, "device"),
                 *frames = json_object_get(info, "frames"),
                 *fatal = json_object_get(info, "fatal_call"), *api;
    size_t count = json_array_size(frames);
    fputs("| | |\n|---|---|\n", out);
    markdown_put(out, board,
                 field_text(board, "model") ? "| Board | {|model} |\n" : "| Board | not known |\n");
    if (field_text(board, "l4t"))
        markdown_put(out, board, "| L4T | {|l4t} |\n");
    if (field_text(device, "GL_RENDERER"))
        markdown_put(out, device, "| GPU | {|GL_RENDERER} |\n| Driver | {|GL_VERSION} |\n");
    FOR_EACH (api, info, "apis")
        markdown_put(out, api, "| API | {text} |\n");
    put_command(out, info);
    if (field_text(info, "time"))
        markdown_put(out, info, "| Captured | {time} |\n");
    markdown_put(out, json_array_get(frames, 0), "| Frames | {frame}");
    if (count > 1)
        markdown_put(out, json_array_get(frames, count - 1), " to {frame}");
    fprintf(out, " (frames: %zu, draws: %zu) |\n", count,
            json_array_size(json_object_get(facts, "draws")));
    put_trigger(out, json_object_get(info, "trigger"));
    markdown_put(out, info,
                 field_text(info, "ending") ? "| Ending | The program {ending}"
                 : field_is_true(info, "complete")
                     ? "| Ending | The program ran to the end of these frames"
                     : "| Ending | Not known: the file is cut short");
    markdown_put(out, fatal, json_is_object(fatal) ? ", inside {|text} |\n" : " |\n");
    put_replay(out, facts);
}

static void put_marks(FILE *out, const json_t *facts) {
    const json_t *selected = json_object_get(facts, "selected"), *call,
                 *pixel = json_object_get(json_object_get(facts, "marks"), "pixel");
    if (json_is_object(selected) || json_is_object(pixel) ||
        json_array_size(json_object_get(facts, "bookmarks")))
        fputs("\n### Where to look\n\n", out);
    if (json_is_object(selected)) {
        fputs("- Selected: ", out);
        put_place(out, selected);
        markdown_put(out, selected, ": {`text}\n");
    }
    if (json_is_object(pixel))
        markdown_put(out, pixel, "- Pixel: {x}, {y} from the top left\n");
    FOR_EACH (call, facts, "bookmarks") {
        if (call_index == MAX_ITEMS)
            break;
        fputs("- Bookmark: ", out);
        put_place(out, call);
        markdown_put(out, call, ": {`text}\n");
    }
    put_rest(out, facts, "bookmarks");
}

static void put_problems(FILE *out, const json_t *facts) {
    const json_t *problem;
    FOR_EACH (problem, facts, "problems") {
        const json_t *at = json_object_get(problem, "at");
        fputs(problem_index ? "" : "\n### Trouble in replay\n\n", out);
        markdown_put(out, problem, "- In replay, {cause}");
        if (json_is_object(at)) {
            fputs(" in ", out);
            put_place(out, at);
            markdown_put(out, at, ", {`text}");
        }
        markdown_put(out, problem, ". {consequence}\n");
    }
}

static void put_findings(FILE *out, const json_t *answer) {
    const json_t *finding;
    fputs("\n### Findings\n\n", out);
    if (!json_array_size(json_object_get(answer, "findings")))
        fputs(answer ? "None.\n" : "Not looked for: they need a whole replay.\n", out);
    FOR_EACH (finding, answer, "findings") {
        if (finding_index == MAX_ITEMS)
            break;
        markdown_put(out, finding, "- **{severity}**, ");
        put_place(out, finding);
        markdown_put(out, finding,
                     field_integer(finding, "count") > 1 ? " ({count} times): {message} {`code}\n"
                                                         : ": {message} {`code}\n");
    }
    put_rest(out, answer, "findings");
}

static void put_notices(FILE *out, const json_t *facts) {
    const json_t *notice;
    fputs("\n### Notices\n\n", out);
    if (!json_array_size(json_object_get(facts, "notices")))
        fputs("None.\n", out);
    FOR_EACH (notice, facts, "notices") {
        if (notice_index < MAX_ITEMS)
            markdown_put(out, notice, "- At {origin}: {message}. {`code}\n");
    }
    put_rest(out, facts, "notices");
}

static void put_redaction(FILE *out, const json_t *redaction) {
    const json_t *item;
    if (redaction)
        fputs("\n### Redacted\n\nPatterns stand in for some images, so the pictures are not those "
              "that the device showed. Removed:\n\n",
              out);
    FOR_EACH (item, redaction, "removed")
        markdown_put(out, item, "- {text}\n");
    FOR_EACH (item, redaction, "remains")
        markdown_put(out, item, item_index ? "- {text}\n" : "\nWhat remains:\n\n- {text}\n");
}

static double time_of(const json_t *draw, const char *field) {
    return json_number_value(json_object_get(draw, field));
}

static void put_slowest(FILE *out, const json_t *facts, const char *field, const char *title) {
    const json_t *slowest[MAX_SLOWEST + 1] = {0}, *draw;
    FOR_EACH (draw, facts, "draws") {
        size_t rank = MAX_SLOWEST;
        for (; rank && time_of(draw, field) > time_of(slowest[rank - 1], field); rank--)
            slowest[rank] = slowest[rank - 1];
        slowest[rank] = draw;
    }
    for (size_t i = 0; i < MAX_SLOWEST && slowest[i]; i++) {
        if (!i)
            fprintf(out,
                    "\n### Slowest draws, %s\n\n| µs | Frame | Draw | Call |\n|--:|--:|--:|---|\n",
                    title);
        fprintf(out, "| %.1f ", time_of(slowest[i], field));
        markdown_put(out, slowest[i], "| {frame} | {draw} | {|text} |\n");
    }
}

static void put_output(FILE *out, const char *output) {
    if (!output || !*output)
        return;
    const char *end = output + strlen(output) - 1, *start = end;
    for (int lines = 0; start > output && end - start < OUTPUT_BYTES &&
                        (start[-1] != '\n' || ++lines < OUTPUT_LINES);)
        start--;
    while ((*start & 0xc0) == 0x80)
        start++;
    fputs("\n### The program's last output\n\n", out);
    markdown_put_block(out, start);
}

void summary_write(FILE *out, const json_t *facts) {
    const char *note = field_text(json_object_get(facts, "marks"), "note");
    const json_t *info = json_object_get(facts, "info");
    fputs("## Graphics bug report\n\n", out);
    if (note) {
        markdown_put_block(out, note);
        fputc('\n', out);
    }
    put_run(out, facts);
    put_slow_frames(out, json_object_get(info, "frame_times"));
    put_marks(out, facts);
    put_problems(out, facts);
    put_findings(out, json_object_get(facts, "findings"));
    put_notices(out, facts);
    if (!is_slow_for_other_reasons(info)) {
        put_slowest(out, facts, "device_us", "on the device");
        put_slowest(out, facts, "median_us", "each alone in replay");
    }
    put_redaction(out, json_object_get(facts, "redaction"));
    put_output(out, field_text(info, "output"));
    markdown_put(out, facts,
                 "\nMade by jgfx {jgfx}. To step through the draws, unpack the zip and open "
                 "`" ARCHIVE_PAGE "` in a browser, or open the zip with `jgfx-inspect`.\n");
}
