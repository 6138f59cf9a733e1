/* The bar graph of frame times, which lies above the docks. */
#pragma once
#include "inspector/model/frame_times.h"
#include "inspector/panels/panels.h"

#define FRAME_GRAPH_HEIGHT 40.0f

void frame_graph_draw(struct desk *desk, struct rect area);
/* Of a frame's part, here and on the timeline. */
uint32_t part_color(int part);
/* If the selected frame is slow, cuts a line that says why off the top of `area`. */
void frame_graph_draw_verdict(struct inspector *inspector, struct rect *area);
