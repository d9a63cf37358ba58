//! Builds the programs in `benches/programs`.

use kit::{root, succeeds};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

/// Names a folder of programs built elsewhere, for a machine that has a GPU and no Rust.
const PREBUILT: &str = "OPENCL_BENCH_PROGRAMS";

pub fn folder() -> PathBuf {
    let folder = env::var_os(PREBUILT).map_or_else(|| root().join("target/bench"), PathBuf::from);
    fs::create_dir_all(&folder).unwrap();
    folder
}

/// Cargo for the programs with the binding `feature`.
pub fn cargo(subcommand: &str, feature: &str, target: &Path) -> Command {
    let mut command = Command::new("cargo");
    command.current_dir(root().join("benches/programs")).args([
        subcommand,
        "--locked",
        "--features",
        feature,
    ]);
    // Cargo never builds a crate from a registry incrementally, but would this one, being a path.
    command.env("CARGO_TARGET_DIR", target).env("CARGO_INCREMENTAL", "0");
    command
}

pub fn rust(name: &str, feature: &str, profile: &str) -> PathBuf {
    let (program, target) =
        (folder().join(format!("{name}-{feature}-{profile}")), folder().join("cargo"));
    if env::var_os(PREBUILT).is_none() {
        succeeds(cargo("build", feature, &target).args(["--bin", name, "--profile", profile]));
        fs::copy(target.join(profile).join(name), &program).unwrap();
    }
    program
}

pub fn c(name: &str) -> PathBuf {
    let program = folder().join(format!("{name}-c"));
    if env::var_os(PREBUILT).is_none() {
        let mut command = Command::new("cc");
        command.current_dir(root()).args(["-O2", "-Wall", "-Werror", "-Ikhronos-headers"]);
        succeeds(
            command
                .arg(format!("benches/programs/c/{name}.c"))
                .args(["-l:libOpenCL.so.1", "-o"])
                .arg(&program),
        );
    }
    program
}

/// A command that sees only this driver.
pub fn on(driver: &kit::drivers::Driver, program: impl AsRef<std::ffi::OsStr>) -> Command {
    let library =
        driver.path().unwrap_or_else(|| panic!("{} is missing: run scripts/bench", driver.name));
    let mut command = Command::new(program);
    kit::drivers::select(&mut command, &folder(), &[library]);
    command
}
