# The toolchain of scripts/jetson-bundle. JGFX_CROSS holds root/, with Debian's arm64 libraries, and
# glibc/, from old-glibc/make-stubs.
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR aarch64)
set(CMAKE_C_COMPILER aarch64-linux-gnu-gcc)
list(APPEND CMAKE_TRY_COMPILE_PLATFORM_VARIABLES JGFX_CROSS)

set(libraries ${JGFX_CROSS}/root/usr/lib/aarch64-linux-gnu)
set(CMAKE_FIND_ROOT_PATH ${JGFX_CROSS}/root)
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
set(CMAKE_FIND_ROOT_PATH_MODE_LIBRARY ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_INCLUDE ONLY)
set(CMAKE_C_STANDARD_INCLUDE_DIRECTORIES ${JGFX_CROSS}/root/usr/include)
set(CMAKE_SKIP_RPATH ON CACHE BOOL "" FORCE)
set(ENV{PKG_CONFIG_LIBDIR} ${libraries}/pkgconfig)
set(ENV{PKG_CONFIG_PATH} "")


# The board's libEGL takes the place of Debian's, so what that one needs does not matter.
set(linking "-L\"${JGFX_CROSS}/glibc\" -L\"${libraries}\" -Wl,--allow-shlib-undefined")
set(CMAKE_EXE_LINKER_FLAGS_INIT "${linking} -Wl,--wrap=__libc_start_main")
set(CMAKE_MODULE_LINKER_FLAGS_INIT "${linking} -Wl,--no-undefined")
# What the static libpng needs.
set(CMAKE_C_STANDARD_LIBRARIES "-lz -lm")
