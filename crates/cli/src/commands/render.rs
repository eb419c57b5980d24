use std::path::Path;

use hexcavate_core::Format;
use hexcavate_explorer::vfs::{File, disk};
use hexcavate_explorer::{Content, Explorer, Options, RenderError, Scene, Snapshot, snapshot};

use crate::args::RenderArgs;
use crate::failure::{Failure, Result};
use crate::output::Target;
use crate::terminal;

pub async fn run(explorer: &Explorer, path: &str, args: RenderArgs) -> Result<()> {
    let RenderArgs { size, eye, target, fov, clip, background, samples, .. } = args;
    let (mut options, output) = (args.view.options(), Target { path: args.output, replaces: true });
    let (mut animations, mut frames) = (Vec::new(), Vec::new());
    for (name, frame) in &args.anim {
        let file = open_animation(explorer, path, name).await?;
        frames.extend((file.format != Format::Bmt).then(|| frame.to_string()));
        animations.push(file);
    }
    if !frames.is_empty() {
        options.insert("frame".into(), frames.join(","));
    }
    let asset = explorer.load_to_draw(path, &options, &animations).await?;
    let Content::Model(model) = asset.content else {
        let (path, format) = (args.path.display(), asset.info.format);
        return Err(Failure::File(format!("{path}: this is not a model; its format is {format}")));
    };
    if model.scene.clips.len() < frames.len() {
        return Err(Failure::Usage(format!(
            "--anim: a {} model takes no animations",
            asset.info.format
        )));
    }
    terminal::warn_all(asset.notices.iter().map(|notice| &notice.text));
    args.hide.iter().for_each(|name| hide(&model.scene, name, &mut options));

    let request = Snapshot {
        size,
        eye,
        target,
        fov,
        clip,
        background,
        samples,
        options,
        ..Snapshot::default()
    };
    output.check()?;
    let pixels = draw(model.scene, &request, &args.path)?;
    output.write(&hexcavate_explorer::png(size, &pixels))
}

pub(super) fn draw(scene: Scene, request: &Snapshot, name: &Path) -> Result<Vec<u8>> {
    snapshot(scene, request).map_err(|error| match error {
        RenderError::BadRequest(_) => Failure::Usage(error.to_string()),
        _ => Failure::File(format!("{}: {error}", name.display())),
    })
}

/// `name` is a path like any other, or else one near the model.
pub(super) async fn open_animation(explorer: &Explorer, model: &str, name: &Path) -> Result<File> {
    let own = async {
        let (source, path) = disk::locate(name)?;
        Explorer::mount(vec![source]).await?.open(&path).await
    };
    match own.await {
        Ok(file) => Ok(file),
        Err(error) => {
            Ok(explorer.find_near(model, &name.to_string_lossy()).await.map_err(|_| error)?.1)
        }
    }
}

/// Adds every node and material of this name to the lists that a link would carry.
fn hide(scene: &Scene, name: &str, options: &mut Options) {
    let Some(model) = scene.models.first() else { return };
    let nodes = model.nodes.iter().enumerate().map(|(index, it)| ("hide", index, &it.name));
    let materials =
        model.materials.iter().enumerate().map(|(index, it)| ("hidemat", index, &it.name));
    let mut is_known = false;
    for (key, index, _) in nodes.chain(materials).filter(|it| it.2.eq_ignore_ascii_case(name)) {
        options.entry(key.to_owned()).or_default().push_str(&format!(",{index}"));
        is_known = true;
    }
    if !is_known {
        terminal::tell("warning", &format!("--hide: no piece or material is called \"{name}\""));
    }
}
