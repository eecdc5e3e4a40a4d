#include "cpu/unfolding.h"

#include "cpu/scope.h"

typedef ops_window_axis axis;
typedef ops_unfolding unfolding;

static i64 item_or(const ops_dims *dims, i64 d, i64 otherwise) {
  return ops_in_range(d, dims->count) ? dims->at[d] : otherwise;
}

/* Returns the first axis that is the window's own. */
static axis *describe(unfolding *job, const ops_window *window) {
  i64 own = ops_maximum(i64, window->limit->count,
                        ops_maximum(i64, window->places->count, window->taps->count));
  job->rank = (int)ops_maximum(i64, own, 2);
  job->is_tame = true;
  for (i64 at = 0, d = own - job->rank; at < job->rank; at++, d++) {
    axis *a = &job->axes[at];
    *a = (axis){item_or(window->places, d, 1),  item_or(window->taps, d, 1),
                item_or(window->origin, d, 0),  item_or(window->step, d, d < 0),
                item_or(window->spacing, d, 0), item_or(window->limit, d, 1),
                item_or(window->strides, d, 0)};
    job->is_tame &= a->step > 0 && ops_is_modest(a->step) && ops_is_modest(a->spacing) &&
                    ops_is_modest(a->origin) && ops_is_modest(a->taps) &&
                    ops_is_modest(a->places) && ops_is_modest(a->limit);
  }
  return &job->axes[own < 2];
}

static bool is_inside(const unfolding *job, const ops_channels *from) {
  double across = (double)(from->count - 1) * (double)from->step;
  double first = (double)from->offset + fmin(across, 0),
         last = (double)from->offset + fmax(across, 0);
  for (const axis *a = job->axes; a < job->axes + job->rank; a++) {
    double span = (double)(a->limit - 1) * (double)a->stride;
    *(span < 0 ? &first : &last) += span;
  }
  return first >= 0 && last < (double)from->size;
}

/* Copies what one tap sees of a rectangle of places, whose corner is `place`, and pads the rest. */
static bool copy_rectangle(const unfolding *job, char *to, const i64 *tap, i64 *place, i64 rows,
                           i64 width) {
  const int y = job->rank - 2, x = y + 1;
  const axis *down = &job->axes[y], *across = &job->axes[x];
  const i64 size = job->item_size, pitch = width, area = rows * width, top = place[y],
            left = place[x];
  const i64 channel_size = job->panel_step * size;
  if (job->is_tame) {
    ops_clip_places(down, tap[y], &place[y], &rows);
    ops_clip_places(across, tap[x], &place[x], &width);
  }
  i64 offset = 0;
  for (int d = 0; d < job->rank; d++) {
    const axis *a = &job->axes[d];
    i64 position = a->origin + place[d] * a->step + tap[d] * a->spacing;
    if (!ops_in_range(position, a->limit) || rows <= 0 || width <= 0) {
      ops_pad(job, to, channel_size, job->channels, area);
      return false;
    }
    offset += position * a->stride;
  }
  const i64 first = (place[y] - top) * pitch + place[x] - left, run = (rows - 1) * pitch + width;
  ops_pad(job, to, channel_size, job->channels, first);
  ops_pad(job, to + (first + run) * size, channel_size, job->channels, area - first - run);
  to += first * size;
  /* Rows that lie as far apart as in the panel go in one piece, with whatever is between them. */
  const i64 row_step = down->step * down->stride, step = across->step * across->stride;
  const bool is_one_piece = step == 1 && row_step == pitch;
  for (i64 c = 0; c < job->channels; c++, to += channel_size) {
    ops_plane from = {(char *)job->data + (offset + c * job->channel_step) * size, row_step * size,
                      step * size};
    if (is_one_piece)
      memcpy(to, from.data, (size_t)(run * size));
    else
      job->routines->copy_plane((ops_plane){to, pitch * size, size}, from, rows, width, size);
    ops_pad(job, to + width * size, pitch * size, rows - 1, pitch - width);
  }
  return true;
}

/* Cuts a run of places into rectangles. Along `outermost` it may go past the last place. */
static bool copy_run(const unfolding *job, const axis *outermost, char *to, const i64 *tap,
                     i64 first, i64 count) {
  const int y = job->rank - 2, x = y + 1;
  bool has_copied = false;
  while (count > 0) {
    i64 place[OPS_MAX_ITEMS + 1], rest = first;
    for (int d = x; d >= 0; d--) {
      bool is_open = &job->axes[d] <= outermost;
      place[d] = is_open ? rest : rest % job->axes[d].places;
      rest = is_open ? 0 : rest / job->axes[d].places;
    }
    i64 width = outermost == &job->axes[x]
                    ? count
                    : ops_minimum(i64, count, job->axes[x].places - place[x]);
    i64 rows = place[x] == 0 && width == job->axes[x].places && outermost != &job->axes[x]
                   ? count / width
                   : 1;
    if (outermost != &job->axes[y])
      rows = ops_minimum(i64, rows, job->axes[y].places - place[y]);
    if (!job->is_tame)
      rows = width = 1;
    has_copied |= job->merge ? ops_pool_rectangle(job, to, place, rows, width)
                             : copy_rectangle(job, to, tap, place, rows, width);
    first += rows * width;
    count -= rows * width;
    to += rows * width * job->item_size;
  }
  return has_copied;
}

/* Along the outermost axis, taps a `period` apart see the same row but for a `shift`. */
typedef struct sharing {
  i64 period, shift;
} sharing;

static sharing find_sharing(const unfolding *job, const axis *outermost, i64 count) {
  if (job->is_tame && outermost->spacing > 0) {
    i64 period = 1;
    while (period < outermost->taps && period * outermost->spacing % outermost->step)
      period++;
    i64 shift = period * outermost->spacing / outermost->step;
    for (const axis *a = outermost + 1; a < job->axes + job->rank; a++)
      shift = ops_size_times(shift, a->places);
    if (shift < count)
      return (sharing){period, shift};
  }
  return (sharing){outermost->taps, 0};
}

i64 ops_unfold(const ops_kernel *kernel, void *panel, i64 *starts, i64 first, i64 count,
               const void *padding, ops_merge merge, ops_channels from, ops_window window) {
  unfolding job;
  const axis *outermost = describe(&job, &window);
  i64 inner_taps = 1;
  for (const axis *a = outermost + 1; a < job.axes + job.rank; a++)
    inner_taps *= ops_maximum(i64, a->taps, 0);
  const i64 taps = outermost->taps * inner_taps, size = (i64)ops_size_of(from.type);
  if (taps <= 0 || from.count <= 0)
    return 0;

  job.routines = kernel->run->routines;
  job.item_size = size;
  job.channels = is_inside(&job, &from) ? from.count : 0;
  job.channel_step = from.step;
  job.data = (const char *)from.data + (job.channels ? from.offset * size : 0);
  job.padding = padding;
  job.merge = job.routines->mergers[from.type][merge];
  if (job.merge && ops_can_pool(&job)) {
    starts[0] = 0;
    return copy_run(&job, outermost, panel, NULL, first, count);
  }

  const sharing shared = find_sharing(&job, outermost, count);
  const i64 copies = shared.period * inner_taps;
  job.merge = NULL;
  job.panel_step = copies * count + (taps - copies) * shared.shift;
  if (!job.channels)
    ops_pad(&job, panel, 0, 1, from.count * job.panel_step);

  bool has_copied = false;
  for (i64 copy = 0, used = 0; copy < copies; copy++) {
    i64 tap[OPS_MAX_ITEMS + 1], length = count - shared.shift;
    for (i64 d = job.rank - 1, rest = copy; d >= 0; rest /= job.axes[d--].taps)
      tap[d] = rest % job.axes[d].taps;
    for (i64 k = copy, start = used; k < taps;
         k += copies, start += shared.shift, length += shared.shift)
      for (i64 c = 0; c < from.count; c++)
        starts[c * taps + k] = c * job.panel_step + start;
    has_copied |= copy_run(&job, outermost, (char *)panel + used * size, tap, first, length);
    used += length;
  }
  return has_copied ? taps : 0;
}
