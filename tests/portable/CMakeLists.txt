target_sources(scenario PRIVATE blocks.c images.c scenarios.c)

add_library(strict_alignment MODULE strict_alignment.c)
target_link_libraries(strict_alignment PRIVATE ${CMAKE_DL_LIBS})
target_compile_definitions(strict_alignment PRIVATE _GNU_SOURCE EGL_NO_X11)
set_target_properties(strict_alignment PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

add_executable(renderer_name renderer_name.c)
target_link_libraries(renderer_name PRIVATE bugs_setup)
target_include_directories(renderer_name PRIVATE ../bugs)
