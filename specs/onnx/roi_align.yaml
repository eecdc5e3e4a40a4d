op: RoiAlign
doc: Cuts each box into a fixed grid of bins, and pools bilinear samples of the image within each bin.
extends: _channels_last.yaml
dtypes:
  T: float
attrs:
  mode:
    doc: "`avg` takes the mean of the samples. `max` takes the largest of the four weighted terms of any sample."
    type: enum
    values: [avg, max]
    default: avg
  output_height:
    doc: The number of bins from top to bottom.
    type: int
    default: 1
  output_width:
    doc: The number of bins from left to right.
    type: int
    default: 1
  sampling_ratio:
    doc: The number of samples along each side of a bin. 0 takes the length of that side, rounded up.
    type: int
    default: 0
  spatial_scale:
    doc: Converts the units of `rois` to cells of `X`.
    type: float
    default: 1.0
  coordinate_transformation_mode:
    doc: With `half_pixel`, coordinate 0 is the edge of the image. With `output_half_pixel` it is the centre of the first cell, and a box is at least one cell wide.
    type: enum
    values: [half_pixel, output_half_pixel]
    default: half_pixel
inputs:
  X:
    doc: The images.
    dtype: T
    shape: (batch, channels, height, width)
  rois:
    doc: The boxes, each as left, top, right, bottom.
    dtype: T
    shape: (boxes, 4)
  batch_indices:
    doc: The image that each box is in.
    dtype: int64
    shape: [boxes]
    index_into: batch
checks:
  - output_height > 0 and output_width > 0 and sampling_ratio >= 0
  - that: height > 0 and width > 0
    message: an empty image cannot be sampled
outputs:
  Y:
    doc: The pooled bins of each box. Samples more than a cell outside the image are 0.
    dtype: T
    shape: (boxes, channels, output_height, output_width)
compute: |
  def side(low, high, bins):
      # Where the box starts, the length of a bin, and the number of samples along it.
      start, length = low * spatial_scale, (high - low) * spatial_scale
      if coordinate_transformation_mode == "half_pixel":
          start -= 0.5
      else:
          length = maximum(length, 1)
      if sampling_ratio > 0:
          return start, length / bins, sampling_ratio
      assert length / bins <= 65536, "a bin is too large to sample in every cell, or is NaN"
      return start, length / bins, int(maximum(ceil(length / bins), 0))

  def neighbours(at, n):
      inside = clip(at, 0, n - 1)
      low = min(int(inside), n - 1)
      return low, min(low + 1, n - 1), inside - low

  def pool(pooled, b, y, x):
      is_outside = y < -1 or y > height or x < -1 or x > width
      y0, y1, v = neighbours(y, height)
      x0, x1, u = neighbours(x, width)
      for c in range(channels):
          terms = ((1 - v) * (1 - u) * image[b, y0, x0, c], (1 - v) * u * image[b, y0, x1, c],
                   v * (1 - u) * image[b, y1, x0, c], v * u * image[b, y1, x1, c])
          value = where(is_outside, 0, sum(terms) if mode == "avg" else max(terms))
          pooled[c] = pooled[c] + value if mode == "avg" else maximum(pooled[c], value)

  image = zeros((batch, height, width, channels), T)
  move_channels_last(image, X)
  for k in range(boxes):
      left, bin_width, across = side(rois[k, 0], rois[k, 2], output_width)
      top, bin_height, down = side(rois[k, 1], rois[k, 3], output_height)
      start = cast(0 if mode == "avg" or down == 0 or across == 0 else -inf, T)
      for i in range(output_height):
          for j in range(output_width):
              pooled = [start for c in range(channels)]
              for p in range(down):
                  for q in range(across):
                      y = top + i * bin_height + (2 * p + 1) * bin_height / (2 * down)
                      x = left + j * bin_width + (2 * q + 1) * bin_width / (2 * across)
                      pool(pooled, batch_indices[k], y, x)
              for c in range(channels):
                  Y[k, c, i, j] = pooled[c] / max(down * across, 1) if mode == "avg" else pooled[c]
examples:
  - doc: The box is the whole image, and each bin is one of its columns.
    inputs:
      X: {dtype: float32, data: [[[[1, 2], [3, 8]]]]}
      rois: {dtype: float32, data: [[0, 0, 2, 2]]}
      batch_indices: {dtype: int64, data: [0]}
    attrs: {output_width: 2}
    outputs:
      Y: [[[[2, 5]]]]
