//! PAL: 256 colours of four bytes each.

use crate::read::Reader;
use crate::{Error, Palette, Result};

pub(crate) const FILE_SIZE: u64 = 1024;

impl Palette {
    /// Reads a whole PAL file.
    pub fn parse(bytes: &[u8]) -> Result<Self> {
        read(&mut Reader::new(bytes))
    }
}

/// The game's own `guipal.pcx` is a palette. A PCX never has so many bytes of 0 so evenly spread.
pub(crate) fn passes_for_pcx(name: &str, head: &[u8]) -> bool {
    head.len() as u64 == FILE_SIZE
        && name.to_ascii_lowercase().ends_with(".pcx")
        && head.as_chunks::<4>().0.iter().all(|colour| colour[3] == 0)
}

pub(crate) fn read(r: &mut Reader<'_>) -> Result<Palette> {
    let palette = read_colours(r, 4)?;
    if !r.rest().is_empty() {
        let cause = format!("a palette has {FILE_SIZE} bytes, this has {}", r.extent().len);
        return Err(Error::unsupported(FILE_SIZE, cause));
    }
    Ok(palette)
}

/// `stride` is 3, or 4 where an unused byte follows each colour.
pub(super) fn read_colours(r: &mut Reader<'_>, stride: usize) -> Result<Palette> {
    let colours = r.array("colours", 256, stride, move |r| {
        let colour = [r.u8("red")?, r.u8("green")?, r.u8("blue")?];
        if stride == 4 {
            r.u8("unused")?;
        }
        Ok(colour)
    })?;
    Ok(Palette::new(std::array::from_fn(|index| colours[index])))
}
