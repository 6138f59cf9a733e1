add_executable(cameras cameras.c)
target_link_libraries(cameras PRIVATE bugs_setup)
target_include_directories(cameras PRIVATE ../bugs)

add_executable(sprites sprites.c)
target_link_libraries(sprites PRIVATE bugs_setup)
target_include_directories(sprites PRIVATE ../bugs)
