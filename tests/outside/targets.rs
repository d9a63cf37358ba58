//! Other targets, from the one generated output. docs/platforms.md has the same lists.

use crate::cargo::{at, build_folder, cross, link_instructions, needs_rust_source, project};
use kit::{assert_contains, cases, root, succeeds, write, Case};
use std::process::Command;

const VERSIONED: &[&str] = &["dylib:+verbatim=libOpenCL.so.1"];

/// Each target, clang's name for it, and what it links.
const CHECKED: [(&str, &str, &[&str]); 7] = [
    ("i686-unknown-linux-gnu", "i686-linux-gnu", VERSIONED),
    ("aarch64-unknown-linux-gnu", "aarch64-linux-gnu", VERSIONED),
    ("armv7-unknown-linux-gnueabihf", "armv7-linux-gnueabihf", VERSIONED),
    ("aarch64-linux-android", "aarch64-linux-android", &["dylib=OpenCL"]),
    ("i686-pc-windows-msvc", "i686-pc-windows-msvc", &[]),
    ("x86_64-pc-windows-msvc", "x86_64-pc-windows-msvc", &[]),
    ("aarch64-apple-darwin", "arm64-apple-macos11", &["framework=OpenCL"]),
];

/// Each target, its C compiler, and what runs its programs.
const RUN: [(&str, &str, &str); 2] = [
    (
        "i686-unknown-linux-gnu",
        "i686-linux-gnu-gcc",
        "/usr/i686-linux-gnu/lib/ld-linux.so.2 --library-path /usr/i686-linux-gnu/lib",
    ),
    (
        "aarch64-unknown-linux-gnu",
        "aarch64-linux-gnu-gcc",
        "qemu-aarch64 -L /usr/aarch64-linux-gnu",
    ),
];

pub fn cases() -> Vec<Case> {
    let run = RUN.map(|(target, gcc, runner)| {
        let case =
            Case::new(format!("targets::{target}::passes_the_conformance_tests"), move || {
                conforms(target, gcc, runner)
            });
        case.needs_program(gcc).needs_program(runner.split(' ').next().unwrap())
    });
    let checked = CHECKED.map(|(target, triple, libraries)| {
        let name = format!("targets::{target}::has_the_layouts_that_clang_gives");
        Case::new(name, move || type_checks(target, triple, libraries)).needs_program("clang")
    });
    let wasm = cases![webassembly_finds_no_platform].into_iter();
    let wasm = wasm.map(|case| case.needs_program("wasm-interp"));
    let command = cases![command_and_layer_compile_for_windows];
    run.into_iter().chain(checked).chain(wasm).chain(command).map(needs_rust_source).collect()
}

fn command_and_layer_compile_for_windows() {
    let mut command = cross("check", "x86_64-pc-windows-msvc", "std,panic_abort");
    command.env("OPENCL_WATCH_PREBUILT_LAYER", "/dev/null");
    succeeds(command.args(["--locked", "-p", "opencl-watch", "-p", "layer"]));
}

fn type_checks(target: &str, triple: &str, libraries: &[&str]) {
    // A target that is also run has its standard library built, which a check would do over again.
    let linker = RUN.iter().find(|run| run.0 == target).map(|run| run.1);
    let (subcommand, library) = match linker {
        Some(_) => ("build", "std"),
        None => ("check", "std,panic_abort"),
    };
    let everything = "check-only,checked,dynamic,libopencl-sys/debug";
    for (features, libraries) in [("check-only", libraries), (everything, &[])] {
        let mut command = cross(subcommand, target, library);
        // Cargo builds everything again when the linker changes.
        command.envs(linker.map(|linker| (variable(target, "LINKER"), linker)));
        command.args([
            "-p",
            "conformance",
            "--features",
            features,
            "--message-format=json-render-diagnostics",
        ]);
        // cc's own flags would look for each system's SDK.
        command
            .env("CRATE_CC_NO_DEFAULTS", "1")
            .env("TARGET_CC", "clang")
            .env("TARGET_CFLAGS", format!("--target={triple}"));
        let output = succeeds(&mut command);
        let instructions = link_instructions(&output);
        assert_eq!(instructions.libraries, libraries);
        assert!(instructions.paths.is_empty(), "{instructions:?}");
        assert!(!output.contains("\nwarning"), "{output}");
    }
}

fn variable(target: &str, setting: &str) -> String {
    format!("CARGO_TARGET_{}_{setting}", target.to_uppercase().replace('-', "_"))
}

fn conforms(target: &str, gcc: &str, runner: &str) {
    for features in ["checked", "checked,dynamic"] {
        let mut command = cross("test", target, "std");
        // Not the test of the API's record, which runs Cargo and so belongs on the host.
        command.args(["-p", "conformance", "--test", "against_c", "--features", features]);
        command.env("TARGET_CC", gcc).env(variable(target, "LINKER"), gcc);
        command.env(variable(target, "RUNNER"), runner);
        assert_contains(
            &succeeds(&mut command),
            &[
                "every_core_function_passes_its_arguments_and_result_intact ... ok",
                "every_checked_function_passes_full_lists_and_returns_its_result ... ok",
                " 0 failed",
            ],
        );
    }
}

fn webassembly_finds_no_platform() {
    const TARGET: &str = "wasm32-unknown-unknown";
    let library = r#"use libopencl_sys::*;
        #[unsafe(no_mangle)]
        extern "C" fn platforms() -> usize {
            unsafe { checked::clGetPlatformIDs() }.unwrap().len()
        }
        #[unsafe(no_mangle)]
        extern "C" fn is_told_why() -> bool {
            dynamic::load().unwrap_err().to_string().contains("cannot open libraries")
        }"#;
    for more in ["", ", 'debug'"] {
        let source = format!("{}, features = ['checked', 'dynamic'{more}]", at(root()));
        let cargo = project(&source, "fn main() {}");
        let folder = cargo.get_current_dir().unwrap();
        write(folder.join("src/lib.rs"), library);
        let mut command = cross("rustc", TARGET, "std,panic_abort");
        let output = succeeds(command.current_dir(folder).args(["--lib", "--crate-type=cdylib"]));
        assert!(!output.contains("warning"), "{output}");
        let module = build_folder(TARGET).join(TARGET).join("debug/user.wasm");
        assert_contains(
            &succeeds(Command::new("wasm-interp").arg(module).arg("--run-all-exports")),
            &["platforms() => i32:0\n", "is_told_why() => i32:1\n"],
        );
    }
}
