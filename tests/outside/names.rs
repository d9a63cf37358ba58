//! Feature `names` in a user's program.

use crate::cargo::{at, program, project};
use kit::{cases, root, succeeds, Case};

pub fn cases() -> Vec<Case> {
    cases![a_program_carries_only_the_table_that_it_uses]
}

fn a_program_carries_only_the_table_that_it_uses() {
    let main = r#"fn main() { print!("{}", libopencl_sys::names::cl_map_flags(std::env::args().len() as _)) }"#;
    // Without optimization, which could hide a stray reference.
    let mut command = project(&(at(root()) + ", features = ['names']"), main);
    assert_eq!(succeeds(command.args(["run", "--quiet"])), "CL_MAP_READ");
    let mut strings = std::process::Command::new("strings");
    let strings = succeeds(strings.arg("--data").arg(program()));
    let mut names = Vec::from_iter(strings.split("CL_").skip(1).map(|rest| &rest[..3]));
    names.dedup();
    assert_eq!(names, ["MAP"]);
}
