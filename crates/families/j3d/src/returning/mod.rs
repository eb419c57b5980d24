//! A GLB's meshes into a model, and its animations into BCK files.

mod animation;
mod geometry;
mod materials;
mod skeleton;

use hexcavate_core::j3d::{self, JointAnimationHeader, write};
use hexcavate_core::{Error, Format, Result};
use hexcavate_document::keys::RESIZE;
use hexcavate_document::outline::counted;
use hexcavate_document::write::{listed, resize_control, shown_model, stem_of, wanted};
use hexcavate_document::{Context, FileNames, Incoming, Purpose, Rewritten};
use hexcavate_gltf::read::Glb;
use hexcavate_scene::{Choice, Control, Model};
use hexcavate_vfs::{File, file_name, join, parent, stem};

use crate::import::{self, Source};
use crate::neighbours::{models_for, offers_for, own_blend_shapes};
use crate::write::refusal;
use crate::{ANIMATION, METRES_PER_UNIT, MODEL, load};
use skeleton::Skeleton;

fn read(incoming: &Incoming) -> Result<Glb> {
    incoming
        .contents
        .read_all()
        .and_then(|it| Glb::parse(&it))
        .map_err(|it| it.in_file(&incoming.name))
}

fn units_per_metre(cx: &Context) -> f64 {
    RESIZE.number(&cx.options).unwrap_or(1.0) * (1.0 / f64::from(METRES_PER_UNIT)).round()
}

pub(crate) async fn import(file: &File, incoming: &Incoming, cx: &Context) -> Result<Rewritten> {
    let mut glb = read(incoming)?;
    let animation = ANIMATION.text(&cx.options).filter(|name| !name.is_empty());
    let mut done = match (file.format, animation) {
        (Format::Bck, _) => return into_animation(Some(file), &glb, incoming, cx).await,
        (Format::Bmd | Format::Bdl, None) => into_model(file, &mut glb, incoming, cx).await?,
        (Format::Bmd | Format::Bdl, Some(_)) => beside_model(file, &glb, incoming, cx).await?,
        _ => return Err(refusal("a GLB goes into a BMD, a BDL or a BCK")),
    };
    let names = glb.animation_names();
    let choices = names.iter().map(|name| Choice::new(name, format!("The animation {name}")));
    let key = ANIMATION.labelled("Bring in", "An animation becomes a BCK beside the model");
    let control = key.control_of([Choice::new("", "The meshes")].into_iter().chain(choices));
    done.controls.extend((!names.is_empty()).then_some(control));
    Ok(done)
}

pub(crate) async fn create(format: Format, incoming: &Incoming, cx: &Context) -> Result<Rewritten> {
    if format != Format::Bck {
        return Err(refusal(
            "a model takes its joints and materials from one that exists, so import into that",
        ));
    }
    into_animation(None, &read(incoming)?, incoming, cx).await
}

async fn into_model(
    file: &File,
    glb: &mut Glb,
    incoming: &Incoming,
    cx: &Context,
) -> Result<Rewritten> {
    let blame = |error: Error| error.in_file(&incoming.name);
    glb.check_has_mesh().map_err(blame)?;
    let bytes = file.contents.read_all()?;
    let stored = j3d::Model::parse(&bytes)?;
    let model = shown_model(&load::model, file, cx).await?;
    let note = glb.undo_pose(&hexcavate_gltf::Rig::locals(&model));
    glb.warnings.extend(note);
    let (skeleton, mut warnings) =
        (Skeleton::new(&model, glb, units_per_metre(cx)), glb.warnings.clone());
    let matched = materials::Matched::new(&model, &stored, glb);
    let meshes = geometry::meshes(glb, &matched, &skeleton, &mut warnings).map_err(blame)?;
    skeleton.warn_of_moves(&mut warnings);
    let added = matched.added(&mut warnings);
    let mut new = Rewritten { bytes: bytes.into_owned(), ..Rewritten::default() };
    if !added.is_empty() {
        new = write::add_materials(&new.bytes, &added)?.into();
    }
    warnings.append(&mut new.warnings);
    let mut new =
        write::replace_geometry(&new.bytes, &meshes, &skeleton.inverse_binds()).map_err(blame)?;
    warnings.append(&mut new.warnings);
    if let Some(name) = own_blend_shapes(cx, &cx.path, &stored).await? {
        warnings.push(format!(
            "{name} goes by the old order of vertices, so its blend shapes no longer fit"
        ));
    }
    let triangles = counted(meshes.iter().map(|mesh| mesh.triangles.len()).sum(), "triangle");
    let summary = format!(
        "Put {triangles} into {}. It keeps its own skeleton, and the look of each material that it had.",
        file.name()
    );
    Ok(Rewritten {
        summary,
        warnings,
        needs_review: true,
        controls: vec![resize_control()],
        ..new.into()
    })
}

/// The one that the options name, or that has the name of `file`, or the only one.
fn chosen_animation(glb: &Glb, file: &str, cx: &Context) -> Result<(usize, Control)> {
    let names = glb.animation_names();
    let named = |wanted: &str| names.iter().position(|name| name.eq_ignore_ascii_case(wanted));
    let found =
        match ANIMATION.text(&cx.options).filter(|it| !it.is_empty()).or(wanted(cx)) {
            Some(wanted) => named(wanted),
            // The page offers the others.
            None => named(stem(file))
                .or((names.len() == 1 || !names.is_empty() && cx.purpose == Purpose::Page)
                    .then_some(0)),
        };
    let index = found.ok_or_else(|| match names.is_empty() {
        true => refusal("it has no animation"),
        false => refusal(format!("name one of its animations, which are {}", listed(&names))),
    })?;
    let control =
        ANIMATION.labelled("Animation", "").control_of(names.iter().map(|it| Choice::new(it, it)));
    Ok((index, Control { default: names[index].clone(), ..control }))
}

fn skeleton_of(file: &File) -> Result<Model> {
    file.parse(|bytes| {
        Ok(import::import(Source::new(&j3d::Model::parse(bytes)?, bytes))?
            .scene
            .models
            .swap_remove(0))
    })
}

/// A BCK has no names, so only a model can say which joint each track is.
async fn model_for(old: Option<&File>, glb: &Glb, cx: &Context) -> Result<Option<Model>> {
    if let Some(path) = MODEL.text(&cx.options) {
        return skeleton_of(&cx.find_near(&cx.path, path).await?.1).map(Some);
    }
    let mut best = None;
    for path in if old.is_some() { models_for(cx, &cx.path).await? } else { Vec::new() } {
        let Ok(model) = cx.open(&path).await.and_then(|it| skeleton_of(&it)) else { continue };
        let matched = Skeleton::new(&model, glb, 1.0).node_of.iter().flatten().count();
        if matched > best.as_ref().map_or(0, |it: &(usize, _)| it.0) {
            best = Some((matched, model));
        }
    }
    Ok(best.map(|it| it.1))
}

async fn into_animation(
    old: Option<&File>,
    glb: &Glb,
    incoming: &Incoming,
    cx: &Context,
) -> Result<Rewritten> {
    let (name, blame) = (file_name(&cx.path), |error: Error| error.in_file(&incoming.name));
    let ((index, control), mut warnings) =
        (chosen_animation(glb, name, cx).map_err(blame)?, Vec::new());
    let old_bytes = old.map(|it| it.contents.read_all()).transpose()?;
    let model = model_for(old, glb, cx).await?.unwrap_or_else(|| {
        warnings.push("no model was found for it, so its joints are in the GLB's order; the option model names one".into());
        skeleton::as_model(glb, units_per_metre(cx))
    });
    let old_joints =
        old_bytes.as_ref().and_then(|it| JointAnimationHeader::parse(it).ok()).map(|it| it.joints);
    if let Some(count) = old_joints.filter(|&it| usize::from(it) != model.nodes.len()) {
        let own = model.nodes.len();
        return Err(refusal(format!(
            "it moves {count} joints, and {} has {own}",
            stem_of(incoming)
        )));
    }
    let skeleton = Skeleton::new(&model, glb, units_per_metre(cx));
    let bytes =
        animation::bck(&skeleton, index, old_bytes.as_deref(), &mut warnings).map_err(blame)?;
    let summary = format!("Made {name} of the animation {}.", control.default);
    Ok(Rewritten {
        bytes,
        summary,
        warnings,
        needs_review: true,
        controls: vec![control],
        ..Rewritten::default()
    })
}

/// It goes among the model's other animations, since games choose a loader by the folder.
async fn beside_model(
    file: &File,
    glb: &Glb,
    incoming: &Incoming,
    cx: &Context,
) -> Result<Rewritten> {
    let blame = |error: Error| error.in_file(&incoming.name);
    let ((index, control), mut warnings) =
        (chosen_animation(glb, "", cx).map_err(blame)?, Vec::new());
    let offers = offers_for(cx, &cx.path, &file.parse(j3d::Model::parse)?).await?.into_iter();
    let mut others: Vec<_> =
        offers.map(|it| it.path).filter(|it| Format::from_name(it) == Format::Bck).collect();
    let name = format!("{}.bck", FileNames::default().take(&control.default)).to_lowercase();
    others.sort_by_key(|path| !file_name(path).eq_ignore_ascii_case(&name));
    let path = join(parent(others.first().unwrap_or(&cx.path)), &name);
    let old = cx.open(&path).await.and_then(|it| it.parse(|bytes| Ok(bytes.to_vec()))).ok();
    let model = skeleton_of(file)?;
    let skeleton = Skeleton::new(&model, glb, units_per_metre(cx));
    let made = animation::bck(&skeleton, index, old.as_deref(), &mut warnings).map_err(blame)?;
    let frames = JointAnimationHeader::parse(&made)?.duration;
    let verb = if old.is_some() { "Replaced" } else { "Added" };
    let summary = format!("{verb} {path}, of {frames} frames and {} bytes.", made.len());
    let (bytes, beside) = (file.contents.read_all()?.into_owned(), vec![(path, made)]);
    Ok(Rewritten { bytes, beside, summary, warnings, needs_review: true, ..Rewritten::default() })
}
