//! SVM and USM.

use super::rig::*;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};

/// A new allocation, and a kernel that has a pointer into its middle.
unsafe fn svm(s: &Session, r: &Rig) -> (*mut c_void, cl_kernel) {
    let (memory, kernel) = (clSVMAlloc(s.context, CL_MEM_READ_WRITE, SIZE, 0), r.user(r.filled()));
    ok(clSetKernelArgSVMPointer(kernel, 1, memory.add(128)));
    (memory, kernel)
}

pub unsafe fn svm_must_outlive_its_commands(s: &Session) {
    let r = Rig::new(s);
    let (memory, kernel) = svm(s, &r);
    let (_, launched) = placed(launch!(r.a, kernel));
    r.finish_unseen();
    let parts =
        ["frees an allocation that kernel `k` may still be writing", "argument 1", &launched];
    seen(clSVMFree(s.context, memory)).is(Race, "clSVMFree", &parts);
    r.is_right();

    let (memory, kernel) = svm(s, &r);
    launch!(r.a, kernel);
    s.finish();
    seen(clSVMFree(s.context, memory)).is_nothing();
}

pub unsafe fn svm_races_and_is_mapped_as_a_buffer_is(s: &Session) {
    let r = Rig::new(s);
    let (memory, kernel) = svm(s, &r);
    let launched = launch!(r.a, kernel);
    seen(enqueue!(clEnqueueSVMMemcpy(r.b, 0, host(), memory, SIZE))).is(
        Race,
        "clEnqueueSVMMemcpy",
        &["reads an allocation that kernel `k`"],
    );
    enqueue!(clEnqueueSVMMemcpy(r.b, 0, host(), memory, SIZE) after launched);
    r.is_right();

    enqueue!(clEnqueueSVMMap(r.a, 1, CL_MAP_WRITE, memory, 64));
    seen(launch!(r.a, kernel)).is(Mapped, LAUNCH, &["mapped for writing"]);
    let fill = seen(enqueue!(clEnqueueSVMMemFill(r.a, memory.add(128), pointer(&0), 4, 4)));
    fill.is(Mapped, "clEnqueueSVMMemFill", &["claims the whole allocation"]);
    enqueue!(clEnqueueSVMUnmap(r.a, memory));
    r.is_right();
    enqueue!(clEnqueueSVMMap(r.a, 1, CL_MAP_WRITE, memory, SIZE));
    seen(launch!(r.a, kernel)).is(
        Mapped,
        LAUNCH,
        &["uses an allocation that is mapped for writing"],
    );
    enqueue!(clEnqueueSVMUnmap(r.a, memory));
    launch!(r.a, kernel);
    r.is_right();
}

pub unsafe fn fine_grained_svm_needs_no_unmap(s: &Session) {
    let r = Rig::new(s);
    let (memory, kernel) =
        (clSVMAlloc(s.context, CL_MEM_SVM_FINE_GRAIN_BUFFER, SIZE, 0), r.user(r.filled()));
    assert!(!memory.is_null());
    ok(clSetKernelArgSVMPointer(kernel, 1, memory));
    // The host may have filled it, so the kernel may only read.
    launch!(r.a, kernel);
    enqueue!(clEnqueueSVMMemcpy(r.b, 0, host(), memory, SIZE));
    r.is_right();
    enqueue!(clEnqueueSVMMap(r.a, 1, CL_MAP_WRITE, memory, SIZE));
    launch!(r.a, kernel);
    r.is_right();
}

pub unsafe fn an_enqueued_free_counts_when_it_runs(s: &Session) {
    let r = Rig::new(s);
    let ((mut memory, kernel), gate) = (svm(s, &r), s.user_event());
    enqueue!(clEnqueueSVMFree(r.a, 1, &mut memory, None, null_mut()) after gate);
    launch!(r.b, kernel);
    ok(clFinish(r.b));
    ok(clSetUserEventStatus(gate, CL_COMPLETE));
    r.is_right();

    let (mut memory, kernel) = svm(s, &r);
    launch!(r.b, kernel);
    r.finish_unseen();
    let (q, list, free) = (r.a, &raw mut memory, "clEnqueueSVMFree");
    seen(enqueue!(clEnqueueSVMFree(q, 1, list, None, null_mut()))).is(
        Race,
        free,
        &["frees an allocation that kernel `k`"],
    );
    r.is_right();
}

/// Each launch has no dimensions and is refused, so that no driver crashes.
pub unsafe fn a_launch_after_an_enqueued_free_is_too_late(s: &Session) {
    let r = Rig::new(s);
    let (mut memory, kernel) = svm(s, &r);
    let (_, freed) = placed(enqueue!(clEnqueueSVMFree(r.a, 1, &mut memory, None, null_mut())));
    let (q, size, parts) = (r.a, &1, ["an allocation that was already freed", &freed]);
    for _ in 0..2 {
        seen(clEnqueueNDRangeKernel(q, kernel, 0, null(), size, null(), 0, null(), null_mut()))
            .is(Released, LAUNCH, &parts);
        r.is_right();
    }
}

pub unsafe fn a_frees_callback_may_free(s: &Session) {
    static IS_FREED: AtomicBool = AtomicBool::new(false);
    unsafe extern "system" fn free(
        _: cl_command_queue,
        _: cl_uint,
        list: *mut *mut c_void,
        context: *mut c_void,
    ) {
        clSVMFree(context.cast(), *list);
        IS_FREED.store(true, SeqCst);
    }
    let r = Rig::new(s);
    let (mut memory, kernel) = svm(s, &r);
    launch!(r.a, kernel);
    enqueue!(clEnqueueSVMFree(r.a, 1, &mut memory, Some(free), s.context.cast()));
    r.finish_unseen();
    eventually(|| IS_FREED.load(SeqCst));
    r.is_right();
}

pub unsafe fn usm_must_outlive_its_commands_unless_the_free_waits(s: &Session) {
    let (r, usm) = (Rig::new(s), ext::IntelUnifiedSharedMemory::load(s.platform).unwrap());
    let filled = || {
        let memory = create(|status| {
            usm.clDeviceMemAllocINTEL(s.context, s.device, null(), SIZE, 0, status)
        });
        enqueue!(usm.clEnqueueMemcpyINTEL(r.a, 0, memory.add(64), host(), 64));
        r.finish_unseen();
        memory
    };
    let parts = [
        "frees an allocation that clEnqueueMemcpyINTEL may still be writing",
        "clMemBlockingFreeINTEL",
    ];
    seen(usm.clMemFreeINTEL(s.context, filled())).is(Race, "clMemFreeINTEL", &parts);
    r.is_right();

    // That free also tells of the end of all that came before.
    let buffer = r.filled();
    upload!(r.a, buffer, ALL);
    ok(usm.clMemBlockingFreeINTEL(s.context, filled()));
    download!(r.b, buffer, ALL);
    r.is_right();
}

pub unsafe fn usm_races_and_stages_as_other_memory_does(s: &Session) {
    let (r, usm) = (Rig::new(s), ext::IntelUnifiedSharedMemory::load(s.platform).unwrap());
    let device =
        create(|status| usm.clDeviceMemAllocINTEL(s.context, s.device, null(), SIZE, 0, status));
    let staging = create(|status| usm.clHostMemAllocINTEL(s.context, null(), SIZE, 0, status));
    let (kernel, copy) = (r.user(r.filled()), "clEnqueueMemcpyINTEL");
    ok(usm.clSetKernelArgMemPointerINTEL(kernel, 0, device));
    staging.write_bytes(1, SIZE);
    let (_, sent) = placed(enqueue!(usm.clEnqueueMemcpyINTEL(r.a, 0, device, staging, SIZE)));
    seen(launch!(r.b, kernel)).is(Race, LAUNCH, &["kernel `k` reads an allocation that", &sent]);
    r.is_right();
    let (_, sent) = placed(enqueue!(usm.clEnqueueMemcpyINTEL(r.a, 0, device, staging, SIZE)));
    staging.write_bytes(2, SIZE);
    seen(s.finish()).at(&sent).is(Race, copy, &["changed"]);
    r.is_right();
}

pub unsafe fn mapped_svm_may_serve_as_the_hosts_memory(s: &Session) {
    let r = Rig::new(s);
    let (memory, buffer) = (clSVMAlloc(s.context, CL_MEM_READ_WRITE, SIZE, 0), r.filled());
    enqueue!(clEnqueueSVMMap(r.a, 1, CL_MAP_READ | CL_MAP_WRITE, memory, SIZE));
    enqueue!(clEnqueueReadBuffer(r.a, buffer, 1, 0, SIZE, memory));
    enqueue!(clEnqueueWriteBuffer(r.a, buffer, 1, 0, SIZE, memory));
    seen(enqueue!(clEnqueueSVMMemcpy(r.a, 1, host(), memory, SIZE))).is_nothing();
    let copy = seen(enqueue!(clEnqueueSVMMemcpy(r.a, 1, memory, host(), SIZE)));
    copy.is(Mapped, "clEnqueueSVMMemcpy", &["writes an allocation that is mapped"]);
    enqueue!(clEnqueueSVMUnmap(r.a, memory));
    r.is_right();
}

pub unsafe fn a_mapping_of_svm_claims_a_buffer_over_it(s: &Session) {
    let r = Rig::new(s);
    let memory = clSVMAlloc(s.context, CL_MEM_READ_WRITE, SIZE, 0);
    let kernel = r.user(create(|status| {
        clCreateBuffer(s.context, CL_MEM_USE_HOST_PTR, SIZE, memory, status)
    }));
    enqueue!(clEnqueueSVMMap(r.a, 1, CL_MAP_WRITE, memory, 4));
    seen(launch!(r.a, kernel)).is(Mapped, LAUNCH, &["it lies in an SVM allocation"]);
    enqueue!(clEnqueueSVMUnmap(r.a, memory));
    launch!(r.a, kernel);
    r.is_right();
}

pub unsafe fn svm_may_be_freed_while_it_is_mapped(s: &Session) {
    let r = Rig::new(s);
    let mapped =
        || debug::leaks().iter().filter(|leak| leak.to_string().contains("never unmapped")).count();
    for is_enqueued in [false, true] {
        let mut memory = clSVMAlloc(s.context, CL_MEM_READ_WRITE, SIZE, 0);
        enqueue!(clEnqueueSVMMap(r.a, 1, CL_MAP_WRITE, memory, SIZE));
        assert_eq!(mapped(), 1);
        match is_enqueued {
            true => _ = enqueue!(clEnqueueSVMFree(r.a, 1, &mut memory, None, null_mut())),
            false => clSVMFree(s.context, memory),
        }
        assert_eq!(mapped(), 0);
        r.is_right();
    }
}

pub unsafe fn any_command_after_an_enqueued_free_is_too_late(s: &Session) {
    listen();
    type Enqueue = unsafe fn(cl_command_queue, *mut c_void) -> cl_event;
    let commands: [(&str, Enqueue); 3] = [
        ("clEnqueueSVMMemFill", |q, memory| {
            enqueue!(clEnqueueSVMMemFill(q, memory.add(128), pointer(&0), 4, 4))
        }),
        ("clEnqueueSVMMemcpy", |q, memory| {
            enqueue!(clEnqueueSVMMemcpy(q, 0, host(), memory, SIZE))
        }),
        ("clEnqueueSVMMap", |q, memory| enqueue!(clEnqueueSVMMap(q, 0, CL_MAP_READ, memory, SIZE))),
    ];
    for (function, command) in commands {
        let (q, start) = (queue::create(s.context, s.device, false).unwrap(), s.user_event());
        let list = Box::leak(Box::new(clSVMAlloc(s.context, CL_MEM_READ_WRITE, SIZE, 0)));
        enqueue!(clEnqueueSVMFree(q, 1, list, None, null_mut()) after start);
        command(q, *list);
        // Only the copy of the process sets the event, so the commands never run.
        let parts = [function, "an allocation that was already freed"];
        is_reported_first(|| clSetUserEventStatus(start, CL_COMPLETE), Released, &parts);
    }
}

pub unsafe fn svm_must_outlive_a_migration_and_a_kernel_that_lists_it(s: &Session) {
    let r = Rig::new(s);
    for waits in [false, true] {
        let [migrated, listed] =
            [(); 2].map(|()| clSVMAlloc(s.context, CL_MEM_READ_WRITE, SIZE, 0));
        let kernel = r.user(r.filled());
        ok(clSetKernelExecInfo(kernel, CL_KERNEL_EXEC_INFO_SVM_PTRS, 8, pointer(&listed)));
        enqueue!(clEnqueueSVMMigrateMem(r.a, 1, &mut migrated.cast_const(), null(), 0));
        launch!(r.a, kernel);
        // Neither is known to read or write it.
        for memory in [migrated, listed] {
            enqueue!(clEnqueueSVMMemFill(r.b, memory, pointer(&0), 4, SIZE));
        }
        seen(ok(clFinish(r.b))).is_nothing();
        r.finish_unseen();
        if waits {
            s.finish();
        }
        for (memory, user) in
            [(migrated, "clEnqueueSVMMigrateMem may still"), (listed, "kernel `k` may still")]
        {
            let found = seen(clSVMFree(s.context, memory));
            if waits {
                found.is_nothing()
            } else {
                found.is(Race, "clSVMFree", &[user])
            }
        }
        r.is_right();
    }
}

pub unsafe fn a_blocking_free_ends_only_when_it_returns(s: &Session) {
    let (r, usm) = (Rig::new(s), ext::IntelUnifiedSharedMemory::load(s.platform).unwrap());
    let memory =
        create(|status| usm.clDeviceMemAllocINTEL(s.context, s.device, null(), SIZE, 0, status));
    let start = Sendable::new(s.user_event());
    enqueue!(usm.clEnqueueMemFillINTEL(r.a, memory, pointer(&7), 4, SIZE) after start.get());
    ok(clFlush(r.a));
    let setter = std::thread::spawn(move || {
        pause();
        ok(clSetUserEventStatus(start.get(), CL_COMPLETE))
    });
    ok(usm.clMemBlockingFreeINTEL(s.context, memory));
    setter.join().unwrap();
    r.is_right();
    is_reported_first(
        || usm.clMemBlockingFreeINTEL(s.context, memory),
        Released,
        &["already freed"],
    );
}

pub unsafe fn a_blocking_free_waits_for_a_kernel_with_indirect_access(s: &Session) {
    let (r, usm) = (Rig::new(s), ext::IntelUnifiedSharedMemory::load(s.platform).unwrap());
    for is_indirect in [false, true] {
        let memory = create(|status| {
            usm.clDeviceMemAllocINTEL(s.context, s.device, null(), SIZE, 0, status)
        });
        let output = r.empty(CL_MEM_WRITE_ONLY);
        let kernel = r.user(output);
        if is_indirect {
            ok(clSetKernelExecInfo(
                kernel,
                CL_KERNEL_EXEC_INFO_INDIRECT_DEVICE_ACCESS_INTEL,
                4,
                pointer(&CL_TRUE),
            ));
        }
        launch!(r.a, kernel);
        r.finish_unseen();
        ok(usm.clMemBlockingFreeINTEL(s.context, memory));
        let found = seen(download!(r.b, output, ALL));
        if is_indirect {
            found.is_nothing()
        } else {
            found.is(Race, READ, &[])
        }
        r.is_right();
    }
}
