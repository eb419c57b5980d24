//! Ways to hold a dissection of a big-endian file to account.

use hexcavate_core::{Asset, Dissection, Error, Field, Format, Role, Span};
use hexcavate_samples::{corpus, games};

use crate::{children, dissect};

/// Every innermost field, with the labels on the way to it. It opens each list, which
/// `unclaimed` takes on trust.
fn walk(
    dissection: &Dissection,
    fields: &[Field],
    above: &str,
    each: &mut dyn FnMut(&str, &Field),
) {
    for field in fields {
        let path = format!("{above}/{}", field.label());
        match field.role {
            Role::Group => walk(dissection, &children(dissection, field), &path, each),
            _ => each(&path, field),
        }
    }
}

/// Each byte is in a field, and no field is a fault or a stretch that was given up on.
#[track_caller]
pub fn assert_explained(dissection: &Dissection, name: &str) {
    let mut is_claimed = vec![false; dissection.size() as usize];
    walk(dissection, dissection.fields(), "", &mut |path, field| {
        let is_vague = matches!(field.name, "unknown" | "record" | "data");
        assert!(field.role != Role::Fault && !is_vague, "{name}: {path}: {field:?}");
        is_claimed[field.span.start as usize..field.span.end() as usize].fill(true);
    });
    assert_eq!(is_claimed.iter().position(|&it| !it), None, "{name} has an unclaimed byte");
}

/// The first innermost field whose path ends so.
#[track_caller]
pub fn field(dissection: &Dissection, end: &str) -> Field {
    let mut found = None;
    walk(dissection, dissection.fields(), "", &mut |path, field| {
        if found.is_none() && path.ends_with(end) {
            found = Some(field.clone());
        }
    });
    found.expect(end)
}

/// Its value, and then its meaning.
#[track_caller]
pub fn shown(dissection: &Dissection, end: &str) -> String {
    let Field { value, meaning, .. } = field(dissection, end);
    meaning.map_or(value.to_string(), |meaning| format!("{value}: {meaning}"))
}

/// The file with another value in one field, and where that is.
#[track_caller]
pub fn with_field(format: Format, bytes: &[u8], end: &str, value: u32) -> (Vec<u8>, u64) {
    let (Span { start, len, .. }, mut bytes) =
        (field(&dissect(format, bytes), end).span, bytes.to_vec());
    bytes[start as usize..][..len as usize]
        .copy_from_slice(&value.to_be_bytes()[4 - len as usize..]);
    (bytes, start)
}

/// Each field's value is refused, at that field and in those words, by loading and dissection alike.
#[track_caller]
pub fn assert_refused(
    format: Format,
    bytes: &[u8],
    parse: fn(&[u8]) -> Option<Error>,
    cases: &[(&str, u32, &str)],
) {
    for &(end, value, words) in cases {
        let (damaged, at) = with_field(format, bytes, end, value);
        let error = parse(&damaged).expect(end);
        assert!(error.offset() == Some(at) && error.cause().contains(words), "{end}: {error}");
        assert_eq!(dissect(format, &damaged).fault(), Some(&error));
    }
}

/// With each byte changed in turn, and cut at each length, loading and dissection end alike.
pub fn assert_survives_damage(format: Format, bytes: &[u8], parse: fn(&[u8]) -> Option<Error>) {
    let mut refused = 0;
    for at in 0..bytes.len() {
        let changed = |byte| [&bytes[..at], &[byte], &bytes[at + 1..]].concat();
        for damaged in [bytes[..at].to_vec(), changed(0xff), changed(bytes[at] ^ 0x11)] {
            let (error, dissection) = (parse(&damaged), dissect(format, &damaged));
            assert_eq!(dissection.fault(), error.as_ref(), "{at:#x}");
            assert!(error.as_ref().is_none_or(|error| error.offset().is_some()), "{error:?}");
            dissection.unclaimed();
            dissection.locate(Span::new(at as u64, 1));
            refused += usize::from(error.is_some());
        }
    }
    assert!(refused > 0);
}

/// The real files of one format that a table of expected values lists.
pub fn real_rows(table: &str, format: Format) -> Vec<(String, Asset, serde_json::Value)> {
    let Some(root) = games("") else { return Vec::new() };
    let Some(table) = corpus(&format!("../real/{table}")) else { return Vec::new() };
    let (table, column) = (std::fs::read_to_string(table).unwrap(), format!("\t{}\t", format.id()));
    let rows = table.lines().filter_map(|row| row.split_once(&column)).map(|(path, expected)| {
        let whole = root.join(path);
        let outer = whole.ancestors().find(|it| it.is_file()).expect(path);
        let mut asset = Asset::open(outer).unwrap().in_game(path.split('/').next().unwrap());
        if outer != whole {
            asset = asset.member(whole.strip_prefix(outer).unwrap().to_str().unwrap()).unwrap();
        }
        assert_eq!(asset.format(), format, "{path}");
        (path.to_owned(), asset, serde_json::from_str(expected).unwrap())
    });
    let rows: Vec<_> = rows.collect();
    assert!(!rows.is_empty());
    rows
}
