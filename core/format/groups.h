/* Groups of calls that jgfx marks itself, and whose names replay goes by. */
#pragma once

/* Around a block or a called list that raised an error. GL does not tell which of its calls failed,
 * so replay executes them all, and expects the error. */
#define GROUP_WITH_ERROR "one of these raised an error"
