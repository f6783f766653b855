//! Keeps shrinking a suite on every core until the time is up.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};
use pairwise_core::{Error, Model, Options, Suite, generate_while};

use crate::progress::{BUILDING, TICK};
use crate::signals;

/// Each search has rows of its own, which on the widest models take gigabytes.
const MOST_PARAMETERS_AT_ONCE: usize = 20_000;
/// As much as the main thread usually has, so that a model that works there works here.
const STACK_BYTES: usize = 8 << 20;

/// The best of one search per core, each from another seed.
pub fn generate_for(model: &Model, options: &Options, limit: Duration) -> Result<Suite, Error> {
    signals::listen_for_one_ctrl_c();
    // Set by a search that leaves the others nothing to find.
    let is_over = AtomicBool::new(false);
    let (start, fewest) = (Instant::now(), AtomicUsize::new(usize::MAX));
    let search = |core: usize| {
        // The first core has the user's seed, so a time limit starts where a plain run does.
        let options = options.clone().with_seed(options.seed.wrapping_add((core as u64) << 32));
        let outcome = generate_while(model, &options, &mut |rows| {
            fewest.fetch_min(rows, Relaxed);
            !is_over.load(Relaxed) && signals::interruption().is_none() && start.elapsed() < limit
        });
        is_over.fetch_or(outcome.as_ref().map_or(true, Suite::is_minimal), Relaxed);
        outcome
    };
    let outcomes = thread::scope(|scope| {
        // Nothing is sent: the channel closes when the last search ends.
        let (running, ended) = mpsc::channel::<()>();
        let cores = thread::available_parallelism().map_or(1, usize::from);
        let cores = cores.min(MOST_PARAMETERS_AT_ONCE / model.parameters.len().max(1)).max(1);
        let spawn = |core| {
            let (running, search) = (running.clone(), &search);
            let builder = thread::Builder::new().stack_size(STACK_BYTES);
            builder.spawn_scoped(scope, move || (search(core), drop(running)).0).ok()
        };
        let threads: Vec<_> = (0..cores).filter_map(spawn).collect();
        drop(running);
        let bar = progress_bar(limit);
        while ended.recv_timeout(TICK) == Err(RecvTimeoutError::Timeout) {
            show_progress(&bar, start.elapsed(), fewest.load(Relaxed));
        }
        bar.finish_and_clear();
        let joined = threads.into_iter().map(thread::ScopedJoinHandle::join);
        joined.map(|outcome| outcome.unwrap_or_else(|p| std::panic::resume_unwind(p))).collect()
    });
    best(outcomes).unwrap_or_else(|| search(0))
}

/// The smallest suite, with the highest bound that any search proved.
fn best(outcomes: Vec<Result<Suite, Error>>) -> Option<Result<Suite, Error>> {
    let bound = outcomes.iter().flatten().map(|suite| suite.lower_bound).max().unwrap_or(0);
    let rank = |suite: &Suite| {
        (suite.rows.len(), suite.next_strength.as_ref().map(|next| next.feasible - next.covered))
    };
    let rows = |outcome: &Result<Suite, Error>| outcome.as_ref().map_or((usize::MAX, None), rank);
    Some(outcomes.into_iter().min_by_key(rows)?.map(|mut suite| {
        suite.lower_bound = bound;
        suite
    }))
}

/// It draws only on a terminal.
fn progress_bar(limit: Duration) -> ProgressBar {
    let style = ProgressStyle::with_template("{bar:30} {elapsed} {wide_msg}");
    ProgressBar::new(ticks(limit)).with_style(style.expect("the template is valid"))
}

fn show_progress(bar: &ProgressBar, elapsed: Duration, rows: usize) {
    bar.set_position(ticks(elapsed));
    bar.set_message(match rows {
        usize::MAX => BUILDING.to_owned(),
        _ => format!("{rows} rows; Ctrl-C writes them now"),
    });
}

fn ticks(duration: Duration) -> u64 {
    duration.div_duration_f64(TICK) as u64
}
