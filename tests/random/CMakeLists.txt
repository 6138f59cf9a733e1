find_package(PkgConfig REQUIRED)
pkg_check_modules(RANDOM_PROGRAM_GL REQUIRED IMPORTED_TARGET egl glesv2)

add_executable(random_program
    buffer_maps.c
    buffers.c
    contexts.c
    draws.c
    errors.c
    feedback.c
    formats.c
    framebuffer_transfers.c
    framebuffers.c
    log.c
    main.c
    model.c
    operation.c
    operations.c
    output.c
    programs.c
    queries.c
    random.c
    renderbuffers.c
    sampling.c
    shaders.c
    state.c
    texture_images.c
    textures.c
    vertex_arrays.c
)
target_compile_features(random_program PRIVATE c_std_11)
target_link_libraries(random_program PRIVATE PkgConfig::RANDOM_PROGRAM_GL)

if(NOT CMAKE_CROSSCOMPILING)
    pkg_check_modules(RANDOM_DESKTOP_GL REQUIRED IMPORTED_TARGET egl gl)
    file(GLOB desktop_sources CONFIGURE_DEPENDS desktop/*.c)
    add_executable(random_desktop log.c operation.c random.c ${desktop_sources})
    target_include_directories(random_desktop PRIVATE .)
    target_link_libraries(random_desktop PRIVATE PkgConfig::RANDOM_DESKTOP_GL)
endif()
