//! NVIDIA's names that the Khronos headers lack.

use crate::session::Session;
use crate::vendors::{use_and_release, NVIDIA_FLAGS};
use libopencl_sys::{checked::info, ext::NvCreateBuffer, *};

pub unsafe fn the_device_tells_its_engines_and_its_place_on_the_bus(s: &Session) {
    let engines = info::<CL_DEVICE_ATTRIBUTE_ASYNC_ENGINE_COUNT_NV>(s.device).unwrap();
    assert!((1..64).contains(&engines), "{engines}");
    let place = info::<CL_DEVICE_PCI_BUS_INFO_KHR>(s.device).unwrap();
    assert_eq!(info::<CL_DEVICE_PCI_DOMAIN_ID_NV>(s.device), Ok(place.pci_domain));
    assert_eq!(info::<CL_DEVICE_PCI_BUS_ID_NV>(s.device), Ok(place.pci_bus));
    // Programs read the slot as the device's number, or as that and the function's in one byte.
    let slots = [place.pci_device, place.pci_device << 3 | place.pci_function];
    let slot = info::<CL_DEVICE_PCI_SLOT_ID_NV>(s.device).unwrap();
    assert!(slots.contains(&slot), "{slot}: {place:?}");
}

pub unsafe fn a_buffer_is_made_with_each_flag(s: &Session) {
    let table = NvCreateBuffer::load(s.platform).unwrap().checked();
    for flags in NVIDIA_FLAGS {
        eprintln!("flags {flags}");
        use_and_release(s, table.clCreateBufferNV(s.context, CL_MEM_READ_WRITE, flags, 8).unwrap());
    }
}

pub unsafe fn a_buffer_copies_exactly_the_hosts_memory(s: &Session) {
    let table = NvCreateBuffer::load(s.platform).unwrap().checked();
    let buffer =
        table.clCreateBufferNV(s.context, CL_MEM_COPY_HOST_PTR, 0, kit::guarded(&[1, 2, 3]));
    assert_eq!(s.content::<cl_int>(buffer.unwrap()), [1, 2, 3]);
}
