//! Runs cargo in this process's group, where it has the terminal as if the user had started it.

use std::io::{self, Read, Write};
use std::process::{Child, Command, ExitStatus, Output, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender};
use std::thread;
use std::time::{Duration, Instant};

use super::descendants::Descendants;
use crate::children::GRACE;
use crate::message::{Failure, Message};
use crate::progress::TICK;
use crate::signals;

/// How long to wait for more output once the command has ended. A server that a test left running
/// holds the pipes open, so their end may never come.
const LINGER: Duration = Duration::from_millis(500);
/// How long the command has to end by itself after a signal, which a terminal sends to it too.
const HEAD_START: Duration = Duration::from_millis(500);

/// What the user sees of the output.
#[derive(Clone, Copy, PartialEq)]
pub enum Shown {
    All,
    /// Standard error, which is then not kept.
    Errors,
    Nothing,
}

/// Returns the command's output. If this process is asked to stop, it ends the command and all
/// that it started, and fails.
pub fn run(command: Command, shown: Shown) -> Result<Output, Failure> {
    signals::listen();
    match follow(command, shown) {
        _ if signals::interruption().is_some() => Err(Message::new("interrupted").into()),
        outcome => Ok(outcome.map_err(|error| format!("cannot run cargo: {error}"))?),
    }
}

/// The same for several commands in turn, as if they were one that fails if any does.
pub fn run_all(
    commands: impl IntoIterator<Item = Command>,
    shown: Shown,
) -> Result<Output, Failure> {
    let mut all = Output { status: ExitStatus::default(), stdout: Vec::new(), stderr: Vec::new() };
    for command in commands {
        let output = run(command, shown)?;
        all.status = if all.status.success() { output.status } else { all.status };
        all.stdout.extend(output.stdout);
        all.stderr.extend(output.stderr);
    }
    Ok(all)
}

fn follow(mut command: Command, shown: Shown) -> io::Result<Output> {
    if shown != Shown::All {
        command.stdin(Stdio::null());
    }
    if shown != Shown::Errors {
        command.stderr(Stdio::piped());
    }
    let mut child = command.stdout(Stdio::piped()).spawn()?;
    let mut relay = Relay::new(&mut child, shown == Shown::All);
    while child.try_wait()?.is_none() && signals::interruption().is_none() {
        relay.pass_on(TICK);
    }
    if signals::interruption().is_some() {
        let mut descendants = Descendants::of(&mut child);
        for (patience, is_forced) in [(HEAD_START, false), (GRACE, true)] {
            let start = Instant::now();
            while descendants.are_running() && start.elapsed() < patience {
                relay.pass_on(TICK);
            }
            descendants.end(is_forced);
        }
    }
    let mut patience = LINGER;
    while relay.is_open && !patience.is_zero() {
        patience = patience.saturating_sub(relay.pass_on(patience));
    }
    let [stdout, stderr] = relay.kept;
    Ok(Output { status: child.wait()?, stdout, stderr })
}

/// Keeps a command's standard output and error, and may show them as they come.
struct Relay {
    blocks: Receiver<(usize, Vec<u8>)>,
    kept: [Vec<u8>; 2],
    is_shown: bool,
    is_open: bool,
}

impl Relay {
    fn new(child: &mut Child, is_shown: bool) -> Self {
        let (sender, blocks) = mpsc::sync_channel(0);
        read_on_thread(child.stdout.take(), 0, sender.clone());
        read_on_thread(child.stderr.take(), 1, sender);
        Self { blocks, kept: Default::default(), is_shown, is_open: true }
    }

    /// Takes the next block, if one comes in time. Returns how long it waited for that.
    fn pass_on(&mut self, patience: Duration) -> Duration {
        let start = Instant::now();
        let (received, waited) = (self.blocks.recv_timeout(patience), start.elapsed());
        match received {
            Ok((stream, block)) => {
                if self.is_shown {
                    let outs: [&mut dyn Write; 2] = [&mut io::stdout(), &mut io::stderr()];
                    // A reader that has left is no reason to stop the tests.
                    _ = outs[stream].write_all(&block).and_then(|()| outs[stream].flush());
                }
                self.kept[stream].extend(block);
            }
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => {
                self.is_open = false;
                // The command is about to end, and its callers' loops must not spin until then.
                thread::sleep(Duration::from_millis(1));
            }
        }
        waited
    }
}

fn read_on_thread(
    pipe: Option<impl Read + Send + 'static>,
    stream: usize,
    sender: SyncSender<(usize, Vec<u8>)>,
) {
    let Some(mut pipe) = pipe else { return };
    thread::spawn(move || {
        let mut block = [0; 8192];
        while let Ok(count @ 1..) = pipe.read(&mut block)
            && sender.send((stream, block[..count].to_vec())).is_ok()
        {}
    });
}
