#include "replay/analysis/findings/ignoring.h"
#include "core/base/nearest.h"
#include "core/base/text.h"
#include "replay/analysis/findings/codes.h"
#include <ctype.h>

/* Codes are printed in brackets, and get pasted with them. */
#define SEPARATORS " \t\r\n,;[]"

#define FINDING(name, code, severity) code " "
static const char known_codes[] = FINDING_LIST(FINDING) "slow_frame";
#undef FINDING

static bool refuse(struct workspace *workspace, const char *code) {
    struct name nearest = nearest_name(code, known_codes);
    if (*nearest.text)
        return query_fail(workspace, "there is no finding \"%s\" to ignore. Did you mean \"%s\"?",
                          code, nearest.text);
    return query_fail(workspace,
                      "there is no finding \"%s\" to ignore. A finding's code is printed in "
                      "brackets after its message.",
                      code);
}

static bool read_list(struct workspace *workspace, const json_t *list, struct bytes *codes) {
    const char *at = json_string_value(list);
    if (!at)
        return query_fail(workspace, "\"ignore\" must be a string, or a list of them.");
    for (; *(at += strspn(at, SEPARATORS)); at += strcspn(at, SEPARATORS)) {
        char code[sizeof(struct name)];
        snprintf(code, sizeof code, "%.*s", (int)strcspn(at, SEPARATORS), at);
        for (char *letter = code; *letter; letter++)
            *letter = (char)(*letter == '-' ? '_' : tolower((unsigned char)*letter));
        if (!word_is_among(code, known_codes))
            return refuse(workspace, code);
        text_append(codes, "%s ", code);
    }
    return !codes->failed;
}

bool ignoring_read(struct workspace *workspace, struct bytes *codes) {
    const json_t *ignore = json_object_get(workspace->request, "ignore"), *item;
    FOR_EACH (item, workspace->request, "ignore") {
        if (!read_list(workspace, item, codes))
            return false;
    }
    return !ignore || json_is_array(ignore) || read_list(workspace, ignore, codes);
}

void ignoring_apply(const struct bytes *codes, json_t *answer) {
    json_t *findings = json_object_get(answer, "findings");
    json_int_t ignored = 0;
    for (size_t i = json_array_size(findings); i--;) {
        if (word_is_among(field_or_empty(json_array_get(findings, i), "code"), text_of(codes)))
            ignored += json_array_remove(findings, i) == 0;
    }
    json_object_set_new(answer, "ignored", json_integer(ignored));
}
