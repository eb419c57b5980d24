//! A fault is placed at the field that is wrong, not where its effect is first felt.

use hexcavate_core::j3d::Model;
use hexcavate_core::{Dissection, ErrorKind, Field, Format};
use hexcavate_samples::gc::rarc;
use hexcavate_samples::ta::{self, Cob, Frame, Hpi, Hpi2, Method, Piece, Primitive, Sequence};
use hexcavate_samples::{corpus, j3d};

use crate::{children, dissect, patched};

/// The innermost fields, each with the names on the way to it.
fn leaves(dissection: &Dissection, fields: &[Field], above: &str) -> Vec<(String, Field)> {
    let each = fields.iter().flat_map(|field| {
        let (path, inner) = (format!("{above}/{}", field.name), children(dissection, field));
        if inner.is_empty() {
            vec![(path, field.clone())]
        } else {
            leaves(dissection, &inner, &path)
        }
    });
    each.collect()
}

/// Makes each of the fields far too large in turn. `place` says where the result is at fault.
#[track_caller]
fn assert_blamed(
    format: Format,
    bytes: &[u8],
    paths: &[&str],
    place: fn(Format, &[u8]) -> Option<u64>,
) {
    let dissection = dissect(format, bytes);
    let fields = leaves(&dissection, dissection.fields(), "");
    for path in paths {
        let span = fields.iter().find(|it| it.0.ends_with(path)).expect(path).1.span;
        // The second byte of 2 or the third of 4, counting from the lowest.
        let within = if format.is_big_endian() { span.len / 2 - 1 } else { span.len / 2 };
        let mut damaged = bytes.to_vec();
        damaged[(span.start + within) as usize] = if span.len == 2 { 0x7f } else { 0x0e };
        assert_eq!(place(format, &damaged), Some(span.start), "{path}");
    }
}

fn fault(format: Format, bytes: &[u8]) -> Option<u64> {
    dissect(format, bytes).fault()?.offset()
}

fn fault_or_first_warning(_: Format, bytes: &[u8]) -> Option<u64> {
    Model::parse(bytes).map_or_else(|it| it.offset(), |it| Some(it.warnings.first()?.offset))
}

#[test]
fn a_j3d_models_bad_offset_index_or_count() {
    let paths = "VTX1/positions DRW1/count JNT1/count JNT1/entries JNT1/remap JNT1/names \
        JNT1/remap/entry SHP1/count SHP1/entries SHP1/remap SHP1/remap/entry SHP1/attribute_lists \
        SHP1/display_lists SHP1/matrix_records SHP1/draw_records SHP1/matrix_table \
        entry/group_count entry/attribute_list entry/first_matrix_record entry/first_draw_record \
        draw_record/size draw_record/offset MAT3/count MAT3/entries MAT3/remap/entry \
        table_offsets/cull_modes table_offsets/tev_stages TEX1/count TEX1/headers \
        header/image_offset header/width";
    let paths: Vec<_> = paths.split(' ').collect();
    assert_blamed(Format::Bmd, &j3d::small_model().to_bytes(), &paths, fault_or_first_warning);
}

#[test]
fn a_real_models_bad_offset() {
    let Some(path) = corpus("j3d/donut/DonutBlock.bdl") else { return };
    let mut bytes = std::fs::read(path).unwrap();
    bytes[0x19ed] = 0x7f;
    let error = Model::parse(&bytes).unwrap_err();
    // SHP1 starts at 0x19e0, and its entries lay 0x2c on.
    assert!(error.to_string().starts_with("at 0x19ec: entries points to 0x7f1a0c"), "{error}");
}

#[test]
fn a_count_of_more_than_there_is() {
    let piece = Piece::new("p").vertices([[0.; 3]; 4]).primitive(Primitive::bare([0, 1, 2]));
    let paths = ["vertex_count", "primitive_count", "corner_count"];
    assert_blamed(Format::ThreeDo, &piece.to_bytes(), &paths, fault);

    let gaf = ta::gaf(&[Sequence::new("s", [Frame::raw(1, 1, [0])])]);
    assert_blamed(Format::Gaf, &gaf, &["frame_count"], fault);
    let mut cob = Cob::new(4, 0);
    cob.routine("Create", 0, |it| _ = it.hide("flare"));
    let paths = ["script_count", "piece_count", "code_words"];
    assert_blamed(Format::Cob, &cob.to_bytes(), &paths, fault);
    let v1 = Hpi::new().file("f", "x", Method::Stored).to_bytes();
    assert_blamed(Format::Hpi, &v1, &["entry_count"], fault);
    let v2 = Hpi2::new().file("f", "x", Method::Stored).to_bytes();
    assert_blamed(Format::Hpi, &v2, &["file_count"], fault);
    let archive = rarc("a", &[("f".into(), vec![1])]);
    assert_blamed(Format::Rarc, &archive, &["node_count", "info/entry_count", "names_size"], fault);
    let (_, bck) = j3d::small_files().into_iter().find(|it| it.0.ends_with(".bck")).unwrap();
    assert_blamed(Format::Bck, &bck, &["joint_count"], fault);
}

#[test]
fn one_primitive_too_many_is_the_counts_fault_though_it_fits_in_the_file() {
    let piece = Piece::new("a long name").vertices([[0.; 3]; 4]);
    let piece = piece.primitive(Primitive::bare([0, 1, 2])).child(Piece::new("child"));
    assert_eq!(fault(Format::ThreeDo, &patched(piece.to_bytes(), 8, 2)), Some(8));
}

#[test]
fn a_map_is_refused_past_8192_cells_a_side() {
    let words = [0x2000, 2, 8194, 64, 64, 64, 0, 0, 64, 0, 0, 0, 0, 0, 0, 0_u32];
    let error = hexcavate_core::ta::Map::parse_tnt(words.map(u32::to_le_bytes).as_flattened());
    let error = error.unwrap_err();
    assert_eq!((error.kind(), error.offset()), (ErrorKind::Limit, Some(8)));
}
