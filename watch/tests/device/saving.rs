//! What the layer saves for the simulator. The test stands in for the command, and so needs a loader
//! that has layers.

// A list of ranges may have only one.
#![allow(clippy::single_range_in_vec_init)]

use crate::{saving, support::*};
use kit::drivers::Driver;
use kit::{cases, scratch, Case};
use protocol::channel::{Answer, Listener, Message};
use protocol::launch::{contents_file, Candidate, Launch, Value};
use protocol::{Aim, Counters, Settings, FOLDER_VARIABLE};
use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use std::{fs, ops::Range, thread};

pub fn cases() -> Vec<Case> {
    let groups = [
        on_each("saving::values_and_buffers", |_| true, values_and_buffers),
        on_each("saving::an_image_and_a_sampler", |it| it.images && it.svm, an_image_and_a_sampler),
        on_each("saving::svm_and_usm", |it| it.svm, svm_and_usm),
        on_each("saving::behind_a_user_event", |it| it.svm, behind_a_user_event),
        on_pocl(cases![
            saving::a_linked_program_has_its_units_and_headers,
            saving::three_sizes_of_a_kernel_are_offered_and_any_launch_that_is_aimed_at,
            saving::a_launch_that_the_driver_refuses_is_withdrawn,
            saving::a_launch_that_kills_the_process_is_saved_first,
            saving::what_cannot_be_saved_has_a_reason,
        ]),
    ];
    groups.into_iter().flatten().collect()
}

#[derive(Debug, Default)]
struct Heard {
    offers: Vec<(Candidate, PathBuf)>,
    saved: Vec<PathBuf>,
    withdrawn: Vec<PathBuf>,
    reasons: Vec<String>,
    has_succeeded: bool,
}

fn listen(steps: &[&str], aims: Vec<Aim>) -> Heard {
    let run = tempfile::tempdir_in(scratch()).unwrap().keep();
    let folder = run.join("private");
    fs::create_dir(&folder).unwrap();
    Settings { checks_device: true, simulates: true, aims }.write(&folder).unwrap();
    Counters::create(&folder).unwrap();
    let (listener, shared) =
        (Listener::bind(&folder).unwrap(), Arc::new(Mutex::new(Heard::default())));
    let heard = shared.clone();
    thread::spawn(move || loop {
        _ = listener.serve_one(|message| {
            let mut heard = heard.lock().unwrap();
            match message {
                Message::Offer(candidate) => {
                    let folder = tempfile::tempdir_in(&run).unwrap().keep();
                    heard.offers.push((candidate, folder.clone()));
                    return Answer::SaveIn(folder);
                }
                Message::Saved { folder } => heard.saved.push(folder),
                Message::Withdrawn { folder } => heard.withdrawn.push(folder),
                Message::NotSaved { kernel, reason, .. } => {
                    heard.reasons.push(format!("{kernel}: {reason}"))
                }
                _ => {}
            }
            Answer::Noted
        });
    });
    let mut command = in_scratch(compiled("saved"));
    let status = command
        .args(steps)
        .env(FOLDER_VARIABLE, folder)
        .env("OPENCL_LAYERS", env!("LAYER"))
        .status();
    let heard = std::mem::take(&mut *shared.lock().unwrap());
    Heard { has_succeeded: status.unwrap().success(), ..heard }
}

/// The one launch of a step. Its allocations must hold these parts of the program's bytes.
#[track_caller]
fn saved(step: &str, contents: &[Range<usize>]) -> Launch {
    let heard = listen(&[step], Vec::new());
    assert!(heard.has_succeeded && heard.saved.len() == 1, "{heard:#?}");
    let launch = Launch::read(&heard.saved[0]).unwrap();
    let read = |index| fs::read(contents_file(&heard.saved[0], index)).unwrap();
    let mut found = Vec::from_iter((0..launch.allocations.len()).map(read));
    let mut expected = Vec::from_iter(
        contents.iter().map(|it| Vec::from_iter(it.clone().map(|at| (at % 251) as u8))),
    );
    found.sort();
    expected.sort();
    assert_eq!(found, expected);
    assert_eq!(heard.offers[0].0.bytes as usize, found.concat().len());
    launch
}

fn arguments(launch: &Launch) -> Vec<String> {
    launch.arguments.iter().map(|it| format!("{it:?}")).collect()
}

fn values_and_buffers(_: &Driver) {
    let launch = saved("values", &[0..300]);
    let buffer = "Buffer { allocation: 0, offset: 0, size: 300, flags: 545 }";
    assert_eq!(
        arguments(&launch),
        [buffer, "Bytes([5])", "Bytes([7, 0, 0, 0, 0, 0, 128, 63])", "Local(8)", "Null"]
    );
    assert_eq!(
        format!("{:?}", launch.sizes),
        "Sizes { offset: [3, 4], global: [4, 1], local: Some([2, 1]) }"
    );
    assert_eq!(launch.frames[0].line, Some(line("saved", "values") as u32));
    assert_eq!(launch.program.folder, scratch().canonicalize().unwrap());
    assert!(
        launch.program.units[0].source.contains("kernel void mixed")
            && launch.device.local_memory_size > 0
    );

    let expected = [
        "Buffer { allocation: 0, offset: 4096, size: 1000, flags: 0 }",
        "Buffer { allocation: 1, offset: 0, size: 10, flags: 0 }",
        "Buffer { allocation: 0, offset: 0, size: 4100, flags: 0 }",
    ];
    assert_eq!(arguments(&saved("overlaps", &[0..5096, 12288..12298])), expected);
}

fn an_image_and_a_sampler(_: &Driver) {
    let launch = saved("image", &[0..60, 0..16]);
    let Value::Image { shape, .. } = &launch.arguments[0] else { panic!("{launch:?}") };
    assert_eq!(
        (shape.width, shape.height, shape.channel_order, shape.image_type),
        (5, 3, 0x10B5, 0x10F1)
    );
    assert_eq!(
        arguments(&launch)[1],
        "Sampler { is_normalized: false, addressing: 4402, filter: 4416 }"
    );
    assert_eq!(launch.program.units[0].options, "-DLOOK");
}

fn svm_and_usm(driver: &Driver) {
    let [inside, start] =
        [128, 0].map(|offset| format!("Pointer {{ allocation: 0, offset: {offset} }}"));
    let launch = saved("svm", &[0..500]);
    assert_eq!(arguments(&launch), [&*inside, &start, &start]);
    assert!(launch.allocations[0].address.is_some());
    if driver.usm {
        assert_eq!(arguments(&saved("usm", &[0..500])), [inside]);
    }
}

fn behind_a_user_event(_: &Driver) {
    assert_eq!(saved("behind_user_event", &[0..8]).kernel, "one");
}

fn a_linked_program_has_its_units_and_headers() {
    let program = saved("linked", &[0..8]).program;
    assert_eq!(program.link_options.as_deref(), Some(""));
    assert_eq!(program.units[0].headers, [("amount.h".into(), "uchar amount(void);".into())]);
    assert_eq!((program.units.len(), &*program.units[1].options), (2, "-DSTEP=2"));
}

fn three_sizes_of_a_kernel_are_offered_and_any_launch_that_is_aimed_at() {
    let heard = listen(&["sizes"], vec![Aim { kernel: "one".into(), launch: 7 }]);
    let offered =
        Vec::from_iter(heard.offers.iter().map(|(it, _)| (it.number, it.sizes.global[0])));
    assert_eq!((&offered[..], heard.saved.len()), (&[(1, 1), (3, 2), (5, 3), (7, 5)][..], 4));
}

fn a_launch_that_the_driver_refuses_is_withdrawn() {
    let Heard { offers, saved, withdrawn, .. } = listen(&["refused"], Vec::new());
    assert_eq!((withdrawn, saved), (vec![offers[0].1.clone()], vec![offers[1].1.clone()]));
    assert_eq!(offers[1].0.number, 1);
}

fn a_launch_that_kills_the_process_is_saved_first() {
    let heard = listen(&["crashes"], Vec::new());
    assert!(!heard.has_succeeded);
    assert_eq!(Launch::read(&heard.offers[0].1).unwrap().kernel, "wild");
    assert_eq!(fs::read(contents_file(&heard.offers[0].1, 0)).unwrap(), [0, 1, 2, 3, 4, 5, 6, 7]);
}

fn what_cannot_be_saved_has_a_reason() {
    let heard = listen(&["recorded", "stored_pointer", "binary"], Vec::new());
    let expected = [
        "one: it is launched from a command buffer",
        "one: it uses pointers that are stored in memory",
        "one: it comes from a binary",
    ];
    assert!(heard.has_succeeded && heard.offers.is_empty(), "{heard:#?}");
    assert_eq!(heard.reasons, expected);
}
