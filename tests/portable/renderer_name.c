/* Prints the name of the driver that a program without a window gets. */
#include "setup.h"
#include <stdio.h>

int main(void) {
    window_open(1, 1);
    puts((const char *)glGetString(GL_RENDERER));
    return 0;
}
