//! Notes the signals that ask this process to stop, so that it can first put things in order.

use std::process::ExitCode;
use std::sync::Once;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::thread;
use std::time::Duration;

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

use crate::progress::TICK;

/// One Ctrl-C can arrive twice: `timeout` signals its child, and then the whole group.
const ECHO: Duration = Duration::from_secs(1);

/// The last signal that came, or 0.
static RECEIVED: AtomicUsize = AtomicUsize::new(0);

/// From now on, Ctrl-C, SIGTERM and a closing terminal only set [`interruption`].
pub fn listen() {
    static ONCE: Once = Once::new();
    ONCE.call_once(|| {
        note(SIGINT);
        note(SIGTERM);
        #[cfg(unix)]
        {
            note(signal_hook::consts::SIGQUIT);
            if !is_hangup_ignored() {
                note(signal_hook::consts::SIGHUP);
            }
        }
    });
}

/// From now on, the first Ctrl-C only sets [`interruption`], and a later one ends the process.
pub fn listen_for_one_ctrl_c() {
    static HAS_HAD_ONE: AtomicBool = AtomicBool::new(false);
    let _ = flag::register_conditional_shutdown(SIGINT, exit_code(SIGINT).into(), &HAS_HAD_ONE);
    note(SIGINT);
    let _ = thread::Builder::new().spawn(|| {
        while interruption().is_none() {
            thread::sleep(TICK);
        }
        thread::sleep(ECHO);
        HAS_HAD_ONE.store(true, Relaxed);
    });
}

/// The exit code to end with, if this process was asked to stop.
pub fn interruption() -> Option<u8> {
    let signal = RECEIVED.load(Relaxed);
    (signal != 0).then(|| exit_code(signal as i32))
}

/// Dies of Ctrl-C, if that is what the code stands for. A shell's loop would go on after a mere exit.
pub fn exit_with(code: ExitCode) -> ExitCode {
    let interrupted = exit_code(SIGINT);
    if cfg!(unix) && interruption() == Some(interrupted) && code == interrupted.into() {
        let _ = signal_hook::low_level::emulate_default_handler(SIGINT);
    }
    code
}

/// How a shell reports death by a signal.
pub fn exit_code(signal: i32) -> u8 {
    (128 + signal) as u8
}

fn note(signal: i32) {
    // Without a handler, the signal only does what it usually does.
    let _ = flag::register_usize(signal, &RECEIVED, signal as usize);
}

/// Under `nohup` it is, and must stay so. Safe Rust cannot ask, but a child inherits the setting.
#[cfg(unix)]
fn is_hangup_ignored() -> bool {
    let probe = std::process::Command::new("/bin/sh").args(["-c", "kill -HUP $$"]).output();
    probe.is_ok_and(|probe| probe.status.success())
}
