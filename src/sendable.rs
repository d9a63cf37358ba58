//! Handles that cross threads.

use crate::headers::plain::Handle;

/// One of OpenCL's handles, such as `cl_mem`, for code that is generic over [`Sendable`]. It is sealed.
#[diagnostic::on_unimplemented(message = "`{Self}` is not an OpenCL handle, such as `cl_mem`")]
pub trait SendableHandle: Handle {}

impl<H: Handle> SendableHandle for H {}

/// A handle that may go to another thread.
///
/// Handles are raw pointers, so Rust keeps them on their thread, though OpenCL does not. This owns
/// nothing: the object must stay alive while the other thread uses it, and a kernel's arguments
/// are still set by one thread at a time.
///
/// ```
/// use libopencl_sys::*;
/// use std::thread::{spawn, JoinHandle};
///
/// unsafe fn finish_in_the_background(queue: cl_command_queue) -> JoinHandle<Result<(), Error>> {
///     let queue = Sendable::new(queue);
///     spawn(move || check(unsafe { clFinish(queue.get()) }))
/// }
/// ```
///
/// It takes no other pointer:
///
/// ```compile_fail,E0277
/// libopencl_sys::Sendable::new(std::ptr::null_mut::<u8>());
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct Sendable<H>(H);

// SAFETY: a handle is only an address. Each use of it is an unsafe call.
unsafe impl<H: SendableHandle> Send for Sendable<H> {}
// SAFETY: as above.
unsafe impl<H: SendableHandle> Sync for Sendable<H> {}

impl<H: SendableHandle> Sendable<H> {
    /// Wraps one of OpenCL's handles, such as a `cl_mem`.
    #[inline]
    pub const fn new(handle: H) -> Self {
        Self(handle)
    }

    /// The handle.
    #[inline]
    pub const fn get(self) -> H {
        self.0
    }
}
