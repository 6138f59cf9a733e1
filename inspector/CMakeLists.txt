enable_language(CXX)
set(CMAKE_CXX_STANDARD 11)

find_package(Threads REQUIRED)
pkg_check_modules(INSPECTOR_DEPS REQUIRED IMPORTED_TARGET imgui sdl2 fontconfig glesv2)

add_executable(jgfx-inspect
    edits.c inspector.c main.c preferences.c prefetch.c
    client/draw_list.c client/fields.c client/image.c client/lane.c client/login.c client/store.c
    client/worker.c
    panels/draws.c
    panels/notices.c
    panels/overlay.c
    panels/panels.c
    panels/picture.c panels/picture_export.c panels/picture_range.c panels/picture_subject.c
    panels/shaders.c
    panels/state.c
    panels/textures.c
    panels/uniforms.c
    shell/application.c shell/banners.c shell/dialog.c shell/docks.c shell/file_dialog.c
    shell/header.c shell/keys.c shell/status.c
    ui/atlas.cpp ui/bridge.cpp ui/fonts.c ui/renderer.c ui/viewer.c ui/widgets.c ui/window.c)
target_include_directories(jgfx-inspect PRIVATE ${PROJECT_SOURCE_DIR})
target_compile_definitions(jgfx-inspect PRIVATE _GNU_SOURCE JGFX_VERSION="${PROJECT_VERSION}")
target_link_libraries(jgfx-inspect PRIVATE
    PkgConfig::INSPECTOR_DEPS PkgConfig::JANSSON PkgConfig::PNG Threads::Threads m)
add_dependencies(jgfx-inspect jgfx)
