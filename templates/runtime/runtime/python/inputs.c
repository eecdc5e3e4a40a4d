/* A call's inputs. Arrays are read here; anything else is first made one by _operands.py. */
#include "python/binding.h"

typedef struct parts {
  PyObject *const *at;
  Py_ssize_t count;
} parts;

static parts parts_of(PyObject *tuple) {
  return (parts){PySequence_Fast_ITEMS(tuple), PyTuple_GET_SIZE(tuple)};
}

static bool split(py_call *call, const ops_tensor_spec *spec, PyObject *const *given, parts *into) {
  *into = (parts){given, 1};
  if (!*given || *given == Py_None) {
    into->count = 0;
    return (spec->flags & OPS_OPTIONAL) ||
           py_fail(call, PyExc_TypeError, "the input %s is missing", spec->name);
  }
  if (!(spec->flags & OPS_VARIADIC))
    return true;
  if (!PySequence_Check(*given) || PyArray_Check(*given) ||
      (call->host && !PyList_Check(*given) && !PyTuple_Check(*given)))
    return py_fail(call, PyExc_TypeError, "%s must be a list or tuple of tensors, found %s",
                   spec->name, Py_TYPE(*given)->tp_name);
  /* A copy, since another thread may change a list while the kernel runs. */
  PyObject *tuple = py_hold(call, PySequence_Tuple(*given));
  if (tuple)
    *into = parts_of(tuple);
  return tuple;
}

static PyObject *as_tuples(const parts *inputs, int count) {
  PyObject *tuples = PyTuple_New(count);
  for (int i = 0; tuples && i < count; i++) {
    PyObject *tuple = PyTuple_New(inputs[i].count);
    for (Py_ssize_t p = 0; tuple && p < inputs[i].count; p++)
      PyTuple_SET_ITEM(tuple, p, Py_NewRef(inputs[i].at[p]));
    py_fill(&tuples, i, tuple);
  }
  return tuples;
}

/* The value of each attr of type dtype, since it may decide an input's. */
static PyObject *dtype_attrs(const py_call *call) {
  const ops_signature *signature = call->signature;
  PyObject *words = PyTuple_New(signature->key_count - signature->variable_count);
  for (int a = 0, slot = 0; words && a < signature->attr_count; a++) {
    const ops_attr *attr = &signature->attrs[a].fallback;
    if (!signature->attrs[a].is_dtype || signature->attrs[a].binds)
      continue;
    for (int given = 0; given < call->call.attr_count; given++)
      if (call->attrs[given].name == attr->name)
        attr = &call->attrs[given];
    py_fill(&words, slot++, Py_BuildValue("z", attr->word));
  }
  return words;
}

static bool convert(py_call *call, parts *inputs) {
  static PyObject *as_arrays;
  if (!as_arrays) {
    PyObject *module = py_hold(call, PyImport_ImportModule(OPS_PACKAGE "._operands"));
    if (!module || !(as_arrays = PyObject_GetAttrString(module, "as_arrays")))
      return false;
  }
  int count = call->signature->input_count;
  PyObject *given = py_hold(call, as_tuples(inputs, count));
  PyObject *words = given ? py_hold(call, dtype_attrs(call)) : NULL;
  if (!words)
    return false;
  PyObject *arrays =
      py_hold(call, PyObject_CallFunctionObjArgs(as_arrays, call->function, given, words, NULL));
  for (int i = 0; arrays && i < count; i++)
    inputs[i] = parts_of(PyTuple_GET_ITEM(arrays, i));
  return arrays;
}

bool py_add_inputs(py_call *call, PyObject *const *given) {
  const ops_signature *signature = call->signature;
  parts inputs[OPS_MAX_TENSORS];
  PyObject *numbers[OPS_MAX_TENSORS];
  bool all_arrays = true;
  for (int i = 0; i < signature->input_count; i++) {
    const ops_tensor_spec *spec = &signature->inputs[i];
    bool is_written = spec->flags & OPS_MUTABLE;
    if (!split(call, spec, &given[i], &inputs[i]))
      return false;
    if (call->host)
      continue;
    if (inputs[i].at == &given[i] && inputs[i].count && !is_written && !PyArray_Check(given[i]) &&
        (numbers[i] = py_hold(call, py_number_like_partner(signature, given, i))))
      inputs[i].at = &numbers[i];
    for (Py_ssize_t p = 0; p < inputs[i].count; p++) {
      if (!is_written && !PyArray_Check(inputs[i].at[p]))
        all_arrays = false;
      else if (!py_check_array(call, inputs[i].at[p], spec->name, is_written))
        return false;
    }
  }
  if (!all_arrays && !convert(call, inputs))
    return false;
  for (int i = 0; i < signature->input_count; i++) {
    const ops_tensor_spec *spec = &signature->inputs[i];
    if (!py_make_tensors(call, &call->inputs[i], inputs[i].count))
      return false;
    for (Py_ssize_t p = 0; p < inputs[i].count; p++)
      if (!py_describe(call, &call->inputs[i].tensors[p], inputs[i].at[p], spec->name,
                       spec->flags & OPS_MUTABLE))
        return false;
  }
  return true;
}
