//! Assembles an episode from its archive.

use std::collections::BTreeMap;

use glam::Vec3;
use hexcavate_collision::Collision;
use hexcavate_core::Result;
use hexcavate_core::sms::{Col, Node, Rails, Tree};
use hexcavate_document::outline::counted;
use hexcavate_document::{Context, Document, Located};
use hexcavate_j3d::Bundle;
use hexcavate_levels::{
    File, Found, Place, Play, Role, Site, add_route, behind, from_degrees, read_effects,
    shows_effects,
};
use hexcavate_scene::{Frame, Light, Lighting, Origin};
use hexcavate_vfs::{file_name, join, parent, stem};

use crate::objects::Objects;

const PLACES: &str = include_str!("places.txt");
const SUFFIXES: [&str; 12] =
    ["bmd", "bmt", "bti", "bck", "btk", "brk", "bpk", "btp", "col", "bin", "ral", "bmp"];
/// The classes that are nothing but emitters, and each one's file: in the episode, or else in `data`.
const EFFECTS: [(&str, &str); 4] = [
    ("EffectBiancoFunsui", "map/map/ms_bia_funsui.jpa"),
    ("EffectPinnaFunsui", "map/map/ms_pinna_funsui.jpa"),
    ("EffectFire", "particle.szs/ms_map_fire_a.jpa"),
    ("EffectFire", "particle.szs/ms_map_fire_b.jpa"),
];
/// Where the game takes a BMP's pixels to begin, whatever its header says.
const BMP_PIXELS: usize = 0x436;

/// An archive's files, by their paths in it in lower case.
pub(crate) struct Files<'a>(pub BTreeMap<String, File<'a>>);

impl<'a> Files<'a> {
    pub fn get(&self, path: &str) -> Option<File<'a>> {
        self.0.get(&path.to_lowercase()).copied()
    }

    /// What plays on the model whose path, less its suffix, is `stem`.
    pub fn namesakes(&self, stem: &str, play: Play) -> Vec<(File<'a>, Play)> {
        let found = ["btk", "brk", "bpk"].iter().filter_map(|it| self.get(&format!("{stem}.{it}")));
        found.map(|file| (file, play)).collect()
    }
}

/// Also gives the episode's number, which counts from 0.
fn place_of(archive: &str) -> (Option<Place>, Option<u8>) {
    let stage = stem(archive).trim_end_matches(|it: char| it.is_ascii_digit());
    (Place::of(PLACES, stage), stem(archive)[stage.len()..].parse().ok())
}

pub(crate) async fn cards(episodes: Vec<Located>) -> Result<Vec<Found>> {
    let card = |episode: &Located| {
        let (place, number) = place_of(episode.entry.name());
        let is_secret = episode.entry.name().contains("_ex");
        let shelf = if is_secret { (1, "Secrets") } else { (0, "Isle Delfino") };
        let found = Found::new(episode, place.as_ref(), shelf);
        // Sorted by name, 10 would come before 2.
        let order =
            (shelf, found.order.1.saturating_mul(256).saturating_add(number.unwrap_or(0).into()));
        Found { order, ..found }
    };
    Ok(episodes.iter().map(card).collect())
}

pub(crate) async fn open(cx: &Context, Located { path, entry }: Located) -> Result<Document> {
    let mut site = Site::new(&cx.options, 0);
    let bundle = Bundle::read(&entry, &path, &SUFFIXES, &mut site.warnings).await;
    let inside = |own: &str| own[path.len()..].trim_start_matches('/').to_lowercase();
    let files =
        &Files(bundle.0.iter().map(|(own, bytes)| (inside(own), (&**own, &**bytes))).collect());
    let mut tree_in = |name| {
        let file = files.get(name)?;
        Some((file.0, site.parse(file, Tree::parse, |it| &it.warnings)?.nodes))
    };
    let (scene, tables) = (tree_in("map/scene.bin").unwrap_or_default(), tree_in("map/tables.bin"));
    (site.near, site.pace, site.lighting) = (10.0, 2.0, lighting(&scene.1));
    for name in ["map/map/map.bmd", "map/map.col"].into_iter().filter(|it| files.get(it).is_none())
    {
        site.warnings.push(format!("there is no {name}"));
    }

    add_scenery(&mut site, files);
    let mut solid = Vec::new();
    if let Some(collision) = files.get("map/map.col").and_then(|it| read_collision(&mut site, it)) {
        site.add_ground(&collision, "Map");
        // Water too, since he may start on a boat.
        solid.extend(collision.triangles.iter().map(|it| it.corners));
    }
    let mario = scene.1.iter().find(|it| it.class == "Mario").and_then(|it| it.placement);
    site.start = mario
        .and_then(|it| behind(from_degrees([1.0; 3], it.rotation, it.position), 1100.0, &solid));
    let mut objects = Objects::new(files, &scene.1);
    let is_placed =
        |class: &str| shows_effects(&cx.purpose) && scene.1.iter().any(|it| it.class == class);
    for (class, name) in EFFECTS.into_iter().filter(|it| is_placed(it.0)) {
        let home = if name.starts_with("map/") { &path } else { parent(parent(&path)) };
        for own in read_effects(cx, &join(home, name), &[0], &mut site.warnings).await {
            objects.effects.push((class, site.add_model(own, Role::Scenery)));
        }
    }
    for (path, nodes) in [&scene].into_iter().chain(&tables) {
        nodes.iter().for_each(|node| objects.add(&mut site, path, node));
    }
    if let Some(file) = files.get("map/scene.ral")
        && let Some(rails) = site.parse(file, Rails::parse, |_| &[])
    {
        add_rails(&mut site, file.0, &rails);
    }
    let archive = if path.is_empty() { file_name(entry.mount()) } else { entry.name() };
    Ok(site.document(place_of(archive).0.map(|it| it.name), stem(archive)))
}

pub(crate) fn read_collision(site: &mut Site, file: File<'_>) -> Option<Collision> {
    let col = site.parse(file, Col::parse, |_| &[])?;
    Some(Collision::of_col(file.0, &col, &mut site.warnings))
}

/// That of objects in the sun.
fn lighting(nodes: &[Node]) -> Option<Lighting> {
    let named =
        |name: &str| nodes.iter().find(|it| it.name.strip_suffix("（オブジェクト）") == Some(name));
    let light = |name| {
        let node = named(name)?;
        let light = Light::headlamp(node.colour?, node.placement?.position.into());
        Some(Light { follows_camera: false, ..light })
    };
    let mut lights = vec![light("太陽")?, light("太陽サブ")?];
    // The highlight is where the sun would glance off towards the camera.
    let glint = light("太陽スペキュラ").map(|it| Light {
        direction: Vec3::new(0.2, 0.5, 1.0).normalize(),
        angle: [0.0, 0.0, 1.0],
        falloff: [25.0, 0.0, -24.0],
        ..Light::headlamp(it.colour, Vec3::new(3e5, 8e5, 5e5))
    });
    lights.extend(glint);
    Some(Lighting {
        lights, ambient: named("太陽アンビエント")?.colour, ..Lighting::default()
    })
}

fn add_scenery(site: &mut Site, files: &Files<'_>) {
    let sky = Role::Sky { follows_camera: true };
    for (name, role) in [("sky", sky), ("map", Role::Scenery), ("sea", Role::Scenery)] {
        let stem = format!("map/map/{name}");
        let mut with = files.namesakes(&stem, Play::Repeat);
        with.extend(files.get(&format!("{stem}.bmt")).map(|file| (file, Play::AsStored)));
        files.get(&format!("{stem}.bmd")).and_then(|model| site.stand(model, &with, role, "Map"));
    }
    for (path, &file) in &files.0 {
        let Some(stem) = path.strip_suffix(".bmd").filter(|it| it.starts_with("map/pollution/"))
        else {
            continue;
        };
        let with = files.namesakes(stem, Play::Repeat);
        let model = site.stand(file, &with, Role::Scenery, "Goop");
        if let Some((model, bmp)) = model.zip(files.get(&format!("{stem}.bmp"))) {
            let frame = site.scene.models[model as usize].frames.first_mut();
            if frame.and_then(|frame| spread_goop(frame, bmp.1)).is_none() {
                site.warnings
                    .push(format!("{} is not the size of its model's first texture", bmp.0));
            }
        }
    }
}

/// The game writes a BMP's palette indices over the first texture, to say where the goop lies.
fn spread_goop(frame: &mut Frame, bmp: &[u8]) -> Option<()> {
    let pixels = bmp.get(BMP_PIXELS..)?.get(..frame.rgba.len() / 4)?;
    let rows = pixels.chunks(frame.width as usize).rev();
    *frame =
        Frame::still(frame.width, frame.height, rows.flatten().flat_map(|&it| [it; 4]).collect());
    Some(())
}

fn add_rails(site: &mut Site, path: &str, rails: &Rails) {
    for rail in &rails.rails {
        let points = Vec::from_iter(
            rail.nodes.iter().map(|it| (Vec3::from(it.position.map(f32::from)), it.span)),
        );
        let origin = Origin::new(format!("Rail {}", rail.name), path, rail.span);
        let Some(mut route) = add_route(&mut site.markers, &rail.name, origin, &points) else {
            continue;
        };
        for (node, from) in rail.nodes.iter().zip(&points) {
            let ends = node.links.iter().filter_map(|&link| points.get(usize::from(link)));
            route.lines.extend(ends.map(|to| [from.0, to.0]));
        }
        site.mark("Routes", route, &counted(points.len(), "node"));
    }
}
