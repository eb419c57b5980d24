//! A model, with the animations and the material set that lie around it.

use std::collections::HashSet;

use hexcavate_core::j3d::{Animation, BlendShapes, MaterialSet, Model, Track};
use hexcavate_core::{Error, ErrorKind, Format, Result};
use hexcavate_document::outline::node_names;
use hexcavate_document::{Context, Document, Name, Notice, Purpose, Sort, View, out_of_line};
use hexcavate_scene::keys::{BRIGHT, FOG, GRID, MASKS, SHADE};
use hexcavate_scene::limits::{Budget, require};
use hexcavate_scene::{Options, Scene};
use hexcavate_vfs::File;

use crate::import::{Replacement, Source, borrow_textures, expose, import};
use crate::morphing::{add_blend_shapes, mixes_shapes};
use crate::neighbours::{offers_for, own_blend_shapes, own_material_set};
use crate::pairing::Fit;
use crate::{ANIM, ANIMATIONS, Bundle, SEPARATOR, details, files, outline};

pub(crate) fn moves_joints(format: Format) -> bool {
    matches!(format, Format::Bck | Format::Bca)
}

fn has_weights(format: Format) -> bool {
    matches!(format, Format::Blk | Format::Bla)
}

pub(crate) fn listed(options: &Options) -> impl Iterator<Item = &str> {
    let names = ANIM.text(options).into_iter().flat_map(|list| list.split(SEPARATOR));
    names.filter(|name| !name.is_empty())
}

/// In all the animations of one model. Tracks can share their keys, and files their bytes.
const MOST_KEYS: usize = 10_000_000;

/// Animations, and at most one material set and one set of blend shapes.
#[derive(Default)]
struct Overlays {
    animations: Vec<(String, Animation)>,
    set: Option<(String, MaterialSet, Vec<u8>)>,
    shapes: Option<BlendShapes>,
    keys: usize,
    /// What the parsers left out.
    warnings: Vec<String>,
}

impl Overlays {
    fn add(&mut self, path: String, file: &File) -> Result<()> {
        let warnings = if file.format == Format::Bmt {
            let (set, bytes) =
                file.parse(|bytes| Ok((MaterialSet::parse(bytes)?, bytes.to_vec())))?;
            let warnings = set.warnings.clone();
            self.set = Some((path, set, bytes));
            warnings
        } else if file.format == Format::Bls {
            self.shapes.insert(file.parse(BlendShapes::parse)?).warnings.clone()
        } else if ANIMATIONS.contains(&file.format) || file.format == Format::J3dAnimation {
            let mut animation = file.parse(Animation::parse)?;
            self.keys += key_count(&animation);
            let warnings = std::mem::take(&mut animation.warnings);
            self.animations.push((file.entry.name().to_owned(), animation));
            warnings
        } else {
            let cause = "this is not a J3D animation or material set";
            return Err(file.entry.blame(Error::new(ErrorKind::Unsupported, cause)));
        };
        let name = file.entry.full_path();
        self.warnings.extend(warnings.iter().map(|warning| format!("{name} {warning}")));
        Ok(())
    }

    fn morphing_clips(&self) -> usize {
        self.animations.iter().filter(|it| mixes_shapes(&it.1)).count()
    }

    fn check_size(&self) -> Result<()> {
        let cause = || format!("its animations are over the limit of {MOST_KEYS} keys; name fewer");
        require(self.keys <= MOST_KEYS, cause)
    }
}

fn key_count(animation: &Animation) -> usize {
    let joints = animation.joints.iter().chain(animation.tex_matrices.iter().map(|it| &it.parts));
    let tracks = (joints.flat_map(|joint| &joint.tracks))
        .chain(animation.colours.iter().flat_map(|colour| &colour.tracks))
        .chain(animation.textures.iter().map(|texture| &texture.track))
        .chain(&animation.visibility)
        .chain(&animation.weights);
    tracks.map(Track::key_count).sum()
}

pub async fn model(file: &File, cx: &Context) -> Result<Document> {
    let bytes = file.contents.read_all()?;
    let model = Model::parse(&bytes)?;
    let mut document = Document { names: names(&model), ..Document::warning_of(&model.warnings) };
    let (mut options, mut offers) = (cx.options.clone(), Vec::new());
    match cx.purpose {
        Purpose::Search | Purpose::Check => return Ok(document),
        Purpose::Page | Purpose::Share => {
            offers = offers_for(cx, &cx.path, &model).await?;
            options.entry(ANIM.name.into()).or_insert_with(|| outline::namesakes(&offers));
        }
        Purpose::Compare => ANIM.set(&mut options, ""),
        Purpose::Export if !leaves_animations_open(cx) => {}
        Purpose::Export | Purpose::Download => {
            ANIM.set(&mut options, out_of_line(with_fitting_animations(cx, &model)).await?);
        }
        _ => {}
    }
    if cx.purpose == Purpose::Share {
        return out_of_line(share(cx, &options, &model)).await;
    }
    let scene = build(cx, &options, &model, &bytes, &mut document.notices).await?;

    let mut positions: Vec<_> = model.shapes.iter().flat_map(|it| &it.position_offsets).collect();
    positions.sort_unstable();
    positions.dedup();
    let faces = model.shapes.iter().map(|shape| shape.triangle_count() as u64).sum();
    let built = &scene.models[0];
    document
        .count_model([positions.len() as u64, faces, scene.triangle_count()], built.nodes.len());
    document.info.add("shapes", model.shapes.len());
    document.name_parts(model.materials.len(), node_names(built), files::names_of(&model.textures));
    document.offers(&[SHADE, GRID, BRIGHT, FOG, MASKS]);
    match &cx.purpose {
        Purpose::Info => document.bound(scene.bounds()),
        Purpose::Page => {
            document.sections = outline::sections(built, &model);
            outline::offer(&mut document, &offers, &options);
        }
        Purpose::Details { section, item } => {
            document.details = details::of(built, &model, section, *item, &options);
        }
        _ => {}
    }
    files::export_textures(&mut document, file, model.textures);
    Ok(Document { view: View::Scene(scene.into()), ..document })
}

fn names(Model { joints, materials, textures, .. }: &Model) -> Vec<Name> {
    let joints = joints.iter().map(|joint| Name::new(Sort::Joint, &joint.name, joint.span));
    let materials = materials.iter().map(|own| Name::new(Sort::Material, &own.name, own.span));
    let mut seen = HashSet::new();
    let textures = textures.iter().filter(|texture| seen.insert(&texture.name));
    let textures = textures.map(|texture| Name::new(Sort::Texture, &texture.name, texture.header));
    joints.chain(materials).chain(textures).collect()
}

/// What the options name may be lacking, as it is for the reader of a link. Companions may not.
async fn build(
    cx: &Context,
    options: &Options,
    model: &Model,
    bytes: &[u8],
    notices: &mut Vec<Notice>,
) -> Result<Scene> {
    let mut overlays = Overlays::default();
    for file in &cx.companions {
        overlays.add(file.entry.full_path(), file)?;
        overlays.check_size()?;
    }
    let is_open = ANIM.text(options).is_none() && overlays.set.is_none();
    let own_set = if is_open { own_material_set(cx, &cx.path).await? } else { None };
    for name in listed(options).chain(own_set.as_deref()) {
        let found = cx.find_near(&cx.path, name).await;
        let outcome = found.and_then(|(path, file)| overlays.add(path, &file));
        notices.extend(outcome.err().map(|error| Notice::omission(&error)));
        overlays.check_size()?;
    }
    if overlays.morphing_clips() > 0 {
        out_of_line(find_blend_shapes(cx, model, &mut overlays, notices)).await?;
    }
    let replacement =
        overlays.set.as_ref().map(|(path, set, bytes)| Replacement { set, bytes, path });
    let mut imported =
        import(Source { model, bytes, replacement, animations: &overlays.animations })?;
    let Overlays { animations, shapes, .. } = &overlays;
    if overlays.morphing_clips() > 0 {
        imported.warnings.extend(add_blend_shapes(
            &mut imported.scene,
            model,
            animations,
            shapes.as_ref(),
        ));
    }
    let built = &mut imported.scene.models[0];
    if model.textures.iter().any(|texture| texture.is_placeholder) {
        let shared = Bundle::of_shared_textures(cx, &cx.path).await;
        imported.warnings.extend(borrow_textures(built, model, |name| shared.find(name)));
    }
    expose(built);
    notices.extend(overlays.warnings.iter().chain(&imported.warnings).map(Notice::warning));
    Ok(imported.scene)
}

/// A BLK or BLA is of no use without them, so they need not be named.
async fn find_blend_shapes(
    cx: &Context,
    model: &Model,
    overlays: &mut Overlays,
    notices: &mut Vec<Notice>,
) -> Result<()> {
    if overlays.shapes.is_none()
        && let Some(name) = own_blend_shapes(cx, &cx.path, model).await?
    {
        let found = cx.find_near(&cx.path, &name).await;
        let outcome = found.and_then(|(path, file)| overlays.add(path, &file));
        notices.extend(outcome.err().map(|error| Notice::omission(&error)));
    }
    // Each clip has its own copy of the shapes, and of the list of the vertices that they move.
    let clusters = overlays.shapes.iter().flat_map(|shapes| &shapes.clusters);
    let shapes = clusters.flat_map(|cluster| &cluster.shapes);
    let vectors = shapes.map(|shape| 1 + shape.positions.len() + shape.normals.len());
    let size: usize = vectors.chain(model.shapes.iter().map(|it| it.positions.len())).sum();
    overlays.keys = overlays.keys.saturating_add(size.saturating_mul(overlays.morphing_clips()));
    overlays.check_size()
}

async fn share(cx: &Context, options: &Options, model: &Model) -> Result<Document> {
    let formats = || listed(options).map(Format::from_name);
    let lacks_shapes = formats().any(has_weights) && !formats().any(|it| it == Format::Bls);
    let shapes = if lacks_shapes { own_blend_shapes(cx, &cx.path, model).await? } else { None };
    let mut paths = Vec::new();
    for name in listed(options).chain(shapes.as_deref()) {
        paths.extend(cx.find_near(&cx.path, name).await.map(|(path, _)| path));
    }
    let keys = ANIM.text(options).filter(|list| !list.is_empty()).map(|list| ANIM.with(list));
    let shared = (cx.read_whole(paths).await?, keys.unwrap_or_default());
    Ok(Document { shared, ..Document::default() })
}

/// An empty list is how to ask for none.
fn leaves_animations_open(cx: &Context) -> bool {
    let given = cx.companions.iter().map(|file| file.format);
    let mut named = listed(&cx.options).map(Format::from_name).chain(given);
    !named.any(|it| moves_joints(it) || has_weights(it)) && ANIM.text(&cx.options) != Some("")
}

/// Whatever the options list, and each BCK, BCA, BLK and BLA that fits the model, or may.
async fn with_fitting_animations(cx: &Context, model: &Model) -> Result<String> {
    let mut names: Vec<_> = listed(&cx.options).map(String::from).collect();
    let has_set = cx.companions.iter().any(|file| file.format == Format::Bmt);
    if !has_set && ANIM.text(&cx.options).is_none() {
        names.extend(own_material_set(cx, &cx.path).await?);
    }
    let (mut named, mut budget) = (HashSet::new(), Budget::default());
    for name in &names {
        named.extend(cx.find_near(&cx.path, name).await.map(|(_, file)| file.entry.full_path()));
    }
    for offer in offers_for(cx, &cx.path, model).await? {
        let format = Format::from_name(&offer.name);
        if !(moves_joints(format) || has_weights(format))
            || !named.insert(cx.find(&offer.path).await?.full_path())
        {
            continue;
        }
        // Reading the tracks of too many would take long, and more memory than there is.
        if let Fit::Frames(last) = offer.fit {
            budget.spend(model.joints.len(), last.into(), 1)?;
        }
        names.push(format!("/{}", offer.path));
    }
    Ok(names.join(SEPARATOR))
}
