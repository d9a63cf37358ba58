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

pub unsafe fn an_unmap_ends_only_its_own_objects_mapping(s: &Session) {
    const HALF: usize = 4096;
    let r = Rig::new(s);
    for waits in [true, false] {
        let all = s.buffer(&[0_u8; 2 * HALF]);
        let (low, high) = (part(all, 0..HALF), part(all, HALF..2 * HALF));
        let (of_low, of_all) =
            (map!(r.a, low, CL_MAP_READ, (0..HALF)), map!(r.b, all, CL_MAP_READ, (0..2 * HALF)));
        enqueue!(clEnqueueUnmapMemObject(r.a, low, of_low));
        enqueue!(clEnqueueUnmapMemObject(r.b, all, of_all));
        let found = seen(upload!(if waits { r.b } else { r.a }, high, ALL));
        if waits {
            found.is_nothing()
        } else {
            found.is(Mapped, WRITE, &["wait for the unmap"])
        }
        r.is_right();
    }
}

pub unsafe fn the_host_may_not_change_what_is_mapped_for_reading(s: &Session) {
    const UNMAP: &str = "clEnqueueUnmapMemObject";
    let r = Rig::new(s);
    let (buffer, other) = (r.filled(), s.buffer(&[7_u8; SIZE]));
    let (memory, mapped) = placed(map!(r.a, buffer, CL_MAP_READ, HIGH));
    memory.write_bytes(1, 1);
    // The change still counts after a command that could have made one.
    launch!(r.a, r.reader(other));
    let parts = ["the host has changed memory that is mapped only for reading", &mapped];
    seen(enqueue!(clEnqueueUnmapMemObject(r.a, buffer, memory))).is(Mapped, UNMAP, &parts);
    r.is_right();

    for flags in [CL_MAP_READ | CL_MAP_WRITE, CL_MAP_READ] {
        let memory = map!(r.a, buffer, flags, ALL);
        match flags {
            // The driver may write there, as in pinned memory that stages a read.
            CL_MAP_READ => _ = enqueue!(clEnqueueReadBuffer(r.a, other, 1, 0, SIZE, memory)),
            _ => memory.write_bytes(2, SIZE),
        }
        enqueue!(clEnqueueUnmapMemObject(r.a, buffer, memory));
        r.is_right();
    }
}
