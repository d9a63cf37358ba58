//! Adds what is new in the API to the record, and drops the lines of the items that its arguments name.

use std::process::ExitCode;

fn main() -> ExitCode {
    match update() {
        Ok(()) => ExitCode::SUCCESS,
        Err(message) => {
            eprintln!("{message}");
            ExitCode::FAILURE
        }
    }
}

fn update() -> Result<(), String> {
    let mut dropped = std::env::args().skip(1);
    let record =
        dropped.try_fold(api::Record::committed(), |record, name| record.without(&name))?;
    let apis = api::of_repository(api::Sets::Each, &record);
    record.is_kept_by(&apis)?;
    kit::write(kit::root().join(api::FILE), record.grown_by(&apis));
    Ok(())
}
