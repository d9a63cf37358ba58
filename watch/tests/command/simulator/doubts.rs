//! The simulator is not the device: what it finds may be only a suspicion, or nothing at all.

use super::{assert_clean, launch};
use crate::support::*;
use kit::{assert_contains, Case};

/// A name, a source, its steps, and why the finding is only a suspicion.
const SUSPICIONS: &[(&str, &str, &str, &str)] = &[
    (
        "macro_of_the_simulators",
        "#ifdef __SPIR__\n#define SHIFT 1\n#else\n#define SHIFT 0\n#endif\n\
        kernel void k(global int *v, global int *out) {{ out[i] = v[i + SHIFT]; }",
        "buffer:8 buffer:8 run:8:8",
        "the source tests `__SPIR__`",
    ),
    (
        "version_behind_a_macro",
        "#define IS_OLD (__OPENCL_VERSION__ < 200)\n\
        kernel void k(global int *v, global int *out) {{\n#if IS_OLD\nout[i] = v[i + 1];\n#endif\n}",
        "buffer:8 buffer:8 run:8:8",
        "the source tests `__OPENCL_VERSION__`",
    ),
    (
        "lockstep",
        "kernel void k(volatile local int *t) {{ t[i] = i; barrier(CLK_LOCAL_MEM_FENCE);
            if (i < 4) { t[i] += t[i + 4]; t[i] += t[i + 2]; } }",
        "local:8 run:8:8",
        "the memory is volatile",
    ),
    (
        "components_inside_a_macro",
        "#define ADD(to, from) to.w += from.x\n\
        kernel void k(global int4 *v) {{ ADD(v[i], v[7 - i]); }",
        "buffer:32 run:8:8",
        "the work-items may use different components",
    ),
    (
        "write_after_a_read_and_a_local_fence",
        "kernel void k(global int *v) {{\nint x = v[7 - i];\nbarrier(CLK_LOCAL_MEM_FENCE);\nv[i] = x; }",
        "buffer:8 run:8:8",
        "a barrier comes between the read and the write",
    ),
    (
        "local_size_left_to_the_driver",
        "kernel void k(global int *v, global int *out) {{ out[i] = v[get_group_id(0) / 127]; }",
        "buffer:1 buffer:8192 run:8192:0",
        "it may depend on the local size",
    ),
];

/// A name, a source, its steps, and why it is not simulated.
const NOT_SIMULATED: &[(&str, &str, &str, &str)] = &[
    ("binary", "kernel void k(global int *v) {{ v[i] = 0; }", "binary buffer:8 run:8:8", "it comes from a binary"),
    (
        "build_that_fails_there",
        "#ifdef __SPIR__\n#error for a real device\n#endif\nkernel void k() {}",
        "run:1:1",
        "it does not build in Oclgrind: for a real device",
    ),
    (
        "include_that_a_macro_names",
        "#define NOTHING \"/dev/null\"\n#include NOTHING\nkernel void k() {}",
        "run:1:1",
        "a macro names a file that it includes",
    ),
    (
        "global_variable",
        "#ifdef __SPIR__\nglobal int set_by_another_kernel;\n#endif\nkernel void k() {}",
        "run:1:1",
        "it does not build in Oclgrind: program scope variable",
    ),
    (
        "function_that_oclgrind_lacks",
        "int lacking();\nkernel void k(global int *v) {\n#ifdef __SPIR__\n*v = lacking();\n#endif\n}",
        "buffer:1 run:1:1",
        "Oclgrind cannot run it: Undefined external function: lacking",
    ),
    (
        "pointer_in_memory",
        "kernel void k(global ulong *v) { *(global int *)v[0] = 1; }",
        "linked_svm:8 run:1:1",
        "pointer that is stored in memory",
    ),
];

pub fn cases() -> Vec<Case> {
    let suspicions = SUSPICIONS.iter().map(|(name, source, steps, doubt)| {
        Case::new(format!("simulator::{name}_gives_a_suspicion"), || {
            assert_clean(&run(&mut launch(&[], source, "", steps)));
            let strict = run(&mut launch(&["--strict"], source, "", steps));
            assert!(strict.summary().starts_with("0 errors and 1 warning"), "{}", strict.errors);
            assert_contains(&strict.errors, &[&format!("this is only a suspicion: {}", *doubt)]);
        })
    });
    let not_simulated = NOT_SIMULATED.iter().map(|(name, source, steps, reason)| {
        Case::new(format!("simulator::{name}_is_not_simulated"), || {
            let run = run(&mut launch(&[], source, "-cl-std=CL2.0", steps));
            run.assert(0, &[], "0 errors and 0 warnings");
            assert_contains(
                run.summary(),
                &["0 of 1 kernel", "the inside of kernel `k`, since ", reason],
            );
        })
    });
    let sure = Case::new("simulator::what_both_agree_on_leaves_a_report_sure", stays_sure);
    let warned = Case::new("simulator::a_source_with_warnings_is_simulated", has_warnings);
    suspicions.chain(not_simulated).chain([sure, warned]).collect()
}

fn has_warnings() {
    for warnings in [1, 2] {
        let source = "#warning of no weight\n".repeat(warnings)
            + "kernel void k(global int *v) {{ v[i] = 0; }";
        assert_clean(&run(&mut launch(&[], &source, "-w", "buffer:8 run:8:8")));
    }
}

/// The driver chooses the local size too, but this kernel cannot tell. Only the other one could.
fn stays_sure() {
    let source = "#ifndef __GUARD\n#define __GUARD\n#endif\n\
        #if __OPENCL_C_VERSION__ < 120 || !defined(cl_khr_fp64) || defined(__CUDACC__)\n#error\n#endif\n\
        kernel void k(global int *v, global int *out) {{ out[i] = v[i + 1]; }\n\
        kernel void other(global int *v) { v[get_local_id(0)] = 0; }";
    let run = run(&mut launch(&[], source, "", "buffer:8 buffer:8 run:8:0"));
    run.assert(0, &["kernel `k` reads 4 bytes outside argument 0, `global int* v`"], "1 error");
}
