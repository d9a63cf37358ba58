//! The `queue` module when calls fail, and what it allocates.

use crate::allocator;
use crate::control::*;
use libopencl_sys::*;
use std::ptr::null_mut;

pub unsafe fn create_all_releases_what_it_made(mock: &Mock) {
    let devices @ [a, b, c, _] = mock.devices([""; 4]);
    mock.script(c, CREATE_QUEUE, &[failure(CL_OUT_OF_RESOURCES)]);
    mock.script(a, RELEASE_QUEUE, &[failure(CL_OUT_OF_HOST_MEMORY)]);
    assert_eq!(queue::create_all(mock.handle(6), &devices, false), Err(Error(CL_OUT_OF_RESOURCES)));
    let expected = [
        (CREATE_QUEUE, a),
        (CREATE_QUEUE, b),
        (CREATE_QUEUE, c),
        (RELEASE_QUEUE, a),
        (RELEASE_QUEUE, b),
    ];
    assert_eq!(mock.calls(), expected.map(|(call, device)| (call, device.cast())));
}

pub unsafe fn finish_and_release_go_on_and_return_the_first_error(mock: &Mock) {
    let queues @ [a, b, c, d]: [cl_command_queue; 4] = [0, 1, 2, 3].map(|index| mock.handle(index));
    for (helper, call) in
        [(queue::finish as unsafe fn(&_) -> _, FINISH), (queue::release, RELEASE_QUEUE)]
    {
        mock.script(b, call, &[failure(CL_OUT_OF_RESOURCES)]);
        mock.script(c, call, &[failure(CL_OUT_OF_HOST_MEMORY)]);
        assert_eq!(helper(&[null_mut(), a, b, null_mut(), c, d]), Err(Error(CL_OUT_OF_RESOURCES)));
        assert_eq!(mock.calls(), queues.map(|queue| (call, queue.cast())));
        assert_eq!([helper(&[]), helper(&[null_mut()])], [Ok(()); 2]);
        assert_eq!(mock.calls(), []);
    }
}

pub unsafe fn only_create_all_allocates(mock: &Mock) {
    let (devices, context, buffer, wait) =
        (mock.devices([""; 5]), mock.handle(5), mock.handle(6), [mock.handle(6)]);
    let all_others = || {
        let made = queue::create(context, devices[0], true).unwrap();
        queue::enqueue_kernel(made, mock.handle(6), &[4, 4], Some(&[2, 2]), &wait, None).unwrap();
        queue::write(made, buffer, &[1]).unwrap();
        queue::read(made, buffer, &mut [1]).unwrap();
        queue::enqueue_write(made, buffer, 1, &[1], false, &wait, None).unwrap();
        queue::enqueue_read(made, buffer, 1, &mut [1], false, &wait, None).unwrap();
        queue::finish(&[made]).unwrap();
        queue::release(&[made]).unwrap();
    };
    // With feature `dynamic`, a function's first call looks it up.
    all_others();
    assert_eq!(mock.calls().iter().filter(|call| call.0 == ENQUEUE).count(), 5);
    assert_eq!(allocator::during(all_others).count, 0);
    assert_eq!(
        allocator::during(|| drop(queue::create_all(context, &devices, false).unwrap())).count,
        1
    );
}
