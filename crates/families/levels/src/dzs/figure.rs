//! Builds the models of one look, which every actor that has it then shares.

use std::collections::{BTreeMap, BTreeSet};

use glam::{Mat4, Quat, Vec3};
use hexcavate_collision::Collision;
use hexcavate_document::{Located, Sources};
use hexcavate_j3d::Bundle;
use hexcavate_scene::{Binding, Model, Mount, Scene};
use hexcavate_vfs::{file_name, join, stem};

use super::look::{Look, is_stage, numbers};
use crate::{Builder, File, Loaded, Play, find_model};

/// The archives of `res/Object` that were found, by the names that were asked for. `None` if there
/// is no such folder.
pub type Objects = Option<BTreeMap<String, Bundle>>;

/// Does to an actor's files what its game does on loading them.
pub trait Assembler {
    fn builder(&mut self) -> &mut Builder;

    fn add_actor(
        &mut self,
        model: File<'_>,
        with: &[(File<'_>, Play)],
        look: &Look,
        owner: &str,
    ) -> Option<u32>;

    /// Also gives the model that shows it, if that is asked for.
    fn add_collision(&mut self, dzb: File<'_>, owner: &str) -> Option<(Collision, Option<u32>)>;
}

pub async fn read_objects(
    sources: &Sources,
    folder: Option<&str>,
    names: BTreeSet<String>,
    warnings: &mut Vec<String>,
) -> Objects {
    let (folder, mut objects) = (folder?, BTreeMap::new());
    for name in names {
        if let Ok((Located { path, entry }, _)) =
            sources.locate(&join(folder, &format!("{name}.arc"))).await
        {
            objects.insert(name, Bundle::read(&entry, &path, &Bundle::SUFFIXES, warnings).await);
        }
    }
    Some(objects)
}

/// The models of one look.
#[derive(Default)]
pub struct Figure {
    /// Each with its place on the actor.
    pub parts: Vec<(u32, Mat4)>,
    /// With the model that shows it, if that is asked for.
    pub collision: Option<(Collision, Option<u32>)>,
}

/// One word of a cell of `models`, such as `~Arc/model|Other/model?@4(0,10,0,180)`.
struct Part<'a> {
    /// The places where it may be, of which the first that has it counts.
    names: &'a str,
    is_drawn: bool,
    is_optional: bool,
    /// The number or the name of the first part's joint that it rides.
    joint: Option<&'a str>,
    /// Where it goes if it rides none.
    offset: Mat4,
}

impl<'a> Part<'a> {
    fn parse(word: &'a str) -> Self {
        let (word, place) = word.split_once('(').unwrap_or((word, ""));
        // An archive's name can start with the same sign.
        let (word, joint) = word
            .rsplit_once('@')
            .filter(|it| !it.1.contains('/'))
            .map_or((word, None), |it| (it.0, Some(it.1)));
        let [x, y, z, degrees] = numbers(place);
        let offset = Mat4::from_rotation_translation(
            Quat::from_rotation_y(degrees.to_radians()),
            Vec3::new(x, y, z),
        );
        let (is_drawn, is_optional) = (!word.starts_with('~'), word.ends_with('?'));
        Self { names: word.trim_matches(['~', '?']), is_drawn, is_optional, joint, offset }
    }
}

/// The archives that one look's files lie in.
struct Shelf<'a> {
    home: &'a str,
    stage: &'a Bundle,
    objects: &'a Objects,
}

impl<'a> Shelf<'a> {
    fn split<'b>(&'b self, name: &'b str) -> (&'b str, &'b str) {
        name.split_once('/').unwrap_or((self.home, name))
    }

    fn archive(&self, name: &str) -> Option<&'a Bundle> {
        if is_stage(name) { Some(self.stage) } else { self.objects.as_ref()?.get(name) }
    }

    /// `*` is the archive's namesake, or else its largest model.
    fn model(&self, name: &str) -> Option<(&'a Bundle, File<'a>)> {
        let (archive, stem) = self.split(name);
        let files = self.archive(archive)?;
        let largest = || find_model(files, files.models().max_by_key(|model| model.1)?.0);
        let found = if stem == "*" {
            find_model(files, archive).or_else(largest)
        } else {
            find_model(files, stem)
        };
        Some((files, found?))
    }

    /// What to call a file that was not found, unless a warning has told of its whole folder.
    fn lack(&self, name: &str) -> Option<String> {
        match self.split(name) {
            (archive, _) if is_stage(archive) && self.stage.0.is_empty() => None,
            (archive, file) if self.archive(archive).is_some() => {
                Some(format!("{file} in {archive}.arc"))
            }
            (archive, _) => self.objects.as_ref().map(|_| format!("{archive}.arc")),
        }
    }

    /// Those of a look's animations that are for one of its models: its namesakes, and for the
    /// first model, any that is no other's.
    fn animations(
        &self,
        look: &Look,
        (files, own): (&'a Bundle, &str),
        stems: &[&str],
        missing: &mut BTreeSet<String>,
    ) -> Vec<(File<'a>, Play)> {
        let mut found = Vec::new();
        for (cell, is_held) in [(&look.held, true), (&look.idle, false)] {
            for word in cell.split_whitespace() {
                let (name, frame) = word.split_once('=').unwrap_or((word, ""));
                let play = match look.basis.as_str() {
                    _ if is_held => Play::Hold(numbers::<1>(frame)[0]),
                    "unlisted" => Play::IfRepeating,
                    _ => Play::Repeat,
                };
                let (archive, file) = self.split(name);
                let owner = stems
                    .iter()
                    .find(|it| it.eq_ignore_ascii_case(stem(file)))
                    .unwrap_or(&stems[0]);
                if let Some(suffix) = name.strip_prefix('*') {
                    found.extend(files.find(&[own, suffix].concat()).map(|file| (file, play)));
                } else if *owner == own {
                    match self.archive(archive).and_then(|files| files.find_like(file)) {
                        Some(file) => found.push((file, play)),
                        None => missing.extend(self.lack(name)),
                    }
                }
            }
        }
        found
    }
}

fn joint_of(model: &Model, wanted: &str) -> Option<usize> {
    let named = || model.nodes.iter().position(|node| node.name == wanted);
    wanted.parse().ok().filter(|&number| number < model.nodes.len()).or_else(named)
}

/// A double door's pose is what brings its leaves together. Without that, this slides each along
/// its own x until it reaches the middle.
fn closed(leaf: &Model, offset: Mat4) -> Mat4 {
    let edge = Scene::of(leaf.clone()).bounds().map_or(0.0, |bounds| bounds.min.x);
    Mat4::from_translation(Vec3::NEG_X * (offset.w_axis.x + edge).max(0.0))
}

/// `stage` is the stage's own archive.
pub fn add_figure(
    game: &mut dyn Assembler,
    look: &Look,
    stage: &Bundle,
    objects: &Objects,
) -> Figure {
    let shelf = Shelf { home: look.home(), stage, objects };
    let parts: Vec<_> = look.models.split_whitespace().map(Part::parse).collect();
    let found: Vec<_> =
        parts.iter().map(|part| part.names.split('|').find_map(|name| shelf.model(name))).collect();
    let stems: Vec<_> =
        found.iter().map(|it| it.map_or("", |(_, (path, _))| stem(file_name(path)))).collect();
    let mut figure = Figure::default();
    // The first part: as a model of the scene, or as it is posed if it is not drawn.
    let (mut carrier, mut undrawn): (Option<u32>, Option<Loaded>) = (None, None);
    let mut slide = Mat4::IDENTITY;
    for (index, (part, found)) in parts.iter().zip(found).enumerate() {
        let Some((files, file)) = found else {
            game.builder().missing.extend(
                shelf
                    .lack(part.names.rsplit('|').next().unwrap_or(""))
                    .filter(|_| !part.is_optional),
            );
            continue;
        };
        if let Some(model) = carrier.filter(|_| stems[index] == stems[0] && part.joint.is_none()) {
            figure.parts.push((model, part.offset * slide));
            continue;
        }
        let animations =
            shelf.animations(look, (files, stems[index]), &stems, &mut game.builder().missing);
        let owner = shelf.split(part.names).0;
        if !part.is_drawn {
            undrawn = game.builder().load(file, &animations, owner);
            continue;
        }
        let Some(model) = game.add_actor(file, &animations, look, owner) else { continue };
        let models = &mut game.builder().scene.models;
        if index == 0
            && animations.is_empty()
            && !look.held.is_empty()
            && stems.get(1) == Some(&stems[0])
        {
            slide = closed(&models[model as usize], part.offset);
        }
        let mut offset = part.offset * slide;
        if let (Some(wanted), Some(Loaded { model, .. })) = (part.joint, &undrawn) {
            offset = joint_of(model, wanted).map_or(offset, |joint| model.node_matrices()[joint]);
        } else if let Some(mount) =
            part.joint.zip(carrier).and_then(|(wanted, model)| mount(models, model, wanted))
        {
            (models[model as usize].mount, offset) = (Some(mount), Mat4::IDENTITY);
        }
        figure.parts.push((model, offset));
        if index == 0 {
            carrier = Some(model);
            let dzb = files.find_like(&format!("{}.dzb", stems[0]));
            figure.collision = dzb.and_then(|it| game.add_collision(it, owner));
        }
    }
    figure
}

fn mount(models: &mut [Model], model: u32, joint: &str) -> Option<Mount> {
    let carrier = &mut models[model as usize];
    let binding = Binding::Node(joint_of(carrier, joint)? as u32);
    carrier.bindings.push(binding);
    Some(Mount { model, binding: carrier.bindings.len() as u32 - 1 })
}
