//! A stage's options.

use hexcavate_levels::keys as shared;
pub use hexcavate_levels::keys::{HOUR, ROOMS, START, STORY, WEATHER};
use hexcavate_scene::Key;

hexcavate_scene::keys! {
    PALETTES = Key::toggle("palettes", true).reloading()
        .labelled("Palettes", "Take colours from the stage's tables, rather than plain daylight");
    LIGHTS = Key::toggle("lights", true)
        .labelled("Room lights", "The lights and torches that each room places");
    SUN = Key::toggle("sun", true)
        .labelled("Sun and moon", "Their light, where the room is outdoors");
    FOG = shared::FOG;
    SKY = shared::SKY;
    CLOUDS = Key::toggle("clouds", true)
        .labelled("Cloud shadows", "Shadows that move over the ground with the wind");
    REFRACTION = Key::toggle("refraction", true)
        .labelled("Refraction", "Water that draws the frame again through its ripples");
    BLOOM = Key::toggle("bloom", true)
        .labelled("Bloom", "The glow and wash of the palette's preset");
    ACTORS = shared::ACTORS;
    NEARBY = Key::toggle("nearby", true)
        .labelled("Nearby rooms only", "Show just the rooms that the game does from where the camera is");
    RAIN = Key::toggle("rain", true).labelled("Rain and snow", "Where the weather has any");
    FLARE = Key::toggle("flare", true).labelled("Lens flare", "While the sun is in sight");
    MIRROR = Key::toggle("mirror", false)
        .labelled("Wii mirror", "Flip the picture left to right, as the Wii game does");
    CODES = Key::toggle("codes", true).reloading()
        .labelled("Material codes", "What the game does to materials with names such as MA06");
    TWILIGHT = Key::toggle("twilight", true).reloading()
        .labelled("Twilight", "In a twilight layer: its own palettes, with time held and no sun");
}
