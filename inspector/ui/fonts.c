#include "inspector/ui/fonts.h"
#include "core/base/message.h"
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
    FcBool is_color = FcFalse;
    if (FcPatternGetBool(font, FC_COLOR, 0, &is_color) == FcResultMatch && is_color)
        return false;
    FcPatternGetInteger(font, FC_INDEX, 0, &index);
    snprintf(file->path, sizeof file->path, "%s", (char *)path);
    /* The upper half names an instance of a variable font. */
    file->index = index & 0xffff;
    return true;
}

static struct font_file files[FONT_COUNT];
static FcFontSet *candidates[FONT_COUNT]; /* best first */

bool fonts_find_character(enum font font, uint32_t character, struct font_file *file) {
    for (int i = 0; candidates[font] && i < candidates[font]->nfont; i++) {
        FcPattern *candidate = candidates[font]->fonts[i];
        FcCharSet *characters;
        if (FcPatternGetCharSet(candidate, FC_CHARSET, 0, &characters) == FcResultMatch &&
            FcCharSetHasChar(characters, character) && take_font(candidate, file))
            return true;
    }
    return false;
}

bool fonts_init(void) {
    for (int font = 0; font < FONT_COUNT; font++) {
        FcPattern *pattern = FcNameParse((const FcChar8 *)wanted[font].pattern);
        FcResult result;
        if (pattern) {
            FcConfigSubstitute(NULL, pattern, FcMatchPattern);
            FcDefaultSubstitute(pattern);
            candidates[font] = FcFontSort(NULL, pattern, FcFalse, NULL, &result);
            FcPatternDestroy(pattern);
        }
        if (!fonts_find_character(font, 'a', &files[font])) {
            message("no scalable font is installed. On Debian, install fonts-inter "
                    "and fonts-dejavu-core.");
            return false;
        }
    }
    return true;
}

const struct font_file *fonts_file(enum font font) {
    return &files[font];
}

float fonts_line_height(enum font font) {
    return wanted[font].line_height;
}
