extern "C" {
#include "core/base/hash.h"
#include "inspector/ui/bridge.h"
#include "inspector/ui/display.h"
#include "inspector/ui/renderer.h"
#include "inspector/ui/transcript.h"
}
#include "inspector/ui/atlas.hpp"
#include "inspector/ui/theme.h"
#include <cmath>
#include <cstring>
#include <imgui_internal.h>

static_assert(sizeof(ImDrawVert) == sizeof(vertex) && sizeof(ImDrawIdx) == sizeof(uint16_t),
              "the renderer takes ImGui's buffers as they are");

namespace {

struct {
    float scale, opacity;
    double seconds;
    double longest_sleep;
    enum ui_typing typing;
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
                  {ImGuiCol_TextDisabled, COLOR_FAINT},
                  {ImGuiCol_TextSelectedBg, COLOR_SELECTION},
                  {ImGuiCol_FrameBg, COLOR_WELL},
                  {ImGuiCol_Header, COLOR_SELECTION},
                  {ImGuiCol_HeaderHovered, COLOR_BORDER},
                  {ImGuiCol_HeaderActive, COLOR_SELECTION},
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
    style.FrameRounding = 4;
    style.GrabMinSize = 24;
    style.ScaleAllSizes(ui.scale);
}

void connect_keyboard() {
    static const ImGuiKey keys[UI_KEY_ESCAPE] = {0,
                                                 ImGuiKey_Tab,
                                                 ImGuiKey_LeftArrow,
                                                 ImGuiKey_RightArrow,
                                                 ImGuiKey_UpArrow,
                                                 ImGuiKey_DownArrow,
                                                 ImGuiKey_PageUp,
                                                 ImGuiKey_PageDown,
                                                 ImGuiKey_Home,
                                                 ImGuiKey_End,
                                                 ImGuiKey_Delete,
                                                 ImGuiKey_Backspace,
                                                 ImGuiKey_Enter,
                                                 ImGuiKey_A,
                                                 ImGuiKey_C,
                                                 ImGuiKey_V,
                                                 ImGuiKey_X,
                                                 ImGuiKey_Y,
                                                 ImGuiKey_Z};
    ImGuiIO &io = ImGui::GetIO();
    for (int key = UI_KEY_TAB; key < UI_KEY_ESCAPE; key++)
        io.KeyMap[keys[key]] = key;
    /* Blinking would keep the window awake. */
    io.ConfigInputTextCursorBlink = false;
    io.SetClipboardTextFn = [](void *, const char *text) { display_copy(text); };
    io.GetClipboardTextFn = [](void *) { return display_paste(); };
}

void begin_whole_window(const char *id, ImGuiWindowFlags flags) {
    ImGui::SetNextWindowPos(ImVec2(0, 0));
    ImGui::SetNextWindowSize(ImGui::GetIO().DisplaySize);
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, ImVec2(0, 0));
    ImGui::Begin(id, nullptr,
                 flags | ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove |
                     ImGuiWindowFlags_NoBackground | ImGuiWindowFlags_NoScrollWithMouse);
    ImGui::PopStyleVar();
}

/* Of the part that is in sight. */
void transcribe(const char *kind, const char *text, size_t length, rect area) {
    if (!transcript_is_on())
        return;
    const ImDrawList &list = *ImGui::GetWindowDrawList();
    ImRect box(top_left(area), bottom_right(area));
    box.ClipWithFull(ImRect(list.GetClipRectMin(), list.GetClipRectMax()));
    if (box.GetWidth() > 0 && box.GetHeight() > 0)
        transcript_add(kind, text, length, {box.Min.x, box.Min.y, box.GetWidth(), box.GetHeight()});
}

void note_typing(enum ui_typing typing, const char *text, rect area) {
    ui.typing = ImGui::IsItemActive() ? typing : ui.typing;
    transcribe(ImGui::IsItemActive() ? "focus" : "field", text, std::strlen(text), area);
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
    hash = hash_bytes(&data.DisplaySize, sizeof data.DisplaySize, hash);
    for (int i = 0; i < data.CmdListsCount; i++) {
        const ImDrawList &list = *data.CmdLists[i];
        hash = hash_bytes(list.VtxBuffer.Data, list.VtxBuffer.size_in_bytes(), hash);
        for (const ImDrawCmd &command : list.CmdBuffer) {
            batch part = to_batch(command);
            hash = hash_bytes(&part, sizeof part, hash);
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

void ui_init(float scale) {
    ui = {};
    ui.scale = scale;
    ui.opacity = 1;
    ImGui::CreateContext();
    ImGuiIO &io = ImGui::GetIO();
    io.IniFilename = io.LogFilename = nullptr;
    io.BackendFlags |= ImGuiBackendFlags_RendererHasVtxOffset;
    set_style();
    connect_keyboard();
    atlas_init(scale);
}

void ui_finish(void) {
    atlas_finish();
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
    for (int key = UI_KEY_TAB; key < UI_KEY_ESCAPE; key++)
        io.KeysDown[key] = key == input->key;
    io.KeyCtrl = input->has_control;
    io.KeyShift = input->has_shift;
    io.AddInputCharactersUTF8(input->typed);
    ui.typing = UI_TYPING_NOTHING;
    ui.longest_sleep = INFINITY;
    atlas_update();
    ImGui::NewFrame();
    /* Left to ImGui, Escape would also undo all that was typed. */
    if (input->key == UI_KEY_ESCAPE)
        ImGui::SetWindowFocus(nullptr);
    begin_whole_window("window", ImGuiWindowFlags_NoBringToFrontOnFocus);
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

void ui_wake_after(double seconds) {
    ui.longest_sleep = std::fmin(ui.longest_sleep, seconds);
}

double ui_longest_sleep(void) {
    return atlas_is_behind() ? 0 : ui.longest_sleep;
}

void ui_begin_layer(const char *id) {
    begin_whole_window(id, 0);
}

void ui_end_layer(void) {
    ImGui::End();
}

void ui_begin_scope(const char *id) {
    ImGui::PushID(id);
}

void ui_end_scope(void) {
    ImGui::PopID();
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

void ui_scroll_sideways_to(float x) {
    ImGui::SetScrollX(std::fmax(0.0f, x * ui.scale));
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
    transcribe("control", id, std::strlen(id), area);
    ImGui::PushID(index);
    ImGui::InvisibleButton(id, size_of(area));
    ImGui::PopID();
    result.is_hovered = ImGui::IsItemHovered();
    result.is_held = ImGui::IsItemActive();
    result.is_clicked = ImGui::IsItemClicked();
    result.is_double_clicked = result.is_hovered && ImGui::IsMouseDoubleClicked(0);
    result.pointer = to_points(io.MousePos);
    result.is_tapped = result.is_hovered && ImGui::IsItemDeactivated() &&
                       io.MouseDragMaxDistanceSqr[0] < 16 * ui.scale * ui.scale;
    if (result.is_held && !result.is_clicked)
        result.drag = to_points(io.MouseDelta);
    result.wheel = result.is_hovered ? io.MouseWheel : 0;
    return result;
}

void ui_tooltip(const char *text) {
    atlas_font(FONT_TEXT, text, std::strlen(text));
    ImGui::BeginTooltip();
    ImGui::PushTextWrapPos(480 * ui.scale);
    ImGui::TextUnformatted(text);
    ImGui::PopTextWrapPos();
    ImGui::EndTooltip();
}

bool ui_is_hovered(rect area) {
    return ImGui::IsWindowHovered() &&
           ImGui::IsMouseHoveringRect(top_left(area), bottom_right(area));
}

bool ui_is_over(rect area) {
    return ImGui::IsMouseHoveringRect(top_left(area), bottom_right(area), false);
}

int ui_menu(const char *id, rect anchor, bool opens, const char *const *items, int count,
            int current) {
    int chosen = -1;
    if (opens)
        ImGui::OpenPopup(id);
    ImGui::SetNextWindowPos(to_pixels(anchor.x, anchor.y + anchor.height));
    if (!ImGui::BeginPopup(id, ImGuiWindowFlags_NoMove))
        return chosen;
    for (int i = 0; i < count; i++) {
        ImVec2 corner = ImGui::GetCursorScreenPos();
        float width = ui_text_width(FONT_TEXT, items[i], std::strlen(items[i]));
        ImGui::PushID(i);
        if (ImGui::Selectable("", i == current, ImGuiSelectableFlags_SpanAvailWidth,
                              ImVec2((width + PADDING) * ui.scale, 0)))
            chosen = i;
        ImGui::PopID();
        ui_text(to_points(corner), FONT_TEXT, COLOR_TEXT, items[i], std::strlen(items[i]));
    }
    ImGui::EndPopup();
    return chosen;
}

ui_edit ui_text_field(const char *id, rect area, char *text, size_t size, const char *hint) {
    ImFont *face = atlas_font(FONT_TEXT, text, std::strlen(text));
    ImGui::SetCursorScreenPos(top_left(area));
    ImGui::SetNextItemWidth(size_of(area).x);
    ImGui::PushID(id);
    ImGui::PushStyleVar(ImGuiStyleVar_FramePadding,
                        ImVec2(GAP * ui.scale, (size_of(area).y - face->FontSize) / 2));
    bool is_entered =
        ImGui::InputTextWithHint("##", hint, text, size, ImGuiInputTextFlags_EnterReturnsTrue);
    ImGui::PopStyleVar();
    ImGui::PopID();
    ui_outline(area, ImGui::IsItemActive() ? COLOR_ACCENT : COLOR_BORDER, 4);
    note_typing(UI_TYPING_LINE, text, area);
    return is_entered ? UI_ENTERED : ImGui::IsItemEdited() ? UI_CHANGED : UI_UNCHANGED;
}

ui_edit ui_text_editor(const char *id, rect area, char *text, size_t size, ui_editor_view *view) {
    int caret = -1;
    ImGui::SetCursorScreenPos(top_left(area));
    ImGui::PushID(id);
    ImGui::PushFont(atlas_font(FONT_CODE, text, std::strlen(text)));
    ImGui::PushStyleColor(ImGuiCol_Text, view ? 0u : to_color(COLOR_TEXT));
    ImGui::PushStyleColor(ImGuiCol_FrameBg, view ? 0u : to_color(COLOR_WELL));
    ImGui::PushStyleColor(ImGuiCol_TextSelectedBg, to_color(COLOR_WITH_ALPHA(COLOR_ACCENT, 64)));
    bool has_changed = ImGui::InputTextMultiline(
        "##", text, size, size_of(area),
        ImGuiInputTextFlags_AllowTabInput | ImGuiInputTextFlags_CallbackAlways,
        [](ImGuiInputTextCallbackData *data) {
            *static_cast<int *>(data->UserData) = data->CursorPos;
            return 0;
        },
        &caret);
    ImGui::PopStyleColor(3);
    ImGui::PopFont();
    ImGui::PopID();
    note_typing(UI_TYPING_TEXT, text, area);
    const ImVector<ImGuiWindow *> &children = ImGui::GetCurrentWindow()->DC.ChildWindows;
    ImVec2 corner = top_left(area), padding = ImGui::GetStyle().FramePadding;
    corner.x += padding.x - (caret < 0 ? 0 : ImGui::GetCurrentContext()->InputTextState.ScrollX);
    corner.y += padding.y - (children.empty() ? 0 : children.back()->Scroll.y);
    if (view)
        *view = {to_points(corner), caret < 0 ? nullptr : text + strnlen(text, caret)};
    return has_changed ? UI_CHANGED : UI_UNCHANGED;
}

void ui_editor_scroll_to(float y) {
    const ImVector<ImGuiWindow *> &children = ImGui::GetCurrentWindow()->DC.ChildWindows;
    if (!children.empty())
        ImGui::SetScrollY(children.back(), std::fmax(0.0f, y * ui.scale));
}

void ui_focus_next(void) {
    ImGui::SetKeyboardFocusHere();
}

enum ui_typing ui_typing(void) {
    return ui.typing;
}

void ui_copy(const char *text) {
    display_copy(text);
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

void ui_image(rect area, unsigned texture, bool is_flipped) {
    transcribe("image", "", 0, area);
    ImGui::GetWindowDrawList()->AddImage((ImTextureID)(uintptr_t)texture, top_left(area),
                                         bottom_right(area), ImVec2(0, is_flipped),
                                         ImVec2(1, !is_flipped), to_color(0xffffffffu));
}

void ui_line(point from, point to, uint32_t color, float thickness) {
    ImGui::GetWindowDrawList()->AddLine(ImVec2(from.x * ui.scale, from.y * ui.scale),
                                        ImVec2(to.x * ui.scale, to.y * ui.scale), to_color(color),
                                        thickness * ui.scale);
}

float ui_text(point corner, font font, uint32_t color, const char *text, size_t length) {
    const ImFont *face = atlas_font(font, text, length);
    ImGui::GetWindowDrawList()->AddText(face, face->FontSize, to_pixels(corner.x, corner.y),
                                        to_color(color), text, text + length);
    float width = ui_text_width(font, text, length);
    transcribe("text", text, length, {corner.x, corner.y, width, face->FontSize / ui.scale});
    return width;
}

float ui_text_width(font font, const char *text, size_t length) {
    const ImFont *face = atlas_font(font, text, 0);
    return face->CalcTextSizeA(face->FontSize, FLT_MAX, 0, text, text + length).x / ui.scale;
}

size_t ui_text_fit(font font, const char *text, size_t length, float width) {
    const ImFont *face = atlas_font(font, text, 0);
    const char *rest = text;
    face->CalcTextSizeA(face->FontSize, width * ui.scale, 0, text, text + length, &rest);
    return rest - text;
}

float ui_line_height(font font) {
    return atlas_font(font, "", 0)->FontSize / ui.scale;
}

point ui_paragraph(point corner, float width, font font, uint32_t color, const char *text) {
    const ImFont *face = atlas_font(font, text, std::strlen(text));
    float wrap = std::fmax(1.0f, width * ui.scale);
    ImGui::GetWindowDrawList()->AddText(face, face->FontSize, to_pixels(corner.x, corner.y),
                                        to_color(color), text, nullptr, wrap);
    point size = to_points(face->CalcTextSizeA(face->FontSize, FLT_MAX, wrap, text));
    if (color)
        transcribe("text", text, std::strlen(text), {corner.x, corner.y, size.x, size.y});
    return size;
}
