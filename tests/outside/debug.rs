//! What feature `debug` prints in a user's program, from its start to its exit.

use crate::cargo::{at, program, project};
use kit::{assert_contains, cases, drivers, fails, root, scratch, succeeds, write, Case};
use std::process::Command;

pub const MISTAKES: &str = include_str!("programs/mistakes.rs");
const INTEGER: &str =
    "OpenCL: clSetKernelArg: argument 1 of kernel `scale` is `float by`, but the value is an i32\n";

pub fn cases() -> Vec<Case> {
    let mut cases = cases![
        debug_without_lines_names_the_function,
        debug_may_be_unloaded_and_leaves_no_memory_behind,
        debug_under_the_command_gets_each_report_once,
        debug_lets_a_librarys_constructor_set_arguments
    ];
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

/// The line that names the caller with this comment.
fn caller(comment: &str) -> String {
    place(comment).replace(" at", "    called from")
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
    let innermost = format!("{INTEGER} {}", place("integer"));
    let integer = innermost.clone() + &caller("caller");
    assert_eq!(output, integer);
    assert_eq!(succeeds(&mut mistake("none")), "");

    let stack = succeeds(mistake("integer").env("RUST_BACKTRACE", "1"));
    // Rust's frames above `main` are left out.
    let [inner, outer] = ["integer", "caller"].map(place);
    assert_eq!(stack, format!("{innermost}    user::make_mistake{inner}    user::main{outer}"));
    let deep = succeeds(mistake("deep").env("RUST_BACKTRACE", "1"));
    assert!((100..140).contains(&deep.lines().count()), "{deep}");
    let small = succeeds(mistake("small stack").env("RUST_BACKTRACE", "1"));
    assert_contains(&small, &[&place("leaf")]);
    assert_eq!(succeeds(mistake("integer").env("RUST_BACKTRACE", "0")), integer);

    let crash = fails(&mut mistake("crash"));
    assert_contains(&crash, &["but the value is a usize, and no buffer\n", &place("crash")]);
    assert!(!crash.contains("never released"), "it did not crash: {crash}");

    let traced = fails(mistake("crash").env("OPENCL_TRACE", "1"));
    let last = format!("OpenCL: calling clSetKernelArg for kernel `scale`{}", place("crash"));
    assert!(traced.ends_with(&last), "{traced}");

    let early = fails(mistake("early").env("OPENCL_STRICT", "1"));
    let (leaks, end) = early.rsplit_once("OpenCL: ").unwrap();
    assert_eq!(leaks.matches(" was never released\n").count(), 3, "{early}");
    let failure = "this earlier failure:\n  clCreateKernel failed with CL_INVALID_KERNEL_NAME";
    assert_contains(end, &[failure, &place("early")]);
    assert_contains(&fails(&mut mistake("early")), &["3 objects were never released", failure]);

    let repeated = succeeds(&mut mistake("loop"));
    assert_eq!(["often", "once"].map(|it| repeated.matches(&place(it)).count()), [3, 1]);

    let trace = succeeds(mistake("none").env("OPENCL_TRACE", "1"));
    assert_contains(&trace, &["kernel_name = \"scale\") gave 0x", &place("traced")]);
    assert_eq!(succeeds(mistake("none").env("OPENCL_TRACE", "0")), "");

    let leak = "OpenCL: 1 context was never released\n  made by clCreateContext";
    for ending in ["leak", "exit"] {
        let listed = succeeds(mistake(ending).env("OPENCL_STRICT", "1"));
        assert_eq!(listed, format!("{leak}{}", place("context")));
    }
    assert_eq!(succeeds(&mut mistake("local")), "");
    let handler = succeeds(&mut mistake("handler"));
    assert!(
        handler.ends_with(&place("in the handler")) && !handler.contains("never released"),
        "{handler}"
    );
    let parts = ["Leak, Err(CL_INVALID_OPERATION (-59))\n", "no driver is called at exit"];
    assert_contains(&succeeds(&mut mistake("reporter")), &parts);

    // Nobody reads standard error.
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    assert!(mistake("integer").stderr(writer).status().unwrap().success());
}

fn debug_under_the_command_gets_each_report_once() {
    succeeds(with_debug("'checked', 'debug'", MISTAKES).args(["build", "-q"]));
    // Where the command's own tests build it.
    let build = ["build", "--quiet", "--locked", "--package=opencl-watch", "--target-dir=target"];
    succeeds(Command::new("cargo").current_dir(root()).args(build));
    let watched = |name| {
        let mut command = Command::new(root().join("target/debug/opencl-watch"));
        command.env_remove("LD_LIBRARY_PATH").arg("--strict").arg(program()).arg(name);
        succeeds(command.current_dir(scratch().join("project")))
    };
    // Only the program's own copy of the mode knows the type, and both see the leak.
    let expected = [
        ("integer", INTEGER, "1 error and 0 warnings"),
        ("leak", "1 context was never", "0 errors and 1 warning"),
    ];
    for (name, report, counts) in expected {
        let output = watched(name);
        assert_eq!(output.matches("OpenCL: ").count(), 2, "{output}");
        assert_contains(&output, &[report, counts]);
    }
    assert_eq!(watched("loop").matches(&place("once")).count(), 1);
    // Its own questions are not counted.
    assert_contains(&watched("none"), &["0 errors and 0 warnings in 11 calls"]);
}

fn debug_without_lines_names_the_function() {
    let mut cargo = with_debug("'checked', 'debug'", MISTAKES);
    let output = succeeds(cargo.args(["run", "-q", "--release", "integer"]));
    assert_eq!(output, format!("{INTEGER}  at user::make_mistake\n    called from user::main\n"));

    let built = program().parent().unwrap().with_file_name("release/user");
    let stripped = scratch().join("stripped");
    succeeds(Command::new("strip").arg(built).arg("-o").arg(&stripped));
    let paths = succeeds(Command::new(stripped).arg("paths"));
    assert!((4..=30).contains(&paths.matches("\n  at stripped+0x").count()), "{paths}");
}

/// A library that leaks on its line 4, and makes a call fail on its line 5.
pub const PLUGIN: &str = r#"use libopencl_sys::*;
    #[unsafe(no_mangle)]
    unsafe extern "C" fn work() {
        _ = unsafe { checked::clCreateContextFromType(&[], CL_DEVICE_TYPE_ALL, None) };
        _ = unsafe { checked::clFinish(std::ptr::null_mut()) };
    }"#;

fn debug_may_be_unloaded_and_leaves_no_memory_behind() {
    let host = r#"#include <dlfcn.h>
        #include <stdio.h>
        int main(int count, char **words) {
            for (int i = 0; i < 12; i++) {
                void *library = dlopen(words[1], RTLD_NOW);
                ((void (*)(void))dlsym(library, "work"))();
                dlclose(library);
                FILE *sizes = fopen("/proc/self/statm", "r");
                long pages;
                fscanf(sizes, "%*d %ld", &pages);
                fclose(sizes);
                fprintf(stderr, "unloaded, with pages: %ld\n", pages);
            }
        }"#;
    let mut cargo = with_debug("'checked', 'dynamic', 'debug'", "fn main() {}");
    write(scratch().join("project/src/lib.rs"), PLUGIN);
    succeeds(cargo.args(["rustc", "--lib", "--crate-type=cdylib"]));
    let (source, host) = (write(scratch().join("host.c"), host), scratch().join("host"));
    succeeds(Command::new("cc").arg(source).arg("-o").arg(&host));
    let mut host = Command::new(host);
    host.current_dir(scratch().join("project")).env("OPENCL_STRICT", "1");
    let output = succeeds(host.arg(program().with_file_name("libuser.so")));
    let end = "at src/lib.rs:5\n    called from main\nOpenCL: 1 context was never released
  made by clCreateContextFromType at src/lib.rs:4\n    called from main\nunloaded";
    assert_eq!(output.matches(end).count(), 12, "{output}");
    let pages = output.lines().filter_map(|line| line.split_once("pages: ")?.1.parse().ok());
    let pages: Vec<u32> = pages.collect();
    // The symbols that one round reads take thousands.
    assert!(pages[11] < pages[3] + 1000, "{pages:?}");
}

/// The system's loader holds its lock there, so no other thread can build the private copy until later.
fn debug_lets_a_librarys_constructor_set_arguments() {
    let plugin = r#"use libopencl_sys::{checked as cl, *};
        #[used]
        #[unsafe(link_section = ".init_array")]
        static START: unsafe extern "C" fn() = start;
        unsafe extern "C" fn start() { unsafe {
            let context = cl::clCreateContextFromType(&[], CL_DEVICE_TYPE_ALL, None).unwrap();
            let source = "typedef float real; kernel void k(real x) {}";
            let program = cl::clCreateProgramWithSource(context, &[source]).unwrap();
            cl::clBuildProgram(program, &[], c"").unwrap();
            let kernel = cl::clCreateKernel(program, c"k").unwrap();
            let threads = || std::fs::read_dir("/proc/self/task").unwrap().count();
            let before = threads();
            println!("set: {:?}", cl::clSetKernelArg(kernel, 0, &1.0_f32));
            println!("waited for {} threads", threads() - before);
            KERNEL = kernel;
        } }
        static mut KERNEL: cl_kernel = std::ptr::null_mut();
        #[unsafe(no_mangle)]
        unsafe extern "C" fn later() {
            _ = unsafe { cl::clSetKernelArg(KERNEL, 0, &2) };
        }"#;
    let mut cargo = with_debug("'checked', 'dynamic', 'debug'", "fn main() {}");
    write(scratch().join("project/src/lib.rs"), plugin);
    succeeds(cargo.args(["rustc", "--lib", "--crate-type=cdylib"]));
    let host = "#include <dlfcn.h>\nint main(int _, char **words) {
        ((void (*)(void))dlsym(dlopen(words[1], RTLD_NOW), \"later\"))(); }";
    let (source, host) = (write(scratch().join("host.c"), host), scratch().join("host"));
    succeeds(Command::new("cc").arg(source).arg("-o").arg(&host));
    let mut command = Command::new("timeout");
    command.arg("60").arg(host).arg(program().with_file_name("libuser.so"));
    assert_contains(
        &succeeds(&mut command),
        &["set: Ok(())\nwaited for 0 threads\n", "`real` is `float`"],
    );
}
