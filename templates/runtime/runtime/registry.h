/* Finds an op's tables by its name, for bindings. */
#ifndef OPS_REGISTRY_H
#define OPS_REGISTRY_H

#include "infer/signature.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The signature of an entry that `ops_find` gave. */
const ops_signature *ops_signature_of(const ops_entry *entry);

#ifdef __cplusplus
}
#endif

#endif
