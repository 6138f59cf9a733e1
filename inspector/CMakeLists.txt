enable_language(CXX)
set(CMAKE_CXX_STANDARD 11)

find_package(Threads REQUIRED)
pkg_check_modules(INSPECTOR_DEPS REQUIRED IMPORTED_TARGET imgui sdl2 fontconfig glesv2)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c *.cpp)
add_executable(jgfx-inspect ${sources})
target_include_directories(jgfx-inspect PRIVATE ${PROJECT_SOURCE_DIR})
target_compile_definitions(jgfx-inspect PRIVATE _GNU_SOURCE JGFX_VERSION="${PROJECT_VERSION}")
target_link_libraries(jgfx-inspect PRIVATE
    PkgConfig::INSPECTOR_DEPS PkgConfig::JANSSON PkgConfig::PNG Threads::Threads m)
add_dependencies(jgfx-inspect jgfx)
