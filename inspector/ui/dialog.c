#include "inspector/ui/dialog.h"
#include "inspector/ui/transcript.h"
#include <math.h>

struct rect dialog_begin(const char *title, float width, float height, bool *is_dismissed) {
    struct rect window = ui_window();
    struct rect box = rect_centered(window, fminf(width, window.width - 2 * PADDING),
                                    fminf(height, window.height - 2 * PADDING));
    transcript_set_part("dialog");
    ui_begin_layer("dialog");
    ui_fill(window, COLOR_WITH_ALPHA(COLOR_BACKDROP, 200), 0);
    ui_fill(box, COLOR_PANEL, ROUNDING);
    ui_outline(box, COLOR_BORDER, ROUNDING);
    box = rect_inset(box, 1.5f * PADDING, GAP);
    struct rect bar = cut_top(&box, BAR_HEIGHT + GAP);
    *is_dismissed = widget_button_right(&bar, "close", "Close", false);
    widget_label(bar, FONT_BOLD, COLOR_TEXT, title);
    cut_bottom(&box, GAP);
    return box;
}

void dialog_end(void) {
    ui_end_layer();
}
