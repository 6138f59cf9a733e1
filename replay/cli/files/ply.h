/* A draw's mesh as a PLY file. */
#pragma once
#include "replay/cli/command.h"

/* Asks for the shape and the vertices that `request` names. Returns the answer of "mesh_shape" with
 * "output", "written_points" and "written_primitives" added, or NULL once it has said why. */
json_t *ply_write(struct workspace *workspace, json_t *request, const char *path);
