/* The Data panel: what the selected call carries. */
#pragma once
#include "inspector/panels/panels.h"

/* Brings it to the front, with that piece of the selected call's. */
void data_open(struct desk *desk, int piece);
