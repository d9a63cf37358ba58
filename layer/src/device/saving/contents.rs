//! Reads a launch's memory into files, with no wait.

use super::plan::{self, Plan, Read, Source};
use crate::device::driver::{self, checked, next, own_event, own_memory, Next, OwnedEvent};
use crate::device::memory::Memory;
use crate::device::queues::Queue;
use libopencl_sys::*;
use memmap2::MmapRaw;
use protocol::device::MemoryKind;
use protocol::launch::contents_file;
use std::ffi::c_void;
use std::os::fd::AsRawFd;
use std::{fs::File, io, path::Path, ptr::null_mut, sync::Arc};

pub struct Contents {
    files: Vec<MmapRaw>,
    pub events: Vec<Arc<OwnedEvent>>,
}

impl Contents {
    pub unsafe fn read(
        queue: &Queue,
        plan: &Plan,
        folder: &Path,
        waits: &[cl_event],
    ) -> Result<Self, String> {
        let map = |(index, it): (usize, &protocol::launch::Allocation)| {
            mapped(&contents_file(folder, index), it.size)
        };
        let files: io::Result<_> = plan.allocations.iter().enumerate().map(map).collect();
        let files = files.map_err(|error| format!("it could not be saved: {error}"))?;
        let mut contents = Self { files, events: Vec::new() };
        for read in &plan.reads {
            let place = contents.files[read.allocation].as_mut_ptr().add(read.offset).cast();
            let event =
                enqueue(queue, read, place, waits).map_err(|_| "its memory could not be read")?;
            contents.events.extend(event.map(Arc::new));
        }
        Ok(contents)
    }

    pub unsafe fn have_arrived(&self) -> Result<bool, cl_int> {
        self.events
            .iter()
            .try_fold(true, |all, event| Ok(all & driver::has_completed(event.handle)?))
    }
}

impl Drop for Contents {
    fn drop(&mut self) {
        // SAFETY: the events are ours.
        if unsafe { self.have_arrived() } != Ok(true) {
            // The driver may yet write there.
            std::mem::forget(std::mem::take(&mut self.files));
        }
    }
}

fn mapped(path: &Path, size: usize) -> io::Result<MmapRaw> {
    let file = File::create_new(path)?;
    // In a sparse file, a full disk would crash the program.
    // SAFETY: the file is open.
    match unsafe { libc::posix_fallocate(file.as_raw_fd(), 0, size as _) } {
        0 => MmapRaw::map_raw(&file),
        error => Err(io::Error::from_raw_os_error(error)),
    }
}

unsafe fn enqueue(
    queue: &Queue,
    read: &Read,
    place: *mut c_void,
    waits: &[cl_event],
) -> Result<Option<OwnedEvent>, cl_int> {
    let ((count, list), mut event) = (driver::wait_list(waits), null_mut());
    let (handle, size) = (queue.handle, read.size);
    let is_readable =
        |it: &Memory| it.flags & (CL_MEM_HOST_NO_ACCESS | CL_MEM_HOST_WRITE_ONLY) == 0;
    checked(match &read.source {
        Source::Buffer(it) if is_readable(it) => next::clEnqueueReadBuffer(
            handle,
            it.handle as _,
            CL_FALSE,
            0,
            size,
            place,
            count,
            list,
            &mut event,
        ),
        Source::Image(it, shape) if is_readable(it) => {
            let (origin, region) = ([0; 3], plan::region(shape));
            let (origin, region) = (origin.as_ptr(), region.as_ptr());
            next::clEnqueueReadImage(
                handle,
                it.handle as _,
                CL_FALSE,
                origin,
                region,
                0,
                0,
                place,
                count,
                list,
                &mut event,
            )
        }
        Source::Buffer(it) => {
            return through_copy(queue, size, place, |copy, event| {
                next::clEnqueueCopyBuffer(
                    handle,
                    it.handle as _,
                    copy,
                    0,
                    0,
                    size,
                    count,
                    list,
                    event,
                )
            })
        }
        Source::Image(it, shape) => {
            return through_copy(queue, size, place, |copy, event| {
                let (origin, region) = ([0; 3], plan::region(shape));
                next::clEnqueueCopyImageToBuffer(
                    handle,
                    it.handle as _,
                    copy,
                    origin.as_ptr(),
                    region.as_ptr(),
                    0,
                    count,
                    list,
                    event,
                )
            })
        }
        Source::Pointer(it, _) if it.kind == MemoryKind::Svm => next::clEnqueueSVMMemcpy(
            handle,
            CL_FALSE,
            place,
            it.address as _,
            size,
            count,
            list,
            &mut event,
        ),
        Source::Pointer(it, _) => {
            let copy: Option<Next<clEnqueueMemcpyINTEL_fn>> =
                driver::extension(queue.context.platform, c"clEnqueueMemcpyINTEL");
            copy.ok_or(CL_INVALID_OPERATION)?(
                handle,
                CL_FALSE,
                place,
                it.address as _,
                size,
                count,
                list,
                &mut event,
            )
        }
    })?;
    Ok(own_event(event))
}

/// For memory that the host may not read. `copy` enqueues a copy of it to the buffer that it gets.
unsafe fn through_copy(
    queue: &Queue,
    size: usize,
    place: *mut c_void,
    copy: impl FnOnce(cl_mem, *mut cl_event) -> cl_int,
) -> Result<Option<OwnedEvent>, cl_int> {
    let (mut status, mut copied, mut event) = (CL_SUCCESS, null_mut(), null_mut());
    let buffer =
        own_memory(next::clCreateBuffer(queue.context.handle, 0, size, null_mut(), &mut status))
            .ok_or(status)?;
    checked(copy(buffer.handle, &mut copied))?;
    let _copied = own_event(copied);
    checked(next::clEnqueueReadBuffer(
        queue.handle,
        buffer.handle,
        CL_FALSE,
        0,
        size,
        place,
        1,
        &copied,
        &mut event,
    ))?;
    Ok(own_event(event))
}
