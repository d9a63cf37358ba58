// Checks guard zones and mends them. zones.rs has the same pattern for the host.
#define CHUNKS (ZONE_SIZE / 16)
#define NO_BYTE 0xFFFFu

uchar16 pattern(uint seed, uint chunk) {
    uint4 words = ((uint4)(seed + 4 * chunk) + (uint4)(0, 1, 2, 3)) * 0x9E3779B1u;
    return as_uchar16((words & 0x1F1F1F1Fu) | 0xA0A0A0A0u);
}

// A zone's bit is in `is_new` if it is to be filled, and in `is_old` if it is to be checked.
typedef struct {
    ulong8 starts;
    uint8 seeds;
    uint slot, generation, is_new, is_old;
} Task;

// Each base has two zones. Drivers copy every argument at each launch, so these are few.
kernel void opencl_watch_check(global uchar *base0, global uchar *base1, global uchar *base2,
                               global uchar *base3, global uint *outcomes, Task task) {
    global uchar *bases[ZONES / 2] = {base0, base1, base2, base3};
    // rusticl crashes if an argument is indexed by a variable.
    ulong starts[ZONES];
    uint seeds[ZONES];
    vstore8(task.starts, 0, starts);
    vstore8(task.seeds, 0, seeds);
    uint slot = task.slot, generation = task.generation, is_new = task.is_new, is_old = task.is_old;
    uint item = get_local_id(0), items = get_local_size(0);

    local uint first[ZONES], last[ZONES];
    for (uint z = item; z < ZONES; z += items) first[z] = NO_BYTE, last[z] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);

    for (uint z = 0; z < ZONES; z++) {
        if (!((is_new | is_old) >> z & 1)) continue;
        global uchar *zone = bases[z / 2] + starts[z];
        uint seed = seeds[z];
        if (is_old >> z & 1) {
            uchar16 changed = 0;
            for (uint c = item; c < CHUNKS; c += items) changed |= vload16(c, zone) ^ pattern(seed, c);
            if (!any(as_int4(changed) != 0)) continue;
            for (uint c = item; c < CHUNKS; c += items) {
                uchar differences[16];
                vstore16(vload16(c, zone) ^ pattern(seed, c), 0, differences);
                for (uint b = 0; b < 16; b++) {
                    if (differences[b]) atomic_min(first + z, 16 * c + b), atomic_max(last + z, 16 * c + b);
                }
            }
        }
        for (uint c = item; c < CHUNKS; c += items) vstore16(pattern(seed, c), c, zone);
    }

    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    for (uint w = item; w < 2 * ZONES; w += items) {
        outcomes[2 * ZONES * slot + w] = generation << 16 | (w & 1 ? last[w / 2] : first[w / 2]);
    }
}
