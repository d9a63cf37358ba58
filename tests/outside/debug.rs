//! What feature `debug` prints in a user's program, from its start to its exit.

use crate::cargo::{at, program, project};
use kit::{assert_contains, cases, drivers, fails, root, scratch, succeeds, write, Case};
use std::process::Command;

pub const MISTAKES: &str = include_str!("programs/mistakes.rs");
const INTEGER: &str =
    "OpenCL: clSetKernelArg: argument 1 of kernel `scale` is `float by`, but the value is an i32\n";

pub fn cases() -> Vec<Case> {
    let mut cases = cases![debug_without_lines_names_the_function, debug_may_be_unloaded];
    cases.extend([("linked", "'checked'"), ("dynamic", "'checked', 'dynamic'")].map(
        |(mode, list)| {
            Case::new(format!("debug::{mode}::reports_are_printed"), move || {
                reports_are_printed(list)
            })
        },
    ));
    cases.into_iter().map(|case| case.on(&[&drivers::SYSTEM_POCL])).collect()
}

/// The place of the line with this comment, as a report ends with it.
pub fn place(comment: &str) -> String {
    let line = MISTAKES.lines().position(|line| line.ends_with(&format!("// {comment}")));
    format!(" at src/main.rs:{}\n", line.unwrap() + 1)
}

fn with_debug(features: &str, source: &str) -> Command {
    let mut cargo = project(&format!("{}, features = [{features}]", at(root())), source);
    cargo.env_remove("CARGO_PROFILE_DEV_DEBUG");
    cargo
}

fn mistake(name: &str) -> Command {
    let mut command = Command::new(program());
    command.arg(name).current_dir(scratch().join("project"));
    command
}

fn reports_are_printed(features: &str) {
    let mut cargo = with_debug(features, MISTAKES);
    let output =
        succeeds(cargo.args(["run", "-q", "--features", "libopencl-sys/debug", "integer"]));
    let integer = format!("{INTEGER} {}", place("integer"));
    assert_eq!(output, integer);
    assert_eq!(succeeds(&mut mistake("none")), "");

    let stack = succeeds(mistake("integer").env("RUST_BACKTRACE", "1"));
    assert_contains(&stack, &[&integer, &format!("::main{}", place("caller"))]);
    assert_eq!(succeeds(mistake("integer").env("RUST_BACKTRACE", "0")), integer);

    let crash = fails(&mut mistake("crash"));
    assert_contains(&crash, &["but the value is a usize, and no buffer\n", &place("crash")]);
    assert!(!crash.contains("never released"), "it did not crash: {crash}");

    let repeated = succeeds(&mut mistake("loop"));
    assert_eq!(["often", "once"].map(|it| repeated.matches(&place(it)).count()), [3, 1]);

    let trace = succeeds(mistake("none").env("OPENCL_TRACE", "1"));
    assert_contains(&trace, &["kernel_name = \"scale\") gave 0x", &place("traced")]);
    assert_eq!(succeeds(mistake("none").env("OPENCL_TRACE", "0")), "");

    let leak = "OpenCL: 1 context was never released\n  made by clCreateContext";
    for ending in ["leak", "exit"] {
        assert_eq!(succeeds(&mut mistake(ending)), format!("{leak}{}", place("context")));
    }
    let handler = succeeds(&mut mistake("handler"));
    assert!(handler.ends_with(&place("in the handler")) && !handler.contains(leak), "{handler}");
    let parts = ["Leak, Err(CL_INVALID_OPERATION (-59))\n", "no driver is called at exit"];
    assert_contains(&succeeds(&mut mistake("reporter")), &parts);

    // Nobody reads standard error.
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    assert!(mistake("integer").stderr(writer).status().unwrap().success());
}

fn debug_without_lines_names_the_function() {
    let mut cargo = with_debug("'checked', 'debug'", MISTAKES);
    let output = succeeds(cargo.args(["run", "-q", "--release", "integer"]));
    assert_eq!(output, format!("{INTEGER}  at user::make_mistake\n"));
}

fn debug_may_be_unloaded() {
    let library = r#"use libopencl_sys::*;
        #[unsafe(no_mangle)]
        unsafe extern "C" fn work() {
            _ = unsafe { checked::clCreateContextFromType(&[], CL_DEVICE_TYPE_ALL, None) };
            _ = unsafe { checked::clFinish(std::ptr::null_mut()) };
        }"#;
    let host = r#"#include <dlfcn.h>
        #include <stdio.h>
        int main(int count, char **words) {
            for (int i = 0; i < 2; i++) {
                void *library = dlopen(words[1], RTLD_NOW);
                ((void (*)(void))dlsym(library, "work"))();
                dlclose(library);
                fputs("unloaded\n", stderr);
            }
        }"#;
    let mut cargo = with_debug("'checked', 'dynamic', 'debug'", "fn main() {}");
    write(scratch().join("project/src/lib.rs"), library);
    succeeds(cargo.args(["rustc", "--lib", "--crate-type=cdylib"]));
    let (source, host) = (write(scratch().join("host.c"), host), scratch().join("host"));
    succeeds(Command::new("cc").arg(source).arg("-o").arg(&host));
    let mut host = Command::new(host);
    host.current_dir(scratch().join("project"));
    let output = succeeds(host.arg(program().with_file_name("libuser.so")));
    let end = "at src/lib.rs:5\nOpenCL: 1 context was never released
  made by clCreateContextFromType at src/lib.rs:4\nunloaded\n";
    assert_eq!(output.matches(end).count(), 2, "{output}");
}
