enable_language(CXX)
set(CMAKE_CXX_STANDARD 11)

find_package(Threads REQUIRED)
pkg_check_modules(INSPECTOR_DEPS REQUIRED IMPORTED_TARGET imgui sdl2 fontconfig glesv2)

add_executable(jgfx-inspect
    inspector.c layout.c main.c prefetch.c
    client/draw_list.c client/fields.c client/image.c client/login.c client/store.c
    client/worker.c
    panels/draws.c panels/header.c panels/notices.c panels/panels.c panels/picture.c
    panels/shaders.c panels/state.c panels/status.c panels/textures.c panels/uniforms.c
    ui/bridge.cpp ui/fonts.c ui/renderer.c ui/viewer.c ui/widgets.c ui/window.c)
target_include_directories(jgfx-inspect PRIVATE ${PROJECT_SOURCE_DIR})
target_compile_definitions(jgfx-inspect PRIVATE _GNU_SOURCE JGFX_VERSION="${PROJECT_VERSION}")
target_link_libraries(jgfx-inspect PRIVATE
    PkgConfig::INSPECTOR_DEPS PkgConfig::JANSSON Threads::Threads m)
add_dependencies(jgfx-inspect jgfx)
