/* Other libraries' tensors, through DLPack. The call's host, a Python object, does what the C
 * exchange API cannot, or all of it for a library without one. */
#include "python/binding.h"

#include "cpu/host.h"

static bool view(py_call *call, PyObject *object, ops_tensor *seen) {
  if (call->exchange) {
    call->takes_detour = call->exchange->view(object, seen) != 0;
    return !call->takes_detour;
  }
  /* The capsule is only borrowed from, so its own destructor releases the tensor. */
  PyObject *capsule = py_hold(call, PyObject_CallMethod(call->host, "export", "O", object));
  const ops_tensor *exported = capsule ? PyCapsule_GetPointer(capsule, "dltensor") : NULL;
  if (exported)
    *seen = *exported;
  return exported;
}

static const char *device_name(ops_device device) {
  return device.type == OPS_CPU ? "cpu" : device.type == OPS_CUDA ? "cuda" : "another device";
}

bool py_describe_foreign(py_call *call, ops_tensor *tensor, PyObject *object, const char *name) {
  ops_tensor seen;
  if (!view(call, object, &seen))
    return false;
  if (ops_type_of(seen.dtype) == OPS_TYPE_COUNT)
    return py_fail(call, PyExc_TypeError, "%s has a dtype which no op takes", name);
  if (seen.dtype.code == OPS_COMPLEX && call->exchange && py_is_conjugate(object)) {
    call->takes_detour = true;
    return py_fail(call, PyExc_ValueError, "%s is a lazy conjugate", name);
  }
  if (seen.device.type == OPS_CPU)
    seen.device.id = 0;
  if (!call->device.type)
    call->device = seen.device;
  if (seen.device.type != call->device.type || seen.device.id != call->device.id)
    return py_fail(call, PyExc_ValueError, "expected one device, but %s is on %s:%d, not %s:%d",
                   name, device_name(seen.device), (int)seen.device.id, device_name(call->device),
                   (int)call->device.id);

  /* Copies, since the producer's may change once the GIL is released. */
  size_t ndim = (size_t)seen.ndim, size = 1;
  int64_t *dims = ndim > OPS_MAX_RANK ? py_allocate(call, 2 * ndim, sizeof *dims) : tensor->shape;
  if (!dims)
    return false;
  for (size_t d = 0; d < ndim; d++) {
    size *= (size_t)(dims[d] = seen.shape[d]);
    dims[ndim + d] = seen.strides ? seen.strides[d] : 0;
  }
  *tensor = seen;
  tensor->shape = dims;
  tensor->strides = seen.strides ? dims + ndim : NULL;
  call->elements += size;
  return true;
}

/* A new CPU tensor: this, then its data. It costs half of what the framework's allocator does,
 * and a large one comes from the cache. */
typedef struct block {
  dl_owned owned;
  size_t size;
  int64_t shape[OPS_MAX_RANK], strides[OPS_MAX_RANK];
} block;

enum { ALIGNMENT = 64, SMALL_SIZE = 1 << 16 };

static void release(dl_owned *owned) {
  size_t size = ((block *)owned)->size;
  if (size < SMALL_SIZE)
    free(owned);
  else
    ops_buffer_give(owned, size);
}

static dl_owned *new_block(ops_tensor *tensor) {
  size_t size = tensor->dtype.bits / 8; /* The launch has refused one that overflows. */
  for (int d = 0; d < tensor->ndim; d++)
    size *= (size_t)tensor->shape[d];
  size += sizeof(block) + ALIGNMENT;
  block *new = size < SMALL_SIZE ? malloc(size) : ops_buffer_take(size);
  if (!new)
    return NULL;
  uint64_t stride = 1;
  for (int d = tensor->ndim - 1; d >= 0; d--) {
    new->shape[d] = tensor->shape[d];
    new->strides[d] = (int64_t)stride;
    stride *= (uint64_t)Py_MAX(tensor->shape[d], 1);
  }
  tensor->data = (char *)(new + 1) + (0 - (uintptr_t)(new + 1)) % ALIGNMENT;
  new->size = size;
  new->owned = (dl_owned){.version = {DL_MAJOR_VERSION, 0}, .release = release, .tensor = *tensor};
  new->owned.tensor.shape = new->shape;
  new->owned.tensor.strides = new->strides;
  return &new->owned;
}

static void report(void *context, const char *kind, const char *message) {
  (void)kind;
  py_fail(context, PyExc_MemoryError, "%s", message);
}

PyObject *py_new_foreign(py_call *call, ops_tensor *tensor, const char *name) {
  bool is_ours = call->exchange && call->device.type != OPS_CUDA;
  tensor->device = is_ours ? (ops_device){OPS_CPU, 0} : call->device;
  PyObject *object = NULL;
  dl_owned *owned = NULL;
  if (!call->exchange) {
    const char *dtype = ops_types[ops_type_of(tensor->dtype)].name;
    object = PyObject_CallMethod(call->host, "empty", "Ns", py_shape_tuple(tensor), dtype);
  } else if (is_ours ? !(owned = new_block(tensor))
                     : call->exchange->allocate(tensor, &owned, call, report) != 0) {
    if (!PyErr_Occurred())
      py_fail(call, PyExc_MemoryError, "there is no room for the output %s", name);
  } else if (call->exchange->to_python(owned, (void **)&object) != 0) {
    return NULL;
  }
  if (!py_hold(call, object))
    return NULL;
  if (!is_ours)
    return py_describe_foreign(call, tensor, object, name) ? object : NULL;
  call->elements += (((block *)owned)->size - sizeof(block) - ALIGNMENT) / (tensor->dtype.bits / 8);
  return object;
}

static bool find_stream(py_call *call, void **stream) {
  if (call->exchange)
    return call->exchange->current_stream(OPS_CUDA, call->device.id, stream) == 0;
  PyObject *address = py_hold(call, PyObject_CallMethod(call->host, "stream", NULL));
  *stream = address ? PyLong_AsVoidPtr(address) : NULL;
  return !PyErr_Occurred();
}

bool py_run_on_device(py_call *call, ops_status (*run)(py_call *call)) {
  if (call->device.type != OPS_CUDA)
    return py_fail(call, PyExc_RuntimeError, "there is no kernel for DLPack's device type %d",
                   (int)call->device.type);
  if (!call->function->entry->cuda)
    return py_fail(call, PyExc_RuntimeError,
                   "the tensors are on a CUDA device, but " OPS_PACKAGE
                   " was built without CUDA. Build it with -DOPS_CUDA=ON");
  PyObject *before =
      py_hold(call, PyObject_CallMethod(call->host, "select_device", "i", (int)call->device.id));
  if (!before)
    return false;
  bool done = find_stream(call, &call->stream) && py_run(call, run);
  PyObject *type, *value, *traceback;
  PyErr_Fetch(&type, &value, &traceback);
  bool is_back = py_hold(call, PyObject_CallMethod(call->host, "select_device", "O", before));
  if (!done)
    PyErr_Restore(type, value, traceback);
  return done && is_back;
}
