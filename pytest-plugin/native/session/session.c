#include "session.h"

#include "calls.h"
#include "structures.h"

/* ---- The calls ---- */

static PyObject *call_open(call *current) {
    tb_options options = {0};
    if (!read_options(current->pool, current->arguments, current->keywords, &options)) {
        return NULL;
    }
    enter_engine(current);
    tb_session *session = NULL;
    tb_status status = tb_session_open(&session, &options, &current->error);
    current->self->handle = session;
    return leave_engine(current, status) ? Py_NewRef((PyObject *)current->self) : NULL;
}

static PyObject *call_setting(call *current) {
    const char *name = NULL;
    if (!PyArg_ParseTuple(current->arguments, "s:setting", &name)) {
        return NULL;
    }
    const char *value = tb_session_setting(current->self->handle, name);
    return write_path((const void *)&value);
}

static PyObject *write_paths(tb_names paths) {
    return write_list((const void *)paths.items, paths.count, write_path, sizeof *paths.items);
}

static PyObject *call_code_paths(call *current) {
    return write_paths(tb_session_code_paths(current->self->handle));
}

static PyObject *call_fresh_sources(call *current) {
    return write_paths(tb_session_fresh_sources(current->self->handle));
}

static PyObject *call_prepare(call *current) {
    tb_runner runner = {0};
    if (!read_runner(current->pool, current->arguments, current->keywords, &runner)) {
        return NULL;
    }
    enter_engine(current);
    tb_status status = tb_session_prepare(current->self->handle, &runner, &current->error);
    return none_if(leave_engine(current, status));
}

static PyObject *write_flag(const void *flag) {
    return PyBool_FromLong(*(const bool *)flag);
}

static PyObject *call_choose(call *current) {
    PyObject *values = NULL;
    tb_names files = {0};
    if (!PyArg_ParseTuple(current->arguments, "O:choose", &values) ||
        !read_names(current->pool, values, read_path, &files)) {
        return NULL;
    }
    bool *load = pool_allocate(current->pool, files.count, sizeof *load);
    if (load == NULL) {
        return NULL;
    }
    for (size_t i = 0; i < files.count; i++) {
        load[i] = true;
    }
    enter_engine(current);
    tb_status status = tb_session_choose(current->self->handle, files, load, &current->error);
    if (!leave_engine(current, status)) {
        return NULL;
    }
    return write_list(load, files.count, write_flag, sizeof *load);
}

static PyObject *call_plan(call *current) {
    PyObject *values = NULL;
    if (!PyArg_ParseTuple(current->arguments, "O:plan", &values)) {
        return NULL;
    }
    const tb_test *tests = NULL;
    size_t count = 0;
    if (values != Py_None) {
        tests = read_array(current->pool, values, read_test, sizeof *tests, &count);
        if (tests == NULL) {
            return NULL;
        }
    }
    tb_plan plan = {0};
    enter_engine(current);
    tb_status status = tb_session_plan(current->self->handle, tests, count, &plan, &current->error);
    return leave_engine(current, status) ? write_plan(&plan) : NULL;
}

static PyObject *call_plan_json(call *current) {
    const char *json = NULL;
    enter_engine(current);
    tb_status status = tb_session_plan_json(current->self->handle, &json, &current->error);
    return leave_engine(current, status) ? write_text((const void *)&json) : NULL;
}

static PyObject *call_admit(call *current) {
    PyObject *value = NULL;
    unsigned long long elapsed_us = 0;
    const char *id = NULL;
    if (!PyArg_ParseTuple(current->arguments, "OK:admit", &value, &elapsed_us) ||
        !read_text(current->pool, value, (void *)&id)) {
        return NULL;
    }
    return PyBool_FromLong(tb_session_admit(current->self->handle, id, elapsed_us));
}

static PyObject *call_holders(call *current) {
    tb_holders holders = {0};
    enter_engine(current);
    tb_status status = tb_session_holders(current->self->handle, &holders, &current->error);
    if (!leave_engine(current, status)) {
        return NULL;
    }
    PyObject *list = write_list(holders.items, holders.count, write_holder, sizeof *holders.items);
    tb_holders_free(&holders);
    return list;
}

static PyObject *call_record(call *current) {
    tb_batch batch = {0};
    if (!read_batch(current->pool, current->arguments, current->keywords, &batch)) {
        return NULL;
    }
    enter_engine(current);
    tb_status status = tb_session_record(current->self->handle, &batch, &current->error);
    return none_if(leave_engine(current, status));
}

static PyObject *call_finish(call *current) {
    PyObject *values = NULL;
    tb_names order = {0};
    if (!PyArg_ParseTuple(current->arguments, "|O:finish", &values) ||
        (values != NULL && !read_names(current->pool, values, read_text, &order))) {
        return NULL;
    }
    enter_engine(current);
    tb_status status = tb_session_finish(current->self->handle, order, &current->error);
    return none_if(leave_engine(current, status));
}

static PyObject *call_next_message(call *current) {
    tb_message message = {0};
    if (!tb_session_next_message(current->self->handle, &message)) {
        Py_RETURN_NONE;
    }
    return write_message(&message);
}

/* ---- The type ---- */

DEFINE_METHOD(setting)
DEFINE_METHOD(code_paths)
DEFINE_METHOD(fresh_sources)
DEFINE_METHOD(prepare)
DEFINE_METHOD(choose)
DEFINE_METHOD(plan)
DEFINE_METHOD(plan_json)
DEFINE_METHOD(admit)
DEFINE_METHOD(holders)
DEFINE_METHOD(record)
DEFINE_METHOD(finish)
DEFINE_METHOD(next_message)

static void close_session(void *session) {
    tb_session_close(session);
}

static PyObject *session_new(PyTypeObject *type, PyObject *arguments, PyObject *keywords) {
    return open_object(type, call_open, close_session, arguments, keywords);
}

static PyMethodDef methods[] = {
    METHOD_ROW(setting),
    METHOD_ROW(code_paths),
    METHOD_ROW(fresh_sources),
    METHOD_ROW(prepare),
    METHOD_ROW(choose),
    METHOD_ROW(plan),
    METHOD_ROW(plan_json),
    METHOD_ROW(admit),
    METHOD_ROW(holders),
    METHOD_ROW(record),
    METHOD_ROW(finish),
    METHOD_ROW(next_message),
    {"close", close_object, METH_NOARGS, NULL},
    {NULL, NULL, 0, NULL},
};

static PyType_Slot slots[] = {
    {Py_tp_new, (void *)session_new},
    {Py_tp_dealloc, (void *)free_object},
    {Py_tp_methods, methods},
    {0, NULL},
};

static PyType_Spec specification = {
    .name = "tiebreak._native.Session",
    .basicsize = sizeof(engine_object),
    .flags = Py_TPFLAGS_DEFAULT | Py_TPFLAGS_IMMUTABLETYPE,
    .slots = slots,
};

bool add_session_type(PyObject *module) {
    return add_type(module, &specification);
}
