//! Each ICD loader, with layers or without, and whatever else is in the process.

use crate::processes::a_child_that_starts_after_the_command_is_undisturbed;
use crate::support::*;
use kit::{assert_contains, cache, cases, scratch, shared_library_with, Case};
use std::path::PathBuf;

pub fn cases() -> Vec<Case> {
    let mut cases = cases![
        a_linked_loader_is_watched,
        a_loader_opened_by_name_is_watched,
        address_sanitizer_works,
        other_layers_stay_and_ours_is_there_once,
    ];
    let on_khronos = [
        Case::new("khronos::linked", a_linked_loader_is_watched),
        Case::new("khronos::other_layers", other_layers_stay_and_ours_is_there_once),
    ];
    cases.extend(on_khronos.map(Case::with_khronos_loader));
    let on_old: [(_, fn()); 7] = [
        ("linked", a_linked_loader_is_watched),
        ("by_name", a_loader_opened_by_name_is_watched),
        ("address_sanitizer", address_sanitizer_works),
        ("late_child", a_child_that_starts_after_the_command_is_undisturbed),
        ("lacks_what_it_lacks_alone", lacks_what_it_lacks_alone),
        ("within_itself", within_itself),
        ("other_tools_do_not_notice", other_tools_do_not_notice),
    ];
    cases.extend(on_old.map(|(name, test)| {
        let case = needs_old_loader(Case::new(format!("without_layers::{name}"), test));
        case.prepare(|command, _| _ = command.env("LD_LIBRARY_PATH", old_loader()))
    }));
    cases.push(needs_old_loader(Case::new("without_layers::by_run_path", by_run_path)));
    cases
}

fn old_loader() -> PathBuf {
    cache().join("ocl-icd-2.2/lib")
}

fn needs_old_loader(case: Case) -> Case {
    case.needs(
        "ocl-icd 2.2, which scripts/test --all installs with micromamba",
        old_loader().exists(),
    )
}

/// Nothing else is printed, such as a warning about symbol versions.
#[track_caller]
fn assert_one_failure(run: &Run, file: &str, calls: u32) {
    run.assert(0, &[FAILURE], &format!("0 errors and 1 warning in {calls} calls"));
    assert!(run.errors.starts_with("OpenCL: "), "{run:#?}");
    let at = run.errors.split_inclusive('\n').find(|line| line.starts_with("  at ")).unwrap();
    assert!(at.ends_with(&place(file, "failure")), "{run:#?}");
}

fn a_linked_loader_is_watched() {
    compile_steps();
    assert_one_failure(&run(&mut watch(&["./steps", "failure"])), "steps.c", 7);
}

fn a_loader_opened_by_name_is_watched() {
    let program = compiled("by_name.c", &[]);
    for name in ["libOpenCL.so.1", "libOpenCL.so"] {
        assert_one_failure(&run(watch(&[]).arg(&program).arg(name)), "by_name.c", 3);
    }
}

fn address_sanitizer_works() {
    compiled("steps.c", &["-fsanitize=address"]);
    // PoCL's compiler leaks. Older sanitizers fail where the kernel spreads addresses widely.
    let mut command = watch(&["setarch", "-R", "./steps", "failure"]);
    assert_one_failure(&run(command.env("ASAN_OPTIONS", "detect_leaks=0")), "steps.c", 7);
}

fn other_layers_stay_and_ours_is_there_once() {
    let layer = r#"#define CL_TARGET_OPENCL_VERSION 300
        #include <CL/cl_layer.h>
        #include <stdio.h>
        static cl_icd_dispatch next, ours;
        static cl_int release(cl_context context) {
            puts("the other layer saw it");
            return next.clReleaseContext(context);
        }
        cl_int clGetLayerInfo(cl_layer_info key, size_t size, void *value, size_t *written) {
            if (key != CL_LAYER_API_VERSION) return CL_INVALID_VALUE;
            *(cl_layer_api_version *)value = CL_LAYER_API_VERSION_100;
            return CL_SUCCESS;
        }
        cl_int clInitLayer(cl_uint count, const cl_icd_dispatch *given, cl_uint *used, const cl_icd_dispatch **table) {
            next.clReleaseContext = given->clReleaseContext;
            ours.clReleaseContext = release;
            *used = count, *table = &ours;
            return CL_SUCCESS;
        }
        cl_int clInitLayerWithProperties(cl_uint count, const cl_icd_dispatch *given, cl_uint *used,
                                         const cl_icd_dispatch **table, const cl_layer_properties *properties) {
            return clInitLayer(count, given, used, table);
        }
        cl_int clDeinitLayer(void) { return CL_SUCCESS; }"#;
    let other = shared_library_with(&["-Wl,-Bsymbolic"], layer, scratch().join("other.so"));
    let by_hand = scratch().join(env!("LAYER_NAME"));
    std::fs::copy(env!("LAYER"), &by_hand).unwrap();
    compile_steps();
    let layers = std::env::join_paths([by_hand, other]).unwrap();
    let run = run(watch(&["./steps", "failure"]).env("OPENCL_LAYERS", layers));
    assert_one_failure(&run, "steps.c", 7);
    assert_eq!(run.output, "the other layer saw it\n");
}

fn lacks_what_it_lacks_alone() {
    let program = compiled("by_name.c", &[]);
    let names = ["libOpenCL.so.1", "clFinish", "clCreateFromD3D10BufferKHR"];
    let plain = run(in_scratch(&program).args(names)).output;
    assert_contains(&plain, &["clFinish: yes", "clCreateFromD3D10BufferKHR: no"]);
    assert_eq!(run(watch(&[]).arg(&program).args(names)).output, plain);
}

fn within_itself() {
    compile_steps();
    let summary = "0 errors and 1 warning in 7 calls and 0 launches";
    run(&mut watch(&[COMMAND, "./steps", "failure"])).assert(0, &[FAILURE, summary], summary);
}

fn other_tools_do_not_notice() {
    let script = "cc --version | sort; ls /proc/self/fd; grep -c -i opencl /proc/self/maps; :";
    let plain = run(in_scratch("sh").args(["-c", script]));
    let watched = run(&mut watch(&["sh", "-c", script]));
    assert_eq!(watched.output, plain.output);
    assert!(watched.errors.starts_with("OpenCL: 0 errors"), "{watched:#?}");
}

fn by_run_path() {
    compiled("steps.c", &[&format!("-Wl,--enable-new-dtags,-rpath,{}", old_loader().display())]);
    assert_one_failure(&run(&mut watch(&["./steps", "failure"])), "steps.c", 7);
}
