/* Lists of frames as people type them: "5, 100-102", "100..102". */
#pragma once
#include "core/base/error.h"
#include <stddef.h>
#include <stdint.h>

#define FRAME_LIST_MAX_RANGES 256

/* Inclusive, sorted, and with a gap between each and the next. */
struct frame_list {
    struct {
        uint32_t first, last;
    } ranges[FRAME_LIST_MAX_RANGES];
    uint32_t count;
};

/* Adds the value of a --frames option to the frames that `list` has already. */
bool frame_list_add(const char *text, struct frame_list *list, struct error *error);
/* Moves past one number or range, and the separator after it. */
bool frame_list_take_range(const char **at, uint32_t *first, uint32_t *last, struct error *error);
/* For the option's list of any other numbers: refuses "1,000" in it, as --frames does. */
bool frame_list_check_commas(const char *flag, const char *text, struct error *error);
/* Whether the shell split one list into `text` and `next`, as it does with: --frames 100, 102 */
bool frame_list_continues(const char *text, const char *next);
void frame_list_format(const struct frame_list *list, char separator, char *text, size_t size);
