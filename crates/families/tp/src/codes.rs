//! The codes in the names of scenery's materials, such as the `MA06` of `cc_MA06_Water`.

use hexcavate_core::gx;
use hexcavate_core::tp::Palette;
use serde::{Deserialize, Serialize};

use hexcavate_scene::{DrawList, FrameInput};

/// The number after `MA`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Code(u8);

const RAINBOW: Code = Code(100);
/// That of MA20's lens, which suits the one lake that has the code.
const MA20_HEIGHT: f32 = -14_570.0;
const WHITE_FOG: u8 = 6;
const BLACK_FOG: u8 = 7;

/// What the codes' colours are made from in one frame.
pub(super) struct Moment<'a> {
    /// The current room's.
    pub palette: &'a Palette,
    /// How far the clouds' shadows have moved, if they move.
    pub drift: Option<[f32; 2]>,
    pub cloud_density: u8,
    pub is_twilight: bool,
    pub is_under_water: bool,
    pub layer: u8,
    pub input: FrameInput,
}

impl Code {
    pub const NEAR_WATER: Self = Self(1);

    pub fn of(name: &str) -> Option<Self> {
        match name.as_bytes().get(3..)? {
            [b'M', b'A', tens @ b'0'..=b'9', units @ b'0'..=b'9', ..] => {
                Some(Self((tens - b'0') * 10 + units - b'0'))
            }
            rest => rest.starts_with(b"Rainbow").then_some(RAINBOW),
        }
    }

    /// The list that it moves its whole model to.
    pub fn list(self, is_twilight: bool) -> DrawList {
        match self.0 {
            2 | 10 | 19 => DrawList::AfterCopy,
            3 | 9 => DrawList::LateScenery,
            11 if is_twilight => DrawList::LateScenery,
            _ => DrawList::Scenery,
        }
    }

    /// Whether its room's colour animations wait for an event.
    pub fn holds_colours(self) -> bool {
        matches!(self.0, 12 | 18)
    }

    /// Makes the changes that never vary. MA01 is as it is above the water: see `submerged`.
    pub fn prepare(self, state: &mut gx::Material) {
        match (self.0, &mut state.tex_matrices[0]) {
            (1, _) => {
                (state.program.alpha_test, state.depth.write) = (gx::AlphaTest::default(), false)
            }
            // The renderer's own projection for this mode lacks the game's slight shift.
            (2, Some(matrix)) if matrix.mode == 9 => matrix.translation[0] -= 0.005,
            (3 | 17 | 19 | 20, _) => state.fog.kind = BLACK_FOG,
            (9, _) => state.fog.kind = WHITE_FOG,
            _ => {}
        }
    }

    pub fn apply(self, state: &mut gx::Material, now: &Moment<'_>) {
        let Palette { scenery, fog, alphas: [a1, a2, a3], .. } = *now.palette;
        let with =
            |[red, green, blue]: [u8; 3], alpha: u8| [red, green, blue, alpha].map(i16::from);
        let ([_, c0, c1, c2], [_, k1, _, k3]) = (&mut state.registers, &mut state.konsts);
        if matches!(self.0, 0 | 1 | 4 | 16) {
            *k1 =
                [now.cloud_density, 0, 0, if self.0 == 1 && now.is_under_water { 255 } else { 0 }];
        }
        match self.0 {
            3 | 17 | 19 => (*c1, *k3) = (with(scenery[2], a2), [0, 0, 0, a1]),
            6 => (*c1, *k3) = (with(scenery[1], a2), [0, 0, 0, a1]),
            7 => *c0 = [0, 0, 0, 255],
            9 => *k1 = [200, 200, 210, 255],
            11 if now.is_twilight => (*c1, *c2) = ([170, 160, 255, 255], [50, 20, 90, 255]),
            11 => {
                (*c1, *c2) =
                    ([120, 90, 180, if now.layer == 1 { 0 } else { 255 }], [40, 30, 65, 255])
            }
            13 => *c1 = with(scenery[3], a3),
            14 => (*c1, *k3) = (with(fog, 255), [0, 0, 0, a3]),
            16 => (*c1, *k3) = (with(scenery[1], a1), [0, 0, 0, a3]),
            20 => *c1 = with(scenery[3], 255),
            // The game's varies from 0 to 115 with the time, the weather and the view.
            _ if self == RAINBOW => *k3 = [255, 255, 255, 60],
            _ => {}
        }
        let zoom = (now.input.fov.to_radians() / 2.0).tan().recip();
        let lens = |across: f32, up: f32, [s, t]: [f32; 2]| {
            let rows =
                [[across * zoom / now.input.aspect, 0.0, -s, 0.0], [0.0, up * zoom, -t, 0.0]];
            [rows[0], rows[1], [0.0, 0.0, -1.0, 0.0], [0.0, 0.0, 0.0, 1.0]]
        };
        match (self.0, &mut state.tex_matrices, now.drift) {
            (0 | 1 | 16, [_, Some(matrix), ..], Some(drift)) => matrix.translation = drift,
            (2, [Some(matrix), ..], _) => matrix.effect = lens(1.0, 1.0, [-0.01, 0.0]),
            (10, [Some(matrix), ..], _) => matrix.effect = lens(0.49, -0.49, [0.5, 0.5]),
            // Through a lens of 170 degrees, straight down from above where the player is.
            (20, [_, _, Some(matrix), ..], _) => {
                let (zoom, eye) = (1.5 / 85_f32.to_radians().tan(), now.input.eye);
                let [s, t] = [[zoom, 0.0, 0.0, -zoom * eye.x], [0.0, 0.0, -zoom, zoom * eye.z]];
                matrix.effect = [s, t, [0.0, -1.0, 0.0, MA20_HEIGHT], [0.0, 0.0, 0.0, 1.0]];
            }
            _ => {}
        }
    }
}

/// Fog of the two rarer types fades a layer to having no effect.
pub(super) fn fog_colour(kind: u8, [red, green, blue]: [u8; 3]) -> [u8; 4] {
    match kind {
        WHITE_FOG => [255; 4],
        BLACK_FOG => [0, 0, 0, 255],
        _ => [red, green, blue, 255],
    }
}
