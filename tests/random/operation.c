#include "operation.h"

#include "log.h"
#include "random.h"

const struct operation *operation_pick(const struct operation *const *tables) {
    int total = 0;
    for (int i = 0; tables[i]; i++)
        for (const struct operation *row = tables[i]; row->weight; row++)
            total += row->weight;
    int ticket = random_below(total);
    for (int i = 0; tables[i]; i++) {
        for (const struct operation *row = tables[i]; row->weight; row++) {
            ticket -= row->weight;
            if (ticket < 0)
                return row;
        }
    }
    fail("no operation has a weight");
}
