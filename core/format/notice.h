/* Every way in which a capture or a replay can fall short of exact. Codes are stored in captures
 * and printed in JSON, so they never change. A message is its subject followed by the text. */
#pragma once

#define NOTICE_LIST(NOTICE)                                                                        \
    NOTICE(UNSUPPORTED_CALL, "unsupported_call",                                                   \
           "is not supported, so replay leaves it out. Capture with --hide-extensions if the "     \
           "program can do without it")                                                            \
    NOTICE(UNSUPPORTED_EARLIER, "unsupported_earlier",                                             \
           "is not supported, so replay lacks what it did before these frames. Capture with "      \
           "--hide-extensions if the program can do without it")                                   \
    NOTICE(OLD_CONTEXT, "old_context",                                                             \
           "is older than OpenGL ES 3.1 or OpenGL 3.2, so not all of its state could be saved")    \
    NOTICE(CONTENTS_LOST, "contents_lost", "could not be read, so replay lacks its contents")      \
    NOTICE(STORED_DECODED, "stored_decoded",                                                       \
           "is stored decoded: it samples the same, but takes no compressed update")               \
    NOTICE(STORED_CONVERTED, "stored_converted",                                                   \
           "is stored as the 8-bit RGB that the driver converts it to, so replay can differ by "   \
           "rounding")                                                                             \
    NOTICE(                                                                                        \
        NO_SOURCE, "no_source",                                                                    \
        "has no shader source in the capture, so it replays only on the same driver, if at all")   \
    NOTICE(STATE_LOST, "state_lost", "could not be saved exactly")                                 \
    NOTICE(NOT_SAVED, "not_saved",                                                                 \
           "is not in the capture at this point, since the program has not read it in these "      \
           "frames so far. Capture with --all-resources to keep it")                               \
    NOTICE(MAP_UNREAD, "map_unread",                                                               \
           "is mapped persistently, so bytes that no call has read since the program wrote them "  \
           "can be out of date")                                                                   \
    NOTICE(DATA_TOO_BIG, "data_too_big", "passes more than 2 GiB, which was not recorded")         \
    NOTICE(TABLE_FULL, "table_full",                                                               \
           "ran out of room in the program, so replay may lack some of what it held")              \
    NOTICE(UNKNOWN_CALL, "unknown_call", "is unknown to this jgfx, so replay leaves it out")       \
    NOTICE(BAD_CALL, "bad_call",                                                                   \
           "has arguments that do not fit its data, so replay leaves it out")                      \
    NOTICE(REPLAY_ERROR, "replay_error", "here, but not on the device")                            \
    NOTICE(LINK_FAILED, "link_failed", "(it linked on the device)")                                \
    NOTICE(SHADER_FIXED, "shader_fixed", "to suit this driver; jgfx shader --fixed shows it")      \
    NOTICE(NOT_RESTORED, "not_restored", "could not be restored on this driver")                   \
    NOTICE(OTHER_SURFACE, "other_surface", "has no exact match on this driver")                    \
    NOTICE(MISSING_CALL, "missing_call", "is not offered by this driver, so replay leaves it out") \
    NOTICE(MISSING_PROFILE, "missing_profile",                                                     \
           "is not offered by this driver, so replay leaves out that context")                     \
    NOTICE(FEWER_SAMPLES, "fewer_samples", "on this driver, so edges can differ")                  \
    NOTICE(MISSING_FORMAT, "missing_format",                                                       \
           "has a format that this driver lacks, so it shows as magenta. Capture with --portable " \
           "to see the device's pixels")                                                           \
    NOTICE(DECODED_FORMAT, "decoded_format",                                                       \
           "has a format that this driver lacks, so it holds the pixels that the device decoded")  \
    NOTICE(EMULATED, "emulated", "is emulated at replay, so it can differ by rounding")            \
    NOTICE(READ_DIFFERS, "read_differs", "read other pixels here than on the device")              \
    NOTICE(REDACTED, "redacted", "is redacted, so patterns stand in for some of its images")       \
    NOTICE(REDUCED, "reduced", "is reduced, so it draws less than the program did")                \
    NOTICE(DAMAGED_FILE, "damaged_file", "and what lies there is missing from the replay")

enum notice {
#define NOTICE(name, code, text) NOTICE_##name,
    NOTICE_LIST(NOTICE)
#undef NOTICE
};

const char *notice_code(enum notice notice);
/* NULL for a code from a later jgfx. */
const char *notice_text(const char *code);
