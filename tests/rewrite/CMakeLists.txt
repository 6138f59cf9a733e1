foreach(program routes depth_rows sprites)
    add_executable(${program} ${program}.c)
    target_link_libraries(${program} PRIVATE bugs_setup)
    target_include_directories(${program} PRIVATE ../bugs)
endforeach()

pkg_check_modules(REWRITE_GLX REQUIRED IMPORTED_TARGET gl x11)
add_executable(desktop_routes desktop_routes.c)
target_link_libraries(desktop_routes PRIVATE PkgConfig::REWRITE_GLX)
