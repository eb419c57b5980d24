//! Text as editors in other countries and on other systems save it.

use hexcavate_core::cd::Cue;
use hexcavate_core::ta::Tdf;
use hexcavate_core::{Format, Span, decode_text};
use hexcavate_samples::case;

use crate::{children, dissect};

fn utf16(text: &str, unit: fn(u16) -> [u8; 2]) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(unit).collect()
}

#[test]
fn even_a_few_letters_are_read_in_their_own_encoding() {
    let texts: [(&[u8], &str); 8] = [
        (b"caf\xe9", "café"),
        (b"na\xefve \x96 \x93so\x94\n", "naïve – “so”\n"),
        (b"\xd8 5 \xb5m\n", "Ø 5 µm\n"),
        (b"\x83\x5b\x83\x8b\x83\x5f\n", "ゼルダ\n"),
        (b"name=\x83\x65\x83\x58\x83\x67\n", "name=テスト\n"),
        (b"\x93\xfa\x96\x7b\x8c\xea\n", "日本語\n"),
        (b"\xef\xbb\xbfcaf\xc3\xa9", "café"),
        (b"\xfe\xff\0c\0\xe9", "cé"),
    ];
    for (bytes, text) in texts {
        assert_eq!(decode_text(bytes), text);
    }
    assert!(decode_text(b"caf\xc3\xa9 caf\xc3").starts_with("café caf"));
}

#[test]
fn utf_16_definitions_are_read_with_spans_in_the_stored_bytes() {
    let text = "[Größe]\r\n{\r\nx=1;\r\ny=2\r\n}";
    for unit in [u16::to_le_bytes, u16::to_be_bytes] {
        let bytes = utf16(text, unit);
        let Tdf { root, warnings, .. } = Tdf::parse(&bytes).unwrap();
        let section = root.section("Größe").unwrap();
        // The mark and 12 letters come before the 4 of "x=1;".
        assert_eq!((section.get("y"), section.settings[0].span), (Some("2"), Span::new(26, 8)));
        assert!(warnings[0].message.contains("UTF-16"));
        assert_eq!((warnings[1].offset, warnings[1].line_and_column), (38, Some((4, 1))));
        assert_eq!(dissect(Format::Tdf, &bytes).unclaimed(), []);
    }
}

#[test]
fn the_second_byte_of_a_japanese_letter_is_no_brace() {
    // 本 ends in the byte of "{".
    let tdf = Tdf::parse(b"[\x93\xfa\x96\x7b\x8c\xea]{a=1;}").unwrap();
    assert_eq!((&*tdf.root.sections[0].name, tdf.warnings), ("日本語", vec![]));
}

#[test]
fn no_break_spaces_are_spaces_with_one_warning() {
    let mut files = vec![
        "[UNITINFO]\n{\n\u{a0}UnitName\u{a0}=\u{a0}MAST\u{a0};\n\u{2003}Objectname=nowhere;}"
            .into(),
    ];
    files.extend(case("ta/nbsp.fbi").map(|path| std::fs::read(path).unwrap()));
    for bytes in files {
        let Tdf { root, warnings, .. } = Tdf::parse(&bytes).unwrap();
        let values = ["UnitName", "Objectname"].map(|key| root.sections[0].get(key));
        assert_eq!(values, [Some("MAST"), Some("nowhere")]);
        let [warning] = &warnings[..] else { panic!("{warnings:?}") };
        assert!(warning.message.contains("no-break") && warning.line_and_column == Some((3, 1)));
        assert_eq!(dissect(Format::Tdf, &bytes).unclaimed(), []);
    }
    let french = Tdf::parse("a=Tir\u{a0}!; // \u{a0}".as_bytes()).unwrap();
    assert_eq!((french.root.get("a"), &french.warnings[..]), (Some("Tir\u{a0}!"), &[][..]));
}

#[test]
fn a_number_that_the_game_would_misread_is_told_how_to_be_written() {
    let advice = |setting: &str| {
        let warnings = Tdf::parse(format!("{setting};").as_bytes()).unwrap().warnings;
        warnings.first().map(|it| it.message.rsplit("write ").next().unwrap().to_owned())
    };
    let meant = [
        ("1,5", "1.5"),
        ("-0,125", "-0.125"),
        (",04", ".04"),
        ("1,500", "1.500 or 1500"),
        ("1,234,567", "1234567"),
        ("12\u{a0}000", "12000"),
    ];
    for (value, meant) in meant {
        assert_eq!(advice(&format!("a={value}")).as_deref(), Some(meant));
    }
    for fine in ["a=1.5", "a=2, 4", "a=2,3,4", "numplayers=2,4", "a=Fast,light", "a=1,"] {
        assert_eq!(advice(fine), None, "{fine}");
    }
}

#[test]
fn a_cue_sheet_in_utf_16_names_its_image() {
    let sheet = "FILE \"tiny.bin\" BINARY\r\n TRACK 01 MODE1/2352\r\n  INDEX 01 00:00:00\r\n";
    let mut files = vec![utf16(sheet, u16::to_le_bytes), utf16(sheet, u16::to_be_bytes)];
    files.extend(case("ta/utf16.cue").map(|path| std::fs::read(path).unwrap()));
    for bytes in files {
        assert_eq!(Format::detect("a.cue", &bytes), Ok(Format::Cue));
        assert_eq!(Cue::parse(&bytes).unwrap().file, "tiny.bin");
        let dissection = dissect(Format::Cue, &bytes);
        let lines = children(&dissection, &dissection.fields()[0]);
        assert_eq!(lines.len(), 3);
        assert!(lines[2].value.to_string().contains("INDEX 01 00:00:00"));
    }
}

#[test]
fn a_gui_of_numbers_or_of_binary_data_is_not_tdf() {
    let detect = |text: &str| Format::detect("a.GUI", &text.as_bytes().to_vec()).unwrap();
    assert_eq!(detect("2 1 \r\n2 0 0 640 480 1 1 0 0 \r\n"), Format::KingdomsGui);
    assert_eq!(detect("\0\0HEADER\0\0\0\0\0\0"), Format::Unknown);
    assert_eq!(detect("[GADGET0]\r\n{\r\n}"), Format::Tdf);
}
