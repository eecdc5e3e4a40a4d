/* Splits a loop into chunks for the pool. */
#include "cpu/parallel.h"

#include "cpu/host.h"
#include "cpu/pool.h"
#include "cpu/routines.h"
#include "cpu/scope.h"

#define MOST_CHUNKS_PER_THREAD 64

static ops_share_work host_share;
static void *host_pool;

void ops_use_thread_pool(ops_share_work share, void *pool) {
  host_share = share;
  host_pool = pool;
}

typedef struct loop {
  const ops_kernel *kernel;
  ops_task task;
  const void *shared;
  int64_t count, chunk_size, chunk_count;
  int threads;
  atomic_int status;
  /* Each seat starts on its own run of chunks, which may still be in its cache from the last call,
   * and then takes from the others'. */
  struct {
    _Alignas(64) _Atomic int64_t next;
    int64_t end;
  } runs[OPS_MAX_THREADS];
} loop;

static void take_chunks(loop *job, ops_kernel *kernel, int run) {
  _Atomic int64_t *next = &job->runs[run].next;
  while (atomic_load_explicit(&job->status, memory_order_relaxed) == OPS_OK) {
    int64_t chunk = atomic_fetch_add_explicit(next, 1, memory_order_relaxed);
    if (chunk >= job->runs[run].end)
      return;
    int64_t begin = chunk * job->chunk_size;
    int64_t end = begin + ops_minimum(i64, job->chunk_size, job->count - begin);
    ops_status status = job->task(kernel, job->shared, begin, end);
    if (status != OPS_OK)
      atomic_store_explicit(&job->status, (int)status, memory_order_relaxed);
  }
}

static void end_task(ops_kernel *kernel) {
  if (kernel->streams)
    kernel->run->routines->end_stream();
  ops_close_scope(kernel);
}

static void take_seat(void *argument, int seat) {
  loop *job = argument;
  ops_stack_room room;
  ops_kernel kernel;
  ops_open_scope(&kernel, job->kernel);
  ops_use_room(&kernel, &room);
  kernel.in_task = true;
  for (int i = 0; i < job->threads; i++)
    take_chunks(job, &kernel, (seat + i) % job->threads);
  end_task(&kernel);
}

/* Apart from its caller, so that small loops do not pay for its stack frame. */
__attribute__((noinline)) static ops_status share(ops_kernel *kernel, int64_t count, double work,
                                                  int threads, ops_task task, const void *shared) {
  loop job;
  job.kernel = kernel;
  job.task = task;
  job.shared = shared;
  job.count = count;
  job.threads = threads;
  atomic_init(&job.status, OPS_OK);

  double each = ops_minimum(f64, work / threads / OPS_WORK_PER_THREAD + 1, MOST_CHUNKS_PER_THREAD);
  job.chunk_size = ops_ceil_div(i64, count, threads * (int64_t)each);
  if (job.chunk_size >= 512) /* Whole vectors and cache lines, if an iteration is an element. */
    job.chunk_size = (job.chunk_size + 63) / 64 * 64;
  job.chunk_count = ops_ceil_div(i64, count, job.chunk_size);
  for (int seat = 0; seat < threads; seat++) {
    atomic_init(&job.runs[seat].next, job.chunk_count * seat / threads);
    job.runs[seat].end = job.chunk_count * (seat + 1) / threads;
  }
  if (host_share)
    host_share(host_pool, threads, take_seat, &job);
  else if (!ops_team_share(threads, take_seat, &job))
    ops_pool_share(threads, work < OPS_WORK_TO_WAKE, take_seat, &job);
  return (ops_status)atomic_load(&job.status);
}

ops_status ops_parallel(ops_kernel *kernel, int64_t count, double cost, ops_task task,
                        const void *shared) {
  if (count <= 0)
    return OPS_OK;
  double work = (double)count * cost;
  if (work >= 2 * OPS_WORK_PER_THREAD && !kernel->in_task) {
    int64_t most = ops_minimum(i64, count, ops_get_num_threads());
    int threads = (int)ops_minimum(f64, work / OPS_WORK_PER_THREAD, (double)most);
    if (threads > 1)
      return share(kernel, count, work, threads, task, shared);
  }
  ops_kernel inner;
  ops_open_scope(&inner, kernel);
  inner.in_task = true;
  ops_status status = task(&inner, shared, 0, count);
  end_task(&inner);
  return status;
}

static ops_status zero_bytes(ops_kernel *kernel, const void *data, int64_t begin, int64_t end) {
  (void)kernel;
  memset((char *)data + begin, 0, (size_t)(end - begin));
  return OPS_OK;
}

void ops_zero(ops_kernel *kernel, void *data, int64_t count, size_t item_size) {
  const int64_t size = count * (int64_t)item_size;
  if (!kernel->in_task)
    ops_parallel(kernel, size, OPS_WORK_PER_BYTE, zero_bytes, data);
  else if (size > 0)
    memset(data, 0, (size_t)size);
}
