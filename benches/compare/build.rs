//! What a binding adds to a build: time and bytes.

use crate::{goal, heading, programs};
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
    let features = [
        "ours-default",
        "ours",
        "ours-dynamic",
        "opencl-sys",
        "opencl-dynamic-sys",
        "cl3",
        "ocl-core",
    ];
    succeeds(
        std::process::Command::new("cargo")
            .args(["fetch", "--locked"])
            .current_dir(kit::root().join("benches/programs")),
    );
    // In turns, so that a busy spell hits all alike.
    let rounds = [(); 3].map(|()| features.map(clean_build_seconds));
    let best = |index: usize| rounds.iter().map(|round| round[index]).fold(f64::MAX, f64::min);
    let [default, bare, dynamic, sys, dynamic_sys, cl3, ocl_core] = std::array::from_fn(best);

    heading(&["Clean debug build", "User CPU, s", "Ratio", "Goal"]);
    let ours = [
        ("Default features", default, sys, 1.0, "opencl-sys"),
        ("No default features", bare, sys, 0.6, "opencl-sys"),
        ("`dynamic`", dynamic, dynamic_sys.min(cl3), 0.5, "the faster loading peer"),
    ];
    for (what, seconds, peer, limit, name) in ours {
        println!(
            "| {what} | {seconds:.2} | {:.2} | {} |",
            seconds / peer,
            goal(&format!("≤ {limit:.1} × {name}"), seconds <= limit * peer)
        );
    }
    for (name, seconds) in features[3..].iter().zip([sys, dynamic_sys, cl3, ocl_core]) {
        println!("| Peer: {name} | {seconds:.2} | | |");
    }
}

pub fn size() {
    let bytes = |name, feature| {
        let program = programs::rust(name, feature, "release");
        assert_eq!(succeeds(&mut programs::on(&drivers::SYSTEM_POCL, &program)), "right\n");
        fs::metadata(program).unwrap().len() as i64
    };
    let empty = bytes("empty", "");
    let [linked, loaded, sys, dynamic_sys] =
        ["ours-default", "ours-dynamic", "opencl-sys", "opencl-dynamic-sys"]
            .map(|feature| bytes("saxpy", feature) - empty);
    let cl3 = bytes("saxpy_cl3", "cl3") - empty;

    heading(&["Stripped release saxpy", "Bytes gained", "Goal"]);
    println!("| Linked | {linked} | {} |", goal("≤ opencl-sys + 4096", linked <= sys + 4096));
    println!(
        "| `dynamic` | {loaded} | {} |",
        goal("below both loading peers", loaded < dynamic_sys.min(cl3))
    );
    for (name, gain) in [("opencl-sys", sys), ("opencl-dynamic-sys", dynamic_sys), ("cl3", cl3)] {
        println!("| Peer: {name} | {gain} | |");
    }
}
