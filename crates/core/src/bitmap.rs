//! The containers of Windows bitmaps and Photoshop documents. Their pixels are not decoded here.

use crate::read::Reader;
use crate::{ByteOrder, Result};

pub(crate) fn sniff_bmp(head: &[u8]) -> bool {
    head.starts_with(b"BM") && matches!(head.get(14..18), Some([40 | 52 | 56 | 108 | 124, 0, 0, 0]))
}

pub(crate) fn read_bmp(r: &mut Reader<'_>) -> Result<()> {
    let (pixels, [width, height], own) = r.record("header", |r| {
        r.magic(b"BM").and_then(|()| r.fields("u32 file_size, unused 4"))?;
        let (pixels, size) = (r.pointer("pixels")?, r.u32("header_size")?);
        let sides = [r.i32("width")?, r.i32("height")?].map(|it| u64::from(it.unsigned_abs()));
        let own = r.fields(
            "u16 planes bits, u32 compression pixels_size across_per_metre down_per_metre \
             colour_count important_colours",
        )?;
        r.bytes("extension", size.saturating_sub(40) as usize).map(|_| (pixels, sides, own))
    })?;
    let colours = pixels.target.saturating_sub(r.offset()) / 4;
    r.rows("colours", colours, 4, "u8 blue green red, unused 1")?;
    let (rows, stride) =
        (&mut r.follow(pixels)?, (width * u64::from(own.whole("bits"))).div_ceil(32) * 4);
    match (own.whole("compression"), usize::try_from(stride)) {
        (0 | 3, Ok(stride)) => {
            rows.list("rows", height, stride, move |r| r.bytes("row", stride).map(drop))?
        }
        _ => rows.remainder("pixels")?,
    }
    r.claim_padding(r.extent());
    Ok(())
}

pub(crate) fn read_psd(r: &mut Reader<'_>) -> Result<()> {
    let r = &mut r.with_byte_order(ByteOrder::Big);
    r.record("header", |r| {
        r.magic(b"8BPS")?;
        r.fields("u16 version, unused 6, u16 channels, u32 height width, u16 bits mode")?;
        r.one_of(&["bitmap", "grey", "indexed", "RGB", "CMYK"]);
        Ok(())
    })?;
    for name in ["palette", "resources", "layers"] {
        r.record(name, |r| {
            let size = r.u32("size")?;
            r.bytes("data", size as usize)
        })?;
    }
    r.record("picture", |r| {
        r.u16("compression")?;
        r.one_of(&["none", "PackBits", "zlib", "zlib of differences"]);
        r.remainder("pixels")
    })
}
