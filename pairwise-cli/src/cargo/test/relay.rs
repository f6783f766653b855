//! Runs a command, passing its output on as it comes and keeping it too.

use std::io::{self, Read, Write};
use std::process::{Command, Output, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError, SyncSender};
use std::time::{Duration, Instant};

/// How long to wait for more output once the command has ended. A server that a test left running
/// holds the pipes open, so their end may never come.
const LINGER: Duration = Duration::from_millis(500);

pub fn run(mut command: Command) -> io::Result<Output> {
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
    let (stdout, stderr) = child.stdout.take().zip(child.stderr.take()).expect("both are piped");
    let (sender, blocks) = mpsc::sync_channel(0);
    read_on_thread(stdout, 0, sender.clone());
    read_on_thread(stderr, 1, sender);

    let outs: [&mut dyn Write; 2] = [&mut io::stdout(), &mut io::stderr()];
    let (mut kept, mut patience) = ([Vec::new(), Vec::new()], LINGER);
    while !patience.is_zero() {
        let (has_ended, start) = (child.try_wait()?.is_some(), Instant::now());
        let received = blocks.recv_timeout(patience);
        if has_ended {
            patience = patience.saturating_sub(start.elapsed());
        }
        match received {
            Ok((stream, block)) => {
                // A reader that has left is no reason to stop the tests.
                _ = outs[stream].write_all(&block).and_then(|()| outs[stream].flush());
                kept[stream].extend(block);
            }
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => break,
        }
    }
    let [stdout, stderr] = kept;
    Ok(Output { status: child.wait()?, stdout, stderr })
}

fn read_on_thread(
    mut pipe: impl Read + Send + 'static,
    stream: usize,
    sender: SyncSender<(usize, Vec<u8>)>,
) {
    std::thread::spawn(move || {
        let mut block = [0; 8192];
        while let Ok(count @ 1..) = pipe.read(&mut block)
            && sender.send((stream, block[..count].to_vec())).is_ok()
        {}
    });
}
