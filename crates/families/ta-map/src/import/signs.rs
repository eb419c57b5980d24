//! The pictures that mark a start position, and a feature that was not found.

use glam::Vec2;

use hexcavate_scene::Frame;
use hexcavate_ta::keys::TEAMS;

const WIDTH: u32 = 64;
const HEIGHT: u32 = 88;
/// Five rows of three dots, from the top left.
const DIGITS: [u16; 10] =
    [0o75557, 0o26227, 0o71747, 0o71717, 0o55711, 0o74717, 0o74757, 0o71111, 0o75757, 0o75717];
const QUESTION_MARK: u16 = 0o71302;
const DOT: f32 = 6.;

/// In the player's colour, with the player's number.
pub(super) fn start(player: u8) -> Frame {
    let swatch = TEAMS[usize::from(player.saturating_sub(1)) % TEAMS.len()].1;
    let [_, red, green, blue] = u32::from_str_radix(&swatch[1..], 16).unwrap_or(0).to_be_bytes();
    let digits = player.to_string().into_bytes().into_iter();
    pin([red, green, blue], &digits.map(|it| DIGITS[usize::from(it - b'0')]).collect::<Vec<_>>())
}

pub(super) fn unknown() -> Frame {
    pin([255, 191, 0], &[QUESTION_MARK])
}

fn pin(colour: [u8; 3], glyphs: &[u16]) -> Frame {
    let is_light = colour.map(u32::from).iter().sum::<u32>() > 440;
    let ink = if is_light { [20; 3] } else { [255; 3] };
    let centre = Vec2::splat(WIDTH as f32 / 2.);
    let text = Vec2::new(4. * glyphs.len() as f32 - 1., 5.);
    let pixels = (0..WIDTH * HEIGHT).flat_map(|index| {
        let at = Vec2::new((index % WIDTH) as f32, (index / WIDTH) as f32) + 0.5;
        let in_tip = (0.5 * (HEIGHT as f32 - at.y) - (at.x - centre.x).abs()).min(at.y - centre.y);
        let depth = (centre.x - 1. - at.distance(centre)).max(in_tip);
        let dot = (at - centre) / DOT + text / 2.;
        let is_inked = dot.cmpge(Vec2::ZERO).all() && dot.cmplt(text).all() && {
            let (x, y) = (dot.x as usize, dot.y as usize);
            x % 4 < 3 && (glyphs[x / 4] >> (14 - 3 * y - x % 4)) & 1 == 1
        };
        let [red, green, blue] = if is_inked || depth < 3. { ink } else { colour };
        [red, green, blue, if depth > 0. { 255 } else { 0 }]
    });
    Frame::still(WIDTH, HEIGHT, pixels.collect())
}
