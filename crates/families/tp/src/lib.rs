//! Twilight Princess's stages. All that is known of the game is in this module, which makes an
//! ordinary scene in parts, and a director that changes it from frame to frame.

mod actors;
mod assembly;
mod atmosphere;
mod bundle;
mod codes;
mod director;
mod lights;
mod places;
mod plan;
mod presets;
mod sky;
mod switches;

pub use assembly::Part;
pub use atmosphere::Atmosphere;
pub use bundle::{Bundle, Objects};
pub(crate) use director::Director;
pub use places::{Place, region};
pub use plan::{Layout, Plan, Room};
pub use presets::Presets;
