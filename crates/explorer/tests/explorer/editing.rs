//! Edits, and values turned into them.

use hexcavate_explorer::page::Session;
use hexcavate_explorer::page::protocol::{Request, Span, Splice, View};
use hexcavate_samples::gc::{rarc, yaz0};
use hexcavate_samples::ta::{Piece, Primitive};
use pollster::block_on;

use crate::{archive, ask, mount, open};

fn model() -> Vec<u8> {
    let base = Piece::new("base").vertices([[1.25, 0., 0.], [0., 1., 0.], [0., 0., 1.]]);
    base.primitive(Primitive::coloured(7, [0, 1, 2])).to_bytes()
}

fn span_of(bytes: &[u8], wanted: &[u8]) -> Span {
    let start = bytes.windows(wanted.len()).position(|it| it == wanted).unwrap();
    Span { start: start as u64, len: wanted.len() as u64 }
}

fn encode(session: &Session, path: &str, span: Span, text: &str) -> Result<Vec<u8>, String> {
    let request = Request::Encode { path: path.into(), span, text: text.into() };
    match block_on(session.answer(request)).map_err(|error| error.to_string())? {
        hexcavate_explorer::page::protocol::Reply::Encode(splice) => Ok(splice.bytes),
        other => panic!("{other:?}"),
    }
}

fn read(session: &Session, path: &str) -> (String, Vec<u8>) {
    let span = Span { start: 0, len: 1 << 20 };
    let file = ask!(session, Read { path: path.into(), decoded: true, span });
    (file.name, file.bytes)
}

#[test]
fn a_value_is_encoded_by_its_fields_type_and_byte_order() {
    let floats = [1.5_f32, 0., 0.];
    let counts = [1_i32, 1];
    let big = [&b"MESH BINARY\n"[..], &counts.map(i32::to_be_bytes).concat()].concat();
    let big = [big, floats.map(f32::to_be_bytes).concat()].concat();
    let text = b"MESH\n1 1\n1.5 0 0\n".to_vec();
    let files = vec![("a.3do", model()), ("big.mesh", big), ("text.mesh", text)];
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
    assert_eq!(encode(&session, "a.3do", name, "hub").unwrap(), b"hub\0\0");
    assert!(encode(&session, "a.3do", name, "turret").unwrap_err().contains("room for 4"));

    // A zero does not show its byte order. 2.0 is 0x40000000.
    let zero = Span { start: 24, len: 4 };
    assert_eq!(encode(&session, "big.mesh", zero, "2").unwrap(), [0x40, 0, 0, 0]);
    let token = Span { start: 9, len: 4 };
    assert_eq!(encode(&session, "text.mesh", token, " -0.125 ").unwrap(), b"-0.125 ");
    assert!(encode(&session, "text.mesh", token, "1e99").is_err());
    let key = Span { start: 4, len: 6 };
    assert_eq!(encode(&session, "a.tdf", key, "Title").unwrap(), b"Title =");
}

#[test]
fn an_edit_shows_by_every_way_to_the_file_until_it_is_taken_back() {
    let session = Session::new(mount(vec![("a.ufo", archive(&[("objects3d/a.3do", model())]))]));
    let before = open(&session, "objects3d/a.3do");
    let path = before.layers[0].edited_as.clone().unwrap();
    let splice = Splice { span: span_of(&model(), b"base"), bytes: b"mast".to_vec() };
    ask!(session, Edit { path: path.clone(), splices: vec![splice] });
    for way in ["objects3d/a.3do", "a.ufo/objects3d/a.3do"] {
        assert_eq!(open(&session, way).sections[0].items[0].label, "mast");
    }
    ask!(session, Edit { path, splices: Vec::new() });
    assert_eq!(read(&session, "objects3d/a.3do").1, model());
    assert_eq!(open(&session, "a.ufo").layers[0].edited_as, None);
}

#[test]
fn a_compressed_file_is_edited_and_saved_decoded_and_a_spoilt_signature_is_a_fault() {
    let bmd = hexcavate_samples::j3d::small_model().to_bytes();
    let packed = rarc("top", &[("m.bmd.szs".into(), yaz0(&bmd))]);
    let session = Session::new(mount(vec![("a.arc", packed)]));
    let path = "a.arc/m.bmd.szs";
    let splice = Splice { span: Span { start: 0, len: 1 }, bytes: b"X".to_vec() };
    ask!(session, Edit { path: path.into(), splices: vec![splice] });
    assert_eq!(read(&session, path), ("m.bmd".into(), [b"X", &bmd[1..]].concat()));
    let document = open(&session, path);
    assert!(matches!(document.view, View::Bytes));
    assert_eq!(document.notices[0].offset, Some(0));

    let beyond = Splice { span: Span { start: u64::MAX, len: 1 }, bytes: Vec::new() };
    let request = Request::Edit { path: path.into(), splices: vec![beyond] };
    assert!(block_on(session.answer(request)).unwrap_err().cause().contains("past the end"));
}
