//! Which file, and which part of it, a picture goes into.

use std::rc::Rc;

use hexcavate_core::j3d::MaterialSet;
use hexcavate_core::ta::{Gaf, Palette, Pcx};
use hexcavate_core::{Result, gx};
use hexcavate_document::{Incoming, Purpose, Rewritten};
use hexcavate_engine::Explorer;
use hexcavate_samples::j3d::{self, small_model};
use hexcavate_samples::{gc, ta};
use pollster::block_on;

use crate::{Files, mount};

const COLOUR: [u8; 4] = [77, 1, 2, 255];

/// `link` is a path, with options as a link has them. One that starts with `+` is of a new file.
fn import(explorer: &Explorer, picture: &str, link: &str) -> Result<Rewritten> {
    let contents = Rc::new(hexcavate_scene::png([4, 2], &COLOUR.repeat(8)));
    let (path, query) = link.split_once('?').unwrap_or((link, ""));
    let pairs = query.split('&').filter_map(|pair| pair.split_once('='));
    let options = pairs.map(|(key, value)| (key.into(), value.into())).collect();
    let cx = explorer.context(path.trim_start_matches('+'), &options, Purpose::Export);
    let incoming = Incoming::new(&format!("art/{picture}.png"), contents);
    match path.starts_with('+') {
        true => block_on(explorer.create(&incoming, &cx)),
        false => block_on(explorer.import(&incoming, &cx)),
    }
}

fn told(explorer: &Explorer, picture: &str, link: &str) -> String {
    import(explorer, picture, link).map_or_else(|error| error.to_string(), |done| done.summary)
}

fn holder(done: &Rewritten) -> String {
    done.elsewhere.as_ref().unwrap().entry.name().into()
}

#[test]
fn a_models_texture_is_found_by_option_or_by_the_pictures_name() {
    let mut model = small_model();
    let other = j3d::Texture { name: "a:b".into(), ..model.textures[0].clone() };
    model.textures.extend([other, model.textures[0].clone()]);
    let explorer = mount(vec![("one.bmd", small_model().to_bytes()), ("m.bmd", model.to_bytes())]);
    for (picture, link, index) in [
        ("any", "one.bmd", 0),
        ("RAMP", "m.bmd", 0),
        ("a_b", "m.bmd", 1),
        ("ramp~2", "m.bmd", 2),
        ("ramp", "m.bmd?texture=a:b", 1),
        ("ramp", "m.bmd?texture=2", 2),
    ] {
        let textures =
            MaterialSet::parse(&import(&explorer, picture, link).unwrap().bytes).unwrap().textures;
        let replaced = (0..textures.len()).filter(|&at| textures[at].width == 4);
        assert!(replaced.eq([index]), "{picture} {link}");
    }
    assert!(told(&explorer, "any", "m.bmd").ends_with("it has ramp, a:b, ramp"));
    assert!(told(&explorer, "ramp", "m.bmd?texture=3").contains("no texture \"3\""));
}

#[test]
fn the_options_are_offered_with_the_values_that_were_used() {
    let explorer = mount(j3d::small_files());
    for (link, summary, used) in [
        ("model.bmd", "Replaced ramp with 4×2 I8, 2 levels.", ["I8", "1"]),
        (
            "model.bmd?format=cmpr&mipmaps=9",
            "Replaced ramp with 4×2 CMPR, 3 levels.",
            ["CMPR", "2"],
        ),
        ("ramp.bti?mipmaps=0", "Replaced ramp.bti with 4×2 I8.", ["I8", "0"]),
        ("water.bmt?seq=0", "Replaced ramp in water.bmt with 4×2 I8, 2 levels.", ["I8", "1"]),
        ("+new.bti", "Made new.bti of 4×2 CMPR.", ["CMPR", "0"]),
    ] {
        let done = import(&explorer, "any", link).unwrap();
        assert_eq!(done.summary, summary);
        assert!(done.controls.iter().map(|it| &it.default).eq(used), "{link}");
        assert_eq!(done.warnings.len(), usize::from(used[0] == "I8"));
    }
}

#[test]
fn a_borrowed_texture_is_replaced_where_it_is_stored() {
    let mut room = small_model();
    let bti = room.textures[0].to_bti();
    room.textures[0].is_shared = true;
    let mut files = j3d::small_files();
    files.extend([
        ("stage/STG_00.arc", gc::rarc("top", &[("texc/ramp.bti".into(), bti)])),
        ("stage/room.bmd", room.to_bytes()),
        ("alone/room.bmd", room.to_bytes()),
    ]);
    let explorer = mount(files);
    let done = import(&explorer, "ramp", "stage/room.bmd").unwrap();
    assert_eq!(
        (&*holder(&done), gx::Texture::parse_bti(&done.bytes).unwrap().width),
        ("ramp.bti", 4)
    );
    assert!(told(&explorer, "ramp", "alone/room.bmd").ends_with("import into ramp.bti"));
    let done = import(&explorer, "ramp", "model.bmd?anim=water.bmt").unwrap();
    assert!(holder(&done) == "water.bmt" && done.bytes.starts_with(b"J3D2bmt3"));
}

fn game() -> Files<'static> {
    let sample = |name: &str| ta::small_files().into_iter().find(|it| it.0 == name).unwrap().1;
    let own = ta::pcx(1, 1, &[0], &[[9; 3]; 256]);
    let portrait = ta::pcx(96, 96, &[0; 96 * 96], &[[9; 3]; 256]);
    let flag =
        ta::Piece::new("base").vertices([[0., 0., 0.], [0., 1., 0.], [1., 1., 0.], [1., 0., 0.]]);
    let flag = flag.primitive(ta::Primitive::textured("team", [0, 1, 2, 3]));
    let logo = ta::Sequence::new("team", vec![ta::Frame::raw(1, 1, [1]); 10]);
    vec![
        ("objects3d/model.3do", sample("model.3do")),
        ("objects3d/flag.3do", flag.to_bytes()),
        ("textures/a.gaf", sample("textures.gaf")),
        ("textures/logos.gaf", ta::gaf(&[logo])),
        ("anims/a.gaf", sample("textures.gaf")),
        ("unitpics/model.pcx", portrait),
        ("bitmaps/title.pcx", own),
        ("palettes/palette.pal", sample("palette.pal")),
    ]
}

#[test]
fn a_sprite_or_a_units_texture_goes_into_its_frame_in_the_games_palette() {
    let explorer = mount(game());
    let palette = Palette::parse(&game().pop().unwrap().1).unwrap();
    for (picture, link, [sequence, frame], encoding, elsewhere) in [
        ("raw", "anims/a.gaf", [0, 0], 0, None),
        ("runs_001", "anims/a.gaf", [1, 1], 1, None),
        ("any", "anims/a.gaf?seq=1&frame=1", [1, 1], 1, None),
        ("any", "textures/a.gaf?texture=RUNS", [1, 0], 0, None),
        ("runs", "objects3d/model.3do", [1, 0], 0, Some("a.gaf")),
        ("any", "objects3d/flag.3do?team=3", [0, 3], 0, Some("logos.gaf")),
    ] {
        let done = import(&explorer, picture, link).unwrap();
        let gaf = Gaf::parse(&done.bytes).unwrap();
        let read = gaf.frame(&done.bytes, &gaf.sequences[sequence].slots[frame]).unwrap();
        assert_eq!(
            (read.image.to_rgba(&palette), read.encoding),
            (COLOUR.repeat(8), encoding),
            "{link}"
        );
        assert_eq!(done.elsewhere.as_ref().map(|it| it.entry.name()), elsewhere);
    }
    assert!(
        told(&explorer, "runs", "anims/a.gaf").starts_with("Replaced frame 0 of the 2 of runs")
    );
    assert!(told(&explorer, "any", "anims/a.gaf").ends_with("it has raw, runs"));
    assert!(told(&explorer, "raw", "anims/a.gaf?frame=1").contains("has no frame 1"));
    let made = import(&explorer, "plate", "+textures/new.gaf").unwrap().bytes;
    assert_eq!(Gaf::parse(&made).unwrap().sequences[0].name, "plate");
}

#[test]
fn a_portrait_takes_the_games_palette_and_another_picture_keeps_its_own() {
    let explorer = mount(game());
    for (link, colour) in [
        ("unitpics/model.pcx", COLOUR),
        ("+new.pcx", COLOUR),
        ("bitmaps/title.pcx", [9, 9, 9, 255]),
    ] {
        let read = Pcx::parse(&import(&explorer, "any", link).unwrap().bytes).unwrap();
        assert_eq!(read.image.to_rgba(&read.palette.unwrap()), colour.repeat(8), "{link}");
    }
}

#[test]
fn nothing_is_written_in_the_greys_that_stand_in_for_a_palette() {
    let explorer = mount(game().into_iter().take(5).collect());
    for link in ["anims/a.gaf", "objects3d/model.3do", "+new.gaf", "+new.pcx"] {
        assert!(told(&explorer, "raw", link).contains("palette was not found"), "{link}");
    }
}

#[test]
fn a_texture_that_is_missing_is_not_taken_for_another() {
    let mut files = game();
    files[2].1 = ta::gaf(&[ta::Sequence::new("raw", [ta::Frame::raw(1, 1, [1])])]);
    assert!(told(&mount(files), "runs", "objects3d/model.3do").contains("runs was not found"));
}

#[test]
fn a_kingdoms_texture_takes_its_sides_palette() {
    let only = |index: usize| {
        ta::pal(&std::array::from_fn(|it| if it == index { [77, 1, 2] } else { [0; 3] }))
    };
    let mut files = game();
    files[2].0 = "textures/ara_a.gaf";
    files.extend([
        ("palettes/ara_textures.pal", only(40)),
        ("palettes/aramon_features.pal", only(50)),
    ]);
    let explorer = mount(files);
    for link in ["objects3d/model.3do", "textures/ara_a.gaf"] {
        let bytes = import(&explorer, "raw", link).unwrap().bytes;
        assert!(bytes.windows(8).any(|pixels| pixels == [40; 8]), "{link}");
    }
}
