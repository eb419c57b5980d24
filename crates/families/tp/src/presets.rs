//! Bloom presets, which the game keeps in its executable.

use serde::{Deserialize, Serialize};

use hexcavate_scene::{Bloom, Effects};

/// Kind, threshold, blur size, gain, a tint, how much is kept, and a wash with its strength.
pub(super) type Preset = [u8; 12];

const COUNT: usize = 64;
const OFF: Preset = [1, 0xff, 0x40, 0x80, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0];

/// Those that are used outside cutscenes, for when there is no executable to read.
#[rustfmt::skip]
#[expect(clippy::unusual_byte_groupings, reason = "the digits are grouped by field")]
const KNOWN: [(usize, u128); 26] = [
    (1, 0x00_28_46_87_cfb138_d2_ffffff_60), (2, 0x00_2d_46_73_cfb138_d2_ffffff_60),
    (3, 0x00_00_40_30_60baec_ff_ffffff_00), (4, 0x01_40_50_40_868396_ff_ffffff_00),
    (5, 0x01_64_50_50_ffd796_ff_ffffff_00), (6, 0x01_a0_30_c8_81776f_ff_ffffff_00),
    (7, 0x01_64_40_60_ff6000_ff_ffffff_00), (8, 0x01_60_5e_60_6986a5_ff_ffffff_00),
    (9, 0x01_40_60_6e_58a58c_ff_ffffff_00), (10, 0x00_23_2f_9b_7d6e50_ff_ffffff_00),
    (11, 0x01_30_40_80_3cb7a0_ff_ffffff_00), (13, 0x01_73_6c_ff_edffca_ff_ffffff_00),
    (14, 0x01_31_30_c8_97aba0_ff_ffffff_00), (15, 0x00_28_46_78_422e30_ff_80ffff_54),
    (16, 0x00_28_46_87_96b464_d2_ffffff_54), (17, 0x01_28_46_73_7896a0_0d_000000_00),
    (18, 0x01_00_7d_ff_ffffff_ef_ffffff_ff), (19, 0x00_62_69_80_b25f00_ff_e4ffff_90),
    (21, 0x01_6e_46_9a_ffd706_e0_ffdca7_49), (22, 0x01_40_60_40_6e8080_ff_ffffff_00),
    (25, 0x01_8c_2d_a0_635549_ff_ffffff_00), (26, 0x01_5f_59_5a_969184_ff_ffffff_00),
    (27, 0x00_52_64_3c_ffc270_ba_ffffff_00), (28, 0x00_8c_2d_a0_635549_ff_ffffff_00),
    (29, 0x01_46_5a_41_3c5046_ff_faff9b_78), (30, 0x01_2e_60_7d_649680_ff_ffffff_00),
];

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Presets(Vec<Preset>);

impl Default for Presets {
    fn default() -> Self {
        let mut presets = vec![OFF; COUNT];
        for (number, bytes) in KNOWN {
            presets[number].copy_from_slice(&bytes.to_be_bytes()[4..]);
        }
        Self(presets)
    }
}

impl Presets {
    /// Each release has the table somewhere else, so it is found by its first two rows.
    pub fn find(executable: &[u8]) -> Option<Self> {
        let start = memchr::memmem::find(executable, Self::default().0[..2].as_flattened())?;
        Some(Self(executable[start..].as_chunks().0.iter().take(COUNT).copied().collect()))
    }

    pub(super) fn get(&self, number: u8) -> Preset {
        self.0.get(usize::from(number)).copied().unwrap_or(OFF)
    }
}

pub(super) fn effects(preset: Preset) -> Effects {
    let [kind, threshold, radius, gain, red, green, blue, keep, wash @ ..] = preset;
    let bloom =
        Bloom { is_soft: kind == 1, threshold, radius, gain, tint: [red, green, blue], keep };
    Effects { wash, bloom: (threshold != 255).then_some(bloom), ..Effects::default() }
}
