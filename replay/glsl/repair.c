/* Makes every change that applies and links. Then leaves out one change at a time, and keeps those
 * without which the link fails. A change covers one subject, such as a name, in a whole stage. */
#include "core/base/clock.h"
#include "replay/glsl/fix.h"
#include <strings.h>

/* After either, the changes not yet tried stay in. None alters what a shader computes. */
#define MAX_LINKS 400
#define MAX_SECONDS 10

struct search {
    const struct program_text *program;
    const struct repair_host *host;
    struct selection selection;
    int links_tried;
    double start;
};

static bool is_spent(const struct search *search) {
    return search->links_tried >= MAX_LINKS || clock_now_seconds() - search->start >= MAX_SECONDS;
}

/* Replaces `best` if the program links without the change. */
static bool try_without(struct search *search, uint64_t key, struct repair *best) {
    struct repair candidate;
    search->links_tried++;
    if (!map_put(&search->selection.switched_off, key, true))
        return false;
    bool links = fixes_apply(&candidate, search->program, search->host, &search->selection) &&
                 !repair_is_forced(&candidate.fixed, search->host) &&
                 search->host->links(search->host->data, &candidate);
    repair_finish(links ? best : &candidate);
    if (links)
        *best = candidate;
    else
        map_put(&search->selection.switched_off, key, false);
    return links;
}

/* From the last change to the first, because later ones tend to follow from earlier ones. */
static bool drop_changes(struct search *search, struct repair *best, bool stops_at_first) {
    struct bytes changes = {0};
    bool has_dropped = false;
    bytes_append(&changes, best->changes.data, best->changes.size);
    for (size_t i = changes.size / sizeof(struct change);
         i-- && !is_spent(search) && !(has_dropped && stops_at_first);) {
        uint64_t key = ((struct change *)changes.data)[i].key;
        if (!map_get(&search->selection.switched_off, key))
            has_dropped |= try_without(search, key, best);
    }
    bytes_finish(&changes);
    return has_dropped;
}

static bool search_version(struct search *search, struct repair *repair) {
    const struct repair_host *host = search->host;
    repair_finish(repair);
    if (!fixes_apply(repair, search->program, host, &search->selection)) {
        repair->refusal = "it is too large or too deeply nested to repair";
        return false;
    }
    /* If all the changes together fail, one of them may be what this driver dislikes. */
    bool links = repair->changes.size &&
                 (host->links(host->data, repair) || drop_changes(search, repair, true));
    while (links && drop_changes(search, repair, false)) {
    }
    return links;
}

/* A later version is the last resort, for a shader that borrows from one. */
bool repair_search(struct repair *repair, const struct program_text *program,
                   const struct repair_host *host) {
    static const int versions[] = {100, 300, 310, 320};
    struct search search = {program, host, .start = clock_now_seconds()};
    bool links = false;
    *repair = (struct repair){0};
    for (size_t i = 0; i < COUNT_OF(versions) && versions[i] <= host->version && !links &&
                       !repair->refusal && !is_spent(&search);
         i++) {
        search.selection.least_version = versions[i];
        links = search_version(&search, repair);
    }
    map_finish(&search.selection.switched_off);
    return links;
}

bool repair_is_forced(const struct program_text *program, const struct repair_host *host) {
    bool is_forced = false;
    for (int i = 0; i < program->count && !is_forced; i++) {
        const struct bytes *text = &program->stages[i].text;
        struct stage stage;
        /* Spares nearly every shader the parser. */
        if (!text->size || !memmem(text->data, text->size, "samplerExternal", 15))
            continue;
        is_forced = stage_read(&stage, &program->stages[i], host->extensions) &&
                    needs_plain_samplers(&stage, host);
        stage_finish(&stage);
    }
    return is_forced;
}

void program_text_finish(struct program_text *program) {
    for (int i = 0; i < program->count; i++)
        bytes_finish(&program->stages[i].text);
    program->count = 0;
}

void repair_finish(struct repair *repair) {
    program_text_finish(&repair->fixed);
    bytes_finish(&repair->changes);
    map_finish(&repair->renamed);
    map_finish(&repair->external_samplers);
    for (int i = 0; i < REPAIR_MAX_STAGES; i++) {
        map_finish(&repair->initialized[i]);
        bytes_finish(&repair->constants[i]);
    }
    bytes_finish(&repair->initial_values);
}

const char *stage_name(GLenum stage) {
    switch (stage) {
    case GL_VERTEX_SHADER:
        return "vertex";
    case GL_TESS_CONTROL_SHADER:
        return "control";
    case GL_TESS_EVALUATION_SHADER:
        return "evaluation";
    case GL_GEOMETRY_SHADER:
        return "geometry";
    case GL_FRAGMENT_SHADER:
        return "fragment";
    default:
        return "compute";
    }
}

GLenum stage_named(const char *name) {
    static const GLenum stages[] = {GL_VERTEX_SHADER,          GL_TESS_CONTROL_SHADER,
                                    GL_TESS_EVALUATION_SHADER, GL_GEOMETRY_SHADER,
                                    GL_FRAGMENT_SHADER,        GL_COMPUTE_SHADER};
    for (size_t i = 0; name && i < COUNT_OF(stages); i++) {
        if (strcasecmp(name, stage_name(stages[i])) == 0)
            return stages[i];
    }
    return 0;
}
