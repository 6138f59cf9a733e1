/* Finds and reads the sensors, whose files move with every board and release. */
#include "interposer/capture/device/sources.h"
#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define MAX_SENSORS 32
#define GPU_NAMES "@(*gpu*|*gp10b|*gv11b|*ga10b|*gb10b)"

struct sensor {
    const char *kind;
    int times, per;           /* scale a reading to thousandths of the unit */
    int64_t lowest;           /* a reading below it means that the sensor is off */
    char *path, *factor_path; /* two readings are multiplied, if there is a second */
    char label[LABEL_SIZE];
};

struct group {
    struct sensor sensors[MAX_SENSORS];
    size_t count;
    bool has_searched;
};

static const struct sensor gpu_load = {.kind = "gpu_load", .times = 100, .per = 1},
                           gpu_clock = {.kind = "gpu_clock", .times = 1, .per = 1000},
                           memory_clock = {.kind = "memory_clock", .times = 1, .per = 1000},
                           temperature = {.kind = "temperature",
                                          .times = 1,
                                          .per = 1,
                                          .lowest = -255999},
                           milliwatts = {.kind = "power", .times = 1, .per = 1},
                           microwatts = {.kind = "power", .times = 1, .per = 1000},
                           volts_and_amperes = {.kind = "power", .times = 1, .per = 1000};

static char *join(const char *folder, const char *name) {
    char *path;
    return asprintf(&path, "%s/%s", folder, name) < 0 ? NULL : path;
}

static struct sensor *add(struct group *group, struct sensor sensor, const char *label,
                          char *path) {
    if (!path || group->count == MAX_SENSORS) {
        free(path);
        return NULL;
    }
    /* A label names a series, so no two may be the same. */
    snprintf(sensor.label, sizeof sensor.label, "%s", label);
    for (size_t i = 0; *label && i < group->count; i++) {
        if (strcmp(group->sensors[i].label, sensor.label) == 0)
            snprintf(sensor.label, sizeof sensor.label, "%.24s-%d", label,
                     (int)group->count % 100 + 1);
    }
    sensor.path = path;
    group->sensors[group->count] = sensor;
    return &group->sensors[group->count++];
}

static bool add_first_readable(struct group *group, struct sensor sensor, const char *pattern) {
    glob_t found;
    int64_t unused;
    bool is_added = false;
    system_find(pattern, &found);
    for (size_t i = 0; i < found.gl_pathc && !is_added; i++)
        is_added = system_read_number(found.gl_pathv[i], &unused) &&
                   add(group, sensor, "", strdup(found.gl_pathv[i]));
    globfree(&found);
    return is_added;
}

static bool is_gpu(const char *folder) {
    char name[64];
    system_read(name, sizeof name, "%s/device/of_node/name", folder);
    /* Thor's gpu-nvd-0 is the clock of the video decoder. */
    return !strstr(basename(folder), "nvd") &&
           (fnmatch(GPU_NAMES, name, FNM_EXTMATCH) == 0 ||
            fnmatch(GPU_NAMES, basename(folder), FNM_EXTMATCH) == 0);
}

static bool needs_nvml;

static void find_gpu(struct group *group) {
    glob_t found;
    char load[32] = "";
    system_find("/sys/class/devfreq/*", &found);
    for (size_t i = 0; i < found.gl_pathc && !group->count; i++) {
        const char *folder = found.gl_pathv[i];
        if (!is_gpu(folder))
            continue;
        add(group, gpu_clock, "", join(folder, "cur_freq"));
        if (system_read(load, sizeof load, "%s/device/load", folder))
            add(group, gpu_load, "", join(folder, "device/load"));
    }
    globfree(&found);
    if (!*load &&
        !add_first_readable(
            group, gpu_load,
            "/sys/devices/{,platform/,platform/bus@0/}{gpu.0,*.gpu,*.g[pvab]1[01]b}/load"))
        needs_nvml = group->count;
}

static void find_memory(struct group *group) {
    add_first_readable(group, memory_clock,
                       "/sys/{class/devfreq/bwmgr/cur_freq,kernel/debug/bpmp/debug/clk/emc/rate,"
                       "kernel/debug/clk/override.emc/clk_rate}");
}

static void find_temperatures(struct group *group) {
    glob_t found;
    char type[LABEL_SIZE];
    system_find("/sys/class/thermal/thermal_zone*", &found);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        /* The PMIC zone always reads 100 degrees. */
        if (system_read(type, sizeof type, "%s/type", found.gl_pathv[i]) &&
            strncasecmp(type, "PMIC", 4) != 0)
            add(group, temperature, type, join(found.gl_pathv[i], "temp"));
    }
    globfree(&found);
}

static void add_rails(struct group *group, const char *folder) {
    char label[LABEL_SIZE], name[32];
    for (int rail = 0; rail < 3; rail++) {
        /* JetPack 4 and older count from 0 and give the power; later ones count from 1. */
        bool is_old = system_read(label, sizeof label, "%s/rail_name_%d", folder, rail);
        if ((!is_old && !system_read(label, sizeof label, "%s/in%d_label", folder, rail + 1)) ||
            strcmp(label, "NC") == 0)
            continue;
        if (is_old)
            snprintf(name, sizeof name, "in_power%d_input", rail);
        else
            snprintf(name, sizeof name, "in%d_input", rail + 1);
        struct sensor *sensor =
            add(group, is_old ? milliwatts : volts_and_amperes, label, join(folder, name));
        snprintf(name, sizeof name, "curr%d_input", rail + 1);
        if (sensor && !is_old && !(sensor->factor_path = join(folder, name)))
            free(group->sensors[--group->count].path);
    }
}

static void find_power(struct group *group) {
    glob_t found;
    system_find("/sys/bus/i2c/drivers/{ina3221x/*-*/iio?device*,ina3221/*-*/hwmon/hwmon*}", &found);
    for (size_t i = 0; i < found.gl_pathc; i++)
        add_rails(group, found.gl_pathv[i]);
    globfree(&found);
    /* Thor's input has a monitor of its own, with one rail that the kernel need not name. */
    system_find("/sys/bus/i2c/drivers/ina238/*-*/hwmon/hwmon*", &found);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        char label[LABEL_SIZE];
        bool is_named = system_read(label, sizeof label, "%s/label", found.gl_pathv[i]) && *label;
        add(group, microwatts, is_named ? label : "VIN", join(found.gl_pathv[i], "power1_input"));
    }
    globfree(&found);
}

static bool sample_group(struct group *group, void (*find)(struct group *group)) {
    if (!group->has_searched)
        find(group);
    group->has_searched = true;
    for (size_t i = 0; i < group->count; i++) {
        const struct sensor *sensor = &group->sensors[i];
        struct sample sample = {.kind = sensor->kind};
        int64_t reading, factor = 1;
        if (!system_read_number(sensor->path, &reading) || reading < sensor->lowest ||
            (sensor->factor_path && !system_read_number(sensor->factor_path, &factor)) ||
            __builtin_mul_overflow(reading * sensor->times, factor, &sample.value))
            continue;
        sample.value /= sensor->per;
        memcpy(sample.label, sensor->label, sizeof sample.label);
        sampler_add(sample);
    }
    return group->count;
}

bool sensors_sample_gpu(void) {
    static struct group group;
    bool has_sensors = sample_group(&group, find_gpu);
    int percent = needs_nvml ? nvml_gpu_load() : -1;
    if (percent >= 0)
        sampler_add((struct sample){.kind = gpu_load.kind, .value = percent * 1000});
    return has_sensors;
}

bool sensors_sample_memory(void) {
    static struct group group;
    return sample_group(&group, find_memory);
}

bool sensors_sample_temperatures(void) {
    static struct group group;
    return sample_group(&group, find_temperatures);
}

bool sensors_sample_power(void) {
    static struct group group;
    return sample_group(&group, find_power);
}
