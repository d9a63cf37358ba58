//! The command line.

use crate::filter::{Category, Suppression};
use clap::Parser;
use protocol::Aim;
use std::{env, ffi::OsString, path::PathBuf};

const KINDS: &str = "\
Kinds that are errors:   argument, released, version, race, mapped, kernel
Kinds that are warnings: failure, leak, suspicion
The kind `unchecked` stands for the summary's list of what was not checked.";

/// Runs a program, and reports the mistakes in its OpenCL calls and kernels.
#[derive(Parser)]
#[command(version, after_help = KINDS, args_override_self = true)]
#[command(override_usage = "opencl-watch [OPTION]... [--] COMMAND [ARGUMENT]...")]
pub struct Options {
    /// Exit with N if there was an error, or if no call was watched
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(1..))]
    pub error_exitcode: Option<u8>,

    /// Show suspicions too, and list the objects that were made once and never released
    #[arg(long)]
    strict: bool,

    /// Hide that kind, or its reports whose function, kernel or place contains the pattern. `*`
    /// stands for any text
    #[arg(long, value_name = "KIND[:PATTERN]")]
    pub allow: Vec<Suppression>,

    /// Count that kind as an error, and show it
    #[arg(long, value_name = "KIND")]
    pub deny: Vec<Category>,

    /// Read a value of --allow from each line. `#` starts a comment
    #[arg(long, value_name = "FILE")]
    pub suppressions: Vec<PathBuf>,

    /// Also write each shown report there, as a line of JSON
    #[arg(long, value_name = "FILE")]
    pub json: Option<PathBuf>,

    /// Print every call
    #[arg(long)]
    pub trace: bool,

    /// Simulate that kernel's launch N, or its first, with all groups and no limit on time or size
    #[arg(long, value_name = "KERNEL[:N]", value_parser = aim)]
    #[arg(conflicts_with_all = ["host_only", "no_simulate"])]
    pub simulate: Vec<Aim>,

    /// Check only the calls: no guard zones, and no simulator
    #[arg(long)]
    pub host_only: bool,

    /// Replay no launch in the simulator
    #[arg(long)]
    pub no_simulate: bool,

    /// The program and its arguments
    #[arg(required = true, trailing_var_arg = true)]
    pub command: Vec<OsString>,
}

impl Options {
    pub fn is_strict(&self) -> bool {
        self.strict || env::var_os("OPENCL_STRICT").is_some_and(|value| value == "1")
    }
}

fn aim(text: &str) -> Result<Aim, &'static str> {
    let (kernel, launch) = text.split_once(':').unwrap_or((text, "1"));
    match launch.parse() {
        _ if kernel.is_empty() => Err("the kernel's name is missing"),
        Ok(launch @ 1..) => Ok(Aim { kernel: kernel.into(), launch }),
        _ => Err("N is the number of a launch, and the first is 1"),
    }
}
