//! Closures as callbacks, with the user events of OpenCL 1.1.

use crate::session::Session;
use libopencl_sys::checked::{self as cl, info};
use libopencl_sys::*;
use std::sync::mpsc::{channel, Receiver, RecvTimeoutError};
use std::time::Duration;

/// All that was sent, once every closure with a sender has been dropped.
pub fn received<T>(receiver: Receiver<T>) -> Vec<T> {
    let next = || match receiver.recv_timeout(Duration::from_secs(20)) {
        Err(RecvTimeoutError::Timeout) => panic!("a closure was never dropped"),
        outcome => outcome.ok(),
    };
    std::iter::from_fn(next).collect()
}

pub unsafe fn a_user_event_calls_its_closure_once(s: &Session) {
    let (gate, (sender, receiver)) = (cl::clCreateUserEvent(s.context).unwrap(), channel());
    let report = move |event, status| sender.send((Sendable::new(event), status)).unwrap();
    cl::clSetEventCallback(gate, CL_COMPLETE, report).unwrap();
    assert!(receiver.try_recv().is_err());
    cl::clSetUserEventStatus(gate, CL_COMPLETE).unwrap();
    let [(event, status)] = received(receiver)[..] else { panic!("not one call") };
    assert_eq!((event.get(), status), (gate, CL_COMPLETE));
}

pub unsafe fn a_closure_takes_a_handle_along(s: &Session) {
    let (buffer, (sender, receiver)) = (s.buffer(&[0; 3]), channel());
    let (handle, mut event) = (Sendable::new(buffer), std::ptr::null_mut());
    let gate = cl::clCreateUserEvent(s.context).unwrap();
    cl::clEnqueueFillBuffer(s.queue, buffer, &7, 0, 12, &[gate], Some(&mut event)).unwrap();
    let report = move |_, status| sender.send((status, info::<CL_MEM_SIZE>(handle.get()))).unwrap();
    cl::clSetEventCallback(event, CL_COMPLETE, report).unwrap();
    cl::clSetUserEventStatus(gate, CL_COMPLETE).unwrap();
    cl::clFinish(s.queue).unwrap();
    assert_eq!(received(receiver), [(CL_COMPLETE, Ok(12))]);
    assert_eq!(s.content::<cl_int>(buffer), [7; 3]);
}

pub unsafe fn destructors_run_last_registered_first(s: &Session) {
    let (buffer, (sender, receiver)) = (cl::clCreateBuffer(s.context, 0, 4).unwrap(), channel());
    for (number, sender) in [(1, sender.clone()), (2, sender)] {
        let report = move |memory| sender.send((number, memory as usize)).unwrap();
        cl::clSetMemObjectDestructorCallback(buffer, report).unwrap();
    }
    assert!(receiver.try_recv().is_err());
    cl::clReleaseMemObject(buffer).unwrap();
    assert_eq!(received(receiver), [(2, buffer as usize), (1, buffer as usize)]);
}

pub unsafe fn a_refused_closure_is_dropped(s: &Session) {
    let (gate, (sender, receiver)) = (cl::clCreateUserEvent(s.context).unwrap(), channel());
    let outcome = cl::clSetEventCallback(gate, 77, move |_, status| sender.send(status).unwrap());
    assert_eq!((outcome, received(receiver)), (super::REFUSED, vec![]));
    cl::clSetUserEventStatus(gate, CL_COMPLETE).unwrap();
}

pub unsafe fn a_contexts_callback_hears_of_a_failure(s: &Session) {
    static HEARD: std::sync::Mutex<String> = std::sync::Mutex::new(String::new());
    let hear = |text: &std::ffi::CStr, data: &[u8]| {
        *HEARD.lock().unwrap() = format!("{} {data:?}", text.to_string_lossy())
    };
    let context = cl::clCreateContext(&[], &[s.device], Some(hear)).unwrap();
    let queue = cl::clCreateCommandQueue(context, std::ptr::null_mut(), 0);
    assert_eq!(queue, Err(Error(CL_INVALID_DEVICE)));
    kit::assert_contains(&HEARD.lock().unwrap(), &["clCreateCommandQueue", " []"]);
}
