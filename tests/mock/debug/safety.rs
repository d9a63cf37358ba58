//! A program that survives without the feature survives with it.

use super::*;
use crate::old_driver::of_1_1;
use kit::Random;

/// The codes that have a cause, and one that has none.
const CODES: [cl_int; 13] = [-5, -11, -13, -30, -34, -37, -45, -46, -51, -52, -54, -59, -9999];

/// Makes each call that has a cause fail with `code`, and gives the reports.
unsafe fn fail_with(mock: &Mock, it: Objects, code: cl_int) -> Vec<debug::Report> {
    let Objects { context, queue, program, kernel, buffer } = it;
    for call in [ENQUEUE, CREATE, SET_ARGUMENT] {
        mock.script(context, call, &[failure(code)]);
    }
    let region = cl_buffer_region { origin: 4, size: 64 };
    let outcomes = [
        cl::clBuildProgram(program, &[], c""),
        cl::clCreateKernel(program, c"other").map(drop),
        cl::clSetKernelArg(kernel, 0, &1),
        cl::clSetKernelArg(kernel, 1, &buffer),
        queue::enqueue_kernel(queue, kernel, &[6, 6], Some(&[4, 4]), &[], None),
        queue::write(queue, buffer, &[0; 64]),
        cl::clCreateBuffer(context, 0, 64).map(drop),
        cl::clCreateSubBuffer(buffer, 0, CL_BUFFER_CREATE_TYPE_REGION, &region).map(drop),
    ];
    assert_eq!(outcomes, [Err(Error(code)); 8]);
    let reports = seen(()).reports;
    assert_eq!(reports.iter().filter(|it| it.kind() == Kind::Failure).count(), 8, "{reports:#?}");
    reports
}

pub unsafe fn garbage_answers_change_no_outcome(mock: &Mock) {
    let (mut random, [device]) = (Random(19), mock.devices([""]));
    let mut with_cause = 0;
    for _ in 0..60 {
        mock.script(device, CREATE, &[Reply::default()]);
        let objects = Objects::new(mock, device);
        let size = random.pick(&[0, 1, 4, 4, 8, 8, 24, 25]);
        let noise =
            bytes(Vec::from_iter((0..size).map(|_| random.pick(&[0, 0, 0, 1, b';', 0xFF]))));
        let claimed = random.pick(&[size, size, size, 0, 1 << 40, usize::MAX]);
        mock.script(device, ANY_KEY, &[Reply { claimed, ..noise }]);
        let reports = fail_with(mock, objects, random.pick(&CODES));
        with_cause += reports.iter().filter(|it| it.to_string().lines().count() > 3).count();
    }
    assert!(with_cause > 100, "{with_cause}");
}

pub unsafe fn a_driver_of_1_1_gets_no_newer_question(mock: &Mock) {
    let device = of_1_1(mock);
    let objects = Objects::new(mock, device);
    mock.script(device, CL_KERNEL_NUM_ARGS, &[values(&[2_u32])]);
    mock.script(device, CL_KERNEL_FUNCTION_NAME, &[text("old")]);
    let reports = Vec::from_iter(CODES.into_iter().flat_map(|code| fail_with(mock, objects, code)));
    kit::assert_contains(&format!("{reports:?}"), &["argument 1 of kernel `old` was never set"]);
}

pub unsafe fn a_garbage_handle_is_never_followed(mock: &Mock) {
    let Objects { queue, kernel, .. } = Objects::new(mock, mock.devices([""])[0]);
    for code in CODES {
        mock.script(queue, ENQUEUE, &[failure(code)]);
        for garbage in [0, 1, 0xDEAD_BEEF, usize::MAX] {
            cl::clSetKernelArg(kernel, 0, &(garbage as cl_mem)).unwrap();
            let (wait, local) = ([garbage as cl_event; 2], Some(&[3][..]));
            seen(queue::enqueue_kernel(queue, garbage as _, &[4], local, &wait, None))
                .is_failure("clEnqueueNDRangeKernel", &[&format!("({code})")]);
            seen(cl::clEnqueueCopyBuffer(queue, garbage as _, garbage as _, 0, 0, 4, &wait, None))
                .is_failure("clEnqueueCopyBuffer", &[&format!("({code})")]);
        }
    }
    // The ICD loader refuses these before anything is read.
    let (none, small) = (null_mut(), 8 as *const usize);
    seen(clEnqueueNDRangeKernel(none, kernel, 3, small, small, small, 9, small.cast(), null_mut()))
        .is_failure("clEnqueueNDRangeKernel", &["global_work_size = 0x8"]);
    seen(clEnqueueNDRangeKernel(none, kernel, !0, &0, &0, &0, !0, null(), null_mut()))
        .is_failure("clEnqueueNDRangeKernel", &["`command_queue` is null"]);
}

pub unsafe fn a_newer_function_is_reported_before_it_crashes(mock: &Mock) {
    let device = of_1_1(mock);
    let Objects { queue, .. } = Objects::new(mock, device);
    let file = kit::scratch().join("report");
    let copy = file.clone();
    debug::set_reporter(move |report| _ = kit::write(copy.clone(), report.to_string()));
    let (status, line) = placed(kit::forked(|| cl::clEnqueueBarrierWithWaitList(queue, &[], None)));
    assert_eq!(status.code(), None, "it did not crash");
    let start = "OpenCL: clEnqueueBarrierWithWaitList needs OpenCL 1.2, but the platform has 1.1";
    kit::assert_contains(&std::fs::read_to_string(file).unwrap(), &[start, &line]);
}

pub unsafe fn a_log_may_be_too_long_or_have_control_characters(mock: &Mock) {
    let [device] = mock.devices([""]);
    let Objects { program, .. } = Objects::new(mock, device);
    mock.script(program, ENQUEUE, &[failure(CL_BUILD_PROGRAM_FAILURE)]);
    mock.script(program, CL_PROGRAM_DEVICES, &[handles(&[device])]);
    mock.script(program, CL_PROGRAM_BUILD_LOG, &[Reply { claimed: 17 << 20, ..text("error") }]);
    seen(cl::clBuildProgram(program, &[], c""))
        .is_failure("clBuildProgram", &["the log is too long to show"]);

    mock.script(program, CL_PROGRAM_BUILD_LOG, &[text("\x1b[2Jerror\x07")]);
    seen(cl::clBuildProgram(program, &[], c""))
        .is_failure("clBuildProgram", &[r"\u{1b}[2Jerror\u{7}"]);
}

pub unsafe fn a_contexts_callback_does_not_hear_of_the_modes_questions(mock: &Mock) {
    use std::ffi::{c_char, c_void};
    use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
    type Notify = unsafe extern "system" fn(*const c_char, *const c_void, usize, *mut c_void);
    static HEARD: AtomicUsize = AtomicUsize::new(0);
    static NOTIFY: std::sync::OnceLock<Notify> = std::sync::OnceLock::new();
    extern "system" fn hear(_: *const c_char, _: *const c_void, _: usize, _: *mut c_void) {
        HEARD.fetch_add(1, SeqCst);
    }
    // A driver that tells the callback of each question that it cannot answer.
    unsafe extern "C" fn create(_: usize, _: u32, devices: *const usize, notify: Notify) -> usize {
        NOTIFY.set(notify).unwrap();
        *devices
    }
    unsafe extern "C" fn refuse() -> cl_int {
        NOTIFY.get().unwrap()(c"unknown key".as_ptr(), null(), 0, null_mut());
        CL_INVALID_VALUE
    }
    listen();
    let device = mock.devices([""])[0];
    let table = &mut **device.cast::<*mut cl_icd_dispatch>();
    *(&raw mut table.clCreateContext).cast() = create as *const ();
    *(&raw mut table.clGetContextInfo).cast() = refuse as *const ();
    let context = clCreateContext(null(), 1, &device, Some(hear), null_mut(), &mut 0);
    // The mode asks again, to find the cause.
    seen(clGetContextInfo(context, CL_MEM_SIZE, 0, null_mut(), &mut 0))
        .is_failure("clGetContextInfo", &["no answer"]);
    assert_eq!(HEARD.load(SeqCst), 1);
}
