//! A launch that is saved for the simulator: a folder with `launch.json`, and a file for the
//! contents of each allocation.

use crate::{includes::IncludedFile, Frame};
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};
use std::{fs, io};

const FILE: &str = "launch.json";

/// How many launches of one kernel are saved, each with other sizes.
pub const SAMPLES_OF_A_KERNEL: usize = 3;

/// A launch that could be saved. The command decides, since it knows all processes and the limits.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Candidate {
    pub kernel: String,
    /// A hash of the [`Program`] without its folder, which is the same in every process.
    pub program: u64,
    pub sizes: Sizes,
    /// The process's first launch of a kernel of this name is 1.
    pub number: u64,
    /// The sum of its allocations' sizes.
    pub bytes: u64,
}

/// Each list has one entry for each dimension.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Sizes {
    pub offset: Vec<usize>,
    pub global: Vec<usize>,
    /// `None` if the program left it to the driver.
    pub local: Option<Vec<usize>>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Launch {
    pub kernel: String,
    pub program: Program,
    pub sizes: Sizes,
    pub arguments: Vec<Value>,
    /// Arguments that overlap share one.
    pub allocations: Vec<Allocation>,
    pub device: Device,
    pub pid: u32,
    /// The OpenCL function that made the launch.
    pub function: String,
    /// As in `clEnqueueNDRangeKernel at a.c:3`, with its callers on further lines.
    pub place: String,
    pub frames: Vec<Frame>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Program {
    /// One, if it was built in one step.
    pub units: Vec<Unit>,
    /// `Some` if the units were compiled and then linked.
    pub link_options: Option<String>,
    /// The process's current folder at the build, from which includes are found.
    pub folder: PathBuf,
}

#[derive(Clone, Debug, Hash, Serialize, Deserialize)]
pub struct Unit {
    pub source: String,
    pub options: String,
    /// The name and the source of each header that `clCompileProgram` got.
    pub headers: Vec<(String, String)>,
    pub included: Vec<IncludedFile>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Value {
    /// A scalar, a vector or a struct.
    Bytes(Vec<u8>),
    /// That many bytes of local memory.
    Local(usize),
    Null,
    /// A buffer or a sub-buffer, with its own `cl_mem_flags`.
    Buffer {
        allocation: usize,
        offset: usize,
        size: usize,
        flags: u64,
    },
    /// A pointer into SVM or USM, which may reach all of its allocation.
    Pointer {
        allocation: usize,
        offset: usize,
    },
    /// Its allocation holds the pixels, with no padding between rows or slices.
    Image {
        allocation: usize,
        flags: u64,
        shape: ImageShape,
    },
    Sampler {
        is_normalized: bool,
        addressing: u32,
        filter: u32,
    },
}

/// The fields of `cl_image_format` and `cl_image_desc`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ImageShape {
    pub channel_order: u32,
    pub channel_type: u32,
    pub image_type: u32,
    pub width: usize,
    pub height: usize,
    pub depth: usize,
    pub array_size: usize,
}

/// Its contents before the launch are in [`contents_file`].
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Allocation {
    pub size: usize,
    /// Where SVM or USM starts for the program. By that, a pointer that is stored in memory is found.
    pub address: Option<u64>,
}

/// The real device's answers to `clGetDeviceInfo`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Device {
    /// `CL_DEVICE_VERSION`.
    pub version: String,
    pub extensions: String,
    pub has_images: bool,
    pub address_bits: u32,
    pub max_work_group_size: usize,
    pub local_memory_size: u64,
    pub constant_memory_size: u64,
    pub global_memory_size: u64,
}

pub fn contents_file(folder: &Path, allocation: usize) -> PathBuf {
    folder.join(format!("allocation-{allocation}"))
}

impl Launch {
    pub fn write(&self, folder: &Path) -> io::Result<()> {
        fs::write(folder.join(FILE), serde_json::to_vec(self)?)
    }

    pub fn read(folder: &Path) -> io::Result<Self> {
        Ok(serde_json::from_slice(&fs::read(folder.join(FILE))?)?)
    }
}
