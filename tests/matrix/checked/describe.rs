//! A device's description, beside that of `clinfo`.

use crate::session::Session;
use libopencl_sys::checked::{self as cl, info};
use libopencl_sys::*;
use std::collections::{BTreeSet, HashMap};
use std::process::Command;

fn names_in(text: &str) -> BTreeSet<&str> {
    text.split([' ', ',']).filter(|word| word.starts_with("CL_")).collect()
}

pub unsafe fn a_device_has_the_names_that_clinfo_prints(s: &Session) {
    let (ours, mut count) = (HashMap::<_, _>::from_iter(cl::describe_device(s.device)), 0);
    let output = kit::succeeds(Command::new("clinfo").arg("--raw"));
    let rows = output.lines().filter_map(|line| line.split_once("/0]")?.1.trim().split_once(' '));
    for (key, theirs) in rows.map(|(key, value)| (key, value.trim())) {
        // Keys that have moved into the core, or have a second name there.
        let key = key.replace("_ON_HOST", "");
        let answer = ours.get(&*key).or(ours.get(key.trim_end_matches("_KHR")));
        if key.contains("_UUID") {
            assert_eq!(answer.map(String::as_str), Some(theirs), "{key}");
        }
        if theirs.starts_with("CL_") {
            let answer = answer.unwrap_or_else(|| panic!("no {key}"));
            // Where clinfo has a number, the headers may be newer than it is.
            let (mut ours, has_number) = (names_in(answer), theirs.contains("0x"));
            // clinfo prints this flag only for single precision, and PoCL sets it for double too.
            if key == "CL_DEVICE_DOUBLE_FP_CONFIG"
                && ours.remove("CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT")
            {
                let flags = info::<CL_DEVICE_DOUBLE_FP_CONFIG>(s.device).unwrap();
                assert_ne!(flags & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT, 0);
            }
            let agrees =
                ours == names_in(theirs) || has_number && ours.is_superset(&names_in(theirs));
            assert!(agrees, "{key}: {answer}, not {theirs}");
            count += 1;
        }
    }
    assert!(count >= 15, "{count} of:\n{output}");
}

pub unsafe fn answers_read_as_a_person_would_write_them(s: &Session) {
    let descriptions = [cl::describe_platform(s.platform), cl::describe_device(s.device)];
    let all = HashMap::<_, _>::from_iter(descriptions.concat());
    assert_eq!(all.len(), descriptions[0].len() + descriptions[1].len());
    assert_eq!(Ok(&all["CL_PLATFORM_NAME"]), info::<CL_PLATFORM_NAME>(s.platform).as_ref());
    let [x, y, z] = info::<CL_DEVICE_MAX_WORK_ITEM_SIZES>(s.device).unwrap()[..] else { panic!() };
    assert_eq!(all["CL_DEVICE_MAX_WORK_ITEM_SIZES"], format!("{x}, {y}, {z}"));
    let dotted = |v: u32| format!("{}.{}.{}", v >> 22, v >> 12 & 0x3FF, v & 0xFFF);
    let version = info::<CL_DEVICE_NUMERIC_VERSION>(s.device).ok().map(dotted);
    assert_eq!(all.get("CL_DEVICE_NUMERIC_VERSION"), version.as_ref());
    for record in info::<CL_DEVICE_EXTENSIONS_WITH_VERSION>(s.device).unwrap_or_default() {
        let entry = format!("{} {}", record.name(), dotted(record.version));
        assert!(
            all["CL_DEVICE_EXTENSIONS_WITH_VERSION"].split(", ").any(|it| it == entry),
            "{entry}"
        );
    }
    for (key, answer) in all {
        assert!(!answer.contains(['[', '{', '"']) || key.ends_with("NAME"), "{key}: {answer}");
    }
}
