add_executable(two_passes two_passes.c)
target_link_libraries(two_passes PRIVATE bugs_setup)
