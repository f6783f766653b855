//! PICT's command line, which no argument parser has: `/o:3`, `-O:3`, and each flag at most once.

use std::path::PathBuf;
use std::time::{SystemTime, UNIX_EPOCH};

use clap::Parser;
use pairwise_core::Strength;

use crate::input::{ModelArguments, character};

pub struct Flags {
    pub model: ModelArguments,
    pub order: Option<Strength>,
    pub seed_rows: Option<PathBuf>,
    pub seed: Option<u64>,
    pub is_json: bool,
    pub has_statistics: bool,
}

/// Our own long options, which PICT's never look like.
#[derive(Parser)]
#[command(no_binary_name = true, disable_help_flag = true)]
struct Ours {
    #[command(flatten)]
    model: ModelArguments,
}

impl Flags {
    pub fn parse(model: &str, flags: &[String]) -> Result<Self, String> {
        let (mut ours, mut theirs) = (Vec::new(), Vec::new());
        let mut flags = flags.iter().map(String::as_str);
        while let Some(flag) = flags.next() {
            match flag {
                "--encoding" | "--rows-encoding" | "--sheet" => {
                    ours.extend([flag].into_iter().chain(flags.next()))
                }
                _ if flag.starts_with("--") => ours.push(flag),
                _ => theirs.push(flag),
            }
        }
        let ours =
            Ours::try_parse_from(ours.into_iter().chain(["--", model])).map_err(|error| {
                let text = error.to_string();
                text.lines().next().unwrap_or_default().trim_start_matches("error: ").to_owned()
            })?;
        let mut parsed = Self {
            model: ours.model,
            order: None,
            seed_rows: None,
            seed: None,
            is_json: false,
            has_statistics: false,
        };
        parsed.model.reading.follows_pict = true;
        let mut seen = Vec::new();
        for flag in theirs {
            let letter =
                parsed.apply(flag).ok_or_else(|| format!("`{flag}` is not a flag of PICT"))?;
            if seen.contains(&letter) {
                return Err(format!("`/{letter}` is given twice"));
            }
            seen.push(letter);
        }
        Ok(parsed)
    }

    /// Applies one flag, and returns its letter.
    fn apply(&mut self, flag: &str) -> Option<char> {
        let mut characters = flag.strip_prefix(['/', '-'])?.chars();
        let letter = characters.next()?.to_ascii_lowercase();
        let value = match characters.as_str() {
            "" => None,
            rest => Some(rest.strip_prefix(':').filter(|value| !value.is_empty())?),
        };
        let reading = &mut self.model.reading;
        match (letter, value) {
            ('o', Some("max")) => self.order = Some(Strength::All),
            ('o', Some(order)) => {
                self.order = Some(Strength::Of(number(order).filter(|&n| n > 0)? as usize))
            }
            ('d', Some(text)) => reading.separator = character(text).ok()?,
            ('a', Some(text)) => reading.alias_separator = character(text).ok()?,
            ('n', Some(text)) => reading.invalid_prefix = text.parse().ok()?,
            ('e', Some(path)) => self.seed_rows = Some(path.into()),
            ('r', Some(seed)) => self.seed = Some(number(seed).unwrap_or(0)),
            ('r', None) => self.seed = Some(random_seed()),
            ('f', Some(format @ ("text" | "json"))) => self.is_json = format == "json",
            ('c', None) => reading.case_sensitive = true,
            ('s', None) => self.has_statistics = true,
            // PICT's unlisted flags for a preview, a partial suite and a log. A whole suite serves.
            ('p' | 'v', None) | ('x', _) => {}
            _ => return None,
        }
        Some(letter)
    }
}

/// PICT drops a fraction.
fn number(text: &str) -> Option<u64> {
    text.parse().ok().or_else(|| text.parse::<f64>().ok().map(|number| number as u64))
}

/// Below 65,536, as PICT's are.
fn random_seed() -> u64 {
    let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default();
    u64::from(now.subsec_micros() % 65_536)
}
