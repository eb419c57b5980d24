//! The end of `pack`, `import` and `set`: makes the file, writes it, and reads it back.

use std::fs::File;
use std::io::{self, Read, Write};
use std::sync::mpsc;
use std::thread;

use hexcavate_document::Value;
use hexcavate_engine::Explorer;
use hexcavate_engine::save::{Form, Saved};
use hexcavate_vfs::{Entry, has_suffix};

use crate::args::SaveArgs;
use crate::failure::{Failure, Result};
use crate::output::Target;
use crate::terminal::{self, printable};

pub fn name(args: &SaveArgs) -> String {
    args.output.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

fn target(args: &SaveArgs) -> Target {
    Target { path: args.output.clone(), replaces: args.force }
}

fn form(args: &SaveArgs) -> Form {
    match name(args) {
        name if has_suffix(&name, &["zip"]) => Form::Zip,
        name if has_suffix(&name, &["bps"]) => Form::Patch,
        _ if args.only_changes => Form::Overlay,
        _ => Form::Whole,
    }
}

/// Saves the file on disk that holds `entry`. Changes alone are named from the game's top.
pub async fn outermost(
    explorer: &Explorer,
    entry: &Entry,
    args: &SaveArgs,
    json: bool,
    out: &mut dyn Write,
) -> Result<()> {
    let way = explorer.tree.way_by_key(entry.source(), entry.key()).await?;
    let file = way.iter().find(|it| !it.is_folder()).unwrap_or(entry);
    let is_shared = matches!(form(args), Form::Zip | Form::Overlay) && file.disc().await.is_none();
    save(explorer, if is_shared { &way[0] } else { file }, args, json, out).await
}

pub async fn save(
    explorer: &Explorer,
    top: &Entry,
    args: &SaveArgs,
    json: bool,
    out: &mut dyn Write,
) -> Result<()> {
    target(args).check()?;
    write(&explorer.save(top, form(args), &name(args)).await?, args, json, out)
}

pub fn write(saved: &Saved, args: &SaveArgs, json: bool, out: &mut dyn Write) -> Result<()> {
    let (target, size) = (target(args), saved.bytes.size());
    let failure = |error: io::Error| Failure::at(&target.path, &error);
    let staged = target.stage(std::iter::empty::<hexcavate_core::Result<&[u8]>>())?;
    let (mut file, written) = (staged.append().map_err(failure)?, staged.read().map_err(failure)?);
    let progress = terminal::progress(Some(size));
    // Another thread reads each block back while the next is written.
    let (send, receive) = mpsc::channel();
    let is_true = thread::scope(|scope| {
        let send = send;
        let reader = scope.spawn(|| reads_back(written, receive));
        for block in saved.bytes.blocks() {
            let block = block?;
            file.write_all(&block).map_err(failure)?;
            progress.inc(block.len() as u64);
            // If the reader has stopped, it says why.
            let _ = send.send((block.len(), crc32fast::hash(&block)));
        }
        drop(send);
        reader.join().unwrap_or(Ok(false)).map_err(failure)
    })?;
    progress.finish_and_clear();
    if !is_true {
        return Err(Failure::at(
            &target.path,
            &"it does not read back as it was written, so nothing is saved",
        ));
    }
    drop(file);
    staged.commit()?;
    terminal::warn_all(&saved.warnings);
    let path = target.path.to_string_lossy();
    if json {
        let report = serde_json::json!({ "path": path, "size": size, "before": saved.before, "warnings": saved.warnings });
        return Ok(writeln!(out, "{}", terminal::json(&report)?)?);
    }
    let before = saved.before.map_or(String::new(), |size| format!(", from {}", Value::from(size)));
    Ok(writeln!(out, "{}: {} bytes{before}", printable(&path), Value::from(size))?)
}

/// Whether each block has this length and checksum.
fn reads_back(mut file: File, blocks: mpsc::Receiver<(usize, u32)>) -> io::Result<bool> {
    let mut buffer = Vec::new();
    for (len, crc) in blocks {
        buffer.resize(len, 0);
        file.read_exact(&mut buffer)?;
        if crc32fast::hash(&buffer) != crc {
            return Ok(false);
        }
    }
    Ok(file.read(&mut [0])? == 0)
}
