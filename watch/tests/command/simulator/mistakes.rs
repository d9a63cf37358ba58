//! Each kind of mistake beside its nearest right twin, and right kernels that look wrong.

use super::{assert_clean, launch};
use crate::support::*;
use kit::{assert_contains, scratch, write, Case};
use std::fs;

struct Twins {
    name: &'static str,
    /// `WRONG` is 0 or 1 in it.
    source: &'static str,
    steps: &'static str,
    /// What kernel `k` does, and parts of the rest of the report.
    does: &'static str,
    details: &'static [&'static str],
}

const TWINS: &[Twins] = &[
    Twins {
        name: "read_before_a_buffer_in_the_first_group",
        source: "kernel void k(global const int *in, global int *out) {{ int y = get_global_id(1);\n\
            if (y > 0 || WRONG) out[y * 128 + i] = in[(y - 1) * 128 + i];\n}",
        steps: "buffer:16384 buffer:16384 square:128:8",
        does: "reads 4 bytes outside argument 0, `global const int* in`",
        details: &[
            "\n  work-item (0, 0) reads at byte -512 of 65536\n  in line 2 of its source: \
            if (y > 0 || WRONG) out[y * 128 + i] = in[(y - 1) * 128 + i];\n  launched by clEnqueueNDRangeKernel at ",
        ],
    },
    Twins {
        name: "write_that_the_guard_zones_find_too",
        source: "kernel void k(global int *out, int n) {{ if (i < n + WRONG) out[i] = 1; }",
        steps: "buffer:8000 int:8000 run:8192:256 run:8192:256",
        does: "writes 4 bytes outside argument 0, `global int* out`",
        details: &["work-item 8000 writes at byte 32000 of 32000"],
    },
    Twins {
        name: "read_in_a_middle_group_of_a_small_launch_with_an_offset_and_a_struct",
        source: "typedef struct { int at, by; } shift;\n\
            kernel void k(global int *v, shift s) {{ if (i == s.at) v[0] = v[s.by + WRONG]; }",
        steps: "buffer:64 pair:130:63 run:64:8:100",
        does: "reads 4 bytes outside argument 0, `global int* v`",
        details: &["work-item 130 reads at byte 256 of 256"],
    },
    Twins {
        name: "read_past_a_sub_buffer",
        source: "kernel void k(global int *part, global int *out) {{ out[i] = part[i + WRONG]; }",
        steps: "parent:4096 part:1024:64 buffer:64 run:64:8",
        does: "reads 4 bytes outside argument 0, `global int* part`",
        details: &["at byte 256 of 256"],
    },
    Twins {
        name: "read_past_svm",
        source: "kernel void k(global int *v, global int *out) {{ out[i] = v[i - 8] + v[i + WRONG]; }",
        steps: "svm:72:8 buffer:64 run:64:8",
        does: "reads 4 bytes outside argument 0, `global int* v`",
        details: &["at byte 288 of 288"],
    },
    Twins {
        name: "read_past_a_constant",
        source: "constant int table[4] = {1, 2, 3, 4};\n\
            kernel void k(global int *out) {{ out[i] = table[i + WRONG]; }",
        steps: "buffer:4 run:4:4",
        does: "reads 4 bytes outside `table`, in constant memory",
        details: &["work-item 3 reads at byte 16\n"],
    },
    Twins {
        name: "write_past_local_memory",
        source: "kernel void k(local int *tile) {{ tile[i + WRONG] = i; }",
        steps: "local:8 run:8:8",
        does: "writes 4 bytes outside argument 0, `local int* tile`",
        details: &["work-item 7 writes at byte 32 of 32"],
    },
    Twins {
        name: "read_past_private_memory",
        source: "kernel void k(global int *v) {{ int own[4] = {i}; v[i] = own[v[i] + WRONG]; }",
        steps: "buffer:4 run:4:4",
        does: "reads 4 bytes outside `own`, in private memory",
        details: &["work-item 3 reads at byte 16\n"],
    },
    Twins {
        name: "write_past_an_image",
        source: "kernel void k(write_only image2d_t to) {{\n\
            write_imageui(to, (int2)(i, get_global_id(1) + WRONG), (uint4)(1)); }",
        steps: "written_image:8 square:8:4",
        does: "writes 4 bytes outside argument 0, `image2d_t to`",
        details: &["work-item (0, 7) writes there\n"],
    },
    Twins {
        name: "missing_barrier",
        source: "kernel void k(global int *v) {{ local int tile[64];\ntile[i] = v[i];\n\
            if (!WRONG) barrier(CLK_LOCAL_MEM_FENCE);\nv[i] = tile[63 - i]; }",
        steps: "buffer:64 run:64:64",
        does: "has a race between work-items on `tile`, in local memory",
        details: &[
            "in line 2 of its source: tile[i] = v[i];\n",
            "in line 4 of its source: v[i] = tile[63 - i]; }\n",
            "no barrier with CLK_LOCAL_MEM_FENCE lies between them",
        ],
    },
    Twins {
        name: "sum_without_an_atomic",
        source: "kernel void k(global int *sum) {{ if (WRONG) sum[0] += i; else atomic_add(sum, i); }",
        steps: "buffer:1 run:8192:1",
        does: "has a race between work-items on argument 0, `global int* sum`",
        details: &["work-item 8191 ", "work-item 0 ", "they are in different groups"],
    },
    Twins {
        name: "race_through_overlapping_arguments",
        source: "kernel void k(global int *a, global int *b) {{ a[i + 1024] = b[i + WRONG] + 1; }",
        steps: "buffer:2048 part:1024:128 run:64:64",
        does: "has a race between work-items on argument 0, `global int* a`",
        details: &[],
    },
    Twins {
        name: "race_on_a_component_of_a_vector",
        source: "kernel void k(global int4 *v) {{\n#if WRONG\nv[i].w += v[7 - i].w;\n\
            #else\nv[i].w += v[7 - i].x;\n#endif\n}",
        steps: "buffer:32 run:8:8",
        does: "has a race between work-items on argument 0, `global int4* v`",
        details: &[],
    },
    Twins {
        name: "barrier_that_some_skip",
        source: "kernel void k(int n) {{ if (i < n - WRONG) barrier(CLK_LOCAL_MEM_FENCE); }",
        steps: "int:8 run:8:8",
        does: "has a barrier that only some of a group's work-items reach",
        details: &["in group 0, 7 of 8 work-items reach it"],
    },
    Twins {
        name: "write_to_read_only",
        source: "kernel void k(global int *in, global int *out) {{ (WRONG ? in : out)[i] = in[i]; }",
        steps: "read_only:8 buffer:8 run:8:8",
        does: "writes to argument 0, `global int* in`, which is CL_MEM_READ_ONLY",
        details: &[],
    },
    Twins {
        name: "read_of_write_only",
        source: "kernel void k(global int4 *out) {{ out[i].xy = i; if (WRONG) out[i] += 1; }",
        steps: "write_only:32 run:8:8",
        does: "reads argument 0, `global int4* out`, which is CL_MEM_WRITE_ONLY",
        details: &[],
    },
    Twins {
        name: "read_in_an_included_file",
        source: "#include \"get.h\"\nkernel void k(global int *v, global int *out) {{ out[i] = get(v, i); }",
        steps: "buffer:8 buffer:8 run:8:8",
        does: "reads 4 bytes outside argument 0, `global int* v`",
        details: &["in line 2 of get.h: return from[at + WRONG];\n"],
    },
    Twins {
        name: "read_in_a_linked_unit",
        source: "int get(global int *, int);@#include \"given.h\"\n\
            kernel void k(global int *v, global int *out) {{ out[i] = get(v, i); }@\n\n\
            int get(global int *from, int at) { return from[at + WRONG]; }",
        steps: "buffer:8 buffer:8 run:8:8",
        does: "reads 4 bytes outside argument 0, `global int* v`",
        details: &["in line 3 of its source 2: int get("],
    },
];

/// A name, a source and its steps.
const RIGHT: &[(&str, &str, &str)] = &[
    ("flag_set_to_one_value", "kernel void k(global int *flag) {{ *flag = 1; }", "buffer:1 run:64:8"),
    (
        "flag_tested_and_set",
        "kernel void k(global int *flag) {{ if (!flag[0]) flag[0] = 1; }",
        "buffer:1 run:64:8",
    ),
    (
        "maximum_tested_before_its_atomic",
        "kernel void k(global int *most) {{ if (i > *most) atomic_max(most, i); }",
        "buffer:1 run:64:8",
    ),
    (
        "scan_that_spins_on_another_group",
        "kernel void k(global int *turn, global int *sums) {{ int own = atomic_inc(turn + 1) - 1;
            while (atomic_add(turn, 0) != own) {}
            sums[own + 1] += sums[own];
            mem_fence(CLK_GLOBAL_MEM_FENCE); atomic_inc(turn); }",
        "buffer:2 buffer:9 run:8:1",
    ),
    (
        "vload3_at_the_end",
        "kernel void k(global int *v) {{ vstore3(vload3(i, v) + 1, i, v); }",
        "buffer:24 run:8:8",
    ),
    (
        "sampler_that_clamps",
        "kernel void k(read_only image2d_t from, sampler_t s, global uint *out) {{
            out[i] = read_imageui(from, s, (int2)(i - 4, 99)).x; }",
        "image:8 sampler buffer:16 run:16:8",
    ),
    (
        "one_buffer_as_two_arguments",
        "kernel void k(global int *a, global int *b, global int *unused) {{ a[i] = 0; a[i] = b[i + b[i] * 999]; }",
        "buffer:8 same null run:8:8",
    ),
    (
        "inlined_function_with_restrict",
        "inline __attribute__((always_inline)) void set(global int *restrict to) { *to = 1; }
        kernel void k(global int *v) {{ set(v + i); }",
        "buffer:8 run:8:8",
    ),
    (
        "rows_of_an_array_as_one",
        "kernel void k(global int *v) {{ local int t[2][4]; t[0][i] = i; v[i] = t[0][i]; }",
        "buffer:8 run:8:8",
    ),
    (
        "more_local_memory_and_a_larger_group_than_oclgrinds",
        "kernel void k(local int *t) {{ t[i * 16] = i; }",
        "local:32768 run:2048:2048",
    ),
];

pub fn cases() -> Vec<Case> {
    let twins = TWINS.iter().map(|it| Case::new(format!("simulator::{}", it.name), || judge(it)));
    let right = RIGHT.iter().map(|(name, source, steps)| {
        Case::new(format!("simulator::{name}_is_right"), || {
            assert_clean(&run(&mut launch(&[], source, "", steps)));
        })
    });
    let tests: [(_, fn()); 2] = [
        ("includes_are_replayed_as_they_were_at_the_build", includes_as_at_the_build),
        ("a_crash_whose_cause_is_found_gets_one_report", crash),
    ];
    let others = tests.map(|(name, test)| Case::new(format!("simulator::{name}"), test));
    twins.chain(right).chain(others).collect()
}

/// The program changes a header between two builds, and removes it before the second's launch.
fn includes_as_at_the_build() {
    write(scratch().join("inc/sub/outer.h"), "#include \"../last.h\"");
    write(scratch().join("inc/last.h"), "#define LAST 3");
    write(scratch().join("inc/next.h"), "#define LAST 8");
    let source = "#include <sub/outer.h>\nkernel void k(global int *v) { v[0] = v[LAST]; }";
    let steps = "!mv,inc/next.h,inc/last.h buffer:4 run:1:1 rebuild !rm,-r,inc buffer:8 run:1:1";
    let mut command = launch(&[], source, &format!("-I {}/inc", scratch().display()), steps);
    fs::create_dir(scratch().join("a b")).unwrap();
    let run = run(command.env("TMPDIR", scratch().join("a b")));
    run.assert(0, &["kernel `k` reads 4 bytes outside argument 0, `global int* v`"], "1 error");
    assert_contains(&run.errors, &["at byte 32 of 32", "2 of 2 kernels were simulated"]);
}

/// A crash in another launch than the simulated one may have another cause.
fn crash() {
    let source = "kernel void k(global int *v, int by) { v[0] = v[1L << by]; }";
    let wrong = "kernel `k` reads 4 bytes outside argument 0, `global int* v`";
    let crashed = "kernel `k` crashed the process with SIGSEGV";
    let same = run(&mut launch(&[], source, "", "buffer:8 int:40 run:1:1"));
    assert_eq!(same.headlines(), [wrong], "{}", same.errors);
    assert_contains(same.summary(), &["1 error", crashed]);
    let later = run(&mut launch(&[], source, "", "buffer:8 int:3 run:1:1 same int:40 run:1:1"));
    assert_eq!(later.headlines(), [wrong, crashed], "{}", later.errors);
}

fn judge(twins: &Twins) {
    let header =
        "static inline int get(global int *from, int at) {\n    return from[at + WRONG];\n}";
    write(scratch().join("headers/get.h"), header);
    let with = |options| run(&mut launch(&[], twins.source, options, twins.steps));
    assert_clean(&with("-I headers -DWRONG=0"));
    let wrong = with("-I headers -DWRONG=1");
    assert_eq!(wrong.headlines(), [format!("kernel `k` {}", twins.does)], "{}", wrong.errors);
    assert_contains(&wrong.errors, twins.details);
    assert_contains(
        &wrong.errors,
        &[&place("launch.c", "launch"), "OpenCL: 1 error and 0 warnings"],
    );
}
