# The programs find each other from their own place, so the folders are fixed: bin/ and lib/jgfx/.
install(TARGETS jgfx jgfx-capture DESTINATION bin)
install(TARGETS jgfx-agent jgfx-interposer jgfx-injection DESTINATION lib/jgfx)
install(FILES ${PROJECT_BINARY_DIR}/lib/jgfx/jetson-bundle.tar.gz DESTINATION lib/jgfx OPTIONAL)
install(FILES ../interposer/include/jgfx.h DESTINATION include)
install(FILES ../README.md DESTINATION share/doc/jgfx)
install(DIRECTORY ../docs DESTINATION share/doc/jgfx)
install(DIRECTORY ../examples/tutorial DESTINATION share/jgfx/examples FILES_MATCHING PATTERN *.c)
install(DIRECTORY vscode DESTINATION share/jgfx)
install(FILES jgfx-mime.xml DESTINATION share/mime/packages RENAME jgfx.xml)

# The Python module finds bin/jgfx from its own place too, so the build folder has it in the same.
set(modules lib/python3/dist-packages)
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/${modules})
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/python/jgfx ${PROJECT_BINARY_DIR}/${modules}/jgfx SYMBOLIC)
install(DIRECTORY ../python/jgfx DESTINATION ${modules} PATTERN __pycache__ EXCLUDE)
install(DIRECTORY ../examples/python DESTINATION share/jgfx/examples USE_SOURCE_PERMISSIONS
        FILES_MATCHING PATTERN *.py PATTERN __pycache__ EXCLUDE PATTERN .* EXCLUDE)
# Under /usr, Debian's Python looks there. Under any other prefix a .pth file leads it there.
install(CODE "
    get_filename_component(prefix \"\${CMAKE_INSTALL_PREFIX}\" ABSOLUTE)
    if(NOT prefix MATCHES \"/usr$\")
        execute_process(
            COMMAND \"${JGFX_PYTHON}\" -B \"${CMAKE_CURRENT_SOURCE_DIR}/python_site.py\" \"\${prefix}\"
            OUTPUT_VARIABLE site)
        file(INSTALL \"${CMAKE_CURRENT_SOURCE_DIR}/jgfx.pth\" DESTINATION \"\${site}\")
    endif()")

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
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libgles2, libegl-mesa0, libgl1-mesa-dri, python3, python3-numpy")
set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA ${CMAKE_CURRENT_SOURCE_DIR}/prerm)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS
    "fonts-inter, fonts-dejavu-core, libdecor-0-plugin-1-cairo, openssh-client")
include(CPack)
