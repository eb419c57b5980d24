//! Further materials for a model, each showing one picture or one colour, unlit.

use super::blocks::{self, Block, NewBlock, floats, half, halves, word, words};
use super::{lists, names};
use crate::gx::write::{ALIGNMENT, Settings, new_bti};
use crate::j3d::MaterialSet;
use crate::span::write::{range, refusal};
use crate::{Picture, Result, Rewrite};

const ENTRY_SIZE: usize = 0x14c;
const INDIRECT_SIZE: usize = 0x138;
const TEXTURE_HEADER_SIZE: usize = 0x20;
const MOST_MATERIALS: usize = 1024;

/// An entry's indices: where they start, how many there are, and their table's offset in the
/// header and size of element. Those before the eighth byte have one byte, and the rest two.
#[rustfmt::skip]
const INDICES: [(usize, usize, usize, usize); 26] = [
    (0x001, 1, 0x1c, 4), (0x008, 2, 0x20, 4), (0x002, 1, 0x24, 1), (0x00c, 4, 0x28, 8),
    (0x014, 2, 0x2c, 4), (0x018, 8, 0x30, 0x34), (0x003, 1, 0x34, 1), (0x028, 8, 0x38, 4),
    (0x038, 8, 0x3c, 4), (0x048, 10, 0x40, 0x64), (0x05c, 20, 0x44, 0x64), (0x084, 8, 0x48, 2),
    (0x0bc, 16, 0x4c, 4), (0x0dc, 4, 0x50, 8), (0x094, 4, 0x54, 4), (0x004, 1, 0x58, 1),
    (0x0e4, 16, 0x5c, 0x14), (0x104, 16, 0x60, 4), (0x124, 4, 0x64, 4), (0x144, 1, 0x68, 0x2c),
    (0x146, 1, 0x6c, 8), (0x148, 1, 0x70, 4), (0x006, 1, 0x74, 4), (0x005, 1, 0x78, 1),
    (0x007, 1, 0x7c, 1), (0x14a, 1, 0x80, 0x10),
];
/// The tables of post texgens and their matrices, whose indices games ignore and are often junk.
const IGNORED: [usize; 2] = [0x3c, 0x44];

/// A material that needs nothing of a game's lights.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct PlainMaterial {
    /// Its name, and its picture's.
    pub name: String,
    /// What the picture is multiplied by. Without one, that is each vertex's first colour.
    pub colour: Option<[u8; 4]>,
    /// It goes by the first texture coordinates.
    pub picture: Option<Picture>,
    /// As in [`Texture::wrap`](crate::gx::Texture::wrap). Only a power of two can repeat.
    pub wrap: [u8; 2],
    /// Whether faces show from behind too.
    pub is_two_sided: bool,
    /// Whether it is mixed with what is behind it.
    pub is_translucent: bool,
    /// The least alpha that is drawn.
    pub cutoff: u8,
}

/// An entry, and by its place there the element that each index is to lead to.
type Entry = (Vec<u8>, Vec<(usize, Vec<u8>)>);

impl PlainMaterial {
    fn entry(&self, texture: Option<usize>) -> Entry {
        let mut entry = vec![0xff; ENTRY_SIZE];
        entry[0] = if self.is_translucent { 4 } else { 1 };
        entry[0x9c..0xbc].copy_from_slice(&[[0x0c; 16], [0x1c; 16]].concat());
        let (map, is_blended) =
            (if texture.is_some() { 0 } else { 0xff }, u8::from(self.is_translucent));
        // The inputs of the texture times the rasterised colour, or of the last alone.
        let inputs = if texture.is_some() {
            [[15, 8, 10, 15], [7, 4, 5, 7]]
        } else {
            [[15, 15, 15, 10], [7, 7, 7, 5]]
        };
        let stage = inputs.map(|own| [&own[..], &[0, 0, 0, 1, 0]].concat()).concat();
        let channel = |from_vertex: bool| vec![0, from_vertex.into(), 0, 2, 2, 0, 0xff, 0xff];
        let fog = [
            &[0, 0, 1, 0x40][..],
            &floats(&[0.0, 0.0, 0.1, 10000.0]),
            &[0xff; 4],
            &[1, 0].repeat(10),
        ];
        let mut elements = vec![
            (0x001, words([if self.is_two_sided { 0 } else { 2 }])),
            (0x002, vec![1]),
            (0x003, vec![texture.is_some().into()]),
            (0x004, vec![1]),
            (0x005, vec![(self.cutoff == 0).into()]),
            (0x006, vec![1, 3, 1 - is_blended, 0xff]),
            (0x007, vec![1]),
            (0x0bc, vec![map, map, 4, 0xff]),
            (0x0e4, [&[0xff], &stage[..], &[0xff]].concat()),
            (0x104, vec![0, 0, 0xff, 0xff]),
            (0x144, fog.concat()),
            (
                0x146,
                vec![if self.cutoff == 0 { 7 } else { 6 }, self.cutoff, 0, 7, 0, 0xff, 0xff, 0xff],
            ),
            (0x148, vec![is_blended, 4, 5, 3]),
            (0x14a, [&[0, 0xff, 0xff, 0xff][..], &floats(&[1.0; 3])].concat()),
        ];
        for place in 0..4 {
            elements.extend([
                (0x00c + 2 * place, channel(place < 2 && self.colour.is_none())),
                (0x094 + 2 * place, vec![0xff; 4]),
                (0x0dc + 2 * place, [0, 0xff].repeat(4)),
                (0x124 + 2 * place, vec![0, 1, 2, 3]),
            ]);
        }
        for place in [0, 2] {
            elements.push((0x008 + place, self.colour.unwrap_or([0xff; 4]).into()));
            elements.push((0x014 + place, vec![50; 4]));
        }
        if let Some(texture) = texture {
            elements.extend([(0x028, vec![1, 4, 60, 0xff]), (0x084, halves([texture as u16]))]);
        }
        (entry, elements)
    }
}

/// A BMD or BDL with these materials after its own, and their pictures after its textures. No shape
/// has them until [`replace_geometry`](super::replace_geometry) adds one.
pub fn add_materials(file: &[u8], added: &[PlainMaterial]) -> Result<Rewrite> {
    let set = MaterialSet::parse(file)?;
    let mat3 = blocks::find(file, b"MAT3");
    let mat3 = mat3.ok_or_else(|| refusal("only a model with a MAT3 block can gain a material"))?;
    if set.materials.len() + added.len() > MOST_MATERIALS {
        return Err(refusal(format!(
            "the model would be over the limit of {MOST_MATERIALS} materials"
        )));
    }
    let mut entries: Vec<_> =
        set.materials.iter().map(|it| old_entry(file, &mat3, &file[range(it.span)])).collect();
    let (mut pictures, mut warnings) = (Vec::new(), Vec::new());
    for material in added {
        let texture = material.picture.as_ref().map(|_| set.textures.len() + pictures.len());
        entries.push(material.entry(texture));
        let Some(picture) = &material.picture else { continue };
        let mut bti = new_bti(picture, Settings::default())?;
        // It repeats along each side that can.
        (0..2).for_each(|side| bti.bytes[6 + side] *= material.wrap[side].min(2));
        warnings.extend(bti.warnings.iter().map(|it| format!("in {}, {it}", material.name)));
        pictures.push((&*material.name, bti.bytes));
    }
    let names: Vec<_> = added.iter().map(|it| &*it.name).collect();
    let names = names::extended(file, b"MAT3", set.materials.len(), &names)?;
    let mut new = vec![materials(file, &mat3, &entries, &names)?];
    new.extend((!pictures.is_empty()).then(|| textures(file, &set, &pictures)).transpose()?);
    let mdl3 = blocks::find(file, b"MDL3");
    new.extend(mdl3.as_ref().map(|old| commands(file, old, entries.len(), &names)).transpose()?);
    let mut new = Rewrite { bytes: blocks::replaced(file, new), warnings };
    if mdl3.is_some() {
        let mended = lists::update(Some(file), &new.bytes)?;
        new.bytes = mended.bytes;
        new.warnings.extend(mended.warnings);
    }
    Ok(new)
}

/// Tables overlap in official files, so only what an entry leads to can be told to be in one.
fn old_entry(file: &[u8], mat3: &Block, entry: &[u8]) -> Entry {
    let mut elements = Vec::new();
    for &(first, count, field, size) in INDICES.iter().filter(|it| !IGNORED.contains(&it.2)) {
        for at in (first..).step_by(2).take(count) {
            let index = match at {
                ..8 => Some(entry[at].into()).filter(|&it| it != 0xff),
                _ => half(entry, at).filter(|&it| it != 0xffff),
            };
            let start =
                mat3.table(file, field).zip(index).map(|(table, index)| table + size * index);
            let element = start.and_then(|start| file[..mat3.extent.end].get(start..start + size));
            elements.extend(element.map(|it| (at, it.to_vec())));
        }
    }
    (entry.to_vec(), elements)
}

fn materials(file: &[u8], old: &Block, entries: &[Entry], names: &[u8]) -> Result<Vec<u8>> {
    fn place_in<'a>(pool: &mut Vec<&'a [u8]>, element: &'a [u8]) -> usize {
        pool.iter().position(|it| *it == element).unwrap_or_else(|| {
            pool.push(element);
            pool.len() - 1
        })
    }
    let (mut pools, mut stored) = (vec![Vec::new(); INDICES.len()], Vec::new());
    for (entry, elements) in entries {
        let mut entry = entry.clone();
        for (&(first, count, ..), pool) in INDICES.iter().zip(&mut pools) {
            for at in (first..).step_by(2).take(count) {
                let index = elements.iter().find(|it| it.0 == at).map(|it| place_in(pool, &it.1));
                if at < 8 && index >= Some(0xff) {
                    return Err(refusal("its materials have too many kinds of depth or culling"));
                }
                let bytes = index.map_or([0xff; 2], |it| (it as u16).to_be_bytes());
                let bytes = &bytes[usize::from(at < 8)..];
                entry[at..at + bytes.len()].copy_from_slice(bytes);
            }
        }
        stored.push(entry);
    }
    let mut distinct = Vec::new();
    let remap = halves(stored.iter().map(|entry| place_in(&mut distinct, entry) as u16));
    let mut block = NewBlock::new(b"MAT3", entries.len(), 0x84);
    block.table(0x0c, 4, &distinct.concat());
    block.table(0x10, 4, &remap);
    block.table(0x14, 4, names);
    let is_there =
        |at: &usize| [0x14, 0x1c].iter().all(|&field| old.table(file, field) != Some(*at));
    if let Some(start) = old.table(file, 0x18).filter(is_there) {
        let rest = file.get(start..old.extent.end).unwrap_or_default();
        let mut indirect: Vec<_> =
            rest.iter().take(old.count(file) * INDIRECT_SIZE).copied().collect();
        indirect.resize(entries.len() * INDIRECT_SIZE, 0);
        block.table(0x18, 4, &indirect);
    }
    for (&(_, _, field, _), pool) in INDICES.iter().zip(pools).filter(|it| !it.1.is_empty()) {
        block.table(field, 4, &pool.concat());
    }
    Ok(block.finish())
}

/// `added` has each one's name and BTI file.
fn textures(file: &[u8], set: &MaterialSet, added: &[(&str, Vec<u8>)]) -> Result<Vec<u8>> {
    let old = set.textures.iter().map(|it| (file, it.clone()));
    let new = added.iter().map(|it| Ok((&it.1[..], crate::gx::Texture::parse_bti(&it.1)?)));
    let all: Vec<_> = old.chain(new.collect::<Result<Vec<_>>>()?).collect();
    let mut block = NewBlock::new(b"TEX1", all.len(), 0x14);
    block.table(
        0x0c,
        ALIGNMENT,
        &Vec::from_iter(all.iter().flat_map(|it| &it.0[range(it.1.header)]).copied()),
    );
    let mut places = foldhash::HashMap::default();
    for (index, (bytes, texture)) in all.iter().enumerate() {
        let header = ALIGNMENT + TEXTURE_HEADER_SIZE * index;
        for (field, span) in
            [(0x0c, texture.palette), (0x1c, texture.image)].into_iter().filter(|it| it.1.len > 0)
        {
            let data = bytes
                .get(range(span))
                .ok_or_else(|| refusal(format!("{} is cut short", texture.name)))?;
            let start = *places.entry(data).or_insert_with(|| {
                let start = block.align(ALIGNMENT);
                block.0.extend(data);
                start
            });
            block.set(header + field, &words([(start - header) as u32]));
        }
    }
    let names: Vec<_> = added.iter().map(|it| it.0).collect();
    block.table(0x10, ALIGNMENT, &names::extended(file, b"TEX1", set.textures.len(), &names)?);
    Ok(block.finish())
}

/// MDL3 with room for `count` materials. The new ones have no commands yet.
fn commands(file: &[u8], old: &Block, count: usize, names: &[u8]) -> Result<Vec<u8>> {
    let (damaged, kept) = (|| refusal("its MDL3 block is damaged"), old.count(file).min(count));
    let mut block = NewBlock::new(b"MDL3", count, 0x24);
    block.table(0x0c, ALIGNMENT, &vec![0; 8 * count]);
    for index in 0..count {
        let list = || {
            let record = old.table(file, 0x0c)? + 8 * index;
            file.get(record.checked_add(word(file, record)? as usize)?..old.extent.end)?
                .get(..word(file, record + 4)? as usize)
        };
        let list = if index < kept { list().ok_or_else(damaged)? } else { &[0; ALIGNMENT] };
        let (record, start) = (0x40 + 8 * index, block.align(ALIGNMENT));
        crate::limits::check_block(start as u64, old.extent.start as u64)?;
        block.set(record, &words([(start - record) as u32, list.len() as u32]));
        block.0.extend(list);
    }
    for (field, size, filler) in [(0x10, 16, 0xff), (0x14, 8, 0), (0x18, 1, 0)] {
        let stored = old.table(file, field).and_then(|at| file.get(at..at + size * kept));
        let mut records = stored.ok_or_else(damaged)?.to_vec();
        records.resize(size * count, filler);
        block.table(field, 4, &records);
    }
    block.table(0x1c, 4, &halves(0..count as u16));
    block.table(0x20, 4, names);
    Ok(block.finish())
}
