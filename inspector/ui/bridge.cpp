extern "C" {
#include "inspector/ui/bridge.h"
#include "inspector/ui/renderer.h"
}
#include "inspector/ui/theme.h"
#include <cmath>
#include <cstring>
#include <imgui.h>

static_assert(sizeof(ImDrawVert) == sizeof(vertex) && sizeof(ImDrawIdx) == sizeof(uint16_t),
              "the renderer takes ImGui's buffers as they are");

namespace {

struct {
    float scale, opacity;
    double seconds;
    ImFont *fonts[FONT_COUNT];
    texture atlas;
    ui_cursor cursor;
    uint64_t last_hash;
} ui;

ImVec2 to_pixels(float x, float y) {
    return ImVec2(std::round(x * ui.scale), std::round(y * ui.scale));
}

point to_points(ImVec2 pixels) {
    return {pixels.x / ui.scale, pixels.y / ui.scale};
}

ImVec2 top_left(rect area) {
    return to_pixels(area.x, area.y);
}

ImVec2 bottom_right(rect area) {
    return to_pixels(area.x + area.width, area.y + area.height);
}

/* ImGui gives a size of 0 other meanings. */
ImVec2 size_of(rect area) {
    return ImVec2(std::fmax(1.0f, bottom_right(area).x - top_left(area).x),
                  std::fmax(1.0f, bottom_right(area).y - top_left(area).y));
}

ImU32 to_color(uint32_t color) {
    return IM_COL32(color >> 24, color >> 16 & 255, color >> 8 & 255,
                    static_cast<int>((color & 255) * ui.opacity));
}

void set_style() {
    static const struct {
        ImGuiCol part;
        uint32_t color;
    } colors[] = {{ImGuiCol_Text, COLOR_TEXT},
                  {ImGuiCol_PopupBg, COLOR_RAISED},
                  {ImGuiCol_Border, COLOR_BORDER},
                  {ImGuiCol_ScrollbarBg, 0},
                  {ImGuiCol_ScrollbarGrab, COLOR_BORDER},
                  {ImGuiCol_ScrollbarGrabHovered, COLOR_FAINT},
                  {ImGuiCol_ScrollbarGrabActive, COLOR_MUTED}};
    ImGuiStyle &style = ImGui::GetStyle();
    for (const auto &row : colors)
        style.Colors[row.part] = ImGui::ColorConvertU32ToFloat4(to_color(row.color));
    style.WindowBorderSize = 0;
    style.WindowRounding = style.PopupRounding = ROUNDING;
    style.ScrollbarSize = 10;
    style.GrabMinSize = 24;
    style.ScaleAllSizes(ui.scale);
}

void load_fonts(const font_file files[FONT_COUNT]) {
    /* Latin, Greek, Cyrillic, punctuation, arrows, the minus sign and the replacement mark. */
    static const ImWchar ranges[] = {0x20,   0x17f,  0x370,  0x45f,  0x2010, 0x203a, 0x2190,
                                     0x2193, 0x2212, 0x2212, 0xfffd, 0xfffd, 0};
    ImFontAtlas *atlas = ImGui::GetIO().Fonts;
    for (int i = 0; i < FONT_COUNT; i++) {
        ImFontConfig config;
        config.FontNo = files[i].index;
        config.OversampleH = ui.scale < 2 ? 3 : 1;
        config.RasterizerMultiply = ui.scale < 2 ? 1.2f : 1;
        ui.fonts[i] = atlas->AddFontFromFileTTF(
            files[i].path, std::round(files[i].line_height * ui.scale), &config, ranges);
    }
    unsigned char *colors;
    int width, height;
    atlas->GetTexDataAsRGBA32(&colors, &width, &height);
    texture_init(&ui.atlas, width, height, colors);
    atlas->SetTexID((ImTextureID)(uintptr_t)ui.atlas.name);
    atlas->ClearTexData();
}

void mix(uint64_t &hash, const void *data, size_t size) {
    for (size_t at = 0; at + sizeof(uint32_t) <= size; at += sizeof(uint32_t)) {
        uint32_t word;
        std::memcpy(&word, static_cast<const char *>(data) + at, sizeof word);
        hash = (hash ^ hash >> 32 ^ word) * 0x9e3779b97f4a7c15u;
    }
}

batch to_batch(const ImDrawCmd &command) {
    const ImVec4 &clip = command.ClipRect;
    return {(unsigned)(uintptr_t)command.GetTexID(),
            clip.x,
            clip.y,
            clip.z,
            clip.w,
            command.VtxOffset,
            command.IdxOffset,
            command.ElemCount};
}

uint64_t hash_of(const ImDrawData &data) {
    uint64_t hash = renderer_texture_changes();
    mix(hash, &data.DisplaySize, sizeof data.DisplaySize);
    for (int i = 0; i < data.CmdListsCount; i++) {
        const ImDrawList &list = *data.CmdLists[i];
        mix(hash, list.VtxBuffer.Data, list.VtxBuffer.size_in_bytes());
        for (const ImDrawCmd &command : list.CmdBuffer) {
            batch part = to_batch(command);
            mix(hash, &part, sizeof part);
        }
    }
    return hash;
}

void render(const ImDrawData &data) {
    renderer_begin((int)data.DisplaySize.x, (int)data.DisplaySize.y, COLOR_BACKDROP);
    for (int i = 0; i < data.CmdListsCount; i++) {
        const ImDrawList &list = *data.CmdLists[i];
        renderer_load(reinterpret_cast<const vertex *>(list.VtxBuffer.Data), list.VtxBuffer.Size,
                      list.IdxBuffer.Data, list.IdxBuffer.Size);
        for (const ImDrawCmd &command : list.CmdBuffer) {
            batch part = to_batch(command);
            renderer_draw(&part);
        }
    }
}

} // namespace

void ui_init(const font_file fonts[FONT_COUNT], float scale) {
    ui = {};
    ui.scale = scale;
    ui.opacity = 1;
    ImGui::CreateContext();
    ImGuiIO &io = ImGui::GetIO();
    io.IniFilename = io.LogFilename = nullptr;
    io.BackendFlags |= ImGuiBackendFlags_RendererHasVtxOffset;
    set_style();
    load_fonts(fonts);
}

void ui_finish(void) {
    texture_finish(&ui.atlas);
    ImGui::DestroyContext();
}

void ui_begin(const ui_input *input) {
    ImGuiIO &io = ImGui::GetIO();
    io.DisplaySize = ImVec2(input->width, input->height);
    io.DeltaTime = std::fmin(1, std::fmax(1e-4, input->seconds - ui.seconds));
    io.MousePos = input->has_pointer ? ImVec2(input->pointer.x, input->pointer.y)
                                     : ImVec2(-FLT_MAX, -FLT_MAX);
    io.MouseDown[0] = input->is_pressed;
    io.MouseWheel = input->wheel_y;
    io.MouseWheelH = input->wheel_x;
    ui.seconds = input->seconds;
    ui.cursor = UI_CURSOR_ARROW;
    ImGui::NewFrame();
    ImGui::SetNextWindowPos(ImVec2(0, 0));
    ImGui::SetNextWindowSize(io.DisplaySize);
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, ImVec2(0, 0));
    ImGui::Begin("window", nullptr,
                 ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove |
                     ImGuiWindowFlags_NoBackground | ImGuiWindowFlags_NoScrollWithMouse);
    ImGui::PopStyleVar();
}

bool ui_end(bool must_render, ui_cursor *cursor) {
    ImGui::End();
    ImGui::Render();
    *cursor = ui.cursor;
    uint64_t hash = hash_of(*ImGui::GetDrawData());
    if (hash == ui.last_hash && !must_render)
        return false;
    ui.last_hash = hash;
    render(*ImGui::GetDrawData());
    return true;
}

float ui_scale(void) {
    return ui.scale;
}

rect ui_window(void) {
    point size = to_points(ImGui::GetIO().DisplaySize);
    return {0, 0, size.x, size.y};
}

void ui_set_opacity(float opacity) {
    ui.opacity = opacity;
}

void ui_set_cursor(ui_cursor cursor) {
    ui.cursor = cursor;
}

rect ui_begin_pane(const char *id, rect area) {
    ImGui::SetCursorScreenPos(top_left(area));
    ImGui::BeginChild(id, size_of(area), false,
                      ImGuiWindowFlags_NoBackground | ImGuiWindowFlags_HorizontalScrollbar);
    point corner = to_points(ImGui::GetCursorScreenPos());
    ImVec2 size = size_of(area);
    size.x -= ImGui::GetScrollMaxY() > 0 ? ImGui::GetStyle().ScrollbarSize : 0;
    size.y -= ImGui::GetScrollMaxX() > 0 ? ImGui::GetStyle().ScrollbarSize : 0;
    return {corner.x, corner.y, to_points(size).x, to_points(size).y};
}

void ui_end_pane(float content_width, float content_height) {
    ImGui::SetCursorPos(ImVec2(0, 0));
    ImGui::Dummy(to_pixels(content_width, content_height));
    ImGui::EndChild();
}

void ui_scroll_to(float y) {
    ImGui::SetScrollY(std::fmax(0.0f, y * ui.scale));
}

void ui_push_clip(rect area) {
    ImGui::PushClipRect(top_left(area), bottom_right(area), true);
}

void ui_pop_clip(void) {
    ImGui::PopClipRect();
}

touch ui_touch(const char *id, int index, rect area) {
    const ImGuiIO &io = ImGui::GetIO();
    touch result = {};
    if (area.width <= 0 || area.height <= 0)
        return result;
    ImGui::SetCursorScreenPos(top_left(area));
    ImGui::PushID(index);
    ImGui::InvisibleButton(id, size_of(area));
    ImGui::PopID();
    result.is_hovered = ImGui::IsItemHovered();
    result.is_held = ImGui::IsItemActive();
    result.is_clicked = ImGui::IsItemClicked();
    result.is_double_clicked = result.is_hovered && ImGui::IsMouseDoubleClicked(0);
    result.pointer = to_points(io.MousePos);
    if (result.is_held && !result.is_clicked)
        result.drag = to_points(io.MouseDelta);
    result.wheel = result.is_hovered ? io.MouseWheel : 0;
    return result;
}

void ui_tooltip(const char *text) {
    ImGui::BeginTooltip();
    ImGui::PushTextWrapPos(480 * ui.scale);
    ImGui::TextUnformatted(text);
    ImGui::PopTextWrapPos();
    ImGui::EndTooltip();
}

void ui_fill(rect area, uint32_t color, float rounding) {
    if (area.width > 0 && area.height > 0)
        ImGui::GetWindowDrawList()->AddRectFilled(top_left(area), bottom_right(area),
                                                  to_color(color), rounding * ui.scale);
}

void ui_outline(rect area, uint32_t color, float rounding) {
    ImGui::GetWindowDrawList()->AddRect(top_left(area), bottom_right(area), to_color(color),
                                        rounding * ui.scale, 0, std::ceil(ui.scale - 0.5f));
}

void ui_image(rect area, unsigned texture) {
    ImGui::GetWindowDrawList()->AddImage((ImTextureID)(uintptr_t)texture, top_left(area),
                                         bottom_right(area), ImVec2(0, 0), ImVec2(1, 1),
                                         to_color(0xffffffffu));
}

float ui_text(point corner, font font, uint32_t color, const char *text, size_t length) {
    ImGui::GetWindowDrawList()->AddText(ui.fonts[font], ui.fonts[font]->FontSize,
                                        to_pixels(corner.x, corner.y), to_color(color), text,
                                        text + length);
    return ui_text_width(font, text, length);
}

float ui_text_width(font font, const char *text, size_t length) {
    const ImFont *face = ui.fonts[font];
    return face->CalcTextSizeA(face->FontSize, FLT_MAX, 0, text, text + length).x / ui.scale;
}

size_t ui_text_fit(font font, const char *text, size_t length, float width) {
    const ImFont *face = ui.fonts[font];
    const char *rest = text;
    face->CalcTextSizeA(face->FontSize, width * ui.scale, 0, text, text + length, &rest);
    return rest - text;
}

float ui_line_height(font font) {
    return ui.fonts[font]->FontSize / ui.scale;
}

point ui_paragraph(point corner, float width, font font, uint32_t color, const char *text) {
    const ImFont *face = ui.fonts[font];
    float wrap = std::fmax(1.0f, width * ui.scale);
    ImGui::GetWindowDrawList()->AddText(face, face->FontSize, to_pixels(corner.x, corner.y),
                                        to_color(color), text, nullptr, wrap);
    return to_points(face->CalcTextSizeA(face->FontSize, FLT_MAX, wrap, text));
}
