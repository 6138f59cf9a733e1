/* "telemetry": the samples of each sensor and thread. It needs no replay. */
#include "replay/analysis/telemetry/series.h"
#include "core/base/hash.h"
#include "replay/query/describe.h"
#include <stdlib.h>
#include <string.h>

/* An hour's capture of a program with 100 threads has about 450,000. */
#define MAX_SAMPLES 2000000
#define MAX_SERIES 100000

static const struct {
    const char *name, *unit;
} kinds[] = {{"gpu_load", "%"},    {"gpu_clock", "MHz"}, {"memory_clock", "MHz"},
             {"temperature", "C"}, {"power", "W"},       {"cpu", "%"}};

struct sample {
    long long time_us, value, thread;
    size_t kind;
    const char *label;
};

struct series {
    struct sample latest;
    long long least, most, count;
    double sum;
    json_t *samples;
};

/* Takes a number and the space after it. */
static bool take_number(const char **text, long long *number) {
    char *end;
    *number = strtoll(*text, &end, 10);
    if (end == *text || *end != ' ')
        return false;
    *text = end + 1;
    return true;
}

/* Kinds that a later jgfx adds are skipped. */
static bool parse_sample(const struct fact *fact, struct sample *sample) {
    const char *text = fact->value;
    if (strcmp(fact->key, "sample") != 0 || !take_number(&text, &sample->time_us))
        return false;
    for (sample->kind = 0; sample->kind < COUNT_OF(kinds); sample->kind++) {
        size_t length = strlen(kinds[sample->kind].name);
        if (strncmp(text, kinds[sample->kind].name, length) == 0 && text[length] == ' ') {
            sample->label = text + length + 1;
            return take_number(&sample->label, &sample->value) &&
                   take_number(&sample->label, &sample->thread);
        }
    }
    return false;
}

void telemetry_readings(const struct capture *capture, const char *kind, struct bytes *readings) {
    struct sample sample;
    EACH_OF (const struct fact, fact, capture->facts) {
        if (parse_sample(fact, &sample) && strcmp(kinds[sample.kind].name, kind) == 0)
            bytes_append(readings, &(struct reading){sample.time_us, (double)sample.value / 1000},
                         sizeof(struct reading));
    }
}

void telemetry_thread_names(const struct capture *capture, struct map *names) {
    struct sample sample;
    EACH_OF (const struct fact, fact, capture->facts) {
        if (parse_sample(fact, &sample) && sample.thread)
            map_put_pointer(names, (uint64_t)sample.thread, sample.label);
    }
}

/* A thread stays one series when it changes its name. */
static uint64_t key_of(const struct sample *sample) {
    return sample->thread
               ? hash_bytes(&sample->thread, sizeof sample->thread, COUNT_OF(kinds) + sample->kind)
               : hash_bytes(sample->label, strlen(sample->label), sample->kind);
}

static struct series *find_series(struct bytes *all, struct map *numbers,
                                  const struct sample *sample) {
    uint64_t key = key_of(sample), number = map_get(numbers, key);
    if (!number && numbers->count < MAX_SERIES) {
        struct series fresh = {.least = sample->value, .most = sample->value};
        bytes_append(all, &fresh, sizeof fresh);
        number = all->failed ? 0 : ARRAY_COUNT(struct series, *all);
        map_put(numbers, key, number);
    }
    return number ? &ARRAY_OF(struct series, *all)[number - 1] : NULL;
}

static void add_sample(struct series *series, const struct sample *sample, bool with_samples) {
    series->latest = *sample;
    series->least = sample->value < series->least ? sample->value : series->least;
    series->most = sample->value > series->most ? sample->value : series->most;
    series->sum += (double)sample->value;
    if (!series->count++ && with_samples)
        series->samples = json_array();
    if (with_samples)
        json_array_append_new(series->samples,
                              json_pack("{s:I,s:f}", "time_us", (json_int_t)sample->time_us,
                                        "value", (double)sample->value / 1000));
}

static json_t *describe_series(const struct series *series) {
    const struct sample *sample = &series->latest;
    const char *kind = kinds[sample->kind].name;
    char name[96];
    if (sample->thread)
        snprintf(name, sizeof name, "%s:%lld", kind, sample->thread);
    else
        snprintf(name, sizeof name, "%s%s%s", kind, *sample->label ? ":" : "", sample->label);
    return json_pack("{s:o,s:s,s:o,s:o,s:s,s:I,s:f,s:f,s:f,s:o*}", "name", describe_text(name),
                     "kind", kind, "label", describe_text(*sample->label ? sample->label : NULL),
                     "tid", sample->thread ? json_integer(sample->thread) : json_null(), "unit",
                     kinds[sample->kind].unit, "count", (json_int_t)series->count, "min",
                     (double)series->least / 1000, "mean",
                     series->sum / (double)series->count / 1000, "max", (double)series->most / 1000,
                     "samples", series->samples);
}

/* Sensors by kind and label; threads by id. */
static int compare_series(const void *left, const void *right) {
    const struct sample *a = &((const struct series *)left)->latest,
                        *b = &((const struct series *)right)->latest;
    if (a->kind != b->kind)
        return a->kind < b->kind ? -1 : 1;
    if (a->thread != b->thread)
        return a->thread < b->thread ? -1 : 1;
    return strcmp(a->label, b->label);
}

json_t *telemetry_series(const struct capture *capture, bool with_samples) {
    struct bytes all = {0};
    struct map numbers = {0};
    for (size_t i = 0; i < ARRAY_COUNT(struct fact, capture->facts); i++) {
        struct sample sample;
        struct series *series = parse_sample(&ARRAY_OF(struct fact, capture->facts)[i], &sample)
                                    ? find_series(&all, &numbers, &sample)
                                    : NULL;
        if (series)
            add_sample(series, &sample, with_samples);
    }
    json_t *list = json_array();
    size_t count = all.data ? ARRAY_COUNT(struct series, all) : 0;
    if (count)
        qsort(all.data, count, sizeof(struct series), compare_series);
    for (size_t i = 0; i < count; i++)
        json_array_append_new(list, describe_series(&ARRAY_OF(struct series, all)[i]));
    bytes_finish(&all);
    map_finish(&numbers);
    return list;
}

static json_t *query_telemetry(struct workspace *workspace) {
    if (ARRAY_COUNT(struct fact, workspace->capture->facts) > MAX_SAMPLES)
        return query_fail(workspace,
                          "%s holds over %d samples, too many to list. jgfx info sums them up.",
                          workspace->capture->path, MAX_SAMPLES);
    return json_pack("{s:o,s:o}", "series", telemetry_series(workspace->capture, true), "notices",
                     query_notices(workspace));
}

static void add_to_info(struct capture *capture, json_t *info) {
    json_object_set_new(info, "telemetry", telemetry_series(capture, false));
}

static const struct query queries[] = {
    {"telemetry", .run = query_telemetry},
    {0},
};

const struct feature telemetry_feature = {queries, add_to_info, .need_no_calls = "telemetry"};
