//! The layer as ICD loaders start it.

use super::{compiled, library, on_pocl, place, reports, watched};
use kit::{assert_contains, succeeds, Case};
use std::process::Command;

pub fn cases() -> Vec<Case> {
    vec![
        on_pocl("listed_twice_it_watches_once", listed_twice_it_watches_once),
        on_pocl("takes_a_short_table_and_refuses_a_second_loader", short_table_and_second_loader),
        on_pocl("khronos_loader_takes_it", khronos_loader_takes_it).with_khronos_loader(),
    ]
}

fn listed_twice_it_watches_once() {
    let (mut command, layer) = (Command::new(compiled("mistakes.c", &[])), library());
    command.arg("name").env("OPENCL_LAYERS", std::env::join_paths([&layer, &layer]).unwrap());
    let failure = "clCreateKernel failed with CL_INVALID_KERNEL_NAME (-46)";
    assert_eq!(reports(&succeeds(&mut command)), (vec![failure], 8));
}

fn short_table_and_second_loader() {
    let output = succeeds(Command::new(compiled("loader.c", &[])).arg(library()));
    assert_contains(&output, &["unknown property: -64\n", "closed, and still loaded\n"]);
    assert_contains(&output, &["first: 0, 2 entries, the second null\nsecond: -59\n5 platforms\n"]);
    let second =
        "the layer is in use already, so the calls through a second ICD loader are not watched";
    assert_eq!(reports(&output), (vec![second], 1));
}

fn khronos_loader_takes_it() {
    let program = compiled("mistakes.c", &["-g"]);
    // Only Khronos's loader has this trace.
    let output = succeeds(
        watched(program).arg("leak").env("OPENCL_STRICT", "1").env("OCL_ICD_ENABLE_TRACE", "1"),
    );
    assert_contains(&output, &["successfully added layer", &place("mistakes.c", "leak")]);
    assert_eq!(reports(&output), (vec!["1 buffer was never released"], 8));
}
