//! The text of a cell, which Excel may have turned into a number, a date or a boolean.

use calamine::{DataRef, ExcelDateTime};
use pairwise_core::internal::format::enclosed;

/// What a cell shows, as nearly as is needed to find the value that was typed. Nothing is rounded.
pub(super) fn shown(value: &DataRef, format: &str) -> String {
    match value {
        DataRef::Empty => String::new(),
        DataRef::SharedString(text) => (*text).to_owned(),
        DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => {
            text.clone()
        }
        DataRef::Bool(truth) => truth.to_string().to_uppercase(),
        DataRef::Int(integer) => number(*integer as f64, format),
        DataRef::Float(float) => number(*float, format),
        DataRef::DateTime(moment) => date_and_time(moment),
        DataRef::Error(error) => error.to_string(),
    }
}

/// Follows the zeros and the percent sign of a format such as `000`, `0.00` or `0%`.
fn number(value: f64, format: &str) -> String {
    let is_simple = format.chars().all(|c| "0#.,%".contains(c));
    let (pattern, is_percent) =
        if is_simple { (format, format.ends_with('%')) } else { ("", false) };
    // Excel keeps 15 digits, and a sum such as 0.1 + 0.2 is wrong only after them.
    let scaled = format!("{:.14e}", if is_percent { value * 100.0 } else { value });
    let digits = scaled.parse::<f64>().unwrap_or(value).abs().to_string();
    let (whole, fraction) = digits.split_once('.').unwrap_or((&digits, ""));
    let (before, after) = pattern.split_once('.').unwrap_or((pattern, ""));
    let zeros = |part: &str| part.matches('0').count().min(30);
    let fraction = format!("{fraction:0<0$}", zeros(after));
    [
        if value < 0.0 { "-" } else { "" },
        &format!("{whole:0>0$}", zeros(before)),
        if fraction.is_empty() { "" } else { "." },
        &fraction,
        if is_percent { "%" } else { "" },
    ]
    .concat()
}

/// `2024-01-31`, `9:30` or both, with seconds if there are any.
fn date_and_time(moment: &ExcelDateTime) -> String {
    /// The day after 9999-12-31, Excel's last.
    const END: f64 = 2_958_466.0;
    let days = moment.as_f64();
    if !(0.0..END).contains(&days) {
        return days.to_string();
    }
    let (year, month, day, hour, minute, second, _) = moment.to_ymd_hms_milli();
    let seconds = if second == 0 { String::new() } else { format!(":{second:02}") };
    let date = format!("{year}-{month:02}-{day:02}");
    if days < 1.0 || moment.is_duration() {
        format!("{}:{minute:02}{seconds}", days as u32 * 24 + u32::from(hour))
    } else if days.fract() == 0.0 {
        date
    } else {
        format!("{date} {hour:02}:{minute:02}{seconds}")
    }
}

/// Puts a parameter's name in quotes if PICT's language would misread it.
pub(super) fn pict_name(name: &str) -> String {
    let is_plain = |c: char| c.is_alphanumeric() || " _-.$@".contains(c);
    let is_ready = name.starts_with('"') || name.chars().all(is_plain) && !name.starts_with('@');
    if is_ready { name.to_owned() } else { enclosed(name, '"') }
}
