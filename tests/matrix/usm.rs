//! `cl_intel_unified_shared_memory`.

use crate::session::*;
use kit::drivers::Fault;
use libopencl_sys::{ext::IntelUnifiedSharedMemory as Usm, *};
use std::ffi::c_void;
use std::ptr::{null, null_mut};

type Ints = [cl_int; 4];
const SIZE: usize = size_of::<Ints>();

/// The table, and a host, a device and a shared allocation.
unsafe fn allocate(s: &Session) -> (Usm, [*mut c_void; 3]) {
    let usm = Usm::load(s.platform).unwrap();
    let host = create(|status| usm.clHostMemAllocINTEL(s.context, null(), SIZE, 0, status));
    let device =
        create(|status| usm.clDeviceMemAllocINTEL(s.context, s.device, null(), SIZE, 0, status));
    let shared =
        create(|status| usm.clSharedMemAllocINTEL(s.context, s.device, null(), SIZE, 64, status));
    (usm, [host, device, shared])
}

unsafe fn describe<T>(s: &Session, usm: &Usm, memory: *const c_void, key: cl_mem_info_intel) -> T {
    answer(|size, value, written| {
        usm.clGetMemAllocInfoINTEL(s.context, memory, key, size, value, written)
    })
}

pub unsafe fn a_kernel_uses_host_device_and_shared_memory(s: &Session) {
    let (usm, [host, device, shared]) = allocate(s);
    host.cast::<Ints>().write([1, 2, 3, 4]);
    shared.cast::<Ints>().write([10, 20, 30, 40]);
    let kind = command_type(|event| {
        usm.clEnqueueMemFillINTEL(s.queue, device, pointer(&100), 4, SIZE, 0, null(), event)
    });
    assert_eq!(kind, CL_COMMAND_MEMFILL_INTEL);

    let kernel = s.kernel(
        c"kernel void k(global int *h, global int *d, global int *s) {
        size_t i = get_global_id(0);
        s[i] += h[i]; d[i] += s[i]; h[i] = -d[i];
    }",
    );
    for (index, memory) in (0..).zip([host, device, shared]) {
        ok(usm.clSetKernelArgMemPointerINTEL(kernel, index, memory));
    }
    queue::enqueue_kernel(s.queue, kernel, &[4], None, &[], None).unwrap();
    let mut copy: Ints = [0; 4];
    let kind = command_type(|event| {
        usm.clEnqueueMemcpyINTEL(
            s.queue,
            CL_NON_BLOCKING,
            copy.as_mut_ptr().cast(),
            device,
            SIZE,
            0,
            null(),
            event,
        )
    });
    assert_eq!((kind, copy), (CL_COMMAND_MEMCPY_INTEL, [111, 122, 133, 144]));
    assert_eq!(shared.cast::<Ints>().read(), [11, 22, 33, 44]);
    assert_eq!(host.cast::<Ints>().read(), [-111, -122, -133, -144]);
}

pub unsafe fn allocations_describe_themselves(s: &Session) {
    let capabilities = |key| {
        info::<_, cl_device_unified_shared_memory_capabilities_intel>(
            clGetDeviceInfo,
            s.device,
            key,
        )
    };
    let (usm, [host, device, shared]) = allocate(s);
    let kinds = [
        (host, CL_MEM_TYPE_HOST_INTEL, CL_DEVICE_HOST_MEM_CAPABILITIES_INTEL),
        (device, CL_MEM_TYPE_DEVICE_INTEL, CL_DEVICE_DEVICE_MEM_CAPABILITIES_INTEL),
        (shared, CL_MEM_TYPE_SHARED_INTEL, CL_DEVICE_SINGLE_DEVICE_SHARED_MEM_CAPABILITIES_INTEL),
    ];
    for (memory, kind, capability) in kinds {
        let access =
            CL_UNIFIED_SHARED_MEMORY_ACCESS_INTEL | CL_UNIFIED_SHARED_MEMORY_ATOMIC_ACCESS_INTEL;
        assert_eq!(capabilities(capability) & access, access);
        assert_eq!(
            describe::<cl_unified_shared_memory_type_intel>(
                s,
                &usm,
                memory,
                CL_MEM_ALLOC_TYPE_INTEL
            ),
            kind
        );
        assert_eq!(
            describe::<*mut c_void>(s, &usm, memory.byte_add(4), CL_MEM_ALLOC_BASE_PTR_INTEL),
            memory
        );
        assert_eq!(describe::<usize>(s, &usm, memory, CL_MEM_ALLOC_SIZE_INTEL), SIZE);
    }
    for memory in [device, shared] {
        assert_eq!(describe::<cl_device_id>(s, &usm, memory, CL_MEM_ALLOC_DEVICE_INTEL), s.device);
    }
    assert_eq!(shared as usize % 64, 0);
    for key in [
        CL_DEVICE_CROSS_DEVICE_SHARED_MEM_CAPABILITIES_INTEL,
        CL_DEVICE_SHARED_SYSTEM_MEM_CAPABILITIES_INTEL,
    ] {
        assert!(capabilities(key) < 2 * CL_UNIFIED_SHARED_MEMORY_CONCURRENT_ATOMIC_ACCESS_INTEL);
    }

    ok(usm.clMemFreeINTEL(s.context, host));
    ok(usm.clMemBlockingFreeINTEL(s.context, shared));
    for freed in [host, shared] {
        assert_eq!(
            describe::<cl_uint>(s, &usm, freed, CL_MEM_ALLOC_TYPE_INTEL),
            CL_MEM_TYPE_UNKNOWN_INTEL
        );
    }
}

pub unsafe fn a_host_allocation_has_no_device(s: &Session) {
    let (usm, [host, ..]) = allocate(s);
    let device: cl_device_id = describe(s, &usm, host, CL_MEM_ALLOC_DEVICE_INTEL);
    assert_eq!(device, null_mut(), "the host allocation's device");
}

pub unsafe fn a_kernel_follows_a_pointer_that_is_no_argument(s: &Session) {
    let (usm, [host, _, shared]) = allocate(s);
    shared.cast::<cl_int>().write(41);
    host.cast::<*mut c_void>().write(shared);
    let kernel =
        s.kernel(c"kernel void k(global ulong *address) { *(global int *)*address += 1; }");
    ok(usm.clSetKernelArgMemPointerINTEL(kernel, 0, host));
    ok(clSetKernelExecInfo(
        kernel,
        CL_KERNEL_EXEC_INFO_USM_PTRS_INTEL,
        size_of_val(&shared),
        pointer(&shared),
    ));
    let permissions = [
        CL_KERNEL_EXEC_INFO_INDIRECT_HOST_ACCESS_INTEL,
        CL_KERNEL_EXEC_INFO_INDIRECT_DEVICE_ACCESS_INTEL,
        CL_KERNEL_EXEC_INFO_INDIRECT_SHARED_ACCESS_INTEL,
    ];
    for key in permissions {
        ok(clSetKernelExecInfo(kernel, key, size_of::<cl_bool>(), pointer(&CL_TRUE)));
    }
    queue::enqueue_kernel(s.queue, kernel, &[1], None, &[], None).unwrap();
    s.finish();
    assert_eq!(shared.cast::<cl_int>().read(), 42);
}

pub unsafe fn migration_and_advice_keep_the_data(s: &Session) {
    let (usm, [.., shared]) = allocate(s);
    shared.cast::<Ints>().write([1, 2, 3, 4]);
    let kind = command_type(|event| {
        usm.clEnqueueMigrateMemINTEL(
            s.queue,
            shared,
            SIZE,
            CL_MIGRATE_MEM_OBJECT_HOST,
            0,
            null(),
            event,
        )
    });
    assert_eq!(kind, CL_COMMAND_MIGRATEMEM_INTEL);
    let advice = if s.driver.has(Fault::RefusesUsmAdviceZero) { 0x4208 } else { 0 };
    let kind = command_type(|event| {
        usm.clEnqueueMemAdviseINTEL(s.queue, shared, SIZE, advice, 0, null(), event)
    });
    assert_eq!(kind, CL_COMMAND_MEMADVISE_INTEL);
    assert_eq!(shared.cast::<Ints>().read(), [1, 2, 3, 4]);
}

pub unsafe fn memset_works_or_is_missing(s: &Session) {
    let (usm, [.., shared]) = allocate(s);
    shared.cast::<Ints>().write([0; 4]);
    let status = usm.clEnqueueMemsetINTEL(s.queue, shared, 0xFF, 8, 0, null(), null_mut());
    s.finish();
    let is_missing = match s.driver.faults_are_certain() {
        true => s.driver.has(Fault::LacksUsmMemset),
        false => {
            clGetExtensionFunctionAddressForPlatform(s.platform, c"clEnqueueMemsetINTEL".as_ptr())
                .is_null()
        }
    };
    let expected = match is_missing {
        true => (false, CL_INVALID_OPERATION, [0; 4]),
        false => (true, CL_SUCCESS, [-1, -1, 0, 0]),
    };
    assert_eq!(
        (usm.provides("clEnqueueMemsetINTEL"), status, shared.cast::<Ints>().read()),
        expected
    );
}

pub unsafe fn a_shared_allocation_needs_no_device(s: &Session) {
    let usm = Usm::load(s.platform).unwrap();
    let shared =
        create(|status| usm.clSharedMemAllocINTEL(s.context, null_mut(), null(), SIZE, 0, status));
    assert_eq!(
        describe::<cl_uint>(s, &usm, shared, CL_MEM_ALLOC_TYPE_INTEL),
        CL_MEM_TYPE_SHARED_INTEL
    );
}

pub unsafe fn a_shared_allocation_takes_a_placement(s: &Session) {
    let usm = Usm::load(s.platform).unwrap();
    for flags in [
        CL_MEM_ALLOC_INITIAL_PLACEMENT_DEVICE_INTEL,
        CL_MEM_ALLOC_INITIAL_PLACEMENT_HOST_INTEL | CL_MEM_ALLOC_WRITE_COMBINED_INTEL,
    ] {
        let properties = [CL_MEM_ALLOC_FLAGS_INTEL, flags, 0];
        let shared = create(|status| {
            usm.clSharedMemAllocINTEL(s.context, s.device, properties.as_ptr(), SIZE, 0, status)
        });
        let key = CL_MEM_ALLOC_FLAGS_INTEL as cl_mem_info_intel;
        assert_eq!(describe::<cl_mem_alloc_flags_intel>(s, &usm, shared, key), flags);
    }
}
