//! Which part each function goes in. The nameless part is the module that is always fetched.

use std::collections::HashSet;

use super::module::Function;

/// Each part, and the paths that put a function in it when its name holds one. The first row that
/// matches decides.
const PARTS: &[(&str, &str)] = &[
    ("", "sniff rows::ROWS"),
    // These ask whether a part is needed.
    ("", "Explorer::open_stage Kingdoms::around files_in threedo::read_header Gx::uniforms"),
    ("", "listing_of texture::read_header sectors::stride_of picture::decode"),
    ("", "PlotView::configure PlotView::subject Projected::new Lens::focus prepare_picking"),
    ("export", "glb gltf_json serde_json export page::pack rawzip"),
    ("jpeg_rare", "decode_mcu_ycbcr_progressive parse_entropy_coded_data ProgressiveSmoothing"),
    ("jpeg_rare", "decode_progressive_dc_first decode_progressive_scan refill_progressive_dc"),
    ("jpeg_rare", "finish_progressive_decoding decode_prog_dc_refine discard_mcu_block"),
    ("jpeg_rare", "try_decode_mcu_width_scaled_fast copy_raw_planes_for_mcu_stripe"),
    ("jpeg", "zune_jpeg zune_core codecs::jpeg hexcavate_core::jpeg picture::jpeg load_jpeg"),
    ("crc", "crc32fast"),
    ("inflate", "fdeflate::decompress fdeflate::huffman miniz_oxide::inflate zlib::inflate"),
    ("png", "png fdeflate flate2 miniz_oxide::deflate"),
    ("pictures", "image::codecs hexcavate_explorer::picture hexcavate_core::wav"),
    ("encodings", "encoding_rs chardetng encoding::beyond_ascii"),
    ("tools", "page::search fuzzy_matcher page::edit page::preview page::details"),
    ("picking", "viewer::pick viewer::highlight"),
    ("codecs", "lzma_rust2 libbz2_rs_sys bzip2"),
    ("rvz", "ruzstd gc::wia gc::wii"),
    ("cd", "hexcavate_core::cd"),
    ("sections", "map::sct"),
    ("hpi_v1", "hpi::v1"),
    ("maps", "ta::map ta::map_features outline::map"),
    ("plots", "plot"),
    ("oogl", "oogl"),
    ("stages", "tp"),
    ("units", "page::units outline::ta disassemble"),
    ("j3d_details", "outline::j3d hexcavate_explorer::j3d"),
    ("gx", "hexcavate_render::gx hexcavate_scene::gx gx::material"),
    ("j3d", "j3d gx"),
    ("discs", "gc"),
    ("scripts", "ta::script ta::cob::op"),
    ("ta", "ta"),
];
/// A way into a part that is smaller than this stays outside it. Most are tests and constructors
/// that every format's path goes through.
const SMALLEST_ENTRY: usize = 400;
const LIBRARIES: [&str; 5] = ["core", "alloc", "std", "hashbrown", "serde_core"];

/// A function that its name does not place goes with its callers, if they are all in one part.
pub fn of(functions: &[Function]) -> Vec<&'static str> {
    let placed = |it: &Function| match part_of(&it.name) {
        _ if it.is_pinned => Some(""),
        named if it.is_in_table => named.filter(|_| it.size >= SMALLEST_ENTRY),
        named => named.filter(|_| !may_be_merged(&it.name)),
    };
    let mut fixed: Vec<_> = functions.iter().map(placed).collect();
    loop {
        let homes = spread(functions, &fixed);
        let mut is_settled = true;
        for (caller, home) in functions.iter().zip(&homes) {
            for &callee in &caller.callees {
                let is_entry = ![*home, ""].contains(&homes[callee]) && home.is_empty();
                if is_entry && functions[callee].size < SMALLEST_ENTRY {
                    (fixed[callee], is_settled) = (Some(""), false);
                }
            }
        }
        if is_settled {
            return homes;
        }
    }
}

fn spread(functions: &[Function], fixed: &[Option<&'static str>]) -> Vec<&'static str> {
    let mut homes = fixed.to_vec();
    // One with no known caller is entered from JavaScript, through a shim of wasm-bindgen's.
    let called: HashSet<_> = functions.iter().flat_map(|it| &it.callees).collect();
    for root in (0..functions.len()).filter(|it| !called.contains(it)) {
        homes[root].get_or_insert("");
    }
    let mut waiting: Vec<_> = (0..functions.len()).collect();
    while let Some(caller) = waiting.pop() {
        let Some(home) = homes[caller] else { continue };
        for &callee in functions[caller].callees.iter().filter(|&&it| fixed[it].is_none()) {
            let shared = Some(if homes[callee].is_none_or(|it| it == home) { home } else { "" });
            if std::mem::replace(&mut homes[callee], shared) != shared {
                waiting.push(callee);
            }
        }
    }
    homes.into_iter().map(Option::unwrap_or_default).collect()
}

/// Symbols are in Rust's v0 mangling, where each word of a path follows its length, and a crate's
/// hash stands between `Cs` and `_`.
fn after_each_crates_hash(symbol: &str) -> impl Iterator<Item = &str> {
    symbol.split("Cs").skip(1).map(|piece| piece.split_once('_').map_or(piece, |it| it.1))
}

fn mangled(path: &str) -> String {
    path.split("::").map(|word| format!("{}{word}", word.len())).collect()
}

/// The compiler merges equal instances of generic functions, under any one of their names.
fn may_be_merged(symbol: &str) -> bool {
    let own = after_each_crates_hash(symbol).next().unwrap_or("");
    // Each of the JPEG decoder's has one instance.
    let is_generic = symbol.starts_with("_RI") && !own.starts_with(&mangled("zune_jpeg"));
    is_generic || LIBRARIES.iter().any(|name| own.starts_with(&mangled(name)))
}

fn part_of(symbol: &str) -> Option<&'static str> {
    let symbol = after_each_crates_hash(symbol).collect::<Vec<_>>().join("_");
    let holds = |path| {
        let is_whole = |(at, _)| !symbol[..at].ends_with(|c: char| c.is_ascii_digit());
        symbol.match_indices(&mangled(path)).any(is_whole)
    };
    PARTS.iter().find(|(_, paths)| paths.split(' ').any(holds)).map(|&(part, _)| part)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_function_goes_by_its_path_or_else_with_its_callers() {
        let function = |path: &str, size, callees: &[usize]| Function {
            name: format!("_RNvCsx2tpq_{}", mangled(path)),
            size,
            is_pinned: path == "wasm::answer",
            callees: callees.into(),
            ..Function::default()
        };
        let functions = [
            function("wasm::answer", 900, &[1, 2, 3]),
            function("hexcavate_core::ta::map::read", 900, &[4, 5, 7]),
            function("hexcavate_core::ta::read", 900, &[5]),
            function("hexcavate_core::ta::is_one", 20, &[]),
            function("core::table_lookup", 900, &[]),
            function("alloc::push::oogl", 900, &[]),
            function("js_sys::callback", 900, &[7]),
            function("alloc::sort", 900, &[]),
        ];
        assert_eq!(of(&functions), ["", "maps", "ta", "", "maps", "", "", ""]);
    }
}
