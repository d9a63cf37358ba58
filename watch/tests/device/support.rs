//! Builds the programs, runs them under the command, and reads its reports.

use kit::drivers::{self, Driver};
use kit::{root, scratch, succeeds, Case};
use serde_json::Value;
use std::path::PathBuf;
use std::process::{Command, ExitStatus, Output};
use std::{ffi::OsStr, fs};

/// A case for each selected driver that `has` what the test needs.
pub fn on_each(name: &str, has: fn(&Driver) -> bool, test: fn(&Driver)) -> Vec<Case> {
    let case = |driver: &'static Driver| {
        Case::new(format!("{name}::{}", driver.name), move || test(driver))
            .on(&[driver])
            .seconds(300)
    };
    drivers::selected().into_iter().filter(|driver| has(driver)).map(case).collect()
}

pub fn on_pocl(cases: Vec<Case>) -> Vec<Case> {
    cases.into_iter().map(|case| case.on(&[&drivers::SYSTEM_POCL])).collect()
}

pub fn is_pocl(driver: &Driver) -> bool {
    driver.name.contains("pocl")
}

pub fn is_gpu(driver: &Driver) -> bool {
    driver.name == "nvidia"
}

fn source(program: &str) -> PathBuf {
    root().join(format!("watch/tests/device/programs/{program}.c"))
}

/// Compiles a program into the test's folder, once.
pub fn compiled(program: &str) -> PathBuf {
    compiled_with(program, &["-pthread", "-l:libOpenCL.so.1"])
}

fn compiled_with(program: &str, flags: &[&str]) -> PathBuf {
    let output = scratch().join(program);
    if !output.exists() {
        let mut command = Command::new("cc");
        command.args(["-g", "-Wall", "-Werror", "-I"]).arg(root().join("khronos-headers"));
        succeeds(command.arg(source(program)).args(flags).arg("-o").arg(&output));
    }
    output
}

/// The number of the line of a program that ends with this comment.
pub fn line(program: &str, comment: &str) -> usize {
    let text = fs::read_to_string(source(program)).unwrap();
    text.lines().position(|line| line.ends_with(&format!("// {comment}"))).unwrap() + 1
}

pub fn in_scratch(program: impl AsRef<OsStr>) -> Command {
    let mut command = Command::new(program);
    command.current_dir(scratch()).env("TMPDIR", scratch());
    command
}

/// The command with these options, for a program that releases only what it is about.
pub fn watch_with(options: &[&str], program: &str, arguments: &[&str]) -> Command {
    let mut command = in_scratch(env!("CARGO_BIN_EXE_opencl-watch"));
    command.args(["--json", "reports", "--allow", "leak"]).args(options);
    command.arg(compiled(program)).args(arguments);
    command
}

pub fn watch(program: &str, arguments: &[&str]) -> Command {
    watch_with(&["--no-simulate"], program, arguments)
}

/// Puts mock_layer.c below the command's layer.
pub fn with_mock<'a>(command: &'a mut Command, faults: &str) -> &'a mut Command {
    command
        .env("OPENCL_LAYERS", compiled_with("mock_layer", &["-shared", "-fPIC"]))
        .env("MOCK", faults)
}

pub struct Run {
    pub status: ExitStatus,
    pub output: String,
    pub errors: String,
    /// Without the summary.
    pub reports: Vec<Value>,
    pub unchecked: Vec<String>,
}

pub fn run(command: &mut Command) -> Run {
    Run::of(command.output().unwrap())
}

impl Run {
    pub fn of(Output { status, stdout, stderr }: Output) -> Self {
        let [output, errors] = [stdout, stderr].map(|it| String::from_utf8_lossy(&it).into_owned());
        let lines = fs::read_to_string(scratch().join("reports")).unwrap();
        let mut reports = Vec::from_iter(lines.lines().map(|line| line.parse::<Value>().unwrap()));
        let summary = reports.pop().unwrap_or_else(|| panic!("no summary:\n{errors}"));
        let unchecked = serde_json::from_value(summary["unchecked"].clone()).unwrap();
        Self { status, output, errors, reports, unchecked }
    }

    #[track_caller]
    pub fn succeeded(self) -> Self {
        assert!(self.status.success(), "{}\n{}", self.status, self.errors);
        self
    }

    /// The line and the text of each report of the kind `kernel`.
    pub fn kernel_reports(&self) -> Vec<(usize, &str)> {
        let reports = self.reports.iter().filter(|it| it["kind"] == "kernel");
        reports
            .map(|it| (it["line"].as_u64().unwrap() as usize, it["text"].as_str().unwrap()))
            .collect()
    }

    /// There is one report of the kind `kernel` for each comment in `program`, with those parts.
    #[track_caller]
    pub fn assert_reports(&self, program: &str, expected: &[(&str, &[&str])]) {
        let reports = self.kernel_reports();
        for (comment, parts) in expected {
            let report = reports.iter().find(|(at, _)| *at == line(program, comment));
            let (_, text) =
                report.unwrap_or_else(|| panic!("none for {comment}:\n{}", self.errors));
            kit::assert_contains(text, parts);
        }
        assert_eq!(reports.len(), expected.len(), "{}", self.errors);
    }

    #[track_caller]
    pub fn assert_unchecked(&self, reason: &str) {
        assert!(
            self.unchecked.iter().any(|it| it.starts_with(reason)),
            "no {reason:?}:\n{}",
            self.errors
        );
    }
}
