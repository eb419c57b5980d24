//! The table of Twilight Princess's actors, against the ones made from its decompilation.

use std::collections::{BTreeMap, BTreeSet};

use glam::Vec3;
use hexcavate_core::tp::Chunks;
use hexcavate_levels::dzs::{Look, Setting};
use hexcavate_protocol::Session;
use hexcavate_samples::tp::{self, Actor, Room, Stage};
use hexcavate_samples::{corpus, disc};

const TABLE: &str = include_str!("../../../../crates/families/tp/src/actors.tsv");
/// The other table names the first model that their code loads, which is not the one to lead with.
const CORRECTED: [&str; 4] = ["E_gb", "L9Pictr", "syRock", "yiblltr"];

/// Each row, by its columns' names.
fn shared(name: &str) -> Option<Vec<BTreeMap<String, String>>> {
    let text = std::fs::read_to_string(corpus(&format!("../twilight-princess/{name}"))?).unwrap();
    let mut lines = text.lines().map(|line| line.split('\t').map(String::from));
    let columns = lines.next().unwrap();
    Some(lines.map(|cells| columns.clone().zip(cells).collect()).collect())
}

fn plain(name: &str) -> String {
    name.to_lowercase().replace(|c: char| !c.is_alphanumeric() && c != '/', "_")
}

/// Each file that a cell names, in lower case and with its archive.
fn files(cell: &str, models: &str, suffix: &str) -> Vec<String> {
    let home = models.trim_start_matches('~').split('/').next().unwrap();
    let names = cell.split([' ', '|']).filter(|word| !["", "-"].contains(word)).map(|word| {
        let name = word.trim_start_matches('~').split(['(', '=']).next().unwrap();
        let name = name.rsplit_once('@').filter(|it| !it.0.is_empty()).map_or(name, |it| it.0);
        if name.contains('/') {
            format!("{name}{suffix}")
        } else {
            format!("{home}/{name}{suffix}")
        }
    });
    names
        .filter(|name| !name.contains(['*', '{', '?']) && !name.starts_with("STG_00"))
        .map(|it| plain(&it))
        .collect()
}

fn look(actor: Actor<'_>, setting: Setting<'_>) -> Look {
    let mut chunks = tp::Chunks::default();
    chunks.add("ACTR", actor);
    hexcavate_tp::GAME.actors.look(&Chunks::parse(&chunks.to_bytes()).unwrap().actors[0], setting)
}

#[test]
fn every_file_that_it_names_is_on_the_disc() {
    let Some(archives) = shared("object-archives.tsv") else { return };
    let known: BTreeSet<_> =
        archives.iter().map(|it| plain(&format!("{}/{}", it["archive"], it["member"]))).collect();
    let (mut first, mut count, mut missing) = ([""; 3], 0, Vec::new());
    let (of_the_game, _) =
        TABLE.split_once("# The lines from here on are the sample disc's").unwrap();
    for line in of_the_game.lines().filter(|line| !line.starts_with('#')) {
        let cells: Vec<_> = line.split('\t').chain([""; 4]).collect();
        assert!(cells.len() <= 11 + 4 && !line.contains("@?"), "{line}");
        if !cells[0].is_empty() {
            first = [cells[2], cells[3], cells[4]];
        }
        let [models, idle, held] =
            [0, 1, 2].map(|n| if cells[2 + n].is_empty() { first[n] } else { cells[2 + n] });
        if !["", "-"].contains(&models) {
            let named =
                [files(models, models, ".bmd"), files(idle, models, ""), files(held, models, "")]
                    .concat();
            count += named.len();
            missing.extend(named.into_iter().filter(|file| !known.contains(file)));
        }
    }
    assert!(count > 1000 && missing.is_empty(), "of {count}: {missing:?}");
}

#[test]
fn it_has_every_name_and_each_variant_that_a_record_chooses() {
    let Some(rows) = shared("actors.tsv") else { return };
    let (mut variants, mut faults) = (0, Vec::new());
    for row in &rows {
        let (name, variant) = (row["name"].as_str(), row["variant"].as_str());
        let actor = Actor::new(name, Vec3::ZERO, 0.);
        let own = look(actor, Setting::default());
        assert_ne!(own.basis, "unlisted", "{name}");
        let mut cases = Vec::new();
        if row["draws"] == "model"
            && variant.is_empty()
            && !row["models"].is_empty()
            && !row["models"].starts_with("STG_00")
        {
            cases.push((own.clone(), row["models"].as_str()));
            let light = row["light"].split(',').next().unwrap().parse().unwrap_or(0);
            assert_eq!(own.light, light, "{name}");
        }
        if let Some((_, models)) = variant.split_once("twilight=") {
            cases.push((look(actor, Setting { is_twilight: true, ..Setting::default() }), models));
        }
        // Such as `params[8-15]: 255,0=A/a.bmd, 1=B/b.bmd`.
        if let Some((field, list)) = variant.split("; ").next().unwrap().split_once("]: ") {
            let (word, bits) = field.split_once('[').unwrap();
            let shift: u32 = bits.split('-').next().unwrap().parse().unwrap();
            for (values, models) in list.split(", ").filter_map(|it| it.split_once('=')) {
                let Ok(value) = values.split([',', '-']).next().unwrap().parse::<u32>() else {
                    continue;
                };
                let (mut actor, bits) = (actor, value << shift);
                match word {
                    "params" => actor.parameters = bits,
                    _ => actor.rotation[if word == "angle_x" { 0 } else { 2 }] = bits as i16,
                }
                cases.extend(
                    models.contains(".bmd").then(|| (look(actor, Setting::default()), models)),
                );
                variants += 1;
            }
        }
        for (look, wanted) in cases {
            let wanted = plain(wanted.split([' ', '+']).next().unwrap());
            let agrees = files(&look.models, &look.models, ".bmd").first() == Some(&wanted);
            if agrees == CORRECTED.contains(&name) {
                faults.push(format!("{name}: {} against {wanted}", look.models));
            }
        }
    }
    assert!(rows.len() == 910 && variants > 500 && faults.is_empty(), "of {variants}: {faults:#?}");
}

#[test]
fn the_sample_disc_has_every_file_that_its_actors_need_and_none_is_a_guess() {
    let files = disc::sample_disc().files;
    let session =
        Session::new(crate::mount(files.iter().map(|it| (it.0.as_str(), it.1.clone())).collect()));
    for (stage, actor) in [("F_HX100", "Fisher"), ("R_HX100", "ndoor")] {
        let opened = crate::open(&session, &format!("res/Stage/{stage}"));
        assert!(opened.notices.is_empty(), "{:?}", opened.notices);
        let actors = &opened.sections[2].items;
        assert!(actors.iter().any(|it| it.label == actor));
        assert!(actors.iter().all(|it| !it.detail.starts_with("guess")));
    }
}

#[test]
fn the_inspector_lists_parameters_and_groups_and_owns_up_to_a_guess() {
    let guessed = TABLE
        .lines()
        .find(|line| line.ends_with("\tguess"))
        .unwrap()
        .split(['\t', ' '])
        .next()
        .unwrap();
    let mut room = Room { number: 3, ..Room::default() };
    for (tag, name) in [("ACTR", guessed), ("ACT0", "zzMod"), ("ACTR", "Cow")] {
        room.chunks.add(tag, Actor { parameters: 0xab00, ..Actor::new(name, Vec3::ZERO, 0.) });
    }
    let files = Stage { rooms: vec![room], ..Stage::field("F_TEST") }.archives();
    let session =
        Session::new(crate::mount(files.iter().map(|it| (it.0.as_str(), it.1.clone())).collect()));
    let actors = crate::open(&session, "res/Stage/F_TEST").sections.remove(2);
    let item = |name| actors.items.iter().find(|it| it.label == name).unwrap();
    assert_eq!(item("Cow").detail, "0000ab00 · room 3");
    assert!(item(guessed).detail.starts_with("guess") && item("zzMod").detail.starts_with("guess"));
    assert_eq!(actors.groupings, ["Name", "Room", "Kind", "Layer"]);
    assert_eq!(item("zzMod").groups, ["zzMod", "Room 3", "Object", "Layer 0"]);
}
