//! Folders, and other programs.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

pub(crate) const SCRATCH: &str = "OPENCL_TEST_SCRATCH";

/// The repository.
pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).unwrap()
}

/// Where `scripts/install-test-tools` puts what is not a Debian package.
pub fn cache() -> PathBuf {
    let base = env::var_os("XDG_CACHE_HOME").filter(|folder| !folder.is_empty()).map(PathBuf::from);
    base.unwrap_or_else(|| Path::new(&env::var_os("HOME").unwrap_or_default()).join(".cache"))
        .join("libopencl-sys")
}

/// The running test's own folder, which the harness removes.
pub fn scratch() -> PathBuf {
    env::var_os(SCRATCH).expect("a test run by the harness").into()
}

/// Writes a file, and the folders above it.
pub fn write(path: PathBuf, text: impl AsRef<[u8]>) -> PathBuf {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(&path, text).unwrap();
    path
}

pub fn has_program(name: &str) -> bool {
    env::split_paths(&env::var_os("PATH").unwrap_or_default())
        .any(|folder| folder.join(name).is_file())
}

/// Runs a command that must succeed, and gives its standard output and then its standard error.
#[track_caller]
pub fn succeeds(command: &mut Command) -> String {
    output(command, true)
}

/// As [`succeeds`], for a command that must fail.
#[track_caller]
pub fn fails(command: &mut Command) -> String {
    output(command, false)
}

#[track_caller]
fn output(command: &mut Command, success: bool) -> String {
    let output = command.output().unwrap_or_else(|error| panic!("cannot run {command:?}: {error}"));
    let text = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    assert!(output.status.success() == success, "{command:?}: {}\n{text}", output.status);
    text
}

#[track_caller]
pub fn assert_contains(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "no {part:?} in:\n{text}");
    }
}
