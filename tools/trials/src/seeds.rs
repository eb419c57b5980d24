//! The small files that each trial starts from.

use hexcavate_core::Format;
use hexcavate_samples::gc::{self, Disc};
use hexcavate_samples::oogl::{Keyword, Mesh};
use hexcavate_samples::ta::{self, Axis, Cob, Hpi, Map, Method};
use hexcavate_samples::tp::{self, Actor, LightingSet, Palette, Room, Stage};
use hexcavate_samples::{cd, collision, cutscene, j3d, levels, wav};

use crate::Files;

pub(crate) const STAGE: &str = "res/Stage/F_TEST";
pub(crate) const ANIMATIONS: &str = "bend.bck|hop.bca|slide.btk|glow.brk|blush.bpk|swap.btp|blink.bva|spread.blk|twitch.bla|foot.bls|water.bmt";

fn owned<N: Into<String>, B: Into<Vec<u8>>>(files: impl IntoIterator<Item = (N, B)>) -> Files {
    files.into_iter().map(|(name, bytes)| (name.into(), bytes.into())).collect()
}

fn small(wanted: impl Fn(Format) -> bool) -> Files {
    let all = ta::small_files().into_iter().chain(j3d::small_files());
    owned(all.filter(|(name, _)| wanted(Format::from_name(name))))
}

fn few_files() -> Files {
    owned([("a.txt", &b"one, two, one, two"[..]), ("b/c/d.bin", &[7; 40]), ("b/empty", &[])])
}

fn disc(files: Files) -> Disc {
    let dol = gc::dol(&[(0x8040_0000, b"table".to_vec())]);
    Disc { game_code: "GHXE99".into(), title: "Trial".into(), dol, files }
}

fn maps() -> Files {
    let mut map = Map::new([4, 4], |x, y| (9 * x + y) as u8, |x, _| (x / 32) as u8);
    (map.sea_level, map.feature_names, map.features) = (8, vec!["rock".into()], vec![([1, 1], 0)]);
    // A fuzzer spends its changes on whatever there is most of.
    map.minimap_side = 4;
    let tnts = [("a.tnt", map.tnt()), ("old.tnt", map.old_tnt()), ("k.tnt", map.kingdoms_tnt(1))];
    owned(tnts.into_iter().chain([("two.sct", map.sct(2)), ("three.sct", map.sct(3))]))
}

fn oogl() -> Files {
    let texts = [
        (
            "a.mesh",
            "CNuMESH 2 2 # a comment\n0 0 0 0 0 1 1 0 0 1\n1 0 0 0 0 1 0 1 0 1\n0 1 0 0 0 1 0 0 1 1\n1 1 1 0 0 1 1 1 1 .5\n",
        ),
        ("four.mesh", "4vMESH 2 2  1 0 0 1  0 1 0 2  0 0 1 1  1 1 1 3"),
        (
            "a.off",
            "COFF 5 2 0\n0 0 0 1 0 0 1\n2 0 0 1 0 0 1\n1 1 0 1 1 0 1\n2 2 0 0 0 1 1\n0 2 0 1 1 1 1\n5 0 1 2 3 4 .5 .5 1\n2 0 1 7\n",
        ),
        ("n.off", "nOFF 5 3 1 0  0 0 0 0 1  1 0 0 1 0  0 1 1 0 0  3 0 1 2"),
        ("a.quad", "CQUAD 0 0 0 1 0 0 1  1 0 0 1 0 0 1  1 1 0 1 0 0 1  0 1 0 1 0 0 1"),
        ("a.vect", "VECT 2 4 1  -3 1  1 0  0 0 0  1 0 0  1 1 0  2 2 2  1 0 0 1"),
        ("a.skel", "SKEL 3 1\n0 0 0\n1 0 0\n1 1 1\n3 0 1 2 1 0 0 1\n"),
        (
            "a.bez",
            "CBEZ113_ST 0 0 0 1 0 0 0 1 0 1 1 1  0 0 0 1 1 0 1 1  1 0 0 1 0 1 0 1 0 0 1 1 1 1 1 1",
        ),
        (
            "a.list",
            "appearance { +edge -face shading smooth linewidth 2 material { diffuse 1 0 0 alpha .5 } texture { file t.ppm apply decal } }\nLIST { define s SPHERE 1 0 0 0 } { : s } { BBOX 0 0 0 1 1 1 } { < a.mesh } { COMMENT n HREF { a } }",
        ),
        (
            "a.inst",
            "INST transform { 1 0 0 0 0 1 0 0 0 0 1 0 1 2 3 1 } geom { INST transforms { TLIST 1 0 0 0 0 1 0 0 0 0 1 0 0 0 0 1  2 0 0 0 0 2 0 0 0 0 2 0 0 0 0 1 } geom { < a.off } }",
        ),
        ("a.grp", "GROUP 1 0 0 0 0 1 0 0 0 0 1 0 0 0 0 1 unit { < a.quad }"),
        (
            "a.dgp",
            "DISCGRP (attribute euclidean) (ngens 1) (gens a 1 0 0 0 0 1 0 0 0 0 1 0 1 0 0 1) (geom { < a.quad })",
        ),
        (
            "a.gcl",
            "(progn (geometry g { < a.mesh }) (read geometry { define h QUAD 0 0 0 1 0 0 1 1 0 0 1 0 }) (camera c { fov 40 }) (xform-set g { 1 0 0 0 0 1 0 0 0 0 1 0 0 0 0 1 }))",
        ),
    ];
    let keywords = Keyword::all(5).step_by(61).zip(0..);
    let binary = keywords.map(|(it, n)| (format!("b{n}.mesh"), Mesh::random(it, n).to_binary()));
    let picture = ("t.ppm".to_owned(), b"P6 1 1 255 abc".to_vec());
    owned(texts).into_iter().chain(binary).chain([picture]).collect()
}

pub(crate) fn scripts() -> Files {
    let mut script = Cob::new(4, 2);
    script.routine("Create", 0, |it| _ = it.spin("fin", Axis::Y, 30., 2.).hide("flare").sleep(30));
    script.routine("step", 0, |it| {
        it.turn("fin", Axis::X, 20., 90.).wait_for_turn("fin", Axis::X);
    });
    script.routine("StartMoving", 0, |it| {
        it.take_over(2).for_ever(|it| _ = it.call("step").slide("base", Axis::Z, 3., 9.).sleep(60));
    });
    script.routine("FirePrimary", 0, |it| {
        it.if_port(4, |it| _ = it.emit("flare", 1).stop_spin("fin", Axis::Y, 1.));
    });
    script.routine("Killed", 2, |it| _ = it.explode("fin", 3));
    [small(|it| it == Format::Cob), owned([("busy.cob", script.to_bytes())])].concat()
}

pub(crate) fn unit() -> Files {
    let [model, textures] =
        [Format::ThreeDo, Format::Gaf].map(|it| small(|own| own == it).remove(0).1);
    owned([("objects3d/model.3do", model), ("textures/a.gaf", textures)])
}

fn definitions() -> Files {
    owned([
        (
            "units/model.fbi",
            "[UNITINFO] // a unit\r\n{ Name=Crate; Objectname=model; Corpse=rock;\r\n/* gone */ MaxDamage=1.5; [WEAPON1]{a=b;} }",
        ),
        (
            "features/a.tdf",
            "[rock]{object=model;footprintx=1;footprintz=1;}[tree]{filename=a;seqname=raw;}",
        ),
        (
            "maps/a.ota",
            "[GlobalHeader]{[Schema 0]{[specials]{[special0]{specialwhat=StartPos1;XPos=9;ZPos=9;}}[features]{[feature0]{Featurename=tree;XPos=2;ZPos=2;}}}}",
        ),
    ])
}

/// One file of each kind that goes into a scene, in a folder where they find each other.
pub(crate) fn models() -> Files {
    let others =
        owned([("maps/a.tnt", maps().remove(0).1), ("scripts/model.cob", scripts().remove(1).1)]);
    [unit(), others, definitions(), owned(j3d::small_files()), oogl()].concat()
}

pub(crate) fn model_that_uses(path: &str) -> &str {
    match Format::from_name(path) {
        _ if path.starts_with("maps/") || path.starts_with("features/") => "maps/a.tnt",
        Format::Gaf | Format::Cob | Format::Tdf => "objects3d/model.3do",
        _ if ANIMATIONS.contains(path) => "model.bmd",
        _ if path == "t.ppm" => "a.list",
        _ => path,
    }
}

/// The members of a stage's archives, which [`on_disc`] packs.
pub(crate) fn stage() -> Files {
    let mut room = Room { is_outdoors: true, wind: [2, 1], ..Room::default() };
    room.chunks.add("PLYR", Actor::new("Link", [0., 0., 50.].into(), 180.));
    room.chunks.add("ACTR", Actor::new("kytag00", [5., 0., 0.].into(), 0.));
    room.chunks.add("TRES", Actor::new("tboxA0", [9., 0., 0.].into(), 0.));
    room.chunks.add_path(&[[0., 0., 0.].into(), [9., 0., 9.].into()], true, None);
    room.chunks.add_camera("FixdPos", [0., 9., 0.].into(), [0; 3]);
    room.chunks.add_sound("SON1", "sndtag", [0., 9., 0.].into());
    room.chunks.add_cutscene(1, "opening");
    let lighting = vec![LightingSet(vec![[Palette::default(); 6]])];
    let stage = Stage { lighting, draws_sun: true, rooms: vec![room], ..Stage::field("F_TEST") };
    let model = j3d::small_model().to_bytes();
    owned([
        ("STG_00/stage.dzs", stage.dzs()),
        ("R00_00/room.dzr", stage.rooms[0].dzr()),
        ("R00_00/model.bmd", model.clone()),
        ("R00_00/model.btk", small(|it| it == Format::Btk).remove(0).1),
        ("STG_00/vrbox_sora.bmd", model),
        ("sys/main.dol", tp::executable(&[])),
    ])
}

fn stage_tables() -> Files {
    let outline = [[0., 0.], [0., 9.], [7., 9.], [7., 0.]];
    let summary = tp::Summary { outline: &outline, chests: &[[1., 0., 2.].into()] }.to_bytes();
    let mut files: Files = stage().into_iter().take(2).collect();
    files.push(("room0.dzs".into(), summary));
    [files, owned(tp::small_tables())].concat()
}

/// The four games' tables, of which one room's will do, or else all their other files.
pub(crate) fn level_files(wants_tables: bool) -> Files {
    let is_table = |path: &str| ![".bmd", "Room2", "Room3"].iter().any(|it| path.contains(it));
    levels::all().into_iter().filter(|it| is_table(&it.0) == wants_tables).collect()
}

/// One of each format, out of its archive.
fn level_tables() -> Files {
    let endings = ".dzs .dzr .bol .bco .bin .ral .col .pa scenariodata.bcsv startinfo";
    let is_wanted = |path: &str| endings.split(' ').any(|it| path.ends_with(it));
    let tables = level_files(true).into_iter().filter(|it| is_wanted(&it.0));
    owned(tables.map(|(path, bytes)| (path.replace(".arc/", "/").replace(".szs/", "/"), bytes)))
}

pub(crate) fn is_of_stage(path: &str) -> bool {
    ["STG_00/", "R00_00/", "sys/"].iter().any(|folder| path.starts_with(folder))
}

pub(crate) fn on_disc(mut files: Files) -> Files {
    for archive in ["STG_00", "R00_00"] {
        let inside = |(path, bytes): &(String, Vec<u8>)| {
            Some((path.strip_prefix(archive)?[1..].to_owned(), bytes.clone()))
        };
        let members: Files = files.iter().filter_map(inside).collect();
        files.push((format!("{STAGE}/{archive}.arc"), gc::rarc("top", &members)));
    }
    files
}

/// Containers inside containers, and a game whose archives merge.
pub(crate) fn nested() -> Files {
    let inner =
        [few_files(), owned([("in.szs", gc::yaz0(&gc::u8_archive(&few_files())))])].concat();
    let rarc = gc::rarc("top", &inner);
    let hpi =
        Hpi::new().file("b/deep.arc", &rarc, Method::Stored).file("a.txt", "a", Method::Stored);
    let archives = owned([("a.arc", rarc.clone()), ("a.ufo", hpi.to_bytes())]);
    let disc = owned([("a.iso", disc(owned([("x.arc", rarc)])).iso())]);
    [archives, small(|it| it == Format::Hpi), disc].concat()
}

pub(crate) fn links() -> Files {
    let links = [
        "objects3d/model.3do?cam=0,18,0,35,20,90&team=1&hide=1&hidemat=0,1&shade=wire&anchors=1&undrawn=1&lenient=1&calls=5:StartMoving,9:Killed:50,9:@29:100&frame=12&unit=units/model.fbi",
        "model.bmd?anim=bend.bck|/slide.btk|water.bmt&frame=3,4.5&speed=2&loop=1&tev=0,1&hideshape=1&bright=1&fog=1&masks=1",
        "four.mesh?project=perspective&axes=1,2,4&turn=1,4,30,2,3,10&drag=1,4&color=4&opacity=0.5&width=3&edges=1&normals=1&shading=flat&zup=1&cam=0,0,0,10,20,5,1,4,9",
        "maps/a.tnt?sea=0&grid=0&cam=1,2,3,4,5,6",
        "res/Stage/F_TEST?rooms=0&start=0,0&story=14&hour=18.5&weather=1&camera=orbit&frame=90&mirror=1&bloom=0",
    ];
    owned(links.into_iter().enumerate().map(|(index, link)| (format!("link{index}"), link)))
}

pub(crate) fn of_parser(name: &str) -> Files {
    let of = |formats: &[Format]| small(|format| formats.contains(&format));
    let (disc, rarc) = (disc(few_files()), gc::rarc("top", &few_files()));
    match name {
        "hpi" => of(&[Format::Hpi]),
        "gaf" => {
            [of(&[Format::Gaf]), owned([("a.taf", ta::taf("a", [2, 1], &[vec![1, 2]]))])].concat()
        }
        "media" => {
            let jpeg = ta::sample_kingdoms().into_iter().filter(|(name, _)| name.ends_with(".jpg"));
            let jpeg = jpeg.min_by_key(|(_, bytes)| bytes.len()).map(|it| ("a.jpg", it.1));
            let others = owned(jpeg.into_iter().chain([("a.wav", wav(8000, &[0, 99, -99]))]));
            [of(&[Format::Pcx, Format::Pal, Format::Text]), others].concat()
        }
        "threedo" => of(&[Format::ThreeDo]),
        "cob" => scripts(),
        "tdf" => definitions(),
        "map" => maps(),
        "j3d_model" => of(&[Format::Bmd, Format::Bmt, Format::Bti]),
        "j3d_animation" => {
            owned(j3d::small_files().into_iter().filter(|it| it.1.starts_with(b"J3D1")))
        }
        "disc" => {
            let images =
                [("a.iso", disc.iso()), ("n.iso", disc.nkit_iso()), ("a.ciso", disc.ciso())];
            let system = disc.extracted().into_iter().take(5).collect();
            [owned(images), owned([("a.gcz", disc.gcz())]), system].concat()
        }
        "rvz" => owned([("a.rvz", disc.rvz()), ("wii.rvz", disc.wii_rvz(&disc))]),
        "archive" => owned([
            ("a.szs", gc::yaz0(&rarc)),
            ("a.szp", gc::yay0(&rarc)),
            ("u8.arc", gc::u8_archive(&few_files())),
            ("a.arc", rarc),
        ]),
        "cd" => {
            let iso = cd::iso("TRIAL", &few_files());
            owned([("a.bin", cd::bin(&iso)), ("a.cue", cd::cue("a.bin").into()), ("a.iso", iso)])
        }
        "stage_tables" => stage_tables(),
        "level_tables" => level_tables(),
        "collision" => owned(collision::small_files()),
        "cutscene" => owned([
            ("a.stb", cutscene::small_stb()),
            ("event_list.dat", cutscene::small_event_list()),
        ]),
        "oogl" => oogl(),
        _ => panic!("there is no trial named {name}"),
    }
}
