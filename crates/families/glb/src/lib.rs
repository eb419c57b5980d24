//! Internal to Hexcavate: a GLB, shown as the model that it would be in a game.

mod geometry;
mod look;

use hexcavate_core::{Format, Result};
use hexcavate_document::outline::{node_items, node_names};
use hexcavate_document::{
    Compared, Context, Document, Family, Item, Kind, Name, Notice, Section, Sort, Support, View,
};
use hexcavate_gltf::read::{Animation, Glb};
use hexcavate_scene::keys::{GRID, HIDE, HIDE_MATERIALS, SHADE};
use hexcavate_scene::{
    Animator, Choice, Clip, Driver, FrameInput, Instance, Key, Looping, Model, Scene, Takes,
};
use hexcavate_vfs::File;
use serde::{Deserialize, Serialize};

hexcavate_scene::keys! {
    /// By its place, from 1.
    TAKE = Key::new("take", Takes::UpTo(u32::MAX)).or("0").reloading().labelled("Animation", "The one that plays");
}

pub const FAMILY: Family = Family {
    keys: KEYS,
    animators: &[Driver::unpack::<Playing>],
    ..Family::new(
        "glb",
        // An export would have its own file's name.
        &[Support {
            exports: false,
            compared: Compared::View,
            ..Support::new(&[Format::Glb], Kind::Model, &open).self_contained()
        }],
    )
};

#[derive(Clone, Serialize, Deserialize)]
struct Playing(Animation);

impl Animator for Playing {
    fn animate(&mut self, input: FrameInput, models: &mut [Model], _: &mut [Instance]) -> bool {
        let nodes = &mut models[0].nodes;
        let mut transforms: Vec<_> = nodes.iter().map(|node| node.transform).collect();
        self.0.pose(input.frame, &mut transforms);
        nodes.iter_mut().zip(transforms).for_each(|(node, own)| node.transform = own);
        true
    }
}

async fn open(file: &File, cx: &Context) -> Result<Document> {
    let glb = file.parse(Glb::parse)?;
    let nodes = glb.nodes.iter().map(|it| Name::new(Sort::Joint, &it.name, None));
    let names =
        nodes.chain(glb.materials.iter().map(|it| Name::new(Sort::Material, &it.name, None)));
    let mut document = Document { names: names.collect(), ..Document::default() };
    if !cx.wants_view() {
        return Ok(document);
    }
    let (mut model, mut warnings) = (Model::default(), glb.warnings.clone());
    let materials = look::add(&mut model, &glb, &mut warnings)?;
    geometry::add(&mut model, &glb, &materials);
    document.notices.extend(warnings.iter().map(Notice::warning));
    let (vertices, faces) = (model.vertices.len() as u64, model.faces.len() as u64);
    document.count_model([vertices, faces, faces], glb.nodes.len());
    let (mut nodes, textures) =
        (node_names(&model), model.textures.iter().map(|it| it.name.clone()));
    nodes.truncate(glb.nodes.len());
    document.name_parts(glb.materials.len(), nodes, textures.collect());
    let items = model.materials.iter().map(|it| Item::new(&it.name, ""));
    document.sections = vec![
        Section::hiding("Nodes", HIDE, node_items(&model)),
        Section::hiding("Materials", HIDE_MATERIALS, items.collect()),
    ];
    document.offers(&[SHADE, GRID]);

    let (takes, mut scene) = (glb.animation_names(), Scene::of(model));
    if !takes.is_empty() {
        let choices = (1..).zip(&takes).map(|(place, name)| Choice::new(place, name));
        document
            .controls
            .push(TAKE.control_of([Choice::new(0, "None")].into_iter().chain(choices)));
        document.reads(&[
            hexcavate_scene::keys::FRAME,
            hexcavate_scene::keys::SPEED,
            hexcavate_scene::keys::LOOP,
        ]);
    }
    if let Some(index) =
        (TAKE.whole(&cx.options) as usize).checked_sub(1).filter(|&it| it < takes.len())
    {
        let own = glb.animation(index)?;
        let (name, duration, looping) = (takes[index].clone(), own.duration(), Looping::Repeat);
        scene.clips.push(Clip {
            name,
            model: 0,
            duration,
            looping,
            moves_nodes: true,
            driver: Driver::new(Playing(own)),
        });
    }
    document.info.add("animation_names", takes);
    document.bound(scene.bounds());
    Ok(Document { view: View::Scene(scene.into()), ..document })
}
