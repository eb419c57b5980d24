//! Internal to Hexcavate: Nintendo's J3D models, animations and textures.

mod bundle;
mod details;
mod detect;
mod files;
pub mod import;
mod load;
mod morphing;
mod neighbours;
mod outline;
mod pairing;
mod returning;
mod tracks;
pub mod write;

use hexcavate_core::Format::{
    self, Bca, Bck, Bdl, Bla, Blk, Bls, Bmd, Bmt, Bpk, Brk, Bti, Btk, Btp, Bva,
};
use hexcavate_document::{Borrows, Compared, Family, Kind, Support};
use hexcavate_scene::{Driver, Key, Takes};

pub use bundle::{Bundle, SHARED_ARCHIVE};
pub use morphing::add_blend_shapes;
pub use tracks::Tracks;
use write::J3d;

const ANIMATIONS: [Format; 9] = [Bck, Bca, Btk, Brk, Bpk, Btp, Bva, Blk, Bla];
const PNG: &[&str] = &["png"];
pub const METRES_PER_UNIT: f32 = 0.01;

hexcavate_scene::keys! {
    /// The animations, the material set and the blend shapes that a model is shown with.
    ANIM = Key::new("anim", Takes::Text);
    /// How an imported picture is stored.
    FORMAT = Key::new("format", Takes::Form(write::is_format, "a texture format, such as CMPR or RGBA8"));
    /// How many smaller levels an imported picture is given.
    MIPMAPS = Key::new("mipmaps", Takes::UpTo(10));
    /// The one of a GLB's animations that is imported, in place of its meshes.
    ANIMATION = Key::new("animation", Takes::Text);
    /// The path of the model whose joints an imported animation is for.
    MODEL = Key::new("model", Takes::Text);
}
/// Between the paths in [`ANIM`].
const SEPARATOR: &str = "|";

pub const FAMILY: Family = Family {
    name: "j3d",
    supports: &[
        Support {
            takes_companions: true,
            borrows: Borrows::Seldom,
            compared: Compared::View,
            ..Support::new(&[Bmd, Bdl], Kind::Model, &load::model).written_by(&J3d, &["png", "glb"])
        },
        Support::new(&[Bmt], Kind::Image, &files::material_set)
            .compared_by(Compared::View)
            .without_names()
            .self_contained()
            .written_by(&J3d, PNG),
        Support::new(&[Bti], Kind::Image, &files::texture)
            .compared_by(Compared::View)
            .without_names()
            .self_contained()
            .written_by(&J3d, PNG),
        Support::new(&[Bck], Kind::Animation, &files::animation)
            .without_names()
            .written_by(&J3d, &["glb"]),
        Support::new(ANIMATIONS.split_at(1).1, Kind::Animation, &files::animation)
            .without_names()
            .written_by(&J3d, &[]),
        Support::new(&[Bls], Kind::Other, &files::blend_shapes)
            .without_names()
            .written_by(&J3d, &[]),
        Support::new(&[Format::J3dAnimation], Kind::Other, &files::unplayed).without_names(),
    ],
    games: &[&detect::UnpackedArchives],
    keys: KEYS,
    animators: &[Driver::unpack::<Tracks>, Driver::unpack::<morphing::Morphing>],
    packings: &[],
};
