#include "replay/cli/commands/print_product.h"
#include "replay/cli/show.h"

void product_print_amounts(FILE *out, const json_t *amounts) {
    double size = (double)field_integer(amounts, "bytes");
    long long calls = field_integer(amounts, "calls"), draws = field_integer(amounts, "draws");
    fprintf(out, "%.1f %s, %lld call%s, %lld draw%s", size / (size < 1e6 ? 1e3 : 1e6),
            size < 1e6 ? "kB" : "MB", calls, calls == 1 ? "" : "s", draws, draws == 1 ? "" : "s");
}

void product_print(const json_t *answer) {
    const json_t *frames = json_object_get(answer, "frames");
    size_t count = json_array_size(frames);
    show(answer, "wrote   {output}\n");
    fputs(count == 1 ? "frame   " : "frames  ", stdout);
    for (size_t first = 0, last; first < count; first = last + 1) {
        json_int_t number = json_integer_value(json_array_get(frames, first));
        for (last = first;
             last + 1 < count && json_integer_value(json_array_get(frames, last + 1)) ==
                                     number + (json_int_t)(last + 1 - first);)
            last++;
        printf("%s%lld", first ? ", " : "", (long long)number);
        if (last > first)
            printf("-%lld", (long long)number + (long long)(last - first));
    }
    fputs("\nbefore  ", stdout);
    product_print_amounts(stdout, json_object_get(answer, "before"));
    fputs("\nafter   ", stdout);
    product_print_amounts(stdout, json_object_get(answer, "after"));
    putchar('\n');
    if (field_is_true(answer, "damaged"))
        puts("damaged: the original is damaged, and what could not be read is missing");
}
