/* The outputs that a log ends with must be the plain draw's. Logging could change them, by making
 * the compiler round another way, or through a fault of jgfx's. */
#include "core/protocol/step_values.h"
#include "replay/analysis/step/stepping.h"

/* The first output whose components differ, as far as the log has written them; else NULL. */
static const char *find_difference(const struct decoded *log, const json_t *others) {
    const json_t *written, *value;
    if (json_array_size(others) != json_array_size(log->written))
        return "the number of its outputs";
    for (size_t i = 0; (written = json_array_get(log->written, i)); i++) {
        const json_t *other = json_object_get(json_array_get(others, i), "values");
        FOR_EACH (value, written, "values") {
            const json_t *theirs = json_array_get(other, value_index);
            if (!json_is_null(value) && !json_equal(value, theirs) &&
                (json_is_integer(theirs) ||
                 !probe_is_near(step_number(theirs), step_number(value))))
                return field_text(written, "name");
        }
    }
    return NULL;
}

/* With a shader that logs nothing but its outputs. */
static void check_untouched(struct stepping *stepping) {
    struct probe *probe = &stepping->probe;
    struct plan plan = {.logs_only_outputs = true};
    struct decoded untouched = {0};
    probe->recording.how = NULL;
    const struct record *record = stepping_link(stepping, &plan) ? probe_run_chosen(probe) : NULL;
    const char *name = NULL;
    if (!record || !decode(&plan, record, probe->recording.slot_room, SIZE_MAX, &untouched))
        self_check_add(&probe->check, CHECK_UNCHECKED, "the shader's own outputs cannot be read");
    else if ((name = find_difference(&stepping->decoded, untouched.held)))
        self_check_add(&probe->check, CHECK_FAILED, "without the logging, %s is different", name);
    decoded_finish(&untouched);
    plan_finish(&plan);
}

void stepping_check(struct stepping *stepping) {
    struct probe *probe = &stepping->probe;
    const struct decoded *decoded = &stepping->decoded;
    bool is_cut = field_is_true(decoded->log, "is_cut");
    /* A control shader shares some of its outputs with the other invocations. */
    const char *name =
        probe->stage == GL_TESS_CONTROL_SHADER ? NULL : find_difference(decoded, decoded->held);
    if (name)
        self_check_add(&probe->check, CHECK_FAILED,
                       "%s ends with another value than the log last gave it", name);
    if (probe->recording.how)
        results_check(&stepping->results, &probe->check);
    /* A fragment's first output has been held against its pixel. */
    if (!is_cut && json_array_size(json_object_get(decoded->log, "outputs")) >
                       (probe->stage == GL_FRAGMENT_SHADER))
        check_untouched(stepping);
    if (is_cut)
        self_check_add(&probe->check, CHECK_UNCHECKED, "the log is cut before the shader's end");
}
