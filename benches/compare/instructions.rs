//! Instructions, counted by callgrind.

use crate::{goal, heading, programs};
use kit::{drivers, opencl_symbols, shared_library_with, succeeds, system_library, write};
use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

/// The instructions of one call of `function`, with all that it calls. Taking the difference of two
/// runs leaves out what only the first call does.
fn count(valgrind: impl Fn() -> Command, program: &Path, mode: &str, function: &str) -> f64 {
    let [once, twice] = ["100", "200"].map(|calls| {
        let file = programs::folder().join("callgrind.out");
        let mut command = valgrind();
        command.args(["--tool=callgrind", &format!("--toggle-collect={function}")]);
        succeeds(
            command
                .arg(format!("--callgrind-out-file={}", file.display()))
                .arg(program)
                .args([calls, mode]),
        );
        let text = fs::read_to_string(file).unwrap();
        text.lines().find_map(|line| line.strip_prefix("totals: ")?.parse::<f64>().ok()).unwrap()
    });
    assert!(twice > once, "{} never calls {function}", program.display());
    (twice - once) / 100.0
}

/// A library whose functions only return, so that a count has no driver's noise in it.
fn idle_library() -> PathBuf {
    let mut source = String::from("static int idle(void) { return 0; }\n");
    let mut versions = BTreeMap::<_, String>::new();
    for (name, version) in opencl_symbols(&system_library()) {
        let result = if name == "clGetExtensionFunctionAddress" { "(long)idle" } else { "0" };
        source += &format!("long {name}(void) {{ return {result}; }}\n");
        *versions.entry(version).or_default() += &format!("{name}; ");
    }
    // The programs are linked against the system's library, and ask for its symbol versions.
    let script = String::from_iter(
        versions.iter().map(|(version, names)| format!("OPENCL_{version} {{ {names}}};\n")),
    );
    let folder = programs::folder().join("idle");
    let flag = format!("-Wl,--version-script={}", write(folder.join("versions"), script).display());
    shared_library_with(&[&flag], &source, folder.join("libOpenCL.so.1"))
}

pub fn calls() {
    let library = idle_library();
    let valgrind = || {
        let mut command = Command::new("valgrind");
        command
            .env("LD_LIBRARY_PATH", library.parent().unwrap())
            .env("OPENCL_DYLIB_PATH", &library);
        command
    };
    let counts = |program: &Path, probe: &str| {
        ["single", "loop"].map(|form| count(valgrind, program, "", &format!("{probe}_{form}")))
    };
    let row = |what: &str, ours: [f64; 2], base: [f64; 2], limit: Option<f64>| {
        let [single, repeated] = [ours[0] - base[0], ours[1] - base[1]];
        let verdict =
            limit.map(|limit| goal(&format!("≤ {limit:+}"), single.max(repeated) <= limit));
        println!("| {what} | {single:+} | {repeated:+} | {} |", verdict.unwrap_or_default());
    };

    heading(&["Instructions above C's", "Single call", "In a loop", "Goal"]);
    let c = programs::c("calls");
    let core = counts(&c, "core");
    let bindings = [
        ("Core call, linked", "ours-default", "counted", Some(0.0)),
        ("Core call, `dynamic`", "ours-dynamic", "counted", Some(0.0)),
        ("Core call, `dynamic`, with `lto = true`", "ours-dynamic", "counted-lto", Some(0.0)),
        ("Peer: opencl-sys, linked", "opencl-sys", "counted", None),
        ("Peer: ocl-core, linked", "ocl-core", "counted", None),
        ("Peer: opencl-dynamic-sys", "opencl-dynamic-sys", "counted", None),
        ("Peer: cl3, loaded", "cl3", "counted", None),
    ];
    for (what, feature, profile, limit) in bindings {
        row(what, counts(&programs::rust("core_calls", feature, profile), "core"), core, limit);
    }
    let ours = programs::rust("our_calls", "ours-default", "counted");
    let extensions = [
        ("Extension call, 1 argument", "finalize", 2.0),
        ("Extension call, 8 arguments", "memcpy", 2.0),
        ("Extension call, 12 arguments, with an adapter that is not needed", "copy", 2.0),
        ("The same, adapted to revision 0.9.4", "old_copy", 20.0),
    ];
    for (what, probe, limit) in extensions {
        row(what, counts(&ours, probe), counts(&c, probe), Some(limit));
    }

    heading(&["Instructions above the raw call's", "Single call", "In a loop", "Goal"]);
    for helper in [
        "create",
        "finish",
        "release",
        "enqueue_kernel",
        "read",
        "write",
        "enqueue_read",
        "enqueue_write",
    ] {
        row(
            &format!("`queue::{helper}`"),
            counts(&ours, helper),
            counts(&ours, &format!("raw_{helper}")),
            Some(15.0),
        );
    }
    let each = |probe| counts(&ours, probe).map(|count| count / 4.0);
    row(
        "`queue::finish`, for each of 4 queues",
        each("finish_four"),
        each("raw_finish_four"),
        Some(15.0),
    );
}

pub fn load() {
    heading(&["Instructions to load `KhrCommandBuffer`", "This crate", "C", "Ratio", "Goal"]);
    let both = [programs::rust("driver", "ours-default", "counted"), programs::c("driver")];
    for driver in ["pocl-3.1", "pocl-7.1"].map(drivers::named) {
        let [ours, c] = both.each_ref().map(|program| {
            count(|| programs::on(driver, "valgrind"), program, "load", "load_table")
        });
        println!(
            "| {} | {ours:.0} | {c:.0} | {:.2} | {} |",
            driver.name,
            ours / c,
            goal("≤ 2", ours <= 2.0 * c)
        );
    }
}
