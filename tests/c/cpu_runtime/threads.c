/* The pool, and scratch memory. */
#define _GNU_SOURCE

#include "checks.h"

#include <fenv.h>
#include <pthread.h>
#include <stdatomic.h>
#include <sys/wait.h>
#include <unistd.h>

#define ITEMS 5000
#define COSTLY 1e6

static ops_status mark(ops_kernel *kernel, const void *marks, int64_t begin, int64_t end) {
  char *room = ops_reserve(kernel, 1, begin % 2 ? 100 : 100000, 1);
  CHECK(room && (uintptr_t)room % 64 == 0 && fegetround() == FE_UPWARD);
  room[99] = 1;
  for (int64_t i = begin; i < end; i++)
    ((char *)marks)[i]++;
  return OPS_OK;
}

static ops_status nest(ops_kernel *kernel, const void *marks, int64_t begin, int64_t end) {
  return ops_parallel(kernel, end - begin, COSTLY, mark, (const char *)marks + begin);
}

static ops_status cover(ops_kernel *kernel) {
  char marks[ITEMS] = {0};
  fesetround(FE_UPWARD);
  OPS_TRY(ops_parallel(kernel, ITEMS, COSTLY, nest, marks));
  OPS_TRY(ops_parallel(kernel, ITEMS, 100, mark, marks));
  fesetround(FE_TONEAREST);
  for (int i = 0; i < ITEMS; i++)
    CHECK(marks[i] == 2);
  return OPS_OK;
}

static ops_status fail(ops_kernel *kernel, const void *shared, int64_t begin, int64_t end) {
  (void)shared, (void)end;
  return begin < ITEMS / 2 ? ops_fail(kernel, OPS_INDEX_ERROR, "{} of {}, {{} {} 100%s", -1, 3)
                           : ops_fail(kernel, OPS_ZERO_DIVISION, "by zero", 0, 0);
}

static ops_status fail_everywhere(ops_kernel *kernel) {
  return ops_parallel(kernel, ITEMS, COSTLY, fail, NULL);
}

static atomic_int arrived;

/* Ends only if three helpers do come. */
static ops_status meet(ops_kernel *kernel, const void *shared, int64_t begin, int64_t end) {
  (void)kernel, (void)shared, (void)begin, (void)end;
  for (arrived++; arrived < 4;)
    usleep(100);
  return OPS_OK;
}

static ops_status gather(ops_kernel *kernel) {
  arrived = 0;
  return ops_parallel(kernel, 4, COSTLY, meet, NULL);
}

static void *keep_calling(void *unused) {
  for (int i = 0; i < case_count; i++) {
    CHECK(in_kernel(cover) == OPS_OK);
    bool is_index = in_kernel(fail_everywhere) == OPS_INDEX_ERROR;
    CHECK(!strcmp(last_message, is_index ? "Probe: -1 of 3, {} {} 100%s" : "Probe: by zero"));
    if (i % 16 == 0)
      usleep(1000); /* Long enough for the helpers to fall asleep. */
  }
  return unused;
}

void check_threads(void) {
  alarm(120);
  ops_set_num_threads(4);
  for (int i = 0; i < 10; i++) {
    CHECK(in_kernel(gather) == OPS_OK);
    usleep(i % 2 * 5000);
  }
  pthread_t callers[3];
  for (int i = 0; i < COUNT(callers); i++)
    CHECK(pthread_create(&callers[i], NULL, keep_calling, NULL) == 0);
  for (int i = 0; i < COUNT(callers); i++) {
    ops_set_num_threads(8 - 3 * i);
    pthread_join(callers[i], NULL);
  }
}

/* Another thread is in the middle of its calls meanwhile. */
void check_fork(void) {
  ops_set_num_threads(4);
  CHECK(in_kernel(cover) == OPS_OK);
  pthread_t other;
  CHECK(pthread_create(&other, NULL, keep_calling, NULL) == 0);
  for (int i = 0; i < 20; i++) {
    pid_t child = fork();
    if (child == 0) {
      alarm(60);
      _exit(in_kernel(gather) != OPS_OK || in_kernel(cover) != OPS_OK);
    }
    int status;
    CHECK(waitpid(child, &status, 0) == child && status == 0);
  }
  pthread_join(other, NULL);
}

static ops_status use_every_slot(ops_kernel *kernel) {
  char *rooms[OPS_SLOTS];
  for (int64_t size = 0; size < 300000; size = 7 * size + 1) {
    for (int slot = 0; slot < OPS_SLOTS; slot++) {
      CHECK((rooms[slot] = ops_reserve(kernel, slot, size, 1)));
      memset(rooms[slot], slot + 1, (size_t)size);
    }
    ops_zero(kernel, rooms[5], size, 1);
    for (int slot = 0; size && slot < OPS_SLOTS; slot++)
      CHECK(rooms[slot][0] == (slot == 5 ? 0 : slot + 1) &&
            rooms[slot][size - 1] == rooms[slot][0]);
  }
  return OPS_OK;
}

static ops_status ask_too_much(ops_kernel *kernel) {
  CHECK(!ops_reserve(kernel, 0, (int64_t)1 << 50, 4) && !ops_reserve(kernel, 0, -1, 4));
  CHECK(!ops_reserve(kernel, 0, (int64_t)1 << 62, 4) && !ops_reserve(kernel, 0, INT64_MAX, 1));
  return OPS_MEMORY_ERROR;
}

void check_memory(void) {
  CHECK(in_kernel(use_every_slot) == OPS_OK);
  CHECK(in_kernel(ask_too_much) == OPS_MEMORY_ERROR && strstr(last_message, "could not allocate"));
  CHECK(!ops_buffer_take(SIZE_MAX));

  char *held[50] = {0};
  size_t sizes[50] = {0};
  for (case_number = 0; case_number < 10 * case_count; case_number++) {
    int64_t i = below(COUNT(held));
    CHECK(!held[i] || (held[i][0] == i && held[i][sizes[i] - 1] == i));
    ops_buffer_give(held[i], sizes[i]);
    sizes[i] = 1 + (size_t)below((int64_t)1 << below(23));
    CHECK((held[i] = ops_buffer_take(sizes[i])) && (uintptr_t)held[i] % 64 == 0);
    held[i][0] = held[i][sizes[i] - 1] = (char)i;
  }
  for (int i = 0; i < COUNT(held); i++)
    ops_buffer_give(held[i], sizes[i]);
  ops_buffer_release_all();
}
