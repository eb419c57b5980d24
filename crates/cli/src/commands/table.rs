//! `dissect --csv`: one list of records as a table.

use std::io::Write;
use std::rc::Rc;

use hexcavate_core::{Dissection, Field, Layer, Value};
use hexcavate_table::{STEP, Table};
use hexcavate_vfs::Entry;

use crate::failure::{Failure, Result};

/// A step of the path is looked for among this many fields.
const MOST_SEARCHED: u64 = 1 << 20;

pub fn run(entry: &Entry, layer: &Layer, list: &str, out: &mut dyn Write) -> Result<()> {
    let dissection = Rc::new(layer.dissect());
    let fault = || dissection.fault().map(|fault| Failure::from(entry.blame(fault.clone())));
    let mut table = find(&dissection, layer, list).map_err(|failure| fault().unwrap_or(failure))?;
    while table.scan() > 0 {}
    for start in (0..table.record_count()).step_by(STEP as usize) {
        out.write_all(&table.csv(start..start + STEP)?)?;
    }
    fault().map_or(Ok(()), Err)
}

fn find(dissection: &Rc<Dissection>, layer: &Layer, list: &str) -> Result<Table> {
    let groups_in = |parent: Option<&Field>| {
        let fields = dissection.fields_in(parent, 0..MOST_SEARCHED).into_iter();
        fields.filter(|field| dissection.child_count(field) > 0)
    };
    let missing = |parent: Option<&Field>| {
        let labels: Vec<_> = groups_in(parent).take(20).map(|field| field.label()).collect();
        let place = parent.map_or("the top".into(), Field::label);
        let labels = if labels.is_empty() { "none".into() } else { labels.join(", ") };
        Failure::Usage(format!(
            "--csv {list} is no list of records; the groups in {place}: {labels}"
        ))
    };
    let mut parent = None;
    for step in list.split('/').filter(|step| !matches!(*step, "" | ".")) {
        let is_named =
            |field: &Field| field.label() == step || field.value == Value::Text(step.into());
        let found = groups_in(parent.as_ref()).find(is_named);
        parent = Some(found.ok_or_else(|| missing(parent.as_ref()))?);
    }
    let table = Table::new(dissection.clone(), layer.bytes.clone(), parent.as_ref());
    table.ok_or_else(|| missing(parent.as_ref()))
}
