add_executable(routes routes.c)
target_link_libraries(routes PRIVATE bugs_setup)
target_include_directories(routes PRIVATE ../bugs)

add_executable(sprites sprites.c)
target_link_libraries(sprites PRIVATE bugs_setup)
target_include_directories(sprites PRIVATE ../bugs)
