//! Runs an emitter into a loop of frames, and makes the model that plays them.

use std::collections::btree_map::{BTreeMap, Entry};

use glam::{Vec2, Vec3};
use hexcavate_core::particles::{Emitter, Particles};
use hexcavate_core::{Result, Values, gx};
use hexcavate_j3d::import::add_texture;
use hexcavate_scene::{
    Animator, Binding, ByteRange, Clip, Driver, Face, FrameInput, Instance, Layer, Looping,
    Material, Mesh, Model, Node, Shading, Topology, Transform,
};
use serde::{Deserialize, Serialize};

use crate::look::{Look, Sprite, Traits, billboard};
use crate::motion::{Dice, Moment, Particle};

/// The loop of an emitter that never ends, in frames.
const ENDLESS: u32 = 90;
const LONGEST: u32 = 300;
/// Between the end of one burst and the next.
const PAUSE: u32 = 10;
/// In a frame, and so the work of a run.
const MOST_SPRITES: usize = 600;
const MOST_FORCES: usize = 16;
const CORNERS: [Vec2; 4] = [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y];

/// Whether they are children, and the number of their texture. Each has a mesh.
type Group = (bool, u32);

struct Run<'a> {
    emitter: &'a Emitter,
    version: usize,
    period: u32,
    dice: Dice,
    /// By group, the sprites of each frame.
    frames: BTreeMap<Group, Vec<Vec<Sprite>>>,
    /// How many more steps of a particle may be taken.
    room: usize,
}

/// For each mesh, the sprites of each frame. Each quad has a node, in order.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Playback(Vec<Vec<Vec<Sprite>>>);

impl Run<'_> {
    fn show(
        &mut self,
        is_child: bool,
        frame: u32,
        look: Look,
        particle: &Particle,
        before: Option<Vec3>,
    ) {
        let (emitter, period) = (self.emitter, self.period as usize);
        let shape = if is_child { &emitter.children } else { &emitter.shape };
        let frames =
            self.frames.entry((is_child, look.texture)).or_insert_with(|| vec![Vec::new(); period]);
        frames[frame as usize % period].extend(look.sprites(
            Moment { emitter, frame },
            shape,
            particle,
            before,
        ));
    }

    /// Gives where it was in each frame of its life. `last` is the same of the one born before it.
    fn live(&mut self, born: Moment<'_>, share: f32, last: &(u32, Vec<Vec3>)) -> Vec<Vec3> {
        let Emitter { children, shape, forces, .. } = self.emitter;
        let (mut particle, traits) =
            (born.bear(share, &mut self.dice), Traits::new(born, self.version, &mut self.dice));
        let is_hidden = shape.is_set("hides_parent")
            || children.find("shows_parent").is_some_and(|it| it[0] == 0.0);
        let (forces, turn, mut path) =
            (&forces[..forces.len().min(MOST_FORCES)], born.turn(), Vec::new());
        // One that outlives the loop would pile up on itself.
        for age in 0..particle.life.min(2 * LONGEST) {
            self.room = self.room.saturating_sub(1);
            particle.advance(age, forces, turn, &mut self.dice);
            let (frame, look) =
                (born.frame + age, traits.look(self.emitter, age, particle.life, born.frame + age));
            if !is_hidden {
                self.show(
                    false,
                    frame,
                    look,
                    &particle,
                    last.1.get((frame - last.0) as usize).copied(),
                );
            }
            path.push(particle.position);
            let since =
                age.checked_sub(((particle.life - 1) as f32 * children.number("timing")) as u32);
            let is_due = since.is_some_and(|it| it % (children.whole("interval") + 1) == 0);
            for _ in 0..if is_due { children.whole("rate") } else { 0 } {
                let mut child = particle.child(children, &mut self.dice);
                let steps = child.life.clamp(1, LONGEST);
                let Some(room) = self.room.checked_sub(steps as usize) else { break };
                self.room = room;
                for age in 0..steps {
                    self.show(
                        true,
                        frame + age,
                        look.of_child(children, self.version, age),
                        &child,
                        Some(particle.position),
                    );
                    child.advance(
                        age,
                        if children.is_set("is_forced") { forces } else { &[] },
                        turn,
                        &mut self.dice,
                    );
                }
            }
        }
        path
    }
}

/// An emitter as a model and its clip, and what is not shown of it. `file` is the bytes that it
/// was read from, and their path if they are not the opened file's.
pub fn run(
    all: &Particles,
    emitter: &Emitter,
    file: (&[u8], &str),
) -> Result<(Model, Clip, Vec<&'static str>)> {
    let Emitter { source, children, shape, more_textures, .. } = emitter;
    let (births, period) = match source.whole("last_frame") {
        0 => {
            let interval = source.whole("interval") + 1;
            (ENDLESS.next_multiple_of(interval), ENDLESS.next_multiple_of(interval))
        }
        last => (
            last.min(LONGEST),
            (last + source.whole("life") + children.whole("life") + PAUSE).min(LONGEST),
        ),
    };
    let (dice, room) = (Dice(emitter.id.into()), MOST_SPRITES * period as usize);
    let mut run =
        Run { emitter, version: all.version, period, dice, frames: BTreeMap::new(), room };
    let (mut owed, mut last) = (0.0, (0, Vec::new()));
    for frame in 0..births {
        let born = Moment { emitter, frame };
        let count = born.births(&mut owed, &mut run.dice).min(MOST_SPRITES as u32);
        for number in 0..count {
            if run.room > 0 {
                last = (frame, run.live(born, number as f32 / count as f32, &last));
            }
        }
    }
    let is_thinned =
        run.room == 0 || run.frames.values().flatten().any(|it| it.len() > MOST_SPRITES);
    let notes = [
        (is_thinned, "It has more particles than are drawn."),
        (run.frames.is_empty(), "It gives off nothing by itself. The game sets its rate."),
        (
            shape.is_set("projects") || more_textures.is_set("displaces"),
            "In the game it bends what lies behind it, which is not shown.",
        ),
    ];

    // A still picture is of the first frame, so that is the one that covers most.
    let area =
        |it: &Sprite| it.axes[1].length() * it.axes[2].length() * f32::from(it.colours[0][3]);
    let cover = |at: usize| run.frames.values().flat_map(|it| &it[at]).map(area).sum::<f32>();
    let fullest = (0..period as usize)
        .map(|at| (cover(at), at))
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map_or(0, |it| it.1);
    let record = ByteRange::from(emitter.span);
    let mut model = Model {
        faces: vec![Face { record, detail: ByteRange::default(), node: 0, number: 0 }],
        ..Model::default()
    };
    let mut added = BTreeMap::new();
    for (&(is_child, number), frames) in &mut run.frames {
        frames.rotate_left(fullest);
        frames.iter_mut().for_each(|it| it.truncate(MOST_SPRITES));
        let second = (!is_child && more_textures.is_set("has_second"))
            .then(|| more_textures.whole("second_texture"));
        let mut maps = Vec::new();
        for number in [number].into_iter().chain(second) {
            let index =
                emitter.textures.get(number as usize).map_or(number as usize, |&it| it.into());
            let Some(texture) = all.textures.get(index) else { continue };
            if let Entry::Vacant(place) = added.entry(index) {
                place.insert(add_texture(&mut model, texture, file)? as u16);
            }
            maps.push(added[&index]);
        }
        let (name, state) =
            (if is_child { "children" } else { "particles" }, material(shape, &maps));
        model.materials.push(Material {
            translucent: true,
            spans: vec![record],
            ..Material::new(name.into(), Shading::Gx(state.into()))
        });
        let count = frames.iter().map(Vec::len).max().unwrap_or(0);
        add_quads(&mut model, count, billboard(if is_child { children } else { shape }));
    }
    if model.nodes.is_empty() {
        model.nodes.push(Node::new(String::new(), None, Transform::at(Vec3::ZERO)));
        model.bindings.push(Binding::Node(0));
    }
    let driver = Driver::new(Playback(run.frames.into_values().collect()));
    let mut clip = Clip {
        name: "particles".into(),
        model: 0,
        duration: period as f32,
        looping: Looping::Repeat,
        moves_nodes: false,
        driver,
    };
    clip.apply(0.0, &mut model);
    Ok((model, clip, notes.into_iter().filter(|it| it.0).map(|it| it.1).collect()))
}

fn add_quads(model: &mut Model, count: usize, billboard: Option<bool>) {
    let mut mesh =
        Mesh::new(Some(model.materials.len() as u32 - 1), Layer::Surface, Topology::Triangles);
    for first in (0..4 * count as u32).step_by(4) {
        let base = model.bindings.len() as u32;
        model.bindings.push(Binding::Node(model.nodes.len() as u32));
        model.bindings.extend(billboard.map(|upright| Binding::Billboard { base, upright }));
        model.nodes.push(Node::new(String::new(), None, Transform::at(Vec3::ZERO)));
        mesh.bindings.extend([model.bindings.len() as u32 - 1; 4]);
        mesh.indices.extend([0, 2, 1, 0, 3, 2].map(|corner| first + corner));
    }
    let vertices = 4 * count;
    (mesh.positions, mesh.uvs[0], mesh.sources) =
        (vec![Vec3::ZERO; vertices], vec![Vec2::ZERO; vertices], vec![Mesh::NO_SOURCE; vertices]);
    (mesh.colours, mesh.faces, mesh.edges) =
        ([vec![[0; 4]; vertices], vec![[0; 4]; vertices]], vec![0; 2 * count], vec![0; 2 * count]);
    model.meshes.push(mesh);
}

/// The game sets two registers for each particle. Here those are its vertices' two colours, and a
/// first stage hands the second on.
fn material(shape: &Values, maps: &[u16]) -> gx::Material {
    const SECONDARY: u8 = 0;
    const TEXTURE: u8 = 8;
    const PRIMARY: u8 = 10;
    const ONE: u8 = 12;
    const ZERO: u8 = 15;
    const MIXES: [[u8; 4]; 6] = [
        [ZERO, TEXTURE, ONE, ZERO],
        [ZERO, PRIMARY, TEXTURE, ZERO],
        [PRIMARY, ONE, TEXTURE, ZERO],
        [SECONDARY, PRIMARY, TEXTURE, ZERO],
        [ZERO, TEXTURE, PRIMARY, SECONDARY],
        [ZERO, ZERO, ZERO, PRIMARY],
    ];
    // From the file's numbers to those of GX.
    const FACTORS: [u8; 10] = [0, 1, 2, 3, 2, 3, 4, 5, 6, 7];
    const TESTS: [u8; 8] = [0, 1, 3, 2, 5, 6, 4, 7];
    let pick = |table: &[u8], name| table[(shape.whole(name) as usize).min(table.len() - 1)];
    let stage = |channel, map: u8, colour, alpha| {
        let mut stage = gx::Stage::default();
        (stage.channel, stage.coordinate, stage.map) =
            (channel, 0, if usize::from(map) < maps.len() { map } else { gx::NONE });
        (stage.colour.inputs, stage.alpha.inputs) = (colour, alpha);
        stage
    };
    let (mut state, mut channel) = (gx::Material::default(), gx::Channel::default());
    channel.material_from_vertex = true;
    let program = &mut state.program;
    (program.channels, program.tex_gens) = (vec![[channel; 2]; 2], vec![gx::TexGen::default()]);
    let alpha = if shape.is_set("flat_alpha") { [7, 7, 7, 5] } else { [7, 4, 5, 7] };
    program.stages = vec![
        stage(5, gx::NONE, MIXES[5], [7; 4]),
        stage(4, 0, MIXES[shape.whole("mix").min(5) as usize], alpha),
    ];
    program
        .stages
        .extend((maps.len() > 1).then(|| stage(4, 1, [ZERO, TEXTURE, 0, ZERO], [7, 4, 0, 7])));
    program.alpha_test.functions = ["test_0", "test_1"].map(|name| pick(&TESTS, name));
    program.alpha_test.references =
        ["reference_0", "reference_1"].map(|name| shape.whole(name) as u8);
    program.alpha_test.op = pick(&[0, 1, 2, 3], "test_op");
    (state.blend.mode, state.blend.source, state.blend.destination) =
        (pick(&[0, 1, 1], "blend_mode"), pick(&FACTORS, "source"), pick(&FACTORS, "destination"));
    (state.cull, state.depth.write, state.depth.early) = (0, shape.is_set("writes_depth"), false);
    state.maps.iter_mut().zip(maps).for_each(|(own, &map)| *own = Some(map));
    state
}

impl Animator for Playback {
    fn animate(&mut self, input: FrameInput, models: &mut [Model], _: &mut [Instance]) -> bool {
        let (Model { meshes, nodes, morph_weights, .. }, frame) =
            (&mut models[0], input.frame as usize);
        if *morph_weights == [frame as f32] {
            return false;
        }
        // This is what tells the renderer that vertices have moved.
        *morph_weights = vec![frame as f32];
        let mut nodes = nodes.iter_mut();
        for (mesh, frames) in meshes.iter_mut().zip(self.0.iter()) {
            let sprites = &frames[frame % frames.len()];
            for (quad, node) in (0..mesh.positions.len() / 4).zip(&mut nodes) {
                // One that is not in use has no size, and waits where another is.
                let idle = Sprite {
                    place: sprites.first().map_or(Vec3::ZERO, |it| it.place),
                    ..Sprite::default()
                };
                let Sprite { place, axes: [middle, right, up], window, colours } =
                    *sprites.get(quad).unwrap_or(&idle);
                node.transform.translation = place;
                for (vertex, corner) in (4 * quad..).zip(CORNERS) {
                    mesh.positions[vertex] =
                        middle + right * (2.0 * corner.x - 1.0) + up * (1.0 - 2.0 * corner.y);
                    mesh.uvs[0][vertex] = window[0] + (window[1] - window[0]) * corner;
                    [mesh.colours[0][vertex], mesh.colours[1][vertex]] = colours;
                }
            }
        }
        true
    }
}
