use std::collections::BTreeMap;
use std::io::Write;

use hexcavate_explorer::Checked;
use hexcavate_explorer::vfs::Entry;

use crate::failure::{Failure, Result};
use crate::terminal::{self, printable};

#[derive(Default)]
struct Tally {
    files: u64,
    failed: u64,
    bytes: u64,
    unclaimed: u64,
}

pub async fn run(top: &Entry, json: bool, out: &mut dyn Write) -> Result<()> {
    let progress = terminal::progress(None);
    let mut tallies: BTreeMap<&str, Tally> = BTreeMap::new();
    let mut written = Ok(());
    hexcavate_explorer::check(top, |checked| {
        let tally = tallies.entry(checked.format).or_default();
        tally.files += 1;
        tally.failed += u64::from(!checked.ok);
        tally.bytes += checked.size;
        tally.unclaimed += checked.unclaimed;
        progress.set_message(printable(&checked.path));
        progress.inc(checked.size);
        if json || !checked.ok {
            written = progress.suspend(|| report(&checked, json, out));
        }
        written.is_ok()
    })
    .await?;
    progress.finish_and_clear();
    written?;

    let (files, failed) =
        tallies.values().fold((0, 0), |(all, bad), it| (all + it.files, bad + it.failed));
    if !json {
        writeln!(
            out,
            "{:<8} {:>8} {:>8} {:>14} {:>14}",
            "format", "files", "failed", "bytes", "unclaimed"
        )?;
        for (format, Tally { files, failed, bytes, unclaimed }) in &tallies {
            writeln!(out, "{format:<8} {files:>8} {failed:>8} {bytes:>14} {unclaimed:>14}")?;
        }
        writeln!(out, "{files} checked, {failed} failed")?;
    }
    if failed > 0 { Err(Failure::Reported) } else { Ok(()) }
}

fn report(checked: &Checked, json: bool, out: &mut dyn Write) -> Result<()> {
    match &checked.error {
        _ if json => writeln!(out, "{}", terminal::json(checked)?)?,
        Some(error) => terminal::tell("error", error),
        None => {}
    }
    Ok(())
}
