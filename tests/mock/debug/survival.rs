//! A fork, an exit or a report at a bad moment neither hangs nor aborts.

use super::*;
use crate::allocator;
use std::sync::{mpsc, Barrier};

const FAILURE: &str = "OpenCL: clFinish failed with CL_INVALID_COMMAND_QUEUE";

/// Runs the exit handlers.
fn exit() {
    unsafe {
        libc::write(libc::STDERR_FILENO, c"exits\n".as_ptr().cast(), 6);
        libc::exit(0)
    }
}

/// Makes and releases an object. The mode allocates for that, at times while it holds a lock.
unsafe fn one_life(context: Sendable<cl_context>) {
    cl::release(cl::clCreateBuffer(context.get(), 0, 4).unwrap()).unwrap();
}

/// Runs `test` for each allocation of a process's first [`one_life`].
unsafe fn at_each_allocation(mock: &Mock, test: impl Fn(Sendable<cl_context>, usize)) {
    let context = Sendable::new(known_context(mock, 0));
    let count = printed(|| eprint!("{}", allocator::during(|| one_life(context)).count));
    let count = count.parse().unwrap();
    assert!(count > 3, "{count}");
    (0..count).for_each(|number| test(context, number));
}

pub unsafe fn a_child_is_forked_while_another_thread_is_in_the_mode(mock: &Mock) {
    static PAUSE: Barrier = Barrier::new(2);
    at_each_allocation(mock, |context, number| {
        printed(|| {
            let pause = || _ = [PAUSE.wait(), PAUSE.wait()];
            let other = std::thread::spawn(move || {
                allocator::interrupted(number, pause, || one_life(context))
            });
            PAUSE.wait();
            printed(|| {
                one_life(context);
                exit();
            });
            PAUSE.wait();
            other.join().unwrap();
        });
    });
}

/// As a signal's handler may.
pub unsafe fn a_thread_exits_from_within_the_mode(mock: &Mock) {
    at_each_allocation(mock, |context, number| {
        let text = printed(|| allocator::interrupted(number, exit, || one_life(context)));
        assert!(text.contains("exits"), "{text}");
    });
}

pub unsafe fn another_thread_holds_the_lock_of_standard_error(mock: &Mock) {
    let text = printed(|| {
        let (sender, receiver) = mpsc::channel();
        std::thread::spawn(move || {
            std::mem::forget(std::io::stderr().lock());
            sender.send(())
        });
        receiver.recv().unwrap();
        lone_buffer!(mock, 0);
        clFinish(null_mut());
        exit();
    });
    kit::assert_contains(&text, &[FAILURE, "OpenCL: 1 object was never released (1 buffer)"]);
}

pub unsafe fn a_report_has_little_address_space(_: &Mock) {
    for mebibytes in [1, 4, 16, 64, 200, 300] {
        let text = printed(|| {
            let sizes = std::fs::read_to_string("/proc/self/statm").unwrap();
            let pages: u64 = sizes.split(' ').next().unwrap().parse().unwrap();
            let limit = pages * libc::sysconf(libc::_SC_PAGESIZE) as u64 + (mebibytes << 20);
            let limit = libc::rlimit { rlim_cur: limit, rlim_max: limit };
            assert_eq!(libc::setrlimit(libc::RLIMIT_AS, &limit), 0);
            clFinish(null_mut())
        });
        kit::assert_contains(&text, &[FAILURE]);
    }
}
