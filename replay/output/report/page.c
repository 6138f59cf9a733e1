/* Joins the files of page/ and the data into one HTML file. */
#include "replay/output/report/pictures.h"
#include "replay/output/report/report.h"
#include <string.h>

#define INCLUDE(file) ".incbin \"" PAGE_FOLDER file "\"\n"
#define EMBED(name, includes)                                                                      \
    __asm__("/* " PAGE_HASH " */\n.pushsection .rodata\n.global " #name "\n.hidden " #name         \
            "\n" #name ":\n" includes ".byte 0\n.popsection")

extern const char page_html[], page_style[], page_script[];
EMBED(page_html, INCLUDE("page.html"));
EMBED(page_style, INCLUDE("page.css"));
/* clang-format off */
EMBED(page_script,
      INCLUDE("elements.js") INCLUDE("data.js") INCLUDE("view.js") INCLUDE("address.js")
      INCLUDE("rendering.js") INCLUDE("pictures.js") INCLUDE("subjects.js") INCLUDE("readout.js")
      INCLUDE("viewer.js") INCLUDE("gestures.js") INCLUDE("list.js") INCLUDE("state_tab.js")
      INCLUDE("shaders_tab.js") INCLUDE("timing_tab.js") INCLUDE("report_tabs.js")
      INCLUDE("tabs.js") INCLUDE("keys.js") INCLUDE("main.js"));
/* clang-format on */

/* Copies the template up to the marker, and returns what follows that. */
static const char *copy_until(FILE *out, const char *text, const char *marker) {
    const char *found = strstr(text, marker);
    fwrite(text, 1, (size_t)(found - text), out);
    return found + strlen(marker);
}

/* Only "<" can end a script element, or change how it is read. JSON has it only in strings. */
static void put_json(FILE *out, const struct bytes *text) {
    for (size_t at = 0; at < text->size; at++) {
        const uint8_t *next = memchr(text->data + at, '<', text->size - at);
        size_t end = next ? (size_t)(next - text->data) : text->size;
        fwrite(text->data + at, 1, end - at, out);
        fputs(next ? "\\u003c" : "", out);
        at = end;
    }
}

bool page_write(FILE *out, const json_t *facts, const struct bytes *records) {
    struct bytes text = {0};
    records_add(&text, json_incref((json_t *)facts));
    const char *rest = copy_until(out, page_html, "/*STYLE*/");
    fputs(page_style, out);
    rest = copy_until(out, rest, "FACTS");
    put_json(out, &text);
    rest = copy_until(out, rest, "RECORDS");
    put_json(out, records);
    rest = copy_until(out, rest, "/*SCRIPT*/");
    fputs(page_script, out);
    fputs(rest, out);
    bool is_whole = !text.failed;
    bytes_finish(&text);
    return is_whole;
}
