# Padding that may be worked out from the sizes.
extends: _steps.yaml
attrs:
  auto_pad:
    doc: NOTSET uses `pads`, and VALID none. The SAME modes pad until the size is `ceil(size / stride)`, with an odd cell at the end (UPPER) or the start (LOWER).
    type: enum
    values: [NOTSET, SAME_UPPER, SAME_LOWER, VALID]
    default: NOTSET
let:
  same: tuple(max(p, 0) for p in (ceil_div(space, stride) - 1) * stride + span - space)
  before: >-
    same // 2 if auto_pad == "SAME_UPPER" else same - same // 2 if auto_pad == "SAME_LOWER"
    else 0 * ones if pads is None else pads[:r]
  after: >-
    same - before if auto_pad in ("SAME_UPPER", "SAME_LOWER")
    else 0 * ones if pads is None else pads[r:]
checks:
  auto_pad:
    that: pads is None or auto_pad == "NOTSET"
    message: give either pads or auto_pad
