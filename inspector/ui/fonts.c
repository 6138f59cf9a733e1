#include "inspector/ui/fonts.h"
#include <fontconfig/fontconfig.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static const struct {
    const char *pattern;
    float line_height;
} wanted[FONT_COUNT] = {
    [FONT_TEXT] = {"Inter,sans\\-serif", 16},
    [FONT_SMALL] = {"Inter,sans\\-serif", 14.5f},
    [FONT_BOLD] = {"Inter,sans\\-serif:semibold", 16},
    [FONT_CODE] = {"DejaVu Sans Mono,monospace", 13.6f},
};

/* ImGui reads only these formats, and aborts on a file that it cannot open. */
static bool take_font(FcPattern *font, struct font_file *file) {
    FcChar8 *path, *format;
    int index = 0;
    if (FcPatternGetString(font, FC_FILE, 0, &path) != FcResultMatch ||
        FcPatternGetString(font, FC_FONTFORMAT, 0, &format) != FcResultMatch ||
        (strcmp((char *)format, "TrueType") != 0 && strcmp((char *)format, "CFF") != 0) ||
        strstr((char *)path, ".woff") || access((char *)path, R_OK) != 0)
        return false;
    FcPatternGetInteger(font, FC_INDEX, 0, &index);
    snprintf(file->path, sizeof file->path, "%s", (char *)path);
    /* The upper half names an instance of a variable font. */
    file->index = index & 0xffff;
    return true;
}

static bool find_font(const char *name, struct font_file *file) {
    FcPattern *pattern = FcNameParse((const FcChar8 *)name);
    FcResult result;
    bool is_found = false;
    if (!pattern)
        return false;
    FcConfigSubstitute(NULL, pattern, FcMatchPattern);
    FcDefaultSubstitute(pattern);
    FcFontSet *fonts = FcFontSort(NULL, pattern, FcFalse, NULL, &result);
    for (int i = 0; fonts && i < fonts->nfont && !is_found; i++)
        is_found = take_font(fonts->fonts[i], file);
    if (fonts)
        FcFontSetDestroy(fonts);
    FcPatternDestroy(pattern);
    return is_found;
}

bool fonts_find(struct font_file files[FONT_COUNT]) {
    for (int i = 0; i < FONT_COUNT; i++) {
        files[i].line_height = wanted[i].line_height;
        if (!find_font(wanted[i].pattern, &files[i])) {
            fputs("jgfx-inspect: no scalable font is installed. On Debian, install fonts-inter "
                  "and fonts-dejavu-core.\n",
                  stderr);
            return false;
        }
    }
    return true;
}
