find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
pkg_check_modules(SCENARIO_DEPS REQUIRED IMPORTED_TARGET egl glesv2 x11)

add_executable(scenario
    client_arrays.c
    compute.c
    contexts.c deferred.c
    draw.c
    errors.c
    extensions.c
    framebuffers.c
    harness.c
    images.c
    lifetimes.c
    maps.c
    programs.c
    spanning.c
    stages.c
    state.c
    textures.c
    threads.c
    transfers.c
    uniforms.c
    unpromised.c
    vertices.c)
target_link_libraries(scenario PRIVATE PkgConfig::SCENARIO_DEPS Threads::Threads)

if(NOT CMAKE_CROSSCOMPILING)
    pkg_check_modules(DESKTOP_SCENARIO_DEPS REQUIRED IMPORTED_TARGET egl gl x11)
    file(GLOB desktop_themes CONFIGURE_DEPENDS desktop/*.c)
    add_executable(desktop_scenario draw.c harness.c ${desktop_themes})
    target_compile_definitions(desktop_scenario PRIVATE SCENARIO_DESKTOP)
    target_include_directories(desktop_scenario PRIVATE .)
    target_link_libraries(desktop_scenario PRIVATE PkgConfig::DESKTOP_SCENARIO_DEPS Threads::Threads m)

    foreach(driver imaging_driver linear_window_driver literal_driver renumbering_driver)
        add_library(${driver} MODULE ${driver}.c)
        target_compile_definitions(${driver} PRIVATE _GNU_SOURCE EGL_NO_X11)
        target_link_libraries(${driver} PRIVATE ${CMAKE_DL_LIBS})
        set_target_properties(${driver} PROPERTIES
            LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/tests)
    endforeach()
endif()
