op: Resize
doc: Resamples a tensor to a new size, by nearest neighbour or by linear or cubic interpolation.
extends: _filters.yaml
dtypes:
  - {T: [float16, bfloat16, float32], Roi: float32, Weight: float32}
  - {T: [float64, int8, uint8, int32], Roi: float32, Weight: float64}
  - {T: float16, Roi: float16, Weight: float32}
  - {T: float64, Roi: float64, Weight: float64}
  - {T: any, Roi: [float16, float32, float64], Weight: float64, infer_only: true}
attrs:
  mode:
    doc: How to interpolate along each axis. Integer results are rounded and saturated.
    type: enum
    values: [nearest, linear, cubic]
    default: nearest
  coordinate_transformation_mode:
    doc: >-
      Where an output position falls in the input. `half_pixel` lines up the outer edges of the
      first cells, `half_pixel_symmetric` the centres of the tensors, `asymmetric` the centres of the
      first cells, and `align_corners` those of the first and the last. `pytorch_half_pixel` is
      `half_pixel`, but a lone output reads position 0. `tf_crop_and_resize` spreads the outputs over `roi`.
    type: enum
    values: [half_pixel, half_pixel_symmetric, pytorch_half_pixel, align_corners, asymmetric, tf_crop_and_resize]
    default: half_pixel
  nearest_mode:
    doc: How `nearest` rounds a position. The first two differ only at halves.
    type: enum
    values: [round_prefer_floor, round_prefer_ceil, floor, ceil]
    default: round_prefer_floor
  cubic_coeff_a:
    doc: The slope of the cubic filter at distance 1.
    type: float
    default: -0.75
  antialias:
    doc: When shrinking, widen the linear or cubic filter by `1 / scale`, so that every input counts.
    type: bool
    default: false
  exclude_outside:
    doc: Leave out neighbours beyond the edge and rescale the weights, in place of repeating the edge.
    type: bool
    default: false
  extrapolation_value:
    doc: The result where `tf_crop_and_resize` falls outside the input.
    type: float
    default: 0.0
  axes:
    doc: The dimensions that `roi`, `scales` and `sizes` describe. All if absent. A negative one counts from the end.
    type: ints
    default: null
  keep_aspect_ratio_policy:
    doc: >-
      `stretch` gives exactly `sizes`. The others scale every axis alike, to the largest result
      that is `not_larger` than `sizes` or the smallest that is `not_smaller`.
    type: enum
    values: [stretch, not_larger, not_smaller]
    default: stretch
inputs:
  X:
    doc: The tensor to resample.
    dtype: T
    shape: (*dims,)
  roi:
    doc: For `tf_crop_and_resize`, where each axis starts and then where each ends, as fractions of it.
    dtype: Roi
    shape: [_]
    optional: true
  scales:
    doc: For each axis, a factor. The new length is rounded down. Empty counts as absent.
    dtype: float32
    shape: [_]
    optional: true
    value_dependent: true
  sizes:
    doc: For each axis, the new length. Give either this or `scales`.
    dtype: int64
    shape: [_]
    optional: true
    value_dependent: true
let:
  rank: len(dims)
  chosen: tuple(range(rank)) if axes is None else tuple(wrap(a, rank) for a in axes)
  count: len(chosen)
  old: tuple(dims[a] for a in chosen)
  scale_count: 0 if scales is None else len(scales)
  size_count: 0 if sizes is None else len(sizes)
  factors: () if scales is None else tuple(scales[k] for k in range(scale_count))
  wanted: () if sizes is None else tuple(sizes[k] for k in range(size_count))
  by_scales: sizes is None or size_count == 0
  stretched: tuple(m / max(n, 1) for m, n in zip(wanted, old))
  uniform: min(stretched) if keep_aspect_ratio_policy == "not_larger" else max(stretched)
  ratios: >-
    factors if by_scales else stretched if keep_aspect_ratio_policy == "stretch"
    else tuple(uniform for n in old)
  new: >-
    tuple(n if f == 1 else floor(n * f) for n, f in zip(old, factors)) if by_scales
    else wanted if keep_aspect_ratio_policy == "stretch"
    else tuple(floor(n * uniform + 0.5) for n in old)
  # Where each dimension stands among the chosen ones.
  slot: tuple(sum(k for k, a in enumerate(chosen) if a == d) for d in range(rank))
  out: tuple(new[slot[d]] if d in chosen else dims[d] for d in range(rank))
  crops: coordinate_transformation_mode == "tf_crop_and_resize"
checks:
  - that: count > 0 and all(sum(a == b for b in chosen) == 1 for a in chosen)
    message: there must be an axis to resize, and none may repeat
  - that: (scale_count, size_count) == (count, 0) or (scale_count, size_count) == (0, count)
    message: give either scales or sizes, with one value for each axis
  - that: all(f > 0 for f in factors) and all(m >= 0 for m in wanted)
    message: scales must be positive, and sizes not negative
  - that: all(n > 0 or m == 0 for n, m in zip(old, wanted))
    message: an empty axis cannot grow
  - that: not crops or (roi is not None and roi.shape == (2 * count,))
    message: tf_crop_and_resize needs roi, with a start and an end for each axis
outputs:
  Y:
    doc: The resampled tensor.
    dtype: T
    shape: out
compute: |
  def ratio(d):
      return float(ratios[slot[d]]) if d in chosen else 1.0

  def position(d, o):
      n, m, s = dims[d], out[d], ratio(d)
      if d not in chosen:
          return float(o)
      if crops and roi is not None:
          start, end = float(roi[slot[d]]), float(roi[count + slot[d]])
          along = o * (end - start) * (n - 1) / (m - 1) if m > 1 else (end - start) * (n - 1) / 2
          return start * (n - 1) + along
      if coordinate_transformation_mode == "align_corners":
          return o * (n - 1) / max(m - 1, 1)
      if coordinate_transformation_mode == "asymmetric":
          return o / s
      if coordinate_transformation_mode == "pytorch_half_pixel" and m == 1:
          return 0.0
      if coordinate_transformation_mode == "half_pixel_symmetric":
          return (o + 0.5 - m / 2) / s + (n - 1) / 2
      return (o + 0.5) / s - 0.5

  def nearest(x):
      if nearest_mode == "floor":
          return floor(x)
      if nearest_mode == "ceil":
          return ceil(x)
      return ceil(x - 0.5) if nearest_mode == "round_prefer_floor" else floor(x + 0.5)

  def response(distance):
      return tent(distance) if mode == "linear" else keys_cubic(distance, cubic_coeff_a)

  def squeeze(d):
      return minimum(ratio(d), 1) if antialias else 1.0

  def tap_count(d):
      if mode == "nearest" or (ratio(d) == 1 and not (crops and d in chosen)):
          return 1
      return 2 * int(ceil((1 if mode == "linear" else 2) / squeeze(d)))

  if prod(out) > 0:
      # Output `o` of dimension `d` blends the inputs `source[d, o, :]` by `weight[d, o, :]`.
      taps = tuple(tap_count(d) for d in range(rank))
      source = zeros((rank, max(out), max(taps)), int64)
      weight = zeros((rank, max(out), max(taps)), Weight)
      outside = zeros((rank, max(out)), bool)
      for d in range(rank):
          for o in range(out[d]):
              x = position(d, o)
              outside[d, o] = crops and not 0 <= x <= dims[d] - 1
              if taps[d] == 1 or outside[d, o]:
                  cell = nearest(x) if mode == "nearest" else rint(x)
                  source[d, o, 0] = clip(int(cell), 0, dims[d] - 1)
                  weight[d, o, 0] = 1
                  continue
              first = int(floor(x)) + 1 - taps[d] // 2
              shares = [0 if exclude_outside and not 0 <= first + t < dims[d]
                        else response((first + t - x) * squeeze(d)) for t in range(taps[d])]
              whole = sum(shares)
              for t in range(taps[d]):
                  source[d, o, t] = clip(first + t, 0, dims[d] - 1)
                  weight[d, o, t] = shares[t] / whole

      # Each output row blends whole input rows, and is then resampled along its length.
      last = rank - 1
      holds_integers = cast(0.5, T) == 0
      n, m = dims[-1], out[-1]
      leading_taps = taps[:-1]
      spacing = tuple(prod(dims[d + 1:-1]) for d in range(last))
      rows, results = reshape(X, (prod(dims[:-1]), n)), reshape(Y, (*out[:-1], m))
      for o in ndindex(out[:-1]):
          if mode == "nearest":
              row = sum(source[d, o[d], 0] * spacing[d] for d in range(last))
              for k in range(m):
                  results[*o, k] = rows[row, source[last, k, 0]]
          else:
              line = zeros((n,), Weight)
              for t in ndindex(leading_taps):
                  row = sum(source[d, o[d], t[d]] * spacing[d] for d in range(last))
                  share = prod(weight[d, o[d], t[d]] for d in range(last))
                  for k in range(n):
                      line[k] += share * rows[row, k]
              blend = zeros((m,), Weight)
              # With `+=` the short loop over taps would move inside, where it is slower.
              for t in range(taps[-1]):
                  for k in range(m):
                      blend[k] = blend[k] + weight[last, k, t] * line[source[last, k, t]]
              for k in range(m):
                  results[*o, k] = rint(blend[k]) if holds_integers else blend[k]
          if crops:
              row_outside = any(outside[d, o[d]] for d in range(last))
              for k in range(m):
                  if row_outside or outside[last, k]:
                      results[*o, k] = extrapolation_value
examples:
  - inputs:
      X: {dtype: float32, data: [[1, 2], [3, 4]]}
      scales: {dtype: float32, data: [1, 2]}
    outputs:
      Y: [[1, 1, 2, 2], [3, 3, 4, 4]]
  - doc: The outputs fall at -0.25, 0.25, 0.75 and 1.25, and the edges repeat.
    inputs:
      X: {dtype: float32, data: [[0, 8]]}
      sizes: {dtype: int64, data: [4]}
    attrs: {mode: linear, axes: [-1]}
    outputs:
      Y: [[0, 2, 6, 8]]
