target_sources(jgfx_replay PRIVATE delta.c marks.c pictures.c queries.c steps.c)
target_link_libraries(jgfx_replay PUBLIC PkgConfig::PNG)
target_sources(jgfx PRIVATE command.c)
if(NOT JGFX_REPORTS)
    target_sources(jgfx_replay PRIVATE unsupported.c)
    return()
endif()

# An object library, so that page.c can be told here which files the assembler reads into it.
add_library(jgfx_report OBJECT
    archive_read.c archive_write.c gather.c make.c markdown.c page.c redacted.c server.c summary.c)
target_include_directories(jgfx_report PRIVATE ${LIBZIP_INCLUDE_DIRS})
target_link_libraries(jgfx_report PRIVATE jgfx_core PkgConfig::EGL PkgConfig::JANSSON)
file(GLOB page_files CONFIGURE_DEPENDS page/*)
set_source_files_properties(page.c PROPERTIES
    OBJECT_DEPENDS "${page_files}"
    COMPILE_DEFINITIONS PAGE_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}/page/")
target_sources(jgfx_replay PRIVATE $<TARGET_OBJECTS:jgfx_report>)
target_link_libraries(jgfx_replay PUBLIC PkgConfig::LIBZIP jgfx_remote)
