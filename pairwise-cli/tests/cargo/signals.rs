//! What a signal does to the commands that run others.

use std::fs::File;
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, Command, ExitStatus, Output};
use std::time::{Duration, Instant};

use pretty_assertions::assert_eq;

use crate::test::User;
use crate::{Run, Scratch, package};

/// It starts a child that is slow to clean up, and one that only SIGKILL ends. All end with the folder.
const HANG: &str = "
    exec > /dev/null 2>&1
    idle() { while test -e hang; do sleep 0.05; done; }
    (trap '' TERM; sh -c 'echo $PPID' > stubborn; idle) &
    (trap 'sleep 0.1; echo > cleaned; exit' TERM; until test -s stubborn; do sleep 0.01; done; echo > started; idle) &
    idle";
const RUN_HANG: &str = r#"std::process::Command::new("sh").arg("hang").status().unwrap();"#;

/// The longest wait for anything, which is enough to build the macro on a busy machine.
const DEADLINE: Duration = Duration::from_secs(600);

/// Returns whether something came to be so in time.
fn comes_true(mut condition: impl FnMut() -> bool) -> bool {
    let start = Instant::now();
    while start.elapsed() < DEADLINE {
        if condition() {
            return true;
        }
        std::thread::sleep(Duration::from_millis(5));
    }
    false
}

/// Each signal and its exit code. One that these tests were started to ignore is left out.
fn signals() -> impl Iterator<Item = (&'static str, i32)> {
    let all = [("HUP", 129), ("INT", 130), ("TERM", 143)].into_iter();
    all.filter(|(name, _)| !shell(&format!("kill -{name} $$")))
}

fn shell(script: &str) -> bool {
    Command::new("sh").args(["-c", script]).output().unwrap().status.success()
}

impl Scratch {
    fn has(&self, name: &str) -> bool {
        self.0.path().join(name).exists()
    }

    /// Starts a command, and signals it once it has reached the script `hang`.
    fn signal(&self, mut command: Command, signal: &str) -> Child {
        self.write("hang", HANG);
        for name in ["started", "stubborn", "cleaned"] {
            _ = std::fs::remove_file(self.0.path().join(name));
        }
        // Files, as a pipe that nobody reads would fill up, and one that is read may never close.
        let file = |name| File::create(self.0.path().join(name)).unwrap();
        let mut child = command.stdout(file("stdout")).stderr(file("stderr")).spawn().unwrap();
        if !comes_true(|| self.has("started") || child.try_wait().unwrap().is_some())
            || !self.has("started")
        {
            _ = child.kill();
            panic!("the script did not start: {}", self.read("stderr"));
        }
        assert!(shell(&format!("kill -{signal} {}", child.id())));
        child
    }

    /// Waits for a command that `signal` started.
    fn finish(&self, mut child: Child) -> Output {
        if !comes_true(|| child.try_wait().unwrap().is_some()) {
            _ = child.kill();
            panic!("the command did not end: {}", self.read("stderr"));
        }
        let [stdout, stderr] = ["stdout", "stderr"].map(|name| self.read(name).into_bytes());
        Output { status: child.wait().unwrap(), stdout, stderr }
    }

    /// Does both, and checks that the script's children had time to clean up, and are gone.
    fn interrupt(&self, command: Command, signal: &str) -> Run {
        let mut output = self.finish(self.signal(command, signal));
        if signal == "INT" {
            // Only death by the signal, which a shell shows as 130, also ends a loop around it.
            assert_eq!(output.status.signal(), Some(2));
            output.status = ExitStatus::from_raw(130 << 8);
        }
        let run = Run::from(output);
        assert!(self.has("cleaned"), "{signal}: {}", run.stderr);
        // An orphan stays listed until the system has noted its end.
        let stat = format!("/proc/{}/stat", self.read("stubborn").trim());
        let is_running = || std::fs::read_to_string(&stat).is_ok_and(|stat| !stat.contains(") Z"));
        assert!(comes_true(|| !is_running()));
        run
    }

    fn run_rows(&self, wrapper: &str) -> Command {
        self.write("model", "Fs: a, b, c, d\n");
        let program = shell_words::quote(env!("CARGO_BIN_EXE_pairwise"));
        let rest = "run model -o out.tsv -- sh -c 'test $0 != c || sh hang' {Fs}";
        self.command(wrapper, &format!("{program} {rest}"))
    }
}

#[test]
fn run_ends_its_children_and_keeps_the_results() {
    for (signal, code) in signals() {
        let scratch = Scratch::with(&[]);
        let run = scratch.interrupt(scratch.run_rows("env"), signal);
        run.assert(code, &["2 rows passed\n  interrupted, with 2 rows not run"]);
        let results = "Fs\tVerdict\na\tpass\nb\tpass\nc\tnot run\nd\tnot run\n";
        assert_eq!(scratch.read("out.tsv"), results);
    }
}

#[test]
fn under_nohup_a_closing_terminal_changes_nothing() {
    let scratch = Scratch::with(&[]);
    let child = scratch.signal(scratch.run_rows("nohup"), "HUP");
    std::fs::remove_file(scratch.0.path().join("hang")).unwrap();
    Run::from(scratch.finish(child)).assert(0, &["4 rows passed"]);
}

#[test]
fn earlier_results_outlive_a_run_that_has_none() {
    let scratch = Scratch::with(&[("out.tsv", "earlier")]);
    let command = scratch.run_rows("env");
    scratch.write("model", "Fs: c, d\n");
    scratch.interrupt(command, "TERM").assert(143, &["with 2 rows not run"]);
    assert_eq!(scratch.read("out.tsv"), "earlier");
}

#[test]
fn features_ends_the_build_and_reports_the_sets_so_far() {
    let manifest = package("shop", 2021) + "[features]\nslow = []\n";
    let script = format!("fn main() {{ if cfg!(feature = \"slow\") {{ {RUN_HANG} }} }}");
    let files = [("Cargo.toml", &*manifest), ("build.rs", &script), ("src/lib.rs", "")];
    let scratch = Scratch::with(&files);
    for (signal, code) in signals() {
        let run = scratch.interrupt(scratch.pairwise("features -- check"), signal);
        run.assert(code, &["shop: 1 set passed\n  interrupted"]);
        files.iter().for_each(|(name, text)| assert_eq!(scratch.read(name), *text));
    }
}

#[test]
fn test_ends_the_tests_in_each_of_its_stages() {
    let source = format!(
        r#"#[cfg(test)] #[pairwise::pairwise(a = [1, 2, 3], b = [1, 2, 3], c = [1, 2, 3])]
        fn sum(a: u8, b: u8, c: u8) {{
            let is_extra = std::env::var_os("INSTA_UPDATE").is_some();
            if std::env::var("STAGE").unwrap() == if is_extra {{ "extra" }} else {{ "first" }} {{ {RUN_HANG} }}
            assert!(a + b < 6 || c == 0);
        }}"#
    );
    let script = format!(
        r#"fn main() {{
            println!("cargo::rerun-if-env-changed={0}");
            if std::env::var_os("{0}").is_some() && std::env::var("STAGE").unwrap() == "build" {{ {RUN_HANG} }}
        }}"#,
        pairwise_core::internal::exchange::DESCRIBE.variable
    );
    let user = User::new("signalled", &source);
    user.0.write("build.rs", &script);
    for (stage, report) in [("first", ""), ("build", ""), ("extra", "sum: 1 of 9 rows failed")] {
        let mut command = user.command("test --lib -- --test-threads 1");
        command.env("STAGE", stage).env_remove("INSTA_UPDATE");
        user.0.interrupt(command, "TERM").assert(143, &[report, "interrupted"]);
    }
}
