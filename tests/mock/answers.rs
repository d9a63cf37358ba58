//! Queries that fail, change their size, or give odd strings.

use crate::allocator;
use crate::control::*;
use crate::revisions::BUFFER;
use crate::support::{Usm, USM};
use libopencl_sys::{ext::*, *};

fn refusal(extension: &'static str, query: &'static str, code: cl_int) -> Option<LoadError> {
    Some(LoadError::Query { extension, query, error: Error(code) })
}

pub unsafe fn a_failing_query_is_named(mock: &Mock) {
    let [device] = mock.devices([BUFFER]);
    let (platform, object) = (mock.platform.cast::<()>(), device.cast::<()>());
    // In reverse order of asking, since each failure stays.
    let queries = [
        (object, CL_DEVICE_EXTENSIONS_WITH_VERSION.into(), "CL_DEVICE_EXTENSIONS_WITH_VERSION"),
        (object, CL_DEVICE_EXTENSIONS.into(), "CL_DEVICE_EXTENSIONS"),
        (platform, CL_DEVICE_TYPE_ALL, "clGetDeviceIDs"),
        (platform, CL_PLATFORM_EXTENSIONS.into(), "CL_PLATFORM_EXTENSIONS"),
        (platform, CL_PLATFORM_VERSION.into(), "CL_PLATFORM_VERSION"),
    ];
    for (object, key, name) in queries {
        // The second call fails, and from then on the first.
        mock.script(object, key, &[bytes([0; 80]), failure(CL_OUT_OF_RESOURCES)]);
        for _ in 0..2 {
            assert_eq!(
                KhrCommandBuffer::load(mock.platform).err(),
                refusal(BUFFER, name, CL_OUT_OF_RESOURCES)
            );
        }
    }
    let message = KhrCommandBuffer::load(mock.platform).unwrap_err().to_string();
    kit::assert_contains(&message, &[BUFFER, "CL_PLATFORM_VERSION", "CL_OUT_OF_RESOURCES (-5)"]);
    assert_eq!(supports(device, BUFFER), Err(Error(CL_OUT_OF_RESOURCES)));
    assert_eq!(inspect(mock.platform).err(), Some(Error(CL_OUT_OF_RESOURCES)));
}

pub unsafe fn a_broken_device_does_not_hide_a_good_one(mock: &Mock) {
    let [broken, _] = mock.devices(["", USM]);
    mock.script(broken, CL_DEVICE_EXTENSIONS, &[failure(CL_DEVICE_NOT_AVAILABLE)]);
    assert_eq!(Usm::load(mock.platform).err(), None);
    assert_eq!(inspect(mock.platform).unwrap().last().unwrap().name, USM);
    assert_eq!(
        Usm::load_for_device(broken).err(),
        refusal(USM, "CL_DEVICE_EXTENSIONS", CL_DEVICE_NOT_AVAILABLE)
    );
}

pub unsafe fn an_answer_that_grows_is_fetched_again(mock: &Mock) {
    let [device] = mock.devices([""]);
    for truncates in [false, true] {
        // Cut to the first size, the longer list would read as "cl_a".
        let replies = [bytes("cl_x"), Reply { truncates, ..text("cl_a_longer cl_b") }];
        for (name, expected) in [("cl_b", true), ("cl_a", false)] {
            mock.script(device, CL_DEVICE_EXTENSIONS, &replies);
            assert_eq!(supports(device, name), Ok(expected));
        }
    }
}

pub unsafe fn an_answer_that_shrinks_is_cut(mock: &Mock) {
    let [device] = mock.devices([""]);
    for (name, expected) in [("cl_a", true), ("cl_b", false)] {
        mock.script(
            device,
            CL_DEVICE_EXTENSIONS,
            &[text("cl_a cl_b cl_c"), Reply { claimed: 4, ..text("cl_a cl_b") }],
        );
        assert_eq!(supports(device, name), Ok(expected));
    }
}

pub unsafe fn an_answer_that_keeps_growing_is_an_error(mock: &Mock) {
    let [device] = mock.devices([""]);
    mock.script(
        device,
        CL_DEVICE_EXTENSIONS,
        &Vec::from_iter((1..=16).map(|count| text(&"cl_a ".repeat(count)))),
    );
    assert_eq!(
        Usm::load(mock.platform).err(),
        refusal(USM, "CL_DEVICE_EXTENSIONS", CL_INVALID_VALUE)
    );
}

pub unsafe fn a_device_list_may_change_between_calls(mock: &Mock) {
    let devices = mock.devices(["", USM]);
    let (one, both) = (handles(&devices[..1]), handles(&devices));
    let unfilled = Reply { claimed: both.claimed, ..one.clone() };
    for (replies, loads) in [
        ([one.clone(), both.clone()], true),
        ([both.clone(), one], false),
        ([both, unfilled], false),
    ] {
        mock.script(mock.platform, CL_DEVICE_TYPE_ALL, &replies);
        assert_eq!(
            Usm::load(mock.platform).err(),
            (!loads).then_some(LoadError::NotAdvertised { extension: USM })
        );
    }
}

pub unsafe fn an_answer_above_16_mib_is_not_allocated(mock: &Mock) {
    let [device] = mock.devices([""]);
    mock.script(device, CL_DEVICE_EXTENSIONS, &[Reply { claimed: 16 << 20, ..text(USM) }]);
    assert_eq!(supports(device, USM), Ok(true));
    let is_refused = |query| {
        let seen = allocator::during(|| {
            assert_eq!(Usm::load(mock.platform).err(), refusal(USM, query, CL_OUT_OF_HOST_MEMORY))
        });
        assert!(seen.bytes < 4096, "{} bytes", seen.bytes);
    };
    for claimed in [(16 << 20) + 1, isize::MAX as usize, usize::MAX] {
        mock.script(device, CL_DEVICE_EXTENSIONS, &[Reply { claimed, ..text(USM) }]);
        is_refused("CL_DEVICE_EXTENSIONS");
    }
    mock.script(
        mock.platform,
        CL_DEVICE_TYPE_ALL,
        &[Reply { claimed: usize::MAX, ..handles(&[device]) }],
    );
    is_refused("clGetDeviceIDs");
}

pub unsafe fn odd_strings_are_read_as_c_would(mock: &Mock) {
    let [device] = mock.devices([""]);
    let lists: [(&[u8], bool); 9] = [
        (b"", false),
        (b"\0", false),
        (b"cl_a", true),
        (b"cl_a\0\0\0", true),
        (b"cl_a\0cl_b", true),
        (b"cl_b\0cl_a\0", false),
        (b"  cl_b   cl_a\t\n\0", true),
        (b"\xFF\xFE cl_a \xC3\0", true),
        (b"cl_a\xFF\0", false),
    ];
    for (list, expected) in lists {
        mock.script(device, CL_DEVICE_EXTENSIONS, &[bytes(list)]);
        assert_eq!(supports(device, "cl_a"), Ok(expected), "{list:?}");
        assert_eq!(
            inspect(mock.platform).unwrap().iter().any(|report| report.name == "cl_a"),
            expected
        );
    }
}

pub unsafe fn an_odd_version_is_an_error(mock: &Mock) {
    mock.devices([USM]);
    let versions: [&[u8]; 8] = [
        b"",
        b"\0",
        b"OpenCL",
        b"OpenCL 3",
        b"OpenCL 3.",
        b"OpenCL\0 3.0",
        b"Vendor 3.0",
        b"OpenCL 99999999999.0",
    ];
    for version in versions {
        mock.script(mock.platform, CL_PLATFORM_VERSION, &[bytes(version)]);
        assert_eq!(
            Usm::load(mock.platform).err(),
            refusal(USM, "CL_PLATFORM_VERSION", CL_INVALID_VALUE),
            "{version:?}"
        );
    }
    assert_eq!(mock.calls(), []);
}

pub unsafe fn inspect_fetches_each_list_once(mock: &Mock) {
    let [device] = mock.devices([""]);
    let mut names = Vec::from_iter((0..5000).map(|number| format!("cl_test_{number}")));
    names.push(USM.into());
    let records = (1..).zip(&names).flat_map(|(revision, name)| record(name.as_bytes(), revision));
    // One fetch is two calls.
    let once = |reply: Reply| [reply.clone(), reply, failure(CL_OUT_OF_RESOURCES)];
    mock.script(device, CL_DEVICE_EXTENSIONS, &once(text(&names.join(" "))));
    mock.script(device, CL_DEVICE_EXTENSIONS_WITH_VERSION, &once(bytes(Vec::from_iter(records))));
    let reports = inspect(mock.platform).unwrap();
    let found = reports[1..].iter().map(|report| (report.revision, &report.name));
    assert!(found.eq((1..).map(Some).zip(&names)));
    assert_eq!(reports.last().unwrap().functions.as_ref().map(Vec::len), Ok(12));
}
