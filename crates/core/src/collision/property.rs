//! What a triangle is made of, and what it does to whatever touches it.

use super::codes::{IN_BOTH, Shown, WALL, twilight_princess as tp, wind_waker as ww};
use crate::read::Reader;
use crate::{Result, Span};

/// The flags of a DZB's group. Twilight Princess tests only the first.
const WATER: u32 = 0x100;
const LAVA: u32 = 0x200;
const POISON: u32 = 0x400;
const LIGHT_BEAM: u32 = 0x8_0000;

/// Which game's attributes a [`Property`] packs. No file says.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Layout {
    /// In every PLC, and in that game's DZB files.
    TwilightPrincess,
    /// In that game's DZB files.
    WindWaker,
}

impl Layout {
    /// That of a DZB of the game with this id: The Wind Waker's, unless it is `twilight-princess`.
    pub fn of_game(game: Option<&str>) -> Self {
        if game == Some("twilight-princess") { Self::TwilightPrincess } else { Self::WindWaker }
    }
}

/// The attributes that some triangles share.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Property {
    /// As they are stored.
    pub words: [u32; 5],
    /// Its record.
    pub span: Span,
}

macro_rules! surfaces {
    ($($(#[$doc:meta])* $variant:ident $name:literal)*) => {
        /// The one thing most worth knowing of a triangle, to colour it by.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Surface {$($(#[$doc])* $variant,)*}

        impl Surface {
            /// Every kind, in the order of its discriminant.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// A name for people, such as `Water`.
            pub fn name(self) -> &'static str {
                [$($name),*][self as usize]
            }
        }
    };
}

surfaces! {
    /// The top of water.
    Water "Water"
    /// Lava.
    Lava "Lava"
    /// Whoever falls to it starts again.
    Pit "Pit"
    /// It leads to another place.
    Exit "Exit"
    /// Vines, a net or monkey bars.
    Climbable "Climbable"
    /// A ladder, or its top.
    Ladder "Ladder"
    /// The clawshot holds to it.
    Clawshot "Clawshot"
    /// The iron boots hold to it.
    Magnet "Magnet"
    /// Ice.
    Ice "Ice"
    /// Snow, light or deep.
    Snow "Snow"
    /// Sand or quicksand.
    Sand "Sand"
    /// The player slides down it, however gentle it is.
    Slide "Slide"
    /// Poison, or something else that hurts.
    Harmful "Harmful"
    /// It stops something, but not the player.
    PassThrough "Lets the player through"
    /// It slows a kart.
    OffRoad "Off-road"
    /// It speeds a kart up, or throws the player into the air.
    Boost "Boost"
}

impl Property {
    pub(super) fn read(
        r: &mut Reader<'_>,
        name: &'static str,
        words: usize,
        layout: Layout,
    ) -> Result<Self> {
        let (start, mut property) = (r.offset(), Self::default());
        r.record(name, |r| {
            let names = ["word_0", "word_1", "word_2", "word_3", "word_4"];
            for (place, name) in names.into_iter().take(words).enumerate() {
                property.words[place] = r.u32(name)?;
                r.means(|| property.sentence(layout, Some(place)));
            }
            Ok(())
        })?;
        r.means(|| property.sentence(layout, None));
        Ok(Self { span: r.since(start), ..property })
    }

    fn sentence(&self, layout: Layout, word: Option<usize>) -> String {
        let mut text = String::new();
        for (label, value) in self.describe_words(layout, word) {
            text.extend([if text.is_empty() { "" } else { "; " }, label, ": ", &value]);
        }
        if text.is_empty() { "plain".into() } else { text }
    }

    /// Its attributes as labels and values, such as `("Wall", "ladder")`, without those that are
    /// none. A value whose meaning is not known reads `code 7`.
    pub fn describe(&self, layout: Layout) -> Vec<(&'static str, String)> {
        self.describe_words(layout, None)
    }

    fn describe_words(&self, layout: Layout, word: Option<usize>) -> Vec<(&'static str, String)> {
        let own = match layout {
            Layout::TwilightPrincess => tp::ATTRIBUTES,
            Layout::WindWaker => ww::ATTRIBUTES,
        };
        let mut lines: Vec<(_, String)> = Vec::new();
        for &(label, bits, shown) in own.iter().chain(IN_BOTH) {
            let value = bits.of(&self.words);
            let text = match shown {
                _ if word.is_some_and(|word| word != bits.0.into()) => continue,
                Shown::Index | Shown::Number if bits.index(&self.words).is_none() => continue,
                Shown::Index => value.to_string(),
                _ if value == 0 => continue,
                Shown::Number => value.to_string(),
                Shown::Flag(name) => name.into(),
                Shown::Names(names) => match names.split('|').nth(usize::from(value) - 1) {
                    None | Some("") => format!("code {value}"),
                    Some(name) => name.into(),
                },
            };
            match lines.last_mut() {
                Some((last, list)) if *last == label => list.extend([", ", &text]),
                _ => lines.push((label, text)),
            }
        }
        lines
    }

    /// `None` for a plain floor, wall or ceiling. `group_flags` are those of a DZB triangle's
    /// [`Group`](super::Group), and 0 for a KCL's.
    pub fn surface(&self, layout: Layout, group_flags: u32) -> Option<Surface> {
        use Surface::*;
        let (words, wall) = (&self.words, WALL.of(&self.words));
        let in_group = |flag| group_flags & flag != 0;
        let first = |kinds: &[(bool, Surface)]| kinds.iter().find(|it| it.0).map(|it| it.1);
        match layout {
            Layout::TwilightPrincess => {
                let [material, special] = [tp::MATERIAL.of(words), tp::SPECIAL.of(words)];
                first(&[
                    (material == 6, Lava),
                    (material == 11, Harmful),
                    (in_group(WATER) || tp::LIQUID.of(words) != 0, Water),
                    (
                        tp::EXIT.index(words).is_some() || matches!(tp::GROUND.of(words), 5 | 9),
                        Exit,
                    ),
                    (matches!(tp::GROUND.of(words), 4 | 10), Pit),
                    (matches!(wall, 4 | 5), Ladder),
                    (wall == 1 || tp::MONKEY_BARS.of(words) != 0, Climbable),
                    (tp::MAGNET.of(words) != 0, Magnet),
                    (tp::CLAWSHOT.of(words) != 0, Clawshot),
                    (!self.blocks_player(layout), PassThrough),
                    (special == 8 || material == 8, Ice),
                    (matches!(special, 5 | 6) || material == 13, Snow),
                    (special == 1, Slide),
                    (material == 3, Sand),
                ])
            }
            Layout::WindWaker => {
                let material = ww::MATERIAL.of(words);
                first(&[
                    (in_group(LAVA) || material == 6, Lava),
                    (in_group(POISON) || matches!(material, 9 | 21 | 22), Harmful),
                    (in_group(WATER), Water),
                    (ww::EXIT.index(words).is_some(), Exit),
                    (material == 8, Pit),
                    (matches!(wall, 4 | 5), Ladder),
                    (wall == 1, Climbable),
                    (in_group(LIGHT_BEAM) || !self.blocks_player(layout), PassThrough),
                    (material == 15, Ice),
                    (material == 11, Sand),
                ])
            }
        }
    }

    /// Whether it stops the player. A DZB's liquids do not, but only their group says so.
    pub fn blocks_player(&self, layout: Layout) -> bool {
        match layout {
            Layout::TwilightPrincess => {
                tp::PLAYER_PASSES.of(&self.words) | tp::LIQUID.of(&self.words) == 0
            }
            Layout::WindWaker => ww::PLAYER_PASSES.of(&self.words) == 0,
        }
    }

    /// Whether it stops the camera. A DZB's liquids do not, but only their group says so.
    pub fn blocks_camera(&self, layout: Layout) -> bool {
        match layout {
            Layout::TwilightPrincess => {
                tp::CAMERA_PASSES.of(&self.words) | tp::LIQUID.of(&self.words) == 0
            }
            Layout::WindWaker => ww::CAMERA_PASSES.of(&self.words) == 0,
        }
    }

    /// How whatever stands on it is lit, if not as the room is. In Twilight Princess this is a
    /// percentage of the room's light, and in The Wind Waker an index into `EnvR`.
    pub fn light_override(&self, layout: Layout) -> Option<u8> {
        match layout {
            Layout::TwilightPrincess => tp::LIGHT.index(&self.words),
            Layout::WindWaker => ww::LIGHT.index(&self.words),
        }
    }
}

pub(super) fn describe_group(flags: u32, layout: Layout) -> String {
    let kinds = [(WATER, "water"), (LAVA, "lava"), (POISON, "poison"), (LIGHT_BEAM, "light beam")];
    let known = if layout == Layout::WindWaker { &kinds[..] } else { &kinds[..1] };
    let kind = known.iter().find(|kind| flags & kind.0 != 0).map_or("solid", |kind| kind.1);
    format!("{kind}, sound {}", flags >> 11 & 0xff)
}
