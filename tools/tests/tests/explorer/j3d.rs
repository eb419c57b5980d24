//! J3D models as the page is shown them.

use hexcavate_document::Section;
use hexcavate_document::Severity;
use hexcavate_protocol::Session;
use hexcavate_protocol::messages::Document;
use hexcavate_samples::gc::{rarc, yaz0};
use hexcavate_samples::j3d::{Joint, Keys, Model, Timing, small_files, small_model};
use hexcavate_scene::Options;

use crate::{ask, mount, open};

fn small(name: &str) -> Vec<u8> {
    small_files().into_iter().find(|file| file.0 == name).unwrap().1
}

fn files() -> Vec<(&'static str, Vec<u8>)> {
    let timing = Timing::repeating(5);
    vec![
        ("bmdr/arm.bmd", small("model.bmd")),
        ("bck/arm.bck", small("bend.bck")),
        ("bck/hop.bca", yaz0(&small("hop.bca"))),
        ("bck/one_joint.bck", timing.bck(&[Keys::still([0.; 3])])),
        ("bck/cut.bck", small("bend.bck")[..60].to_vec()),
        ("btk/slide.btk", small("slide.btk")),
        ("btk/elsewhere.btk", timing.btk(&[("lava", 0, Keys::still([0.; 3]))])),
        ("bmt/water.bmt", small("water.bmt")),
    ]
}

fn section<'a>(document: &'a Document, title: &str) -> &'a Section {
    document.sections.iter().find(|section| section.title == title).unwrap()
}

/// Each offer's label, whether it is on, and what choosing it would make `anim`.
fn offers(document: &Document) -> Vec<(&str, bool, &str)> {
    let items = section(document, "Animations").items.iter();
    items
        .map(|it| {
            (
                &it.label[..],
                it.switch.as_ref().unwrap().is_on,
                &it.switch.as_ref().unwrap().value[..],
            )
        })
        .collect()
}

fn anim(value: &str) -> Options {
    [("anim".into(), value.into())].into()
}

#[test]
fn what_fits_is_offered_from_an_archive_and_from_its_unpacked_folder_alike() {
    let members: Vec<_> =
        files().into_iter().map(|(path, bytes)| (path.to_owned(), bytes)).collect();
    let packed = Session::new(mount(vec![("a/Arm.arc", yaz0(&rarc("arm", &members)))]));
    let wanted = [
        ("arm.bck", true, ""),
        ("cut.bck", false, "bck/cut.bck"),
        ("hop.bca", false, "bck/hop.bca"),
        ("water.bmt", false, "bck/arm.bck|bmt/water.bmt"),
        ("slide.btk", false, "bck/arm.bck|btk/slide.btk"),
    ];
    assert_eq!(offers(&open(&packed, "a/Arm.arc/bmdr/arm.bmd")), wanted);
    assert_eq!(offers(&open(&Session::new(mount(files())), "bmdr/arm.bmd")), wanted);

    let played = open(&packed, "a/Arm.arc/btk/slide.btk");
    let link = section(&played, "Play it on").items[0].elsewhere.as_ref().unwrap();
    assert_eq!((&link.path[..], &link.keys), ("a/Arm.arc/bmdr/arm.bmd", &anim("btk/slide.btk")));
}

#[test]
fn an_animation_that_is_lacking_or_bad_leaves_the_model_on_show() {
    let session = Session::new(mount(files()));
    let options = anim("gone.bck|bck/cut.bck|bck/one_joint.bck");
    let document = ask!(session, Open { path: "bmdr/arm.bmd".into(), options });
    assert!(document.notices.iter().all(|notice| notice.level == Severity::Warning));
    let texts: Vec<_> = document.notices.iter().map(|notice| &notice.text).collect();
    assert!(texts[0].contains("gone.bck") && texts[1].contains("cut.bck at 0x"), "{texts:?}");
    assert!(texts[2].contains("is for 1 joints, but the model has 2"), "{texts:?}");
    assert_eq!(section(&document, "Joints").items.len(), 2);
}

#[test]
fn a_material_is_spelt_out_with_the_bytes_of_each_stage() {
    let (session, bytes) = (Session::new(mount(files())), small("model.bmd"));
    let (path, section) = ("bmdr/arm.bmd".into(), "Materials".into());
    let blocks = ask!(session, Details { path, options: Options::new(), section, item: 0 });
    assert_eq!(blocks[0].equations[0], "PREV = TEX × RAS");
    assert_eq!(blocks[0].rows[0].1, "ramp at coordinate 0");
    // After an unused byte: zero, the texture, the rasterised colour, zero.
    assert_eq!(bytes[blocks[0].span.unwrap().start as usize..][..5], [0xff, 15, 8, 10, 15]);
    assert!(blocks.last().unwrap().code.contains("@fragment"));
}

#[test]
fn in_a_level_a_small_skeleton_needs_a_name_or_a_folder_to_pair_it() {
    let model = |joints: usize| {
        let mut model = Model::rigid("root");
        model.joints.extend((1..joints).map(|_| Joint::new("limb", Some(0), [0.; 3].into())));
        model.add(0, small_model().materials.remove(1), small_model().shapes.remove(1).primitives);
        model.to_bytes()
    };
    let bck = |joints| Timing::repeating(5).bck(&vec![Keys::still([0.; 3]); joints]);
    // Each model, its joints, and what it is offered.
    let wanted: [(_, _, &[&str]); 9] = [
        ("obj/coin.bmd", 1, &[]),
        ("obj/fence.bmd", 1, &["fence_shake.bck"]),
        ("obj/fence_tall.bmd", 1, &["fence_tall_shake.bck"]),
        ("obj/bell.bmd", 2, &["bella.bck", "sway.bck"]),
        ("obj/mill.bmd", 2, &["sway.bck"]),
        ("ball/default.bmd", 1, &["roll.bck"]),
        ("crab/crab_model1.bmd", 6, &["crab_run.bck", "wave.bck"]),
        ("man/default.bmd", 6, &["hop.bck", "wave.bck"]),
        ("sign/sign_model.bmd", 1, &["sign_fall.bck"]),
    ];
    let animations = [
        ("obj/fence_shake", 1),
        ("obj/fence_tall_shake", 1),
        ("obj/unknown", 1),
        ("obj/bella", 2),
        ("obj/sway", 2),
        ("ball/roll", 1),
        ("camera/start", 1),
        ("crab/crab_run", 6),
        ("man/hop", 6),
        ("shared/wave", 6),
        ("shared/sign_fall", 1),
    ];
    let models = wanted.iter().map(|&(path, joints, _)| (path.to_owned(), model(joints)));
    let files = models.chain(animations.map(|(stem, joints)| (format!("{stem}.bck"), bck(joints))));
    let session = Session::new(mount(vec![("a.arc", rarc("level", &files.collect::<Vec<_>>()))]));
    for (path, _, offered) in wanted {
        let document = open(&session, &format!("a.arc/{path}"));
        assert_eq!(offers(&document).iter().map(|it| it.0).collect::<Vec<_>>(), offered, "{path}");
    }
    let played = open(&session, "a.arc/obj/fence_shake.bck");
    let models: Vec<_> = section(&played, "Play it on").items.iter().map(|it| &it.label).collect();
    assert_eq!(models, ["fence.bmd"]);
}

#[test]
fn a_material_set_of_the_models_name_is_on_from_the_start() {
    let files = ["brick.bmd", "brick.bmt", "walk.bck"].into_iter().zip([
        "model.bmd",
        "water.bmt",
        "bend.bck",
    ]);
    let session = Session::new(mount(files.map(|(path, name)| (path, small(name))).collect()));
    let wanted = [("brick.bmt", true, ""), ("walk.bck", false, "brick.bmt|walk.bck")];
    assert_eq!(offers(&open(&session, "brick.bmd")), wanted);
    let played = open(&session, "walk.bck");
    let link = section(&played, "Play it on").items[0].elsewhere.as_ref().unwrap();
    assert_eq!(link.keys, anim("brick.bmt|walk.bck"));
}

#[test]
fn blend_shapes_go_with_the_model_that_they_are_called_after() {
    let session = Session::new(mount(vec![
        ("a/dog.bmd", small("model.bmd")),
        ("a/dog.bls", small("foot.bls")),
        ("a/dog.blk", small("spread.blk")),
        ("a/dog_bark.bla", small("twitch.bla")),
        ("a/post.bmd", small("model.bmd")),
    ]));
    let dog = open(&session, "a/dog.bmd");
    let wanted = [
        ("dog.blk", true, "dog.bls"),
        ("dog.bls", true, "dog.blk"),
        ("dog_bark.bla", false, "dog.bls|dog_bark.bla"),
    ];
    assert_eq!((offers(&dog), dog.notices.len()), (wanted.into(), 0));
    assert_eq!(offers(&open(&session, "a/post.bmd")), []);
    for path in ["a/dog.bls", "a/dog_bark.bla"] {
        let document = open(&session, path);
        let models: Vec<_> =
            section(&document, "Play it on").items.iter().map(|it| &it.label).collect();
        assert_eq!(models, ["dog.bmd"]);
    }
}

#[test]
fn real_blend_shapes_have_the_expected_values_and_no_unexplained_byte() {
    let Some(games) = hexcavate_samples::games("") else { return };
    let Some(table) = hexcavate_samples::corpus("../real/expected-media.tsv") else { return };
    let mounts = vec![hexcavate_vfs::disk::mount(&games).unwrap()];
    let explorer = pollster::block_on(hexcavate_engine::Explorer::mount(mounts)).unwrap();
    let table = std::fs::read_to_string(table).unwrap();
    let rows = table.lines().map(|row| row.split('\t').collect::<Vec<_>>());
    let rows: Vec<_> = rows.filter(|row| ["bls", "blk", "bla"].contains(&row[1])).collect();
    assert!(!rows.is_empty());
    for row in rows {
        let info = pollster::block_on(explorer.info(row[0], &Options::new())).unwrap();
        let expected: serde_json::Map<_, _> = serde_json::from_str(row[2]).unwrap();
        for (key, value) in &expected {
            let value = hexcavate_document::Value::Whole(value.as_u64().unwrap());
            assert!(info.0.iter().any(|it| it.0 == key && it.1 == value), "{}: {info:?}", row[0]);
        }
        let layer = pollster::block_on(explorer.layer(row[0], "decoded")).unwrap();
        assert_eq!(layer.dissect().unclaimed(), [], "{}", row[0]);
    }
}
