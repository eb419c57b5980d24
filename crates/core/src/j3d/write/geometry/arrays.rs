//! VTX1: each value once, in the old file's number format where that can hold it.

use foldhash::{HashMap, HashMapExt};

use super::super::blocks::{self, NewBlock, word, words};
use super::Mesh;
use super::snap::Snap;
use crate::Result;
use crate::gx::write::ALIGNMENT;
use crate::j3d::Model;
use crate::j3d::vertices::{ATTRIBUTES, COLOUR, END, F32, NORMAL, POSITION, S16, UV};

const RGBA8: u32 = 5;
/// An index has 16 bits, and all ones drops its vertex.
const MOST_VALUES: usize = 0xffff;
/// A fifth of a degree. Blender keeps normals less exactly than the file does.
const NORMAL_TOLERANCE: f32 = 3e-3;

/// An attribute, and each vertex's index into its array.
pub(super) type Column = (u32, Vec<u16>);

pub(super) struct Arrays {
    pub(super) block: Vec<u8>,
    /// By mesh, in the order that a vertex has them.
    pub(super) columns: Vec<Vec<Column>>,
    pub(super) position_count: usize,
}

fn largest<'a>(numbers: impl IntoIterator<Item = &'a f32>) -> f32 {
    numbers.into_iter().fold(0.0, |most, it| it.abs().max(most))
}

fn unit(vector: [f32; 3]) -> [f32; 3] {
    let length = vector.iter().map(|it| it * it).sum::<f32>().sqrt().max(f32::MIN_POSITIVE);
    vector.map(|it| it / length)
}

/// The fraction bits of an attribute that the file holds in 16 bits.
fn old_fraction(file: &[u8], attribute: u32) -> Option<u8> {
    let list = blocks::find(file, b"VTX1")?.table(file, 8)?;
    let mut formats =
        (list..).step_by(16).take(ATTRIBUTES.len()).take_while(|&at| word(file, at) != Some(END));
    let at = formats.find(|&at| word(file, at) == Some(attribute))?;
    file.get(at + 12).copied().filter(|&bits| word(file, at + 8) == Some(S16) && bits < 16)
}

/// More bits than before where new values need them and there is room, so that old ones stay
/// exact. `None` is for floats.
fn fraction(old: Option<u8>, numbers: &[Vec<f32>]) -> Option<u8> {
    let scale = |bits: u8| f32::from(1_u16 << bits);
    let fits = |bits: &u8| {
        numbers
            .iter()
            .flatten()
            .all(|it| (-32768.0..=32767.0).contains(&(it * scale(*bits)).round()))
    };
    let old = old.filter(fits)?;
    let is_exact = |it: &f32| (it * scale(old) - (it * scale(old)).round()).abs() < 0.02;
    if numbers.iter().flatten().all(is_exact) { Some(old) } else { (old..16).rev().find(fits) }
}

fn stored(numbers: &[f32], fraction: Option<u8>) -> Vec<u8> {
    let fixed =
        |bits: u8| numbers.iter().map(move |it| (it * f32::from(1_u16 << bits)).round() as i16);
    match fraction {
        Some(bits) => fixed(bits).flat_map(i16::to_be_bytes).collect(),
        // Adding zero turns -0 into 0.
        None => numbers.iter().flat_map(|it| (it + 0.0).to_be_bytes()).collect(),
    }
}

impl Arrays {
    pub(super) fn of(file: &[u8], model: &Model, meshes: &[Mesh]) -> Result<Self> {
        let old = || model.shapes.iter().flat_map(|shape| &shape.positions);
        let tolerance = |size: f32| (2e-6 * size).max(2e-3);
        let positions = Snap::new(tolerance(largest(old().flatten())), old().map(|&it| [it; 2]));
        let old = model.shapes.iter().flat_map(|shape| &shape.normals);
        let normals = Snap::new(NORMAL_TOLERANCE, old.map(|&it| [unit(it), it]));
        let numbers_of = |mesh: &Mesh, attribute| -> Vec<f32> {
            match attribute {
                POSITION => {
                    let snapped = |it: &[f32; 3]| positions.nearest(*it, tolerance(largest(it)));
                    mesh.positions.iter().flat_map(snapped).collect()
                }
                NORMAL => {
                    let snapped = |it: &[f32; 3]| normals.nearest(unit(*it), NORMAL_TOLERANCE);
                    mesh.normals.iter().flat_map(snapped).collect()
                }
                COLOUR..UV => Vec::new(),
                _ => mesh.uvs[(attribute - UV) as usize].as_flattened().to_vec(),
            }
        };
        let (mut columns, mut formats, mut arrays) =
            (vec![Vec::new(); meshes.len()], Vec::new(), Vec::new());
        let mut position_count = 0;
        for attribute in POSITION..UV + 8 {
            let numbers: Vec<_> = meshes.iter().map(|mesh| numbers_of(mesh, attribute)).collect();
            let old = old_fraction(file, attribute);
            let bits = if attribute == NORMAL { old } else { fraction(old, &numbers) };
            let (kind, width) = if bits.is_some() { (S16, 2) } else { (F32, 4) };
            let (kind, size) = match attribute {
                COLOUR..UV => (RGBA8, 4),
                _ => (kind, width * if attribute < UV { 3 } else { 2 }),
            };
            let (mut array, mut places) = (Vec::new(), HashMap::new());
            for ((mesh, numbers), columns) in meshes.iter().zip(&numbers).zip(&mut columns) {
                let values = match attribute {
                    COLOUR..UV => {
                        mesh.colours[(attribute - COLOUR) as usize].as_flattened().to_vec()
                    }
                    _ => stored(numbers, bits),
                };
                let index = |value: &[u8]| {
                    *places.entry(value.to_vec()).or_insert_with(|| {
                        array.extend(value);
                        (array.len() / size - 1) as u16
                    })
                };
                let indices: Vec<_> = values.chunks(size).map(index).collect();
                if places.len() > MOST_VALUES {
                    let name = ATTRIBUTES[attribute as usize];
                    let cause =
                        format!("takes the model past the limit of {MOST_VALUES} values of {name}");
                    return Err(mesh.refusal(&cause));
                }
                columns.extend((!indices.is_empty()).then_some((attribute, indices)));
            }
            if attribute == POSITION {
                // An empty shape still names this array.
                array.resize(array.len().max(size), 0);
                position_count = array.len() / size;
            }
            if !array.is_empty() {
                let fraction = u32::from(bits.unwrap_or(0)) << 24 | 0xff_ffff;
                formats.extend([attribute, u32::from(attribute != NORMAL), kind, fraction]);
                // The array of NBT normals comes after the normals.
                let place = (attribute - POSITION + u32::from(attribute > NORMAL)) as usize;
                arrays.push((0x0c + 4 * place, array));
            }
        }
        let mut block = NewBlock::new(b"VTX1", 0, 0x40);
        block.table(8, 4, &words(formats.into_iter().chain([END, 1, 0, 0xff_ffff])));
        arrays.iter().for_each(|(field, array)| block.table(*field, ALIGNMENT, array));
        Ok(Self { block: block.finish(), columns, position_count })
    }
}
