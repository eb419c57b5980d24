//! A stage's options.

use hexcavate_scene::Key;
use hexcavate_scene::Takes::{Range, UpTo, WholeNumbers};

hexcavate_scene::keys! {
    /// No list of rooms is the default, since that depends on the other keys.
    ROOMS = Key::new("rooms", WholeNumbers).or("*");
    /// A room, and perhaps one of its starts.
    START = Key::new("start", WholeNumbers);
    STORY = Key::new("story", UpTo(14)).reloading()
        .labelled("Layer", "Which state of the story the stage is in");
    HOUR = Key::new("hour", Range { min: 0.0, max: 24.0, step: 0.25 })
        .labelled("Hour", "The time of day");
    WEATHER = Key::new("weather", UpTo(64)).labelled("Weather", "Which palettes the rooms use");
    PALETTES = Key::toggle("palettes", true)
        .labelled("Palettes", "Take colours from the stage's tables, rather than plain daylight");
    LIGHTS = Key::toggle("lights", true)
        .labelled("Room lights", "The lights and torches that each room places");
    SUN = Key::toggle("sun", true)
        .labelled("Sun and moon", "Their light, where the room is outdoors");
    FOG = Key::toggle("fog", true).labelled("Fog", "The palette's fog, on materials that have any");
    SKY = Key::toggle("sky", true).labelled("Sky", "The domes, clouds, sun, moon and stars");
    CLOUDS = Key::toggle("clouds", true)
        .labelled("Cloud shadows", "Shadows that move over the ground with the wind");
    REFRACTION = Key::toggle("refraction", true)
        .labelled("Refraction", "Water that draws the frame again through its ripples");
    BLOOM = Key::toggle("bloom", true)
        .labelled("Bloom", "The glow and wash of the palette's preset");
    ACTORS = Key::toggle("actors", true)
        .labelled("Actors", "Doors, chests and whatever else has a model of its own");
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
