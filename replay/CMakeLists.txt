set(libraries PkgConfig::EGL PkgConfig::JANSSON PkgConfig::PNG PkgConfig::ZSTD unistring m pthread)
# The support code of exported programs is embedded as text, and never linked.
set(left_out /output/export/support/ /replay/cli/main/)
if(JGFX_SYMBOLS)
    pkg_check_modules(LIBDW REQUIRED IMPORTED_TARGET GLOBAL libdw)
    list(APPEND libraries PkgConfig::LIBDW -l:libstdc++.so.6)
    list(APPEND left_out /symbols/file_none)
else()
    list(APPEND left_out /symbols/file_libdw)
endif()
if(JGFX_REPORTS)
    list(APPEND libraries PkgConfig::LIBZIP)
    list(APPEND left_out /report/unsupported /file/archive_none)
else()
    list(APPEND left_out "/file/archive_(read|write)"
         "/report/(gather|make|markdown|page|redacted|summary)")
endif()
if(JGFX_ASTC)
    list(APPEND libraries astcenc::astcenc)
    list(APPEND left_out /portable/astc_none)
else()
    list(APPEND left_out /portable/astc_library)
endif()
if(JGFX_EXR)
    # Only its C library, which starts quickly and needs nothing of C++.
    pkg_check_modules(OPENEXR REQUIRED OpenEXR)
    list(FILTER OPENEXR_LINK_LIBRARIES INCLUDE REGEX OpenEXRCore)
    list(APPEND libraries ${OPENEXR_LINK_LIBRARIES})
    set_source_files_properties(cli/files/exr_library.c PROPERTIES
        INCLUDE_DIRECTORIES "${OPENEXR_INCLUDE_DIRS}")
    list(APPEND left_out /files/exr_none)
else()
    list(APPEND left_out /files/exr_library)
endif()
list(JOIN left_out | left_out)

# The assembler reads the page's files into page.c.
file(GLOB page_files CONFIGURE_DEPENDS output/report/page/*)
set_source_files_properties(output/report/page.c PROPERTIES
    OBJECT_DEPENDS "${page_files}"
    COMPILE_DEFINITIONS PAGE_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}/output/report/page/")

add_library(jgfx_replay STATIC)
add_folders(jgfx_replay MATCHING "^replay/" EXCEPT "${left_out}" USING ${libraries})
target_link_libraries(jgfx_replay PUBLIC jgfx_core ${libraries})
add_subdirectory(output/export)

add_executable(jgfx)
add_folders(jgfx MATCHING "^replay/cli/main" USING ${libraries})
target_link_libraries(jgfx PRIVATE jgfx_replay)
add_dependencies(jgfx jgfx-agent)
