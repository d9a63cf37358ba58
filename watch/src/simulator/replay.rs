//! The child process that Oclgrind runs: it makes one saved launch again.

use super::{buffers, includes::SavedTree, options, source::unit_name};
use anyhow::{anyhow, bail, Context, Result};
use libopencl_sys::{checked as cl, *};
use protocol::launch::{contents_file, ImageShape, Launch, Program, Sizes, Unit, Value};
use serde::{Deserialize, Serialize};
use std::ffi::CString;
use std::os::unix::fs::FileExt;
use std::{fs, path::Path, ptr};

/// Names the saved launch, and makes the command replay it.
pub const VARIABLE: &str = "OPENCL_WATCH_REPLAY";
const FILE: &str = "progress.json";

/// Where the program has left the local size to the driver, a group gets at most this many work-items.
const CHOSEN_GROUP: usize = 64;
const ACCESS: cl_mem_flags = CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY;

/// How far the child has come.
#[derive(Default, Serialize, Deserialize)]
pub struct Progress {
    /// Each argument's, as in `global const int* in`.
    pub declarations: Vec<String>,
    /// Whether the local size is the replay's own choice.
    pub chose_local_size: bool,
    pub has_finished: bool,
    pub failure: Option<String>,
}

impl Progress {
    pub fn read(folder: &Path) -> Self {
        let text = fs::read(folder.join(FILE)).unwrap_or_default();
        serde_json::from_slice(&text).unwrap_or_default()
    }

    fn write(&self, folder: &Path) -> Result<()> {
        Ok(fs::write(folder.join(FILE), serde_json::to_vec(self)?)?)
    }
}

pub fn main(folder: &Path) -> Result<()> {
    let mut progress = Progress::default();
    // SAFETY: Oclgrind has preloaded its functions, and it checks what a kernel does.
    match unsafe { replay(folder, &mut progress) } {
        Ok(()) => progress.has_finished = true,
        Err(error) => progress.failure = Some(format!("{error:#}")),
    }
    progress.write(folder)
}

/// # Safety
/// The process's OpenCL functions are Oclgrind's.
unsafe fn replay(folder: &Path, progress: &mut Progress) -> Result<()> {
    let launch = Launch::read(folder)?;
    // SAFETY: the caller's promise. Each object is made here, and lives to the end of the process.
    unsafe {
        dynamic::load_with(|name| libc::dlsym(libc::RTLD_DEFAULT, name.as_ptr()))?;
        let device = cl::clGetDeviceIDs(cl::clGetPlatformIDs()?[0], CL_DEVICE_TYPE_ALL)?[0];
        let context = cl::clCreateContext(&[], &[device], None)?;
        let queue = cl::clCreateCommandQueue(context, device, 0)?;
        // Before the build, which makes buffers for the program's constants. So ours have known numbers.
        let memory =
            make_memory(context, &launch, folder).context("Oclgrind refuses its memory")?;
        let program = build(context, device, &launch.program, folder)?;
        let kernel = cl::clCreateKernel(program, &CString::new(&*launch.kernel)?)
            .context("Oclgrind's build lacks the kernel")?;
        for (index, (value, memory)) in (0..).zip(launch.arguments.iter().zip(memory)) {
            set_argument(context, kernel, index, value, memory)
                .with_context(|| format!("Oclgrind refuses its argument {index}"))?;
            progress.declarations.push(declaration(kernel, index)?);
        }

        let Sizes { offset, global, local } = &launch.sizes;
        let required = cl::info::<CL_KERNEL_COMPILE_WORK_GROUP_SIZE>((kernel, device))?;
        let required = (required[0] > 0).then(|| required[..global.len()].to_vec());
        let given = local.clone().or(required);
        progress.chose_local_size = given.is_none();
        progress.write(folder)?;
        let local = given.unwrap_or_else(|| choose_local_size(global));
        cl::clEnqueueNDRangeKernel(queue, kernel, Some(offset), global, Some(&local), &[], None)
            .context("Oclgrind refuses its sizes")?;
        Ok(cl::clFinish(queue)?)
    }
}

/// Oclgrind would take groups of one, and so run only two work-items.
fn choose_local_size(global: &[usize]) -> Vec<usize> {
    let mut room = CHOSEN_GROUP;
    let choose = |(index, &size): (usize, &usize)| {
        let most = if index + 1 < global.len() { room.isqrt() } else { room };
        let local = (1..=most).rfind(|&local| size.is_multiple_of(local)).unwrap_or(1);
        room /= local;
        local
    };
    global.iter().enumerate().map(choose).collect()
}

/// Gives each argument's object, or null.
///
/// # Safety
/// The context is valid.
unsafe fn make_memory(context: cl_context, launch: &Launch, folder: &Path) -> Result<Vec<cl_mem>> {
    let mut objects = vec![ptr::null_mut(); launch.arguments.len()];
    for buffer in buffers::of(launch) {
        let mut bytes = vec![0_u8; buffer.range.len()];
        let contents = fs::File::open(contents_file(folder, buffer.allocation))?;
        contents.read_exact_at(&mut bytes, buffer.range.start as u64)?;
        let values = || buffer.arguments.iter().map(|(index, _)| &launch.arguments[*index]);
        let access = values().fold(ACCESS, |shared, value| match value {
            Value::Buffer { flags, .. } | Value::Image { flags, .. } => shared & flags,
            _ => 0,
        });
        let flags = access | CL_MEM_COPY_HOST_PTR;
        let shapes = Vec::from_iter(values().filter_map(|value| match value {
            Value::Image { shape, .. } => Some(shape),
            _ => None,
        }));
        // SAFETY: the caller's promise.
        let whole = unsafe {
            match shapes[..] {
                [] => cl::clCreateBuffer(context, flags, &bytes)?,
                [shape, ..] if shapes.len() == values().count() => {
                    make_image(context, flags, shape, &bytes)?
                }
                _ => bail!("an image shares it with a buffer"),
            }
        };
        for (index, range) in &buffer.arguments {
            let start = match launch.arguments[*index] {
                Value::Pointer { offset, .. } => offset,
                _ => range.start,
            };
            let region =
                cl_buffer_region { origin: start - buffer.range.start, size: range.end - start };
            objects[*index] = match region.size == bytes.len() {
                true => whole,
                // SAFETY: the buffer was just made. Oclgrind takes any origin.
                false => unsafe {
                    cl::clCreateSubBuffer(whole, 0, CL_BUFFER_CREATE_TYPE_REGION, &region)?
                },
            };
        }
    }
    Ok(objects)
}

/// # Safety
/// The context is valid.
unsafe fn make_image(
    context: cl_context,
    flags: cl_mem_flags,
    shape: &ImageShape,
    pixels: &[u8],
) -> Result<cl_mem> {
    let format = cl_image_format {
        image_channel_order: shape.channel_order,
        image_channel_data_type: shape.channel_type,
    };
    let mut description = cl_image_desc {
        image_type: shape.image_type,
        image_width: shape.width,
        image_height: shape.height,
        image_depth: shape.depth,
        image_array_size: shape.array_size,
        ..Default::default()
    };
    // SAFETY: the caller's promise.
    unsafe {
        if shape.image_type == CL_MEM_OBJECT_IMAGE1D_BUFFER {
            description.buffer = cl::clCreateBuffer(context, flags, pixels)?;
            return Ok(cl::clCreateImage(context, 0, &format, &description, ())?);
        }
        Ok(cl::clCreateImage(context, flags, &format, &description, pixels)?)
    }
}

/// # Safety
/// The context and its device are valid.
unsafe fn build(
    context: cl_context,
    device: cl_device_id,
    program: &Program,
    folder: &Path,
) -> Result<cl_program> {
    let compile = |(index, unit): (usize, &Unit)| {
        let source = format!("#line 1 \"{}\"\n{}", unit_name(program, index), unit.source);
        let includes = SavedTree(folder.join(format!("includes-{index}"))).enter(program, unit)?;
        let options = format!("{includes} {}", options::for_the_simulator(&unit.options));
        // SAFETY: the caller's promise.
        unsafe { compile(context, device, &source, &options, unit) }
    };
    let units = program.units.iter().enumerate().map(compile).collect::<Result<Vec<_>>>()?;
    match units[..] {
        // A compiled unit is a whole program to Oclgrind.
        [only] => Ok(only),
        // SAFETY: the caller's promise.
        _ => unsafe { cl::clLinkProgram(context, &[device], c"", &units, None) }
            .context("it does not link in Oclgrind"),
    }
}

/// # Safety
/// The context and its device are valid.
unsafe fn compile(
    context: cl_context,
    device: cl_device_id,
    source: &str,
    options: &str,
    unit: &Unit,
) -> Result<cl_program> {
    let (mut headers, mut names) = (Vec::new(), Vec::new());
    // SAFETY: the caller's promise.
    unsafe {
        for (name, text) in &unit.headers {
            headers.push(cl::clCreateProgramWithSource(context, &[text])?);
            names.push(CString::new(&**name)?);
        }
        let names = Vec::from_iter(names.iter().map(CString::as_c_str));
        let program = cl::clCreateProgramWithSource(context, &[source])?;
        if cl::clCompileProgram(program, &[device], &CString::new(options)?, &headers, &names)
            .is_ok()
        {
            return Ok(program);
        }
        let log = cl::info::<CL_PROGRAM_BUILD_LOG>((program, device))?;
        let first = log.lines().find_map(|line| line.split_once("error: ")).unwrap_or_default().1;
        Err(anyhow!("it does not build in Oclgrind: {first}"))
    }
}

/// # Safety
/// The objects are valid.
unsafe fn set_argument(
    context: cl_context,
    kernel: cl_kernel,
    index: cl_uint,
    value: &Value,
    memory: cl_mem,
) -> Result<(), Error> {
    // SAFETY: the caller's promise.
    unsafe {
        match value {
            Value::Bytes(bytes) => cl::clSetKernelArg(kernel, index, &bytes[..]),
            Value::Local(size) => cl::set_local_argument(kernel, index, *size),
            &Value::Sampler { is_normalized, addressing, filter } => {
                let sampler = cl::clCreateSampler(context, is_normalized, addressing, filter)?;
                cl::clSetKernelArg(kernel, index, &sampler)
            }
            Value::Null | Value::Buffer { .. } | Value::Pointer { .. } | Value::Image { .. } => {
                cl::clSetKernelArg(kernel, index, &memory)
            }
        }
    }
}

/// # Safety
/// The kernel is valid.
unsafe fn declaration(kernel: cl_kernel, index: cl_uint) -> Result<String, Error> {
    let of = (kernel, index);
    // SAFETY: the caller's promise.
    let (space, qualifiers, kind, name) = unsafe {
        (
            cl::info::<CL_KERNEL_ARG_ADDRESS_QUALIFIER>(of)?,
            cl::info::<CL_KERNEL_ARG_TYPE_QUALIFIER>(of)?,
            cl::info::<CL_KERNEL_ARG_TYPE_NAME>(of)?,
            cl::info::<CL_KERNEL_ARG_NAME>(of)?,
        )
    };
    let prefix = match (space, qualifiers & CL_KERNEL_ARG_TYPE_CONST != 0) {
        _ if !kind.ends_with('*') => "",
        (CL_KERNEL_ARG_ADDRESS_GLOBAL, true) => "global const ",
        (CL_KERNEL_ARG_ADDRESS_GLOBAL, false) => "global ",
        (CL_KERNEL_ARG_ADDRESS_LOCAL, _) => "local ",
        _ => "constant ",
    };
    Ok(format!("{prefix}{kind} {name}"))
}

#[cfg(test)]
mod tests {
    use super::choose_local_size;

    #[test]
    fn a_chosen_group_divides_the_launch_in_each_dimension() {
        assert_eq!(choose_local_size(&[1000]), [50]);
        assert_eq!(choose_local_size(&[1024, 1024]), [8, 8]);
        assert_eq!(choose_local_size(&[101, 64, 7]), [1, 8, 7]);
    }
}
