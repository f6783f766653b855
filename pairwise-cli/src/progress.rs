//! Shows on a terminal that a long step is under way.

use std::io::{self, IsTerminal};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use pairwise_core::internal::generate_watched;
use pairwise_core::{Error, Model, Options, Suite};

/// A step that ends sooner shows nothing.
const QUIET: Duration = Duration::from_secs(1);
pub const TICK: Duration = Duration::from_millis(100);
pub const BUILDING: &str = "building the first suite";

/// Runs a step that prints nothing. It may change the message through the bar.
pub fn during<T>(message: &'static str, step: impl FnOnce(&ProgressBar) -> T) -> T {
    let style = ProgressStyle::with_template("{spinner} {elapsed} {wide_msg}");
    let bar = &ProgressBar::hidden()
        .with_style(style.expect("the template is valid"))
        .with_message(message);
    if !io::stderr().is_terminal() {
        return step(bar);
    }
    thread::scope(|scope| {
        // Nothing is sent: the channel closes when the step ends.
        let (_running, ended) = mpsc::channel::<()>();
        scope.spawn(move || {
            if ended.recv_timeout(QUIET) == Err(RecvTimeoutError::Timeout) {
                bar.set_draw_target(ProgressDrawTarget::stderr());
                while ended.recv_timeout(TICK) == Err(RecvTimeoutError::Timeout) {
                    bar.tick();
                }
                bar.finish_and_clear();
            }
        });
        step(bar)
    })
}

pub fn generate(model: &Model, options: &Options) -> Result<Suite, Error> {
    during(BUILDING, |bar| {
        let mut shown = 0;
        generate_watched(model, options, &mut |rows| {
            if std::mem::replace(&mut shown, rows) != rows {
                bar.set_message(format!("{rows} rows so far"));
            }
        })
    })
}
