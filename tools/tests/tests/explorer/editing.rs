//! Edits, and values turned into them.

use std::rc::Rc;

use hexcavate_protocol::Session;
use hexcavate_protocol::messages::{
    Change, Editable, Picker, Span, Splice, View, WriteReply, WriteRequest,
};
use hexcavate_samples::gc::{rarc, yaz0};
use hexcavate_samples::ta::{Piece, Primitive};
use pollster::block_on;

use crate::{archive, ask, entries, mount, mount_all, open, target};

fn model() -> Vec<u8> {
    let base = Piece::new("base").vertices([[1.25, 0., 0.], [0., 1., 0.], [0., 0., 1.]]);
    base.primitive(Primitive::coloured(7, [0, 1, 2])).to_bytes()
}

fn span_of(bytes: &[u8], wanted: &[u8]) -> Span {
    let start = bytes.windows(wanted.len()).position(|it| it == wanted).unwrap();
    Span { start: start as u64, len: wanted.len() as u64 }
}

/// The file after an edit that is yet to be made.
pub fn revised(session: &Session, path: &str, request: WriteRequest) -> Result<Vec<u8>, String> {
    let reply = block_on(session.write(request, None)).map_err(|error| error.to_string())?;
    let (WriteReply::Encode(revision) | WriteReply::Retype(revision) | WriteReply::Move(revision)) =
        reply
    else {
        panic!("{reply:?}")
    };
    let mut file = read(session, path).1;
    for Splice { span, bytes } in revision.splices {
        file.splice(span.start as usize..(span.start + span.len) as usize, bytes);
    }
    Ok(file)
}

/// What takes the place of `span`.
fn encode(session: &Session, path: &str, span: Span, text: &str) -> Result<Vec<u8>, String> {
    let after = read(session, path).1.len() - (span.start + span.len) as usize;
    let file = revised(
        session,
        path,
        WriteRequest::Encode { file: target(path, "decoded"), span, text: text.into() },
    )?;
    Ok(file[span.start as usize..file.len() - after].to_vec())
}

fn read(session: &Session, path: &str) -> (String, Vec<u8>) {
    let span = Span { start: 0, len: 1 << 20 };
    let file = ask!(session, Read { path: path.into(), decoded: true, span });
    (file.name, file.bytes)
}

/// As the page asks for it.
fn edit(
    session: &Session,
    file: &Editable,
    original: &[u8],
    splices: Vec<Splice>,
) -> hexcavate_core::Result<WriteReply> {
    let Editable { source, key, compression, .. } = file.clone();
    let original = (!splices.is_empty()).then(|| Rc::new(original.to_vec()) as _);
    let change = Change { key, compression, splices, is_in_place: true, ..Change::default() };
    block_on(session.write(WriteRequest::Change { source, change }, original))
}

fn editable(session: &Session, path: &str) -> Editable {
    open(session, path).layers[0].edited_as.clone().unwrap()
}

/// What the box holds for the field that has `part`, and the file once `typed` is entered there.
fn retype(name: &str, file: &[u8], part: &[u8], typed: &str) -> (String, Vec<u8>) {
    let session = Session::new(mount(vec![(name, file.to_vec())]));
    let span = Span { len: 1, ..span_of(file, part) };
    let span = ask!(session, Locate { file: target(name, "decoded"), span }).pop().unwrap().1.span;
    let held =
        block_on(session.write(WriteRequest::Spell { file: target(name, "decoded"), span }, None));
    let Ok(WriteReply::Spell(held)) = held else { panic!("{held:?}") };
    let (before, after) = (&file[..span.start as usize], &file[(span.start + span.len) as usize..]);
    assert_eq!([before, &encode(&session, name, span, &held).unwrap(), after].concat(), file);
    (held, [before, &encode(&session, name, span, typed).unwrap(), after].concat())
}

#[test]
fn a_text_field_keeps_its_signs_its_line_ends_and_its_encoding() {
    let check = |name, file: &[u8], part: &[u8], [held, typed]: [&str; 2], edited: &[u8]| {
        let (found, bytes) = retype(name, file, part, typed);
        assert_eq!(
            (&*found, bytes.escape_ascii().to_string()),
            (held, edited.escape_ascii().to_string())
        );
    };
    let german = b"[U]{\r\n\tD=Scharfsch\xfctzen-Kbot;\r\n}";
    let held = "Scharfschützen-Kbot";
    check("a.fbi", german, b"Scharf", [held, "Kbot"], b"[U]{\r\n\tD=Kbot;\r\n}");
    check("a.fbi", german, b"Scharf", [held, "Größe"], b"[U]{\r\n\tD=Gr\xf6\xdfe;\r\n}");
    check("a.tdf", b"[U]{D=x;}", b"x", ["x", "é"], b"[U]{D=\xe9;}");
    check("a.tdf", b"[U]{D=;}", b";", ["", "1"], b"[U]{D=1;}");
    check("a.tdf", b"[U]{D=a /*b*/ c;}", b"a ", ["a /*b*/ c", "d"], b"[U]{D=d;}");
    let typed = ["// a\n// b", "// a!\n// new\n// b"];
    check("a.tdf", b"// a\r\n// b\r\n[U]{}", b"//", typed, b"// a!\r\n// new\r\n// b\r\n[U]{}");
    check("a.txt", b"  caf\xe9 noir\r\nb", b"caf", ["  café noir", "thé"], b"th\xe9\r\nb");
    let wide = |text: &str| text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
    check("a.ota", &wide("\u{feff}[U]{D=x;}"), b"x", ["x", "日本"], &wide("\u{feff}[U]{D=日本;}"));

    let long = format!("# {}\n# \"b\"", "a".repeat(300));
    let mesh = |comment: &str| format!("{comment}\nMESH 1 1 0 0 0").into_bytes();
    check("a.mesh", &mesh(&long), b"#", [&long, &format!("{long}!")], &mesh(&format!("{long}!")));
    check("a.mesh", b"MESH 1 1\n0 1O 0\n", b"O 0", ["1O", "10"], b"MESH 1 1\n0 10 0\n");
    check("a.mesh", b"MESH 1 1\n7 8\n", b"8", ["8", "8 9"], b"MESH 1 1\n7 8 9\n");
}

#[test]
fn each_sources_copy_of_a_file_has_a_way_to_it_and_edits_of_its_own() {
    let source = |text: &str, more: &[(&str, &str)]| {
        let members = [&[("d/packed.txt", text)], more].concat();
        entries(vec![("loose.txt", text.into()), ("a.ufo", archive(&members))])
    };
    let sources = vec![source("under", &[("d/only.txt", "only")]), source("over", &[])];
    let session = Session::new(mount_all(sources));
    for path in ["loose.txt", "d/packed.txt"] {
        let mut facts = open(&session, path).facts.into_iter();
        let hidden = facts.find(|it| it.label == "Hides copy in").unwrap().path.unwrap();
        assert_eq!(read(&session, &hidden).1, b"under");
        let splice = Splice { span: Span { start: 0, len: 1 }, bytes: b"th".to_vec() };
        edit(&session, &editable(&session, &hidden), b"under", vec![splice]).unwrap();
        assert_eq!([read(&session, &hidden).1, read(&session, path).1], [&b"thnder"[..], b"over"]);
        assert!(open(&session, path).notices[0].text.starts_with("Your edits are in m0/"));
    }
    assert_eq!(read(&session, "a.ufo/d/only.txt").1, b"only");
}

#[test]
fn a_value_is_encoded_by_its_fields_type_and_byte_order() {
    let floats = [1.5_f32, 0., 0.];
    let counts = [1_i32, 1];
    let big = [&b"MESH BINARY\n"[..], &counts.map(i32::to_be_bytes).concat()].concat();
    let big = [big, floats.map(f32::to_be_bytes).concat()].concat();
    let little = [&b"MESH BINARY\n"[..], &counts.map(i32::to_le_bytes).concat(), &[0; 12]].concat();
    let text = b"MESH\n1 1\n1.5 0 0\n".to_vec();
    let files =
        vec![("a.3do", model()), ("big.mesh", big), ("little.mesh", little), ("text.mesh", text)];
    let session = Session::new(mount([files, vec![("a.tdf", b"[A]{Name =b;}".to_vec())]].concat()));

    // 1.25 is 0x14000 in 16.16, and -2.5 is -0x28000.
    let x = span_of(&model(), &[0, 0x40, 1, 0]);
    assert_eq!(encode(&session, "a.3do", x, "-2.5").unwrap(), [0, 0x80, 0xfd, 0xff]);
    assert!(encode(&session, "a.3do", x, "32768").unwrap_err().contains("less than 32768"));
    assert!(encode(&session, "a.3do", x, "1,5").unwrap_err().contains("decimal point"));
    let count = Span { start: 4, len: 4 };
    assert_eq!(encode(&session, "a.3do", count, "0x102").unwrap(), [2, 1, 0, 0]);
    assert!(encode(&session, "a.3do", count, "4294967296").unwrap_err().contains("whole number"));
    let name = span_of(&model(), b"base\0");
    let named = |text: &str| {
        let request = WriteRequest::Encode {
            file: target("a.3do", "decoded"),
            span: name,
            text: text.into(),
        };
        // The root's header has its name's offset at 28.
        revised(&session, "a.3do", request).map(|file| {
            let start = u32::from_le_bytes(*file[28..].first_chunk().unwrap()) as usize;
            file[start..].split(|&byte| byte == 0).next().unwrap().to_vec()
        })
    };
    assert_eq!([named("tür").unwrap(), named("turret").unwrap()], [&b"t\xfcr"[..], b"turret"]);
    assert!(named("塔").unwrap_err().contains("windows-1252"));

    // A zero does not show its byte order. 2.0 is 0x40000000.
    let zero = Span { start: 24, len: 4 };
    assert_eq!(encode(&session, "big.mesh", zero, "2").unwrap(), [0x40, 0, 0, 0]);
    assert_eq!(encode(&session, "little.mesh", zero, "2").unwrap(), [0, 0, 0, 0x40]);
    let token = Span { start: 9, len: 4 };
    assert_eq!(encode(&session, "text.mesh", token, " -0.125 ").unwrap(), b"-0.125 ");
    assert!(encode(&session, "text.mesh", token, "1e99").is_err());
    let key = Span { start: 4, len: 6 };
    assert_eq!(encode(&session, "a.tdf", key, "Title").unwrap(), b"Title =");
}

#[test]
fn an_edit_shows_by_every_way_to_the_file_until_it_is_taken_back() {
    let session = Session::new(mount(vec![("a.ufo", archive(&[("objects3d/a.3do", model())]))]));
    let file = editable(&session, "objects3d/a.3do");
    let splice = Splice { span: span_of(&model(), b"base"), bytes: b"mast".to_vec() };
    edit(&session, &file, &model(), vec![splice]).unwrap();
    let span = Span { start: 0, len: 1 << 20 };
    let saved = || ask!(session, Read { path: "a.ufo".into(), decoded: false, span }).bytes;
    let reopened = Session::new(mount(vec![("b.ufo", saved())]));
    assert_eq!(open(&reopened, "objects3d/a.3do").sections[0].items[0].label, "mast");
    for way in ["objects3d/a.3do", "a.ufo/objects3d/a.3do"] {
        assert_eq!(open(&session, way).sections[0].items[0].label, "mast");
    }
    edit(&session, &file, &model(), Vec::new()).unwrap();
    assert_eq!(saved(), archive(&[("objects3d/a.3do", model())]));
    assert_eq!(read(&session, "objects3d/a.3do").1, model());
    assert_eq!(open(&session, "a.ufo").layers[0].edited_as, None);
}

#[test]
fn a_compressed_file_is_edited_decoded_and_a_spoilt_signature_is_a_fault() {
    let bmd = hexcavate_samples::j3d::small_model().to_bytes();
    let packed = rarc("top", &[("m.bmd.szs".into(), yaz0(&bmd))]);
    let session = Session::new(mount(vec![("a.arc", packed)]));
    let path = "a.arc/m.bmd.szs";
    let splice = Splice { span: Span { start: 0, len: 1 }, bytes: b"X".to_vec() };
    let file = editable(&session, path);
    edit(&session, &file, &bmd, vec![splice]).unwrap();
    assert_eq!(read(&session, path), ("m.bmd".into(), [b"X", &bmd[1..]].concat()));
    let document = open(&session, path);
    assert!(matches!(document.view, View::Bytes));
    assert_eq!(document.notices[0].offset, Some(0));

    let beyond = Splice { span: Span { start: u64::MAX, len: 1 }, bytes: Vec::new() };
    assert!(
        edit(&session, &file, &bmd, vec![beyond]).unwrap_err().cause().contains("past the end")
    );
}

#[test]
fn a_record_is_moved_by_its_position() {
    let files = hexcavate_samples::disc::sample_disc().extracted();
    let session = Session::new(mount(files.iter().map(|it| (&*it.0, it.1.clone())).collect()));
    let path = "files/res/Stage/R_HX100/R00_00.arc/dzr/room.dzr";
    let mut expected = read(&session, path).1;
    // A record is a name of 8 bytes, its parameters, and then x, y and z.
    let record = Span { len: 32, ..span_of(&expected, b"tbox") };
    let moved = |span| {
        revised(&session, path, WriteRequest::Move { path: path.into(), span, by: [10., 0., -0.5] })
    };
    for (at, by) in [(12, 10.), (20, -0.5)] {
        let number = expected[record.start as usize + at..].first_chunk_mut().unwrap();
        *number = (f32::from_be_bytes(*number) + by).to_be_bytes();
    }
    assert_eq!(moved(record).unwrap(), expected);
    assert!(moved(Span { start: 0, len: 4 }).unwrap_err().contains("no position"));
}

#[test]
fn a_whole_text_keeps_its_encoding_its_mark_and_each_line_end() {
    let wide = |text: &str| text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
    for (name, file, [held, typed], edited) in [
        (
            "a.txt",
            &b"a\r\nb\nc\r\nd"[..],
            ["a\nb\nc\nd", "A\nb\nc\nD\ne"],
            &b"A\r\nb\nc\r\nD\r\ne"[..],
        ),
        ("a.txt", b"\xef\xbb\xbfa\n", ["a\n", "é\n"], b"\xef\xbb\xbf\xc3\xa9\n"),
        ("a.txt", b"caf\xe9 noir\r", ["café noir\n", "thé\n\n"], b"th\xe9\r\r"),
        ("a.fbi", b"[U]{D=x;}\r\n\0", ["[U]{D=x;}\n", "[U]{D=é;}\n"], b"[U]{D=\xe9;}\r\n\0"),
        (
            "a.ota",
            &wide("\u{feff}[U]{}\r\n"),
            ["[U]{}\n", "[日]{}\n\n"],
            &wide("\u{feff}[日]{}\r\n\r\n"),
        ),
    ] {
        let session = Session::new(mount(vec![(name, file.to_vec())]));
        let text = block_on(session.write(WriteRequest::Text { path: name.into() }, None));
        assert!(matches!(&text, Ok(WriteReply::Text(text)) if text == held), "{text:?}");
        let retyped = |text: &str| {
            revised(&session, name, WriteRequest::Retype { path: name.into(), text: text.into() })
        };
        assert_eq!([retyped(held).unwrap(), retyped(typed).unwrap()], [file, edited]);
    }
}

#[test]
fn a_value_can_be_a_word_from_its_list_a_colour_or_several_numbers() {
    let bti = [&[0, 0, 0, 8, 0, 8, 1, 1][..], &[0; 20], &[0, 0, 0, 32], &[0; 32]].concat();
    let mesh = b"CMESH 1 1 0 0 0  0.5 0.5 0.5 1\n".to_vec();
    let files = vec![("a.bti", bti), ("a.mesh", mesh), ("a.3do", model())];
    let session = Session::new(mount(files));
    let row = |path: &str, span| {
        ask!(session, Locate { file: target(path, "decoded"), span }).pop().unwrap().1
    };

    // GX numbers its wrap modes clamp, repeat, mirror.
    let wrap = Span { start: 6, len: 1 };
    assert!(
        matches!(row("a.bti", wrap).picker, Some(Picker::Choice { names }) if names[2] == "mirror")
    );
    assert_eq!(encode(&session, "a.bti", wrap, "Mirror").unwrap(), [2]);
    assert!(
        encode(&session, "a.bti", wrap, "twist").unwrap_err().contains("clamp, repeat, mirror")
    );

    let colour = Span { start: 17, len: 14 };
    assert_eq!(row("a.mesh", colour).picker, Some(Picker::Colour { rgb: [128; 3] }));
    assert_eq!(encode(&session, "a.mesh", colour, "#ff3300").unwrap(), b"1 0.2 0 1\n");
    assert!(encode(&session, "a.mesh", colour, "#ff33").unwrap_err().contains("#rrggbb"));

    // 1 and -2 in 16.16.
    let vertex = Span { len: 12, ..span_of(&model(), &[0, 0x40, 1, 0]) };
    let moved = [0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0xfe, 0xff];
    assert_eq!(encode(&session, "a.3do", vertex, "1, 0, -2").unwrap(), moved);
    assert!(encode(&session, "a.3do", vertex, "1,5 0 0").unwrap_err().contains("3 numbers"));
}
