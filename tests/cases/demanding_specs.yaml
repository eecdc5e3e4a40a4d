# Specs for which random inputs are seldom valid. Each has a kernel unless it lacks `compute`.
MatMul:
  dtypes: {T: [float32, int32]}
  inputs:
    a: {dtype: T, shape: "(*left, m, k)"}
    b: {dtype: T, shape: "(*right, k, n)"}
  let: {batch: "broadcast(left, right)"}
  outputs:
    y: {dtype: T, shape: "(*batch, m, n)"}
  compute: |
    p = broadcast_to(a, (*batch, m, k))
    q = broadcast_to(b, (*batch, k, n))
    for o in ndindex(batch):
        for i in range(m):
            for j in range(n):
                y[*o, i, j] = sum(p[*o, i, c] * q[*o, c, j] for c in range(k))
Transpose:
  attrs:
    perm: {type: ints}
  inputs:
    x: {dtype: float32}
  checks:
    - len(perm) == x.ndim and all(d in perm for d in range(x.ndim))
  outputs:
    y: {dtype: float32, shape: "tuple(x.shape[d] for d in perm)"}
  compute: y = transpose(x, perm)
Split:
  attrs:
    axis: {type: int, default: 0}
  inputs:
    x: {dtype: float32, shape: "(*outer, n, *inner)", axis: axis}
    sizes: {dtype: int64, shape: "(count,)", value_dependent: true}
  checks: ["count > 0", "all(sizes >= 0)", "sum(sizes) == n"]
  outputs:
    pieces: {dtype: float32, variadic: true, shape: "tuple((*outer, s, *inner) for s in sizes)"}
  compute: |
    start = 0
    for piece in pieces:
        length = piece.shape[len(outer)]
        for o in ndindex(outer):
            for k in range(length):
                for i in ndindex(inner):
                    piece[*o, k, *i] = x[*o, start + k, *i]
        start += length
Squeeze:
  inputs:
    x: {dtype: int8}
    axes: {dtype: int64, shape: "(count,)", value_dependent: true}
  let: {dropped: "tuple(wrap(a, x.ndim) for a in axes)"}
  checks:
    - count > 0
    - all(x.shape[d] == 1 for d in dropped)
    - all(sum(d == e for e in dropped) == 1 for d in dropped)
  outputs:
    y: {dtype: int8, shape: "tuple(s for d, s in enumerate(x.shape) if d not in dropped)"}
  compute: y = reshape(x, y.shape)
Slice:
  inputs:
    x: {dtype: float32}
    starts: {dtype: int64, shape: "(x.ndim,)", value_dependent: true}
    ends: {dtype: int64, shape: "(x.ndim,)", value_dependent: true}
    steps: {dtype: int64, shape: "(x.ndim,)", value_dependent: true}
  checks: ["all(steps > 0)", "all(starts >= 0)", "all(starts <= ends)", "all(ends <= x.shape)"]
  let: {size: "ceil_div(ends - starts, steps)"}
  outputs:
    y: {dtype: float32, shape: size}
  compute: |
    for o in ndindex(size):
        y[*o] = x[*(tuple(starts) + o * tuple(steps))]
DepthToSpace:
  attrs:
    block: {type: int}
  inputs:
    x: {dtype: float16, shape: "(n, c, h, w)"}
  checks: ["block > 1", "c % (block * block) == 0"]
  let: {depth: "c // (block * block)"}
  outputs:
    y: {dtype: float16, shape: "(n, depth, h * block, w * block)"}
  compute: |
    cut = reshape(x, (n, block, block, depth, h, w))
    y = reshape(transpose(cut, (0, 3, 4, 1, 5, 2)), y.shape)
TopK:
  dtypes: {T: [float32, int16]}
  inputs:
    x: {dtype: T, shape: "(*outer, n)"}
    k: {dtype: int64, shape: "()", value_dependent: true}
  checks: ["0 <= k <= n"]
  outputs:
    values: {dtype: T, shape: "(*outer, k)"}
    places: {dtype: int64, shape: "(*outer, k)", optional: true}
  compute: |
    for o in ndindex(outer):
        order = argsort([x[*o, i] for i in range(n)])
        for j in range(k):
            values[*o, j] = x[*o, order[j]]
            if places is not None:
                places[*o, j] = order[j]
CsrMatVec:
  inputs:
    offsets: {dtype: int32, shape: "(ends,)", sorted: true, value_dependent: true}
    columns: {dtype: int32, shape: "(stored,)", index_into: n}
    entries: {dtype: float32, shape: "(stored,)"}
    x: {dtype: float32, shape: "(n,)"}
  checks: ["ends > 1", "offsets[0] == 0", "offsets[-1] == stored"]
  outputs:
    y: {dtype: float32, shape: "(ends - 1,)"}
  compute: |
    for r in range(ends - 1):
        y[r] = sum(entries[k] * x[columns[k]] for k in range(offsets[r], offsets[r + 1]))
GatherNd:
  inputs:
    x: {dtype: float32}
    places: {dtype: int64, shape: "(*picks, depth)"}
  checks: ["1 <= depth <= x.ndim"]
  let: {rest: "x.shape[depth:]"}
  outputs:
    y: {dtype: float32, shape: "(*picks, *rest)"}
  compute: |
    for p in ndindex(picks):
        at = tuple(places[*p, d] for d in range(depth))
        for r in ndindex(rest):
            y[*p, *r] = x[*at, *r]
Range:
  dtypes: {T: [float32, int32]}
  inputs:
    start: {dtype: T, shape: "()", value_dependent: true}
    limit: {dtype: T, shape: "()", value_dependent: true}
    delta: {dtype: T, shape: "()", value_dependent: true}
  let: {n: "max(int(ceil((limit - start) / delta)), 0)"}
  outputs:
    y: {dtype: T, shape: "(n,)"}
  compute: |
    for i in range(n):
        y[i] = start + i * delta
Momentum:
  dtypes: {T: float}
  attrs:
    decay: {type: float}
  inputs:
    weights: {dtype: T, shape: "(*dims,)", mutable: true}
    speed: {dtype: T, shape: "(*dims,)", mutable: true}
    gradient: {dtype: T, shape: "(*dims,)"}
  checks: ["0 < decay < 1"]
  compute: |
    speed = decay * speed + gradient
    weights -= speed
Logit:
  inputs:
    p: {dtype: float32, shape: "(n,)"}
  outputs:
    y: {dtype: float32, shape: "(n,)"}
  compute: |
    for i in range(n):
        assert 0 < p[i] < 1, "p is a probability"
        y[i] = log(p[i] / (1 - p[i]))
Cast:
  dtypes: {T: [bool, integer, float]}
  attrs:
    to: {type: dtype, values: [bool, integer, float]}
  inputs:
    x: {dtype: T}
  outputs:
    y: {dtype: to, shape: x.shape}
  compute: y = cast(x, to)
Tiles:
  inputs:
    x: {dtype: float32, shape: "(rows, columns)"}
  checks: ["rows == 24", "columns % 16 == 0 and columns > 16"]
  outputs:
    y: {dtype: float32, shape: "(columns // 16,)"}
