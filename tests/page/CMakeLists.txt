add_executable(still_life still_life.c)
target_link_libraries(still_life PRIVATE bugs_setup)
