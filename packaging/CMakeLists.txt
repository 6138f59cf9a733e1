# The programs find each other from their own place, so the folders are fixed: bin/ and lib/jgfx/.
install(TARGETS jgfx jgfx-capture DESTINATION bin)
install(TARGETS jgfx-agent jgfx-interposer jgfx-injection DESTINATION lib/jgfx)
install(FILES ${PROJECT_BINARY_DIR}/lib/jgfx/jetson-bundle.tar.gz DESTINATION lib/jgfx OPTIONAL)
install(FILES ../interposer/include/jgfx.h DESTINATION include)
install(FILES ../README.md DESTINATION share/doc/jgfx)
install(DIRECTORY ../docs DESTINATION share/doc/jgfx)
install(DIRECTORY vscode DESTINATION share/jgfx)
install(FILES jgfx-mime.xml DESTINATION share/mime/packages RENAME jgfx.xml)

set(programs jgfx jgfx-capture)
if(TARGET jgfx-inspect)
    list(APPEND programs jgfx-inspect)
    install(TARGETS jgfx-inspect DESTINATION bin)
    install(FILES jgfx-inspect.desktop DESTINATION share/applications)
    install(FILES jgfx.svg DESTINATION share/icons/hicolor/scalable/apps)
endif()

foreach(program ${programs})
    install(FILES completion.bash DESTINATION share/bash-completion/completions RENAME ${program})
    # The page is made from what the program itself prints.
    if(NOT CMAKE_CROSSCOMPILING)
        install(CODE "
            execute_process(
                COMMAND \"${JGFX_PYTHON}\" -B \"${CMAKE_CURRENT_SOURCE_DIR}/man_page.py\"
                        \"$<TARGET_FILE:${program}>\" \"${CMAKE_CURRENT_BINARY_DIR}/${program}.1.gz\"
                RESULT_VARIABLE failed)
            if(failed)
                message(FATAL_ERROR \"Cannot make the manual page of ${program}.\")
            endif()")
        install(FILES ${CMAKE_CURRENT_BINARY_DIR}/${program}.1.gz DESTINATION share/man/man1)
    endif()
endforeach()

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The jgfx developers")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "frame capture and replay debugger for OpenGL and OpenGL ES")
set(CPACK_PACKAGE_DESCRIPTION "Saves chosen frames of an unmodified program, replays them with no display,
and steps through their draws with state, textures, shaders and timings.")
set(CPACK_STRIP_FILES ON)
set(CPACK_OUTPUT_CONFIG_FILE ${PROJECT_BINARY_DIR}/CPackConfig.cmake)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# These are loaded at run time, where dpkg-shlibdeps does not see them.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libgles2, libegl-mesa0, libgl1-mesa-dri")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "fonts-inter, fonts-dejavu-core, openssh-client")
include(CPack)
