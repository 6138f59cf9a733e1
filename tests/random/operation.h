// One step of a random program, and the choice among them.
#ifndef RANDOM_OPERATION_H
#define RANDOM_OPERATION_H

struct operation {
    int weight;
    const char *name;
    void (*run)(void);
};

#define OPERATION(weight, function)                                                                \
    { weight, #function, function }
#define OPERATIONS_END                                                                             \
    { 0 }

// By weight, from a list of tables that ends with NULL.
const struct operation *operation_pick(const struct operation *const *tables);

#endif
