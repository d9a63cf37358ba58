//! Each example, on a driver that can run it.

use crate::cargo::{at, build_folder, cargo, project, ENQUEUED, MATMUL, REPLAYED, SAXPY};
use kit::drivers::named;
use kit::{assert_contains, cache, fails, root, scratch, succeeds, Case};
use std::path::PathBuf;
use std::process::Command;

/// Each example, a driver, and what it must print there.
const EXAMPLES: [(&str, &str, &[&str]); 9] = [
    ("saxpy", "pocl-3.1", &["Portable Computing Language", ENQUEUED, REPLAYED]),
    ("saxpy", "oclgrind", &[ENQUEUED, "not replayed: cl_khr_command_buffer: neither"]),
    ("command_buffer", "pocl-3.1", &["replay 3: [8, 16, 24, 32]"]),
    ("command_buffer", "intel-cpu", &["replay 3: [8, 16, 24, 32]"]),
    (
        "devices",
        "pocl-3.1",
        &[
            "  CL_PLATFORM_NAME: Portable",
            "    CL_DEVICE_TYPE: CL_DEVICE_TYPE_CPU\n",
            "    CL_DEVICE_AVAILABLE: CL_TRUE\n",
            "cl_khr_command_buffer 0.9.0",
        ],
    ),
    (
        "devices",
        "oclgrind",
        &["  CL_PLATFORM_NAME: Oclgrind", "    CL_DEVICE_MAX_WORK_ITEM_SIZES: 1024, 1024, 1024"],
    ),
    ("usm", "pocl-7.1", &["squares: [1, 4, 9, 16]"]),
    ("host_pipe", "intel-fpga", &["answers: [21, 23, 25, 27]"]),
    (
        "extensions",
        "pocl-3.1",
        &[
            "  cl_khr_command_buffer 0.9.0\n",
            "clCommandFillBufferKHR: resolves",
            "clCommandSVMMemcpyKHR: missing",
        ],
    ),
];

/// Each program, and what it must print.
const NEIGHBOURS: [(&str, &[&str]); 2] = [
    ("wrappers", &["opencl3: [8, 16, 24, 32]", "ocl: [8, 16, 24, 32]"]),
    ("clblast", &["the 33 x 20 product is right"]),
];

pub fn cases() -> Vec<Case> {
    let pocl = [&kit::drivers::SYSTEM_POCL];
    let mut cases = Vec::from(EXAMPLES.map(|(name, driver, lines)| {
        let test = move || BOTH.iter().for_each(|it| _ = prints(&mut example(name, it), lines));
        let case =
            Case::new(format!("examples::{name}::runs_on_{driver}"), test).on(&[named(driver)]);
        if name == "host_pipe" {
            case.needs_program("spirv-as")
        } else {
            case
        }
    }));
    cases.extend(NEIGHBOURS.map(|(name, lines)| {
        let test = move || {
            for features in ["", "libopencl-sys/debug"] {
                let mut command = cargo("neighbours");
                command.current_dir(root().join("examples/neighbours"));
                command.args(["run", "--locked", "--bin", name, "--features", features]);
                let meets_foreign_objects = name == "wrappers" && !features.is_empty();
                let notices = meets_foreign_objects.then_some("the debug mode did not see made");
                prints_with_notices(&mut command, lines, notices.as_slice());
            }
        };
        Case::new(format!("examples::neighbours::{name}"), test)
            .on(&pocl)
            // The crate `ocl` links the development symlink.
            .needs_library(if name == "clblast" { "libclblast.so" } else { "libOpenCL.so" })
    }));
    let no_driver = || {
        for output in BOTH.map(|feature| fails(&mut example("saxpy", feature))) {
            assert_contains(&output, &["no OpenCL device. Install a driver"]);
            assert!(!output.contains("OpenCL: "), "{output}");
        }
    };
    cases.extend([
        Case::new("examples::saxpy::says_what_to_install_without_a_driver", no_driver).on(&[]),
        Case::new("examples::matmul::caches_its_binary", matmul_caches_its_binary).on(&pocl),
        Case::new("examples::a_failed_build_prints_its_log", a_failed_build_prints_its_log)
            .on(&pocl),
        Case::new(
            "examples::split::gives_the_same_on_two_servers",
            split_gives_the_same_on_two_servers,
        )
        .on(&[named("pocl-6.0")])
        .needs_program("ip"),
    ]);
    cases
}

/// The examples run without feature `debug`, and with it.
const BOTH: [&str; 2] = ["names", "debug"];

fn built(name: &str, feature: &str, file: &str) -> PathBuf {
    let folder = format!("examples-{feature}");
    let features = format!("--features=checked,{feature}");
    succeeds(cargo(&folder).args(["build", &features, "--example", name]));
    build_folder(&folder).join("debug/examples").join(file)
}

fn example(name: &str, feature: &str) -> Command {
    Command::new(built(name, feature, name))
}

/// Also expects no report, not even a suspicion or a leak.
#[track_caller]
fn prints(command: &mut Command, lines: &[&str]) -> String {
    prints_with_notices(command, lines, &[])
}

/// The debug mode must print one line for each of `notices`, and nothing else.
#[track_caller]
fn prints_with_notices(command: &mut Command, lines: &[&str], notices: &[&str]) -> String {
    let output = succeeds(command.env("OPENCL_STRICT", "1"));
    assert_contains(&output, lines);
    let from_the_mode = Vec::from_iter(output.lines().filter(|line| line.starts_with("OpenCL: ")));
    assert_eq!(from_the_mode.len(), notices.len(), "{output}");
    assert_contains(&from_the_mode.concat(), notices);
    output
}

fn matmul_caches_its_binary() {
    assert!(MATMUL.lines().count() < 80);
    for feature in BOTH {
        // The cache lies beside the program.
        let copy = scratch().join(feature);
        std::fs::copy(built("matmul", feature, "matmul"), &copy).unwrap();
        for origin in ["built from source", "built from the cache"] {
            prints(&mut Command::new(&copy), &[origin, "the kernel took ", "product is right"]);
        }
    }
}

fn a_failed_build_prints_its_log() {
    for example in [SAXPY, MATMUL] {
        let broken = example.replace("get_global_id(0)", "no_such_name");
        let output =
            fails(project(&(at(root()) + ", features = ['checked']"), &broken).args(["run", "-q"]));
        assert_contains(
            &output,
            &["CL_BUILD_PROGRAM_FAILURE", "undeclared identifier 'no_such_name'"],
        );
    }
}

fn split_gives_the_same_on_two_servers() {
    for program in BOTH.map(|feature| built("split", feature, "split")) {
        // 77031 takes 350 steps, the most of any number in the range.
        let lines = ["device 0 takes 100001 numbers", "most steps: 350, checksum: "];
        let alone = prints(&mut Command::new(&program), &lines);
        let result = alone.lines().nth(1).unwrap();
        let lines = ["device 0 takes 50001 numbers", "device 1 takes 50000 numbers", result];
        let mut script = Command::new(root().join("scripts/with-remote-servers"));
        prints(script.arg(cache().join("pocl-6.0")).arg(&program), &lines);
    }
}
