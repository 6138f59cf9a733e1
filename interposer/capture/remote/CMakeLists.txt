target_sources(jgfx_capture_parts PRIVATE capture.c)
