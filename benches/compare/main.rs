//! Measures this crate beside C and its peers, and prints the tables of docs/performance.md.
//! Arguments choose among `calls`, `checked`, `load`, `build`, `size`, `launches`, `debug`,
//! `order`, `layer`, `command`, `device` and `simulator`.

mod build;
mod command;
mod device;
mod instructions;
mod launches;
mod layer;
mod order;
mod programs;

use std::process::ExitCode;

const PARTS: [(&str, fn()); 12] = [
    ("calls", instructions::calls),
    ("checked", instructions::checked),
    ("load", instructions::load),
    ("build", build::time),
    ("size", build::size),
    ("launches", launches::rates),
    ("debug", launches::with_debug),
    ("order", order::costs),
    ("layer", layer::rates),
    ("command", command::start_and_calls),
    ("device", device::costs),
    ("simulator", command::simulator),
];

fn main() -> ExitCode {
    // `cargo bench` adds --bench, and `cargo test --all-targets` does not.
    if !std::env::args().any(|word| word == "--bench") {
        eprintln!("Nothing is measured without --bench: run scripts/bench.");
        return ExitCode::SUCCESS;
    }
    let chosen = Vec::from_iter(std::env::args().skip(1).filter(|word| word != "--bench"));
    if let Some(unknown) = chosen.iter().find(|word| PARTS.iter().all(|part| part.0 != *word)) {
        eprintln!("no part {unknown:?}; there are {:?}", PARTS.map(|part| part.0));
        return ExitCode::FAILURE;
    }
    for (name, measure) in PARTS {
        if chosen.is_empty() || chosen.iter().any(|word| word == name) {
            measure();
        }
    }
    ExitCode::SUCCESS
}

/// Starts a Markdown table.
fn heading(columns: &[&str]) {
    println!("\n| {} |\n|{}", columns.join(" | "), "---|".repeat(columns.len()));
}
