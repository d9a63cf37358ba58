//! Windows programs, built here and run on PoCL under wine.

use crate::cargo::{at, build_folder, cross, needs_rust_source, project, ENQUEUED};
use crate::debug::{place, MISTAKES, PLUGIN};
use kit::{assert_contains, cases, drivers, fails, root, scratch, succeeds, write, Case};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

const GNU: &str = "x86_64-pc-windows-gnu";
const MINGW: &str = "x86_64-w64-mingw32-gcc";

pub fn cases() -> Vec<Case> {
    let mut cases = cases![
        windows_x64_links_with_no_sdk_and_runs_a_kernel,
        windows_mingw_runs_saxpy_in_both_modes,
        windows_with_a_static_c_library_runs_saxpy_in_both_modes,
        windows_dll_named_opencl_never_calls_itself,
        windows_has_the_reports_of_feature_debug,
    ];
    let on_wine =
        |case: Case| case.needs_program("wine").needs_program(MINGW).on(&[&drivers::SYSTEM_POCL]);
    cases = cases.into_iter().map(on_wine).collect();
    cases.extend(cases![windows_x86_is_stdcall_and_imports_undecorated_names]);
    cases.into_iter().map(needs_rust_source).collect()
}

/// Builds `programs/windows` with rust-lld alone. Gives the program and its LLVM IR.
fn build_without_sdk(target: &str) -> (PathBuf, String) {
    let (folder, ir) = (build_folder(&format!("{target}-bare")), scratch().join("program.ll"));
    let mut command = cross("rustc", target, "core,alloc");
    command
        .current_dir(root().join("tests/outside/programs/windows"))
        .env("CARGO_TARGET_DIR", &folder);
    command.args([
        "--release",
        "-Zbuild-std-features=compiler-builtins-mem",
        "--",
        "-Clinker=rust-lld",
    ]);
    command
        .arg("-Clink-args=/nodefaultlib /entry:start /subsystem:console")
        .arg(format!("--emit=llvm-ir={}", ir.display()));
    succeeds(&mut command);
    (folder.join(target).join("release/bare.exe"), fs::read_to_string(ir).unwrap())
}

/// A wine of this test's own, which ends with it.
struct Wine;

impl Wine {
    fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command
            .env("WINEPREFIX", scratch().join("wine"))
            .env("WINEDEBUG", "-all")
            .env("WINEDLLOVERRIDES", "mscoree,mshtml=");
        command
    }

    fn run(&self, program: &Path) -> Command {
        let mut command = self.command("wine");
        command.arg(program);
        command
    }
}

impl Drop for Wine {
    fn drop(&mut self) {
        for order in ["--kill", "--wait"] {
            let _ = self.command("wineserver").arg(order).status();
        }
    }
}

fn windows_x64_links_with_no_sdk_and_runs_a_kernel() {
    let (program, _) = build_without_sdk("x86_64-pc-windows-msvc");
    // Its exit code is the sum of what the kernel wrote.
    assert_eq!(Wine.run(&program).status().unwrap().code(), Some(3 + 5 + 7 + 9));
}

fn windows_x86_is_stdcall_and_imports_undecorated_names() {
    // The conformance package shows, for this target too, that every function, typedef and callback
    // is `extern "system"`. This shows what that is here, for one of each.
    let (program, ir) = build_without_sdk("i686-pc-windows-msvc");
    for function in
        ["through_the_root", "through_a_table", "through_a_typedef", "through_the_dispatch_table"]
    {
        let body = ir
            .split(&format!("@{function}("))
            .nth(1)
            .and_then(|rest| rest.split("\n}").next())
            .expect(function);
        let calls = Vec::from_iter(
            body.lines().filter(|line| line.contains("call ") && !line.contains("@llvm.")),
        );
        assert!(
            !calls.is_empty() && calls.iter().all(|call| call.contains("x86_stdcallcc")),
            "{body}"
        );
    }
    assert_contains(&ir, &["x86_stdcallcc void @on_context_error("]);
    let imports = succeeds(Command::new("objdump").arg("-p").arg(program));
    assert_contains(
        &imports,
        &["DLL Name: OpenCL.dll", " clEnqueueNDRangeKernel\n", " clGetPlatformIDs\n"],
    );
}

fn dll(path: PathBuf, source: &str) -> PathBuf {
    let source = write(path.with_extension("c"), source);
    succeeds(Command::new(MINGW).arg("-shared").arg(source).arg("-o").arg(&path));
    path
}

/// A folder for programs that use `std`.
fn program_folder() -> PathBuf {
    let folder = scratch().join("program");
    // Rust's standard library imports this, and wine 8 lacks it. Only hash maps' seeds come from it.
    dll(folder.join("bcryptprimitives.dll"), "int ProcessPrng(void) { return 1; }");
    folder
}

/// Runs saxpy linked and then with `dynamic`, and gives the second program. Builds of one `name`
/// have the same `flags`.
fn run_saxpy(wine: &Wine, name: &str, flags: &str) -> PathBuf {
    let (program, builds) = (program_folder().join("saxpy.exe"), build_folder(name));
    for features in ["", "dynamic"] {
        let mut command = cross("build", GNU, "std");
        command.args(["--example", "saxpy", "--features", features]);
        succeeds(command.env("CARGO_TARGET_DIR", &builds).env("RUSTFLAGS", flags));
        fs::copy(builds.join(GNU).join("debug/examples/saxpy.exe"), &program).unwrap();
        let output = succeeds(&mut wine.run(&program));
        assert_contains(&output, &["Portable Computing Language", ENQUEUED]);
    }
    program
}

fn windows_with_a_static_c_library_runs_saxpy_in_both_modes() {
    run_saxpy(&Wine, &format!("{GNU}-static"), "-Ctarget-feature=+crt-static");
}

fn windows_dll_named_opencl_never_calls_itself() {
    let front = r#"
        #[unsafe(no_mangle)]
        extern "system" fn clGetPlatformIDs() -> i32 {
            println!("{:?}", libopencl_sys::dynamic::load());
            unsafe { libopencl_sys::clGetPlatformIDs(0, std::ptr::null_mut(), &mut 0) }
        }"#;
    let cargo = project(&(at(root()) + ", features = ['dynamic']"), "fn main() {}");
    let (sources, folder) = (cargo.get_current_dir().unwrap(), program_folder());
    write(sources.join("src/lib.rs"), front);
    let mut command = cross("rustc", GNU, "std");
    succeeds(
        command.current_dir(sources).args(["--lib", "--crate-type=cdylib"]).env("RUSTFLAGS", ""),
    );
    fs::copy(build_folder(GNU).join(GNU).join("debug/user.dll"), folder.join("OpenCL.dll"))
        .unwrap();
    let source = r#"#include <windows.h>
        int main(void) {
            int status = GetProcAddress(LoadLibraryA("OpenCL.dll"), "clGetPlatformIDs")();
            return status != -1001;
        }"#;
    let (source, program) = (write(folder.join("main.c"), source), folder.join("main.exe"));
    succeeds(Command::new(MINGW).arg(source).arg("-o").arg(&program));
    // Wine would prefer its own OpenCL.dll.
    let output = succeeds(Wine.run(&program).env("WINEDLLOVERRIDES", "mscoree,mshtml=;opencl=n"));
    assert_contains(&output, &["OpenCL.dll: ", "would call itself"]);
}

fn windows_mingw_runs_saxpy_in_both_modes() {
    let wine = Wine;
    let program = run_saxpy(&wine, GNU, "");
    // A library that answers CL_OUT_OF_RESOURCES, in the current folder.
    let decoy =
        dll(scratch().join("current/OpenCL.dll"), "int clGetPlatformIDs(void) { return -5; }");
    let beside_the_decoy = |path: &str| {
        let mut command = wine.run(&program);
        command.current_dir(decoy.parent().unwrap()).env("OPENCL_DYLIB_PATH", path);
        command
    };
    fs::copy(&decoy, decoy.with_file_name("Other.dll")).unwrap();
    assert_contains(&succeeds(&mut beside_the_decoy("")), &[ENQUEUED]);
    assert_contains(&fails(&mut beside_the_decoy("Other.dll")), &["no OpenCL device"]);
    assert_contains(&fails(&mut beside_the_decoy(r".\Other.dll")), &["CL_OUT_OF_RESOURCES"]);
}

fn windows_has_the_reports_of_feature_debug() {
    let cargo = project(&(at(root()) + ", features = ['checked', 'debug']"), MISTAKES);
    let (sources, program) = (cargo.get_current_dir().unwrap(), program_folder().join("user.exe"));
    let mut command = cross("rustc", GNU, "std");
    command.current_dir(sources).env("RUSTFLAGS", "");
    succeeds(command.args(["--", "-Cdebuginfo=1", "-Cstrip=none"]));
    fs::copy(build_folder(GNU).join(GNU).join("debug/user.exe"), &program).unwrap();
    let wine = Wine;
    let run = |mistake| succeeds(wine.run(&program).arg(mistake).env("OPENCL_STRICT", "1"));
    let line = |comment| place(comment).replace(" at ", "");
    let index = ["OpenCL: clSetKernelArg failed with CL_INVALID_ARG_INDEX", "kernel `scale` has 2"];
    assert_contains(&run("loop"), &[&index[..], &[&line("once")]].concat());
    let leak = "OpenCL: 1 context was never released";
    assert_contains(&run("leak"), &[leak, &line("context")]);
    assert!(!run("none").contains("OpenCL: "));
    let handler = run("handler");
    assert!(handler.trim_end().ends_with(line("in the handler").trim_end()), "{handler}");

    // Wine ends a library as Windows also ends a program: under the loader's lock, after the
    // thread-local values are dropped, and even in `ExitProcess`, which skips the exit handlers.
    let keep = r#"
        struct Guard(cl_context);
        impl Drop for Guard {
            fn drop(&mut self) {
                _ = unsafe { checked::clReleaseContext(self.0) };
            }
        }
        #[unsafe(no_mangle)]
        extern "C" fn keep() {
            thread_local!(static GUARD: Guard =
                Guard(unsafe { checked::clCreateContextFromType(&[], CL_DEVICE_TYPE_ALL, None) }.unwrap()));
            GUARD.with(|_| {});
        }"#;
    write(sources.join("src/lib.rs"), [PLUGIN, keep].concat());
    let mut command = cross("rustc", GNU, "std");
    command.current_dir(sources).env("RUSTFLAGS", "").args(["--lib", "--crate-type=cdylib"]);
    succeeds(command.args(["--", "-Cdebuginfo=1", "-Cstrip=none"]));
    let library = build_folder(GNU).join(GNU).join("debug/user.dll");
    fs::copy(library, program.with_file_name("plugin.dll")).unwrap();
    let host = r#"#include <windows.h>
        int main(void) {
            HMODULE library = LoadLibraryA("plugin.dll");
            GetProcAddress(library, "work")();
            FreeLibrary(library);
            library = LoadLibraryA("plugin.dll");
            GetProcAddress(library, "work")();
            GetProcAddress(library, "keep")();
            ExitProcess(0);
        }"#;
    let source = write(program.with_file_name("host.c"), host);
    succeeds(Command::new(MINGW).arg(source).arg("-o").arg(&program));
    let output = run("");
    assert_eq!([leak, "src/lib.rs:4\n"].map(|it| output.matches(it).count()), [2; 2], "{output}");
}
