find_package(PkgConfig REQUIRED)
pkg_check_modules(GL_APP_DEPS REQUIRED IMPORTED_TARGET glfw3 egl glesv2)

add_executable(gl_app
    annotate.c
    lighting.c
    main.c
    matrix.c
    mesh.c
    post.c
    program.c
    scene.c
    target.c
    texture.c
    window.c)
target_link_libraries(gl_app PRIVATE PkgConfig::GL_APP_DEPS m)
