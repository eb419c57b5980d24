//! What the numbers of each enumeration stand for. An empty name is a number with no meaning.

type Names = &'static [&'static str];

pub(crate) const SWITCH: Names = &["off", "on"];
pub(crate) const COMPARE: Names = &["never", "<", "=", "≤", ">", "≠", "≥", "always"];
pub(crate) const CULL: Names = &["none", "front", "back", "all"];
pub(crate) const COMPONENT: Names = &["r", "g", "b", "a"];

pub(crate) const COLOUR_SOURCE: Names = &["register", "vertex"];
pub(crate) const DIFFUSE: Names = &["none", "signed", "clamped"];
pub(crate) const ATTENUATION: Names = &["specular", "spot", "none"];

#[rustfmt::skip]
pub(crate) const TEX_GEN_KIND: Names = &[
    "3×4 matrix", "2×4 matrix", "emboss 0", "emboss 1", "emboss 2", "emboss 3", "emboss 4",
    "emboss 5", "emboss 6", "emboss 7", "red and green",
];
#[rustfmt::skip]
pub(crate) const TEX_GEN_SOURCE: Names = &[
    "position", "normal", "binormal", "tangent", "UV 0", "UV 1", "UV 2", "UV 3", "UV 4", "UV 5",
    "UV 6", "UV 7", "coordinate 0", "coordinate 1", "coordinate 2", "coordinate 3", "coordinate 4",
    "coordinate 5", "coordinate 6", "channel 0", "channel 1",
];
#[rustfmt::skip]
pub(crate) const TEX_MATRIX_MODE: Names = &[
    "plain", "early environment map", "early projection", "early view projection", "effect",
    "turned effect", "sphere map", "projected sphere map", "projection from the world",
    "projection from the camera", "oriented environment map", "projected oriented environment map",
];

#[rustfmt::skip]
pub(crate) const COLOUR_INPUT: Names = &[
    "PREV", "PREV.a", "C0", "C0.a", "C1", "C1.a", "C2", "C2.a", "TEX", "TEX.a", "RAS", "RAS.a", "1",
    "½", "KONST", "0",
];
pub(crate) const ALPHA_INPUT: Names =
    &["PREV.a", "C0.a", "C1.a", "C2.a", "TEX.a", "RAS.a", "KONST.a", "0"];
#[rustfmt::skip]
pub(crate) const TEV_OP: Names = &[
    "add", "subtract", "", "", "", "", "", "", "R8 >", "R8 =", "GR16 >", "GR16 =", "BGR24 >",
    "BGR24 =", "each >", "each =",
];
pub(crate) const BIAS: Names = &["none", "+½", "−½", "compare"];
pub(crate) const SCALE: Names = &["×1", "×2", "×4", "÷2"];
pub(crate) const REGISTER: Names = &["PREV", "C0", "C1", "C2"];
#[rustfmt::skip]
pub(crate) const KONST: Names = &[
    "1", "⅞", "¾", "⅝", "½", "⅜", "¼", "⅛", "", "", "", "", "K0", "K1", "K2", "K3", "K0.r", "K1.r",
    "K2.r", "K3.r", "K0.g", "K1.g", "K2.g", "K3.g", "K0.b", "K1.b", "K2.b", "K3.b", "K0.a", "K1.a",
    "K2.a", "K3.a",
];
#[rustfmt::skip]
pub(crate) const RASTER: Names = &[
    "channel 0", "channel 1", "channel 0", "channel 1", "channel 0", "channel 1", "zero",
    "bump alpha", "normalised bump alpha",
];

pub(crate) const INDIRECT_FORMAT: Names = &["8 bits", "5 bits", "4 bits", "3 bits"];
pub(crate) const INDIRECT_BIAS: Names = &["none", "S", "T", "ST", "U", "SU", "TU", "STU"];
#[rustfmt::skip]
pub(crate) const INDIRECT_MATRIX: Names = &[
    "off", "matrix 0", "matrix 1", "matrix 2", "", "dynamic S 0", "dynamic S 1", "dynamic S 2", "",
    "dynamic T 0", "dynamic T 1", "dynamic T 2",
];
pub(crate) const INDIRECT_WRAP: Names = &["off", "256", "128", "64", "32", "16", "zero"];
pub(crate) const BUMP_ALPHA: Names = &["off", "S", "T", "U"];

pub(crate) const ALPHA_OP: Names = &["and", "or", "xor", "xnor"];
pub(crate) const BLEND_MODE: Names = &["none", "blend", "logic op", "subtract"];
pub(crate) const SOURCE_FACTOR: Names =
    &["0", "1", "DST", "(1 − DST)", "SRC.a", "(1 − SRC.a)", "DST.a", "(1 − DST.a)"];
pub(crate) const DESTINATION_FACTOR: Names =
    &["0", "1", "SRC", "(1 − SRC)", "SRC.a", "(1 − SRC.a)", "DST.a", "(1 − DST.a)"];
#[rustfmt::skip]
pub(crate) const LOGIC_OP: Names = &[
    "0", "SRC & DST", "SRC & ~DST", "SRC", "~SRC & DST", "DST", "SRC ^ DST", "SRC | DST",
    "~(SRC | DST)", "~(SRC ^ DST)", "~DST", "SRC | ~DST", "~SRC", "~SRC | DST", "~(SRC & DST)", "1",
];
#[rustfmt::skip]
pub(crate) const FOG: Names = &[
    "none", "", "linear", "", "exp", "exp²", "reverse exp", "reverse exp²", "", "",
    "orthographic linear", "", "orthographic exp", "orthographic exp²",
    "orthographic reverse exp", "orthographic reverse exp²",
];

#[rustfmt::skip]
pub(crate) const TEXTURE_FORMAT: Names = &[
    "I4", "I8", "IA4", "IA8", "RGB565", "RGB5A3", "RGBA8", "", "C4", "C8", "C14X2", "", "", "",
    "CMPR",
];
pub(crate) const PALETTE_FORMAT: Names = &["IA8", "RGB565", "RGB5A3"];
pub(crate) const WRAP: Names = &["clamp", "repeat", "mirror"];
#[rustfmt::skip]
pub(crate) const FILTER: Names = &[
    "nearest", "linear", "nearest, nearest mip", "linear, nearest mip", "nearest, linear mip",
    "linear, linear mip",
];
pub(crate) const ANISOTROPY: Names = &["1×", "2×", "4×"];
