//! Libraries and programs that use feature `dynamic`, and export OpenCL's names themselves.

use crate::cargo::{at, program, project};
use kit::{cases, root, scratch, shared_library, succeeds, system_library, write, Case};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

/// Adds 100 to the status that the crate's function gives.
const EXPORT: &str = r#"
    use libopencl_sys as cl;
    #[unsafe(no_mangle)]
    unsafe extern "system" fn clGetPlatformIDs(room: u32, list: *mut cl::cl_platform_id, count: *mut u32) -> i32 {
        unsafe { cl::clGetPlatformIDs(room, list, count) + 100 }
    }"#;

const MAIN: &str = r#"
    fn main() { print!("{}", unsafe { clGetPlatformIDs(0, std::ptr::null_mut(), &mut 0) }) }"#;

/// Adds 20 to the next library's status.
const TRACER: &str = r#"#define _GNU_SOURCE
    #include <dlfcn.h>
    int clGetPlatformIDs(int room, void *list, int *count) {
        int (*next)(int, void *, int *) = dlsym(RTLD_NEXT, "clGetPlatformIDs");
        return next(room, list, count) + 20;
    }"#;

pub fn cases() -> Vec<Case> {
    cases![
        a_library_that_exports_opencl_never_calls_itself,
        a_program_that_exports_opencl_never_calls_itself,
        a_plugin_that_exports_other_names_sees_what_is_preloaded,
    ]
}

fn cargo(main: &str) -> Command {
    project(&(at(root()) + ", features = ['dynamic']"), main)
}

fn simulator() -> PathBuf {
    shared_library("int clGetPlatformIDs(void) { return 3; }", scratch().join("libsimulator.so"))
}

fn preloading(libraries: &[&Path], program: &Path) -> Command {
    let mut command = Command::new(program);
    command.env("LD_PRELOAD", std::env::join_paths(libraries).unwrap());
    command.env_remove("OPENCL_DYLIB_PATH");
    command
}

fn a_library_that_exports_opencl_never_calls_itself() {
    let main = format!("use libopencl_sys::*; {MAIN}");
    succeeds(cargo(&main).arg("build"));
    write(scratch().join("project/src/lib.rs"), EXPORT);
    succeeds(cargo(&main).args(["rustc", "--lib", "--crate-type=cdylib"]));
    let (ours, loading) = (&*program().with_file_name("libuser.so"), &program());
    let (tracer, simulator) =
        (&shared_library(TRACER, scratch().join("libtracer.so")), &simulator());

    let linked = &scratch().join("linked");
    let source = r#"#include <stdio.h>
        int clGetPlatformIDs(int, void *, int *);
        int main(void) { int count; printf("%d", clGetPlatformIDs(0, 0, &count)); }"#;
    let source = write(linked.with_extension("c"), source);
    succeeds(Command::new("cc").arg(source).arg(system_library()).arg("-o").arg(linked));

    // As a tracer, at each place in a chain.
    let chains: [(&[&Path], _); 5] = [
        (&[ours], "100"),
        (&[tracer, ours], "120"),
        (&[ours, tracer], "120"),
        (&[ours, simulator], "103"),
        (&[tracer, ours, simulator], "123"),
    ];
    for (chain, status) in chains {
        for program in [linked, loading] {
            assert_eq!(succeeds(&mut preloading(chain, program)), status, "{chain:?} {program:?}");
        }
    }

    // In the system's library's place, where its own search finds it first.
    let folder = scratch().join("front");
    fs::create_dir(&folder).unwrap();
    fs::copy(ours, folder.join("libOpenCL.so.1")).unwrap();
    fs::copy(simulator, folder.join("libOpenCL.so")).unwrap();
    for program in [linked, loading] {
        let output = succeeds(preloading(&[], program).env("LD_LIBRARY_PATH", &folder));
        // The dynamic linker may go on to warn that the library has no symbol versions.
        assert!(output.starts_with("103"), "{output}");
    }

    // Named by the variable, which it reads too. That leaves it CL_PLATFORM_NOT_FOUND_KHR.
    assert_eq!(succeeds(preloading(&[], loading).env("OPENCL_DYLIB_PATH", ours)), "-901");
}

fn a_program_that_exports_opencl_never_calls_itself() {
    let flag = "-Clink-arg=-Wl,--export-dynamic";
    succeeds(cargo(&format!("{EXPORT}{MAIN}")).args(["rustc", "--", "-Clink-dead-code", flag]));
    let exports = succeeds(Command::new("nm").arg("--dynamic").arg(program()));
    kit::assert_contains(&exports, &[" T clGetPlatformIDs"]);
    assert_eq!(succeeds(&mut preloading(&[], &program())), "100");
    assert_eq!(succeeds(&mut preloading(&[&simulator()], &program())), "103");
}

fn a_plugin_that_exports_other_names_sees_what_is_preloaded() {
    let mut command = cargo("fn main() {}");
    write(scratch().join("project/src/lib.rs"), EXPORT.replace("fn clGetPlatformIDs", "fn ask"));
    succeeds(command.args(["rustc", "--lib", "--crate-type=cdylib"]));
    let source = r#"#include <dlfcn.h>
        #include <stdio.h>
        int main(int count, char **words) {
            int (*ask)(int, void *, int *) = dlsym(dlopen(words[1], RTLD_NOW | RTLD_LOCAL), "ask");
            printf("%d", ask(0, 0, &count));
        }"#;
    let (source, host) = (write(scratch().join("host.c"), source), scratch().join("host"));
    succeeds(Command::new("cc").arg(source).args(["-ldl", "-o"]).arg(&host));
    let tracer = shared_library(TRACER, scratch().join("libtracer.so"));
    for (preloaded, status) in [(simulator(), "103"), (tracer, "120")] {
        let plugin = program().with_file_name("libuser.so");
        assert_eq!(succeeds(preloading(&[&preloaded], &host).arg(plugin)), status);
    }
}
