//! Runs each test in a process of its own, under a time limit. An ICD loader reads its environment
//! once, and a driver may crash, hang or call `exit`.

use crate::shell::SCRATCH;
use std::num::NonZero;
use std::process::{Command, ExitCode, Stdio};
use std::sync::Mutex;
use std::{env, fs, thread};

/// Names the test that a child process is to run.
const CASE: &str = "OPENCL_TEST_CASE";
/// Printed after a test, so that an `exit(0)` half way is no pass.
const FINISHED: &str = "the test ran to its end";

pub struct Case {
    name: String,
    test: Box<dyn Fn() + Sync>,
    prepare: Vec<Box<Preparation>>,
    wrapper: Vec<String>,
    seconds: u32,
    verdict: Option<Outcome>,
}

type Preparation = dyn Fn(&mut Command, &std::path::Path) + Sync;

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
        Self { name, test, prepare: Vec::new(), wrapper: Vec::new(), seconds: 120, verdict: None }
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

    fn run_in_child(&self, number: usize) -> Outcome {
        let folder = env::temp_dir().join(format!("opencl-test-{}-{number}", std::process::id()));
        fs::create_dir(&folder).unwrap();
        let log = fs::File::create(folder.join("log")).unwrap();
        let mut command = Command::new("timeout");
        command.args(["--kill-after=5", &self.seconds.to_string()]).args(&self.wrapper);
        command.arg(env::current_exe().unwrap()).env(CASE, &self.name).env(SCRATCH, &folder);
        command.stdin(Stdio::null()).stdout(log.try_clone().unwrap()).stderr(log);
        self.prepare.iter().for_each(|prepare| prepare(&mut command, &folder));
        let status = command.status().expect("`timeout` from coreutils");
        let output = String::from_utf8_lossy(&fs::read(folder.join("log")).unwrap()).into_owned();
        fs::remove_dir_all(&folder).unwrap();
        match status.code() {
            Some(0) if output.contains(FINISHED) => Outcome::Passed,
            Some(124) => {
                Outcome::Failed(format!("still running after {} s\n{output}", self.seconds))
            }
            _ => Outcome::Failed(format!("{status}\n{output}")),
        }
    }
}

/// The `main` of a test program. Arguments select the tests whose names contain one of them.
pub fn run(mut cases: Vec<Case>) -> ExitCode {
    if let Some(name) = env::var_os(CASE) {
        (cases.iter().find(|case| name == *case.name).expect("a known test").test)();
        println!("{FINISHED}");
        return ExitCode::SUCCESS;
    }
    let mut threads = thread::available_parallelism().map_or(1, |count| count.get().min(8));
    let (mut words, mut filters, mut lists) = (env::args().skip(1), Vec::new(), false);
    while let Some(word) = words.next() {
        let (option, attached) =
            word.split_once('=').map_or((&*word, None), |(option, value)| (option, Some(value)));
        let mut value =
            || attached.map(String::from).or_else(|| words.next()).expect("the option's value");
        match option {
            "--skip" => {
                let unwanted = value();
                cases.retain(|case| !case.name.contains(&unwanted));
            }
            "--test-threads" => {
                threads = value().parse::<NonZero<usize>>().expect("a number of threads").get()
            }
            "--list" => lists = true,
            "--ignored" => cases.clear(),
            // `cargo test` may pass these to every test program.
            "--quiet" | "-q" | "--nocapture" | "--include-ignored" => {}
            _ if option.starts_with('-') => {
                panic!("{option} is none of --skip, --test-threads and --list")
            }
            _ => filters.push(word),
        }
    }
    cases.retain(|case| {
        filters.is_empty() || filters.iter().any(|filter| case.name.contains(filter))
    });
    if lists {
        cases.iter().for_each(|case| println!("{}: test", case.name));
        return ExitCode::SUCCESS;
    }

    let (queue, counts) = (Mutex::new(cases.iter().enumerate()), Mutex::new([0; 3]));
    let work = || loop {
        let Some((number, case)) = queue.lock().unwrap().next() else { break };
        let (column, word) = match case.verdict.clone().unwrap_or_else(|| case.run_in_child(number))
        {
            Outcome::Passed => (0, "ok".into()),
            Outcome::Failed(why) => (1, format!("FAILED: {why}")),
            Outcome::Skipped(why) => (2, format!("skipped: {why}")),
        };
        println!("test {} ... {word}", case.name);
        counts.lock().unwrap()[column] += 1;
    };
    thread::scope(|scope| {
        for _ in 0..threads {
            scope.spawn(work);
        }
    });
    let [passed, failed, skipped] = counts.into_inner().unwrap();
    println!("\n{passed} passed, {failed} failed, {skipped} skipped");
    ExitCode::from(u8::from(failed > 0))
}
