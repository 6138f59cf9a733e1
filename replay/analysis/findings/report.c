/* Keeps findings, folds repeats into one, and describes them as JSON. */
#include "replay/analysis/findings/audit.h"
#include "replay/player/names.h"
#include "replay/query/describe.h"
#include "replay/glsl/repair.h"
#include <stdarg.h>
#include <string.h>

/* Different findings of one code. More than anyone reads; the rest are only counted. */
#define MAX_KINDS 100
#define MAX_MESSAGE 2048
#define MAX_QUOTED_LINE 200

static const struct {
    const char *code;
    enum severity severity;
} codes[] = {
#define FINDING(name, code, severity) {code, SEVERITY_##severity},
    FINDING_LIST(FINDING)
#undef FINDING
};

static const char *const severity_names[SEVERITY_COUNT] = {"error", "warning", "performance"};

void report_again(struct audit *audit, uint32_t number) {
    struct finding *finding = &ARRAY_OF(struct finding, audit->findings)[number - 1];
    if (finding->count && finding->count <= COUNT_OF(finding->calls) &&
        finding->calls[finding->count - 1] == audit->call)
        return;
    if (finding->count < COUNT_OF(finding->calls))
        finding->calls[finding->count] = audit->call;
    finding->count++;
    if (finding->latest_frame != audit->frame->number)
        finding->in_latest_frame = 0;
    finding->latest_frame = audit->frame->number;
    if (++finding->in_latest_frame > finding->most_in_a_frame)
        finding->most_in_a_frame = finding->in_latest_frame;
}

static uint32_t add_finding(struct audit *audit, struct report what, const char *message) {
    enum severity severity = codes[what.code].severity;
    struct finding finding = {
        .report = what,
        .severity = what.is_mild && severity < SEVERITY_PERFORMANCE ? severity + 1 : severity,
        .message = strdup(message)};
    if (what.is_only_waste)
        finding.severity = SEVERITY_PERFORMANCE;
    struct finding *kept = finding.message ? bytes_extend(&audit->findings, sizeof finding) : NULL;
    if (!kept) {
        free(finding.message);
        audit->is_out_of_memory = true;
        return 0;
    }
    if (what.kind) {
        finding.object = json_pack("{s:s}", "kind", object_kind_name(what.kind));
        json_object_update_new(finding.object,
                               describe_object(audit->player, what.kind, what.name));
    }
    *kept = finding;
    audit->kinds[what.code]++;
    return (uint32_t)ARRAY_COUNT(struct finding, audit->findings);
}

uint32_t report(struct audit *audit, struct report what, const char *format, ...) {
    if (!audit->is_wanted || capture_call(player_capture(audit->player), audit->call)->is_own)
        return 0;
    GLuint shown = what.kind ? names_in_capture(audit->player, what.kind, what.name) : 0;
    uint64_t key = KEY("finding", what.code, what.is_mild, what.variant,
                       what.kind ? audit_object(audit, what.kind, shown) : 0);
    uint32_t number = (uint32_t)map_get(&audit->finding_numbers, key);
    if (!number && audit->kinds[what.code] < MAX_KINDS) {
        char message[MAX_MESSAGE];
        va_list arguments;
        va_start(arguments, format);
        vsnprintf(message, sizeof message, format, arguments);
        va_end(arguments);
        repair_restore_name(message);
        number = add_finding(audit, what, message);
        audit->is_out_of_memory |= !map_put(&audit->finding_numbers, key, number);
    }
    if (number)
        report_again(audit, number);
    else
        audit->omitted++;
    return number;
}

void report_append(struct finding *finding, const char *format, ...) {
    char message[MAX_MESSAGE];
    size_t used = strlen(finding->message);
    va_list arguments;
    memcpy(message, finding->message, used);
    va_start(arguments, format);
    vsnprintf(message + used, sizeof message - used, format, arguments);
    va_end(arguments);
    char *longer = strdup(message);
    if (longer) {
        free(finding->message);
        finding->message = longer;
    }
}

static bool lacks_something(const struct notices *notices, uint32_t first, uint32_t last) {
    static const enum notice losses[] = {NOTICE_UNSUPPORTED_CALL, NOTICE_UNSUPPORTED_EARLIER,
                                         NOTICE_CONTENTS_LOST,    NOTICE_STATE_LOST,
                                         NOTICE_DATA_TOO_BIG,     NOTICE_UNKNOWN_CALL,
                                         NOTICE_BAD_CALL,         NOTICE_REPLAY_ERROR,
                                         NOTICE_LINK_FAILED,      NOTICE_NOT_RESTORED};
    for (size_t i = 0; i < ARRAY_COUNT(struct stored_notice, notices->list); i++) {
        const struct stored_notice *notice = &ARRAY_OF(struct stored_notice, notices->list)[i];
        for (size_t loss = 0; loss < COUNT_OF(losses); loss++) {
            if (notice->call >= first && notice->call <= last &&
                strcmp(notice->code, notice_code(losses[loss])) == 0)
                return true;
        }
    }
    return false;
}

/* What replay lacks can look just like the program's mistake. */
static void weigh_against_notices(struct player *player, struct finding *finding) {
    uint32_t call = finding->calls[0],
             start = capture_frame_of(player_capture(player), call)->range_start;
    if (finding->severity != SEVERITY_ERROR || capture_call(player_capture(player), call)->error ||
        !(lacks_something(&player_capture(player)->notices, start, call) ||
          lacks_something(player_notices(player), start, call)))
        return;
    finding->severity = SEVERITY_WARNING;
    report_append(finding, " Replay is not exact here (see the notices), which may be the cause.");
}

static json_t *describe_place(const struct capture *capture, uint32_t call) {
    const struct frame *frame = capture_frame_of(capture, call);
    const struct draw *draw = capture_draw_of(capture, call);
    return json_pack(
        "{s:I,s:o,s:I}", "frame", (json_int_t)frame->number, "draw",
        draw ? json_integer(draw - ARRAY_OF(struct draw, capture->draws) - frame->first_draw)
             : json_null(),
        "call", (json_int_t)call);
}

void report_withdraw(struct audit *audit, uint32_t number) {
    if (number)
        ARRAY_OF(struct finding, audit->findings)[number - 1].report.minimum = UINT32_MAX;
}

static json_t *describe_line(const struct bytes *text, uint32_t line) {
    const char *at = (const char *)text->data, *end = at + text->size, *stop;
    for (; line > 1 && at < end; at++)
        line -= *at == '\n';
    while (at < end && (*at == ' ' || *at == '\t'))
        at++;
    for (stop = at; stop < end && stop - at < MAX_QUOTED_LINE && *stop != '\n' && *stop != '\r';)
        stop++;
    return describe_bytes_as_text(at, (size_t)(stop - at));
}

void report_locate(struct audit *audit, uint32_t number, const struct shader_place *place,
                   json_t *invocation) {
    struct finding *finding =
        number ? &ARRAY_OF(struct finding, audit->findings)[number - 1] : NULL;
    if (!finding || finding->in_shader) {
        json_decref(invocation);
        return;
    }
    const struct stage_text *shader = &place->shaders->text.stages[place->index];
    json_t *step = describe_place(player_capture(audit->player), place->call);
    json_object_del(step, "call");
    json_object_set_new(step, "stage", json_string(stage_name(shader->stage)));
    json_object_update_new(step, invocation);
    finding->in_shader = json_pack("{s:s,s:I,s:o,s:o}", "stage", stage_name(shader->stage), "line",
                                   (json_int_t)place->line, "line_text",
                                   describe_line(&shader->text, place->line), "step", step);
}

static json_t *describe_call_text(struct capture *capture, uint32_t index) {
    json_t *call = describe_call(capture, index),
           *text = json_incref(json_object_get(call, "text"));
    json_decref(call);
    return text;
}

static json_t *describe_finding(struct capture *capture, const struct finding *finding) {
    uint32_t blame = finding->report.blame;
    bool is_earlier = blame && capture_call(capture, blame)->is_own,
         has_blame = blame && !is_earlier;
    json_t *further = json_array();
    json_t *answer =
        json_pack("{s:s,s:s,s:o}", "code", codes[finding->report.code].code, "severity",
                  severity_names[finding->severity], "message", describe_text(finding->message));
    for (uint32_t i = 1; i < finding->count && i < COUNT_OF(finding->calls); i++)
        json_array_append_new(further, describe_place(capture, finding->calls[i]));
    json_object_update_new(answer, describe_place(capture, finding->calls[0]));
    json_object_update_new(answer,
                           json_pack("{s:o,s:o,s:o,s:b,s:O?,s:I,s:o}", "call_text",
                                     describe_call_text(capture, finding->calls[0]), "blame",
                                     has_blame ? json_integer(blame) : json_null(), "blame_text",
                                     has_blame ? describe_call_text(capture, blame) : json_null(),
                                     "set_before_capture", is_earlier, "object", finding->object,
                                     "count", (json_int_t)finding->count, "further", further));
    json_object_update(answer, finding->in_shader);
    return answer;
}

static int compare_findings(const void *a, const void *b) {
    const struct finding *left = a, *right = b;
    if (left->severity != right->severity)
        return (int)left->severity - (int)right->severity;
    if (left->calls[0] != right->calls[0])
        return left->calls[0] < right->calls[0] ? -1 : 1;
    return left->report.code != right->report.code
               ? (int)left->report.code - (int)right->report.code
               : strcmp(left->message, right->message);
}

json_t *report_describe(struct audit *audit) {
    struct finding *findings = ARRAY_OF(struct finding, audit->findings);
    size_t count = ARRAY_COUNT(struct finding, audit->findings);
    json_t *list = json_array();
    for (size_t i = 0; i < count; i++)
        weigh_against_notices(audit->player, &findings[i]);
    if (count)
        qsort(findings, count, sizeof *findings, compare_findings);
    for (size_t i = 0; i < count; i++) {
        if (findings[i].most_in_a_frame >= findings[i].report.minimum)
            json_array_append_new(list,
                                  describe_finding(player_capture(audit->player), &findings[i]));
    }
    return json_pack("{s:o,s:I,s:I,s:I}", "findings", list, "omitted", (json_int_t)audit->omitted,
                     "draws_checked", (json_int_t)audit->draw_count, "outputs_checked",
                     (json_int_t)audit->outputs_examined);
}

void report_finish(struct audit *audit) {
    for (size_t i = 0; i < ARRAY_COUNT(struct finding, audit->findings); i++) {
        free(ARRAY_OF(struct finding, audit->findings)[i].message);
        json_decref(ARRAY_OF(struct finding, audit->findings)[i].object);
        json_decref(ARRAY_OF(struct finding, audit->findings)[i].in_shader);
    }
    bytes_finish(&audit->findings);
    map_finish(&audit->finding_numbers);
}
