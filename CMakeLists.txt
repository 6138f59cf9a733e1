cmake_minimum_required(VERSION 3.16)
project(jgfx VERSION 0.1.0 LANGUAGES C ASM)

option(JGFX_INSPECTOR "Build jgfx-inspect, which needs SDL2 and Dear ImGui" ON)
option(JGFX_EXAMPLES "Build gl_app, which needs GLFW, and glx_viewer" ON)
option(JGFX_SYMBOLS "Resolve call stacks, which needs libdw" ON)
option(JGFX_REPORTS "Write and open report zips, which needs libzip" ON)
option(JGFX_EXR "Write OpenEXR images, which needs OpenEXR 3.1" ON)
option(JGFX_ASTC "Decode ASTC textures where the driver cannot, which needs libastcenc" ON)
option(JGFX_TESTS "Build the test programs" ON)
option(JGFX_FUZZ "Build the fuzz targets, which needs Clang" OFF)
option(JGFX_WERROR "Treat warnings as errors" OFF)

if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE RelWithDebInfo CACHE STRING "" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
add_compile_options(-Wall -Wextra $<$<BOOL:${JGFX_WERROR}>:-Werror>)

find_package(PkgConfig REQUIRED)
pkg_check_modules(EGL REQUIRED IMPORTED_TARGET egl)
pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET jansson>=2.13)
pkg_check_modules(PNG REQUIRED IMPORTED_TARGET libpng)
pkg_check_modules(ZSTD REQUIRED IMPORTED_TARGET libzstd)
# Compiled in from its header. Before 0.8 it gave other hashes than those that captures hold.
pkg_check_modules(XXHASH REQUIRED libxxhash>=0.8)

# A board seldom has what the window and the tests need, and the command line works without them.
function(add_optional_part option folder title)
    if(NOT ${option})
        return()
    endif()
    set(missing)
    foreach(module ${ARGN})
        execute_process(COMMAND ${PKG_CONFIG_EXECUTABLE} --exists ${module} RESULT_VARIABLE lacks)
        if(lacks)
            list(APPEND missing ${module})
        endif()
    endforeach()
    if(missing)
        list(JOIN missing ", " missing)
        message(NOTICE "Leaving out ${title}: pkg-config does not find ${missing}. Install the "
                       "development packages and run cmake again, or pass -D${option}=OFF.")
    else()
        add_subdirectory(${folder})
    endif()
endfunction()

function(leave_out_unless_found option module package title)
    if(NOT ${option})
        return()
    endif()
    execute_process(COMMAND ${PKG_CONFIG_EXECUTABLE} --exists ${module} RESULT_VARIABLE lacks)
    if(lacks)
        message(NOTICE "Leaving out ${title}: pkg-config does not find ${module}. Install "
                       "${package} and run cmake again, or pass -D${option}=OFF.")
        set(${option} OFF PARENT_SCOPE)
    endif()
endfunction()

leave_out_unless_found(JGFX_SYMBOLS libdw libdw-dev "names in call stacks")
leave_out_unless_found(JGFX_EXR "OpenEXR >= 3.1" libopenexr-dev ".exr files")
leave_out_unless_found(JGFX_REPORTS libzip libzip-dev "report zips")
if(JGFX_REPORTS)
    pkg_check_modules(LIBZIP REQUIRED IMPORTED_TARGET libzip)
endif()

if(JGFX_ASTC)
    # It has no pkg-config file, and its header is C++.
    include(CheckLanguage)
    check_language(CXX)
    find_package(astcenc CONFIG QUIET)
    if(astcenc_FOUND AND CMAKE_CXX_COMPILER)
        enable_language(CXX)
        # The one file that calls it uses nothing of C++, so programs are still linked as C.
        set(CMAKE_CXX_LINKER_PREFERENCE_PROPAGATES OFF)
    else()
        message(NOTICE "Building without an ASTC decoder: it needs libastcenc-dev and a C++ "
                       "compiler. Install them and run cmake again, or pass -DJGFX_ASTC=OFF.")
        set(JGFX_ASTC OFF)
    endif()
endif()

add_custom_target(jgfx_version
    COMMAND ${CMAKE_COMMAND} -DSOURCE=${PROJECT_SOURCE_DIR} -DVERSION=${PROJECT_VERSION}
            -DOUTPUT=${PROJECT_BINARY_DIR}/version/version.h -P ${PROJECT_SOURCE_DIR}/cmake/version.cmake
    BYPRODUCTS ${PROJECT_BINARY_DIR}/version/version.h
    VERBATIM)

include(cmake/folders.cmake)
add_subdirectory(core)
add_subdirectory(interposer)
add_subdirectory(replay)
add_optional_part(JGFX_INSPECTOR inspector jgfx-inspect sdl2 imgui fontconfig glesv2)
add_optional_part(JGFX_EXAMPLES examples/gl_app gl_app glfw3 glesv2)
add_optional_part(JGFX_EXAMPLES examples/glx_viewer glx_viewer gl x11)
add_optional_part(JGFX_TESTS tests "the tests" cmocka sdl2 epoxy gl glesv2 x11)
add_subdirectory(packaging)
if(JGFX_FUZZ OR TARGET unit_tests)
    add_subdirectory(tests/fuzz)
endif()
