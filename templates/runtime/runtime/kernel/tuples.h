/* Shapes, strides and indices whose length is known only at the call. Generated code may compute
 * these early, before the checks that make them meaningful, so each is safe for any arguments. */
#ifndef OPS_KERNEL_TUPLES_H
#define OPS_KERNEL_TUPLES_H

#include "kernel/kernel.h"

#ifdef __cplusplus
#define OPS_EMPTY                                                                                  \
  {                                                                                                \
  }
#define ops_no_total(T) (ops_total(T){})
#else
#define OPS_EMPTY {0}
#define ops_no_total(T) ((ops_total(T)){0})
#endif

#define OPS_SHARED static inline OPS_ANYWHERE

/* An item of an ops_dims, ops_ints or ops_floats; 0 when out of range. */
#define ops_item(tuple, index) (ops_in_range(index, (tuple).count) ? (tuple).at[index] : 0)

/* `+=` on a type that may be bool, for which it is `or`. */
#define ops_accumulate(T, total, term)                                                             \
  (OPS_KIND(T) == OPS_KIND_BOOL ? (T)(((total) != (T)0) | ((term) != (T)0)) : (T)((total) + (term)))

OPS_SHARED ops_dims ops_dims_of_count(i64 count) {
  ops_dims dims = OPS_EMPTY;
  dims.count = count < 0 ? 0 : count > OPS_MAX_ITEMS ? OPS_MAX_ITEMS : count;
  return dims;
}

/* Sets the index of element `flat`, in row-major order. A loop should not get it by value, as the
 * copy would wait for each item's store. */
OPS_SHARED void ops_unravel_into(ops_dims *index, i64 flat, const ops_dims *shape) {
  index->count = shape->count;
  for (i64 d = shape->count - 1; d > 0; d--) {
    i64 size = shape->at[d] > 0 ? shape->at[d] : 1;
    index->at[d] = flat % size;
    flat /= size;
  }
  index->at[0] = flat;
}

OPS_SHARED ops_dims ops_unravel(i64 flat, const ops_dims *shape) {
  ops_dims index = OPS_EMPTY;
  ops_unravel_into(&index, flat, shape);
  return index;
}

/* The offset of element `flat` in a view with these strides. */
OPS_SHARED i64 ops_spread(i64 flat, const ops_dims *shape, const ops_dims *strides) {
  u64 offset = 0;
  for (i64 d = shape->count - 1; d > 0; d--) {
    i64 size = shape->at[d] > 0 ? shape->at[d] : 1;
    offset += (u64)(flat % size) * (u64)strides->at[d];
    flat /= size;
  }
  return (i64)(offset + (u64)flat * (u64)strides->at[0]);
}

OPS_SHARED ops_dims ops_strides(const ops_dims *shape) {
  ops_dims strides = ops_dims_of_count(shape->count);
  u64 stride = 1;
  for (i64 d = strides.count - 1; d >= 0; d--) {
    strides.at[d] = (i64)stride;
    stride *= (u64)shape->at[d];
  }
  return strides;
}

/* The dimension `back` places from the end, or 1 before the first. */
OPS_SHARED i64 ops_from_end(const ops_dims *shape, i64 back) {
  return back <= shape->count ? shape->at[shape->count - back] : 1;
}

/* Meaningful if both then pass ops_broadcasts_to. */
OPS_SHARED ops_dims ops_broadcast(const ops_dims *a, const ops_dims *b) {
  ops_dims shape = ops_dims_of_count(a->count > b->count ? a->count : b->count);
  for (i64 back = 1; back <= shape.count; back++) {
    i64 size = ops_from_end(a, back);
    shape.at[shape.count - back] = size == 1 ? ops_from_end(b, back) : size;
  }
  return shape;
}

OPS_SHARED bool ops_broadcasts_to(const ops_dims *from, const ops_dims *to) {
  for (i64 back = 1; back <= from->count; back++)
    if (ops_from_end(from, back) != 1 && ops_from_end(from, back) != ops_from_end(to, back))
      return false;
  return from->count <= to->count;
}

OPS_SHARED ops_dims ops_broadcast_strides(const ops_dims *from, const ops_dims *strides,
                                          const ops_dims *to) {
  ops_dims result = ops_dims_of_count(to->count);
  for (i64 back = 1; back <= result.count; back++)
    result.at[result.count - back] =
        ops_from_end(from, back) == 1 ? 0 : ops_from_end(strides, back);
  return result;
}

OPS_SHARED bool ops_is_permutation(const ops_dims *order) {
  u32 seen = 0;
  for (i64 d = 0; d < order->count; d++)
    seen |= ops_in_range(order->at[d], order->count) ? 1u << order->at[d] : 0;
  return seen == (1u << order->count) - 1;
}

OPS_SHARED ops_view ops_view_of(const void *data, ops_type type, const ops_dims *shape,
                                const ops_dims *strides) {
  ops_view view = OPS_EMPTY;
  view.data = (void *)data;
  view.type = type;
  view.ndim = shape->count < OPS_MAX_RANK ? shape->count : OPS_MAX_RANK;
  view.size = 1;
  for (i64 d = 0; d < view.ndim; d++) {
    view.shape[d] = shape->at[d];
    view.strides[d] = strides->at[d];
    view.size = ops_size_times(view.size, shape->at[d]);
  }
  return view;
}

#define OPS_DO_NOT_BROADCAST "the tensors of one statement do not broadcast together"
#define OPS_DOES_NOT_FIT "a value does not broadcast to the tensor that it is assigned to"

/* Widens `space` to take in the view. False if the two do not broadcast together. */
OPS_SHARED bool ops_take_in(ops_dims *space, const ops_view *view) {
  i64 added = view->ndim - space->count;
  if (added > 0) {
    for (i64 d = view->ndim - 1; d >= 0; d--)
      space->at[d] = d >= added ? space->at[d - added] : 1;
    space->count = view->ndim;
  }
  i64 *sizes = space->at + (space->count - view->ndim);
  for (i64 d = 0; d < view->ndim; d++) {
    if (sizes[d] == 1)
      sizes[d] = view->shape[d];
    else if (view->shape[d] != 1 && view->shape[d] != sizes[d])
      return false;
  }
  return true;
}

/* Whether a view that broadcasts to the space has an element for each of its own. */
OPS_SHARED bool ops_fills(const ops_view *view, const ops_dims *space) {
  for (i64 back = 1; back <= space->count; back++)
    if (ops_from_end(space, back) != (back <= view->ndim ? view->shape[view->ndim - back] : 1))
      return false;
  return true;
}

/* Where `slope * i + base >= 0` starts to hold, and stops, for i from `start` to `stop`. */
OPS_SHARED i64 ops_holds_from(i64 slope, i64 base, i64 start, i64 stop) {
  if (slope <= 0)
    return slope == 0 && base < 0 ? stop : start;
  i64 first = (i64)(0 - (u64)(slope == 1 ? base : ops_floor_div(i64, base, slope)));
  return first < start ? start : first > stop ? stop : first;
}

OPS_SHARED i64 ops_holds_until(i64 slope, i64 base, i64 start, i64 stop) {
  if (slope >= 0)
    return slope == 0 && base < 0 ? start : stop;
  i64 last = slope == -1 ? base : ops_floor_div(i64, base, (i64)(0 - (u64)slope));
  return last < start ? start : last >= stop ? stop : last + 1;
}

/* Whether `count` steps stay so short that nothing wraps around between two ends in range. */
OPS_SHARED bool ops_is_short_walk(i64 step, i64 count) {
  return count <= 1 ||
         (step != INT64_MIN && ops_size_times(step < 0 ? -step : step, count - 1) < INT64_MAX / 2);
}

/* Whether it is so small that products and differences of such numbers cannot wrap around. */
OPS_SHARED bool ops_is_modest(i64 value) { return -(1 << 30) < value && value < 1 << 30; }

/* How many pieces of that size cover `count` iterations. */
OPS_SHARED i64 ops_pieces(i64 count, i64 size) { return count > 0 ? (count - 1) / size + 1 : 0; }

/* Where part `number` starts, of `count` iterations cut evenly into `parts`. */
OPS_SHARED i64 ops_part_edge(i64 number, i64 parts, i64 count) {
  count = count < 0 ? 0 : count;
  return count / parts * number + (number < count % parts ? number : count % parts);
}

#endif
