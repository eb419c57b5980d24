//! Event lists and STB cutscenes.

use hexcavate_core::cutscene::{Cutscene, EventList};
use hexcavate_core::{ErrorKind, Format, Value};
use hexcavate_samples::cutscene::{Argument, Curve, event_list, small_event_list, small_stb, stb};

use crate::dissect;
use crate::explained::*;

fn listed(values: &[Value]) -> String {
    Vec::from_iter(values.iter().map(Value::to_string)).join(" ")
}

/// A line for each action.
fn script(list: &EventList) -> Vec<String> {
    let mut lines = Vec::new();
    for event in &list.events {
        for performer in &event.performers {
            lines.extend(performer.actions.iter().map(|action| {
                let arguments = action.arguments.iter();
                let arguments = arguments.map(|it| format!(" {}={}", it.name, listed(&it.values)));
                let arguments: String = arguments.collect();
                format!("{} {} {}{arguments}", event.name, performer.name, action.name)
            }));
        }
    }
    lines
}

const SCRIPT: [&str; 3] = [
    "OPEN_GATE CAMERA FIXEDFRM Eye=1 2.5 -3 Fovys=45 60",
    "OPEN_GATE CAMERA PAUSE",
    "OPEN_GATE Link WAIT Timer=-30 Stick=up",
];

#[test]
fn an_event_list_is_linked_up() {
    let bytes = small_event_list();
    assert_eq!(Format::detect("event_list.dat", &bytes).unwrap(), Format::EventList);
    assert_eq!(Format::detect("other.dat", &bytes).unwrap(), Format::Unknown);
    let list = EventList::parse(&bytes).unwrap();
    assert_eq!(
        (script(&list), list.events.len(), list.warnings.len()),
        (SCRIPT.map(Into::into).into(), 2, 0)
    );
    let dissection = dissect(Format::EventList, &bytes);
    assert_explained(&dissection, "the sample");
    assert_eq!(shown(&dissection, "performers[0]/kind"), "2: camera");
    let pause = list.events[0].performers[0].actions[1].span;
    assert_eq!(field(&dissection, "actions[0]/next_action").target, Some(pause.start));
}

#[test]
fn a_bad_link_costs_only_what_it_leads_to() {
    for (end, value, words, line, left) in [
        ("actions[1]/next_action", 0, "leads back to action 0", 1, SCRIPT[1]),
        (
            "arguments[2]/next_argument",
            77,
            "argument 77 is left out",
            2,
            "OPEN_GATE Link WAIT Timer=-30",
        ),
        ("arguments[3]/type", 9, "of type 9", 2, "OPEN_GATE Link WAIT Timer=-30 Stick="),
    ] {
        let (bytes, at) = with_field(Format::EventList, &small_event_list(), end, value);
        let (list, mut expected) = (EventList::parse(&bytes).unwrap(), SCRIPT);
        expected[line] = left;
        assert_eq!(script(&list), expected);
        let [warning] = &list.warnings[..] else { panic!("{:?}", list.warnings) };
        assert!(warning.offset == at && warning.message.contains(words), "{warning}");
    }
}

#[test]
fn events_that_all_share_one_long_chain_meet_the_limit() {
    let arguments = [("a", Argument::Integer(1)); 500];
    let performers = [("p", &[("act", &arguments[..])][..])];
    let mut bytes = event_list(&[("e", &performers)]);
    // Each of the event's twenty slots leads to that performer, and so do those of 50 copies.
    bytes[0x6c..0xbc].fill(0);
    bytes[0xbf] = 20;
    let (copies, at) = (bytes[0x40..0xf0].repeat(50), bytes.len() as u32);
    bytes[..8].copy_from_slice([at, 50].map(u32::to_be_bytes).as_flattened());
    bytes.extend(copies);
    assert_eq!(EventList::parse(&bytes).unwrap_err().kind(), ErrorKind::Limit);
}

#[test]
fn a_cutscene_has_its_cues_in_time_and_its_curves() {
    let bytes = small_stb();
    assert_eq!(Format::detect("", &bytes).unwrap(), Format::Stb);
    let Cutscene { blocks, tracks, curves, .. } = Cutscene::parse(&bytes).unwrap();
    assert_eq!(blocks, 4);
    let heads = tracks.iter().map(|it| (it.kind, &*it.name, it.frames));
    assert!(heads.eq([("camera", "Camera", 90), ("actor", "Fisher", 35)]));
    let cues = tracks.iter().flat_map(|track| &track.cues);
    let cues = cues.map(|it| format!("{} {}: {}", it.frame, it.title, listed(&it.values)));
    let expected = [
        "0 field of view: 45",
        "0 position, from curves: 1 2 3",
        "60 field of view: 22.5",
        "15 animation: wave",
        "35 data for the actor: 8",
    ];
    assert_eq!(Vec::from_iter(cues), expected);
    let kinds = [
        ("constant", 1),
        ("even samples", 3),
        ("timed samples", 2),
        ("Hermite", 4),
        ("composite", 0),
    ];
    assert!(curves.iter().map(|it| (it.kind, it.keys)).eq(kinds));

    let dissection = dissect(Format::Stb, &bytes);
    assert_explained(&dissection, "the sample");
    let ends = [
        "turn_in_degrees",
        "interpolation",
        "keys[3]/slope",
        "command[2]",
        "operation",
        "values/value[1]",
        "text",
    ];
    let values = ["90", "1: linear", "-1", "33554492: wait 60 frames", "4: add", "-6", "rod"];
    assert_eq!(ends.map(|end| shown(&dissection, end)), values);
    assert_eq!(dissection.locate(curves[3].span).pop().unwrap().1.label(), "curves[3]");
}

#[test]
fn a_paragraph_may_be_longer_than_15_bits_can_say() {
    let bytes = stb([0.; 4], &[Curve::Even(1., &[0.5; 9000])], &[]);
    assert_eq!(Cutscene::parse(&bytes).unwrap().curves[0].keys, 9000);
    assert_explained(&dissect(Format::Stb, &bytes), "a long curve");
}

#[test]
fn damage_is_refused_at_its_field() {
    let cases = [
        ("byte_order", 0xfffe, "only 0xfeff"),
        ("header/block_count", 9, "block_count is 9"),
        ("blocks[2]/size", 0, "less than a block's header"),
        ("blocks[2]/size", 0xffff, "remain"),
        ("curves[1]/size", 0xffff, "remain"),
        ("key_count", 1 << 30, "key_count is 1073741824"),
        ("key_size_and_count", 0x7000_0001, "not 7"),
        ("commands[0]/command", 0x80ff_0000, "remain"),
    ];
    assert_refused(Format::Stb, &small_stb(), |it| Cutscene::parse(it).err(), &cases);
    assert_survives_damage(Format::Stb, &small_stb(), |it| Cutscene::parse(it).err());
    let (bytes, parse) = (small_event_list(), |it: &[u8]| EventList::parse(it).err());
    let cases = [
        ("action_count", 1 << 30, "action_count is 1073741824"),
        ("header/arguments", 0xffff, "past the end"),
        ("text_bytes", 99, "text_bytes is 99"),
    ];
    assert_refused(Format::EventList, &bytes, parse, &cases);
    assert_survives_damage(Format::EventList, &bytes, parse);
}

#[test]
fn real_cutscenes_have_the_expected_blocks_and_every_byte_explained() {
    for (path, asset, expected) in real_rows("expected-media.tsv", Format::Stb) {
        let cutscene: Cutscene = asset.parse().unwrap();
        assert_eq!(expected["blocks"], cutscene.blocks, "{path}");
        assert_explained(&asset.dissect(), &path);
        for cue in cutscene.tracks.iter().flat_map(|track| &track.cues) {
            assert!(!cue.title.starts_with("type"), "{path}: {cue:?}");
            let is_curve =
                |it: &Value| matches!(*it, Value::Unsigned(n) if n < cutscene.curves.len() as u64);
            assert!(!cue.title.ends_with("curves") || cue.values.iter().all(is_curve), "{path}");
        }
    }
}
