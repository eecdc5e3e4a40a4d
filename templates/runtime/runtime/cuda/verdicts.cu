#include "cuda/verdicts.cuh"

#include <mutex>
#include <string>
#include <unordered_set>

/* When it is full it starts again, which costs each kind of call one more wait. */
static constexpr size_t MOST_REMEMBERED_BYTES = 16 << 20;

static std::mutex verdicts_lock;
static std::unordered_set<std::string> passed;
static size_t remembered_bytes;

/* Everything that a kernel can read, apart from data. */
static std::string describe_call(const ops_launch &launch) {
  std::string key;
  const auto add = [&](const auto *items, i64 count) {
    key.append((const char *)items, items ? (size_t)count * sizeof *items : 0);
  };
  const ops_frame &frame = *launch.frame;
  add(&launch.variant, 1);
  add(launch.first, frame.signature->input_count + frame.signature->output_count + 1);
  for (const ops_view *view = launch.views; view < launch.views + launch.view_count; view++) {
    add(&view->ndim, 1);
    add(view->shape, view->ndim);
    add(view->strides, view->ndim);
  }
  for (const ops_export *each = frame.exports; each < frame.exports + frame.export_count; each++) {
    add(&each->integer, 1);
    add(&each->real, 1);
    add(&each->failed, 1);
    add(&each->count, 1);
    add(each->integers, each->count);
    add(each->reals, each->count);
  }
  return key;
}

/* No exception may reach a C caller, and a verdict that is lost only costs a wait. */
bool ops_has_passed(const ops_launch &launch) try {
  const std::string key = describe_call(launch);
  const std::lock_guard<std::mutex> guard(verdicts_lock);
  return passed.contains(key);
} catch (const std::bad_alloc &) {
  return false;
}

void ops_remember_pass(const ops_launch &launch) try {
  std::string key = describe_call(launch);
  const std::lock_guard<std::mutex> guard(verdicts_lock);
  if ((remembered_bytes += key.size()) > MOST_REMEMBERED_BYTES) {
    passed.clear();
    remembered_bytes = key.size();
  }
  passed.insert(std::move(key));
} catch (const std::bad_alloc &) {
}
