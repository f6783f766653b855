//! The command, run as a user runs it.

mod budget;
mod check;
mod files;
mod generate;
mod locate;
mod locate_runs;
mod misread;
mod models;
mod overwrite;
mod pict;
mod pictmaster;
mod report;
mod rewrite;
#[cfg(unix)]
mod run;
mod workbook_rows;

use std::fs;
use std::process::Command;

use tempfile::TempDir;

const CHECKOUT: &str = "\
Browser: Chrome, Firefox, Safari
OS: Windows, macOS, Linux
Payment: Card, Wallet, Invoice
Language: en, de
IF [Browser] = \"Safari\" THEN [OS] = \"macOS\";
";

/// A scratch folder that holds the file `model`.
struct Folder(TempDir);

struct Run {
    code: i32,
    stdout: String,
    stderr: String,
}

impl Folder {
    fn with_model(text: impl AsRef<[u8]>) -> Self {
        let folder = Self(TempDir::new().unwrap());
        folder.write("model", text);
        folder
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::write(self.0.path().join(name), bytes).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_pairwise"));
        command.args(shlex::split(line).unwrap()).current_dir(self.0.path()).env("NO_COLOR", "1");
        command
    }

    fn run(&self, line: &str) -> Run {
        Run::of(&mut self.command(line))
    }

    /// The output of a command that must succeed.
    #[track_caller]
    fn output(&self, line: &str) -> String {
        let run = self.run(line);
        assert_eq!(run.code, 0, "{}", run.stderr);
        run.stdout
    }

    #[track_caller]
    fn assert_fails(&self, line: &str, code: i32, message: &str) {
        let run = self.run(line);
        assert_eq!((run.code, &*run.stdout), (code, ""), "{line}: {}", run.stderr);
        assert!(run.stderr.contains(message), "{line}: {}", run.stderr);
    }
}

impl Run {
    fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        let code = output.status.code().unwrap();
        Self { code, stdout: text(output.stdout), stderr: text(output.stderr) }
    }
}

fn row_count(table: &str) -> usize {
    table.lines().count() - 1
}

fn sorted_lines(text: &str) -> Vec<&str> {
    let mut lines: Vec<&str> = text.lines().collect();
    lines.sort_unstable();
    lines
}
