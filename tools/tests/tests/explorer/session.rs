//! The verbs that the page uses.

use hexcavate_document::Severity;
use hexcavate_engine::check;
use hexcavate_protocol::Session;
use hexcavate_protocol::messages::{Order, Pattern, Request, Role, Search, Span, View};
use hexcavate_samples::ta::{Hpi, Method, damaged, small_files};
use pollster::block_on;

use crate::{Files, archive, ask, mount, open, target};

const ALL: Span = Span { start: 0, len: 1 << 16 };

fn session(files: Files<'_>) -> Session {
    Session::new(mount(files))
}

#[test]
fn listings_sort_and_page() {
    let sizes = [("b10.txt", 1), ("B2.txt", 4), ("c.3do", 3), ("a.bin", 2), ("z/x", 9)];
    let session = session(sizes.map(|(name, size)| (name, vec![0; size])).into());
    let names = |order, start, count| {
        let page = ask!(session, List { path: String::new(), order, start, count });
        assert_eq!(page.total, 5);
        page.entries.into_iter().map(|entry| entry.name).collect::<Vec<_>>()
    };
    assert_eq!(names(Order::Name, 0, 9), ["z", "a.bin", "B2.txt", "b10.txt", "c.3do"]);
    assert_eq!(names(Order::Kind, 0, 9), ["z", "c.3do", "B2.txt", "b10.txt", "a.bin"]);
    assert_eq!(names(Order::Size, 1, 3), ["B2.txt", "c.3do", "a.bin"]);
    assert_eq!(names(Order::Size, 5, usize::MAX), [""; 0]);
    assert_eq!(ask!(session, Sizes { paths: vec!["Z/X".into(), "nope".into()] }), [Some(9), None]);
    assert_eq!(ask!(session, Identify), None);
}

#[test]
fn a_merged_file_names_its_supplier_and_what_it_hides() {
    let copy = archive(&[("Docs/a.txt", "123456789")]);
    let session = session(vec![("a.ufo", copy.clone()), ("b.hpi", copy)]);
    assert_eq!(ask!(session, Identify).as_deref(), Some("ta"));
    let first = |path: &str| {
        ask!(session, List { path: path.into(), order: Order::Name, start: 0, count: 1 })
            .entries
            .remove(0)
    };
    assert_eq!((first("docs").archive.as_deref(), first("docs").hides), (Some("a.ufo"), 1));
    assert_eq!(first("a.ufo/docs").archive, None);

    let document = open(&session, "DOCS/A.TXT");
    // The check value of CRC-32.
    assert_eq!((&*document.path, document.hash.as_deref()), ("Docs/a.txt", Some("cbf43926")));
    assert!(
        document.facts.into_iter().filter_map(|fact| fact.path).eq(["a.ufo", "b.hpi/Docs/a.txt"])
    );
}

#[test]
fn layers_show_bytes_as_stored_and_as_decoded() {
    let bytes = archive(&[("a.txt", "hello")]);
    let session = session(vec![("m.ufo", bytes.clone())]);
    let read = |path, layer| ask!(session, Bytes { file: target(path, layer), span: ALL }).bytes;
    assert_eq!(read("m.ufo", "stored"), bytes);
    // Key 0x7D scrambles a count of 1 and an offset of 0x1C so.
    assert_eq!(bytes[20..28], [0xe0, 0xe0, 0xe3, 0xe2, 0xf1, 0xec, 0xef, 0xee]);
    assert_eq!(read("m.ufo", "decoded")[20..28], [1, 0, 0, 0, 0x1c, 0, 0, 0]);
    assert!(read("m.ufo", "decoded").ends_with(b"Cavedog Entertainment"));

    assert_eq!(read("a.txt", "decoded"), b"hello");
    let contents = usize::from(bytes[8])..bytes.len() - 36;
    assert_eq!(read("a.txt", "stored"), bytes[contents]);
    let way =
        ask!(session, Locate { file: target("a.txt", "stored"), span: Span { start: 4, len: 1 } });
    assert_eq!(way.last().unwrap().1.value, "SQSH");
}

#[test]
fn the_way_to_any_byte_leads_through_the_field_rows() {
    for (name, bytes) in small_files() {
        let (size, session) = (bytes.len() as u64, session(vec![(name, bytes)]));
        let file = || target(name, "decoded");
        for start in 0..size {
            let way = ask!(session, Locate { file: file(), span: Span { start, len: 1 } });
            let ((place, row), above) = way.split_last().unwrap();
            assert!(
                (row.span.start..row.span.start + row.span.len).contains(&start),
                "{name} {start}"
            );
            let parent = above.iter().map(|step| step.0).collect();
            let rows = ask!(session, Fields { file: file(), parent, start: *place, count: 1 });
            assert_eq!((&rows[0].label, rows[0].span), (&row.label, row.span), "{name} {start}");
        }
    }
}

#[test]
fn a_search_finds_matches_that_straddle_its_steps() {
    const STEP: u64 = 8 << 20;
    let (size, at) = (2 * STEP + 4, STEP - 2);
    let mut bytes = vec![0; size as usize];
    bytes[at as usize..][..6].copy_from_slice(b"NeEdLe");
    let session = session(vec![("a", bytes)]);
    let find = |pattern: &[u8], fold, mut from, backwards| loop {
        match ask!(
            session,
            Find {
                file: target("a", "decoded"),
                pattern: Pattern::Bytes(pattern.into()),
                fold,
                from,
                backwards
            }
        ) {
            Search::Unfinished { from: next } => from = next,
            Search::Found { at, .. } => return Some(at),
            Search::Absent => return None,
        }
    };
    assert_eq!(find(b"NeEdLe", false, 0, false), Some(at));
    assert_eq!(find(b"NeEdLe", false, at, false), Some(at));
    assert_eq!(find(b"NeEdLe", false, at + 1, false), None);
    assert_eq!(find(b"NeEdLe", false, 2 * STEP, true), Some(at));
    assert_eq!(find(b"NeEdLe", false, at, true), None);
    assert_eq!(find(b"needle", false, u64::MAX, true), None);
    assert_eq!(find(b"NEEDLE", true, at + 1, true), Some(at));
}

#[test]
fn a_cut_model_shows_its_fault_and_its_bytes() {
    let session = session(vec![("m.3do", small_files()[0].1[..30].to_vec())]);
    let document = open(&session, "m.3do");
    let notice = &document.notices[0];
    assert_eq!(notice.text, "m0/m.3do at 0x1c: name_offset needs 4 bytes, 2 remain");
    assert_eq!((notice.level, notice.offset), (Severity::Error, Some(28)));
    assert!(matches!(document.view, View::Bytes));
    let marks = ask!(session, Bytes { file: target("m.3do", "decoded"), span: ALL }).marks;
    // Seven whole fields, then the fault.
    assert_eq!((marks.len(), marks[7].role, marks[7].span.start), (8, Role::Fault, 28));
}

#[test]
fn a_member_that_cannot_be_unpacked_keeps_its_stored_layer() {
    let mut bytes = Hpi::new().file("a.txt", "hello", Method::Lz77).to_bytes();
    let in_payload = bytes.len() - 40;
    bytes[in_payload] ^= 1;
    let session = session(vec![("m.ufo", bytes)]);
    let document = open(&session, "a.txt");
    let notice = &document.notices[0];
    assert!(
        notice.text.starts_with("m0/m.ufo at 0x") && notice.text.contains("in a.txt: checksum")
    );
    assert_eq!((notice.offset, &*document.layers[0].name), (None, "stored"));
    assert_eq!(ask!(session, Dissect { file: target("a.txt", "stored") }).fields, 2);
}

/// Looks at everything that the page could, and returns the number of errors that it showed.
fn tour(session: &Session, path: &str) -> usize {
    let attempt = |request| block_on(session.answer(request));
    let document = open(session, path);
    for layer in &document.layers {
        ask!(session, Dissect { file: target(path, &layer.name) });
        attempt(Request::Bytes { file: target(path, &layer.name), span: ALL }).ok();
    }
    let own = document.notices.iter().filter(|notice| notice.level == Severity::Error).count();
    own + match document.view {
        View::Listing => {
            let page =
                ask!(session, List { path: path.into(), order: Order::Size, start: 0, count: 99 });
            page.entries.iter().map(|entry| tour(session, &format!("{path}/{}", entry.name))).sum()
        }
        View::Pictures { sequences, .. } => (0..sequences.len())
            .filter(|&sequence| attempt(Request::Frames { path: path.into(), sequence }).is_err())
            .count(),
        _ => 0,
    }
}

#[test]
fn no_cut_or_damage_stops_the_page_or_the_checker() {
    let files = small_files();
    for (name, bytes) in &files {
        let errors = |bytes: Vec<u8>| {
            // The model is given the damaged textures and palette, and the reverse.
            let others = files[..3].iter().filter(|(other, _)| other != name).cloned();
            let explorer = mount(others.chain([(*name, bytes)]).collect());
            block_on(check(&explorer, &block_on(explorer.find(name)).unwrap(), |_| true)).unwrap();
            let session = Session::new(explorer);
            open(&session, "model.3do");
            tour(&session, name)
        };
        assert_eq!(errors(bytes.clone()), 0, "{name}");
        let cuts = (0..bytes.len()).map(|len| bytes[..len].to_vec());
        let shown: usize = cuts.chain((0..150).map(|seed| damaged(bytes, seed))).map(errors).sum();
        assert!(shown > 0 || hexcavate_core::Format::from_name(name).is_text(), "{name}");
    }
}
