//! Launches that are replayed in Oclgrind.

mod doubts;
mod limits;
mod mistakes;

use crate::support::*;
use kit::{scratch, Case};
use std::process::Command;

pub fn cases() -> Vec<Case> {
    let all = [mistakes::cases(), doubts::cases(), limits::cases()].into_iter().flatten();
    all.map(|case| case.needs_program("oclgrind")).collect()
}

const SIMULATED: &str = "1 of 1 kernel was simulated";

/// Runs `launch.c`, which releases nothing. In the source, `{{` opens a body in which `i` is the
/// work-item's number.
fn launch(options: &[&str], source: &str, build_options: &str, steps: &str) -> Command {
    if !scratch().join("launch").exists() {
        compiled("launch.c", &[]);
    }
    let mut command = watch(&["--allow=leak"]);
    let source = source.replacen("{{", "{ int i = get_global_id(0);", 1);
    command.args(options).args(["./launch", &source, build_options]).args(steps.split(' '));
    command
}

#[track_caller]
fn assert_clean(run: &Run) {
    run.assert(0, &[], "0 errors and 0 warnings");
    assert!(
        run.summary().contains(SIMULATED) && !run.summary().contains("the inside"),
        "{}",
        run.errors
    );
}
