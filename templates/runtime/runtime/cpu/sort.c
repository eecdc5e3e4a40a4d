#include "cpu/sort.h"

enum { LEAST_COUNT = 96, DIGITS = 4, BASE = 256 };

/* An item has 32 bits of a key, above its position among the values. */
static u64 item_of(u64 key, u64 position) { return key << 32 | position; }
static u32 position_of(u64 item) { return (u32)item; }
static u8 digit_of(u64 item, int digit) { return (u8)(item >> (32 + 8 * digit)); }

/* Stable. It skips the digits in which all keys agree. */
static void sort_items(u64 *items, u64 *spare, i64 n) {
  u64 *from = items, *to = spare, differences = 0;
  for (i64 i = 0; i < n; i++)
    differences |= items[i] ^ items[0];
  for (int digit = 0; digit < DIGITS; digit++) {
    if (!digit_of(differences, digit))
      continue;
    u32 places[BASE] = {0};
    for (i64 i = 0; i < n; i++)
      places[digit_of(from[i], digit)]++;
    for (u32 value = 0, start = 0; value < BASE; value++) {
      start += places[value];
      places[value] = start - places[value];
    }
    for (i64 i = 0; i < n; i++)
      to[places[digit_of(from[i], digit)]++] = from[i];
    to = from;
    from = from == items ? spare : items;
  }
  if (from != items)
    memcpy(items, from, (size_t)n * sizeof *items);
}

#define OPS_TEMPLATE "cpu/sort_of_type.h"
#include "kernel/scalar/each_type.h"

#define SORTER(T) [OPS_TYPE_##T] = order_of_##T

void ops_order_of(ops_type type, const void *values, i64 n, i64 *order, i64 *spare) {
  static void (*const sorters[])(const void *, i64, i64 *, i64 *) = {
      SORTER(b8),  SORTER(i8),  SORTER(i16), SORTER(i32), SORTER(i64), SORTER(u8),
      SORTER(u16), SORTER(u32), SORTER(u64), SORTER(f32), SORTER(f64)};
  sorters[type](values, n, order, spare);
}
