/* Merging the tables in which the greater of two rows with one key wins. The statements are made
 * from the target's own columns, so a table needs no code here. */
#include "base/hash.h"
#include "store/merger.h"
#include "store/schema.h"

static void write_columns(tb_writer *sql, sqlite3_stmt *columns, int first, int end,
                          const char *prefix) {
    for (int i = first; i < end; i++) {
        const char *name = sqlite3_column_name(columns, i);
        sql->arena->failed |= !name;
        tb_write_format(sql, "%s%s%s", i == first ? "(" : ", ", prefix, name ? name : "");
    }
    tb_write_format(sql, ")");
}

/* Inserts a row, or else replaces some columns of the one that is there, if they are greater. */
static const char *make_upsert(tb_arena *arena, const tb_table *table, sqlite3_stmt *columns,
                               int first, int end) {
    tb_writer sql = {.arena = arena};
    tb_write_format(&sql, "INSERT INTO %s VALUES (?", table->name);
    for (int i = 1; i < sqlite3_column_count(columns); i++) {
        tb_write_format(&sql, ", ?");
    }
    tb_write_format(&sql, ") ON CONFLICT DO UPDATE SET ");
    write_columns(&sql, columns, first, end, "");
    tb_write_format(&sql, " = ");
    write_columns(&sql, columns, first, end, "excluded.");
    tb_write_format(&sql, " WHERE ");
    write_columns(&sql, columns, first, end, "excluded.");
    tb_write_format(&sql, " > ");
    write_columns(&sql, columns, first, end, "");
    return tb_writer_text(&sql);
}

/* The texts last as long as the target, which knows a statement by its address. */
static void make_statements(tb_merger *merger) {
    tb_store *target = merger->target;
    for (size_t i = 0; tb_table_at(i); i++) {
        const tb_table *table = tb_table_at(i);
        tb_row_statements made = {
            .select = tb_arena_format(&target->arena, "SELECT * FROM %s", table->name)};
        tb_sql_check_arena(target, &target->arena);
        sqlite3_stmt *columns = tb_sql_query(target, made.select, NULL);
        if (!columns) {
            return;
        }
        int count = sqlite3_column_count(columns);
        made.upserts[0] = make_upsert(&target->arena, table, columns, 0, count - table->apart);
        if (table->apart) {
            made.upserts[1] =
                make_upsert(&target->arena, table, columns, count - table->apart, count);
        }
        (void)TB_PUSH(&merger->arena, &merger->statements, made);
    }
    tb_sql_check_arena(target, &target->arena);
    tb_sql_check_arena(target, &merger->arena);
}

/* We write only whole numbers, texts and bytes. */
static uint64_t hash_row(tb_store *source, uint64_t hash, sqlite3_stmt *row, int count) {
    for (int i = 0; i < count; i++) {
        int type = sqlite3_column_type(row, i);
        if (type == SQLITE_INTEGER) {
            hash = tb_hash_number(hash, tb_sql_number(row, i));
        } else if (type == SQLITE_TEXT || type == SQLITE_BLOB) {
            tb_bytes bytes = tb_sql_bytes(row, i);
            hash = tb_hash_bytes(hash, bytes.data, bytes.size);
        } else {
            tb_sql_damaged(source, "a value is missing, or is of the wrong type");
        }
    }
    return hash;
}

static void upsert(tb_store *target, const char *sql, tb_store *source, sqlite3_stmt *row) {
    sqlite3_stmt *statement = tb_sql_query(target, sql, NULL);
    for (int i = 0; statement && i < sqlite3_column_count(row); i++) {
        tb_sql_check(target, sqlite3_bind_value(statement, i + 1, sqlite3_column_value(row, i)));
    }
    int result = statement ? sqlite3_step(statement) : SQLITE_OK;
    if (result == SQLITE_MISMATCH || result == SQLITE_CONSTRAINT) {
        tb_sql_damaged(source, sqlite3_errmsg(target->database));
    } else {
        tb_sql_check(target, result);
    }
}

static void merge_table(tb_merger *merger, tb_store *source, size_t table) {
    const tb_row_statements *statements = &merger->statements.items[table];
    sqlite3_stmt *rows = tb_sql_query(source, statements->select, NULL);
    int count = sqlite3_column_count(rows);
    while (merger->target->status == TB_OK && tb_sql_next(source, rows)) {
        bool is_new = tb_merger_take(merger, hash_row(source, table, rows, count));
        for (size_t i = 0; is_new && i < 2 && statements->upserts[i] && !source->status; i++) {
            upsert(merger->target, statements->upserts[i], source, rows);
        }
    }
}

void tb_merge_rows(tb_merger *merger, tb_store *source) {
    if (merger->statements.count == 0) {
        make_statements(merger);
    }
    for (size_t i = 0; i < merger->statements.count; i++) {
        if (!tb_table_at(i)->has_merger) {
            merge_table(merger, source, i);
        }
    }
}
