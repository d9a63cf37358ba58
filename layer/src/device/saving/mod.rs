//! Saves a sample of launches for the simulator. The reads go into the launch's own queue, just before
//! it, and straight into the command's files.

mod contents;
mod plan;

use super::dispatches::Dispatch;
use super::driver::{self, next, OwnedEvent};
use super::log::Log;
use super::queues::Queue;
use super::sync::{lock, wait_until};
use super::{events, pending};
use crate::command::{self, Link};
use contents::Contents;
use libopencl_sys::*;
use plan::Plan;
use protocol::channel::{Answer, Message};
use protocol::device::{Position, Range};
use protocol::launch::{self, Candidate, Launch, Sizes, SAMPLES_OF_A_KERNEL};
use std::path::PathBuf;
use std::sync::{atomic::Ordering::Relaxed, Arc, Mutex};
use std::time::Duration;

/// How long a launch waits until it is saved, since on a CPU it may kill the process. Earlier commands
/// may be waiting for the host, as one that reads a host pipe is.
const PATIENCE: Duration = Duration::from_secs(2);

/// A launch that is in the sample, until it is known whether the driver takes it.
pub struct Saving {
    link: &'static Link,
    kernel: String,
    /// Its entry among the kernel's samples.
    sample: (Arc<Mutex<Vec<Range>>>, Range),
    folder: Option<PathBuf>,
    state: State,
}

enum State {
    /// The command has enough launches like it, or has given its own reason.
    NotWanted,
    Impossible(String),
    Reading(Box<Launch>, Contents),
    Written,
}

/// Gives whether the launch is in the sample.
fn choose(samples: &Mutex<Vec<Range>>, range: Range) -> bool {
    let mut samples = lock(samples);
    let is_new = samples.len() < SAMPLES_OF_A_KERNEL && !samples.contains(&range);
    if is_new {
        samples.push(range);
    }
    is_new
}

/// Tells the command that a launch cannot be saved, unless its kernel has had a sample.
pub unsafe fn decline(dispatch: &Dispatch, log: &Log, reason: &str) {
    let identity = dispatch.kernel.identity(log);
    let link = command::link().filter(|link| link.settings().simulates);
    if let Some(link) = link.filter(|_| {
        lock(&identity.samples).is_empty() && !dispatch.kernel.has_declined.swap(true, Relaxed)
    }) {
        link.ask(&Message::NotSaved {
            kernel: identity.text.name.clone(),
            reason: reason.into(),
            folder: None,
        });
    }
}

impl Saving {
    /// `waits` is the launch's wait list.
    pub unsafe fn start(
        queue: &Queue,
        dispatch: &Dispatch,
        number: u64,
        waits: &[cl_event],
        log: &Log,
    ) -> Option<Self> {
        let link = command::link().filter(|link| link.settings().simulates)?;
        let (identity, range) = (dispatch.kernel.identity(log), dispatch.range);
        let is_empty = range.global[..range.dimensions].contains(&0);
        if is_empty
            || !choose(&identity.samples, range)
                && !link.settings().is_aimed_at(&identity.text.name, number)
        {
            return None;
        }
        let (kernel, sample) = (identity.text.name.clone(), (identity.samples.clone(), range));
        let mut saving = Self { link, kernel, sample, folder: None, state: State::NotWanted };
        saving.state =
            saving.read(queue, dispatch, number, waits, log).unwrap_or_else(State::Impossible);
        if !events::is_user_event_open() {
            saving.wait(queue);
        }
        Some(saving)
    }

    unsafe fn read(
        &mut self,
        queue: &Queue,
        dispatch: &Dispatch,
        number: u64,
        waits: &[cl_event],
        log: &Log,
    ) -> Result<State, String> {
        let recipe = dispatch.kernel.origin.clone()?;
        let plan = Plan::new(dispatch, dispatch.kernel.identity(log))?;
        let (kernel, sizes) = (self.kernel.clone(), sizes(&dispatch.range));
        let bytes = plan.allocations.iter().map(|it| it.size as u64).sum();
        let candidate = Candidate {
            kernel: kernel.clone(),
            program: recipe.hash,
            sizes: sizes.clone(),
            number,
            bytes,
        };
        let Some(Answer::SaveIn(folder)) = self.link.ask(&Message::Offer(candidate)) else {
            return Ok(State::NotWanted);
        };
        let contents = Contents::read(queue, &plan, self.folder.insert(folder), waits)?;
        let place =
            log.with_texts(|texts| texts.place(dispatch.place).cloned()).unwrap_or_default();
        let launch = Launch {
            kernel,
            program: recipe.program.clone(),
            sizes,
            arguments: plan.arguments,
            allocations: plan.allocations,
            device: device(queue.device),
            pid: std::process::id(),
            function: place.function,
            place: place.description,
            frames: place.frames,
        };
        Ok(State::Reading(Box::new(launch), contents))
    }

    unsafe fn wait(&mut self, queue: &Queue) {
        let State::Reading(_, contents) = &self.state else { return };
        if !contents.events.is_empty() {
            next::clFlush(queue.handle);
        }
        if wait_until(PATIENCE, || contents.have_arrived() != Ok(false)) {
            self.write();
        }
    }

    /// The launch's file comes last, and so shows that the contents are there.
    unsafe fn write(&mut self) {
        let (State::Reading(launch, contents), Some(folder)) = (&self.state, &self.folder) else {
            return;
        };
        self.state = match contents.have_arrived() {
            Ok(true) => match launch.write(folder) {
                Ok(()) => State::Written,
                Err(error) => State::Impossible(format!("it could not be saved: {error}")),
            },
            _ => State::Impossible("its memory could not be read".into()),
        };
    }

    /// On a queue that is out of order, the launch must wait for these.
    pub fn events(&self) -> Vec<Arc<OwnedEvent>> {
        match &self.state {
            State::Reading(_, contents) => contents.events.clone(),
            _ => Vec::new(),
        }
    }

    pub unsafe fn finish(mut self, is_accepted: bool, position: &Position) {
        if !is_accepted {
            let (samples, range) = &self.sample;
            lock(samples).retain(|it| it != range);
            self.folder.map(|folder| self.link.ask(&Message::Withdrawn { folder }));
        } else if let State::Reading(..) = self.state {
            let on_end = move |has_run| {
                match has_run {
                    true => self.write(),
                    false => self.state = State::Impossible("it is not known to have run".into()),
                }
                self.tell();
            };
            pending::on_end(position, Box::new(on_end));
        } else {
            self.tell();
        }
    }

    fn tell(self) {
        let message = match (self.state, self.folder) {
            (State::Written, Some(folder)) => Message::Saved { folder },
            (State::Impossible(reason), folder) => {
                Message::NotSaved { kernel: self.kernel, reason, folder }
            }
            _ => return,
        };
        self.link.ask(&message);
    }
}

fn sizes(range: &Range) -> Sizes {
    let list = |sizes: [usize; 3]| sizes[..range.dimensions].to_vec();
    Sizes { offset: list(range.offset), global: list(range.global), local: range.local.map(list) }
}

unsafe fn device(device: cl_device_id) -> launch::Device {
    let text = |key| driver::text(next::clGetDeviceInfo, device, key);
    let small = |key| driver::info::<_, cl_uint>(next::clGetDeviceInfo, device, key).unwrap_or(0);
    let large = |key| driver::info::<_, cl_ulong>(next::clGetDeviceInfo, device, key).unwrap_or(0);
    launch::Device {
        version: text(CL_DEVICE_VERSION),
        extensions: text(CL_DEVICE_EXTENSIONS),
        has_images: small(CL_DEVICE_IMAGE_SUPPORT) != CL_FALSE,
        address_bits: small(CL_DEVICE_ADDRESS_BITS),
        max_work_group_size: driver::info(
            next::clGetDeviceInfo,
            device,
            CL_DEVICE_MAX_WORK_GROUP_SIZE,
        )
        .unwrap_or(0),
        local_memory_size: large(CL_DEVICE_LOCAL_MEM_SIZE),
        constant_memory_size: large(CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE),
        global_memory_size: large(CL_DEVICE_GLOBAL_MEM_SIZE),
    }
}
