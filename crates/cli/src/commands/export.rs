//! Converts a model to GLB, or a picture to PNG.

use hexcavate_explorer::{Explorer, Options};

use crate::args::ExportArgs;
use crate::failure::{Failure, Result};
use crate::terminal;

pub async fn run(explorer: &Explorer, path: &str, args: ExportArgs) -> Result<()> {
    let ExportArgs { output, force, .. } = &args;
    let options: Options = args.view.options.iter().cloned().collect();
    let wanted = output.extension().and_then(|suffix| suffix.to_str()).map(str::to_ascii_lowercase);
    let Some(wanted @ ("glb" | "png")) = wanted.as_deref() else {
        return Err(Failure::Usage("--output: expected a name that ends in .glb or .png".into()));
    };
    if !force && output.symlink_metadata().is_ok() {
        return Err(Failure::writing(output, &"exists already; --force replaces it"));
    }
    let mut animations = Vec::new();
    for name in &args.anim {
        animations.push(super::render::open_animation(explorer, path, name).await?);
    }
    let exported = explorer.export(path, &options, &animations).await?;
    if exported.suffix != wanted {
        let (path, suffix) = (args.path.display(), exported.suffix);
        return Err(Failure::File(format!("{path}: this exports as .{suffix}, not as .{wanted}")));
    }
    terminal::warn_all(exported.notices.iter().map(|notice| &notice.text));
    super::write_bytes(output, &exported.bytes)
}
