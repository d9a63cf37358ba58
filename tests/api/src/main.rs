//! Adds what is new in the API to the record. It never drops or changes a line.

use std::process::ExitCode;

fn main() -> ExitCode {
    let record = api::Record::committed();
    let apis = api::of_repository(api::Sets::Each, &record);
    if let Err(message) = record.is_kept_by(&apis) {
        eprintln!("{message}");
        return ExitCode::FAILURE;
    }
    kit::write(kit::root().join(api::FILE), record.grown_by(&apis));
    ExitCode::SUCCESS
}
