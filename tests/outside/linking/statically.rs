//! Programs with their own copy of the C library, which no driver can serve.

use crate::cargo::{at, build_folder, cross, needs_rust_source, project};
use kit::{assert_contains, cases, fails, root, scratch, succeeds, write, Case};
use std::process::Command;

const GLIBC: &str = "x86_64-unknown-linux-gnu";
const MUSL: &str = "x86_64-unknown-linux-musl";
const ADVICE: &str = "-C target-feature=-crt-static";

const CALLS: &str = r#"fn main() {
    println!("status {}", unsafe { libopencl_sys::clGetPlatformIDs(0, std::ptr::null_mut(), &mut 0) });
}"#;
const LOADS: &str = r#"fn main() {
    println!("{:?}", libopencl_sys::dynamic::load());
    println!("status {}", unsafe { libopencl_sys::clGetPlatformIDs(0, std::ptr::null_mut(), &mut 0) });
}"#;
const NEVER_CALLS: &str = r#"fn main() { println!("{:?}", libopencl_sys::error_name(-5)) }"#;

pub fn cases() -> Vec<Case> {
    let mut cases = cases![a_static_glibc_program_is_told_why_it_has_no_opencl];
    let musl = cases![
        a_static_musl_program_is_told_why_it_has_no_opencl,
        a_musl_program_that_is_not_static_links_and_loads
    ];
    cases.extend(musl.into_iter().map(|case| needs_rust_source(case.needs_program("musl-gcc"))));
    cases
}

fn source(features: &str) -> String {
    format!("{}, features = [{features}]", at(root()))
}

/// `cargo` takes a subcommand, the crate's features and the program.
fn is_told_why(cargo: impl Fn(&str, &str, &str) -> Command) {
    let output = succeeds(&mut cargo("run", "'dynamic'", LOADS));
    assert_contains(&output, &["Err(cannot load", "linked statically", ADVICE, "status -1001"]);
    assert!(!output.contains("Install a driver"), "{output}");

    assert_contains(&fails(&mut cargo("build", "", CALLS)), &["static program", ADVICE]);
    succeeds(&mut cargo("check", "", CALLS));
    assert_contains(&succeeds(&mut cargo("run", "", NEVER_CALLS)), &["CL_OUT_OF_RESOURCES"]);
}

fn a_static_glibc_program_is_told_why_it_has_no_opencl() {
    is_told_why(|subcommand, features, main| {
        let mut command = project(&source(features), main);
        command
            .args([subcommand, "--target", GLIBC])
            .env("RUSTFLAGS", "-Ctarget-feature=+crt-static");
        command
    });
}

/// Cargo for a project on Debian's musl. `flags` go to rustc.
fn musl(subcommand: &str, features: &str, main: &str, flags: &str, name: &str) -> Command {
    let folder = project(&source(features), main).get_current_dir().unwrap().to_owned();
    // Rust's own libunwind comes only with an installed target. These programs never unwind.
    let stand_ins = build_folder("musl-unwinder");
    let names =
        "Backtrace DeleteException FindEnclosingFunction GetCFA GetDataRelBase GetIP GetIPInfo \
        GetLanguageSpecificData GetRegionStart GetTextRelBase RaiseException Resume SetGR SetIP";
    let stub = |name| format!("void _Unwind_{name}(void) {{ __builtin_trap(); }}\n");
    let unwinder = write(scratch().join("unwind.c"), String::from_iter(names.split(' ').map(stub)));
    let (stand_ins, object) = (stand_ins.join(name), unwinder.with_extension("o"));
    succeeds(Command::new("musl-gcc").args(["-c", "-fPIC"]).arg(unwinder).arg("-o").arg(&object));
    std::fs::create_dir_all(&stand_ins).unwrap();
    for archive in ["libunwind.a", "libgcc_s.a"].map(|file| stand_ins.join(file)) {
        if !archive.exists() {
            succeeds(Command::new("ar").arg("rcs").arg(archive).arg(&object));
        }
    }
    let mut command = cross(subcommand, MUSL, "std,panic_abort");
    command.current_dir(folder).env("CARGO_TARGET_DIR", build_folder(&format!("{MUSL}-{name}")));
    let own =
        "-Clinker=musl-gcc -Clink-self-contained=no -Cpanic=abort -L/usr/lib/x86_64-linux-musl";
    command.env("RUSTFLAGS", format!("{own} -L{} {flags}", stand_ins.display()));
    command
}

fn a_static_musl_program_is_told_why_it_has_no_opencl() {
    // Static is the target's default. musl-gcc cannot make such a program position-independent.
    is_told_why(|subcommand, features, main| {
        musl(subcommand, features, main, "-Crelocation-model=static", "static")
    });
}

fn a_musl_program_that_is_not_static_links_and_loads() {
    // Debian's drivers are all for glibc.
    let folder = scratch().join("musl");
    let library = write(folder.join("library.c"), "int clGetPlatformIDs(void) { return 7; }");
    let mut gcc = Command::new("musl-gcc");
    succeeds(
        gcc.args(["-shared", "-fPIC"]).arg(library).arg("-o").arg(folder.join("libOpenCL.so.1")),
    );
    for (features, main) in [("", CALLS), ("'dynamic'", LOADS)] {
        let mut command = musl("run", features, main, ADVICE, "shared");
        command.env("OPENCL_LIB_DIR", &folder).env("LD_LIBRARY_PATH", &folder);
        assert_contains(&succeeds(&mut command), &["status 7"]);
    }
}
