/* Sums or extremes of windows, in two steps: down the rows that a window covers, and then across.
 * That takes 2k merges for a window of k by k, not k squared, and all of them of whole vectors. */
#include "cpu/unfolding.h"

/* Sums within a step are plain ones, so there may be only so many terms. */
enum { MOST_TAPS = 32, ROOM = 8192 };

static i64 reach_of(const ops_window_axis *a) { return (a->taps - 1) * a->spacing; }

bool ops_can_pool(const ops_unfolding *job) {
  const ops_window_axis *across = &job->axes[job->rank - 1];
  i64 rows = 1;
  for (const ops_window_axis *a = job->axes; a < across; a++)
    rows = ops_size_times(rows, a->taps);
  return job->is_tame && job->channels == 1 && rows <= MOST_TAPS && across->taps <= MOST_TAPS &&
         across->stride == 1 && across->spacing >= 0 &&
         reach_of(across) + across->step <= ROOM / job->item_size;
}

/* Lists where the rows start that the windows of one row of places cover. Returns how many. */
static i64 covered_rows(const ops_unfolding *job, const i64 *place, i64 row, i64 *starts) {
  i64 count = 1;
  starts[0] = 0;
  for (int d = 0; d < job->rank - 1 && count > 0; d++) {
    const ops_window_axis *a = &job->axes[d];
    const i64 first = a->origin + (place[d] + (d == job->rank - 2 ? row : 0)) * a->step;
    i64 inside = 0, offset = 0;
    for (i64 tap = 0; tap < a->taps; tap++) {
      const i64 position = first + tap * a->spacing;
      if (!ops_in_range(position, a->limit))
        continue;
      /* The first tap moves the list itself, and each later one adds a copy. */
      for (i64 at = 0; at < count; at++)
        starts[inside * count + at] = starts[at] + (position * a->stride - offset);
      offset = inside++ ? offset : position * a->stride;
    }
    count *= inside;
  }
  return count;
}

/* For columns of places from `left`, few enough that a line of what they cover fits the room. */
static bool pool_columns(const ops_unfolding *job, ops_plane to, const i64 *place, i64 rows,
                         i64 left, i64 width) {
  const ops_window_axis *across = &job->axes[job->rank - 1];
  const i64 size = job->item_size, origin = across->origin + left * across->step;
  const i64 span = (width - 1) * across->step + reach_of(across) + 1, pitch = span * size;
  const i64 from = ops_minimum(i64, ops_maximum(i64, -origin, 0), span);
  const i64 until = ops_maximum(i64, ops_minimum(i64, across->limit - origin, span), from);
  const i64 height = ops_minimum(i64, rows, ROOM / pitch);
  _Alignas(64) char lines[ROOM], merged[ROOM];
  ops_pad(job, lines, pitch, height, from);
  ops_pad(job, lines + until * size, pitch, height, span - until);

  i64 shifts[MOST_TAPS], starts[MOST_TAPS];
  bool has_column = false, has_row = false;
  for (i64 tap = 0; tap < across->taps; tap++) {
    shifts[tap] = tap * across->spacing;
    i64 first = left, count = width;
    if (!has_column)
      ops_clip_places(across, tap, &first, &count);
    has_column |= count > 0;
  }
  for (i64 top = 0; top < rows; top += height, to.data += height * to.row_step) {
    const i64 count = ops_minimum(i64, height, rows - top);
    for (i64 row = 0; row < count && from < until; row++) {
      char *line = lines + row * pitch + from * size;
      const i64 covered = covered_rows(job, place, top + row, starts);
      if (covered)
        job->merge(line, job->data + (origin + from) * size, starts, covered, until - from);
      else
        ops_pad(job, line, 0, 1, until - from);
      has_row |= covered > 0;
    }
    job->merge(merged, lines, shifts, across->taps, count * span - reach_of(across));
    job->routines->copy_plane(to, (ops_plane){merged, pitch, across->step * size}, count, width,
                              size);
  }
  return has_row && has_column;
}

bool ops_pool_rectangle(const ops_unfolding *job, char *to, const i64 *place, i64 rows, i64 width) {
  const ops_window_axis *across = &job->axes[job->rank - 1];
  const i64 size = job->item_size, most = (ROOM / size - reach_of(across)) / across->step;
  bool has_reached = false;
  for (i64 done = 0; done < width; done += most)
    has_reached |= pool_columns(job, (ops_plane){to + done * size, width * size, size}, place, rows,
                                place[job->rank - 1] + done, ops_minimum(i64, most, width - done));
  return has_reached;
}
