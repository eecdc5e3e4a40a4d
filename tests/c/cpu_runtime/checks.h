#ifndef CHECKS_H
#define CHECKS_H

#include "cpu/cpu.h"
#include "cpu/host.h"

#include <stdio.h>
#include <stdlib.h>

#define COUNT(array) ((int)(sizeof(array) / sizeof *(array)))

#define CHECK(condition)                                                                           \
  ((condition)                                                                                     \
       ? (void)0                                                                                   \
       : (printf("%s:%d: case %d: %s\n", __FILE__, __LINE__, case_number, #condition), exit(1)))

extern int case_number, case_count;

void seed(uint64_t value);
int64_t below(int64_t limit);

/* Runs `run` as the kernel of an op with no tensors, and keeps the call's message. */
ops_status in_kernel(ops_status (*run)(ops_kernel *kernel));
extern _Thread_local char last_message[OPS_MESSAGE_SIZE];

void check_calls(void);
void check_overlaps(void);
void check_maps(void);
void check_large_maps(void);
void check_accuracy(void);
void check_threads(void);
void check_fork(void);
void check_memory(void);

typedef struct per_isa_checks {
  void (*reductions)(void);
} per_isa_checks;

#endif
