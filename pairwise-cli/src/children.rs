//! Runs commands side by side, and ends them, with all that they started, on time or on a signal.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::process::{Command, ExitStatus, Stdio};
use std::thread::sleep;
use std::time::{Duration, Instant};

use process_wrap::std::{ChildWrapper, CommandWrap};

use crate::message::Failure;
use crate::signals::{self, interruption};

/// The exit code of coreutils' `timeout`.
const TIMED_OUT: u8 = 124;
/// The time between looks at the commands. It grows from the first to the second while none ends.
const POLLS: (Duration, Duration) = (Duration::from_micros(200), Duration::from_millis(10));
/// How long a command has to clean up after it is asked to stop.
pub const GRACE: Duration = Duration::from_secs(2);
/// How much of the end of a command's output is kept.
const MOST_OUTPUT: u64 = 64 << 10;

pub struct Children {
    jobs: usize,
    timeout: Option<Duration>,
    most_output: u64,
}

/// How a command ended.
pub struct Ending {
    /// `None` if it ran out of time.
    status: Option<ExitStatus>,
    /// Its standard output and error together.
    pub output: String,
}

struct Child {
    index: usize,
    process: Box<dyn ChildWrapper>,
    /// A file, since a pipe would stay open for as long as a server that the command left running.
    output: File,
    start: Instant,
    asked_to_stop: Option<Instant>,
}

impl Children {
    pub fn new(jobs: usize, timeout: Option<Duration>) -> Self {
        signals::listen();
        Self { jobs, timeout, most_output: MOST_OUTPUT }
    }

    /// For output that is read, and not only shown.
    pub fn keeping_all_output(self) -> Self {
        Self { most_output: u64::MAX, ..self }
    }

    /// Runs the commands, and reports the index and ending of each as it ends. After an
    /// interruption or an error, those that are running are ended and not reported.
    pub fn run(
        &self,
        commands: impl IntoIterator<Item = Command>,
        mut report: impl FnMut(usize, Ending),
    ) -> Result<(), Failure> {
        let mut waiting = commands.into_iter().enumerate();
        let (mut running, mut failure) = (Vec::<Child>::new(), None);
        let mut pause = POLLS.0;
        loop {
            while running.len() < self.jobs
                && failure.is_none()
                && interruption().is_none()
                && let Some((index, command)) = waiting.next()
            {
                pause = POLLS.0;
                let program = command.get_program().display().to_string();
                match Child::spawn(index, command) {
                    Ok(child) => running.push(child),
                    Err(error) => failure = Some(format!("cannot run `{program}`: {error}")),
                }
            }
            if running.is_empty() {
                return failure.map_or(Ok(()), |text| Err(text.into()));
            }
            sleep(pause);
            pause = POLLS.1.min(pause * 5 / 4);
            let has_failed = failure.is_some();
            let is_over = || has_failed || interruption().is_some();
            running.retain_mut(|child| {
                let is_late = self.timeout.is_some_and(|limit| child.start.elapsed() > limit);
                match child.poll(is_over() || is_late, self.most_output) {
                    Ok(None) => return true,
                    // Asked again, as a signal to every process may be what ended it.
                    Ok(Some(_)) if is_over() => {}
                    Ok(Some(ending)) => report(child.index, ending),
                    Err(error) => failure = Some(format!("cannot follow a command: {error}")),
                }
                false
            });
        }
    }

    /// Runs one command. It has no ending if this process was interrupted.
    pub fn run_one(&self, command: Command) -> Result<Option<Ending>, Failure> {
        let mut ending = None;
        self.run([command], |_, ended| ending = Some(ended))?;
        Ok(ending)
    }
}

impl Child {
    fn spawn(index: usize, mut command: Command) -> io::Result<Self> {
        let output = tempfile::tempfile()?;
        command.stdin(Stdio::null()).stdout(output.try_clone()?).stderr(output.try_clone()?);
        let mut command = CommandWrap::from(command);
        // In a mere group, a command that asked the terminal for a password would be stopped for good.
        #[cfg(unix)]
        command.wrap(process_wrap::std::ProcessSession);
        #[cfg(windows)]
        command.wrap(process_wrap::std::JobObject);
        let process = command.spawn()?;
        Ok(Self { index, process, output, start: Instant::now(), asked_to_stop: None })
    }

    /// Its ending, if it has ended. Signals fail only when nothing is left to receive them.
    fn poll(&mut self, must_stop: bool, most_output: u64) -> io::Result<Option<Ending>> {
        let status = self.process.try_wait()?;
        match self.asked_to_stop {
            None if status.is_some() => {}
            None if must_stop => {
                #[cfg(unix)]
                let _ = self.process.signal(signal_hook::consts::SIGTERM);
                #[cfg(windows)]
                let _ = self.process.start_kill();
                self.asked_to_stop = Some(Instant::now());
            }
            Some(since) if since.elapsed() > GRACE => _ = self.process.start_kill(),
            // A shell ends at once, while what it started may still be cleaning up. This signal
            // tells whether anything is left, and wakes what is stopped.
            #[cfg(unix)]
            Some(_) if self.process.signal(signal_hook::consts::SIGCONT).is_ok() => {
                return Ok(None);
            }
            _ => {}
        }
        let Some(status) = status else { return Ok(None) };
        let status = self.asked_to_stop.is_none().then_some(status);
        Ok(Some(Ending { status, output: self.read_output(most_output)? }))
    }

    fn read_output(&mut self, most: u64) -> io::Result<String> {
        let skipped = self.output.metadata()?.len().saturating_sub(most);
        self.output.seek(SeekFrom::Start(skipped))?;
        let mut bytes = Vec::new();
        (&self.output).take(most).read_to_end(&mut bytes)?;
        let text = String::from_utf8_lossy(&bytes);
        Ok(if skipped > 0 { format!("({skipped} bytes left out)\n{text}") } else { text.into() })
    }
}

impl Ending {
    pub fn has_passed(&self) -> bool {
        self.status.is_some_and(|status| status.success())
    }

    pub fn code(&self) -> u8 {
        self.status.map_or(TIMED_OUT, exit_code)
    }

    /// Such as `exit status: 1`.
    pub fn reason(&self) -> String {
        self.status.map_or("timed out".to_owned(), |status| status.to_string())
    }
}

/// The code that passes a command's status on. It is 0 only for success.
pub fn exit_code(status: ExitStatus) -> u8 {
    #[cfg(unix)]
    if let Some(signal) = std::os::unix::process::ExitStatusExt::signal(&status) {
        return signals::exit_code(signal);
    }
    status.code().and_then(|code| u8::try_from(code).ok()).unwrap_or(1)
}

/// A command, with the variables that it sets, as it would be typed in a POSIX shell.
pub fn shell_line(command: &Command) -> String {
    let quote = |word: &std::ffi::OsStr| shell_words::quote(&word.to_string_lossy()).into_owned();
    let variables = command
        .get_envs()
        .filter_map(|(name, value)| Some(format!("{}={}", name.display(), quote(value?))));
    let words = [command.get_program()].into_iter().chain(command.get_args()).map(quote);
    variables.chain(words).collect::<Vec<_>>().join(" ")
}
