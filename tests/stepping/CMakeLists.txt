pkg_check_modules(STEPPING_GL REQUIRED IMPORTED_TARGET egl gl)
add_executable(stage_case stage_case.c)
target_compile_definitions(stage_case PRIVATE EGL_NO_X11)
target_link_libraries(stage_case PkgConfig::STEPPING_GL)
