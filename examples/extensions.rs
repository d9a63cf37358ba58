//! Prints, for each platform, its extensions, their revisions, and which functions resolve.

mod common;

use common::Result;
use libopencl_sys::{checked::info, *};

fn main() -> std::process::ExitCode {
    common::report(unsafe { run() })
}

unsafe fn run() -> Result<()> {
    for platform in common::platforms()? {
        println!("{}", info::<CL_PLATFORM_NAME>(platform)?);
        match ext::inspect(platform) {
            Ok(reports) => reports.iter().for_each(print),
            Err(error) => println!("  cannot list the extensions: {error}"),
        }
    }
    Ok(())
}

fn print(report: &ext::Report) {
    match report.revision {
        Some(revision) => println!("  {} {}", report.name, names::cl_version(revision)),
        None => println!("  {} (no revision)", report.name),
    }
    match &report.functions {
        Ok(functions) => {
            for &(name, resolves) in functions {
                println!("    {name}: {}", if resolves { "resolves" } else { "missing" });
            }
        }
        Err(refusal) => println!("    refused: {refusal}"),
    }
}
