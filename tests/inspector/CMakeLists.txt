find_package(PkgConfig REQUIRED)
pkg_check_modules(COLORED_DRAWS_DEPS REQUIRED IMPORTED_TARGET egl glesv2)

add_executable(colored_draws colored_draws.c)
target_link_libraries(colored_draws PRIVATE PkgConfig::COLORED_DRAWS_DEPS)

foreach(program tiles depth_ramp video_planes carried_data)
    add_executable(${program} ${program}.c)
    target_link_libraries(${program} PRIVATE bugs_setup)
endforeach()

add_library(faulty_driver MODULE faulty_driver.c)
target_compile_definitions(faulty_driver PRIVATE _GNU_SOURCE EGL_NO_X11)
target_link_libraries(faulty_driver PRIVATE ${CMAKE_DL_LIBS})
set_target_properties(faulty_driver PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/tests)

pkg_check_modules(DROP_FILE_DEPS REQUIRED IMPORTED_TARGET x11)
add_executable(drop_file drop_file.c)
target_link_libraries(drop_file PRIVATE PkgConfig::DROP_FILE_DEPS)

add_library(weston_seat MODULE weston_seat.c)
set_target_properties(weston_seat PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/tests)
