//! Gives each placed node its model, or its volume.

use std::collections::{BTreeMap, HashMap};

use glam::{Mat4, Vec3};
use hexcavate_core::sms::{Node, Placement};
use hexcavate_j3d::import::add_bti;
use hexcavate_levels::{Play, Role, SIGN, Site, from_degrees};
use hexcavate_scene::{Instance, Marker, MarkerKind, Origin, Shading};

use crate::episode::{Files, read_collision};

const TABLE: &str = include_str!("objects.tsv");

pub(crate) struct Objects<'a> {
    files: &'a Files<'a>,
    /// By their names, the managers' classes.
    managers: HashMap<&'a str, &'a str>,
    /// For each kind, its model and that of its collision.
    known: BTreeMap<String, [Option<u32>; 2]>,
    /// A class, and the model of an emitter that it runs.
    pub effects: Vec<(&'static str, u32)>,
}

impl<'a> Objects<'a> {
    pub fn new(files: &'a Files<'a>, nodes: &'a [Node]) -> Self {
        let managers = nodes.iter().filter(|it| it.class.ends_with("Manager"));
        Self {
            files,
            managers: managers.map(|it| (&*it.name, &*it.class)).collect(),
            known: BTreeMap::new(),
            effects: Vec::new(),
        }
    }

    pub fn add(&mut self, site: &mut Site, path: &str, node: &Node) {
        let Some(Placement { position, rotation, scale, .. }) = node.placement else { return };
        let key = node.keys.first().map(String::as_str);
        let manager = key.and_then(|key| self.managers.get(key).copied());
        let name = key.filter(|it| manager.is_none() && it.is_ascii()).unwrap_or(&node.class);
        let mut origin = Origin::new(format!("{name} · {}", node.name), path, node.span);
        origin.fact("Class", node.class.clone());
        node.keys
            .get(1)
            .filter(|it| *it != "(null)")
            .inspect(|rail| origin.fact("Rail", rail.to_string()));
        let mut marker = Marker::new(name, MarkerKind::Trigger, position.into(), origin);
        let world_from_model = from_degrees(scale, rotation, position);
        let sized = |size: Vec3| world_from_model * Mat4::from_scale(size);
        match &*node.class {
            // These have a placement, which the game ignores.
            "Light" | "Sky" | "Pollution" | "MirrorCamera" | "MapObjGrassManager" => return,
            "Mario" => {
                marker.kind = MarkerKind::Start;
                marker.draw_arrow(sized(Vec3::splat(SIGN)));
            }
            "CubeGeneralInfo" | "CameraCubeInfo" | "CubeStreamInfo" => {
                marker.draw_box(sized(Vec3::new(50.0, 100.0, 50.0)))
            }
            "AreaCylinder" => marker.draw_cylinder(sized(Vec3::new(50.0, 100.0, 50.0))),
            "MapObjChangeStage" | "BalloonHelp" | "SwitchHelp" => {
                if node.class == "MapObjChangeStage" {
                    marker.kind = MarkerKind::Exit;
                }
                marker.draw_cylinder(sized(Vec3::splat(100.0)));
            }
            _ => {
                let kind = manager.or(key).unwrap_or(&node.class);
                let [model, overlay] =
                    *self.known.entry(kind.into()).or_insert_with(|| look(site, self.files, kind));
                overlay.inspect(|&model| _ = site.place(Instance::new(model, world_from_model)));
                let effects = self.effects.iter().filter(|it| it.0 == node.class).map(|it| it.1);
                let models = Vec::from_iter(effects.chain(model));
                return site.add_object(marker, &node.name, world_from_model, &models);
            }
        }
        site.mark("Volumes", marker, &node.name);
    }
}

/// `kind` is an object's key, or its manager's class.
fn look(site: &mut Site, files: &Files<'_>, kind: &str) -> [Option<u32>; 2] {
    let line = TABLE.lines().find_map(|line| line.strip_prefix(kind)?.strip_prefix('\t'));
    let mut cells = line.unwrap_or(kind).split('\t');
    // A bare name is scenery's, or else a creature's in a folder of its own.
    let find = |name: &str| {
        let ending = format!("/{}", name.to_lowercase());
        let anywhere = || files.0.keys().find(|it| it.ends_with(&ending) && line.is_some());
        let usual = ["", "mapobj/", "map/map/"].map(|folder| format!("{folder}{}", &ending[1..]));
        usual.iter().find(|it| files.0.contains_key(*it)).or_else(anywhere).cloned()
    };
    let Some(path) = cells.next().and_then(|name| find(&format!("{name}.bmd"))) else {
        return [None; 2];
    };
    let stem = &path[..path.len() - 4];
    let mut with = files.namesakes(stem, Play::IfRepeating);
    let others = cells.flat_map(str::split_whitespace).filter_map(|name| files.get(&find(name)?));
    with.extend(others.map(|file| (file, Play::Repeat)));
    let role = if stem.starts_with("map/") { Role::Scenery } else { Role::Actor };
    let model = files.get(&path).and_then(|file| site.model(file, &with, role, kind));
    model.inspect(|&model| dress(site, files, model, stem));
    let solid = files.get(&format!("{stem}.col")).filter(|_| site.shows_collision());
    [model, solid.and_then(|it| read_collision(site, it)).and_then(|it| site.overlay(&it, kind))]
}

/// Does what the game's code does to a creature's model. Each islander has colours of their own,
/// and all have the first here.
fn dress(site: &mut Site, files: &Files<'_>, index: u32, stem: &str) {
    let model = &mut site.scene.models[index as usize];
    let skin = [
        ("montem", [100, 255, 300]),
        ("montew", [300, 100, 200]),
        ("marem", [370, 290, 170]),
        ("marew", [410, 255, 280]),
    ];
    let skin = skin.into_iter().find(|it| stem.starts_with(it.0)).map(|it| it.1);
    let is_goop = |name: &str| name == "H_ma_rak_dummy" || name.starts_with("Q_kepper_dummy");
    let can_be_soiled = model.textures.iter().any(|it| it.name == "H_ma_rak_dummy");
    for material in &mut model.materials {
        let Shading::Gx(state) = &mut material.shading else { continue };
        match (&*material.name, skin) {
            ("_hand_mat" | "_body", Some(skin)) => state.registers[1][..3].copy_from_slice(&skin),
            ("_fuku_mat", Some(_)) => state.registers[1..].copy_from_slice(&[
                [250, 130, 50, 255],
                [255; 4],
                [250, 130, 50, 255],
            ]),
            _ => {}
        }
        if can_be_soiled && !material.name.contains("eye") {
            state.konsts[0][3] = 0;
        }
    }
    let stained =
        Vec::from_iter((0..model.textures.len()).filter(|&at| is_goop(&model.textures[at].name)));
    let Some(file) = files.get("map/pollution/h_ma_rak.bti").filter(|_| !stained.is_empty()) else {
        return;
    };
    let goop = add_bti(model, file);
    stained.into_iter().for_each(|at| model.textures[at].stand_in = goop.as_ref().ok().copied());
    site.unless_failed(goop);
}
