//! A parser of your own, which loads and dissects: `cargo run --example own_format`.

use std::rc::Rc;

use hexcavate_core::{ByteOrder, Dissection, Reader, Result, Span};

/// A header that points to a table of scores.
const FILE: &[u8] = b"SCOR\0\x02\0\0\0\x0aAda\0\x01\x2cBen\0\0\x63";

fn read_scores(r: &mut Reader<'_>) -> Result<Vec<(String, u16)>> {
    let r = &mut r.with_byte_order(ByteOrder::Big);
    let (count, table) = r.record("header", |r| {
        r.magic(b"SCOR")?;
        Ok((r.u16("count")?, r.pointer("table")?))
    })?;
    r.follow(table)?
        .array("scores", count.into(), 6, |r| Ok((r.padded_str("name", 4)?, r.u16("points")?)))
}

fn main() -> Result<()> {
    println!("{:?}", read_scores(&mut Reader::new(FILE))?);
    let dissection = Dissection::of(Rc::new(FILE), read_scores);
    dissection.visit(Span::new(0, dissection.size()), &mut |path| {
        let labels: Vec<_> = path.iter().map(|(_, field)| field.label()).collect();
        let (_, field) = &path[path.len() - 1];
        println!("{:#04x}  {} = {}", field.span.start, labels.join("/"), field.value);
    });
    Ok(())
}
