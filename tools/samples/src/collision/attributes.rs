//! A triangle's attributes, packed as each game packs them.

/// The default is a plain floor or wall. The codes are the game's own.
#[derive(Clone, Copy, Default)]
pub struct Attributes {
    /// An index into the room's exits.
    pub exit: Option<u8>,
    pub light: Option<u8>,
    /// 1 climbable, 4 a ladder, 5 its top.
    pub wall: u8,
    /// In Twilight Princess, 4 is a pit.
    pub ground: u8,
    /// In Twilight Princess: 1 a slide, 5 and 6 snow, 8 ice.
    pub special: u8,
    /// In Twilight Princess: 2 stone, 3 sand, 4 grass, 5 wood, 6 lava, 7 water.
    pub material: u8,
    pub player_passes: bool,
    pub camera_passes: bool,
    pub arrows_pass: bool,
    /// These three are only Twilight Princess's. A DZB's liquids are told by their group.
    pub is_liquid: bool,
    pub holds_clawshot: bool,
    pub is_magnet: bool,
}

/// Each value at its lowest bit.
fn pack(fields: &[(u8, u32)]) -> u32 {
    fields.iter().map(|&(value, bit)| u32::from(value) << bit).sum()
}

impl Attributes {
    pub fn twilight_princess(self) -> [u32; 5] {
        let first = pack(&[
            (self.exit.unwrap_or(63), 0),
            (self.light.unwrap_or(255), 6),
            (self.camera_passes.into(), 15),
            (self.player_passes.into(), 16),
            (self.arrows_pass.into(), 17),
            (self.holds_clawshot.into(), 18),
            (self.special, 24),
            (self.is_magnet.into(), 28),
        ]);
        let second = pack(&[(255, 0), (self.wall, 8), (self.material, 12), (self.ground, 19)]);
        [first, second, 0xffff_ff00, 0, pack(&[(255, 0), (self.is_liquid.into(), 8)])]
    }

    pub fn wind_waker(self) -> [u32; 5] {
        let Self { wall, special, material, ground, .. } = self;
        let passes = [(self.camera_passes, 0), (self.player_passes, 2), (self.arrows_pass, 3)];
        [
            pack(&[(255, 0), (self.exit.unwrap_or(63), 13), (self.light.unwrap_or(255), 19)]),
            pack(&[(255, 0), (wall, 8), (special, 12), (material, 16), (ground, 21)]),
            u32::MAX,
            pack(&passes.map(|(passes, bit)| (passes.into(), bit))),
            0,
        ]
    }
}

/// The properties that a KCL's faces index.
pub fn plc(records: &[Attributes]) -> Vec<u8> {
    let count = u16::try_from(records.len()).expect("a PLC's count has 16 bits");
    let mut out = [&b"SPLC\0\x14"[..], &count.to_be_bytes()].concat();
    out.extend(records.iter().flat_map(|it| it.twilight_princess()).flat_map(u32::to_be_bytes));
    out.resize(out.len().next_multiple_of(32), 0xff);
    out
}
