/* The encodings are those of the Linux Standard Base and of DWARF's call frame information. libdw
 * reads them too, but a board need not have it. */
#include "interposer/capture/stacks/tables.h"
#include "interposer/capture/stacks/target.h"

#if defined(__x86_64__)
#define STACK_POINTER 7
#define FRAME_POINTER 6
#else
#define STACK_POINTER 31
#define FRAME_POINTER 29
#endif

#define MAX_ENTRY 65536
#define MAX_REMEMBERED 8

enum encoding {
    ENCODED_UDATA4 = 0x03,
    ENCODED_SDATA4 = 0x0b,
    ENCODED_FROM_ITSELF = 0x10,
    ENCODED_FROM_INDEX = 0x30,
};

enum instruction {
    NOP = 0x00,
    ADVANCE_1 = 0x02,
    ADVANCE_2,
    ADVANCE_4,
    OFFSET_EXTENDED,
    RESTORE_EXTENDED,
    UNDEFINED,
    SAME_VALUE,
    REGISTER,
    REMEMBER_STATE,
    RESTORE_STATE,
    DEFINE_ADDRESS,
    DEFINE_ADDRESS_REGISTER,
    DEFINE_ADDRESS_OFFSET,
    DEFINE_ADDRESS_EXPRESSION,
    EXPRESSION,
    OFFSET_EXTENDED_SIGNED,
    VALUE_EXPRESSION = 0x16,
    SIGN_RETURN_ADDRESS = 0x2d,
    ARGUMENTS_SIZE,
    /* These hold an operand in their low six bits. */
    ADVANCE = 0x40,
    OFFSET = 0x80,
    RESTORE = 0xc0,
};

struct machine {
    uint64_t code_step, return_register;
    int64_t data_step;
    uint8_t encoding;
    bool has_extra_data;
    uint64_t at, goal; /* instructions hold until `at` passes `goal` */
    struct frame_rule rule, initial, remembered[MAX_REMEMBERED];
    size_t depth;
};

static uint64_t take_fixed(struct cursor *in, size_t size) {
    uint64_t value = 0;
    const void *bytes = cursor_take(in, size);
    if (bytes)
        memcpy(&value, bytes, size);
    return value;
}

static int64_t take_signed(struct cursor *in) {
    const uint8_t *start = in->at;
    uint64_t value = cursor_varint(in), bits = 7 * (uint64_t)(in->at - start);
    return (int64_t)(bits && bits < 64 && value >> (bits - 1) ? value | UINT64_MAX << bits : value);
}

static uint64_t take_encoded(struct cursor *in, uint8_t encoding) {
    uint8_t type = encoding & 0x0f;
    in->failed |= type != ENCODED_SDATA4 && type != ENCODED_UDATA4 && type % 4;
    return type == ENCODED_SDATA4 ? (uint64_t)(int32_t)take_fixed(in, 4)
                                  : take_fixed(in, type == ENCODED_UDATA4 ? 4 : 8);
}

/* What follows its length. */
static struct cursor read_entry(uint64_t address, uint8_t room[MAX_ENTRY]) {
    uint32_t size = 0;
    bool is_read = target_read(address, &size, sizeof size) && size <= MAX_ENTRY &&
                   target_read(address + sizeof size, room, size);
    return (struct cursor){room, room + (is_read ? size : 0), !is_read};
}

static void save(struct machine *machine, uint64_t number, struct saved_register saved) {
    if (number == FRAME_POINTER)
        machine->rule.frame_pointer = saved;
    if (number == machine->return_register)
        machine->rule.return_address = saved;
}

static void restore(struct machine *machine, uint64_t number) {
    save(machine, number,
         number == FRAME_POINTER ? machine->initial.frame_pointer
                                 : machine->initial.return_address);
}

static void save_on_stack(struct machine *machine, uint64_t number, uint64_t steps) {
    save(machine, number,
         (struct saved_register){SAVED_ON_STACK, (int64_t)(steps * (uint64_t)machine->data_step)});
}

static void set_base(struct machine *machine, uint64_t number) {
    machine->rule.base = number == STACK_POINTER   ? BASE_STACK_POINTER
                         : number == FRAME_POINTER ? BASE_FRAME_POINTER
                                                   : BASE_OTHER;
}

/* Those whose first operand is a register. */
static void run_on_register(struct machine *machine, uint8_t instruction, struct cursor *in) {
    uint64_t number = cursor_varint(in);
    switch (instruction) {
    case OFFSET_EXTENDED:
        save_on_stack(machine, number, cursor_varint(in));
        break;
    case OFFSET_EXTENDED_SIGNED:
        save_on_stack(machine, number, (uint64_t)take_signed(in));
        break;
    case RESTORE_EXTENDED:
        restore(machine, number);
        break;
    case UNDEFINED:
    case SAME_VALUE:
        save(machine, number,
             (struct saved_register){.where = instruction == UNDEFINED ? SAVED_NOWHERE
                                                                       : SAVED_UNCHANGED});
        break;
    case REGISTER:
        cursor_varint(in);
        save(machine, number, (struct saved_register){.where = SAVED_ELSEWHERE});
        break;
    case EXPRESSION:
    case VALUE_EXPRESSION:
        cursor_take(in, cursor_varint(in));
        save(machine, number, (struct saved_register){.where = SAVED_ELSEWHERE});
        break;
    case DEFINE_ADDRESS:
        machine->rule.offset = (int64_t)cursor_varint(in);
        set_base(machine, number);
        break;
    case DEFINE_ADDRESS_REGISTER:
        set_base(machine, number);
        break;
    default:
        in->failed |= instruction != ARGUMENTS_SIZE;
    }
}

static bool run(struct machine *machine, struct cursor in) {
    while (cursor_left(&in) && !in.failed && machine->at <= machine->goal) {
        uint8_t instruction = (uint8_t)take_fixed(&in, 1), operand = instruction % ADVANCE;
        if (instruction >= RESTORE) {
            restore(machine, operand);
        } else if (instruction >= OFFSET) {
            save_on_stack(machine, operand, cursor_varint(&in));
        } else if (instruction >= ADVANCE) {
            machine->at += operand * machine->code_step;
        } else if (instruction >= ADVANCE_1 && instruction <= ADVANCE_4) {
            machine->at += take_fixed(&in, 1u << (instruction - ADVANCE_1)) * machine->code_step;
        } else if (instruction == REMEMBER_STATE && machine->depth < MAX_REMEMBERED) {
            machine->remembered[machine->depth++] = machine->rule;
        } else if (instruction == RESTORE_STATE && machine->depth) {
            machine->rule = machine->remembered[--machine->depth];
        } else if (instruction == DEFINE_ADDRESS_OFFSET) {
            machine->rule.offset = (int64_t)cursor_varint(&in);
        } else if (instruction == DEFINE_ADDRESS_EXPRESSION) {
            cursor_take(&in, cursor_varint(&in));
            machine->rule.base = BASE_OTHER;
        } else if (instruction != NOP && instruction != SIGN_RETURN_ADDRESS) {
            run_on_register(machine, instruction, &in);
        }
    }
    return !in.failed;
}

/* The entry that many functions share. */
static bool run_common(struct machine *machine, uint64_t address) {
    static uint8_t room[MAX_ENTRY];
    struct cursor in = read_entry(address, room), extra = {0};
    cursor_take(&in, 4);
    uint64_t version = take_fixed(&in, 1);
    const char *letters = (const char *)in.at;
    if (!cursor_take(&in, strnlen(letters, cursor_left(&in)) + 1))
        return false;
    machine->code_step = cursor_varint(&in);
    machine->data_step = take_signed(&in);
    machine->return_register = version == 1 ? take_fixed(&in, 1) : cursor_varint(&in);
    if ((machine->has_extra_data = *letters == 'z') &&
        (extra.at = cursor_take(&in, cursor_varint(&in))))
        extra.end = in.at;
    for (; *letters; letters++) {
        if (*letters == 'R')
            machine->encoding = (uint8_t)take_fixed(&extra, 1);
        else if (*letters == 'L')
            take_fixed(&extra, 1);
        else if (*letters == 'P')
            take_encoded(&extra, (uint8_t)take_fixed(&extra, 1));
    }
    bool is_sound = !extra.failed && run(machine, in);
    machine->initial = machine->rule;
    return is_sound;
}

/* The entry of the last function that starts at or before `pc`, or 0. Linkers sort the index. */
static uint64_t find_entry(uint64_t index, uint64_t pc) {
    struct {
        uint8_t version, pointer_encoding, count_encoding, row_encoding;
        uint32_t pointer, count;
    } header;
    if (!index || !target_read(index, &header, sizeof header) || header.version != 1 ||
        (header.pointer_encoding & 7) != ENCODED_UDATA4 ||
        header.count_encoding != ENCODED_UDATA4 ||
        header.row_encoding != (ENCODED_FROM_INDEX | ENCODED_SDATA4))
        return 0;
    uint64_t entry = 0;
    for (uint64_t low = 0, high = header.count; low < high;) {
        uint64_t middle = (low + high) / 2;
        int32_t row[2];
        if (!target_read(index + sizeof header + middle * sizeof row, row, sizeof row))
            return 0;
        if (index + (uint64_t)row[0] > pc) {
            high = middle;
            continue;
        }
        entry = index + (uint64_t)row[1];
        low = middle + 1;
    }
    return entry;
}

bool tables_find_rule(uint64_t pc, struct frame_rule *rule) {
    static uint8_t room[MAX_ENTRY];
    const struct code *code = target_code_at(pc);
    uint64_t address = code ? find_entry(code->frame_index, pc) : 0;
    if (!address)
        return false;
    struct machine machine = {0};
    struct cursor in = read_entry(address, room);
    if (in.failed || !run_common(&machine, address + 4 - take_fixed(&in, 4)))
        return false;
    uint64_t function = (machine.encoding & ENCODED_FROM_ITSELF ? address + 8 : 0) +
                        take_encoded(&in, machine.encoding),
             size = take_encoded(&in, machine.encoding);
    if (machine.has_extra_data)
        cursor_take(&in, cursor_varint(&in));
    machine.at = function;
    machine.goal = pc;
    if (pc - function >= size || !run(&machine, in))
        return false;
    *rule = machine.rule;
    rule->function = function;
    return true;
}
