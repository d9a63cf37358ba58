//! `cargo install` gives one file that needs nothing else.

use crate::support::*;
use kit::{cases, root, scratch, succeeds, Case};
use std::{fs, process::Command};

pub fn cases() -> Vec<Case> {
    cases![installs_from_git_and_from_packages].into_iter().map(|it| it.seconds(1200)).collect()
}

/// What comes from the registry is built once for both ways, and kept between runs.
fn cargo() -> Command {
    let (mut command, builds) = (Command::new("cargo"), root().join("target/install"));
    command
        .env("CARGO_TARGET_DIR", &builds)
        .env("OPENCL_WATCH_LAYER_TARGET_DIR", builds.join("layer"));
    command.env("CARGO_INCREMENTAL", "0").env("CARGO_PROFILE_DEV_DEBUG", "false");
    command.env_remove("LD_LIBRARY_PATH").current_dir(scratch());
    command
}

fn install() -> Command {
    let mut command = cargo();
    command.args(["install", "--debug", "--root=installed"]);
    command
}

/// Moves the file, and removes the folder that it came from.
fn assert_works_without(sources: &str) {
    fs::rename(scratch().join("installed/bin/opencl-watch"), scratch().join("moved")).unwrap();
    for folder in ["installed", sources] {
        fs::remove_dir_all(scratch().join(folder)).unwrap();
    }
    let run = run(in_scratch(scratch().join("moved")).args(["./steps", "error"]));
    run.assert(0, &[ERROR], "1 error and 0 warnings");
}

fn installs_from_git_and_from_packages() {
    compile_steps();
    // A clone has no headers.
    succeeds(in_scratch("git").args(["clone", "--quiet"]).arg(root()).arg("clone"));

    let packages = ["libopencl-sys", "opencl-watch-protocol", "opencl-watch"];
    let mut package = cargo();
    package.args([
        "package",
        "--no-verify",
        "--manifest-path=clone/Cargo.toml",
        "--target-dir=packed",
    ]);
    succeeds(package.args(packages.map(|name| format!("--package={name}"))));

    let url = format!("file://{}", scratch().join("clone").display());
    succeeds(install().args(["--locked", "--git", &url, "opencl-watch"]));
    assert_works_without("clone");

    let [binding, protocol, command] = packages.map(|name| {
        let folder = format!("packed/package/{name}-{}", env!("CARGO_PKG_VERSION"));
        let archive = format!("{folder}.crate");
        succeeds(in_scratch("tar").args(["--touch", "-xf", &archive, "-C", "packed/package"]));
        (name, scratch().join(folder))
    });
    let patches = [binding, protocol]
        .map(|(name, folder)| format!("--config=patch.crates-io.{name}.path={folder:?}"));
    succeeds(install().args(patches).arg("--path").arg(command.1));
    assert_works_without("packed");
}
