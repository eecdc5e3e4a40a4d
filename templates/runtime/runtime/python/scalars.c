/* The commonest use of a Python number, beside an array whose dtype it takes, without Python. */
#include "python/binding.h"

#include <float.h>
#include <math.h>

typedef union number {
  double f64;
  float f32;
  int64_t i64;
  int32_t i32;
} number;

/* Whether every row that has a kernel gives the two inputs one dtype. */
static bool share_dtype(const ops_signature *signature, int one, int other) {
  int a = signature->inputs[one].key, b = signature->inputs[other].key;
  if (a < 0 || b < 0 || a >= signature->variable_count || b >= signature->variable_count)
    return false;
  for (const ops_dtype_row *row = signature->rows; row < signature->rows + signature->row_count;
       row++)
    if (!row->infer_only && row->leader[a] != row->leader[b])
      return false;
  return true;
}

/* False if it needs more care than a C cast takes. */
static bool store(PyObject *given, int type, number *place) {
  int overflow = 0;
  long long whole = PyLong_CheckExact(given) ? PyLong_AsLongLongAndOverflow(given, &overflow) : 0;
  bool is_whole = PyLong_CheckExact(given) && !overflow && whole == (int32_t)whole;
  if (!is_whole && !PyFloat_CheckExact(given))
    return false;
  double real = is_whole ? (double)whole : PyFloat_AS_DOUBLE(given);
  if (type == NPY_FLOAT64)
    place->f64 = real;
  else if (type == NPY_FLOAT32 && !(fabs(real) > FLT_MAX))
    place->f32 = (float)real;
  else if (type == NPY_INT64 && is_whole)
    place->i64 = whole;
  else if (type == NPY_INT32 && is_whole)
    place->i32 = (int32_t)whole;
  else
    return false;
  return true;
}

PyObject *py_number_like_partner(const ops_signature *signature, PyObject *const *given,
                                 int input) {
  for (int other = 0; other < signature->input_count; other++) {
    if (!given[other] || !PyArray_CheckExact(given[other]) || !share_dtype(signature, input, other))
      continue;
    int type = PyArray_TYPE((PyArrayObject *)given[other]);
    number room;
    if (!store(given[input], type, &room))
      return NULL;
    PyObject *array = PyArray_SimpleNew(0, NULL, type);
    if (array)
      memcpy(PyArray_DATA((PyArrayObject *)array), &room,
             (size_t)PyArray_ITEMSIZE((PyArrayObject *)array));
    PyErr_Clear();
    return array;
  }
  return NULL;
}
