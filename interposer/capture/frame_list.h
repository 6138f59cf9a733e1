/* Lists of frames as people type them: "5, 100-102", "100..102". */
#pragma once
#include "interposer/channel.h"

/* Returns NULL, or what is wrong with the text. */
const char *frame_list_parse(const char *text, struct frame_list *list);
/* The same, but keeps the frames that `list` has already. */
const char *frame_list_add(const char *text, struct frame_list *list);
/* Whether the shell split one list into `text` and `next`, as it does with: --frames 100, 102 */
bool frame_list_continues(const char *text, const char *next);
void frame_list_format(const struct frame_list *list, char separator, char *text, size_t size);
