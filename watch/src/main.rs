//! Runs a program under the layer, and prints its reports. `docs/watch.md` is the manual.

// Only Linux has the checks inside kernels.
#![cfg_attr(not(target_os = "linux"), allow(dead_code))]
#![warn(clippy::undocumented_unsafe_blocks, unsafe_op_in_unsafe_fn)]

// Each module imports only from those above it.
mod filter;
mod options;

mod output;
mod overruns;
mod repeats;
mod summary;

mod reporter;

#[cfg_attr(not(target_os = "linux"), path = "device/absent.rs")]
mod device;
mod folder;
#[cfg_attr(unix, path = "process/unix.rs")]
#[cfg_attr(windows, path = "process/windows.rs")]
mod process;

#[cfg(target_os = "linux")]
mod shim;

mod environment;
#[cfg_attr(not(target_os = "linux"), path = "simulator/absent.rs")]
mod simulator;

mod run;

use clap::Parser;
use std::process::exit;

/// As with `env`.
const OWN_ERROR: i32 = 125;

fn main() {
    #[cfg(target_os = "linux")]
    if let Some(folder) = std::env::var_os(simulator::replay::VARIABLE) {
        exit(simulator::replay::main(folder.as_ref()).map_or(OWN_ERROR, |()| 0));
    }
    let options = options::Options::try_parse().unwrap_or_else(|error| {
        _ = error.print();
        exit(if error.use_stderr() { OWN_ERROR } else { 0 })
    });
    match run::run(&options) {
        Ok(run::Ending::Code(code)) => exit(code),
        Ok(run::Ending::AsProgram(status)) => process::exit_with(status),
        Err(error) => {
            output::print_own_error(&error);
            exit(OWN_ERROR)
        }
    }
}
