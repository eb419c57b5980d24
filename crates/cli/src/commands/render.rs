use std::path::Path;

use hexcavate_document::{Context, Document, Kind, Notice, Purpose, View};
use hexcavate_engine::raw::{self, Raster, Seen};
use hexcavate_engine::{Explorer, locate, support};
use hexcavate_render::{Error as RenderError, Film, Snapshot, film, snapshot};
use hexcavate_scene::keys::{FRAME, HIDE, HIDE_MATERIALS};
use hexcavate_scene::movie::{self, Movie};
use hexcavate_scene::{Options, Scene};
use hexcavate_vfs::File;

use crate::args::{RenderArgs, ShotArgs};
use crate::failure::{Failure, Result};
use crate::output::Target;
use crate::terminal;

pub(super) const TAKES_NONE: &str = "--anim: this takes no animations";

pub async fn run(explorer: &Explorer, path: &str, args: RenderArgs) -> Result<()> {
    let size = args.shot.size;
    let suffix = args.output.extension().map(|it| it.to_string_lossy().to_ascii_lowercase());
    let kind = suffix.and_then(|it| movie::Kind::of_suffix(&it));
    if kind.is_none() && (args.turntable || args.seconds.is_some() || args.fps.is_some()) {
        return Err(Failure::Usage(
            "--turntable, --seconds and --fps need a .gif or an .apng".into(),
        ));
    }
    let (options, output) = (
        Options::from_iter(args.shot.view.pairs.clone()),
        Target { path: args.output, replaces: true },
    );
    if raw::AS.given(&options) == Some("picture")
        && let (Seen::Picture(Raster { bitmap, .. }), _) =
            raw::see(&*explorer.open(path).await?.contents, &options)
                .map_err(|it| it.in_file(&args.path.to_string_lossy()))?
    {
        return output.write(&hexcavate_scene::png([bitmap.width, bitmap.height], &bitmap.rgba));
    }
    let (scene, request) = stage(explorer, (path, &args.path), &args.shot, kind.is_some()).await?;
    output.check()?;
    if let Some(kind) = kind {
        let usage = |error: hexcavate_core::Error| Failure::Usage(error.to_string());
        let own = movie::own_seconds(&scene, &request.options);
        let seconds = args.seconds.or(own).unwrap_or(movie::USUAL_SECONDS);
        let mut movie = Movie::new(kind, size, seconds, args.fps.unwrap_or(movie::USUAL_RATE))
            .map_err(usage)?;
        let (frames, turns) = (movie.frames(), args.turntable || own.is_none());
        let progress = terminal::progress_in_files(frames as usize);
        let mut add = |pixels: Vec<u8>| {
            progress.inc(1);
            movie.add(pixels);
        };
        film(scene, &request, &Film { frames, seconds, turns }, &mut add)
            .map_err(|it| failure(it, &args.path))?;
        return output.write(&movie.finish().map_err(usage)?);
    }
    let pixels = draw(scene, &request, &args.path)?;
    output.write(&hexcavate_scene::smooth_png(size, &pixels))
}

/// The scene at `path`, which the user gave as `name`, and how it is to be seen.
pub(super) async fn stage(
    explorer: &Explorer,
    (path, name): (&str, &Path),
    args: &ShotArgs,
    moves: bool,
) -> Result<(Scene, Snapshot)> {
    let (mut options, mut animations, mut frames) = (args.view.options(), Vec::new(), Vec::new());
    for (name, frame) in &args.anim {
        let file = open_animation(explorer, path, name).await?;
        frames.extend((support(file.format).kind == Kind::Animation).then(|| frame.to_string()));
        animations.push(file);
    }
    // In a moving picture an animation plays, unless a later frame of it is asked for.
    if !frames.is_empty() && (!moves || args.anim.iter().any(|it| it.1 > 0.0)) {
        FRAME.set(&mut options, frames.join(","));
    }
    let purpose = if moves { Purpose::Movie } else { Purpose::Draw };
    let cx = Context { companions: animations, ..explorer.context(path, &options, purpose) };
    let document = if raw::AS.given(&options).is_some() {
        let file = explorer.open(path).await?;
        match raw::see(&*file.contents, &options).map_err(|it| file.entry.blame(it))? {
            (Seen::Model(scene), about) => Some(Document {
                notices: vec![Notice::note(about)],
                ..Document::of(View::Scene(scene))
            }),
            _ => None,
        }
    } else {
        explorer.load_whole(&cx).await?
    };
    let Some(Document { view: View::Scene(scene), notices, .. }) = document else {
        let (path, format) = (name.display(), explorer.open(path).await?.format.id());
        return Err(Failure::File(format!("{path}: this is not a model; its format is {format}")));
    };
    if scene.clips.len() < frames.len() || scene.level().is_some() && !frames.is_empty() {
        return Err(Failure::Usage(TAKES_NONE.into()));
    }
    terminal::warn_all(notices.iter().map(|notice| &notice.text));
    args.hide.iter().for_each(|name| hide(&scene, name, &mut options));
    let &ShotArgs { size, eye, target, fov, clip, background, samples, .. } = args;
    Ok((
        *scene,
        Snapshot {
            size,
            eye,
            target,
            fov,
            clip,
            background,
            samples,
            options,
            ..Snapshot::default()
        },
    ))
}

pub(super) fn draw(scene: Scene, request: &Snapshot, name: &Path) -> Result<Vec<u8>> {
    snapshot(scene, request).map_err(|error| failure(error, name))
}

pub(super) fn failure(error: RenderError, name: &Path) -> Failure {
    match error {
        RenderError::BadRequest(_) => Failure::Usage(error.to_string()),
        _ => Failure::at(name, &error),
    }
}

/// `name` is a path like any other, or else one near the model.
pub(super) async fn open_animation(explorer: &Explorer, model: &str, name: &Path) -> Result<File> {
    let own = async {
        let (source, path) = locate(name)?;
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
    let nodes = (0..).zip(&model.nodes).map(|(index, it)| (HIDE.name, index, &it.name));
    let materials =
        (0..).zip(&model.materials).map(|(index, it)| (HIDE_MATERIALS.name, index, &it.name));
    let mut is_known = false;
    for (key, index, _) in nodes.chain(materials).filter(|it| it.2.eq_ignore_ascii_case(name)) {
        options.entry(key.to_owned()).or_default().push_str(&format!(",{index}"));
        is_known = true;
    }
    if !is_known {
        terminal::tell("warning", &format!("--hide: no piece or material is called \"{name}\""));
    }
}
