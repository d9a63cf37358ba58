//! What to expect of the system's PoCL, whichever version that is.

use crate::drivers::{self, Driver, Revision, DRIVERS, SYSTEM_POCL};
use crate::{succeeds, write};
use std::process::Command;
use std::sync::LazyLock;
use std::{env, fs};

/// Hands the report to each test's process, which may see other drivers.
const REPORT: &str = "OPENCL_TEST_POCL";

pub fn installed() -> Option<&'static Driver> {
    static DRIVER: LazyLock<Option<Driver>> = LazyLock::new(|| {
        let report = env::var(REPORT).unwrap_or_else(|_| ask());
        env::set_var(REPORT, &report);
        (!report.is_empty()).then(|| expectations(&report))
    });
    DRIVER.as_ref()
}

/// What `pocl.c` prints, or nothing without PoCL.
fn ask() -> String {
    let Some(library) = SYSTEM_POCL.path() else { return String::new() };
    let folder = env::temp_dir().join(format!("opencl-test-{}-pocl", std::process::id()));
    let (source, program) =
        (write(folder.join("pocl.c"), include_str!("pocl.c")), folder.join("pocl"));
    succeeds(Command::new("cc").arg(source).arg("-l:libOpenCL.so.1").arg("-o").arg(&program));
    let report = succeeds(drivers::select(&mut Command::new(program), &folder, &[library]));
    fs::remove_dir_all(folder).unwrap();
    report
}

/// The major and minor number at the start of, for instance, `3.1+debian`.
fn version(text: &str) -> Option<(u32, u32)> {
    let mut numbers = text.split(|c: char| !c.is_ascii_digit()).map(|part| part.parse().ok());
    numbers.next()?.zip(numbers.next()?)
}

/// A version with a row is held to it. Any other is held to the extensions that it lists, and may
/// have the faults of the rows before and after it.
fn expectations(report: &str) -> Driver {
    let lowercase = report.to_lowercase();
    let found = lowercase.split_once("pocl ").and_then(|(_, rest)| version(rest));
    let found = found.unwrap_or_else(|| panic!("no version of PoCL in: {report}"));
    let name = format!("system-pocl-{}.{}", found.0, found.1).leak();
    let rows =
        || DRIVERS.iter().filter_map(|row| Some((version(row.name.strip_prefix("pocl-")?)?, row)));
    if let Some((_, row)) = rows().find(|row| row.0 == found) {
        return Driver { name, library: SYSTEM_POCL.library, ..*row };
    }
    let revision = |extension: &str| -> Option<Revision> {
        let packed = |line: &str| line.strip_prefix(extension)?.strip_prefix(' ')?.parse().ok();
        let packed: u32 = report.lines().find_map(packed)?;
        Some((packed >> 22, packed >> 12 & 0x3ff, packed & 0xfff))
    };
    let around = [rows().rfind(|row| row.0 < found), rows().find(|row| row.0 > found)];
    let faults = around.into_iter().flatten().flat_map(|(_, row)| row.faults.iter().copied());
    let garbled_keys =
        around.into_iter().flatten().flat_map(|(_, row)| row.garbled_keys.iter().copied());
    Driver {
        name,
        command_buffer: revision("cl_khr_command_buffer"),
        mutable_dispatch: revision("cl_khr_command_buffer_mutable_dispatch"),
        usm: revision("cl_intel_unified_shared_memory").is_some(),
        semaphores: revision("cl_khr_semaphore").is_some(),
        device_address: revision("cl_ext_buffer_device_address"),
        host_buffer_commands: revision("cl_pocl_command_buffer_host_buffer").is_some(),
        garbled_keys: Vec::from_iter(garbled_keys).leak(),
        faults: Vec::from_iter(faults).leak(),
        is_unlisted: true,
        ..SYSTEM_POCL
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::drivers::Fault::*;

    #[test]
    fn a_listed_version_is_held_to_its_row() {
        let driver = expectations("OpenCL 3.0 PoCL 7.1+debian  Linux\ncl_khr_command_buffer 1\n");
        assert_eq!((driver.name, driver.command_buffer), ("system-pocl-7.1", Some((0, 9, 6))));
        assert!(driver.faults_are_certain() && !driver.has(NoCallbackForFailedEvent));
    }

    #[test]
    fn another_version_is_held_to_what_it_lists_and_may_have_its_neighbours_faults() {
        let driver = expectations(
            "OpenCL 3.0 PoCL 7.0  Linux\ncl_khr_command_buffer_multi_device 1\ncl_khr_command_buffer 36869\n",
        );
        assert_eq!((driver.command_buffer, driver.usm), (Some((0, 9, 5)), false));
        assert!(driver.has(NoCallbackForFailedEvent) && driver.has(RefusesMutableUpdate));
        assert!(!driver.has(GarblesCommandBufferLists) && !driver.faults_are_certain());
        assert!(expectations("OpenCL 2.0 pocl 1.8  Linux").has(GarblesCommandBufferLists));
        assert!(expectations("OpenCL 3.1 PoCL 10.0-pre").has(RefusesMutableUpdate));
    }
}
