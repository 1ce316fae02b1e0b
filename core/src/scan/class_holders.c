/* Finds the methods that keep a result for later callers: writers of static state, lazy fields and
 * memo tables.
 *
 * One pass in the code's order follows which field each value on the stack came from. It is a
 * guess that errs towards holders: a local variable keeps its origin until it is given another. */
#include "scan/class_scan.h"

/* An origin is 0, or the constant that names a field together with one of these. */
enum {
    FIELD_MASK = UINT16_MAX,
    FROM_STATIC = 1 << 16,
    FROM_THIS = 1 << 17, /* with no constant: the object itself */
};

/* What a method does with a field. */
enum {
    WRITTEN = 1 << 0,
    TESTED = 1 << 1,
    TESTED_FOR_NULL = 1 << 2,
    LOOKED_UP = 1 << 3,
    STORED_INTO = 1 << 4,
};

/* Places in the stack and among the locals wrap around, so no code can lead out of them. */
enum {
    SLOT_COUNT = 128
};

typedef struct {
    tb_class_scan *scan;
    uint32_t stack[SLOT_COUNT];
    uint32_t locals[SLOT_COUNT];
    uint32_t depth;
    bool keeps;
    bool keeps_in_object;
    bool tests_and_writes;
    bool returns_field;
} flow;

static const char *const storing_prefixes[] = {
    "add",   "compareAndSet", "compute", "getAndSet", "getAndUpdate", "lazySet",      "merge",
    "offer", "push",          "put",     "register",  "set",          "updateAndGet",
};

/* Holders from libraries, which run the project's code on the first call only. */
static const char *const lazy_types[] = {
    "java/lang/ClassValue",  "java/lang/LazyConstant",
    "java/lang/StableValue", "java/lang/ThreadLocal",
    "kotlin/Lazy",           NULL,
};

static uint32_t *slot(flow *state, uint32_t below_top) {
    return &state->stack[(state->depth - below_top) % SLOT_COUNT];
}

/* Takes values off the stack, and gives the origin of the deepest. */
static uint32_t pop(flow *state, uint32_t count) {
    state->depth -= count;
    return count ? *slot(state, 0) : 0;
}

static void push(flow *state, uint32_t count, uint32_t origin) {
    for (; count; count--) {
        *slot(state, 0) = origin;
        state->depth++;
    }
}

static bool has_all(uint32_t seen, uint32_t wanted) {
    return (seen & wanted) == wanted;
}

static void see(flow *state, uint32_t origin, uint32_t deed) {
    if (!(origin & FIELD_MASK)) {
        return;
    }
    tb_class_scan *scan = state->scan;
    tb_constant *field = tb_class_constant(scan->file, origin & FIELD_MASK);
    uint32_t before = field->watcher == scan->unit_index ? field->seen : 0;
    field->watcher = scan->unit_index;
    field->seen = before | deed;
    if (!(origin & FROM_STATIC)) {
        state->tests_and_writes |= has_all(field->seen, TESTED | WRITTEN);
        state->keeps_in_object |= has_all(field->seen, TESTED_FOR_NULL | WRITTEN) ||
                                  has_all(field->seen, LOOKED_UP | STORED_INTO);
    } else if ((deed & (WRITTEN | STORED_INTO)) && !(before & (WRITTEN | STORED_INTO))) {
        state->keeps = true;
        tb_class_mention(scan, origin & FIELD_MASK, TB_MENTION_WRITE);
    }
}

static uint32_t type_slots(uint8_t letter) {
    if (letter == 'V') {
        return 0;
    }
    return letter == 'J' || letter == 'D' ? 2 : 1;
}

/* Counts the slots of a method's arguments, and leaves its result type in `descriptor`. */
static uint32_t take_arguments(tb_bytes *descriptor) {
    const uint8_t *next = descriptor->data + (descriptor->size > 0);
    const uint8_t *end = descriptor->data + descriptor->size;
    uint32_t slots = 0;
    while (next < end && *next != ')') {
        slots += type_slots(*next);
        while (next < end - 1 && *next == '[') {
            next++;
        }
        const uint8_t *last = *next == 'L' ? memchr(next, ';', (size_t)(end - next)) : next;
        next = last ? last + 1 : end;
    }
    next += next < end;
    *descriptor = (tb_bytes){next, (size_t)(end - next)};
    return slots;
}

static void step_field(flow *state, const tb_instruction *instruction) {
    tb_bytes type = tb_class_reference(state->scan->file, instruction->constant).descriptor;
    uint32_t size = type.size ? type_slots(type.data[0]) : 1;
    bool writes = instruction->opcode == TB_OP_PUTSTATIC || instruction->opcode == TB_OP_PUTFIELD;
    (void)pop(state, writes ? size : 0);
    uint32_t origin = FROM_STATIC | instruction->constant;
    if (instruction->pops) {
        uint32_t object = pop(state, 1);
        origin = object & FROM_THIS ? FROM_THIS | instruction->constant : object;
    }
    if (writes) {
        see(state, origin, WRITTEN);
    } else {
        push(state, size, origin);
    }
}

/* The result tells a collection's add from that of an immutable number, which gives a new one. */
static bool is_storing(tb_bytes name, tb_bytes result) {
    if (result.size > 1 && !tb_class_is(result, "Ljava/lang/Object;")) {
        return false;
    }
    for (size_t i = 0; i < TB_COUNT_OF(storing_prefixes); i++) {
        if (tb_bytes_starts(name, storing_prefixes[i])) {
            return true;
        }
    }
    return false;
}

/* Notes a call on a field's value, and gives the origin of its result. */
static uint32_t call_on_field(flow *state, uint32_t origin, tb_reference call, tb_bytes result) {
    bool gets = tb_bytes_starts(call.name, "get");
    bool memoises =
        tb_class_is(call.name, "computeIfAbsent") || (gets && tb_class_ends(call.owner, "Cache"));
    bool is_static = origin & FROM_STATIC;
    bool *keeps = is_static ? &state->keeps : &state->keeps_in_object;
    *keeps |= memoises || tb_class_is_any(call.owner, lazy_types) ||
              (is_static && gets && tb_class_ends(call.owner, "/Supplier"));
    bool is_table = tb_class_ends(call.owner, "Map") || tb_class_ends(call.owner, "Reference");
    if ((is_static || is_table) && is_storing(call.name, result)) {
        see(state, origin, STORED_INTO);
    } else if (is_table && gets) {
        see(state, origin, LOOKED_UP);
    }
    return is_static && (memoises || tb_class_is(call.name, "get")) ? origin : 0;
}

static void step_call(flow *state, const tb_instruction *instruction) {
    tb_reference call = tb_class_reference(state->scan->file, instruction->constant);
    if (!tb_class_spend(state->scan->file, call.descriptor.size / 8)) {
        return;
    }
    tb_bytes result = call.descriptor;
    uint32_t argument_slots = take_arguments(&result);
    uint32_t first_argument = pop(state, argument_slots);
    uint32_t origin = 0;
    if (instruction->opcode == TB_OP_INVOKESTATIC) {
        if (argument_slots == 0 && tb_bytes_starts(call.name, "access$")) {
            origin = FROM_STATIC | instruction->constant; /* it stands for a private field */
        } else if (tb_class_is(call.name, "isNaN")) {
            origin = first_argument;
        }
    } else if (instruction->opcode != TB_OP_INVOKEDYNAMIC) {
        uint32_t receiver = pop(state, 1);
        origin = receiver & FIELD_MASK ? call_on_field(state, receiver, call, result) : 0;
    }
    push(state, result.size ? type_slots(result.data[0]) : 0, origin);
}

/* Every dup copies the top of the values that it touches to below them. */
static void step_dup(flow *state, const tb_instruction *instruction) {
    uint32_t copies = (uint32_t)(instruction->pushes - instruction->pops);
    state->depth += copies;
    for (uint32_t i = 1; i <= instruction->pops; i++) {
        *slot(state, i) = *slot(state, i + copies);
    }
    for (uint32_t i = 1; i <= copies; i++) {
        *slot(state, instruction->pops + i) = *slot(state, i);
    }
}

static void step_plain(flow *state, const tb_instruction *instruction) {
    uint32_t opcode = instruction->opcode;
    uint32_t pops = opcode == TB_OP_MULTIANEWARRAY ? instruction->operand : instruction->pops;
    uint32_t origin = pop(state, pops);
    uint32_t *local = &state->locals[instruction->operand % SLOT_COUNT];
    uint32_t result = 0;
    if (opcode >= TB_OP_ILOAD && opcode <= TB_OP_ALOAD) {
        result = *local;
    } else if (opcode >= TB_OP_ISTORE && opcode <= TB_OP_ASTORE) {
        *local = origin ? origin : *local;
    } else if (opcode >= TB_OP_IASTORE && opcode <= TB_OP_SASTORE) {
        see(state, origin, WRITTEN);
    } else if (opcode == TB_OP_AALOAD || opcode == TB_OP_CHECKCAST ||
               (opcode >= TB_OP_LCMP && opcode <= TB_OP_DCMPG)) {
        result = origin;
    } else if (opcode == TB_OP_IFNULL || opcode == TB_OP_IFNONNULL) {
        see(state, origin, TESTED_FOR_NULL);
    } else if (opcode >= TB_OP_IFEQ && opcode <= TB_OP_IF_ACMPNE) {
        see(state, origin, TESTED);
    } else if (opcode == TB_OP_ARETURN) {
        /* Counters and generators test, write and return a number too, and are too hot to watch. */
        state->returns_field |= (origin & FROM_THIS) && (origin & FIELD_MASK);
    }
    push(state, instruction->pushes, result);
}

static void step(flow *state, const tb_instruction *instruction) {
    uint32_t opcode = instruction->opcode;
    if (opcode >= TB_OP_GETSTATIC && opcode <= TB_OP_PUTFIELD) {
        step_field(state, instruction);
    } else if (opcode >= TB_OP_INVOKEVIRTUAL && opcode <= TB_OP_INVOKEDYNAMIC) {
        step_call(state, instruction);
    } else if (opcode >= TB_OP_DUP && opcode <= TB_OP_DUP2_X2) {
        step_dup(state, instruction);
    } else {
        step_plain(state, instruction);
    }
}

uint32_t tb_class_holder_flags(tb_class_scan *scan, const tb_class_member *method) {
    tb_class_code *code = &scan->code;
    flow state = {.scan = scan, .depth = SLOT_COUNT};
    /* What a constructor stores in its own object is no result of an earlier call. */
    if (!(method->access & TB_ACCESS_STATIC) && !(scan->unit->flags & TB_JVM_UNIT_CONSTRUCTOR)) {
        state.locals[0] = FROM_THIS;
    }
    size_t next_jump = 0;
    for (size_t i = 0; i < code->instructions.count; i++) {
        const tb_instruction *instruction = &code->instructions.items[i];
        state.depth = instruction->entry_depth ? instruction->entry_depth : state.depth;
        step(&state, instruction);
        for (uint32_t left = instruction->jump_count; left; left--) {
            uint32_t target = code->jumps.items[next_jump++].target;
            code->instructions.items[target].entry_depth = state.depth;
        }
    }
    if (state.keeps) {
        return TB_UNIT_HOLDER;
    }
    if (!state.keeps_in_object && !(state.tests_and_writes && state.returns_field)) {
        return 0;
    }
    return TB_UNIT_HOLDER | TB_UNIT_PER_OBJECT;
}
