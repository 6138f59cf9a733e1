/* A picture that shows its frame number. tests/e2e/test_painter.py knows its pixels. */
#pragma once

#define WIDTH 32
#define HEIGHT 24

void paint_background(int frame);
void paint_corner(void);
