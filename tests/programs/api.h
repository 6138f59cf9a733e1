/* The functions that the painter calls. Each load_*.c finds them in a way of its own. */
#pragma once
#ifndef EPOXY_GL_H
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GLES3/gl32.h>
#endif

#define EGL_FUNCTIONS(F)                                                                           \
    F(BindAPI, BINDAPI)                                                                            \
    F(ChooseConfig, CHOOSECONFIG)                                                                  \
    F(CreateContext, CREATECONTEXT)                                                                \
    F(CreatePbufferSurface, CREATEPBUFFERSURFACE)                                                  \
    F(CreatePlatformWindowSurface, CREATEPLATFORMWINDOWSURFACE)                                    \
    F(CreateWindowSurface, CREATEWINDOWSURFACE)                                                    \
    F(GetDisplay, GETDISPLAY)                                                                      \
    F(GetPlatformDisplay, GETPLATFORMDISPLAY)                                                      \
    F(GetProcAddress, GETPROCADDRESS)                                                              \
    F(Initialize, INITIALIZE)                                                                      \
    F(MakeCurrent, MAKECURRENT)                                                                    \
    F(SwapBuffers, SWAPBUFFERS)                                                                    \
    F(Terminate, TERMINATE)

#define GL_FUNCTIONS(F)                                                                            \
    F(AttachShader, ATTACHSHADER)                                                                  \
    F(BindBuffer, BINDBUFFER)                                                                      \
    F(BindFramebuffer, BINDFRAMEBUFFER)                                                            \
    F(BindRenderbuffer, BINDRENDERBUFFER)                                                          \
    F(BufferData, BUFFERDATA)                                                                      \
    F(Clear, CLEAR)                                                                                \
    F(ClearColor, CLEARCOLOR)                                                                      \
    F(CompileShader, COMPILESHADER)                                                                \
    F(CreateProgram, CREATEPROGRAM)                                                                \
    F(CreateShader, CREATESHADER)                                                                  \
    F(Disable, DISABLE)                                                                            \
    F(DrawArrays, DRAWARRAYS)                                                                      \
    F(Enable, ENABLE)                                                                              \
    F(EnableVertexAttribArray, ENABLEVERTEXATTRIBARRAY)                                            \
    F(Finish, FINISH)                                                                              \
    F(Flush, FLUSH)                                                                                \
    F(FramebufferRenderbuffer, FRAMEBUFFERRENDERBUFFER)                                            \
    F(GetIntegerv, GETINTEGERV)                                                                    \
    F(LinkProgram, LINKPROGRAM)                                                                    \
    F(ReadPixels, READPIXELS)                                                                      \
    F(RenderbufferStorage, RENDERBUFFERSTORAGE)                                                    \
    F(Scissor, SCISSOR)                                                                            \
    F(ShaderSource, SHADERSOURCE)                                                                  \
    F(UseProgram, USEPROGRAM)                                                                      \
    F(VertexAttribPointer, VERTEXATTRIBPOINTER)

#define DECLARE_EGL(name, NAME) PFNEGL##NAME##PROC name;
#define DECLARE_GL(name, NAME) PFNGL##NAME##PROC name;

extern struct egl_functions { EGL_FUNCTIONS(DECLARE_EGL) } egl;
extern struct gl_functions { GL_FUNCTIONS(DECLARE_GL) } gl;

void load_api(void);
