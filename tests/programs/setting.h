/* Arguments of the form name=value. */
#pragma once
#include <stdbool.h>

void settings_init(char **arguments);
bool setting_is(const char *name, const char *value);
int setting_number(const char *name, int fallback);
/* Ends the program with status 99 unless `is_fine`. */
void require(bool is_fine, const char *what);
