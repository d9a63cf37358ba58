//! Planted mistakes: each gets its report, with the program's place.

use super::{
    compiled, line, needs_pyopencl, on_pocl, place, reports, source, watched, with_script,
};
use crate::cargo::{build_folder, cargo};
use kit::{assert_contains, drivers::named, root, scratch, succeeds, write, Case};
use std::fs;

const NAME: &str = "OpenCL: clCreateKernel failed with CL_INVALID_KERNEL_NAME (-46)\n  \
    the program has no kernel `scael`. It has `scale`\n";

pub fn cases() -> Vec<Case> {
    vec![
        on_pocl("c_gets_its_line", c_gets_its_line),
        on_pocl("c_without_lines_gets_its_function_or_file", c_without_lines),
        on_pocl("c_gets_the_checks_of_size_access_and_class", c_gets_its_types_checked),
        on_pocl("c_gets_its_races_and_open_mappings", c_gets_its_order_checked),
        on_pocl("opencl3_gets_its_line", opencl3_gets_its_line),
        needs_pyopencl(on_pocl("python_gets_its_line", python_gets_its_line)),
        Case::new("layer::two_platforms_keep_their_extension_functions", two_platforms)
            .on(&[named("pocl-6.0"), named("intel-cpu")]),
    ]
}

fn c_gets_its_line() {
    let program = compiled("mistakes.c", &["-g"]);
    let run = |mistake| succeeds(watched(&program).arg(mistake));
    assert_eq!(run("none"), "status 0\nOpenCL: the layer watched 9 calls and made 0 reports\n");
    assert_contains(&run("name"), &["status -46\n", NAME, &place("mistakes.c", "name")]);
    let leak = format!(
        "status 0\nOpenCL: 1 buffer was never released\n  made by clCreateBuffer{}\
        OpenCL: the layer watched 8 calls and made 1 report",
        place("mistakes.c", "leak")
    );
    assert_contains(&succeeds(watched(&program).arg("leak").env("OPENCL_STRICT", "1")), &[&leak]);
    assert_contains(&run("leak"), &["1 object was never released (1 buffer)", "made 0 reports"]);
}

fn c_without_lines() {
    let run = |flags| succeeds(watched(compiled("mistakes.c", flags)).arg("name"));
    assert_contains(&run(&[]), &[NAME, "\n  at main\n"]);
    let stripped = run(&["-s"]);
    let place = stripped.lines().find(|line| line.starts_with("  at ")).unwrap();
    assert_contains(place, &["program"]);
}

fn c_gets_its_types_checked() {
    let program = compiled("types.c", &["-g"]);
    // The calls for the private copy are not among them.
    let silence = "OpenCL: the layer watched 16 calls and made 0 reports\n";
    assert_eq!(succeeds(&mut watched(&program)), silence);
    let output = succeeds(watched(&program).arg("wrong"));
    let mistakes = [
        ("`body b`, but the value is 16 bytes\n  `body` has 32 bytes", "size"),
        ("`global const float* in`, but the value is a buffer with CL_MEM_WRITE_ONLY", "access"),
        ("`sampler_t s`, but the value is a buffer, and no sampler", "class"),
    ];
    for (mistake, comment) in mistakes {
        assert_contains(&output, &[mistake, &place("types.c", comment)]);
    }
}

fn c_gets_its_order_checked() {
    let program = compiled("order.c", &["-g"]);
    let run = |mistake| succeeds(watched(&program).arg(mistake).env("OPENCL_STRICT", "1"));
    assert_eq!(reports(&run("none")).0, [""; 0]);
    let mistakes = [
        (
            "race",
            "clEnqueueReadBuffer reads a buffer that kernel `k` may still be writing",
            ["launch", "read"],
        ),
        (
            "mapped",
            "clEnqueueNDRangeKernel: kernel `k` uses a buffer that is mapped for writing",
            ["map", "relaunch"],
        ),
    ];
    for (mistake, headline, comments) in mistakes {
        let output = run(mistake);
        assert_eq!(reports(&output).0, [headline]);
        comments.iter().for_each(|it| assert_contains(&output, &[&place("order.c", it)]));
    }
}

fn opencl3_gets_its_line() {
    // With the versions of the neighbours, and their build of opencl3.
    let (neighbours, folder) = (root().join("examples/neighbours"), scratch().join("project"));
    let manifest = fs::read_to_string(neighbours.join("Cargo.toml")).unwrap();
    write(folder.join("Cargo.toml"), manifest.replace("../..", root().to_str().unwrap()));
    write(folder.join("Cargo.lock"), fs::read(neighbours.join("Cargo.lock")).unwrap());
    write(folder.join("src/bin/planted.rs"), fs::read(source("opencl3.rs.txt")).unwrap());
    let mut command = cargo("neighbours");
    command.current_dir(&folder).args(["rustc", "--locked", "--bin", "planted"]);
    succeeds(command.args(["--", "-Cdebuginfo=1", "-Cstrip=none"]));
    let program = build_folder("neighbours").join("debug/planted");
    let output = succeeds(watched(program).current_dir(folder));
    let place =
        format!("called from src/bin/planted.rs:{}\nOpenCL: ", line("opencl3.rs.txt", "name"));
    assert_contains(&output, &[NAME, &place]);
    assert_eq!(reports(&output).0.len(), 1, "{output}");
}

/// The wheel brings its own loader, ocl-icd 2.3.5.
fn python_gets_its_line() {
    let output = succeeds(with_script(&mut watched("python3")).arg("mistake"));
    let report = "OpenCL: clEnqueueWriteBuffer failed with CL_INVALID_VALUE (-30)\n  \
        the range is bytes 0..20, but `buffer` has 16 bytes\n";
    assert_contains(&output, &["caught -30\n[3, 5, 7, 9]\n", report]);
    let mut rest = output.split_once(report).unwrap().1.lines();
    let at = rest.find(|line| line.starts_with("  at ")).unwrap();
    assert_eq!(at, "  at tests/outside/layer/programs/twice.py:15");
}

/// One has command buffers from before revision 0.9.5, and one from after it.
fn two_platforms() {
    let program = compiled("extensions.c", &["-g"]);
    let output = succeeds(watched(&program).env("OPENCL_TRACE", "1"));
    assert_contains(&output, &["the old signature wrote 7\n", "the new signature wrote 7\n"]);
    for function in ["clCommandFillBufferKHR", "clHostMemAllocINTEL", "clRetainDeviceEXT"] {
        assert_eq!(output.matches(&format!("OpenCL: {function}(")).count(), 2, "{output}");
    }

    let failure = "clRetainDeviceEXT failed with CL_INVALID_DEVICE (-33)";
    assert_eq!(reports(&succeeds(&mut watched(&program))).0, [failure; 2]);

    let leaks = [
        ("2 command buffers were never released", "clCreateCommandBufferKHR", "commands"),
        ("2 allocations were never freed", "clHostMemAllocINTEL", "memory"),
    ];
    let output = succeeds(watched(&program).arg("leak"));
    for (headline, function, comment) in leaks {
        let place = place("extensions.c", comment);
        assert_contains(&output, &[&format!("{headline}\n  made by {function}{place}")]);
    }
}
