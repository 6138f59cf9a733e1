find_package(PkgConfig REQUIRED)
pkg_check_modules(COLORED_DRAWS_DEPS REQUIRED IMPORTED_TARGET egl glesv2)

add_executable(colored_draws colored_draws.c)
target_link_libraries(colored_draws PRIVATE PkgConfig::COLORED_DRAWS_DEPS)
