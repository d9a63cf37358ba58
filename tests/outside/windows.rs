//! Windows programs, built here and run on PoCL under wine.

use crate::cargo::{build_folder, cross, needs_rust_source, ENQUEUED};
use kit::{assert_contains, cases, drivers, fails, root, scratch, succeeds, write, Case};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

const MINGW: &str = "x86_64-w64-mingw32-gcc";

pub fn cases() -> Vec<Case> {
    let mut cases = cases![
        windows_x64_links_with_no_sdk_and_runs_a_kernel,
        windows_mingw_runs_saxpy_in_both_modes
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

fn windows_mingw_runs_saxpy_in_both_modes() {
    let (target, folder, wine) = ("x86_64-pc-windows-gnu", scratch().join("program"), Wine);
    let dll = |path: PathBuf, source: &str| {
        succeeds(
            Command::new(MINGW)
                .arg("-shared")
                .arg(write(path.with_extension("c"), source))
                .arg("-o")
                .arg(&path),
        );
        path
    };
    // Rust's standard library imports this, and wine 8 lacks it. Only hash maps' seeds come from it.
    dll(folder.join("bcryptprimitives.dll"), "int ProcessPrng(void) { return 1; }");
    // A library that answers CL_OUT_OF_RESOURCES, in the current folder.
    let decoy =
        dll(scratch().join("current/OpenCL.dll"), "int clGetPlatformIDs(void) { return -5; }");
    let program = folder.join("saxpy.exe");
    for features in ["", "dynamic"] {
        succeeds(cross("build", target, "std").args([
            "--example",
            "saxpy",
            "--features",
            features,
        ]));
        fs::copy(build_folder(target).join(target).join("debug/examples/saxpy.exe"), &program)
            .unwrap();
        assert_contains(
            &succeeds(&mut wine.run(&program)),
            &["Portable Computing Language", ENQUEUED],
        );
    }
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
