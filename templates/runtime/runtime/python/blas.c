/* Offers the runtime the OpenBLAS that installs with the library. It is loaded when first needed.
 */
#include "python/binding.h"

#include "cpu/host.h"

#include <dlfcn.h>

static char *path;

/* Runs without the GIL. */
static ops_blas open_blas(void) {
  ops_blas blas = {NULL, NULL};
  void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
  void (*set_threads)(int) = NULL;
  if (library)
    *(void **)&set_threads = dlsym(library, "scipy_openblas_set_num_threads");
  if (!set_threads)
    return blas;
  /* The runtime shares out the tiles, so that the bits do not depend on the threads. */
  set_threads(1);
  *(void **)&blas.sgemm = dlsym(library, "scipy_cblas_sgemm");
  *(void **)&blas.dgemm = dlsym(library, "scipy_cblas_dgemm");
  return blas;
}

PyObject *py_offer_blas(PyObject *module, PyObject *argument) {
  (void)module;
  PyObject *bytes;
  if (!PyUnicode_FSConverter(argument, &bytes))
    return NULL;
  /* The bytes are kept for good. */
  path = PyBytes_AS_STRING(bytes);
  ops_offer_blas(open_blas);
  Py_RETURN_NONE;
}
