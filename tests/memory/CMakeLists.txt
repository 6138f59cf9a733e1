find_package(Threads REQUIRED)
pkg_check_modules(CHURNER_GLES REQUIRED IMPORTED_TARGET egl glesv2)

add_executable(churner churner.c ../programs/load_linked.c)
target_compile_definitions(churner PRIVATE _GNU_SOURCE EGL_NO_X11)
target_include_directories(churner PRIVATE ../programs)
target_link_libraries(churner painter_parts PkgConfig::CHURNER_GLES Threads::Threads
    ${CMAKE_DL_LIBS})
