//! Runs Cargo as a user would.

use kit::{cache, root, scratch, succeeds, write, Case};
use serde_json::Value;
use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

/// Cargo in the repository. Builds of one `name` share a folder, which lasts between runs.
pub fn cargo(name: &str) -> Command {
    let mut command = Command::new("cargo");
    command.current_dir(root()).env("CARGO_TARGET_DIR", build_folder(name));
    command.env("CARGO_INCREMENTAL", "0").env("CARGO_PROFILE_DEV_DEBUG", "false");
    // Those of the run that started this test.
    for variable in ["LD_LIBRARY_PATH", "OPENCL_LIB_DIR", "OPENCL_HEADERS_DIR", "OPENCL_DYLIB_PATH"]
    {
        command.env_remove(variable);
    }
    command
}

pub fn build_folder(name: &str) -> PathBuf {
    root().join("target/outside").join(name)
}

/// A build folder that is this test's alone until its process ends. It then goes to the next test,
/// with the dependencies built. Tests that shared one at the same time would wait for Cargo's lock,
/// and overwrite each other's program.
fn borrowed_folder() -> &'static Path {
    static BORROWED: LazyLock<(PathBuf, File)> = LazyLock::new(|| {
        let try_to_borrow = |number| {
            let folder = build_folder(&format!("projects-{number}"));
            fs::create_dir_all(&folder).unwrap();
            let lock = File::create(folder.join("borrowed")).unwrap();
            match lock.try_lock() {
                Ok(()) => Some((folder, lock)),
                Err(TryLockError::WouldBlock) => None,
                Err(error) => panic!("cannot lock {folder:?}: {error}"),
            }
        };
        (0..).find_map(try_to_borrow).unwrap()
    });
    &BORROWED.0
}

/// Cargo in a fresh project outside the repository. `source` is the dependency's location and
/// features.
pub fn project(source: &str, main: &str) -> Command {
    // First, so that the sources are newer than the last test's build, which Cargo would take for ours.
    let builds = borrowed_folder();
    let folder = scratch().join("project");
    let manifest = format!("[package]\nname = 'user'\nedition = '2024'\n[dependencies]\nlibopencl-sys = {{ {source} }}\n");
    write(folder.join("Cargo.toml"), manifest);
    write(folder.join("src/main.rs"), main);
    let mut command = cargo("");
    command.current_dir(&folder).env("CARGO_TARGET_DIR", builds);
    command
}

/// The program that [`project`] builds.
pub fn program() -> PathBuf {
    borrowed_folder().join("debug/user")
}

pub fn at(path: &Path) -> String {
    format!("path = {path:?}")
}

pub const MATMUL: &str = include_str!("../../examples/matmul.rs");
pub const SAXPY: &str = include_str!("../../examples/saxpy.rs");
pub const ENQUEUED: &str = "enqueued once: all 1024 values are right, y[1023] = 2047";
pub const REPLAYED: &str =
    "replayed 3 times as a command buffer: all 1024 values are right, y[1023] = 8185";

/// Cargo's messages about this crate, from the output of `--message-format=json`.
pub fn messages(output: &str) -> impl Iterator<Item = Value> + '_ {
    let lines = output.lines().filter(|line| line.starts_with('{'));
    lines.map(|line| line.parse::<Value>().expect(line)).filter(|message| {
        // Cargo leaves the name out where the package's folder has it too.
        let id = message["package_id"].as_str().unwrap_or_default();
        id.contains("#libopencl-sys@") || id.contains("/libopencl-sys#")
    })
}

/// What this crate's build script told the linker.
#[derive(Debug, PartialEq)]
pub struct LinkInstructions {
    pub libraries: Vec<String>,
    pub paths: Vec<String>,
}

/// Reads them from the output of `--message-format=json`.
pub fn link_instructions(output: &str) -> LinkInstructions {
    let message = messages(output).find(|message| message["reason"] == "build-script-executed");
    let message = message.expect("the build script's message");
    let list = |key: &str| serde_json::from_value(message[key].clone()).expect(key);
    LinkInstructions { libraries: list("linked_libs"), paths: list("linked_paths") }
}

/// The standard library's source for this compiler, from rustup or from conda-forge.
static RUST_SOURCE: LazyLock<Option<PathBuf>> = LazyLock::new(|| {
    let ask = |argument| succeeds(Command::new("rustc").arg(argument));
    let conda = format!("rust-src-{}", ask("--version").split(' ').nth(1)?);
    let sysroots = [ask("--print=sysroot").trim().into(), cache().join(conda)];
    sysroots
        .into_iter()
        .map(|sysroot: PathBuf| sysroot.join("lib/rustlib/src/rust/library"))
        .find(|folder| folder.is_dir())
});

pub fn needs_rust_source(case: Case) -> Case {
    case.needs("rust-src, from rustup or micromamba", RUST_SOURCE.is_some())
}

/// libclang is where bindgen looks first: in `LIBCLANG_PATH`, or known to the dynamic linker.
pub fn needs_libclang(case: Case) -> Case {
    static FOUND: LazyLock<bool> = LazyLock::new(|| {
        let known = Command::new("/sbin/ldconfig").arg("-p").output().map(|output| output.stdout);
        let known = String::from_utf8_lossy(&known.unwrap_or_default()).replace("libclang-cpp", "");
        std::env::var_os("LIBCLANG_PATH").is_some() || known.contains("libclang")
    });
    case.needs("libclang", *FOUND)
}

/// Cargo for a target whose standard library is not installed: it builds the crates in `library`.
pub fn cross(subcommand: &str, target: &str, library: &str) -> Command {
    let mut command = cargo(target);
    command.args([subcommand, "--target", target, &format!("-Zbuild-std={library}")]);
    // Without `backtrace`: its crates only put names in the backtrace of a panic.
    command.arg("-Zbuild-std-features=panic-unwind");
    command
        .env("RUSTC_BOOTSTRAP", "1")
        .env("__CARGO_TESTS_ONLY_SRC_ROOT", RUST_SOURCE.as_ref().unwrap());
    command
}
