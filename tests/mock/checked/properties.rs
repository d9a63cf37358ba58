//! Property lists that are whole, or cut short anywhere.

use super::*;
use kit::Random;
use libopencl_sys::checked as cl;

const INNER: [u64; 3] = [
    CL_MEM_DEVICE_HANDLE_LIST_KHR,
    CL_SEMAPHORE_DEVICE_HANDLE_LIST_KHR,
    CL_SEMAPHORE_EXPORT_HANDLE_TYPES_KHR,
];

/// Some pairs, whose value may be 0, and inner lists. The final 0 is included. Also gives the
/// position of each key.
fn whole_list(random: &mut Random) -> (Vec<i64>, Vec<usize>) {
    let (mut list, mut keys) = (Vec::new(), Vec::new());
    for _ in 0..random.below(4) {
        keys.push(list.len());
        if random.below(2) == 0 {
            list.push(random.pick(&INNER) as i64);
            list.extend((0..random.below(4)).map(|device| 0x100 + device as i64));
            list.push(0);
        } else {
            list.extend([0x7001 + random.below(9) as i64, random.pick(&[0, 1, -1])]);
        }
    }
    list.push(0);
    (list, keys)
}

fn cut<T>(list: &[i64], convert: fn(i64) -> T) -> Box<[T]> {
    list.iter().copied().map(convert).collect()
}

/// The driver has read all of `given`, and then only zeros. With no entry, it has had null.
#[track_caller]
fn assert_read(read: &[i64], given: &[i64]) {
    if matches!(given, [] | [0]) {
        return assert_eq!(read, []);
    }
    let zeros = read.strip_prefix(given).unwrap_or_else(|| panic!("{read:x?} for {given:x?}"));
    assert!(matches!(zeros, [] | [0] | [0, 0]), "{read:x?} for {given:x?}");
}

pub unsafe fn a_list_ends_within_its_memory_unless_it_ends_in_a_key(mock: &Mock) {
    let (watch, mut random, mut outcomes) = (Watch::new(mock), Random(11), [0; 4]);
    let (context, device) = (mock.handle(0), mock.handle(1));
    for _ in 0..ROUNDS {
        let (whole, keys) = whole_list(&mut random);
        let given = &whole[..whole.len().saturating_sub(random.pick(&[0, 1, 2, 2, 3]))];
        let (list, (format, desc)) = (cut(given, |entry| entry as u64), Default::default());
        let calls: [&dyn Fn() -> _; 4] = [
            &|| cl::clCreateBufferWithProperties(context, &list, 0, 4).map(drop),
            &|| cl::clCreateCommandQueueWithProperties(context, device, &list).map(drop),
            &|| cl::clCreateImageWithProperties(context, &list, 0, &format, &desc, ()).map(drop),
            &|| cl::clCreateContext(&cut(given, |entry| entry as isize), &[device], None).map(drop),
        ];
        // The ICD loader reads a context's list too, as pairs.
        let calls = &calls[..if list.iter().any(|entry| INNER.contains(entry)) { 3 } else { 4 }];
        if keys.contains(&given.len().wrapping_sub(1)) {
            calls.iter().for_each(|call| assert_eq!(watch.refusal(call), INVALID, "{given:x?}"));
            outcomes[3] += 1;
            continue;
        }
        for call in calls {
            assert_eq!(call(), Ok(()), "{given:x?}");
            assert_read(&watch.list(), given);
        }
        outcomes[watch.list().len().saturating_sub(given.len())] += 1;
    }
    assert_often(&outcomes);
}

pub unsafe fn flags_in_the_list_count_as_flags(mock: &Mock) {
    let (watch, context, key) = (Watch::new(mock), mock.handle(0), CL_MEM_FLAGS.into());
    let (used, copied) = (CL_MEM_USE_HOST_PTR, CL_MEM_COPY_HOST_PTR);
    let lists: [(&[u64], bool); 7] = [
        (&[key, used], true),
        (&[key, used | CL_MEM_READ_ONLY, key, CL_MEM_READ_ONLY, 0], true),
        (&[INNER[0], 0x100, 0, key, CL_MEM_READ_ONLY, key, used], true),
        (&[key, copied], false),
        (&[0x7001, key, used, 1], false),
        (&[INNER[0], 0x100, key, used, 0], false),
        (&[key, copied, 0, key, used], false),
    ];
    for (list, is_used) in lists {
        let shared = || cl::clCreateBufferWithProperties(context, list, 0, &[0; 4]).map(drop);
        match is_used {
            true => assert_eq!(watch.refusal(shared), Error(CL_INVALID_HOST_PTR), "{list:x?}"),
            false => assert_eq!(shared(), Ok(()), "{list:x?}"),
        }
        cl::clCreateBufferWithProperties(context, list, 0, &mut [0; 4]).unwrap();
    }
    let twice = || cl::clCreateBufferWithProperties(context, &[key, used], used, &[0; 4]);
    assert_eq!(watch.refusal(twice), Error(CL_INVALID_HOST_PTR));
}

pub unsafe fn a_partition_ends_within_its_memory_or_is_refused(mock: &Mock) {
    let (watch, mut random, mut outcomes) = (Watch::new(mock), Random(12), [0; 2]);
    let (device, stand_in) = (mock.handle(0), control(mock.platform, c"mock_sub_devices"));
    let fission = ext::ExtDeviceFission::load_with(None, |_| stand_in).unwrap().checked();
    for _ in 0..ROUNDS {
        // Zero is a compute unit's name.
        let names = Vec::from_iter((0..random.below(4)).map(|_| random.below(3) as i64));
        let counts = Vec::from_iter(names.iter().map(|name| name + 1));
        let by_counts = random.pick(&[
            CL_DEVICE_PARTITION_BY_COUNTS as i64,
            CL_DEVICE_PARTITION_BY_COUNTS_EXT as i64,
        ]);
        let by_names = CL_DEVICE_PARTITION_BY_NAMES_INTEL as i64;
        let whole = match random.below(4) {
            0 => vec![CL_DEVICE_PARTITION_EQUALLY as i64, 2, 0],
            1 => [&[by_counts], &counts[..], &[0, 0]].concat(),
            _ => [&[by_names], &names[..], &[-1, 0]].concat(),
        };
        let given = &whole[..whole.len().saturating_sub(random.below(4))];
        let is_cut = given.len() == 1 || given.first() == Some(&by_names) && !given.contains(&-1);
        let calls: [&dyn Fn() -> _; 2] =
            [&|| cl::clCreateSubDevices(device, &cut(given, |entry| entry as isize)), &|| {
                fission.clCreateSubDevicesEXT(device, &cut(given, |entry| entry as u64))
            }];
        for call in calls {
            if is_cut {
                assert_eq!(watch.refusal(call), INVALID, "{given:x?}");
            } else {
                assert_eq!(call(), Ok(vec![device]), "{given:x?}");
                assert_read(&watch.list(), given);
            }
        }
        outcomes[usize::from(is_cut)] += 1;
    }
    assert_often(&outcomes);
}
