enable_language(CXX)
set(CMAKE_CXX_STANDARD 11)

find_package(Threads REQUIRED)
pkg_check_modules(INSPECTOR_DEPS REQUIRED IMPORTED_TARGET imgui sdl2 fontconfig glesv2 x11 wayland-client)

add_executable(jgfx-inspect)
add_folders(jgfx-inspect MATCHING "^inspector" USING PkgConfig::INSPECTOR_DEPS PkgConfig::JANSSON)
target_link_libraries(jgfx-inspect PRIVATE
    jgfx_core PkgConfig::INSPECTOR_DEPS PkgConfig::JANSSON PkgConfig::PNG Threads::Threads m)
add_dependencies(jgfx-inspect jgfx)
