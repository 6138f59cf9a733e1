add_executable(heavy_draw heavy_draw.c)
target_link_libraries(heavy_draw PRIVATE jgfx_core PkgConfig::EGL)

add_library(honest_timers MODULE honest_timers.c)
target_compile_definitions(honest_timers PRIVATE _GNU_SOURCE EGL_NO_X11)
target_link_libraries(honest_timers PRIVATE ${CMAKE_DL_LIBS})

add_library(counting_driver MODULE counting_driver.c)
target_compile_definitions(counting_driver PRIVATE _GNU_SOURCE EGL_NO_X11)
target_link_libraries(counting_driver PRIVATE ${CMAKE_DL_LIBS})
set_target_properties(counting_driver PROPERTIES
    LIBRARY_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/lib/tests)

add_executable(load load.c ../programs/load_linked.c ../pipeline/own_nvtx.c)
target_link_libraries(load PRIVATE painter_parts PkgConfig::EGL GLESv2 ${CMAKE_DL_LIBS} pthread)

add_executable(workload workload_main.c workload_parts.c workloads.c)
target_compile_definitions(workload PRIVATE _GNU_SOURCE EGL_NO_X11)
# Its own time is the yardstick, so that must not depend on the kind of build.
target_compile_options(workload PRIVATE -O2)
target_link_libraries(workload PRIVATE painter_parts PkgConfig::EGL GLESv2)

if(NOT CMAKE_CROSSCOMPILING)
    pkg_check_modules(BENCHMARK_GL REQUIRED IMPORTED_TARGET egl gl)
    foreach(name immediate_load tiny_draws)
        add_executable(${name} ${name}.c ../programs/setting.c)
        target_compile_definitions(${name} PRIVATE _GNU_SOURCE EGL_NO_X11)
        target_link_libraries(${name} PRIVATE PkgConfig::BENCHMARK_GL)
    endforeach()
endif()
