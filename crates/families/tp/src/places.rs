//! How stages are listed.

/// The last two are the sample disc's.
pub const PLACES: &str = include_str!("places.txt");

/// The heading that a stage is listed under, and its place among the headings.
pub fn region(stage: &str) -> (usize, &'static str) {
    match stage.to_ascii_uppercase().as_bytes() {
        [b'F', b'_', ..] => (0, "Outdoors"),
        [b'D', b'_', b'M', ..] => (1, "Dungeons"),
        [b'D', b'_', ..] => (2, "Caves"),
        [b'R', b'_', ..] => (3, "Interiors"),
        _ => (4, "Others"),
    }
}
