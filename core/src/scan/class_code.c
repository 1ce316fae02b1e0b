#include "scan/class_code.h"

enum {
    ROW_SIZE = 10,
    MAX_CODE_SIZE = 65535,
    SHORT_FORMS = 4, /* iload_0 to iload_3 */
};

/* One digit for each opcode: its size in bytes (0 if that varies), and its use of the stack. */
static const struct {
    char sizes[ROW_SIZE + 1];
    char pops[ROW_SIZE + 1];
    char pushes[ROW_SIZE + 1];
} opcode_rows[] = {
    {"1111111111", "0000000000", "0111111112"}, /* 0: nop */
    {"1111112323", "0000000000", "2111221111"}, /* 10: lconst_1 */
    {"3222221111", "0000000000", "2121211111"}, /* 20: ldc2_w */
    {"1111111111", "0000000000", "2222111122"}, /* 30: lload_0 */
    {"1111111111", "0000002222", "2211111212"}, /* 40: dload_2 */
    {"1111222221", "2222121211", "1111000000"}, /* 50: aaload */
    {"1111111111", "1112222111", "0000000000"}, /* 60: istore_1 */
    {"1111111111", "1222211113", "0000000000"}, /* 70: fstore_3 */
    {"1111111111", "4343333121", "0000000002"}, /* 80: lastore */
    {"1111111111", "2323422424", "3445621212"}, /* 90: dup_x1 */
    {"1111111111", "2424242424", "1212121212"}, /* 100: isub */
    {"1111111111", "2424241212", "1212121212"}, /* 110: fdiv */
    {"1111111111", "2323232424", "1212121212"}, /* 120: ishl */
    {"1131111111", "2401112221", "1202121121"}, /* 130: ixor */
    {"1111111111", "1122211142", "2212111111"}, /* 140: f2l */
    {"1113333333", "2441111112", "1110000000"}, /* 150: fcmpg */
    {"3333333332", "2222222000", "0000000010"}, /* 160: if_icmpne */
    {"0011111133", "1112121000", "0000000000"}, /* 170: tableswitch */
    {"3333355323", "1100000011", "0000000111"}, /* 180: getfield */
    {"1133110433", "1111110011", "1011000100"}, /* 190: arraylength */
    {"55", "00", "01"},                         /* 200: goto_w */
};

static bool is_between(uint32_t opcode, uint32_t first, uint32_t last) {
    return opcode >= first && opcode <= last;
}

static bool names_constant(uint32_t opcode) {
    return is_between(opcode, TB_OP_LDC, TB_OP_LDC2_W) ||
           is_between(opcode, TB_OP_GETSTATIC, TB_OP_NEW) || opcode == TB_OP_ANEWARRAY ||
           opcode == TB_OP_CHECKCAST || opcode == TB_OP_INSTANCEOF ||
           opcode == TB_OP_MULTIANEWARRAY;
}

static bool is_branch(uint32_t opcode) {
    return is_between(opcode, TB_OP_IFEQ, TB_OP_JSR) || opcode >= TB_OP_IFNULL;
}

static void add_jump(tb_class_file *file, tb_class_code *code, tb_instruction *from, tb_jump jump) {
    file->damaged |= !TB_PUSH(file->scratch, &code->jumps, jump);
    from->jump_count++;
}

static void read_switch(tb_class_file *file, tb_class_code *code, tb_bytes *rest, uint32_t offset,
                        tb_instruction *instruction) {
    bool is_table = instruction->opcode == TB_OP_TABLESWITCH;
    (void)tb_class_take(file, rest, 3 - offset % 4);
    add_jump(file, code, instruction, (tb_jump){offset + tb_class_number(file, rest, 4), 0});
    uint32_t low = is_table ? tb_class_number(file, rest, 4) : 0;
    uint32_t count = tb_class_number(file, rest, 4) - low + is_table;
    for (uint32_t i = 0; i < count && !file->damaged; i++) {
        uint32_t key = is_table ? low + i : tb_class_number(file, rest, 4);
        add_jump(file, code, instruction, (tb_jump){offset + tb_class_number(file, rest, 4), key});
    }
}

static void read_constant_operand(tb_class_file *file, tb_bytes *rest, size_t size,
                                  tb_instruction *instruction) {
    size_t index_size = size == 1 ? 1 : 2;
    instruction->constant = (uint16_t)tb_class_number(file, rest, index_size);
    instruction->operand = tb_class_number(file, rest, size - index_size);
    file->damaged |= instruction->constant == 0;
}

static void fold_short_form(tb_instruction *instruction, uint32_t first_short, uint32_t first) {
    uint32_t place = instruction->opcode - first_short;
    instruction->opcode = (uint8_t)(first + place / SHORT_FORMS);
    instruction->operand = place % SHORT_FORMS;
}

static void fold_forms(tb_instruction *instruction) {
    uint32_t opcode = instruction->opcode;
    if (is_between(opcode, TB_OP_ILOAD_0, TB_OP_ALOAD_3)) {
        fold_short_form(instruction, TB_OP_ILOAD_0, TB_OP_ILOAD);
    } else if (is_between(opcode, TB_OP_ISTORE_0, TB_OP_ASTORE_3)) {
        fold_short_form(instruction, TB_OP_ISTORE_0, TB_OP_ISTORE);
    } else if (opcode == TB_OP_LDC_W) {
        instruction->opcode = TB_OP_LDC;
    } else if (opcode >= TB_OP_GOTO_W) {
        instruction->opcode = opcode == TB_OP_GOTO_W ? TB_OP_GOTO : TB_OP_JSR;
    }
}

/* In place: a copy of fields that were just written would stall the processor. */
static void read_instruction(tb_class_file *file, tb_class_code *code, tb_bytes *rest,
                             uint32_t offset, tb_instruction *instruction) {
    uint32_t opcode = tb_class_number(file, rest, 1);
    bool wide = opcode == TB_OP_WIDE;
    if (wide) {
        opcode = tb_class_number(file, rest, 1);
        file->damaged |= !is_between(opcode, TB_OP_ILOAD, TB_OP_ALOAD) &&
                         !is_between(opcode, TB_OP_ISTORE, TB_OP_ASTORE) && opcode != TB_OP_IINC &&
                         opcode != TB_OP_RET;
    }
    if (file->damaged || opcode >= TB_OP_COUNT) {
        file->damaged = true;
        return;
    }
    size_t row = opcode / ROW_SIZE;
    size_t column = opcode % ROW_SIZE;
    instruction->opcode = (uint8_t)opcode;
    instruction->pops = (uint8_t)(opcode_rows[row].pops[column] - '0');
    instruction->pushes = (uint8_t)(opcode_rows[row].pushes[column] - '0');
    size_t size = (size_t)(opcode_rows[row].sizes[column] - '0');
    if (size == 0) {
        read_switch(file, code, rest, offset, instruction);
    } else if (names_constant(opcode)) {
        read_constant_operand(file, rest, size - 1, instruction);
    } else if (is_branch(opcode)) {
        uint32_t distance = tb_class_number(file, rest, size - 1);
        distance = opcode >= TB_OP_GOTO_W ? distance : (uint32_t)(int16_t)distance;
        add_jump(file, code, instruction, (tb_jump){offset + distance, 0});
    } else {
        instruction->operand = tb_class_number(file, rest, (size - 1) * (wide ? 2 : 1));
    }
    fold_forms(instruction);
}

static uint32_t instruction_at(tb_class_file *file, const tb_class_code *code, uint32_t offset) {
    if (offset >= code->instruction_at.count || code->instruction_at.items[offset] == TB_NONE) {
        file->damaged = true;
        return 0;
    }
    return code->instruction_at.items[offset];
}

static void read_instructions(tb_class_file *file, tb_class_code *code, tb_bytes bytes) {
    tb_index_list *places = &code->instruction_at;
    if (places->capacity <= bytes.size) {
        places->items = TB_NEW(file->scratch, uint32_t, bytes.size * 2 + 1);
        places->capacity = places->items ? bytes.size * 2 + 1 : 0;
    }
    if (!places->items) {
        file->damaged = true;
        return;
    }
    places->count = bytes.size + 1;
    memset(places->items, 0xFF, places->count * sizeof *places->items);
    for (tb_bytes rest = bytes; rest.size && !file->damaged;) {
        uint32_t offset = (uint32_t)(bytes.size - rest.size);
        places->items[offset] = (uint32_t)code->instructions.count;
        if (!TB_PUSH(file->scratch, &code->instructions, (tb_instruction){0})) {
            file->damaged = true;
            return;
        }
        read_instruction(file, code, &rest, offset,
                         &code->instructions.items[code->instructions.count - 1]);
    }
    places->items[bytes.size] = (uint32_t)code->instructions.count;
    for (size_t i = 0; i < code->jumps.count; i++) {
        tb_jump *jump = &code->jumps.items[i];
        jump->target = instruction_at(file, code, jump->target);
        file->damaged |= jump->target == code->instructions.count;
    }
}

static void read_handlers(tb_class_file *file, tb_class_code *code, tb_bytes table) {
    while (table.size && !file->damaged) {
        tb_handler handler;
        handler.start = instruction_at(file, code, tb_class_number(file, &table, 2));
        handler.end = instruction_at(file, code, tb_class_number(file, &table, 2));
        handler.target = instruction_at(file, code, tb_class_number(file, &table, 2));
        handler.type = tb_class_number(file, &table, 2);
        file->damaged |= !TB_PUSH(file->scratch, &code->handlers, handler);
    }
}

bool tb_class_decode(tb_class_file *file, const tb_class_member *method, tb_class_code *code) {
    tb_bytes rest;
    if (!method->is_method || !tb_class_find_attribute(file, method->attributes, "Code", &rest)) {
        return false;
    }
    code->instructions.count = code->jumps.count = code->handlers.count = 0;
    (void)tb_class_take(file, &rest, 4); /* max_stack and max_locals follow from the code */
    uint32_t size = tb_class_number(file, &rest, 4);
    if (size > MAX_CODE_SIZE) {
        file->damaged = true;
        return false;
    }
    read_instructions(file, code, tb_class_take(file, &rest, size));
    read_handlers(file, code, tb_class_table(file, &rest, 8));
    code->attributes = tb_class_take_attributes(file, &rest);
    return !file->damaged;
}
