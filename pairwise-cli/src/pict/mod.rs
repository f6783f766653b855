//! `pairwise pict`, which takes PICT's place in a script.

mod flags;

use std::io::{self, Write};
use std::process::ExitCode;
use std::time::{Duration, Instant};

use clap::Args;
use pairwise_core::internal::format::Spelling;
use pairwise_core::{Kind, Model, Options, Place, Strength, Suite, limits};

use crate::formats::{Format, json_array, json_string};
use crate::input::ModelFile;
use crate::message::{self, Failure, Message};
use crate::{output, suspects};
use flags::Flags;

pub const FLAGS: &str = "\
Flags start with `/` or `-`:
  /o:N|max      Order of combinations [default: 2]
  /d:C          Separator of values: a character, `space` or `tab` [default: ,]
  /a:C          Separator of aliases [default: |]
  /n:C          Prefix of invalid values [default: ~]
  /e:FILE       Rows to start from
  /r[:N]        Vary the rows by a random seed, or by seed N
  /f:text|json  Output format [default: text]
  /c            Tell names apart by letter case
  /s            Print statistics in place of rows

`--allow-unknown-values`, `--encoding`, `--rows-encoding` and `--sheet` work as in `pairwise generate`.";

#[derive(Args)]
pub struct Arguments {
    /// The model, then PICT's flags
    #[arg(value_name = "MODEL [FLAG]", allow_hyphen_values = true, trailing_var_arg = true)]
    words: Vec<String>,
}

/// PICT's exit codes.
#[derive(Clone, Copy)]
enum Code {
    Generation = 2,
    BadOption = 3,
    BadModel = 4,
    BadConstraints = 5,
    BadSeedRows = 6,
}

type Outcome<T> = Result<T, (Code, Failure)>;

pub fn run(arguments: &Arguments) -> ExitCode {
    let outcome = match arguments.words.split_first() {
        Some((first, _)) if matches!(first.as_str(), "-h" | "--help") => usage(),
        Some((model, flags)) if !matches!(model.as_str(), "/?" | "-?") => {
            Flags::parse(model, flags)
                .map_err(|text| (Code::BadOption, Message::new(text).help(SEE_HELP).into()))
                .and_then(|flags| generate(&flags))
        }
        _ => usage().and(Err((Code::BadOption, Failure(Vec::new())))),
    };
    outcome.map_or_else(
        |(code, failure)| {
            failure.show();
            ExitCode::from(code as u8)
        },
        |()| ExitCode::SUCCESS,
    )
}

const SEE_HELP: &str = "`pairwise pict --help` lists the flags";

fn usage() -> Outcome<()> {
    print(format!("Usage: pairwise pict MODEL [FLAG]...\n\n{FLAGS}\n").as_bytes())
}

fn print(bytes: &[u8]) -> Outcome<()> {
    output::print(bytes).map_err(|failure| (Code::Generation, failure))
}

fn generate(flags: &Flags) -> Outcome<()> {
    let start = Instant::now();
    let mut file = flags.model.read().map_err(coded)?;
    include_seed_rows(flags, &mut file).map_err(|failure| (Code::BadSeedRows, failure))?;
    let strength = strength(flags, &file).map_err(|message| (Code::BadModel, message.into()))?;
    let options = Options::default().with_strength(strength).with_seed(flags.seed.unwrap_or(0));
    suspects::warn(&file);
    let mut suite = crate::progress::generate(&file.model, &options)
        .map_err(|error| coded(file.failure(&error)))?;
    suite.put_best_first(&file.model);
    message::warn(&suite.notices.iter().map(|notice| file.message(notice)).collect::<Vec<_>>());
    if let Some(seed) = flags.seed {
        message::say(&format!("Used seed: {seed}"));
    }
    if flags.has_statistics {
        print(statistics(&suite, start.elapsed()).as_bytes())
    } else if flags.is_json {
        output::stream(None, &|out| json(&file.model, &suite, out))
            .map_err(|failure| (Code::Generation, failure))
    } else {
        output::stream(None, &|out| Format::Plain.write(&file, &suite, out))
            .map_err(|failure| (Code::Generation, failure))
    }
}

/// PICT's code for a failure. One that is not the core's is about the model's file.
fn coded(failure: Failure) -> (Code, Failure) {
    let code = match failure.0[0].kind {
        None | Some(Kind::Model | Kind::Separator | Kind::Rows) => Code::BadModel,
        Some(Kind::Constraint | Kind::UnknownValue | Kind::Unsatisfiable | Kind::Arithmetic) => {
            Code::BadConstraints
        }
        Some(_) => Code::Generation,
    };
    (code, failure)
}

/// As in PICT, an empty file, a header of no use and what no longer fits are only warned of.
fn include_seed_rows(flags: &Flags, file: &mut ModelFile) -> Result<(), Failure> {
    let Some(path) = &flags.seed_rows else { return file.check_no_rows() };
    match file.read_rows(path) {
        Ok(rows) => {
            message::warn(&rows.extra_columns());
            message::warn(&rows.misfits());
            file.include(&rows);
        }
        Err(Failure(messages)) if messages[0].kind == Some(Kind::Rows) => message::warn(&messages),
        Err(failure) => return Err(failure),
    }
    Ok(())
}

/// PICT refuses an order above the number of things to combine, which `generate` takes as all.
fn strength(flags: &Flags, file: &ModelFile) -> Result<Strength, Message> {
    let model = &file.model;
    let is_above = |order, count| matches!(order, Some(Strength::Of(order)) if order > count);
    for (index, submodel) in model.submodels.iter().enumerate() {
        if is_above(submodel.strength, submodel.parameters.len()) {
            let message = Message::new("the order is above the sub-model's number of parameters");
            return Err(message.at(file.mark(&Place::Submodel(index))));
        }
    }
    let is_free = |&p: &usize| {
        !model.parameters[p].is_result && model.submodels.iter().all(|s| !s.parameters.contains(&p))
    };
    let count = model.submodels.len() + (0..model.parameters.len()).filter(is_free).count();
    if is_above(flags.order, count) {
        let things = if model.submodels.is_empty() { "" } else { "sub-models and other " };
        return Err(Message::new(format!(
            "`/o` is above the number of {things}parameters, {count}"
        )));
    }
    let is_all = flags.order == Some(Strength::Of(count)) && count > limits::STRENGTH;
    Ok(if is_all { Strength::All } else { flags.order.unwrap_or_default() })
}

fn statistics(suite: &Suite, elapsed: Duration) -> String {
    let seconds = elapsed.as_secs();
    format!(
        "Combinations:   {}\nGenerated tests:{}\nGeneration time:{}:{:02}:{:02}\n",
        suite.combinations,
        suite.rows.len(),
        seconds / 3600,
        seconds / 60 % 60,
        seconds % 60
    )
}

/// An array of rows, each an array of keys and values, laid out as PICT lays it out.
fn json(model: &Model, suite: &Suite, out: &mut dyn Write) -> io::Result<()> {
    json_array(&Spelling::new(model, suite, None), out, &|keys, row| {
        let members = keys.iter().zip(row).map(|(key, value)| {
            let value = json_string(value);
            format!("    {{\n      \"key\": {key},\n      \"value\": {value}\n    }}")
        });
        format!("  [\n{}\n  ]", members.collect::<Vec<_>>().join(",\n"))
    })
}
