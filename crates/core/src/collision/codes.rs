//! Where each attribute lies in a property's words, and what its values are called.

/// Some bits of one word: the word's place, the lowest bit, and how many there are.
#[derive(Clone, Copy)]
pub(super) struct Bits(pub(super) u8, u8, u8);

impl Bits {
    pub(super) fn of(self, words: &[u32; 5]) -> u8 {
        (words[usize::from(self.0)] >> self.1 & ((1 << self.2) - 1)) as u8
    }

    /// The value, unless all the bits are set, which stands for none.
    pub(super) fn index(self, words: &[u32; 5]) -> Option<u8> {
        Some(self.of(words)).filter(|&value| u16::from(value) + 1 != 1 << self.2)
    }
}

#[derive(Clone, Copy)]
pub(super) enum Shown {
    /// A number in which all ones is none.
    Index,
    /// A number in which 0 is none too.
    Number,
    /// A name for each value from 1, between bars. An empty name is not known.
    Names(&'static str),
    /// A flag. Neighbours with one label are listed together.
    Flag(&'static str),
}

use Shown::{Flag, Index, Names, Number};

pub(super) type Attribute = (&'static str, Bits, Shown);

const THROUGH: &str = "Lets through";
/// Both games keep it here.
pub(super) const WALL: Bits = Bits(1, 8, 4);

pub(super) mod twilight_princess {
    use super::*;

    pub(crate) const EXIT: Bits = Bits(0, 0, 6);
    pub(crate) const LIGHT: Bits = Bits(0, 6, 8);
    pub(crate) const CAMERA_PASSES: Bits = Bits(0, 15, 1);
    pub(crate) const PLAYER_PASSES: Bits = Bits(0, 16, 1);
    pub(crate) const CLAWSHOT: Bits = Bits(0, 18, 1);
    pub(crate) const SPECIAL: Bits = Bits(0, 24, 4);
    pub(crate) const MAGNET: Bits = Bits(0, 28, 2);
    pub(crate) const MONKEY_BARS: Bits = Bits(0, 31, 1);
    pub(crate) const MATERIAL: Bits = Bits(1, 12, 4);
    pub(crate) const GROUND: Bits = Bits(1, 19, 5);
    pub(crate) const LIQUID: Bits = Bits(4, 8, 1);

    pub(crate) const ATTRIBUTES: &[Attribute] = &[
        ("Exit", EXIT, Index),
        ("Liquid", LIQUID, Flag("surface")),
        (
            "Material",
            MATERIAL,
            Names("|stone|sand|grass|wood|lava|water|ice||metal|poison||snow|wood"),
        ),
        ("Material variant", Bits(1, 16, 3), Names("")),
        (
            "Wall",
            WALL,
            Names("climbable|no ledge grab|can be pushed|ladder|ladder top|crawl hole|no recoil"),
        ),
        (
            "Ground",
            GROUND,
            Names(
                "stops bomblings|||pit|exit by falling|ledge to hang from||stairs|\
                 leaves the place|deep pit|slows the wolf and the horse",
            ),
        ),
        (
            "Special",
            SPECIAL,
            Names("slide|never a slide||the wolf crouches|light snow|deep snow|for statues|ice"),
        ),
        ("Magnet", MAGNET, Names("")),
        ("Also", CLAWSHOT, Flag("the clawshot holds")),
        ("Also", MONKEY_BARS, Flag("monkey bars")),
        ("Also", Bits(0, 21, 1), Flag("no horse")),
        ("Also", Bits(0, 30, 1), Flag("underwater ceiling")),
        (THROUGH, PLAYER_PASSES, Flag("the player")),
        (THROUGH, Bits(0, 14, 1), Flag("objects")),
        (THROUGH, Bits(0, 17, 1), Flag("arrows")),
        (THROUGH, Bits(0, 19, 1), Flag("boomerang")),
        (THROUGH, Bits(0, 20, 1), Flag("rope")),
        (THROUGH, Bits(0, 23, 1), Flag("bombs")),
        (THROUGH, Bits(1, 24, 1), Flag("ball and chain")),
        (THROUGH, Bits(1, 25, 1), Flag("attacks")),
        (THROUGH, Bits(0, 22, 1), Flag("shadows")),
        (THROUGH, CAMERA_PASSES, Flag("camera")),
        ("Light in percent", LIGHT, Index),
        ("Sound", Bits(4, 11, 8), Number),
        ("Room", Bits(4, 20, 8), Number),
        ("Room information", Bits(4, 0, 8), Number),
    ];
}

pub(super) mod wind_waker {
    use super::*;

    pub(crate) const EXIT: Bits = Bits(0, 13, 6);
    pub(crate) const LIGHT: Bits = Bits(0, 19, 8);
    pub(crate) const MATERIAL: Bits = Bits(1, 16, 5);
    pub(crate) const CAMERA_PASSES: Bits = Bits(3, 0, 1);
    pub(crate) const PLAYER_PASSES: Bits = Bits(3, 2, 1);

    pub(crate) const ATTRIBUTES: &[Attribute] = &[
        ("Exit", EXIT, Index),
        (
            "Material",
            MATERIAL,
            Names(
                "dirt|wood|stone|grass|giant flower|lava|dirt|void|damage|carpet|sand|wood|wood|\
                 wood|ice|wood|metal|dirt|water|metal|freezing|electric|waterfall|metal|carpet|wood",
            ),
        ),
        ("Wall", WALL, Names("climbable|no ledge grab||ladder|ladder top")),
        ("Ground", Bits(1, 21, 5), Names("")),
        ("Special", Bits(1, 12, 4), Names("")),
        ("Also", Bits(0, 27, 1), Flag("no shadow")),
        (THROUGH, PLAYER_PASSES, Flag("the player")),
        (THROUGH, Bits(3, 1, 1), Flag("objects")),
        (THROUGH, Bits(3, 3, 1), Flag("arrows")),
        (THROUGH, Bits(3, 6, 1), Flag("boomerang")),
        (THROUGH, Bits(3, 7, 1), Flag("rope")),
        (THROUGH, Bits(3, 5, 1), Flag("bombs")),
        (THROUGH, CAMERA_PASSES, Flag("camera")),
        ("Lighting", LIGHT, Index),
        ("Footsteps", Bits(0, 8, 5), Number),
        ("Camera", Bits(0, 0, 8), Index),
    ];
}

pub(super) const IN_BOTH: &[Attribute] = &[
    ("Link number", Bits(1, 0, 8), Number),
    ("Moving camera", Bits(2, 0, 8), Number),
    ("Room camera", Bits(2, 8, 8), Index),
    ("Path", Bits(2, 16, 8), Index),
    ("Path point", Bits(2, 24, 8), Index),
];
