//! Tables of hand-laid records.

use std::rc::Rc;

use hexcavate_core::{Dissection, Format, Reader, Source};
use hexcavate_table::{STEP, Sort, Table};

/// Records of a name in 12 bytes, two coordinates, and two spare bytes.
fn table(records: &[(&str, i32)]) -> Table {
    let record = |(name, x): &(&str, i32)| {
        [format!("{name:\0<12}").as_bytes(), &x.to_le_bytes(), &[7, 0xab, 0xcd]].concat()
    };
    let bytes: Rc<dyn Source> = Rc::new(records.iter().flat_map(record).collect::<Vec<_>>());
    let dissection = Rc::new(Dissection::of(bytes.clone(), |r: &mut Reader<'_>| {
        r.list("things", r.extent().len / 19, 19, |r| {
            r.padded_str("name", 12)?;
            r.record("at", |r| r.i32("x").and(r.u8("y")))?;
            r.unused(1).and(r.unused(1))
        })
    }));
    Table::new(dissection.clone(), bytes, Some(&dissection.fields()[0])).unwrap()
}

fn csv(table: &mut Table) -> String {
    while table.scan() > 0 {}
    String::from_utf8(table.csv(0..u64::MAX).unwrap()).unwrap()
}

#[test]
fn a_record_is_a_row_of_its_innermost_fields() {
    let expected = "\"#\",\"file offset\",\"name\",\"at.x\",\"at.y\",\"unused\",\"unused (2)\"\n\
                    0,0,\"a,\"\"b\",-5,7,\"0xab\",\"0xcd\"\n";
    assert_eq!(csv(&mut table(&[("a,\"b", -5)])), expected);
}

#[test]
fn no_text_becomes_a_formula_or_a_command() {
    for (name, cell) in [
        ("=1+1", r#""'=1+1""#),
        ("+A1", r#""'+A1""#),
        ("-2+3", r#""'-2+3""#),
        ("@SUM(A1)", r#""'@SUM(A1)""#),
        (" =1", r#"" '=1""#),
        ("\t=1", r#""\t'=1""#),
        ("a;=1", r#""a;'=1""#),
        ("a\r=1\x1b[2J", r#""a\r=1\u{1b}[2J""#),
        ("a-b", r#""a-b""#),
        ("-2.5", "-2.5"),
    ] {
        let text = csv(&mut table(&[(name, 0)]));
        assert_eq!(text.lines().nth(1).unwrap().split(',').nth(2), Some(cell));
    }
}

#[test]
fn a_long_list_sorts_by_number_and_keeps_ties_in_order() {
    let count = 2 * STEP as i32 + 2;
    let mut table = table(&(0..count).map(|index| ("", 100 - index / 2)).collect::<Vec<_>>());
    table.rows(0..1);
    let mut first_rows = |is_descending| {
        table.sort(Some(Sort { column: 1, is_descending })).unwrap();
        while table.scan() > 0 {}
        let rows: Vec<_> = table.rows(0..3).iter().map(|record| record.index as i32).collect();
        (rows, table.row_of(1))
    };
    assert_eq!(first_rows(false), (vec![count - 2, count - 1, count - 4], Some(count as u64 - 1)));
    assert_eq!(first_rows(true), (vec![0, 1, 2], Some(1)));
}

#[test]
fn records_that_repeat_among_other_fields_are_a_table_too() {
    let text = b"[UNIT]{ cost=90; // dear\n name=Mole; speed=100; }";
    let layer = Format::Tdf.layers(Rc::new(*text)).remove(0);
    let dissection = Rc::new(layer.dissect());
    assert!(Table::new(dissection.clone(), layer.bytes.clone(), None).is_none());
    let mut table =
        Table::new(dissection.clone(), layer.bytes, dissection.fields().first()).unwrap();
    table.rows(0..1);
    let column = table.columns().iter().position(|name| name == "value").unwrap();
    table.sort(Some(Sort { column, is_descending: false })).unwrap();
    assert_eq!(table.scan(), 0);
    let rows = table.rows(0..9);
    let values = rows.iter().map(|row| row.cells[column].as_ref().unwrap().value.to_string());
    assert!(values.eq(["90", "100", "Mole"]));
    assert_eq!((table.row_of(rows[2].place), table.row_of(0)), (Some(2), None));
}
