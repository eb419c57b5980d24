//! Messages, fonts, layouts, TPL files and banners.

use crate::j3d::out::Out;
use crate::j3d::{Texels, Texture};

/// `byte` is the one after the number of blocks.
pub(crate) fn file(magic: &str, byte: u8, blocks: &[Vec<u8>]) -> Vec<u8> {
    let body = blocks.concat();
    Out(magic.into())
        .u32(0x20 + body.len())
        .u32(blocks.len())
        .bytes(&[byte])
        .bytes(&[0; 15])
        .bytes(&body)
        .0
        .clone()
}

pub(crate) fn with_zeros(block: &mut Out, alignment: usize) -> Vec<u8> {
    block.0.resize(block.0.len().next_multiple_of(alignment), 0);
    block.set(4, block.0.len());
    std::mem::take(&mut block.0)
}

/// With Twilight Princess's entries. Ids count from 100.
pub fn bmg(encoding: u8, texts: &[&[u8]]) -> Vec<u8> {
    let ([mut entries, mut data, mut ids], nul) =
        (["INF1", "DAT1", "MID1"].map(Out::block), &[0; 2][..1 + usize::from(encoding == 2)]);
    entries.u16(texts.len()).u16(20).u32(0);
    ids.u16(texts.len()).bytes(&[0; 6]);
    data.bytes(nul);
    for (place, text) in texts.iter().enumerate() {
        entries.u32(data.0.len() - 8).u16(100 + place).bytes(&[0; 14]);
        data.bytes(text).bytes(nul);
        ids.u32(100 + place);
    }
    file("MESGbmg1", encoding, &[entries, data, ids].map(|mut it| with_zeros(&mut it, 32)))
}

/// From the space to `Z`, five rows of three pixels each, as octal digits.
const GLYPHS: &str = "00000 22202 55000 57575 36236 51245 25253 22000 12221 42224 05250 02720 00024 \
    00700 00002 11244 75557 26227 61247 61216 55711 74616 34757 71222 75757 75716 02020 02024 12421 \
    07070 42124 61202 25743 25755 65656 34443 65556 74647 74644 34553 55755 72227 11152 55655 44447 \
    57755 65555 25552 65644 25573 65655 34216 72222 55557 55552 55775 55255 55222 71247";

/// Cells of 8 by 12, in which small letters are capitals too.
pub fn bfn() -> Vec<u8> {
    let glyphs = Vec::from_iter(GLYPHS.split(' '));
    let sheet = Texture::painted("", Texels::Ia8, [64, 96], |at| {
        let (x, y) = ((at.x * 64.0) as usize, (at.y * 96.0) as usize);
        let row = glyphs
            .get(y / 12 * 8 + x / 8)
            .and_then(|it| it.as_bytes().get((y % 12).wrapping_sub(1) / 2));
        let is_inked = row
            .is_some_and(|row| (1..7).contains(&(x % 8)) && row >> (2 - (x % 8 - 1) / 2) & 1 == 1);
        glam::Vec4::ONE.with_w(is_inked.into())
    });
    let ([mut about, mut sheets, mut capitals, mut small, mut widths], last) =
        (["INF1", "GLY1", "MAP1", "MAP1", "WID1"].map(Out::block), glyphs.len() - 1);
    about.i16s(&[0, 10, 2, 8, 14, 31]);
    sheets
        .u16(0)
        .u16(last)
        .i16s(&[8, 12])
        .u32(2 * 64 * 96)
        .i16s(&[3, 8, 8, 64, 96, 0])
        .bytes(&sheet.to_bti()[0x20..]);
    capitals.i16s(&[0, 0x20, 0x5a, 0]);
    small.i16s(&[2, 0x61, 0x7a, 26]).i16s(&Vec::from_iter(33..59));
    widths.u16(0).u16(last).bytes(&[0, 8].repeat(last + 1));
    file(
        "FONTbfn1",
        0,
        &[about, sheets, capitals, small, widths].map(|mut it| with_zeros(&mut it, 32)),
    )
}

pub enum Pane<'a> {
    Group(Vec<Placed<'a>>),
    /// A texture's name, and the colour of its corners.
    Picture(&'a str, [u8; 4]),
    /// A font's name, a text, and its glyphs' size.
    Text(&'a str, &'a str, [i16; 2]),
}

/// Its name, and its left, top, width and height.
pub type Placed<'a> = (&'a [u8; 4], [i16; 4], Pane<'a>);

/// Of version 1.
pub fn blo(size: [i16; 2], panes: &[Placed<'_>]) -> Vec<u8> {
    fn reference<'a>(out: &'a mut Out, name: &str) -> &'a mut Out {
        out.bytes(&[if name.is_empty() { 0 } else { 2 }, name.len() as u8]).bytes(name.as_bytes())
    }
    fn add(blocks: &mut Vec<Vec<u8>>, (name, rectangle, pane): &Placed<'_>) {
        let mut out = Out::block(match pane {
            Pane::Group(_) => "PAN1",
            Pane::Picture(..) => "PIC1",
            Pane::Text(..) => "TBX1",
        });
        out.bytes(&[6, 1, 0, 0]).bytes(*name).i16s(rectangle);
        match pane {
            Pane::Picture(texture, colour) => {
                reference(out.bytes(&[11]), texture)
                    .bytes(&[0, 0, 15, 0, 0])
                    .u32(0)
                    .pad(4)
                    .bytes(&colour.repeat(4));
            }
            Pane::Text(font, text, glyph) => {
                reference(out.bytes(&[10]), font)
                    .pad(8)
                    .bytes(&[0])
                    .i16s(&[0, glyph[1] + 4])
                    .i16s(glyph);
                out.u16(text.len()).bytes(text.as_bytes());
            }
            Pane::Group(_) => {}
        }
        blocks.push(with_zeros(&mut out, 4));
        if let Pane::Group(children) = pane {
            blocks.push(with_zeros(&mut Out::block("BGN1"), 4));
            children.iter().for_each(|child| add(blocks, child));
            blocks.push(with_zeros(&mut Out::block("END1"), 4));
        }
    }
    let mut blocks = vec![with_zeros(Out::block("INF1").i16s(&size).u32(0), 4)];
    panes.iter().for_each(|pane| add(&mut blocks, pane));
    blocks.push(with_zeros(&mut Out::block("EXT1"), 4));
    file("SCRNblo1", 0, &blocks)
}

pub fn tpl(textures: &[Texture]) -> Vec<u8> {
    let mut out = Out(vec![0, 0x20, 0xaf, 0x30]);
    let table = out.u32(textures.len()).u32(12).offsets(2 * textures.len());
    for (place, texture) in textures.iter().enumerate() {
        let data = out
            .table(table + 8 * place, 4)
            .u16(texture.size[1])
            .u16(texture.size[0])
            .u32(texture.format as usize)
            .offsets(1);
        out.u32(0)
            .u32(0)
            .u32(1)
            .u32(1)
            .u32(0)
            .u32(0)
            .table(data, 32)
            .bytes(&texture.to_bti()[0x20..]);
    }
    out.0
}

/// `paint` is given each pixel's place, and gives red, green and blue from 0 to 31.
pub fn bnr(
    [title, maker, description]: [&str; 3],
    paint: impl Fn(usize, usize) -> [usize; 3],
) -> Vec<u8> {
    let mut out = Out([&b"BNR1"[..], &[0; 0x1c]].concat());
    for at in 0..96 * 32 {
        let [red, green, blue] = paint(at / 16 % 24 * 4 + at % 4, at / 384 * 4 + at / 4 % 4);
        out.u16(0x8000 | red << 10 | green << 5 | blue);
    }
    for (text, len) in [(title, 32), (maker, 32), (title, 64), (maker, 64), (description, 128)] {
        out.bytes(text.as_bytes()).bytes(&vec![0; len - text.len()]);
    }
    out.0
}
