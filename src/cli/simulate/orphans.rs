//! Killing what a bot has started outside its own process group, as `timeout` and `setsid` do.

use std::fs;

use rustix::process::{Pid, Signal, WaitOptions, kill_process, waitpid};

/// A bot that forks without end is not chased for ever.
const MAX_GENERATIONS: usize = 1000;

/// While this exists, a process whose parent dies becomes a child of this one. All children are
/// killed when it is dropped. That works only on Linux.
pub struct Orphans;

impl Orphans {
    pub fn adopt() -> Self {
        #[cfg(target_os = "linux")]
        let _ = rustix::process::set_child_subreaper(Some(rustix::process::getpid()));
        Self
    }
}

impl Drop for Orphans {
    fn drop(&mut self) {
        let generations = std::iter::repeat_with(children).take_while(|it| !it.is_empty());
        for child in generations.take(MAX_GENERATIONS).flatten() {
            if kill_process(child, Signal::KILL).is_ok() {
                // Once it has gone, its own children are ours.
                let _ = waitpid(Some(child), WaitOptions::empty());
            }
        }
    }
}

/// The kernel lists a process's children for each of its threads.
fn children() -> Vec<Pid> {
    let threads = fs::read_dir("/proc/self/task")
        .into_iter()
        .flatten()
        .flatten();
    let lists: String = threads
        .filter_map(|thread| fs::read_to_string(thread.path().join("children")).ok())
        .collect();
    let ids = lists.split_whitespace().filter_map(|id| id.parse().ok());
    ids.filter_map(Pid::from_raw).collect()
}
