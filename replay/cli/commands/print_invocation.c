#include "replay/cli/commands/print_invocation.h"
#include "core/base/message.h"
#include "replay/cli/show.h"

static void print_numbers(const char *before, const json_t *answer, const char *field) {
    const json_t *number;
    FOR_EACH (number, answer, field)
        printf("%s%lld", number_index ? "," : before, (long long)json_integer_value(number));
}

void print_invocation(const json_t *answer) {
    show(answer, "Frame {frame}, draw {draw}");
    if (field_is(answer, "stage", "fragment")) {
        show(answer, ", pixel {x},{y}");
        if (field_integer(answer, "fragments") > 1)
            show(answer, ", fragment {fragment} (it has {fragments}; --fragment picks another)");
        puts(field_is_true(answer, "discarded") ? ", which the shader discards" : "");
        return;
    }
    if (json_object_get(answer, "primitive"))
        show(answer, ", {stage} shader, primitive {primitive}");
    if (json_object_get(answer, "vertex"))
        show(answer, ", vertex {vertex}");
    print_numbers(", invocation ", answer, "invocation");
    print_numbers(", which is ", answer, "local_invocation");
    print_numbers(" of workgroup ", answer, "workgroup");
    show(answer, field_integer(answer, "instances") > 1 ? ", instance {instance}\n" : "\n");
}

void print_unset(const json_t *answer) {
    const json_t *name;
    fflush(stdout);
    FOR_EACH (name, answer, "unset")
        message("the program does not use %s, so the capture has no value for it, or for what is "
                "worked out from it.",
                json_string_value(name));
}
