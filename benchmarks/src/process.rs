//! Runs a program, and reads its CPU time and peak memory from the operating system.

use std::process::Command;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use wait4::Wait4;

#[derive(Clone, Copy)]
pub struct Usage {
    /// User and system time, of the program and of those that it ran.
    pub cpu: Duration,
    pub peak_bytes: u64,
}

/// Fails if the program does. Gives `None` if it was stopped at the timeout.
pub fn measure(command: &mut Command, timeout: Duration) -> Result<Option<Usage>> {
    let mut child = command.spawn().with_context(|| format!("cannot run {command:?}"))?;
    let started = Instant::now();
    while started.elapsed() < timeout {
        if let Some(ended) = child.try_wait4()? {
            ensure!(ended.status.success(), "{command:?} ended with {}", ended.status);
            let usage = ended.rusage;
            return Ok(Some(Usage { cpu: usage.utime + usage.stime, peak_bytes: usage.maxrss }));
        }
        std::thread::sleep(Duration::from_millis(2));
    }
    child.kill()?;
    child.wait()?;
    Ok(None)
}

/// The run with the median CPU time, of an odd number.
pub fn median(mut runs: Vec<Usage>) -> Usage {
    runs.sort_by_key(|usage| usage.cpu);
    runs[runs.len() / 2]
}
