//! Runs the command, and reads what it says.

use kit::{root, scratch, succeeds};
use serde_json::Value;
use std::ffi::OsStr;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::{fs, thread, time::Duration};

pub const COMMAND: &str = env!("CARGO_BIN_EXE_opencl-watch");

/// The headlines of the steps `failure` and `error`.
pub const FAILURE: &str = "clCreateBuffer failed with CL_INVALID_BUFFER_SIZE (-61)";
pub const ERROR: &str = "clEnqueueWriteBuffer writes a buffer that is mapped for writing";

/// The command with these options, in the test's folder and with a temporary folder of its own.
pub fn watch(options: &[&str]) -> Command {
    let mut command = in_scratch(COMMAND);
    command.args(options);
    command
}

pub fn in_scratch(program: impl AsRef<OsStr>) -> Command {
    let mut command = Command::new(program);
    fs::create_dir_all(temporary()).unwrap();
    command.current_dir(scratch()).env("TMPDIR", temporary());
    command
}

pub fn temporary() -> PathBuf {
    scratch().join("tmp")
}

/// The runs' folders that are there.
pub fn folders_in(parent: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(parent).unwrap().map(|entry| entry.unwrap());
    let ours = entries.filter(|it| it.file_name().to_string_lossy().starts_with("opencl-watch-"));
    ours.map(|entry| entry.path()).collect()
}

pub fn source(file: &str) -> PathBuf {
    root().join("watch/tests/command/programs").join(file)
}

/// Compiles a program in C into the test's folder.
pub fn compiled(file: &str, flags: &[&str]) -> PathBuf {
    let program = scratch().join(file.trim_end_matches(".c"));
    let mut command = Command::new("cc");
    command.args(["-g", "-Wall", "-Werror", "-I"]).arg(root().join("khronos-headers"));
    command.arg(source(file)).args(flags).args(["-Wl,--as-needed", "-l:libOpenCL.so.1", "-ldl"]);
    succeeds(command.arg("-o").arg(&program));
    program
}

/// Compiles `steps.c` as `./steps`.
pub fn compile_steps() {
    compiled("steps.c", &[]);
}

/// The number of the line of a program that ends with this comment.
pub fn line(file: &str, comment: &str) -> usize {
    let text = fs::read_to_string(source(file)).unwrap();
    let has_it =
        |line: &str| ["//", "#"].iter().any(|it| line.ends_with(&format!("{it} {comment}")));
    text.lines().position(has_it).unwrap() + 1
}

/// That line, as a report names it.
pub fn place(file: &str, comment: &str) -> String {
    format!("{file}:{}\n", line(file, comment))
}

#[derive(Debug)]
pub struct Run {
    pub status: ExitStatus,
    pub output: String,
    pub errors: String,
}

pub fn run(command: &mut Command) -> Run {
    finish(command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap())
}

/// Starts a command, and waits for the first line of its output.
pub fn start(command: &mut Command) -> Child {
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    let mut output = BufReader::with_capacity(1, child.stdout.as_mut().unwrap());
    assert_ne!(output.read_line(&mut String::new()).unwrap(), 0, "it ended at once");
    child
}

/// Closes its input, and reads its output to the end.
pub fn finish(child: Child) -> Run {
    let output = child.wait_with_output().unwrap();
    let [stdout, stderr] = [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
    Run { status: output.status, output: stdout, errors: stderr }
}

/// The harness ends a test that waits too long.
pub fn wait_until(mut is_so: impl FnMut() -> bool) {
    while !is_so() {
        thread::sleep(Duration::from_millis(10));
    }
}

pub fn send_signal(signal: &str, child: &Child) {
    succeeds(Command::new("sh").args(["-c", &format!("kill -{signal} {}", child.id())]));
}

impl Run {
    /// The first line of each report.
    #[track_caller]
    pub fn headlines(&self) -> Vec<&str> {
        let reports = &self.errors[..self.errors.len() - self.summary().len() - "OpenCL: ".len()];
        reports.lines().filter_map(|line| line.strip_prefix("OpenCL: ")).collect()
    }

    /// All its lines. It must come last.
    #[track_caller]
    pub fn summary(&self) -> &str {
        let summary = self.errors.rsplit_once("OpenCL: ").map(|(_, it)| it).unwrap_or_default();
        let is_last = summary.lines().skip(1).all(|line| line.starts_with("  "));
        assert!(summary.contains(" call") && is_last, "no summary at the end of:\n{}", self.errors);
        summary
    }

    #[track_caller]
    pub fn assert(&self, code: i32, headlines: &[&str], summary: &str) {
        assert_eq!(
            (self.status.code(), &self.headlines()[..]),
            (Some(code), headlines),
            "{self:#?}"
        );
        assert!(self.summary().starts_with(summary), "no {summary:?} in:\n{}", self.errors);
    }
}

/// The lines of a file in the test's folder.
pub fn json_lines(file: &str) -> Vec<Value> {
    let text = fs::read_to_string(scratch().join(file)).unwrap();
    text.lines().map(|line| line.parse().unwrap()).collect()
}
