/* Groups of calls that jgfx marks itself, and whose names replay goes by. */
#pragma once

/* The name of a called list's group begins with this, and ends with the list's number. */
#define GROUP_OF_LIST "list "

/* Around a block or a called list that raised an error. GL does not tell which of its calls failed,
 * so replay executes them all, and expects the error. */
#define GROUP_WITH_ERROR "one of these raised an error"
