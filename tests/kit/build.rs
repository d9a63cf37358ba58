//! Says what to run when the tests are about to fail in the linker, before any of them could.

use std::process::Command;

fn main() {
    println!("cargo:rerun-if-changed=build.rs");
    let answer = Command::new("cc").arg("-print-file-name=libOpenCL.so.1").output();
    let is_missing = answer.is_ok_and(|answer| !answer.stdout.starts_with(b"/"));
    if cfg!(target_os = "linux") && is_missing {
        println!("cargo:warning=There is no libOpenCL.so.1: run scripts/test, which installs it.");
        // A file that is never there makes Cargo ask again next time.
        println!("cargo:rerun-if-changed=libOpenCL.so.1");
    }
}
