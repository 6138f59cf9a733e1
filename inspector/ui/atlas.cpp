#include "inspector/ui/atlas.hpp"
extern "C" {
#include "inspector/ui/fonts.h"
#include "inspector/ui/renderer.h"
}
#include <cmath>
#include <cstring>
#include <imgui_internal.h>
#include <map>
#include <set>
#include <string>
#include <vector>

namespace {

/* Bounds the atlas, whatever a capture's labels hold. */
const size_t MAX_EXTRA_CHARACTERS = 4096;

struct {
    float scale;
    ImFont *fonts[FONT_COUNT];
    texture pixels;
    std::set<ImWchar> extra[FONT_COUNT];
    bool is_behind;
} atlas;

/* Pairs of first and last character, by file and index. ImGui reads them when it builds. */
using ranges_by_file = std::map<std::pair<std::string, int>, std::vector<ImWchar>>;

void add_font(font which, ranges_by_file &others) {
    /* Latin, punctuation, arrows, the minus sign and the replacement mark. */
    static const ImWchar ranges[] = {0x20,   0xff,   0x2010, 0x203a, 0x2190, 0x2193,
                                     0x2212, 0x2212, 0xfffd, 0xfffd, 0};
    ImFontAtlas *fonts = ImGui::GetIO().Fonts;
    float size = std::round(fonts_line_height(which) * atlas.scale);
    ImFontConfig config;
    config.FontNo = fonts_file(which)->index;
    config.OversampleH = atlas.scale < 2 ? 3 : 1;
    config.RasterizerMultiply = atlas.scale < 2 ? 1.2f : 1;
    atlas.fonts[which] = fonts->AddFontFromFileTTF(fonts_file(which)->path, size, &config, ranges);
    for (ImWchar character : atlas.extra[which]) {
        font_file file;
        if (fonts_find_character(which, character, &file)) {
            std::vector<ImWchar> &list = others[{file.path, file.index}];
            list.insert(list.end(), 2, character);
        }
    }
    config.MergeMode = true;
    for (auto &other : others) {
        other.second.push_back(0);
        config.FontNo = other.first.second;
        fonts->AddFontFromFileTTF(other.first.first.c_str(), size, &config, other.second.data());
    }
}

} // namespace

void atlas_init(float scale) {
    atlas.scale = scale;
    atlas.is_behind = true;
}

void atlas_finish() {
    texture_finish(&atlas.pixels);
}

void atlas_update() {
    if (!atlas.is_behind)
        return;
    ImFontAtlas *fonts = ImGui::GetIO().Fonts;
    ranges_by_file others[FONT_COUNT];
    unsigned char *colors;
    int width, height;
    fonts->Clear();
    for (int which = 0; which < FONT_COUNT; which++)
        add_font(static_cast<font>(which), others[which]);
    fonts->GetTexDataAsRGBA32(&colors, &width, &height);
    texture_finish(&atlas.pixels);
    texture_init(&atlas.pixels, width, height, colors);
    fonts->SetTexID((ImTextureID)(uintptr_t)atlas.pixels.name);
    fonts->ClearTexData();
    fonts->ClearInputData();
    atlas.is_behind = false;
}

ImFont *atlas_font(font font, const char *text, size_t length) {
    for (const char *end = text + length; text < end;) {
        unsigned character = static_cast<unsigned char>(*text);
        text += character < 0x80 ? 1 : ImMax(1, ImTextCharFromUtf8(&character, text, end));
        if (character >= 0x100 && !atlas.fonts[font]->FindGlyphNoFallback((ImWchar)character) &&
            atlas.extra[font].size() < MAX_EXTRA_CHARACTERS)
            atlas.is_behind |= atlas.extra[font].insert((ImWchar)character).second;
    }
    return atlas.fonts[font];
}

bool atlas_is_behind() {
    return atlas.is_behind;
}
