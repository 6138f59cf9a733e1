add_executable(table_program desktop_formats.c formats.c main.c state.c)
target_link_libraries(table_program PRIVATE jgfx_core PkgConfig::EGL)
