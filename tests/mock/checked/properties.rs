//! Property lists that are whole, or cut short anywhere.

use super::*;
use kit::Random;
use libopencl_sys::checked as cl;

/// Some pairs, whose value may be 0, and inner lists. The final 0 is included.
fn whole_list(random: &mut Random) -> Vec<i64> {
    let mut list = Vec::new();
    for _ in 0..random.below(4) {
        if random.below(3) == 0 {
            list.push(CL_MEM_DEVICE_HANDLE_LIST_KHR as i64);
            list.extend((0..random.below(3)).map(|device| 0x100 + device as i64));
            list.push(0);
        } else {
            list.extend([0x7001 + random.below(9) as i64, random.pick(&[0, 1, -1])]);
        }
    }
    list.push(0);
    list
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

pub unsafe fn a_list_ends_within_its_memory_wherever_it_is_cut(mock: &Mock) {
    let (watch, mut random, mut zeros_read) = (Watch::new(mock), Random(11), [0; 3]);
    let (context, device) = (mock.handle(0), mock.handle(1));
    for _ in 0..ROUNDS {
        let whole = whole_list(&mut random);
        let given = &whole[..whole.len().saturating_sub(random.below(4))];
        let list = cut(given, |entry| entry as u64);
        cl::clCreateBufferWithProperties(context, &list, 0, 4).unwrap();
        assert_read(&watch.list(), given);
        zeros_read[watch.list().len().saturating_sub(given.len())] += 1;
        cl::clCreateCommandQueueWithProperties(context, device, &list).unwrap();
        assert_read(&watch.list(), given);
        let (format, desc) = Default::default();
        cl::clCreateImageWithProperties(context, &list, 0, &format, &desc, ()).unwrap();
        assert_read(&watch.list(), given);
        // The ICD loader reads this one too, as pairs.
        if !given.contains(&(CL_MEM_DEVICE_HANDLE_LIST_KHR as i64)) {
            cl::clCreateContext(&cut(given, |entry| entry as isize), &[device], None).unwrap();
            assert_read(&watch.list(), given);
        }
    }
    assert_often(&zeros_read);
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
        let is_endless = given.first() == Some(&by_names) && !given.contains(&-1);
        let calls: [&dyn Fn() -> _; 2] =
            [&|| cl::clCreateSubDevices(device, &cut(given, |entry| entry as isize)), &|| {
                fission.clCreateSubDevicesEXT(device, &cut(given, |entry| entry as u64))
            }];
        for call in calls {
            if is_endless {
                assert_eq!(watch.refusal(call), INVALID, "{given:x?}");
            } else {
                assert_eq!(call(), Ok(vec![device]), "{given:x?}");
                assert_read(&watch.list(), given);
            }
        }
        outcomes[usize::from(is_endless)] += 1;
    }
    assert_often(&outcomes);
}
