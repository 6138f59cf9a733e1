add_executable(heavy_draw heavy_draw.c)
target_link_libraries(heavy_draw PRIVATE jgfx_core PkgConfig::EGL)
