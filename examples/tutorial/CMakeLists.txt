# The tutorial's reader compiles it. It is built here too, so that the lint sees it.
pkg_check_modules(DETECTOR_DEPS REQUIRED IMPORTED_TARGET egl glesv2)

add_library(detector OBJECT detector.c)
target_link_libraries(detector PRIVATE PkgConfig::DETECTOR_DEPS)
