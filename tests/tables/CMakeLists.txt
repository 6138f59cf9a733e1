add_executable(table_program desktop_formats.c fixed.c formats.c main.c state.c)
target_link_libraries(table_program PRIVATE jgfx_core PkgConfig::EGL)
