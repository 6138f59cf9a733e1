#include "replay/cli/invocation_options.h"
#include "core/base/frame_list.h"

bool invocation_options_are_given(const json_t *request) {
    static const char *const fields[] = {"at",         "vertex", "instance",
                                         "invocation", "stage",  "primitive"};
    bool is_any = false;
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        is_any |= json_object_get(request, fields[i]) != NULL;
    return is_any;
}

bool invocation_options_read(json_t *request, struct error *error) {
    const char *at = field_text(request, "at"), *invocation = field_text(request, "invocation");
    if (!json_object_get(request, "draw"))
        return error_set(error, "name the draw, as in --draw 12. jgfx draws lists them.");
    if (at && !command_read_pixel(at, request, error))
        return false;
    if (!invocation)
        return true;
    if (!frame_list_check_commas("--invocation", invocation, error))
        return false;
    json_t *numbers = command_read_coordinates(invocation, 3);
    if (!numbers)
        return error_set(error,
                         "--invocation takes one to three whole numbers, 0 or more, such as "
                         "16,8,0; not '%s'.",
                         invocation);
    return json_object_set_new(request, "invocation", numbers) == 0;
}
