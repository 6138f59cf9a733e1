/* The options that name one run of a shader. */
#pragma once
#include "replay/cli/command.h"

#define INVOCATION_OPTIONS                                                                         \
    FRAME_OPTION, {"--draw", "N", "draw", "the draw or the dispatch, counted from 0"},             \
        {"--at", "X,Y", "at", "the fragment shader at this pixel, from the top left"},             \
        {"--fragment", "N", "fragment",                                                            \
         "which of the draw's at that pixel (default: the top one)"},                              \
        {"--vertex", "N", "vertex",                                                                \
         "the vertex shader where gl_VertexID is N; or a patch's vertex"},                         \
        {"--instance", "N", "instance", "and gl_InstanceID is N (default: 0)"},                    \
        {"--invocation", "X,Y,Z", "invocation",                                                    \
         "the compute shader at this gl_GlobalInvocationID"},                                      \
        {"--stage", "NAME", "stage", "another stage: control, evaluation or geometry"}, {          \
        "--primitive", "N", "primitive", "for this patch or primitive (default: 0)"                \
    }

/* Whether they name a pixel, a vertex, a primitive or an invocation. */
bool invocation_options_are_given(const json_t *request);
/* Turns the texts of "at" and "invocation" into the fields of a query. */
bool invocation_options_read(json_t *request, struct error *error);
