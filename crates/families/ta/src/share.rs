//! What a file takes from its game, cut down to fit in a link.

use std::cell::RefCell;
use std::collections::BTreeMap;

use hexcavate_core::ta::{Gaf, Palette};
use hexcavate_core::{Result, Source, Span};
use hexcavate_document::Files;
use hexcavate_scene::{Options, Texture};
use hexcavate_vfs::numbered;

use crate::around::Around;
use crate::keys::UNIT;
use crate::palette;
use crate::textures::holds_team_colours;
use crate::unit::{Scripted, Unit};

/// Files that make a model look as it does here, and the keys that lead to them.
pub(crate) async fn of_model(
    game: &Around,
    unit: Option<&Unit>,
    script: Option<&Scripted>,
    textures: &[Texture],
) -> Result<(Files, Options)> {
    let unit = unit.map(|unit| &unit.file.path);
    let whole = unit.into_iter().chain(script.map(|script| &script.path));
    let mut files = game.sources.read_whole(whole.cloned().collect()).await?;
    let mut by_file = BTreeMap::<_, Vec<_>>::new();
    for texture in textures.iter().filter(|it| !it.origin.is_empty()) {
        by_file.entry(&texture.origin).or_default().push(Span::from(texture.span).start);
    }
    for (copy, (origin, starts)) in (2..).zip(by_file) {
        let gaf = game.sources.open(origin).await?;
        // Cut down, a file of team colours may be known only by its name.
        let is_team = holds_team_colours(&gaf.entry, &Gaf::parse(&*gaf.contents)?);
        let path = format!("textures/{}", if is_team { "logos.gaf" } else { gaf.entry.name() });
        let is_taken = files.iter().any(|(other, _)| other.eq_ignore_ascii_case(&path));
        let path = if is_taken { numbered(&path, copy) } else { path };
        files.push((path, gaf.parse(|bytes| only_sequences(bytes, &starts))?));
    }
    Ok((files, unit.map(|path| UNIT.with(path)).unwrap_or_default()))
}

pub fn palette_file(
    game: &Around,
    is_kingdoms: bool,
    palette: &Palette,
) -> Option<(String, Vec<u8>)> {
    // A palette of this name is the sign of a side whose files start as this one does.
    let name =
        if is_kingdoms { format!("{}_textures", game.here.stem()) } else { "palette".into() };
    let bytes = palette.colours.iter().flat_map(|&[red, green, blue]| [red, green, blue, 0]);
    let is_found = palette.colours != palette::neutral().colours;
    is_found.then(|| (format!("palettes/{name}.pal"), bytes.collect()))
}

/// Copies whatever is read of `from` to the same place in `to`.
struct Copier<'a> {
    from: &'a [u8],
    to: RefCell<Vec<u8>>,
}

impl Source for Copier<'_> {
    fn size(&self) -> u64 {
        self.from.len() as u64
    }

    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> Result<()> {
        let range = offset as usize..offset as usize + buffer.len();
        buffer.copy_from_slice(&self.from[range.clone()]);
        self.to.borrow_mut()[range].copy_from_slice(buffer);
        Ok(())
    }
}

/// A GAF that lists only the sequences that start here. Their bytes keep their offsets, and the
/// rest become zeros, which take next to no room once deflated.
fn only_sequences(bytes: &[u8], starts: &[u64]) -> Result<Vec<u8>> {
    let gaf = Gaf::parse(&bytes.to_vec())?;
    let copier = Copier { from: bytes, to: RefCell::new(vec![0; bytes.len()]) };
    let mut kept: Vec<_> =
        gaf.sequences.iter().filter(|it| starts.contains(&it.span.start)).collect();
    kept.dedup_by_key(|it| it.span.start);
    for sequence in &kept {
        // Its slots follow its record, and have 8 bytes each.
        let record =
            Span::new(sequence.span.start, sequence.span.len + 8 * sequence.slots.len() as u64);
        copier.read(record)?;
        gaf.frames(&copier, sequence)?;
    }
    let starts = kept.iter().map(|it| it.span.start as u32);
    let table = [kept.len() as u32, 0].into_iter().chain(starts).flat_map(u32::to_le_bytes);
    let header: Vec<_> = bytes[..4].iter().copied().chain(table).collect();
    let mut copy = copier.to.into_inner();
    copy[..header.len()].copy_from_slice(&header);
    Ok(copy)
}
