//! Speaks for a test whose row never returns, as it hangs or ends the process.

use std::cell::RefCell;
use std::fmt::Write;
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use pairwise_core::internal::exchange::TIMEOUT;

use super::tell;

/// A row is named once it has run this long, which is when libtest names a test.
const PATIENCE: Duration = Duration::from_secs(60);
/// In a browser, asking for the time or for the process's id is a panic, and there are no threads.
const HAS_SYSTEM: bool = !cfg!(target_family = "wasm");

thread_local! {
    static ON_EXIT: OnExit = const { OnExit(RefCell::new(Vec::new())) };
}

/// The time, where there is a clock.
pub(super) fn now() -> Option<Instant> {
    HAS_SYSTEM.then(Instant::now)
}

/// Watches over a function's rows until it is dropped.
pub(super) struct Watch {
    progress: Arc<Progress>,
    /// The thread that names slow rows. It ends when the sender is dropped.
    timer: Option<(Sender<()>, JoinHandle<()>)>,
}

struct Progress {
    function: &'static str,
    /// A row may fork, and its child is free to exit.
    process: Option<u32>,
    rows: Mutex<Rows>,
}

#[derive(Default)]
struct Rows {
    running: Option<String>,
    /// When the running row began, until it has been named as slow.
    since: Option<Instant>,
    failed: Vec<String>,
}

impl Watch {
    pub fn new(function: &'static str) -> Self {
        let seconds = std::env::var(TIMEOUT).ok().and_then(|text| text.parse().ok());
        match seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok()) {
            None => Self::with(function, PATIENCE, tell),
            Some(timeout) => Self::with(function, timeout, |text| {
                tell(&format!("{text}, so it counts as hung; `--timeout` allows more"));
                // The command runs the rest, as it does after a crash.
                std::process::abort();
            }),
        }
    }

    fn with(
        function: &'static str,
        patience: Duration,
        tell: impl Fn(&str) + Send + 'static,
    ) -> Self {
        let process = HAS_SYSTEM.then(std::process::id);
        let progress = Arc::new(Progress { function, process, rows: Mutex::default() });
        if !HAS_SYSTEM {
            return Self { progress, timer: None };
        }
        ON_EXIT.with(|on_exit| on_exit.0.borrow_mut().push(Arc::downgrade(&progress)));
        let ((sender, receiver), shared) = (mpsc::channel(), Arc::clone(&progress));
        let timer = thread::Builder::new().spawn(move || {
            let mut wait = patience;
            while receiver.recv_timeout(wait) == Err(RecvTimeoutError::Timeout) {
                wait = shared.name_if_slow(patience, &tell);
            }
        });
        Self { progress, timer: timer.ok().map(|thread| (sender, thread)) }
    }

    pub fn start(&self, row: &str) {
        let mut rows = self.progress.rows();
        (rows.running, rows.since) = (Some(row.to_owned()), now());
    }

    pub fn end(&self, has_failed: bool) {
        let mut rows = self.progress.rows();
        let failed = rows.running.take().filter(|_| has_failed);
        rows.failed.extend(failed);
        rows.since = None;
    }
}

impl Drop for Watch {
    fn drop(&mut self) {
        if let Some((sender, thread)) = self.timer.take() {
            drop(sender);
            _ = thread.join();
        }
    }
}

impl Progress {
    fn rows(&self) -> MutexGuard<'_, Rows> {
        self.rows.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Returns how long it will be before a row can next be slow.
    fn name_if_slow(&self, patience: Duration, tell: &dyn Fn(&str)) -> Duration {
        let Rows { running, since, .. } = &mut *self.rows();
        if since.take_if(|since| since.elapsed() >= patience).is_some()
            && let Some(row) = running
        {
            let (function, seconds) = (self.function, patience.as_secs_f64());
            tell(&format!("row {function}::{row} has been running for over {seconds} seconds"));
        }
        since.map_or(patience, |since| patience.saturating_sub(since.elapsed()))
    }
}

/// The watches that began on this thread. `exit` drops the variables of the thread that calls it,
/// and nothing on its stack, so a watch that outlives this was cut short.
struct OnExit(RefCell<Vec<Weak<Progress>>>);

impl Drop for OnExit {
    fn drop(&mut self) {
        let mut unfinished = self.0.get_mut().iter().filter_map(Weak::upgrade);
        let Some(progress) = unfinished.find(|watch| watch.process == Some(std::process::id()))
        else {
            return;
        };
        let (function, rows) = (progress.function, progress.rows());
        let mut text = String::new();
        rows.failed.iter().for_each(|row| _ = writeln!(text, "failed: {function}::{row}"));
        let culprit = rows
            .running
            .as_ref()
            .map_or(format!("a rule of {function}"), |row| format!("row {function}::{row}"));
        tell(&format!("\n{text}{culprit} called `exit`, so the test did not finish"));
        // Nothing else can change the exit code now.
        std::process::abort();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_slow_row_is_named_once() {
        let (sender, told) = mpsc::channel();
        let tell = move |text: &str| sender.send(text.to_owned()).unwrap();
        let watch = Watch::with("resize", Duration::from_millis(1), tell);
        for row in ["width_1", "width_2"] {
            watch.start(row);
            let text = told.recv_timeout(Duration::from_secs(60)).unwrap();
            assert!(text.starts_with(&format!("row resize::{row} has been running")), "{text}");
            watch.end(false);
        }
        drop(watch);
        assert_eq!(told.try_iter().count(), 0);
    }
}
