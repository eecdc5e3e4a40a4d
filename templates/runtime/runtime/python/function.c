/* The Function type: one op as a Python callable. */
#include "python/binding.h"

#include <dlfcn.h>

#include "cpu/host.h"
#include "registry.h"

/* Below this many elements, handing the GIL over costs more than the kernel. */
enum { LARGE_WORK = 8192 };

/* Inference has run with the GIL held, and the kernel follows. */
static ops_status provide_outputs(ops_call *inner) {
  py_call *call = inner->user;
  if (!py_provide_outputs(call))
    return OPS_MEMORY_ERROR; /* The exception that is set says more. */
  if (call->elements >= LARGE_WORK)
    call->thread = PyEval_SaveThread();
  else
    inner->replay = py_room_to_record(call);
  return OPS_OK;
}

/* The tensors' own library allocates it, so that it has one pool and can capture the call. */
static void *provide_workspace(ops_call *inner, size_t size) {
  py_call *call = inner->user;
  if (call->thread)
    PyEval_RestoreThread(call->thread);
  int64_t dims[2] = {(int64_t)size};
  ops_tensor tensor = {.ndim = 1, .dtype = {OPS_UINT, 8, 1}, .shape = dims};
  bool is_made = py_new_foreign(call, &tensor, "workspace");
  PyErr_Clear();
  if (call->thread)
    call->thread = PyEval_SaveThread();
  return is_made ? (char *)tensor.data + tensor.byte_offset : NULL;
}

static ops_status run_kernel(py_call *call) {
  const py_function *function = call->function;
  call->call.provide_outputs = provide_outputs;
  if (call->device.type == OPS_CUDA)
    call->call.provide_workspace = provide_workspace;
  if (call->team)
    ops_borrow_team(call->team);
  ops_status status =
      call->device.type == OPS_CUDA ? function->entry->cuda(&call->call, call->stream)
      : function->round_trip        ? function->round_trip(function->entry->name, &call->call)
                                    : function->entry->cpu(&call->call);
  if (call->team)
    ops_borrow_team(NULL);
  if (call->thread)
    PyEval_RestoreThread(call->thread);
  call->thread = NULL;
  return status;
}

/* Puts each argument at its keyword's place in `given`, and NULL at the others. */
static bool sort_arguments(py_call *call, PyObject *const *args, Py_ssize_t count, PyObject *names,
                           PyObject **given) {
  if (count > call->signature->input_count)
    return py_fail(call, PyExc_TypeError, "expected at most %d inputs by position, found %zd",
                   call->signature->input_count, count);
  for (Py_ssize_t k = 0; k < PyTuple_GET_SIZE(call->function->keywords); k++)
    given[k] = k < count ? args[k] : NULL;
  for (Py_ssize_t n = 0; names && n < PyTuple_GET_SIZE(names); n++) {
    PyObject *name = PyTuple_GET_ITEM(names, n);
    int k = py_find_keyword(call->function, name);
    if (k < 0)
      return py_fail(call, PyExc_TypeError, "there is no input or attr %R", name);
    if (given[k])
      return py_fail(call, PyExc_TypeError, "%R is given twice", name);
    given[k] = args[count + n];
  }
  return true;
}

static bool read_arguments(py_call *call, PyObject *const *args, Py_ssize_t count,
                           PyObject *names) {
  PyObject *given[OPS_MAX_TENSORS + OPS_MAX_ATTRS + 2];
  if (!call->function->entry->cpu)
    return py_fail(call, PyExc_TypeError, "the op has inference only");
  if (!sort_arguments(call, args, count, names, given))
    return false;
  if (!call->host && (call->takes_detour = !py_goes_straight(call, given)))
    return false;
  PyObject **attrs = given + call->signature->input_count;
  PyObject **last = attrs + call->signature->attr_count;
  for (int a = 0; a < call->signature->attr_count; a++)
    if (!py_add_attr(call, a, attrs[a]))
      return false;
  return py_add_inputs(call, given) && py_choose_outputs(call, last[1]) &&
         py_take_out(call, last[0]);
}

static PyObject *perform(py_call *call, const py_arguments *given) {
  call->given = given;
  bool done = read_arguments(call, given->at, given->positional, given->names) &&
              (call->device.type > OPS_CPU ? py_run_on_device : py_run)(call, run_kernel) &&
              py_copy_back(call) && py_cut_outputs(call);
  if (done && call->call.replay)
    py_remember(call);
  PyObject *result = done ? py_result(call) : NULL;
  py_end(call);
  return result;
}

static PyObject *call_function(PyObject *self, PyObject *const *args, size_t flags,
                               PyObject *names) {
  const py_arguments given = {args, PyVectorcall_NARGS(flags), names};
  PyObject *result = py_repeat((py_function *)self, &given);
  if (result)
    return result;
  py_call call;
  py_begin(&call, (py_function *)self);
  result = perform(&call, &given);
  return call.takes_detour ? py_detour(self, args, flags, names) : result;
}

static PyObject *run_for_host(PyObject *self, PyObject *const *args, Py_ssize_t count,
                              PyObject *names) {
  if (count < 1)
    return PyErr_Format(PyExc_TypeError, "the host is missing");
  py_call call;
  py_begin(&call, (py_function *)self);
  py_use_host(&call, args[0]);
  return perform(&call, &(py_arguments){args + 1, count - 1, names});
}

static PyObject *make_keywords(const ops_signature *signature) {
  int inputs = signature->input_count, count = inputs + signature->attr_count;
  PyObject *keywords = PyTuple_New(count + 2);
  for (int k = 0; keywords && k < count + 2; k++) {
    const char *name = k < inputs   ? signature->inputs[k].name
                       : k < count  ? signature->attrs[k - inputs].fallback.name
                       : k == count ? "out"
                                    : "outputs";
    py_fill(&keywords, k, PyUnicode_InternFromString(name));
  }
  return keywords;
}

/* The library stays loaded for the life of the process. */
static bool load_round_trip(py_function *function, const char *path) {
  void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
  void *symbol = library ? dlsym(library, "ops_cuda_round_trip") : NULL;
  if (!symbol)
    PyErr_Format(PyExc_OSError, "cannot load the CUDA kernels: %s", dlerror());
  memcpy(&function->round_trip, &symbol, sizeof symbol);
  return symbol;
}

static PyObject *new_function(PyTypeObject *type, PyObject *args, PyObject *kwargs) {
  static char *parameters[] = {"name", "cuda_library", NULL};
  const char *name, *cuda_library = NULL;
  if (!PyArg_ParseTupleAndKeywords(args, kwargs, "s|z", parameters, &name, &cuda_library))
    return NULL;
  const ops_entry *entry = ops_find(name);
  if (!entry)
    return PyErr_Format(PyExc_KeyError, "the compiled library has no op %s", name);
  py_function *function = (py_function *)type->tp_alloc(type, 0);
  if (!function)
    return NULL;
  function->vectorcall = call_function;
  function->entry = entry;
  function->signature = ops_signature_of(entry);
  function->keywords = make_keywords(function->signature);
  if (!function->keywords || (cuda_library && !load_round_trip(function, cuda_library)))
    Py_CLEAR(function);
  return (PyObject *)function;
}

static int traverse(PyObject *self, visitproc visit, void *arg) {
  Py_VISIT(((py_function *)self)->dict);
  return 0;
}

static void destroy(PyObject *self) {
  py_function *function = (py_function *)self;
  PyObject_GC_UnTrack(self);
  if (function->weak_references)
    PyObject_ClearWeakRefs(self);
  py_forget_calls(function);
  Py_XDECREF(function->dict);
  Py_XDECREF(function->keywords);
  Py_TYPE(self)->tp_free(self);
}

static PyObject *show(PyObject *self) {
  return PyUnicode_FromFormat("<" OPS_PACKAGE " op %s>", ((py_function *)self)->entry->name);
}

/* It never binds, but having `__get__` makes `help` and `inspect` treat it as a function. */
static PyObject *get(PyObject *self, PyObject *instance, PyObject *owner) {
  (void)instance, (void)owner;
  return Py_NewRef(self);
}

/* Pickles by name, as functions do. */
static PyObject *reduce(PyObject *self, PyObject *unused) {
  (void)unused;
  return PyObject_GetAttrString(self, "__qualname__");
}

static PyMethodDef methods[] = {
    {"__reduce__", reduce, METH_NOARGS, NULL},
    {"_dtype_rules", py_dtype_rules, METH_NOARGS, "The dtypes that the inputs may have."},
    {"_run", (PyCFunction)(void (*)(void))run_for_host, METH_FASTCALL | METH_KEYWORDS,
     "Takes a host, then that host's tensors, and runs the kernel on their memory."},
    {"_infer", py_infer, METH_VARARGS, "Runs the C inference, for testing.c_infer."},
    {NULL, NULL, 0, NULL},
};

static PyGetSetDef properties[] = {
    {"__dict__", PyObject_GenericGetDict, PyObject_GenericSetDict, NULL, NULL},
    {NULL, NULL, NULL, NULL, NULL},
};

PyTypeObject py_function_type = {
    /* clang-format off */
    .ob_base = PyVarObject_HEAD_INIT(NULL, 0)
    .tp_name = OPS_PACKAGE "._native.Function",
    /* clang-format on */
    .tp_basicsize = sizeof(py_function),
    .tp_flags = Py_TPFLAGS_DEFAULT | Py_TPFLAGS_HAVE_GC | Py_TPFLAGS_HAVE_VECTORCALL,
    .tp_vectorcall_offset = offsetof(py_function, vectorcall),
    .tp_dictoffset = offsetof(py_function, dict),
    .tp_weaklistoffset = offsetof(py_function, weak_references),
    .tp_new = new_function,
    .tp_dealloc = destroy,
    .tp_traverse = traverse,
    .tp_call = PyVectorcall_Call,
    .tp_repr = show,
    .tp_descr_get = get,
    .tp_methods = methods,
    .tp_getset = properties,
};
