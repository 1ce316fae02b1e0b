/* Python 3.11.0 to 3.11.3 run a hot `container[key]` past the frame evaluation hook (CPython's
 * gh-104405). They do so only for a __getitem__ whose version fits in 16 bits, so each function
 * that might be one gets a larger version. */
#include "tracer.h"

#if !TB_HAS_MONITORING

/* Versions must differ, and the interpreter's own count up from 1. */
static uint32_t next_version = UINT32_C(1) << 30;

void tb_subscripts_expose(PyObject *object) {
    if (PyFunction_Check(object)) {
        PyFunctionObject *function = (PyFunctionObject *)object;
        if (function->func_version <= UINT16_MAX &&
            ((PyCodeObject *)function->func_code)->co_argcount == 2) {
            function->func_version = next_version++;
        }
    }
}

void tb_subscripts_expose_values(PyObject *names) {
    PyObject *value = NULL;
    Py_ssize_t place = 0;
    while (names && PyDict_Check(names) && PyDict_Next(names, &place, NULL, &value)) {
        tb_subscripts_expose(value);
    }
}

bool tb_subscripts_expose_classes(void) {
    PyObject *classes = Py_BuildValue("[O]", &PyBaseObject_Type);
    bool is_sound = classes != NULL;
    for (Py_ssize_t i = 0; is_sound && i < PyList_GET_SIZE(classes); i++) {
        PyTypeObject *parent = (PyTypeObject *)PyList_GET_ITEM(classes, i);
        tb_subscripts_expose_values(parent->tp_dict);
        PyObject *children =
            PyObject_CallMethod((PyObject *)&PyType_Type, "__subclasses__", "O", parent);
        is_sound = children != NULL;
        for (Py_ssize_t k = 0; is_sound && k < PyList_GET_SIZE(children); k++) {
            PyObject *child = PyList_GET_ITEM(children, k);
            /* A class with several bases is taken once. */
            if (((PyTypeObject *)child)->tp_base == parent) {
                is_sound = PyList_Append(classes, child) == 0;
            }
        }
        Py_XDECREF(children);
    }
    Py_XDECREF(classes);
    return is_sound;
}

#endif
