op: NonMaxSuppression
doc: For each image and class, takes boxes from the best score down, and skips those that overlap one already taken.
attrs:
  center_point_box:
    doc: A box is `(x, y, width, height)` around its centre, and not two opposite corners `(y1, x1, y2, x2)`.
    type: bool
    default: false
inputs:
  boxes:
    doc: The boxes of each image.
    dtype: float32
    shape: (batch, n, 4)
  scores:
    doc: Each box's score in each class.
    dtype: float32
    shape: (batch, classes, n)
  max_output_boxes_per_class:
    doc: One number, the most boxes to take for an image and a class. 0 if absent.
    dtype: int64
    optional: true
    value_dependent: true
  iou_threshold:
    doc: One number. Boxes overlap if their intersection over their union is greater. 0 if absent.
    dtype: float32
    optional: true
  score_threshold:
    doc: One number. If given, only boxes with a greater score are taken.
    dtype: float32
    optional: true
let:
  quota: 0 if max_output_boxes_per_class is None else min(max(max_output_boxes_per_class.item(), 0), n)
checks:
  - iou_threshold is None or prod(iou_threshold.shape) == 1
  - score_threshold is None or prod(score_threshold.shape) == 1
sizes:
  count: {at_most: batch * classes * quota}
outputs:
  selected_indices:
    doc: A row `(image, class, box)` for each box taken.
    dtype: int64
    shape: (count, 3)
compute: |
  def extent(b, k, d):
      p, q = boxes[b, k, d], boxes[b, k, d + 2]
      low = p - q / 2 if center_point_box else minimum(p, q)
      high = p + q / 2 if center_point_box else maximum(p, q)
      return low, high

  def overlaps(t, top, bottom, left, right):
      height = minimum(chosen[1, t], bottom) - maximum(chosen[0, t], top)
      width = minimum(chosen[3, t], right) - maximum(chosen[2, t], left)
      area = (chosen[1, t] - chosen[0, t]) * (chosen[3, t] - chosen[2, t])
      union = area + (bottom - top) * (right - left) - height * width
      return height > 0 and width > 0 and height * width / union > limit

  limit = 0 if iou_threshold is None else reshape(iou_threshold, (1,))[0]
  # The top, bottom, left and right of each box that the class has so far.
  chosen = zeros((4, quota), float32)
  count = 0
  for b in range(batch):
      for c in range(classes):
          found = 0
          for k in argsort([-scores[b, c, k] for k in range(n)]):
              if found == quota:
                  break
              if score_threshold is not None:
                  if not scores[b, c, k] > reshape(score_threshold, (1,))[0]:
                      break
              edges = (*extent(b, k, 0), *extent(b, k, 1))
              if sum(overlaps(t, edges[0], edges[1], edges[2], edges[3]) for t in range(found)) == 0:
                  chosen[0, found], chosen[1, found], chosen[2, found], chosen[3, found] = edges
                  selected_indices[count, 0] = b
                  selected_indices[count, 1] = c
                  selected_indices[count, 2] = k
                  found += 1
                  count += 1
examples:
  - doc: The first box shares three fifths of their union with the second, which scores higher.
    inputs:
      boxes: {dtype: float32, data: [[[0, 0, 4, 4], [0, 1, 4, 5], [8, 8, 9, 9]]]}
      scores: {dtype: float32, data: [[[0.7, 0.9, 0.2]]]}
      max_output_boxes_per_class: {dtype: int64, data: 3}
      iou_threshold: {dtype: float32, data: 0.5}
    outputs:
      selected_indices: [[0, 0, 1], [0, 0, 2]]
