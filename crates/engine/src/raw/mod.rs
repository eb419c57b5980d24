//! Any bytes, seen as points, triangles or a picture.

mod geometry;
mod picture;

use hexcavate_core::{Error, ErrorKind, Result, Source};
use hexcavate_scene::{Control, Key, Options, Scene, Takes};
pub use picture::Raster;

const fn choices<const N: usize>(values: [&'static str; N]) -> [(&'static str, &'static str); N] {
    let (mut all, mut at) = ([("", ""); N], 0);
    while at < N {
        all[at] = (values[at], values[at]);
        at += 1;
    }
    all
}

fn amount(text: &str) -> Option<u64> {
    match text.strip_prefix("0x").or(text.strip_prefix("0X")) {
        Some(digits) => u32::from_str_radix(digits, 16).ok().map(u64::from),
        None => text.parse::<u32>().ok().map(u64::from),
    }
}

const AMOUNT: Takes = Takes::Form(|it| amount(it).is_some(), "a whole number, or hex after 0x");

hexcavate_scene::keys! {
    AS = Key::new("as", Takes::OneOf(&[("points", "Points"), ("triangles", "Triangles"), ("picture", "Picture")]))
        .labelled("See as", "");
    FROM = Key::new("from", AMOUNT).or("0").labelled("From", "The offset of the first");
    COUNT = Key::new("count", AMOUNT).labelled("Count", "How many vertices; empty for as many as fit");
    STRIDE = Key::new("stride", AMOUNT).labelled("Stride", "The bytes from one vertex to the next; empty if they touch");
    NUMBER = Key::new("number", Takes::OneOf(&choices(["f32", "i32", "i16", "u16", "i8", "u8", "f64"])))
        .labelled("Numbers", "What x, y and z are");
    ENDIAN = Key::new("endian", Takes::OneOf(&[("little", "Little"), ("big", "Big")])).labelled("Byte order", "");
    JOIN = Key::new("join", Takes::OneOf(&[("list", "List"), ("strip", "Strip"), ("quads", "Quads")]))
        .labelled("Joined as", "How corners make triangles");
    INDICES = Key::new("indices", AMOUNT).labelled("Indices at", "Empty to take the vertices in turn");
    INDEX = Key::new("index", Takes::OneOf(&choices(["u16", "u32", "u8"]))).labelled("Index", "What an index is");
    CORNERS = Key::new("corners", AMOUNT).labelled("Indices", "How many; empty for as long as they name a vertex");
    TEXELS = Key::new("texels", Takes::OneOf(&choices([
        "grey", "p4", "p8", "rgb", "rgba", "bgra",
        "i4", "i8", "ia4", "ia8", "rgb565", "rgb5a3", "rgba8", "c4", "c8", "c14x2", "cmpr",
    ]))).labelled("Texels", "From i4 on they are GX's, in tiles");
    ACROSS = Key::new("across", AMOUNT).or("128").labelled("Width", "");
    DOWN = Key::new("down", AMOUNT).labelled("Height", "Empty for as much as fits");
    PALETTE = Key::new("palette", AMOUNT).labelled("Palette at", "Empty for greys");
    COLOURS = Key::new("colors", Takes::OneOf(&choices(["rgb5a3", "rgb565", "ia8", "rgb", "rgbx", "vga"])))
        .labelled("Colours", "What the palette's entries are");
}

pub enum Seen {
    Model(Box<Scene>),
    Picture(Raster),
}

fn refusal(cause: String) -> Error {
    Error::new(ErrorKind::Unsupported, cause)
}

/// `None` if it is left empty.
fn given(key: Key, options: &Options) -> Result<Option<u64>> {
    let text = key.text(options).map(str::trim).filter(|it| !it.is_empty()).unwrap_or(key.default);
    match key.refusal(text) {
        Some(wanted) => Err(refusal(format!("{} takes {wanted}", key.name))),
        None => Ok(amount(text)),
    }
}

/// Those that bear on what the options ask for, each with whether it is typed rather than chosen.
pub fn controls(options: &Options) -> Vec<(Control, bool)> {
    let mut keys = vec![AS, FROM];
    match AS.get(options) {
        "picture" => keys.extend([ACROSS, DOWN, TEXELS]),
        _ => keys.extend([COUNT, STRIDE, NUMBER, ENDIAN]),
    }
    match AS.get(options) {
        "picture" if picture::colour_count(TEXELS.get(options)) > 0 => {
            keys.extend([PALETTE, COLOURS])
        }
        "triangles" if INDICES.given(options).is_some() => {
            keys.extend([JOIN, INDICES, INDEX, CORNERS])
        }
        "triangles" => keys.extend([JOIN, INDICES]),
        _ => {}
    }
    keys.iter().map(|key| (key.control(), matches!(key.takes, Takes::Form(..)))).collect()
}

/// Also says what is shown, and what is left out.
pub fn see(source: &dyn Source, options: &Options) -> Result<(Seen, String)> {
    let from = given(FROM, options)?.unwrap_or(0);
    if from >= source.size() {
        return Err(refusal(format!("the file ends at {:#x}, before {from:#x}", source.size())));
    }
    match AS.get(options) {
        "picture" => picture::of(source, from, options),
        kind => geometry::of(source, from, kind == "triangles", options),
    }
}
