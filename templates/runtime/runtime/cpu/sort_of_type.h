/* ops_order_of for OPS_T, if it is a computing type with an order. */
#if OPS_IS_WHOLE(OPS_T) || OPS_KIND(OPS_T) == OPS_KIND_FLOAT

/* Keys are in the order of their values, with NaN last and -0 equal to 0. */
static u64 OPS_OF(key_of_, OPS_T)(OPS_T value) {
  const u64 sign = (u64)1 << (OPS_WIDTH(OPS_T) - 1);
#if OPS_IS_WHOLE(OPS_T)
  return (u64)ops_cast(i64, OPS_T, value) + (OPS_KIND(OPS_T) == OPS_KIND_SIGNED ? sign : 0);
#else
  u64 magnitude = OPS_OF(ops_bits_of_, OPS_T)(value) & ~sign;
  return isnan(value) ? UINT64_MAX : value < 0 ? sign - magnitude : sign + magnitude;
#endif
}

static void OPS_OF(order_of_, OPS_T)(const void *data, i64 n, i64 *order, i64 *spare) {
  const OPS_T *values = data;
  if (n < LEAST_COUNT || n > UINT32_MAX) {
    ops_argsort(OPS_T, values, n, order, spare);
    return;
  }
  u64 *items = (u64 *)order;
  for (int shift = 0; shift < OPS_WIDTH(OPS_T); shift += 32) {
    for (i64 i = 0; i < n; i++) {
      u32 position = shift ? position_of(items[i]) : (u32)i;
      items[i] = item_of(OPS_OF(key_of_, OPS_T)(values[position]) >> shift, position);
    }
    sort_items(items, (u64 *)spare, n);
  }
  for (i64 i = 0; i < n; i++)
    order[i] = position_of(items[i]);
}

#endif
