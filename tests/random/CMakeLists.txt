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
    main.c
    model.c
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
