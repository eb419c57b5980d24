use std::collections::BTreeMap;
use std::io::Write;

use hexcavate_engine::{Checked, Explorer, LevelReport};

use crate::failure::{Failure, Result};
use crate::terminal::{self, printable};

#[derive(Default)]
struct Tally {
    files: u64,
    failed: u64,
    bytes: u64,
    unclaimed: u64,
}

pub async fn run(explorer: &Explorer, path: &str, json: bool, out: &mut dyn Write) -> Result<()> {
    let progress = terminal::progress(None);
    let mut tallies: BTreeMap<&str, Tally> = BTreeMap::new();
    let mut written = Ok(());
    let mut stages = Vec::new();
    let mut note = |checked: Checked| {
        let tally = tallies.entry(checked.format).or_default();
        tally.files += 1;
        tally.failed += u64::from(!checked.ok);
        tally.bytes += checked.size;
        tally.unclaimed += checked.unclaimed;
        progress.set_message(printable(&checked.path));
        progress.inc(checked.size);
        if written.is_ok() && (json || !checked.ok || !checked.problems.is_empty()) {
            written = progress.suspend(|| report(&checked, json, out));
        }
        stages.extend(checked.stage.map(|stage| (checked.path, stage)));
        written.is_ok()
    };
    let warnings =
        hexcavate_engine::check(explorer, &explorer.find(path).await?, &mut note).await?;
    hexcavate_engine::check_levels(explorer, path, note).await;
    progress.finish_and_clear();
    terminal::warn_all(&warnings);
    written?;

    let (files, failed) =
        tallies.values().fold((0, 0), |(all, bad), it| (all + it.files, bad + it.failed));
    if !json {
        report_stages(&stages, out)?;
        writeln!(out, "format      files   failed          bytes      unclaimed")?;
        for (format, Tally { files, failed, bytes, unclaimed }) in &tallies {
            writeln!(out, "{format:<8} {files:>8} {failed:>8} {bytes:>14} {unclaimed:>14}")?;
        }
        writeln!(out, "{files} checked, {failed} failed")?;
    }
    if failed > 0 { Err(Failure::Reported) } else { Ok(()) }
}

fn report_stages(stages: &[(String, LevelReport)], out: &mut dyn Write) -> Result<()> {
    if stages.is_empty() {
        return Ok(());
    }
    writeln!(out, "Stages, as Hexcavate {} assembles them", env!("CARGO_PKG_VERSION"))?;
    writeln!(out, "stage     rooms  models  materials  triangles  actors  markers  place")?;
    for (path, stage) in stages {
        let LevelReport { rooms, models, materials, triangles, actors, markers, .. } = stage;
        let (name, place) =
            (printable(path.rsplit('/').next().unwrap_or(path)), stage.place.unwrap_or(""));
        writeln!(
            out,
            "{name:<8} {rooms:>6} {models:>7} {materials:>10} {triangles:>10} {actors:>7} {markers:>8}  {place}"
        )?;
        for warning in &stage.warnings {
            writeln!(out, "  warning: {}", printable(warning))?;
        }
    }
    Ok(writeln!(out)?)
}

fn report(checked: &Checked, json: bool, out: &mut dyn Write) -> Result<()> {
    match &checked.error {
        _ if json => writeln!(out, "{}", terminal::json(checked)?)?,
        Some(error) => terminal::tell("error", error),
        None => {
            for problem in &checked.problems {
                terminal::tell("warning", &format!("{}: {}", checked.path, problem.message));
            }
        }
    }
    Ok(())
}
