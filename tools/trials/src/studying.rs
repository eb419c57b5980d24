//! The trials of the tools for studying files: templates, and diffs.

use std::rc::Rc;

use hexcavate_core::kaitai::{NewField, Template};
use hexcavate_core::{Dissection, Field, Span, decode_text};
use hexcavate_engine::diff::{Diff, Sides};
use pollster::block_on;

use crate::importing::bytes_of;
use crate::{Files, mount};

const TEMPLATE: &str = r#"meta:
  id: a
  endian: {switch-on: 1, cases: {1: le, _: be}}
  encoding: cp437
seq:
  - {id: magic, contents: [K, 1]}
  - {id: bits, type: b3le, repeat: expr, repeat-expr: 2, enum: e}
  - id: items
    type: item(_index)
    repeat: until
    repeat-until: _.len == 0 or _io.eof
instances:
  sum: {value: 'f"{items.last.len * 2 % 3}{magic.max << 1}".to_i + sizeof<u2> - [1, 2][0]'}
  again: {pos: 1, io: _root._io, size: 2, process: 'xor([1])', type: u2}
enums:
  e: {1: one}
types:
  item:
    params: [{id: n, type: u1}]
    seq:
      - {id: len, type: u1, valid: {max: 9}}
      - {id: body, size: len, terminator: 0, type: {switch-on: n, cases: {0: str, 1: a}}, if: 'not (len > 8 ? true : false)'}
"#;

pub(crate) fn templates() -> Files {
    vec![
        ("a.ksy".into(), TEMPLATE.into()),
        ("a.bin".into(), b"K\x01\x09\x02ab\x04K\x01\x01\x00\x00".into()),
    ]
}

fn walk(dissection: &Dissection, fields: &[Field], left: &mut u32) {
    for field in fields {
        let Some(rest) = left.checked_sub(1) else { return };
        *left = rest;
        assert!(field.span.len == 0 || field.span.end() <= dissection.size(), "{field:?}");
        let count = dissection.child_count(field);
        walk(dissection, &dissection.children(field, count.saturating_sub(4)..count), left);
    }
}

pub(crate) fn dissect(files: Files, _: &str) {
    let (text, bytes) =
        (decode_text(bytes_of(&files, "a.ksy")), Rc::new(bytes_of(&files, "a.bin").to_vec()));
    let template =
        match Template::parse("a.ksy", &text, &mut |_, _| Ok(("b.ksy".into(), text.to_string()))) {
            Ok(template) => template,
            Err(error) => return assert!(error.file().is_some(), "no file is named in: {error}"),
        };
    let dissection = template.layer(bytes.clone()).dissect();
    walk(&dissection, dissection.fields(), &mut 2000);
    assert!(dissection.unclaimed().iter().all(|it| it.end() <= dissection.size()));
    dissection.locate(Span::new(4, 1));
    let mut new = NewField::default();
    (new.name, new.type_name, new.span) =
        ("x".into(), "u1".into(), Span::new(bytes.len().min(7) as u64, 0));
    template.with_field(bytes, &new).ok();
}

/// Each file, and again as it was.
pub(crate) fn originals(files: &Files) -> Files {
    files.iter().map(|(name, bytes)| (format!("before/{name}"), bytes.clone())).collect()
}

pub(crate) fn diff(files: Files, path: &str) {
    let Ok(explorer) = mount(files) else { return };
    let [Ok(before), Ok(after)] =
        [&format!("before/{path}"), path].map(|it| block_on(explorer.find(it)))
    else {
        return;
    };
    let mut diff = Diff::new([&explorer; 2], [before, after], false);
    while let Some(found) = block_on(diff.next()) {
        for difference in found.iter().flatten().take(2) {
            block_on(Sides::of([&explorer; 2], &difference.detail)).ok();
        }
    }
}
