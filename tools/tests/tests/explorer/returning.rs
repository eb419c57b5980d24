//! A GLB that is laid out by hand here, brought into models.

use std::rc::Rc;

use glam::{Quat, Vec3, vec3};
use hexcavate_core::j3d::{self, Animation, DrawMatrix};
use hexcavate_core::{Pixels, Result, ta};
use hexcavate_document::{Incoming, Purpose, Rewritten};
use hexcavate_engine::Explorer;
use hexcavate_samples::j3d::small_model;
use hexcavate_samples::{j3d as samples, ta as units};
use pollster::block_on;
use serde_json::{Value, json};

use crate::round_trips::{exported, options, scene_of, strays};
use crate::{info_of, mount};

struct Glb {
    root: Value,
    buffer: Vec<u8>,
}

impl Glb {
    fn new(nodes: Value, materials: Value) -> Self {
        let empty = || json!([]);
        let root = json!({ "asset": { "version": "2.0" }, "nodes": nodes, "materials": materials,
            "accessors": empty(), "bufferViews": empty(), "meshes": empty() });
        Self { root, buffer: Vec::new() }
    }

    fn push(&mut self, list: &str, item: Value) -> usize {
        let list = self.root[list].as_array_mut().unwrap();
        list.push(item);
        list.len() - 1
    }

    fn view(&mut self, bytes: &[u8]) -> usize {
        let view =
            json!({ "buffer": 0, "byteOffset": self.buffer.len(), "byteLength": bytes.len() });
        self.buffer.extend(bytes);
        self.buffer.resize(self.buffer.len().next_multiple_of(4), 0);
        self.push("bufferViews", view)
    }

    fn floats<const N: usize>(&mut self, items: &[[f32; N]]) -> usize {
        let (view, kind) = (
            self.view(bytemuck::cast_slice(items.as_flattened())),
            ["", "SCALAR", "VEC2", "VEC3", "VEC4"][N],
        );
        self.push("accessors", json!({ "bufferView": view, "componentType": 5126, "count": items.len(), "type": kind }))
    }

    /// Three corners for each triangle.
    fn mesh(&mut self, material: usize, corners: &[[f32; 3]], mut attributes: Value) {
        attributes["POSITION"] = self.floats(corners).into();
        self.push(
            "meshes",
            json!({ "primitives": [{ "attributes": attributes, "material": material }] }),
        );
    }

    /// A square of 1 m that faces +Z and shows a whole picture, cut from its top right to its bottom left.
    fn square(&mut self, material: usize) {
        let flat = [[0., 1.], [0., 0.], [1., 1.], [1., 1.], [0., 0.], [1., 0.]];
        let uvs = self.floats(&flat.map(|[x, y]| [x, 1. - y]));
        self.mesh(material, &flat.map(|[x, y]| [x, y, 0.]), json!({ "TEXCOORD_0": uvs }));
    }

    fn to_bytes(&self) -> Vec<u8> {
        let mut root = self.root.clone();
        root["buffers"] = json!([{ "byteLength": self.buffer.len() }]);
        let mut text = root.to_string().into_bytes();
        text.resize(text.len().next_multiple_of(4), b' ');
        let [own, rest] = [text.len(), self.buffer.len()].map(|it| it as u32);
        let head = [
            *b"glTF",
            2_u32.to_le_bytes(),
            (28 + own + rest).to_le_bytes(),
            own.to_le_bytes(),
            *b"JSON",
        ];
        [head.as_flattened(), &text, &rest.to_le_bytes(), b"BIN\0", &self.buffer].concat()
    }
}

/// `link` is a path with options. One that starts with `+` is of a new file.
fn import(explorer: &Explorer, bytes: Vec<u8>, link: &str) -> Result<Rewritten> {
    let (path, query) = link.split_once('?').unwrap_or((link, ""));
    let cx = explorer.context(path.trim_start_matches('+'), &options(query), Purpose::Export);
    let incoming = Incoming::new("a.glb", Rc::new(bytes));
    match path.starts_with('+') {
        true => block_on(explorer.create(&incoming, &cx)),
        false => block_on(explorer.import(&incoming, &cx)),
    }
}

fn game() -> Explorer {
    let find = |all: Vec<(&str, Vec<u8>)>, name| all.into_iter().find(|it| it.0 == name).unwrap().1;
    let bdl = j3d::write::regenerate_commands(&small_model().to_blank_bdl()).unwrap().bytes;
    mount(vec![
        ("m/model.bmd", small_model().to_bytes()),
        ("m/model.bck", find(samples::small_files(), "bend.bck")),
        ("model.bdl", bdl),
        ("objects3d/m.3do", find(units::small_files(), "model.3do")),
        ("textures/t.gaf", find(units::small_files(), "textures.gaf")),
        ("palettes/palette.pal", find(units::small_files(), "palette.pal")),
    ])
}

#[test]
fn a_mesh_under_a_joint_is_stored_in_its_space_with_a_new_plain_material() {
    let nodes = json!([{ "name": "root", "children": [1] },
        { "name": "elbow", "translation": [0, 0.1, 0], "children": [2] },
        { "name": "sign", "mesh": 0, "translation": [0.5, 0, 0] }]);
    let mut glb = Glb::new(
        nodes,
        json!([{ "name": "paint", "pbrMetallicRoughness": { "baseColorTexture": { "index": 0 } } }]),
    );
    glb.square(0);
    let view = glb.view(&hexcavate_scene::png([8, 8], &[255, 0, 0, 255].repeat(64)));
    glb.root["images"] = json!([{ "bufferView": view, "mimeType": "image/png" }]);
    glb.root["textures"] = json!([{ "source": 0 }]);
    for path in ["m/model.bmd", "model.bdl"] {
        let explorer = game();
        let old = block_on(explorer.open(path)).unwrap().parse(j3d::Model::parse).unwrap();
        let done = import(&explorer, glb.to_bytes(), path).unwrap();
        let new = j3d::Model::parse(&done.bytes).unwrap();
        assert_eq!(new.warnings, []);
        let shape = &new.shapes[2];
        assert_eq!(new.draw_matrices[usize::from(shape.matrices[0])], DrawMatrix::Joint(1));
        // Half a metre is 50 units, and the front is clockwise.
        for corners in shape
            .triangles()
            .into_iter()
            .map(|it| it.map(|at| Vec3::from(shape.positions[at as usize])))
        {
            assert!(
                corners
                    .iter()
                    .all(|it| [50., 150.].contains(&it.x) && [0., 100.].contains(&it.y.round()))
            );
            assert!((corners[1] - corners[0]).cross(corners[2] - corners[0]).z < 0.);
        }
        assert_eq!(new.shapes.iter().map(|it| it.triangle_count()).collect::<Vec<_>>(), [0, 0, 2]);
        assert!(old.materials.iter().zip(&new.materials).all(|(old, new)| old.state == new.state));
        let added = &new.materials[usize::from(shape.material.unwrap())];
        let picture =
            new.textures[usize::from(added.state.maps[0].unwrap())].decode(&done.bytes, 0).unwrap();
        assert_eq!(
            (&*added.name, picture.pixels),
            ("paint", Pixels::Rgba([255, 0, 0, 255].repeat(64)))
        );
        assert_eq!(
            new.textures[0].decode(&done.bytes, 1),
            old.textures[0]
                .decode(&block_on(explorer.open(path)).unwrap().contents.read_all().unwrap(), 1)
        );
        assert!(done.warnings.concat().contains("now empty: skin, fin"), "{:?}", done.warnings);
        if path.ends_with("bdl") {
            assert_eq!(j3d::write::regenerate_commands(&done.bytes).unwrap().bytes, done.bytes);
        }
    }
}

/// A grid of `side` squares each way, whose every vertex has a blend of its own.
fn skinned_grid(side: usize, joints: usize, sets: usize) -> Glb {
    let mut nodes = vec![json!({ "name": "cloth", "mesh": 0, "skin": 0 })];
    nodes.extend((0..joints).map(|it| json!({ "name": format!("j{it}") })));
    let mut glb = Glb::new(nodes.into(), json!([{ "name": "fin" }]));
    glb.root["skins"] = json!([{ "joints": Vec::from_iter(1..=joints) }]);
    let square = |at| {
        [[0, 0], [1, 0], [1, 1], [0, 0], [1, 1], [0, 1]]
            .map(|[x, y]| [at % side + x, at / side + y])
    };
    let mut squares: Vec<_> = (0..side * side).map(square).collect();
    fastrand::Rng::with_seed(1).shuffle(&mut squares);
    let (points, mut attributes) = (squares.concat(), json!({}));
    for set in 0..sets {
        let own =
            Vec::from_iter(points.iter().map(|_| [0, 1, 2, 3].map(|it| (4 * set + it) as f32)));
        attributes[format!("JOINTS_{set}")] = glb.floats(&own).into();
        let own = Vec::from_iter(
            points.iter().map(|&[x, y]| [1. + (x / 4) as f32, 1. + (y / 4) as f32, 1., 1.]),
        );
        attributes[format!("WEIGHTS_{set}")] = glb.floats(&own).into();
    }
    glb.mesh(0, &Vec::from_iter(points.iter().map(|&[x, y]| [x as f32, y as f32, 0.])), attributes);
    glb
}

fn many_joints() -> Explorer {
    let mut model = small_model();
    model
        .joints
        .extend((0..12).map(|it| samples::Joint::new(&format!("j{it}"), Some(0), Vec3::ZERO)));
    mount(vec![("m.bmd", model.to_bytes())])
}

#[test]
fn shuffled_triangles_become_strips_in_groups_of_ten_matrices() {
    let (explorer, glb) = (many_joints(), skinned_grid(24, 4, 1));
    let done = import(&explorer, glb.to_bytes(), "m.bmd").unwrap();
    let new = j3d::Model::parse(&done.bytes).unwrap();
    let shape = &new.shapes[1];
    // There are 7 × 7 blends, and a list would have three vertices for each triangle.
    assert_eq!((new.envelopes.len(), shape.triangle_count()), (49, 2 * 24 * 24));
    assert!(shape.display_lists.len() >= 5 && shape.positions.len() < 2 * shape.triangle_count());
    for (position, &matrix) in shape.positions.iter().zip(&shape.matrices) {
        let DrawMatrix::Envelope(index) = new.draw_matrices[usize::from(matrix)] else { panic!() };
        let [x, y] = [0, 1].map(|axis| 1. + (position[axis].round() / 400.).floor());
        let (joint, weight) = new.envelopes[usize::from(index)].influences[0];
        assert!(joint == 2 && (weight - x / (x + y + 2.)).abs() < 0.021, "{position:?} {weight}");
    }
}

#[test]
fn nodes_become_pieces_and_triangles_quads() {
    let quarter = Quat::from_rotation_y(90_f32.to_radians()).to_array();
    let nodes = json!([{ "name": "base", "mesh": 0, "children": [1] },
        { "name": "turret", "mesh": 1, "translation": [0, 1, 2], "rotation": quarter }]);
    // The palette's colour n is (n, 1, 2), and 0.2158 is 128 in sRGB.
    let red =
        json!({ "name": "red", "pbrMetallicRoughness": { "baseColorFactor": [0.2158, 0, 0, 1] } });
    let mut glb = Glb::new(nodes, json!([{ "name": "raw.001" }, red]));
    (0..2).for_each(|material| glb.square(material));
    let model =
        ta::Model::parse(&import(&game(), glb.to_bytes(), "+objects3d/new.3do").unwrap().bytes)
            .unwrap();
    let corners = |piece: usize, face: usize| -> Vec<_> {
        let piece = &model.pieces[piece];
        piece.primitives[face]
            .corners
            .iter()
            .map(|&at| piece.vertices[usize::from(at)].map(|it| it >> 16))
            .collect()
    };
    // A metre is 8 units, and the file's Z is the other way.
    assert_eq!(
        (model.pieces[0].selection, corners(0, 0)),
        (0, vec![[0, 0, -16], [8, 0, -16], [8, 0, 0], [0, 0, 0]])
    );
    assert_eq!(corners(0, 1), [[0, 8, 0], [8, 8, 0], [8, 0, 0], [0, 0, 0]]);
    let (turret, face) = (&model.pieces[1], &model.pieces[1].primitives[0]);
    assert_eq!(
        (turret.parent, turret.origin, turret.selection),
        (Some(0), [0, 8 << 16, -16 << 16], -1)
    );
    assert_eq!((&*model.textures[0].name, face.flat, face.colour), ("raw", true, 128));
    let mut turned = corners(1, 0);
    turned.sort();
    assert_eq!(turned, [[0, 0, 0], [0, 0, 8], [0, 8, 0], [0, 8, 8]]);
}

#[test]
fn a_node_that_stands_at_the_start_of_an_animation_goes_back() {
    let quarter = Quat::from_rotation_x(90_f32.to_radians()).to_array();
    let path = "objects3d/m.3do";
    let imported = |is_posed: bool| {
        let explorer = game();
        let root = block_on(explorer.open(path)).unwrap().parse(ta::Model::parse).unwrap();
        let mut glb = Glb::new(
            json!([{ "name": root.pieces[0].name, "mesh": 0 }]),
            json!([{ "name": "raw" }]),
        );
        glb.square(0);
        let (input, output) = (glb.floats(&[[0.], [1.]]), glb.floats(&[quarter, [0., 0., 0., 1.]]));
        glb.root["animations"] = json!([{ "name": "Walk", "samplers": [{ "input": input, "output": output }],
            "channels": [{ "sampler": 0, "target": { "node": 0, "path": "rotation" } }] }]);
        if is_posed {
            glb.root["nodes"][0]["rotation"] = json!(quarter);
        }
        let done = import(&explorer, glb.to_bytes(), path).unwrap();
        assert_eq!(done.warnings.concat().contains("start of its animation Walk"), is_posed);
        done.bytes
    };
    assert_eq!(imported(true), imported(false));
}

#[test]
fn an_export_alone_gives_a_3do_its_plate_and_its_empty_pieces() {
    let (explorer, path) = (game(), "objects3d/m.3do");
    let old = block_on(explorer.open(path)).unwrap().contents.read_all().unwrap().into_owned();
    let new = import(&explorer, exported(&explorer, path, ""), "+objects3d/new.3do").unwrap().bytes;
    assert_eq!(strays(&scene_of(&explorer, path, &old), &scene_of(&explorer, path, &new), true), 0);
    let outline = |bytes: &[u8]| -> Vec<_> {
        let pieces = ta::Model::parse(bytes).unwrap().pieces.into_iter();
        let plate = |it: &ta::Piece| {
            it.primitives.get(it.selection as usize).map(|own| {
                own.corners.iter().map(|&at| it.vertices[usize::from(at)]).collect::<Vec<_>>()
            })
        };
        pieces.map(|it| (plate(&it), it.name, it.parent, it.origin, it.primitives.len())).collect()
    };
    assert_eq!(outline(&new), outline(&old));
}

#[test]
fn an_animation_is_keyed_in_the_joints_own_axes() {
    // The bone's axes are a quarter turn about Y from the joint's, so its X is the joint's -Z.
    let rest = Quat::from_rotation_y(90_f32.to_radians());
    let nodes = json!([{ "name": "root", "children": [1] }, { "name": "elbow", "translation": [0, 0.1, 0], "rotation": rest.to_array() }]);
    let mut glb = Glb::new(nodes, json!([]));
    glb.root["skins"] = json!([{ "joints": [0, 1] }]);
    let input = glb.floats(&[0., 1., 2., 3., 4.].map(|it| [it]));
    let output = glb.floats(
        &[0., 1., 2., 3., 4_f32]
            .map(|it| (rest * Quat::from_rotation_x((100. * it).to_radians())).to_array()),
    );
    glb.root["animations"] = json!([{ "name": "wave", "samplers": [{ "input": input, "output": output }],
        "channels": [{ "sampler": 0, "target": { "node": 1, "path": "rotation" } }] }]);
    let explorer = game();
    let done = import(&explorer, glb.to_bytes(), "m/model.bck").unwrap();
    let animation = Animation::parse(&done.bytes).unwrap();
    assert_eq!((animation.duration, done.warnings.len()), (120, 0));
    for frame in [0., 7., 45., 119.] {
        let pose = animation.joints[1].sample(frame);
        let expected = (-100. * frame / 30. / 360. * 65536.) as i32 as i16;
        assert!(
            pose.rotation[2].wrapping_sub(expected).abs() < 24 && pose.rotation[..2] == [0; 2],
            "{pose:?}"
        );
        assert!(Vec3::from(pose.translation).abs_diff_eq(vec3(0., 10., 0.), 1e-3));
    }
    assert!(animation.joints[1].tracks.iter().all(|track| track.key_count() <= 2));
    let beside = import(&explorer, glb.to_bytes(), "m/model.bmd?animation=wave").unwrap().beside;
    assert_eq!(beside, [("m/wave.bck".to_owned(), done.bytes)]);
}

#[test]
fn a_bad_glb_is_refused_with_the_cause_and_the_nodes_name() {
    let square = |node: Value| {
        let mut glb = Glb::new(json!([node]), json!([{ "name": "raw" }]));
        glb.square(0);
        glb
    };
    let mut needy = square(json!({ "name": "box", "mesh": 0 }));
    needy.root["extensionsRequired"] = json!(["KHR_draco_mesh_compression"]);
    let mut cut = square(json!({ "name": "box", "mesh": 0 }));
    cut.root["accessors"][1]["count"] = 600.into();
    let huge = |scale: f32| square(json!({ "name": "box", "mesh": 0, "scale": [scale, 1, 1] }));
    let (game, joints) = (game(), many_joints());
    for (explorer, glb, path, cause) in [
        (
            &game,
            square(json!({ "name": "box" })),
            "model.bdl",
            "no mesh of triangles; its nodes start with \"box\"",
        ),
        (&game, needy, "objects3d/m.3do", "needs the extension KHR_draco_mesh_compression"),
        (&game, cut, "model.bdl", "\"box\" has positions that run past the end"),
        (&game, huge(5000.), "objects3d/m.3do", "\"box\" reaches 40000 units"),
        (&game, huge(1e8), "model.bdl", "\"box\" has a coordinate"),
        (&joints, skinned_grid(1, 12, 3), "m.bmd", "\"cloth\" has a vertex with 12 weights"),
        (&joints, skinned_grid(1, 5000, 1), "m.bmd", "\"cloth\" has a skin of 5000 joints"),
        (
            &joints,
            skinned_grid(256, 4, 1),
            "m.bmd",
            "\"cloth\" takes the model past the limit of 65535",
        ),
    ] {
        let error = import(explorer, glb.to_bytes(), path).err().expect(cause).to_string();
        assert!(error.starts_with("a.glb") && error.contains(cause), "{error}");
    }
}

#[test]
fn a_glb_opens_as_a_model() {
    let mut glb = Glb::new(
        json!([{ "name": "sign", "mesh": 0, "translation": [3, 0, 0] }]),
        json!([{ "name": "paint" }]),
    );
    glb.square(0);
    let info = info_of(&mount(vec![("a.glb", glb.to_bytes())]), "a.glb").unwrap();
    assert_eq!(
        [&info["format"], &info["triangles"], &info["bounds"]],
        [&json!("glb"), &json!(2), &json!([[3., 0., 0.], [4., 1., 0.]])]
    );
}
