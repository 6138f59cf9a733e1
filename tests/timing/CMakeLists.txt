add_executable(workloads workloads.c)
target_include_directories(workloads PRIVATE ../bugs)
target_link_libraries(workloads PRIVATE bugs_setup)

add_library(priced_timers MODULE priced_timers.c)
target_compile_definitions(priced_timers PRIVATE _GNU_SOURCE EGL_NO_X11)
target_link_libraries(priced_timers PRIVATE ${CMAKE_DL_LIBS})
set_target_properties(priced_timers PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/tests)
