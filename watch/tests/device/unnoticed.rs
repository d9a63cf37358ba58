//! A right program prints the same under the command as without it, and gets no report of ours.

use crate::{support::*, unnoticed};
use kit::drivers::{Driver, Fault};
use kit::{cases, Case};
use std::env;

pub fn cases() -> Vec<Case> {
    let groups = [
        on_each("unnoticed::in_random_calls", |_| true, in_random_calls),
        on_each("unnoticed::in_events_and_lifetimes", |_| true, in_events_and_lifetimes),
        on_pocl(cases![unnoticed::an_events_address_may_return_in_another_context]),
    ];
    groups.into_iter().flatten().collect()
}

#[track_caller]
fn assert_same(options: &[&str], program: &str, arguments: &[&str]) -> String {
    let plain = in_scratch(compiled(program)).args(arguments).output().unwrap();
    let expected = String::from_utf8(plain.stdout).unwrap();
    assert!(
        plain.status.success(),
        "{arguments:?}: {}\n{expected}{}",
        plain.status,
        String::from_utf8_lossy(&plain.stderr)
    );
    let watched =
        run(&mut watch_with(&[&["--allow", "failure"], options].concat(), program, arguments));
    for (number, (plain, watched)) in expected.lines().zip(watched.output.lines()).enumerate() {
        assert_eq!(watched, plain, "line {} with {arguments:?}", number + 1);
    }
    let watched = watched.succeeded();
    assert_eq!(watched.output.len(), expected.len(), "{arguments:?}");
    // Random calls pass the end of SVM by a byte, which is reported where the driver lets them.
    let reports = watched.kernel_reports();
    assert!(
        reports.iter().all(|(_, it)| program == "random" && it.contains("something wrote")),
        "{}",
        watched.errors
    );
    expected
}

fn in_random_calls(driver: &Driver) {
    let features = [
        ("3.0", !["oclgrind", "intel-fpga"].contains(&driver.name)),
        ("images", driver.images),
        ("images-of-parts", driver.images && driver.name != "rusticl"),
        // The emulator copies a whole buffer onto itself, but not a sub-buffer.
        ("overlaps", driver.name != "intel-fpga"),
        // NVIDIA crashes after the migration of a buffer that has a sub-buffer.
        ("migration", !is_gpu(driver)),
        // Unwatched too, it crashes in a release for many seeds. With fewer releases, the first ends.
        ("releases-with-images", !is_gpu(driver)),
        ("svm", driver.svm),
        ("usm", driver.usm),
    ];
    let features = Vec::from_iter(features.into_iter().filter(|it| it.1).map(|it| it.0));
    let seeds = env::var("OPENCL_TEST_SEEDS").map_or(1, |it| it.parse().unwrap());
    for seed in 1..=seeds {
        let output = assert_same(
            &["--no-simulate"],
            "random",
            &[&[&*seed.to_string(), "3000"], &features[..]].concat(),
        );
        // Each kind of call has both succeeded and failed.
        for call in ["create", "cut", "read", "write", "copy", "map"] {
            let has =
                |status| output.lines().any(|line| line.starts_with(call) && line.contains(status));
            assert!(has(": 0") && has(": -"), "{call}");
        }
    }
}

fn in_events_and_lifetimes(driver: &Driver) {
    let has_user_events = !driver.has(Fault::HangsWhileUserEventIsOpen);
    let steps = [
        ("from_callback", has_user_events),
        ("behind_user_event", has_user_events),
        ("queues_wait_for_each_other", true),
        ("waits_for_host", driver.svm && !is_gpu(driver)),
        ("own_event", true),
        ("refused_launches", true),
        ("buffer_outlives_parts", true),
        ("buffer_over_svm", driver.svm),
        ("forks", is_pocl(driver)),
        ("failed_user_event", has_user_events),
        ("context_ends", !["oclgrind", "intel-fpga"].contains(&driver.name)),
    ];
    let steps = Vec::from_iter(steps.into_iter().filter(|it| it.1).map(|it| it.0));
    let output = assert_same(&[], "right", &steps);
    kit::assert_contains(&output, &["in turns: 40\n", "event: type 11f0, own queue 1"]);
}

fn an_events_address_may_return_in_another_context() {
    let run = run(with_mock(&mut watch("right", &["events_of_two_contexts"]), "strict"));
    assert_eq!(run.succeeded().output, "in the second context: 50\n");
}
