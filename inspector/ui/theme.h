#pragma once
#define COLOR_BACKDROP 0x101218ffu
#define COLOR_PANEL 0x1a1d26ffu
#define COLOR_WELL 0x13151cffu
#define COLOR_RAISED 0x272b38ffu
#define COLOR_BORDER 0x343a4affu
#define COLOR_HOVER 0xffffff10u
#define COLOR_SELECTION 0x2b4372ffu

#define COLOR_TEXT 0xe4e7efffu
#define COLOR_MUTED 0xa2aabdffu
#define COLOR_FAINT 0x7a8398ffu
#define COLOR_ACCENT 0x7fb0ffffu
#define COLOR_GOOD 0x62d6a0ffu
#define COLOR_WARNING 0xf2c069ffu
#define COLOR_BAD 0xff8585ffu
#define COLOR_KEYWORD 0xc8a2f5ffu

#define COLOR_WITH_ALPHA(color, alpha) (((color) & ~0xffu) | (alpha))

#define GAP 6.0f
#define PADDING 10.0f
#define ROUNDING 6.0f
#define ROW_HEIGHT 20.0f
#define BAR_HEIGHT 32.0f
/* How bright the last selection's answers are while the new ones load. */
#define STALE_OPACITY 0.4f
