//! Lays a COB out as the game's compiler does: code, tables and names, with no padding.

use crate::span::write::stored_name;
use crate::ta::Routine;
use crate::{Result, TextEncoding};

pub(super) fn write(
    version: u32,
    code: &[u32],
    routines: &[Routine],
    [pieces, sounds]: [&[String]; 2],
    statics: usize,
) -> Result<Vec<u8>> {
    let code_at = if version == 6 { 52 } else { 44 };
    let entries_at = code_at + 4 * code.len();
    let routines_at = entries_at + 4 * routines.len();
    let pieces_at = routines_at + 4 * routines.len();
    let sounds_at = pieces_at + 4 * pieces.len();
    let strings_at = sounds_at + 4 * sounds.len();
    let counts = [version as usize, routines.len(), pieces.len(), code.len(), statics, 0];
    let places = [entries_at, routines_at, pieces_at, code_at, strings_at, sounds_at, sounds.len()];
    let header = counts.into_iter().chain(places).take(code_at / 4);
    let mut words: Vec<_> = header.map(|it| it as u32).collect();
    words.extend(code.iter().chain(routines.iter().map(|it| &it.entry)));
    let mut strings = Vec::new();
    for name in routines.iter().map(|it| &it.name).chain(pieces).chain(sounds) {
        words.push((strings_at + strings.len()) as u32);
        strings.extend(stored_name(name, TextEncoding::WINDOWS_1252)?.into_iter().chain([0]));
    }
    Ok(words.into_iter().flat_map(u32::to_le_bytes).chain(strings).collect())
}
