/* New arrays. Large ones own a buffer from the CPU runtime's cache, through a NumPy allocator. */
#include "python/binding.h"

#include "cpu/host.h"

/* From about here on, malloc maps fresh pages for every array. */
enum { CACHED_SIZE = 128 * 1024 };
/* NumPy does not always say how large a block was, so its size stands before it. That takes a whole
 * page: NumPy's own arrays start 16 bytes into one, and loads from them would wait on stores that
 * are a little further into another. */
enum { HEADER_SIZE = 4096 };

static PyObject *handler;

static size_t *header_of(void *data) { return (size_t *)((char *)data - HEADER_SIZE); }

static void *take(void *context, size_t size) {
  (void)context;
  size_t *header = size <= PY_SSIZE_T_MAX ? ops_buffer_take(HEADER_SIZE + size) : NULL;
  if (!header)
    return NULL;
  *header = size;
  return (char *)header + HEADER_SIZE;
}

static void give(void *context, void *data, size_t size) {
  (void)context, (void)size;
  if (data)
    ops_buffer_give(header_of(data), HEADER_SIZE + *header_of(data));
}

static void *take_zeros(void *context, size_t count, size_t item_size) {
  size_t size;
  void *data = __builtin_mul_overflow(count, item_size, &size) ? NULL : take(context, size);
  return data ? memset(data, 0, size) : NULL;
}

static void *resize(void *context, void *old, size_t size) {
  void *data = take(context, size);
  if (data && old) {
    memcpy(data, old, Py_MIN(size, *header_of(old)));
    give(context, old, 0);
  }
  return data;
}

bool py_init_buffers(void) {
  static PyDataMem_Handler cache = {OPS_PACKAGE, 1, {NULL, take, take_zeros, resize, give}};
  handler = PyCapsule_New(&cache, "mem_handler", NULL);
  return handler;
}

/* Dense, with the dimensions in the order of the model's, as NumPy's own results are. */
static const npy_intp *strides_like(const ops_tensor *model, const ops_tensor *tensor,
                                    npy_intp *strides) {
  if (!model || model->ndim != tensor->ndim)
    return NULL;
  for (int d = 0; d < tensor->ndim; d++) {
    if (!model->strides[d] && tensor->shape[d] > 1)
      return NULL;
    strides[d] = tensor->dtype.bits / 8;
    for (int other = 0; other < tensor->ndim; other++) {
      int64_t own = llabs(model->strides[d]), theirs = llabs(model->strides[other]);
      if (theirs < own || (theirs == own && other > d))
        strides[d] *= (npy_intp)tensor->shape[other];
    }
  }
  return strides;
}

static PyObject *new_array(ops_type type, int ndim, const npy_intp *dims, const npy_intp *strides) {
  PyArray_Descr *descr = py_descr_of(type);
  return descr ? PyArray_NewFromDescr(&PyArray_Type, descr, ndim, dims, strides, NULL, 0, NULL)
               : NULL;
}

static PyObject *new_cached_array(ops_type type, int ndim, const npy_intp *dims,
                                  const npy_intp *strides) {
  PyObject *previous = PyDataMem_SetHandler(handler);
  if (!previous)
    return NULL;
  PyObject *array = new_array(type, ndim, dims, strides);
  PyObject *ours = PyDataMem_SetHandler(previous);
  Py_DECREF(previous);
  if (!ours)
    Py_CLEAR(array);
  Py_XDECREF(ours);
  return array;
}

PyObject *py_new_array(py_call *call, const ops_tensor *tensor, const char *name) {
  npy_intp dims[OPS_MAX_RANK];
  double size = tensor->dtype.bits / 8; /* In floating point, which cannot overflow. */
  for (int d = 0; d < tensor->ndim; d++) {
    dims[d] = (npy_intp)tensor->shape[d];
    size *= (double)tensor->shape[d];
  }
  ops_type type = ops_type_of(tensor->dtype);
  npy_intp room[OPS_MAX_RANK];
  const npy_intp *strides = size > 0 ? strides_like(call->call.like, tensor, room) : NULL;
  if (size < CACHED_SIZE)
    return new_array(type, tensor->ndim, dims, strides);
  PyObject *array = size < (double)PY_SSIZE_T_MAX
                        ? new_cached_array(type, tensor->ndim, dims, strides)
                        : PyErr_NoMemory();
  if (array || !PyErr_ExceptionMatches(PyExc_MemoryError))
    return array;
  PyErr_Clear();
  PyObject *shape = py_hold(call, py_shape_tuple(tensor));
  if (shape)
    py_fail(call, PyExc_MemoryError, "there is no room for the output %s, of shape %R", name,
            shape);
  return NULL;
}
