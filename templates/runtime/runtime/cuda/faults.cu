/* How errors reach the host. It waits for the last launch that has checks, and not for the work
 * after that, so the card stays busy while the caller prepares its next call. */
#include "cuda/pending.cuh"
#include "cuda/spares.cuh"
#include "cuda/verdicts.cuh"
#include "kernel/message.h"
#include "ops_cuda.h"

#include <new>

struct ops_signal {
  ops_signal *next;
  int device;
  cudaEvent_t checked;
  int *raised;
};

static ops_spares<ops_signal> spare_signals;

static ops_signal *new_signal(ops_kernel *kernel) {
  cudaEvent_t event;
  if (ops_checked(kernel, cudaEventCreateWithFlags(&event, cudaEventDisableTiming)) != OPS_OK)
    return nullptr;
  void *pinned;
  const size_t size = sizeof(ops_signal) + sizeof(int);
  if (ops_checked(kernel, cudaHostAlloc(&pinned, size, cudaHostAllocMapped)) == OPS_OK)
    return new (pinned)
        ops_signal{nullptr, kernel->device, event, (int *)((ops_signal *)pinned + 1)};
  ops_checked(kernel, cudaEventDestroy(event));
  return nullptr;
}

ops_status ops_fail(ops_kernel *kernel, ops_status status, const char *text, i64 a, i64 b) {
  if (kernel->status == OPS_OK)
    kernel->status = ops_report(kernel->frame, status, text, a, b);
  return kernel->status;
}

ops_status ops_checked(ops_kernel *kernel, cudaError_t result) {
  if (result == cudaSuccess)
    return kernel->status;
  (void)cudaGetLastError(); /* Or the caller's next check would take it for its own. */
  ops_status status = result == cudaErrorMemoryAllocation ? OPS_MEMORY_ERROR : OPS_DEVICE_ERROR;
  if (kernel->status == OPS_OK)
    kernel->status = ops_refuse(kernel->frame, status, "CUDA: %s", cudaGetErrorString(result));
  return kernel->status;
}

/* Waiting would spoil the caller's capture, so the call is refused first. */
static ops_status check_may_wait(ops_kernel *kernel) {
  cudaStreamCaptureStatus capture = cudaStreamCaptureStatusNone;
  OPS_TRY(ops_checked(kernel, cudaStreamIsCapturing(kernel->stream, &capture)));
  if (capture == cudaStreamCaptureStatusNone)
    return OPS_OK;
  return ops_fail(kernel, OPS_DEVICE_ERROR,
                  kernel->is_on_trial
                      ? "call it once with these shapes and attrs before a CUDA graph captures it"
                      : "it must wait for values on the device, so a CUDA graph cannot capture it",
                  0, 0);
}

ops_status ops_watch(ops_kernel *kernel, bool has_checks) {
  kernel->next_has_checks |= has_checks;
  if (!has_checks || kernel->watcher.fault)
    return kernel->status;
  OPS_TRY(check_may_wait(kernel));
  void *fault = ops_keep_on_device(kernel, 1, sizeof(ops_fault));
  OPS_TRY(ops_zero(kernel, fault, 1, sizeof(ops_fault)));
  if (!(kernel->signal = spare_signals.take(kernel->device)) &&
      !(kernel->signal = new_signal(kernel)))
    return kernel->status;
  kernel->watcher.fault = (ops_fault *)fault;
  kernel->watcher.raised = kernel->signal->raised;
  *kernel->watcher.raised = 0;
  return OPS_OK;
}

ops_status ops_watch_shapes(ops_kernel *kernel, bool has_checks) {
  /* What was fetched may steer the kernel, and is no part of what is remembered. */
  if (!has_checks || kernel->has_fetched)
    return ops_watch(kernel, has_checks);
  if (!kernel->is_on_trial && ops_has_passed(*kernel->launch))
    return kernel->status;
  kernel->is_on_trial = true;
  return ops_watch(kernel, true);
}

ops_status ops_launched(ops_kernel *kernel) {
  if (!kernel->next_has_checks)
    return kernel->status;
  kernel->next_has_checks = false;
  kernel->has_launched_checks = kernel->has_unread_checks = true;
  if (kernel->signal)
    ops_checked(kernel, cudaEventRecord(kernel->signal->checked, kernel->stream));
  return kernel->status;
}

static cudaError_t wait_for(ops_kernel *kernel, void *to, const void *from, size_t size) {
  cudaError_t result = cudaMemcpyAsync(to, from, size, cudaMemcpyDeviceToHost, kernel->stream);
  return result == cudaSuccess ? cudaStreamSynchronize(kernel->stream) : result;
}

/* A fault was queued before any error that the host has met since, and so replaces it. */
static ops_status read_fault(ops_kernel *kernel) {
  ops_fault fault;
  const cudaError_t result = wait_for(kernel, &fault, kernel->watcher.fault, sizeof fault);
  if (result != cudaSuccess || !fault.launch)
    return ops_checked(kernel, result);
  kernel->frame->signature = fault.signature;
  return kernel->status =
             fault.text[0] ? ops_report(kernel->frame, fault.status, fault.text, fault.a, fault.b)
                           : ops_report_finding(kernel->frame, fault);
}

static ops_status await_checks(ops_kernel *kernel) {
  if (!kernel->has_unread_checks)
    return kernel->status;
  kernel->has_unread_checks = false;
  if (!kernel->signal)
    return read_fault(kernel);
  const cudaError_t result = cudaEventSynchronize(kernel->signal->checked);
  return result == cudaSuccess && *kernel->watcher.raised ? read_fault(kernel)
                                                          : ops_checked(kernel, result);
}

ops_status ops_fetch(ops_kernel *kernel, void *to, const void *from, size_t size) {
  OPS_TRY(check_may_wait(kernel));
  OPS_TRY(await_checks(kernel));
  kernel->has_fetched = true;
  return ops_checked(kernel, wait_for(kernel, to, from, size));
}

void ops_end_watch(ops_kernel *kernel) {
  if (!kernel->signal)
    return;
  await_checks(kernel);
  spare_signals.give(kernel->signal);
  if (kernel->is_on_trial && kernel->status == OPS_OK)
    ops_remember_pass(*kernel->launch);
}

ops_status ops_cuda_status(ops_call *call, void *stream) {
  if (!call || !call->status_word)
    return OPS_VALUE_ERROR;
  static const ops_signature nameless = [] {
    ops_signature signature = {};
    signature.name = "the status word";
    return signature;
  }();
  ops_frame frame;
  frame.signature = &nameless;
  frame.call = call;
  ops_kernel kernel = {};
  kernel.frame = &frame;
  kernel.stream = (cudaStream_t)stream;
  kernel.watcher.fault = (ops_fault *)call->status_word;
  call->message[0] = '\0';
  return read_fault(&kernel);
}
