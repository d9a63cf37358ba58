//! Makes every kind of object that a driver has, and asks each for all its typed keys.

use super::every_key::{self as ask, Comparison};
use super::{command_buffer, images, semaphore, usm};
use crate::session::Session;
use libopencl_sys::checked::{self as cl, info};
use libopencl_sys::{ext::*, *};
use std::ptr::null_mut;

pub unsafe fn every_key_that_is_answered_raw_is_answered_typed(s: &Session) {
    let c = &mut Comparison { driver: s.driver, answered: 0, differences: Vec::new() };
    devices_and_queues(s, c);
    memory(s, c);
    let kernel = programs_and_events(s, c);
    extensions(s, c, kernel);
    eprintln!("{} answers", c.answered);
    assert!(c.differences.is_empty(), "{}", c.differences.join("\n"));
    assert!(c.answered > 150);
}

unsafe fn devices_and_queues(s: &Session, c: &mut Comparison) {
    ask::clGetPlatformInfo(c, s.platform);
    ask::clGetDeviceInfo(c, s.device);
    if s.driver.sub_devices {
        let parts = cl::clCreateSubDevices(s.device, &[CL_DEVICE_PARTITION_EQUALLY, 1]).unwrap();
        ask::clGetDeviceInfo(c, parts[0]);
    }
    let properties = [CL_CONTEXT_PLATFORM, s.platform as cl_context_properties];
    ask::clGetContextInfo(c, s.context);
    ask::clGetContextInfo(c, cl::clCreateContext(&properties, &[s.device], None).unwrap());
    ask::clGetCommandQueueInfo(c, s.queue);
}

unsafe fn memory(s: &Session, c: &mut Comparison) {
    let buffer = s.buffer(&[0; 4]);
    let region = cl_buffer_region { origin: 0, size: 4 };
    let part = cl::clCreateSubBuffer(buffer, 0, CL_BUFFER_CREATE_TYPE_REGION, &region).unwrap();
    ask::clGetMemObjectInfo(c, buffer);
    ask::clGetMemObjectInfo(c, part);
    if s.driver.device_address >= Some((1, 0, 0)) {
        let properties = [CL_MEM_DEVICE_PRIVATE_ADDRESS_EXT, CL_TRUE.into()];
        ask::clGetMemObjectInfo(
            c,
            cl::clCreateBufferWithProperties(s.context, &properties, 0, 4).unwrap(),
        );
    }
    if s.driver.images {
        for image in images::SHAPES.iter().chain([&images::OF_BUFFER]).map(|shape| shape.image(s)) {
            ask::clGetMemObjectInfo(c, image);
            ask::clGetImageInfo(c, image);
        }
        let sampler = cl::clCreateSampler(s.context, true, CL_ADDRESS_REPEAT, CL_FILTER_NEAREST);
        ask::clGetSamplerInfo(c, sampler.unwrap());
    }
    if info::<CL_DEVICE_PIPE_SUPPORT>(s.device) == Ok(true) {
        let pipe = cl::clCreatePipe(s.context, 0, 4, 8, &[]).unwrap();
        ask::clGetMemObjectInfo(c, pipe);
        ask::clGetPipeInfo(c, pipe);
    }
}

unsafe fn programs_and_events(s: &Session, c: &mut Comparison) -> cl_kernel {
    let kernel = s.step_kernel(s.buffer(&[0; 2]));
    let program = info::<CL_KERNEL_PROGRAM>(kernel).unwrap();
    let unbuilt = cl::clCreateProgramWithSource(s.context, &["kernel void k() {}"]).unwrap();
    for program in [program, unbuilt] {
        ask::clGetProgramInfo(c, program);
        ask::clGetProgramBuildInfo(c, program, s.device);
    }
    ask::clGetKernelInfo(c, kernel);
    ask::clGetKernelArgInfo(c, kernel, 0);
    ask::clGetKernelWorkGroupInfo(c, kernel, s.device);

    let (queue, mut event) = (queue::create(s.context, s.device, true).unwrap(), null_mut());
    cl::clEnqueueNDRangeKernel(queue, kernel, None, &[2], None, &[], Some(&mut event)).unwrap();
    cl::clFinish(queue).unwrap();
    ask::clGetCommandQueueInfo(c, queue);
    ask::clGetEventInfo(c, event);
    ask::clGetEventInfo(c, s.user_event());
    ask::clGetEventProfilingInfo(c, event);
    kernel
}

unsafe fn extensions(s: &Session, c: &mut Comparison, kernel: cl_kernel) {
    if s.driver.command_buffer.is_some() {
        for properties in [&[][..], &[CL_COMMAND_BUFFER_FLAGS_KHR, 0]] {
            let (table, commands) = command_buffer::begin(s, properties);
            ask::clGetCommandBufferInfoKHR(c, table.raw(), commands);
        }
    }
    if let Ok(table) = KhrCommandBufferMutableDispatch::load(s.platform) {
        ask::clGetMutableCommandInfoKHR(c, table, command_buffer::mutable_launch(s, kernel).2);
    }
    if s.driver.semaphores {
        let (table, semaphore) = semaphore::create(s);
        ask::clGetSemaphoreInfoKHR(c, table.raw(), semaphore);
    }
    if s.driver.usm {
        let (table, memories) = usm::allocate(s);
        for memory in memories {
            ask::clGetMemAllocInfoINTEL(c, table.raw(), s.context, memory.cast());
        }
    }
    if let Ok(table) = ExtImageRequirementsInfo::load(s.platform) {
        let desc = images::FLAT.desc([0, 0]);
        ask::clGetImageRequirementsInfoEXT(c, table, s.context, &[0], 0, &images::FORMAT, &desc);
    }
    if let Ok(table) = QcomExtHostPtr::load(s.platform) {
        ask::clGetDeviceImageInfoQCOM(c, table, s.device, 4, 4, &images::FORMAT);
    }
    if let Ok(table) = IntelAccelerator::load(s.platform) {
        let (kind, settings) = (CL_ACCELERATOR_TYPE_MOTION_ESTIMATION_INTEL, [0_u32; 4]);
        let accelerator = table.checked().clCreateAcceleratorINTEL(s.context, kind, &settings);
        ask::clGetAcceleratorInfoINTEL(c, table, accelerator.unwrap());
    }
    if let Ok(table) = KhrUnifiedSvm::load(s.platform) {
        let memory = cl::clSVMAlloc(s.context, CL_MEM_READ_WRITE, 16, 0).unwrap();
        ask::clGetSVMPointerInfoKHR(c, table, s.context, s.device, memory.cast());
    }
    let resolve = |name: &std::ffi::CStr| clGetExtensionFunctionAddress(name.as_ptr());
    ask::clGetICDLoaderInfoOCLICD(c, LoaderInfo::load_with(None, resolve).unwrap());
    // There is no OpenGL here, so both forms must give the same error.
    if let Ok(table) = KhrGlSharing::load(s.platform) {
        ask::clGetGLContextInfoKHR(c, table, &[CL_CONTEXT_PLATFORM, s.platform as _, 0]);
        ask::clGetGLTextureInfo(c, table, s.buffer(&[0]));
    }
}
