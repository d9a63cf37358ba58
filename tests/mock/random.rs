//! Seeded property tests. Each input is built from its expected result.

use crate::control::*;
use crate::support::{Usm, USM};
use kit::Random;
use libopencl_sys::{ext::*, *};

const ROUNDS: usize = 1000;

/// Up to `longest` bytes of `alphabet`.
fn word(random: &mut Random, alphabet: &[u8], longest: usize) -> Vec<u8> {
    (0..1 + random.below(longest)).map(|_| random.pick(alphabet)).collect()
}

fn noise(random: &mut Random, longest: usize) -> Vec<u8> {
    (0..random.below(longest)).map(|_| random.bits() as u8).collect()
}

pub unsafe fn extension_lists_are_split_into_whole_names(mock: &Mock) {
    let ([device], mut random, mut hits) = (mock.devices([""]), Random(1), 0);
    for _ in 0..ROUNDS {
        // So small an alphabet makes many names the start or the end of others.
        let names = Vec::from_iter((0..random.below(12)).map(|_| word(&mut random, b"ab_\xFF", 3)));
        let mut list = Vec::new();
        for name in &names {
            list.extend([word(&mut random, b"   \t\n", 3), name.clone()].concat());
        }
        let wanted = word(&mut random, b"ab_", 3);
        let endings: [&[u8]; 4] = [b"", b"\0", b" \0\0", &[b"\0 ", &wanted[..]].concat()];
        list.extend(random.pick(&endings));
        mock.script(device, CL_DEVICE_EXTENSIONS, &[bytes(list.clone())]);
        assert_eq!(
            supports(device, std::str::from_utf8(&wanted).unwrap()),
            Ok(names.contains(&wanted)),
            "{list:?}"
        );
        hits += usize::from(names.contains(&wanted));
    }
    assert!((ROUNDS / 20..ROUNDS / 2).contains(&hits), "{hits} hits");
}

pub unsafe fn revisions_are_found_among_other_records(mock: &Mock) {
    let ([device], mut random) = (mock.devices([USM]), Random(2));
    for _ in 0..ROUNDS {
        let revision = (random.below(4) > 0).then(|| random.bits() as cl_version);
        let near_misses = [&USM[..random.below(USM.len())], &format!("{USM}_2"), &USM.repeat(3)];
        let mut records = Vec::from_iter(
            near_misses.map(|name| record(name.as_bytes(), random.bits() as cl_version)),
        );
        if let Some(revision) = revision {
            let name = [USM.as_bytes(), b"\0", &noise(&mut random, 40)].concat();
            records.insert(random.below(4), record(&name, revision));
        }
        records.push(noise(&mut random, size_of::<cl_name_version>()));
        mock.script(device, CL_DEVICE_EXTENSIONS_WITH_VERSION, &[bytes(records.concat())]);
        assert_eq!(Usm::load(mock.platform).unwrap().revision(), revision);
    }
}

pub unsafe fn versions_choose_the_look_up(mock: &Mock) {
    let (_, mut random) = (mock.devices([USM]), Random(3));
    for _ in 0..ROUNDS {
        let (major, minor) = (random.pick(&[1, 1, 2, 3, 10]), random.pick(&[0, 1, 2, 10]));
        let suffix =
            [random.pick(&[" ", "\0", " 1.0 ", " 3.0 ", "-"]).as_bytes(), &noise(&mut random, 20)]
                .concat();
        let version = [
            format!("OpenCL {major}.{minor}").as_bytes(),
            &suffix[..random.below(suffix.len() + 1)],
        ]
        .concat();
        mock.script(mock.platform, CL_PLATFORM_VERSION, &[bytes(version.clone())]);
        Usm::load(mock.platform).unwrap();
        let expected = if major == 1 && minor < 2 { LOOK_UP } else { LOOK_UP_FOR_PLATFORM };
        assert_eq!(mock.calls(), [(expected, mock.platform.cast()); 12], "{version:?}");
    }
}

pub unsafe fn arbitrary_bytes_never_panic(mock: &Mock) {
    let ([device], mut random) = (mock.devices([""]), Random(4));
    for _ in 0..ROUNDS {
        let reply = |random: &mut Random, start: &str| Reply {
            status: random.pick(&[0, 0, 0, 0, 0, CL_INVALID_VALUE, CL_OUT_OF_RESOURCES]),
            truncates: random.below(2) == 0,
            claimed: random.below(200),
            bytes: [start.as_bytes(), &noise(random, 200)].concat(),
        };
        let mut script = |object: *mut (), key: cl_uint, start| {
            mock.script(object, key, &[(); 3].map(|()| reply(&mut random, start)));
        };
        script(mock.platform.cast(), CL_PLATFORM_VERSION, "OpenCL 3.0");
        script(device.cast(), CL_DEVICE_EXTENSIONS, "cl_khr_command_buffer ");
        script(device.cast(), CL_DEVICE_EXTENSIONS_WITH_VERSION, "");
        // No revision is ever given, so this must not load.
        let refusal = KhrCommandBuffer::load(mock.platform).unwrap_err();
        assert!(refusal.to_string().starts_with("cl_khr_command_buffer: "));
    }
}
