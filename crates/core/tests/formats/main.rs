//! The parsers, against the corpus, hand-laid bytes and seeded damage.

mod bad_input;
mod blame;
mod bos;
mod collision;
mod containers;
mod corpus;
mod cutscenes;
mod definitions;
mod explained;
mod games;
mod importing;
mod j3d_blend_shapes;
mod j3d_corpus;
mod j3d_damage;
mod j3d_quirks;
mod kaitai;
mod kaitai_suite;
mod library;
mod maps;
mod oogl_corpus;
mod oogl_input;
mod oogl_properties;
mod pictures;
mod properties;
mod stage_tables;
mod text;
mod writing;

use std::rc::Rc;

use hexcavate_core::{Dissection, Field, Format};

fn dissect(format: Format, bytes: &[u8]) -> Dissection {
    format.layers(Rc::new(bytes.to_vec()))[0].dissect()
}

fn children(dissection: &Dissection, field: &Field) -> Vec<Field> {
    dissection.children(field, 0..u64::MAX)
}

fn child(dissection: &Dissection, field: &Field, name: &str) -> Option<Field> {
    children(dissection, field).into_iter().find(|child| child.name == name)
}

fn patched(mut bytes: Vec<u8>, at: usize, value: u32) -> Vec<u8> {
    bytes[at..at + 4].copy_from_slice(&value.to_le_bytes());
    bytes
}
