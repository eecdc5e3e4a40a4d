/* The layouts of DLPack 1.x that the binding uses, beside ops_tensor. A test compares them with
 * an installed dlpack.h. */
#ifndef OPS_PYTHON_EXCHANGE_H
#define OPS_PYTHON_EXCHANGE_H

#include "ops_api.h"

enum { DL_MAJOR_VERSION = 1 };

typedef struct dl_version {
  uint32_t major, minor;
} dl_version;

/* DLManagedTensorVersioned. */
typedef struct dl_owned {
  dl_version version;
  void *context;
  void (*release)(struct dl_owned *self);
  uint64_t flags;
  ops_tensor tensor;
} dl_owned;

/* DLPackExchangeAPI. Each function gives 0 on success. */
typedef struct dl_exchange {
  dl_version version;
  const struct dl_exchange *older;
  int (*allocate)(ops_tensor *like, dl_owned **result, void *context,
                  void (*report)(void *context, const char *kind, const char *message));
  int (*from_python)(void *object, dl_owned **result);
  int (*to_python)(dl_owned *tensor, void **object);
  int (*view)(void *object, ops_tensor *result);
  int (*current_stream)(int32_t device_type, int32_t device_id, void **stream);
} dl_exchange;

#endif
