//! What a host gets through the seam, and what standard error gets without one.

use super::*;
use debug::__private::host::{self, Host, Repeats, ReportData};
use std::sync::Mutex;

static REPORTS: Mutex<Vec<ReportData>> = Mutex::new(Vec::new());
static BLIND_SPOTS: Mutex<Vec<&str>> = Mutex::new(Vec::new());

struct Collector;

impl host::Sink for Collector {
    fn report(&self, report: &ReportData) -> Repeats {
        REPORTS.lock().unwrap().push(report.clone());
        if report.is_sure {
            Repeats::Enough
        } else {
            Repeats::Wanted
        }
    }

    fn call(&self, _: bool) {}

    fn blind_spot(&self, reason: &'static str) {
        BLIND_SPOTS.lock().unwrap().push(reason);
    }
}

/// Runs the exit handlers.
fn exit() {
    unsafe { libc::exit(0) }
}

fn attach(at_end: fn(&host::Summary)) {
    host::attach(Host {
        sink: Some(&Collector),
        script_frames: None,
        substitute: |_, _, _| None,
        at_end,
        is_library: false,
    });
}

pub unsafe fn a_sink_gets_each_report_as_data_until_it_has_enough(mock: &Mock) {
    attach(|_| {});
    let (buffer, made) = placed(lone_buffer!(mock, 0));
    let (_, released) = placed(cl::release(buffer));
    let [(_, used), ..] = [(); 3].map(|()| placed(clReleaseMemObject(buffer)));
    let reports = REPORTS.lock().unwrap().split_off(0);
    let [report] = &reports[..] else { panic!("{} reports", reports.len()) };
    assert_eq!(
        (report.kind, report.is_sure, report.function),
        (Kind::Released, true, "clReleaseMemObject")
    );
    let first = |frames: Vec<host::Frame>| {
        format!("{}:{}", frames[0].file.as_ref().unwrap(), frames[0].line.unwrap())
    };
    assert_eq!(Vec::from_iter(report.places().into_iter().map(first)), [used, made, released]);
}

pub unsafe fn each_blind_spot_is_told_once_and_counted(mock: &Mock) {
    let text = printed(|| {
        attach(|summary| host::write_stderr(summary));
        let foreign = mock.handle(1);
        for _ in 0..2 {
            assert_eq!(clReleaseMemObject(foreign), CL_SUCCESS);
        }
        assert_eq!(BLIND_SPOTS.lock().unwrap().len(), 1);
        host::end();
    });
    let reason = "once the program had used an object that it did not see made (2 times)";
    kit::assert_contains(&text, &["and made 0 reports. It could not check ", reason]);
}

pub unsafe fn one_line_says_that_another_library_was_met(mock: &Mock) {
    let text = printed(|| {
        lone_buffer!(mock, 0);
        _ = [1, 2].map(|index| clReleaseMemObject(mock.handle(index)));
        exit()
    });
    assert_eq!(text.lines().count(), 1, "{text}");
    kit::assert_contains(&text, &["did not see made", "only suspicions", "layer"]);
}

pub unsafe fn places_that_leak_one_object_share_a_line(mock: &Mock) {
    let text = printed(|| {
        lone_buffer!(mock, 0);
        lone_buffer!(mock, 1);
        for index in [2, 3] {
            lone_buffer!(mock, index);
        }
        assert_eq!(debug::leaks().len(), 3);
        exit()
    });
    let headlines = Vec::from_iter(text.lines().filter_map(|line| line.strip_prefix("OpenCL: ")));
    let folded = "2 objects were never released (2 buffers), but no place made more than one. OPENCL_STRICT=1 lists them";
    assert_eq!(headlines, ["2 buffers were never released", folded], "{text}");
}
