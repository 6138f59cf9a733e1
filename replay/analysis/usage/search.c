#include "replay/analysis/usage/search.h"
#include "core/base/hash.h"
#include "replay/query/describe.h"
#include "replay/analysis/usage/usage.h"
#include <ctype.h>
#include <string.h>
#include <unicase.h>

#define MAX_WORDS 32
#define MAX_LENGTH 1000
/* Frames repeat their calls, so the words in each distinct one are kept, up to this many. */
#define MAX_REMEMBERED 200000
#define SEPARATORS " \t\r\n,\"'"

/* Bit N stands for word N. */
typedef uint64_t word_set;
#define IS_KNOWN ((word_set)1 << MAX_WORDS)

enum verdict {
    UNSEEN,
    MATCHES,
    DIFFERS
};

/* Kept between requests, since each page of a list asks again. */
struct search {
    char *text, *folded, *words[MAX_WORDS];
    int count;
    uint8_t *verdicts; /* by call */
    struct map in_calls, in_groups, in_resources;
    struct decoded_call decoded;
};

static void finish_search(void *kept) {
    struct search *search = kept;
    free(search->text);
    free(search->folded);
    free(search->verdicts);
    map_finish(&search->in_calls);
    map_finish(&search->in_groups);
    map_finish(&search->in_resources);
    decoded_call_finish(&search->decoded);
}

static const struct cache_kind search_kind = {sizeof(struct search), finish_search};

static char *fold(const char *text) {
    size_t length;
    return (char *)u8_casefold((const uint8_t *)text, strlen(text) + 1, NULL, UNINORM_NFC, NULL,
                               &length);
}

/* A number stands whole: 38 is not in 384. */
static bool contains(const char *text, const char *word) {
    size_t length = strlen(word);
    for (const char *at = text; (at = strstr(at, word)); at++) {
        if (!(at > text && isdigit((uint8_t)at[-1]) && isdigit((uint8_t)*at)) &&
            !(isdigit((uint8_t)at[length - 1]) && isdigit((uint8_t)at[length])))
            return true;
    }
    return false;
}

static word_set words_in(const struct search *search, const char *text) {
    char *folded = text ? fold(text) : NULL;
    word_set found = 0;
    for (int i = 0; folded && i < search->count; i++)
        found |= (word_set)contains(folded, search->words[i]) << i;
    free(folded);
    return found;
}

static word_set words_in_field(const struct search *search, const json_t *object, const char *key) {
    return words_in(search, field_text(object, key));
}

static word_set words_in_call(struct search *search, struct capture *capture, uint32_t index) {
    const struct stored_call *call = capture_call(capture, index);
    bool is_all_inline = index + 1 < ARRAY_COUNT(struct stored_call, capture->calls) &&
                         call[1].first_piece == call->first_piece && call->outputs;
    uint64_t key =
        hash_bytes(call->inputs, call->input_size, (uint64_t)call->signature << 32 | call->error);
    key = hash_bytes(call->outputs, call->output_size, key);
    word_set found = is_all_inline ? map_get(&search->in_calls, key) : 0;
    if (found)
        return found;
    json_t *described = describe_call(capture, index);
    found = words_in_field(search, described, "text") | words_in_field(search, described, "error");
    json_decref(described);
    if (is_all_inline && search->in_calls.count < MAX_REMEMBERED)
        map_put(&search->in_calls, key, found | IS_KNOWN);
    return found;
}

static word_set words_in_group(struct search *search, const struct capture *capture,
                               uint32_t index) {
    const struct debug_group *group = &ARRAY_OF(struct debug_group, capture->groups)[index];
    word_set found = index ? map_get(&search->in_groups, index) : IS_KNOWN;
    if (!found) {
        found = words_in(search, group->name) | words_in_group(search, capture, group->parent);
        map_put(&search->in_groups, index, found);
    }
    return found;
}

/* "texture 5" must be the whole word, or "buffer" would find every draw. */
static word_set words_in_resource(struct search *search, const struct usage *usage,
                                  uint32_t index) {
    word_set found = index == NO_RESOURCE ? IS_KNOWN : map_get(&search->in_resources, index);
    char name[48];
    if (found)
        return found;
    const struct resource *resource = usage_resource(usage, index);
    snprintf(name, sizeof name, "%s %u", object_kind_name(resource->kind), resource->name);
    found = words_in(search, usage_label(usage, index)) | IS_KNOWN;
    for (int i = 0; i < search->count; i++)
        found |= (word_set)(strcmp(search->words[i], name) == 0) << i;
    map_put(&search->in_resources, index, found);
    return found;
}

static word_set words_in_objects(struct workspace *workspace, uint32_t index) {
    struct search *search = workspace_cached(workspace, &search_kind);
    const struct usage *usage = usage_known(workspace);
    const struct draw *draw = capture_draw_of(workspace->capture, index);
    const struct call *call = &search->decoded.call;
    const struct resource_use *end, *use = usage_uses_of(usage, index, &end);
    word_set found = 0;
    for (; use < end; use++)
        found |= words_in_resource(search, usage, use->resource);
    if (draw) {
        const struct draw_usage *details =
            usage_draw(usage, (size_t)(draw - ARRAY_OF(struct draw, workspace->capture->draws)));
        const json_t *target =
            json_array_get(usage->targets, usage_pass(usage, details->pass)->target);
        return found | words_in_resource(search, usage, details->program) |
               words_in(search, json_string_value(details->label)) |
               words_in_field(search, json_object_get(target, "framebuffer"), "label");
    }
    if (!capture_decode(workspace->capture, index, 0, &search->decoded))
        return found;
    for (int i = 0; i < call->info->arg_count; i++) {
        enum object_kind kind = call_object_kind(call, i);
        if (kind && call->info->args[i].shape == SHAPE_SCALAR)
            found |= words_in_resource(
                search, usage,
                usage_lookup(usage, workspace->capture, kind, call->args[i].u, index));
    }
    return found;
}

bool search_matches(struct workspace *workspace, uint32_t call) {
    struct search *search = workspace_cached(workspace, &search_kind);
    if (!query_has(workspace, "search") || !search->count)
        return true;
    if (search->verdicts[call] == UNSEEN) {
        word_set all = ((word_set)1 << search->count) - 1,
                 found = words_in_objects(workspace, call) |
                         words_in_group(search, workspace->capture,
                                        capture_call(workspace->capture, call)->group);
        if ((found & all) != all)
            found |= words_in_call(search, workspace->capture, call);
        search->verdicts[call] = (found & all) == all ? MATCHES : DIFFERS;
    }
    return search->verdicts[call] == MATCHES;
}

static bool is_kind(const char *word) {
    return strcmp(word, "texture") == 0 || strcmp(word, "renderbuffer") == 0 ||
           strcmp(word, "buffer") == 0 || strcmp(word, "program") == 0;
}

/* A kind and the number after it make one word. False if there are too many. */
static bool split(struct search *search) {
    char *rest;
    for (char *word = strtok_r(search->folded, SEPARATORS, &rest); word;
         word = strtok_r(NULL, SEPARATORS, &rest)) {
        char *previous = search->count ? search->words[search->count - 1] : NULL;
        if (previous && is_kind(previous) && !word[strspn(word, "0123456789")]) {
            size_t length = strlen(previous);
            previous[length] = ' ';
            memmove(previous + length + 1, word, strlen(word) + 1);
        } else if (search->count < MAX_WORDS) {
            search->words[search->count++] = word;
        } else {
            return false;
        }
    }
    return true;
}

bool search_begin(struct workspace *workspace) {
    const char *text = query_text(workspace, "search");
    struct search *search = workspace_cached(workspace, &search_kind);
    if (!text || (search && strcmp(search->text, text) == 0))
        return true;
    workspace_drop_cache(workspace, &search_kind);
    if (strlen(text) > MAX_LENGTH)
        return query_fail(workspace, "a search can have up to %d bytes.", MAX_LENGTH);
    if (text[strspn(text, SEPARATORS)] && !usage_get(workspace))
        return false;
    search = workspace_add_cache(workspace, &search_kind);
    bool is_made =
        search && (search->text = strdup(text)) && (search->folded = fold(text)) &&
        (search->verdicts = calloc(ARRAY_COUNT(struct stored_call, workspace->capture->calls), 1));
    if (is_made && split(search))
        return true;
    workspace_drop_cache(workspace, &search_kind);
    return is_made && query_fail(workspace, "a search can have up to %d words.", MAX_WORDS);
}
