add_executable(seek_check seek_check.c)
target_link_libraries(seek_check PRIVATE jgfx_replay)
