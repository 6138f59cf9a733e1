/* The tool's side of NVTX's injection interface, version 2, which NVTX 2 and 3 use. */
#pragma once
#include "interposer/common/injection.h"

/* Each library that was built with NVTX has its own table, and asks once. 0 if it is refused. */
int nvtx_attach(nvtx_table_getter get_table);
