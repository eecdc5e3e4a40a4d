/* Random maps, against a plain loop over every index. Values are small and whole, so that any order
 * of summing gives the same result. */
#include "checks.h"
#include "kernel/layout.h"

#define MOST_OPERANDS 5

typedef struct tensor {
  ops_view view;
  char *memory, *expected; /* The view with its gaps, and what should end up there. */
  size_t bytes;
} tensor;

typedef struct scene {
  ops_dims space;
  int count;
  bool has_body;
  tensor tensors[MOST_OPERANDS];
  ops_operand operands[MOST_OPERANDS];
} scene;

static scene current;

/* clang-format off */
#define EACH_TYPE(F) F(b8) F(i8) F(i16) F(i32) F(i64) F(u8) F(u16) F(u32) F(u64) F(f16) F(bf16)    \
  F(f32) F(f64) F(c64) F(c128)
/* clang-format on */

static c128 get(ops_type type, const void *data, int64_t i) {
#define GET(T)                                                                                     \
  if (type == OPS_TYPE(T))                                                                         \
    return ops_cast(c128, T, ((const T *)data)[i]);
  EACH_TYPE(GET)
  abort();
}

static void put(ops_type type, void *data, int64_t i, c128 value) {
#define PUT(T)                                                                                     \
  if (type == OPS_TYPE(T))                                                                         \
    ((T *)data)[i] =                                                                               \
        OPS_IS_WHOLE(T) ? ops_cast(T, i64, (i64)OPS_RE(value)) : ops_cast(T, c128, value);
  EACH_TYPE(PUT)
}

/* What operand `number` is given, from the sum of those that are read. */
static c128 term(const scene *s, c128 reads, int number) {
  c128 stored[1];
  put(s->operands[number].tile_type, stored, 0, s->has_body ? reads + number - 1 : reads);
  return get(s->operands[number].tile_type, stored, 0);
}

static ops_status body(ops_kernel *kernel, const void *shared, int64_t count, void *const *tiles) {
  const scene *s = shared;
  CHECK(count > 0 && ops_reserve(kernel, 0, count, 1));
  /* Spoiling the written tiles first shows whether one overlaps a tile that is read. */
  for (int k = 0; k < s->count; k++)
    if (s->operands[k].role != OPS_READ && s->operands[k].role != OPS_UPDATE)
      memset(tiles[k], 0x55, (size_t)count * ops_size_of(s->operands[k].tile_type));
  for (int64_t i = 0; i < count; i++) {
    c128 reads = 0;
    for (int k = 0; k < s->count; k++)
      if (s->operands[k].role == OPS_READ)
        reads += get(s->operands[k].tile_type, tiles[k], i);
      else if (s->operands[k].role == OPS_UPDATE)
        put(s->operands[k].tile_type, tiles[k], i,
            get(s->operands[k].tile_type, tiles[k], i) + term(s, reads, k));
      else
        put(s->operands[k].tile_type, tiles[k], i, term(s, reads, k));
  }
  return OPS_OK;
}

static void choose_space(ops_dims *space) {
  static const int64_t extents[] = {1, 1, 2, 2, 3, 4, 5, 8, 17, 33, 64, 70, 256, 300, 1030, 5000};
  for (int64_t size = INT64_MAX; size > 70000;) {
    space->count = below(8) ? 1 + below(4) : below(OPS_MAX_RANK + 1);
    size = 1;
    for (int d = 0; d < space->count; d++)
      size = ops_size_times(size, space->at[d] = extents[below(COUNT(extents))]);
  }
  if (space->count && !below(30))
    space->at[below(space->count)] = 0;
}

/* Dense, or else with its dimensions in any order, reversed, spread out or padded. */
static void lay_out(tensor *t) {
  ops_view *view = &t->view;
  int order[OPS_MAX_RANK];
  bool is_shuffled = !below(3), has_gaps = !below(3);
  for (int d = 0; d < view->ndim; d++) {
    int other = is_shuffled ? (int)below(d + 1) : d;
    order[d] = d;
    order[d] = order[other];
    order[other] = d;
  }
  int64_t stride = has_gaps ? 1 + below(3) : 1, first = 0, last = 0;
  view->size = 1;
  for (int i = (int)view->ndim - 1; i >= 0; i--) {
    int64_t extent = ops_maximum(i64, view->shape[order[i]], 1);
    bool is_reversed = has_gaps && !below(4);
    view->strides[order[i]] = is_reversed ? -stride : stride;
    first += is_reversed ? stride * (extent - 1) : 0;
    last += stride * (extent - 1);
    stride = stride * extent + (has_gaps && extent > 4 ? below(3) : 0);
    view->size *= view->shape[order[i]];
  }
  t->bytes = (size_t)(last + 1) * ops_size_of(view->type);
  t->memory = malloc(t->bytes);
  view->data = t->memory + (size_t)first * ops_size_of(view->type);
  for (int64_t i = 0; i <= last; i++)
    put(view->type, t->memory, i, OPS_MAKE_COMPLEX(c128, below(4), below(3)));
  t->expected = memcpy(malloc(t->bytes), t->memory, t->bytes);
}

static void choose_operand(scene *s, int k, ops_role role) {
  ops_view *view = &s->tensors[k].view;
  bool broadcasts = !ops_is_stored(role) && below(role == OPS_READ ? 2 : 6);
  view->type = (ops_type)below(OPS_TYPE_COUNT);
  ops_type tile_type = view->type;
  if (!s->has_body && k == 1) {
    tile_type = s->operands[0].tile_type;
    view->type = tile_type == OPS_TYPE_f32 ? (ops_type)(OPS_TYPE_f16 + below(3)) : tile_type;
  } else if (view->type == OPS_TYPE_f16 || view->type == OPS_TYPE_bf16) {
    tile_type = s->has_body && role < OPS_ADD && below(2) ? view->type : OPS_TYPE_f32;
  }
  view->ndim = s->space.count - (broadcasts && !below(3) ? below(s->space.count + 1) : 0);
  for (int d = 0; d < view->ndim; d++)
    view->shape[d] = broadcasts && below(2) ? 1 : s->space.at[s->space.count - view->ndim + d];
  lay_out(&s->tensors[k]);
  s->operands[k] = (ops_operand){view, role, tile_type};
}

static int64_t offset_of(const ops_view *view, int64_t rank, const int64_t *index) {
  int64_t offset = 0;
  for (int d = 0; d < view->ndim; d++)
    offset += view->shape[d] == 1 ? 0 : index[rank - view->ndim + d] * view->strides[d];
  return offset;
}

static bool next_index(int64_t *index, int64_t rank, const int64_t *shape) {
  for (int64_t d = rank - 1; d >= 0; index[d--] = 0)
    if (++index[d] < shape[d])
      return true;
  return false;
}

static void expect(scene *s, int k) {
  tensor *t = &s->tensors[k];
  const ops_view *view = &t->view;
  int64_t items = (int64_t)(t->bytes / ops_size_of(view->type)), index[OPS_MAX_RANK] = {0};
  int64_t first = ((char *)view->data - t->memory) / (int64_t)ops_size_of(view->type), size = 1;
  c128 *sums = malloc((size_t)items * sizeof *sums);
  for (int64_t i = 0; i < items; i++)
    sums[i] = get(view->type, t->memory, i);
  bool is_kept = s->operands[k].role == OPS_ADD || s->operands[k].role == OPS_UPDATE;
  for (bool more = view->size > 0 && !is_kept; more;
       more = next_index(index, view->ndim, view->shape))
    sums[first + offset_of(view, view->ndim, index)] = 0;
  for (int d = 0; d < s->space.count; d++)
    size *= s->space.at[d];
  for (bool more = size > 0; more; more = next_index(index, s->space.count, s->space.at)) {
    c128 reads = 0;
    for (int r = 0; s->operands[r].role == OPS_READ; r++) {
      const ops_view *read = s->operands[r].view;
      reads += get(read->type, read->data, offset_of(read, s->space.count, index));
    }
    c128 value = term(s, reads, k);
    sums[first + offset_of(view, s->space.count, index)] += value;
  }
  for (int64_t i = 0; i < items; i++)
    put(view->type, t->expected, i, sums[i]);
  free(sums);
}

static ops_status run_scene(ops_kernel *kernel) {
  const scene *s = &current;
  double cost = case_number % 2 ? 1 : 1e4;
  return ops_map(kernel, &s->space, s->operands, s->count, cost, s->has_body ? body : NULL, s);
}

static void check_scene(scene *s) {
  static const ops_role results[] = {OPS_WRITE, OPS_ADD, OPS_ADD_NEW, OPS_UPDATE};
  choose_space(&s->space);
  s->has_body = below(2);
  int reads = s->has_body ? 1 + (int)below(2) : 1;
  s->count = reads + (s->has_body ? 1 + (int)below(3) : 1);
  for (int k = 0; k < s->count; k++)
    choose_operand(s, k, k < reads ? OPS_READ : results[below(3 + s->has_body)]);
  /* In place. */
  ops_operand *last = &s->operands[s->count - 1];
  if (s->has_body && !below(5))
    s->operands[0] = (ops_operand){last->view, OPS_READ, last->tile_type};
  for (int k = reads; k < s->count; k++)
    expect(s, k);

  CHECK(in_kernel(run_scene) == OPS_OK);
  for (tensor *t = s->tensors; t < s->tensors + s->count; t++) {
    CHECK(memcmp(t->memory, t->expected, t->bytes) == 0);
    free(t->memory);
    free(t->expected);
  }
}

void check_maps(void) {
  ops_set_num_threads(3);
  for (case_number = 0; case_number < case_count; case_number++) {
    seed((uint64_t)case_number);
    check_scene(&current);
  }
}

static ops_view matrix(void *data, ops_type type, int64_t rows, int64_t width) {
  return (ops_view){data, type, 2, rows * width, {rows, width}, {width, 1}};
}

static ops_status pass(ops_kernel *kernel, const void *shared, int64_t count, void *const *tiles) {
  (void)kernel;
  memcpy(tiles[1], tiles[0], (size_t)count * *(const size_t *)shared);
  return OPS_OK;
}

static void map_into(ops_kernel *kernel, ops_view to, ops_view from, bool has_body) {
  ops_type tile_type = from.type == OPS_TYPE_f16 ? OPS_TYPE_f32 : from.type;
  size_t size = ops_size_of(tile_type);
  ops_dims space = {2, {from.shape[0], from.shape[1]}};
  ops_operand operands[] = {{&from, OPS_READ, tile_type}, {&to, OPS_ADD_NEW, tile_type}};
  CHECK(ops_map(kernel, &space, operands, 2, 1, has_body ? pass : NULL, &size) == OPS_OK);
}

/* Large enough to be written past the caches, to an address in the middle of a cache line. */
static ops_status run_large_maps(ops_kernel *kernel) {
  enum { ROWS = 2003, WIDTH = 2001, SIZE = ROWS * WIDTH };
  u64 *from = malloc(SIZE * sizeof *from), *to = malloc((SIZE + 1) * sizeof *to);
  for (int i = 0; i < SIZE; i++)
    from[i] = (u64)i;
  for (case_number = 0; case_number < 2; case_number++) {
    memset(to, 0xff, (SIZE + 1) * sizeof *to);
    map_into(kernel, matrix(to + 1, OPS_TYPE_u64, ROWS, WIDTH),
             matrix(from, OPS_TYPE_u64, ROWS, WIDTH), case_number);
    CHECK(to[0] == UINT64_MAX && memcmp(to + 1, from, SIZE * sizeof *to) == 0);
  }
  free(from);
  free(to);
  return OPS_OK;
}

void check_large_maps(void) { CHECK(in_kernel(run_large_maps) == OPS_OK); }

/* Sums along either axis or both are accurate, and do not depend on the number of threads. */
static void check_sums(ops_kernel *kernel, int64_t rows, int64_t width, int axes, bool has_body) {
  int64_t kept_rows = axes & 1 ? 1 : rows, kept_width = axes & 2 ? 1 : width;
  size_t count = (size_t)(kept_rows * kept_width);
  f32 *terms = malloc((size_t)(rows * width) * sizeof(f32)),
      *sums = malloc(2 * count * sizeof(f32));
  f64 *exact = calloc(count, sizeof(f64));
  for (int64_t i = 0; i < rows * width; i++) {
    terms[i] = i == 0 ? 0x1p24f : 1 + (f32)below(1000) / 1e4f;
    exact[i / width % kept_rows * kept_width + i % kept_width] += terms[i];
  }
  for (int threads = 1; threads <= 7; threads += 3) {
    ops_set_num_threads(threads);
    f32 *into = threads == 1 ? sums : sums + count;
    map_into(kernel, matrix(into, OPS_TYPE_f32, kept_rows, kept_width),
             matrix(terms, OPS_TYPE_f32, rows, width), has_body);
    CHECK(memcmp(into, sums, count * sizeof(f32)) == 0);
  }
  for (size_t i = 0; i < count; i++)
    CHECK(fabs(sums[i] - exact[i]) < exact[i] * 3e-6);
  free(terms);
  free(sums);
  free(exact);
}

static ops_status run_accuracy(ops_kernel *kernel) {
  static const int64_t shapes[][2] = {{1001, 2}, {200000, 3}, {700, 1500}, {3, 200000}};
  for (case_number = 0; case_number < 6 * COUNT(shapes); case_number++)
    check_sums(kernel, shapes[case_number / 6][0], shapes[case_number / 6][1], 1 + case_number % 3,
               case_number % 2);

  const f16 one = 0x3c00;
  f16 halves[] = {ops_cast(f16, f32, 2048), one, one, one, one}, sum;
  map_into(kernel, matrix(&sum, OPS_TYPE_f16, 1, 1), matrix(halves, OPS_TYPE_f16, 5, 1), false);
  CHECK(ops_cast(f32, f16, sum) == 2052);
  return OPS_OK;
}

void check_accuracy(void) { CHECK(in_kernel(run_accuracy) == OPS_OK); }
