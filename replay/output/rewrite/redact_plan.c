/* Reads what to redact, and the list of what to keep as people type it. */
#include "replay/output/rewrite/redact.h"
#include "core/base/frame_list.h"
#include "core/protocol/fields.h"
#include <ctype.h>
#include <stdlib.h>
#include <strings.h>

static const char *const scope_names[] = {"camera", "all", "everything"};

const char *redact_scope_name(enum redact_scope scope) {
    return scope_names[scope];
}

static bool skip_one_of(const char **at, const char *const *marks) {
    for (; *marks; marks++) {
        if (strncasecmp(*at, *marks, strlen(*marks)) == 0)
            return *at += strlen(*marks);
    }
    return false;
}

/* Sizes in brackets come along when objects are copied from jgfx's own lists. */
static const char *skip_filling(const char *at) {
    static const char *const marks[] = {"and", "\ufeff", "\u00a0", "，", "：", "、", NULL};
    for (;;) {
        at += strspn(at, " \t\r\n,;:=#+&/'\"[]{}");
        if (*at == '(' && strchr(at, ')') && strcspn(at, "xb") < strcspn(at, ")"))
            at = strchr(at, ')') + 1;
        else if (*at == '(' || *at == ')')
            at++;
        else if (!skip_one_of(&at, marks))
            return at;
    }
}

static bool abbreviates(const char *word, size_t length, const char *plural) {
    return length && strncasecmp(word, plural, length) == 0;
}

static enum object_kind kind_named(const char *word, size_t length) {
    return abbreviates(word, length, "textures")        ? OBJECT_TEXTURE
           : abbreviates(word, length, "buffers")       ? OBJECT_BUFFER
           : abbreviates(word, length, "renderbuffers") ? OBJECT_RENDERBUFFER
                                                        : OBJECT_NONE;
}

static bool take_name(const char **at, GLuint *name) {
    char *end;
    if (!isdigit((unsigned char)**at))
        return false;
    unsigned long long number = strtoull(*at, &end, strncasecmp(*at, "0x", 2) == 0 ? 16 : 10);
    *at = end;
    *name = (GLuint)number;
    return number <= UINT32_MAX;
}

static bool take_range(const char **at, struct spared *spared) {
    if (!take_name(at, &spared->first))
        return false;
    const char *rest = *at + strspn(*at, " ");
    spared->last = spared->first;
    if (!skip_one_of(&rest, (const char *const[]){"-", "..", "–", NULL}))
        return true;
    *at = rest + strspn(rest, " ");
    return take_name(at, &spared->last) && spared->first <= spared->last;
}

/* NULL, or what is wrong. A kind holds for all the numbers after it. */
static const char *parse_keep(struct redact_plan *plan, const char *at) {
    struct spared spared = {0};
    bool wants_number = false;
    while (*(at = skip_filling(at))) {
        size_t length = 0;
        while (isalpha((unsigned char)at[length]))
            length++;
        if (length && wants_number)
            break;
        if (length) {
            bool is_uniforms = abbreviates(at, length, "uniforms");
            plan->spares_uniforms |= is_uniforms;
            wants_number = (spared.kind = kind_named(at, length));
            if (!spared.kind && !is_uniforms)
                return "only a texture, a buffer, a renderbuffer or uniforms can be kept";
            at += length;
            at += *at == '-' || *at == '_';
        } else if (!take_range(&at, &spared)) {
            return "expected an object's number, or a range such as 3-5";
        } else if (!spared.kind) {
            return "a number needs texture, buffer or renderbuffer before it";
        } else {
            bytes_append(&plan->spared, &spared, sizeof spared);
            wants_number = false;
        }
    }
    return wants_number ? "each kind of object needs a number after it" : NULL;
}

static bool read_keep(struct redact_plan *plan, const json_t *list, struct error *error) {
    const char *text = json_string_value(list);
    if (!text)
        return error_set(error, "\"keep\" must be a string, or a list of them.");
    if (!frame_list_check_commas("--keep", text, error))
        return false;
    const char *problem = parse_keep(plan, text);
    if (problem)
        return error_set(error, "cannot keep '%.80s': %s. Example: texture:3,buffer:5", text,
                         problem);
    return !plan->spared.failed || error_set(error, "out of memory.");
}

bool redact_plan_read(struct redact_plan *plan, const json_t *request, struct error *error) {
    const char *scope = field_text(request, "redact");
    const json_t *keep = json_object_get(request, "keep"), *item;
    *plan = (struct redact_plan){0};
    while (strcmp(scope ? scope : "", scope_names[plan->scope]) != 0) {
        if (plan->scope++ == REDACT_EVERYTHING)
            return error_set(error, "\"redact\" must be \"camera\", \"all\" or \"everything\".");
    }
    FOR_EACH (item, request, "keep") {
        if (!read_keep(plan, item, error))
            return false;
    }
    return !keep || json_is_array(keep) || read_keep(plan, keep, error);
}

void redact_plan_finish(struct redact_plan *plan) {
    bytes_finish(&plan->spared);
}
