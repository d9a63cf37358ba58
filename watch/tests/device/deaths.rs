//! The launch that crashed, faulted or hangs. No kernel here ever spins on a GPU.

use crate::{deaths, support::*};
use kit::drivers::Driver;
use kit::{cases, scratch, Case};
use std::io::{BufRead, BufReader};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, Stdio};
use std::{fs, thread, time::Duration};

const WILD: [&str; 4] = [
    "its global size is 64, and its local size 8\n",
    "argument 0, `global int* out`, is a buffer of 256 bytes\n",
    "argument 1, `long stride`, is 1099511627776\n",
    "argument 2, `float value`, is 1.5",
];

pub fn cases() -> Vec<Case> {
    // Oclgrind reports a wild write by itself, and goes on.
    let runs_on_cpu = |it: &Driver| !is_gpu(it) && it.name != "oclgrind";
    let each_kind = |it: &Driver| ["pocl-3.1", "intel-cpu"].contains(&it.name);
    let groups = [
        on_each("deaths::a_wild_write_is_named", runs_on_cpu, a_wild_write_is_named),
        on_each("deaths::a_fault_is_named", is_gpu, a_fault_is_named),
        on_each(
            "deaths::the_hosts_crash_is_not_the_kernels",
            each_kind,
            the_hosts_crash_is_not_the_kernels,
        ),
        on_each("deaths::a_hang_is_named", each_kind, a_hang_is_named),
        on_pocl(cases![
            deaths::a_fault_is_named_and_its_failures_are_folded,
            deaths::a_crash_in_a_child_process_is_named,
            deaths::a_hang_is_named_while_the_program_ignores_the_interrupt,
            deaths::a_launch_after_a_handled_interrupt_was_not_interrupted,
            deaths::all_launches_that_may_hang_are_named,
            deaths::an_idle_program_is_interrupted_without_a_report,
            deaths::the_programs_own_handler_still_recovers,
        ]),
    ];
    groups.into_iter().flatten().collect()
}

fn a_wild_write_is_named(_: &Driver) {
    let wild = run(&mut watch("deaths", &["wild"]));
    assert_eq!(wild.status.signal(), Some(libc::SIGSEGV), "{}", wild.errors);
    wild.assert_reports(
        "deaths",
        &[(
            "wild",
            &[&["OpenCL: kernel `wild` crashed the process with SIGSEGV\n"], &WILD[..]].concat(),
        )],
    );
    run(&mut watch("deaths", &["tame"])).succeeded().assert_reports("deaths", &[]);
}

/// `first_failure` is what the report must say of the first call to fail.
fn assert_fault(run: Run, first_failure: &[&str]) {
    let headline = ["OpenCL: kernel `wild` made the device fault\n"];
    run.assert_reports("deaths", &[("wild", &[&headline[..], first_failure, &WILD].concat())]);
    assert_eq!((run.reports.len(), &*run.output), (1, "failed\n"), "{}", run.errors);
}

/// The next launch may already fail, or only the read after it.
fn a_fault_is_named(_: &Driver) {
    assert_fault(run(&mut watch("deaths", &["wild"])), &["the first call to fail, with"]);
    run(&mut watch("deaths", &["tame"])).succeeded().assert_reports("deaths", &[]);
}

fn a_fault_is_named_and_its_failures_are_folded() {
    let read = format!("deaths.c:{}\n", line("deaths", "read"));
    let run = run(with_mock(&mut watch("deaths", &["wild"]), "fault"));
    assert_fault(run, &["CL_OUT_OF_RESOURCES, was clEnqueueReadBuffer", &read]);
}

fn a_crash_in_a_child_process_is_named() {
    let mut command = in_scratch(env!("CARGO_BIN_EXE_opencl-watch"));
    command
        .args(["--json", "reports", "--no-simulate", "sh", "-c", "\"$0\" wild; true"])
        .arg(compiled("deaths"));
    run(&mut command)
        .succeeded()
        .assert_reports("deaths", &[("wild", &["`wild` crashed the process"])]);
}

fn the_hosts_crash_is_not_the_kernels(_: &Driver) {
    let steps = [
        ("host_crash", libc::SIGSEGV),
        ("thread_crash", libc::SIGSEGV),
        ("generated_crash", libc::SIGILL),
    ];
    for (step, signal) in steps {
        let run = run(&mut watch_with(&["--no-simulate", "--strict"], "deaths", &[step]));
        assert_eq!(run.status.signal(), Some(signal), "{}", run.errors);
        run.assert_reports("deaths", &[]);
        run.assert_unchecked("the launches of `spin` that had not finished");
    }
}

/// The command and the program, which are killed if the test fails.
struct Waiting(Option<Child>);

impl Waiting {
    fn start(steps: &[&str]) -> Self {
        let mut command = watch("deaths", steps);
        let child =
            command.stdout(Stdio::piped()).stderr(Stdio::piped()).process_group(0).spawn().unwrap();
        Self(Some(child)).until_it_waits()
    }

    /// Returns when the program has waited for long enough to count as hanging.
    fn until_it_waits(mut self) -> Self {
        let child = self.0.as_mut().unwrap();
        let output = BufReader::with_capacity(1, child.stdout.as_mut().unwrap());
        output.lines().find(|line| line.as_ref().unwrap() == "waiting");
        thread::sleep(Duration::from_millis(1500));
        self
    }

    fn signal(&self, signal: i32) {
        // SAFETY: it takes only numbers.
        unsafe { libc::kill(self.0.as_ref().unwrap().id() as i32, signal) };
    }

    fn end_with(mut self, signal: i32) -> Run {
        self.signal(signal);
        let run = Run::of(self.0.take().unwrap().wait_with_output().unwrap());
        assert_eq!(run.status.signal(), Some(signal), "{}", run.errors);
        run
    }
}

impl Drop for Waiting {
    fn drop(&mut self) {
        if let Some(child) = &self.0 {
            // SAFETY: it takes only numbers.
            unsafe { libc::killpg(child.id() as i32, libc::SIGKILL) };
        }
    }
}

const HANG: [&str; 3] = [
    "OpenCL: kernel `spin` was still running when the program was interrupted\n",
    "its global size is 1, and the driver chose its local size\n",
    "argument 1, `local int* unused`, is 64 bytes of local memory",
];

fn a_hang_is_named(_: &Driver) {
    Waiting::start(&["hang"]).end_with(libc::SIGINT).assert_reports("deaths", &[("spin", &HANG)]);
}

fn a_hang_is_named_while_the_program_ignores_the_interrupt() {
    let waiting = Waiting::start(&["ignore_interrupts", "hang"]);
    waiting.signal(libc::SIGINT);
    let is_named = || fs::read_to_string(scratch().join("reports")).unwrap().contains("`spin`");
    assert!((0..600).any(|_| {
        thread::sleep(Duration::from_millis(100));
        is_named()
    }));
    waiting.end_with(libc::SIGTERM).assert_reports("deaths", &[("spin", &HANG)]);
}

fn a_launch_after_a_handled_interrupt_was_not_interrupted() {
    let waiting = Waiting::start(&["handle_an_interrupt", "hang"]);
    waiting.signal(libc::SIGINT);
    let run = waiting.until_it_waits().end_with(libc::SIGALRM);
    run.assert_reports(
        "deaths",
        &[("spin", &["was still running when SIGALRM ended the process"])],
    );
}

fn all_launches_that_may_hang_are_named() {
    let other = format!("deaths.c:{}, in its launch 2", line("deaths", "other_spin"));
    let run = Waiting::start(&["hang_twice"]).end_with(libc::SIGINT);
    run.assert_reports("deaths", &[("spin", &["it is not known which it was", &other])]);
    assert!(!run.errors.contains("`after`") && !run.errors.contains("`before`"), "{}", run.errors);
}

fn an_idle_program_is_interrupted_without_a_report() {
    Waiting::start(&["idle"]).end_with(libc::SIGINT).assert_reports("deaths", &[]);
}

fn the_programs_own_handler_still_recovers() {
    let run = run(&mut watch("deaths", &["own_handler"])).succeeded();
    run.assert_reports("deaths", &[]);
    assert_eq!(run.output, "ended\nrecovered\n");
}
