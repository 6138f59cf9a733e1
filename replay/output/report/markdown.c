#include "replay/output/report/markdown.h"
#include "core/base/message.h"
#include "replay/query/describe.h"
#include <ctype.h>
#include <string.h>

/* Trackers take some 65,000 characters in all. */
#define MAX_SPAN 600

/* Longer than any run of backticks in the text. */
static void put_fence(FILE *out, const char *text, size_t least) {
    for (size_t run; (text = strchr(text, '`')); text += run) {
        run = strspn(text, "`");
        least = run < least ? least : run + 1;
    }
    while (least--)
        fputc('`', out);
}

static bool is_markup(const char *text, const char *at) {
    if (*at == '_')
        return at == text || !isalnum((unsigned char)at[-1]) || !isalnum((unsigned char)at[1]);
    return strchr("\\`*[]<>&|~$", *at);
}

static void put_prose(FILE *out, const char *text) {
    for (const char *at = text; *at; at++) {
        if (is_markup(text, at))
            fputc('\\', out);
        fputc(*at, out);
        /* Trackers find people, issues and addresses even after a backslash, but not across this.
         */
        if (strchr("@#", *at) || strncmp(at, "://", 3) == 0)
            fputs("<!---->", out);
    }
}

static void put_code(FILE *out, const char *text, bool is_in_table) {
    const char *padding = !*text || strchr(text, '`') ? " " : "";
    put_fence(out, text, 1);
    fputs(padding, out);
    for (const char *at = text; *at; at++)
        fprintf(out, "%s%c", is_in_table && *at == '|' ? "\\" : "", *at);
    fputs(padding, out);
    put_fence(out, text, 1);
}

/* On one line, with control characters as escapes. The caller frees it. */
static char *printable(const json_t *value) {
    struct bytes raw = {0};
    char *text = NULL;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    if (!out)
        return NULL;
    describe_append(&raw, value);
    size_t kept = raw.size < MAX_SPAN ? raw.size : MAX_SPAN;
    while (kept && kept < raw.size && (raw.data[kept] & 0xc0) == 0x80)
        kept--;
    message_put_text(out, (const char *)raw.data, kept, false);
    fputs(kept < raw.size ? "…" : "", out);
    fclose(out);
    bytes_finish(&raw);
    return text;
}

void markdown_put(FILE *out, const json_t *object, const char *format) {
    for (const char *brace; (brace = strchr(format, '{'));) {
        fwrite(format, 1, (size_t)(brace - format), out);
        char field[64], style = brace[1];
        const char *name = brace + 1 + (style == '`' || style == '|');
        size_t length = strcspn(name, "}");
        snprintf(field, sizeof field, "%.*s", (int)length, name);
        char *text = printable(json_object_get(object, field));
        if (text && name > brace + 1)
            put_code(out, text, style == '|');
        else if (text)
            put_prose(out, text);
        free(text);
        format = name + length + 1;
    }
    fputs(format, out);
}

void markdown_put_block(FILE *out, const char *text) {
    size_t length = strlen(text);
    put_fence(out, text, 3);
    fputs("text\n", out);
    message_put_text(out, text, length, true);
    fputs(length && text[length - 1] == '\n' ? "" : "\n", out);
    put_fence(out, text, 3);
    fputc('\n', out);
}
