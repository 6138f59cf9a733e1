pkg_check_modules(GLX_VIEWER_DEPS REQUIRED IMPORTED_TARGET gl x11)

add_executable(glx_viewer glx_viewer.c)
target_link_libraries(glx_viewer PRIVATE PkgConfig::GLX_VIEWER_DEPS m)
