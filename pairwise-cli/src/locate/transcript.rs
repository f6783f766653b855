//! Reads what `cargo test` and `cargo nextest run` print.

use std::collections::{BTreeMap, HashMap};
use std::sync::LazyLock;

use pairwise_core::internal::exchange::ANNOUNCEMENT;
use regex_lite::{Captures, Regex};

/// The tests of one or more runs. A test that ran several times is there once.
#[derive(Debug, Default)]
pub struct Transcript {
    pub tests: BTreeMap<(Binary, String), Test>,
    /// The parameters and values that each row printed, by its function's name and its own.
    pub values: HashMap<(Binary, String), Vec<(String, String)>>,
    /// Some passing tests were counted and not named, as under `--quiet`.
    pub hides_passes: bool,
    /// Some failing tests were counted and not named.
    pub hides_failures: bool,
    /// Nextest stopped at a failure, or a binary crashed, before all its tests had run.
    pub is_cut_short: bool,
    /// The runner said that something failed, whether or not a test is named for it.
    pub has_failed: bool,
    pub has_build_error: bool,
    unnamed_binaries: usize,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Binary {
    /// Its source, such as `tests/shop.rs`, and its executable, which tells packages apart.
    Cargo { source: String, executable: String },
    /// The name that nextest, or a JUnit report, gives it.
    Nextest(String),
    /// Cargo's line was not there, so it is known only by its place in the output.
    Unnamed(usize),
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Test {
    pub passed: bool,
    pub failed: bool,
}

macro_rules! patterns {
    ($($name:ident = $pattern:literal;)*) => {
        $(static $name: LazyLock<Regex> = LazyLock::new(|| Regex::new($pattern).unwrap());)*
    };
}

patterns! {
    TIMESTAMP = r"^\d{4}-\d\d-\d\dT[\d:.]+Z ";
    RUNNING = r"^ *Running (?:unittests )?(?:(.+) \()?.*[/\\]([^/\\ ]+-[0-9a-f]{16})";
    COUNT = r"^running (\d+) tests?(?: \(shuffle seed: \d+\))?$";
    // Under `--nocapture` a test's own output can come before or after any of these.
    VERDICT = r"test (\S+)(?: - should panic)? \.\.\. ?(ok$|FAILED|ignored)?";
    RESULT = r"^test result: \w+\. (\d+) passed; (\d+) failed;";
    STATUS = r"^ *(?:TRY \d+ )?([A-Z][A-Z+ -]*?)(?: \d+(?:/\d+)?)? +\[[ >\d.:s]*\] +(?:[\[(].*[\])] +)?(\S+) (\S+)$";
    SUMMARY = r"^ *Summary \[.*\] (\d+)(/\d+)? tests? run: (\d+) passed";
}

impl Transcript {
    /// Adds the runs in some text.
    pub fn read(&mut self, text: &str) {
        let mut reader =
            Reader { transcript: self, binary: None, state: State::Between, announcing: None };
        for line in text.lines().flat_map(|line| line.trim_end_matches('\r').split('\r')) {
            let plain = anstream::adapter::strip_str(line).to_string();
            reader.line(TIMESTAMP.replace(&plain, "").trim_end());
        }
        reader.enter(State::Between);
    }

    /// A binary that is like no other.
    pub fn unnamed_binary(&mut self) -> Binary {
        self.unnamed_binaries += 1;
        Binary::Unnamed(self.unnamed_binaries)
    }

    /// Adds the values that rows printed, from a test's own output.
    pub fn read_output(&mut self, binary: &Binary, text: &str) {
        let state = State::Nextest { binary: binary.clone(), passes: 0 };
        let mut reader = Reader { transcript: self, binary: None, state, announcing: None };
        text.lines().for_each(|line| _ = reader.announcement(line));
    }
}

struct Reader<'t> {
    transcript: &'t mut Transcript,
    /// The binary that cargo said it would run next.
    binary: Option<Binary>,
    state: State,
    /// The row whose values may follow, and the indentation of its heading.
    announcing: Option<((Binary, String), usize)>,
}

enum State {
    Between,
    Libtest(Block),
    /// With the binary of the last status, and the number of passes named so far.
    Nextest {
        binary: Binary,
        passes: usize,
    },
}

/// The output of libtest, Rust's own test harness, from `running 3 tests` to `test result:`.
struct Block {
    binary: Binary,
    /// The tests that were named, each with the word that followed if it was a verdict.
    started: HashMap<String, Option<String>>,
    /// The last of them, if other output took the place of its verdict.
    awaiting: Option<String>,
    /// Whether the verdicts are over, and what follows is the tests' own output and lists of names.
    is_in_details: bool,
    /// The names under the last `failures:`.
    failures: Vec<String>,
    is_in_failures: bool,
    /// How many runs of other tests are open in that output.
    depth: usize,
    /// Their names have spaces, and are not read.
    has_doctests: bool,
}

impl Reader<'_> {
    fn line(&mut self, line: &str) {
        if self.announcement(line) {
            return;
        }
        if matches!(&self.state, State::Libtest(block) if block.is_in_details) {
            return self.details(line);
        }
        self.transcript.has_build_error |= line.starts_with("error: could not compile");
        self.transcript.has_failed |=
            line.starts_with("error: test failed") || line.starts_with("error: test run failed");
        if let Some(found) = RUNNING.captures(line) {
            self.enter(State::Between);
            let source = found.get(1).map_or(&found[2], |source| source.as_str()).to_owned();
            self.binary = Some(Binary::Cargo { source, executable: found[2].to_owned() });
        } else if let Some(found) = COUNT.captures(line) {
            // Nextest runs each test as a block of one, and gives the verdict itself.
            if &found[1] != "1" || !matches!(self.state, State::Nextest { .. }) {
                self.open_block();
            }
        } else if let Some(found) = STATUS.captures(line) {
            self.status(&found);
        } else if let Some(found) = SUMMARY.captures(line) {
            self.summary(&found);
        } else {
            self.libtest_line(line);
        }
    }

    /// Says whether the line is one of a row's values.
    fn announcement(&mut self, line: &str) -> bool {
        let indent = line.len() - line.trim_start_matches(' ').len();
        if let Some((key, heading)) = &self.announcing
            && indent == heading + 2
            && let Some((parameter, value)) = line[indent..].split_once(" = ")
        {
            let values = self.transcript.values.entry(key.clone()).or_default();
            values.push((parameter.to_owned(), value.to_owned()));
            return true;
        }
        let binary = match &self.state {
            State::Libtest(block) => Some(&block.binary),
            State::Nextest { binary, .. } => Some(binary),
            State::Between => None,
        };
        let name = line.rsplit_once(ANNOUNCEMENT).map(|(_, name)| name);
        let key = name.zip(binary).map(|(name, binary)| (binary.clone(), name.to_owned()));
        key.iter().for_each(|key| drop(self.transcript.values.remove(key)));
        let is_at_start = line[indent..].starts_with(ANNOUNCEMENT);
        self.announcing = key.map(|key| (key, if is_at_start { indent } else { 0 }));
        false
    }

    fn enter(&mut self, state: State) {
        if let State::Libtest(block) = std::mem::replace(&mut self.state, state) {
            self.transcript.is_cut_short = true;
            block.record(self.transcript, None);
        }
    }

    fn open_block(&mut self) {
        self.enter(State::Between);
        let binary = self.binary.take().unwrap_or_else(|| self.transcript.unnamed_binary());
        self.state = State::Libtest(Block {
            binary,
            started: HashMap::new(),
            awaiting: None,
            is_in_details: false,
            failures: Vec::new(),
            is_in_failures: false,
            depth: 0,
            has_doctests: false,
        });
    }

    fn libtest_line(&mut self, line: &str) {
        let State::Libtest(block) = &mut self.state else { return };
        if matches!(line, "failures:" | "successes:") || RESULT.is_match(line) {
            block.is_in_details = true;
            return self.details(line);
        }
        block.has_doctests |= line.contains(" (line ");
        for found in VERDICT.captures_iter(if line.contains(" ...") { line } else { "" }) {
            let word = found.get(2).map(|word| word.as_str().to_owned());
            block.awaiting = word.is_none().then(|| found[1].to_owned());
            block.started.insert(found[1].to_owned(), word);
        }
        // The summary names the failures and counts the passes, so only this word must be found.
        let is_ignored = |_: &mut String| line.ends_with("ignored") || line.contains("ignored, ");
        if let Some(name) = block.awaiting.take_if(is_ignored) {
            block.started.insert(name, Some("ignored".to_owned()));
        }
    }

    fn details(&mut self, line: &str) {
        let State::Libtest(block) = &mut self.state else { return };
        let name = line.strip_prefix("    ").filter(|_| block.is_in_failures);
        block.failures.extend(name.map(str::to_owned));
        block.is_in_failures = line == "failures:" || name.is_some();
        if line == "failures:" {
            block.failures.clear();
        } else if COUNT.is_match(line) {
            block.depth += 1;
        } else if let Some(found) = RESULT.captures(line) {
            if block.depth > 0 {
                block.depth -= 1;
                block.failures.clear();
            } else if let State::Libtest(block) = std::mem::replace(&mut self.state, State::Between)
            {
                self.transcript.has_failed |= &found[2] != "0";
                block.record(self.transcript, found[1].parse().ok());
            }
        }
    }

    fn status(&mut self, found: &Captures) {
        let (passed, failed) = nextest_verdict(&found[1]);
        let binary = Binary::Nextest(found[2].to_owned());
        let before = if let State::Nextest { passes, .. } = self.state { passes } else { 0 };
        self.enter(State::Nextest { binary: binary.clone(), passes: before + usize::from(passed) });
        if passed || failed {
            let test = self.transcript.tests.entry((binary, found[3].to_owned())).or_default();
            test.passed |= passed;
            test.failed |= failed;
        }
    }

    fn summary(&mut self, found: &Captures) {
        let named = match &mut self.state {
            State::Nextest { passes, .. } => std::mem::take(passes),
            _ => 0,
        };
        let [ran, passed] = [1, 3].map(|group| found[group].parse().unwrap_or(0usize));
        let failures = self.transcript.tests.values().filter(|test| test.failed).count();
        self.transcript.is_cut_short |= found.get(2).is_some();
        self.transcript.hides_passes |= passed > named;
        self.transcript.hides_failures |= ran.saturating_sub(passed) > failures;
        self.transcript.has_failed |= ran > passed;
    }
}

impl Block {
    /// `passes` is libtest's own count, if the block got that far.
    fn record(self, transcript: &mut Transcript, passes: Option<usize>) {
        let mut started = self.started;
        let mut note = |name: String, passed: bool| {
            let test = transcript.tests.entry((self.binary.clone(), name)).or_default();
            *if passed { &mut test.passed } else { &mut test.failed } = true;
        };
        for name in self.failures.into_iter().filter(|_| passes.is_some()) {
            started.remove(&name);
            note(name, false);
        }
        // A test whose verdict is lost in its own output passed, if the count leaves no other way.
        started.retain(|_, word| word.as_deref() != Some("ignored"));
        let all_passed = passes == Some(started.len());
        let mut named = 0;
        for (name, word) in started {
            if all_passed || word.as_deref() == Some("ok") {
                named += 1;
                note(name, true);
            } else if word.is_some() {
                note(name, false);
            }
        }
        transcript.hides_passes |= passes > Some(named) && !self.has_doctests;
    }
}

/// Whether a status means that the test passed, and that it failed. Most others are about progress.
fn nextest_verdict(status: &str) -> (bool, bool) {
    const FAILURES: [&str; 8] =
        ["FAIL", "FAIL + LEAK", "FL+LK", "LEAK-FAIL", "LKFAIL", "TIMEOUT", "TMT", "XFAIL"];
    // A death by signal is `SIGKILL` or `ABORT SIG 7`, and after `TRY 2` it is `KILL` or `SIG 7`.
    const SIGNALS: [&str; 13] = [
        "ABRT", "ALRM", "BUS", "FPE", "HUP", "ILL", "INT", "KILL", "PIPE", "QUIT", "SEGV", "TERM",
        "TRAP",
    ];
    let has_died =
        status.starts_with("SIG") || status.starts_with("ABORT") || SIGNALS.contains(&status);
    match status {
        "PASS" | "LEAK" | "SLOW + LEAK" | "TIMEOUT-PASS" | "TMPASS" | "SLOW+TMPASS" => {
            (true, false)
        }
        "FLAKY" | "FLKY-FL" => (true, true),
        _ => (false, has_died || FAILURES.contains(&status)),
    }
}
