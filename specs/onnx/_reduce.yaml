# A reduction of `data` over `axes`.
attrs:
  keepdims:
    doc: Keep each reduced dimension, with size 1.
    type: bool
    default: true
  noop_with_empty_axes:
    doc: With no axes, reduce over no dimension in place of all of them.
    type: bool
    default: false
inputs:
  data:
    doc: The values to reduce.
    dtype: T
  axes:
    doc: The dimensions to reduce over. A negative one counts from the end.
    dtype: int64
    shape: [_]
    optional: true
    value_dependent: true
let:
  named: () if axes is None else tuple(wrap(a, data.ndim) for a in axes)
  everything: len(named) == 0 and not noop_with_empty_axes
  dropped: tuple(range(data.ndim)) if everything else named
  kept: tuple(1 if d in dropped else size for d, size in enumerate(data.shape))
outputs:
  reduced:
    doc: One result for each position in the other dimensions.
    dtype: T
    shape: >-
      kept if keepdims else () if everything
      else tuple(size for d, size in enumerate(data.shape) if d not in dropped)
