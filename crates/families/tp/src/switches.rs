//! The options that change a stage's look without loading it again.

use serde::{Deserialize, Serialize};

use crate::control::read_toggle;
use crate::{Control, Options};

macro_rules! switches {
    ($($key:ident $default:literal $label:literal $help:literal,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
        pub(super) struct Switches {
            /// From 0 to 360 in a day, unless it is the stage's own.
            pub time: Option<f32>,
            pub weather: u8,
            $(pub $key: bool,)*
        }

        impl Switches {
            pub fn read(options: &Options) -> Self {
                let hour = options.get("hour").and_then(|hour| hour.parse::<f32>().ok());
                let weather = options.get("weather").and_then(|weather| weather.parse().ok());
                Self {
                    time: hour.filter(|hour| hour.is_finite()).map(|hour| hour.rem_euclid(24.0) * 15.0),
                    weather: weather.filter(|&weather| weather < 65).unwrap_or(0),
                    $($key: read_toggle(options, stringify!($key), $default),)*
                }
            }

            pub fn controls() -> Vec<Control> {
                vec![$(Control::toggle(stringify!($key), $label, $help, $default),)*]
            }
        }
    };
}

switches! {
    palettes true "Palettes" "Take colours from the stage's tables, rather than plain daylight",
    lights true "Room lights" "The lights that each room places",
    sun true "Sun and moon" "Their light, where the room is outdoors",
    fog true "Fog" "The palette's fog, on materials that have any",
    sky true "Sky" "The domes and the sun",
    clouds true "Cloud shadows" "Shadows that move over the ground with the wind",
    refraction true "Refraction" "Water that draws the frame again through its ripples",
    bloom true "Bloom" "The glow and wash of the palette's preset",
    actors true "Actors" "Doors, chests and whatever else has a model of its own",
    markers true "Markers" "Label the actors that have no model",
    mirror false "Wii mirror" "Flip the picture left to right, as the Wii game does",
}
