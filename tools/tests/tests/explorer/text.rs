//! Lines, Find and the search of all files, in text that is not UTF-8.

use hexcavate_protocol::Session;
use hexcavate_protocol::messages::{Cursor, Pattern, Search};

use crate::{ask, mount, open, target};

/// 日本語.
const JAPANESE: &[u8] = b"\x93\xfa\x96\x7b\x8c\xea";

fn session() -> Session {
    let utf16 = "\u{feff}ab\r\nGröße\n".encode_utf16().flat_map(u16::to_le_bytes);
    Session::new(mount(vec![
        ("ansi.txt", b"Die Gr\xf6\xdfe der \xc9cole\r\n".to_vec()),
        ("binary.dat", [b"\0\0\xff", JAPANESE, b"\0"].concat()),
        ("jis.txt", [b"a", &*JAPANESE.repeat(2)].concat()),
        ("utf16.txt", utf16.collect()),
        ("utf8.txt", "Größe 門".into()),
    ]))
}

#[test]
fn lines_name_their_encoding_and_break_between_letters() {
    let session = session();
    let lines = |path| {
        assert!(open(&session, path).layers[0].is_text, "{path}");
        let it =
            ask!(session, Lines { file: target(path, "decoded"), width: 8, first: 0, count: 9 });
        (it.encoding, it.rows.iter().map(|row| row.span.len).collect::<Vec<_>>())
    };
    assert_eq!(lines("ansi.txt").0, "windows-1252");
    assert_eq!(lines("jis.txt"), ("Shift_JIS", vec![1 + 3 * 2, 3 * 2]));
    assert_eq!(lines("utf16.txt"), ("UTF-16LE", vec![2 * 5, 2 * 6]));
}

#[test]
fn a_word_is_found_in_the_files_own_encoding() {
    let session = session();
    let find = |path, text: &str| {
        let (file, pattern) = (target(path, "decoded"), Pattern::Text(text.into()));
        match ask!(session, Find { file, pattern, fold: true, from: 0, backwards: false }) {
            Search::Found { at, len } => Some((at, len)),
            _ => None,
        }
    };
    assert_eq!(find("ansi.txt", "größe"), Some((4, 5)));
    assert_eq!(find("ansi.txt", "école"), Some((14, 5)));
    assert_eq!(find("jis.txt", "本語"), Some((3, 4)));
    assert_eq!(find("binary.dat", "日本"), Some((3, 4)));
    assert_eq!(find("utf16.txt", "AB"), Some((2, 4)));
    // The first byte of 門 is é in Windows-1252.
    assert_eq!(find("utf8.txt", "é"), None);

    while ask!(session, Index).waiting > 0 {}
    let pattern = Pattern::Text("Größe".into());
    let found = ask!(session, Grep { pattern, fold: true, from: Cursor::default() }).found;
    let paths: Vec<_> = found.iter().map(|it| &it.place.path).collect();
    assert_eq!(paths, ["ansi.txt", "utf16.txt", "utf8.txt"]);
    assert!(found[0].name.starts_with("Die Größe der"));
}
