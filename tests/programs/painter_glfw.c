/* The painter's frames, in a window from GLFW at its default settings, which take GLX. */
#include "api.h"
#include "paint.h"
#include "setting.h"
#include <GLFW/glfw3.h>

#define LOAD_GL(name, NAME) gl.name = (PFNGL##NAME##PROC)glfwGetProcAddress("gl" #name);

int main(void) {
    require(glfwInit(), "glfwInit");
    glfwWindowHint(GLFW_CLIENT_API, GLFW_OPENGL_ES_API);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
    GLFWwindow *window = glfwCreateWindow(WIDTH, HEIGHT, "painter", NULL, NULL);
    require(window, "making a window");
    glfwMakeContextCurrent(window);
    GL_FUNCTIONS(LOAD_GL)
    for (int frame = 0; frame < 10; frame++) {
        paint_background(frame);
        paint_corner();
        glfwSwapBuffers(window);
        glfwPollEvents();
    }
    glfwTerminate();
    return 0;
}
