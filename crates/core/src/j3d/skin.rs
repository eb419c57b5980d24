//! EVP1 and DRW1: the matrices that vertices are bound to.

use super::Model;
use super::blocks::{File, read_count, table, up_to_next};
use crate::read::Reader;
use crate::{Result, Span};

/// A blend of joints. Its vertices are stored in model space, in the bind pose.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Envelope {
    /// Each joint's index and weight.
    pub influences: Vec<(u16, f32)>,
}

/// What moves a vertex.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum DrawMatrix {
    /// One joint, in whose space the vertex is stored.
    Joint(u16),
    /// The envelope of this index.
    Envelope(u16),
}

#[derive(Default)]
pub(super) struct Skin {
    pub(super) envelopes: Vec<Envelope>,
    pub(super) inverse_binds: Vec<[[f32; 4]; 3]>,
    pub(super) at: u64,
}

pub(super) fn read_envelopes(file: &mut File<'_>, r: &mut Reader<'_>, block: Span) -> Result<Skin> {
    const MATRIX_SIZE: usize = 0x30;
    let count = read_count(r)?;
    let mut pointer = |name| file.suspects.table(r, block, name);
    let tables = [
        pointer("influence_counts")?,
        pointer("joints")?,
        pointer("weights")?,
        pointer("inverse_binds")?,
    ];
    let [counts, joints, weights, matrices] = tables;
    file.suspects.counts(block, count, counts, 1);
    let counts = table(r, counts, count.into(), 1, |r| r.u8("count"))?;
    let total = counts.iter().map(|&count| usize::from(count)).sum();
    let joints = table(r, joints, total, 2, |r| r.u16("joint"))?;
    let weights = table(r, weights, total, 4, |r| r.f32("weight"))?;
    let mut influences = joints.into_iter().zip(weights);
    let envelopes = counts
        .into_iter()
        .map(|count| Envelope { influences: influences.by_ref().take(count.into()).collect() });
    // There is one for each joint, but their count comes later. Padding is less than one.
    let room = up_to_next(block, matrices.target, tables.iter().map(|table| table.target));
    let stored = if matrices.target == 0 { 0 } else { room.len as usize / MATRIX_SIZE };
    let inverse_binds = table(r, matrices, stored, MATRIX_SIZE, |r| {
        Ok([r.floats("row_0")?, r.floats("row_1")?, r.floats("row_2")?])
    })?;
    Ok(Skin { envelopes: envelopes.collect(), inverse_binds, at: block.start })
}

pub(super) fn read_draw_matrices(
    file: &mut File<'_>,
    r: &mut Reader<'_>,
    block: Span,
) -> Result<(Vec<DrawMatrix>, u64)> {
    let count = read_count(r)?;
    let kinds = file.suspects.table(r, block, "kinds")?;
    let indices = file.suspects.table(r, block, "indices")?;
    file.suspects.counts(block, count, indices, 2);
    let count = count.into();
    let kinds = table(r, kinds, count, 1, |r| r.choice("kind", &["joint", "envelope"]))?;
    let matrices = kinds.into_iter().zip(table(r, indices, count, 2, |r| r.u16("index"))?);
    let matrices = matrices.map(|(kind, index)| match kind {
        0 => DrawMatrix::Joint(index),
        _ => DrawMatrix::Envelope(index),
    });
    Ok((matrices.collect(), indices.target))
}

/// Makes every index lead somewhere, so that users of the model need not check.
pub(super) fn mend(file: &mut File<'_>, model: &mut Model, envelopes_at: u64, indices_at: u64) {
    let joints = model.joints.len();
    for (index, envelope) in model.envelopes.iter_mut().enumerate() {
        let stored = envelope.influences.len();
        envelope
            .influences
            .retain(|&(joint, weight)| usize::from(joint) < joints && weight.is_finite());
        if envelope.influences.len() < stored {
            file.warn(envelopes_at, || format!("envelope {index} has a bad joint or weight"));
        }
        if envelope.influences.is_empty() {
            envelope.influences.push((0, 1.0));
        }
    }
    if !model.envelopes.is_empty() {
        let mut used = model.envelopes.iter().flat_map(|envelope| &envelope.influences);
        if used.any(|&(joint, _)| usize::from(joint) >= model.inverse_binds.len()) {
            file.warn(envelopes_at, || "some joints have no inverse bind matrix".into());
        }
        let identity = [[1.0, 0.0, 0.0, 0.0], [0.0, 1.0, 0.0, 0.0], [0.0, 0.0, 1.0, 0.0]];
        model.inverse_binds.resize(joints, identity);
    }
    for (at, matrix) in (indices_at..).step_by(2).zip(&mut model.draw_matrices) {
        let (kind, index, count) = match *matrix {
            DrawMatrix::Joint(index) => ("joint", index, joints),
            DrawMatrix::Envelope(index) => ("envelope", index, model.envelopes.len()),
        };
        if usize::from(index) >= count {
            file.warn(at, || format!("there is no {kind} {index}; joint 0 stands in"));
            *matrix = DrawMatrix::Joint(0);
        }
    }
    if model.draw_matrices.is_empty() {
        model.draw_matrices.push(DrawMatrix::Joint(0));
    }
}
