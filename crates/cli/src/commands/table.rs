//! `dissect --csv`: one list of records as a table.

use std::io::Write;
use std::rc::Rc;

use hexcavate_core::{Dissection, Field, Layer};
use hexcavate_table::{STEP, Table};
use hexcavate_vfs::Entry;

use crate::failure::{Failure, Result};
use crate::field_path::{self, Miss};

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
    let is_group = |dissection: &Dissection, field: &Field| dissection.child_count(field) > 0;
    let missing = |miss: Miss| {
        let choices = miss.choices(dissection, is_group);
        Failure::Usage(format!("--csv {list} is no list of records; the groups {choices}"))
    };
    let parent = field_path::find(dissection, list, is_group).map_err(missing)?;
    let table = Table::new(dissection.clone(), layer.bytes.clone(), parent.as_ref());
    table.ok_or_else(|| missing(Miss { parent: parent.map(Box::new) }))
}
