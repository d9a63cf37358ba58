//! Closures, the context's callback, and the program of a failed link.

use super::*;
use crate::allocator;
use libopencl_sys::checked as cl;
use std::ffi::{c_int, c_void, CStr};
use std::os::unix::process::ExitStatusExt;
use std::ptr::null_mut;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::sync::Mutex;

const FAILED: Error = Error(CL_OUT_OF_RESOURCES);
const POINTERS: [*mut c_void; 2] = [8 as _, 16 as _];

static RUNS: AtomicUsize = AtomicUsize::new(0);
static DROPS: AtomicUsize = AtomicUsize::new(0);

/// What a closure owns: the handle that it expects, in a heap block for valgrind to watch.
struct Token(Box<usize>);

impl Token {
    fn new(handle: *mut c_void) -> Self {
        Self(Box::new(handle as usize))
    }

    fn run<T>(&self, handle: *mut T) {
        assert_eq!(handle as usize, *self.0);
        RUNS.fetch_add(1, SeqCst);
    }
}

impl Drop for Token {
    fn drop(&mut self) {
        DROPS.fetch_add(1, SeqCst);
    }
}

/// The runs and drops since the last time.
fn counts() -> [usize; 2] {
    [&RUNS, &DROPS].map(|count| count.swap(0, SeqCst))
}

type Register = unsafe fn(*mut c_void, Token) -> Result<(), Error>;

const FUNCTIONS: [Register; 6] = [
    |on, token| unsafe {
        cl::clSetEventCallback(on.cast(), CL_COMPLETE, move |event, status| {
            assert_eq!(status, CL_COMPLETE);
            token.run(event)
        })
    },
    |on, token| unsafe { cl::clSetMemObjectDestructorCallback(on.cast(), move |it| token.run(it)) },
    |on, token| unsafe { cl::clSetContextDestructorCallback(on.cast(), move |it| token.run(it)) },
    |on, token| unsafe { cl::clSetProgramReleaseCallback(on.cast(), move |it| token.run(it)) },
    |on, token| unsafe { free_with(on, &POINTERS, token, &[]) },
    |on, token| unsafe { free_with(on, &[], token, &[]) },
];

unsafe fn free_with(
    queue: *mut c_void,
    pointers: &[*mut c_void],
    token: Token,
    wait: &[cl_event],
) -> Result<(), Error> {
    let count = pointers.len();
    let free = move |queue, pointers: &[_]| {
        assert_eq!(pointers, &POINTERS[..count]);
        token.run(queue)
    };
    cl::enqueue_svm_free_with(queue.cast(), pointers, free, wait, None)
}

/// Gives each function a closure, and expects these runs and drops when it has returned, and these
/// more when the driver has called back.
unsafe fn expect(mock: &Mock, outcome: Result<(), Error>, at_once: [usize; 2], later: [usize; 2]) {
    let call_back: unsafe extern "C" fn() = control(mock.platform, c"mock_call_back");
    let object = mock.handle(0);
    mock.script(
        object,
        REGISTER,
        &[failure(outcome.map_or_else(|error| error.0, |()| CL_SUCCESS))],
    );
    for register in FUNCTIONS {
        let life = || {
            assert_eq!((register(object, Token::new(object)), counts()), (outcome, at_once));
            call_back();
            assert_eq!(counts(), later);
        };
        // With feature `dynamic`, a function's first call looks it up. With `debug`, the first few
        // failures from a place are remembered.
        let allocations =
            (0..5).map(|_| allocator::during(life)).fold(None, |_, it| Some(it)).unwrap();
        assert_eq!(allocations.count, allocations.frees);
    }
}

unsafe fn run_at_once(mock: &Mock) {
    *control::<*mut bool>(mock.platform, c"mock_runs_at_once") = true;
}

pub unsafe fn a_closure_is_kept_until_it_runs(mock: &Mock) {
    expect(mock, Ok(()), [0, 0], [1, 1]);
}

pub unsafe fn a_closure_may_run_during_the_call(mock: &Mock) {
    run_at_once(mock);
    expect(mock, Ok(()), [1, 1], [0, 0]);
}

pub unsafe fn a_closure_is_dropped_if_the_call_fails(mock: &Mock) {
    expect(mock, Err(FAILED), [0, 1], [0, 0]);
}

pub unsafe fn a_closure_that_ran_in_a_failing_call_is_not_dropped_again(mock: &Mock) {
    run_at_once(mock);
    expect(mock, Err(FAILED), [1, 1], [0, 0]);
}

pub unsafe fn a_closure_is_dropped_if_the_call_is_refused(mock: &Mock) {
    let (watch, queue, events) = (Watch::new(mock), mock.handle(0), too_many());
    let refusal = watch.refusal(|| free_with(queue, &POINTERS, Token::new(queue), events));
    assert_eq!((refusal, counts()), (Error(CL_INVALID_EVENT_WAIT_LIST), [0, 1]));
    // The ICD loader refuses these.
    for register in FUNCTIONS {
        watch.refusal(|| register(null_mut(), Token::new(queue)));
        assert_eq!(counts(), [0, 1]);
    }
}

pub unsafe fn a_callback_without_its_data_runs_no_closure(mock: &Mock) {
    let [lose_data, call_back]: [unsafe extern "C" fn(); 2] =
        [c"mock_lose_data", c"mock_call_back"].map(|name| control(mock.platform, name));
    for register in FUNCTIONS {
        register(mock.handle(0), Token::new(mock.handle(0))).unwrap();
        lose_data();
        assert_eq!(counts(), [0, 0]);
        call_back();
        assert_eq!(counts(), [1, 1]);
    }
}

pub unsafe fn a_closure_may_run_on_another_thread(mock: &Mock) {
    let call_back: unsafe extern "C" fn() = control(mock.platform, c"mock_call_back");
    for register in FUNCTIONS {
        register(mock.handle(0), Token::new(mock.handle(0))).unwrap();
        std::thread::spawn(move || call_back()).join().unwrap();
        assert_eq!(counts(), [1, 1]);
    }
}

fn fatal_signal<T>(work: impl FnOnce() -> T) -> Option<c_int> {
    kit::forked(work).signal()
}

pub unsafe fn a_panic_in_a_callback_aborts(mock: &Mock) {
    const SIGABRT: Option<c_int> = Some(6);
    // So that a core file goes with the folder, and no time goes into backtraces.
    std::env::set_current_dir(kit::scratch()).unwrap();
    std::panic::set_hook(Box::new(|panic| eprintln!("{panic}")));
    run_at_once(mock);
    let object = mock.handle(0);
    for register in FUNCTIONS {
        assert_eq!(fatal_signal(|| register(object, Token::new(object))), None);
        // This token expects another handle.
        assert_eq!(fatal_signal(|| register(object, Token::new(null_mut()))), SIGABRT);
    }
    let create = || cl::clCreateContext(&[], &[object.cast()], Some(|_, _| panic!()));
    assert_eq!(fatal_signal(create), SIGABRT);
}

pub unsafe fn a_contexts_callback_is_safe_from_whatever_the_driver_passes(mock: &Mock) {
    static HEARD: Mutex<Vec<String>> = Mutex::new(Vec::new());
    fn hear(text: &CStr, data: &[u8]) {
        HEARD.lock().unwrap().push(format!("{text:?} {:?}", String::from_utf8_lossy(data)));
    }
    for callback in [Some(hear as fn(&CStr, &[u8])), None] {
        cl::clCreateContext(&[], &[mock.handle(0)], callback).unwrap();
    }
    let heard = [("text", "dat"), ("no data", ""), ("", ""), ("huge", ""), ("swapped", "")];
    assert_eq!(*HEARD.lock().unwrap(), heard.map(|(text, data)| format!("{text:?} {data:?}")));
}

pub unsafe fn the_program_of_a_failed_link_is_handed_over_or_released(mock: &Mock) {
    let (context, program, stale): (cl_context, cl_program, cl_program) =
        (mock.handle(0), mock.handle(1), mock.handle(2));
    let failure_to_link = Err(Error(CL_LINK_PROGRAM_FAILURE));
    // What the driver gives; then the result, and the program that is left over.
    let cases = [
        (CL_SUCCESS, program, Ok(program), null_mut()),
        (CL_LINK_PROGRAM_FAILURE, program, failure_to_link, program),
        (CL_LINK_PROGRAM_FAILURE, null_mut(), failure_to_link, null_mut()),
    ];
    for (status, given, result, left) in cases {
        mock.script(context, LINK, &[failure(status)]);
        mock.script(context, LINKED, &[values(&[given])]);
        let mut failed = stale;
        assert_eq!(cl::clLinkProgram(context, &[], c"", &[stale], Some(&mut failed)), result);
        assert_eq!((failed, mock.calls()), (left, vec![(LINK, context.cast())]));

        assert_eq!(cl::clLinkProgram(context, &[], c"", &[stale], None), result);
        let release = (!left.is_null()).then_some((RELEASE, left.cast()));
        assert_eq!(mock.calls()[1..], *release.as_slice());
    }
    let mut failed = stale;
    let refusal = cl::clLinkProgram(context, too_many(), c"", &[stale], Some(&mut failed));
    assert_eq!((refusal, failed), (Err(INVALID), null_mut()));
}
