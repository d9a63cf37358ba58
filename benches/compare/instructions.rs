//! Instructions, counted by callgrind.

use crate::{heading, programs};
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
        let body = match &*name {
            "clGetExtensionFunctionAddress" => "return (long)idle;",
            // Asked for its size, it says a word.
            "clGetMemObjectInfo" => "if (size) *size = sizeof(long); return 0;",
            _ => "return 0;",
        };
        source +=
            &format!("long {name}(long a, long b, long c, long d, long *size) {{ {body} }}\n");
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

/// Counts a function of a program that runs on the idle library.
fn idle_counter() -> impl Fn(&Path, &str) -> f64 {
    let library = idle_library();
    let valgrind = move || {
        let mut command = Command::new("valgrind");
        command
            .env("LD_LIBRARY_PATH", library.parent().unwrap())
            .env("OPENCL_DYLIB_PATH", &library);
        command
    };
    move |program, function| count(&valgrind, program, "", function)
}

pub fn calls() {
    let count = idle_counter();
    let counts = |program: &Path, probe: &str| {
        ["single", "loop"].map(|form| count(program, &format!("{probe}_{form}")))
    };
    let row = |what: &str, ours: [f64; 2], base: [f64; 2]| {
        println!("| {what} | {:+} | {:+} |", ours[0] - base[0], ours[1] - base[1]);
    };

    heading(&["Instructions above C's", "Single call", "In a loop"]);
    let c = programs::c("calls.c");
    let core = counts(&c, "core");
    let bindings = [
        ("Core call, linked", "ours-default", "counted"),
        ("Core call, `dynamic`", "ours-dynamic", "counted"),
        ("Core call, `dynamic`, with `lto = true`", "ours-dynamic", "counted-lto"),
        ("Peer: opencl-sys, linked", "opencl-sys", "counted"),
        ("Peer: ocl-core, linked", "ocl-core", "counted"),
        ("Peer: opencl-dynamic-sys", "opencl-dynamic-sys", "counted"),
        ("Peer: cl3, loaded", "cl3", "counted"),
    ];
    for (what, feature, profile) in bindings {
        row(what, counts(&programs::rust("core_calls", feature, profile), "core"), core);
    }
    let ours = programs::rust("our_calls", "ours-default", "counted");
    let extensions = [
        ("Extension call, 1 argument", "finalize", "finalize"),
        ("The same, in a table from `extension!`", "declared", "finalize"),
        ("Extension call, 8 arguments", "memcpy", "memcpy"),
        ("Extension call, 12 arguments, with an adapter that is not needed", "copy", "copy"),
        ("The same, adapted to revision 0.9.4", "old_copy", "old_copy"),
    ];
    for (what, probe, in_c) in extensions {
        row(what, counts(&ours, probe), counts(&c, in_c));
    }

    heading(&["Instructions above the raw call's", "Single call", "In a loop"]);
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
        let raw = counts(&ours, &format!("raw_{helper}"));
        row(&format!("`queue::{helper}`"), counts(&ours, helper), raw);
    }
    let each = |probe| counts(&ours, probe).map(|count| count / 4.0);
    row("`queue::finish`, for each of 4 queues", each("finish_four"), each("raw_finish_four"));
}

pub fn checked() {
    let count = idle_counter();
    let counts = |program: PathBuf| {
        ["argument", "launch", "read", "query", "local"]
            .map(|probe| count(&program, &format!("{probe}_single")))
    };
    let rust = |feature| counts(programs::rust("four_calls", feature, "counted"));
    heading(&[
        "Instructions above the raw form's, linked",
        "Argument",
        "Launch",
        "Read",
        "Query",
        "Together",
        "Launch with a local size",
    ]);
    let raw = rust("ours-default");
    let bindings = [
        ("Checked, linked", rust("checked")),
        ("Checked, `dynamic`", rust("checked-dynamic")),
        ("Peer: Khronos's C++ bindings, linked", counts(programs::c("four_calls.cpp"))),
        ("Peer: ocl-core, linked", rust("ocl-core")),
        ("Peer: cl3, loaded", rust("cl3")),
    ];
    for (what, counts) in bindings {
        let [argument, launch, read, query, local]: [f64; 5] =
            std::array::from_fn(|index| counts[index] - raw[index]);
        let together = argument + launch + read + query;
        println!("| {what} | {argument:+} | {launch:+} | {read:+} | {query:+} | {together:+} | {local:+} |");
    }
}

pub fn load() {
    heading(&["Instructions to load `KhrCommandBuffer`", "This crate", "C", "Ratio"]);
    let both = [programs::rust("driver", "checked", "counted"), programs::c("driver.c")];
    for driver in ["pocl-3.1", "pocl-7.1"].map(drivers::named) {
        let [ours, c] = both.each_ref().map(|program| {
            count(|| programs::on(driver, "valgrind"), program, "load", "load_table")
        });
        println!("| {} | {ours:.0} | {c:.0} | {:.2} |", driver.name, ours / c);
    }
}
