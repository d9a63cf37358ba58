//! Other people's programs, which are right: each does as without the layer, and gets no false report.

use super::{needs_pyopencl, on_pocl, reports, watched, with_script};
use crate::cargo::{build_folder, cargo};
use kit::{assert_contains, root, scratch, shared_library, succeeds, Case};
use std::ffi::OsStr;
use std::process::Command;

pub fn cases() -> Vec<Case> {
    let mut cases = vec![
        on_pocl("clinfo_is_unchanged", || _ = is_unchanged("clinfo", |it| it))
            .needs_program("clinfo"),
        on_pocl("sees_each_call_of_clinfo", sees_each_call_of_clinfo).needs_program("clinfo"),
        needs_pyopencl(on_pocl("pyopencl_is_unchanged", || {
            assert_contains(&is_unchanged("python3", with_script), &["[3, 5, 7, 9]"]);
        })),
    ];
    cases.extend(["xaxpy", "xcopy", "xdot"].map(|routine| {
        let program = format!("clblast_test_{routine}");
        let test = {
            let program = program.clone();
            move || assert_contains(&is_unchanged(&program, |it| it), &["36 test(s) passed"])
        };
        on_pocl(&format!("{program}_is_unchanged"), test).needs_program(&program)
    }));
    cases.extend([("wrappers", "libOpenCL.so"), ("clblast", "libclblast.so")].map(
        |(name, library)| {
            on_pocl(&format!("neighbour_{name}_is_unchanged"), move || neighbour(name))
                .needs_library(library)
        },
    ));
    cases
}

/// Gives the program's standard output.
#[track_caller]
fn is_unchanged(program: impl AsRef<OsStr>, set_up: fn(&mut Command) -> &mut Command) -> String {
    let [plain, with_layer] = [Command::new(&program), watched(&program)].map(|mut command| {
        // PoCL would go by the memory that is free at the moment.
        set_up(&mut command).env("POCL_MEMORY_LIMIT", "1").output().unwrap()
    });
    let [expected, output, errors] = [&plain.stdout, &with_layer.stdout, &with_layer.stderr]
        .map(|bytes| String::from_utf8_lossy(bytes).into_owned());
    assert!(plain.status.success() && with_layer.status.success(), "{plain:?}\n{output}{errors}");
    assert_eq!(output, expected);
    let (reports, calls) = reports(&errors);
    assert!(calls > 10 && reports.is_empty(), "{errors}");
    output
}

fn neighbour(name: &str) {
    let mut command = cargo("neighbours");
    command.current_dir(root().join("examples/neighbours"));
    // A copy, since other tests build that file again with other features.
    succeeds(
        command
            .args(["install", "--locked", "--debug", "--path=.", "--bin", name, "--root"])
            .arg(scratch())
            .arg("--target-dir")
            .arg(build_folder("neighbours")),
    );
    is_unchanged(scratch().join("bin").join(name), |it| it);
}

fn sees_each_call_of_clinfo() {
    // The same count by another route: C that stands between clinfo and the ICD loader.
    let counter = r#"#define _GNU_SOURCE
        #include <dlfcn.h>
        #include <stdio.h>
        int clGetDeviceInfo(long a, long b, long c, long d, long e) {
            fputs("counted\n", stderr);
            return ((int (*)(long, long, long, long, long))dlsym(RTLD_NEXT, __func__))(a, b, c, d, e);
        }"#;
    let counter = shared_library(counter, scratch().join("libcounter.so"));
    let count =
        succeeds(Command::new("clinfo").env("LD_PRELOAD", counter)).matches("counted\n").count();
    assert!(count > 100, "{count}");
    let trace = succeeds(watched("clinfo").env("OPENCL_TRACE", "1"));
    let (reports, calls) = reports(&trace);
    let traced =
        |start| reports.iter().filter(|it| it.starts_with(start) && it.contains(" = ")).count();
    assert_eq!(traced("clGetDeviceInfo("), count);
    assert!(calls >= traced("cl") as u64, "{calls}");
}
