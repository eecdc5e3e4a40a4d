# A reduction spelt as a loop. `order` brings the reduced dimensions together, so that `data`
# reads as (*outer, n, *inner). Where they are neighbours already, it moves nothing.
extends: _reduce.yaml
let:
  dims: tuple(range(data.ndim))
  last: max(dropped, default=-1)
  before: tuple(d for d in dims if d < last and d not in dropped)
  order: (*before, *(d for d in dims if d in dropped), *dims[last + 1:])
  outer: tuple(data.shape[d] for d in before)
  n: prod(data.shape[d] for d in dims if d in dropped)
  inner: data.shape[last + 1:] if len(dropped) > 0 else (prod(data.shape),)
