//! The run's folder: where it goes, who can read it, and that it goes away.

use crate::support::*;
use kit::{cases, scratch, write, Case};
use std::os::unix::fs::PermissionsExt;
use std::{fs, path::Path, process::Command};

pub fn cases() -> Vec<Case> {
    let mut cases = cases![
        only_the_user_can_enter_the_folder_and_it_is_gone_at_the_end,
        the_next_run_removes_only_a_killed_ones_folder,
        odd_paths_work,
    ];
    let case = Case::new("read_only_home_and_noexec_work", read_only_home_and_noexec_work);
    let mount = ["-rm", "mount", "-t", "tmpfs", "none", "/tmp"];
    let can_mount =
        Command::new("unshare").args(mount).output().is_ok_and(|it| it.status.success());
    cases.push(if can_mount { case } else { case.skip("this system allows no private mounts") });
    cases
}

fn only_the_user_can_enter_the_folder_and_it_is_gone_at_the_end() {
    let script = format!("umask 0; exec {COMMAND} sh -c 'echo; echo $OPENCL_LAYERS; read -r _'");
    let child = start(in_scratch("sh").args(["-c", &script]));
    let [folder] = &folders_in(&temporary())[..] else { panic!("not one folder") };
    assert_eq!(folder.metadata().unwrap().permissions().mode() & 0o777, 0o700);
    assert!(Path::new(finish(child).output.trim()).starts_with(folder));
    assert_eq!(fs::read_dir(temporary()).unwrap().count(), 0);
}

fn the_next_run_removes_only_a_killed_ones_folder() {
    let waiting = || start(&mut watch(&["sh", "-c", "echo; read -r _"]));
    let users = write(temporary().join("opencl-watch-notes/file"), "");
    let living = waiting();
    let kept = folders_in(&temporary());
    let mut killed = waiting();
    killed.kill().unwrap();
    finish(killed);
    assert_eq!(folders_in(&temporary()).len(), 3);
    run(&mut watch(&["true"]));
    assert_eq!(folders_in(&temporary()).len(), 2);
    assert!(users.exists() && kept.iter().all(|folder| folder.exists()));
    finish(living);
}

fn odd_paths_work() {
    compile_steps();
    for name in ["a b", "a:b", "$LIB", &"long".repeat(30)] {
        let folder = scratch().join(name);
        fs::create_dir(&folder).unwrap();
        let copy = folder.join("opencl-watch");
        fs::copy(COMMAND, &copy).unwrap();
        let run = run(in_scratch(copy).args(["./steps", "failure"]).env("TMPDIR", &folder));
        run.assert(0, &[FAILURE], "0 errors and 1 warning");
        assert_eq!(folders_in(&folder).len(), 0);
    }
}

fn read_only_home_and_noexec_work() {
    compile_steps();
    let script = format!(
        "mkdir home cache && mount -t tmpfs -o ro none home && mount -t tmpfs -o noexec none tmp && \
        HOME=$PWD/home POCL_CACHE_DIR=$PWD/cache {COMMAND} ./steps failure"
    );
    let run = run(in_scratch("unshare").args(["-rm", "sh", "-c", &script]));
    run.assert(0, &[FAILURE], "0 errors and 1 warning");
}
