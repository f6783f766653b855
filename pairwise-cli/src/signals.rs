//! Notes the signals that ask this process to stop, so that it can first put things in order.

use std::process::ExitCode;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Mutex, Once};
use std::thread;
use std::time::Duration;

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::{flag, low_level};

use crate::progress::TICK;

/// One Ctrl-C can arrive twice: `timeout` signals its child, and then the whole group.
const ECHO: Duration = Duration::from_secs(1);

/// The last signal that came, or 0.
static RECEIVED: AtomicUsize = AtomicUsize::new(0);
static CTRL_C: Handling = Handling::new();
static OTHERS: Handling = Handling::new();
/// Held while signals are postponed, so that no other thread makes one fatal.
static POSTPONING: Mutex<()> = Mutex::new(());

/// What some signals do.
struct Handling {
    /// Whether one ends the process at once.
    is_fatal: AtomicBool,
    /// Whether one would, but for [`postpone`].
    is_postponed: AtomicBool,
    /// The last that came since they were postponed, or 0.
    latest: AtomicUsize,
}

impl Handling {
    const fn new() -> Self {
        Self {
            is_fatal: AtomicBool::new(true),
            is_postponed: AtomicBool::new(false),
            latest: AtomicUsize::new(0),
        }
    }

    /// Without a handler, the signal only does what it usually does.
    fn register(&'static self, signal: i32) {
        let _ = flag::register_conditional_default(signal, &self.is_fatal);
        let _ = flag::register_usize(signal, &self.latest, signal as usize);
        let _ = flag::register_usize(signal, &RECEIVED, signal as usize);
    }

    fn waiting(&self) -> Option<i32> {
        Some(self.latest.load(SeqCst) as i32)
            .filter(|&signal| signal != 0 && self.is_postponed.load(SeqCst))
    }
}

/// From now on, Ctrl-C, SIGTERM and a closing terminal only set [`interruption`].
pub fn listen() {
    CTRL_C.is_fatal.store(false, SeqCst);
    OTHERS.is_fatal.store(false, SeqCst);
    register_all();
}

/// From now on, the first Ctrl-C only sets [`interruption`], and a later one ends the process.
pub fn listen_for_one_ctrl_c() {
    CTRL_C.is_fatal.store(false, SeqCst);
    register_all();
    let _ = thread::Builder::new().spawn(|| {
        while interruption().is_none() {
            thread::sleep(TICK);
        }
        thread::sleep(ECHO);
        let _turn = POSTPONING.lock();
        CTRL_C.is_fatal.store(true, SeqCst);
    });
}

/// Does some work that must tidy up after itself. A signal that would end the process does so only
/// afterwards, so long work should ask [`is_waiting`].
pub fn postpone<T>(work: impl FnOnce() -> T) -> T {
    let _turn = POSTPONING.lock();
    register_all();
    for handling in [&CTRL_C, &OTHERS] {
        handling.latest.store(0, SeqCst);
        handling.is_postponed.store(handling.is_fatal.swap(false, SeqCst), SeqCst);
    }
    let outcome = work();
    for handling in [&CTRL_C, &OTHERS] {
        handling.is_fatal.store(handling.is_postponed.load(SeqCst), SeqCst);
        if let Some(signal) = handling.waiting() {
            let _ = low_level::emulate_default_handler(signal);
        }
        handling.is_postponed.store(false, SeqCst);
    }
    outcome
}

/// Whether a signal will end the process when [`postpone`] is over.
pub fn is_waiting() -> bool {
    CTRL_C.waiting().or(OTHERS.waiting()).is_some()
}

/// The exit code to end with, if this process was asked to stop.
pub fn interruption() -> Option<u8> {
    let signal = RECEIVED.load(SeqCst);
    (signal != 0).then(|| exit_code(signal as i32))
}

/// Dies of Ctrl-C, if that is what the code stands for. A shell's loop would go on after a mere exit.
pub fn exit_with(code: ExitCode) -> ExitCode {
    let interrupted = exit_code(SIGINT);
    if cfg!(unix) && interruption() == Some(interrupted) && code == interrupted.into() {
        let _ = low_level::emulate_default_handler(SIGINT);
    }
    code
}

/// How a shell reports death by a signal.
pub fn exit_code(signal: i32) -> u8 {
    (128 + signal) as u8
}

fn register_all() {
    static ONCE: Once = Once::new();
    ONCE.call_once(|| {
        CTRL_C.register(SIGINT);
        OTHERS.register(SIGTERM);
        #[cfg(unix)]
        {
            use signal_hook::consts::{SIGHUP, SIGQUIT, SIGXFSZ};
            OTHERS.register(SIGQUIT);
            OTHERS.register(SIGXFSZ);
            if !is_hangup_ignored() {
                OTHERS.register(SIGHUP);
            }
        }
    });
}

/// Under `nohup` it is, and must stay so. Safe Rust cannot ask, but a child inherits the setting.
#[cfg(unix)]
fn is_hangup_ignored() -> bool {
    let probe = std::process::Command::new("/bin/sh").args(["-c", "kill -HUP $$"]).output();
    probe.is_ok_and(|probe| probe.status.success())
}
