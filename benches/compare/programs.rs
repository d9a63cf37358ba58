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
        let built = target.join(if profile == "dev" { "debug" } else { profile });
        fs::copy(built.join(name), &program).unwrap();
    }
    program
}

/// Builds a file in C, with the pinned headers, or in C++, with the system's.
pub fn c(file: &str) -> PathBuf {
    let program = folder().join(file.replace('.', "-"));
    if env::var_os(PREBUILT).is_none() {
        let (compiler, headers) = match file.ends_with(".cpp") {
            true => ("c++", None),
            false => ("cc", Some("-Ikhronos-headers")),
        };
        let mut command = Command::new(compiler);
        command.current_dir(root()).args(["-O2", "-Wall", "-Werror"]).args(headers);
        command.arg(format!("benches/programs/c/{file}")).args(["-l:libOpenCL.so.1", "-o"]);
        succeeds(command.arg(&program));
    }
    program
}

/// Builds the debug layer.
pub fn layer() -> PathBuf {
    released("layer", "libopencl_debug_layer.so")
}

/// Builds `opencl-watch`.
pub fn command() -> PathBuf {
    released("opencl-watch", "opencl-watch")
}

/// Builds a package of the workspace, where `scripts/watch` does.
fn released(package: &str, file: &str) -> PathBuf {
    let (copy, target) = (folder().join(file), root().join("target/watch"));
    if env::var_os(PREBUILT).is_none() {
        let mut cargo = Command::new("cargo");
        cargo.current_dir(root()).args(["build", "--locked", "--release", "-p", package]);
        succeeds(cargo.arg("--target-dir").arg(&target));
        fs::copy(target.join("release").join(file), &copy).unwrap();
    }
    copy
}

/// A command that sees only this driver.
pub fn on(driver: &kit::drivers::Driver, program: impl AsRef<std::ffi::OsStr>) -> Command {
    let library =
        driver.path().unwrap_or_else(|| panic!("{} is missing: run scripts/bench", driver.name));
    let mut command = Command::new(program);
    kit::drivers::select(&mut command, &folder(), &[library]);
    command
}
