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
