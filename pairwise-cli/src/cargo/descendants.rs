//! Ends a command that has no process group of its own, and what it started.
//!
//! Cargo passes no signal on, so a test binary would outlive it. Only Linux lists processes in
//! `/proc`. Elsewhere the command alone is ended.

use std::fs;
use std::process::Child;

pub struct Descendants<'c> {
    child: &'c mut Child,
    /// Those that were running at the last look. They are remembered, as an orphan gets a new parent.
    ids: Vec<u32>,
}

impl<'c> Descendants<'c> {
    pub fn of(child: &'c mut Child) -> Self {
        Self { child, ids: Vec::new() }
    }

    pub fn are_running(&mut self) -> bool {
        let mut others = processes();
        let known = others.extract_if(.., |(id, _)| self.ids.contains(id));
        self.ids = known.map(|(id, _)| id).collect();
        if !self.ids.contains(&self.child.id()) && matches!(self.child.try_wait(), Ok(None)) {
            self.ids.push(self.child.id());
        }
        while let Some(at) = others.iter().position(|(_, parent)| self.ids.contains(parent)) {
            self.ids.push(others.swap_remove(at).0);
        }
        !self.ids.is_empty()
    }

    /// Asks them to stop, or else forces them to.
    #[cfg(unix)]
    pub fn end(&mut self, is_forced: bool) {
        use nix::sys::signal::{Signal, kill};
        let signal = if is_forced { Signal::SIGKILL } else { Signal::SIGTERM };
        for &id in &self.ids {
            let _ = kill(nix::unistd::Pid::from_raw(id.cast_signed()), signal);
        }
    }

    #[cfg(not(unix))]
    pub fn end(&mut self, _is_forced: bool) {
        let _ = self.child.kill();
    }
}

/// Each running process, and its parent.
fn processes() -> Vec<(u32, u32)> {
    let read = |entry: fs::DirEntry| {
        let id = entry.file_name().to_str()?.parse().ok()?;
        let stat = fs::read_to_string(entry.path().join("stat")).ok()?;
        // The name, in parentheses, is followed by the state and the parent.
        let mut fields = stat.rsplit_once(") ")?.1.split(' ');
        fields.next().filter(|&state| state != "Z")?;
        Some((id, fields.next()?.parse().ok()?))
    };
    fs::read_dir("/proc").into_iter().flatten().flatten().filter_map(read).collect()
}
