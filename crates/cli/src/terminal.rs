//! What goes to a person: messages, progress, and names made safe to print.

use std::fmt::Display;
use std::io::{self, Write};

use indicatif::{ProgressBar, ProgressStyle};
use serde::Serialize;

use crate::failure::Result;

/// Whether a terminal would act on this, or reorder its line for it, instead of showing it.
pub fn is_command(c: char) -> bool {
    c.is_control() || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

pub fn printable(text: &str) -> String {
    let shown = |c: char| if is_command(c) { c.escape_default().collect() } else { c.to_string() };
    text.chars().map(shown).collect()
}

/// Writes one line to standard error, which may be closed too.
pub fn tell(level: &str, message: &dyn Display) {
    let _ = writeln!(io::stderr(), "{level}: {}", printable(&message.to_string()));
}

pub fn warn_all<T: Display>(warnings: impl IntoIterator<Item = T>) {
    warnings.into_iter().for_each(|warning| tell("warning", &warning));
}

pub fn json(value: &impl Serialize) -> Result<String> {
    Ok(safe_json(serde_json::to_string(value)?))
}

/// JSON escapes only the first 32 control characters, so this escapes the rest.
pub fn safe_json(text: String) -> String {
    if !text.contains(is_command) {
        return text;
    }
    let shown =
        |c| if is_command(c) { format!("\\u{:04x}", u32::from(c)) } else { String::from(c) };
    text.chars().map(shown).collect()
}

/// A bar over `total` bytes, or a count of bytes where the total is not known. It shows on
/// standard error only if that is a terminal, and goes away when dropped.
pub fn progress(total: Option<u64>) -> ProgressBar {
    let (bar, template) = match total {
        Some(total) => (ProgressBar::new(total), "{bar:30} {bytes}/{total_bytes} {eta} {wide_msg}"),
        None => (ProgressBar::new_spinner(), "{spinner} {bytes} {elapsed} {wide_msg}"),
    };
    styled(bar, template)
}

pub fn progress_in_files(total: usize) -> ProgressBar {
    styled(ProgressBar::new(total as u64), "{bar:30} {pos}/{len} {eta} {wide_msg}")
}

fn styled(bar: ProgressBar, template: &str) -> ProgressBar {
    let style =
        ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar());
    bar.with_style(style)
}
