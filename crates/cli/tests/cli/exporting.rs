//! What `export` puts in a file. `tests/browser/gltf.spec.js` has other programs read them.

use std::fs;
use std::path::Path;

use hexcavate_samples::gc::{rarc, yaz0};
use hexcavate_samples::j3d::{Keys, Texels, Texture, Timing, bmt, small_files, small_model};
use hexcavate_samples::ta::{Axis, Cob, Hpi, Method, pcx_rgb};
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::rendering::read_png;
use crate::writing::files_under;
use crate::{desk, run, small, text, write};

struct Glb {
    json: Value,
    buffer: Vec<u8>,
}

impl Glb {
    fn export(folder: impl AsRef<Path>, arguments: &str) -> Self {
        run(&folder, &format!("export {arguments} -o m.glb --force"), 0);
        let bytes = fs::read(folder.as_ref().join("m.glb")).unwrap();
        let end = 20 + u32::from_le_bytes(bytes[12..16].try_into().unwrap()) as usize;
        Self {
            json: serde_json::from_slice(&bytes[20..end]).unwrap(),
            buffer: bytes[end + 8..].to_vec(),
        }
    }

    fn all(&self, kind: &str) -> impl Iterator<Item = &Value> {
        self.json[kind].as_array().into_iter().flatten()
    }

    fn names(&self, kind: &str) -> Vec<&str> {
        self.all(kind).map(|it| it["name"].as_str().unwrap()).collect()
    }

    fn named(&self, kind: &str, name: &str) -> &Value {
        self.all(kind).find(|it| it["name"] == name).unwrap()
    }

    /// The numbers that an animation gives to one property of a node.
    fn track(&self, animation: &str, node: &str, path: &str) -> Vec<f32> {
        let index = |value: &Value| value.as_u64().unwrap() as usize;
        let animation = self.named("animations", animation);
        let node = self.names("nodes").iter().position(|name| *name == node);
        let mut channels = animation["channels"].as_array().unwrap().iter();
        let channel =
            channels.find(|it| it["target"] == json!({"node": node, "path": path})).unwrap();
        self.floats(&animation["samplers"][index(&channel["sampler"])]["output"])
    }

    fn floats(&self, accessor: &Value) -> Vec<f32> {
        let index = |value: &Value| value.as_u64().unwrap() as usize;
        let view = &self.json["bufferViews"]
            [index(&self.json["accessors"][index(accessor)]["bufferView"])];
        let bytes = &self.buffer[index(&view["byteOffset"])..][..index(&view["byteLength"])];
        bytes.as_chunks().0.iter().map(|&it| f32::from_le_bytes(it)).collect()
    }
}

fn j3d_archive() -> Vec<u8> {
    let mut files: Vec<_> = (small_files().into_iter())
        .filter(|file| file.0 != "old.bmd")
        .map(|(name, bytes)| (format!("{}/{name}", &name[name.len() - 3..]), bytes))
        .collect();
    files.push(("bck/other.bck".into(), Timing::repeating(2).bck(&[Keys::still([1.; 3])])));
    yaz0(&rarc("root", &files))
}

#[test]
fn a_model_takes_the_animations_that_fit_unless_some_are_named() {
    let desk = TempDir::new().unwrap();
    write(&desk, "a.arc", j3d_archive());
    let export = |flags: &str| Glb::export(&desk, &format!("a.arc/bmd/model.bmd {flags}"));
    let glb = export("");
    assert_eq!(glb.names("animations"), ["hop", "bend", "twitch.bla", "spread.blk"]);
    assert_eq!(glb.json["skins"][0]["joints"].as_array().unwrap().len(), 2);
    // At frame 5 of 10 the elbow has turned by 8000 of 65536 about z, so z is the sine of half that.
    let turn = glb.track("bend", "elbow", "rotation");
    assert_eq!(turn.len(), 4 * 11);
    assert!((turn[4 * 5 + 2] - (8000.0 / 65536.0 * std::f32::consts::PI).sin()).abs() < 1e-3);
    assert_eq!(glb.track("hop", "elbow", "translation")[..6], [0., 10., 0., 0., 20., 0.]);

    assert_eq!(export("--anim bca/hop.bca").names("animations"), ["hop"]);
    assert_eq!(export("--set anim=bck/bend.bck").names("animations"), ["bend"]);
    assert_eq!(export("--anim bmt/water.bmt").names("animations").len(), 4);
    assert!(export("--set anim=").names("animations").is_empty());
    assert_eq!(export("--set hidemat=0").names("materials"), ["fin"]);
}

#[test]
fn a_glb_is_in_metres_and_each_clip_sets_every_channel() {
    let desk = desk();
    write(&desk, "a.arc", j3d_archive());
    let glb = Glb::export(&desk, "a.arc/bmd/model.bmd");
    let root = |glb: &Glb| {
        glb.json["nodes"][glb.json["scenes"][0]["nodes"][0].as_u64().unwrap() as usize].clone()
    };
    assert_eq!(root(&glb)["scale"], json!([0.01, 0.01, 0.01]));
    for clip in ["hop", "bend"] {
        assert_eq!(glb.named("animations", clip)["channels"].as_array().unwrap().len(), 2 * 3);
    }
    // After `hop` has lifted the elbow, `bend` must put it back.
    assert_eq!(glb.track("bend", "elbow", "translation"), [0., 10., 0., 0., 10., 0.]);
    assert_eq!(
        root(&Glb::export(&desk, "game/objects3d/m.3do"))["scale"],
        json!([0.125, 0.125, 0.125])
    );
}

#[test]
fn blend_shapes_become_morph_targets() {
    let desk = TempDir::new().unwrap();
    write(&desk, "a.arc", j3d_archive());
    let glb = Glb::export(&desk, "a.arc/bmd/model.bmd");
    // The BLA has 1 against 0, 1 and then 3.
    for node in glb.all("nodes").filter(|it| it["mesh"].is_number()) {
        let weights = glb.track("twitch.bla", node["name"].as_str().unwrap(), "weights");
        assert_eq!(weights[..6], [1., 0., 0.5, 0.5, 0.25, 0.75]);
    }
    let [strip, fin] = [0, 1].map(|index| &glb.json["meshes"][index]["primitives"][0]);
    let rest = glb.floats(&strip["attributes"]["POSITION"]);
    let changes = glb.floats(&strip["targets"][1]["POSITION"]);
    let pairs = rest.as_chunks::<3>().0.iter().zip(changes.as_chunks::<3>().0);
    let mut moved: Vec<_> = pairs.filter(|it| *it.1 != [0.; 3]).collect();
    moved.sort_by(|a, b| a.0[0].total_cmp(&b.0[0]));
    assert_eq!(moved, [(&[0.; 3], &[-20., -4., 0.]), (&[10., 0., 0.], &[10., -4., 0.])]);
    assert_eq!(glb.floats(&strip["targets"][1]["NORMAL"])[..3], [-1., 0., -1.]);
    // In the elbow's space, the fin's first corner is stored as the same position as the strip's.
    assert_eq!(glb.floats(&fin["targets"][1]["POSITION"])[..6], [10., -4., 0., 0., 0., 0.]);
}

fn j3d_file(name: &str) -> Vec<u8> {
    small_files().into_iter().find(|file| file.0 == name).unwrap().1
}

#[test]
fn no_animation_is_lost_in_silence() {
    let desk = TempDir::new().unwrap();
    let (model, bend) = (j3d_file("model.bmd"), j3d_file("bend.bck"));
    write(&desk, "cow/bmdr/m.bmd", &model);
    write(&desk, "cow/bck/walk.bck", &bend);
    assert_eq!(Glb::export(&desk, "cow/bmdr/m.bmd").names("animations"), ["walk"]);
    assert_eq!(Glb::export(desk.path().join("cow/bmdr"), "m.bmd").names("animations"), ["walk"]);

    let filler = (0..4000).map(|n| (format!("a{n}.txt"), Vec::new()));
    let files = filler.chain([("m.bmd".into(), model), ("walk.bck".into(), bend.clone())]);
    write(&desk, "far.arc", rarc("top", &files.collect::<Vec<_>>()));
    assert_eq!(Glb::export(&desk, "far.arc/m.bmd").names("animations"), ["walk"]);

    // One is cut in its header, and one in its tracks.
    write(&desk, "cow/bck/head.bck", &bend[..20]);
    write(&desk, "cow/bck/tail.bck", &bend[..70]);
    for (line, written) in [("cow/bmdr/m.bmd -o d.glb", "d.glb"), ("cow -o out", "out/bmdr/m.glb")]
    {
        let said = run(&desk, &format!("export {line}"), 1).stderr;
        assert!(["head.bck at 0x", "tail.bck at 0x"].iter().all(|it| text(&said).contains(it)));
        assert!(desk.path().join(written).exists());
    }
}

#[test]
fn every_level_of_a_texture_is_written_and_a_models_own_survive_its_material_set() {
    let desk = TempDir::new().unwrap();
    let texture =
        |name, rgba: [f32; 4]| Texture::painted(name, Texels::Rgba8, [16, 8], |_| rgba.into());
    write(&desk, "in/t.bti", texture("t", [1.; 4]).mipmapped().to_bti());
    write(&desk, "in/m.bmd", small_model().to_bytes());
    write(&desk, "in/m.bmt", bmt(&[], &[texture("brick", [1., 0., 0., 1.])]));
    run(&desk, "export in -o out", 0);
    let size = |name: &str| read_png(&desk.path().join("out").join(name)).0;
    assert_eq!(["t.png", "t.mipmaps/t_1.png"].map(size), [[16, 8], [8, 4]]);
    assert!(desk.path().join("out/m.bmd.textures/ramp.png").exists());

    assert_eq!(Glb::export(&desk, "in/m.bmd").names("images"), ["brick"]);
    assert_eq!(Glb::export(&desk, "in/m.bmd --set anim=").names("images"), ["ramp"]);
    for wanted in ["0", "brick"] {
        run(&desk, &format!("export in/m.bmd --set texture={wanted} -o t.png --force"), 0);
        assert_eq!(read_png(&desk.path().join("t.png")), ([16, 8], vec![[255, 0, 0, 255]; 128]));
    }
    let info = crate::json(&desk, "info in/m.bmt");
    assert_eq!((&info["materials"], &info["textures"]), (&json!(0), &json!(1)));
}

#[test]
fn the_copies_of_a_figure_share_a_primitive() {
    let desk = TempDir::new().unwrap();
    let moves: String = (0..50).map(|x| format!("1 0 0 0 0 1 0 0 0 0 1 0 {x} 0 0 1 ")).collect();
    let quad = "QUAD 0 0 0 1 0 0 1 1 0 0 1 0";
    write(&desk, "a.inst", format!("INST transforms {{ TLIST {moves} }} geom {{ {quad} }}"));
    let glb = Glb::export(&desk, "a.inst");
    assert_eq!(glb.json["meshes"][0]["primitives"].as_array().unwrap().len(), 1);
    let positions = &glb.json["accessors"][0];
    assert_eq!((&positions["count"], &positions["max"]), (&json!(200), &json!([50.0, 1.0, 0.0])));
}

#[test]
fn a_scripts_actions_are_baked_and_its_hidden_pieces_kept() {
    let (desk, mut script) = (desk(), Cob::new(4, 0));
    script.routine("Create", 0, |it| _ = it.hide("fin"));
    // The two words show piece 0, which is the fin.
    script.routine("FirePrimary", 0, |it| _ = it.words(&[0x1000_5000, 0]).sleep(100).hide("fin"));
    script.routine("Activate", 0, |it| _ = it.slide("base", Axis::Y, 3., 30.));
    script.routine("Deactivate", 0, |it| _ = it.slide("base", Axis::Y, 0., 30.));
    script.routine("StartMoving", 0, |it| {
        it.slide_now("base", Axis::Y, 9.).sleep(500).for_ever(|it| {
            it.slide_now("base", Axis::Y, 1.).sleep(100).slide_now("base", Axis::Y, 2.).sleep(100);
        });
    });
    write(&desk, "game/scripts/m.cob", script.to_bytes());
    let glb = Glb::export(&desk, "game/objects3d/m.3do");
    assert_eq!(glb.names("animations"), ["Walk", "Activate", "Deactivate", "Fire"]);
    let ys = |name, node, path| -> Vec<f32> {
        glb.track(name, node, path).into_iter().skip(1).step_by(3).collect()
    };
    let holder = glb.named("nodes", "fin mesh");
    assert!(holder["scale"] == json!([0.0, 0.0, 0.0]) && holder["mesh"].is_u64());
    // 100 ms are 3 ticks, and 30 units a second are 1 a tick. The end is held for one more.
    assert_eq!(ys("Fire", "fin mesh", "scale"), [0., 1., 1., 1., 0., 0.]);
    assert_eq!(ys("Activate", "base", "translation"), [0., 1., 2., 3., 3.]);
    assert_eq!(ys("Deactivate", "base", "translation"), [3., 2., 1., 0., 0.]);
    assert_eq!(ys("Walk", "base", "translation"), [1., 1., 1., 2., 2., 2., 1.]);
}

#[test]
fn a_folder_exports_through_nested_archives_and_past_a_bad_file() {
    let desk = TempDir::new().unwrap();
    let outer = Hpi::new().file("inner.arc", j3d_archive(), Method::Zlib);
    write(&desk, "in/deep/outer.ufo", outer.to_bytes());
    write(&desk, "in/cut.3do", &small("model.3do")[..60]);
    write(&desk, "in/m.3do", small("model.3do"));
    write(&desk, "in/m.pcx", small("rgb.pcx"));
    write(&desk, "in/notes.txt", "nothing to see");
    write(&desk, "in/t.gaf", small("textures.gaf"));
    let output = run(&desk, "export in -o out", 1);
    assert!(text(&output.stderr).contains("error: in/cut.3do"));
    let expected = [
        "deep/outer.ufo/inner.arc/bmd/model.glb",
        "deep/outer.ufo/inner.arc/bmd/model.mipmaps/ramp_1.png",
        "deep/outer.ufo/inner.arc/bmd/model.textures/ramp.png",
        "deep/outer.ufo/inner.arc/bmt/water.mipmaps/ramp_1.png",
        "deep/outer.ufo/inner.arc/bmt/water.pictures/ramp.png",
        "deep/outer.ufo/inner.arc/bti/ramp.mipmaps/ramp_1.png",
        "deep/outer.ufo/inner.arc/bti/ramp.png",
        "m.3do.glb",
        "m.pcx.png",
        "t.pictures/raw.png",
        "t.pictures/runs_000.png",
        "t.pictures/runs_001.png",
    ];
    assert_eq!(files_under(&desk.path().join("out")), expected);
}

#[test]
fn archives_that_share_their_bytes_are_not_followed_for_ever() {
    // Four levels of twenty would be 160,000 archives.
    let level = |inner: Vec<u8>, _| {
        let files: Vec<_> = (0..20).map(|n| (format!("{n}.arc"), inner.clone())).collect();
        yaz0(&rarc("root", &files))
    };
    let desk = TempDir::new().unwrap();
    write(&desk, "bomb.arc", (0..4).fold(yaz0(&rarc("root", &[])), level));
    assert!(text(&run(&desk, "export bomb.arc -o out", 1).stderr).contains("the limit"));
}

#[test]
fn a_picture_keeps_its_pixels_and_a_model_gets_a_clear_background() {
    let desk = desk();
    write(&desk, "p.pcx", pcx_rgb(2, 1, &[[1, 2, 3], [4, 5, 250]]));
    run(&desk, "export p.pcx -o p.png", 0);
    assert_eq!(
        read_png(&desk.path().join("p.png")),
        ([2, 1], vec![[1, 2, 3, 255], [4, 5, 250, 255]])
    );
    run(&desk, "export game/textures/t.gaf --set seq=1 --set frame=1 -o f.png", 0);
    // The frame is 4 by 4, and a sub-frame overhangs its left edge by 1.
    assert_eq!(read_png(&desk.path().join("f.png")).0, [5, 4]);

    run(&desk, "export game/objects3d/m.3do -o m.png --size 65x65", 0);
    run(&desk, "render game/objects3d/m.3do -o r.png --size 65x65", 0);
    let [clear, solid] = ["m.png", "r.png"].map(|name| read_png(&desk.path().join(name)).1);
    assert_eq!((clear[0][3], clear[65 * 65 / 2]), (0, solid[65 * 65 / 2]));
}

#[test]
fn what_cannot_be_exported_says_why() {
    let desk = desk();
    write(&desk, "text/a.txt", "words");
    for (line, code, words) in [
        ("game/textures/t.gaf -o x.glb", 1, "exports as .png"),
        ("game/textures/t.gaf -o x.png --set seq=7", 1, "no sequence 7"),
        ("game -o x.glb", 1, "not a model"),
        ("text -o out", 1, "no model, stage, picture, sound or message"),
        ("game/objects3d/m.3do -o x.obj", 2, ".csv, .bos or .s, or a folder"),
        ("game -o out --anim a.bck", 2, "--anim"),
        ("game/objects3d/m.3do -o x.glb --anim a.bck", 2, "takes no animations"),
    ] {
        assert!(
            text(&run(&desk, &format!("export {line}"), code).stderr).contains(words),
            "{line}"
        );
    }
    assert_eq!(files_under(desk.path()).len(), 3);
}
