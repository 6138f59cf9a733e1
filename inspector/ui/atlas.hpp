/* The glyphs that ImGui draws with. Those beyond Latin are added when a text first needs them. */
#pragma once
extern "C" {
#include "inspector/ui/bridge.h"
}
#include <imgui.h>

void atlas_init(float scale);
void atlas_finish();
/* Before a pass. */
void atlas_update();
/* The font, which from the next pass on has the text's characters if the system has. */
ImFont *atlas_font(font font, const char *text, size_t length);
bool atlas_is_behind();
