//! Prints, for each platform, its extensions, their revisions, and which functions resolve.

mod common;

use common::Result;
use libopencl_sys::*;
use std::ffi::CStr;
use std::ptr::null_mut;

fn main() -> std::process::ExitCode {
    common::report(unsafe { run() })
}

unsafe fn run() -> Result<()> {
    for platform in common::platforms()? {
        let mut name = [0u8; 1024];
        check(clGetPlatformInfo(
            platform,
            CL_PLATFORM_NAME,
            name.len(),
            name.as_mut_ptr().cast(),
            null_mut(),
        ))?;
        println!("{}", CStr::from_bytes_until_nul(&name)?.to_string_lossy());
        match ext::inspect(platform) {
            Ok(reports) => reports.iter().for_each(print),
            Err(error) => println!("  cannot list the extensions: {error}"),
        }
    }
    Ok(())
}

fn print(report: &ext::Report) {
    let dotted =
        |v| format!("{}.{}.{}", CL_VERSION_MAJOR(v), CL_VERSION_MINOR(v), CL_VERSION_PATCH(v));
    println!("  {} {}", report.name, report.revision.map_or("(no revision)".into(), dotted));
    match &report.functions {
        Ok(functions) => {
            for &(name, resolves) in functions {
                println!("    {name}: {}", if resolves { "resolves" } else { "missing" });
            }
        }
        Err(refusal) => println!("    refused: {refusal}"),
    }
}
