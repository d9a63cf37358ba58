//! A script's places are its own lines. pyopencl's wheel brings its own ICD loader.

use crate::support::*;
use kit::{assert_contains, cache, root, Case};
use std::env::join_paths;

const TESTS: &str = "test_copies.py";

pub fn cases() -> Vec<Case> {
    let is_installed =
        ["pyopencl", "pytest"].map(|it| cache().join(it).join(".installed").exists());
    let mut cases = Vec::from([("pytest", &[][..]), ("pytest_with_workers", &["-n2"])].map(
        |(name, options)| {
            let what = "pyopencl and pytest, which scripts/test --all installs with pip";
            Case::new(format!("python::{name}"), || pytest(options))
                .needs(what, is_installed == [true; 2])
        },
    ));
    let example = Case::new("python::example", example).needs("pyopencl", is_installed[0]);
    cases.push(example.needs_program("oclgrind"));
    cases.push(Case::new("python::ctypes", ctypes).needs_program("python3"));
    cases
}

fn pytest(options: &[&str]) {
    let mut command = watch(&["--json=out", "python3", "-B"]);
    command.arg(cache().join("pytest/bin/pytest")).arg("-pno:cacheprovider");
    command
        .env("PYTHONPATH", join_paths(["pyopencl", "pytest"].map(|it| cache().join(it))).unwrap());
    let run = run(command.args(options).arg(source(TESTS)));
    assert_contains(&run.output, &["9 passed"]);
    let failure = "clEnqueueWriteBuffer failed with CL_INVALID_VALUE (-30)";
    run.assert(0, &[failure; 4], "0 errors and 4 warnings");

    let folder = source("").display().to_string();
    for (caller, count) in [("often", 3), ("once", 1)] {
        let (at, caller) = (place(TESTS, "copy"), place(TESTS, caller));
        let whole = format!("  at {folder}{at}    called from {folder}{caller}");
        assert_eq!(run.errors.matches(&whole).count(), count, "{}", run.errors);
    }
    assert_eq!(run.errors.matches("called from").count(), 4, "{}", run.errors);
    assert_eq!(json_lines("out")[0]["line"], line(TESTS, "copy"));
}

fn ctypes() {
    let file = "with_ctypes.py";
    let shown = run(watch(&["python3"]).arg(source(file)));
    assert_contains(&shown.errors, &[&place(file, "call"), &place(file, "caller")]);
    assert!(!shown.errors.contains("threading"), "{}", shown.errors);
    assert_eq!(
        run(watch(&["--allow=failure:größe", "python3"]).arg(source(file))).headlines(),
        [""; 0]
    );
}

/// It gives the report that the README shows.
fn example() {
    let mut command = watch(&["--error-exitcode=1", "python3", "smooth.py"]);
    command.current_dir(root().join("examples")).env("PYTHONPATH", cache().join("pyopencl"));
    let run = run(command.env("PYOPENCL_NO_CACHE", "1"));
    assert_eq!((run.status.code(), run.headlines().len()), (Some(1), 1), "{run:#?}");
    let report = run.errors.split_once("OpenCL: ").unwrap().1.split("OpenCL: ").next().unwrap();
    assert_contains(include_str!("../../../README.md"), &[report]);
}
