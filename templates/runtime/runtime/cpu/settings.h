/* What the runtime learns from the machine and the environment. */
#ifndef OPS_CPU_SETTINGS_H
#define OPS_CPU_SETTINGS_H

#include "cpu/host.h"

/* OPS_ISA_COUNT if this CPU can run nothing that was built. */
ops_isa ops_cpu_isa(void);

const struct ops_routines *ops_routines_for(ops_isa isa);

#endif
