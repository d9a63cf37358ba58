//! The debug layer, with programs that know nothing of this crate.

mod loaders;
mod mistakes;
mod others;
mod streams;

use crate::cargo::{build_folder, cargo};
use kit::{cache, drivers, root, scratch, succeeds, Case};
use std::ffi::OsStr;
use std::path::PathBuf;
use std::process::Command;

pub fn cases() -> Vec<Case> {
    [loaders::cases(), mistakes::cases(), others::cases(), streams::cases()]
        .into_iter()
        .flatten()
        .collect()
}

fn on_pocl(name: &str, test: impl Fn() + Sync + 'static) -> Case {
    Case::new(format!("layer::{name}"), test).on(&[&drivers::SYSTEM_POCL])
}

/// Runs `program` under the layer, which is loaded by hand.
fn watched(program: impl AsRef<OsStr>) -> Command {
    let mut command = Command::new(program);
    command.env("OPENCL_LAYERS", library()).current_dir(root());
    command
}

/// The layer, built as its manual says.
fn library() -> PathBuf {
    succeeds(cargo("layer").args(["build", "--locked", "--release", "-p", "layer"]));
    build_folder("layer").join("release/libopencl_debug_layer.so")
}

fn source(file: &str) -> PathBuf {
    root().join("tests/outside/layer/programs").join(file)
}

/// Compiles one of the programs in C.
fn compiled(file: &str, flags: &[&str]) -> PathBuf {
    let (mut command, program) = (Command::new("cc"), scratch().join("program"));
    command.args(["-Wall", "-Werror", "-I"]).arg(root().join("khronos-headers")).args(flags);
    succeeds(command.arg(source(file)).args(["-l:libOpenCL.so.1", "-ldl", "-o"]).arg(&program));
    program
}

/// The number of the line of a program that has this comment.
fn line(file: &str, comment: &str) -> usize {
    let text = std::fs::read_to_string(source(file)).unwrap();
    text.lines().position(|line| line.ends_with(&format!("// {comment}"))).unwrap() + 1
}

/// That line, as a report ends with it.
fn place(file: &str, comment: &str) -> String {
    format!(" at tests/outside/layer/programs/{file}:{}\n", line(file, comment))
}

/// The first line of each report, and the number of calls that the layer's last line gives.
#[track_caller]
fn reports(output: &str) -> (Vec<&str>, u64) {
    let mut lines = Vec::from_iter(output.lines().filter_map(|it| it.strip_prefix("OpenCL: ")));
    let last = lines.pop().and_then(|line| line.strip_prefix("the layer watched "));
    let calls = last.and_then(|rest| rest.split(' ').next()?.parse().ok());
    (lines, calls.unwrap_or_else(|| panic!("the layer did not end with its line:\n{output}")))
}

fn pyopencl() -> PathBuf {
    cache().join("pyopencl")
}

fn needs_pyopencl(case: Case) -> Case {
    let installed = pyopencl().join(".installed").exists();
    case.needs("pyopencl, which scripts/test --all installs with pip", installed)
}

/// Gives `python`, a command for python3, the script that uses pyopencl.
fn with_script(python: &mut Command) -> &mut Command {
    python.arg(source("twice.py")).env("PYTHONPATH", pyopencl());
    python.env("PYOPENCL_NO_CACHE", "1").env("PYTHONWARNINGS", "ignore")
}
