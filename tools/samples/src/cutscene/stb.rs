//! STB, with its embedded curves and places.

use super::floats;
use crate::gc::word;

#[derive(Clone, Copy)]
pub enum Curve<'a> {
    Constant(f32),
    /// The seconds between values, and the values.
    Even(f32, &'a [f32]),
    /// Seconds and a value.
    Timed(&'a [[f32; 2]]),
    /// Seconds, a value and a slope.
    Hermite(&'a [[f32; 3]]),
    /// The sum of other curves.
    Sum(&'a [u32]),
}

/// The first number says what is set: 24 is a position, 39 the field of view and 58 an animation.
#[derive(Clone, Copy)]
pub enum Command<'a> {
    Wait(u32),
    Set(u16, &'a [f32]),
    Follow(u16, &'a [u32]),
    Name(u16, &'a str),
    /// Numbers and a text that only the actor understands, under an id.
    Data(u32, &'a [i16], &'a str),
}

/// A tag such as `JCMR`, a name, and what it does.
pub type Track<'a> = (&'a str, &'a str, &'a [Command<'a>]);

fn words(values: &[u32]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_be_bytes()).collect()
}

fn padded(mut bytes: Vec<u8>) -> Vec<u8> {
    bytes.resize(bytes.len().next_multiple_of(4), 0);
    bytes
}

fn paragraph(kind: u16, data: &[u8]) -> Vec<u8> {
    let head = match data.len() {
        size @ ..0x8000 => word(size << 16 | usize::from(kind)).into(),
        size => [word(1 << 31 | size), word(kind.into())].concat(),
    };
    padded([&head, data].concat())
}

fn block(parts: &[&[u8]]) -> Vec<u8> {
    let body = parts.concat();
    [&word(4 + body.len())[..], &body].concat()
}

/// A kind or flags, and a name with its length.
fn named(kind: u16, name: &str) -> Vec<u8> {
    let name = if name.is_empty() { String::new() } else { format!("{name}\0") };
    padded([&word(usize::from(kind) << 16 | name.len()), name.as_bytes()].concat())
}

fn file(magic: &str, version: u16, target: &[u8], blocks: &[Vec<u8>]) -> Vec<u8> {
    let body = [target, &blocks.concat()].concat();
    let sizes = [word(16 + body.len()), word(blocks.len())].concat();
    [magic.as_bytes(), b"\0\xfe\xff", &version.to_be_bytes(), &sizes, &body].concat()
}

fn curve(curve: &Curve<'_>) -> Vec<u8> {
    let data = |head: &[u8], values: &[f32]| paragraph(1, &[head, &floats(values)].concat());
    let (kind, body) = match *curve {
        Curve::Sum(parts) => {
            let parts = paragraph(0x11, &[&word(parts.len())[..], &words(parts)].concat());
            (1, [parts, data(&word(4), &[0.])].concat())
        }
        Curve::Constant(value) => (2, data(&[], &[value])),
        Curve::Even(step, values) => {
            (4, data(&[step.to_be_bytes(), word(values.len())].concat(), values))
        }
        Curve::Timed(keys) => {
            let range = paragraph(0x12, &floats(&[keys[0][0], keys[keys.len() - 1][0]]));
            let keys = data(&word(keys.len()), keys.as_flattened());
            (5, [range, paragraph(0x16, &word(1)), keys].concat())
        }
        Curve::Hermite(keys) => (6, data(&word(3 << 28 | keys.len()), keys.as_flattened())),
    };
    block(&[&named(kind, ""), &body, &[0; 4]])
}

fn command(command: &Command<'_>) -> Vec<u8> {
    let paragraph = match *command {
        Command::Wait(frames) => return words(&[2 << 24 | frames]),
        Command::Set(what, values) => paragraph(what << 5 | 2, &floats(values)),
        Command::Follow(what, curves) => paragraph(what << 5 | 0x12, &words(curves)),
        Command::Data(id, numbers, text) => {
            let head = [&words(&[4, id])[..], &[0x2a, numbers.len() as u8]].concat();
            let numbers: Vec<_> = numbers.iter().flat_map(|it| it.to_be_bytes()).collect();
            paragraph(0x81, &[&head[..], &numbers, &[0x60], text.as_bytes(), &[0, 0]].concat())
        }
        Command::Name(what, name) => paragraph(what << 5 | 0x18, format!("{name}\0").as_bytes()),
    };
    [&word(0x80 << 24 | paragraph.len())[..], &paragraph].concat()
}

/// `place` is where it is staged: x, y, z and a turn in degrees.
pub fn stb(place: [f32; 4], curves: &[Curve<'_>], tracks: &[Track<'_>]) -> Vec<u8> {
    let places = file("CTB", 1, &[], &[block(&[&named(1, "here"), &floats(&place)])]);
    let curves = file("FVB", 0x100, &[], &Vec::from_iter(curves.iter().map(curve)));
    let mut blocks = vec![block(&[b"JCTB", &places]), block(&[b"JFVB", &curves])];
    blocks.extend(tracks.iter().map(|(tag, name, commands)| {
        let commands: Vec<_> = commands.iter().flat_map(command).collect();
        block(&[tag.as_bytes(), &named(0, name), &commands, &[0; 4]])
    }));
    file("STB", 3, b"jstudio\0\0\0\0\0\0\0\0\x06", &blocks)
}

/// A camera and an actor, with one curve of each kind that can be written.
pub fn small_stb() -> Vec<u8> {
    use Command::*;
    let curves = [
        Curve::Constant(7.),
        Curve::Even(0.5, &[1., 2., 4.]),
        Curve::Timed(&[[0., 10.], [2., 30.]]),
        Curve::Hermite(&[[0., 0., 1.], [1., 5., 0.], [2., 6., 0.], [3., 0., -1.]]),
        Curve::Sum(&[0, 1]),
    ];
    let camera = [Set(39, &[45.]), Follow(24, &[1, 2, 3]), Wait(60), Set(39, &[22.5]), Wait(30)];
    let actor = [Wait(15), Name(58, "wave"), Wait(20), Data(8, &[5, -6], "rod")];
    stb([1., 2., 3., 90.], &curves, &[("JCMR", "Camera", &camera), ("JACT", "Fisher", &actor)])
}
