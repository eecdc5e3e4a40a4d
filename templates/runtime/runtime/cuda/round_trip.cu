/* For tests: runs a CUDA entry on host tensors. Their memory is mirrored on the device, so that
 * strides, alignment and overlaps stay as they are. */
#include "cuda/describe.h"
#include "ops_cuda.h"

#include <algorithm>
#include <cuda_runtime.h>
#include <stdio.h>
#include <stdlib.h>
#include <vector>

namespace {

class round_trip {
public:
  explicit round_trip(ops_call *call) : call(call), provide(call->provide_outputs) {}

  /* `with_outputs` says that they have their memory already. */
  ops_status run(const ops_entry *entry, bool with_outputs) {
    std::vector<ops_tensor *> tensors;
    gather(call->inputs, call->input_count, tensors);
    if (with_outputs)
      gather(call->outputs, call->output_count, tensors);
    cudaStream_t stream = nullptr;
    ops_status status = OPS_DEVICE_ERROR;
    if (succeeds(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking)) && mirror(tensors)) {
      current = this;
      call->provide_outputs = with_outputs ? nullptr : provide_mirrored;
      status =
          getenv("OPS_ROUND_TRIP_DEFERS") ? deferred(entry, stream) : entry->cuda(call, stream);
      call->provide_outputs = provide;
    }
    succeeds(cudaDeviceSynchronize());
    bring_back();
    if (stream)
      succeeds(cudaStreamDestroy(stream));
    if (error == cudaSuccess)
      return status;
    snprintf(call->message, OPS_MESSAGE_SIZE, "%s: %s", entry->name, cudaGetErrorString(error));
    return error == cudaErrorMemoryAllocation ? OPS_MEMORY_ERROR : OPS_DEVICE_ERROR;
  }

  bool outputs_overlap_inputs = false;

private:
  enum { ALIGNMENT = 256 };
  struct region {
    ops_span span;
    char *block;
    size_t size() const { return span.end - span.begin; }
    char *start() const { return block + span.begin % ALIGNMENT; }
  };

  static inline thread_local round_trip *current;
  ops_call *call;
  ops_status (*provide)(ops_call *);
  std::vector<region> regions;
  std::vector<void *> workspace;
  std::vector<std::pair<ops_tensor *, ops_tensor>> originals;
  cudaError_t error = cudaSuccess;

  bool succeeds(cudaError_t result) {
    error = error == cudaSuccess ? result : error;
    return error == cudaSuccess;
  }

  /* As a caller that brings its own workspace, and reads the status word afterwards. */
  ops_status deferred(const ops_entry *entry, cudaStream_t stream) {
    call->provide_workspace = [](ops_call *, size_t size) {
      void *block = nullptr;
      if (cudaMalloc(&block, size) == cudaSuccess)
        current->workspace.push_back(block);
      return block;
    };
    call->status_word = call->provide_workspace(call, OPS_STATUS_WORD_SIZE);
    const ops_status queued = entry->cuda(call, stream);
    ops_call reader = {};
    reader.status_word = call->status_word;
    const ops_status status = ops_cuda_status(&reader, stream);
    if (status != OPS_OK)
      strcpy(call->message, reader.message);
    for (void *block : workspace)
      succeeds(cudaFree(block));
    return status != OPS_OK ? status : queued;
  }

  static void gather(const ops_arg *args, int count, std::vector<ops_tensor *> &tensors) {
    for (int n = 0; n < count; n++)
      for (int part = 0; part < args[n].count; part++)
        tensors.push_back(&args[n].tensors[part]);
  }

  static ops_span span_of(const ops_tensor *tensor) {
    ops_view view;
    if (!ops_describe(tensor, &view) || view.size == 0)
      return {0, 0};
    return ops_span_of(&view);
  }

  const region *region_meeting(ops_span span) const {
    for (const region &each : regions)
      if (ops_spans_meet(each.span, span))
        return &each;
    return nullptr;
  }

  bool mirror(std::vector<ops_tensor *> &tensors) {
    std::sort(tensors.begin(), tensors.end(),
              [](ops_tensor *a, ops_tensor *b) { return span_of(a).begin < span_of(b).begin; });
    const size_t first = regions.size();
    for (ops_tensor *tensor : tensors) {
      const ops_span span = span_of(tensor);
      if (regions.size() > first && ops_spans_meet(regions.back().span, span))
        regions.back().span.end = std::max(regions.back().span.end, span.end);
      else if (span.end)
        regions.push_back({span, nullptr});
    }
    for (size_t at = first; at < regions.size(); at++) {
      region &each = regions[at];
      if (!succeeds(cudaMalloc((void **)&each.block, each.span.begin % ALIGNMENT + each.size())) ||
          !succeeds(cudaMemcpy(each.start(), (void *)each.span.begin, each.size(),
                               cudaMemcpyHostToDevice)))
        return false;
    }
    int device = 0;
    succeeds(cudaGetDevice(&device));
    for (ops_tensor *tensor : tensors) {
      originals.push_back({tensor, *tensor});
      const region *home = region_meeting(span_of(tensor));
      tensor->data = home ? home->start() + ((uintptr_t)tensor->data - home->span.begin) : nullptr;
      tensor->device = {OPS_CUDA, device};
    }
    return succeeds(cudaDeviceSynchronize());
  }

  static ops_status provide_mirrored(ops_call *call) {
    OPS_TRY(current->provide(call));
    std::vector<ops_tensor *> tensors;
    gather(call->outputs, call->output_count, tensors);
    for (ops_tensor *tensor : tensors)
      current->outputs_overlap_inputs |= current->region_meeting(span_of(tensor)) != nullptr;
    return !current->outputs_overlap_inputs && current->mirror(tensors) ? OPS_OK : OPS_DEVICE_ERROR;
  }

  /* Inputs too, so that a stray write shows; but only if changed, as they may be read-only. */
  void bring_back() {
    for (const region &each : regions) {
      if (!each.block)
        continue;
      std::vector<char> now(each.size());
      void *host = (void *)each.span.begin;
      if (succeeds(cudaMemcpy(now.data(), each.start(), now.size(), cudaMemcpyDeviceToHost)) &&
          memcmp(host, now.data(), now.size()) != 0)
        memcpy(host, now.data(), now.size());
      succeeds(cudaFree(each.block));
    }
    for (auto &[tensor, original] : originals)
      *tensor = original;
  }
};

} // namespace

extern "C" __attribute__((visibility("default"))) ops_status ops_cuda_round_trip(const char *name,
                                                                                 ops_call *call) {
  const ops_entry *entry = ops_find(name);
  if (!entry || !entry->cuda) {
    snprintf(call->message, OPS_MESSAGE_SIZE, "%s has no CUDA kernel in this library", name);
    return OPS_DEVICE_ERROR;
  }
  round_trip first(call);
  const ops_status status = first.run(entry, !call->provide_outputs);
  /* The inputs were mirrored before the outputs were known, so both start again together. */
  return first.outputs_overlap_inputs ? round_trip(call).run(entry, true) : status;
}
