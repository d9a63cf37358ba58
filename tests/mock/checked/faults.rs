//! A driver whose answers have the wrong size, change it, or do not tell it.

use super::*;
use crate::allocator;
use kit::Random;
use libopencl_sys::checked::{self as cl, info};
use std::ptr::null;

/// A key that the crate knows nothing about.
const KEY: cl_uint = 0x7777;
const TOO_LARGE: Error = Error(CL_OUT_OF_HOST_MEMORY);

/// The replies to successive calls, and the result that is expected.
type Case<'a, T> = (&'a [Reply], Result<T, Error>);

/// The driver writes the answer, but never its size. `driver.c` has the same number.
fn silent(reply: Reply) -> Reply {
    claiming(usize::MAX / 3, reply)
}

fn claiming(claimed: usize, reply: Reply) -> Reply {
    Reply { claimed, ..reply }
}

/// The driver succeeds with as much as fits.
fn truncating(reply: Reply) -> Reply {
    Reply { truncates: true, ..reply }
}

unsafe fn ask<T: cl::Answer>(mock: &Mock, replies: &[Reply]) -> Result<T, Error> {
    mock.script(mock.handle::<()>(0), KEY, replies);
    cl::clGetDeviceInfo(mock.handle(0), KEY)
}

pub unsafe fn a_fixed_answer_is_never_cut_or_padded(mock: &Mock) {
    for size in 0..=17 {
        for reply in [bytes(vec![1; size]), truncating(bytes(vec![1; size]))] {
            let (replies, when) =
                (&[reply], |right| if size == right { Ok(()) } else { Err(INVALID) });
            assert_eq!(ask(mock, replies), when(4).map(|()| 0x0101_0101_u32));
            assert_eq!(ask(mock, replies), when(4).map(|()| true));
            assert_eq!(ask(mock, replies), when(8).map(|()| 0x0101_0101_0101_0101_u64));
            assert_eq!(ask(mock, replies), when(12).map(|()| [0x0101_0101_u32; 3]));
        }
    }
    assert_eq!(ask(mock, &[values(&[CL_FALSE])]), Ok(false));
    let four = || values(&[7_u32]);
    for reply in [silent(four()), silent(bytes([7])), truncating(claiming(usize::MAX, four()))] {
        assert_eq!(ask::<u32>(mock, slice::from_ref(&reply)), Err(INVALID));
        assert_eq!(ask::<bool>(mock, &[reply]), Err(INVALID));
    }
    assert_eq!(ask::<u32>(mock, &[failure(-7777)]), Err(Error(-7777)));
}

pub unsafe fn a_list_is_whole_or_an_error(mock: &Mock) {
    let list = |length: u32| values(&Vec::from_iter(1..=length));
    let growing = Vec::from_iter((1..=16).map(list));
    let cases: [Case<&[u32]>; 12] = [
        (&[list(0)], Ok(&[])),
        (&[bytes([1; 7])], Err(INVALID)),
        (&[list(2), bytes([1; 7])], Err(INVALID)),
        (&[list(1), list(3)], Ok(&[1, 2, 3])),
        (&[list(1), truncating(list(3))], Ok(&[1, 2, 3])),
        (&[list(3), list(1)], Ok(&[1])),
        (&[list(3), list(0)], Ok(&[])),
        (&growing, Err(INVALID)),
        // As PoCL answers an empty list.
        (&[silent(list(0))], Ok(&[])),
        (&[silent(list(2))], Err(INVALID)),
        (&[list(2), silent(list(2))], Ok(&[1, 2])),
        (&[list(2), failure(-7777)], Err(Error(-7777))),
    ];
    for (number, (replies, expected)) in cases.into_iter().enumerate() {
        assert_eq!(ask(mock, replies), expected.map(<[u32]>::to_vec), "case {number}");
    }
}

pub unsafe fn text_ends_at_its_first_zero_or_with_the_answer(mock: &Mock) {
    let cases: [Case<&str>; 9] = [
        (&[bytes(*b"no zero")], Ok("no zero")),
        (&[bytes(*b"one\0two\0")], Ok("one")),
        (&[bytes(*b"a\xFFb\0")], Ok("a\u{FFFD}b")),
        (&[bytes([])], Ok("")),
        (&[claiming(64, bytes(*b"short"))], Ok("short")),
        (&[text("a"), text("longer")], Ok("longer")),
        (&[text("a"), truncating(text("longer"))], Ok("longer")),
        (&[text("longer"), bytes(*b"a")], Ok("a")),
        (&[silent(text("a"))], Err(INVALID)),
    ];
    for (number, (replies, expected)) in cases.into_iter().enumerate() {
        assert_eq!(ask(mock, replies), expected.map(String::from), "case {number}");
    }
}

pub unsafe fn a_huge_size_is_not_allocated(mock: &Mock) {
    let (device, program): (cl_device_id, cl_program) = (mock.handle(0), mock.handle(1));
    for size in HUGE.into_iter().chain([1 << 34]) {
        mock.script(device, KEY, &[claiming(size, text("a"))]);
        mock.script(program, CL_PROGRAM_NUM_DEVICES, &[values(&[2_u32])]);
        mock.script(program, CL_PROGRAM_BINARY_SIZES, &[values(&[1, size])]);
        mock.script(
            mock.platform,
            CL_DEVICE_TYPE_ALL,
            &[claiming(u32::MAX as usize * 8, bytes([]))],
        );
        let allocations = allocator::during(|| {
            assert_eq!(cl::clGetDeviceInfo::<String>(device, KEY), Err(TOO_LARGE));
            assert_eq!(cl::clGetDeviceInfo::<Vec<u64>>(device, KEY), Err(TOO_LARGE));
            assert_eq!(info::<CL_PROGRAM_BINARIES>(program), Err(TOO_LARGE));
            assert_eq!(cl::clGetDeviceIDs(mock.platform, CL_DEVICE_TYPE_ALL), Err(TOO_LARGE));
        });
        // A report needs the program's symbols.
        let most = if cfg!(feature = "debug") { 1 << 28 } else { 1 << 12 };
        assert!(allocations.bytes < most, "{} bytes", allocations.bytes);
    }
}

pub unsafe fn an_enumeration_is_whole_or_an_error(mock: &Mock) {
    let devices: [cl_device_id; 16] = std::array::from_fn(|index| mock.handle(index % 7));
    let list = |length: usize| handles(&devices[..length]);
    let growing = Vec::from_iter((1..=16).map(list));
    let cases: [Case<usize>; 9] = [
        (&[failure(CL_DEVICE_NOT_FOUND)], Ok(0)),
        (&[list(0)], Ok(0)),
        (&[list(2), failure(CL_DEVICE_NOT_FOUND)], Ok(0)),
        (&[list(1), list(3)], Ok(3)),
        (&[list(3), list(1)], Ok(1)),
        (&growing, Err(INVALID)),
        (&[silent(list(2))], Err(INVALID)),
        (&[list(2), silent(list(2))], Ok(2)),
        (&[list(2), failure(-7777)], Err(Error(-7777))),
    ];
    for (number, (replies, expected)) in cases.into_iter().enumerate() {
        mock.script(mock.platform, CL_DEVICE_TYPE_ALL, replies);
        let expected = expected.map(|length| devices[..length].to_vec());
        assert_eq!(
            cl::clGetDeviceIDs(mock.platform, CL_DEVICE_TYPE_ALL),
            expected,
            "case {number}"
        );
    }
}

pub unsafe fn binaries_are_whole_or_an_error(mock: &Mock) {
    let program: cl_program = mock.handle(0);
    let (three, two) = (|| values(&[3_usize, 0, 2]), || values(&[3_usize, 0]));
    let whole = || Ok(vec![vec![1; 3], vec![], vec![3; 2]]);
    // The number of devices, the answer about the sizes, and the sizes that the driver goes by.
    let cases = [
        (3, three(), three(), whole()),
        (3, three(), silent(three()), whole()),
        (0, bytes([]), bytes([]), Ok(vec![])),
        (3, two(), two(), Err(INVALID)),
        (2, three(), three(), Err(INVALID)),
        (2, two(), three(), Err(INVALID)),
        (2, two(), truncating(three()), Err(INVALID)),
        (3, three(), two(), Err(INVALID)),
        (2, bytes([0; 12]), two(), Err(INVALID)),
        (3, silent(three()), three(), Err(INVALID)),
        (3, three(), failure(-7777), Err(Error(-7777))),
    ];
    for (number, (devices, sizes, binaries, expected)) in cases.into_iter().enumerate() {
        mock.script(program, CL_PROGRAM_NUM_DEVICES, &[values::<u32>(&[devices])]);
        mock.script(program, CL_PROGRAM_BINARY_SIZES, &[sizes]);
        mock.script(program, CL_PROGRAM_BINARIES, &[binaries]);
        assert_eq!(info::<CL_PROGRAM_BINARIES>(program), expected, "case {number}");
    }
}

pub unsafe fn the_generic_form_does_not_ask_for_binaries(mock: &Mock) {
    let (program, key): (cl_program, _) = (mock.handle(0), CL_PROGRAM_BINARIES);
    mock.script(program, key, &[values(&[3_usize])]);
    let entries = super::costs::entries(mock, || {
        assert_eq!(cl::clGetProgramInfo::<Vec<*mut u8>>(program, key), Err(INVALID));
        assert_eq!(cl::clGetProgramInfo::<[usize; 1]>(program, key), Err(INVALID));
        assert_eq!(cl::clGetProgramInfo::<String>(program, key), Err(INVALID));
    });
    assert_eq!(entries, 0);
}

pub unsafe fn a_list_of_names_follows_only_whole_pointers(mock: &Mock) {
    let (device, key): (cl_device_id, _) = (mock.handle(0), CL_DEVICE_SPIRV_EXTENSIONS);
    let names = [c"one".as_ptr(), c"".as_ptr(), c"\xFF".as_ptr()];
    let cases: [Case<&[&str]>; 7] = [
        (&[values(&names)], Ok(&["one", "", "\u{FFFD}"])),
        (&[bytes([])], Ok(&[])),
        (&[values(&names), values(&names[..1])], Ok(&["one"])),
        (&[values(&names[..1]), values(&names[..2])], Ok(&["one", ""])),
        (&[values(&[names[0], null()])], Err(INVALID)),
        (&[claiming(16, values(&names[..1]))], Err(INVALID)),
        (&[bytes([1; 12])], Err(INVALID)),
    ];
    for (number, (replies, expected)) in cases.into_iter().enumerate() {
        mock.script(device, key, replies);
        let expected = expected.map(|names| Vec::from_iter(names.iter().map(|&name| name.into())));
        assert_eq!(info::<CL_DEVICE_SPIRV_EXTENSIONS>(device), expected, "case {number}");
    }
}

pub unsafe fn only_known_keys_are_widened(mock: &Mock) {
    let (device, key): (cl_device_id, _) = (mock.handle(0), CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES);
    let cases = [
        (values(&[0x8000_0003_u32]), Ok(0x8000_0003)),
        (values(&[1_u64 << 40]), Ok(1 << 40)),
        (values(&[3_u16]), Err(INVALID)),
        (bytes([]), Err(INVALID)),
        (truncating(bytes([1; 12])), Err(INVALID)),
        (silent(values(&[3_u32])), Err(INVALID)),
    ];
    for (reply, expected) in cases {
        mock.script(device, key, &[reply]);
        assert_eq!(info::<CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES>(device), expected);
    }
    for key in [key, CL_DEVICE_TYPE] {
        mock.script(device, key, &[values(&[3_u32])]);
    }
    assert_eq!(cl::clGetDeviceInfo::<u64>(device, key), Err(INVALID));
    assert_eq!(info::<CL_DEVICE_TYPE>(device), Err(INVALID));
}

pub unsafe fn nvidias_odd_answers_are_converted(mock: &Mock) {
    let (queue, device): (cl_command_queue, cl_device_id) = (mock.handle(0), mock.handle(1));
    for (reply, expected) in [
        (values(&[0_u32]), Ok(std::ptr::null_mut())),
        (values(&[8_u32]), Err(INVALID)),
        (values(&[queue]), Ok(queue)),
    ] {
        mock.script(queue, CL_QUEUE_DEVICE_DEFAULT, &[reply]);
        assert_eq!(info::<CL_QUEUE_DEVICE_DEFAULT>(queue), expected);
    }
    let (program, key): (cl_program, _) =
        (mock.handle(2), CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE);
    mock.script(program, key, &[values(&[77_u32])]);
    assert_eq!(info::<CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE>((program, device)), Ok(77));
    for (reply, expected) in [
        (text("OpenCL C 1.2 "), Ok(CL_MAKE_VERSION(1, 2, 0))),
        (values(&[CL_MAKE_VERSION(3, 0, 1)]), Ok(CL_MAKE_VERSION(3, 0, 1))),
        (text("OpenCL 1.2"), Err(INVALID)),
    ] {
        mock.script(device, CL_DEVICE_OPENCL_C_NUMERIC_VERSION_KHR, &[reply]);
        assert_eq!(info::<CL_DEVICE_OPENCL_C_NUMERIC_VERSION_KHR>(device), expected);
    }
}

pub unsafe fn a_version_is_right_or_an_error(mock: &Mock) {
    let device: cl_device_id = mock.handle(0);
    let cases: [Case<_>; 11] = [
        (&[text("OpenCL 1.0 Vendor 3.0")], Ok((1, 0))),
        (&[text("OpenCL 10.12 ")], Ok((10, 12))),
        (&[bytes(*b"OpenCL 3.1")], Ok((3, 1))),
        (&[text("OpenCL 2"), text("OpenCL 2.1 Vendor")], Ok((2, 1))),
        (&[bytes(*b"OpenCL 3.")], Err(INVALID)),
        (&[text("OpenCL 1024.0")], Err(INVALID)),
        (&[text("OpenCL 1.99999999999")], Err(INVALID)),
        (&[text("")], Err(INVALID)),
        (&[silent(text("OpenCL 3.0"))], Err(INVALID)),
        (&[claiming(usize::MAX, text("OpenCL 3.0"))], Err(TOO_LARGE)),
        (&[failure(-7777)], Err(Error(-7777))),
    ];
    for (number, (replies, expected)) in cases.into_iter().enumerate() {
        mock.script(mock.platform, CL_PLATFORM_VERSION, replies);
        mock.script(device, CL_DEVICE_VERSION, replies);
        let expected = expected.map(|(major, minor)| CL_MAKE_VERSION(major, minor, 0));
        let versions = [cl::platform_version(mock.platform), cl::device_version(device)];
        assert_eq!(versions, [expected; 2], "case {number}");
    }
}

pub unsafe fn a_changing_answer_is_never_a_mixture(mock: &Mock) {
    let (mut random, mut outcomes) = (Random(51), [0; 2]);
    for _ in 0..ROUNDS {
        // Each answer repeats its own length, so any cut or mixture shows.
        let replies = [(); 6].map(|()| {
            let length = 1 + random.below(12);
            let reply = bytes(vec![length as u8; length]);
            Reply { truncates: random.below(2) == 0, ..reply }
        });
        let answer = ask::<Vec<[u8; 2]>>(mock, &replies);
        match &answer {
            Ok(pairs) => assert!(replies.iter().any(|reply| reply.bytes == pairs.as_flattened())),
            Err(error) => assert_eq!(*error, INVALID),
        }
        outcomes[usize::from(answer.is_ok())] += 1;
    }
    assert_often(&outcomes);
}
