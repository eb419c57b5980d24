//! The small tables beside `stage.dzs`. None has a header, so each is told by its name and size.

use crate::Result;
use crate::read::Reader;

const NAME_SIZE: usize = 10;
const BANK_SIZE: usize = 34;

pub(crate) mod sniff {
    use super::{BANK_SIZE, NAME_SIZE};
    use crate::format::Clues;

    /// Whether it is a count and that many records, padded to at most 32 bytes.
    fn is_counted(file: &Clues<'_>, name: &str, stride: usize) -> bool {
        let needed = file.head.first().map_or(0, |&count| 1 + u64::from(count) * stride as u64);
        file.name.eq_ignore_ascii_case(name)
            && needed > 1
            && (needed..=needed.next_multiple_of(32)).contains(&file.size)
            && file.is_binary()
    }

    pub(crate) fn names(file: &Clues<'_>) -> bool {
        is_counted(file, "name.bin", NAME_SIZE)
    }

    pub(crate) fn banks(file: &Clues<'_>) -> bool {
        is_counted(file, "bank.bin", BANK_SIZE)
    }

    pub(crate) fn by_material(file: &Clues<'_>) -> bool {
        let mut names = "pol_arg.dat pol_sound.dat pol_effcol.dat pol_effcol2.dat pol_efftbl.dat \
        pol_efftbl2.dat"
            .split(' ');
        file.size == 128 && names.any(|name| file.name.eq_ignore_ascii_case(name))
    }

    pub(crate) fn colours(file: &Clues<'_>) -> bool {
        file.name.eq_ignore_ascii_case("colordata_tbl.dat") && file.size.is_multiple_of(8)
    }
}

fn counted(
    r: &mut Reader<'_>,
    name: &'static str,
    stride: usize,
    item: fn(&mut Reader<'_>) -> Result<()>,
) -> Result<()> {
    let count = r.count("count", Reader::u8)?;
    count.items(r, stride, |r| r.list(name, count.value, stride, item))?;
    r.claim_padding(r.extent());
    Ok(())
}

/// `name.bin`: the archives in `res/Object` that rooms load ahead.
pub(crate) fn read_names(r: &mut Reader<'_>) -> Result<()> {
    counted(r, "archives", NAME_SIZE, |r| r.padded_str("archive", NAME_SIZE).map(drop))
}

/// `bank.bin`: which of those each room loads, in one layer.
pub(crate) fn read_banks(r: &mut Reader<'_>) -> Result<()> {
    counted(r, "banks", BANK_SIZE, |r| {
        r.u8("room")?;
        r.u8("layer")?;
        r.list("archives", 32, 1, |r| {
            let index = r.u8("archive")?;
            r.means(|| if index == 0xff { "none" } else { "an index into name.bin" });
            Ok(())
        })
    })
}

/// `pol_*.dat`: a sound, an effect, a colour or flags for each variant of each collision material.
pub(crate) fn read_by_material(r: &mut Reader<'_>) -> Result<()> {
    r.list("materials", 16, 8, |r| {
        r.record("materials", |r| r.list("variants", 8, 1, |r| r.u8("value").map(drop)))
    })
}

/// `colordata_tbl.dat`: the colours of the dust and splashes that `pol_effcol.dat` chooses.
pub(crate) fn read_colours(r: &mut Reader<'_>) -> Result<()> {
    r.list("effects", r.extent().len.div_ceil(8), 8, |r| {
        r.colour::<3>("primary")?;
        r.colour::<3>("environment")?;
        r.u8("alpha")?;
        r.u8("ratio_in_percent").map(drop)
    })
}
