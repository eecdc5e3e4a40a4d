/* Python values as attrs. Inference says which are required, and which words are allowed. */
#include "python/binding.h"

static bool is_bool(PyObject *value) {
  return PyBool_Check(value) || PyArray_IsScalar(value, Bool);
}

static bool read_int(PyObject *value, int64_t *integer) {
  if (is_bool(value))
    return false;
  *integer = PyLong_AsLongLong(value);
  return *integer != -1 || !PyErr_Occurred();
}

static bool read_bool(PyObject *value, int64_t *integer) {
  if (is_bool(value))
    *integer = PyObject_IsTrue(value);
  else if (!read_int(value, integer))
    return false;
  return *integer == 0 || *integer == 1;
}

static bool read_float(PyObject *value, double *real) {
  if (is_bool(value) || PyArray_IsScalar(value, ComplexFloating))
    return false;
  *real = PyFloat_AsDouble(value);
  return *real != -1 || !PyErr_Occurred();
}

static bool read_numbers(py_call *call, PyObject *value, ops_attr *attr) {
  if (!PySequence_Check(value) || PyUnicode_Check(value) || PyBytes_Check(value))
    return false;
  PyObject *items = py_hold(call, PySequence_Tuple(value));
  void *room = items ? py_allocate(call, (size_t)PyTuple_GET_SIZE(items), sizeof(int64_t)) : NULL;
  if (!room)
    return false;
  attr->count = PyTuple_GET_SIZE(items);
  attr->integers = room;
  for (Py_ssize_t i = 0; i < attr->count; i++) {
    PyObject *item = PyTuple_GET_ITEM(items, i);
    if (!(attr->kind == OPS_ATTR_INTS ? read_int(item, (int64_t *)room + i)
                                      : read_float(item, (double *)room + i)))
      return false;
  }
  return true;
}

static bool read_word(const ops_attr_spec *spec, PyObject *value, ops_attr *attr) {
  if (PyUnicode_Check(value)) {
    Py_ssize_t size;
    attr->word = PyUnicode_AsUTF8AndSize(value, &size);
    return attr->word && strlen(attr->word) == (size_t)size;
  }
  /* NumPy would read None as float64. */
  PyArray_Descr *descr;
  if (value == Py_None || !spec->is_dtype || !PyArray_DescrConverter(value, &descr))
    return false;
  ops_type type = py_type_of(descr);
  Py_DECREF(descr);
  attr->word = type == OPS_TYPE_COUNT ? NULL : ops_types[type].name;
  return attr->word;
}

static bool read_value(py_call *call, const ops_attr_spec *spec, PyObject *value, ops_attr *attr) {
  switch (attr->kind) {
  case OPS_ATTR_BOOL:
    return read_bool(value, &attr->integer);
  case OPS_ATTR_INT:
    return read_int(value, &attr->integer);
  case OPS_ATTR_FLOAT:
    return read_float(value, &attr->real);
  case OPS_ATTR_WORD:
    return read_word(spec, value, attr);
  default:
    return read_numbers(call, value, attr);
  }
}

bool py_add_attr(py_call *call, int number, PyObject *value) {
  static const char *const expected[] = {
      [OPS_ATTR_BOOL] = "a bool",
      [OPS_ATTR_INT] = "a 64-bit integer",
      [OPS_ATTR_FLOAT] = "a real number",
      [OPS_ATTR_INTS] = "a sequence of 64-bit integers",
      [OPS_ATTR_FLOATS] = "a sequence of real numbers",
      [OPS_ATTR_WORD] = "the name of one of its values",
  };
  const ops_attr_spec *spec = &call->signature->attrs[number];
  if (!value || (value == Py_None && spec->optional))
    return true;
  ops_attr *attr = &call->attrs[call->call.attr_count++];
  *attr = (ops_attr){.name = spec->fallback.name, .kind = spec->fallback.kind};
  if (read_value(call, spec, value, attr))
    return true;
  if (PyErr_Occurred() && !PyErr_ExceptionMatches(PyExc_Exception))
    return false;
  return py_fail(call, PyExc_ValueError, "%s: expected %s, found %.80R", attr->name,
                 attr->kind == OPS_ATTR_WORD && !spec->words ? "text" : expected[attr->kind],
                 value);
}
