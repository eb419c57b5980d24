//! What the J3D importer makes of a file.

use glam::{Vec3, Vec4};
use hexcavate_core::j3d::{self, Animation, MaterialSet};
use hexcavate_j3d::import::{Replacement, Source, import};
use hexcavate_samples::j3d::{
    Joint, Keys, Material, Model, Primitive, Stage, Texels, Texture, Timing, Vertex, bmt,
    small_files, small_model,
};
use hexcavate_scene::Scene;
use hexcavate_viewer::{Command, Settings, Viewer};

use crate::support::{gx_state, import_j3d, options};
use crate::tiny_stage::panels;

fn add(model: &mut Model, joint: usize, material: Material) {
    let vertices = [Vec3::X, Vec3::Y, Vec3::Z].map(Vertex::at).into();
    model.add(joint, material, vec![Primitive { opcode: Primitive::TRIANGLES, vertices }]);
}

fn shown(scene: &Scene, query: &str) -> String {
    let (model, settings) = (&scene.models[0], Settings::read(&options(query)));
    let meshes = model.meshes.iter().filter(|mesh| settings.shows_mesh(0, model, mesh));
    let names = meshes.map(|mesh| &model.materials[mesh.material.unwrap() as usize].name[..]);
    names.collect::<Vec<_>>().join(" ")
}

#[test]
fn opaque_shapes_keep_the_trees_order_and_translucent_ones_start_from_the_last_joint() {
    let mut model = Model::rigid("root");
    model.joints.push(Joint::new("child", Some(0), Vec3::ZERO));
    for (joint, name) in [(0, "A"), (0, "B"), (1, "C"), (1, "D")] {
        add(&mut model, joint, Material::new(name).translucent());
        add(&mut model, joint, Material::new(&name.to_lowercase()));
    }
    assert_eq!(shown(&import_j3d(&model.to_bytes(), &[]), ""), "a b c d C D A B");
}

#[test]
fn masks_are_hidden_until_asked_for_and_shapes_on_request() {
    let mut model = Model::rigid("root");
    for name in ["eye", "eyedamA", "eyedamB", "hair"] {
        add(&mut model, 0, Material::new(name));
    }
    let scene = import_j3d(&model.to_bytes(), &[]);
    assert_eq!(shown(&scene, ""), "eye hair");
    assert_eq!(shown(&scene, "masks=1&hideshape=0,2"), "eyedamA hair");
}

fn texture(name: &str, grey: f32) -> Texture {
    Texture::painted(name, Texels::I8, [8, 8], |_| Vec4::splat(grey))
}

#[test]
fn toon_placeholders_keep_their_pixels_but_are_drawn_as_ramps() {
    let mut model = small_model();
    model.textures =
        ["ZAtoon", "ZBtoonEX", "toonEX", "fbtex_dummy"].map(|it| texture(it, 0.2)).into();
    let model = import_j3d(&model.to_bytes(), &[]).models.remove(0);
    let ends = |texture: usize| {
        let rgba = &model.frames_of(&model.textures[texture])[0].rgba;
        [*rgba.first_chunk::<4>().unwrap(), *rgba.last_chunk().unwrap()]
    };
    assert_eq!(ends(0), [[51; 4]; 2]);
    let red = [[0, 0, 0, 255], [255, 0, 0, 255]];
    let drawn = [0, 1, 2, 3].map(|index| ends(model.drawn_texture(index).unwrap()));
    assert_eq!(drawn, [[[0; 4], [255; 4]], red, red, [[51; 4]; 2]]);
}

#[test]
fn a_material_set_replaces_materials_by_name_and_textures_whole() {
    let file = small_model().to_bytes();
    let model = j3d::Model::parse(&file).unwrap();
    let fin = Material { colour: [1, 2, 3, 4], ..Material::new("fin").translucent() };
    for (textures, name, origin) in
        [(vec![], "ramp", ""), (vec![texture("new", 1.)], "new", "a.bmt")]
    {
        let bytes = bmt(&[Material::new("other"), fin.clone()], &textures);
        let set = MaterialSet::parse(&bytes).unwrap();
        let replacement = Some(Replacement { set: &set, bytes: &bytes, path: "a.bmt" });
        let scene = import(Source { replacement, ..Source::new(&model, &file) }).unwrap().scene;
        assert_eq!(gx_state(&scene, 0).maps[0], Some(0));
        assert_eq!(gx_state(&scene, 1).material_colours[0], [1, 2, 3, 4]);
        assert!(scene.models[0].materials[1].translucent);
        let [texture] = &scene.models[0].textures[..] else { panic!() };
        assert_eq!((&*texture.name, &*texture.origin), (name, origin));
        assert_eq!(texture.spans.is_empty(), !origin.is_empty());
    }
}

#[test]
fn an_animation_binds_what_it_can() {
    let file = small_model().to_bytes();
    let model = j3d::Model::parse(&file).unwrap();
    let timing = Timing::repeating(4);
    let swap =
        |names: &[&str]| timing.btp(&names.iter().map(|&it| (it, 0, vec![0])).collect::<Vec<_>>());
    let cases = [
        (timing.bck(&vec![Keys::still([0.; 3]); 2]), 2, ""),
        (timing.bck(&vec![Keys::still([0.; 3]); 3]), 2, "is for 3 joints, but the model has 2"),
        (timing.bva(&[vec![true], vec![true]]), 2, ""),
        (timing.bva(&[vec![true]]), 1, "is for 1 shapes, but the model has 2"),
        (swap(&["fin"]), 1, ""),
        (swap(&["fin", "tail"]), 1, "drives what the model lacks: material \"tail\""),
        (swap(&["b", "a"]), 0, "drives what the model lacks: material \"a\" and 1 more"),
    ];
    for (bytes, channels, warning) in cases {
        let animations = [(String::new(), Animation::parse(&bytes).unwrap())];
        let imported =
            import(Source { animations: &animations, ..Source::new(&model, &file) }).unwrap();
        assert_eq!(
            imported.scene.clips[0]
                .driver
                .downcast::<hexcavate_j3d::Tracks>()
                .unwrap()
                .channels
                .len(),
            channels
        );
        assert_eq!(imported.warnings.concat().trim(), warning);
    }
}

fn small_animations() -> Vec<(String, Animation)> {
    let files = small_files().into_iter();
    files.filter_map(|(name, bytes)| Some((name.into(), Animation::parse(&bytes).ok()?))).collect()
}

#[test]
fn an_animated_scene_crosses_between_workers_unchanged() {
    let file = small_model().to_bytes();
    let (model, animations) = (j3d::Model::parse(&file).unwrap(), small_animations());
    let scene =
        import(Source { animations: &animations, ..Source::new(&model, &file) }).unwrap().scene;
    assert_eq!(scene.clips.len(), 9);
    assert_eq!(
        Scene::from_bytes(&scene.to_bytes().unwrap(), &hexcavate_engine::ANIMATORS).unwrap(),
        scene
    );
}

#[test]
fn whatever_the_parser_accepts_can_be_imported_played_and_picked() {
    let (intact, animations) = (small_model().to_bytes(), small_animations());
    let mut accepted = 0;
    for seed in 0..1500 {
        let (mut file, mut rng) = (intact.clone(), fastrand::Rng::with_seed(seed));
        for _ in 0..6 {
            file[rng.usize(..intact.len())] = [0, 1, 2, 0x7f, 0xff, rng.u8(..)][rng.usize(..6)];
        }
        let Ok(model) = j3d::Model::parse(&file) else { continue };
        let source = Source { animations: &animations, ..Source::new(&model, &file) };
        let mut viewer = Viewer::default();
        viewer.apply(Command::Resize { width: 9., height: 9., scale: 1. });
        viewer.show(import(source).unwrap().scene, &options("shade=wire&undrawn=1"), None);
        viewer.set_time(0.1);
        viewer.apply(Command::SelectAt { x: 4., y: 4. });
        viewer.select(Some(hexcavate_scene::ByteRange::new(0, u32::MAX)));
        viewer.apply(Command::FrameSelection);
        accepted += 1;
    }
    assert!(accepted > 500, "{accepted}");
}

#[test]
fn only_a_material_that_multiplies_its_light_up_gets_less_of_it() {
    let exposure = |is_lit: bool, scale: u8, second_texture: Option<f32>| {
        let mut material = Material::textured("m", 0);
        material.stages[0].colour[6] = scale;
        if second_texture.is_some() {
            material.maps.push(1);
            // PREV × TEX.
            material.stages.push(Stage::new([15, 0, 8, 15], [7, 7, 7, 0]).sampling(0, 1));
        }
        let mut model = panels([(if is_lit { material.lit(1) } else { material }, Vec3::ZERO, 1.)]);
        for (grey, side) in [(0.4, 16), (second_texture.unwrap_or(1.), 8)] {
            model
                .textures
                .push(Texture::painted("t", Texels::Rgba8, [side; 2], |_| Vec4::splat(grey)));
        }
        let exposure = import_j3d(&model.to_bytes(), &[]).models[0].materials[0].exposure;
        (100. * exposure).round()
    };
    assert_eq!([0, 1, 2].map(|scale| exposure(true, scale, None)), [100., 50., 25.]);
    assert_eq!(exposure(false, 2, None), 100.);
    // A grey texture takes back a doubling.
    assert_eq!([1, 2].map(|scale| exposure(true, scale, Some(0.5))), [100., 50.]);
}
