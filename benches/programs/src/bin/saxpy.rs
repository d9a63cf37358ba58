//! The same program on each binding that has C's signatures.

use programs::{cl, SAXPY};
use std::ptr::{null, null_mut};

fn main() {
    let (mut platform, mut device, mut status, mut y) = (null_mut(), null_mut(), 0, [1.0f32; 64]);
    let (all_devices, copy_host_pointer) = (0xFFFF_FFFF, 1 << 5);
    // Peers differ in which functions are safe, and in which are deprecated.
    #[allow(unused_unsafe, deprecated)]
    unsafe {
        assert!(cl!(clGetPlatformIDs(1, &mut platform, null_mut())) == 0);
        assert!(cl!(clGetDeviceIDs(platform, all_devices, 1, &mut device, null_mut())) == 0);
        let context = cl!(clCreateContext(null(), 1, &device, None, null_mut(), &mut status));
        let queue = cl!(clCreateCommandQueue(context, device, 0, &mut status));
        let program = cl!(clCreateProgramWithSource(
            context,
            1,
            [SAXPY.as_ptr()].as_mut_ptr(),
            null(),
            &mut status
        ));
        assert!(cl!(clBuildProgram(program, 1, &device, null(), None, null_mut())) == 0);
        let kernel = cl!(clCreateKernel(program, c"saxpy".as_ptr(), &mut status));
        let buffer = cl!(clCreateBuffer(
            context,
            copy_host_pointer,
            256,
            y.as_mut_ptr().cast(),
            &mut status
        ));
        assert!(
            cl!(clSetKernelArg(kernel, 0, size_of_val(&buffer), (&raw const buffer).cast())) == 0
        );
        assert!(
            cl!(clEnqueueNDRangeKernel(
                queue,
                kernel,
                1,
                null(),
                &64,
                null(),
                0,
                null(),
                null_mut()
            )) == 0
        );
        assert!(
            cl!(clEnqueueReadBuffer(
                queue,
                buffer,
                1,
                0,
                256,
                y.as_mut_ptr().cast(),
                0,
                null(),
                null_mut()
            )) == 0
        );
    }
    assert!(y[63] == 127.0);
    println!("right");
}
