/* Puts a report together. */
#include "replay/player/activity.h"
#include "replay/query/describe.h"
#include "replay/file/archive.h"
#include "replay/output/report/extras.h"
#include "replay/output/report/pictures.h"
#include "replay/output/report/report.h"
#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define MARKS_VERSION 1

/* Takes the reference. */
static json_t *ask(struct workspace *workspace, const char *query, json_t *request) {
    json_t *own = workspace->request, *answer = query_run(workspace, query, request);
    workspace->request = own;
    json_decref(request);
    return answer;
}

/* With only the `fields` that it has. Takes the reference. */
static json_t *keep_fields(json_t *object, const char *const *fields) {
    json_t *kept = json_object();
    for (; *fields; fields++) {
        json_t *value = json_object_get(object, *fields);
        if (value && !json_is_null(value))
            json_object_set(kept, *fields, value);
    }
    json_decref(object);
    return kept;
}

static json_t *locate(struct workspace *workspace, const json_t *call) {
    static const char *const fields[] = {"frame", "draw", "call", "is_draw", "text", NULL};
    json_int_t number = json_is_integer(call) ? json_integer_value(call) : -1;
    return number >= 0 && number < NO_CALL && capture_frame_of(workspace->capture, (uint32_t)number)
               ? keep_fields(query_describe_located(workspace, (uint32_t)number), fields)
               : json_null();
}

/* Replay has then left it out. */
static bool has_problem(const json_t *facts, const json_t *call) {
    const json_t *problem;
    FOR_EACH (problem, facts, "problems") {
        if (json_equal(json_object_get(problem, "call"), call))
            return true;
    }
    return false;
}

static json_t *describe_draws(struct capture *capture, const json_t *facts) {
    const json_t *profile = json_object_get(facts, "profile");
    static const char *const fields[] = {"frame",  "draw",  "call",      "kind", "text",
                                         "groups", "error", "device_us", NULL};
    json_t *draws = json_array();
    for (size_t i = 0; i < ARRAY_COUNT(struct frame, capture->frames); i++) {
        const struct frame *frame = &ARRAY_OF(struct frame, capture->frames)[i];
        for (uint32_t number = 0; number < frame->draw_count; number++) {
            json_t *draw = keep_fields(describe_draw(capture, frame, number), fields),
                   *timed =
                       json_array_get(json_object_get(profile, "draws"), json_array_size(draws));
            if (json_equal(json_object_get(timed, "call"), json_object_get(draw, "call")) &&
                !has_problem(facts, json_object_get(draw, "call")))
                json_object_set(draw, "median_us", json_object_get(timed, "median_us"));
            json_array_append_new(draws, draw);
        }
    }
    return draws;
}

/* Those of the stepping replay, which counts each draw once. The others would repeat them. */
static void merge_notices(json_t *facts) {
    static const char *const answers[] = {"info", "steps", "check", "findings", "profile"};
    for (size_t i = 0; i < COUNT_OF(answers); i++) {
        json_t *answer = json_object_get(facts, answers[i]);
        if (answer && i < 2)
            json_object_set(facts, "notices", json_object_get(answer, "notices"));
        json_object_del(answer, "notices");
    }
}

static void describe_marked_calls(struct workspace *workspace, json_t *facts) {
    json_t *marks = json_object_get(facts, "marks"), *bookmarks = json_array(), *item;
    FOR_EACH (item, marks, "bookmarks")
        json_array_append_new(bookmarks, locate(workspace, item));
    FOR_EACH (item, facts, "problems")
        json_object_set_new(item, "at", locate(workspace, json_object_get(item, "call")));
    json_object_update_new(facts, json_pack("{s:o,s:o}", "bookmarks", bookmarks, "selected",
                                            locate(workspace, json_object_get(marks, "call"))));
}

/* These need no driver. */
static void add_device_pictures(struct workspace *workspace, json_t *info, struct bytes *records) {
    struct pictures pictures;
    json_t *frame;
    int64_t size = query_number(workspace, "picture_size", REPORT_PICTURE_SIZE);
    pictures_init(&pictures, records);
    FOR_EACH (frame, info, "frames") {
        json_t *answer = size ? ask(workspace, "picture",
                                    json_pack("{s:O,s:b}", "frame", json_object_get(frame, "frame"),
                                              "device", true))
                              : NULL;
        if (answer)
            json_object_set_new(
                frame, "view",
                pictures_add(&pictures, (struct picture_source){
                                            answer, &workspace->payload, 0,
                                            size < PLAYER_MAX_SIDE ? (int)size : PLAYER_MAX_SIDE,
                                            .wants_alpha = false}));
        json_decref(answer);
    }
    pictures_finish(&pictures);
    bytes_resize(&workspace->payload, 0);
}

static bool gather(struct workspace *workspace, json_t *facts, struct bytes *records) {
    json_t *info = ask(workspace, "info", json_object());
    if (!info)
        return false;
    /* Where the author keeps it is nobody's business. */
    json_object_set_new(info, "file", json_string(ARCHIVE_CAPTURE));
    json_object_del(info, "report");
    json_object_update_new(
        facts, json_pack("{s:s,s:o,s:[]}", "jgfx", JGFX_VERSION, "info", info, "problems"));
    json_object_set_new(facts, "close_ups", close_ups_choose(workspace->capture, facts));
    gather_replay(workspace->capture->path, workspace->request, facts, records);
    json_t *profile = json_object_get(facts, "profile");
    json_object_set_new(facts, "draws", describe_draws(workspace->capture, facts));
    json_object_del(profile, "draws");
    json_object_del(profile, "groups");
    merge_notices(facts);
    describe_marked_calls(workspace, facts);
    add_device_pictures(workspace, info, records);
    return !records->failed || query_fail(workspace, "out of memory.");
}

static bool write_texts(FILE *files[3], const json_t *facts, const struct bytes *records) {
    json_t *marks = json_pack("{s:i}", "jgfx_report", MARKS_VERSION);
    json_object_update(marks, json_object_get(facts, "marks"));
    bool is_fine = files[0] && files[1] && files[2] && page_write(files[0], facts, records) &&
                   json_dumpf(marks, files[2], JSON_INDENT(2) | JSON_ENSURE_ASCII) == 0;
    json_decref(marks);
    if (is_fine)
        summary_write(files[1], facts);
    for (int i = 0; is_fine && i < 3; i++)
        is_fine = fflush(files[i]) == 0 && !ferror(files[i]);
    return is_fine;
}

static bool write_zip(struct workspace *workspace, FILE *out, const json_t *facts,
                      const struct bytes *records) {
    FILE *files[3];
    for (int i = 0; i < 3; i++) {
        int fd = archive_scratch_file();
        files[i] = fd >= 0 ? fdopen(fd, "w+") : NULL;
    }
    bool is_fine = write_texts(files, facts, records);
    if (is_fine)
        is_fine =
            archive_write(out,
                          (struct archive_entry[]){{ARCHIVE_PAGE, fileno(files[0]), false},
                                                   {ARCHIVE_SUMMARY, fileno(files[1]), false},
                                                   {ARCHIVE_MARKS, fileno(files[2]), false},
                                                   {ARCHIVE_CAPTURE, workspace->capture->fd, true}},
                          4, &workspace->error);
    else
        query_fail(workspace, "cannot write the page: %s. Set TMPDIR to a folder with room for it.",
                   strerror(errno));
    for (int i = 0; i < 3; i++) {
        if (files[i])
            fclose(files[i]);
    }
    return is_fine;
}

static json_t *describe_advice(const struct capture *capture, off_t bytes) {
    double megabytes = (double)bytes / 1e6, own = (double)capture->file_size / 1e6;
    if (bytes <= REPORT_ATTACHMENT_LIMIT)
        return json_null();
    return json_sprintf(
        "the zip is over the 25 MB that many trackers take: %.1f MB for the capture and %.1f MB "
        "for the page. To shrink it, %sfewer frames with jgfx trim, or only what shows the problem "
        "with jgfx reduce.",
        own, megabytes - own,
        own * 1e6 < REPORT_ATTACHMENT_LIMIT
            ? "give jgfx report --picture-size 480 (or 0, for no pictures); or keep "
            : "keep ");
}

static json_t *make(struct workspace *workspace, FILE *out, json_t *facts) {
    struct bytes records = {0};
    bool was_written =
        gather(workspace, facts, &records) && write_zip(workspace, out, facts, &records);
    bytes_finish(&records);
    if (!was_written)
        return NULL;
    return json_pack(
        "{s:o,s:I,s:I,s:I,s:I,s:O,s:o,s:O?,s:O}", "output",
        describe_text(field_text(workspace->request, "output")), "bytes", (json_int_t)ftello(out),
        "capture_bytes", (json_int_t)workspace->capture->file_size, "draws",
        (json_int_t)json_array_size(json_object_get(facts, "draws")), "replayed_draws",
        field_integer(json_object_get(facts, "steps"), "steps"), "problems",
        json_object_get(facts, "problems"), "advice",
        describe_advice(workspace->capture, ftello(out)), "redaction",
        json_object_get(facts, "redaction"), "notices", json_object_get(facts, "notices"));
}

static json_t *make_redacted(struct workspace *workspace, FILE *out, json_t *facts) {
    struct redacted copy = {.fd = -1};
    json_t *list = redacted_open(&copy, workspace, json_object_get(facts, "marks")), *answer = NULL;
    if (list && json_object_set_new(facts, "redaction", list) == 0 &&
        !(answer = make(&copy.workspace, out, facts)))
        query_fail(workspace, "%s", copy.workspace.error.text);
    redacted_close(&copy);
    return answer;
}

json_t *report_make(struct workspace *workspace, FILE *out) {
    if (ftello(out) < 0)
        return query_fail(workspace, "a zip cannot be written to a pipe; name a file.");
    json_t *facts = json_pack("{s:o}", "marks", marks_requested(workspace));
    if (!facts)
        return NULL;
    activity.done = 0;
    json_t *answer = (query_has(workspace, "redact") ? make_redacted : make)(workspace, out, facts);
    json_decref(facts);
    return answer;
}
