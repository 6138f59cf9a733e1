/* The painter's frames, in a window from SDL2. It takes GLX, unless SDL_OPENGL_ES_DRIVER is 1. */
#include "api.h"
#include "paint.h"
#include "setting.h"
#include <SDL.h>

#define LOAD_GL(name, NAME) gl.name = (PFNGL##NAME##PROC)SDL_GL_GetProcAddress("gl" #name);

int main(void) {
    require(SDL_Init(SDL_INIT_VIDEO) == 0, "SDL_Init");
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, SDL_GL_CONTEXT_PROFILE_ES);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, 0);
    SDL_GL_SetAttribute(SDL_GL_BUFFER_SIZE, 24);
    SDL_Window *window = SDL_CreateWindow("painter", 0, 0, WIDTH, HEIGHT, SDL_WINDOW_OPENGL);
    require(window && SDL_GL_CreateContext(window), "making a window");
    GL_FUNCTIONS(LOAD_GL)
    for (int frame = 0; frame < 10; frame++) {
        paint_background(frame);
        paint_corner();
        SDL_GL_SwapWindow(window);
    }
    SDL_Quit();
    return 0;
}
