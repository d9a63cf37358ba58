//! Objects that are mapped.

use super::rig::*;

pub unsafe fn a_buffer_that_is_mapped_for_writing_may_not_be_used(s: &Session) {
    let r = Rig::new(s);
    let buffer = r.filled();
    let (reader, (memory, mapped)) =
        (r.reader(buffer), placed(map!(r.a, buffer, CL_MAP_WRITE, LOW)));
    let parts = [
        "kernel `k` reads a buffer that is mapped for writing",
        "argument 0",
        "Unmap it first",
        &mapped,
    ];
    seen(launch!(r.a, reader)).is(Mapped, LAUNCH, &parts);
    seen(download!(r.a, buffer, HIGH)).is(
        Mapped,
        READ,
        &["mapped for writing", "claims the whole"],
    );
    let (unmapped, place) = placed(enqueue!(clEnqueueUnmapMemObject(r.a, buffer, memory)));
    seen(launch!(r.a, reader)).is_nothing();
    seen(download!(r.b, buffer, ALL)).is(
        Mapped,
        READ,
        &["nothing makes it wait for the unmap", &place],
    );
    download!(r.b, buffer, ALL, after unmapped);
    r.is_right();
}

pub unsafe fn a_buffer_that_is_mapped_for_reading_may_not_be_written(s: &Session) {
    let r = Rig::new(s);
    let buffer = r.filled();
    let memory = map!(r.a, buffer, CL_MAP_READ, ALL);
    download!(r.a, buffer, ALL);
    launch!(r.a, r.reader(buffer));
    seen(launch!(r.a, r.user(buffer))).is_nothing();
    seen(upload!(r.a, buffer, ALL)).is(
        Mapped,
        WRITE,
        &["writes a buffer that is mapped for reading"],
    );
    enqueue!(clEnqueueUnmapMemObject(r.a, buffer, memory));
    upload!(r.a, buffer, ALL);
    // A map reads what is there.
    seen(map!(r.b, buffer, CL_MAP_READ, ALL)).is(
        Race,
        "clEnqueueMapBuffer",
        &["maps a buffer that"],
    );
    r.is_right();
}

pub unsafe fn a_mapped_buffer_may_serve_others(s: &Session) {
    let r = Rig::new(s);
    let (pinned, buffer) = (r.empty(CL_MEM_ALLOC_HOST_PTR), r.filled());
    let memory = map!(r.a, pinned, CL_MAP_READ | CL_MAP_WRITE, ALL);
    for value in 1..3 {
        memory.write_bytes(value, SIZE);
        enqueue!(clEnqueueWriteBuffer(r.a, buffer, 0, 0, SIZE, memory));
        enqueue!(clEnqueueReadBuffer(r.a, buffer, 0, 0, SIZE, memory));
        r.is_right();
    }
    let (_, write) = placed(enqueue!(clEnqueueWriteBuffer(r.a, buffer, 0, 0, SIZE, memory)));
    memory.write_bytes(9, SIZE);
    seen(s.finish()).at(&write).is(Race, WRITE, &["changed"]);

    // Nor does a sub-buffer's mapping concern another.
    let parent = s.buffer(&[0_u8; 8192]);
    let (low, high) = (part(parent, 0..4096), part(parent, 4096..8192));
    map!(r.a, low, CL_MAP_WRITE, ALL);
    seen(upload!(r.a, high, ALL)).is_nothing();
    seen(download!(r.a, parent, ALL)).is(Mapped, READ, &[]);
    r.is_right();
}

pub unsafe fn a_mapping_leaks_until_it_is_unmapped(s: &Session) {
    let r = Rig::new(s);
    let buffer = r.filled();
    let leak = || debug::leaks().into_iter().find(|it| it.function() == "clEnqueueMapBuffer");
    let (memory, mapped) = placed(map!(r.a, buffer, CL_MAP_READ, ALL));
    kit::assert_contains(&leak().unwrap().to_string(), &["1 mapping was never unmapped", &mapped]);
    enqueue!(clEnqueueUnmapMemObject(r.a, buffer, memory));
    assert!(leak().is_none());
    r.is_right();
}

pub unsafe fn a_second_unmap_names_the_first(s: &Session) {
    let r = Rig::new(s);
    let (buffer, q) = (r.filled(), r.a);
    let memory = map!(q, buffer, CL_MAP_READ, ALL);
    let (_, first) = placed(enqueue!(clEnqueueUnmapMemObject(q, buffer, memory)));
    r.is_right();
    let parts = ["that mapping was already unmapped by", &first];
    seen(cl::clEnqueueUnmapMemObject(q, buffer, memory, &[], None))
        .is_failure("clEnqueueUnmapMemObject", &parts);
}

pub unsafe fn a_refused_unmap_leaves_its_mapping(s: &Session) {
    let r = Rig::new(s);
    let (buffer, q) = (r.filled(), r.a);
    let (memory, unmap) = (map!(q, buffer, CL_MAP_WRITE, ALL), "clEnqueueUnmapMemObject");
    seen(clEnqueueUnmapMemObject(q, buffer, memory, 1, null(), null_mut())).is_failure(unmap, &[]);
    seen(download!(q, buffer, ALL)).is(Mapped, READ, &["Unmap it first"]);
    enqueue!(clEnqueueUnmapMemObject(q, buffer, memory));
    download!(q, buffer, ALL);
    r.is_right();
}
