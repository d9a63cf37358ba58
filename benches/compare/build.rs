//! What a binding adds to a build: time and bytes.

use crate::{heading, programs};
use kit::{drivers, succeeds};
use std::fs;

/// The user CPU time of this process's finished children, in seconds.
fn children_seconds() -> f64 {
    let status = fs::read_to_string("/proc/self/stat").unwrap();
    // `cutime` is the 14th field after the program's name, in hundredths of a second.
    status.rsplit(") ").next().unwrap().split(' ').nth(13).unwrap().parse::<f64>().unwrap() / 100.0
}

fn clean_build_seconds(feature: &str) -> f64 {
    let target = programs::folder().join("clean");
    let _ = fs::remove_dir_all(&target);
    let before = children_seconds();
    succeeds(programs::cargo("build", feature, &target).args(["--offline", "--lib"]));
    children_seconds() - before
}

pub fn time() {
    let builds = [
        ("Default features", "ours-default"),
        ("No default features", "ours"),
        ("`checked`", "checked"),
        ("`dynamic`", "ours-dynamic"),
        ("`checked` and `dynamic`", "checked-dynamic"),
        ("`names`", "names"),
        ("`checked` and `debug`", "debug"),
        ("Peer: opencl-dynamic-sys", "opencl-dynamic-sys"),
        ("Peer: ocl-core", "ocl-core"),
        ("Peer: opencl-sys", "opencl-sys"),
        ("Peer: cl3", "cl3"),
    ];
    succeeds(
        std::process::Command::new("cargo")
            .args(["fetch", "--locked"])
            .current_dir(kit::root().join("benches/programs")),
    );
    // In turns, so that a busy spell hits all alike.
    let rounds = [(); 5].map(|()| builds.map(|(_, feature)| clean_build_seconds(feature)));
    let best = |index: usize| rounds.iter().map(|round| round[index]).fold(f64::MAX, f64::min);
    let all @ [.., sys, cl3]: [f64; 11] = std::array::from_fn(best);

    heading(&["Clean debug build", "User CPU, s", "÷ opencl-sys", "÷ cl3"]);
    for ((what, _), seconds) in builds.into_iter().zip(all) {
        println!("| {what} | {seconds:.2} | {:.2} | {:.2} |", seconds / sys, seconds / cl3);
    }
}

pub fn size() {
    let bytes = |name, feature| {
        let program = programs::rust(name, feature, "release");
        assert_eq!(succeeds(&mut programs::on(&drivers::SYSTEM_POCL, &program)), "right\n");
        fs::metadata(program).unwrap().len() as i64
    };
    let empty = bytes("empty", "");
    heading(&["Stripped release saxpy", "Bytes gained"]);
    for (what, name, feature) in [
        ("Linked", "saxpy", "ours-default"),
        ("Linked, with feature `checked` on and unused", "saxpy", "checked"),
        ("Linked, with feature `names` on and unused", "saxpy", "names"),
        ("Linked, in the checked form", "saxpy_checked", "checked"),
        ("`dynamic`", "saxpy", "ours-dynamic"),
        ("`dynamic`, in the checked form", "saxpy_checked", "checked-dynamic"),
        ("Peer: opencl-sys", "saxpy", "opencl-sys"),
        ("Peer: opencl-dynamic-sys", "saxpy", "opencl-dynamic-sys"),
        ("Peer: cl3", "saxpy_cl3", "cl3"),
    ] {
        println!("| {what} | {} |", bytes(name, feature) - empty);
    }
}
