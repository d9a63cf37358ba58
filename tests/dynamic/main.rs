//! Run-time loading. A process loads one library, so each test has its own.

mod calls;
mod choosing;
mod phones;
mod preloaded;
mod resolver;
mod search;
mod support;
mod threads;

use kit::{drivers, Case};
use std::process::ExitCode;

fn main() -> ExitCode {
    // The set-user-ID test runs a copy of this program.
    if std::env::args().nth(1).as_deref() == Some("--print-status") {
        println!("{}", support::platforms().0);
        return ExitCode::SUCCESS;
    }
    let groups = [
        search::cases(),
        choosing::cases(),
        calls::cases(),
        threads::cases(),
        preloaded::cases(),
        resolver::cases(),
        phones::cases(),
    ];
    let prepared = |case: Case| {
        // These tests tell libraries apart by their errors.
        let case = case.on(&[&drivers::SYSTEM_POCL]).errs(true);
        case.prepare(|command, _| _ = command.env_remove(support::VARIABLE))
    };
    kit::run(groups.into_iter().flatten().map(prepared).collect())
}
