//! Each wrong step of overruns.c gets one report, and its twin none.

use crate::{overruns, support::*};
use kit::drivers::Driver;
use kit::{cases, Case};
use std::os::unix::process::ExitStatusExt;

type Expected = (&'static str, &'static [&'static str]);

const PAST: &[&str] = &[
    "OpenCL: kernel `poke` wrote past the end of argument 0, `global int* bins`\n",
    "  it changed bytes 400 to 403, and the ",
    " has 400. That is element 100 of 100\n",
];
const BEFORE: &[&str] =
    &["`poke` wrote before the start of argument 0", "bytes -4 to -1", "element -1 of 100"];

pub fn cases() -> Vec<Case> {
    let groups = [
        on_each("overruns::in_buffers", |_| true, in_buffers),
        on_each("overruns::in_svm_and_usm", |it| it.svm, in_svm_and_usm),
        on_each("overruns::in_replays", |it| it.command_buffer.is_some(), in_replays),
        on_each("overruns::among_queues", |it| it.svm, among_queues),
        on_each("overruns::by_the_host", |it| it.svm && !is_gpu(it), by_the_host),
        on_each("overruns::before_an_abort", |it| it.svm, before_an_abort),
        on_pocl(cases![
            overruns::a_report_has_the_buffers_line_and_the_launchs_number,
            overruns::an_overrun_outlives_a_process_that_runs_no_handler,
            overruns::a_device_with_its_own_memory_is_checked_by_reads,
            overruns::host_only_adds_no_check,
        ]),
    ];
    groups.into_iter().flatten().collect()
}

#[track_caller]
fn assert_twins(steps: &[&str], expected: &[Expected]) {
    let twin = |which| run(&mut watch("overruns", &[&[which], steps].concat())).succeeded();
    twin("wrong").assert_reports("overruns", expected);
    let right = twin("right");
    right.assert_reports("overruns", &[]);
    assert!(!right.unchecked.iter().any(|it| it.contains("launch")), "{}", right.errors);
}

/// Each of these steps has one report, at the comment that is its name.
fn assert_steps(expected: &[Expected]) {
    assert_twins(&Vec::from_iter(expected.iter().map(|(step, _)| *step)), expected);
}

fn in_buffers(driver: &Driver) {
    let mut expected: Vec<Expected> = vec![
        ("late", &["`poke` wrote past the end", "in its launch 50\n", "--simulate poke:50"]),
        ("element_past", PAST),
        ("byte_past", &["`global uchar* bytes`", "it changed byte 4096, and the buffer has 4096"]),
        ("odd_size", &["it changed byte 11, and the buffer has 11", "launched by clEnqueueTask"]),
        ("from_data", &["kernel `count` wrote past the end of argument 1, `global int* bins`"]),
        ("zone_to_zone", &["`copy` wrote past the end of argument 1", "elements 64 to 65 of 64"]),
        (
            "many_buffers",
            &["argument 5, `global float4* f`", "bytes 160 to 175", "element 10 of 10"],
        ),
        ("sub_buffer", &["past the end of the buffer that holds argument 0", "bytes 4496 to 4499"]),
    ];
    // Its buffers have no zone in front.
    if driver.name != "rusticl" {
        expected.push(("element_before", BEFORE));
        expected.push((
            "byte_before",
            &["before the start", "it changed byte -1, and the buffer has 1"],
        ));
    }
    assert_steps(&expected);
}

fn in_svm_and_usm(driver: &Driver) {
    let mut steps = vec!["svm", "indirect", "buffer_over_svm"];
    let mut expected: Vec<Expected> = vec![
        ("svm_past", PAST),
        ("svm_before", BEFORE),
        ("buffer_over_svm", PAST),
        ("indirect", &["`follow` wrote past the end of an indirectly used SVM allocation"]),
    ];
    if driver.usm {
        steps.push("usm");
        expected.extend([("usm_host", PAST), ("usm_device", PAST), ("usm_shared", BEFORE)]);
    }
    assert_twins(&steps, &expected);
}

fn in_replays(driver: &Driver) {
    match driver.name {
        "intel-cpu" => assert_steps(&[("replay", PAST), ("changed_replay", PAST)]),
        _ => assert_steps(&[("replay", PAST)]),
    }
}

fn among_queues(driver: &Driver) {
    let mut steps = vec!["two_queues", "out_of_order", "barriers", "threads"];
    if driver.sub_devices {
        steps.push("two_devices");
    }
    assert_steps(&Vec::from_iter(steps.into_iter().map(|step| (step, PAST))));
    let both: &[&str] = &[
        "kernel `innocent` or `poke` wrote past the end",
        "may have run at once",
        "`poke`, launched by",
    ];
    assert_twins(&["at_once"], &[("at_once_harmless", both)]);
}

fn by_the_host(_: &Driver) {
    assert_steps(&[
        ("host_before_launch", &["something wrote past the end", "found before a launch"]),
        ("host_over_svm", &["something wrote past the end", "found before a launch"]),
        ("host_before_release", &["bytes 400 to 403", "found at its release"]),
        ("host_before_exit", &["bytes 400 to 403", "found at the exit"]),
    ]);
}

fn before_an_abort(_: &Driver) {
    for (twin, expected) in [("wrong", &[("then_abort", PAST)][..]), ("right", &[])] {
        let run = run(&mut watch("overruns", &[twin, "then_abort"]));
        assert_eq!(run.status.signal(), Some(libc::SIGABRT), "{}", run.errors);
        run.assert_reports("overruns", expected);
    }
}

fn a_report_has_the_buffers_line_and_the_launchs_number() {
    let run = run(&mut watch_with(
        &["--no-simulate", "--error-exitcode", "9"],
        "overruns",
        &["wrong", "element_past"],
    ));
    let [made, launched] = ["bins", "element_past"].map(|comment| line("overruns", comment));
    let [made, launched] =
        [format!("overruns.c:{made}\n"), format!("overruns.c:{launched}, in its launch 1\n")];
    run.assert_reports(
        "overruns",
        &[("element_past", &["\n  made by clCreateBuffer at ", &made, &launched])],
    );
    assert_eq!(
        (&run.reports[0]["kernel"], &run.reports[0]["function"]),
        (&"poke".into(), &"clEnqueueNDRangeKernel".into())
    );
    assert_eq!(run.status.code(), Some(9));
}

fn an_overrun_outlives_a_process_that_runs_no_handler() {
    let run = run(&mut watch("overruns", &["wrong", "then_kill"]));
    assert_eq!(run.status.code(), Some(7), "{}", run.errors);
    run.assert_reports("overruns", &[("then_kill", PAST)]);
}

fn a_device_with_its_own_memory_is_checked_by_reads() {
    let expected = [("element_past", PAST), ("element_before", BEFORE), ("out_of_order", PAST)];
    for (twin, expected) in [("wrong", &expected[..]), ("right", &[])] {
        let mut command =
            watch("overruns", &[twin, "element_past", "element_before", "out_of_order"]);
        run(with_mock(&mut command, "gpu")).succeeded().assert_reports("overruns", expected);
    }
}

/// PoCL's own allocation absorbs the byte.
fn host_only_adds_no_check() {
    let run = run(&mut watch_with(&["--host-only"], "overruns", &["wrong", "odd_size"]));
    run.succeeded().assert_reports("overruns", &[]);
}
