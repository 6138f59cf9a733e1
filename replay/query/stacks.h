/* Turns a capture's call stacks into functions, files and lines. */
#pragma once
#include "replay/file/capture.h"
#include <jansson.h>

struct symbols;

/* Keeps *symbols if it is for the same folder, which may be NULL. Sets errno if it fails. */
bool symbols_use_folder(struct symbols **symbols, const char *folder);
void symbols_destroy(struct symbols *symbols);
/* A new reference to the call's stack, innermost frame first, or to null. */
json_t *symbols_describe_stack(struct symbols *symbols, struct capture *capture, uint32_t call);
/* The same for the places of a stack event. */
json_t *symbols_describe_sample(struct symbols *symbols, struct capture *capture,
                                struct cursor places);
