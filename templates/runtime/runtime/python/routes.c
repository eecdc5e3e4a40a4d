/* Which way a call goes. DLPack carries a tensor's memory and nothing else, so a PyTorch tensor
 * goes straight to the kernel only if there is nothing else to it. */
#include "python/binding.h"

#include <dlfcn.h>

#include "cpu/host.h"

/* What torch/_host.py has told us. */
static struct {
  PyObject *host, *types, *is_recording, *watchers, *forward_mode;
  PyObject *requires_grad, *is_neg, *is_conj, *level;
  const dl_exchange *exchange;
  ops_team team;
} torch;

PyObject *py_accept_tensors(PyObject *module, PyObject *args) {
  (void)module;
  PyObject *capsule;
  if (!PyArg_ParseTuple(args, "OO!OOO!O", &torch.host, &PyTuple_Type, &torch.types, &capsule,
                        &torch.is_recording, &PyTuple_Type, &torch.watchers, &torch.forward_mode))
    return NULL;
  Py_INCREF(args);
  const dl_exchange *exchange = PyCapsule_GetPointer(capsule, "dlpack_exchange_api");
  if (!exchange)
    return NULL;
  while (exchange && exchange->version.major != DL_MAJOR_VERSION)
    exchange = exchange->older;
  if (!exchange || !exchange->view)
    return PyErr_Format(PyExc_ImportError, "this PyTorch lacks DLPack 1's C exchange API");
  if (!(torch.requires_grad = PyUnicode_InternFromString("requires_grad")) ||
      !(torch.is_neg = PyUnicode_InternFromString("is_neg")) ||
      !(torch.is_conj = PyUnicode_InternFromString("is_conj")) ||
      !(torch.level = PyUnicode_InternFromString("_current_level")))
    return NULL;
  torch.exchange = exchange;
  Py_RETURN_NONE;
}

/* Looks for OpenMP among what a loaded library links to. None takes the offer back. */
PyObject *py_offer_team(PyObject *module, PyObject *path) {
  (void)module;
  const char *name;
  if (!PyArg_Parse(path, "z", &name))
    return NULL;
  torch.team.parallel = NULL;
  void *library = name ? dlopen(name, RTLD_LAZY | RTLD_NOLOAD) : NULL;
  if (!library)
    Py_RETURN_NONE;
  void *found[] = {dlsym(library, "GOMP_parallel"), dlsym(library, "omp_get_thread_num"),
                   dlsym(library, "omp_get_max_threads")};
  _Static_assert(sizeof found == sizeof torch.team, "one address for each function");
  if (found[0] && found[1] && found[2])
    memcpy(&torch.team, found, sizeof found);
  Py_RETURN_NONE;
}

void py_use_host(py_call *call, PyObject *host) {
  call->host = host;
  call->exchange = host == torch.host ? torch.exchange : NULL;
  call->team = call->exchange && torch.team.parallel ? &torch.team : NULL;
}

/* Takes over the answer. An error counts as true, which leads the careful way. */
static bool may_hold(PyObject *answer) {
  int truth = answer ? PyObject_IsTrue(answer) : -1;
  Py_XDECREF(answer);
  if (truth < 0)
    PyErr_Clear();
  return truth;
}

bool py_is_conjugate(PyObject *tensor) {
  return may_hold(PyObject_CallMethodNoArgs(tensor, torch.is_conj));
}

static bool is_plain_tensor(PyObject *object) {
  bool is_known = false;
  for (Py_ssize_t t = 0; torch.exchange && t < PyTuple_GET_SIZE(torch.types); t++)
    is_known |= (PyObject *)Py_TYPE(object) == PyTuple_GET_ITEM(torch.types, t);
  return is_known && !may_hold(PyObject_CallMethodNoArgs(object, torch.is_neg)) &&
         !(may_hold(PyObject_GetAttr(object, torch.requires_grad)) &&
           may_hold(PyObject_CallNoArgs(torch.is_recording)));
}

/* Whether something, such as a tracer, must see every op that runs. */
static bool is_watched(void) {
  for (Py_ssize_t w = 0; w < PyTuple_GET_SIZE(torch.watchers); w++)
    if (may_hold(PyObject_CallNoArgs(PyTuple_GET_ITEM(torch.watchers, w))))
      return true;
  PyObject *level = PyDict_GetItem(torch.forward_mode, torch.level);
  return !level || PyLong_AsLong(level) >= 0;
}

enum { OURS = 1, PLAIN = 2, FOREIGN = 4 };

static unsigned kind_of(PyObject *object) {
  if (PyArray_Check(object) || PyLong_CheckExact(object) || PyFloat_CheckExact(object))
    return OURS;
  if (is_plain_tensor(object))
    return PLAIN;
  return PyObject_HasAttrString((PyObject *)Py_TYPE(object), "__dlpack__") ? FOREIGN : OURS;
}

static unsigned kinds_in(PyObject *object, int depth) {
  if (!object || object == Py_None)
    return 0;
  if (!depth || !(PyList_Check(object) || PyTuple_Check(object)))
    return kind_of(object);
  unsigned kinds = PySequence_Fast_GET_SIZE(object) ? 0 : OURS;
  for (Py_ssize_t i = 0; i < PySequence_Fast_GET_SIZE(object); i++) {
    PyObject *item = Py_NewRef(PySequence_Fast_GET_ITEM(object, i));
    kinds |= kinds_in(item, depth - 1);
    Py_DECREF(item);
  }
  return kinds;
}

bool py_goes_straight(py_call *call, PyObject *const *given) {
  const ops_signature *signature = call->signature;
  PyObject *const *attrs = given + signature->input_count, *out = attrs[signature->attr_count];
  unsigned kinds = kinds_in(out, 2), flags = 0;
  for (int i = 0; i < signature->input_count; i++) {
    flags |= signature->inputs[i].flags;
    kinds |= kinds_in(given[i], signature->inputs[i].flags & OPS_VARIADIC ? 1 : 0);
  }
  if (kinds <= OURS)
    return true;
  /* PyTorch must be told of a write, and has dtypes of its own. */
  if (kinds != PLAIN || (flags & OPS_MUTABLE) || (out && out != Py_None) || is_watched())
    return false;
  for (int a = 0; a < signature->attr_count; a++)
    if (signature->attrs[a].is_dtype && attrs[a] && !PyUnicode_Check(attrs[a]))
      return false;
  py_use_host(call, torch.host);
  return true;
}

PyObject *py_foreign_function(const char *name) {
  static PyObject *module;
  if (!module && !(module = PyImport_ImportModule(OPS_PACKAGE "._foreign")))
    return NULL;
  return PyObject_GetAttrString(module, name);
}

PyObject *py_detour(PyObject *function, PyObject *const *args, size_t flags, PyObject *names) {
  PyErr_Clear();
  PyObject *call = py_foreign_function("call");
  PyObject *bound = call ? PyMethod_New(call, function) : NULL;
  PyObject *result = bound ? PyObject_Vectorcall(bound, args, flags, names) : NULL;
  Py_XDECREF(call);
  Py_XDECREF(bound);
  return result;
}
