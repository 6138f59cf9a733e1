# Scenarios of which a capture should hold little, for OpenGL ES and for desktop OpenGL.
find_package(PkgConfig REQUIRED)
set(sources late_readers.c rings.c targets.c uploads.c ../scenarios/draw.c ../scenarios/harness.c)

pkg_check_modules(SPARING_DEPS REQUIRED IMPORTED_TARGET egl glesv2 x11)
add_executable(sparing ${sources})
target_compile_definitions(sparing PRIVATE SCENARIO_OWN_THEMES)
target_include_directories(sparing PRIVATE ../scenarios)
target_link_libraries(sparing PRIVATE PkgConfig::SPARING_DEPS)

if(NOT CMAKE_CROSSCOMPILING)
    pkg_check_modules(DESKTOP_SPARING_DEPS REQUIRED IMPORTED_TARGET egl gl x11)
    add_executable(desktop_sparing ${sources})
    target_compile_definitions(desktop_sparing PRIVATE SCENARIO_DESKTOP)
    target_include_directories(desktop_sparing PRIVATE ../scenarios)
    target_link_libraries(desktop_sparing PRIVATE PkgConfig::DESKTOP_SPARING_DEPS)
endif()
