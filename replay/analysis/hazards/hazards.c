/* A correct shader runs once, with light checks. More runs follow only where those find something.
 */
#include "core/gl/dispatch.h"
#include "replay/analysis/hazards/checklist.h"
#include "replay/redraw/storage.h"

/* Uses of shared memory: the room that the log has at first, and at most. */
#define FIRST_LOG_ROOM (1 << 16)
#define MAX_LOG_ROOM (1 << 21)
/* A larger dispatch logs only some of its workgroups, spread evenly. */
#define LOGGED_INVOCATIONS (1 << 16)

struct checking {
    struct checklist list;
    struct variant variant;
    union ask ask;
    struct bytes storage; /* after the latest run */
    struct bytes *hazards;
    struct error *error;
};

static struct results *results_of(const struct checking *checking) {
    return (struct results *)checking->storage.data;
}

static struct slot *slot_of(const struct checking *checking, size_t site) {
    return (struct slot *)(results_of(checking) + 1) + site;
}

/* With `refines`, only the first invocation of the latest run can claim a slot, so the example is
 * the same whichever ran first. */
static bool run(struct checking *checking, bool refines) {
    static const struct box nowhere;
    const struct checklist *list = &checking->list;
    size_t head = sizeof(struct results) + checklist_site_count(list) * sizeof(struct slot),
           size = head + (size_t)checking->ask.log_room * sizeof(struct touch);
    for (size_t site = 0; refines && site < checklist_site_count(list); site++)
        slot_of(checking, site)->count = slot_of(checking, site)->is_claimed = 0;
    if (refines)
        *results_of(checking) = (struct results){0};
    checking->ask.log_start = (GLint)(head / sizeof(GLuint));
    struct redraw how = {.variant = &checking->variant,
                         .ask = (const GLint(*)[4])checking->ask.vectors,
                         .storage = storage_create(refines ? checking->storage.data : NULL, size)};
    if (list->source->stage != GL_FRAGMENT_SHADER && list->source->stage != GL_COMPUTE_SHADER)
        how.box = &nowhere;
    bool has_run = how.storage && redraw(list->action, &how);
    return (storage_take(how.storage, size, &checking->storage) && has_run) ||
           error_set(checking->error, "the driver refused the changed shaders");
}

static struct hazard hazard_at(const struct checking *checking, size_t site,
                               enum hazard_kind kind) {
    const struct slot *slot = slot_of(checking, site);
    struct hazard hazard = {kind,
                            {checklist_site(&checking->list, site)->expression, .writes = false},
                            .count = slot->count};
    memcpy(hazard.deed.who, slot->who, sizeof slot->who);
    memcpy(hazard.at, slot->at, sizeof slot->at);
    memcpy(hazard.size, slot->size, sizeof slot->size);
    return hazard;
}

/* The invocations that told of a site of these kinds. */
static uint32_t count_told(const struct checking *checking, enum site_kind first,
                           enum site_kind last) {
    uint32_t count = 0;
    for (size_t site = 0; site < checklist_site_count(&checking->list); site++) {
        enum site_kind kind = checklist_site(&checking->list, site)->kind;
        count += kind >= first && kind <= last ? slot_of(checking, site)->count : 0;
    }
    return count;
}

/* A step that shares no factor with the groups of a row, so that it reaches every column. */
static GLint step_from(const struct dispatch *dispatch, double wanted) {
    for (GLuint step = wanted < INT32_MAX / 2 ? (GLuint)wanted + 1 : INT32_MAX / 2;; step++) {
        GLuint divisor = step;
        for (GLuint rest = dispatch->groups[0], next; rest; divisor = rest, rest = next)
            next = divisor % rest;
        if (divisor == 1 || !dispatch->groups[0])
            return (GLint)step;
    }
}

static bool run_with_log(struct checking *checking) {
    union ask *ask = &checking->ask;
    struct dispatch dispatch;
    dispatch_read(checking->list.action->call, &dispatch);
    ask->log_room = FIRST_LOG_ROOM;
    ask->group_step = step_from(
        &dispatch, ((double)dispatch_extent(&dispatch, 0) * (double)dispatch_extent(&dispatch, 1) *
                        (double)dispatch_extent(&dispatch, 2) -
                    1) /
                       LOGGED_INVOCATIONS);
    bool has_run = run(checking, false);
    uint32_t logged = has_run ? results_of(checking)->logged : 0;
    if (logged > FIRST_LOG_ROOM) {
        ask->log_room = logged < MAX_LOG_ROOM / 2 ? 2 * (GLint)logged : MAX_LOG_ROOM;
        if (logged > MAX_LOG_ROOM / 2)
            ask->group_step = step_from(&dispatch, 2.0 * ask->group_step * logged / MAX_LOG_ROOM);
        has_run = run(checking, false);
        logged = has_run ? results_of(checking)->logged : 0;
    }
    bool is_whole = logged <= (uint32_t)ask->log_room;
    if (has_run &&
        !races_find(&checking->list,
                    (const void *)slot_of(checking, checklist_site_count(&checking->list)),
                    is_whole ? logged : (size_t)ask->log_room, is_whole, checking->hazards))
        error_set(checking->error, "out of memory");
    if (!is_whole)
        error_set(checking->error, "only its first %d uses of shared memory were followed",
                  ask->log_room);
    ask->log_room = ask->group_step = 0;
    return has_run;
}

/* An invocation tells only its first fault, so those found are muted to get at later ones. */
static void collect_faults(struct checking *checking) {
    size_t muted = 0;
    while (count_told(checking, SITE_INDEX, SITE_OVERHANG) && run(checking, true)) {
        for (size_t site = 0; site < checklist_site_count(&checking->list); site++) {
            enum site_kind kind = checklist_site(&checking->list, site)->kind;
            if (kind < SITE_INDEX || kind > SITE_OVERHANG || !slot_of(checking, site)->count)
                continue;
            struct hazard hazard = hazard_at(checking, site,
                                             kind == SITE_INDEX   ? HAZARD_INDEX
                                             : kind == SITE_TEXEL ? HAZARD_TEXEL
                                                                  : HAZARD_OVERHANG);
            /* Where others go outside too, the overhang is not the cause. */
            if (kind != SITE_OVERHANG || !slot_of(checking, site - 1)->count)
                bytes_append(checking->hazards, &hazard, sizeof hazard);
            if (muted < MAX_MUTED)
                checking->ask.muted[muted] = (GLint)site;
            muted++;
        }
        if (muted > MAX_MUTED)
            error_set(checking->error, "it is out of bounds in so many places that some may hide "
                                       "others");
        if (muted > MAX_MUTED || !run(checking, false))
            return;
    }
}

/* The site, not an output, that most NaNs were first seen at; or 0. */
static size_t chief_origin(const struct checking *checking) {
    size_t chief = 0;
    uint32_t most = 0;
    for (size_t site = 0; site < checklist_site_count(&checking->list); site++) {
        if (checklist_site(&checking->list, site)->kind > SITE_OUTPUT &&
            slot_of(checking, site)->count > most)
            most = slot_of(checking, chief = site)->count;
    }
    return chief;
}

/* Correct shaders make NaNs and then drop them. So each origin's NaNs are turned into numbers, and
 * an origin is at fault only if NaNs come out again once it alone is left as it is. */
static void trace_nans(struct checking *checking) {
    GLint *muted = checking->ask.muted;
    size_t count = 0, site;
    bool has_run;
    memset(muted, 0, sizeof checking->ask.muted);
    checking->ask.counts_invocations = true;
    while ((has_run = run(checking, false)) && count < MAX_MUTED && (site = chief_origin(checking)))
        muted[count++] = (GLint)site;
    uint32_t left = has_run ? count_told(checking, SITE_OUTPUT, SITE_OPERATION) : 0;
    for (size_t i = 0; has_run && i < count; i++) {
        if (checklist_site(&checking->list, site = (size_t)muted[i])->kind != SITE_OPERATION)
            continue;
        muted[i] = 0;
        has_run = run(checking, false) && run(checking, true);
        muted[i] = (GLint)site;
        uint32_t outlet = has_run ? (uint32_t)slot_of(checking, site)->at[0] : 0;
        if (!outlet || outlet >= checklist_site_count(&checking->list) ||
            count_told(checking, SITE_OUTPUT, SITE_OPERATION) <= left)
            continue;
        struct hazard hazard = hazard_at(checking, site, HAZARD_NAN);
        hazard.other.expression = checklist_site(&checking->list, outlet)->expression;
        hazard.total = results_of(checking)->invocations;
        bytes_append(checking->hazards, &hazard, sizeof hazard);
    }
    if (left)
        error_set(checking->error, "it puts out NaNs that jgfx could not trace to a line");
}

bool hazards_find(const struct action *action, int stage, int target_height, struct bytes *hazards,
                  struct error *error) {
    struct checking checking = {
        .ask.target_height = target_height, .hazards = hazards, .error = error};
    struct checklist *list = &checking.list;
    bool has_nans = false;
    checklist_init(list, action, stage);
    bounds_weave(list);
    shared_weave(list);
    nans_weave_outputs(list);
    if (list->shared_gap)
        error_set(error, "%s", list->shared_gap);
    if (checklist_site_count(list) > 1 && checklist_link(list, &checking.variant, error) &&
        (list->has_shared && !list->shared_gap ? run_with_log(&checking) : run(&checking, false))) {
        has_nans = count_told(&checking, SITE_OUTPUT, SITE_OUTPUT);
        collect_faults(&checking);
    }
    if (has_nans) {
        checklist_finish(list);
        checklist_init(list, action, stage);
        nans_weave_operations(list);
        nans_weave_outputs(list);
        if (checklist_link(list, &checking.variant, error))
            trace_nans(&checking);
    }
    checklist_finish(list);
    bytes_finish(&checking.storage);
    return !error_is_set(error);
}
