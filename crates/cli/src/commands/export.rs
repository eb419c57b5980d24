//! Converts models to GLB, pictures to PNG, sounds to WAV and scripts to text: one file, or all beneath a path.

use std::collections::HashSet;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

use hexcavate_document::keys::TEXTURE;
use hexcavate_document::{Context, Descend, Document, Kind, Notice, Purpose, Severity, View};
use hexcavate_engine::{FAMILIES, support};
use hexcavate_render::Snapshot;
use hexcavate_scene::keys::FRAME;
use hexcavate_scene::{Options, Scene, smooth_png};
use hexcavate_vfs::{File, inputs, join, parent};

use super::render::{TAKES_NONE, draw, open_animation};
use crate::args::ExportArgs;
use crate::failure::{Failure, Result};
use crate::output::{Folder, Target};
use crate::source::{Faults, Source};
use crate::terminal::{self, printable};

pub async fn run(source: &Source<'_>, args: &ExportArgs) -> Result<()> {
    let options = args.view.options();
    let suffix = args.output.extension().map(|it| it.to_string_lossy().to_ascii_lowercase());
    match suffix.as_deref().filter(|_| !args.output.is_dir()) {
        Some(wanted @ ("glb" | "png" | "wav")) => one(source, args, options, wanted).await,
        Some(wanted) if is_listing(wanted) => one(source, args, options, wanted).await,
        _ => many(source, args, &options).await,
    }
}

fn is_listing(suffix: &str) -> bool {
    FAMILIES.iter().flat_map(|it| it.supports).any(|it| it.compiled_from == Some(suffix))
}

async fn one(source: &Source<'_>, args: &ExportArgs, options: Options, wanted: &str) -> Result<()> {
    let (Source { explorer, path, .. }, name) = (source, args.path.display());
    let target = Target { path: args.output.clone(), replaces: args.force };
    target.check()?;
    let takes_them = |file: File| support(file.format).takes_companions;
    if !args.anim.is_empty() && !source.entry.open().await.is_ok_and(takes_them) {
        return Err(Failure::Usage(TAKES_NONE.into()));
    }
    let mut cx = explorer.context(path, &options, Purpose::Draw);
    for name in &args.anim {
        cx.companions.push(open_animation(explorer, path, name).await?);
    }
    if wanted == "png"
        && source.entry.open().await.is_ok_and(|it| support(it.format).kind == Kind::Film)
    {
        cx.options.entry(FRAME.name.into()).or_insert_with(|| "0".into());
    } else if wanted == "png"
        && TEXTURE.text(&options).is_none()
        && let Ok(Some(Document { view: View::Scene(scene), notices, .. })) =
            explorer.load_whole(&cx).await
    {
        target.write(&smooth_png(args.size, &cut_out(*scene, args, options)?))?;
        return report(&notices);
    }
    let exported = explorer.export(Context { purpose: Purpose::Export, ..cx }).await?;
    if exported.suffix != wanted {
        return Err(Failure::File(format!("{name}: this exports as .{}", exported.suffix)));
    }
    target.write(&exported.bytes)?;
    report(&exported.notices)
}

/// What was written is kept, but a script must learn that something is missing from it.
fn report(notices: &[Notice]) -> Result<()> {
    let faults = Faults::default();
    for Notice { text, is_omission, .. } in notices {
        match is_omission {
            true => _ = faults.note::<()>(Err(left_out(text))),
            false => terminal::tell("warning", text),
        }
    }
    faults.verdict()
}

fn left_out(cause: &str) -> Failure {
    Failure::File(format!("left out {cause}"))
}

/// A picture with nothing behind the model. How much a pixel changes between two backgrounds is
/// how clear it is, however its materials blend.
fn cut_out(scene: Scene, args: &ExportArgs, options: Options) -> Result<Vec<u8>> {
    let request = Snapshot { size: args.size, options, ..Snapshot::default() };
    let over = |colour| Snapshot { background: Some(colour), ..request.clone() };
    // White would bring in the light theme's ink.
    let green = draw(scene.clone(), &over([0, 255, 0]), &args.path)?;
    let mut pixels = draw(scene, &over([0; 3]), &args.path)?;
    for (pixel, green) in pixels.as_chunks_mut().0.iter_mut().zip(green.as_chunks::<4>().0) {
        let [r, g, b, _] = *pixel;
        let alpha = (255 - green[1].saturating_sub(g)).max(r).max(g).max(b);
        let straight = |part| (u32::from(part) * 255 / u32::from(alpha.max(1))) as u8;
        *pixel = [straight(r), straight(g), straight(b), alpha];
    }
    Ok(pixels)
}

async fn many(source: &Source<'_>, args: &ExportArgs, options: &Options) -> Result<()> {
    if !args.anim.is_empty() {
        return Err(Failure::Usage("--anim needs an output that ends in .glb or .png".into()));
    }
    let faults = Faults::default();
    let contents = source.contents(Descend::Archives, &faults).await?;
    let is_folder_name = args.output.is_dir()
        || args.output.extension().is_none()
        || args.output.to_string_lossy().ends_with(std::path::is_separator);
    if contents.is_none() && !is_folder_name {
        return Err(Failure::Usage(
            "--output: expected a .glb, .png, .wav, .csv, .bos or .s, or a folder".into(),
        ));
    }
    let mut jobs = vec![String::new()];
    for found in contents.into_iter().flatten() {
        let format = if found.entry.is_folder() { None } else { found.entry.open().await.ok() };
        let is_used = |file: File| support(file.format).exports || file.format.is_archive();
        jobs.extend(format.is_none_or(is_used).then_some(found.path));
    }
    // The rest were only looked at, and may be what an earlier run wrote here.
    inputs::clear();
    let source = source.named.open().await?;

    let (folder, written) = (Folder::create(&args.output, args.force)?, AtomicUsize::new(0));
    let progress = terminal::progress_in_files(jobs.len());
    let fail = |outcome: Result<()>| {
        if outcome.is_err() {
            progress.suspend(|| faults.note(outcome));
        }
    };
    let (replacements, omissions) = (Mutex::new(Vec::new()), Mutex::new(HashSet::new()));
    source.share(&jobs, (&faults, &progress), async |source, path| {
        progress.set_message(printable(path));
        progress.inc(1);
        let whole = join(&source.path, path);
        let (files, notices) = source.explorer.export_all(&whole, options).await?;
        for Notice { text, is_omission, .. } in
            notices.into_iter().filter(|it| it.level != Severity::Note)
        {
            if !is_omission {
                progress.suspend(|| terminal::tell("warning", &format!("{whole}: {text}")));
            } else if omissions.lock().unwrap_or_else(PoisonError::into_inner).insert(text.clone())
            {
                fail(Err(left_out(&text)));
            }
        }

        for (name, bytes) in files {
            written.fetch_add(1, Relaxed);
            fail(folder.target(&join(parent(path), &name)).and_then(|target| {
                let staged = target.stage([Ok(bytes)])?;
                if !target.exists() {
                    return staged.commit();
                }
                // What is there may yet be read, as another model's texture.
                replacements.lock().unwrap_or_else(PoisonError::into_inner).push(staged);
                Ok(())
            }));
        }
        Ok(())
    });
    let replacements = replacements.into_inner().unwrap_or_else(PoisonError::into_inner);
    replacements.into_iter().for_each(|staged| fail(staged.commit()));
    faults.verdict()?;
    match written.into_inner() {
        0 => Err(Failure::at(
            &args.path,
            &"there is no model, stage, picture, sound or message here",
        )),
        _ => Ok(()),
    }
}
