/* Each work-group adds up `share` terms, a[i] b[i] or a[i] alone, in an order that never varies. */
KERNEL sum_terms(int multiplies, long length, long share, global const real *a, long a_offset,
                 global const real *b, long b_offset, global real *sums, long sums_offset) {
    local real partial[GROUP_SIZE];
    int item = get_local_id(0);
    long first = get_group_id(0) * share, end = min(first + share, length);
    real sum = 0;
    for (long i = first + item; i < end; i += GROUP_SIZE)
        sum += a[a_offset + i] * (multiplies ? b[b_offset + i] : 1);
    partial[item] = sum;
    for (int active = GROUP_SIZE / 2; active > 0; active /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (item < active)
            partial[item] += partial[item + active];
    }
    if (item == 0)
        sums[sums_offset + get_group_id(0)] = partial[0];
}
