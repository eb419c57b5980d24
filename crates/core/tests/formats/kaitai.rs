//! Templates, on bytes that are laid out by hand.

use std::cell::Cell;
use std::rc::Rc;

use hexcavate_core::kaitai::{NewField, Template};
use hexcavate_core::{Dissection, ErrorKind, Field, Result, Role, Source, Span};

use crate::children;

fn parse(text: &str) -> Result<Template> {
    Template::parse("a.ksy", text, &mut |_, name| {
        Ok((name.into(), "meta: {id: pair}\nseq: [{id: both, type: u2be}]".into()))
    })
}

fn dissect(text: &str, bytes: &[u8]) -> Dissection {
    parse(text).unwrap().layer(Rc::new(bytes.to_vec())).dissect()
}

/// Each innermost field, as `way=value@offset`.
fn leaves(dissection: &Dissection, way: &str, fields: &[Field]) -> Vec<String> {
    let of = |field: &Field| match field.role {
        Role::Group => {
            leaves(dissection, &format!("{way}{}.", field.label()), &children(dissection, field))
        }
        _ => vec![format!(
            "{way}{}={}@{}",
            field.label(),
            field.meaning.clone().unwrap_or(field.value.to_string()),
            field.span.start
        )],
    };
    fields.iter().flat_map(of).collect()
}

fn spelt(text: &str, bytes: &[u8]) -> String {
    let dissection = dissect(text, bytes);
    leaves(&dissection, "", dissection.fields()).join(" ")
}

const ARCHIVE: &str = "
meta: {id: pack, endian: le, file-extension: [PAK], imports: [pair], encoding: ascii}
seq:
  - {id: magic, contents: [P, 0x4b]}
  - {id: wide, type: b1}
  - {id: kind, type: b7, enum: kinds}
  - {id: entries, type: entry(_index + 1), repeat: until, repeat-until: _.name == 'z'}
instances:
  half: {value: '-7 / 2 + -7 % 2 * 100'}
enums:
  kinds: {2: map}
types:
  entry:
    params: [{id: key, type: u1}]
    seq:
      - {id: name, type: strz}
      - {id: at, type: u1}
    instances:
      body:
        {pos: at, size: 2, process: xor(key), type: {switch-on: name, cases: {'\"z\"': pair}}}
";

#[test]
fn an_archive_is_read_by_its_description() {
    let bytes = b"PK\x82a\0\x09z\0\x0b\x11\x21\x03\x00";
    // 0x0300 ^ 0x0202 is 0x0102, and -7 / 2 rounds down to -4 with 1 left.
    let expected = "magic=50 4b@0 wide=true@2 kind=map@2 entries.entries[0].name=a@3 entries.entries[0].at=9@5 \
        entries.entries[0].body=10 20@9 entries.entries[0].key=1@3 entries.entries[1].name=z@6 entries.entries[1].at=11@8 \
        entries.entries[1].body.both=258@11 entries.entries[1].key=2@6 half=96@0";
    for text in [ARCHIVE.into(), format!("\u{feff}{}", ARCHIVE.replace('\n', "\r\n"))] {
        assert_eq!(spelt(&text, bytes), expected);
    }
    let (dissection, template) = (dissect(ARCHIVE, bytes), parse(ARCHIVE).unwrap());
    assert_eq!(dissection.unclaimed(), []);
    assert_eq!(dissection.locate(Span::new(12, 1)).last().unwrap().1.name(), "both");
    assert_eq!((template.magic(), template.suffixes()), (b"PK".to_vec(), vec!["pak".into()]));

    let packed = miniz_oxide::deflate::compress_to_vec_zlib(&[1, 2], 6);
    let text = "meta: {imports: [pair]}\nseq: [{id: a, size-eos: true, process: zlib, type: pair}]";
    assert_eq!(spelt(text, &packed), "a.both=258@0 a._raw=@0");
}

/// The word at each multiple of 4 is its own offset.
struct Counting(Cell<u64>);

impl Source for Counting {
    fn size(&self) -> u64 {
        100 << 20
    }

    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> Result<()> {
        self.0.update(|it| it + buffer.len() as u64);
        (offset..)
            .zip(buffer)
            .for_each(|(at, byte)| *byte = (at & !3).to_le_bytes()[at as usize % 4]);
        Ok(())
    }
}

#[test]
fn a_long_list_is_read_only_where_it_is_looked_at() {
    let text = "seq: [{id: all, type: two, repeat: eos}]\ntypes: {two: {seq: [{id: a, type: u4le}, {id: b, type: u4le}]}}";
    let source = Rc::new(Counting(Cell::new(0)));
    let dissection = parse(text).unwrap().layer(source.clone()).dissect();
    assert_eq!(dissection.child_count(&dissection.fields()[0]), 100 << 17);
    let way = dissection.locate(Span::new(80_000_005, 1));
    assert_eq!(
        (way[1].1.label(), way[2].1.value.to_string()),
        ("all[10000000]".into(), "80000004".into())
    );
    assert!(dissection.unclaimed().is_empty() && source.0.get() < 100_000);

    // Item n has n % 3 bytes after its count, and the last is cut.
    let bytes =
        Vec::from_iter((0..1001).flat_map(|n| [(n % 3) as u8; 3].into_iter().take(1 + n % 3)));
    let text = "seq: [{id: all, type: one, repeat: eos}]\ntypes: {one: {seq: [{id: n, type: u1}, {id: rest, size: n}]}}";
    let dissection = dissect(text, &bytes[..bytes.len() - 1]);
    assert_eq!(
        leaves(&dissection, "", &dissection.children(&dissection.fields()[0], 902..903)),
        ["all[902].n=2@1803", "all[902].rest=02 02@1804"]
    );
    assert_eq!(dissection.fault().unwrap().offset(), Some(2000));
}

fn first_fault(dissection: &Dissection, fields: &[Field]) -> Option<String> {
    let own = |it: &Field| (it.role == Role::Fault).then(|| it.value.to_string());
    fields
        .iter()
        .find_map(|it| own(it).or_else(|| first_fault(dissection, &dissection.children(it, 0..4))))
}

#[test]
fn a_hostile_template_meets_a_limit_that_names_its_line() {
    let doubling =
        String::from_iter((1..60).map(|n| format!("\n  s{n}: {{value: s{0} + s{0}}}", n - 1)));
    for (text, cause) in [
        ("meta: {id: a}\nseq: [{id: b, type: a}]", "the limit"),
        ("seq:\n- {id: b, size: 0, repeat: eos}", "take no bytes"),
        ("seq:\n- {id: b, size: 0, repeat: expr, repeat-expr: 0xffffffffffff}", "take no bytes"),
        ("seq:\n- {id: b, type: u1, repeat: expr, repeat-expr: 0xffffffffffff}", "needs 1 bytes"),
        ("seq:\n- {id: b, size: 0xffffffffffff}", "4 remain"),
        ("instances:\n  b: {value: c + 1}\n  c: {value: 1 / (b - b)}", "depends on itself"),
        ("instances:\n  b: {value: 1 / 0}", "1 / 0 has no value"),
        ("instances:\n  b: {pos: 9, type: u1}", "past the end"),
        ("meta: {id: a}\ninstances: {b: {pos: 0, type: a}, c: {value: b.c}}", "limit"),
        (&format!("instances:\n  s0: {{value: '\"ab\"'}}{doubling}"), "steps a byte"),
        (
            "seq:\n- {id: b, type: c, repeat: expr, repeat-expr: 99999}\ntypes: {c: {seq: [{id: d, size: 0, repeat: expr, repeat-expr: 99999}]}}",
            "steps a byte",
        ),
    ] {
        let dissection = dissect(text, &[0; 4]);
        let fault = dissection.fault().map(|it| it.to_string());
        let fault = fault.or_else(|| {
            dissection
                .fields()
                .iter()
                .find(|it| it.role == Role::Fault)
                .map(|it| it.value.to_string())
        });
        let fault = fault.or_else(|| first_fault(&dissection, dissection.fields())).expect(text);
        assert!(fault.contains(cause) && fault.contains(" of a.ksy: "), "{text}: {fault}");
    }
    let error = dissect("seq:\n- {id: a, type: u1}\n- {id: b, type: u1, valid: {max: 3}}", &[0, 4])
        .fault()
        .unwrap()
        .to_string();
    assert_eq!(error, "at 0x1: b, on line 3 of a.ksy: expected at most 3, found 4");
}

#[test]
fn a_slip_is_refused_at_its_line() {
    let aliases =
        String::from_iter((1..40).map(|n| format!("\n-a{n}: &a{n} [*a{0}, *a{0}]", n - 1)));
    for (text, line, cause) in [
        ("seq:\n- id: a\n  tpye: u1", 3, "\"tpye\" is no key"),
        ("seq:\n- id: a\n  type: u4", 3, "no byte order"),
        ("seq:\n- id: a\n  type: thing", 3, "no type thing"),
        ("seq:\n- id: a\n  size: (1 +", 3, "expected a name"),
        ("seq:\n- id: a\n  size: 1\n  process: my.own", 4, "only xor"),
        ("seq:\n- id: a\n\tsize: 1", 2, "tab"),
        (&format!("seq:\n- size: {}1", "(".repeat(9999)), 2, "nests deeper"),
        (&format!("seq:\n- size: 1{}", "+1".repeat(9999)), 2, "nests deeper"),
    ] {
        let error = parse(text).err().expect(text);
        assert!(error.cause().contains(cause), "{error}");
        assert_eq!(
            (error.file(), error.line_and_column().unwrap().0),
            (Some("a.ksy"), line),
            "{error}"
        );
    }
    assert_eq!(parse(&format!("-a0: &a0 1{aliases}")).err().unwrap().kind(), ErrorKind::Limit);
}

#[test]
fn a_template_grows_by_pointing() {
    let bytes = b"AB\0\x01\0\x02\x07\0\x03\x08\x09";
    let mut text = "# Mine.\nmeta:\n  id: a\n  endian: be\n".to_owned();
    for (name, type_name, start, len, records) in [
        ("Magic", "str", 0, 2, None),
        ("the last", "u1", 10, 1, None),
        ("pair", "u1", 2, 2, None),
        ("rows", "u2", 4, 2, Some((2, 3))),
        ("tail", "u1", 9, 1, None),
    ] {
        let mut new = NewField::default();
        (new.name, new.type_name, new.span, new.records) =
            (name.into(), type_name.into(), Span::new(start, len), records);
        text = parse(&text).unwrap().with_field(Rc::new(bytes.to_vec()), &new).unwrap();
    }
    let expected = "magic=AB@0 pair.pair[0]=0@2 pair.pair[1]=1@3 rows.rows[0].first=2@4 rows.rows[0].tail=7@6 \
        rows.rows[1].first=3@7 rows.rows[1].tail=8@9 the_last=9@10";
    assert_eq!(spelt(&text, bytes), expected, "{text}");
    assert!(text.starts_with("# Mine.\n"));
}
