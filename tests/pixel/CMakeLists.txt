add_executable(pixel_cases pixel_cases.c)
target_link_libraries(pixel_cases PRIVATE bugs_setup)
target_include_directories(pixel_cases PRIVATE ../bugs)
