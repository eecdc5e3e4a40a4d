#include "kernel/layout.h"

#define SEARCH_STEPS (1 << 22)

ops_span ops_span_of(const ops_view *view) {
  uintptr_t size = ops_size_of(view->type);
  ops_span span = {(uintptr_t)view->data, (uintptr_t)view->data + size};
  for (int64_t d = 0; d < view->ndim; d++) {
    uintptr_t reach = (uintptr_t)view->strides[d] * (uintptr_t)(view->shape[d] - 1) * size;
    *(view->strides[d] < 0 ? &span.begin : &span.end) += reach;
  }
  return span;
}

bool ops_is_same_view(const ops_view *a, const ops_view *b) {
  if (a->data != b->data || a->ndim != b->ndim || ops_size_of(a->type) != ops_size_of(b->type))
    return false;
  for (int64_t d = 0; d < a->ndim; d++)
    if (a->shape[d] != b->shape[d] || (a->strides[d] != b->strides[d] && a->shape[d] != 1))
      return false;
  return true;
}

/* A sum of terms `step * n`, each with n from 0 to `most`. The largest step comes first. */
typedef struct lattice {
  int count;
  int64_t patience;
  struct {
    uint64_t step, most;
  } terms[2 * OPS_MAX_RANK + 2];
} lattice;

static void add_term(lattice *sum, uint64_t step, uint64_t most) {
  if (step == 0 || most == 0)
    return;
  int at = 0;
  while (at < sum->count && sum->terms[at].step > step)
    at++;
  if (at == sum->count || sum->terms[at].step != step) {
    memmove(&sum->terms[at + 1], &sum->terms[at], (size_t)(sum->count++ - at) * sizeof *sum->terms);
    sum->terms[at].step = step;
    sum->terms[at].most = 0;
  }
  sum->terms[at].most += most;
}

/* Adds the offset of any of the view's bytes, from either end of its span. */
static void add_view(lattice *sum, const ops_view *view) {
  uint64_t size = ops_size_of(view->type);
  add_term(sum, 1, size - 1);
  for (int64_t d = 0; d < view->ndim; d++)
    add_term(sum, (uint64_t)ops_abs(i64, view->strides[d]) * size, (uint64_t)view->shape[d] - 1);
}

static uint64_t common_divisor(uint64_t a, uint64_t b) { return b ? common_divisor(b, a % b) : a; }

/* Whether the terms from `first` on can add up to `target`. */
static bool reaches(lattice *sum, int first, uint64_t target) {
  if (first == sum->count)
    return target == 0;
  uint64_t step = sum->terms[first].step, rest = 0, divisor = step, fine = 0;
  for (int i = first + 1; i < sum->count; i++) {
    rest += sum->terms[i].step * sum->terms[i].most;
    if (sum->terms[i].step == 1)
      fine = sum->terms[i].most;
    else
      divisor = common_divisor(divisor, sum->terms[i].step);
  }
  if (target % divisor > fine)
    return false;
  uint64_t most = ops_minimum(u64, sum->terms[first].most, target / step);
  for (uint64_t n = target > rest ? ops_ceil_div(u64, target - rest, step) : 0; n <= most; n++)
    if (--sum->patience < 0 || reaches(sum, first + 1, target - n * step))
      return true;
  return false;
}

/* A byte of both is some way up from the start of one, and the rest down from the other's end. */
bool ops_views_overlap(const ops_view *a, const ops_view *b) {
  ops_span one = ops_span_of(a), other = ops_span_of(b);
  if (!ops_spans_meet(one, other))
    return false;
  lattice sum = {.patience = SEARCH_STEPS};
  add_view(&sum, a);
  add_view(&sum, b);
  return reaches(&sum, 0, other.end - 1 - one.begin);
}

/* Two indices of one element first differ along some dimension, and may be shifted so that one of
 * them is 0 there. */
bool ops_overlaps_itself(const ops_view *view) {
  ops_view head = *view;
  for (int64_t d = 0; d < view->ndim; d++) {
    if (view->shape[d] == 1)
      continue;
    ops_view tail = head;
    uintptr_t step = (uintptr_t)view->strides[d] * ops_size_of(view->type);
    tail.data = (void *)((uintptr_t)view->data + step);
    tail.shape[d]--;
    head.shape[d] = 1;
    if (ops_views_overlap(&head, &tail))
      return true;
  }
  return false;
}
