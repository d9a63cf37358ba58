//! The harness, run on sample tests in a copy of this process.

use kit::{assert_contains, cases, fails, succeeds, Case, Failure};
use std::process::{Command, ExitCode};
use std::{env, process, thread};

const SIGN: Failure = Failure::Panic(&["a sign"]);
const SAMPLES: &str = "HARNESS_SAMPLES";

fn main() -> ExitCode {
    if env::var_os(SAMPLES).is_none() {
        return kit::run(cases![
            the_options_of_editors_are_understood,
            a_test_must_reach_its_end_in_time,
            a_missing_tool_is_a_stated_skip_except_in_ci,
            an_expected_failure_must_happen_and_in_the_expected_way,
        ]);
    }
    let hang = || loop {
        thread::park()
    };
    kit::run(vec![
        Case::new("speaks", || println!("some words")),
        Case::new("speaks_not", || ()),
        Case::new("exits", || process::exit(0)),
        Case::new("hangs", hang).seconds(1),
        Case::new("lacks", || ()).needs("a tool", false),
        Case::new("faulty::panics", || panic!("a sign")).fails(SIGN, "a fault"),
        Case::new("faulty::crashes", || process::abort()).fails(Failure::Crash, "a fault"),
        Case::new("cured", || ()).fails(SIGN, "a fault"),
        Case::new("otherwise", || panic!("something else")).fails(SIGN, "a fault"),
        Case::new("worse", || process::abort()).fails(SIGN, "a fault"),
    ])
}

fn samples(arguments: &str) -> Command {
    let mut command = Command::new(env::current_exe().unwrap());
    command.current_dir(kit::scratch()).args(arguments.split(' ')).env(SAMPLES, "1");
    command.env_remove("OPENCL_TEST_CASE").env_remove("CI");
    command
}

fn the_options_of_editors_are_understood() {
    for (arguments, expected) in [
        ("speaks", " 2 passed"),
        ("speaks --exact", " 1 passed"),
        ("--exact speaks --color never speaks_not", " 2 passed"),
        ("speaks --skip not --test-threads=1", " 1 passed"),
        ("speaks --no-capture", "some words"),
        ("speaks --nocapture", "some words"),
        ("speaks --show-output", "some words"),
        ("speaks -Z unstable-options --format json", r#""passed": 2"#),
        ("--list --format terse", "hangs: test\n"),
    ] {
        assert_contains(&succeeds(&mut samples(arguments)), &[expected]);
    }
    assert!(!succeeds(&mut samples("speaks")).contains("some words"));
}

fn a_test_must_reach_its_end_in_time() {
    assert_contains(&fails(&mut samples("exits hangs")), &["still running after 1 s", " 2 failed"]);
}

fn a_missing_tool_is_a_stated_skip_except_in_ci() {
    assert_contains(&succeeds(&mut samples("lacks")), &["ignored (needs a tool)", " 0 passed"]);
    assert_contains(&fails(samples("lacks").env("CI", "true")), &["needs a tool", " 1 failed"]);
}

fn an_expected_failure_must_happen_and_in_the_expected_way() {
    assert_contains(&succeeds(&mut samples("faulty")), &["as expected: a fault", " 2 ignored"]);
    assert_contains(&fails(&mut samples("cured")), &["passed in spite of a fault"]);
    for sample in ["worse", "otherwise"] {
        let expected = r#"expected a Panic(["a sign"]) from a fault"#;
        assert_contains(&fails(&mut samples(sample)), &[expected]);
    }
}
