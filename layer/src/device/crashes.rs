//! Notes in the log whether a crash is in a kernel's code or in the host's, and then lets it take its
//! course.

use super::driver::{self, next};
use super::log;
use libc::{c_int, c_void, sigaction, siginfo_t};
use libopencl_sys::*;
use std::ffi::{CStr, OsStr};
use std::mem::{transmute, zeroed};
use std::ops::Range;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::ptr::{null, null_mut};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::sync::OnceLock;
use std::{thread, time::Duration};

/// Not `SIGFPE`, which PoCL handles to let a kernel divide by zero.
const SIGNALS: [c_int; 4] = [libc::SIGSEGV, libc::SIGBUS, libc::SIGILL, libc::SIGABRT];

/// How many milliseconds a crash waits for the checks, since an overrun may have caused it.
const PATIENCE: usize = 500;

const LARGEST_STACK: usize = 64 << 20;

/// The code of each driver that runs kernels in this process.
static CPU_DRIVERS: [OnceLock<Range<usize>>; 16] = [const { OnceLock::new() }; 16];

static FORMER: OnceLock<[sigaction; SIGNALS.len()]> = OnceLock::new();

/// How many threads are in a call that may wait. Intel's CPU driver runs kernels on those.
pub static WAITING_THREADS: AtomicUsize = AtomicUsize::new(0);

/// Call it after a build, which makes LLVM set handlers of its own.
pub unsafe fn install() {
    let former = SIGNALS.map(|signal| current(signal));
    if FORMER.set(former).is_err() {
        return;
    }
    for (signal, former) in SIGNALS.into_iter().zip(former) {
        if former.sa_sigaction != libc::SIG_IGN {
            let sa_flags = former.sa_flags | libc::SA_SIGINFO | libc::SA_ONSTACK;
            let ours = sigaction { sa_sigaction: handle as *const () as usize, sa_flags, ..former };
            libc::sigaction(signal, &ours, null_mut());
        }
    }
}

unsafe fn current(signal: c_int) -> sigaction {
    let mut action = zeroed();
    libc::sigaction(signal, null(), &mut action);
    action
}

unsafe extern "C" fn handle(signal: c_int, info: *mut siginfo_t, context: *mut c_void) {
    static HAS_WAITED: AtomicBool = AtomicBool::new(false);
    let Some((formers, at)) = FORMER.get().zip(SIGNALS.iter().position(|&it| it == signal)) else {
        return;
    };
    let (former, errno) = (&formers[at], errno::errno());
    // A later handler may call this one with nothing but the signal.
    let is_fault = !info.is_null() && !context.is_null() && (*info).si_code > 0;
    let record = log::existing().map(|log| {
        let is_kernels = is_fault && is_in_kernel(&*info, &*context.cast());
        let record = if is_kernels { &log.header().kernel_crash } else { &log.header().host_crash };
        record.store(signal, SeqCst);
        log.update_mirrors();
        // Only once, since some runtimes handle faults all the time.
        if !is_kernels && !HAS_WAITED.swap(true, SeqCst) {
            for _ in (0..PATIENCE).take_while(|_| !log.update_mirrors()) {
                thread::sleep(Duration::from_millis(1));
            }
        }
        record
    });
    errno::set_errno(errno);
    if former.sa_sigaction == libc::SIG_DFL {
        libc::sigaction(signal, former, null_mut());
        // A fault comes again by itself.
        if !is_fault {
            libc::raise(signal);
        }
        return;
    }
    let before = current(signal).sa_sigaction;
    if former.sa_flags & libc::SA_SIGINFO != 0 {
        transmute::<usize, unsafe extern "C" fn(c_int, *mut siginfo_t, *mut c_void)>(
            former.sa_sigaction,
        )(signal, info, context);
    } else {
        transmute::<usize, unsafe extern "C" fn(c_int)>(former.sa_sigaction)(signal);
    }
    // A handler that returns and stays in place has dealt with the fault.
    let has_recovered =
        is_fault && before != libc::SIG_DFL && current(signal).sa_sigaction == before;
    if let Some(record) = record.filter(|_| has_recovered) {
        record.store(0, SeqCst);
    }
}

/// Notes the code of a device's driver, unless its kernels run on a GPU and so cannot get a signal.
pub unsafe fn note_driver_of(device: cl_device_id) {
    let kind = driver::info::<_, cl_device_type>(next::clGetDeviceInfo, device, CL_DEVICE_TYPE);
    if kind.is_some_and(|it| it & CL_DEVICE_TYPE_GPU != 0 && it & CL_DEVICE_TYPE_CPU == 0) {
        return;
    }
    // An object starts with the driver's own table, whose first entry may be no function.
    let function = word_at(device as usize).and_then(|table| word_at(table + size_of::<usize>()));
    if let Some(code) = function.and_then(|it| code_around(it)) {
        CPU_DRIVERS.iter().find(|it| *it.get_or_init(|| code.clone()) == code);
    }
}

/// The instruction that has faulted, the stack pointer, and where the function returns to if it calls no
/// other.
#[cfg(target_arch = "x86_64")]
unsafe fn addresses(context: &libc::ucontext_t) -> Option<(usize, usize, Option<usize>)> {
    let register = |name: c_int| context.uc_mcontext.gregs[name as usize] as usize;
    let stack = register(libc::REG_RSP);
    Some((register(libc::REG_RIP), stack, word_at(stack)))
}

#[cfg(target_arch = "aarch64")]
unsafe fn addresses(context: &libc::ucontext_t) -> Option<(usize, usize, Option<usize>)> {
    let libc::mcontext_t { pc, sp, regs, .. } = &context.uc_mcontext;
    Some((*pc as usize, *sp as usize, Some(regs[30] as usize)))
}

#[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
unsafe fn addresses(_: &libc::ucontext_t) -> Option<(usize, usize, Option<usize>)> {
    None
}

/// Gives whether all could be read. Any address may be wild, so the system reads there.
unsafe fn read(address: usize, words: &mut [usize]) -> bool {
    let size = size_of_val(words);
    let span = |start| libc::iovec { iov_base: start, iov_len: size };
    let (to, from) = (span(words.as_mut_ptr().cast()), span(address as _));
    libc::process_vm_readv(libc::getpid(), &to, 1, &from, 1, 0) == size as isize
}

unsafe fn word_at(address: usize) -> Option<usize> {
    let mut word = [0];
    read(address, &mut word).then_some(word[0])
}

unsafe fn is_in_kernel(info: &siginfo_t, context: &libc::ucontext_t) -> bool {
    let Some((instruction, stack, caller)) = addresses(context) else { return false };
    let is_jump_to_nowhere =
        info.si_signo != libc::SIGILL && info.si_addr() as usize == instruction;
    match library_of(instruction) {
        // A compiler turns a kernel's loop into a call of `memset` or `memcpy`.
        Some(library)
            if library_of(libc::getpid as *const () as usize)
                .is_some_and(|libc| libc.dli_fbase == library.dli_fbase) =>
        {
            // Any other word may be on top of the stack.
            caller.is_some_and(|it| code_around(it).is_some() && is_kernel_code(it, stack))
        }
        _ => !is_jump_to_nowhere && is_kernel_code(instruction, stack),
    }
}

/// The executable mapping that has `address`. This takes no memory, as a handler must not.
unsafe fn code_around(address: usize) -> Option<Range<usize>> {
    let mut maps = [0_u8; 256];
    let file = libc::open(c"/proc/self/maps".as_ptr(), libc::O_RDONLY | libc::O_CLOEXEC);
    let (mut line, mut length, mut code) = ([0_u8; 40], 0, None);
    while let count @ 1.. = libc::read(file, maps.as_mut_ptr().cast(), maps.len()) {
        for &byte in &maps[..count as usize] {
            if byte == b'\n' {
                code = code.or(code_of(&line[..length]).filter(|it| it.contains(&address)));
                length = 0;
            } else if length < line.len() {
                line[length] = byte;
                length += 1;
            }
        }
    }
    libc::close(file);
    code
}

/// `line` starts as in `7f00-7f80 r-xp`.
fn code_of(line: &[u8]) -> Option<Range<usize>> {
    let (range, rest) = std::str::from_utf8(line).ok()?.split_once(' ')?;
    let (start, end) = range.split_once('-')?;
    let number = |text| usize::from_str_radix(text, 16).ok();
    (rest.as_bytes().get(2) == Some(&b'x')).then_some(number(start)?..number(end)?)
}

unsafe fn is_kernel_code(address: usize, stack: usize) -> bool {
    match library_of(address) {
        // PoCL loads each kernel from `NAME/SIZES/NAME.so`.
        Some(library) => {
            let path = Path::new(OsStr::from_bytes(CStr::from_ptr(library.dli_fname).to_bytes()));
            let symbol = (!library.dli_sname.is_null()).then(|| CStr::from_ptr(library.dli_sname));
            symbol.is_some_and(|it| it.to_bytes().starts_with(b"_pocl_kernel_"))
                || path.iter().nth_back(2).is_some_and(|name| Some(name) == path.file_stem())
                    && path
                        .iter()
                        .nth_back(1)
                        .is_some_and(|it| it.as_bytes().first().is_some_and(u8::is_ascii_digit))
        }
        // The other drivers compile into memory. So may the program, whose main thread is no driver's.
        None => {
            (libc::gettid() != libc::getpid() || WAITING_THREADS.load(SeqCst) > 0)
                && is_called_by_driver(stack)
        }
    }
}

/// Whether the stack has an address in the code of a driver for CPUs. A kernel has no tables by which
/// to unwind it.
unsafe fn is_called_by_driver(stack: usize) -> bool {
    let is_drivers =
        |word: &usize| CPU_DRIVERS.iter().filter_map(OnceLock::get).any(|it| it.contains(word));
    let mut words = [0; 32];
    let (size, start) = (size_of_val(&words), stack & !(size_of::<usize>() - 1));
    // A thread's descriptor lies above its stack, and other threads' stacks may follow.
    let end = Some(libc::pthread_self() as usize).filter(|&it| it > start).unwrap_or(usize::MAX);
    CPU_DRIVERS[0].get().is_some()
        && (start..end.min(start.saturating_add(LARGEST_STACK)))
            .step_by(size)
            .map_while(|at| read(at, &mut words).then(|| words.iter().any(is_drivers)))
            .any(|is_found| is_found)
}

unsafe fn library_of(address: usize) -> Option<libc::Dl_info> {
    let mut library: libc::Dl_info = zeroed();
    (libc::dladdr(address as _, &mut library) != 0 && !library.dli_fname.is_null())
        .then_some(library)
}
