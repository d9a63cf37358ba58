//! `cl_intel_program_scope_host_pipe`.

use crate::session::Session;
use kit::guarded;
use libopencl_sys::ext::{IntelProgramScopeHostPipe, KhrIlProgram};
use libopencl_sys::{checked as cl, *};

/// Writes `first`, and then 11, 12 and 13. Runs the kernel, and reads one packet of each size.
unsafe fn round_trip(s: &Session, first: &[u8], sizes: &[usize]) -> Vec<Result<Vec<u8>, Error>> {
    let pipes = IntelProgramScopeHostPipe::load(s.platform).unwrap().checked();
    let il = KhrIlProgram::load(s.platform).unwrap().checked();
    let program =
        il.clCreateProgramWithILKHR(s.context, guarded(&crate::host_pipe::spirv())).unwrap();
    let kernel = s.kernel_of(program);
    for packet in [first, &[11, 0, 0, 0], &[12, 0, 0, 0], &[13, 0, 0, 0]] {
        eprintln!("writing {packet:?}");
        pipes
            .clEnqueueWriteHostPipeINTEL(s.queue, program, c"h2d", true, guarded(packet), &[], None)
            .unwrap();
    }
    cl::clEnqueueTask(s.queue, kernel, &[], None).unwrap();
    let read = |&size: &usize| {
        eprintln!("reading {size} bytes");
        let packet = guarded(&vec![0; size]);
        pipes.clEnqueueReadHostPipeINTEL(s.queue, program, c"d2h", true, packet, &[], None)?;
        Ok(packet.to_vec())
    };
    sizes.iter().map(read).collect()
}

pub unsafe fn numbers_make_the_round_trip(s: &Session) {
    assert_eq!(
        round_trip(s, &[10, 0, 0, 0], &[4; 4]),
        [21, 23, 25, 27].map(|x| Ok(vec![x, 0, 0, 0]))
    );
}

/// Only the driver knows a packet's size.
pub unsafe fn a_short_packet_stays_inside_its_memory(s: &Session) {
    assert_eq!(round_trip(s, &[10, 0, 0, 0], &[3, 0]), [Ok(vec![21, 0, 0]), Ok(vec![])]);
    assert_eq!(round_trip(s, &[10, 0, 0], &[1]), [Ok(vec![21])]);
}
