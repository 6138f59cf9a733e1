/* jgfx doctor: finds out what this machine can do by trying it. */
#include "core/base/whole_file.h"
#include "core/base/process.h"
#include "core/remote/bundle.h"
#include "replay/cli/command.h"
#include "replay/cli/commands/doctor_round_trip.h"
#include "version.h"
#include "replay/cli/remote/run.h"
#include <fcntl.h>
#include <limits.h>
#include <string.h>
#include <unistd.h>

#define INSTALL_DRIVER                                                                             \
    "On a PC, install libegl-mesa0 and libgl1-mesa-dri. On a Jetson, install nvidia-l4t-3d-core "  \
    "and join the group video."

/* Drivers of this version offer most of what 4.6 adds as extensions. */
#define RECENT_DESKTOP_VERSION 45

struct examination {
    json_t *checks;
    char home[PATH_MAX]; /* holds bin/ and lib/ */
    bool has_failed;
};

struct path {
    char text[PATH_MAX + 64];
};

static struct path own_path(const struct examination *examination, const char *name) {
    struct path path;
    snprintf(path.text, sizeof path.text, "%s/%s", examination->home, name);
    return path;
}

/* `result` is "ok", "limited" or "failed". Takes the reference to `detail`. */
static void report(struct examination *examination, const char *check, const char *result,
                   json_t *detail, const char *remedy) {
    examination->has_failed |= strcmp(result, "failed") == 0;
    json_array_append_new(examination->checks,
                          json_pack("{s:s,s:s,s:o?,s:s?}", "check", check, "result", result,
                                    "detail", detail, "remedy", remedy));
}

/* Runs a command, whose messages pass through unless it `is_quiet`. Gives what it printed if that
 * is JSON, else JSON's null, or NULL if it failed. */
static json_t *run(const char *const *words, bool is_quiet) {
    FILE *output = tmpfile();
    if (!output)
        return NULL;
    struct process_setup setup = {.output = fileno(output),
                                  .errors = is_quiet ? PROCESS_NOWHERE : 0};
    bool has_passed = process_run(words, &setup, NULL);
    rewind(output);
    json_t *answer = has_passed ? json_loadf(output, 0, NULL) : NULL;
    fclose(output);
    return answer || !has_passed ? answer : json_null();
}

static bool succeeds(const char *const *words, bool is_quiet) {
    json_t *answer = run(words, is_quiet);
    json_decref(answer);
    return answer;
}

static void check_features(struct examination *examination, const json_t *driver) {
    static const char *const decoded = "Capture with --portable to see such textures here.";
    const char *const features[][3] = {
        {"camera_images", " GL_OES_EGL_image_external_essl3 ",
         "Replay rewrites the samplers of such shaders."},
        {"astc", " GL_KHR_texture_compression_astc_ldr ",
         "Replay decodes such textures, if jgfx was built with libastcenc. Capture with --portable "
         "to see the device's own pixels."},
        {"s3tc", " GL_EXT_texture_compression_s3tc ", decoded},
        {"bptc", " GL_EXT_texture_compression_bptc ", decoded},
        {"timer_queries", " GL_EXT_disjoint_timer_query ", "Draws are timed by the CPU's clock."},
    };
    for (size_t i = 0; i < COUNT_OF(features); i++) {
        bool has = strstr(field_text(driver, "extensions"), features[i][1]);
        report(examination, features[i][0], has ? "ok" : "limited",
               json_sprintf("the driver %s%.*s", has ? "has" : "lacks",
                            (int)strlen(features[i][1]) - 1, features[i][1]),
               has ? NULL : features[i][2]);
    }
    bool has_enough = field_integer(driver, "samples") >= 8;
    report(examination, "samples", has_enough ? "ok" : "limited",
           json_sprintf("up to %d a pixel", (int)field_integer(driver, "samples")),
           has_enough ? NULL : "A capture that has more replays with other edges.");
}

static void check_profile(struct examination *examination, const json_t *driver, const char *check,
                          enum gl_profile profile) {
    int version = (int)field_integer(driver, check);
    bool is_recent = version >= RECENT_DESKTOP_VERSION;
    report(examination, check, is_recent ? "ok" : "limited",
           version ? json_sprintf("%s, up to version %d.%d", profile_name(profile), version / 10,
                                  version % 10)
                   : json_sprintf("the driver lacks %s", profile_name(profile)),
           is_recent ? NULL
           : version ? "Calls and shaders of later versions are left out. " INSTALL_DRIVER
                     : "Captures of such contexts do not replay here. " INSTALL_DRIVER);
}

static void check_capture(struct examination *examination) {
    struct path jgfx = own_path(examination, "bin/jgfx"),
                capturer = own_path(examination, "bin/jgfx-capture");
    const char *folder = getenv("TMPDIR");
    char file[PATH_MAX];
    snprintf(file, sizeof file, "%s/jgfx-doctor-XXXXXX", folder && *folder ? folder : P_tmpdir);
    int fd = mkstemp(file);
    const char *const capture[] = {capturer.text, "--frames", "1-2",    "--output", file,
                                   "--",          jgfx.text,  "doctor", "--trial",  NULL};
    if (fd < 0) {
        report(examination, "capture", "failed",
               json_string("no temporary file can be made for a test capture"),
               "Set TMPDIR to a folder that you can write to.");
        return;
    }
    whole_file_guard(file);
    /* If it fails, it is run again so that it says why. */
    if (!succeeds(capture, true) && !succeeds(capture, false))
        report(examination, "capture", "failed",
               json_string("a small program could not be captured"),
               "See the message from jgfx-capture. Keep bin/ and lib/jgfx/ side by side.");
    else if (!succeeds((const char *const[]){jgfx.text, "replay", file, "--check", NULL}, false))
        report(examination, "capture", "failed",
               json_string("a small program was captured, but does not replay to the same pixels"),
               "Report this, with the output of jgfx doctor.");
    else
        report(examination, "capture", "ok",
               json_string("a small program was captured, and replays bit for bit"), NULL);
    close(fd);
    unlink(file);
    whole_file_guard(NULL);
}

static void check_driver(struct examination *examination) {
    struct path jgfx = own_path(examination, "bin/jgfx");
    json_t *driver = run((const char *const[]){jgfx.text, "doctor", "--trial", NULL}, true);
    if (!field_text(driver, "extensions")) {
        report(examination, "replay", "failed",
               json_string("no EGL driver gives an OpenGL ES 3 context without a window"),
               INSTALL_DRIVER);
        report(examination, "capture", "failed", json_string("there is no driver to try it on"),
               NULL);
    } else {
        bool is_old = field_integer(driver, "es") < 32;
        report(
            examination, "replay", is_old ? "limited" : "ok",
            json_sprintf("%s; %s", field_text(driver, "renderer"), field_text(driver, "version")),
            is_old ? "Calls of later ES versions are left out. " INSTALL_DRIVER : NULL);
        check_profile(examination, driver, "core_profile", PROFILE_CORE);
        check_profile(examination, driver, "compatibility_profile", PROFILE_COMPATIBILITY);
        check_capture(examination);
        check_features(examination, driver);
    }
    json_decref(driver);
}

static bool has_variable(const char *name) {
    const char *value = getenv(name);
    return value && *value;
}

static void check_inspector(struct examination *examination) {
    struct path inspector = own_path(examination, "bin/jgfx-inspect");
    if (!succeeds((const char *const[]){inspector.text, "--version", NULL}, true))
        report(examination, "inspector", "limited",
               json_string("jgfx-inspect is not installed, or lacks a library"),
               "Open captures on a PC. It needs libsdl2-2.0-0 and libfontconfig1, and to build it, "
               "libsdl2-dev, libimgui-dev, libstb-dev and libfontconfig-dev.");
    else if (!has_variable("DISPLAY") && !has_variable("WAYLAND_DISPLAY"))
        report(examination, "inspector", "limited", json_string("there is no display"),
               "Run it on a desktop. The jgfx command needs none.");
    else
        report(examination, "inspector", "ok", json_string("installed, and a display is set"),
               NULL);
}

static void check_remote(struct examination *examination) {
    struct path bundle = own_path(examination, "lib/jgfx/jetson-bundle.tar.gz");
    if (!succeeds((const char *const[]){"ssh", "-V", NULL}, true))
        report(examination, "remote", "limited", json_string("--on needs ssh"),
               "Install openssh-client.");
    else if (access(has_variable(BUNDLE_VARIABLE) ? getenv(BUNDLE_VARIABLE) : bundle.text, R_OK) !=
             0)
        report(
            examination, "remote", "limited",
            json_string("--on reaches only machines of this one's architecture"),
            "For a Jetson, make a bundle with scripts/jetson-bundle and name it in " BUNDLE_VARIABLE
            ".");
    else
        report(examination, "remote", "ok", json_string("ssh and the Jetson bundle are here"),
               NULL);
}

static void print(json_t *answer) {
    const json_t *check;
    show(answer, "jgfx {version}\n\n");
    FOR_EACH (check, answer, "checks") {
        printf("%-8s %-22s ", field_text(check, "result"), field_text(check, "check"));
        show(check, field_text(check, "remedy") ? "{detail}. {remedy}\n" : "{detail}\n");
    }
}

static enum exit_code run_doctor(struct workspace *workspace, json_t *request) {
    (void)workspace;
    if (field_text(request, "host"))
        return remote_run(&doctor_command, NULL, request);
    if (field_is_true(request, "trial")) {
        json_object_set_new(request, "json", json_true());
        return command_show(request, round_trip_draw(), print);
    }
    struct examination examination = {.checks = json_array()};
    find_installation(examination.home, 1);
    check_driver(&examination);
    check_inspector(&examination);
    check_remote(&examination);
    enum exit_code code = command_show(
        request, json_pack("{s:s,s:o}", "version", JGFX_VERSION_TEXT, "checks", examination.checks),
        print);
    return code == EXIT_FINE && examination.has_failed ? EXIT_DIFFERENCE : code;
}

const struct command doctor_command = {
    "doctor", "Says what this machine can capture and replay, and what to install if it cannot.",
    "jgfx doctor",
    (const struct option_row[]){
        NO_FILE,
        {"--trial", NULL, "trial", "only draw the test frames, and describe the driver as JSON"},
        OWN_ON_OPTION("examine this machine instead, through ssh"),
        JSON_OPTION,
        {0}},
    run_doctor};
