//! TEX1: a model's textures.

use foldhash::{HashSet, HashSetExt};

use super::blocks::{File, read_count};
use crate::gx::texture::{self, HEADER_SIZE, Texture};
use crate::read::{Pointer, Reader};
use crate::{Result, Span};

pub(super) fn read(file: &mut File<'_>, r: &mut Reader<'_>, block: Span) -> Result<Vec<Texture>> {
    let count = read_count(r)?;
    let headers = file.suspects.table(r, block, "headers")?;
    let names = file.suspects.table(r, block, "names")?;
    file.suspects.counts(block, count, headers, HEADER_SIZE);
    // Names come last in the file, so a cut one is reported after the textures before it.
    let names = file.names(names);
    let (mut textures, mut images) = (Vec::new(), HashSet::new());
    for index in 0..usize::from(count) {
        let target = headers.target + index as u64 * HEADER_SIZE;
        let r = &mut file.reach(r, Pointer { target, ..headers }, HEADER_SIZE)?;
        let name = names.as_ref().ok().and_then(|names| names.get(index));
        let name = name.cloned().unwrap_or_else(|| format!("texture {index}"));
        let mut texture = r.record("textures", |r| {
            let mut texture = r.record("header", texture::read_header)?;
            if texture.is_placeholder {
                return Ok(Texture { name, levels: 0, ..texture });
            }
            let (size_at, is_cut) = (texture.header.start + 2, file.is_cut());
            let outcome = texture::read_data(r, &mut texture, (!is_cut).then_some(size_at));
            file.tolerate(outcome, "the texture is left out")?;
            Ok(Texture { name, ..texture })
        })?;
        r.trace.title(Some(index), &texture.name);
        if images.insert((texture.image, texture.format, texture.width, texture.palette)) {
            file.budget.spend(texture.image.len, texture.header.start)?;
            texture::check_indices(&file.whole, &mut texture);
        }
        for warning in &texture.warnings {
            file.warn(warning.offset, || format!("in {}, {}", texture.name, warning.message));
        }
        textures.push(texture);
    }
    names.and(Ok(textures))
}
