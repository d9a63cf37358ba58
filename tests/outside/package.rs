//! The crate as users get it.

use crate::cargo::{
    at, build_folder, cargo, cross, needs_libclang, needs_rust_source, project, ENQUEUED, MATMUL,
    REPLAYED, SAXPY,
};
use kit::{assert_contains, cache, cases, drivers, root, scratch, succeeds, Case};
use std::fs;
use std::path::PathBuf;
use std::process::Command;

const NAME: &str = concat!("libopencl-sys-", env!("CARGO_PKG_VERSION"));

pub fn cases() -> Vec<Case> {
    let mut cases = cases![
        package_is_small_and_complete,
        package_runs_the_checked_form_in_both_modes,
        package_runs_both_forms_from_a_git_url,
    ];
    cases.extend(cases![package_runs_saxpy_also_with_bindgen].into_iter().map(needs_libclang));
    let oldest = cases![package_builds_with_the_oldest_dependencies].into_iter();
    cases.extend(oldest.map(needs_libclang).map(needs_rust_source));
    let old = Case::new("package_builds_with_rust_1_82", package_builds_with_rust_1_82);
    cases.push(needs_libclang(old).needs(
        "Rust 1.82, which scripts/test --all installs with micromamba",
        cache().join("rust-1.82/bin/cargo").exists(),
    ));
    cases.into_iter().map(|case| case.on(&[&drivers::SYSTEM_POCL])).collect()
}

/// Gives the package's size and the folder that it is unpacked in.
fn unpack() -> (u64, PathBuf) {
    succeeds(
        cargo("")
            .args(["package", "--allow-dirty", "--no-verify"])
            .env("CARGO_TARGET_DIR", scratch()),
    );
    let file = scratch().join(format!("package/{NAME}.crate"));
    // The package's files all have one old date, so Cargo would take an earlier run's build for fresh.
    succeeds(Command::new("tar").args(["--touch", "-xf"]).arg(&file).current_dir(scratch()));
    (fs::metadata(file).unwrap().len(), scratch().join(NAME))
}

fn package_is_small_and_complete() {
    let (size, folder) = unpack();
    assert!(size < 1_000_000, "{size} bytes");
    let sums = succeeds(
        Command::new("sha256sum")
            .args(["-c", "SHA256SUMS"])
            .current_dir(folder.join("khronos-headers")),
    );
    assert_eq!(sums.matches(": OK").count(), 18);
    let read = |file: &str| fs::read_to_string(folder.join(file)).unwrap();
    for licence in ["LICENSE", "khronos-headers/LICENSE"] {
        assert_contains(&read(licence), &["Apache License", "Version 2.0"]);
    }
    let keys = [
        "description",
        "documentation",
        "readme",
        "keywords",
        "categories",
        "license",
        "rust-version",
    ];
    keys.iter().for_each(|key| assert_contains(&read("Cargo.toml"), &[&format!("\n{key} = ")]));
    assert!(!read("Cargo.toml").contains("\nlinks"));
}

fn package_runs_saxpy_also_with_bindgen() {
    let (_, folder) = unpack();
    assert_contains(&succeeds(project(&at(&folder), SAXPY).arg("run")), &[ENQUEUED, REPLAYED]);
    // So that only the generator's fresh output can be what is compiled.
    fs::remove_dir_all(folder.join("src/generated")).unwrap();
    let mut command = project(&(at(&folder) + ", features = ['bindgen']"), SAXPY);
    // bindgen is built there already. The program still goes to this test's folder.
    command.env("CARGO_BUILD_BUILD_DIR", build_folder("generator"));
    assert_contains(&succeeds(command.arg("run")), &[ENQUEUED, REPLAYED]);
}

/// Runs the README's program and matmul, linked and with `dynamic`.
fn run_the_checked_form(source: &str) {
    let readme = include_str!("../../README.md").split("```rust\n").nth(1).unwrap();
    let readme = readme.split("```").next().unwrap();
    for features in ["'checked'", "'checked', 'dynamic'"] {
        for (program, line) in [(readme, "found "), (MATMUL, "product is right")] {
            let mut command = project(&format!("{source}, features = [{features}]"), program);
            assert_contains(&succeeds(command.arg("run").env("RUSTFLAGS", "-Dwarnings")), &[line]);
        }
    }
}

fn package_runs_the_checked_form_in_both_modes() {
    run_the_checked_form(&at(&unpack().1));
}

fn package_runs_both_forms_from_a_git_url() {
    let source = format!("git = 'file://{}'", root().display());
    let output = succeeds(project(&source, SAXPY).arg("run").env("RUSTFLAGS", "-Dwarnings"));
    assert_contains(&output, &[ENQUEUED, REPLAYED]);
    run_the_checked_form(&source);
}

fn package_builds_with_rust_1_82() {
    let (tools, (_, folder)) = (cache().join("rust-1.82/bin"), unpack());
    assert_contains(
        &succeeds(Command::new(tools.join("rustc")).arg("--version")),
        &["rustc 1.82."],
    );
    for features in ["--no-default-features", "--features=pkg-config", "--all-features"] {
        let mut command = Command::new(tools.join("cargo"));
        command
            .current_dir(&folder)
            .env("RUSTC", tools.join("rustc"))
            .env("CARGO_TARGET_DIR", scratch().join("target"));
        let output = succeeds(command.args(["run", "--locked", "--example", "saxpy", features]));
        assert_contains(&output, &[ENQUEUED, REPLAYED]);
    }
}

fn package_builds_with_the_oldest_dependencies() {
    let (_, folder) = unpack();
    let mut resolve = cargo("oldest");
    resolve.args(["generate-lockfile", "-Zdirect-minimal-versions"]).env("RUSTC_BOOTSTRAP", "1");
    assert_contains(&succeeds(resolve.current_dir(&folder)), &["libc v0.2.172"]);
    succeeds(cargo("oldest").current_dir(&folder).args(["check", "--locked", "--all-features"]));
    let mut for_windows = cross("check", "x86_64-pc-windows-msvc", "std,panic_abort");
    succeeds(for_windows.current_dir(&folder).args(["--locked", "--features", "dynamic"]));
}
