/* What a call owns, and how its status becomes an exception. */
#include "python/binding.h"

#include <stdarg.h>

enum { FIRST_SCRATCH_SIZE = 1 << 16 };

void py_begin(py_call *call, py_function *function) {
  const ops_signature *signature = function->signature;
  memset(&call->call, 0, offsetof(ops_call, message) + 1);
  call->call.inputs = call->inputs;
  call->call.input_count = signature->input_count;
  call->call.attrs = call->attrs;
  call->call.outputs = call->outputs;
  call->call.output_count = signature->output_count;
  call->call.user = call;
  call->function = function;
  call->signature = signature;
  call->host = NULL;
  call->team = NULL;
  call->device.type = 0;
  call->takes_detour = false;
  call->elements = 0;
  call->thread = NULL;
  call->held = NULL;
  call->blocks = NULL;
  call->used = 0;
}

void py_end(py_call *call) {
  for (py_held *held = call->held; held; held = held->next)
    Py_DECREF(held->object);
  while (call->blocks) {
    void **previous = *call->blocks;
    PyMem_Free(call->blocks);
    call->blocks = previous;
  }
}

void *py_allocate(py_call *call, size_t count, size_t item_size) {
  enum { ALIGNMENT = 16 };
  size_t size;
  if (__builtin_mul_overflow(count, item_size, &size) || size > PY_SSIZE_T_MAX)
    return PyErr_NoMemory();
  size = (size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
  if (size <= sizeof call->room - call->used) {
    call->used += size;
    return call->room + call->used - size;
  }
  void **block = PyMem_Malloc(ALIGNMENT + size);
  if (!block)
    return PyErr_NoMemory();
  *block = call->blocks;
  call->blocks = block;
  return (char *)block + ALIGNMENT;
}

PyObject *py_hold(py_call *call, PyObject *object) {
  py_held *held = object ? py_allocate(call, 1, sizeof *held) : NULL;
  if (!held) {
    Py_XDECREF(object);
    return NULL;
  }
  *held = (py_held){call->held, object, NULL};
  call->held = held;
  return object;
}

bool py_make_tensors(py_call *call, ops_arg *arg, Py_ssize_t count) {
  if (count > INT32_MAX)
    return py_fail(call, PyExc_MemoryError, "%zd tensors are too many", count);
  size_t each = sizeof(ops_tensor) + 2 * OPS_MAX_RANK * sizeof(int64_t);
  ops_tensor *tensors = py_allocate(call, (size_t)count, each);
  if (!tensors)
    return false;
  int64_t *dims = (int64_t *)(tensors + count);
  for (Py_ssize_t i = 0; i < count; i++, dims += 2 * OPS_MAX_RANK)
    tensors[i] = (ops_tensor){.device = {OPS_CPU, 0}, .shape = dims};
  *arg = (ops_arg){tensors, (int32_t)count};
  return true;
}

bool py_fail(const py_call *call, PyObject *type, const char *format, ...) {
  PyErr_Clear();
  va_list arguments;
  va_start(arguments, format);
  PyObject *message = PyUnicode_FromFormatV(format, arguments);
  va_end(arguments);
  if (message)
    PyErr_Format(type, "%s: %U", call->signature->name, message);
  Py_XDECREF(message);
  return false;
}

static PyObject *exception_for(ops_status status) {
  switch (status) {
  case OPS_TYPE_ERROR:
    return PyExc_TypeError;
  case OPS_VALUE_ERROR:
    return PyExc_ValueError;
  case OPS_INDEX_ERROR:
    return PyExc_IndexError;
  case OPS_ZERO_DIVISION:
    return PyExc_ZeroDivisionError;
  case OPS_MEMORY_ERROR:
    return PyExc_MemoryError;
  default:
    return PyExc_RuntimeError;
  }
}

static bool make_more_room(py_call *call, ops_status status) {
  for (int o = 0; o < call->signature->output_count; o++) {
    ops_arg *output = &call->outputs[o];
    if (output->count > call->capacity[o]) {
      if (!py_make_tensors(call, output, output->count))
        return false;
      call->capacity[o] = output->count;
    }
    output->count = call->capacity[o];
  }
  if (status == OPS_MORE_OUTPUTS)
    return true;
  size_t size = call->call.scratch_size;
  call->call.scratch_size = size ? 4 * size : FIRST_SCRATCH_SIZE;
  call->call.scratch = py_allocate(call, call->call.scratch_size, 1);
  return call->call.scratch;
}

bool py_run(py_call *call, ops_status (*run)(py_call *call)) {
  ops_status status;
  while ((status = run(call)) == OPS_MORE_SCRATCH || status == OPS_MORE_OUTPUTS)
    if (!make_more_room(call, status))
      return false;
  if (status == OPS_OK || status == OPS_UNKNOWN)
    return true;
  /* A check on a device may turn out to have failed before an output was refused. */
  if (status != OPS_MEMORY_ERROR || !PyErr_Occurred())
    PyErr_Format(exception_for(status), "%s", call->call.message);
  return false;
}

int py_find_keyword(const py_function *function, PyObject *name) {
  int count = (int)PyTuple_GET_SIZE(function->keywords);
  for (int k = 0; k < count; k++)
    if (PyTuple_GET_ITEM(function->keywords, k) == name)
      return k;
  for (int k = 0; k < count && PyUnicode_Check(name); k++)
    if (PyUnicode_Compare(PyTuple_GET_ITEM(function->keywords, k), name) == 0)
      return k;
  return -1;
}
