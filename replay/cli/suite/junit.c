#include "replay/cli/suite/junit.h"
#include <string.h>
#include <unistr.h>

/* XML has no way to hold most control characters, or bytes that are not UTF-8. */
static void put_text(FILE *out, const void *text, size_t size, bool is_attribute) {
    for (const uint8_t *at = text; size;) {
        ucs4_t code;
        int length = u8_mbtoucr(&code, at, size);
        bool is_layout = !is_attribute && (code == '\n' || code == '\t');
        if (length < 0 || (code < 0x20 && !is_layout) || (code >= 0x7f && code < 0xa0) ||
            code == 0xfffe || code == 0xffff) {
            fprintf(out, "\\x%02x", *at);
            length = 1;
        } else if (code == '<' || code == '>' || code == '&' || code == '"') {
            fputs(code == '<'   ? "&lt;"
                  : code == '>' ? "&gt;"
                  : code == '&' ? "&amp;"
                                : "&quot;",
                  out);
        } else {
            fwrite(at, 1, (size_t)length, out);
        }
        at += length;
        size -= (size_t)length;
    }
}

static void put_printed(FILE *out, const char *tag, const struct bytes *text) {
    if (!text->size)
        return;
    fprintf(out, "      <%s>", tag);
    put_text(out, text->data, text->size, false);
    fprintf(out, "</%s>\n", tag);
}

static void put_case(FILE *out, const struct suite_case *tried) {
    const char *tag = tried->outcome == OUTCOME_UNUSABLE ? "error" : "failure";
    fputs("    <testcase classname=\"jgfx.replay\" name=\"", out);
    put_text(out, tried->path, strlen(tried->path), true);
    fprintf(out, "\" time=\"%.3f\">\n", tried->seconds);
    if (tried->outcome != OUTCOME_PASSED) {
        fprintf(out, "      <%s type=\"%s\" message=\"", tag, outcome_name(tried->outcome));
        put_text(out, tried->error.text, strlen(tried->error.text), true);
        /* Some CI systems show only the attribute, and others only the text. */
        fputs("\">", out);
        put_text(out, tried->error.text, strlen(tried->error.text), false);
        fprintf(out, "</%s>\n", tag);
    }
    put_printed(out, "system-out", &tried->output);
    put_printed(out, "system-err", &tried->errors);
    fputs("    </testcase>\n", out);
}

void junit_write(FILE *out, const struct suite_case *cases, size_t count) {
    size_t failures = 0, errors = 0;
    double seconds = 0;
    char totals[160];
    for (size_t i = 0; i < count; i++) {
        errors += cases[i].outcome == OUTCOME_UNUSABLE;
        failures += cases[i].outcome != OUTCOME_UNUSABLE && cases[i].outcome != OUTCOME_PASSED;
        seconds += cases[i].seconds;
    }
    snprintf(totals, sizeof totals, "tests=\"%zu\" failures=\"%zu\" errors=\"%zu\" time=\"%.3f\"",
             count, failures, errors, seconds);
    fprintf(out,
            "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites %s>\n  <testsuite name=\"jgfx "
            "replay\" %s>\n",
            totals, totals);
    for (size_t i = 0; i < count; i++)
        put_case(out, &cases[i]);
    fputs("  </testsuite>\n</testsuites>\n", out);
}
