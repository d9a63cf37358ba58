//! Runs each test in a process of its own, under a time limit. An ICD loader reads its environment
//! once, and a driver may crash, hang or call `exit`.

use crate::shell::SCRATCH;
use libtest_mimic::{Arguments, Completion, Trial};
use std::process::{Command, ExitCode, ExitStatus, Stdio};
use std::{env, fs};

/// Names the test that a child process is to run.
const CASE: &str = "OPENCL_TEST_CASE";
/// Names a program under which each test's process is to run. scripts/watch-others sets it.
const UNDER: &str = "OPENCL_TEST_UNDER";
/// Printed after a test, so that an `exit(0)` half way is no pass.
const FINISHED: &str = "the test ran to its end";

pub struct Case {
    name: String,
    test: Box<dyn Fn() + Sync>,
    prepare: Vec<Box<Preparation>>,
    wrapper: Vec<String>,
    seconds: u32,
    /// How the test must fail, and why.
    expected: Option<(Failure, String)>,
    /// What each report of feature `debug` must contain one of, unless it is of a leak.
    reports: &'static [&'static str],
    /// Set if the test is not to run.
    verdict: Option<Outcome>,
}

type Preparation = dyn Fn(&mut Command, &std::path::Path) + Sync;

/// A way for a test's process to fail.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Failure {
    /// With one of these in its output.
    Panic(&'static [&'static str]),
    Crash,
    Hang,
    /// `exit(1)`, as LLVM ends a process, with this in its output.
    Exit(&'static str),
}

impl Failure {
    /// `status` is that of `timeout`, which passes on its child's code or signal.
    fn shows_in(self, status: ExitStatus, output: &str) -> bool {
        match (self, status.code()) {
            (Self::Exit(text), Some(1)) => output.contains(text),
            (Self::Panic(texts), Some(101)) => texts.iter().any(|text| output.contains(text)),
            (Self::Hang, Some(124)) | (Self::Crash, Some(129..) | None) => true,
            _ => false,
        }
    }
}

#[derive(Clone)]
enum Outcome {
    Passed,
    Skipped(String),
    Failed(String),
}

/// Makes a `Vec<Case>` of test functions, each named by its path.
#[macro_export]
macro_rules! cases {
    ($($test:path),* $(,)?) => {
        vec![$($crate::Case::new(stringify!($test), $test)),*]
    };
}

impl Case {
    pub fn new(name: impl Into<String>, test: impl Fn() + Sync + 'static) -> Self {
        let (name, test) = (name.into(), Box::new(test));
        let (prepare, wrapper) = (Vec::new(), Vec::new());
        Self {
            name,
            test,
            prepare,
            wrapper,
            seconds: 120,
            expected: None,
            reports: &[],
            verdict: None,
        }
    }

    /// Lets `prepare` set up the test's process. It also gets the test's scratch folder.
    pub fn prepare(
        mut self,
        prepare: impl Fn(&mut Command, &std::path::Path) + Sync + 'static,
    ) -> Self {
        self.prepare.push(Box::new(prepare));
        self
    }

    pub fn seconds(self, seconds: u32) -> Self {
        Self { seconds, ..self }
    }

    /// Runs the test's process under another program, which is noted in the test's name.
    pub fn under(self, wrapper: &[&str]) -> Self {
        let name = format!("{}::{}", wrapper[0], self.name);
        Self { name, wrapper: wrapper.iter().map(|word| word.to_string()).collect(), ..self }
    }

    /// Reports the test as skipped, for a reason that no installation would cure.
    pub fn skip(self, reason: impl Into<String>) -> Self {
        Self { verdict: self.verdict.or(Some(Outcome::Skipped(reason.into()))), ..self }
    }

    /// Runs the test, which must fail in this way. It is then reported as ignored, with `reason`.
    pub fn fails(self, failure: Failure, reason: impl Into<String>) -> Self {
        Self { expected: Some((failure, reason.into())), ..self }
    }

    /// Says that the test makes calls fail on purpose. Otherwise a report of feature `debug` on
    /// standard error fails it, unless that is of a leak: a test releases only what it is about.
    pub fn errs(self, on_purpose: bool) -> Self {
        self.may_report(if on_purpose { &[" failed"] } else { &[] })
    }

    /// Allows the reports whose first line contains one of these.
    pub fn may_report(self, reports: &'static [&'static str]) -> Self {
        Self { reports, ..self }
    }

    /// Skips the test unless something is installed. With `CI=true` that is a failure.
    pub fn needs(self, what: &str, installed: bool) -> Self {
        let reason = format!("needs {what}");
        let outcome = match env::var("CI").as_deref() {
            Ok("true") => Outcome::Failed(reason),
            _ => Outcome::Skipped(reason),
        };
        Self { verdict: self.verdict.or((!installed).then_some(outcome)), ..self }
    }

    pub fn needs_program(self, program: &str) -> Self {
        self.needs(program, crate::has_program(program))
    }

    /// Skips the test unless the linker finds this file, such as `libclblast.so`.
    pub fn needs_library(self, file: &str) -> Self {
        self.needs(file, crate::find_library(file).is_some())
    }

    /// Gives the status and the output of the test's process.
    fn run_in_child(&self, number: usize) -> (ExitStatus, String) {
        let folder = env::temp_dir().join(format!("opencl-test-{}-{number}", std::process::id()));
        fs::create_dir(&folder).unwrap();
        let log = fs::File::create(folder.join("log")).unwrap();
        let mut command = Command::new("timeout");
        command.args(["--kill-after=5", &self.seconds.to_string()]);
        command.args(env::var_os(UNDER)).args(&self.wrapper);
        command.arg(env::current_exe().unwrap()).env(CASE, &self.name).env(SCRATCH, &folder);
        command.stdin(Stdio::null()).stdout(log.try_clone().unwrap()).stderr(log);
        // Each changes the reports of feature `debug`. A test that wants one sets it.
        command.env_remove("OPENCL_STRICT").env_remove("OPENCL_TRACE").env_remove("RUST_BACKTRACE");
        if let Some((Failure::Crash, _)) = self.expected {
            // So that a core file goes with the folder.
            command.current_dir(&folder);
        }
        self.prepare.iter().for_each(|prepare| prepare(&mut command, &folder));
        let status = command.status().expect("`timeout` from coreutils");
        let output = String::from_utf8_lossy(&fs::read(folder.join("log")).unwrap()).into_owned();
        fs::remove_dir_all(&folder).unwrap();
        (status, output)
    }

    fn judge(&self, status: ExitStatus, output: &str) -> Outcome {
        let passed = status.success() && output.contains(FINISHED);
        let ending = match Failure::Hang.shows_in(status, output) {
            true => format!("still running after {} s\n{output}", self.seconds),
            false => format!("{status}\n{output}"),
        };
        let is_expected =
            |line: &str| [" never "].iter().chain(self.reports).any(|it| line.contains(it));
        let mut reports = output.lines().filter(|line| line.starts_with("OpenCL: "));
        match &self.expected {
            None if passed && reports.all(is_expected) => Outcome::Passed,
            None if passed => Outcome::Failed(format!("a report that is not expected:\n{output}")),
            None => Outcome::Failed(ending),
            Some((expected, reason)) if expected.shows_in(status, output) => {
                Outcome::Skipped(format!("ran, and failed as expected: {reason}"))
            }
            Some((_, reason)) if passed => {
                Outcome::Failed(format!("passed in spite of {reason}. Take that off its list."))
            }
            Some((expected, reason)) => {
                Outcome::Failed(format!("expected a {expected:?} from {reason}, but: {ending}"))
            }
        }
    }

    fn trial(&'static self, number: usize, shows_output: bool) -> Trial {
        Trial::ignorable_test(&self.name, move || {
            let outcome = self.verdict.clone().unwrap_or_else(|| {
                let (status, output) = self.run_in_child(number);
                if shows_output {
                    eprint!("{}", output.replace(&format!("{FINISHED}\n"), ""));
                }
                self.judge(status, &output)
            });
            match outcome {
                Outcome::Passed => Ok(Completion::Completed),
                Outcome::Skipped(why) => Ok(Completion::ignored_with(why)),
                Outcome::Failed(why) => Err(why.into()),
            }
        })
    }
}

/// The `main` of a test program. It takes the arguments of Rust's own test programs.
pub fn run(cases: Vec<Case>) -> ExitCode {
    if let Some(name) = env::var_os(CASE) {
        (cases.iter().find(|case| name == *case.name).expect("a known test").test)();
        println!("{FINISHED}");
        return ExitCode::SUCCESS;
    }
    let (arguments, filters) = arguments();
    let shows_output = arguments.nocapture || arguments.show_output;
    let is_chosen = |case: &Case| {
        let matches = |filter: &String| match arguments.exact {
            true => case.name == *filter,
            false => case.name.contains(filter),
        };
        filters.is_empty() || filters.iter().any(matches)
    };
    let chosen = cases.leak().iter().filter(|case| is_chosen(case));
    let trials = chosen.enumerate().map(|(number, case)| case.trial(number, shows_output));
    libtest_mimic::run(&arguments, trials.collect()).exit_code()
}

/// The options, and the filters. libtest-mimic would take only one filter, and knows `--no-capture`
/// only by its older spelling.
fn arguments() -> (Arguments, Vec<String>) {
    const WITH_VALUE: [&str; 6] =
        ["--color", "--format", "--logfile", "--skip", "--test-threads", "-Z"];
    let mut words = env::args();
    let (mut options, mut filters) = (Vec::from_iter(words.next()), Vec::new());
    while let Some(word) = words.next() {
        match word.as_str() {
            "--no-capture" => options.push("--nocapture".into()),
            option if WITH_VALUE.contains(&option) => {
                options.extend([word].into_iter().chain(words.next()))
            }
            option if option.starts_with('-') => options.push(word),
            _ => filters.push(word),
        }
    }
    (Arguments::from_iter(options), filters)
}

/// Ends a test program with one line if it lacks what all its tests need.
pub fn stop_unless(installed: bool, remedy: &str) {
    if !installed && env::var_os(CASE).is_none() {
        eprintln!("{remedy}");
        std::process::exit(1);
    }
}
